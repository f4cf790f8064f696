"""The backfill flow: every past date of some seasons, as it looked then."""

from pathlib import Path

from prefect import flow

from seedline.models.errors import PartlyFailedError, SeedlineError, some
from seedline.tasks import steps
from seedline.tasks.calendar import Every, backfill_seasons, past_dates
from seedline.tasks.console import track
from seedline.tasks.feeds.client import Client
from seedline.tasks.forecasting import Forecasts
from seedline.tasks.ingesting import WITHOUT_FEEDS, Ingester
from seedline.tasks.runs import Run
from seedline.tasks.seasons import load_season, price_coverage
from seedline.tasks.settings import Device, load_settings
from seedline.tasks.workspace import Workspace

SIMULATIONS = 10_000


@flow(name="backfill")
def backfill(
    league: str,
    seasons: list[int],
    every: Every = "week",
    model: str | None = None,
    simulations: int | None = None,
    games_only: bool = False,
    random_seed: int | None = None,
    offline: bool = False,
    warehouse: Path | None = None,
    config: Path | None = None,
    device: Device | None = None,
) -> list[dict]:
    """Each season is one commit. What cannot be fetched or forecast is left out, and fails the flow at its end."""
    settings = load_settings(config, warehouse)
    workspace, failures = Workspace(settings, steps.tell_and_log).on(device), list[str]()
    summary: list[dict] = []
    count = None if games_only else simulations or settings.simulations or SIMULATIONS
    model = workspace.model(workspace.league(league), model)
    if not offline:
        seasons, failures = _fetch(workspace, league, seasons, model)
    for year in backfill_seasons(workspace, league, seasons, every, model) if seasons or not failures else ():
        season = load_season(workspace, workspace.league(league), year, model)
        forecasts = Forecasts(workspace, season, Run("backfill", season.league.name), model, count, random_seed)
        for as_of in track(past_dates(season, every, model), season.title):
            try:
                steps.forecast_date(forecasts, as_of)
            except SeedlineError as error:
                forecasts.failures[as_of] = error
        steps.publish(forecasts)
        if forecasts.failures:
            failures.append(some((f"{day}: {error}" for day, error in forecasts.failures.items()), 3, "\n"))
        done = {"model": forecasts.model, "dates": len(forecasts.digests), "run_id": forecasts.run.run_id}
        summary.append(forecasts.where | price_coverage(season) | done)
    if failures:
        published = sum(row["dates"] for row in summary)
        raise PartlyFailedError(
            "\n".join([f"The backfill failed in part; {published} dates were published.", *failures]), summary
        )
    return summary


def _fetch(workspace: Workspace, league: str, seasons: list[int], model: str) -> tuple[list[int], list[str]]:
    """The seasons that came whole, and why the others did not."""
    with Client(workspace.settings) as client:
        ingester = Ingester(workspace, client)
        faults = {year: steps.fetch_season(ingester, league, year, model) for year in seasons}
    failures = [f"{league} {year}: {' '.join(causes)}" for year, causes in faults.items() if causes]
    if failures and client.is_cut_off:
        failures.append(WITHOUT_FEEDS)
    return [year for year in seasons if not faults[year]], failures
