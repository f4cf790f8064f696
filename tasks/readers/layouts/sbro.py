"""Sportsbook Reviews Online's workbooks: two rows a game, the visitor's first, and dates with no year."""

import re
from collections import Counter
from statistics import median

from seedline.models.errors import SeedlineError
from seedline.tasks.readers import cells
from seedline.tasks.readers.layout import UNMARKED, Hints, Layout, Record, Records
from seedline.tasks.readers.sheets import Sheet

_MISSPELT = {"arizonas": "Arizona", "oklahoma": "Oklahoma City", "washingtom": "Washington", "kcchiefs": "Chiefs"}
_BASKETBALL_SCORE = 60


def _number(text: str) -> float | None:
    try:
        return 0 if text.lower() == "pk" else cells.number(text)
    except ValueError:
        return None


def _league(sheet: Sheet, rows: Records) -> str:
    if "9th" in sheet.header or "4th" not in sheet.header:
        return "mlb" if "9th" in sheet.header else "nhl"
    return "nba" if median(_number(row["final"]) or 0 for _, row in rows) > _BASKETBALL_SCORE else "nfl"


def _prices(away: Record, home: Record) -> Record:
    if "ml" not in home:
        line = next((home[name] for name in ("puckline", "pl", "runline") if name in home), "").partition("(")[0]
        return {"home_ml": home["close"], "away_ml": away["close"], "spread": line, "total": home.get("closeou", "")}
    # The favourite's row has the spread, with no sign, and the other row has the total.
    prices, at_home, on_road = (
        {"home_ml": home["ml"], "away_ml": away["ml"]},
        _number(home["close"]),
        _number(away["close"]),
    )
    if at_home is None or on_road is None:
        return prices
    return prices | {"spread": str(0 - at_home if at_home < on_road else on_road), "total": str(max(at_home, on_road))}


def _decided(away: Record, home: Record, league: str) -> str:
    """Level after the periods that are listed. Hockey's overtime cannot be told from its shoot-out."""
    periods = [name for name in home if re.fullmatch(r"\d(st|nd|rd|th)", name)]
    scores = [sum(_number(side[period]) or 0 for period in periods) for side in (away, home)]
    finals = [_number(side["final"]) or 0 for side in (away, home)]
    return "OT" if scores[0] == scores[1] and (league != "nhl" or abs(finals[0] - finals[1]) == 1) else "REG"


def records(sheet: Sheet, hints: Hints) -> Records:
    rows, path = [(line, row) for line, row in sheet.records() if row["team"]], hints.path
    if not rows:
        return []
    named = re.search(r"(?<!\d)20\d\d(?!\d)", path.name)
    if not (season := hints.season or (named and int(named[0]))):
        raise SeedlineError(f"The dates of {path} have no year, and its name has none either. Give --season.")
    league, year, last_month, games = _league(sheet, rows), season, 0, []
    meetings = Counter[tuple]()
    for (line, away), (_, home) in zip(rows[::2], [*rows[1::2], (0, {})], strict=False):
        if not home or away["vh"].upper() + home["vh"].upper() not in ("VH", "HV", "NN"):
            raise SeedlineError(f"{path}, line {line}: this row and the next are not one game's. Was the sheet sorted?")
        month, day = divmod(int(_number(home["date"]) or 0), 100)
        # A season that began late, as in January 2013, still has the name of the autumn before.
        year += month < last_month - 1 if last_month else league != "mlb" and month < 7
        last_month, teams = month, [_MISSPELT.get(side["team"].lower(), side["team"]) for side in (away, home)]
        meetings[key := (year, month, day, *sorted(teams))] += 1
        game = {"league": league, "season": str(season), "date": f"{year}-{month:02}-{day:02}", "stage": UNMARKED}
        game |= {"away": teams[0], "home": teams[1], "away_score": away["final"], "home_score": home["final"]}
        game |= {"decided": _decided(away, home, league), "neutral": "1" if home["vh"].upper() == "N" else ""}
        games.append((line, game | _prices(away, home) | {"game_number": str(meetings[key]) * (league == "mlb")}))
    hints.note(
        "a few of this site's scores are wrong"
        + (", and its shoot-outs count as overtime, which can change a tiebreak" if league == "nhl" else "")
        + ". Results from any other source take precedence."
    )
    return games


LAYOUT = Layout("sbro", {"date", "vh", "team", "final", "close"}, records, has_sound_scores=False)
