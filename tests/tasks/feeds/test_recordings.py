"""The feeds' recorded answers, against the values that their notes give and against the real seasons."""

import gzip
import json
from collections import Counter
from datetime import UTC, date, datetime

import numpy as np
import pytest

from seedline.models.leagues import LEAGUES
from seedline.models.odds import QUOTES, consensus, fair_probabilities
from seedline.tasks.feeds.parsers import espn, football_data, mlb, nflverse, nhl, odds_api
from seedline.tasks.feeds.rows import game_rows
from tests.support import read_csv

SOCCER = {"E0": "epl", "E1": "epl", "D1": "bundesliga", "SP1": "laliga", "I1": "seriea", "F1": "ligue1"}


@pytest.fixture
def recorded(data):
    def read(pattern):
        (path,) = (data / "api").glob(f"{pattern}*")
        return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()

    return read


def rows_of(league, listings):
    notes = []
    rows = game_rows(LEAGUES[league], listings[0].season, listings, (), notes.append) if listings else []
    assert notes == []
    return rows


def results(rows, *columns):
    columns = ("date", "home", "away", "home_score", "away_score", *columns)
    return {tuple(str(row[name]) for name in columns) for row in rows if row["home_score"] not in (None, "")}


def real(data, league, season):
    return read_csv(data / f"games/{league}/{season}.csv")


def home_chance(quotes, league):
    prices = {name: np.array([quote.prices.get(name) for quote in quotes], float) for name in QUOTES}
    return consensus(np.zeros(len(quotes), int), fair_probabilities(prices, LEAGUES[league].log_odds_per_point), 1)[
        0, 0
    ]


# Played, postponed, to come or live; and how many have a line.
SCOREBOARDS = {
    "mlb_20260407": (1, 0, 14, 12),
    "mlb_20250927": (1, 0, 14, 10),
    "mlb_20250928": (0, 0, 15, 0),
    "mlb_20250604": (8, 1, 6, 0),
    "mlb_20250605": (0, 0, 13, 0),
    "mlb_20250606": (14, 1, 0, 0),
    "nba_20241201": (10, 0, 0, 0),
    "nba_20241215": (7, 0, 0, 0),
    "nba_20251002": (0, 0, 0, 0),
    "nba_20250529": (1, 0, 0, 0),
    "nba_20260502": (0, 0, 1, 0),
    "nhl_20220925": (0, 0, 0, 0),
    "nhl_20240601": (1, 0, 0, 0),
    "nhl_20250920": (0, 0, 0, 0),
    "nfl_2025-week1_old": (0, 0, 16, 16),
    "nfl_2025-week1_moneyline": (1, 0, 15, 15),
    "nfl_20241215": (13, 0, 0, 0),
    "nfl_2024-postseason": (1, 0, 0, 0),
    "eng.1_20250525": (10, 0, 0, 0),
    "eng.1_20250927": (6, 0, 1, 1),
    "fifa.world_20260711_draftkings": (0, 0, 2, 2),
    "fifa.world_20260711_live": (1, 0, 1, 0),
    "soccer-all": (49, 1, 0, 0),
}


def scoreboard(recorded, name):
    league = name[:3] if name[:3] in LEAGUES else "epl"
    return league, espn.scoreboard(recorded(f"espn/scoreboard_{name}"), LEAGUES[league]).listings


def test_no_scoreboard_is_left_out(data):
    assert len(list(data.glob("api/espn/scoreboard_*"))) == len(SCOREBOARDS)


@pytest.mark.parametrize("name", SCOREBOARDS)
def test_espn_scoreboards(data, recorded, name):
    league, listings = scoreboard(recorded, name)
    statuses = Counter(listing.status for listing in listings)
    counts = (
        *(statuses[status] for status in ("played", "postponed", "scheduled")),
        sum(bool(g.quotes) for g in listings),
    )
    assert counts == SCOREBOARDS[name]
    assert all((listing.score is not None) == (listing.status == "played") for listing in listings)
    if listings and not name.startswith(("fifa", "soccer")):
        rows, season = rows_of(league, listings), real(data, league, listings[0].season)
        assert len(rows) == len(listings)
        assert results(rows, "stage", "decided") <= results(season, "stage", "decided")


def test_espn_details(recorded):
    def event(name, entry):
        return next(listing for listing in scoreboard(recorded, name)[1] if listing.entry == entry)

    assert event("mlb_20250604", "401695827").status == "postponed"
    suspended = event("mlb_20250606", "401695844")
    assert (suspended.score, suspended.is_under_way) == (None, True)
    makeup = event("mlb_20250605", "401778098")
    assert (makeup.day, makeup.first_date, makeup.game_number) == (date(2025, 6, 5), date(2025, 6, 4), 1)
    (final,) = scoreboard(recorded, "nfl_2024-postseason")[1]
    assert (final.stage, final.neutral, final.start_time) == ("playoff", True, datetime(2025, 2, 9, 23, 30, tzinfo=UTC))
    (quotes,) = (listing.quotes for listing in scoreboard(recorded, "eng.1_20250927")[1] if listing.quotes)
    assert {
        quote.book: [round(quote.prices[f"{side}_odds"], 2) for side in ("home", "draw", "away")] for quote in quotes
    } == {
        "bet365": [1.5, 4.33, 6.5],
        "espnbet": [1.53, 4.33, 5.75],
    }
    assert scoreboard(recorded, "mlb_20260407")[1][-1].quotes[0][:2] == (
        "draftkings",
        {"home_ml": 129, "away_ml": -156, "spread": 1.5, "total": 7},
    )


def test_espn_spellings_of_clubs_are_known(recorded):
    spellings = {side.spellings[0] for game in scoreboard(recorded, "soccer-all")[1] for side in (game.home, game.away)}
    found = {
        league: {LEAGUES[league].names(2025).lookup(name) for name in spellings} - {None} for league in SOCCER.values()
    }
    assert [len(found[league]) for league in ("laliga", "seriea", "bundesliga", "ligue1")] == [10, 6, 10, 6]


@pytest.mark.parametrize(
    ("name", "books", "chance"),
    [
        ("mlb_2026", 1, 0.5261),
        ("mlb_401695789", 1, 0.5912),
        ("mlb_401695826.", 1, 0.3614),
        ("nba_401584793", 11, 0.8400),
        ("nfl_401220181", 5, 0.2549),
        ("nfl_401547417", 10, 0.5788),
        ("nfl_401671854", 1, 0.3325),
    ],
)
def test_espn_closing_prices(recorded, name, books, chance):
    quotes = espn.odds(recorded(f"espn/core-odds_{name}"), LEAGUES[name[:3]])
    assert (len(quotes), round(home_chance(quotes, name[:3]), 4)) == (books, chance)


def test_espn_prices_that_are_none(recorded):
    assert espn.odds(recorded("espn/core-odds-movement"), LEAGUES["mlb"]) == []
    items = json.loads(recorded("espn/summary_nhl"))["pickcenter"]
    assert [quote.book for quote in espn.odds(json.dumps({"items": items}).encode(), LEAGUES["nhl"])] == ["espnbet"]


def test_nhl_weeks(data):
    season, counts = real(data, "nhl", 2025), {}
    fixtures = {(row["date"], row["home"], row["away"]) for row in season}
    for path in data.glob("api/nhl/schedule_*"):
        listings = nhl.schedule(path.read_bytes(), LEAGUES["nhl"]).listings
        rows = rows_of("nhl", listings)
        assert results(rows, "decided") <= results(season, "decided")
        assert {(str(row["date"]), row["home"], row["away"]) for row in rows if row["stage"] == "regular"} <= fixtures
        counts[path.stem[9:]] = len(rows), len(results(rows)), sum(bool(listing.quotes) for listing in listings)
        if path.stem.endswith("03-10"):
            assert next(game.quotes for game in listings if game.entry == "2025021023")[0].prices == {
                "home_ml": -175,
                "away_ml": 145,
            }
    expected = {
        "2025-10-07": (48, 7, 0),
        "2026-02-18": (0, 0, 0),
        "2026-03-09": (56, 0, 4),
        "2026-03-10": (56, 0, 2),
        "2026-04-19": (0, 0, 0),
        "2026-04-20": (24, 0, 4),
        "2026-05-12": (8, 0, 0),
        "2026-08-31": (0, 0, 0),
    }
    assert counts.items() >= expected.items()


@pytest.mark.parametrize(
    ("name", "statuses"),
    [
        ("2024_R_final", {"played": 2429, "cancelled": 1}),
        ("2025_R_final", {"played": 2428}),
        ("2025_R_unplayed", {"scheduled": 2430}),
        ("2024-08-13", {"played": 6, "scheduled": 645, "postponed": 1}),
        ("2025_one-team", {"played": 162}),
        ("2026-04-20", {"played": 10}),
        ("2021-07-13", {}),
    ],
)
def test_mlb_schedules(data, recorded, name, statuses):
    rows = rows_of("mlb", mlb.schedule(recorded(f"mlb/schedule_{name}")))
    assert Counter(row["status"] for row in rows) == statuses
    assert not rows or results(rows) <= results(real(data, "mlb", name[:4]))


def test_mlb_details(recorded):
    rows = {row["entry"]: row for row in rows_of("mlb", mlb.schedule(recorded("mlb/schedule_2024_R")))}
    played = Counter(row[side] for row in rows.values() if row["status"] == "played" for side in ("home_id", "away_id"))
    assert {team: count for team, count in played.items() if count != 162} == {"HOU": 161, "CLE": 161}
    assert (rows["747139"]["first_date"], rows["747139"]["date"]) == (date(2024, 4, 10), date(2024, 9, 30))
    assert (rows["746942"]["date"], rows["745444"]["neutral"]) == (date(2024, 6, 26), True)


@pytest.mark.parametrize("season", [2002, 2008, 2016, 2020, 2025])
def test_nflverse(data, recorded, season):
    listings = nflverse.games(recorded("nflverse/games"), LEAGUES["nfl"], season)
    known = [row for row in real(data, "nfl", season) if row["date"] <= "2025-11-30"]
    assert results(rows_of("nfl", listings), "stage", "decided", "week") == results(known, "stage", "decided", "week")
    ours = Counter(
        (str(g.day), g.quotes[0].prices["spread"], g.quotes[0].prices.get("home_ml")) for g in listings if g.score
    )
    theirs = Counter(
        (row["date"], float(row["spread"]), float(row["home_ml"]) if row["home_ml"] else None) for row in known
    )
    assert ours == theirs or (season == 2025 and sum((ours & theirs).values()) > 180)  # revised since the recording


@pytest.mark.parametrize(
    ("name", "count", "books"),
    [
        ("0405_E0", 380, {"bet365-early"}),
        ("1617_E0", 380, {"pinnacle"}),
        ("2425_E0", 380, {"average"}),
        ("2425_D1", 306, {"average"}),
        ("2425_F1", 306, {"average"}),
        ("2425_I1", 380, {"average"}),
        ("2425_SP1", 380, {"average"}),
        ("2526_E0.", 380, {"average"}),
        ("2526_E0_", 349, {"average"}),
        ("2627_E1", 12, {"average"}),
    ],
)
def test_football_data_seasons(data, recorded, name, count, books):
    division = name[5:].strip("._")
    league, season = SOCCER[division], 2000 + int(name[:2])
    listings = football_data.season(recorded(f"football-data/mmz4281_{name}"), LEAGUES[league], division)
    assert (len(listings), {game.season for game in listings}) == (count, {season})
    assert {game.quotes[0].book for game in listings} == books
    if season in (2016, 2024, 2025):
        assert results(rows_of(league, listings)) <= results(real(data, league, season))
    if season in (2016, 2025):
        odds = {(row["home"], row["away"]): float(row["draw_odds"]) for row in real(data, league, season)}
        assert all(odds[game.home.key, game.away.key] == game.quotes[0].prices["draw_odds"] for game in listings)


@pytest.mark.parametrize("season", [2012, 2016, 2020, 2025, 2026])
def test_football_data_brazil_is_dated_in_brazil(data, recorded, season):
    listings = football_data.all_seasons(recorded("football-data/new_BRA"), LEAGUES["brasileirao"], season)
    assert results(rows_of("brasileirao", listings)) == results(real(data, "brasileirao", season))
    assert [game.home.key for game in listings if not game.score] == ["Chapecoense-SC"] * (season == 2016)
    assert all(game.quotes for game in listings)


def test_football_data_fixtures(recorded):
    listings = football_data.fixtures(recorded("football-data/fixtures"), LEAGUES["epl"], "E0")
    assert [(game.day, game.status, game.quotes[0].book) for game in listings] == [
        (date(2026, 5, 24), None, "average-early")
    ] * 10


def test_the_odds_api_leaves_out_games_in_play(recorded):
    early, late = (
        odds_api.odds(recorded(f"the-odds-api/odds_*_{name}"), LEAGUES["mlb"]) for name in ("open", "pregame")
    )
    assert (len(rows_of("mlb", late)), sum(not game.quotes for game in late)) == (30, 4)
    assert len(rows_of("mlb", early)) == len(early)
    toronto = next(game for game in early if game.entry == late[0].entry)
    assert {quote.book: quote.prices["home_ml"] for quote in toronto.quotes}["fanduel"] == -142
