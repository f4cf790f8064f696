"""Plays out the rest of a season many times, and counts what happened."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from seedline.models.engine import state
from seedline.models.engine.chance import cell_of
from seedline.models.engine.kernel import COUNTS, LEAGUE_DRAW, TEAM_DRAW, play_seasons
from seedline.models.engine.packing import pack
from seedline.models.events import Event, events_of, headline_events
from seedline.models.forecast import Situation
from seedline.models.games import REGULAR
from seedline.models.odds import home_edge
from seedline.models.outlook import FormOutlook, Outlook, ScoreOutlook
from seedline.models.score_tables import ScoreTables
from seedline.models.scoring import EDGES, Outcomes
from seedline.models.snapshot import results_of

_BATCH = 5_000  # a thread's seasons between chances to notice Ctrl-C, and whose logs are in memory at once
_SDS_PER_WIN = 1.6  # how far apart the margins of a win and a loss lie on average, as two halves of a Normal


class Leverage(NamedTuple):
    rows: np.ndarray  # of the situation's games
    events: list[str]
    results: np.ndarray  # (game, result): seasons
    times: np.ndarray  # (game, result, event, team)


class Simulated(NamedTuple):
    """How many of the seasons had each outcome. With fixed results, each counts as much as it made those likely."""

    seasons: float
    effective_seasons: float
    games: int
    events: dict[str, np.ndarray]  # each (team,)
    places: np.ndarray  # (team, place in its seeding group)
    results: np.ndarray  # (team, result): games, over all the seasons
    totals: np.ndarray  # (team, wins or points before deductions, made the playoffs)
    picks: np.ndarray  # (team, pick - 1); no columns without a draft
    leverage: Leverage


def simulate(
    situation: Situation,
    outlook: Outlook,
    seasons: int,
    random_seed: int,
    threads: int = 1,
    fixed: dict[int, int] | None = None,
) -> Simulated:
    """`fixed` gives rows of the situation's games a result. Without it, the coming week's games get their leverage."""
    snapshot, format_, size = situation.snapshot, situation.standings.format, len(situation.snapshot.teams)
    packed = pack(snapshot, format_, situation.upcoming).view(np.ndarray).view(state.STATE)
    watched, headlines = situation.coming_week[: None if fixed is None else 0], headline_events(format_)
    fixtures = _fixtures(packed[0], situation, outlook, watched, fixed or {})
    teams, leagues = _draws(packed[0], outlook)
    shape = len(situation.upcoming), 2 * int((snapshot.games.in_table & snapshot.games.played).sum())
    copies, counts = [packed.copy() for _ in range(threads)], np.zeros((threads, 1), COUNTS)
    together = np.zeros((threads, len(watched), 3, len(headlines) * size + 1))

    def play(thread: int, first: int, last: int) -> None:
        facts = np.empty((last - first, state.FACTS, size), np.int8)
        results, key = np.empty((last - first, len(watched)), np.int8), np.uint64(random_seed)
        play_seasons(copies[thread], fixtures, *shape, teams, leagues, key, first, counts[thread], facts, results)
        if results.size:
            together[thread] += _together(results, facts, list(headlines.values()))

    play(0, 0, 0)  # compiles, in the thread that Ctrl-C reaches
    with ThreadPoolExecutor(threads) as pool:
        for start in range(0, seasons, _BATCH * threads):
            cuts = np.linspace(start, min(start + _BATCH * threads, seasons), threads + 1).astype(int).tolist()
            list(pool.map(play, range(threads), cuts, cuts[1:]))

    facts, draft, joint = counts["facts"][:, 0, :, :size].sum(axis=0), snapshot.rules.draft, together.sum(axis=0)
    picks = size + bool(draft.lottery and draft.lottery.expansion_place) if draft else 0
    weight, times = counts["seasons"].sum(), joint[..., 1:].reshape(len(watched), 3, len(headlines), size)
    return Simulated(
        seasons=weight,
        effective_seasons=weight**2 / counts["squares"].sum() if counts["squares"].any() else 0,
        games=int(counts["games"].sum()),
        events={name: facts[fact][:, values].sum(axis=1) for name, (fact, values) in events_of(format_).items()},
        places=facts[state.PLACE, :, :size],
        results=counts["results"][:, 0, :size].sum(axis=0),
        totals=counts["total"][:, 0, :size].sum(axis=0),
        picks=facts[state.PICK, :, 1 : picks + 1],
        leverage=Leverage(watched, list(headlines), joint[..., 0], times),
    )


def _together(results: np.ndarray, facts: np.ndarray, events: list[Event]) -> np.ndarray:
    """How often each result of each game came at all, and then with each event of each team."""
    held = np.hstack([np.ones((len(facts), 1)), *(event.holds(facts[:, event.fact]) for event in events)], dtype="f4")
    return np.stack([(results == result).astype(np.float32).T @ held for result in range(3)], axis=1)


def _thresholds(p_home: np.ndarray, p_tie: np.ndarray) -> np.ndarray:
    return (np.stack([p_home, p_home + p_tie], axis=-1) * 2.0**32).clip(0, 2.0**32 - 1).astype(np.uint32)


@cache
def _normals() -> np.ndarray:
    count = 1 << state.NORMAL_BITS
    quantiles = np.array([NormalDist().inv_cdf((step + 0.5) / count) for step in range(count)])
    return quantiles / quantiles.std()


def _draws(s: state.Record, outlook: Outlook) -> tuple[np.ndarray, np.ndarray]:
    teams, leagues = np.zeros(outlook.strengths.shape, TEAM_DRAW), np.zeros(len(outlook.strengths), LEAGUE_DRAW)
    teams["strength"], teams["home_advantage"] = outlook.strengths, outlook.home_advantages
    leagues["gamma_week"], leagues["sigma_week"] = outlook.gamma_week, outlook.sigma_week
    _pack_chances(s, outlook.outcomes)
    if isinstance(outlook, ScoreOutlook):
        teams["pace"] = outlook.paces
        leagues["sigma_pace_week"], leagues["intercept"] = outlook.sigma_pace_week, outlook.intercept
        _pack_scores(s, outlook.tables)
    if isinstance(outlook, FormOutlook):
        teams["form"], leagues["form_kept"] = outlook.forms, np.exp(-7 / outlook.form_days)
        leagues["form_step"] = outlook.sigma_form * np.sqrt(1 - leagues["form_kept"] ** 2)
        margin_sd = outlook.snapshot.league.scoring.margin_sd
        leagues["reaction"], leagues["postseason_home"] = outlook.reaction / margin_sd, outlook.effects[:, 1]
        s["margins"], s["margin_per_win"] = outlook.outcomes.expected(EDGES, away_sign=-1), _SDS_PER_WIN * margin_sd
    return teams, leagues


def _pack_chances(s: state.Record, outcomes: Outcomes) -> None:
    scores, decided = outcomes.scorelines[..., :2], outcomes.scorelines[..., 2]
    s["normals"], s["thresholds"] = _normals(), _thresholds(outcomes.p_home, outcomes.p_tie)
    s["scorelines"] = np.concatenate([scores, results_of(scores, decided)], axis=-1)


def _pack_scores(s: state.Record, tables: ScoreTables) -> None:
    s["plays_scores"], sport = True, s["sport"]
    sport["lowest_log_rate"], sport["cells_per_log_rate"] = tables.log_rates[0], tables.cells_per_log_rate
    sport["scores"], sport["natural"], sport["level_shift"] = tables.quantiles(), tables.natural, tables.level_shift
    sport["thresholds"] = _thresholds(tables.p_home, tables.p_tie)
    for name in ("pace_sd", "overtime", "shootout", "overtime_margin", "overtime_scores"):
        sport[name] = getattr(tables.sport, name)


def _fixtures(
    s: state.Record, situation: Situation, outlook: Outlook, watched: np.ndarray, fixed: dict[int, int]
) -> np.ndarray:
    games = situation.games
    fixtures = np.zeros(len(games), state.FIXTURE)
    fixtures["home"], fixtures["away"], fixtures["week"] = games.home, games.away, games.week
    fixtures["is_hosted"], fixtures["tilt"] = ~games.neutral, outlook.tilts(games)
    fixtures["posted_cell"] = fixtures["fixed"] = -1
    fixtures["fixed"][list(fixed)], fixtures["watched"][watched] = list(fixed.values()), np.arange(len(watched)) + 1
    posted = ~np.isnan(games.fair[:, 0])
    fixtures["posted_cell"][posted] = [cell_of(edge) for edge in home_edge(games.fair[posted])]
    fixtures["posted"][posted] = _thresholds(*outlook.posted_chances(games.fair[posted]).T[:2])
    for row in np.flatnonzero(games.stage != REGULAR):
        stage, pair = games.stage[row], [games.home[row], games.away[row]]
        played = s["series_wins"][stage, pair, pair[::-1]].sum()
        number = played + np.count_nonzero(s["series_games"][stage, *pair])
        s["series_games"][stage, pair, pair[::-1], number], s["has_series_games"] = row + 1, True
    return fixtures
