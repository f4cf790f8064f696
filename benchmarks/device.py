"""Does the GPU's way of fitting agree with the CPU's, and how quick is each? With no GPU, both run on the CPU."""

import time
from datetime import date

import jax
import numpy as np

from benchmarks.common import arguments, print_row, scratch
from seedline.models.errors import SeedlineError
from seedline.models.fit import MODELS, Job
from seedline.models.snapshot import known_on
from seedline.tasks.compute import cache_fits, find_device
from seedline.tasks.seasons import load_season


def main() -> None:
    games = arguments(__doc__).parse_args().games
    with scratch([games / f"nhl/{year}.csv" for year in (2015, 2016, 2017)]) as workspace:
        try:
            device, platform = find_device("gpu"), "cuda"
        except SeedlineError:
            device, platform = jax.devices("cpu")[0], "cpu"
        plain = Job(remember=cache_fits(workspace.settings.cache))
        batched = plain._replace(random_seed=1, platform=platform, is_batched=True)
        print_row("Model", "Wall s, CPU", f"Wall s, batched on {device.device_kind}", "Largest gap, in standard errors")
        for name, model in MODELS.items():
            snapshot = known_on(load_season(workspace, workspace.league("nhl"), 2017, name), date(2018, 1, 8))
            seconds, means, variance = [], [], 0
            for where, job in ((jax.devices("cpu")[0], plain), (device, batched)):
                with jax.default_device(where):
                    model.load()(snapshot, job)
                    started = time.perf_counter()
                    fit = model.load()(snapshot, job)
                seconds.append(f"{time.perf_counter() - started:.1f}")
                draws = np.column_stack([fit.parameters["home_advantage"], fit.paths["strengths"][:, -1]])
                means.append(draws.mean(axis=0))
                variance += draws.var(axis=0) / fit.diagnostics.min_ess
            print_row(f"`{name}`", *seconds, f"{np.abs(np.diff(means, axis=0) / np.sqrt(variance)).max():.1f}")


if __name__ == "__main__":
    main()
