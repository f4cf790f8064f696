"""ESPN's scoreboard, and its odds for one game."""

import re
from collections.abc import Iterable
from datetime import date, datetime
from typing import Any, Literal
from zoneinfo import ZoneInfo

from dateutil import parser
from msgspec import Struct, json

from seedline.models.league import League
from seedline.tasks.feeds.coverage import COVERAGE
from seedline.tasks.feeds.listings import Listing, Page, Quote, Side, book_name, decimal_odds, moneylines, number

_STAGES = {2: "regular", 3: "playoff", 5: "playin"}
_EXHIBITIONS = {"ALLSTAR", "CC"}  # CC is the NBA Cup's final, which counts in no table
_RESULTS = {"STATUS_FINAL", "STATUS_FULL_TIME", "STATUS_FINAL_AET", "STATUS_FINAL_PEN"}
_BROKEN_OFF = {"STATUS_SUSPENDED", "STATUS_ABANDONED"}
_PUT_OFF = {"STATUS_CANCELED": "cancelled", "STATUS_POSTPONED": "postponed"} | dict.fromkeys(_BROKEN_OFF, "postponed")
_NO_BOOKS = re.compile("live|accuscore|teamrankings|numberfire|betegy|consensus|opening", re.IGNORECASE)
_MAKEUP = re.compile(r"make-?up from ((?:mar|apr|may|jun|jul|aug|sep|oct)[a-z]*\.? [0-3]?\d)\b", re.IGNORECASE)


class _Team(Struct, rename="camel"):
    id: int
    display_name: str
    abbreviation: str = ""


class _Competitor(Struct, rename="camel"):
    home_away: Literal["home", "away"]
    team: _Team
    score: str | int = ""


class _StatusType(Struct, rename="camel"):
    name: str
    state: Literal["pre", "in", "post"]
    completed: bool
    short_detail: str = ""


class _Status(Struct):
    type: _StatusType


class _Competition(Struct, rename="camel"):
    competitors: tuple[_Competitor, _Competitor]
    status: _Status
    time_valid: bool = True
    neutral_site: bool | None = None
    type: dict[str, Any] | None = None
    notes: list[dict[str, Any]] | None = None
    odds: list[Any] | None = None  # read leniently, so that a change of their shape costs no result


class _Season(Struct):
    year: int
    type: int
    slug: str = ""


class _Event(Struct):
    id: int
    date: str
    season: _Season
    competitions: list[_Competition]


class _Scoreboard(Struct):
    events: list[_Event]


class _Odds(Struct):
    items: list[dict[str, Any]]


def scoreboard(body: bytes, league: League) -> Page:
    events = json.decode(body, type=_Scoreboard, strict=False).events
    return Page([listing for event in events if (listing := _listing(event, league))], len(events))


def odds(body: bytes, league: League, *, is_over: bool = True) -> list[Quote]:
    """Each bookmaker's last price before the start."""
    return _quotes(json.decode(body, type=_Odds).items, league, is_over)


def _listing(event: _Event, league: League) -> Listing | None:
    game, is_soccer = event.competitions[0], league.scoring.three_way
    sides = {side.home_away: side for side in game.competitors}
    home, away, state = sides["home"], sides["away"], game.status.type
    stage = _STAGES.get(event.season.type)
    if is_soccer:
        stage = "playoff" if re.search("play-?off|relegation", event.season.slug) else "regular"
    is_placeholder = any(side.team.id <= 0 or side.team.display_name == "TBD" for side in game.competitors)
    if stage is None or is_placeholder or _dig(game.type, "abbreviation") in _EXHIBITIONS:
        return None

    start = datetime.fromisoformat(event.date)
    # A game with no hour yet is filed under a day in New York.
    day = start.astimezone(ZoneInfo(league.time_zone if game.time_valid else "America/New_York")).date()
    is_played = state.name in _RESULTS and state.completed
    is_known = is_played or state.name in _PUT_OFF or state.state != "post"
    notes = " ".join(str(note.get("headline")) for note in game.notes or ())
    stated_number = re.search(r"Doubleheader\W+Game (\d)", notes)
    return Listing(
        entry=str(event.id),
        season=event.season.year - COVERAGE[league.name].espn_years_ahead,
        home=_side(home.team, is_soccer),
        away=_side(away.team, is_soccer),
        day=day,
        start_time=start if game.time_valid else None,
        stage=stage,
        status="played" if is_played else _PUT_OFF.get(state.name, "scheduled"),
        score=(int(home.score), int(away.score)) if is_played else None,
        decided=_decided(state.short_detail) if is_played else None,
        neutral=game.neutral_site,
        game_number=int(stated_number[1]) if stated_number else None,
        first_date=_moved_from(notes, day),
        is_under_way=state.state == "in" or state.name in _BROKEN_OFF or not is_known,
        doubt=None if is_known else f"its status, {state.name}, is unknown, so it counts as unplayed",
        quotes=_quotes(filter(None, game.odds or ()), league, False) if state.name == "STATUS_SCHEDULED" else [],
    )


def _side(team: _Team, is_soccer: bool) -> Side:
    """Clubs' codes are not unique, and a new club must not pass for an old one."""
    return Side(str(team.id), (team.display_name,) if is_soccer else (team.display_name, team.abbreviation))


def _decided(detail: str) -> str | None:
    ending = detail.partition("/")[2]
    if ending == "SO" or detail == "FT-Pens":
        return "SO"
    if ending.endswith("OT") or detail == "AET" or (ending.isdigit() and int(ending) > 9):
        return "OT"
    return "REG" if detail in ("Final", "FT") or ending.isdigit() else None


def _moved_from(notes: str, day: date) -> date | None:
    stated = _MAKEUP.search(notes)
    return parser.parse(f"{stated[1]} {day.year}").date() if stated else None


def _dig(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _quotes(items: Iterable[Any], league: League, is_over: bool) -> list[Quote]:
    priced: dict[str, Quote] = {}
    spreads: dict[str, Quote] = {}
    for item in items:
        provider = _dig(item, "provider", "name")
        if not isinstance(provider, str) or _NO_BOOKS.search(provider):
            continue
        book, lines = (
            book_name(provider),
            {"spread": number(item.get("spread")), "total": number(item.get("overUnder"))},
        )
        if market := _market(item, league, is_over):
            priced.setdefault(book, Quote(book, market | lines))
        elif league.log_odds_per_point and lines["spread"] is not None:
            spreads.setdefault(book, Quote(book, lines))
    return list((priced or spreads).values())


def _market(item: dict[str, Any], league: League, is_over: bool) -> dict[str, float | None]:
    sides = [item.get(name) for name in ("homeTeamOdds", "awayTeamOdds", "drawOdds")]
    shapes = [
        [_dig(item, "moneyline", side, "close", "odds") for side in ("home", "away", "draw")],
        [_dig(side, "close", "moneyLine", "american") for side in sides],
        [_dig(side, "current", "moneyLine", "american") for side in sides],
        [_dig(side, "moneyLine") for side in sides],
    ]
    # Once a soccer match has begun, all but `close` can be in-play prices.
    if is_over and league.scoring.three_way:
        return moneylines(league, *shapes[1])
    quoted = next((prices for prices in shapes if prices[0] and prices[1]), None)
    return moneylines(league, *quoted) if quoted else decimal_odds(league, *(_dig(side, "value") for side in sides))
