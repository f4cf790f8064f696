"""Real seasons replayed against their own outcome, for the tests and benchmarks/clinching.py."""

from collections import Counter
from dataclasses import replace
from datetime import timedelta

import numpy as np

from seedline.models.clinching import proofs
from seedline.models.events import events_of
from seedline.models.forecast import Situation
from seedline.models.schedule import is_finished
from seedline.models.snapshot import known_on
from seedline.tasks.seasons import load_season
from seedline.warehouse.tables import GAMES

DECIDED_BY_THE_TABLE = {"win_division", "bye", "relegated", "relegation_playoff", "champions_league", "libertadores"}


def finished_seasons(workspace, league):
    for year in workspace.warehouse.reader().seasons(GAMES, league):
        season = load_season(workspace, workspace.league(league), year)
        if season.games.played.any() and is_finished(known_on(season, season.games.last_result)):
            yield season


def replayed(season, days_before_the_end=None):
    """Counts of the flags, those contradicted, and those missing once the table is final. By default, of every day."""
    last, counts = season.games.last_result, Counter()
    # Deductions after the last game are nobody's to foresee.
    season = replace(season, league=replace(season.league, rulings=season.rulings.known(season.year, last)))
    final = Situation(known_on(season, last))
    events, games = events_of(final.standings.format), final.snapshot.games
    table_ends = games.day[games.in_table | games.is_decider].max().item()
    if days_before_the_end is None:
        days_before_the_end = range((table_ends - last).days, (table_ends - games.day.min().item()).days + 1)
    for day in {min(table_ends - timedelta(days=days), last) for days in (0, *days_before_the_end)}:
        if any(day < ruling for ruling in season.rulings.dates if season.rulings.deductions):
            continue
        for name, (is_clinched, is_eliminated) in proofs(Situation(known_on(season, day))).items():
            if name == "first_pick":
                continue  # the draft is not among the stored results
            happened = events[name].holds(final.bracket.facts[events[name].fact])
            counts["flags"] += int((is_clinched | is_eliminated).sum()) * (day < table_ends)
            counts["contradicted"] += int((is_clinched & ~happened).sum() + (is_eliminated & happened).sum())
            is_playin = (
                np.isin(final.bracket.facts[events["make_playin"].fact], 1) if "make_playin" in events else False
            )
            is_due = name in DECIDED_BY_THE_TABLE or (name == "make_playoffs" and not season.rules.stoppage)
            if day == table_ends and (is_due or (name == "win_title" and not season.rules.rounds)):
                counts["missing"] += int(
                    (~(is_clinched | is_eliminated | (is_playin & (name == "make_playoffs")))).sum()
                )
    return counts
