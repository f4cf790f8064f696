"""From records to division ranks and seeds, with any games that are played to break a tie."""

import numpy as np

from seedline.models.engine import compiled, inlined
from seedline.models.engine.chance import draw, uniform, win_chance
from seedline.models.engine.ranking import add_up_records, end_of_run, rank
from seedline.models.engine.state import (
    BEST_FIRST,
    DECIDER,
    DIVISION_RANK,
    DIVISION_TIEBREAK,
    FINISH,
    IS_BEST,
    IS_WORST,
    LEAGUE_TIEBREAK,
    NOT_TIED,
    ON_THE_FIELD,
    PLACE,
    PLAYED_IN,
    SEED_TIEBREAK,
    WORST_FIRST,
    Record,
)


@compiled
def seed_league(s: Record) -> None:
    add_up_records(s)
    for team in range(s.teams):
        s.division_rank[team], s.settled_by[team] = 0, NOT_TIED
    _rank_divisions(s)
    for team in range(s.teams):
        s.division_settled_by[team], s.settled_by[team] = s.settled_by[team], NOT_TIED
    for group in range(s.groups):
        _seed_group(s, group)


@compiled
def note_facts(s: Record) -> None:
    best, worst = _extreme_record(s, BEST_FIRST), _extreme_record(s, WORST_FIRST)
    for team in range(s.teams):
        s.facts[PLACE, team], s.facts[FINISH, team] = s.place[team], s.finish[team]
        s.facts[DIVISION_RANK, team], s.facts[PLAYED_IN, team] = s.division_rank[team], s.played_in[team]
        s.facts[IS_BEST, team], s.facts[IS_WORST, team] = team == best, team == worst


@compiled
def _extreme_record(s: Record, direction: int) -> int:
    """The team with the league's best record, or its worst."""
    level, extreme = 0, -np.inf
    for team in range(s.teams):
        standing = direction * s.standing[team]
        if standing > extreme:
            level, extreme = 0, standing
        if standing == extreme:
            s.order[level] = team
            level += 1
    rank(s, s.order, 0, level, LEAGUE_TIEBREAK, direction)
    return s.order[0]


@compiled
def _rank_divisions(s: Record) -> None:
    for division in range(s.divisions):
        rank(s, s.division_order[division], 0, s.division_size[division], DIVISION_TIEBREAK, BEST_FIRST)
    # Only now are titles known: no division's tie may be broken by one.
    for division in range(s.divisions):
        order, size = s.division_order[division], s.division_size[division]
        _play_deciders(s, order, 0, size, True)
        for position in range(size):
            s.division_rank[order[position]] = position + 1


@compiled
def _seed_group(s: Record, group: int) -> None:
    lineup, size = s.lineups[group], s.group_size[group]
    for position in range(size):
        lineup[position] = s.group_members[group, position]
    seeded = winners = 0
    rest_is_ranked = False
    for index in range(s.tier_count):
        tier, first = s.tiers[index], seeded
        if tier.beside_winner:
            for winner in range(winners):
                team = s.division_order[s.division[lineup[winner]], tier.division_place - 1]
                seeded = _bring_forward(lineup, seeded, size, team)
        elif tier.division_place:
            for position in range(seeded, size):
                if s.division_rank[lineup[position]] == tier.division_place:
                    seeded = _bring_forward(lineup, seeded, size, lineup[position])
            winners = seeded - first
        if tier.best:
            if not rest_is_ranked:
                rank(s, lineup, seeded, size, SEED_TIEBREAK, BEST_FIRST)
            rest_is_ranked = True
            if index == s.tier_count - 1:
                _play_deciders(s, lineup, seeded, size, False)
            seeded = min(seeded + tier.best, size)
        if tier.division_place and not tier.beside_winner:
            rank(s, lineup, first, seeded, SEED_TIEBREAK, BEST_FIRST)
    if not rest_is_ranked:
        rank(s, lineup, seeded, size, SEED_TIEBREAK, BEST_FIRST)
    for position in range(size):
        s.place[lineup[position]], s.seed[lineup[position]] = position, s.seed_at[position]


@inlined
def _bring_forward(lineup: np.ndarray, seeded: int, size: int, team: int) -> int:
    for position in range(seeded, size):
        if lineup[position] == team:
            lineup[position], lineup[seeded] = lineup[seeded], team
            break
    return seeded + 1


@compiled
def _play_deciders(s: Record, order: np.ndarray, first: int, last: int, in_division: bool) -> None:
    """Teams that are level across a cut play a ladder for the places above it, the better-placed at home."""
    for index in range(s.decider_count if s.is_finished else 0):
        decider = s.deciders[index]
        cut = first + decider.place
        if decider.in_division != in_division or not first < cut < last:
            continue
        start, end = cut - 1, end_of_run(s.standing, order, cut - 1, last)
        if end == cut:
            continue
        while start > first and s.standing[order[start - 1]] == s.standing[order[cut]]:
            start -= 1
        start = max(start, cut - decider.most_teams + 1)
        end = min(end, start + decider.most_teams)
        if decider.unless_both_qualify and end - start == 2 and _is_best_runner_up(s, order[cut]):
            continue
        venue, places = 0 if decider.neutral else 1, cut - start
        _decide(s, order, start, start + 1, venue)
        if end - start == 3:
            _decide(s, order, cut - 1, start + 2, venue if places == 1 else -venue)
        elif end - start == 4:
            _decide(s, order, start + 2, start + 3, venue)
            order[start + 1], order[start + 2] = order[start + 2], order[start + 1]
            if places != 2:
                _decide(s, order, cut - 1, cut, venue)


@compiled
def _is_best_runner_up(s: Record, team: int) -> bool:
    for division in range(s.divisions):
        rival = s.division_order[division, min(1, s.division_size[division] - 1)]
        is_rival = division != s.division[team] and s.conference[rival] == s.conference[team]
        if is_rival and s.standing[rival] >= s.standing[team]:
            return False
    return True


@compiled
def _decide(s: Record, order: np.ndarray, better: int, worse: int, venue: int) -> None:
    team, other = order[better], order[worse]
    if s.series_wins[DECIDER, team, other] or s.series_wins[DECIDER, other, team]:
        holds = s.series_wins[DECIDER, team, other] > 0
    elif s.is_simulated:
        holds = uniform(draw(s)) < win_chance(s, team, other, venue, 0.0)
        s.games_simulated += 1
    else:
        s.awaits_decider = True
        return
    s.settled_by[team] = s.settled_by[other] = ON_THE_FIELD
    if not holds:
        order[better], order[worse] = other, team
