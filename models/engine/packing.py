"""Writes a rule book and a season's results into the engine's record."""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np

from seedline.models.engine import state
from seedline.models.engine.state import Record
from seedline.models.errors import SeedlineError
from seedline.models.format import Format
from seedline.models.games import PLAYIN, PLAYOFF
from seedline.models.rules import MOST_GAMES_PER_TEAM, Draft
from seedline.models.schedule import Upcoming, is_finished
from seedline.models.snapshot import LOSS, TIED, Snapshot
from seedline.models.tiebreaks import STEPS, Tiebreak

_ORDERS = {None: 0, "seed": state.BY_SEED, "record": state.BY_RECORD}
_SPLITS = {"continue": state.CONTINUE, "restart": state.RESTART, "one_at_a_time": state.ONE_AT_A_TIME}
_MOST_UNPACKED = 100  # records; a longer array is seldom read, and stays as it is
_VENUES = {"H": 1, "A": -1, "N": 0}


def pack(snapshot: Snapshot, format_: Format, upcoming: Upcoming | None = None) -> np.recarray:
    """An array of one record. With `upcoming`, those games follow the played ones, ready to be simulated."""
    packed = np.zeros(1, state.STATE).view(np.recarray)
    s = packed[0]
    s.is_simulated = upcoming is not None
    s.is_finished = s.is_simulated or is_finished(snapshot)
    _league(s, format_)
    _table_rules(s, format_)
    _rounds(s, format_, snapshot)
    if snapshot.rules.draft:
        _draft(s.draft, snapshot.rules.draft, snapshot)
    _regular_season(s, snapshot, upcoming)
    _postseason(s, snapshot)
    return packed


def unpacked(record: Record) -> Record:
    """The same fields as plain attributes, which uncompiled code reads many times faster than a NumPy record's."""

    def plain(value: np.ndarray) -> Any:
        if value.dtype.names and value.ndim:
            return value.view(np.recarray) if len(value) > _MOST_UNPACKED else list(map(unpacked, value))
        if value.dtype.names:
            return unpacked(value)
        return value if value.ndim else value[()] if value.dtype == np.uint64 else value.item()

    fields = np.asarray(record).view(np.ndarray)
    return SimpleNamespace(**{name: plain(fields[name]) for name in record.dtype.names})


def _fill(target: np.ndarray, values: np.ndarray | Sequence[object]) -> int:
    target[: len(values)] = values
    return len(values)


def _mask(members: np.ndarray) -> int:
    return sum(1 << team for team in set(members.tolist()))


def _league(s: Record, format_: Format) -> None:
    s.teams = _fill(s.conference, format_.conference)
    _fill(s.division, format_.division)
    for mates, labels in ((s.conference_mates, format_.conference), (s.division_mates, format_.division)):
        _fill(mates, [_mask(np.flatnonzero(labels == own)) for own in labels])
    s.groups = format_.groups
    for group in range(format_.groups):
        s.group_size[group] = _fill(s.group_members[group], np.flatnonzero(format_.group == group))
    s.divisions = format_.division.max() + 1 if format_.has_divisions else 0
    for division in range(s.divisions):
        s.division_size[division] = _fill(s.division_order[division], np.flatnonzero(format_.division == division))


def _table_rules(s: Record, format_: Format) -> None:
    rules, points = format_.rules, format_.rules.points
    overtime_win = points.win if points.overtime_win is None else points.overtime_win
    overtime_loss = points.loss if points.overtime_loss is None else points.overtime_loss
    s.worth[:] = (points.win, overtime_win, overtime_win, points.tie * points.ties_count, points.loss, overtime_loss)
    s.available[:] = points.win
    s.available[TIED] *= points.ties_count
    s.by_percentage, s.counts_points = rules.rank_by == "percentage", rules.counts == "points"

    s.steps[:] = [(step.measure, step.against, step.games) for step in STEPS.values()]
    division = rules.division_tiebreak or rules.tiebreak
    tiebreaks = {
        state.DIVISION_TIEBREAK: division,
        state.SEED_TIEBREAK: division if rules.seeded_by == "division" else rules.tiebreak,
        state.LEAGUE_TIEBREAK: rules.league_tiebreak or rules.tiebreak,
        state.DRAFT_TIEBREAK: rules.draft.tiebreak if rules.draft else Tiebreak(),
    }
    for which, tiebreak in tiebreaks.items():
        packed = s.tiebreaks[which]
        packed.after_split, packed.when_complete = (_SPLITS[tiebreak.after_split], tiebreak.head_to_head_when_complete)
        for size_class, steps in enumerate(tiebreak.by_size):
            packed.length[size_class] = _fill(packed.steps[size_class], [list(STEPS).index(step) for step in steps])

    s.tier_count, s.decider_count, s.seed_count = len(rules.seeds), len(rules.deciders), len(format_.seeds)
    for index, tier in enumerate(rules.seeds):
        s.tiers[index] = tier.division_place, tier.best, bool(tier.label) and tier.division_place > 1
    for index, tie in enumerate(rules.deciders):
        s.deciders[index] = (tie.place, tie.scope == "division", tie.most_teams, tie.neutral, tie.unless_both_qualify)
    _fill(s.seed_at, [format_.seed_at(place).number or place + 1 for place in range(s.teams)])


def _rounds(s: Record, format_: Format, snapshot: Snapshot) -> None:
    rounds = snapshot.rules.rounds
    s.round_count = len(rounds)
    conferences = dict(zip((team.conference for team in snapshot.teams), format_.conference, strict=True))
    playins = sum(round_.playin for round_ in rounds)
    for index, round_ in enumerate(rounds):
        packed = s.rounds[index]
        packed.pair_count = _fill(packed.pairs, np.array(round_.pairs) - 1)
        _fill(packed.hosts, [_VENUES[letter] for letter in round_.hosts])
        for name in ("wins_needed", "head_start", "weeks", "league_wide", "round_robin", "avoid_division"):
            packed[name] = getattr(round_, name)
        packed.field_size, packed.reseed = format_.fields[index], _ORDERS[round_.reseed]
        packed.stage = PLAYIN if round_.playin else PLAYOFF
        packed.finish = state.FIRST_ROUND + index - playins
        packed.within_games = np.inf if round_.within_games is None else round_.within_games
        packed.advantage, packed.host_conference = _ORDERS[round_.advantage], state.UNKNOWN
        if round_.host_known_on and snapshot.as_of < round_.host_known_on:
            packed.advantage = state.BY_TOSS
        elif round_.host_conference:
            packed.host_conference = conferences.get(round_.host_conference, state.UNKNOWN)


def _draft(packed: Record, draft: Draft, snapshot: Snapshot) -> None:
    packed.is_held, packed.playin_tiers = True, draft.playin_tiers
    _fill(packed.tiers, draft.tiers)
    winners_last_in = draft.division_winners_last_in
    packed.division_winners_last_in = state.UNKNOWN if winners_last_in is None else winners_last_in
    if draft.lottery:
        packed.entrants = _fill(packed.chances, draft.lottery.chances)
        for name in ("draws", "most_climb", "level_teams_share", "expansion_place", "protected", "floor"):
            packed[name] = getattr(draft.lottery, name)
        for team, earliest in snapshot.lottery_bars.items():
            packed.earliest_pick[team] = state.UNKNOWN if earliest is None else earliest


def _regular_season(s: Record, snapshot: Snapshot, upcoming: Upcoming | None) -> None:
    played = snapshot.games[snapshot.games.in_table & snapshot.games.played]
    teams = np.column_stack([played.home, played.away]).ravel()
    np.add.at(s.tally, (teams, played.results.ravel()), 1)
    if upcoming is not None:
        teams = np.concatenate([teams, np.column_stack([upcoming.home, upcoming.away]).ravel()])
    if np.bincount(teams).max(initial=0) > MOST_GAMES_PER_TEAM:
        raise SeedlineError(f"A team of {snapshot.title} has over {MOST_GAMES_PER_TEAM} games. Undo the wrong import.")
    _fill(s.side_team, teams)
    _fill(s.side_result, played.results.ravel())
    _fill(s.side_scored, played.scored.ravel())
    _fill(s.side_conceded, played.conceded.ravel())
    for team in range(s.teams):
        sides = np.flatnonzero(teams == team)
        s.side_count[team], s.opponents[team] = _fill(s.sides[team], sides), _mask(teams[sides ^ 1])
    _fill(s.deduction, snapshot.deductions)
    _fill(s.previous_percentage, snapshot.previous_percentage)
    if snapshot.rules.stoppage and s.is_finished:
        _fill(s.is_uninvited, [team.team_id in snapshot.rules.stoppage.uninvited for team in snapshot.teams])


def _postseason(s: Record, snapshot: Snapshot) -> None:
    games = snapshot.games[snapshot.games.played & ~snapshot.games.in_table]
    series = games[~games.is_decider]
    home_won = series.results[:, 1] >= LOSS
    winner, loser = np.where(home_won, series.home, series.away), np.where(home_won, series.away, series.home)
    np.add.at(s.series_wins, (series.stage, winner, loser), 1)

    # A decider can have two legs, so it goes by aggregate.
    legs, aggregate = games[games.is_decider], np.zeros(s.series_wins.shape[1:], int)
    np.add.at(aggregate, (legs.home, legs.away), legs.home_score - legs.away_score)
    s.series_wins[state.DECIDER] = aggregate > aggregate.T
