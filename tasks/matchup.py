"""Two teams: a game or a series between them, and which is stronger."""

from datetime import date
from typing import Any

import numpy as np

from seedline.models.errors import SeedlineError
from seedline.models.forecast import carry_forward
from seedline.models.league import League
from seedline.models.outlook import Outlook, outlook_from
from seedline.models.rules import LONGEST_SERIES
from seedline.models.schedule import check_recent, check_results, is_finished
from seedline.models.snapshot import Snapshot, known_on
from seedline.tasks.compute import fit_model
from seedline.tasks.seasons import newest_season, season_on
from seedline.tasks.workspace import Workspace
from seedline.warehouse.tables import DRAWS, FITS, FORECAST


def matchup(
    workspace: Workspace,
    league: League,
    teams: tuple[str, str],
    as_of: date | None,
    model: str,
    *,
    best_of: int = 1,
    neutral: bool = False,
    weeks: range | None = None,
) -> dict[str, Any]:
    """The first team has home advantage. `weeks`, counted from 1, pools those weeks' draws."""
    if best_of % 2 == 0 or not 1 <= best_of <= LONGEST_SERIES:
        raise SeedlineError(f"--best-of takes an odd number from 1 to {LONGEST_SERIES}, not {best_of}.")
    as_of = as_of or _newest_date(workspace, league, model)
    season = season_on(workspace, league, as_of)
    team, other = map(season.find, teams)
    if team == other:
        raise SeedlineError(f"{season.teams[team].name} cannot play itself. Name two teams.")
    where = {"league": league.name, "season": season.year, "model": model, "as_of": as_of}
    stored = next(iter(workspace.warehouse.reader().read(FITS, **where).to_pylist()), None)
    snapshot = known_on(season, as_of, stored and stored["odds_cutoff"])
    check_results(snapshot)
    if snapshot.games.played.all() and not is_finished(snapshot):
        check_recent(snapshot, "no games are listed after it")
    if weeks and not 1 <= weeks[0] <= weeks[-1] <= (last := snapshot.week_of(as_of) + 1):
        raise SeedlineError(f"{season.title} has weeks 1 to {last} as of {as_of}. Choose --weeks among them.")

    outlook = _outlook(workspace, snapshot, model, stored, weeks)
    hosts = "N" * best_of if neutral else _hosts(snapshot, best_of)
    gap = outlook.strengths[:, team] - outlook.strengths[:, other]
    game = outlook.outcomes.chances(gap + (not neutral) * outlook.home_advantage).mean(axis=0).clip(0, 1)
    return {
        "league": league.name,
        "season": season.year,
        "model": model,
        "as_of": as_of,
        "team": season.teams[team].name,
        "opponent": season.teams[other].name,
        "strength": float(outlook.strengths[:, team].mean()),
        "opponent_strength": float(outlook.strengths[:, other].mean()),
        "p_stronger": float((gap > 0).mean()),
        # Each team's draw from any of the weeks, as Lopez compared them; `p_stronger` keeps to the same week.
        **({"p_stronger_unpaired": _beats_any(*outlook.strengths[:, [team, other]].T)} if weeks else {}),
        **dict(zip(("p_win", "p_draw", "p_loss"), game.tolist(), strict=True)),
        "best_of": best_of,
        "hosts": hosts,
        "p_series": outlook.series_chance(team, other, hosts),
        "p_series_reversed": outlook.series_chance(team, other, hosts.translate(str.maketrans("HA", "AH"))),
    }


def _beats_any(draws: np.ndarray, others: np.ndarray) -> float:
    return float(np.sort(others).searchsorted(draws).mean() / len(others))


def _hosts(snapshot: Snapshot, best_of: int) -> str:
    """The league's own pattern for a series of this length, or else two at home, two away, and then in turn."""
    own = (round_.hosts for round_ in snapshot.rules.rounds if len(round_.hosts) == best_of and "N" not in round_.hosts)
    return next(own, "HAH" if best_of == 3 else ("HHAA" + "HA" * best_of)[:best_of])


def _newest_date(workspace: Workspace, league: League, model: str) -> date:
    """That of the newest forecast, or if there is none, of the last result."""
    reader = workspace.warehouse.reader()
    for year in reader.seasons(FITS, league.name)[::-1]:
        if dates := reader.read(FITS, league=league.name, season=year, model=model)["as_of"].to_pylist():
            return max(dates)
    season = newest_season(workspace, league)
    return season.games.last_result or league.window(season.year)[0]


def _outlook(workspace: Workspace, snapshot: Snapshot, model: str, stored: dict | None, weeks: range | None) -> Outlook:
    """From stored draws if they are of these very games. Otherwise refit, as the `stored` forecast was fitted."""
    random_seed = stored["random_seed"] if stored else workspace.settings.random_seed
    if stored and not weeks and stored["input_digest"] == snapshot.digest():
        draws = workspace.warehouse.reader().read(DRAWS, **{column.name: stored[column.name] for column in FORECAST})
        if draws.num_rows:
            parameters = {name: np.array(values) for name, values in draws.to_pydict().items()}
            return outlook_from(parameters, parameters["strengths"], snapshot)
    fit, _ = fit_model(workspace.settings, model, snapshot, random_seed)
    posterior = carry_forward(fit, snapshot, random_seed)
    if not weeks:
        return posterior.outlook
    pooled = posterior.paths[:, weeks.start - 1 : weeks.stop - 1].reshape(-1, len(snapshot.teams))
    repeated = {name: np.repeat(draws, len(weeks)) for name, draws in posterior.fit.parameters.items()}
    return outlook_from(repeated, pooled, snapshot)
