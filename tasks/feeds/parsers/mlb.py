"""A season of MLB's own schedule."""

from collections import Counter, defaultdict
from datetime import date, datetime

from msgspec import Struct, json

from seedline.tasks.feeds.listings import Listing, Side, one_each

STAGES = {"R": "regular"} | dict.fromkeys("FDLW", "playoff")
_STATUSES = {"F": "played", "C": "cancelled"} | dict.fromkeys("DUT", "postponed") | dict.fromkeys("SPIO", "scheduled")


class _Known(Struct):
    id: int
    name: str = ""


class _Side(Struct):
    team: _Known
    score: int | None = None


class _Sides(Struct):
    home: _Side
    away: _Side


class _Status(Struct, rename="camel"):
    coded_game_state: str
    start_time_TBD: bool = False  # noqa: N815


class _Game(Struct, rename="camel"):
    game_pk: int
    game_type: str
    season: int
    game_date: datetime
    official_date: date
    status: _Status
    teams: _Sides
    game_number: int = 1
    venue: _Known | None = None


class _Day(Struct):
    date: date
    games: list[_Game]


class _Schedule(Struct, rename="camel"):
    total_games: int
    dates: list[_Day]


def schedule(body: bytes) -> list[Listing]:
    answer = json.decode(body, type=_Schedule, strict=False)
    games = [(day.date, game) for day in answer.dates for game in day.games]
    if len(games) != answer.total_games:
        raise ValueError(f"it holds {len(games)} games, and says that there are {answer.total_games}")
    games = [(day, game) for day, game in games if game.game_type in STAGES]
    # There is no neutral flag, so a game is neutral if it is away from its host's usual park.
    parks: dict[int, Counter[int]] = defaultdict(Counter)
    for _, game in games:
        parks[game.teams.home.team.id].update([game.venue.id] if game.venue else [])
    return one_each(_listing(day, game, parks[game.teams.home.team.id]) for day, game in games)


def _listing(day: date, game: _Game, parks: Counter[int]) -> Listing:
    home, away, state = game.teams.home, game.teams.away, game.status.coded_game_state
    listing = Listing(
        entry=str(game.game_pk),
        season=game.season,
        home=Side(str(home.team.id), (home.team.name,)),
        away=Side(str(away.team.id), (away.team.name,)),
        # An abandoned date's row carries the official date of the make-up.
        day=day if state == "D" else game.official_date,
        start_time=None if game.status.start_time_TBD or day != game.official_date else game.game_date,
        stage=STAGES[game.game_type],
        status=_STATUSES.get(state, "scheduled"),
        # A club that moves in mid-season has two parks.
        neutral=4 * parks[game.venue.id] < max(parks.values()) if game.venue else None,
        game_number=game.game_number,
        doubt=None if state in _STATUSES else f"its state, {state}, is unknown, so it counts as unplayed",
    )
    if listing.status == "played":
        if home.score is None or away.score is None:
            raise ValueError(f"the finished game {game.game_pk} has no score")
        listing.score = home.score, away.score
    return listing
