"""What is proved, whatever happens in the games that are left.

Each team is given its worst run against every rival's best, and loses every tie, or the reverse. That is never wrong,
and can be a game or two later than a league's own announcement, which also knows tiebreaks and who plays whom.
"""

from typing import NamedTuple

import numpy as np

from seedline.models.engine import state
from seedline.models.events import events_of
from seedline.models.forecast import Situation
from seedline.models.format import Format


class Proof(NamedTuple):
    is_clinched: np.ndarray  # (team,)
    is_eliminated: np.ndarray


def proofs(situation: Situation) -> dict[str, Proof]:
    least, most = _bounds(situation)
    values = np.arange(state.TEAMS + 1)
    is_possible = (least[..., None] <= values) & (values <= most[..., None])
    return {
        name: Proof(
            ~(is_possible[event.fact] & ~event.holds(values)).any(axis=1),
            ~(is_possible[event.fact] & event.holds(values)).any(axis=1),
        )
        for name, event in events_of(situation.standings.format).items()
    }


def _bounds(situation: Situation) -> tuple[np.ndarray, np.ndarray]:
    """The least and the most that each fact can end as, shaped (fact, team)."""
    bracket, format_, rules = situation.bracket, situation.standings.format, situation.snapshot.rules
    size, champion = len(format_.teams), state.FIRST_ROUND + len(rules.playoff_rounds)
    least, most = np.zeros((state.FACTS, size), int), np.full((state.FACTS, size), state.TEAMS)
    most[[state.PLAYED_IN, state.IS_BEST, state.IS_WORST]], most[state.FINISH] = 1, champion
    if rules.stoppage and not bracket.is_seeded:
        return least, most

    lowest, highest = situation.standings.reach(situation.upcoming)
    is_rival = ~np.eye(size, dtype=bool)
    surely_ahead, maybe_ahead = lowest > highest[:, None], (highest >= lowest[:, None]) & is_rival  # (team, rival)
    for bound, ahead, behind, is_worst_case in (
        (least, surely_ahead, maybe_ahead, False),
        (most, maybe_ahead, surely_ahead, True),
    ):
        bound[state.DIVISION_RANK] = 1 + (ahead & (format_.division == format_.division[:, None])).sum(axis=1)
        bound[state.PLACE] = _place(format_, ahead, is_worst_case)
        bound[state.IS_BEST], bound[state.IS_WORST] = ~behind.any(axis=1), ahead.sum(axis=1) == size - 1
    if rules.rounds:
        _bound_postseason(format_, least, most)
    if bracket.is_seeded:
        final = [state.PLACE, state.DIVISION_RANK, state.FINISH]
        final += [state.IS_BEST, state.IS_WORST] if bracket.has_extremes else []
        least[final] = most[final] = bracket.facts[final]
        most[state.FINISH, bracket.is_open] = champion
        if rules.rounds:
            _bound_postseason(format_, least, most)
        least[state.PLAYED_IN] |= bracket.facts[state.PLAYED_IN]
        most[state.PLAYED_IN, ~bracket.is_open] = least[state.PLAYED_IN, ~bracket.is_open]

    if (draft := rules.draft) and rules.rounds and draft.tiers and not draft.playin_tiers:
        least[state.PICK], is_out = 1, most[state.FINISH] == state.NO_POSTSEASON
        if not draft.lottery and draft.tiers[0] == min(draft.tiers):
            least[state.PICK, (surely_ahead & is_out[:, None]).any(axis=0)] = 2
            most[state.PICK, is_out & (least[state.IS_WORST] == 1)] = 1
        elif draft.lottery:
            is_later = min(draft.tiers[state.FIRST_ROUND :]) > max(draft.tiers[: state.FIRST_ROUND])
            fits = len(draft.lottery.chances) - bool(draft.lottery.expansion_place) <= size - format_.playoff_fields[0]
            least[state.PICK, (least[state.FINISH] >= state.FIRST_ROUND) & is_later & fits] = 2
    return least, most


def _place(format_: Format, ahead: np.ndarray, is_worst_case: bool) -> np.ndarray:
    """Each team's place in its group, from 0, if just these rivals finish ahead of it."""
    ahead = ahead & (format_.group == format_.group[:, None])
    tiers = [tier for tier in format_.rules.seeds if tier.division_place]
    if not tiers:
        return ahead.sum(axis=1)
    members = np.eye(format_.division.max() + 1, dtype=int)[format_.division]
    by_division, divisions = ahead @ members, members.shape[1] // format_.groups
    own, reserved = by_division[np.arange(len(ahead)), format_.division], len(tiers) * divisions
    place = np.select(
        [own == 0, own < len(tiers)],
        [(by_division > 0).sum(axis=1), reserved - 1 if is_worst_case else divisions],
        reserved + np.maximum(by_division - len(tiers), 0).sum(axis=1),
    )
    # Where the best of the rest are ranked among the division qualifiers, only the whole tier is certain.
    mixed = reserved + tiers[-1].best if tiers[-1].best else 0
    return np.where(place < mixed, (mixed - 1) * is_worst_case, place)


def _bound_postseason(format_: Format, least: np.ndarray, most: np.ndarray) -> None:
    rounds, first = format_.rules.rounds, format_.rules.playoff_rounds[0]
    field, best, worst = format_.playoff_fields[0] // format_.groups, least[state.PLACE], most[state.PLACE]
    playins = [round_ for round_ in rounds if round_.playin and not round_.round_robin]
    contested = sorted({place - 1 for round_ in playins for pair in round_.pairs for place in pair})
    byes = min(better for better, _ in first.pairs) - 1 if len(rounds) == len(format_.playoff_fields) else 0
    finish = np.select(
        [worst < byes * (not first.league_wide), worst < min([field, *contested])],
        [state.FIRST_ROUND + 1, state.FIRST_ROUND],
    )
    least[state.FINISH] = np.maximum(least[state.FINISH], finish)
    most[state.FINISH, best > max([field - 1, *contested])] = state.NO_POSTSEASON
    inside = np.searchsorted(contested, worst, "right") - np.searchsorted(contested, best)
    most[state.PLAYED_IN, inside == 0] = 0
    if all(round_.within_games is None for round_ in playins):
        least[state.PLAYED_IN, inside == worst - best + 1] = 1
