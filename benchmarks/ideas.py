"""What each part of `blend` is worth on the seasons up to 2017, and the likeliest values of its parameters.

The measure is the log loss that a day-ahead forecast is expected to give away if the closing line is right. It ranks
models as the log loss of results does, with far less noise.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from benchmarks.common import arguments, print_row, scratch
from seedline.models.circumstances import EFFECTS
from seedline.models.inference import blend
from seedline.models.inference.daily import PARAMETERS
from seedline.models.inference.tape import Filter, Tape, tape_of
from seedline.models.odds import logistic
from seedline.models.snapshot import chapter_of
from seedline.tasks.seasons import load_season

FIRST_SEASONS = {"nfl": 2006, "nba": 2012, "nhl": 2012, "mlb": 2012, "epl": 2012, "brasileirao": 2012}
LAST_SEASON = 2017
_OFF = {"sigma_form": -9.0, "sigma_home": -9.0, "reaction": 0.0}


def without_effects(*names: str) -> Callable[[Tape], Tape]:
    def change(tape: Tape) -> Tape:
        games = tape.games.copy()
        games["effects"][:, [EFFECTS.index(name) for name in names]] = 0
        return tape._replace(games=games)

    return change


def without_starters(tape: Tape) -> Tape:
    return tape._replace(league=replace(tape.league, drift=replace(tape.league.drift, starter_share=0)))


def without_totals(tape: Tape) -> Tape:
    games = tape.games.copy()
    games["total"] = np.nan
    return tape._replace(games=games)


IDEAS: dict[str, str | Callable[[Tape], Tape]] = {
    "Reaction to margins": "reaction",
    "Form": "sigma_form",
    "Rest": without_effects("back_to_back", "rest"),
    "Postseason home": without_effects("postseason_home"),
    "Each ground": "sigma_home",
    "Rotation": without_starters,
    "Its totals": without_totals,
}


def likeliest(tape: Tape, off: str | None = None) -> tuple[np.ndarray, float]:
    """The parameters, and the loss in 0.0001s after the first season."""
    usual, steps = blend.usual_values(tape.league.drift), np.vstack([np.zeros(len(PARAMETERS)), 1e-4 * np.eye(8)])

    def filtered(free: np.ndarray) -> Filter:
        values = usual + blend.DOUBTS * free
        if off:
            values[:, PARAMETERS.index(off)] = _OFF[off]
        (run := Filter(blend.parameters_at(values), tape)).read(tape)
        return run

    def deviance(free: np.ndarray) -> tuple[float, np.ndarray]:
        here, *moved = filtered(free + steps).beliefs.deviance.sum(axis=1) + ((free + steps) ** 2).sum(axis=1)
        return here, (np.array(moved) - here) / 1e-4

    best = filtered(minimize(deviance, steps[0], jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x[None])
    later = slice(tape.days["first_game"][np.flatnonzero(tape.days["seasons_passed"])[0]], None)
    line, ours = logistic(tape.games["line"][later]), logistic(best.expected[later])
    loss = line * np.log(line / ours) + (1 - line) * np.log((1 - line) / (1 - ours))
    return best.points[0], 1e4 * np.nanmean(loss)


def main() -> None:
    games = arguments(__doc__).parse_args().games
    files = [games / f"{name}/{year}.csv" for name, first in FIRST_SEASONS.items() for year in range(first, 2018)]
    with scratch(files) as workspace:
        print_row("League", "Loss", *IDEAS, *PARAMETERS)
        for name, first in FIRST_SEASONS.items():
            league = workspace.league(name)
            chapters = [chapter_of(load_season(workspace, league, year)) for year in range(first, LAST_SEASON + 1)]
            tape = tape_of(league, chapters, chapters[-1].games.day.min(), chapters[-1].games.day.max())
            point, loss = likeliest(tape)
            others = (
                likeliest(tape, idea) if isinstance(idea, str) else likeliest(idea(tape)) for idea in IDEAS.values()
            )
            print_row(
                name, f"{loss:.1f}", *(f"{other - loss:+.1f}" for _, other in others), *(f"{x:.3g}" for x in point)
            )


if __name__ == "__main__":
    main()
