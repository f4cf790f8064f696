"""The record of a run, which is committed together with the rows that it wrote."""

import json
import uuid
from collections import Counter
from datetime import UTC, date, datetime
from importlib.metadata import version
from typing import Any

from seedline.warehouse.store import Commit
from seedline.warehouse.tables import RUNS


class Run:
    """One that commits more than once stays `running` until the last time."""

    def __init__(self, flow: str, league: str | None = None, as_of: date | None = None, **inputs: Any) -> None:
        self.flow, self.league, self.as_of, self.inputs = flow, league, as_of, inputs
        self.random_seed: int | None = None
        self.started_at = datetime.now(UTC)
        self.run_id = f"{self.started_at:%Y%m%dT%H%M%S}-{uuid.uuid4().hex[:6]}"
        self._written = Counter[str]()

    def record(
        self, commit: Commit, error: str | None = None, status: str | None = None, outcome: str | None = None
    ) -> None:
        self._written += commit.written
        row = RUNS.rows(
            {},
            run_id=self.run_id,
            flow=self.flow,
            league=self.league,
            as_of=self.as_of,
            status=status or ("failed" if error else "completed"),
            outcome=outcome,
            started_at=self.started_at,
            finished_at=datetime.now(UTC),
            version=version("seedline"),
            random_seed=self.random_seed,
            inputs=json.dumps(self.inputs, default=str),
            written=json.dumps(self._written),
            error=error,
        )
        commit.replace(RUNS, row, run_id=self.run_id)
