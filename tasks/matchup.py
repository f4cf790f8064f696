"""Two teams: a game or a series between them, and which is stronger."""

from typing import Any

import numpy as np

from seedline.models.errors import SeedlineError
from seedline.models.outlook import ScoreOutlook, outlook_from
from seedline.models.rules import LONGEST_SERIES
from seedline.models.snapshot import Snapshot
from seedline.tasks.posteriors import Posteriors

Row = dict[str, Any]

_NEGLIGIBLE = 1e-8


def matchup(
    known: Posteriors, teams: tuple[str, str], *, best_of: int = 1, neutral: bool = False, weeks: range | None = None
) -> tuple[Row, dict[str, list[Row]]]:
    """The first team has home advantage. `weeks`, counted from 1, pools those weeks' draws.

    A score model also gives the chance of each of the game's scores, margins and totals.
    """
    season, snapshot = known.season, known.snapshot
    if best_of % 2 == 0 or not 1 <= best_of <= LONGEST_SERIES:
        raise SeedlineError(f"--best-of takes an odd number from 1 to {LONGEST_SERIES}, not {best_of}.")
    team, other = map(season.find, teams)
    if team == other:
        raise SeedlineError(f"{season.teams[team].name} cannot play itself. Name two teams.")
    if weeks and not 1 <= weeks[0] <= weeks[-1] <= snapshot.week + 1:
        raise SeedlineError(
            f"{season.title} has weeks 1 to {snapshot.week + 1} as of {snapshot.as_of}. Choose --weeks among them."
        )

    draws = known.refitted().draws(slice(weeks.start - 1, weeks.stop - 1)) if weeks else known.draws()[0]
    outlook, (ours, theirs) = outlook_from(draws, snapshot), draws["strengths"][:, [team, other]].T.astype(float)
    hosts = "N" * best_of if neutral else _hosts(snapshot, best_of)
    game = outlook.today(team, other, "N" if neutral else "H").mean(axis=0).clip(0, 1)
    row = {
        "league": snapshot.league.name,
        "season": season.year,
        "model": known.model,
        "as_of": snapshot.as_of,
        "team": season.teams[team].name,
        "opponent": season.teams[other].name,
        "strength": float(ours.mean()),
        "opponent_strength": float(theirs.mean()),
        "p_stronger": float(0.5 + np.sign(ours - theirs).mean() / 2),
        # Each team's draw from any of the weeks, as Lopez compared them; `p_stronger` keeps to the same week.
        **({"p_stronger_unpaired": _beats_any(ours, theirs)} if weeks else {}),
        **dict(zip(("p_win", "p_draw", "p_loss"), game.tolist(), strict=True)),
        "best_of": best_of,
        "hosts": hosts,
        "p_series": outlook.series_chance(team, other, hosts),
        "p_series_reversed": outlook.series_chance(team, other, hosts.translate(str.maketrans("HA", "AH"))),
    }
    if not isinstance(outlook, ScoreOutlook):
        return row, {}
    board = outlook.tables.final_scores(*outlook.log_rates(team, other, not neutral))
    scored, conceded = np.nonzero(board > _NEGLIGIBLE)
    chances = board[scored, conceded]
    row |= {"expected_score": float(chances @ scored), "opponent_expected_score": float(chances @ conceded)}
    exact = zip(scored.tolist(), conceded.tolist(), chances.tolist(), strict=True)
    return row, {
        "scores": [dict(zip(("score", "opponent_score", "probability"), each, strict=True)) for each in exact],
        "margins": _spread("margin", scored - conceded, chances),
        "totals": _spread("total", scored + conceded, chances),
    }


def _spread(name: str, values: np.ndarray, chances: np.ndarray) -> list[Row]:
    distinct, which = np.unique(values, return_inverse=True)
    summed = np.bincount(which, chances)
    columns = distinct.tolist(), summed.tolist(), summed[::-1].cumsum()[::-1].clip(0, 1).tolist()
    return [dict(zip((name, "probability", "p_or_more"), each, strict=True)) for each in zip(*columns, strict=True)]


def _beats_any(draws: np.ndarray, others: np.ndarray) -> float:
    return float(np.sort(others).searchsorted(draws).mean() / len(others))


def _hosts(snapshot: Snapshot, best_of: int) -> str:
    """The league's own pattern for a series of this length, or else two at home, two away, and then in turn."""
    own = (round_.hosts for round_ in snapshot.rules.rounds if len(round_.hosts) == best_of and "N" not in round_.hosts)
    return next(own, "HAH" if best_of == 3 else ("HHAA" + "HA" * best_of)[:best_of])
