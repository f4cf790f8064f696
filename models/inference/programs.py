"""Traced programs that can outlive the process, and run on the job's device.

JAX's persistent cache saves compiling, but only after tracing, which takes longer than a whole fit.
"""

import hashlib
from collections.abc import Callable
from typing import Any

import jax
import numpy as np
from jax import Array, export

from seedline.models.fit import Job

_loaded: dict[str, Callable[..., list[Array]]] = {}


def padded(count: int, multiple: int) -> int:
    """Each new shape means compiling again, so sizes are rounded up."""
    return -(-count // multiple) * multiple


def call(
    function: Callable[..., Any], model: Any, *arguments: Any, job: Job, over_first: bool = False
) -> list[np.ndarray]:
    """The leaves of `function(model, *arguments)` in 64 bits, traced once for each model and set of shapes.

    With `over_first`, it is mapped over the first argument.
    """
    leaves, structure = jax.tree.flatten(arguments)
    with jax.enable_x64(True):
        constants = [value for value in model if not callable(value)]
        signature = f"{function.__module__} {function.__name__} {constants} {over_first} {job.platform}"
        signature += str([jax.typeof(leaf) for leaf in leaves])
        if signature not in _loaded:

            def flat(*leaves: Array) -> list[Array]:
                first, *rest = jax.tree.unflatten(structure, leaves)

                def one(first: Any) -> Any:
                    return function(model, first, *rest)

                return jax.tree.leaves(jax.vmap(one)(first) if over_first else one(first))

            def trace() -> bytes:
                return bytes(export.export(jax.jit(flat), platforms=[job.platform])(*leaves).serialize())

            traced = job.remember(hashlib.sha256(signature.encode()).hexdigest()[:16], trace)
            _loaded[signature] = jax.jit(export.deserialize(bytearray(traced)).call)
        return jax.device_get(_loaded[signature](*leaves))


def run_chains(
    chain: Callable[..., Any], model: Any, random: np.random.Generator, count: int, *arguments: Any, job: Job
) -> list[np.ndarray]:
    """Chain after chain. A CPU runs them in turn, since in a batch each would wait for the longest trajectory."""
    seeds = random.integers(2**62, size=count)
    if job.is_batched:
        return [np.concatenate(leaf) for leaf in call(chain, model, seeds, *arguments, job=job, over_first=True)]
    runs = [call(chain, model, seed, *arguments, job=job) for seed in seeds]
    return [np.concatenate(leaves) for leaves in zip(*runs, strict=True)]
