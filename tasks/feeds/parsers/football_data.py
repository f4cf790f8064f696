"""football-data.co.uk: a European season, every Brazilian one, or the next few days' fixtures."""

from datetime import datetime, time
from zoneinfo import ZoneInfo

from seedline.models.league import League
from seedline.tasks.feeds.listings import Listing, Quote, decimal_odds, named
from seedline.tasks.feeds.parsers.records import records
from seedline.tasks.readers.cells import moment

# By preference: closing prices, and then earlier ones. The best price of all books, Max, is nobody's market.
_BOOKS = {
    "avgc": "average",
    "psc": "pinnacle",
    "b365c": "bet365",
    "avg": "average-early",
    "bbav": "average-early",
    "b365": "bet365-early",
}


def season(body: bytes, league: League, division: str) -> list[Listing]:
    rows = _of_division(records(body, "div", "date", "hometeam", "awayteam", "fthg", "ftag"), division)
    return [_result(_listing(row, league, "hometeam", "awayteam"), row["fthg"], row["ftag"]) for row in rows]


def all_seasons(body: bytes, league: League, year: int) -> list[Listing]:
    rows = records(body, "season", "date", "home", "away", "hg", "ag")
    rows = [row for row in rows if row["home"] and int(row["season"]) == year]
    return [_result(_listing(row, league, "home", "away"), row["hg"], row["ag"]) for row in rows]


def fixtures(body: bytes, league: League, division: str) -> list[Listing]:
    """Prices only: the file can be stale, so it is no evidence that a match is still to be played that day."""
    rows = _of_division(records(body, "div", "date", "hometeam", "awayteam"), division)
    listings = [_listing(row, league, "hometeam", "awayteam") for row in rows]
    for listing in listings:
        listing.entry += f" on {listing.day}"
    return listings


def _of_division(rows: list[dict[str, str]], division: str) -> list[dict[str, str]]:
    return [row for row in rows if row["hometeam"] and row["div"] == division]


def _listing(row: dict[str, str], league: League, home: str, away: str) -> Listing:
    day, start = moment(row["date"], "dmy").date(), None
    if row.get("time"):
        start = datetime.combine(day, time.fromisoformat(row["time"]), ZoneInfo("Europe/London"))
        day = start.astimezone(ZoneInfo(league.time_zone)).date()
    quotes = (
        Quote(book, decimal_odds(league, *(row.get(prefix + outcome) for outcome in "had")))
        for prefix, book in _BOOKS.items()
    )
    return Listing(
        entry=f"{row[home]} v {row[away]}",
        season=league.season_of(day),
        home=named(row[home]),
        away=named(row[away]),
        day=day,
        start_time=start,
        quotes=[quote for quote in quotes if quote.prices][:1],
    )


def _result(listing: Listing, home_score: str, away_score: str) -> Listing:
    listing.stage, listing.status = "regular", "played" if home_score else "postponed"
    if home_score:
        listing.score, listing.decided = (int(home_score), int(away_score)), "REG"
    return listing
