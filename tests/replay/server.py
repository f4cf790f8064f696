"""Serves a world on 127.0.0.1 under every feed's paths, and fails on request."""

import json
import re
import threading
import time
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import get_args
from urllib.parse import parse_qsl, urlsplit

from seedline.tasks.feeds.coverage import COVERAGE
from seedline.tasks.settings import Host
from tests.replay import shapes
from tests.replay.world import morning_after

KEY = "replay-key-0123456789"
FAULTS = ("403", "404", "429", "500", "html", "empty", "reshaped", "cut", "short", "full", "nothing", "silence")
_BY_ESPN, _BY_SPORT, _BY_DIVISION = (
    {getattr(coverage, code): league for league, coverage in COVERAGE.items()}
    for code in ("espn", "odds_api", "football_data")
)


class Replay(ThreadingHTTPServer):
    """`fault` is one of FAULTS, for the paths that match `only`, and at most `times`. `requests` logs every path."""

    def __init__(self, world, port=0):
        super().__init__(("127.0.0.1", port), _Handler)
        self.world, self.requests = world, []
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.fail(None)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients are killed on purpose."""

    def fail(self, fault, only="", times=10**9, retry_after=0):
        self.fault, self.only, self.times, self.retry_after = fault, only, times, retry_after

    @property
    def environment(self):
        """What points Seedline at this server, and sets its clock to the world's."""
        urls = {f"SEEDLINE_{host.upper()}_URL": self.url for host in get_args(Host)}
        return urls | {"SEEDLINE_FEED_PAUSE": "0", "SEEDLINE_NOW": self.world.now.isoformat()}

    @property
    def exports(self):
        return "".join(f"export {name}={value}\n" for name, value in self.environment.items())

    def answer(self, path, query):
        """A status, and bytes or something for JSON."""
        world = self.world
        if path == "/replay":
            if "night" in query or "now" in query:
                world.now = morning_after(query["night"]) if "night" in query else datetime.fromisoformat(query["now"])
            self.fail(query.get("fault"), query.get("only", ""))
            return 200, self.exports.encode()
        if match := re.fullmatch(r"/apis/site/v2/sports/(.+)/scoreboard", path):
            if "-" in query["dates"]:
                return 400, {"code": 400, "message": "Failed to get events endpoint."}
            return 200, shapes.espn_scoreboard(world, _BY_ESPN[match[1]], query["dates"], int(query.get("limit", 100)))
        if match := re.fullmatch(r"/v2/sports/\w+/leagues/\w+/events/(\d+)/competitions/\1/odds", path):
            return 200, shapes.espn_odds(world, next(game for game in world.games if game.id == int(match[1])))
        if match := re.fullmatch(r"/v1/schedule/([\d-]+)", path):
            return 200, shapes.nhl_week(world, match[1])
        if match := re.fullmatch(r"/mmz4281/(\d\d)\d\d/(\w+)\.csv", path):
            body = shapes.football_data_season(world, _BY_DIVISION[match[2]], match[2], 2000 + int(match[1]))
            return (200, body) if body else (404, b"Not found")
        if match := re.fullmatch(r"/v4/sports/(\w+)/odds", path):
            if query.get("apiKey") != KEY:
                return 401, {"message": f"{query.get('apiKey')} is not valid", "error_code": "INVALID_KEY"}
            return 200, shapes.odds_api(world, _BY_SPORT[match[1]])
        plain = {
            "/api/v1/schedule": lambda: shapes.mlb_schedule(world, int(query["season"])),
            "/games.csv": lambda: shapes.nflverse_games(world),
            "/new/BRA.csv": lambda: shapes.football_data_brazil(world),
            "/fixtures.csv": lambda: shapes.football_data_fixtures(world, _BY_DIVISION),
        }
        return (200, plain[path]()) if path in plain else (404, b"Not found")


def _spoilt(fault, body):
    """A well-formed answer with the wrong content."""
    if isinstance(body, bytes):
        lines = body.splitlines(keepends=True)
        kept = {"empty": 1, "short": len(lines) // 2}.get(fault, len(lines))
        return b"".join(lines[:kept]).replace(b"ome", b"ost") if fault == "reshaped" else b"".join(lines[:kept])
    if isinstance(body, list):
        return {"empty": [], "reshaped": {"data": body}}.get(fault, body)
    name = next((name for name in ("events", "items", "gameWeek", "dates") if name in body), None)
    if fault == "reshaped" or name is None:
        return {"data": body}
    items = body[name]
    items = {"empty": [], "short": items[: len(items) // 2], "full": (items[:1] * 500 if name == "events" else items)}[
        fault
    ]
    return body | {name: items} | ({"totalGames": len(items)} if name == "dates" else {})


class _Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        server.requests.append(self.path)
        is_hit = server.fault and server.times > 0 and url.path != "/replay" and re.search(server.only, self.path)
        fault, server.times = (server.fault, server.times - 1) if is_hit else (None, server.times)
        if fault in ("nothing", "silence"):
            time.sleep(60 * (fault == "silence"))
            self.close_connection = True
            return
        status, body = server.answer(url.path, dict(parse_qsl(url.query)))
        if fault in ("empty", "reshaped", "short", "full"):
            body = _spoilt(fault, body)
        elif fault and fault != "cut":
            status, body = int(fault) if fault.isdigit() else 200, b"<!DOCTYPE html><html><body>Sorry.</body></html>"
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        if fault == "429":
            self.send_header("Retry-After", str(server.retry_after))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)
        self.close_connection = fault == "cut"

    def log_message(self, *_):
        pass
