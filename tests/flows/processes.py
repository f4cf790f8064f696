"""Runs the installed command, and watches what it starts."""

import os
import subprocess
import sys
import time
from pathlib import Path

import psutil

SEEDLINE = Path(sys.executable).with_name("seedline")


def run(*arguments, **environment):
    return subprocess.run(
        [SEEDLINE, *map(str, arguments)], capture_output=True, text=True, env=os.environ | environment, timeout=500
    )


def marked(mark):
    """The live processes that descend from a command run with this mark."""
    return [
        process
        for process in psutil.process_iter(["environ", "cmdline"])
        if (process.info["environ"] or {}).get("TEST_MARK") == mark
    ]


def wait_for(condition, seconds=120):
    stop = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < stop
        time.sleep(0.5)
