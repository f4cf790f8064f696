"""`market-basic` on the NHL's 2017-18 regular season, beside JAGS and plain NumPyro. Needs `jags` on the path."""

from datetime import date
from functools import partial

import numpy as np

from benchmarks import jags
from benchmarks.common import arguments, scratch
from benchmarks.rates import our_rates, plain_chains, print_rates, smallest_ess
from seedline.models.odds import home_edge
from seedline.models.snapshot import known_on
from seedline.tasks.seasons import load_season
from tests.models.inference.oracles import full_model

AS_OF = date(2018, 4, 8)


def main() -> None:
    with scratch([arguments(__doc__).parse_args().games / "nhl/2017.csv"], is_cold=True) as workspace:
        snapshot = known_on(load_season(workspace, workspace.league("nhl"), 2017), AS_OF)
        games, ours, peers = snapshot.games, our_rates(workspace, "market-basic", snapshot), {}
        observed = snapshot.week_of(games.day), games.home, games.away, home_edge(games.fair)
        for name, gap in (("JAGS, as published", jags.DENSE), ("JAGS, with indexing", jags.INDEXED)):
            parameters, strengths, seconds = jags.fit(*observed, gap)
            peers[name] = smallest_ess(parameters, strengths), seconds
        draws, seconds = plain_chains(partial(full_model, *observed, teams=31, weeks=27))
        parameters = np.dstack([draws[name] for name in ("precisions", "gamma_week", "home_advantage")])
        peers["Plain NumPyro, all states"] = smallest_ess(parameters, draws["centred"]), seconds
    print_rates(peers, ours)


if __name__ == "__main__":
    main()
