"""Reads and checks one game from a record with the plain format's columns."""

import re
from collections.abc import Callable
from typing import Any

from seedline.models import odds
from seedline.models.errors import some
from seedline.models.league import League
from seedline.models.teams import Names, slug
from seedline.tasks.readers import cells
from seedline.tasks.readers.layout import UNMARKED, Layout

REQUIRED = {"date", "home", "away"}
BOOKED_RANGE = 0.99, 1.3  # what one bookmaker's implied chances can add up to

READERS: dict[str, Callable[[str], Any]] = {
    "league": slug,
    "season": cells.season,
    "date": str,
    "stage": cells.one_of({"regular": "reg(ular(season)?)?", "playin": "playin", "playoff": "playoffs?|post(season)?"}),
    "status": cells.one_of(
        {"scheduled": "scheduled", "played": "played|final", "postponed": "postponed", "cancelled": "cancell?ed"}
    ),
    "home": str,
    "away": str,
    "home_score": cells.whole(0, 999),
    "away_score": cells.whole(0, 999),
    "decided": cells.one_of({"REG": "reg(ulation)?", "OT": r"\d*ot|overtime", "SO": "so|shootout"}),
    "neutral": cells.yes,
    "game_number": cells.whole(0, 9),
    "week": cells.whole(0, 99),
    "home_ml": cells.moneyline,
    "away_ml": cells.moneyline,
    "home_odds": cells.decimal_odds,
    "draw_odds": cells.decimal_odds,
    "away_odds": cells.decimal_odds,
    "p_home": cells.probability,
    "spread": cells.handicap,
    "total": cells.total,
}

_MARKETS = ("home_ml", "away_ml", "home_odds", "draw_odds", "away_odds")
_RESULT = ("status", "home_score", "away_score", "decided")  # without them, a row only brings its prices

Row = dict[str, Any]


class LeftOutError(Exception):
    """A download's row that is not wanted, with the reason."""


class RowReader:
    def __init__(
        self,
        find_league: Callable[[str], League],
        league: str | None,
        season: int | None,
        dates: cells.Dates,
        layout: Layout,
    ) -> None:
        self.find_league, self.season, self.dates = find_league, season, dates
        self.league, self.layout = league, layout
        self.defects: list[str] = []
        self.names: dict[tuple[str, int], Names] = {}
        self.teams: dict[tuple[str, int, str], tuple[str, str]] = {}
        self.lines: dict[tuple, tuple[int, str]] = {}

    def read(self, record: dict[str, str], line: int) -> Row:
        row: Row = dict.fromkeys(READERS)
        if self.layout.is_download and record.get("stage") == UNMARKED:
            row["stage"], record = UNMARKED, record | {"stage": ""}
        for name, read in READERS.items():
            try:
                row[name] = cells.read(name, record[name], read) if record.get(name) else row[name]
            except ValueError as fault:
                self._leave_out(row, line, fault, (name,) if name in (*_MARKETS, "spread", "total") else ())
        if missing := [name for name in sorted(REQUIRED) if row[name] is None]:
            raise ValueError(f"no {some(missing, separator=', ')}")
        league = self._league(row)
        self._date(row, league)
        for side in ("home", "away"):
            row[f"{side}_id"], row[side] = self._team(league, row["season"], row[side])
        if row["home_id"] == row["away_id"]:
            raise ValueError(f"{row['home']} cannot play itself")
        try:
            check_result(row, league)
        except ValueError as fault:
            self._leave_out(row, line, fault, () if self.layout.has_sound_scores else _RESULT)
        try:
            _check_prices(row, league)
        except ValueError as fault:
            self._leave_out(row, line, fault, _MARKETS)
        self._check_unique(row, line)
        row["quoted_p_home"], row["entry"] = row.pop("p_home"), str(line)
        return row

    def _leave_out(self, row: Row, line: int, fault: ValueError, names: tuple[str, ...]) -> None:
        if not (names and self.layout.is_download):
            raise fault
        row.update(dict.fromkeys(names))
        self.defects.append(f"line {line}: {re.split('[;,] (?:count|where)', str(fault))[0]}")

    def _unwanted(self, fault: str, reason: str) -> Exception:
        """In a download, --league and --season choose among the rows."""
        return LeftOutError(reason) if self.layout.is_download else ValueError(fault)

    def _league(self, row: Row) -> League:
        if not (name := row["league"] or self.league):
            raise ValueError("no league")
        league = self.find_league(name)
        if self.league not in (None, league.name):
            raise self._unwanted(f"the league is {league.name}, but --league says {self.league}", f"of {league.name}")
        if league.games_from:
            raise ValueError(f"{league.name} uses the games of {league.games_from}; import them under that name")
        row["league"] = league.name
        return league

    def _date(self, row: Row, league: League) -> None:
        row["date"] = day = cells.read(
            "date", row["date"], lambda text: self.dates.read(text, league.time_zone, self.layout.time_zone)
        )
        stated = None if self.layout.is_download else self.season
        row["season"] = season = row["season"] or stated or league.season_of(day)
        if self.season not in (None, season):
            raise self._unwanted(f"the season is {season}, but --season says {self.season}", "of other seasons")
        if self.layout.is_download and season < min(league.eras):
            raise LeftOutError(f"from before {min(league.eras)}, when the declared rules of {league.name} begin")
        first, last = league.window(season)
        if not first <= day <= last:
            raise ValueError(
                f"date {day} is outside the {league.name} season {season}, which runs from {first} to {last} "
                "(a season is named by its first year)"
            )

    def _team(self, league: League, season: int, spelling: str) -> tuple[str, str]:
        if (league.name, season) not in self.names:
            self.names[league.name, season] = league.names(season)
        if (league.name, season, spelling) not in self.teams:
            names = self.names[league.name, season]
            if league.rules(season).clubs and names.lookup(spelling) is None:
                names.admit(slug(spelling), " ".join(spelling.split()))
            team_id = names.find(spelling, f"{league.name} {season}")
            self.teams[league.name, season, spelling] = team_id, names.by_id[team_id]
        return self.teams[league.name, season, spelling]

    def _check_unique(self, row: Row, line: int) -> None:
        if row["status"] in ("postponed", "cancelled", None):
            return
        for side, other in (("home", "away"), ("away", "home")):
            slot = row["league"], row["date"], row["game_number"] or 1, row[f"{side}_id"]
            first_line, opponent = self.lines.setdefault(slot, (line, row[other]))
            if first_line != line:
                raise ValueError(
                    f"duplicate game: line {first_line} already has {row[side]} against {opponent} on {row['date']}; "
                    "if it is a doubleheader, tell the games apart with game_number"
                )


def check_result(row: Row, league: League) -> None:
    home, away, rules = row["home_score"], row["away_score"], league.rules(row["season"])
    if (home is None) != (away is None):
        raise ValueError("only one of home_score and away_score is given")
    row["status"] = row["status"] or ("scheduled" if home is None else "played")
    if (row["status"] == "played") == (home is None):
        raise ValueError(f"a {row['status']} game {'needs a' if home is None else 'has no'} score")
    if home is None:
        row["decided"] = None
        return
    is_series = row["stage"] in ("playin", "playoff") and rules.rounds
    if home == away and (is_series or (not league.scoring.tie_share and rules.points.ties_count)):
        raise ValueError(f"the score is {home}-{away}, but this game cannot end level; count a shoot-out as one goal")
    is_sudden_death = row["decided"] == "SO" or (row["decided"] == "OT" and league.scoring.shootout)
    if is_sudden_death and abs(home - away) != 1:
        raise ValueError(f"the score is {home}-{away}, but a game decided by {row['decided']} is won by one goal")


def _check_prices(row: Row, league: League) -> None:
    for home, away in (("home_ml", "away_ml"), ("home_odds", "away_odds")):
        if (row[home] is None) != (row[away] is None):
            raise ValueError(f"impossible price: only one of {home} and {away} is given")
    markets = []
    if row["home_ml"]:
        markets.append({name: float(odds.implied(row[name])) for name in ("home_ml", "away_ml")})
    if row["home_odds"] or row["draw_odds"]:
        markets.append({name: 1 / row[name] for name in ("home_odds", "draw_odds", "away_odds") if row[name]})
        if row["draw_odds"] and not league.scoring.tie_share:
            raise ValueError(f"draw_odds are a price on regulation time; {league.name} needs one on the winner")
    for market in markets:
        if not BOOKED_RANGE[0] <= (booked := sum(market.values())) <= BOOKED_RANGE[1]:
            quoted = " and ".join(f"{name} {row[name]:g}" for name in market)
            raise ValueError(
                f"impossible price: {quoted} imply {booked:.0%} in all, "
                f"where a bookmaker's prices imply {BOOKED_RANGE[0]:.0%} to {BOOKED_RANGE[1]:.0%}"
            )
