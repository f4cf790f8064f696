"""Effective draws per CPU second. ESS is the smallest bulk ESS over the parameters and centred strengths."""

import json
import statistics
import time
from collections.abc import Callable

import jax
import numpy as np
from numpyro.infer import MCMC, NUTS

from benchmarks.common import SEEDLINE, print_row, timed
from seedline.models.inference.diagnostics import mixing
from seedline.models.snapshot import Snapshot
from seedline.tasks.compute import fit_model
from seedline.tasks.workspace import Workspace

Rate = tuple[float, float]  # ESS, and CPU seconds


def smallest_ess(parameters: np.ndarray, strengths: np.ndarray) -> float:
    centred = strengths - strengths.mean(axis=-1, keepdims=True)
    return mixing(parameters, centred.reshape(*centred.shape[:2], -1))[0]


def plain_chains(model: Callable[[], None]) -> tuple[dict[str, np.ndarray], float]:
    """NumPyro's defaults, for as many chains and iterations as JAGS. Compiling is not timed."""

    @jax.jit
    def chain(key: jax.Array) -> dict:
        mcmc = MCMC(NUTS(model), num_warmup=1000, num_samples=1000, progress_bar=False)
        mcmc.run(key)
        return mcmc.get_samples()

    with jax.enable_x64(True):
        compiled = chain.lower(jax.random.key(0)).compile()
        started = time.process_time()
        chains = [jax.device_get(compiled(jax.random.key(seed))) for seed in range(3)]
        seconds = time.process_time() - started
    return {name: np.stack([chain[name] for chain in chains]) for name in chains[0]}, seconds


def our_rates(workspace: Workspace, model: str, snapshot: Snapshot) -> dict[str, Rate]:
    """The warm figures are medians of five random seeds."""

    def through_the_command(random_seed: int) -> Rate:
        options = "--as-of", snapshot.as_of, "--model", model, "--simulations", 1, "--random-seed", random_seed
        timed(SEEDLINE, "forecast", snapshot.league.name, *options)
        sql = f"SELECT min_ess, cpu_seconds FROM fits WHERE model = '{model}'"
        (row,) = json.loads(timed(SEEDLINE, "sql", sql, "--format", "json").output)
        return row["min_ess"], row["cpu_seconds"]

    def typical(runs: list[Rate]) -> Rate:
        return statistics.median(ess for ess, _ in runs), statistics.median(seconds for _, seconds in runs)

    rates = {
        "cold cache": through_the_command(0),
        "warm cache, new process": typical([through_the_command(seed) for seed in range(5)]),
    }
    fits = [fit_model(workspace.settings, model, snapshot, seed) for seed in range(6)][1:]
    rates["a further fit in one process"] = typical([(fit.diagnostics.min_ess, cpu) for fit, cpu in fits])
    return {f"`{model}`, {name}": rate for name, rate in rates.items()}


def print_rates(peers: dict[str, Rate], ours: dict[str, Rate]) -> None:
    print_row("Fit", "ESS", "CPU s", "ESS per CPU s", *(f"Against {name}" for name in peers))
    for name, (ess, seconds) in (peers | ours).items():
        ratios = [f"{ess / seconds / (theirs / took):.1f}x" for theirs, took in peers.values() if name in ours]
        print_row(name, f"{ess:.0f}", f"{seconds:.2f}", f"{ess / seconds:.1f}", *ratios)
