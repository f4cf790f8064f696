"""A flag is never wrong. benchmarks/clinching.py replays every day."""

from collections import Counter
from datetime import timedelta

import numpy as np
import pytest

from seedline.models.clinching import proofs
from seedline.models.forecast import Situation
from seedline.models.leagues import LEAGUES
from seedline.models.snapshot import known_on
from tests.models.replaying import finished_seasons, replayed
from tests.support import invented, play, position, real


@pytest.mark.parametrize("league", LEAGUES)
def test_no_real_season_contradicts_a_flag_and_none_is_missing_at_its_end(history, league):
    counts = sum((replayed(season, (6,)) for season in finished_seasons(history, league)), Counter())
    assert counts.keys() == {"flags"}
    assert counts["flags"] > 300


@pytest.mark.parametrize(
    ("league", "year"),
    [
        ("nhl", 2010),
        ("nhl", 2024),
        ("nba", 2010),
        ("nba", 2024),
        ("nfl", 2024),
        ("mlb", 2018),
        ("mlb", 2020),
        ("seriea", 2024),
    ],
)
def test_no_simulated_season_contradicts_a_flag_however_wild_the_strengths(league, year):
    season = invented(league, year, random_seed=year)
    for share in (0.85, 0.96, 0.99):
        snapshot = known_on(season, season.games.day[int(share * len(season.games))].item() - timedelta(days=1))
        strengths = np.random.default_rng(0).normal(0, 4, (1500, len(season.teams)))
        times = play(snapshot, 1500, strengths=strengths).events
        for name, (is_clinched, is_eliminated) in proofs(Situation(snapshot)).items():
            assert (times[name][is_clinched] == 1500).all(), name
            assert (times[name][is_eliminated] == 0).all(), name


def test_nashville_clinched_first_and_an_exit_reads_the_same_in_the_bracket_and_the_simulation(history):
    march = real(history, "nhl", 2017, "2018-03-19")
    assert np.flatnonzero(proofs(Situation(march))["make_playoffs"].is_clinched).tolist() == [position(march, "NSH")]
    end = real(history, "nhl", 2017)
    times = play(end, 10).events
    for name in ("make_playoffs", "make_quarterfinal", "make_semifinal", "make_final", "win_title"):
        assert (proofs(Situation(end))[name].is_clinched * 10 == times[name]).all()
    assert times["win_title"][position(end, "WSH")] == 10
