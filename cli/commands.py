"""The commands that work on stored games and forecasts, and start no Prefect server."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter
from cyclopts.validators import Number

from seedline.cli import arguments, displays
from seedline.cli.app import Context, Device, Format, League, Model, RandomSeed, Repeated, Season, Simulations, app
from seedline.cli.output import print_dicts, print_rows
from seedline.models.errors import SeedlineError
from seedline.tasks import reading
from seedline.tasks.console import tell
from seedline.warehouse import catalog


@app.command(name="import")
def import_(
    files: list[Path],
    /,
    *,
    league: str | None = None,
    season: Season = None,
    date_order: Literal["dmy", "mdy"] | None = None,
    column: Repeated = None,
    dry_run: bool = False,
    undo: bool = False,
    output: Format = "table",
    workspace: Context,
) -> None:
    """Load games and odds from files: your own, or as downloaded from the usual archives.

    Args:
        files: CSV, xlsx or Parquet.
        league: The league, if the files have no such column.
        date_order: Whether 03/04/2018 has the day or the month first, if the file does not show it.
        column: OURS=THEIRS, such as home=Host, for a table with headings of its own.
        dry_run: Say what would change, and write nothing.
        undo: Take back the last import of each file instead.
    """
    from seedline.tasks.importing import import_files, undo_imports
    from seedline.tasks.readers.files import Options

    options = Options(league, arguments.season(season) if season else None, date_order, arguments.columns(column or []))
    if undo:
        print_dicts(undo_imports(workspace, [str(file) for file in files], dry_run=dry_run), output)
    else:
        print_dicts(import_files(workspace, files, options, dry_run=dry_run), output)
    if dry_run:
        tell("This was a dry run. Nothing was written.")


@app.command
def forecast(
    league: League,
    /,
    *,
    as_of: str,
    season: Season = None,
    model: Model = None,
    simulations: Simulations = None,
    random_seed: RandomSeed = None,
    device: Device = None,
    output: Format = "table",
    workspace: Context,
) -> None:
    """Fit, simulate, publish and print one date, from stored games.

    Args:
        as_of: A finished day in the league's time zone, such as 2018-04-08.
    """
    from seedline.tasks.forecasting import SIMULATIONS, Forecasts
    from seedline.tasks.runs import Run
    from seedline.tasks.seasons import season_on

    day, declared, workspace = arguments.day(as_of), workspace.league(league), workspace.on(device)
    model = workspace.model(declared, model)
    stored = season_on(workspace, declared, day, arguments.season(season) if season else None, model)
    count = simulations or workspace.settings.simulations or SIMULATIONS
    forecasts = Forecasts(workspace, stored, Run("forecast", stored.league.name), model, count, random_seed)
    forecasts.add(day)
    forecasts.publish()
    show(league, as_of=as_of, model=model, output=output, workspace=workspace)


@app.command
def standings(
    league: League, /, *, season: Season = None, as_of: str | None = None, output: Format = "table", workspace: Context
) -> None:
    """The table and seeds, with the rule that settled each tie. Needs games only.

    Args:
        as_of: The table at the end of this day. Default: with every stored result.
    """

    rows = reading.standings(
        workspace, league, arguments.season(season) if season else None, arguments.day(as_of) if as_of else None
    )
    if output == "table":
        displays.print_standings(rows, "{league} {season} as of {as_of}".format(**rows[0]))
    else:
        print_dicts(rows, output)


@app.command
def show(
    league: League, /, *, as_of: str | None = None, model: Model = None, output: Format = "table", workspace: Context
) -> None:
    """The latest strengths and odds, and the change since the forecast before.

    Args:
        as_of: Show the last forecast up to this day instead.
    """

    rows = reading.outlook(workspace, workspace.league(league), model, arguments.day(as_of) if as_of else None)
    if output == "table":
        displays.print_outlook(rows)
    else:
        print_dicts(rows, output)


@app.command
def sql(
    query: Annotated[str, Parameter(allow_leading_hyphen=True)], /, *, output: Format = "table", workspace: Context
) -> None:
    """Run a read-only query on the warehouse.

    Args:
        query: DuckDB SQL, such as "FROM latest_outlook".
    """

    print_rows(*catalog.query(workspace.warehouse.root, query), output)


@app.command
def status(*leagues: str, output: Format = "table", workspace: Context) -> None:
    """Freshness, coverage, the last run and fit diagnostics. Fails if a league is stale or its last run failed.

    Args:
        leagues: Default: those that are followed, or else all that are stored.
    """
    from seedline.tasks.status import HEALTHY, statuses

    rows = statuses(workspace, leagues)
    print_dicts(
        [{name: row[name] for name in row if name != "problem"} for row in rows] if output == "table" else rows, output
    )
    if problems := [
        f"{row['league']} ({row['state']}): {row['problem']}" for row in rows if row["state"] not in HEALTHY
    ]:
        raise SeedlineError("\n".join(problems))


@app.command
def runs(
    *leagues: str,
    last: Annotated[int, Parameter(validator=Number(gte=1))] = 20,
    output: Format = "table",
    workspace: Context,
) -> None:
    """The latest runs, newest first, with the cause of each failure.

    Args:
        leagues: Default: all.
        last: How many.
    """
    from seedline.tasks.status import recent_runs

    print_rows(*recent_runs(workspace, leagues, last), output)
