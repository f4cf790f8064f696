"""A week of the NHL's own schedule."""

from datetime import date, datetime
from typing import Literal

from msgspec import Struct, json

from seedline.models.league import League
from seedline.tasks.feeds.listings import Listing, Page, Quote, Side, moneylines

_STAGES = {2: "regular", 3: "playoff"}
_PUT_OFF = {"PPD": "postponed", "SUSP": "postponed", "CNCL": "cancelled"}
_TO_COME, _LIVE, _OVER = {"FUT", "PRE"}, {"LIVE", "CRIT"}, {"FINAL", "OFF"}
_DRAFTKINGS = 9  # some other partners price regulation time


class _Price(Struct, rename="camel"):
    provider_id: int
    value: str


class _Team(Struct):
    id: int
    abbrev: str
    score: int | None = None
    odds: tuple[_Price, ...] = ()


class _Outcome(Struct, rename="camel"):
    last_period_type: Literal["REG", "OT", "SO"]


class _Game(Struct, rename="camel"):
    id: int
    season: int
    game_type: int
    game_state: str
    game_schedule_state: str
    home_team: _Team
    away_team: _Team
    neutral_site: bool | None = None
    start_time_UTC: datetime | None = None  # noqa: N815
    game_outcome: _Outcome | None = None


class _Day(Struct):
    date: date
    games: list[_Game]


class _Week(Struct, rename="camel"):
    game_week: list[_Day]


def schedule(body: bytes, league: League) -> Page:
    games = [(day.date, game) for day in json.decode(body, type=_Week).game_week for game in day.games]
    listings = [
        _listing(day, game, league)
        for day, game in games
        if game.game_type in _STAGES and min(game.home_team.id, game.away_team.id) > 0
    ]
    return Page(listings, len(games))


def _listing(day: date, game: _Game, league: League) -> Listing:
    home, away, state = game.home_team, game.away_team, game.game_state
    status = _PUT_OFF.get(game.game_schedule_state, "played" if state in _OVER else "scheduled")
    prices = [{price.provider_id: price.value for price in team.odds}.get(_DRAFTKINGS) for team in (home, away)]
    market = moneylines(league, *prices) if state in _TO_COME else {}
    listing = Listing(
        entry=str(game.id),
        season=game.season // 10_000,
        home=Side(home.abbrev, (home.abbrev,)),
        away=Side(away.abbrev, (away.abbrev,)),
        day=day,
        start_time=None if game.game_schedule_state == "TBD" else game.start_time_UTC,
        stage=_STAGES[game.game_type],
        status=status,
        neutral=game.neutral_site,
        is_under_way=state in _LIVE or game.game_schedule_state == "SUSP",
        doubt=None
        if state in _TO_COME | _LIVE | _OVER
        else f"its state, {state}, is unknown, so it counts as unplayed",
        quotes=[Quote("draftkings", market)] if market else [],
    )
    if status == "played":
        if home.score is None or away.score is None or game.game_outcome is None:
            raise ValueError(f"the finished game {game.id} has no score or outcome")
        listing.score, listing.decided = (home.score, away.score), game.game_outcome.last_period_type
    return listing
