"""Whole commands as a user runs them, on a warehouse of every season in the folder."""

import statistics

from benchmarks.common import SEEDLINE, arguments, print_row, scratch, timed

MID_SEASON = {"nhl": "2018-01-08", "nba": "2018-01-15", "nfl": "2017-11-06", "mlb": "2017-07-03", "epl": "2018-01-01"}


def report(*command: object, runs: int = 3, note: str = "", may_fail: bool = False) -> None:
    timings = [timed(SEEDLINE, *command, may_fail=may_fail) for _ in range(runs)]
    cpu, wall, peak = (statistics.median(column) for column in list(zip(*timings, strict=True))[:3])
    print_row(f"`{' '.join(map(str, command))}`{note}", f"{cpu:.1f}", f"{wall:.1f}", f"{peak:.0f}")


def main() -> None:
    games = arguments(__doc__).parse_args().games
    with scratch([], is_cold=True) as workspace:
        print_row("Command", "CPU s", "Wall s", "Peak MB")
        everything = timed(SEEDLINE, "import", *sorted(games.glob("*/*.csv")))
        print_row("`import`, every season", *(f"{figure:.1f}" for figure in everything[:3]))
        report("import", games / "nhl/2017.csv")
        report("forecast", "nhl", "--as-of", MID_SEASON["nhl"], runs=1, note=", cold cache")
        for league, as_of in MID_SEASON.items():
            report("forecast", league, "--as-of", as_of)
        report("backfill", "nhl", "--seasons", 2017, "--offline", runs=1)
        report("backfill", "nhl", "--seasons", 2017, "--offline", runs=1, note=", again")
        report("backfill", "nhl", "--seasons", "2009-2016,2018,2023", "--offline", runs=1)
        report("backfill", "epl", "--seasons", 2017, "--every", "day", "--games-only", "--offline", runs=1)
        report("evaluate", "nhl", "--seasons", "2009-2018", runs=1)
        report("forecast", "nhl", "--as-of", "2025-01-06", runs=1)
        report("--help")
        report("sql", "FROM latest_outlook")
        report("sql", "FROM latest_rooting_guide LIMIT 20")
        report("show", "nhl")
        report("standings", "nhl", "--season", 2017)
        report("status", "epl", may_fail=True)
        report("matchup", "nhl", "PIT", "PHI", "--best-of", 7)
        report("what-if", "nhl", "--result", "PIT beat PHI")
        report("report", "nhl", "--out", workspace.warehouse.root.parent / "site", runs=1)


if __name__ == "__main__":
    main()
