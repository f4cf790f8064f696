"""Turns a feed's listings into rows of source_games and source_odds, with our names for the teams."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import UTC, datetime

from seedline.models.errors import SeedlineError, some, suggestion
from seedline.models.league import League
from seedline.models.odds import QUOTES
from seedline.models.teams import Team, slug
from seedline.tasks.feeds.coverage import COVERAGE
from seedline.tasks.feeds.listings import FeedError, Listing
from seedline.tasks.merging.listed import Row, pair_of
from seedline.tasks.readers.rows import check_result

_COPIED = ("entry", "stage", "status", "decided", "neutral", "game_number", "week", "first_date")
_NEVER = datetime.max.replace(tzinfo=UTC)


def game_rows(
    league: League, year: int, listings: list[Listing], clubs: Iterable[Team], note: Callable[[str], None]
) -> list[Row]:
    """Those that count for the season. `clubs` are the ones that its stored games name."""
    rules, (first, last) = league.rules(year), league.window(year)
    listings = [listing for listing in listings if _counts(listing, league, year)]
    teams, rows, doubts = _teams(league, year, listings, clubs), [], []
    for listing in listings:
        home, away = teams.get(listing.home.key), teams.get(listing.away.key)
        if not (home and away):
            # Guests at an all-star game and open playoff slots are strangers; one team among our own is a renamed one.
            if listing.stage == "regular" and (home or away):
                spelling = (listing.away if home else listing.home).spellings[0]
                hint = suggestion(spelling, league.names(year).by_id.values())
                raise FeedError(f"The team {spelling!r} is unknown{hint}. Name it under `aliases` in the settings.")
            if listing.status is None and (home or away):
                doubts.append(f"{listing.away.spellings[0]} at {listing.home.spellings[0]}: one team is unknown")
            continue
        if home == away or not first <= listing.day <= last:
            raise FeedError(f"It has {away.name} at {home.name} on {listing.day}, which is no game of {year}.")
        row: Row = {name: getattr(listing, name) for name in _COPIED} | {
            "season": year,
            "date": listing.day,
            "start_time": listing.start_time and listing.start_time.astimezone(UTC),
            "home_id": home.team_id,
            "home": home.name,
            "away_id": away.team_id,
            "away": away.name,
            **dict(zip(("home_score", "away_score"), listing.score or (None, None), strict=True)),
        }
        if row["stage"] == "playoff" and row["date"] <= COVERAGE[league.name].playin_until.get(year, first):
            row["stage"] = "playin"
        if doubt := listing.doubt or _implausible(row, league):
            doubts.append(f"{away.name} at {home.name} on {listing.day}: {doubt}")
        rows.append(row)
    if doubts:
        note(f"Doubtful in the {league.name} feeds: {some(doubts, 3)}.")
    if not rules.round_robin:
        _number_doubleheaders([row for row in rows if row["status"]])
    return rows


def price_rows(league: League, listings: Iterable[Listing], rows: Iterable[Row], now: datetime) -> list[Row]:
    """A finished game's price is its close, and has no time. Any other is seen now, unless the game has begun."""
    statuses, prices = {row["entry"]: row["status"] for row in rows}, []
    for listing in (listing for listing in listings if listing.entry in statuses):
        is_played = statuses[listing.entry] == "played"
        is_ahead = now < listing.start_time if listing.start_time else league.day_of(now) < listing.day
        for quote in listing.quotes:
            if is_played or quote.seen or (is_ahead and listing.status in ("scheduled", None)):
                about = {
                    "entry": listing.entry,
                    "book": quote.book,
                    "observed_at": None if is_played else quote.seen or now,
                }
                prices.append(about | dict.fromkeys(QUOTES) | quote.prices)
    return prices


def _counts(listing: Listing, league: League, year: int) -> bool:
    rules = league.rules(year)
    if listing.stage not in ("regular", None):
        return bool(rules.rounds or rules.deciders) and listing.status in ("scheduled", "played")
    # The rules of a season that was stopped take the games that were played for the whole of it.
    return listing.status == "played" or not rules.stoppage


def _teams(league: League, year: int, listings: list[Listing], clubs: Iterable[Team]) -> dict[str, Team]:
    """By the feed's own key, under any spelling that it has used."""
    names, rules = league.names(year), league.rules(year)
    for club in clubs:
        if not names.lookup(club.name):
            names.admit(club.team_id, club.name)
    spellings: dict[str, dict[str, None]] = defaultdict(dict)
    members = set()
    for listing in listings:
        for side in (listing.home, listing.away):
            spellings[side.key] |= dict.fromkeys(side.spellings)
            members |= {side.key} if listing.stage == "regular" else set()

    def lookup(spelling: str) -> str | None:
        try:
            return names.lookup(spelling)
        except SeedlineError:  # ambiguous, so the feed's code for the team decides
            return None

    teams, new = {}, []
    for key, known_as in spellings.items():
        team_id = next(filter(None, map(lookup, known_as)), None)
        if team_id is None and rules.clubs and key in members:
            new.append(name := next(iter(known_as)))
            names.admit(team_id := slug(name), name)
        if team_id:
            teams[key] = Team(team_id, names.by_id[team_id])
    if len(new) > rules.size // 2:
        raise FeedError(f"Its clubs are not those of {league.name}: {some(new, 4, ', ')}.")
    return teams


def _implausible(row: Row, league: League) -> str | None:
    """Such a result is taken off the row."""
    if row["status"] != "played":
        return None
    try:
        if min(row["home_score"], row["away_score"]) < 0 or max(row["home_score"], row["away_score"]) > 999:
            raise ValueError(f"the score is {row['home_score']}-{row['away_score']}")
        check_result(row, league)
    except ValueError as fault:
        row.update(status="scheduled", home_score=None, away_score=None, decided=None)
        return f"{str(fault).partition(';')[0]}, so it counts as unplayed"
    return None


def _number_doubleheaders(rows: list[Row]) -> None:
    """From 1 on each day, whatever the feed's own numbers, with postponed games last."""
    same_day = defaultdict(list)
    for row in rows:
        same_day[pair_of(row), row["date"]].append(row)
    for games in same_day.values():
        stated = all(row["game_number"] for row in games)
        games.sort(
            key=lambda row: (row["status"] == "postponed", stated and row["game_number"], row["start_time"] or _NEVER)
        )
        for number, row in enumerate(games, 1):
            row["game_number"] = number if len(games) > 1 else None
