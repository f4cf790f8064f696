"""The default model's record beside FiveThirtyEight's and the closing market, through `backfill` and `evaluate`."""

import os
from pathlib import Path

import numpy as np

from benchmarks.common import SEEDLINE, arguments, print_row, timed
from seedline.cli.arguments import seasons
from seedline.flows.server import prefect_api
from seedline.models.leagues import LEAGUES
from seedline.warehouse import catalog

# Those with published forecasts. The NHL has none of games, and is set beside the closing line.
PUBLISHED = {"nfl": "2015-2020", "nba": "2015-2020", "nhl": "2015-2020,2023-2025", "mlb": "2016-2020,2023"}
PUBLISHED |= dict.fromkeys(("epl", "laliga", "seriea", "bundesliga", "ligue1"), "2016-2020")
PUBLISHED |= {"brasileirao": "2017-2020,2023"}
LAST_TUNED = 2017
FORECASTERS = ("f538", "moneypuck")


def run(league: str, years: list[int], forecasts: Path, *, is_daily: bool) -> None:
    every = ",".join(map(str, years))
    backfill = SEEDLINE, "backfill", league, "--seasons", every, "--offline", "--workers", os.cpu_count()
    timed(*backfill, "--simulations", 4000)
    if is_daily:
        timed(*backfill, "--every", "day", "--games-only")
    for chosen in (years, [year for year in years if year > LAST_TUNED]):
        files = [path for path in sorted(forecasts.glob(f"*/{league}.csv")) if _covers(path, chosen)]
        if chosen:
            options = "--seasons", ",".join(map(str, chosen)), *(("--against", *files) if files else ())
            timed(SEEDLINE, "evaluate", league, *options)


def _covers(path: Path, years: list[int]) -> bool:
    return any(line[:4] in map(str, years) for line in path.read_text().splitlines())


def report(warehouse: Path, league: str) -> list[dict]:
    """Prints the league's row, and returns its playoff odds beside the published ones."""
    rows = catalog.query(warehouse, "FROM evaluations WHERE league = ? ORDER BY seasons", [league]).dicts()
    whole, *later = dict.fromkeys(row["seasons"] for row in rows)

    def find(span: str, subject: str, metric: str, *rivals: str | None) -> dict | None:
        fitting = (row for row in rows if (row["seasons"], row["subject"], row["metric"]) == (span, subject, metric))
        return next((row for row in fitting if row["rival"] in rivals), None)

    def gap(row: dict | None) -> str:
        return "{difference:+.4f} ({difference_low:+.4f} to {difference_high:+.4f})".format(**row) if row else ""

    games, market = (find(whole, "games", "log_loss", *rivals) for rivals in (FORECASTERS, ["closing market"]))
    playoffs, covered = (
        find(whole, "make_playoffs", "brier", *FORECASTERS),
        find(whole, "final_total", "coverage_80", None),
    )
    print_row(
        league,
        "{cases:,} | {value:.4f}".format(**(games or market)),
        gap(games),
        *(gap(find(span, "games", "log_loss", *FORECASTERS)) for span in later or [""]),
        gap(market),
        "{value:.4f} ({rival_value:.4f})".format(**playoffs) if playoffs else "",
        "{value:.0%} ({low:.0%} to {high:.0%})".format(**covered),
    )
    return [playoffs] if playoffs else []


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("forecasts", type=Path, help="a folder with games/LEAGUE.csv and season/LEAGUE.csv")
    parser.add_argument("warehouse", type=Path, help="where to keep the forecasts; a second run goes on from them")
    parser.add_argument("--leagues", nargs="+", default=list(PUBLISHED))
    parser.add_argument("--seasons", help="instead of those with published forecasts")
    parser.add_argument("--weekly", action="store_true", help="leave out the day-ahead forecasts of games")
    options, playoffs = parser.parse_args(), []
    os.environ["SEEDLINE_WAREHOUSE"] = str(options.warehouse)
    timed(SEEDLINE, "import", *(path for league in options.leagues for path in options.games.glob(f"{league}/*.csv")))
    with prefect_api() as os.environ["PREFECT_API_URL"]:
        headings = (
            "Games | Log loss",
            "Less theirs",
            f"After {LAST_TUNED}",
            "Less the market's",
            "Playoff Brier (theirs)",
        )
        print_row("League", *headings, "80% intervals")
        for league in options.leagues:
            years = seasons(options.seasons or PUBLISHED[LEAGUES[league].name])
            run(league, years, options.forecasts, is_daily=not options.weekly)
            playoffs += report(options.warehouse, league)
    if playoffs:
        cases = np.array([row["cases"] for row in playoffs])
        ours, theirs = (np.average([row[name] for row in playoffs], weights=cases) for name in ("value", "rival_value"))
        errors = np.array([row["difference_high"] - row["difference_low"] for row in playoffs]) / 2
        margin = np.linalg.norm(errors * cases / cases.sum())
        print(
            f"Playoff Brier on {cases.sum():,} rows: {ours:.4f} against {theirs:.4f}; the gap's margin is {margin:.4f}"
        )


if __name__ == "__main__":
    main()
