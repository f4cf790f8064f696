"""The backfill flow: every past date of some seasons, as it looked then."""

from pathlib import Path

from prefect import flow

from seedline.models.errors import PartlyFailedError
from seedline.tasks import steps
from seedline.tasks.backfilling import Backfill
from seedline.tasks.calendar import Every
from seedline.tasks.console import progress
from seedline.tasks.crews import hired
from seedline.tasks.feeds.client import Client
from seedline.tasks.ingesting import WITHOUT_FEEDS, Ingester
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
    workers: int = 1,
    cluster: str | None = None,
) -> list[dict]:
    """Dates that are stored and unchanged are skipped. What cannot be fetched or forecast fails the flow at its end."""
    settings = load_settings(config, warehouse)
    workspace, failures = Workspace(settings, steps.tell_and_log).on(device), list[str]()
    count = None if games_only else simulations or settings.simulations or SIMULATIONS
    model = workspace.model(declared := workspace.league(league), model)
    with hired(workspace.settings, workers, cluster) as crew, progress() as bar:
        if not offline:
            seasons, failures = _fetch(workspace, league, seasons, model)
        work = Backfill(workspace, declared, model, count, random_seed, crew, bar)
        if seasons or not failures:
            steps.plan_backfill(work, seasons, every)
        for year in work.years:
            steps.forecast_season(work, year)
    if failures := failures + work.failures:
        published = sum(row["dates"] for row in work.summary)
        raise PartlyFailedError(
            "\n".join([f"The backfill failed in part; {published} dates were published.", *failures]), work.summary
        )
    return work.summary


def _fetch(workspace: Workspace, league: str, seasons: list[int], model: str) -> tuple[list[int], list[str]]:
    """The seasons that came whole, and why the others did not."""
    with Client(workspace.settings) as client:
        ingester = Ingester(workspace, client)
        faults = {year: steps.fetch_season(ingester, league, year, model) for year in seasons}
    failures = [f"{league} {year}: {' '.join(causes)}" for year, causes in faults.items() if causes]
    if failures and client.is_cut_off:
        failures.append(WITHOUT_FEEDS)
    return [year for year in seasons if not faults[year]], failures
