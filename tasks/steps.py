"""The pipeline's steps as Prefect tasks. They take opaque objects and cache nothing, so Prefect hashes no data."""

from pathlib import Path

from prefect import get_run_logger, task
from prefect.cache_policies import NO_CACHE

from seedline.tasks.backfilling import Backfill
from seedline.tasks.calendar import Every
from seedline.tasks.console import tell
from seedline.tasks.demo import write_demo_season
from seedline.tasks.importing import import_files
from seedline.tasks.ingesting import Ingester
from seedline.tasks.nightly import Night
from seedline.tasks.workspace import Workspace

step = task(cache_policy=NO_CACHE, persist_result=False)


@step
def generate_season(folder: Path) -> Path:
    return write_demo_season(folder)


@step
def import_games(workspace: Workspace, path: Path) -> None:
    import_files(workspace, [path])


@step
def plan_backfill(backfill: Backfill, years: list[int], every: Every) -> None:
    backfill.plan(years, every)


@task(cache_policy=NO_CACHE, persist_result=False, task_run_name="forecast-{year}")
def forecast_season(backfill: Backfill, year: int) -> None:
    backfill.publish(year)


@step
def fetch_season(ingester: Ingester, league: str, year: int, model: str) -> list[str]:
    """Returns the feeds' faults."""
    intake = ingester.fetch(ingester.workspace.league(league), year, model)
    for fault in intake.covered:
        ingester.workspace.note(f"{league} {year} comes from another source. {fault}")
    return intake.faults


@task(cache_policy=NO_CACHE, persist_result=False, task_run_name="fetch-{night.league.name}")
def fetch_night(night: Night, ingester: Ingester) -> None:
    night.fetch(ingester)


@task(cache_policy=NO_CACHE, persist_result=False, task_run_name="forecast-{night.league.name}")
def forecast_night(night: Night) -> None:
    night.forecast()


@step
def report(workspace: Workspace, out: Path, notice: str = "") -> Path:
    from seedline.tasks.report.site import write_report  # most runs write none

    return write_report(workspace, (), out, notice=notice)


def tell_and_log(message: str) -> None:
    """A scheduled run has nobody at its terminal."""
    tell(message)
    get_run_logger().warning("%s", message)
