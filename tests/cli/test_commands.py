import csv
import io
from datetime import date

import pytest

from seedline.cli import arguments
from seedline.models.fit import Diagnostics
from seedline.models.inference import sampler
from seedline.models.leagues import LEAGUES
from seedline.tasks.forecasting import Forecasts
from seedline.tasks.importing import import_files
from seedline.tasks.labels import percent
from seedline.tasks.runs import Run
from seedline.tasks.seasons import load_season
from tests.support import invented_rows, outputs, query, read_csv, workspace_in, write_csv

JSON = ("--format", "json")
FEW = ("--simulations", 2000)


@pytest.fixture
def epl(seedline, tmp_path):
    assert (
        seedline("import", write_csv(tmp_path / "epl.csv", invented_rows("epl", 2024, through="2024-11-01"))).status
        == 0
    )


@pytest.fixture(scope="module")
def stored_epl(tmp_path_factory):
    folder = tmp_path_factory.mktemp("epl")
    rows = invented_rows("epl", 2024, through="2024-11-01")
    import_files(workspace_in(folder / "warehouse"), [write_csv(folder / "epl.csv", rows)])
    return folder / "warehouse"


def test_the_published_nhl_results_are_reproduced(data, seedline):
    """Against an independent JAGS fit of the same odds. Tolerances are a fifth of a posterior standard deviation."""
    seedline("import", data / "games/nhl/2017.csv")
    assert seedline("forecast", "nhl", "--as-of", "2018-04-08", "--model", "market-basic", *FEW).status == 0

    def one(sql):
        return list(seedline("sql", sql, *JSON).rows[0].values())

    for quantity, mean, sd in [
        ("home_advantage", 0.2105, 0.0034),
        ("gamma_week", 1.002, 0.0097),
        ("sigma_game ** -2", 83.1, 3.9),
        ("sigma_week ** -2", 405, 47),
        ("sigma_season ** -2", 39, 12),
    ]:
        assert one(f"SELECT avg({quantity}), stddev({quantity}) FROM draws") == pytest.approx([mean, sd], abs=sd / 5)
    vegas = one("SELECT list(mean ORDER BY week) FROM strength_paths WHERE team LIKE 'Vegas%'")[0]
    assert (len(vegas), vegas[0], vegas[-1]) == pytest.approx((27, -0.39, 0.17), abs=0.012)

    def matchup(*teams):
        return seedline("matchup", "nhl", *teams, "--weeks", "20-26", "--best-of", 7, *JSON).rows[0]

    series = matchup("Penguins", "Flyers")
    assert series["hosts"] == "HHAAHAH"
    assert (series["p_series"], series["p_series_reversed"]) == pytest.approx((0.654, 0.624), abs=0.003)
    assert 1 - series["p_stronger_unpaired"] == pytest.approx(0.005, abs=0.002)
    assert matchup("Hurricanes", "Penguins")["p_stronger_unpaired"] < 0.0001
    # JAGS gives 0.184 to 0.192 week by week, and 0.131 to 0.139 unpaired, in three runs.
    close = matchup("Hurricanes", "Flyers")
    assert (close["p_stronger"], close["p_stronger_unpaired"]) == pytest.approx((0.188, 0.134), abs=0.012)


@pytest.mark.parametrize(
    ("league", "year", "as_of"),
    [
        ("nhl", 2017, "2018-04-23"),
        ("mlb", 2018, "2018-09-30"),
        ("nba", 2023, "2024-04-16"),
    ],
)
def test_nothing_after_the_date_changes_any_output(data, seedline, tmp_path, league, year, as_of):
    path = data / f"games/{league}/{year}.csv"
    schedule = {"league", "season", "date", "stage", "home", "away", "neutral", "game_number"}
    known = [
        row if row["date"] <= as_of else {name: value * (name in schedule) for name, value in row.items()}
        for row in read_csv(path)
        if row["date"] <= as_of or (row["stage"] == "regular" and (league, row["date"]) != ("mlb", "2018-10-01"))
    ]
    for name, file in (("all", path), ("known", write_csv(tmp_path / "known.csv", known))):
        seedline("import", file, warehouse=tmp_path / name)
        assert seedline("forecast", league, "--as-of", as_of, *FEW, warehouse=tmp_path / name).status == 0
    assert outputs(workspace_in(tmp_path / "all")) == outputs(workspace_in(tmp_path / "known"))


@pytest.mark.parametrize(
    ("league", "as_of", "event", "places"),
    [
        ("nfl", "2026-11-27", "make_playoffs", 14),
        ("mlb", "2026-08-21", "make_playoffs", 12),
        ("brasileirao", "2026-05-03", "relegated", 4),
        ("nfl", "2003-11-03", "make_playoffs", 12),  # spreads, and no moneylines
    ],
)
def test_real_seasons_in_progress(data, seedline, league, as_of, event, places):
    seedline("import", data / f"games/{league}/{as_of[:4]}.csv")
    rows = seedline("forecast", league, "--as-of", as_of, *FEW, *JSON).rows
    assert (sum(row[event] for row in rows), sum(row["win_title"] for row in rows)) == pytest.approx((places, 1))
    for row in rows:
        games = sum(row[f"projected_{result}"] for result in ("wins", "losses", "ties"))
        assert games == pytest.approx(LEAGUES[league].rules(row["season"]).games)


def test_a_stale_forecast_is_refused(data, seedline):
    seedline("import", data / "games/nfl/2026.csv")
    outcome = seedline("forecast", "nfl", "--as-of", "2026-12-20")
    assert (outcome.status, outcome.out) == (1, "")
    assert "stale" in outcome.err
    assert "last usable date is 2026-12-02" in outcome.err


def test_a_matchup_is_refused_long_after_the_last_listed_game(seedline, tmp_path):
    seedline("import", write_csv(tmp_path / "epl.csv", invented_rows("epl", 2024)[:50]))
    assert "stale" in seedline("matchup", "epl", "Arsenal", "Fulham", "--as-of", "2025-03-01").err


def test_a_rerun_adds_no_rows_and_the_seed_is_recorded(epl, seedline, tmp_path):
    forecast = "forecast", "epl", "--as-of", "2024-11-01", *FEW
    seedline(*forecast)
    first = outputs(workspace_in(tmp_path / "warehouse"))
    seedline(*forecast, "--random-seed", 9)
    assert outputs(workspace_in(tmp_path / "warehouse"))["strengths"] != first["strengths"]
    sql = "SELECT DISTINCT random_seed, version FROM seed_probabilities JOIN runs USING (run_id)"
    assert [row["random_seed"] for row in seedline("sql", sql, *JSON).rows] == [9]
    seedline(*forecast)
    assert outputs(workspace_in(tmp_path / "warehouse")) == first


def test_an_unconverged_fit_is_never_published(epl, seedline, monkeypatch):
    monkeypatch.setattr(sampler, "EFFORTS", sampler.EFFORTS[:1])
    monkeypatch.setattr(Diagnostics, "faults", lambda _: ["R-hat 1.5 is over 1.01"])
    outcome = seedline("forecast", "epl", "--as-of", "2024-11-01")
    assert outcome.status == 1
    assert "did not converge" in outcome.err
    assert seedline("sql", "FROM fits", *JSON).rows == []


def test_show_gives_the_newest_forecast_and_its_change(epl, seedline):
    new, old = (seedline("forecast", "epl", "--as-of", day, *FEW, *JSON).rows for day in ("2024-11-01", "2024-10-01"))
    shown, before = seedline("show", "epl", *JSON).rows, {row["team"]: row["win_title"] for row in old}
    assert [row["win_title_change"] for row in shown] == [row["win_title"] - before[row["team"]] for row in new]
    assert "changes since 2024-10-01" in seedline("show", "epl").out
    assert len(list(csv.DictReader(io.StringIO(seedline("show", "epl", "--format", "csv").out)))) == 20
    assert seedline("sql", "SELECT DISTINCT as_of FROM latest_outlook", *JSON).rows == [{"as_of": "2024-11-01"}]


def test_matchup_is_the_same_from_stored_draws_as_from_a_refit_and_notices_new_data(epl, seedline, tmp_path):
    matchup = "matchup", "epl", "Arsenal", "Fulham", "--as-of", "2024-11-01", *JSON
    (refitted,) = seedline(*matchup).rows
    seedline("forecast", "epl", "--as-of", "2024-11-01", *FEW)
    assert seedline(*matchup).rows == [refitted]
    (neutral,), (reverse,) = (
        seedline(*matchup, "--neutral").rows,
        seedline("matchup", "epl", "ful", "ars", "--neutral", *JSON).rows,
    )
    assert neutral["p_win"] == pytest.approx(reverse["p_loss"])
    assert neutral["p_win"] < refitted["p_win"]
    favoured = [
        row | {f"{side}_odds": 1.1, "draw_odds": 12, f"{other}_odds": 30}
        for row in invented_rows("epl", 2024)
        for side, other in (("home", "away"), ("away", "home"))
        if row[side] == "Arsenal" and row["date"] <= "2024-11-01"
    ]
    seedline("import", write_csv(tmp_path / "fix.csv", favoured))
    assert seedline(*matchup).rows[0]["strength"] > refitted["strength"] + 1


def test_a_games_only_forecast_leaves_no_simulations_of_another_fit(epl, workspace):
    season = load_season(workspace, LEAGUES["epl"], 2024)
    kept = []
    for simulations, random_seed in ((100, 0), (None, 1)):
        forecasts = Forecasts(workspace, season, Run("backfill"), "blend", simulations, random_seed)
        forecasts.add(date(2024, 11, 1))
        forecasts.publish()
        kept += query(workspace, "SELECT count(*) FROM projected_records")[0]
    assert kept == [20, 0]


def test_a_season_past_the_declared_ones_takes_the_latest_rules_and_says_so(seedline, tmp_path):
    seedline("import", write_csv(tmp_path / "nfl.csv", invented_rows("nfl", 2030)))
    outcome = seedline("standings", "nfl", *JSON)
    assert "2030 takes the latest" in outcome.err
    assert sum(row["seed"] > 0 for row in outcome.rows) == 14


def test_hockey_points_are_not_guessed(seedline, tmp_path):
    seedline("import", write_csv(tmp_path / "nhl.csv", [row | {"decided": ""} for row in invented_rows("nhl", 2024)]))
    assert "do not say if they went to overtime" in seedline("standings", "nhl").err


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("forecast elp --as-of 2024-11-01", "did you mean epl"),
        ("forecast epl --as-of 2024-13-45", "not a date"),
        ("forecast epl --as-of 2024-07-15", "no game played by 2024-07-15"),
        ("forecast epl --as-of 2022-11-01", "Stored seasons: 2024"),
        ("forecast epl --as-of 2024-11-01 --season 2023", "outside the epl season 2023"),
        ("forecast epl --as-of 2024-11-01 --model elo", "Choose from: blend, market, market-basic"),
        ("forecast epl --as-of 2024-11-01 --simulations 0", "--simulations"),
        ("forecast epl", "--as-of"),
        ("backfill epl --seasons 2019-2015", "not a range of seasons"),
        ("backfill epl --seasons 2015-2016 --offline", "No games of epl 2015"),
        ("forecast epl --as-of 2025-08-01", "No games of epl 2025"),
        ("evaluate epl --seasons 2024", "seedline backfill epl --seasons 2024"),
        ("report --out nowhere", "no forecast to report"),
        ("what-if epl", "Suppose something"),
        ("what-if epl --shift Arsenal=lots", "Write TEAM=-0.2"),
        ("what-if epl --result Arsenal", "is not a result"),
        ("what-if epl --wins-out Arsenal --loses-out Arsenal", "two different results"),
        ("what-if epl --rules nhl", "no format of epl"),
        ("matchup epl Arsenal Fulham --hosts 2-2", "odd number"),
        ("import games.csv --column home", "OURS=THEIRS"),
        ("standings nfl --season 1990", "declared from 2002"),
        ("show epl", "seedline forecast epl"),
        ("matchup epl Arsenal Arsenal", "cannot play itself"),
        ("matchup epl Arsenal Nobody", "unknown team 'Nobody'"),
        ("matchup epl Arsenal Fulham --best-of 4", "odd number"),
        ("matchup epl Arsenal Fulham --weeks 20-99", "has weeks 1 to"),
        ("sql SELECT(nonsense)", "nonsense"),
        ("import nowhere.csv", "nowhere.csv"),
        ("import nowhere.csv --undo", "never imported"),
        ("frobnicate", "frobnicate"),
    ],
)
def test_a_failure_names_its_cause(stored_epl, seedline, command, message):
    outcome = seedline(*command.split(), warehouse=stored_epl)
    assert outcome.status != 0
    assert outcome.out == ""
    assert message in outcome.err


@pytest.mark.parametrize(
    ("text", "years"),
    [
        ("2017", [2017]),
        ("2017-18", [2017]),
        ("2017-2018", [2017, 2018]),
        ("2015-16-2017-18,2020", [2015, 2016, 2017, 2020]),
    ],
)
def test_seasons(text, years):
    assert arguments.seasons(text) == years


def test_only_a_settled_outcome_is_shown_as_certain():
    assert [percent(1.0), percent(0.0), percent(1.0, True), percent(0.0, True)] == [">99.9%", "<0.1%", "100%", "-"]
