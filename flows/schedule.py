"""The nightly deployment. `serve` and deployments/prefect.yaml both take it from here."""

from typing import Any

from prefect import serve
from prefect.client.orchestration import get_client
from prefect.client.schemas.objects import ConcurrencyLimitConfig, ConcurrencyLimitStrategy
from prefect.schedules import Cron
from prefect.types.entrypoint import EntrypointType

from seedline.flows.refresh import refresh
from seedline.tasks.settings import Settings, load_settings


def nightly(settings: Settings | None = None) -> dict[str, Any]:
    """Paths are absolute, since a scheduled run starts in a temporary folder."""
    settings = settings or load_settings()
    parameters = {
        "warehouse": str(settings.warehouse.expanduser().resolve()),
        "config": settings.file and str(settings.file),
    }
    return {"cron": settings.schedule, "time_zone": settings.time_zone.key, "parameters": parameters}


def serve_nightly(settings: Settings) -> None:
    """Refreshes at once, as the machine may have been off at the last due time, and then on schedule until stopped."""
    plan = nightly(settings)
    deployment: Any = refresh.to_deployment(
        "nightly",
        schedules=[Cron(plan["cron"], timezone=plan["time_zone"])],
        parameters=plan["parameters"],
        # Queued, since a slot that a killed run still holds would otherwise cancel every later one.
        concurrency_limit=ConcurrencyLimitConfig(limit=1, collision_strategy=ConcurrencyLimitStrategy.ENQUEUE),
        entrypoint_type=EntrypointType.MODULE_PATH,
    )
    with get_client(sync_client=True) as client:
        client.create_flow_run_from_deployment(deployment.apply())
    serve(deployment, print_starting_message=False)
