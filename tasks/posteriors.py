"""A date's posterior draws, for commands that publish nothing: as stored, or else fitted again."""

from datetime import date

import numpy as np

from seedline.models.forecast import Posterior, carry_forward
from seedline.models.league import League
from seedline.models.schedule import check_recent, check_results, is_finished
from seedline.models.snapshot import known_on
from seedline.tasks.compute import fit_model, input_digest
from seedline.tasks.reading import newest_forecast
from seedline.tasks.seasons import newest_season, season_on
from seedline.tasks.workspace import Workspace
from seedline.warehouse.tables import DRAWS, FITS, PARAMETER_NAMES, TEAM_DRAWS


class Posteriors:
    """By default the model and date of the newest forecast, or if there is none, the date of the last result."""

    def __init__(self, workspace: Workspace, league: League, model: str | None, as_of: date | None) -> None:
        self.workspace = workspace
        self.model, fits = newest_forecast(workspace, FITS, league, model, as_of)
        if not (as_of := as_of or max((fit["as_of"] for fit in fits), default=None)):
            newest = newest_season(workspace, league)
            as_of = newest.games.last_result or league.window(newest.year)[0]
        self.season = season_on(workspace, league, as_of, model=self.model)
        self._where = {"league": league.name, "season": self.season.year, "model": self.model, "as_of": as_of}
        self._stored: dict = next(iter(workspace.warehouse.reader().read(FITS, **self._where).to_pylist()), {})
        self.random_seed: int = self._stored.get("random_seed", workspace.settings.random_seed)
        self.snapshot = snapshot = known_on(self.season, as_of, self._stored.get("odds_cutoff"))
        check_results(snapshot)
        if snapshot.games.played.all() and not is_finished(snapshot):
            check_recent(snapshot, "no games are listed after it")

    def draws(self) -> tuple[dict[str, np.ndarray], int]:
        """And how many chains they are. The stored ones, if they are of these very games."""
        if self._stored.get("input_digest") == input_digest(self.workspace.settings, self.snapshot):
            rows = self.workspace.warehouse.reader().read(DRAWS, **self._where)
            names = [name for name in (*PARAMETER_NAMES, *TEAM_DRAWS) if not rows[name].null_count]
            if rows.num_rows:
                return {
                    name: np.array(rows[name].to_pylist(), np.float32 if name in TEAM_DRAWS else float)
                    for name in names
                }, self._stored["chains"]
        posterior = self.refitted()
        return posterior.draws(), posterior.fit.diagnostics.chains

    def refitted(self) -> Posterior:
        fit, _ = fit_model(self.workspace.settings, self.model, self.snapshot, self.random_seed)
        return carry_forward(fit, self.snapshot, self.random_seed)
