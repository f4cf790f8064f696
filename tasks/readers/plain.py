"""The plain games format. Every row is checked, and one fault refuses the whole file."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from seedline.models import odds
from seedline.models.errors import SeedlineError, some
from seedline.models.league import League
from seedline.models.teams import Names, slug
from seedline.tasks.readers import cells
from seedline.tasks.readers.sheets import column_key, read_sheet

REQUIRED = {"date", "home", "away"}
MOST_FAULTS = 10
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
    "neutral": cells.one_of({True: "1|t(rue)?|y(es)?", False: "0|f(alse)?|no?"}),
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
_COLUMNS = {name.replace("_", ""): name for name in READERS} | {"hometeam": "home", "awayteam": "away"}

Row = dict[str, Any]


@dataclass
class GamesFile:
    path: Path
    source: str
    rows: list[Row] = field(default_factory=list)
    ignored_columns: list[str] = field(default_factory=list)


def read_games(
    path: Path,
    find_league: Callable[[str], League],
    league: str | None = None,
    season: int | None = None,
    date_order: cells.DateOrder | None = None,
) -> GamesFile:
    sheet = read_sheet(path, [REQUIRED], lambda name: _COLUMNS.get(column_key(name), name))
    if repeated := {name for name in sheet.header if name in READERS and sheet.header.count(name) > 1}:
        raise SeedlineError(f"{path} has more than one column named {', '.join(sorted(repeated))}. Keep one.")
    if not league and "league" not in sheet.header:
        raise SeedlineError(f"{path} has no league column. Name the league with --league.")
    if not sheet.rows:
        raise SeedlineError(f"{path} has a header, but no games.")
    digest = hashlib.sha256(bytes(path.resolve()) + b"\0" + sheet.content).hexdigest()[:10]
    games = GamesFile(
        path, f"{path.name}#{digest}", [], [name for name in sheet.header if name and name not in READERS]
    )

    records = [dict(zip(sheet.header, row, strict=False)) for _, row in sheet.rows]
    reader = _RowReader(find_league, league, season, cells.Dates((r.get("date", "") for r in records), date_order))
    faults = []
    for (line, row), record in zip(sheet.rows, records, strict=True):
        try:
            if any(row[len(sheet.header) :]):
                raise ValueError(
                    f"{len(row)} cells under a header of {len(sheet.header)}; quote a cell that holds the separator"
                )
            games.rows.append(reader.read(record, line))
        except (ValueError, SeedlineError) as fault:
            faults.append(f"{path}, line {line}: {fault}")
            if len(faults) == MOST_FAULTS:
                faults.append("There may be more.")
                break
    if faults:
        raise SeedlineError("\n".join(["Nothing was imported.", *faults]))
    # People mark overtime, and leave regulation blank.
    if any(row["decided"] for row in games.rows):
        for game in games.rows:
            game["decided"] = game["decided"] or ("REG" if game["status"] == "played" else None)
    return games


class _RowReader:
    def __init__(
        self, find_league: Callable[[str], League], league: str | None, season: int | None, dates: cells.Dates
    ) -> None:
        self.find_league, self.season, self.dates = find_league, season, dates
        self.league = find_league(league).name if league else None
        self.names: dict[tuple[str, int], Names] = {}
        self.teams: dict[tuple[str, int, str], tuple[str, str]] = {}
        self.lines: dict[tuple, tuple[int, str]] = {}

    def read(self, record: dict[str, str], line: int) -> Row:
        row: Row = {name: _cell(name, record.get(name, ""), read) for name, read in READERS.items()}
        if missing := [name for name in sorted(REQUIRED) if row[name] is None]:
            raise ValueError(f"no {some(missing, separator=', ')}")
        league = self._league(row)
        self._date(row, league)
        for side in ("home", "away"):
            row[f"{side}_id"], row[side] = self._team(league, row["season"], row[side])
        if row["home_id"] == row["away_id"]:
            raise ValueError(f"{row['home']} cannot play itself")
        check_result(row, league)
        _check_prices(row, league)
        self._check_unique(row, line)
        row["quoted_p_home"], row["entry"] = row.pop("p_home"), str(line)
        return row

    def _league(self, row: Row) -> League:
        if not (name := row["league"] or self.league):
            raise ValueError("no league")
        league = self.find_league(name)
        if self.league not in (None, league.name):
            raise ValueError(f"the league is {league.name}, but --league says {self.league}")
        if league.games_from:
            raise ValueError(f"{league.name} uses the games of {league.games_from}; import them under that name")
        row["league"] = league.name
        return league

    def _date(self, row: Row, league: League) -> None:
        row["date"] = day = _cell("date", row["date"], lambda text: self.dates.read(text, league.time_zone))
        if None not in (row["season"], self.season) and row["season"] != self.season:
            raise ValueError(f"the season is {row['season']}, but --season says {self.season}")
        row["season"] = season = row["season"] or self.season or league.season_of(day)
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
        if row["status"] in ("postponed", "cancelled"):
            return
        for side, other in (("home", "away"), ("away", "home")):
            slot = row["league"], row["date"], row["game_number"] or 1, row[f"{side}_id"]
            first_line, opponent = self.lines.setdefault(slot, (line, row[other]))
            if first_line != line:
                raise ValueError(
                    f"duplicate game: line {first_line} already has {row[side]} against {opponent} on {row['date']}; "
                    "if it is a doubleheader, tell the games apart with game_number"
                )


def _cell(name: str, text: str, read: Callable[[str], Any]) -> Any:
    try:
        return None if text.lower() in cells.BLANKS else read(text)
    except ValueError as fault:
        raise ValueError(f"{name} {text[:60]!r} {fault}") from None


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
    is_series = row["stage"] not in (None, "regular") and rules.rounds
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
