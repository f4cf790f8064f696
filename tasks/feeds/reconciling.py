"""Sets a feed's new rows beside its stored ones. An answer can add and correct, but its silence deletes nothing."""

from collections import Counter
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from seedline.models.errors import some
from seedline.models.league import League
from seedline.models.odds import QUOTES
from seedline.models.schedule import MOST_MAKEUPS
from seedline.tasks.feeds.listings import FeedError
from seedline.tasks.merging.listed import Row, pair_of

MOST_VANISHED = 2  # games that a sound answer may lack
MOST_CORRECTED = 10  # results that it may change at once
_RESULT = ("home_score", "away_score")
_WORD = ("date", "status", "home_id", "away_id", *_RESULT, "decided")


class Held(NamedTuple):
    """One feed's rows of a season, without the columns that they share."""

    games: list[Row]
    prices: list[Row]


def shortfall(league: League, year: int, stored: list[Row], fresh: list[Row], *, is_schedule: bool) -> str | None:
    """Why an answer seems incomplete. Raises if it is not to be believed at all."""
    results = {row["entry"]: row for row in fresh if row["status"] == "played"}
    had = [row for row in stored if row["status"] == "played"]
    corrected = [old for old in had if any(old[name] != results.get(old["entry"], old)[name] for name in _RESULT)]
    if len(corrected) > MOST_CORRECTED:
        raise FeedError(f"Its answer would change {len(corrected)} stored results.")
    if is_schedule and not fresh:
        return "It lists no games"
    slots = set(map(_slot, results.values()))
    if (lost := sum(old["entry"] not in results and _slot(old) not in slots for old in had)) > MOST_VANISHED:
        return f"Its answer lacks {lost} of the {len(had)} results that it gave before"
    regular = [row for row in fresh if row["stage"] == "regular"]
    before = sum(row["stage"] == "regular" and row["status"] != "postponed" for row in stored)
    if len(regular) < before - MOST_VANISHED:
        return f"It lists {len(regular)} regular-season games, where it had {before}"
    rules = league.rules(year)
    if not is_schedule or rules.round_robin:  # whose unlisted fixtures follow from the rules
        return None
    if rules.stoppage:
        return (
            f"It lists {len(regular)} of {rules.stoppage.games} games" if len(regular) < rules.stoppage.games else None
        )
    counts = Counter(row[side] for row in regular for side in ("home_id", "away_id"))
    teams = league.teams(year)
    is_short = len(regular) < rules.size * (rules.games - rules.late_games) // 2 - 2 * MOST_MAKEUPS
    fewest = [f"{team.name} {counts[team.team_id]}" for team in sorted(teams, key=lambda team: counts[team.team_id])]
    return (
        f"Its schedule is short of {rules.games} games a team: {some(fewest[:3], separator=', ')}" if is_short else None
    )


def reconciled(stored: Held, fresh: list[Row], now: datetime, *, is_whole: bool) -> Held:
    before, rows, added = {row["entry"]: row for row in stored.games}, [], []
    for row in map(dict, fresh):
        old = before.pop(row["entry"], None)
        if (
            old
            and old["status"] == "played"
            and row["status"] != "played"
            and (row["status"] == "scheduled" or not is_whole)
        ):
            rows.append(old)
            continue
        if old is None and stored.games and is_whole and not row["first_date"] and row["stage"] == "regular":
            added.append(row)
        row["first_date"] = row["first_date"] or (old["first_date"] if old else row["date"])
        row["changed_at"] = old["changed_at"] if old and all(old[name] == row[name] for name in _WORD) else now
        rows.append(row)

    slots, renamed = {_slot(row): row for row in rows if row["status"]}, {}
    for entry, old in before.items():
        successor = slots.get(_slot(old)) if old["status"] in ("scheduled", "played") else None
        if successor and (old["status"] == "scheduled" or successor["status"] == "played"):
            renamed[entry], successor["first_date"] = successor["entry"], old["first_date"]
            added = [row for row in added if row is not successor]
        elif old["status"] != "scheduled" or not is_whole:
            rows.append(old)
        elif old["stage"] == "regular":  # taken off the schedule; a playoff game that goes was never needed
            rows.append(old | {"status": "postponed", "changed_at": now})
    _link_makeups(rows, added)

    prices = [price | {"entry": renamed.get(price["entry"], price["entry"])} for price in stored.prices]
    entries = {row["entry"] for row in rows}
    return Held(
        sorted(rows, key=lambda row: (row["date"], row["entry"])),
        [price for price in prices if price["entry"] in entries],
    )


def stood_down(stored: Held) -> Held:
    """What is left of a fallback once the usual feed is back, since its schedule would only go stale."""
    priced = {price["entry"] for price in stored.prices}
    games = [row for row in stored.games if row["status"] == "played" or row["entry"] in priced]
    return Held([row if row["status"] == "played" else row | {"status": None} for row in games], stored.prices)


def _slot(row: Row) -> tuple:
    return pair_of(row), row["date"], row["game_number"] or 1


def _link_makeups(rows: list[Row], added: list[Row]) -> None:
    """A game that turns up between two teams that are owed one is its make-up."""
    owed = Counter((pair_of(row), row["first_date"]) for row in rows if row["status"] == "postponed")
    owed -= Counter((pair_of(row), row["first_date"]) for row in rows if row["first_date"] != row["date"])
    for row in sorted(added, key=lambda row: row["date"]):
        if debt := next((debt for debt in sorted(+owed, key=lambda debt: debt[1]) if debt[0] == pair_of(row)), None):
            row["first_date"] = debt[1]
            owed[debt] -= 1


def with_prices(league: League, stored: Held, fresh: list[Row]) -> Held:
    """A game's new closing prices replace its old ones. A line is kept when it moves, and once a day."""
    closed = {price["entry"] for price in fresh if price["observed_at"] is None}
    kept = [price for price in stored.prices if price["observed_at"] or price["entry"] not in closed]
    unique = {(price["entry"], price["book"], price["observed_at"]): price for price in kept + fresh}

    def order(price: Row) -> tuple:
        return price["entry"], price["book"], price["observed_at"] is None, price["observed_at"]

    def line(price: Row) -> tuple:
        day = price["observed_at"] and league.day_of(price["observed_at"])
        return price["entry"], price["book"], day, [price[name] for name in QUOTES]

    return Held(stored.games, [next(same) for _, same in groupby(sorted(unique.values(), key=order), line)])
