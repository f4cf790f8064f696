"""From a posterior to the future: how strengths will drift, and the odds of a game or a series."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from seedline.models.circumstances import EFFECTS, TURNS, effects_of, in_turn, starter_shares, starters_ahead
from seedline.models.games import REGULAR
from seedline.models.league import Drift
from seedline.models.odds import home_edge, logistic
from seedline.models.schedule import Upcoming
from seedline.models.score_tables import ScoreTables, score_tables
from seedline.models.scoring import EDGES, LINE_TAILS, TIE, Outcomes, Scoring, outcomes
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

    def game(self, team: int, other: int, venue: str) -> np.ndarray:
        """The team's win, tie and loss in each draw, with the game at H its home, A away, or N on neutral ground."""
        if venue == "A":
            return self.game(other, team, "H")[:, ::-1]
        return self._at(team, other, venue == "H")

    def _at(self, home: int, away: int, hosted: bool) -> np.ndarray:
        gap = self.strengths[:, home] - self.strengths[:, away]
        return self.outcomes.chances(gap + hosted * self.home_advantages[:, home])

    def game_chances(self, games: Upcoming) -> np.ndarray:
        """Home win, tie and away win, shaped (game, 3). A game with a posted line is priced from it."""
        chances, posted = self._unposted(games), ~np.isnan(games.fair[:, 0])
        chances[posted] = self.posted_chances(games.fair[posted])
        chances[games.stage != REGULAR] @= [[1, 0, 0], [0.5, 0, 0.5], [0, 0, 1]]  # postseason games never end level
        return chances.clip(0, 1)

    def tilts(self, games: Upcoming) -> np.ndarray:
        """What each game's place in the schedule adds to the home side's log-odds."""
        return np.zeros(len(games))

    def shifted(self, log_odds: np.ndarray) -> "Outlook":
        """With so much added to each team's strength."""
        return replace(self, strengths=self.strengths + log_odds)

    def in_postseason(self) -> "Outlook":
        return self

    def _unposted(self, games: Upcoming) -> np.ndarray:
        weeks = np.arange(games.week.max(initial=0) + 1)[:, None]
        kept, chances = self.gamma_week**weeks, np.empty((len(games), 3))
        steps = (kept**2).cumsum(axis=0) - kept**2
        for week in np.unique(games.week):
            chances[games.week == week] = self._later(games[games.week == week], kept[week], steps[week])
        return chances

    def _later(self, games: Upcoming, kept: np.ndarray, steps: np.ndarray) -> np.ndarray:
        """By then a strength has `kept` so much of itself, and gained the variance of so many weekly `steps`."""
        gap = self.strengths.T[games.home] - self.strengths.T[games.away]
        edge = kept * gap + ~games.neutral[:, None] * self.home_advantages.T[games.home]
        return self.outcomes.mean_chances(_shrunk(edge, 2 * steps * self.sigma_week**2))

    def per_game(self) -> dict[str, np.ndarray]:
        """What each team's qualities are worth in points or goals, against an average team."""
        return {"home_advantage": self.outcomes.expected(self.home_advantages, away_sign=-1).mean(axis=0)}

    def posted_chances(self, fair: np.ndarray) -> np.ndarray:
        """A two-way line is void on a tie, so it shares out what the model's chance of one leaves."""
        tie = np.interp(home_edge(fair), EDGES, self.outcomes.p_tie)
        two_way = np.column_stack([fair[:, 0] * (1 - tie), tie, fair[:, 2] * (1 - tie)])
        return np.where(np.isnan(fair[:, [TIE]]), two_way, fair)

    def series_scores(self, team: int, other: int, hosts: str) -> dict[tuple[int, int], float]:
        """The chance of each score of a series at these venues, which ends once a side has won most of them."""
        needed, going = len(hosts) // 2 + 1, {(0, 0): np.ones(len(self.strengths))}
        ended: dict[tuple[int, int], float] = {}
        for venue in hosts:
            chance, after = self.game(team, other, venue) @ [1, 0.5, 0], defaultdict[tuple[int, int], Any](float)
            for (won, lost), reached in going.items():
                after[won + 1, lost] += reached * chance
                after[won, lost + 1] += reached * (1 - chance)
            ended |= {score: float(reached.mean()) for score, reached in after.items() if needed in score}
            going = {score: reached for score, reached in after.items() if needed not in score}
        return dict(sorted(ended.items(), key=lambda item: item[0][1] - item[0][0]))

    def series_chance(self, team: int, other: int, hosts: str) -> float:
        return sum(chance for (won, lost), chance in self.series_scores(team, other, hosts).items() if won > lost)


def _shrunk(edge: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """The logistic of a Normal is close to the logistic of its mean, shrunk so (MacKay, 1992)."""
    return edge / np.sqrt(1 + np.pi * variance / 8)


@dataclass(frozen=True)
class FormOutlook(Outlook):
    """By `blend`: part of each strength fades, results move the rest, and the schedule tilts each game."""

    forms: np.ndarray  # (draw, team)
    form_days: np.ndarray  # (draw,)
    sigma_form: np.ndarray
    reaction: np.ndarray
    effects: np.ndarray  # (draw, effect)
    starters: np.ndarray | None  # (team, turn)
    snapshot: Snapshot

    def in_postseason(self) -> Outlook:
        return replace(self, home_advantages=self.home_advantages + self.effects[:, 1:2])

    def tilts(self, games: Upcoming) -> np.ndarray:
        past = self.snapshot.games[self.snapshot.games.played]
        day = np.concatenate([past.day, np.datetime64(self.snapshot.as_of) + games.days])
        home, away = np.concatenate([past.home, games.home]), np.concatenate([past.away, games.away])
        unused = np.zeros(len(day), bool)
        tilts = effects_of(day, home, away, unused, unused)[len(past) :] @ self.effects.mean(axis=0)
        if self.starters is not None:
            tilts += starters_ahead(self.starters, starter_shares(day, home, away)[len(past) :], games.home, games.away)
        return np.where(np.isnat(games.day), 0, tilts)

    def _unposted(self, games: Upcoming) -> np.ndarray:
        forms, sides = self.forms, np.stack([games.home, games.away])
        lasting, kept = self.strengths - forms, np.exp(-games.days / np.median(self.form_days))
        order, before = in_turn(games.home, games.away)
        played = before[order.argsort()].reshape(-1, 2).T
        mean = lasting.mean(axis=0)[sides] + kept * forms.mean(axis=0)[sides]
        together = (self.strengths.var(axis=0) - lasting.var(axis=0) - forms.var(axis=0))[sides]
        variance = lasting.var(axis=0)[sides] + kept * together + kept**2 * forms.var(axis=0)[sides]
        variance += (self.sigma_form**2).mean() * (1 - kept**2) + (self.sigma_week**2).mean() * games.days / 7
        variance += (self.reaction**2).mean() * played
        homes = self.home_advantages.mean(axis=0)[games.home] + (games.stage != REGULAR) * self.effects[:, 1].mean()
        edge = mean[0] - mean[1] + ~games.neutral * homes + self.tilts(games)
        return self.outcomes.chances(_shrunk(edge, variance.sum(axis=0)))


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

    def shifted(self, log_odds: np.ndarray) -> Outlook:
        return super().shifted(log_odds / self.tables.sport.log_odds_per_log_rate)

    def _at(self, home: int, away: int, hosted: bool) -> np.ndarray:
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
    if "forms" in draws:
        scale = float(np.median(draws["sigma_game"]))
        return FormOutlook(
            strengths=strengths,
            home_advantages=homes,
            gamma_week=np.ones(len(strengths)),
            outcomes=season_outcomes(snapshot, scale * np.sqrt(LINE_TAILS / (LINE_TAILS - 2))),
            forms=draws["forms"].astype(float),
            effects=np.column_stack([draws[name] for name in EFFECTS]),
            starters=draws["starters"].mean(axis=0, dtype=float).reshape(-1, TURNS) if "starters" in draws else None,
            snapshot=snapshot,
            **{name: draws[name] for name in ("sigma_week", "form_days", "sigma_form", "reaction")},
        )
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
