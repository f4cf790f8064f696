"""The commands that run Prefect flows."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter
from cyclopts.validators import Number

from seedline.cli import arguments
from seedline.cli.app import Context, Device, Format, League, Model, RandomSeed, Simulations, app
from seedline.cli.commands import show
from seedline.cli.output import OutputFormat, print_dicts
from seedline.models.errors import PartlyFailedError
from seedline.models.fit import DEFAULT_MODEL, model_named
from seedline.tasks.console import tell
from seedline.tasks.settings import data_folder
from seedline.tasks.workspace import Workspace


@app.command
def demo(*, output: Format = "table", workspace: Context) -> None:
    """Invent half a season, run the real flow on it, and print the odds. Needs no data and no network."""
    from seedline.flows.server import prefect_api

    folder = data_folder() / "demo"
    tell("The demo's schedule, scores and odds are simulated. Its first run also compiles the model and the simulator.")
    with prefect_api():
        from seedline.flows.demo import DEMO_LEAGUE
        from seedline.flows.demo import demo as demo_flow

        page = demo_flow(folder, workspace.settings.file)
    show(
        DEMO_LEAGUE,
        model=DEFAULT_MODEL,
        output=output,
        workspace=Workspace(workspace.settings.model_copy(update={"warehouse": folder})),
    )
    tell(f"All of this is simulated. To query it: seedline sql 'FROM latest_outlook' --warehouse '{folder}'")
    (print if output == "table" else tell)(f"The report: {page}")


@app.command
def backfill(
    league: League,
    /,
    *,
    seasons: str,
    every: Literal["week", "day"] = "week",
    model: Model = None,
    simulations: Simulations = None,
    random_seed: RandomSeed = None,
    games_only: bool = False,
    offline: bool = False,
    workers: Annotated[int, Parameter(validator=Number(gte=1, lte=256))] = 1,
    cluster: str | None = None,
    device: Device = None,
    output: Format = "table",
    workspace: Context,
) -> None:
    """Fetch some seasons, and forecast every Monday or day of them as it looked then, through Prefect.

    Args:
        seasons: One season, a range such as 2015-2019, or a list with commas.
        every: Mondays, or every day.
        games_only: Skip the season simulation.
        offline: Use stored games only.
        workers: How many processes forecast at once.
        cluster: The address of a Dask scheduler whose workers do so instead.
    """
    from seedline.flows.server import prefect_api
    from seedline.tasks.calendar import backfill_seasons
    from seedline.tasks.feeds.sources import feeds_of

    # Checked here too, so that a mistake does not wait for a server to start.
    years, declared = arguments.seasons(seasons), workspace.league(league)
    model = workspace.model(declared, model)
    _check_device(workspace.on(device))
    if offline:
        years = [season.year for season in backfill_seasons(workspace, declared, years, every, model)]
    else:
        declared.rules(years[0])
        feeds_of(declared.stored_as, workspace.settings)
    with prefect_api(), _printing_part(output):
        from seedline.flows.backfill import backfill as backfill_flow

        options = years, every, model, simulations, games_only, random_seed, offline
        where = workspace.warehouse.root, workspace.settings.file, device, workers, cluster
        print_dicts(backfill_flow(declared.name, *options, *where), output)


@app.command
def refresh(
    *leagues: str,
    model: Model = None,
    simulations: Simulations = None,
    report: Path | None = None,
    device: Device = None,
    output: Format = "table",
    workspace: Context,
) -> None:
    """Fetch the seasons in progress and publish today's odds, through Prefect.

    Args:
        leagues: Default: those under `follow` in the settings, or else all.
        report: A folder in which to write the site afterwards.
    """
    from seedline.flows.server import prefect_api

    model, names = model and model_named(model), _checked(workspace.on(device), leagues)
    with prefect_api(), _printing_part(output):
        from seedline.flows.refresh import refresh as refresh_flow

        where = workspace.warehouse.root, workspace.settings.file, device, report and report.resolve()
        print_dicts(refresh_flow(names, model, simulations, *where), output)


@app.command
def serve(*, port: Annotated[int, Parameter(validator=Number(gte=1, lte=65535))] = 4200, workspace: Context) -> None:
    """Refresh now, and then every night, until stopped.

    Args:
        port: For Prefect's server on 127.0.0.1, which is started unless PREFECT_API_URL is set.
    """
    from seedline.flows.server import prefect_api

    settings, names = workspace.settings, _checked(workspace, ())
    with prefect_api(port) as url:
        from seedline.flows.schedule import serve_nightly

        tell(
            f"Refreshing {', '.join(names)} now, and then at '{settings.schedule}' in {settings.time_zone.key}. "
            f"Prefect's API is at {url.rpartition('@')[2]}"
        )
        serve_nightly(settings)


def _checked(workspace: Workspace, leagues: tuple[str, ...]) -> list[str]:
    """So that a mistake in the settings does not wait for a server to start, or for the night."""
    from seedline.tasks.feeds.sources import feeds_of

    names = [league.name for league in workspace.followed(leagues)]
    feeds_of(names[0], workspace.settings)
    _check_device(workspace)
    return names


def _check_device(workspace: Workspace) -> None:
    if workspace.settings.device == "gpu":
        from seedline.tasks.compute import find_device

        find_device("gpu")


@contextmanager
def _printing_part(output: OutputFormat) -> Iterator[None]:
    try:
        yield
    except PartlyFailedError as error:
        if error.summary:
            print_dicts(error.summary, output)
        raise
