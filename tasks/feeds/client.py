"""Polite HTTP: one request at a time, a pause between them, and retries only where waiting can help."""

import logging
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import NamedTuple, Self

import httpx
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from seedline.tasks.feeds.listings import FeedError, RefusedError
from seedline.tasks.settings import Host, Settings

ATTEMPTS = 4
MOST_BYTES = 100_000_000  # a month of MLB is a tenth of this
LONGEST_WAIT = 120  # seconds, for Retry-After
PAUSES: dict[Host, float] = {"espn": 0.3, "espn_odds": 0.3, "football_data": 2.0}
USUAL_PAUSE = 0.5
_REFUSALS = {401: "Check the API key and its credits.", **dict.fromkeys((403, 406), "It may refuse this machine.")}


class Request(NamedTuple):
    host: Host
    path: str
    params: Mapping[str, str | int] = {}
    may_be_absent: tuple[int, ...] = ()  # the statuses that only say that there is nothing there


class _TransientError(FeedError):
    """Worth another try."""


def _hide_key(record: logging.LogRecord) -> bool:
    record.msg, record.args = re.sub(r"(?<=apiKey=)[^&\s'\"]+", "***", record.getMessage()), ()
    return True


for _name in ("httpx", "httpcore.http11"):  # they log each request's URL, and each redirect's
    logging.getLogger(_name).addFilter(_hide_key)


class Client:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        # httpx's own User-Agent stays: ESPN refuses a bare name and version.
        timeout = httpx.Timeout(settings.feed_timeout, connect=min(settings.feed_timeout, 5))
        self._http = httpx.Client(follow_redirects=True, timeout=timeout)
        self._not_before: dict[Host, float] = {}
        self._unreachable: dict[str, RefusedError] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    @property
    def is_cut_off(self) -> bool:
        """Whether some host could not be reached at all."""
        return bool(self._unreachable)

    def address(self, host: Host) -> str:
        return httpx.URL(self.settings.url(host)).netloc.decode()

    def describe(self, request: Request) -> str:
        return f"{self.address(request.host)}{httpx.URL(request.path, params=request.params)}"

    def get(self, request: Request) -> bytes | None:
        """The body, or None if there is nothing there."""
        address = self.address(request.host)
        if address in self._unreachable:
            raise self._unreachable[address]
        retrying = Retrying(
            retry=retry_if_exception_type((_TransientError, httpx.TransportError, httpx.DecodingError)),
            stop=stop_after_attempt(ATTEMPTS),
            wait=wait_exponential(min(self._pause(request.host), USUAL_PAUSE)),
            reraise=True,
        )
        try:
            return retrying(self._attempt, request)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            self._unreachable[address] = RefusedError(f"Cannot reach {address} ({error or 'timed out'}).")
            raise self._unreachable[address] from None
        except httpx.HTTPError as error:
            cause = self._scrubbed(f"{type(error).__name__}: {error}".encode()).decode()
            raise FeedError(f"{self.describe(request)} gave no whole answer ({cause}).") from None

    def _pause(self, host: Host) -> float:
        return PAUSES.get(host, USUAL_PAUSE) if self.settings.feed_pause is None else self.settings.feed_pause

    def _attempt(self, request: Request) -> bytes | None:
        host, key = request.host, self.settings.odds_api_key
        wait = self._not_before.get(host, 0) - time.monotonic()
        if wait > LONGEST_WAIT:
            raise RefusedError(f"{self.address(host)} answered 429 or 503, and asks to be left for {wait:.0f} seconds.")
        time.sleep(max(wait, 0))
        params = {**request.params, **({"apiKey": key.get_secret_value()} if key and host == "odds_api" else {})}
        headers = httpx.Headers({"Accept": "application/json, text/csv, */*"})
        headers.update({name: text.get_secret_value() for name, text in self.settings.headers.get(host, {}).items()})
        with self._http.stream("GET", self.settings.url(host) + request.path, params=params, headers=headers) as answer:
            self._not_before[host] = time.monotonic() + max(self._pause(host), _retry_after(answer))
            body = self._scrubbed(self._read(answer, request))
        if answer.is_success:
            return body
        if (status := answer.status_code) in request.may_be_absent:
            return None
        code = re.search(rb'"error_code"\s*:\s*"([A-Z_]+)"', body)
        message = f"{self.describe(request)} answered {status} {code[1].decode() if code else answer.reason_phrase}."
        if status in _REFUSALS:
            raise RefusedError(f"{message} {_REFUSALS[status]}")
        raise (_TransientError if status == HTTPStatus.TOO_MANY_REQUESTS or answer.is_server_error else FeedError)(
            message
        )

    def _read(self, answer: httpx.Response, request: Request) -> bytes:
        """httpx times each read, so a host that drips bytes could hold a run for ever."""
        body, deadline = bytearray(), time.monotonic() + 5 * self.settings.feed_timeout
        for chunk in answer.iter_bytes():
            body += chunk
            if len(body) > MOST_BYTES or time.monotonic() > deadline:
                raise FeedError(f"{self.describe(request)} is too slow, or sends over {MOST_BYTES // 10**6} MB.")
        return bytes(body)

    def _scrubbed(self, text: bytes) -> bytes:
        """An answer can echo the request."""
        key = self.settings.odds_api_key
        return text.replace(b"apiKey=" + key.get_secret_value().encode(), b"apiKey=***") if key else text


def _retry_after(answer: httpx.Response) -> float:
    """Seconds, or a date."""
    stated = answer.headers.get("Retry-After", "0").strip()
    try:
        return float(stated) if stated[:1].isdigit() else parsedate_to_datetime(stated).timestamp() - time.time()
    except ValueError:
        return 0
