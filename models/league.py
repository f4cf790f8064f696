"""A league: its franchises, its rules season by season, and the habits of its sport."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from seedline.models.errors import SeedlineError
from seedline.models.rules import Rules
from seedline.models.rulings import Rulings
from seedline.models.scoring import Scoring
from seedline.models.teams import Franchise, Names, Team, slug


@dataclass(frozen=True)
class Drift:
    """How a league's strengths usually lie and move, in log-odds. The models' priors are centred on these."""

    gamma_week: float = 0.99
    sigma_week: float = 0.07
    gamma_season: float = 0.7
    sigma_season: float = 0.25
    sigma_start: float = 0.45
    sigma_game: float = 0.15
    home_advantage: float = 0.25
    sigma_home: float = 0.03
    newcomer: float = 0.0  # the strength of a promoted or expansion team
    # The rest are blend's.
    sigma_lasting: float = 0.03  # a week
    sigma_form: float = 0.09
    form_days: float = 40.0
    reaction: float = 0.03  # to a margin that is one standard deviation above its line's
    starter_share: float = 0.0  # of a line's surprise, that is put down to each side's starter; 0 with no rotation

    def __post_init__(self) -> None:
        if not (0.5 <= self.gamma_week <= 1 and 0 < self.sigma_week <= 1):
            raise ValueError("drift needs a gamma_week of 0.5 to 1, and a sigma_week above 0 and up to 1")
        sigmas: tuple[float, ...] = self.sigma_season, self.sigma_start, self.sigma_game, self.sigma_home
        sigmas += self.sigma_lasting, self.sigma_form
        if not (0 < self.gamma_season < 1 and all(0 < sigma <= 3 for sigma in sigmas)):
            raise ValueError("drift needs a gamma_season between 0 and 1, and sigmas above 0 and up to 3")
        if not (abs(self.home_advantage) <= 3 and abs(self.newcomer) <= 3):
            raise ValueError("home_advantage and newcomer lie within -3 to 3")
        if not (3 <= self.form_days <= 400 and 0 <= self.reaction <= 0.5 and 0 <= self.starter_share <= 0.5):
            raise ValueError("drift needs form_days of 3 to 400, and a reaction and starter_share of 0 to 0.5")


@dataclass(frozen=True)
class League:
    name: str
    time_zone: str
    rollover_month: int  # a date from the first of this month on belongs to that year's season
    franchises: tuple[Franchise, ...]
    eras: dict[int, Rules]  # by the first season under them
    last_season: int  # whose rules are known
    scoring: Scoring
    drift: Drift
    first_checked: int = 0  # earlier seasons have only their size, points and relegation declared
    log_odds_per_point: float | None = None  # where the spread is a handicap that prices the winner
    late_rollovers: dict[int, date] = field(default_factory=dict)  # where the season before overran
    rulings: Rulings = field(default_factory=Rulings)
    games_from: str | None = None  # another league's games, under this format

    @property
    def stored_as(self) -> str:
        """The league under whose name its games are kept."""
        return self.games_from or self.name

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(ZoneInfo(self.time_zone)).date()

    def rules(self, season: int) -> Rules:
        if season < min(self.eras):
            raise SeedlineError(f"The rules of {self.name} are declared from {min(self.eras)}, not for {season}.")
        return self.eras[max(first for first in self.eras if first <= season)]

    def window(self, season: int) -> tuple[date, date]:
        """The first and last day that belong to a season."""
        first, following = (
            self.late_rollovers.get(year, date(year, self.rollover_month, 1)) for year in (season, season + 1)
        )
        return first, following - timedelta(days=1)

    def season_of(self, day: date) -> int:
        return day.year if day >= self.window(day.year)[0] else day.year - 1

    def teams(self, season: int, listed: Iterable[Team] = ()) -> tuple[Team, ...]:
        """The season's teams by team_id: those that the rules align, or else those `listed` on its schedule."""
        names = {club.team_id: club.name_in(season) for club in self.franchises}
        aligned = [
            Team(team_id, names[team_id], conference or None, division or None)
            for conference, divisions in self.rules(season).groups.items()
            for division, members in divisions.items()
            for team_id in members
        ]
        return tuple(sorted(aligned or {team.team_id: team for team in listed}.values()))

    def names(self, season: int, teams: Iterable[Team] = ()) -> Names:
        """Of the season's teams; or, where those are not known yet, of every club that the league has had."""
        if not (teams := self.teams(season, teams)):
            return Names(self.franchises, season, by_parts=False)
        known = {club.team_id: club for club in self.franchises}
        return Names((known.get(team.team_id, Franchise(team.team_id, team.name)) for team in teams), season)

    def with_alias(self, spelling: str, team: str) -> "League":
        """Where clubs come and go, `team` can be one that the league has never had."""
        names, clubs = self.names(self.last_season), {club.team_id: club for club in self.franchises}
        is_new = self.rules(self.last_season).clubs and not names.lookup(team)
        club = Franchise(slug(team), team) if is_new else clubs[names.find(team, f"the aliases of {self.name}")]
        clubs[club.team_id] = replace(club, aliases=(*club.aliases, spelling))
        return replace(self, franchises=tuple(clubs.values()))


def eras(
    first: int, rules: Rules, changes: dict[int, dict[str, Any]], once: dict[int, dict[str, Any]] | None = None
) -> dict[int, Rules]:
    """Rules from season `first`, with `changes` that last, and those made `once` for a single season."""
    once = once or {}
    by_season = {first: rules}
    for season in sorted({*changes, *once, *(irregular + 1 for irregular in once)}):
        rules = replace(rules, **changes.get(season, {}))
        by_season[season] = replace(rules, **once.get(season, {}))
    return by_season


def aligned(**conferences: dict[str, str]) -> dict[str, dict[str, tuple[str, ...]]]:
    """Groups from team_ids that are separated by spaces."""
    return {
        conference: {division: tuple(members.split()) for division, members in divisions.items()}
        for conference, divisions in conferences.items()
    }
