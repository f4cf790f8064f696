"""Plays out the rest of a season many times, and turns the counts into probabilities."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from seedline.models.engine import state
from seedline.models.engine.chance import cell_of
from seedline.models.engine.kernel import COUNTS, FIXTURE, play_seasons
from seedline.models.engine.packing import pack
from seedline.models.format import Format
from seedline.models.odds import home_edge
from seedline.models.outlook import Outlook, ScoreOutlook
from seedline.models.schedule import Upcoming
from seedline.models.score_tables import ScoreTables
from seedline.models.scoring import Outcomes
from seedline.models.snapshot import Snapshot, results_of

_BATCH = 50_000  # a thread's seasons between chances to notice Ctrl-C
_LAST_TEAMS = {8: "make_quarterfinal", 4: "make_semifinal", 2: "make_final"}


class Event(NamedTuple):
    times: np.ndarray  # (team,)
    finish: int | None = None  # the postseason finish that it stands for, if it is one


class Simulated(NamedTuple):
    """How many of the seasons had each outcome."""

    seasons: int
    games: int
    events: dict[str, Event]
    places: np.ndarray  # (team, place in its seeding group)
    results: np.ndarray  # (team, result): games, over all the seasons
    totals: np.ndarray  # (team, wins or points before deductions, made the playoffs)
    picks: np.ndarray  # (team, pick - 1); no columns without a draft


def simulate(
    snapshot: Snapshot, upcoming: Upcoming, outlook: Outlook, seasons: int, random_seed: int, threads: int = 1
) -> Simulated:
    format_ = Format(snapshot.rules, snapshot.teams)
    packed = pack(snapshot, format_, upcoming).view(np.ndarray).view(state.STATE)
    _pack_chances(packed[0], outlook.outcomes)
    fixtures = _fixtures(upcoming, outlook)
    first_side = 2 * int((snapshot.games.in_table & snapshot.games.played).sum())
    teams, dynamics = np.zeros((*outlook.strengths.shape, 3)), np.zeros((len(outlook.strengths), 4))
    teams[..., 0], teams[..., 1] = outlook.strengths, outlook.home_advantages
    dynamics[:, 0], dynamics[:, 1] = outlook.gamma_week, outlook.sigma_week
    if isinstance(outlook, ScoreOutlook):
        teams[..., 2], dynamics[:, 2], dynamics[:, 3] = outlook.paces, outlook.sigma_pace_week, outlook.intercept
        _pack_scores(packed[0], outlook.tables)
    copies, counts = [packed.copy() for _ in range(threads)], np.zeros((threads, 1), COUNTS)

    def play(thread: int, first: int, last: int) -> None:
        key = np.uint64(random_seed)
        play_seasons(copies[thread], fixtures, first_side, teams, dynamics, key, first, last, counts[thread])

    play(0, 0, 0)  # compiles, in the thread that Ctrl-C reaches
    with ThreadPoolExecutor(threads) as pool:
        for start in range(0, seasons, _BATCH * threads):
            cuts = np.linspace(start, min(start + _BATCH * threads, seasons), threads + 1).astype(int).tolist()
            list(pool.map(play, range(threads), cuts, cuts[1:]))

    size, draft = len(snapshot.teams), snapshot.rules.draft
    total = {name: counts[name][:, 0, :size].sum(axis=0) for name in COUNTS.names or () if name != "games"}
    picks = size + bool(draft.lottery and draft.lottery.expansion_place) if draft else 0
    return Simulated(
        seasons=seasons,
        games=int(counts["games"].sum()),
        events=_events(format_, total),
        places=total["place"][:, :size],
        results=total["results"],
        totals=total["total"],
        picks=total["pick"][:, 1 : picks + 1],
    )


def _thresholds(chances: np.ndarray) -> np.ndarray:
    return np.minimum(chances[..., :2].cumsum(axis=-1) * 2.0**32, 2.0**32 - 1).astype(np.uint32)


@cache
def _normals() -> np.ndarray:
    count = 1 << state.NORMAL_BITS
    quantiles = np.array([NormalDist().inv_cdf((step + 0.5) / count) for step in range(count)])
    return quantiles / quantiles.std()


def _pack_chances(s: state.Record, outcomes: Outcomes) -> None:
    scores, decided = outcomes.scorelines[..., :2], outcomes.scorelines[..., 2]
    s["normals"] = _normals()
    s["thresholds"] = _thresholds(np.column_stack([outcomes.p_home, outcomes.p_tie]))
    s["scorelines"] = np.concatenate([scores, results_of(scores, decided)], axis=-1)


def _pack_scores(s: state.Record, tables: ScoreTables) -> None:
    s["plays_scores"], sport = True, s["sport"]
    sport["lowest_log_rate"], sport["cells_per_log_rate"] = tables.log_rates[0], tables.cells_per_log_rate
    sport["scores"], sport["natural"], sport["level_shift"] = tables.quantiles(), tables.natural, tables.level_shift
    for name in ("pace_sd", "overtime", "shootout", "overtime_margin", "overtime_scores"):
        sport[name] = getattr(tables.sport, name)


def _fixtures(upcoming: Upcoming, outlook: Outlook) -> np.ndarray:
    fixtures = np.zeros(len(upcoming), FIXTURE)
    fixtures["home"], fixtures["away"], fixtures["week"] = upcoming.home, upcoming.away, upcoming.week
    fixtures["is_hosted"], fixtures["posted_cell"] = ~upcoming.neutral, -1
    posted = ~np.isnan(upcoming.fair[:, 0])
    fixtures["posted_cell"][posted] = [cell_of(edge) for edge in home_edge(upcoming.fair[posted])]
    fixtures["posted"][posted] = _thresholds(outlook.posted_chances(upcoming.fair[posted]))
    return fixtures


def _events(format_: Format, total: dict[str, np.ndarray]) -> dict[str, Event]:
    rules, events = format_.rules, {}

    def reaching(finish: int) -> Event:
        return Event(total["finish"][:, finish:].sum(axis=1), finish)

    def placing(places: list[int]) -> Event:
        return Event(total["place"][:, np.array(places) - 1].sum(axis=1))

    if fields := format_.playoff_fields:
        events["make_playoffs"] = reaching(state.FIRST_ROUND)
        for finish, left in enumerate(fields, state.FIRST_ROUND):
            if left in _LAST_TEAMS:
                events[_LAST_TEAMS[left]] = reaching(finish)
        events["win_title"] = reaching(state.FIRST_ROUND + len(fields))
        first = rules.playoff_rounds[0]
        playing = {place for pair in first.pairs for place in pair}
        if (byes := [place for place in range(1, max(playing)) if place not in playing]) and not first.league_wide:
            events["bye"] = placing(byes)
    if any(round_.playin and not round_.round_robin for round_ in rules.rounds):
        events["make_playin"] = Event(total["make_playin"])
    if format_.has_divisions:
        events["win_division"] = Event(total["win_division"])
    events |= {name: Event(total[name]) for name in ("best_record", "worst_record")}
    if rules.draft:
        events["first_pick"] = Event(total["pick"][:, 1])
    if not fields and format_.groups == 1:
        events["win_title"] = placing([1])
    return events | {name: placing(list(range(first, last + 1))) for name, (first, last) in rules.places.items()}
