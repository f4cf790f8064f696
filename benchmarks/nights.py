"""The installed `refresh` against the replay server: thirty nights beside a daily backfill, and a ten-league night."""

import os
from datetime import date, timedelta
from pathlib import Path

import numpy as np

from benchmarks.common import SEEDLINE, arguments, print_row, scratch, timed
from seedline.flows.server import prefect_api
from seedline.models.leagues import LEAGUES
from seedline.warehouse import catalog
from tests.replay.nights import disagreements, errors
from tests.replay.server import Replay
from tests.replay.world import World, morning_after
from tests.support import read_csv, workspace_in, write_csv


def thirty_nights(games: Path) -> None:
    """The replay gives closing prices only, which is all that the backfill has."""
    rows, days = read_csv(games / "nhl/2017.csv"), [date(2017, 10, 20) + timedelta(days=count) for count in range(30)]
    history, world = [games / f"nhl/{year}.csv" for year in (2015, 2016)], World(rows, None)
    world.has_lines = False
    with scratch(history) as nightly, Replay(world) as server, prefect_api() as api:
        os.environ["PREFECT_API_URL"] = api
        for day in days:
            world.now = morning_after(day)
            os.environ |= server.environment
            timed(SEEDLINE, "refresh", "nhl")
        blank = dict.fromkeys(("home_score", "away_score", "decided", "home_ml", "away_ml", "spread", "total"), "")
        so_far = [row if row["date"] <= str(days[-1]) else row | blank for row in rows if row["stage"] == "regular"]
        folder = nightly.warehouse.root.parent
        where = "--warehouse", folder / "backfilled"
        timed(SEEDLINE, "import", *history, write_csv(folder / "so-far.csv", so_far), *where)
        timed(SEEDLINE, "backfill", "nhl", "--seasons", 2017, "--every", "day", "--offline", "--random-seed", 1, *where)
        del os.environ["PREFECT_API_URL"]
        gaps = errors(nightly, backfilled := workspace_in(where[1]), days)
        ((refits,),) = catalog.query(nightly.warehouse.root, "SELECT count(DISTINCT refit_on) FROM fits").rows
        print(f"Thirty nights, {refits} refits. Disagreements: {disagreements(nightly, backfilled, days) or 'none'}.")
        print(f"{len(gaps)} odds; gaps in standard errors: rms {gaps.std():.2f}, largest {np.abs(gaps).max():.1f}")


def ten_leagues(games: Path) -> None:
    """All ten are in season on these days. The server's own time is not counted."""
    rows = [
        row for league in LEAGUES for year in (2023, 2024, 2025) for row in read_csv(games / f"{league}/{year}.csv")
    ]
    with scratch([]) as workspace, Replay(world := World(rows, None)) as server:
        print_row("Night", "Requests", "Refits", "CPU s", "Wall s", "Peak MB")
        for name, day in (("The first", "2025-10-27"), ("The next", "2025-10-28"), ("The same again", "2025-10-28")):
            world.now = morning_after(day)
            os.environ |= server.environment
            server.requests.clear()
            timing = timed(SEEDLINE, "refresh", may_fail=True)
            last = "SELECT run_id FROM runs ORDER BY started_at DESC LIMIT 10"
            sql = f"SELECT count(*) FILTER (attempts > 0), count(*) FROM fits WHERE run_id IN ({last})"
            refits = "{} of {}".format(*catalog.query(workspace.warehouse.root, sql).rows[0])
            print_row(name, len(server.requests), refits, *(f"{figure:.0f}" for figure in timing[:3]))


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("study", choices=["thirty", "ten"])
    options = parser.parse_args()
    (thirty_nights if options.study == "thirty" else ten_leagues)(options.games)
