"""What every model takes and returns, and the models by name. Importing this loads no JAX."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, Literal, NamedTuple

import numpy as np

from seedline.models.errors import SeedlineError, suggestion
from seedline.models.snapshot import Snapshot

Priors = Literal["default", "published"]

# Given a name and a way to make some bytes, returns them, from an earlier process if it can.
Remember = Callable[[str, Callable[[], bytes]], bytes]


def forget(name: str, make: Callable[[], bytes]) -> bytes:
    return make()


class Anchor(NamedTuple):
    """What NUTS drew, for later dates to filter their games through."""

    sampled: np.ndarray  # (draw, site), unconstrained
    log_posterior: np.ndarray  # (draw,): the density that they were drawn from
    carried: Any = None  # how far a model has filtered them, while it is in memory


class Job(NamedTuple):
    """How to fit."""

    random_seed: int = 0
    priors: Priors = "default"
    anchor: Anchor | None = None
    remember: Remember = forget
    platform: str = "cpu"
    is_batched: bool = False  # all chains at once, and many draws a call, as suits a GPU


class Diagnostics(NamedTuple):
    draws: int
    min_ess: float  # bulk, over the parameters and every week's centred strengths
    max_rhat: float
    divergences: int
    weight_efficiency: float = 1.0  # the importance weights' effective sample size, as a share of the draws
    largest_weight: float = 1.0  # as a multiple of the mean weight
    attempts: int = 1  # 0 if the draws are an earlier fit's, weighed by the new games
    chains: int = 4

    def faults(self) -> list[str]:
        """Empty if the fit may be published. Written so that a NaN fails."""
        least = 0.8 if self.attempts else 0.5  # a fresh fit's weights only mend its emulator, so they should be even
        checks = {
            f"ESS {self.min_ess:.0f} is under 400": self.min_ess >= 400,
            f"R-hat {self.max_rhat:.3f} is over 1.01": self.max_rhat <= 1.01,
            f"{self.divergences} transitions diverged": self.divergences == 0,
            f"weight efficiency {self.weight_efficiency:.2f} is under {least}": self.weight_efficiency >= least,
            f"one draw weighs {self.largest_weight:.0f} times the mean": self.largest_weight <= self.draws / 200,
        }
        return [fault for fault, holds in checks.items() if not holds]


class Fit(NamedTuple):
    """Each name is a column of the table `draws`."""

    parameters: dict[str, np.ndarray]  # each (draw,); or (draw, team), as home_advantages are
    paths: dict[str, np.ndarray]  # each (draw, week, team), centred: strengths, and perhaps attack and defence
    games: int
    data_through: np.datetime64
    diagnostics: Diagnostics
    anchor: Anchor | None = None  # if NUTS ran, and later dates can take up its draws


class Model(NamedTuple):
    function: str  # under inference/; imported on first use, since JAX is slow to load
    needs_odds: bool
    reads_odds: bool  # or else it models scores
    carries_over: bool  # from earlier seasons, so that it can forecast before the first game

    def load(self) -> Callable[[Snapshot, Job], Fit]:
        module, name = self.function.split(".")
        return getattr(import_module(f"seedline.models.inference.{module}"), name)


# In order of preference.
MODELS = {
    "blend": Model("blend.fit", needs_odds=False, reads_odds=True, carries_over=True),
    "market": Model("market.fit", needs_odds=True, reads_odds=True, carries_over=True),
    "market-basic": Model("market_basic.fit", needs_odds=True, reads_odds=True, carries_over=False),
    "poisson-dynamic": Model("poisson.fit_dynamic", needs_odds=False, reads_odds=False, carries_over=True),
    "poisson": Model("poisson.fit_static", needs_odds=False, reads_odds=False, carries_over=False),
}
DEFAULT_MODEL = next(iter(MODELS))
PRESEASON_HINT = "Models that forecast before the first game, from earlier seasons: " + ", ".join(
    name for name, model in MODELS.items() if model.carries_over
)
SCORES_HINT = "Models that need no odds: " + ", ".join(name for name, model in MODELS.items() if not model.needs_odds)


def model_named(name: str | None) -> str:
    chosen = (name or DEFAULT_MODEL).lower()
    if chosen not in MODELS:
        raise SeedlineError(f"Unknown model {name!r}{suggestion(chosen, MODELS)}. Choose from: {', '.join(MODELS)}.")
    return chosen
