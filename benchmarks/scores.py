"""The score models on real seasons: their fit to each sport, and `poisson` walking forward through the Brasileirão."""

from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import arguments, print_row, scratch
from seedline.models.forecast import carry_forward
from seedline.models.games import Season
from seedline.models.outlook import ScoreOutlook, outlook_from
from seedline.models.snapshot import known_on
from seedline.tasks.compute import fit_model
from seedline.tasks.seasons import load_season
from seedline.tasks.workspace import Workspace

SPORTS = ("nhl", "nba", "nfl", "mlb", "epl")


def outlook_on(workspace: Workspace, season: Season, model: str, day: np.datetime64) -> ScoreOutlook:
    snapshot = known_on(season, day.item())
    fit, _ = fit_model(workspace.settings, model, snapshot, 0)
    outlook = outlook_from(carry_forward(fit, snapshot, 0).draws(), snapshot)
    assert isinstance(outlook, ScoreOutlook)
    return outlook


def sports(workspace: Workspace, years: list[int]) -> None:
    """Fits at each season's middle, and sets its forecasts of the second half beside what happened."""
    print_row("League", "Model", "Home wins", "Level after regulation", "Spread of margins", "Spread of totals")
    for league in SPORTS:
        for model in ("poisson", "poisson-dynamic"):
            rows = []
            for year in years:
                season = load_season(workspace, workspace.league(league), year, model)
                games = season.games[season.games.stage == 0]
                outlook = outlook_on(workspace, season, model, middle := games.day[len(games) // 2])
                games, tables = games[games.day > middle], outlook.tables
                for game in range(len(games)):
                    rates = [
                        rate[::40]
                        for rate in outlook.log_rates(games.home[game], games.away[game], ~games.neutral[game])
                    ]
                    board, ours, theirs = tables.final_scores(*rates), games.home_score[game], games.away_score[game]
                    home, away = np.indices(board.shape)
                    row = [(board * (home > away)).sum(), ours > theirs]
                    row += [
                        tables.level[tuple(map(tables.cell, rates))].mean(),
                        ours == theirs or games.decided[game] > 0,
                    ]
                    for sign in (-1, 1):
                        mean = (board * (home + sign * away)).sum()
                        row += [(board * (home + sign * away - mean) ** 2).sum(), (ours + sign * theirs - mean) ** 2]
                    rows.append(row)
            means = np.mean(rows, axis=0).reshape(4, 2) ** np.array([[1], [1], [0.5], [0.5]])
            print_row(league.upper(), f"`{model}`", *(f"{ours:.3g} ({seen:.3g})" for ours, seen in means))


def walk_forward(workspace: Workspace, published: Path) -> None:
    """Each match day is forecast the evening before. The frequencies are those of all earlier stored matches."""
    league, theirs = workspace.league("brasileirao"), pd.read_csv(published).query("forecaster == 'f538'")
    seasons = {year: load_season(workspace, league, year) for year in range(2012, 2024) if year not in (2021, 2022)}
    played = [season.games[season.games.played] for season in seasons.values()]
    history, rows = sum(played[1:], played[0]), []
    for (year, date), matches in theirs.groupby(["season", "date"]):
        season, eve = seasons[year], np.datetime64(date) - 1
        if eve < season.games.day.min():
            continue
        outlook, before = outlook_on(workspace, season, "poisson", eve), history[history.day <= eve]
        frequencies = np.bincount(1 - np.sign(before.home_score - before.away_score)) / len(before)
        for match in matches.itertuples():
            result = "HDA".index(match.result)
            ours = outlook.game(season.find(match.home), season.find(match.away), "H").mean(axis=0)
            rows.append([1 / 3, frequencies[result], (match.p_home, match.p_draw, match.p_away)[result], ours[result]])
    print_row(f"{len(rows)} matches", "Geometric mean", "Arithmetic mean")
    for name, given in zip(("Uniform", "Frequencies", "FiveThirtyEight", "`poisson`"), np.transpose(rows), strict=True):
        print_row(name, f"{np.exp(np.log(given).mean()):.4f}", f"{given.mean():.4f}")
    gap = np.diff(np.log(rows)[:, 2:]).ravel()
    print(
        f"Log loss, poisson less FiveThirtyEight: {-gap.mean():+.4f}, standard error {gap.std() / len(gap) ** 0.5:.4f}"
    )


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--against", type=Path, help="FiveThirtyEight's Brasileirão forecasts; runs the walk forward")
    parser.add_argument("--seasons", type=int, nargs="+", default=[2018, 2024], help="for the fit to each sport")
    options = parser.parse_args()
    leagues = ["brasileirao"] if options.against else SPORTS
    with scratch([path for league in leagues for path in options.games.glob(f"{league}/20[12]*.csv")]) as workspace:
        walk_forward(workspace, options.against) if options.against else sports(workspace, options.seasons)


if __name__ == "__main__":
    main()
