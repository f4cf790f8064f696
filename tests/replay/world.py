"""The seasons that are replayed, and what can be known of each game at a moment."""

from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from zoneinfo import ZoneInfo

from seedline.models.leagues import LEAGUES

LENGTH = timedelta(hours=3)


def morning_after(day):
    """When the nightly run for that day starts."""
    day = date.fromisoformat(day) if isinstance(day, str) else day
    return datetime.combine(day + timedelta(days=1), time(5, 30), ZoneInfo("America/New_York")).astimezone(UTC)


@cache
def club(league, season, name):
    """A team's number, code and longest name: ESPN spells soccer clubs out, where football-data does not."""
    franchises, code = LEAGUES[league].franchises, LEAGUES[league].names(season).lookup(name)
    number = next((number for number, club in enumerate(franchises, 1) if club.team_id == code), None)
    if number is None:
        return 1000 + sum(name.encode()), name[:3].upper(), name
    is_soccer = LEAGUES[league].scoring.three_way
    return number, code, max((name, *franchises[number - 1].aliases), key=len) if is_soccer else name


@dataclass
class Game:
    id: int
    league: str
    season: int
    day: date
    stage: str
    home: str
    away: str
    score: tuple[int, int] | None
    decided: str
    neutral: bool
    hour: float
    number: int
    odds: tuple[float, float | None, float] | None  # decimal: home, draw, away
    spread: str
    listed_from: date = date.min
    called_off: str | None = None  # postponed, suspended or cancelled, from its start on
    makeup_of: "Game | None" = field(default=None, repr=False)

    @property
    def start(self):
        midnight = datetime.combine(self.day, time(), ZoneInfo(LEAGUES[self.league].time_zone))
        return (midnight + timedelta(hours=self.hour)).astimezone(UTC)

    @property
    def moneylines(self):
        return [price and round(100 * (price - 1) if price >= 2 else -100 / (price - 1)) for price in self.odds]

    def club(self, side):
        return club(self.league, self.season, getattr(self, side))

    def state(self, now):
        if now < self.start or not (self.score or self.called_off):
            return "scheduled"
        return self.called_off or ("live" if now < self.start + LENGTH else "played")


def _odds(row):
    if row.get("home_odds"):
        return tuple(float(row[name]) if row.get(name) else None for name in ("home_odds", "draw_odds", "away_odds"))
    if row.get("home_ml"):
        home, away = (1 + (ml / 100 if ml > 0 else -100 / ml) for ml in (float(row["home_ml"]), float(row["away_ml"])))
        return home, None, away
    return None


class World:
    """`rows` are in the plain games format. Its attributes can be changed while it is served."""

    def __init__(self, rows, now):
        self.now, self.games = now, []
        self.has_lines = True  # on the next day's games, at their closing prices
        self.lag = timedelta(0)  # of football-data
        doubled = {(row["date"], row["home"]) for row in rows if row.get("game_number") == "2"}
        for row in rows:
            day, stage, number = date.fromisoformat(row["date"]), row.get("stage", "regular"), row.get("game_number")
            # Evening games fall on the next day in UTC, and Brazil's in London too.
            evening = 21.5 if row["league"] == "brasileirao" else 20.5
            self.games.append(
                Game(
                    id=401_000_000 + len(self.games),
                    league=row["league"],
                    season=int(row["season"]),
                    day=day,
                    stage=stage,
                    home=row["home"],
                    away=row["away"],
                    score=(int(row["home_score"]), int(row["away_score"])) if row["home_score"] != "" else None,
                    decided=row.get("decided") or "REG",
                    neutral=row.get("neutral") == "1",
                    hour=13 if (row["date"], row["home"]) in doubled and number != "2" else evening,
                    number=int(number or 1),
                    odds=_odds(row),
                    spread=row.get("spread", ""),
                    listed_from=date.min if stage == "regular" else day - timedelta(days=1),
                )
            )

    def listed(self, league):
        return [game for game in self.games if game.league == league and game.listed_from <= self.now.date()]

    def has_line(self, game):
        return bool(self.has_lines and game.odds and self.now < game.start < self.now + timedelta(hours=30))

    def postpone(self, game, to, announced=None, **changes):
        """As in the US leagues: the dead game stays, and the make-up gets a new id."""
        makeup = replace(game, id=402_000_000 + len(self.games), day=to, listed_from=announced or game.day, **changes)
        game.called_off, makeup.makeup_of = "postponed", game
        self.games.append(makeup)
        return makeup
