"""Other forecasters' files: of games, or of season events."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from seedline.models.errors import SeedlineError
from seedline.models.games import Season
from seedline.tasks.readers import cells
from seedline.tasks.readers.sheets import column_key, read_sheet

_GAMES, _EVENTS = {"date", "home", "away", "phome"}, {"forecastdate", "team", "event", "probability"}
_ROUNDING = 0.02


def read_rivals(path: Path, seasons: Mapping[int, Season]) -> pd.DataFrame:
    """Its rows in these seasons, with our names for the teams. Those of games have a `home` column."""
    sheet, league = read_sheet(path, [_EVENTS, _GAMES], column_key), next(iter(seasons.values())).league
    records, when = sheet.records(), "date" if sheet.layout else "forecastdate"
    dates, rows = cells.Dates(record[when] for _, record in records), []
    day_of = cache(lambda text: dates.read(text, league.time_zone))
    name_of = cache(lambda year, spelling: seasons[year].teams[seasons[year].find(spelling)].name)

    for line, record in records:

        def cell(name: str, read: Callable[[str], Any], record: dict[str, str] = record) -> Any:
            return cells.read(name, record.get(name, ""), read, is_required=name in _GAMES | _EVENTS)

        try:
            day = cell(when, day_of)
            year = cell("season", cells.season) or league.season_of(day)
            if year not in seasons or (cell("league", column_key) or league.name) != column_key(league.name):
                continue
            row = {"season": year, "forecaster": cell("forecaster", str) or path.stem}
            if sheet.layout:
                row |= {"date": day, "game_number": cell("gamenumber", cells.whole(0, 9)) or 1}
                row |= {side: name_of(year, cell(side, str)) for side in ("home", "away")}
                rows.append(row | _chances(*(cell(name, cells.share) for name in ("phome", "pdraw", "paway"))))
            else:
                row |= {"as_of": day, "team": name_of(year, cell("team", str)), "event": cell("event", str).lower()}
                rows.append(row | {"theirs": cell("probability", cells.share), "stated": cell("outcome", cells.yes)})
        except (ValueError, SeedlineError) as fault:
            raise SeedlineError(f"{path}, line {line}: {fault}.") from None
    if not rows:
        raise SeedlineError(f"{path} has no forecast of {league.name} in {', '.join(map(str, seasons))}.")
    return pd.DataFrame(rows).astype({"date" if sheet.layout else "as_of": "datetime64[ms]"})


def _chances(home: float, draw: float | None, away: float | None) -> dict[str, float | None]:
    away = 1 - home - (draw or 0) if away is None else away
    if abs(home + (draw or 0) + away - 1) > _ROUNDING or away < -_ROUNDING:
        raise ValueError("p_home, p_draw and p_away do not sum to 1")
    return {"their_p_home": home, "their_p_draw": float("nan") if draw is None else draw, "their_p_away": max(away, 0)}
