"""Every model in every league, on the days when a fit is hardest: does it converge, and are its odds sane?"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta

import numpy as np

from benchmarks.common import arguments, print_row, scratch
from seedline.models.errors import SeedlineError
from seedline.models.fit import MODELS
from seedline.models.games import Season
from seedline.models.leagues import LEAGUES
from seedline.tasks.forecasting import Forecasts
from seedline.tasks.runs import Run
from seedline.tasks.seasons import load_season
from seedline.warehouse import catalog

SANITY = """SELECT (SELECT attempts FROM fits WHERE run_id = $1),
    (SELECT max(abs(p_home + p_draw + p_away - 1)) < 1e-6 FROM game_probabilities WHERE run_id = $1),
    (SELECT min(least(p_home, p_away)) > 0.001 FROM game_probabilities WHERE run_id = $1 AND $2 NOT IN (home, away)),
    (SELECT abs(sum(probability) - 1) < 1e-9 FROM playoff_probabilities WHERE event = 'win_title' AND run_id = $1),
    (SELECT max(abs(mean)) < 3 AND min(sd) > 0 FROM strengths WHERE run_id = $1 AND team <> $2)"""
SCORELESS = "a team has never scored"  # the first; in basketball, it is rightly given no chance


def cases(season: Season, model: str) -> Iterator[tuple[str, Season, date]]:
    games, size = season.games, len(season.teams)
    one, four = (games.day[rounds * size // 2 - 1].item() for rounds in (1, 4))
    if MODELS[model].carries_over:
        yield "preseason", season, games.day[0].item() - timedelta(days=1)
    yield "one round", season, one
    yield "four rounds", season, four
    is_home, is_away = games.home == 0, games.away == 0
    scoreless = replace(
        games,
        home_score=np.where(is_home, 0, np.maximum(games.home_score, is_away)),
        away_score=np.where(is_away, 0, np.maximum(games.away_score, is_home)),
        decided=games.decided * ~(is_home | is_away),
    )
    yield SCORELESS, replace(season, games=scoreless), four
    late = games.day[games.stage > 0] if (games.stage > 0).any() else games.day[-30:]
    yield "playoffs, or the last rounds", season, late[len(late) // 2].item()


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--leagues", nargs="+", default=list(LEAGUES))
    parser.add_argument("--models", nargs="+", default=list(MODELS))
    parser.add_argument("--seasons", nargs="+", type=int, default=[2023], help="2023 follows a gap of two seasons")
    options, attempts = parser.parse_args(), defaultdict(Counter)
    years = {year - back for year in options.seasons for back in range(5)}
    files = [path for name in options.leagues for year in years for path in options.games.glob(f"{name}/{year}.csv")]
    with scratch(files) as workspace:
        for name, year, model in ((n, y, m) for n in options.leagues for y in options.seasons for m in options.models):
            for case, season, day in cases(load_season(workspace, LEAGUES[name], year, model), model):
                forecasts = Forecasts(workspace, season, run := Run("forecast"), model, 2000)
                try:
                    forecasts.add(day)
                    forecasts.publish()
                    excused = season.teams[0].name if case == SCORELESS else ""
                    ((outcome, *checks),) = catalog.query(workspace.warehouse.root, SANITY, [run.run_id, excused]).rows
                    outcome = outcome if all(checks) else f"not sane: {checks}"
                except SeedlineError as error:
                    outcome = f"refused: {error}"
                attempts[model][outcome] += 1
                if outcome != 1:
                    print(season.title, model, case, outcome, flush=True)
    print_row("Model", "Fits, by attempts")
    for model, counts in attempts.items():
        print_row(f"`{model}`", ", ".join(f"{count} ({outcome})" for outcome, count in counts.items()))


if __name__ == "__main__":
    main()
