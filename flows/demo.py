"""The demo flow: invent half a season, import it, backfill it and report on it."""

from pathlib import Path

from prefect import flow

from seedline.flows.backfill import backfill
from seedline.models.fit import DEFAULT_MODEL
from seedline.tasks import steps
from seedline.tasks.demo import DEMO_LEAGUE, DEMO_SEASON
from seedline.tasks.settings import load_settings
from seedline.tasks.workspace import Workspace


@flow(name="demo")
def demo(warehouse: Path, config: Path | None = None) -> Path:
    workspace = Workspace(load_settings(config, warehouse))
    steps.import_games(workspace, steps.generate_season(warehouse))
    backfill(DEMO_LEAGUE, [DEMO_SEASON], model=DEFAULT_MODEL, offline=True, warehouse=warehouse, config=config)
    return steps.report(
        workspace, warehouse / "report", "A demonstration: the schedule, scores and odds are simulated."
    )
