"""Lays a forecast out as the columns of the warehouse's tables."""

from typing import Any

import numpy as np
import pyarrow as pa

from seedline.models.engine.state import FIRST_ROUND
from seedline.models.fit import Fit
from seedline.models.forecast import Posterior, Situation
from seedline.models.games import REGULAR, WEEK
from seedline.models.outlook import Outlook, beats_average
from seedline.models.simulation import Event, Simulated
from seedline.models.snapshot import LOSS, OVERTIME_LOSS, TIED
from seedline.warehouse import tables
from seedline.warehouse.schema import Table

Columns = dict[str, Any]


def _summary(draws: np.ndarray) -> Columns:
    """Over the first axis."""
    q05, q95 = np.quantile(draws, [0.05, 0.95], axis=0)
    return {
        "mean": draws.mean(axis=0, dtype=float),
        "sd": draws.std(axis=0, ddof=1, dtype=float),
        "q05": q05,
        "q95": q95,
    }


def _lists(rows: np.ndarray) -> pa.ListArray:
    return pa.ListArray.from_arrays(np.arange(0, rows.size + 1, rows.shape[1], dtype=np.int32), rows.ravel())


def _names(situation: Situation) -> np.ndarray:
    return np.array([team.name for team in situation.snapshot.teams], object)


def _parameters(draws: dict[str, np.ndarray], names: np.ndarray) -> Columns:
    league = {name: draws[name] for name in tables.PARAMETER_NAMES if name in draws}
    by_team: dict[str, np.ndarray] = {name: draws[name] for name in ("attack", "defence") if name in draws}
    if (homes := draws.get("home_advantages")) is not None:
        by_team |= {"home_advantage": homes, "home_edge": homes - draws["home_advantage"][:, None]}
    return _summary(np.column_stack([*league.values(), *by_team.values()])) | {
        "parameter": [*league, *np.repeat(list(by_team), len(names)).tolist()],
        "team": [None] * len(league) + [*names] * len(by_team),
    }


def _draws(fit: Fit, draws: dict[str, np.ndarray]) -> Columns:
    count, anchor = fit.diagnostics.draws, fit.anchor._asdict() if fit.anchor else {}
    columns = {name: values if values.ndim == 1 else _lists(values) for name, values in (draws | anchor).items()}
    numbers = {"draw": np.arange(count), "chain": np.arange(count) * fit.diagnostics.chains // count}
    return {name: pa.nulls(count) for name in tables.DRAWS.schema.names} | columns | numbers


def fit_columns(situation: Situation, posterior: Posterior, outlook: Outlook) -> dict[Table, Columns]:
    names, draws, paths = _names(situation), posterior.draws(), posterior.paths["strengths"]
    now, size, per_game = draws["strengths"], len(names), outlook.per_game()
    strengths, absent = _summary(now), [None] * size
    week, team = np.indices(paths.shape[1:]).reshape(2, -1)
    one, other = np.nonzero(~np.eye(size, dtype=bool))
    ahead = (now[:, :, None] > now[:, None, :]).mean(axis=0)
    return {
        tables.DRAWS: _draws(posterior.fit, draws),
        tables.PARAMETERS: _parameters(draws, names),
        tables.STRENGTHS: {
            **strengths,
            "team": names,
            "rank": (-strengths["mean"]).argsort().argsort() + 1,
            "p_beat_average": beats_average(now.astype(float)),
            "home_advantage": outlook.home_advantages.mean(axis=0),
            **{
                name: draws[name].mean(axis=0, dtype=float) if name in draws else absent
                for name in ("attack", "defence")
            },
            **{f"{name}_per_game": per_game.get(name, absent) for name in ("home_advantage", "attack", "defence")},
        },
        tables.STRENGTH_PATHS: {
            "week": week + 1,
            "team": names[team],
            "week_start": situation.snapshot.first_day + WEEK * week,
            "mean": paths.mean(axis=0, dtype=float).ravel(),
            "sd": paths.std(axis=0, ddof=1, dtype=float).ravel(),
        },
        tables.STRENGTH_COMPARISONS: {
            "team": names[one],
            "opponent": names[other],
            "p_stronger": (0.5 + (ahead - ahead.T) / 2)[one, other],
        },
        tables.GAME_PROBABILITIES: _games(situation, outlook),
    }


def _games(situation: Situation, outlook: Outlook) -> Columns:
    names, games = _names(situation), situation.upcoming + situation.postseason_games()
    chances = outlook.game_chances(games)
    chances[len(situation.upcoming) :] @= [[1, 0, 0], [0.5, 0, 0.5], [0, 0, 1]]  # postseason games never end level
    return {
        "game_id": games.game_id,
        "date": games.day,
        "home": names[games.home],
        "away": names[games.away],
        **dict(zip(("p_home", "p_draw", "p_away"), chances.clip(0, 1).T, strict=True)),
    }


def simulation_columns(situation: Situation, simulated: Simulated) -> dict[Table, Columns]:
    names, seasons = _names(situation), simulated.seasons
    team, pick = np.indices(simulated.picks.shape).reshape(2, -1)
    probability = np.concatenate([event.times for event in simulated.events.values()]) / seasons
    return {
        tables.PLAYOFF_PROBABILITIES: {
            "team": np.tile(names, len(simulated.events)),
            "event": np.repeat(np.array(list(simulated.events), object), len(names)),
            "probability": probability,
            "mc_error": np.sqrt(probability * (1 - probability) / seasons),
            "is_settled": np.concatenate([_is_settled(situation, *item) for item in simulated.events.items()])
            & (probability % 1 == 0),
        },
        tables.SEED_PROBABILITIES: _seeds(situation, simulated),
        tables.DRAFT_PROBABILITIES: {
            "team": names[team],
            "pick": pick + 1,
            "probability": simulated.picks.ravel() / seasons,
        },
        **_records(situation, simulated),
    }


def _is_settled(situation: Situation, name: str, event: Event) -> np.ndarray:
    """Facts that follow from the final table and the bracket. Clinching before then is not worked out."""
    bracket = situation.bracket
    if event.finish is not None:
        return bracket.is_seeded & ((bracket.finish >= event.finish) | ~bracket.is_open)
    settled, draft = np.full(len(bracket.finish), bracket.is_seeded), situation.snapshot.rules.draft
    if name == "first_pick" and draft and draft.lottery:
        return settled & (bracket.finish >= FIRST_ROUND) & (not draft.playin_tiers)
    return settled


def _seeds(situation: Situation, simulated: Simulated) -> Columns:
    format_, rows = situation.standings.format, []
    for team, by_place in zip(situation.snapshot.teams, simulated.places, strict=True):
        group_size = int((format_.group == format_.group[situation.snapshot.teams.index(team)]).sum())
        seeds = [format_.seed_at(place) for place in range(group_size)]
        for seed in sorted(set(seeds)):
            count = by_place[:group_size][[each == seed for each in seeds]].sum()
            rows.append((team.name, seed.number, seed.label, format_.seed_group(team, seed), count / simulated.seasons))
    return dict(zip(("team", "seed", "seed_label", "seed_group", "probability"), zip(*rows, strict=True), strict=True))


def _records(situation: Situation, simulated: Simulated) -> dict[Table, Columns]:
    names, table, rules = _names(situation), situation.standings.table, situation.snapshot.rules
    games = situation.snapshot.games
    # The engine's totals leave out deductions, and a game 163, which the league prints in the record.
    results = simulated.results / simulated.seasons
    deciders = games[games.played & games.is_decider & (games.stage == REGULAR)]
    extra = np.zeros(results.shape, int)
    np.add.at(extra, (np.column_stack([deciders.home, deciders.away]), deciders.results), 1)
    results = results + extra
    shift = -np.array(table["deduction"]) if rules.counts == "points" else extra[:, :TIED].sum(axis=1)

    reached = simulated.totals.sum(axis=2)
    team, total = np.nonzero(reached)
    apart = results[:, OVERTIME_LOSS] * (rules.points.overtime_loss is not None)
    mean_total = reached @ np.arange(reached.shape[1]) / simulated.seasons + shift
    return {
        tables.RECORD_PROBABILITIES: {
            "team": names[team],
            "total": total + shift[team],
            "probability": reached[team, total] / simulated.seasons,
            "p_playoffs_given_total": simulated.totals[team, total, 1] / reached[team, total]
            if rules.rounds
            else [None] * len(team),
        },
        tables.PROJECTED_RECORDS: {
            "team": names,
            "wins": results[:, :TIED].sum(axis=1),
            "losses": results[:, LOSS:].sum(axis=1) - apart,
            "ties": results[:, TIED] * rules.points.ties_count,
            "overtime_losses": apart,
            "points": mean_total if rules.counts == "points" else [None] * len(names),
            "simulations": [simulated.seasons] * len(names),
        },
    }
