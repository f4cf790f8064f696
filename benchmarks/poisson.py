"""The score models on the 2023-24 Premier League, beside penaltyblog and plain NumPyro: ESS per CPU second."""

import sys
from datetime import date
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.common import arguments, print_row, scratch, timed
from benchmarks.rates import our_rates, plain_chains, print_rates, smallest_ess
from seedline.models.snapshot import Snapshot, known_on
from seedline.tasks.seasons import load_season
from tests.models.inference.oracles import full_score_model

AS_OF = date(2024, 5, 19)


def penaltyblog(python: Path, games: Path, saved: Path) -> tuple[float, float]:
    seconds = float(timed(python, "-I", Path(__file__).with_name("peer_goals.py"), games, saved).output.split()[-1])
    draws = np.load(saved)  # each team's attack, each one's leakiness, the home advantage, and rho
    return smallest_ess(draws[..., 40:], draws[..., :20] - draws[..., 20:40]), seconds


def plain_numpyro(snapshot: Snapshot) -> tuple[float, float]:
    games, league = snapshot.chapter.games, snapshot.league
    sizes = len(snapshot.teams), snapshot.chapter.weeks
    model = partial(
        full_score_model, games.week, games.home, games.away, games.scores, *sizes, league.scoring, league.drift
    )
    draws, seconds = plain_chains(model)
    names = ("sigmas", "sigma_home", "intercept", "home_advantage")
    parameters = np.concatenate([draws[name].reshape(*draws[name].shape[:2], -1) for name in names], axis=2)
    return smallest_ess(parameters, draws["attack"] + draws["defence"]), seconds


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--peer", type=Path, default=sys.executable, help="a Python that has penaltyblog")
    options = parser.parse_args()
    with scratch([path := options.games / "epl/2023.csv"], is_cold=True) as workspace:
        snapshot = known_on(load_season(workspace, workspace.league("epl"), 2023), AS_OF)
        peer = penaltyblog(options.peer, path, workspace.warehouse.root / "draws.npy")
        print_rates({"penaltyblog": peer}, our_rates(workspace, "poisson", snapshot))
        print_row()
        ours = our_rates(workspace, "poisson-dynamic", snapshot)
        print_rates({"Plain NumPyro": plain_numpyro(snapshot)}, ours)


if __name__ == "__main__":
    main()
