"""The nightly flow: ingest, refit if a week has passed, update, simulate, publish."""

from pathlib import Path

from prefect import flow

from seedline.models.errors import PartlyFailedError, SeedlineError
from seedline.tasks import steps
from seedline.tasks.announcing import notify, show_night
from seedline.tasks.feeds.client import Client
from seedline.tasks.ingesting import WITHOUT_FEEDS, Ingester
from seedline.tasks.nightly import night_of
from seedline.tasks.settings import Device, load_settings
from seedline.tasks.workspace import Workspace
from seedline.warehouse.tables import PROJECTED_RECORDS


@flow(name="refresh", on_failure=[notify], on_crashed=[notify])
def refresh(
    leagues: list[str] | None = None,
    model: str | None = None,
    simulations: int | None = None,
    warehouse: Path | None = None,
    config: Path | None = None,
    device: Device | None = None,
    report: Path | None = None,
) -> list[dict]:
    """Each league is committed by itself. One that fails keeps its last forecast, and fails the flow at its end."""
    workspace, nights = Workspace(load_settings(config, warehouse), steps.tell_and_log).on(device), []
    with Client(workspace.settings) as client:
        ingester = Ingester(workspace, client)
        for league in workspace.followed(leagues or ()):
            with night_of(workspace, league, model, simulations) as night:
                if night.is_in_season():
                    steps.fetch_night(night, ingester)
                    steps.forecast_night(night)
            show_night(night)
            nights.append(night)
    summary = [night.summary() for night in nights]
    failures = [f"{night.league.name}: {' '.join(night.faults)}" for night in nights if night.faults]
    heading = f"The refresh failed for {len(failures)} of {len(nights)} leagues."
    if (folder := report or workspace.settings.report) and workspace.warehouse.reader().leagues(PROJECTED_RECORDS):
        try:
            steps.report(workspace, folder)
        except (SeedlineError, OSError) as error:
            heading = heading if failures else "The refresh published its forecasts."
            failures.append(f"The report was not written. {error}")
    if failures:
        advice = [WITHOUT_FEEDS] if client.is_cut_off else []
        raise PartlyFailedError(
            "\n".join([heading, *failures, *advice]),
            summary,
        )
    return summary
