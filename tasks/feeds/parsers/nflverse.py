"""nflverse's games.csv: every NFL game since 1999, with its closing or current line."""

from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from seedline.models.league import League
from seedline.tasks.feeds.listings import Listing, Quote, moneylines, named, number
from seedline.tasks.feeds.parsers.records import records

_STAGES = {"REG": "regular"} | dict.fromkeys(("WC", "DIV", "CON", "SB"), "playoff")


def games(body: bytes, league: League, season: int) -> list[Listing]:
    rows = records(body, "game_id", "season", "gameday", "home_team", "away_team", "home_score", "away_score")
    return [_listing(row, league) for row in rows if int(row["season"]) == season]


def _listing(row: dict[str, str], league: League) -> Listing:
    day, favoured_by = date.fromisoformat(row["gameday"]), number(row["spread_line"])
    is_played = row["home_score"] not in ("", "NA")
    kickoff = time.fromisoformat(row["gametime"]) if ":" in row["gametime"] else None
    prices = moneylines(league, row["home_moneyline"], row["away_moneyline"])
    if favoured_by is not None:
        prices["spread"] = 0 - favoured_by
    return Listing(
        entry=row["game_id"],
        season=int(row["season"]),
        home=named(row["home_team"]),
        away=named(row["away_team"]),
        day=day,
        start_time=datetime.combine(day, kickoff, ZoneInfo("America/New_York")) if kickoff else None,
        stage=_STAGES[row["game_type"]],
        status="played" if is_played else "scheduled",
        score=(int(row["home_score"]), int(row["away_score"])) if is_played else None,
        decided=("OT" if row["overtime"] == "1" else "REG") if is_played else None,
        neutral=row["location"] == "Neutral",
        week=int(row["week"]),
        quotes=[Quote("nflverse", prices | {"total": number(row["total_line"])})] if prices else [],
    )
