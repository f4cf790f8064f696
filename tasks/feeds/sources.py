"""The feeds by name, and which of them a league reads."""

from collections.abc import Callable
from typing import NamedTuple

from seedline.models.errors import SeedlineError
from seedline.tasks.feeds import asking, espn_prices
from seedline.tasks.feeds.asking import Asking
from seedline.tasks.feeds.coverage import COVERAGE
from seedline.tasks.feeds.listings import Listing
from seedline.tasks.settings import Host, Settings


class Feed(NamedTuple):
    host: Host
    games: Callable[[Asking], list[Listing]]
    is_schedule: bool  # it lists the whole season, and has last night's results
    add_prices: Callable[[Asking, list[Listing]], None] | None = None


FEEDS = {
    "espn": Feed("espn", asking.espn_games, True, espn_prices.add_prices),
    "nflverse": Feed("nflverse", asking.nflverse_games, True),
    "nhl": Feed("nhl", asking.nhl_games, True),
    "mlb": Feed("mlb", asking.mlb_games, True),
    "football-data": Feed("football_data", asking.football_data_games, False),
    "odds-api": Feed("odds_api", asking.odds_api_games, False),
}


def feeds_of(league: str, settings: Settings) -> tuple[list[str], list[str]]:
    """Its sources, schedules first, and its fallbacks."""
    for kind, by_league in (("sources", settings.sources), ("fallbacks", settings.fallbacks)):
        for name, feeds in by_league.items():
            offered = sorted(COVERAGE[name].feeds) if name in COVERAGE else []
            if not set(feeds) <= set(offered):
                raise SeedlineError(
                    f"The settings give {name} the {kind} {', '.join(feeds)}. "
                    f"It has: {', '.join(offered) or 'no feeds'}."
                )
    if league not in COVERAGE:
        return [], []
    sources = dict.fromkeys(settings.sources.get(league, COVERAGE[league].sources))
    fallbacks = settings.fallbacks.get(league, COVERAGE[league].fallbacks)
    usable = [name for name in sources if name != "odds-api" or settings.odds_api_key]
    return sorted(usable, key=lambda name: not FEEDS[name].is_schedule), [
        name for name in fallbacks if name not in sources
    ]
