"""nflverse's games.csv."""

from seedline.tasks.readers import cells
from seedline.tasks.readers.layout import Hints, Layout, Record, Records
from seedline.tasks.readers.sheets import Sheet, column_key

_SAME = {"season": "season", "date": "gameday", "week": "week", "home": "home", "away": "away", "total": "totalline"}
_SAME |= {f"{side}_score": f"{side}score" for side in ("home", "away")}
_SAME |= {f"{side}_ml": f"{side}moneyline" for side in ("home", "away")}


def _record(row: Record) -> Record:
    favoured_by = cells.read("spread_line", row.get("spreadline", ""), cells.handicap)
    return {ours: row.get(theirs, "") for ours, theirs in _SAME.items()} | {
        "league": "nfl",
        "stage": "playoff" if column_key(row["gametype"]) in ("wc", "div", "con", "sb") else row["gametype"],
        "decided": {True: "OT", False: "REG"}.get(cells.read("overtime", row.get("overtime", ""), cells.yes), ""),
        "neutral": {"neutral": "1", "home": "0"}.get(row.get("location", "").lower(), ""),
        "spread": "" if favoured_by is None else str(0 - favoured_by),
    }


def records(sheet: Sheet, _: Hints) -> Records:
    return [(line, _record(row)) for line, row in sheet.records()]


LAYOUT = Layout("nflverse", {"gametype", "gameday", "season", "home", "away"}, records)
