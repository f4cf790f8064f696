"""From a posterior to the future: how strengths will drift, and the odds of a game or a series."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from seedline.models.league import Drift
from seedline.models.odds import home_edge, logistic
from seedline.models.schedule import Upcoming
from seedline.models.score_tables import ScoreTables, score_tables
from seedline.models.scoring import EDGES, TIE, Outcomes, Scoring, outcomes
from seedline.models.snapshot import Snapshot

# How far a season's drift may be from its league's declared one: in gamma_week, and in the log of sigma_week.
GAMMA_DOUBT, SIGMA_DOUBT = 0.005, 0.15
GAMES_OF_HABIT = 60  # the weight of a league's declared scoring, against the season's own games


@dataclass(frozen=True)
class Outlook:
    """Joint posterior draws of everything that the future depends on, by a market model: all in log-odds."""

    strengths: np.ndarray  # (draw, team)
    home_advantages: np.ndarray  # (draw, team)
    gamma_week: np.ndarray  # (draw,), as projected
    sigma_week: np.ndarray  # (draw,), as projected
    outcomes: Outcomes

    def today(self, team: int, other: int, venue: str) -> np.ndarray:
        """The team's win, tie and loss in each draw, with the game at H its home, A away, or N on neutral ground."""
        if venue == "A":
            return self.today(other, team, "H")[:, ::-1]
        return self._today(team, other, venue == "H")

    def _today(self, home: int, away: int, hosted: bool) -> np.ndarray:
        gap = self.strengths[:, home] - self.strengths[:, away]
        return self.outcomes.chances(gap + hosted * self.home_advantages[:, home])

    def game_chances(self, games: Upcoming) -> np.ndarray:
        """Home win, tie and away win, shaped (game, 3). A game with a posted line is priced from it."""
        weeks = np.arange(games.week.max(initial=0) + 1)[:, None]
        kept, chances = self.gamma_week**weeks, np.empty((len(games), 3))
        steps = (kept**2).cumsum(axis=0) - kept**2
        for week in np.unique(games.week):
            chances[games.week == week] = self._later(games[games.week == week], kept[week], steps[week])
        posted = ~np.isnan(games.fair[:, 0])
        chances[posted] = self.posted_chances(games.fair[posted])
        return chances

    def _later(self, games: Upcoming, kept: np.ndarray, steps: np.ndarray) -> np.ndarray:
        """By then a strength has `kept` so much of itself, and gained the variance of so many weekly `steps`."""
        gap = self.strengths.T[games.home] - self.strengths.T[games.away]
        edge = kept * gap + ~games.neutral[:, None] * self.home_advantages.T[games.home]
        # The logistic of a Normal is close to the logistic of its mean, shrunk so (MacKay, 1992).
        return self.outcomes.mean_chances(edge / np.sqrt(1 + np.pi * 2 * steps * self.sigma_week**2 / 8))

    def per_game(self) -> dict[str, np.ndarray]:
        """What each team's qualities are worth in points or goals, against an average team."""
        return {"home_advantage": self.outcomes.expected(self.home_advantages, away_sign=-1).mean(axis=0)}

    def posted_chances(self, fair: np.ndarray) -> np.ndarray:
        """A two-way line is void on a tie, so it shares out what the model's chance of one leaves."""
        tie = np.interp(home_edge(fair), EDGES, self.outcomes.p_tie)
        two_way = np.column_stack([fair[:, 0] * (1 - tie), tie, fair[:, 2] * (1 - tie)])
        return np.where(np.isnan(fair[:, [TIE]]), two_way, fair)

    def series_chance(self, team: int, other: int, hosts: str) -> float:
        """The chance that `team` wins most of the games at these venues."""
        wins = np.zeros((len(hosts) + 1, len(self.strengths)))
        wins[0] = 1
        for venue in hosts:
            won = self.today(team, other, venue) @ [1, 0.5, 0]
            wins = wins * (1 - won) + np.roll(wins, 1, axis=0) * won
        return float(wins[len(hosts) // 2 + 1 :].sum(axis=0).mean())


@dataclass(frozen=True)
class ScoreOutlook(Outlook):
    """By a score model: in the log of scoring rates, with attack + defence for strengths. `outcomes` is for lines."""

    paces: np.ndarray  # (draw, team): attack - defence
    intercept: np.ndarray  # (draw,)
    sigma_pace_week: np.ndarray  # (draw,)
    tables: ScoreTables

    def log_rates(self, home: Any, away: Any, hosted: Any, kept: Any = 1, drift: Any = (0, 0)) -> tuple[Any, Any]:
        """Of the home and the away side, with the draws last. `drift` moves the gap between them, and their pace."""
        gap = kept * (self.strengths.T[home] - self.strengths.T[away]) / 2 + drift[0]
        shared = self.intercept + kept * (self.paces.T[home] + self.paces.T[away]) / 2 + drift[1]
        return shared + gap + hosted * self.home_advantages.T[home], shared - gap

    def _today(self, home: int, away: int, hosted: bool) -> np.ndarray:
        return self.tables.chances(*self.log_rates(home, away, hosted))

    def _later(self, games: Upcoming, kept: np.ndarray, steps: np.ndarray) -> np.ndarray:
        # In opposite pairs, so that the drift spreads the odds and does not shift them.
        half = np.random.default_rng(0).standard_normal((2, len(kept) // 2 + 1))
        normals = np.stack([half, -half], axis=-1).reshape(2, -1)[:, : len(kept)]
        drift = normals * [self.sigma_week, self.sigma_pace_week] * np.sqrt(steps / 2)
        return self.tables.chances(*self.log_rates(games.home, games.away, ~games.neutral[:, None], kept, drift)).mean(
            axis=1
        )

    def per_game(self) -> dict[str, np.ndarray]:
        logs = {
            "attack": (self.strengths + self.paces) / 2,
            "defence": (self.paces - self.strengths) / 2,
            "home_advantage": self.home_advantages,
        }
        extra = {name: (np.exp(self.intercept)[:, None] * np.expm1(log)).mean(axis=0) for name, log in logs.items()}
        return extra | {"defence": -extra["defence"]}


def outlook_from(draws: Mapping[str, np.ndarray], snapshot: Snapshot) -> Outlook:
    """From the columns of the table `draws` that a model has."""
    strengths, usual = draws["strengths"].astype(float), snapshot.league.drift
    homes = draws["home_advantages"] if "home_advantages" in draws else draws["home_advantage"][:, None]
    homes = np.broadcast_to(homes.astype(np.float32), strengths.shape).astype(float)
    if "attack" not in draws:
        drift = projected_drift(draws["gamma_week"], draws["sigma_week"], usual)
        return Outlook(strengths, homes, *drift, season_outcomes(snapshot, float(np.median(draws["sigma_game"]))))
    attack, defence, still = draws["attack"].astype(float), draws["defence"].astype(float), np.zeros(len(strengths))
    return ScoreOutlook(
        strengths=attack + defence,
        home_advantages=homes,
        gamma_week=still + (usual.gamma_week if "sigma_week" in draws else 1),
        sigma_week=draws.get("sigma_week", still),
        outcomes=season_outcomes(snapshot, 0),
        paces=attack - defence,
        intercept=draws["intercept"],
        sigma_pace_week=draws.get("sigma_pace_week", still),
        tables=score_tables(snapshot.league.scoring, draws),
    )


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

    goals = ratio(games.scored.sum(axis=1), outcomes(scoring).expected(edge, away_sign=1))
    scoring = replace(scoring, mean=float(np.clip(round(scoring.mean * goals, 2), 0.3, 400)))
    # The market's own draw price, where it has one, is far less noisy than the result.
    drawn = np.where(np.isnan(games.fair[:, TIE]), games.home_score == games.away_score, games.fair[:, TIE])
    draws = ratio(drawn, outcomes(scoring).chances(edge)[:, TIE])
    return replace(scoring, level=float(np.clip(round(scoring.level * draws, 3), 0.001, 0.79)))


def beats_average(strengths: np.ndarray) -> np.ndarray:
    """Each team's chance against an average team on neutral ground, from draws shaped (draw, team)."""
    return logistic(strengths).mean(axis=0)
