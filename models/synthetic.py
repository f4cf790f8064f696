"""Invented seasons, drawn from the market model itself, so that the truth behind them is known."""

from datetime import date
from typing import NamedTuple

import numpy as np

from seedline.models.games import DAY, PLAYED, REGULAR, Games, Prices, Season, game_ids
from seedline.models.league import League
from seedline.models.odds import logistic
from seedline.models.scoring import EDGES, EDGES_PER_BAND, SCORELINES, outcomes
from seedline.models.teams import Team


class Truth(NamedTuple):
    home_advantage: float = 0.2
    sigma_game: float = 0.1
    sigma_season: float = 0.25


HOCKEY_LIKE = Truth()


def invent_season(
    league: League, year: int, first_day: date, random_seed: int, truth: Truth = HOCKEY_LIKE, weeks: int = 26
) -> tuple[Season, np.ndarray]:
    """A whole regular season with scores and prices, and its true strengths, shaped (week, team)."""
    random, rules = np.random.default_rng(random_seed), league.rules(year)
    teams = league.teams(year, (Team(club.team_id, club.name) for club in league.franchises[: rules.clubs]))
    home, away, matchday = _schedule(len(teams), rules.games, random)
    days = matchday * max(7 * weeks, matchday.max() + 1) // (matchday.max() + 1)

    strengths = [random.normal(0, truth.sigma_season, len(teams))]
    for _ in range(days.max() // 7):
        strengths.append(
            league.drift.gamma_week * strengths[-1] + random.normal(0, league.drift.sigma_week, len(teams))
        )
    paths = np.array(strengths)
    edge = random.normal(truth.home_advantage + paths[days // 7, home] - paths[days // 7, away], truth.sigma_game)

    sport = outcomes(league.scoring)
    chances = sport.chances(edge)
    result = (random.random((len(edge), 1)) >= chances.cumsum(axis=1)[:, :2]).sum(axis=1)
    band = np.abs(edge[:, None] - EDGES[::EDGES_PER_BAND]).argmin(axis=1)
    home_score, away_score, decided = sport.scorelines[
        band, result, random.integers(SCORELINES, size=len(edge))
    ].T.astype(int)
    two_way = np.column_stack([logistic(edge), np.full(len(edge), np.nan), logistic(-edge)])

    ids = game_ids(
        ("regular", teams[host].team_id, teams[guest].team_id) for host, guest in zip(home, away, strict=True)
    )
    day, every = np.datetime64(first_day) + DAY * days, np.ones(len(edge), int)
    games = Games(
        np.array(ids, object),
        day,
        REGULAR * every,
        PLAYED * every,
        home,
        away,
        home_score,
        away_score,
        decided,
        every < 0,
    )
    prices = Prices(
        np.arange(len(edge)), 0 * every, day, chances if league.scoring.three_way else two_way, np.nan * edge
    )
    return Season(league, year, teams, games, prices, np.full(len(teams), np.nan)), paths - paths.mean(
        axis=1, keepdims=True
    )


def _schedule(teams: int, games: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Home, away and matchday. The circle method pairs an even number of teams; an odd number go round in a ring."""
    order, fixtures = random.permutation(teams), []
    if teams % 2:
        for lap in range(games // 2):
            step = lap % (teams - 1) + 1
            fixtures += [(team, (team + step) % teams, lap * teams + team) for team in range(teams)]
    for matchday in range(0 if teams % 2 else games):
        circle = [0, *np.roll(np.arange(1, teams), matchday)]
        for seat in range(teams // 2):
            pair = circle[seat], circle[-1 - seat]
            is_flipped = (matchday // (teams - 1) + (seat or matchday % (teams - 1))) % 2
            fixtures.append((*(pair[::-1] if is_flipped else pair), matchday))
    home, away, matchday = np.array(fixtures).T
    return order[home], order[away], matchday
