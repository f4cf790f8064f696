"""The entry point, where every failure becomes a message and an exit status."""

import errno
import gc
import io
import os
import signal
import sys

_FULL = ". Free some space, and run it again. What was published before is untouched."
_LOCKED = ". Allow this user to write or read there, or choose another folder."
_REMEDIES: dict[int | None, str] = {
    errno.ENOSPC: _FULL,
    errno.EDQUOT: _FULL,
    errno.EACCES: _LOCKED,
    errno.EROFS: _LOCKED,
}


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle BLAS threads spin
    # Prefect would print a traceback for each failure. Its API still gets the logs.
    os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
    gc.set_threshold(200_000)  # by default it rescans the large libraries over and over while they load
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # schedulers often run in an ASCII locale
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    status = run(sys.argv[1:])
    gc.freeze()  # spares a last scan of everything on the way out
    sys.exit(status)


def run(arguments: list[str]) -> int:
    from cyclopts import CycloptsError

    from seedline.cli import commands, pipeline, questions  # noqa: F401  (each registers its commands)
    from seedline.cli.app import app
    from seedline.models.errors import SeedlineError
    from seedline.tasks.console import tell

    try:
        app.meta(arguments)
        sys.stdout.flush()
    except CycloptsError as error:
        tell(f"Error: {error} See `seedline --help`.")
        return 2
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except (SeedlineError, OSError) as error:
        tell(f"Error: {error}{_REMEDIES.get(getattr(error, 'errno', None), '')}")
        return 1
    except KeyboardInterrupt:
        tell("Interrupted. What was published before is untouched.")
        return 128 + signal.SIGINT
    return 0
