"""`market`, under the published priors, against the posterior of Lopez, Matthews and Baumer (2018)."""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import job, print_row
from seedline.models.chapters import Chapter, Meetings
from seedline.models.inference.market import fit_chapters
from seedline.models.leagues import LEAGUES
from seedline.models.odds import logit
from seedline.models.teams import Team

WEEKS = {"mlb": 28, "nba": 25, "nfl": 17, "nhl": 28}
# The paper gives these franchises' earlier cities a home advantage of their own.
MOVED = {"Oklahoma City Thunder": (2008, "Seattle"), "Winnipeg Jets": (2011, "Atlanta")}
NAMES = ("gamma_season", "gamma_week", "sigma_game", "sigma_season", "sigma_week", "home_advantage")


def chapters(games: pd.DataFrame, names: list[str], weeks: int) -> list[Chapter]:
    def team(name: str, year: int) -> Team:
        moved_in, city = MOVED.get(name, (0, name))
        return Team(name, city if year < moved_in else name)

    def meetings(rows: pd.DataFrame) -> Meetings:
        home, away = (rows[side].map(names.index).to_numpy() for side in ("home", "away"))
        days, scores = rows.date.to_numpy("datetime64[D]"), rows[["home_score", "away_score"]].to_numpy(float)
        return Meetings(
            days,
            rows.week.to_numpy() - 1,
            home,
            away,
            home >= 0,
            logit(rows.p_home.to_numpy()),
            scores,
            home < 0,
            np.nan * home,
        )

    return [
        Chapter(year, tuple(team(name, year) for name in names), weeks, meetings(rows))
        for year, rows in games.groupby("season")
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the paper's games, strengths and parameters, as CSV")
    parser.add_argument("--leagues", nargs="+", default=list(WEEKS))
    options = parser.parse_args()
    published = pd.read_csv(options.folder / "parameters.csv").replace("alpha", "home_advantage")
    published, thetas = published.set_index(["league", "parameter"]), pd.read_csv(options.folder / "strengths.csv")
    print_row("League", *(f"`{name}`" for name in NAMES), "Strengths' correlation", "Largest home advantage", "CPU s")
    for league in options.leagues:
        games = pd.read_csv(options.folder / f"games_{league}.csv")
        names, started = sorted(set(games.home)), time.process_time()
        seasons = chapters(games, names, WEEKS[league])
        fit = fit_chapters(seasons, LEAGUES[league].drift, job(priors="published"), keep_all=True)
        cells = []
        for name in NAMES:
            ours, (mean, sd) = fit.parameters[name], published.loc[(league, name), ["mean", "sd"]]
            cells.append(f"{ours.mean():.3f} ({(ours.mean() - mean) / sd:+.1f})")
        theirs = thetas[thetas.league == league]
        step = (theirs.season - seasons[0].year) * WEEKS[league] + theirs.week - 1
        ours = fit.paths["strengths"].mean(axis=0)[step, theirs.team.map(names.index)]
        homes = fit.parameters["home_advantages"].mean(axis=0)
        correlation, largest = np.corrcoef(ours, theirs.theta)[0, 1], f"{names[homes.argmax()]} {homes.max():.3f}"
        print_row(league.upper(), *cells, f"{correlation:.4f}", largest, f"{time.process_time() - started:.0f}")


if __name__ == "__main__":
    main()
