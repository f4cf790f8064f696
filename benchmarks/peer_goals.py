"""Run by a Python that has penaltyblog: fits its Bayesian goal model at the defaults, and saves the draws."""

import resource
import sys

import numpy as np
import pandas as pd
from penaltyblog.models import BayesianGoalModel


def cpu_seconds() -> float:
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


if __name__ == "__main__":
    games = pd.read_csv(sys.argv[1])
    model = BayesianGoalModel(*(games[name].to_numpy().copy() for name in ("home_score", "away_score", "home", "away")))
    started = cpu_seconds()
    model.fit()
    print(cpu_seconds() - started)
    # Each walker counts as a chain, which is the reading that favours it most.
    np.save(sys.argv[2], np.concatenate([chain.raw_trace.swapaxes(0, 1) for chain in model.sampler.chains]))
