"""A season as it looked at the end of one day. Everything downstream sees only this, so nothing later can leak."""

import hashlib
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cached_property
from zoneinfo import ZoneInfo

import numpy as np

from seedline.models.chapters import Chapter, Meetings
from seedline.models.errors import SeedlineError
from seedline.models.games import CANCELLED, DAY, NOT_STATED, PLAYED, REGULAR, SCHEDULED, WEEK, Edition, Games, Season
from seedline.models.odds import consensus, home_edge
from seedline.models.rulings import Award, Rulings
from seedline.models.scoring import OVERTIME, REGULATION

# One side's result. The three kinds of win are numbered as the ways in which a game is decided.
WIN, OVERTIME_WIN, SHOOTOUT_WIN, TIED, LOSS, OVERTIME_LOSS = range(6)
_END_OF_DAY = DAY - np.timedelta64(1, "us")


@dataclass(frozen=True)
class Fixtures(Games):
    """Games with what was known of them on the day, rulings applied."""

    is_decider: np.ndarray  # played to break a tie in the final table
    fair: np.ndarray  # (game, 3): the market's home, draw and away; NaN if unpriced
    total: np.ndarray  # its over/under line, or NaN
    results: np.ndarray  # (game, 2): each side's, home first
    scored: np.ndarray  # (game, 2)
    conceded: np.ndarray  # (game, 2)

    @property
    def is_priced(self) -> np.ndarray:
        return ~np.isnan(self.fair[:, 0])

    @property
    def in_table(self) -> np.ndarray:
        return (self.stage == REGULAR) & ~self.is_decider


@dataclass(frozen=True)
class Snapshot(Edition):
    as_of: date
    games: Fixtures
    deductions: np.ndarray  # (team,)
    called_off: tuple[tuple[int, int, bool], ...]  # two teams for each cancelled game, and if that is known yet
    lottery_bars: dict[int, int | None]  # the earliest pick of each barred team
    previous_percentage: np.ndarray
    history: tuple[Chapter, ...]

    @property
    def is_hindsight(self) -> bool:
        return self.rules.stoppage is not None and self.as_of < self.rules.stoppage.settled_on

    @property
    def postseason_began(self) -> bool:
        return bool((self.games.played & ~self.games.in_table).any())

    @property
    def series_lines(self) -> Fixtures:
        """The postseason games to come that have a posted line."""
        games = self.games
        return games[(games.stage != REGULAR) & ~games.is_decider & games.is_priced & (games.status == SCHEDULED)]

    @property
    def first_day(self) -> np.datetime64:
        return self.games.day.min() if len(self.games) else np.datetime64(self.as_of)

    def week_of(self, day: np.ndarray | date) -> np.ndarray:
        """Blocks of seven days from the season's first game, counted from 0."""
        return (np.asarray(day, "datetime64[D]") - self.first_day).astype(int) // 7

    @property
    def week(self) -> int:
        """That of as_of. The days before the season belong to its first."""
        return max(int(self.week_of(self.as_of)), 0)

    @cached_property
    def chapter(self) -> Chapter:
        return _chapter(self, self.games, self.week + 1, self.games.fair, self.games.total)

    def describe(self, game: int) -> str:
        home, away = (self.teams[side[game]].name for side in (self.games.home, self.games.away))
        return f"{self.games.day[game]} {away} at {home}"

    def digest(self) -> str:
        """Changes if, and only if, something that a forecast for this day reads has changed."""
        ids, *columns = vars(self.games).values()
        arrays = " ".join(ids).encode() + b"".join(np.nan_to_num(column).tobytes() for column in columns)
        league = (self.rules, self.league.scoring, self.league.drift, self.teams, self.lottery_bars)
        rest: tuple = (self.deductions.tolist(), self.called_off, self.previous_percentage.tolist())
        rest += tuple(chapter.digest for chapter in self.history)
        return hashlib.sha256(arrays + repr((league, rest)).encode()).hexdigest()[:16]


def known_on(season: Season, as_of: date, odds_cutoff: datetime | None = None) -> Snapshot:
    """Prices count if they were seen by `odds_cutoff`, which is by default the end of the day."""
    games, today = season.games, np.datetime64(as_of)
    cutoff = today + _END_OF_DAY
    if odds_cutoff:
        cutoff = np.datetime64(odds_cutoff.astimezone(ZoneInfo(season.league.time_zone)).replace(tzinfo=None))
    past = games.day <= today
    played = games.played & past
    unexplained = played & (games.decided == NOT_STATED) & (abs(games.home_score - games.away_score) == 1)
    if season.rules.points.overtime_matters and (unexplained & (games.stage == REGULAR)).any():
        raise SeedlineError(
            f"{unexplained.sum()} one-goal games of {season.title}, from {games.day[unexplained][0]}, do not say "
            "if they went to overtime, which changes the points. Import them with a decided column (REG, OT or SO)."
        )
    known = replace(
        games,
        status=np.where(past, games.status, SCHEDULED),
        home_score=games.home_score * played,
        away_score=games.away_score * played,
        decided=np.maximum(games.decided, REGULATION) * played,
    )
    fixtures = Fixtures(**vars(known), is_decider=_deciders(season), **_market(season, cutoff), **_sides(known))
    rulings = season.rulings.known(season.year, as_of)
    for award in rulings.awards:
        _apply(award, fixtures, season)
    return Snapshot(
        league=season.league,
        year=season.year,
        as_of=as_of,
        teams=season.teams,
        # That a postseason game exists gives away results, unless it was already being priced.
        games=fixtures[past | fixtures.in_table | fixtures.is_priced],
        deductions=_deductions(season, rulings),
        called_off=tuple(
            (season.find(ruling.teams[0]), season.find(ruling.teams[1]), ruling.date <= as_of)
            for ruling in season.rulings.cancellations
            for _ in range(ruling.games)
        ),
        lottery_bars={season.find(bar.team): bar.earliest_pick for bar in rulings.lottery_bars},
        previous_percentage=season.previous_percentage,
        history=season.history,
    )


def chapter_of(season: Season) -> Chapter:
    """An earlier season, as it was played on the field."""
    played = season.games.played
    games, market = season.games[played], _market(season, season.games.day.max() + _END_OF_DAY)
    weeks = int(np.ptp(games.day) // WEEK) + 1 if len(games) else 1
    return _chapter(season, games, weeks, market["fair"][played], market["total"][played])


def _chapter(edition: Edition, games: Games, weeks: int, fair: np.ndarray, total: np.ndarray) -> Chapter:
    """A game that is priced but still to come goes into the last week."""
    scores = np.column_stack([games.home_score, games.away_score]).astype(float)
    level = np.maximum(scores.min(axis=1, keepdims=True) - edition.league.scoring.overtime_scores, 0)
    scores = np.where(games.played[:, None], np.where(games.decided[:, None] >= OVERTIME, level, scores), np.nan)
    week = np.minimum((games.day - games.day.min()) // WEEK, weeks - 1) if len(games) else games.home
    meetings = Meetings(
        games.day, week, games.home, games.away, ~games.neutral, home_edge(fair), scores, games.stage != REGULAR, total
    )
    is_evidence = games.played | (meetings.is_priced & (games.status == SCHEDULED))
    return Chapter(edition.year, edition.teams, weeks, meetings[is_evidence])


def results_of(scores: np.ndarray, decided: np.ndarray) -> np.ndarray:
    """Each side's result, from scores shaped (..., 2)."""
    against, decided = scores[..., ::-1], decided[..., None]
    lost = np.where(decided >= OVERTIME, OVERTIME_LOSS, LOSS)
    return np.select([scores > against, scores < against], [decided, lost], TIED)


def _sides(games: Games) -> dict[str, np.ndarray]:
    scored = np.column_stack([games.home_score, games.away_score])
    return {"results": results_of(scored, games.decided), "scored": scored, "conceded": scored[:, ::-1].copy()}


def _deciders(season: Season) -> np.ndarray:
    """Feeds list a game 163 as a regular game, and Serie A's play-off as a playoff."""
    games, rules = season.games, season.rules
    if not rules.deciders:
        return np.zeros(len(games), bool)
    counted = (games.stage == REGULAR) & (games.status != CANCELLED)
    teams = np.eye(len(season.teams), dtype=int)
    so_far = ((teams[games.home] + teams[games.away]) * counted[:, None]).cumsum(axis=0)
    row = np.arange(len(games))
    extra = counted & (np.minimum(so_far[row, games.home], so_far[row, games.away]) > rules.games)
    return extra | ((games.stage != REGULAR) & (not rules.rounds))


def _market(season: Season, cutoff: np.datetime64) -> dict[str, np.ndarray]:
    """Each book's last price before both the cutoff and the game, and then the median of the books."""
    prices, days = season.prices, season.games.day
    prices = prices[
        (prices.seen <= cutoff) & (prices.seen <= days[prices.game] + _END_OF_DAY) & ~np.isnan(prices.fair[:, 0])
    ]
    newest_first = prices[np.arange(len(prices))[::-1]]
    priced, newest = np.unique(newest_first.game, return_index=True)
    # A line that its book has stopped quoting says little beside a newer one, or about a game still to come.
    oldest = np.full(len(days), cutoff)
    oldest[priced] = newest_first.seen[newest] - 2 * DAY
    oldest = np.where(days + _END_OF_DAY > cutoff, np.maximum(oldest, cutoff - WEEK), oldest)
    current = newest_first[newest_first.seen >= oldest[newest_first.game]]
    _, last = np.unique(current.book * len(days) + current.game, return_index=True)
    total, quoted = np.full(len(days), np.nan), current[~np.isnan(current.total)]
    games, newest = np.unique(quoted.game, return_index=True)
    total[games] = quoted.total[newest]
    return {"fair": consensus(current.game[last], current.fair[last], len(days)), "total": total}


def _deductions(season: Season, rulings: Rulings) -> np.ndarray:
    points = np.zeros(len(season.teams), int)
    for deduction in rulings.deductions:
        points[season.find(deduction.team)] += deduction.points
    return points


def _apply(award: Award, games: Fixtures, season: Season) -> None:
    sides = [season.find(award.home), season.find(award.away)]
    meant = (games.home == sides[0]) & (games.away == sides[1]) & games.in_table
    if award.game_date:
        meant &= games.day == np.datetime64(award.game_date)
    if meant.sum() > 1:
        raise SeedlineError(f"{award.away} visit {award.home} more than once. Give the award a game_date.")
    for game in np.flatnonzero(meant):
        if award.home_score is not None:
            games.status[game], games.decided[game] = PLAYED, REGULATION
            games.home_score[game], games.away_score[game] = award.home_score, award.away_score
            for name, values in _sides(games[np.array([game])]).items():
                getattr(games, name)[game] = values[0]
        lost = np.isin(sides, [season.find(team) for team in award.losers])
        if lost.any():
            games.status[game], games.results[game] = PLAYED, np.where(lost, LOSS, WIN)
        if lost.all():
            games.scored[game], games.conceded[game] = games.scored[game].min(), games.scored[game].max()
        if award.loser_forfeits_point:
            games.results[game, games.results[game] == OVERTIME_LOSS] = LOSS
