"""The commands that ask more of stored forecasts."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from seedline.cli import arguments, displays
from seedline.cli.app import Context, Device, Format, League, Model, RandomSeed, Repeated, Simulations, app
from seedline.cli.output import print_dicts
from seedline.models.errors import SeedlineError
from seedline.models.fit import MODELS
from seedline.tasks.console import tell


@app.command
def matchup(
    league: League,
    team: str,
    opponent: str,
    /,
    *,
    as_of: str | None = None,
    model: Model = None,
    best_of: int | None = None,
    hosts: str | None = None,
    neutral: bool = False,
    weeks: str | None = None,
    show: Literal["series", "scores", "margins", "totals"] | None = None,
    device: Device = None,
    output: Format = "table",
    workspace: Context,
) -> None:
    """One game or a series between two teams, and which is stronger.

    Args:
        team: The team with home advantage, by name, nickname or code.
        opponent: The other team.
        as_of: Default: the date of the newest forecast.
        best_of: The length of the series.
        hosts: Where its games are: 2-3-2, or H, A or N for each. Default: the league's own pattern.
        neutral: Play on neutral ground.
        weeks: Pool the strengths of these weeks of the season, such as 20-26.
        show: Print instead the chance of each series score, or a score model's of each score, margin or total.
    """
    from seedline.tasks.matchup import matchup as compare
    from seedline.tasks.posteriors import Posteriors

    span = arguments.weeks(weeks) if weeks else None
    known = Posteriors(workspace.on(device), workspace.league(league), model, arguments.day(as_of) if as_of else None)
    if show not in (None, "series") and MODELS[known.model].reads_odds:
        others = " or ".join(name for name, each in MODELS.items() if not each.reads_odds)
        raise SeedlineError(f"{known.model} does not model scores. Choose --model {others}.")
    row, spreads = compare(known, (team, opponent), best_of=best_of, pattern=hosts, neutral=neutral, weeks=span)
    if show:
        print_dicts(spreads[show], output)
    elif output == "table":
        displays.print_matchup(row, span, spreads)
    else:
        print_dicts([row | spreads if output == "json" else row], output)


@app.command
def export(
    league: League,
    /,
    *,
    out: Path,
    as_of: str | None = None,
    model: Model = None,
    device: Device = None,
    workspace: Context,
) -> None:
    """Write a fit's draws to a netCDF file that ArviZ opens.

    Args:
        out: The file, such as nhl.nc.
        as_of: Default: the date of the newest forecast.
    """
    from seedline.tasks.exporting import export_draws
    from seedline.tasks.posteriors import Posteriors

    known = Posteriors(workspace.on(device), workspace.league(league), model, arguments.day(as_of) if as_of else None)
    export_draws(known, out)
    tell(f"Wrote the draws of {known.model} for {known.season.title} as of {known.snapshot.as_of} to {out}.")


@app.command
def what_if(
    league: League,
    /,
    *,
    result: Repeated = None,
    wins_out: Repeated = None,
    loses_out: Repeated = None,
    shift: Repeated = None,
    rules: str | None = None,
    as_of: str | None = None,
    model: Model = None,
    simulations: Simulations = None,
    random_seed: RandomSeed = None,
    output: Format = "table",
    workspace: Context,
) -> None:
    """The odds before and after fixing results, shifting a strength or changing the format. Stores nothing.

    Args:
        result: "A beat B" or "A draw B" for their next meeting, with "on DATE" for another, or GAME_ID=home.
        wins_out: A team that wins all its remaining regular-season games.
        loses_out: One that loses them all.
        shift: TEAM=-0.2 adds so many log-odds to its strength.
        rules: Play under the format of another season, or of a league that you declared for these games.
        as_of: Default: the date of the newest forecast.
    """
    from seedline.tasks.forecasting import SIMULATIONS
    from seedline.tasks.posteriors import Posteriors
    from seedline.tasks.what_if import Suppositions
    from seedline.tasks.what_if import what_if as suppose

    known = Posteriors(workspace, workspace.league(league), model, arguments.day(as_of) if as_of else None)
    supposed = Suppositions(result or (), wins_out or (), loses_out or (), shift or (), rules)
    rows = suppose(known, supposed, simulations or workspace.settings.simulations or SIMULATIONS, random_seed)
    if output == "table":
        displays.print_what_if(rows)
    else:
        print_dicts(rows, output)


@app.command
def evaluate(
    league: League,
    /,
    *,
    seasons: str,
    model: Model = None,
    against: Annotated[list[Path] | None, Parameter(consume_multiple=True)] = None,
    output: Format = "table",
    workspace: Context,
) -> None:
    """Score stored forecasts against results, the closing market, baselines and others' forecasts.

    Args:
        seasons: One season, a range such as 2015-2019, or a list with commas.
        against: Files of others' forecasts, of games or of season events.
    """
    from seedline.tasks.evaluation.scoring import evaluate as score

    declared = workspace.league(league)
    rows = score(workspace, declared, arguments.seasons(seasons), workspace.model(declared, model), against or ())
    if output == "table":
        displays.print_evaluation(rows)
    else:
        print_dicts(rows, output)


@app.command
def report(*leagues: str, out: Path, model: Model = None, workspace: Context) -> None:
    """Write a static site of the newest forecasts, and print the path of its first page.

    Args:
        leagues: Default: all that have a forecast.
        out: The folder.
    """
    from seedline.tasks.report.site import write_report

    print(write_report(workspace, leagues, out, model))
