import logging
import socket
import time

import pytest

from seedline.tasks.feeds import client as client_module
from seedline.tasks.feeds.client import ATTEMPTS, Client, Request
from seedline.tasks.feeds.listings import FeedError
from seedline.tasks.settings import load_settings
from tests.replay.server import KEY

GAMES = Request("nflverse", "/games.csv")


@pytest.fixture
def server(replay):
    return replay([], "2024-10-01")


def get(request=GAMES, times=1):
    with Client(load_settings()) as client:
        return [client.get(request) for _ in range(times)][-1]


@pytest.mark.parametrize("fault", ["429", "500", "nothing", "cut"])
def test_what_may_pass_is_retried(server, fault):
    server.fail(fault, times=ATTEMPTS - 1)
    assert b"game_id" in get()
    server.fail(fault)
    with pytest.raises(FeedError, match=f"127.0.0.1:{server.server_port}/games.csv"):
        get()
    assert len(server.requests) == 2 * ATTEMPTS


@pytest.mark.parametrize("status", ["400", "403", "404", "406"])
def test_other_statuses_fail_at_once_and_by_name(server, status):
    server.fail(status)
    with pytest.raises(FeedError, match=f"answered {status}"):
        get()
    assert len(server.requests) == 1


def test_the_pause_and_retry_after_are_kept(server, monkeypatch):
    server.fail("429", times=1, retry_after=1)
    monkeypatch.setenv("SEEDLINE_FEED_PAUSE", "0.1")
    started = time.monotonic()
    get(times=4)
    assert time.monotonic() - started >= 1.3
    server.fail("429", retry_after=3600)
    with pytest.raises(FeedError, match="asks to be left for 3600 seconds"):
        get()


def test_silence_and_floods_are_cut_short(server, monkeypatch):
    monkeypatch.setenv("SEEDLINE_FEED_TIMEOUT", "0.1")
    server.fail("silence")
    with pytest.raises(FeedError, match="ReadTimeout"):
        get()
    server.fail(None)
    monkeypatch.setattr(client_module, "MOST_BYTES", 10)
    with pytest.raises(FeedError, match="sends over"):
        get()


def test_the_key_reaches_the_feed_and_nothing_else(server, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    odds = Request("odds_api", "/v4/sports/icehockey_nhl/odds")
    monkeypatch.setenv("SEEDLINE_ODDS_API_KEY", KEY)
    assert get(odds) == b"[]"
    get()
    assert [KEY in path for path in server.requests] == [True, False]
    monkeypatch.setenv("SEEDLINE_ODDS_API_KEY", KEY + "x")
    with pytest.raises(FeedError, match="401 INVALID_KEY") as refusal:
        get(odds)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("SEEDLINE_ODDS_API_URL", f"http://127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(FeedError, match=r"Cannot reach 127\.0\.0\.1") as unreachable:
            get(odds)
    assert "apiKey=***" in caplog.text
    assert KEY not in f"{caplog.text} {refusal.value} {unreachable.value} {load_settings()}"
