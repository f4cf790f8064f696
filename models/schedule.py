"""Which regular-season games are still to be played, or why that cannot be known."""

from dataclasses import dataclass
from datetime import date, timedelta
from itertools import permutations

import numpy as np

from seedline.models.columns import Columns
from seedline.models.errors import SeedlineError, some
from seedline.models.games import CANCELLED, POSTPONED, REGULAR, SCHEDULED, STAGES, WEEK, Games, game_ids
from seedline.models.snapshot import Snapshot

GRACE = timedelta(days=3)  # for a result to arrive
LONGEST_BREAK = timedelta(days=15)  # the Super Bowl's fortnight, or an international break
MOST_MAKEUPS = 3
LATE_GAMES_SET_BY = 9  # weeks into the season


@dataclass(frozen=True)
class Upcoming(Columns):
    game_id: np.ndarray
    day: np.ndarray  # NaT if the game has no date yet
    days: np.ndarray  # from as_of, as assumed
    week: np.ndarray  # counted from the week of as_of
    home: np.ndarray
    away: np.ndarray
    neutral: np.ndarray
    fair: np.ndarray  # (game, 3): the posted line, or NaN
    stage: np.ndarray


def is_finished(snapshot: Snapshot) -> bool:
    """Whether every regular-season game has a result, or will never have one."""
    listed, missing = _listed(snapshot)
    return bool(snapshot.games.played[listed].all() and not missing.any())


def overdue(snapshot: Snapshot) -> np.ndarray:
    """The rows of the games that should have a result by now."""
    games, (listed, _) = snapshot.games, _listed(snapshot)
    return listed[((games.status == SCHEDULED) & _is_past_due(snapshot, games.day))[listed]]


def remaining(snapshot: Snapshot) -> tuple[Upcoming, list[str]]:
    """The games left, in the order of play, and notes on what had to be assumed."""
    games, notes = snapshot.games, check_results(snapshot)
    listed, missing = _listed(snapshot)
    unplayed, pairs = games[listed[~games.played[listed]]], _complete(snapshot, listed, missing)
    undated = (unplayed.status == POSTPONED) | _is_past_due(snapshot, unplayed.day)
    if pairs or undated.any():
        if snapshot.postseason_began:
            teams = {*unplayed.home[undated], *unplayed.away[undated], *np.flatnonzero(missing)}
            raise SeedlineError(
                f"The {snapshot.title} postseason has begun, but regular-season results are missing for "
                f"{some(snapshot.teams[team].name for team in sorted(teams))}. Import them, or declare a cancellation."
            )
        if undated.all():
            check_recent(snapshot, "no games are listed after it")
    if pairs:
        notes.append(f"The schedule was completed by the league's rules. Games added: {len(pairs)}.")

    # Undated games come last, except unlisted fixtures, which are spread over what is left of the season.
    today = np.datetime64(snapshot.as_of)
    last_day = max(games.day[listed].max(), today)
    end = max(last_day, snapshot.first_day + WEEK * snapshot.rules.weeks) if snapshot.rules.round_robin else last_day
    added_days = last_day + (end - last_day) * np.linspace(0, 1, len(pairs) + 1)[1:]
    days = np.concatenate([np.where(undated, last_day, np.maximum(unplayed.day, today)), added_days])
    home, away = np.array(pairs, int).reshape(-1, 2).T
    upcoming = Upcoming(
        game_id=np.concatenate([unplayed.game_id, new_game_ids(snapshot, REGULAR, pairs)]),
        day=np.concatenate([np.where(undated, no_dates(1), unplayed.day), no_dates(len(pairs))]),
        days=(days - today).astype(int),
        week=snapshot.week_of(days) - snapshot.week,
        home=np.concatenate([unplayed.home, home]),
        away=np.concatenate([unplayed.away, away]),
        neutral=np.concatenate([unplayed.neutral, np.zeros(len(pairs), bool)]),
        fair=np.concatenate([np.where(undated[:, None], np.nan, unplayed.fair), np.full((len(pairs), 3), np.nan)]),
        stage=np.full(len(days), REGULAR),
    )
    return upcoming[np.argsort(days, kind="stable")], notes


def no_dates(count: int) -> np.ndarray:
    return np.full(count, "NaT", "datetime64[D]")


def new_game_ids(snapshot: Snapshot, stage: int, pairs: list[tuple[int, int]]) -> np.ndarray:
    """The ids that these games, each a home and an away team, will have once a schedule lists them."""
    if not pairs:
        return np.zeros(0, object)
    games = snapshot.games[(snapshot.games.stage == stage) & ((stage == REGULAR) | snapshot.games.played)]
    meetings = [*zip(games.home, games.away, strict=True), *pairs]
    ids = game_ids(
        (STAGES[stage], snapshot.teams[home].team_id, snapshot.teams[away].team_id) for home, away in meetings
    )
    return np.array(ids[len(games) :], object)


def check_recent(snapshot: Snapshot, situation: str) -> None:
    """Where no schedule says that a result is due, refuse a silence longer than any break."""
    last, stoppage = snapshot.games.last_result, snapshot.rules.stoppage
    if last is None or snapshot.as_of - last <= LONGEST_BREAK or (stoppage and last <= stoppage.settled_on):
        return
    raise _stale(snapshot, f"the season is unfinished and {situation}", last + LONGEST_BREAK)


def _stale(snapshot: Snapshot, cause: str, last_usable: date) -> SeedlineError:
    return SeedlineError(
        f"The {snapshot.title} data is stale on {snapshot.as_of}: the last result is of "
        f"{snapshot.games.last_result or 'no date'}, and {cause}. The last usable date is {last_usable}. "
        "Import newer games, or ask for that date."
    )


def check_results(snapshot: Snapshot) -> list[str]:
    late = overdue(snapshot)
    if len(late) > 1:
        listing = some(map(snapshot.describe, late), most=5)
        cause = f"{len(late)} games have neither a result nor a postponement ({listing})"
        raise _stale(snapshot, cause, snapshot.games.day[late[1]].item() + GRACE)
    return [f"{snapshot.describe(game)} has no result, and is treated as postponed." for game in late]


def _is_past_due(snapshot: Snapshot, day: np.ndarray) -> np.ndarray:
    return day < np.datetime64(snapshot.as_of - GRACE)


def _listed(snapshot: Snapshot) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the regular-season games that count, and how many more each team is due."""
    games, rules, size = snapshot.games, snapshot.rules, len(snapshot.teams)
    counts = games.in_table & (games.status != CANCELLED)
    # A cancelled game is not due, but it may have been made up all the same.
    gap = rules.games - games[counts].per_team(size)
    missing = gap - np.clip(gap, 0, games[games.in_table & ~counts].per_team(size))
    for one, other, is_known in snapshot.called_off:
        unplayed = np.flatnonzero(games.between(one, other) & counts & ~games.played)
        if is_known and min(missing[one], missing[other]) > 0:
            missing[[one, other]] -= 1
        elif is_known and len(unplayed):
            counts[unplayed[0]] = False
    if rules.stoppage and counts.sum() == rules.stoppage.games:
        missing[:] = 0
    if rules.makeups_lapse and _has_run_out(snapshot, games[counts], missing):
        counts &= games.played
        missing = np.minimum(missing, 0)
    return np.flatnonzero(counts), missing


def _has_run_out(snapshot: Snapshot, games: Games, missing: np.ndarray) -> bool:
    """Whether the schedule's last day has passed, and all that is left is a few games that were put off."""
    awaited = games.day[games.status == SCHEDULED]
    return bool(
        (games.day <= np.datetime64(snapshot.as_of)).all()
        and len(awaited) <= 1
        and _is_past_due(snapshot, awaited).all()
        and np.maximum(missing, 0).sum() <= 2 * MOST_MAKEUPS
    )


def _complete(snapshot: Snapshot, listed: np.ndarray, missing: np.ndarray) -> list[tuple[int, int]]:
    """The home and away team of each game that the rules call for and the schedule lacks."""
    rules, teams, games = snapshot.rules, snapshot.teams, snapshot.games[listed]
    if len(teams) != rules.size:
        raise SeedlineError(
            f"{snapshot.title} has {rules.size} teams, but its stored games name {len(teams)}: "
            f"{', '.join(team.name for team in teams)}. Import the rest of the schedule."
        )
    if not missing.any():
        return []
    pairs: list[tuple[int, int]] = []
    if missing.min() >= 0 and not rules.stoppage:
        pairs = _unlisted_fixtures(snapshot) if rules.round_robin else _makeups(snapshot, listed, missing)
    if (np.bincount(np.array(pairs, int).ravel(), minlength=len(teams)) != missing).any():
        have = games.per_team(len(teams))
        wrong = np.flatnonzero(missing)
        counts = (f"{teams[team].name} {have[team]}" for team in wrong[np.argsort(-abs(missing[wrong]), kind="stable")])
        due = f"{rules.stoppage.games} games in all" if rules.stoppage else f"{rules.games} games a team"
        raise SeedlineError(
            f"The stored {snapshot.title} schedule is {'short' if missing.max() > 0 else 'too long'}, and the rules "
            f"cannot mend it. The season has {due}, but these teams have: {some(counts, len(teams), ', ')}. "
            "Import the whole schedule, unplayed games included, or undo a wrong import."
        )
    return pairs


def _unlisted_fixtures(snapshot: Snapshot) -> list[tuple[int, int]]:
    size, games = len(snapshot.teams), snapshot.games[snapshot.games.in_table]
    due = np.full((size, size), snapshot.rules.games // (2 * (size - 1)))
    np.subtract.at(due, (games.home, games.away), 1)
    pairs = [pair for pair in permutations(range(size), 2) for _ in range(due[pair])]
    return sorted(pairs, key=lambda pair: (pair[1] - pair[0]) % size)  # in rounds


def _makeups(snapshot: Snapshot, listed: np.ndarray, missing: np.ndarray) -> list[tuple[int, int]]:
    teams, missing = snapshot.teams, missing.copy()
    hosted = np.bincount(snapshot.games.home[listed], minlength=len(teams))
    pairs = []

    def add(one: int, other: int) -> None:
        home, away = sorted((one, other), key=lambda team: hosted[team])
        pairs.append((home, away))
        hosted[home] += 1
        missing[[home, away]] -= 1

    # A schedule as it was played lacks the games that were cancelled later.
    for one, other, is_known in snapshot.called_off:
        if not is_known and min(missing[one], missing[other]) > 0:
            add(one, other)
    late_games = snapshot.rules.late_games * (snapshot.week_of(snapshot.as_of) < LATE_GAMES_SET_BY)
    beyond = np.maximum(missing - late_games, 0)
    # Beyond the late games, the opponents must be certain: one team is in every missing game.
    if beyond.sum() > 2 * MOST_MAKEUPS or (not late_games and 2 * beyond.max() != beyond.sum()):
        return pairs
    while np.count_nonzero(missing) > 1:
        one = int(missing.argmax())
        other = max(
            (team for team in np.flatnonzero(missing).tolist() if team != one),
            key=lambda team: (
                missing[team],
                teams[team].conference == teams[one].conference,
                abs(hosted[team] - hosted[one]),
            ),
        )
        add(one, other)
    return pairs
