"""What the feeds call each league, which of them it uses, and when its season runs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date


@dataclass(frozen=True, kw_only=True)
class Coverage:
    espn: str
    odds_api: str
    sources: tuple[str, ...]
    fallbacks: tuple[str, ...] = ()
    football_data: str | None = None
    espn_years_ahead: int = 0  # ESPN names some seasons by the year in which they end
    under_way_by: tuple[int, int]  # month and day; from then on, a feed with no games is a broken one
    over_by: tuple[int, int]
    playin_until: Mapping[int, date] = field(default_factory=dict)  # where feeds call a play-in the playoffs

    @property
    def feeds(self) -> set[str]:
        return {*self.sources, *self.fallbacks}

    def span(self, season: int) -> tuple[date, date]:
        return date(season, *self.under_way_by), date(season + (self.over_by < self.under_way_by), *self.over_by)


def _soccer(
    espn: str, football_data: str, odds_api: str, runs: tuple[tuple[int, int], ...] = ((9, 1), (6, 10))
) -> Coverage:
    return Coverage(
        espn=f"soccer/{espn}",
        odds_api=f"soccer_{odds_api}",
        football_data=football_data,
        sources=("espn", "football-data", "odds-api"),
        under_way_by=runs[0],
        over_by=runs[1],
    )


COVERAGE = {
    "nhl": Coverage(
        espn="hockey/nhl",
        odds_api="icehockey_nhl",
        sources=("espn", "odds-api"),
        fallbacks=("nhl",),
        espn_years_ahead=1,
        under_way_by=(10, 13),
        over_by=(7, 1),
        playin_until={2019: date(2020, 8, 9)},
    ),
    "nba": Coverage(
        espn="basketball/nba",
        odds_api="basketball_nba",
        sources=("espn", "odds-api"),
        espn_years_ahead=1,
        under_way_by=(10, 26),
        over_by=(7, 1),
        playin_until={2019: date(2020, 8, 16)},
    ),
    "nfl": Coverage(
        espn="football/nfl",
        odds_api="americanfootball_nfl",
        sources=("nflverse", "odds-api"),
        fallbacks=("espn",),
        under_way_by=(9, 11),
        over_by=(2, 22),
    ),
    "mlb": Coverage(
        espn="baseball/mlb",
        odds_api="baseball_mlb",
        sources=("espn", "odds-api"),
        fallbacks=("mlb",),
        under_way_by=(4, 2),
        over_by=(11, 12),
    ),
    "epl": _soccer("eng.1", "E0", "epl"),
    "laliga": _soccer("esp.1", "SP1", "spain_la_liga"),
    "seriea": _soccer("ita.1", "I1", "italy_serie_a"),
    "bundesliga": _soccer("ger.1", "D1", "germany_bundesliga"),
    "ligue1": _soccer("fra.1", "F1", "france_ligue_one"),
    "brasileirao": _soccer("bra.1", "BRA", "brazil_campeonato", ((4, 20), (12, 17))),
}
