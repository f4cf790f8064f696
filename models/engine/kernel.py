"""The compiled loop: play out a season, rank it, and count what happened."""

import numba
import numpy as np

from seedline.models.engine import compiled, inlined
from seedline.models.engine.bracket import play_postseason
from seedline.models.engine.chance import cell_of, draw, drift, mix, play_scores
from seedline.models.engine.draft import hold_draft
from seedline.models.engine.measures import wins
from seedline.models.engine.seeding import extreme_record, seed_league
from seedline.models.engine.state import BEST_FIRST, FIRST_ROUND, RESULTS, TEAMS, WORST_FIRST, Record
from seedline.models.rules import MOST_GAMES_PER_TEAM, MOST_ROUNDS
from seedline.models.scoring import EDGES_PER_BAND, SCORELINES
from seedline.models.snapshot import LOSS, OVERTIME_LOSS, TIED

FIXTURE = np.dtype(
    [
        ("home", np.int32),
        ("away", np.int32),
        ("week", np.int32),
        ("posted_cell", np.int32),  # -1 unless the game has a line
        ("posted", np.uint32, 2),  # that line's thresholds
        ("is_hosted", float),
    ]
)
_TOTALS = 10 * MOST_GAMES_PER_TEAM + 1
COUNTS = np.dtype(
    [
        ("place", int, (TEAMS, TEAMS)),
        ("finish", int, (TEAMS, FIRST_ROUND + MOST_ROUNDS + 1)),
        ("pick", int, (TEAMS, TEAMS + 1)),
        ("total", int, (TEAMS, _TOTALS, 2)),  # points or wins, by whether the team made the playoffs
        ("results", int, (TEAMS, RESULTS)),
        ("win_division", int, TEAMS),
        ("make_playin", int, TEAMS),
        ("best_record", int, TEAMS),
        ("worst_record", int, TEAMS),
        ("games", int),
    ]
)


@numba.njit(nogil=True, error_model="numpy")
def play_seasons(
    packed: np.ndarray,
    fixtures: np.ndarray,
    first_side: int,
    teams: np.ndarray,
    dynamics: np.ndarray,
    random_seed: np.uint64,
    first: int,
    last: int,
    counts: np.ndarray,
) -> None:
    """Simulate seasons `first` up to `last`. Season n takes posterior draw n, wrapping around.

    `teams` is (draw, team, 3): strength, home advantage and pace. `dynamics` is (draw, 4): gamma_week, sigma_week,
    sigma_pace_week and the intercept.
    """
    s = packed[0]
    played = s.tally.copy()
    for season in range(first, last):
        s.stream = mix(mix(random_seed, 1), season)
        s.lots = draw(s)
        sample = season % len(teams)
        s.gamma_week, s.sigma_week = dynamics[sample, 0], dynamics[sample, 1]
        s.sigma_pace_week, s.intercept = dynamics[sample, 2], dynamics[sample, 3]
        for team in range(s.teams):
            s.strength[team], s.home_advantage[team] = teams[sample, team, 0], teams[sample, team, 1]
            s.pace[team] = teams[sample, team, 2]
            for result in range(RESULTS):
                s.tally[team, result] = played[team, result]
        _play_regular_season(s, fixtures, first_side)
        seed_league(s)
        play_postseason(s)
        _count(s, counts[0])
    counts[0].games += s.games_simulated + (last - first) * len(fixtures)
    s.tally[:] = played
    s.games_simulated = 0


@compiled
def _play_regular_season(s: Record, fixtures: np.ndarray, side: int) -> None:
    week = 0
    for index in range(len(fixtures)):
        game = fixtures[index]
        if game.week > week:
            drift(s, game.week - week)
            week = game.week
        home, away = np.uint32(game.home), np.uint32(game.away)
        if s.plays_scores and game.posted_cell < 0:
            scored, conceded, decided = play_scores(s, np.int64(home), np.int64(away), game.is_hosted)
            ours, theirs = _result(scored, conceded, decided), _result(conceded, scored, decided)
        else:
            scored, conceded, ours, theirs = _play_by_edge(s, game, home, away)
        at_home, on_road = np.uint32(side + 2 * index), np.uint32(side + 2 * index + 1)
        s.side_scored[at_home] = s.side_conceded[on_road] = scored
        s.side_scored[on_road] = s.side_conceded[at_home] = conceded
        s.side_result[at_home], s.side_result[on_road] = ours, theirs
        s.tally[home, np.uint32(ours)] += 1
        s.tally[away, np.uint32(theirs)] += 1


@inlined
def _play_by_edge(s: Record, game: Record, home: np.uint32, away: np.uint32) -> tuple[int, int, int, int]:
    """The result first, and then a scoreline to go with it: each side's score, and each side's result."""
    if game.posted_cell < 0:
        cell = np.uint32(cell_of(game.is_hosted * s.home_advantage[home] + s.strength[home] - s.strength[away]))
        home_below, away_from = s.thresholds[cell, 0], s.thresholds[cell, 1]
    else:
        cell, home_below, away_from = np.uint32(game.posted_cell), game.posted[0], game.posted[1]
    bits = draw(s)
    chance = np.uint32(bits >> np.uint64(32))
    outcome = np.uint32(np.int64(chance >= home_below) + np.int64(chance >= away_from))
    band = np.uint32((cell + EDGES_PER_BAND // 2) // EDGES_PER_BAND)
    line = s.scorelines[band, outcome, bits & np.uint64(SCORELINES - 1)]
    return line[0], line[1], line[2], line[3]


@inlined
def _result(scored: int, conceded: int, decided: int) -> int:
    return decided if scored > conceded else TIED if scored == conceded else OVERTIME_LOSS if decided else LOSS


@compiled
def _count(s: Record, counts: Record) -> None:
    for team in range(s.teams):
        total = s.points[team] if s.counts_points else wins(s, team)
        counts.total[team, total, int(s.finish[team] >= FIRST_ROUND)] += 1
        for result in range(RESULTS):
            counts.results[team, result] += s.tally[team, result]
        counts.place[team, s.place[team]] += 1
        counts.finish[team, s.finish[team]] += 1
        counts.win_division[team] += s.division_rank[team] == 1
        counts.make_playin[team] += s.played_in[team]
    counts.best_record[extreme_record(s, BEST_FIRST)] += 1
    counts.worst_record[extreme_record(s, WORST_FIRST)] += 1
    if s.draft.is_held:
        hold_draft(s)
        for team in range(s.teams):
            counts.pick[team, s.pick[team]] += 1
