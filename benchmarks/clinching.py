"""Every day of every finished season: is any clinch or elimination flag contradicted, or missing at the end?"""

from collections import Counter

from benchmarks.common import arguments, print_row, scratch
from seedline.models.leagues import LEAGUES
from tests.models.replaying import finished_seasons, replayed

if __name__ == "__main__":
    with scratch(sorted(arguments(__doc__).parse_args().games.glob("*/*.csv"))) as workspace:
        print_row("League", "Seasons", "Flags before the last day", "Contradicted", "Missing at the end")
        for league in LEAGUES:
            counts = sum(
                (replayed(each) + Counter(seasons=1) for each in finished_seasons(workspace, league)), Counter()
            )
            print_row(league, *(counts[name] for name in ("seasons", "flags", "contradicted", "missing")))
