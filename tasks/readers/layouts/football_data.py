"""football-data.co.uk: a season of one division, the coming fixtures of all, or every season of Brazil's."""

from seedline.models.errors import SeedlineError, some
from seedline.tasks.feeds.coverage import COVERAGE
from seedline.tasks.readers import cells
from seedline.tasks.readers.layout import Hints, Layout, Record, Records
from seedline.tasks.readers.sheets import Sheet

# By preference: closing prices, and then earlier ones.
_PINNACLE = ("psc", "p")
_BOOKS = ("avgc", "b365c", "avg", "bbav", "ps", "b365", "wh", "lb", "iw", "sb", "gb")
# By the site's own warning. Its European files have no season, but from that one on they have this column.
_PINNACLE_STALE_FROM, _NEWER_FILES = "2025", "bfdh"
_LEAGUES = {coverage.football_data.lower(): name for name, coverage in COVERAGE.items() if coverage.football_data}
_LEAGUES["brazil"] = "brasileirao"


def _record(row: Record, league: str) -> Record:
    is_stale = _NEWER_FILES in row or row.get("season", "") >= _PINNACLE_STALE_FROM
    markets = ([row.get(book + outcome, "") for outcome in "hda"] for book in (*_PINNACLE[2 * is_stale :], *_BOOKS))
    prices = next((market for market in markets if not cells.BLANKS & {price.lower() for price in market}), [""] * 3)
    score = [row.get(f"ft{side}g", row.get(f"{side}g", "")) for side in "ha"]
    return {
        "league": league,
        "date": f"{row['date']} {row.get('time', '')}".strip(),
        "stage": "regular",
        "home": row["home"],
        "away": row["away"],
        "decided": "REG",
        **dict(zip(("home_score", "away_score", "home_odds", "draw_odds", "away_odds"), score + prices, strict=True)),
    }


def records(sheet: Sheet, hints: Hints) -> Records:
    rows = [(line, row, row.get("div", row.get("country", "")).lower()) for line, row in sheet.records() if row["home"]]
    divisions, leagues = {division for *_, division in rows}, dict(_LEAGUES)
    if hints.league and hints.league not in COVERAGE and len(divisions) == 1:
        leagues = dict.fromkeys(divisions, hints.league)
    others = some(sorted(division.upper() for division in divisions - leagues.keys()), separator=", ")
    if others and not divisions & leagues.keys():
        raise SeedlineError(f"{hints.path} is of {others}, which is no built-in league. Declare it, and give --league.")
    if others:
        hints.note(f"the divisions {others} are no built-in leagues, and were left out.")
    return [(line, _record(row, leagues[division])) for line, row, division in rows if division in leagues]


LAYOUTS = tuple(
    Layout("football-data", {"date", "home", "away", *own}, records, date_order="dmy", time_zone="Europe/London")
    for own in (("div", "fthg"), ("div", "b365h"), ("country", "hg", "ag"))
)
