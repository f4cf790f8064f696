"""Replay seasons in the feeds' shapes on 127.0.0.1, until interrupted."""

import argparse
import contextlib
import csv
import threading
from pathlib import Path

from tests.replay.server import FAULTS, Replay
from tests.replay.world import World, morning_after

parser = argparse.ArgumentParser(
    prog="python -m tests.replay",
    description=__doc__,
    epilog=f"GET /replay?night=DAY moves the clock, and /replay?fault=F&only=REGEX sets a fault: {', '.join(FAULTS)}. "
    "Both answer with the variables to export.",
)
parser.add_argument("files", nargs="+", type=Path, help="whole seasons in the plain games format, with ISO dates")
parser.add_argument("--night", required=True, help="the last finished day, such as 2018-01-08")
parser.add_argument("--port", type=int, default=8765)
parser.add_argument("--no-lines", action="store_true", help="give closing prices only, as a backfill would have")
options = parser.parse_args()

rows = [row for path in options.files for row in csv.DictReader(path.read_text(encoding="utf-8").splitlines())]
world = World(rows, morning_after(options.night))
world.has_lines = not options.no_lines
with Replay(world, options.port) as server, contextlib.suppress(KeyboardInterrupt):
    print(server.exports, end="", flush=True)
    threading.Event().wait()
