"""Runs the core's compiled code with its caches on disk, so that only a machine's first run compiles."""

import hashlib
import os
import time
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from threadpoolctl import ThreadpoolController

from seedline import models
from seedline.models.errors import SeedlineError
from seedline.models.fit import MODELS, Anchor, Fit, Job, Remember
from seedline.models.snapshot import Snapshot
from seedline.tasks.settings import Device, Settings
from seedline.warehouse.manifest import swap_in


@cache
def _core_digest() -> bytes:
    sources = sorted(Path(models.__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).digest()


def _folder_for(cache_folder: Path, compiler: str, *libraries: str) -> Path:
    """Named after all the code that goes into it, since a compiler notices a change only in the file it is given."""
    digest = hashlib.sha256(_core_digest() + repr([version(name) for name in (compiler, *libraries)]).encode())
    private = cache_folder.expanduser() / compiler
    private.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds machine code
    (folder := private / digest.hexdigest()[:12]).mkdir(exist_ok=True)
    return folder


@cache
def cache_fits(cache_folder: Path) -> Remember:
    import jax

    folder = _folder_for(cache_folder, "jax", "numpyro")
    jax.config.update("jax_compilation_cache_dir", str(folder.parent / "compiled"))
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)

    def remember(name: str, trace: Callable[[], bytes]) -> bytes:
        if not (folder / name).exists():
            (aside := folder / f"{name}.{os.getpid()}").write_bytes(trace())
            swap_in(aside, folder / name)
        return (folder / name).read_bytes()

    return remember


@cache
def cache_kernels(cache_folder: Path) -> None:
    import numba

    from seedline.models.engine.kernel import play_seasons
    from seedline.models.inference.daily import advance, draw_back

    numba.config.CACHE_DIR = str(_folder_for(cache_folder, "numba"))
    for kernel in (play_seasons, advance, draw_back):
        kernel.enable_caching()


@cache
def find_device(kind: Device) -> Any:
    """Ask before any other use of JAX, which would otherwise take over a GPU that was not asked for."""
    os.environ.setdefault("PJRT_NPROC", "1")  # XLA's threads would spend longer waking than working
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    import jax

    if kind == "cpu":
        jax.config.update("jax_platforms", "cpu")
    try:
        return jax.devices("cuda" if kind == "gpu" else kind)[0]
    except RuntimeError:
        raise SeedlineError(
            "A GPU was asked for, and JAX finds none. It needs an NVIDIA card with its driver, and "
            "`pip install 'seedline[cuda]'`. Or use --device cpu."
        ) from None


@cache
def _thread_pools(model: str) -> ThreadpoolController:
    """Those of the libraries that the model has loaded. Finding them takes longer than a night's filtering."""
    return ThreadpoolController()


def one_blas_thread(model: str) -> Any:
    """The matrices are small, so more threads would only spin."""
    return _thread_pools(model).limit(limits=1)


def fit_model(
    settings: Settings, model: str, snapshot: Snapshot, random_seed: int, anchor: Anchor | None = None
) -> tuple[Fit, float]:
    """The fit, and its CPU seconds."""
    device, is_gpu = find_device(settings.device), settings.device == "gpu"
    import jax

    job = Job(random_seed, settings.priors, anchor, cache_fits(settings.cache), "cuda" if is_gpu else "cpu", is_gpu)
    fit = MODELS[model].load()
    cache_kernels(settings.cache)
    with one_blas_thread(model), jax.default_device(device):
        started = time.process_time()
        return fit(snapshot, job), time.process_time() - started


def input_digest(settings: Settings, snapshot: Snapshot) -> str:
    return hashlib.sha256(f"{snapshot.digest()} {settings.priors}".encode() + _core_digest()).hexdigest()[:16]
