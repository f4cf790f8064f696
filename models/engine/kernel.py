"""The compiled loop: play out a season, rank it, and count what happened."""

import numba
import numpy as np

from seedline.models.engine import compiled, inlined
from seedline.models.engine.bracket import play_postseason
from seedline.models.engine.chance import draw, drift, mix, play_scores, react, thresholds
from seedline.models.engine.draft import hold_draft
from seedline.models.engine.measures import wins
from seedline.models.engine.seeding import note_facts, seed_league
from seedline.models.engine.state import FACTS, FIRST_ROUND, PICK, RESULTS, TEAMS, UNPLAYED, Record
from seedline.models.rules import MOST_GAMES_PER_TEAM
from seedline.models.scoring import AWAY_WIN, EDGES_PER_BAND, HOME_WIN, SCORELINES, TIE
from seedline.models.snapshot import LOSS, OVERTIME_LOSS, TIED

TEAM_DRAW = np.dtype([(name, float) for name in ("strength", "home_advantage", "pace", "form")])
LEAGUE_DRAW = np.dtype(
    [
        (name, float)
        for name in (
            *("gamma_week", "sigma_week", "sigma_pace_week", "intercept"),
            *("form_kept", "form_step", "reaction", "postseason_home"),
        )
    ]
)
# A season counts as much as its fixed results were likely: 1, if there are none.
COUNTS = np.dtype(
    [
        ("facts", float, (FACTS, TEAMS, TEAMS + 1)),
        ("total", float, (TEAMS, 10 * MOST_GAMES_PER_TEAM + 1, 2)),  # points or wins, by whether it made the playoffs
        ("results", float, (TEAMS, RESULTS)),
        ("seasons", float),
        ("squares", float),
        ("games", int),
    ]
)


@numba.njit(nogil=True, error_model="numpy")
def play_seasons(
    packed: np.ndarray,
    fixtures: np.ndarray,
    regular: int,
    first_side: int,
    teams: np.ndarray,
    leagues: np.ndarray,
    random_seed: np.uint64,
    first: int,
    counts: np.ndarray,
    facts: np.ndarray,
    watched: np.ndarray,
) -> None:
    """Simulate seasons from `first`, a row of the logs `facts` and `watched` each. Season n takes draw n, wrapping.

    The first `regular` of the fixtures are the regular season's. `teams` is (draw, team) and `leagues` (draw,).
    """
    s = packed[0]
    played = s.tally.copy()
    for row in range(len(facts)):
        s.stream = s.key = mix(mix(random_seed, 1), first + row)
        s.lots, s.likelihood, sample = draw(s), 1.0, (first + row) % len(teams)
        _take_draw(s, leagues[sample], teams[sample])
        for team in range(s.teams):
            for result in range(RESULTS):
                s.tally[team, result] = played[team, result]
        for game in range(watched.shape[1]):
            s.watched[game + 1] = UNPLAYED
        _play_regular_season(s, fixtures[:regular], first_side)
        seed_league(s)
        play_postseason(s, fixtures)
        _count(s, counts[0], facts[row])
        for game in range(watched.shape[1]):
            watched[row, game] = s.watched[game + 1]
    counts[0].games += s.games_simulated + len(facts) * regular
    s.tally[:] = played
    s.games_simulated = 0


@inlined
def _take_draw(s: Record, league: Record, teams: np.ndarray) -> None:
    s.gamma_week, s.sigma_week = league.gamma_week, league.sigma_week
    s.sigma_pace_week, s.intercept = league.sigma_pace_week, league.intercept
    s.form_kept, s.form_step = league.form_kept, league.form_step
    s.reaction, s.postseason_home = league.reaction, league.postseason_home
    for team in range(s.teams):
        s.strength[team], s.home_advantage[team] = teams[team].strength, teams[team].home_advantage
        s.pace[team], s.form[team] = teams[team].pace, teams[team].form


@compiled
def _play_regular_season(s: Record, fixtures: np.ndarray, side: int) -> None:
    week = 0
    for index in range(len(fixtures)):
        game = fixtures[index]
        if game.week > week:
            drift(s, game.week - week)
            week = game.week
        home, away = np.uint32(game.home), np.uint32(game.away)
        if s.plays_scores and game.posted_cell < 0 and game.fixed < 0:
            scored, conceded, decided = play_scores(s, np.int64(home), np.int64(away), game.is_hosted)
            ours, theirs = _result(scored, conceded, decided), _result(conceded, scored, decided)
        else:
            scored, conceded, ours, theirs = _play_by_edge(s, game, home, away)
        if game.watched:
            s.watched[game.watched] = HOME_WIN if scored > conceded else TIE if scored == conceded else AWAY_WIN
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
        nearest, home_below, away_from = thresholds(s, home, away, game.is_hosted, game.tilt)
        cell = np.uint32(nearest)
    else:
        cell, home_below, away_from = np.uint32(game.posted_cell), game.posted[0], game.posted[1]
    bits = draw(s)
    chance = np.uint32(bits >> np.uint64(32))
    outcome = np.uint32(np.int64(chance >= home_below) + np.int64(chance >= away_from))
    if game.fixed >= 0:
        outcome, won, unbeaten = np.uint32(game.fixed), home_below / 2**32, away_from / 2**32
        s.likelihood *= won if outcome == HOME_WIN else unbeaten - won if outcome == TIE else 1 - unbeaten
    band = np.uint32((cell + EDGES_PER_BAND // 2) // EDGES_PER_BAND)
    line = s.scorelines[band, outcome, bits & np.uint64(SCORELINES - 1)]
    if s.reaction:
        react(s, home, away, line[0] - line[1] - s.margins[cell])
    return line[0], line[1], line[2], line[3]


@inlined
def _result(scored: int, conceded: int, decided: int) -> int:
    return decided if scored > conceded else TIED if scored == conceded else OVERTIME_LOSS if decided else LOSS


@compiled
def _count(s: Record, counts: Record, log: np.ndarray) -> None:
    weight = s.likelihood
    note_facts(s)
    if s.draft.is_held:
        hold_draft(s)
    counts.seasons += weight
    counts.squares += weight * weight
    for team in range(s.teams):
        total = s.points[team] if s.counts_points else wins(s, team)
        counts.total[team, total, int(s.finish[team] >= FIRST_ROUND)] += weight
        for result in range(RESULTS):
            counts.results[team, result] += weight * s.tally[team, result]
        s.facts[PICK, team] = s.pick[team]
        for fact in range(FACTS):
            log[fact, team] = s.facts[fact, team]
            counts.facts[fact, team, s.facts[fact, team]] += weight
