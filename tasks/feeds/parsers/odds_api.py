"""The Odds API: many bookmakers' prices on the games to come. It lists no whole schedule, so it brings prices only."""

from datetime import datetime
from zoneinfo import ZoneInfo

from msgspec import Struct, json

from seedline.models.league import League
from seedline.tasks.feeds.listings import Listing, Quote, book_name, moneylines, named


class _Outcome(Struct):
    name: str
    price: float


class _Market(Struct):
    key: str
    outcomes: list[_Outcome]


class _Bookmaker(Struct):
    key: str
    last_update: datetime
    markets: list[_Market]


class _Event(Struct):
    id: str
    commence_time: datetime
    home_team: str
    away_team: str
    bookmakers: list[_Bookmaker]


def odds(body: bytes, league: League) -> list[Listing]:
    return [_listing(event, league) for event in json.decode(body, type=list[_Event])]


def _listing(event: _Event, league: League) -> Listing:
    quotes = []
    for book in event.bookmakers:
        prices = {each.name: each.price for market in book.markets if market.key == "h2h" for each in market.outcomes}
        market = moneylines(league, *map(prices.get, (event.home_team, event.away_team, "Draw")))
        if market and book.last_update < event.commence_time:
            quotes.append(Quote(book_name(book.key), market, book.last_update))
    day = event.commence_time.astimezone(ZoneInfo(league.time_zone)).date()
    return Listing(
        entry=event.id,
        season=league.season_of(day),
        home=named(event.home_team),
        away=named(event.away_team),
        day=day,
        start_time=event.commence_time,
        quotes=quotes,
    )
