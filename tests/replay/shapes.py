"""Each feed's answers, with the traps that the real ones have: exhibitions, placeholders and misleading prices."""

import csv
import io
from datetime import date, timedelta
from zoneinfo import ZoneInfo

from seedline.models.leagues import LEAGUES
from tests.replay.world import LENGTH

EASTERN, LONDON = ZoneInfo("America/New_York"), ZoneInfo("Europe/London")
_ESPN_STATES = {
    "scheduled": ("STATUS_SCHEDULED", "pre"),
    "live": ("STATUS_IN_PROGRESS", "in"),
    "played": ("STATUS_FINAL", "post"),
    "postponed": ("STATUS_POSTPONED", "post"),
    "suspended": ("STATUS_SUSPENDED", "post"),
    "cancelled": ("STATUS_CANCELED", "post"),
}


def _signed(price):
    return "EVEN" if price == 100 else f"{price:+d}"


def espn_event(world, game):
    state, is_soccer = game.state(world.now), LEAGUES[game.league].scoring.three_way
    name, phase = _ESPN_STATES[state]
    detail = {"REG": "Final", "OT": "Final/10" if game.league == "mlb" else "Final/OT", "SO": "Final/SO"}[game.decided]
    if is_soccer and state == "played":
        name, detail = "STATUS_FULL_TIME", "FT"
    scores = game.score if state == "played" else (3, 1) if state in ("live", "suspended") else (0, 0)
    competitors = [
        {"homeAway": side, "score": str(score), "team": {"id": str(number), "abbreviation": code, "displayName": name}}
        for side, score in zip(("home", "away"), scores, strict=True)
        for number, code, name in [game.club(side)]
    ]
    competition = {
        "id": str(game.id),
        "timeValid": True,
        "competitors": competitors[:: 1 if game.id % 2 else -1],
        "notes": [],
        "status": {"type": {"name": name, "state": phase, "completed": state == "played", "shortDetail": detail}},
        **({"odds": [None]} if is_soccer else {"neutralSite": game.neutral, "type": {"abbreviation": "STD"}}),
    }
    if world.has_line(game) or (state == "live" and is_soccer):
        prices = game.moneylines if state == "scheduled" else (-900, 900, 2500)
        sides = zip(("home", "draw", "away"), prices, strict=True)
        line = {side: {"close": {"odds": _signed(price)}} for side, price in sides if price}
        competition["odds"] = [{"provider": {"id": "100", "name": "Draft Kings"}, "moneyline": line}]
    kind = 13481 if is_soccer else {"regular": 2, "playoff": 3, "playin": 5}[game.stage]
    return {
        "id": str(game.id),
        "date": f"{game.start:%Y-%m-%dT%H:%MZ}",
        "season": {"year": game.season + (game.league in ("nhl", "nba")), "type": kind, "slug": "season"},
        "competitions": [competition],
    }


def espn_scoreboard(world, league, dates, limit):
    games = [game for game in world.listed(league) if f"{game.start.astimezone(EASTERN):%Y%m%d}".startswith(dates)]
    events = [espn_event(world, game) for game in games]
    if games and not LEAGUES[league].scoring.three_way:
        preseason, all_star, undecided = extras = [espn_event(world, games[0]) for _ in range(3)]
        preseason["season"]["type"] = 1
        all_star["competitions"][0]["type"]["abbreviation"] = "ALLSTAR"
        undecided["competitions"][0]["competitors"][0]["team"] = {"id": "-1", "displayName": "TBD"}
        events += [event | {"id": f"{number}{event['id']}"} for number, event in enumerate(extras, 1)]
    return {"leagues": [{}], "events": events[: 25 if limit > 500 else limit]}


def espn_odds(world, game):
    def item(name, home, away, when="close"):
        sides = {"homeTeamOdds": home, "awayTeamOdds": away}
        return {"provider": {"name": name}} | {
            side: {"moneyLine": price, when: {"moneyLine": {"american": _signed(price)}}}
            for side, price in sides.items()
        }

    items = []
    if game.start <= world.now:
        items += [item("DraftKings - Live Odds", -5000, 1800, "current"), item("accuscore", -400, 320)]
        items += [item("Unibet", 100, 210)] * (game.league == "nhl")
    if game.odds and (game.start <= world.now or world.has_line(game)):
        items.append(item("DraftKings", game.moneylines[0], game.moneylines[2]))
    return {"count": len(items), "items": items}


def nhl_week(world, first):
    def team(game, side, index):
        score = {"score": game.score[index]} if game.state(world.now) == "played" else {}
        odds = (
            [{"providerId": 10, "value": "2.60"}, {"providerId": 9, "value": f"{game.moneylines[2 * index]:+d}"}]
            if world.has_line(game)
            else []
        )
        return {"id": game.club(side)[0], "abbrev": game.club(side)[1], **score, **({"odds": odds} if odds else {})}

    def entry(game):
        state = game.state(world.now)
        return {
            "id": 1_600_000_000 + (game.makeup_of or game).id,
            "season": game.season * 10_001 + 1,
            "gameType": 2 if game.stage == "regular" else 3,
            "neutralSite": game.neutral,
            "startTimeUTC": f"{game.start:%Y-%m-%dT%H:%M:%SZ}",
            "gameState": {"played": "OFF", "live": "LIVE"}.get(state, "FUT"),
            "gameScheduleState": {"postponed": "PPD", "suspended": "SUSP", "cancelled": "CNCL"}.get(state, "OK"),
            "homeTeam": team(game, "home", 0),
            "awayTeam": team(game, "away", 1),
            **({"gameOutcome": {"lastPeriodType": game.decided}} if state == "played" else {}),
        }

    games, days = world.listed("nhl"), [date.fromisoformat(first) + timedelta(days=count) for count in range(7)]
    return {
        "gameWeek": [{"date": str(day), "games": [entry(game) for game in games if game.day == day]} for day in days]
    }


def mlb_schedule(world, season):
    def entry(game):
        state = game.state(world.now)
        teams = {
            side: {"team": {"id": game.club(side)[0], "name": getattr(game, side)}}
            | ({"score": game.score[index]} if state == "played" else {})
            for index, side in enumerate(("home", "away"))
        }
        coded = {"scheduled": "S", "live": "I", "played": "F", "postponed": "D", "suspended": "U", "cancelled": "C"}
        return {
            "gamePk": (game.makeup_of or game).id - 400_000_000,
            "gameType": "R" if game.stage == "regular" else "D",
            "season": str(game.season),
            "gameDate": f"{game.start:%Y-%m-%dT%H:%M:%SZ}",
            "officialDate": str(game.day),
            "status": {"codedGameState": coded[state], "startTimeTBD": False},
            "teams": teams,
            "gameNumber": game.number,
            "venue": {"id": 0 if game.neutral else game.club("home")[0]},
        }

    games = sorted((game for game in world.listed("mlb") if game.season == season), key=lambda game: game.start)
    return {"totalGames": len(games), "dates": [{"date": str(game.day), "games": [entry(game)]} for game in games]}


def _csv(header, rows):
    text = io.StringIO()
    csv.writer(text).writerows([header.split(), *rows])
    return text.getvalue().encode("utf-8-sig")


def nflverse_games(world):
    def row(game):
        is_played, start = game.state(world.now) == "played", game.start.astimezone(EASTERN)
        is_priced, codes = is_played or world.has_line(game), [game.club(side)[1] for side in ("home", "away")]
        week = (game.day - date(game.season, 9, 1)).days // 7 + 1
        return [
            *(
                f"{game.season}_{week:02}_{codes[1]}_{codes[0]}",
                game.season,
                "REG" if game.stage == "regular" else "WC",
            ),
            *(week, start.date(), f"{start:%H:%M}", *codes, *(game.score if is_played else ("", ""))),
            *(int(game.decided == "OT") if is_played else "", "Neutral" if game.neutral else "Home"),
            *(game.moneylines[::2] if is_priced and game.odds else ("", "")),
            *(-float(game.spread) if is_priced and game.spread else "", ""),
        ]

    header = """game_id season game_type week gameday gametime home_team away_team home_score away_score overtime
        location home_moneyline away_moneyline spread_line total_line"""
    return _csv(header, [row(game) for game in world.listed("nfl") if game.state(world.now) != "postponed"])


def _match(game):
    start = game.start.astimezone(LONDON)
    return f"{start:%d/%m/%Y}", f"{start:%H:%M}", game.home, game.away


def _results(world, league):
    due = world.now - world.lag - LENGTH
    return [game for game in world.listed(league) if game.state(world.now) == "played" and game.start <= due]


def football_data_season(world, league, division, season):
    games = [game for game in _results(world, league) if game.season == season]
    rows = [[division, *_match(game), *game.score, 9, 9, 9, *(game.odds or [""] * 3)] for game in games]
    return _csv("Div Date Time HomeTeam AwayTeam FTHG FTAG MaxCH MaxCD MaxCA AvgCH AvgCD AvgCA", rows) if rows else None


def football_data_brazil(world):
    rows = [
        [game.season, *_match(game), *game.score, *(game.odds or [""] * 3)] for game in _results(world, "brasileirao")
    ]
    return _csv("Season Date Time Home Away HG AG AvgCH AvgCD AvgCA", rows)


def football_data_fixtures(world, divisions):
    rows = [
        [division, *_match(game), *game.odds]
        for division, league in divisions.items()
        for game in world.listed(league)
        if world.has_line(game)
    ]
    return _csv("Div Date Time HomeTeam AwayTeam AvgH AvgD AvgA", rows)


def odds_api(world, league):
    def event(game):
        names = game.club("home")[2], "Draw", game.club("away")[2]
        prices = game.moneylines if world.has_line(game) else (-700, None, 550)
        outcomes = [{"name": name, "price": price} for name, price in zip(names, prices, strict=True) if price]
        book = {"key": "fanduel", "last_update": f"{world.now:%Y-%m-%dT%H:%M:%SZ}"}
        return {
            "id": f"{game.id:x}",
            "commence_time": f"{game.start + timedelta(minutes=1):%Y-%m-%dT%H:%M:%SZ}",
            "home_team": names[0],
            "away_team": names[2],
            "bookmakers": [book | {"markets": [{"key": "h2h", "outcomes": outcomes[::-1]}]}],
        }

    return [event(game) for game in world.listed(league) if world.has_line(game) or game.state(world.now) == "live"]
