"""Nights against the replay server without Prefect, and their comparison with a backfill."""

import os
import sys
from datetime import date
from pathlib import Path

import httpx
import numpy as np

from seedline.models.fit import DEFAULT_MODEL
from seedline.tasks.feeds.client import Client
from seedline.tasks.forecasting import Forecasts
from seedline.tasks.ingesting import Ingester
from seedline.tasks.nightly import night_of
from seedline.tasks.runs import Run
from seedline.tasks.seasons import season_on
from seedline.tasks.settings import load_settings
from seedline.tasks.workspace import Workspace
from seedline.warehouse import catalog
from tests.replay.world import morning_after

SIMULATIONS = 10_000


def _night(folder, league, now=None):
    settings = load_settings(None, folder)
    workspace = Workspace(settings.model_copy(update={"now": now or settings.now}))
    with Client(settings) as client, night_of(workspace, workspace.league(league), None, SIMULATIONS) as night:
        if night.is_in_season():
            night.fetch(Ingester(workspace, client))
            night.forecast()
    return night


def refresh(server, folder, league, day=None):
    server.world.now = morning_after(day) if day else server.world.now
    return _night(folder, league, server.world.now)


def forecast_daily(workspace, league, days):
    season = season_on(workspace, workspace.league(league), days[0], model=DEFAULT_MODEL)
    forecasts = Forecasts(workspace, season, Run("backfill"), DEFAULT_MODEL, SIMULATIONS, random_seed=1)
    for day in days:
        forecasts.add(day)
    forecasts.publish()


def errors(nightly, backfilled, days: list[date]):
    """Each probability's gap in standard errors: those of the simulation, and of the fit's finite draws."""
    sql = f"""SELECT probability, simulations, min_ess FROM playoff_probabilities
        JOIN projected_records USING (as_of, team, model) JOIN fits USING (as_of, model)
        WHERE as_of BETWEEN '{days[0]}' AND '{days[-1]}' ORDER BY as_of, team, event"""
    one, other = (np.array(catalog.query(each.warehouse.root, sql).rows).T for each in (nightly, backfilled))
    mean = (one[0] + other[0]) / 2
    # A draw settles a small part of an outcome's variance, taken here as a tenth.
    variance = sum((mean * (1 - mean) + 1 / count) * (1 / count + 0.1 / ess) for _, count, ess in (one, other))
    return (one[0] - other[0]) / np.sqrt(variance)


def disagreements(nightly, backfilled, days):
    def rows(sql):
        return [catalog.query(each.warehouse.root, sql).rows for each in (nightly, backfilled)]

    found = {}
    for name, columns, when in (
        ("games", "game_id, date, home, away, home_score, away_score, decided", f"date <= '{days[-1]}'"),
        ("standings", "* EXCLUDE (run_id)", f"as_of BETWEEN '{days[0]}' AND '{days[-1]}'"),
    ):
        one, other = rows(f"SELECT {columns} FROM {name} WHERE {when} ORDER BY ALL")
        if one != other or not one:
            found[name] = set(one) ^ set(other)
    if (largest := np.abs(errors(nightly, backfilled, days)).max()) > 4.5:
        found["standard errors"] = largest
    return found


if __name__ == "__main__":
    url, folder, league = sys.argv[1:]
    os.environ |= dict(line.removeprefix("export ").split("=") for line in httpx.get(f"{url}/replay").text.splitlines())
    sys.exit(" ".join(_night(Path(folder), league).faults) or None)
