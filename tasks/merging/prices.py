"""Puts each source's prices on the merged games, with the time at which each was seen."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from seedline.models.odds import QUOTES
from seedline.tasks.merging.games import Merge
from seedline.tasks.merging.listed import Game, Row, pair_of

_OPPOSITES = (("home_ml", "away_ml"), ("home_odds", "away_odds"))
_MARKETS = (tuple(name for name in QUOTES if name not in ("spread", "total")), ("spread",), ("total",))
_SAME_START = timedelta(hours=2)  # less than lies between the games of a doubleheader


def merged_odds(merge: Merge, prices: Iterable[Row], time_zone: str) -> list[Row]:
    places, zone = _places(merge), ZoneInfo(time_zone)
    merged: dict[tuple, Row] = {}
    for price in sorted(prices, key=lambda price: merge.recency(price["source"]), reverse=True):
        if (price["source"], price["entry"]) not in places:
            continue
        identifier, row = places[price["source"], price["entry"]]
        game = merge.by_id[identifier]
        best, start = game.best, game.start_time
        if seen := price["observed_at"]:
            # In play, or a price for the day on which the game did not take place.
            if (start and seen >= start) or (row["status"] == "postponed" and not game.is_postponed):
                continue
        else:
            seen = merge.sources[price["source"]]["first_imported_at"]
            if best["status"] == "played":
                start = start or datetime.combine(best["date"], time(12), zone).astimezone(UTC)
                seen = start if row["status"] == "played" else min(seen, start)
        price = price if row["home_id"] == best["home_id"] else _other_way_round(price)
        kept = merged.setdefault(
            (identifier, price["book"], seen), price | {"game_id": identifier, "observed_at": seen}
        )
        for market in _MARKETS:
            if all(kept[name] is None for name in market):
                kept.update({name: price[name] for name in market})
    return sorted(merged.values(), key=lambda row: (row["observed_at"], row["game_id"], row["book"]))


def _places(merge: Merge) -> dict[tuple[str, str], tuple[str, Row]]:
    """Each row's game. A row that only carries prices goes by the teams and the day, or in a doubleheader the start."""
    places: dict[tuple[str, str], tuple[str, Row]] = {}
    by_day = defaultdict(list)
    for identifier, game in merge.by_id.items():
        places |= {(row["source"], row["entry"]): (identifier, row) for row in game.rows}
        by_day[pair_of(game.best), game.best["date"]].append((identifier, game))
    for row in merge.prices_only:
        that_day = by_day[pair_of(row), row["date"]]
        matches = [identifier for identifier, game in that_day if len(that_day) == 1 or _starts_with(game, row)]
        if len(matches) == 1:
            places[row["source"], row["entry"]] = matches[0], row
    return places


def _starts_with(game: Game, row: Row) -> bool:
    return bool(game.start_time and row["start_time"] and abs(game.start_time - row["start_time"]) < _SAME_START)


def _other_way_round(price: Row) -> Row:
    """Where two sources disagree about who was at home, the odds follow the team."""
    swapped = price | {one: price[other] for pair in _OPPOSITES for one, other in (pair, pair[::-1])}
    if price["quoted_p_home"] is not None:
        swapped["quoted_p_home"] = 1 - price["quoted_p_home"]
    if price["spread"] is not None:
        swapped["spread"] = -price["spread"]
    return swapped
