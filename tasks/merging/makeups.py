"""Joins postponed games to their make-ups, which sources list beside them as if they were other games."""

from collections import Counter, defaultdict
from statistics import median

import numpy as np

from seedline.models.rules import Rules
from seedline.tasks.merging.listed import Game, pair_of


def join_makeups(games: list[Game], rules: Rules) -> list[Game]:
    meetings = defaultdict(list)
    for game in sorted(games, key=lambda game: game.best["date"]):
        meetings[game.stage, pair_of(game.best)].append(game)
    makeups: set[Game] = set()
    joined: dict[Game, Game | None] = {}

    def others(old: Game) -> list[Game]:
        """A make-up can be postponed in its turn, so a game that has been joined to another is still one."""
        pair = meetings[old.stage, pair_of(old.best)]
        return [game for game in pair if game not in makeups and last_of(game) not in (old, None)]

    def last_of(game: Game | None) -> Game | None:
        return last_of(joined[game]) if game in joined else game

    def join(old: Game, new: Game | None) -> None:
        joined[old] = new
        if new and (last := last_of(new)):
            makeups.add(new)
            last.rows += old.rows

    postponed = [game for group in meetings.values() for game in group if game.is_postponed]
    for old in postponed:
        if new := next((new for new in others(old) if _says_so(old, new)), None):
            join(old, new)
    waiting = [game for game in postponed if game not in joined and game.stage == "regular"]
    live = [game for game in games if game.stage == "regular" and not game.is_postponed]
    due = _still_due(waiting, live, rules)
    for old in reversed([game for game in waiting if game not in due]):
        join(old, min(others(old), key=lambda new: _likeness(old, new, rules), default=None))
    return [game for game in games if game not in joined]


def _says_so(old: Game, new: Game) -> bool:
    """Whether a feed has the game as moved from the postponed one's day."""
    days = {old.best["date"], old.first_listed[0]} - {new.best["date"]}
    return any(row["first_date"] in days for row in new.rows)


def _likeness(old: Game, new: Game, rules: Rules) -> tuple:
    """Least for the likeliest make-up: the id that a feed issued last, or else the next meeting."""
    is_turned = new.pairing != old.pairing
    ids = [
        int(row["entry"])
        for row in new.rows
        if row["changed_at"] and row["entry"].isdigit() and row["source"] in old.sources
    ]
    gap = new.best["date"] - old.best["date"]
    return is_turned and rules.round_robin, -max(ids, default=0), is_turned, gap.days < 0, abs(gap)


def _still_due(postponed: list[Game], live: list[Game], rules: Rules) -> list[Game]:
    """Those that have no make-up yet: as many as the teams have room for, and the most recent if there is a choice."""
    if rules.round_robin:
        hosted = Counter(game.pairing for game in live)
        due = []
        for game in reversed(postponed):
            hosted[game.pairing] += 1
            due += [game] if hosted[game.pairing] <= rules.games // (2 * (rules.size - 1)) else []
        return due
    listed = Counter(team for game in live for team in game.pairing[1:])
    # Until its Cup's group stage ends, the NBA lists two games fewer.
    is_early = listed and median(listed.values()) <= rules.games - rules.late_games
    length = rules.games - (rules.late_games if is_early else 0)
    fitting = [game for game in postponed if all(listed[team] < length for team in game.pairing[1:])]
    wanted = Counter(team for game in fitting for team in game.pairing[1:])
    if all(listed[team] + count <= length for team, count in wanted.items()):
        return fitting
    from scipy.optimize import milp  # slow to load, and seldom needed

    fitting.sort(key=lambda game: game.best["date"])
    plays = np.array([[team in game.pairing[1:] for game in fitting] for team in wanted], float)
    worth = 1 + np.arange(len(fitting)) / len(fitting) ** 2
    room = [length - listed[team] for team in wanted]
    chosen = milp(-worth, integrality=1, bounds=(0, 1), constraints=(plays, 0, room), options={"mip_rel_gap": 0}).x
    return [game for game, share in zip(fitting, chosen, strict=True) if share > 0.5]
