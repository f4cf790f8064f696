"""The application, and the options that its commands share."""

from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import App, Parameter
from cyclopts.validators import Number

from seedline.cli.output import OutputFormat
from seedline.tasks.console import tell
from seedline.tasks.settings import MOST_RANDOM_SEED, MOST_SIMULATIONS, load_settings
from seedline.tasks.workspace import Workspace

Context = Annotated[Workspace, Parameter(parse=False)]
League = Annotated[
    str, Parameter(help="nhl, nba, nfl, mlb, epl, laliga, seriea, bundesliga, ligue1, brasileirao, or your own.")
]
Format = Annotated[OutputFormat, Parameter(name="--format", help="How to print the rows.")]
Season = Annotated[str | None, Parameter(help="The season, as 2017 or 2017-18.")]
Model = Annotated[str | None, Parameter(help="blend (the default), market, market-basic, poisson-dynamic or poisson.")]
Device = Annotated[Literal["cpu", "gpu"] | None, Parameter(help="Where the model is fitted. Default: cpu.")]
Simulations = Annotated[
    int | None, Parameter(help="Seasons to simulate for each date.", validator=Number(gte=1, lte=MOST_SIMULATIONS))
]
Repeated = Annotated[list[str] | None, Parameter(consume_multiple=False, json_list=False)]
RandomSeed = Annotated[
    int | None, Parameter(help="Seeds the fit and the simulation.", validator=Number(gte=0, lte=MOST_RANDOM_SEED))
]

app = App(
    name="seedline",
    help="Team strengths and playoff odds from betting markets, in Parquet and DuckDB on your own disk.",
    version=lambda: version("seedline"),
    default_parameter=Parameter(negative=()),
    help_format="plaintext",
    result_action="return_value",
    exit_on_error=False,
    print_error=False,
)
app.meta.suppress_keyboard_interrupt = False


@app.meta.default
def launch(
    *tokens: Annotated[str, Parameter(show=False, allow_leading_hyphen=True)],
    warehouse: Annotated[Path | None, Parameter(help="The warehouse's folder; also SEEDLINE_WAREHOUSE.")] = None,
    config: Annotated[Path | None, Parameter(help="The settings file; also SEEDLINE_CONFIG.")] = None,
) -> None:
    command, bound, context = app.parse_args(tokens)
    if not context:
        command(*bound.args, **bound.kwargs)
        return

    workspace = Workspace(load_settings(config, warehouse), tell)
    workspace.warehouse.mend_catalog()
    command(*bound.args, **bound.kwargs, workspace=workspace)
