"""Do the intervals cover the truth at their stated rate, on seasons that are drawn from each model's prior?"""

import argparse

import numpy as np

from benchmarks.common import job, print_row
from tests.models.inference.truths import TRUTHS, ranks

BY_TEAM = ("strengths", "attack", "defence", "home_advantages")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seasons", type=int, default=60)
    seasons = parser.parse_args().seasons
    print_row("Model", "Quantities", "In the 50% interval", "In the 90% interval", "Least covered")
    for model in TRUTHS:
        shares = {name: np.abs(values - 0.5) for name, values in ranks(model, seasons, job()).items()}
        for kind in ("Teams'", "The league's"):
            chosen = {name: gaps for name, gaps in shares.items() if (name in BY_TEAM) == (kind == "Teams'")}
            gaps, worst = (
                np.concatenate(list(chosen.values())),
                min(chosen, key=lambda name: (chosen[name] < 0.45).mean()),
            )
            least = f"`{worst}`, {(chosen[worst] < 0.45).mean():.0%}"
            print_row(f"`{model}`", kind, f"{(gaps < 0.25).mean():.1%}", f"{(gaps < 0.45).mean():.1%}", least)


if __name__ == "__main__":
    main()
