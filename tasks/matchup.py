"""Two teams: a game or a series between them, and which is stronger."""

import re
from typing import Any

import numpy as np

from seedline.models.errors import SeedlineError
from seedline.models.outlook import ScoreOutlook, outlook_from
from seedline.models.snapshot import Snapshot
from seedline.tasks.posteriors import Posteriors

Row = dict[str, Any]

LONGEST_SERIES = 101
_NEGLIGIBLE = 1e-8
_REVERSED = str.maketrans("HA", "AH")


def matchup(
    known: Posteriors,
    teams: tuple[str, str],
    *,
    best_of: int | None = None,
    pattern: str | None = None,
    neutral: bool = False,
    weeks: range | None = None,
) -> tuple[Row, dict[str, list[Row]]]:
    """The first team has home advantage. `weeks`, counted from 1, pools those weeks' draws.

    With the chance of each series score, and by a score model, of each of the first game's scores, margins and totals.
    """
    season, snapshot = known.season, known.snapshot
    hosts = _hosts(snapshot, best_of, pattern, neutral)
    team, other = map(season.find, teams)
    if team == other:
        raise SeedlineError(f"{season.teams[team].name} cannot play itself. Name two teams.")
    if weeks and not 1 <= weeks[0] <= weeks[-1] <= snapshot.week + 1:
        raise SeedlineError(
            f"{season.title} has weeks 1 to {snapshot.week + 1} as of {snapshot.as_of}. Choose --weeks among them."
        )

    draws = known.refitted().draws(slice(weeks.start - 1, weeks.stop - 1)) if weeks else known.draws()[0]
    outlook, (ours, theirs) = outlook_from(draws, snapshot), draws["strengths"][:, [team, other]].T.astype(float)
    game, series = outlook.game(team, other, hosts[0]).mean(axis=0).clip(0, 1), outlook
    if len(hosts) > 1:
        series = outlook.in_postseason()
    ahead, behind = (series.series_chance(team, other, each) for each in (hosts, hosts.translate(_REVERSED)))
    scores = series.series_scores(team, other, hosts).items()
    spreads = {"series": [{"wins": won, "losses": lost, "probability": chance} for (won, lost), chance in scores]}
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
        "best_of": len(hosts),
        "hosts": hosts,
        "p_series": ahead,
        "p_series_reversed": behind,
        "home_advantage_worth": ahead - behind,
    }
    if not isinstance(outlook, ScoreOutlook):
        return row, spreads
    board = outlook.tables.final_scores(*outlook.log_rates(team, other, hosts[0] == "H"))
    if hosts[0] == "A":
        board = outlook.tables.final_scores(*outlook.log_rates(other, team, True)).T
    scored, conceded = np.nonzero(board > _NEGLIGIBLE)
    chances = board[scored, conceded]
    row |= {"expected_score": float(chances @ scored), "opponent_expected_score": float(chances @ conceded)}
    exact = zip(scored.tolist(), conceded.tolist(), chances.tolist(), strict=True)
    return row, spreads | {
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


def _hosts(snapshot: Snapshot, best_of: int | None, pattern: str | None, neutral: bool) -> str:
    """By default the league's own pattern for a series of this length, or else two at home, two away, and in turn."""
    if pattern:
        if neutral or not re.fullmatch(r"[HANhan]+|\d\d?(-\d\d?)*", pattern):
            raise SeedlineError("Write --hosts as 2-3-2, or a letter a game as in HHAAN, and without --neutral.")
        runs = (int(run) * "HA"[turn % 2] for turn, run in enumerate(pattern.split("-")))
        pattern = pattern.upper() if pattern.isalpha() else "".join(runs)
        if best_of not in (None, len(pattern)):
            raise SeedlineError(f"--hosts has {len(pattern)} games, but --best-of says {best_of}.")
    length = len(pattern) if pattern is not None else 1 if best_of is None else best_of
    if length % 2 == 0 or not 1 <= length <= LONGEST_SERIES:
        raise SeedlineError(f"A series has an odd number of games from 1 to {LONGEST_SERIES}, not {length}.")
    own = (round_.hosts for round_ in snapshot.rules.rounds if len(round_.hosts) == length and "N" not in round_.hosts)
    return pattern or (
        "N" * length if neutral else next(own, "HAH" if length == 3 else ("HHAA" + "HA" * length)[:length])
    )
