"""What every model returns, and the models by name. Importing this loads no JAX."""

from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

import numpy as np

from seedline.models.errors import SeedlineError, suggestion
from seedline.models.snapshot import Snapshot

# Given a name and a way to make some bytes, returns them, from an earlier process if it can.
Remember = Callable[[str, Callable[[], bytes]], bytes]


def forget(name: str, make: Callable[[], bytes]) -> bytes:
    return make()


class Diagnostics(NamedTuple):
    draws: int
    min_ess: float  # bulk, over the parameters and every week's centred strengths
    max_rhat: float
    divergences: int
    weight_efficiency: float  # the importance weights' effective sample size, as a share of the draws
    largest_weight: float  # as a multiple of the mean weight
    attempts: int = 1  # 0 if the draws are an earlier fit's, weighed by the new games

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


class Anchor(NamedTuple):
    """What NUTS drew, for later dates to filter their games through."""

    sampled: np.ndarray  # (draw, site), unconstrained
    log_posterior: np.ndarray  # (draw,), on that date's games


class Fit(NamedTuple):
    parameters: dict[str, np.ndarray]  # each (draw,)
    paths: np.ndarray  # (draw, week, team): centred strengths, through the week of the last game used
    games: int
    data_through: np.datetime64
    diagnostics: Diagnostics
    anchor: Anchor | None  # if NUTS ran


class Model(NamedTuple):
    module: str  # that has a `fit`; imported on first use, since JAX is slow to load
    carries_over: bool  # from earlier seasons, so that it can forecast before the first game

    def load(self) -> Callable[[Snapshot, int, Remember, Anchor | None], Fit]:
        return import_module(self.module).fit


# In order of preference.
MODELS = {"market-basic": Model("seedline.models.inference.market_basic", carries_over=False)}
DEFAULT_MODEL = next(iter(MODELS))


def model_named(name: str | None) -> str:
    chosen = (name or DEFAULT_MODEL).lower()
    if chosen not in MODELS:
        raise SeedlineError(f"Unknown model {name!r}{suggestion(chosen, MODELS)}. Choose from: {', '.join(MODELS)}.")
    return chosen
