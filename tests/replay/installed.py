"""Runs the demo and a replayed refresh through another installation's command. See .ci/wheel."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.replay.server import Replay
from tests.replay.world import World, morning_after
from tests.support import invented_rows


def main(command):
    def run(*arguments, **environment):
        return subprocess.run(
            [command, *arguments], env=os.environ | environment, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    page = Path(run("demo").rpartition("The report: ")[2].strip())
    assert (page.parent / "assets/site.js").exists()
    with Replay(World(invented_rows("epl", 2024), morning_after("2024-09-20"))) as server:
        (night,) = json.loads(run("refresh", "epl", "--simulations", "1000", "--format", "json", **server.environment))
    assert night["outcome"] == "published"
    print(f"The demo and a refresh work from {command}")


if __name__ == "__main__":
    main(*sys.argv[1:])
