"""The engine against the leagues' own tables, brackets and drafts."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from seedline.models.engine.bracket import play_postseason
from seedline.models.engine.draft import order_draft
from seedline.models.engine.packing import pack, unpacked
from seedline.models.engine.seeding import seed_league
from seedline.models.engine.state import FINISH, FIXTURE
from seedline.models.forecast import Situation
from seedline.models.format import Format
from seedline.models.games import DAY, REGULAR
from seedline.models.leagues import LEAGUES
from seedline.models.snapshot import known_on
from seedline.models.standings import Standings
from seedline.tasks.seasons import load_season
from seedline.warehouse.tables import GAMES
from tests.support import at_end, position, read_csv, real, season_of, table_of

US_LEAGUES = ["nhl", "nba", "nfl", "mlb"]
# The answers' division ranks contradict their own records and seeds here: St. Louis (30-28, .5172) took the
# runner-up's seed, and Cincinnati (31-29, .5167) a wild card.
ERRATA = {(2020, "St. Louis Cardinals"): "2", (2020, "Cincinnati Reds"): "3"}


def answers(data, history, league):
    """Each season that is complete here and has an official table."""
    by_season = defaultdict(dict)
    for row in read_csv(data / "official" / f"{league}.csv"):
        by_season[int(row["season"])][row["team"]] = row
    years = [year for year in history.warehouse.reader().seasons(GAMES, league) if year in by_season]
    complete = [
        (snapshot, by_season[year]) for year in years if (snapshot := real(history, league, year)).games.played.all()
    ]
    assert len(complete) >= 9
    return complete


@pytest.mark.parametrize("league", US_LEAGUES)
def test_official_records_and_seeds(data, history, league):
    for snapshot, official in answers(data, history, league):
        ours = {row["team"]: row for row in table_of(snapshot).values()}
        assert ours.keys() == official.keys()
        for team, row in ours.items():
            got = (
                row["wins"],
                row["losses"],
                row["ties"] + row["overtime_losses"],
                row["points"] or "",
                row["seed_label"],
            )
            got += row["conference"] or "", row["division"]
            columns = "wins", "losses", "ties_or_otl", "points", "seed", "conference", "division"
            assert list(map(str, got)) == [official[team][name] for name in columns], (snapshot.year, team)
            rank = ERRATA.get((snapshot.year, team), official[team]["division_rank"])
            assert rank in ("", str(row["division_rank"])), (snapshot.year, team)


@pytest.mark.parametrize("league", [name for name in LEAGUES if name not in US_LEAGUES])
def test_official_positions_and_points(data, history, league):
    for snapshot, official in answers(data, history, league):
        ours = {row["team"]: (row["seed"], row["points"], row["deduction"]) for row in table_of(snapshot).values()}
        theirs = {
            team: (int(row["position"]), int(row["points"]), int(row["deduction"])) for team, row in official.items()
        }
        assert ours == theirs, snapshot.year


@pytest.mark.parametrize("league", US_LEAGUES)
def test_real_playoffs_fit_the_bracket_and_its_home_pattern(data, history, league):
    """On the eve of each playoff day, the games predicted as certain include that day's, hosts and ids alike."""
    for snapshot, _ in answers(data, history, league):
        season = load_season(history, snapshot.league, snapshot.year)
        bracket = Standings(snapshot).bracket()
        assert not bracket.is_open.any(), snapshot.year
        assert (bracket.facts[FINISH] == bracket.facts[FINISH].max()).sum() == 1, snapshot.year
        postseason = season.games[season.games.stage != REGULAR]
        for day in np.unique(postseason.day)[::3]:
            eve = known_on(season, (day - DAY).item())
            if (eve.postseason_began or eve.games.played.all()) and not Standings(eve).awaits_decider:
                certain = Situation(eve).games
                hosted = postseason[(postseason.day == day) & ~postseason.neutral]
                assert set(hosted.game_id) <= set(certain.game_id), (snapshot.year, day)


def draft_order(snapshot):
    s = unpacked(pack(snapshot, Format(snapshot.rules, snapshot.teams))[0])
    seed_league(s)
    play_postseason(s, np.zeros(0, FIXTURE))
    return [snapshot.teams[team].name for team in s.order[: order_draft(s)]]


def test_official_nfl_draft_order(data, history):
    checked = 0
    for snapshot, official in answers(data, history, "nfl"):
        for pick, team in enumerate(draft_order(snapshot), 1):
            assert official[team]["draft_order"] in ("", str(pick)), (snapshot.year, team)
            checked += bool(official[team]["draft_order"])
    assert checked > 400


def test_synthetic_nfl_seasons_match_the_rule_book(data):
    folder, ids = data / "official", {club.name: club.team_id for club in LEAGUES["nfl"].franchises}
    schedule = read_csv(folder / "nfl_random_schedule.csv")
    template = season_of("nfl", 2026, *(f"{ids[game['home']]} 0-0 {ids[game['away']]}" for game in schedule))
    results = pd.read_csv(folder / "nfl_random_results.csv.gz").sort_values(["sim", "game"]).groupby("sim")
    expected = pd.read_csv(folder / "nfl_random_answers.csv.gz").fillna({"rulebook_seed": 0}).groupby("sim")
    assert len(results) == 525
    for sim, scores in results:
        games = replace(
            template.games, home_score=scores.home_score.to_numpy(), away_score=scores.away_score.to_numpy()
        )
        snapshot = at_end(replace(template, games=games))
        table = Standings(snapshot).table
        answer = expected.get_group(sim).set_index("team").loc[table["team"]]
        assert table["division_rank"] == answer.rulebook_division_rank.tolist(), sim
        assert table["seed"] == answer.rulebook_seed.tolist(), sim
        assert table["group_rank"] == answer.rulebook_conference_rank.tolist(), sim
        if not (answer.disputed.any() or answer.draft_coin_toss.any()):
            assert draft_order(snapshot)[:18] == answer.draft_rank.dropna().sort_values().index.tolist(), sim


@pytest.mark.parametrize(
    ("league", "year", "team_id", "rule"),
    [
        ("nfl", 2010, "GB", "strength of victory"),
        ("nfl", 2011, "DEN", "common games"),
        ("nfl", 2015, "DEN", "head-to-head sweep"),
        ("nfl", 2017, "TEN", "conference record"),
        ("nfl", 2017, "BUF", "strength of victory"),
        ("nba", 2024, "LAL", "division winner"),
        ("nba", 2024, "DEN", "conference record"),
        ("nhl", 2010, "NSH", "goal difference"),
        ("nhl", 2014, "WSH", "head-to-head points"),
        ("nhl", 2015, "DET", "regulation and overtime wins"),
        ("nhl", 2023, "WSH", "regulation wins"),
        ("mlb", 2018, "MIL", "tiebreaker game"),
        ("mlb", 2020, "MIL", "division record"),
        ("mlb", 2024, "ATL", "head-to-head sweep"),
        ("seriea", 2017, "inter", "head-to-head points"),
        ("ligue1", 2023, "metz", "head-to-head away goals"),
        ("brasileirao", 2019, "santos", "wins"),
    ],
)
def test_famous_ties_name_their_rule(history, league, year, team_id, rule):
    assert rule in table_of(real(history, league, year))[team_id]["tiebreak"]


@pytest.mark.parametrize(
    ("as_of", "deduction"), [("2023-11-16", 0), ("2023-11-17", 10), ("2024-02-26", 6), ("2024-04-08", 8)]
)
def test_a_deduction_counts_from_its_date(history, as_of, deduction):
    everton = table_of(real(history, "epl", 2023, as_of))["everton"]
    assert (everton["deduction"], everton["points"]) == (deduction, 3 * everton["wins"] + everton["ties"] - deduction)


def test_game_163_is_unknown_until_it_is_played(history):
    eve = real(history, "mlb", 2018, "2018-09-30")
    assert len(Situation(eve).upcoming) == 0
    assert Standings(eve).awaits_decider
    assert eve.games.per_team(30)[position(eve, "MIL")] == 162
