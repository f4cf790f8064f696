"""ESPN's prices, which take a request a game: the lines on the next games, and each finished game's close."""

from datetime import timedelta
from functools import partial
from itertools import groupby

from seedline.tasks.console import track
from seedline.tasks.feeds.archive import Document
from seedline.tasks.feeds.asking import Asking
from seedline.tasks.feeds.client import Request
from seedline.tasks.feeds.listings import FeedError, Listing, Quote, RefusedError
from seedline.tasks.feeds.parsers import espn

SOON = timedelta(hours=30)
MOST_IN_A_ROW = 3  # failures, or games that still have no price
OUTAGE = 20  # so many games in a row without a price look like one


def add_prices(ask: Asking, listings: list[Listing]) -> None:
    """Each answer is archived as it comes, so a run that breaks off here resumes at the same game."""
    if ask.league.scoring.three_way:
        return  # the scoreboard has the lines, and football-data the closes
    now, games = ask.archive.now, sorted(listings, key=lambda game: game.day)
    coming = [
        game
        for game in games
        if game.status == "scheduled" and not game.is_under_way and now < (game.start_time or now) <= now + SOON
    ]
    played = [game for game in games if game.status == "played"]
    recent_faults, in_a_row, unpriced = [], 0, set()
    for game in track(coming + played, f"{ask.league.name} {ask.year} prices"):
        stored = ask.archive.stored(_document(ask, game)) if game.status == "played" else None
        try:
            if stored and (stored.content or ask.is_final(stored.seen, game.day)):
                game.quotes = stored.content
                unpriced |= set() if stored.content else {game.entry}
            else:
                _download(ask, game)
            in_a_row = 0
        except FeedError as fault:
            in_a_row += 1
            if isinstance(fault, RefusedError) or in_a_row == MOST_IN_A_ROW:
                raise
            # One old game that always fails must not fail every night.
            if ask.is_final(now, game.day):
                ask.note(f"A game of {game.day} stays unpriced for now: {fault}")
            else:
                recent_faults.append(fault)
    for is_unpriced, run in groupby(played, lambda game: game.entry in unpriced):
        if is_unpriced and len(stretch := list(run)) >= OUTAGE:
            _ask_again(ask, stretch)
    if recent_faults:
        raise recent_faults[0]


def _ask_again(ask: Asking, games: list[Listing]) -> None:
    misses = 0
    for game in reversed(games):
        _download(ask, game)
        misses = 0 if game.quotes else misses + 1
        if misses == MOST_IN_A_ROW:
            return


def _document(ask: Asking, game: Listing) -> Document[list[Quote]]:
    sport, league = ask.coverage.espn.split("/")
    path = f"/v2/sports/{sport}/leagues/{league}/events/{game.entry}/competitions/{game.entry}/odds"
    name = f"{'closes' if game.status == 'played' else 'lines'}/{ask.year}/{game.entry}"
    request = Request("espn_odds", path, {"limit": 100}, may_be_absent=(404,))
    return Document(name, request, partial(espn.odds, league=ask.league), [])


def _download(ask: Asking, game: Listing) -> None:
    game.quotes = ask.archive.download(_document(ask, game)) or game.quotes
    ask.archive.keep()
