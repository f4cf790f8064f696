"""What to ask each feed for a season, and which archived answers are final and need no asking."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import partial

from dateutil.rrule import DAILY, MO, MONTHLY, WEEKLY, rrule

from seedline.models.league import League
from seedline.tasks.completion import is_over
from seedline.tasks.feeds.archive import Archive, Document
from seedline.tasks.feeds.client import Request
from seedline.tasks.feeds.coverage import COVERAGE, Coverage
from seedline.tasks.feeds.listings import FeedError, Listing, Page, one_each
from seedline.tasks.feeds.parsers import espn, football_data, mlb, nflverse, nhl, odds_api

RECHECK = timedelta(days=8)  # a whole week after the day of a game
ESPN_LIMIT = 500  # less is cut off in silence, and more can shrink to 25
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Asking:
    league: League
    year: int
    archive: Archive
    note: Callable[[str], None]

    @property
    def coverage(self) -> Coverage:
        return COVERAGE[self.league.name]

    @property
    def window(self) -> tuple[date, date]:
        return self.league.window(self.year)

    @property
    def is_current(self) -> bool:
        return self.league.season_of(self.league.day_of(self.archive.now)) == self.year

    def is_final(self, seen: datetime, last_game: date) -> bool:
        return self.league.day_of(seen) >= last_game + RECHECK

    def whole(self, name: str, request: Request, parse: Callable[[bytes], list[Listing]]) -> list[Listing]:
        """A season that comes in one document."""
        document = Document[list[Listing]](name, request, parse, [])
        stored = self.archive.stored(document)
        if stored and stored.content and self.is_final(stored.seen, self.window[1]):
            return stored.content
        return self.archive.download(document)

    def pages(self, documents: dict[date, Document[Page]]) -> list[Page]:
        """A season that comes in parts, given by the last day of each."""
        final = {}
        for last, document in documents.items():
            if (stored := self.archive.stored(document)) and self.is_final(stored.seen, last):
                is_open = any(game.status == "scheduled" or game.is_under_way for game in stored.content.listings)
                if not is_open or self.is_final(stored.seen, self.window[1]):
                    final[last] = stored.content
        # An empty answer may have been a glitch, until the season is seen to be whole without it.
        listings = [_as_row(game) for page in final.values() for game in self.own(page.listings)]
        if not is_over(listings, self.league.rules(self.year)):
            final = {last: page for last, page in final.items() if page.events}
        return [final.get(last) or self.archive.download(document) for last, document in documents.items()]

    def own(self, listings: Iterable[Listing]) -> list[Listing]:
        return [listing for listing in listings if listing.season == self.year]


def _as_row(game: Listing) -> dict[str, object]:
    return vars(game) | {"date": game.day} | dict(zip(("home_score", "away_score"), game.score or (), strict=False))


def _days(frequency: int, first: date, last: date) -> list[date]:
    return [moment.date() for moment in rrule(frequency, first, until=last)]  # type: ignore[arg-type]


def espn_games(ask: Asking) -> list[Listing]:
    def scoreboard(dates: str) -> Document[Page]:
        path = f"/apis/site/v2/sports/{ask.coverage.espn}/scoreboard"
        request = Request("espn", path, {"dates": dates, "limit": ESPN_LIMIT}, may_be_absent=(400, 404))
        return Document(f"scoreboard/{dates}", request, partial(espn.scoreboard, league=ask.league), Page([], 0))

    def last_of(month: date) -> date:
        return (month + 31 * _DAY).replace(day=1) - _DAY

    months = _days(MONTHLY, ask.window[0].replace(day=1), ask.window[1])
    listings = []
    by_month = ask.pages({last_of(month): scoreboard(f"{month:%Y%m}") for month in months})
    for month, page in zip(months, by_month, strict=True):
        is_cut = page.events >= ESPN_LIMIT
        for day in _days(DAILY, month, last_of(month)) if is_cut else ():
            (part,) = ask.pages({day: (document := scoreboard(f"{day:%Y%m%d}"))})
            if part.events >= ESPN_LIMIT:
                raise FeedError(f"{ask.archive.client.describe(document.request)} gave a full page, so it is cut off.")
            listings += part.listings
        listings += [] if is_cut else page.listings
    return one_each(listings)


def nhl_games(ask: Asking) -> list[Listing]:
    def week(first: date) -> Document[Page]:
        request = Request("nhl", f"/v1/schedule/{first}", may_be_absent=(404,))
        return Document(f"schedule/{first}", request, partial(nhl.schedule, league=ask.league), Page([], 0))

    mondays = rrule(WEEKLY, ask.window[0] - 6 * _DAY, until=ask.window[1], byweekday=MO)
    pages = ask.pages({monday.date() + 6 * _DAY: week(monday.date()) for monday in mondays})
    return one_each(listing for page in pages for listing in page.listings)


def mlb_games(ask: Asking) -> list[Listing]:
    request = Request("mlb", "/api/v1/schedule", {"sportId": 1, "season": ask.year, "gameType": ",".join(mlb.STAGES)})
    return ask.whole(f"schedule/{ask.year}", request, mlb.schedule)


def nflverse_games(ask: Asking) -> list[Listing]:
    parse = partial(nflverse.games, league=ask.league, season=ask.year)
    return ask.whole("games", Request("nflverse", "/games.csv"), parse)


def football_data_games(ask: Asking) -> list[Listing]:
    league, division = ask.league, str(ask.coverage.football_data)
    if division == "BRA":
        parse = partial(football_data.all_seasons, league=league, year=ask.year)
        return ask.whole("seasons", Request("football_data", f"/new/{division}.csv"), parse)
    # A season's file appears after its first round.
    path = f"/mmz4281/{ask.year % 100:02}{(ask.year + 1) % 100:02}/{division}.csv"
    parse = partial(football_data.season, league=league, division=division)
    listings = ask.whole(f"season/{ask.year}", Request("football_data", path, may_be_absent=(404,)), parse)
    if ask.is_current:
        parse = partial(football_data.fixtures, league=league, division=division)
        try:
            listings += ask.archive.download(Document("fixtures", Request("football_data", "/fixtures.csv"), parse, []))
        except FeedError as fault:
            ask.note(f"{league.name} goes without football-data's prices for the next games: {fault}")
    return listings


def odds_api_games(ask: Asking) -> list[Listing]:
    """Every answer is kept and read again, since the feed will never give those prices a second time."""
    archive = ask.archive
    params = {"regions": archive.client.settings.odds_api_regions, "markets": "h2h", "oddsFormat": "american"}
    request = Request("odds_api", f"/v4/sports/{ask.coverage.odds_api}/odds", params)

    def document(name: str) -> Document[list[Listing]]:
        return Document(name, request, partial(odds_api.odds, league=ask.league), [])

    if ask.is_current:
        archive.download(document(f"{ask.year}/{archive.now:%Y%m%dT%H%M%SZ}"))
        archive.keep()
    newest: dict[str, Listing] = {}
    for answer in filter(None, (archive.stored(document(name)) for name in archive.names(str(ask.year)))):
        for listing in answer.content:
            earlier = newest[listing.entry].quotes if listing.entry in newest else []
            # The provider's clock may be ahead of ours.
            quotes = [quote._replace(seen=min(quote.seen or answer.seen, answer.seen)) for quote in listing.quotes]
            listing.quotes, newest[listing.entry] = earlier + quotes, listing
    return list(newest.values())
