"""The odds again under some suppositions, from the stored draws and the same random numbers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from seedline.models.errors import SeedlineError
from seedline.models.forecast import Situation
from seedline.models.format import Format
from seedline.models.games import REGULAR
from seedline.models.league import League
from seedline.models.outlook import outlook_from
from seedline.models.scoring import AWAY_WIN, HOME_WIN, TIE
from seedline.models.simulation import Simulated, simulate
from seedline.tasks.compute import cache_kernels
from seedline.tasks.outputs import event_columns
from seedline.tasks.posteriors import Posteriors
from seedline.tasks.readers import cells
from seedline.tasks.settings import explained

Row = dict[str, Any]

FEWEST_SEASONS = 100  # effective ones
BIGGEST_SHIFT = 5.0
_BY_TEAMS = re.compile(
    r"(.+?)\s+(beats?|loses? to|draws?(?: with)?|ties?(?: with)?)\s+(.+?)(?:\s+on\s+(.*\d.*))?", re.I
)
_BY_ID = re.compile(r"(\S+:\d+)\s*=\s*(home|draw|away)", re.I)
_FORMAT = ("seeds", "seeded_by", "rounds", "deciders", "places", "draft", "points", "rank_by", "counts")
_TIEBREAKS = ("tiebreak", "division_tiebreak", "league_tiebreak")


class Suppositions(NamedTuple):
    results: Sequence[str] = ()
    wins_out: Sequence[str] = ()
    loses_out: Sequence[str] = ()
    shifts: Sequence[str] = ()
    rules: str | None = None


def what_if(known: Posteriors, supposed: Suppositions, simulations: int, random_seed: int | None) -> list[Row]:
    """A row for each team and event. One that only one of two formats has is null under the other."""
    if not any(supposed):
        raise SeedlineError('Suppose something, such as --result "A beat B", --wins-out A, --shift A=0.2 or --rules.')
    settings, snapshot, real = known.workspace.settings, known.snapshot, Situation(known.snapshot)
    other = _under_rules(known, supposed.rules) if supposed.rules else real
    fixed, shift = _fixed(known, other, supposed), _shift(known, supposed.shifts)
    outlook = outlook_from(known.draws()[0], snapshot)
    options = simulations, known.random_seed if random_seed is None else random_seed, settings.threads
    cache_kernels(settings.cache)
    before, after = simulate(real, outlook, *options, {}), simulate(other, outlook.shifted(shift), *options, fixed)
    if fixed and after.effective_seasons < min(FEWEST_SEASONS, simulations / 2):
        raise SeedlineError(
            f"These results are so unlikely that {simulations:,} simulated seasons are worth only "
            f"{after.effective_seasons:.0f}. Fix fewer games, or raise --simulations."
        )
    old, new = _by_team_and_event(real, before), _by_team_and_event(other, after)
    about = {"league": snapshot.league.name, "season": snapshot.year, "model": known.model, "as_of": snapshot.as_of}
    rows = []
    for team, event in old | new:
        was, now = old.get((team, event), {}), new.get((team, event), {})
        change = now["probability"] - was["probability"] if was and now else None
        odds = {"before": was.get("probability"), "after": now.get("probability"), "change": change}
        proved = {"was_settled": was.get("is_settled"), "is_settled": now.get("is_settled")}
        rows.append(about | {"team": team, "event": event} | odds | {"mc_error": now.get("mc_error")} | proved)
    return rows


def _by_team_and_event(situation: Situation, simulated: Simulated) -> dict[tuple[str, str], Row]:
    columns = {name: values.tolist() for name, values in event_columns(situation, simulated).items()}
    rows = (dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True))
    return {(row["team"], row["event"]): row for row in rows}


def _fixed(known: Posteriors, situation: Situation, supposed: Suppositions) -> dict[int, int]:
    games, fixed = situation.games, dict[int, int]()

    def fix(row: int, result: int) -> None:
        if result == TIE and (games.stage[row] != REGULAR or not known.season.league.scoring.tie_share):
            raise SeedlineError(f"{games.game_id[row]} cannot end level.")
        if fixed.setdefault(row, result) != result:
            raise SeedlineError(f"{games.game_id[row]} is given two different results.")

    for text in supposed.results:
        fix(*_result(known, situation, text.strip(), fixed))
    for names, at_home, away in ((supposed.wins_out, HOME_WIN, AWAY_WIN), (supposed.loses_out, AWAY_WIN, HOME_WIN)):
        for team in map(known.season.find, names):
            left = np.flatnonzero(((games.home == team) | (games.away == team)) & (games.stage == REGULAR))
            if not len(left):
                raise SeedlineError(f"{known.season.teams[team].name} has no regular-season game left.")
            for row in left.tolist():
                fix(row, at_home if games.home[row] == team else away)
    return fixed


def _result(known: Posteriors, situation: Situation, text: str, fixed: dict[int, int]) -> tuple[int, int]:
    """By teams, it is their next meeting that has no result yet."""
    games, result = situation.games, None
    if match := _BY_ID.fullmatch(text):
        rows = np.flatnonzero([game.lower() == match[1].lower() for game in games.game_id])
        result = ["home", "draw", "away"].index(match[2].lower())
    elif match := _BY_TEAMS.fullmatch(text):
        sides, verb = [known.season.find(match[1]), known.season.find(match[3])], match[2][0].lower()
        is_meant = np.isin(games.home, sides) & np.isin(games.away, sides)
        if match[4]:
            with explained(f"The date in {text!r}"):
                is_meant &= games.day == np.datetime64(cells.Dates([match[4]]).read(match[4], "UTC"))
        rows = np.array([row for row in np.flatnonzero(is_meant) if row not in fixed])
    else:
        raise SeedlineError(
            f'{text!r} is not a result. Write "A beat B", "A draw B", either with "on 2018-04-07", or GAME_ID=home.'
        )
    if not len(rows):
        raise SeedlineError(
            f"{text!r} names no game that is still to be played after {known.snapshot.as_of}. "
            "The table game_probabilities lists those."
        )
    if result is None:
        result = TIE if verb in "dt" else HOME_WIN if games.home[rows[0]] == sides[verb == "l"] else AWAY_WIN
    return int(rows[0]), result


def _shift(known: Posteriors, shifts: Sequence[str]) -> np.ndarray:
    by_team = np.zeros(len(known.season.teams))
    for text in shifts:
        team, _, amount = text.rpartition("=")
        try:
            log_odds = cells.number(amount)
        except ValueError:
            log_odds = np.nan
        if not (team and abs(log_odds) <= BIGGEST_SHIFT):
            raise SeedlineError(f"{text!r} is not a shift. Write TEAM=-0.2, with at most {BIGGEST_SHIFT:g} log-odds.")
        by_team[known.season.find(team)] += log_odds
    return by_team


def _under_rules(known: Posteriors, rules: str) -> Situation:
    """The real postseason was played under the real format, so it is left out."""
    snapshot, league = known.snapshot, _league_with(known, rules)
    teams = league.teams(snapshot.year, snapshot.teams)
    with explained(f"The format of {rules} does not fit {snapshot.title}"):
        if [team.team_id for team in teams] != [team.team_id for team in snapshot.teams]:
            raise ValueError("it has other teams")
        Format(league.rules(snapshot.year), teams).check()
    return Situation(replace(snapshot, league=league, teams=teams, games=snapshot.games[snapshot.games.in_table]))


def _league_with(known: Posteriors, rules: str) -> League:
    league, year = known.snapshot.league, known.snapshot.year
    if rules.lower() in known.workspace.leagues or not rules[0].isdigit():
        if (declared := known.workspace.league(rules)).stored_as != league.stored_as:
            raise SeedlineError(f"{declared.name} is no format of {league.name}. Give a season, or declare one.")
        return declared
    with explained(f"--rules {rules}"):
        then = league.rules(cells.season(rules))
    borrowed = replace(league.rules(year), **{name: getattr(then, name) for name in (*_FORMAT, *_TIEBREAKS)})
    return replace(league, eras={year: borrowed}, games_from=league.stored_as)
