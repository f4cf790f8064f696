"""Lays a forecast out as the columns of the warehouse's tables."""

from typing import Any

import numpy as np
import pyarrow as pa

from seedline.models.clinching import proofs
from seedline.models.fit import Fit
from seedline.models.forecast import Posterior, Situation
from seedline.models.games import REGULAR, WEEK
from seedline.models.outlook import Outlook, beats_average
from seedline.models.simulation import Leverage, Simulated
from seedline.models.snapshot import LOSS, OVERTIME_LOSS, TIED
from seedline.warehouse import tables
from seedline.warehouse.schema import Table

Columns = dict[str, Any]

_RESULTS = ("p_home", "p_draw", "p_away")


def _summary(draws: np.ndarray) -> Columns:
    """Over the first axis."""
    q05, q95 = np.sort(draws.T)[:, np.rint(np.array([0.05, 0.95]) * (len(draws) - 1)).astype(int)].T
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
    by_team |= {"form": draws["forms"]} if "forms" in draws else {}
    if (homes := draws.get("home_advantages")) is not None:
        by_team |= {"home_advantage": homes, "home_edge": homes - draws["home_advantage"][:, None]}
    return _summary(np.column_stack([*league.values(), *by_team.values()])) | {
        "parameter": [*league, *np.repeat(list(by_team), len(names)).tolist()],
        "team": [None] * len(league) + [*names] * len(by_team),
    }


def _draws(fit: Fit, draws: dict[str, np.ndarray]) -> Columns:
    count = fit.diagnostics.draws
    anchor = {"sampled": fit.anchor.sampled, "log_posterior": fit.anchor.log_posterior} if fit.anchor else {}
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


def _fixtures(situation: Situation, rows: np.ndarray) -> Columns:
    names, games = pa.array(_names(situation)), situation.games
    columns = {"game_id": pa.array(games.game_id, pa.string()), "date": pa.array(games.day, from_pandas=True)}
    columns |= {"home": names.take(games.home), "away": names.take(games.away)}
    return {name: column.take(rows) for name, column in columns.items()}


def _games(situation: Situation, outlook: Outlook) -> Columns:
    games = situation.games
    chances = dict(zip(_RESULTS, outlook.game_chances(games).T, strict=True))
    return _fixtures(situation, np.arange(len(games))) | chances | {"has_line": ~np.isnan(games.fair[:, 0])}


def event_columns(situation: Situation, simulated: Simulated) -> Columns:
    names, proved = _names(situation), proofs(situation).values()
    probability = (np.concatenate(list(simulated.events.values())) / simulated.seasons).clip(0, 1)
    is_clinched, is_eliminated = map(np.concatenate, zip(*proved, strict=True))
    return {
        "team": np.tile(names, len(simulated.events)),
        "event": np.repeat(np.array(list(simulated.events), object), len(names)),
        "probability": probability,
        "mc_error": np.sqrt(probability * (1 - probability) / simulated.effective_seasons),
        "is_settled": (is_clinched & (probability > 1 - 1e-12)) | (is_eliminated & (probability == 0)),
    }


def simulation_columns(situation: Situation, simulated: Simulated) -> dict[Table, Columns]:
    team, pick = np.indices(simulated.picks.shape).reshape(2, -1)
    return {
        tables.PLAYOFF_PROBABILITIES: event_columns(situation, simulated),
        tables.SEED_PROBABILITIES: _seeds(situation, simulated),
        tables.DRAFT_PROBABILITIES: {
            "team": _names(situation)[team],
            "pick": pick + 1,
            "probability": simulated.picks.ravel() / simulated.seasons,
        },
        tables.GAME_LEVERAGE: _leverage(situation, simulated.leverage),
        **_records(situation, simulated),
    }


def _leverage(situation: Situation, leverage: Leverage) -> Columns:
    game, event, team = np.indices(leverage.times[:, 0].shape).reshape(3, -1)
    seasons, times = leverage.results[game].T, leverage.times[game, :, event, team].T
    seasons_or_nan = np.where(seasons > 0, seasons, np.nan)
    # With half a season added to each side, or a result that was seldom seen would look certain.
    cautious = (times + 0.5) / (seasons + 1)
    return {
        **_fixtures(situation, leverage.rows[game]),
        "team": pa.array(_names(situation)).take(team),
        "event": pa.array(leverage.events).take(event),
        **dict(zip(_RESULTS, seasons / np.maximum(seasons.sum(axis=0), 1), strict=True)),
        **dict(zip(("p_if_home", "p_if_draw", "p_if_away"), times / seasons_or_nan, strict=True)),
        "mc_error": np.sqrt((cautious * (1 - cautious) / seasons_or_nan)[::2].sum(axis=0)),
    }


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
            "simulations": [int(simulated.seasons)] * len(names),
        },
    }
