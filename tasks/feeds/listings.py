"""What every parser gives: a feed's word on one game, and the prices that came with it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import NamedTuple

from seedline.models.errors import SeedlineError
from seedline.models.league import League
from seedline.models.teams import slug

# What a real market's implied chances add up to. Hockey's regulation-time pairs give about 0.83.
_BOOKED = {2: (0.999, 1.12), 3: (0.999, 1.2)}


class FeedError(SeedlineError):
    """A feed gave no answer, or one that cannot be used."""


class RefusedError(FeedError):
    """The host cannot be reached or turns us away, so there is no point in asking for more."""


class Side(NamedTuple):
    key: str  # the feed's own id, which lasts through a change of spelling
    spellings: tuple[str, ...]


class Quote(NamedTuple):
    book: str
    prices: dict[str, float | None]  # some of QUOTES
    seen: datetime | None = None  # if the feed says


@dataclass(kw_only=True)
class Listing:
    entry: str  # the feed's id for the game
    season: int
    home: Side
    away: Side
    day: date  # in the league's time zone
    start_time: datetime | None = None
    stage: str | None = None
    status: str | None = None  # None if it only brings prices for a game that another feed lists
    score: tuple[int, int] | None = None
    decided: str | None = None
    neutral: bool | None = None
    game_number: int | None = None
    week: int | None = None
    first_date: date | None = None  # the day from which it was moved
    is_under_way: bool = False  # live or suspended: its prices are in-play, and a result may yet come
    doubt: str | None = None  # for the user to hear about
    quotes: list[Quote] = field(default_factory=list)


class Page(NamedTuple):
    listings: list[Listing]
    events: int  # with those that are no league games


def named(spelling: str) -> Side:
    return Side(spelling, (spelling,))


def one_each(listings: Iterable[Listing]) -> list[Listing]:
    """A moved game can stand under one id on several days. A result beats the rest, and then the last listed."""
    best: dict[str, Listing] = {}
    for listing in listings:
        earlier = best.setdefault(listing.entry, listing)
        listing.first_date = listing.first_date or earlier.first_date or (None if earlier is listing else earlier.day)
        if earlier.status != "played" and (listing.status != "postponed" or earlier.status == "postponed"):
            best[listing.entry] = listing
    return list(best.values())


def number(value: object) -> float | None:
    """Feeds write "OFF", a blank or nothing where there is no price."""
    try:
        parsed = float(str(value))
    except ValueError:
        return None
    return parsed if abs(parsed) < 1e7 else None


def american(value: object) -> float | None:
    price = 100.0 if value == "EVEN" else number(value)
    return price if price and abs(price) >= 100 else None


def moneylines(league: League, home: object, away: object, draw: object = None) -> dict[str, float | None]:
    """Empty unless they make a whole market on the winner. With a draw, they are kept as decimal odds."""
    prices = [american(price) for price in (home, away, draw)]
    decimal = [price and 1 + (price / 100 if price > 0 else -100 / price) for price in prices]
    market = decimal_odds(league, *decimal)
    return {"home_ml": prices[0], "away_ml": prices[1]} if market and not prices[2] else market


def decimal_odds(league: League, home: object, away: object, draw: object) -> dict[str, float | None]:
    prices = {"home_odds": number(home), "away_odds": number(away), "draw_odds": number(draw)}
    given = [price for price in prices.values() if price and price > 1]
    if len(given) != (3 if league.scoring.three_way else 2) or bool(prices["draw_odds"]) != league.scoring.three_way:
        return {}
    least, most = _BOOKED[len(given)]
    return prices if least <= sum(1 / price for price in given) <= most else {}


def book_name(spelling: str) -> str:
    """The same for "DraftKings" and "Draft Kings"."""
    return slug(spelling).replace("-", "")
