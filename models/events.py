"""A season's outcomes, each as the values that one fact about a team must take."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from seedline.models.engine.state import (
    DIVISION_RANK,
    FINISH,
    FIRST_ROUND,
    IS_BEST,
    IS_WORST,
    PICK,
    PLACE,
    PLAYED_IN,
    TEAMS,
)
from seedline.models.format import Format

_LAST_TEAMS = {8: "make_quarterfinal", 4: "make_semifinal", 2: "make_final"}


class Event(NamedTuple):
    fact: int
    values: Sequence[int]

    def holds(self, values: np.ndarray) -> np.ndarray:
        return np.isin(np.arange(TEAMS + 1), self.values).take(values)


def events_of(format_: Format) -> dict[str, Event]:
    rules, events = format_.rules, {}

    def reaching(finish: int) -> Event:
        return Event(FINISH, range(finish, TEAMS))

    if fields := format_.playoff_fields:
        events["make_playoffs"] = reaching(FIRST_ROUND)
        for finish, left in enumerate(fields, FIRST_ROUND):
            if left in _LAST_TEAMS:
                events[_LAST_TEAMS[left]] = reaching(finish)
        events["win_title"] = reaching(FIRST_ROUND + len(fields))
        first = rules.playoff_rounds[0]
        playing = {place - 1 for pair in first.pairs for place in pair}
        if (byes := [place for place in range(max(playing)) if place not in playing]) and not first.league_wide:
            events["bye"] = Event(PLACE, byes)
    if any(round_.playin and not round_.round_robin for round_ in rules.rounds):
        events["make_playin"] = Event(PLAYED_IN, [1])
    if format_.has_divisions:
        events["win_division"] = Event(DIVISION_RANK, [1])
    events |= {"best_record": Event(IS_BEST, [1]), "worst_record": Event(IS_WORST, [1])}
    if rules.draft:
        events["first_pick"] = Event(PICK, [1])
    if not fields and format_.groups == 1:
        events["win_title"] = Event(PLACE, [0])
    return events | {name: Event(PLACE, range(first - 1, last)) for name, (first, last) in rules.places.items()}


def headline_events(format_: Format) -> dict[str, Event]:
    """Those that a desk follows game by game."""
    wanted = "make_playoffs", "win_division", "win_title", *format_.rules.places
    return {name: event for name, event in events_of(format_).items() if name in wanted}
