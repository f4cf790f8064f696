"""What a refresh tells Prefect: its odds and diagnostics as artifacts, and a failure through a notification block."""

from prefect import Flow, State
from prefect.artifacts import create_table_artifact
from prefect.blocks.core import Block
from prefect.client.schemas.objects import FlowRun

from seedline.models.teams import slug
from seedline.tasks import reading
from seedline.tasks.console import tell
from seedline.tasks.nightly import Night
from seedline.tasks.settings import load_settings
from seedline.warehouse.tables import FITS
from seedline.warehouse.views import EVENTS

_DIAGNOSTICS = ("as_of", "refit_on", "games", "draws", "min_ess", "max_rhat", "divergences", "weight_efficiency")


def show_night(night: Night) -> None:
    if not (night.forecasts and (dates := list(night.forecasts.digests))):
        return
    league, title = night.league, f"{night.league.name} as of {dates[-1]}, by {night.model}"
    rows = reading.outlook(night.workspace, league, night.model, dates[-1])
    shown = ["team", "wins", "losses", "points", "strength", *EVENTS]
    odds = [{name: _cell(row[name]) for name in shown if row[name] is not None} for row in rows]
    fits = night.workspace.warehouse.reader().read(FITS, **night.forecasts.where, model=night.model, as_of=dates)
    diagnostics = [{name: _cell(fit[name]) for name in _DIAGNOSTICS} for fit in fits.to_pylist()]
    create_table_artifact(odds, f"{slug(league.name)}-odds", f"Odds for {title}")
    create_table_artifact(diagnostics, f"{slug(league.name)}-diagnostics", f"Diagnostics for {title}")


def _cell(value: object) -> object:
    return round(value, 4) if isinstance(value, float | int) else str(value)


def notify(flow: Flow, flow_run: FlowRun, state: State) -> None:
    """A hook, so that it also runs when the flow's process is killed."""
    config = flow_run.parameters.get("config")
    if not (name := load_settings(config).notify_block):
        return
    try:
        Block.load(name).notify(state.message or state.name, f"Seedline's {flow.name} did not finish well")  # type: ignore[union-attr]
    except Exception as error:  # Prefect would only log it, and its text can hold a webhook's secret
        tell(f"The notification through {name} was not sent ({type(error).__name__}). Check `prefect block ls`.")
