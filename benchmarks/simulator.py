"""Unplayed seasons per CPU second under `blend`, with tiebreaks, playoffs and the draft, beside sportsdataverse."""

import sys
import time
from datetime import timedelta
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import SEEDLINE, arguments, print_row, scratch, timed
from seedline.models.circumstances import EFFECTS
from seedline.models.forecast import Situation
from seedline.models.inference.blend import parameters_at, usual_values
from seedline.models.inference.daily import PARAMETERS
from seedline.models.leagues import LEAGUES
from seedline.models.outlook import outlook_from
from seedline.models.simulation import simulate
from seedline.models.snapshot import known_on
from seedline.tasks.compute import cache_kernels, one_blas_thread
from seedline.tasks.seasons import load_season
from seedline.tasks.workspace import Workspace

SEASONS, DRAWS = 200_000, 2000
YEARS = dict.fromkeys(LEAGUES, 2025) | {"nfl": 2026, "nhl": 2026, "mlb": 2026}
SPREADS = {"nhl": 0.25, "mlb": 0.2}  # of strengths, in log-odds; the others' is about 0.55


def run(workspace: Workspace, name: str, seasons: int, threads: int = 1) -> tuple[float, float, int]:
    """The median of three runs' CPU and wall seconds, and the games played."""
    season = load_season(workspace, league := LEAGUES[name], YEARS[name])
    situation = Situation(known_on(season, season.games.day[0].item() - timedelta(days=1)))
    strengths = np.random.default_rng(0).normal(0, SPREADS.get(name, 0.55), (DRAWS, len(season.teams)))
    usual = dict(zip(PARAMETERS, parameters_at(usual_values(league.drift)[None])[0], strict=True))
    draws = {name: np.full(DRAWS, value) for name, value in (usual | dict.fromkeys(EFFECTS, 0.1)).items()}
    outlook, times = outlook_from(draws | {"strengths": strengths, "forms": strengths / 5}, situation.snapshot), []
    for random_seed in range(3):
        cpu, wall = time.process_time(), time.perf_counter()
        games = simulate(situation, outlook, seasons, random_seed, threads).games
        times.append((time.process_time() - cpu, time.perf_counter() - wall))
    return *np.median(times, axis=0), games


def peer_rate(python: Path, games: Path, folder: Path) -> tuple[float, float]:
    codes = {club.name: "LA" if club.team_id == "LAR" else club.team_id for club in LEAGUES["nfl"].franchises}
    schedule = pd.read_csv(games / "nfl/2026.csv")
    columns = {f"{side}_team": schedule[side].map(codes) for side in ("home", "away")}
    location = np.where(schedule.neutral, "Neutral", "Home")
    pd.DataFrame({"week": schedule.week, **columns, "location": location}).to_csv(folder / "nfl.csv", index=False)
    timing = timed(python, "-I", Path(__file__).with_name("peer_nfl.py"), folder / "nfl.csv")
    return float(timing.output.split()[-1]), timing.peak_mb


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--peer", type=Path, default=sys.executable, help="a Python that has sportsdataverse")
    options = parser.parse_args()
    with scratch([options.games / f"{name}/{year}.csv" for name, year in YEARS.items()]) as workspace:
        million = SEEDLINE, "forecast", "nfl", "--as-of", "2026-09-14", "--simulations", 1_000_000
        print(f"Peak of `forecast` at a million NFL seasons: {timed(*million).peak_mb:.0f} MB when it also compiles,")
        print(f"and {timed(*million).peak_mb:.0f} MB after that")
        cache_kernels(workspace.settings.cache)
        one_blas_thread("blend")
        peer, peer_mb = peer_rate(options.peer, options.games, workspace.warehouse.root.parent)
        print(f"sportsdataverse: {peer:.0f} NFL seasons per CPU second, in {peer_mb:.0f} MB")

        print_row("League", "Seasons per CPU s", "Million games per CPU s")
        for name in ("nfl", *(name for name in LEAGUES if name != "nfl")):
            cpu, _, games = run(workspace, name, SEASONS)
            ratio = f" ({SEASONS / cpu / peer:.0f}x the peer)" * (name == "nfl")
            print_row(name, f"{SEASONS / cpu:,.0f}{ratio}", f"{games / cpu / 1e6:.0f}")
        for threads in (1, workspace.settings.threads):
            print(f"A million NFL seasons on {threads} threads: {run(workspace, 'nfl', 1_000_000, threads)[1]:.1f} s")


if __name__ == "__main__":
    main()
