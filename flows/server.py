"""A local Prefect server, tied to the life of the command.

Prefect stops its temporary server from an exit handler, which a TERM or KILL skips. So a helper process owns the
server, and stops it when its standard input closes, which happens however the command ends.
"""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from seedline.models.errors import SeedlineError


@contextmanager
def prefect_api(port: int | None = None) -> Iterator[str]:
    """Flows in this block use the user's Prefect API if one is set, and otherwise a server of our own. Yields its URL.

    With a `port`, that is a whole server with a scheduler and pages, and otherwise Prefect's temporary one.
    """
    from prefect.settings import PREFECT_API_URL, get_current_settings, temporary_settings

    if url := get_current_settings().api.url:
        _check_reachable()
        yield url
        return
    # In a session of its own, so that a signal to the command's group leaves it alive to clean up.
    command = [sys.executable, "-P", "-m", __name__, *([str(port)] if port else [])]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as helper:
        url = helper.stdout.readline().strip() if helper.stdout else ""
        if not url.startswith("http"):
            raise SeedlineError(f"Prefect's server did not start: {url} Check PREFECT_HOME, or set PREFECT_API_URL.")
        with temporary_settings({PREFECT_API_URL: url}):
            try:
                yield url
            finally:
                _flush()


def _check_reachable() -> None:
    from prefect.client.orchestration import get_client

    with get_client(sync_client=True) as client:
        if error := client.api_healthcheck():
            raise SeedlineError(
                f"Cannot reach the Prefect API at {client.api_url.netloc.decode()} ({type(error).__name__}). "
                "Start it, or unset PREFECT_API_URL to use a temporary server."
            )


def _flush() -> None:
    """Send what Prefect has queued while there is still a server to take it."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    APILogWorker.drain_all()
    EventsWorker.drain_all()


@contextmanager
def _whole_server(port: int) -> Iterator[str]:
    import httpx

    url = f"http://127.0.0.1:{port}/api"
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        raise RuntimeError(f"port {port} cannot be used ({error.strerror}); choose another with --port.") from None
    command = [sys.executable, "-P", "-m", "prefect", "server", "start", "--host", "127.0.0.1", "--port", str(port)]
    # With the URL set, Prefect does not offer to save it in the user's profile.
    environment = os.environ | {"PREFECT_API_URL": url}
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, env=environment) as server:
        try:
            while server.poll() is None:
                with suppress(httpx.HTTPError):
                    httpx.get(f"{url}/health", trust_env=False).raise_for_status()
                    break
                time.sleep(0.25)
            else:
                raise RuntimeError(f"it exited with status {server.returncode}.")
            yield url
        finally:
            server.terminate()


@contextmanager
def _temporary_server() -> Iterator[str]:
    from prefect.server.api.server import SubprocessASGIServer

    with SubprocessASGIServer() as server:
        yield server.api_url


def _serve(port: str | None = None) -> None:
    try:
        with _whole_server(int(port)) if port else _temporary_server() as url:
            print(url, flush=True)
            sys.stdin.read()
    except BrokenPipeError:
        pass
    except RuntimeError as error:
        print(error, flush=True)


if __name__ == "__main__":
    _serve(*sys.argv[1:])
