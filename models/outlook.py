"""From a posterior to the future: how strengths will drift, and the odds of a game or a series."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from seedline.models.league import Drift
from seedline.models.odds import home_edge, logistic
from seedline.models.schedule import Upcoming
from seedline.models.scoring import EDGES, TIE, Outcomes, Scoring, outcomes
from seedline.models.snapshot import Snapshot

# How far a season's drift may be from its league's declared one: in gamma_week, and in the log of sigma_week.
GAMMA_DOUBT, SIGMA_DOUBT = 0.005, 0.15
GAMES_OF_HABIT = 60  # the weight of a league's declared scoring, against the season's own games


@dataclass(frozen=True)
class Outlook:
    """Joint posterior draws of everything that the future depends on."""

    strengths: np.ndarray  # (draw, team)
    home_advantage: np.ndarray  # (draw,)
    gamma_week: np.ndarray  # (draw,), as projected
    sigma_week: np.ndarray  # (draw,), as projected
    outcomes: Outcomes

    def game_chances(self, games: Upcoming) -> np.ndarray:
        """Home win, tie and away win, shaped (game, 3). A game with a posted line is priced from it."""
        weeks = np.arange(games.week.max(initial=0) + 1)[:, None]
        kept = self.gamma_week**weeks
        variance = 2 * self.sigma_week**2 * ((kept**2).cumsum(axis=0) - kept**2)
        # The logistic of a Normal is close to the logistic of its mean, shrunk so (MacKay, 1992).
        shrink = 1 / np.sqrt(1 + np.pi * variance / 8)
        by_team, chances = np.ascontiguousarray(self.strengths.T), np.empty((len(games), 3))
        for week in np.unique(games.week):
            rows = games.week == week
            gap = by_team[games.home[rows]] - by_team[games.away[rows]]
            edge = shrink[week] * (kept[week] * gap + ~games.neutral[rows, None] * self.home_advantage)
            chances[rows] = self.outcomes.mean_chances(edge)
        posted = ~np.isnan(games.fair[:, 0])
        chances[posted] = self.posted_chances(games.fair[posted])
        return chances

    def posted_chances(self, fair: np.ndarray) -> np.ndarray:
        """A two-way line is void on a tie, so it shares out what the model's chance of one leaves."""
        tie = np.interp(home_edge(fair), EDGES, self.outcomes.p_tie)
        two_way = np.column_stack([fair[:, 0] * (1 - tie), tie, fair[:, 2] * (1 - tie)])
        return np.where(np.isnan(fair[:, [TIE]]), two_way, fair)

    def series_chance(self, team: int, other: int, hosts: str) -> float:
        """The chance that `team` wins most of these games: H at its home, A away, N neutral."""
        gap = self.strengths[:, team] - self.strengths[:, other]
        wins = np.zeros((len(hosts) + 1, len(gap)))
        wins[0] = 1
        for venue in hosts:
            chances = self.outcomes.chances(gap + {"H": 1, "A": -1, "N": 0}[venue] * self.home_advantage)
            won = chances[:, 0] + chances[:, TIE] / 2
            wins = wins * (1 - won) + np.roll(wins, 1, axis=0) * won
        return float(wins[len(hosts) // 2 + 1 :].sum(axis=0).mean())


def outlook_from(parameters: Mapping[str, np.ndarray], strengths: np.ndarray, snapshot: Snapshot) -> Outlook:
    drift = projected_drift(parameters["gamma_week"], parameters["sigma_week"], snapshot.league.drift)
    sport = season_outcomes(snapshot, float(np.median(parameters["sigma_game"])))
    return Outlook(strengths.astype(float), parameters["home_advantage"], *drift, sport)


def projected_drift(gamma_week: np.ndarray, sigma_week: np.ndarray, declared: Drift) -> tuple[np.ndarray, np.ndarray]:
    """Each draw's drift, pulled to the league's declared one for as long as the season leaves it uncertain.

    A fitted gamma_week is its prior (mean 0.75) in the first weeks and can exceed 1 later; either would distort
    every strength by the season's end.
    """

    def pulled(draws: np.ndarray, usual: float, doubt: float) -> np.ndarray:
        return usual + (draws - usual) * doubt**2 / (doubt**2 + draws.var())

    gamma = np.minimum(pulled(gamma_week, declared.gamma_week, GAMMA_DOUBT), 1)
    return gamma, np.exp(pulled(np.log(sigma_week), np.log(declared.sigma_week), SIGMA_DOUBT))


def season_outcomes(snapshot: Snapshot, sigma_game: float) -> Outcomes:
    """The sport's outcomes. In soccer, where goals break ties, they are refitted to the season's goals and draws."""
    scoring = snapshot.league.scoring
    if scoring.three_way:
        scoring = _refitted(scoring, snapshot)
    return outcomes(scoring).blurred(sigma_game)


def _refitted(scoring: Scoring, snapshot: Snapshot) -> Scoring:
    games = snapshot.games[snapshot.games.played & snapshot.games.is_priced]
    edge = home_edge(games.fair)

    def ratio(seen: np.ndarray, expected: np.ndarray) -> float:
        habit = GAMES_OF_HABIT * expected.mean() if len(expected) else 1
        return float((seen.sum() + habit) / (expected.sum() + habit))

    goals = ratio(games.scored.sum(axis=1), outcomes(scoring).total_score(edge))
    scoring = replace(scoring, mean=float(np.clip(round(scoring.mean * goals, 2), 0.3, 400)))
    # The market's own draw price, where it has one, is far less noisy than the result.
    drawn = np.where(np.isnan(games.fair[:, TIE]), games.home_score == games.away_score, games.fair[:, TIE])
    draws = ratio(drawn, outcomes(scoring).chances(edge)[:, TIE])
    return replace(scoring, level=float(np.clip(round(scoring.level * draws, 3), 0.001, 0.79)))


def beats_average(strengths: np.ndarray) -> np.ndarray:
    """Each team's chance against an average team on neutral ground, from draws shaped (draw, team)."""
    return logistic(strengths).mean(axis=0)
