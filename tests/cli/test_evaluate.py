"""`evaluate`, against scores worked out in SQL and by hand."""

import numpy as np
import pytest

from seedline.models.scorecard import Resampler, coverage, estimate, scores
from seedline.tasks.importing import import_files
from tests.support import backfill, query, read_csv, workspace_in, write_csv


@pytest.fixture(scope="module")
def nfl(data, tmp_path_factory):
    workspace = workspace_in(tmp_path_factory.mktemp("nfl"))
    import_files(workspace, [data / f"games/nfl/{year}.csv" for year in (2016, 2017)])
    backfill(workspace, "nfl", [2017], simulations=1000)
    return workspace


def test_scores_by_hand():
    got = scores(np.array([[0.5, 0.3, 0.2]]), np.array([1]))
    expected = {"log_loss": -np.log(0.3), "brier": 0.39, "rps": (0.25 + 0.04) / 2, "mean_probability": 0.3}
    assert {name: values[0] for name, values in got.items()} == pytest.approx(expected)


def test_a_true_forecast_of_whole_numbers_covers_at_exactly_its_rate():
    chances = np.array([0.05, 0.6, 0.3, 0.05])
    covered = coverage(chances.cumsum() - chances, chances)
    assert [share @ chances for share in covered.values()] == pytest.approx([0.5, 0.8, 0.95])


def test_repeating_a_team_season_does_not_narrow_the_interval():
    values = np.random.default_rng(0).normal(size=200)
    once, often = (estimate(Resampler(np.arange(200).repeat(n)).means(values.repeat(n))) for n in (1, 30))
    assert once == pytest.approx(often)
    assert once.high - once.low == pytest.approx(2 * 1.96 * values.std() / np.sqrt(200), rel=0.1)


def test_a_season_beside_the_market_and_fivethirtyeight(data, nfl, seedline):
    files = [data / "forecasts" / name for name in ("games/nfl.csv", "season/nfl.csv", "season/nfl_seeds.csv")]
    command = "evaluate", "nfl", "--seasons", 2017, "--against", *files
    rows = seedline(*command, "--format", "json", warehouse=nfl.warehouse.root).rows
    scored = {(row["subject"], row["rival"], row["metric"]): row for row in rows}

    sql = """SELECT count(*), avg(loss) FROM (
        SELECT arg_max(-ln(if((home_score > away_score) = (p.home = g.home), p_home, p_away) / (p_home + p_away)),
            as_of) AS loss
        FROM games g JOIN game_probabilities p ON p.as_of < g.date AND p.season = g.season
            AND (p.game_id = g.game_id OR (g.date = '2018-02-04' AND p.as_of = '2018-01-29'))
        GROUP BY g.game_id)"""
    ours = scored["games", None, "log_loss"]
    assert [(ours["cases"], pytest.approx(ours["value"]))] == query(nfl, sql)
    assert scored["games", None, "geometric_mean"]["value"] == pytest.approx(np.exp(-ours["value"]))
    theirs = [row for row in read_csv(files[0]) if row["season"] == "2017" and row["date"] > "2017-09-11"]
    losses = [-np.log(float(row["p_home" if row["result"] == "H" else "p_away"])) for row in theirs]
    beside = scored["games", "f538", "log_loss"]
    assert (beside["cases"], beside["rival_value"]) == (len(losses), pytest.approx(np.mean(losses), abs=1e-4))
    assert beside["difference_low"] < beside["value"] - beside["rival_value"] < beside["difference_high"]
    assert scored["games", "uniform", "brier"]["rival_value"] == pytest.approx(0.25)

    sql = f"""SELECT count(*), avg((p.probability - outcome) ** 2), avg((f.probability - outcome) ** 2)
        FROM '{files[1]}' f JOIN playoff_probabilities p USING (team, event)
        WHERE as_of = forecast_date AND event = 'make_playoffs' AND as_of < '2017-12-31'"""
    playoffs = scored["make_playoffs", "f538", "brier"]
    assert query(nfl, sql)[0] == pytest.approx((playoffs["cases"], playoffs["value"], playoffs["rival_value"]))
    assert scored["seed", "f538", "brier"]["cases"] == 6 * playoffs["cases"]
    assert 0.65 < scored["final_total", None, "coverage_80"]["value"] < 0.95

    assert "closing market" in seedline(*command, warehouse=nfl.warehouse.root).out
    assert query(nfl, "SELECT count(*) FROM evaluations") == [(len(rows),)]
    sql = "SELECT sum(cases), sum(cases * frequency) FROM calibration WHERE subject = 'games' AND forecaster = 'blend'"
    assert query(nfl, sql) == [(2 * ours["cases"], pytest.approx(ours["cases"]))]


def test_a_rivals_file_as_typed_and_its_faults(nfl, seedline, tmp_path):
    def against(*rows):
        path = write_csv(tmp_path / "desk.csv", list(rows))
        return seedline(
            "evaluate", "nfl", "--seasons", 2017, "--against", path, "--format", "json", warehouse=nfl.warehouse.root
        )

    # Written the other way round: the Steelers were at home, and lost.
    game = {"Date": "17 Dec 2017", "Home": "Patriots", "Away": "pit", "P Home": "75%"}
    (row,) = [row for row in against(game).rows if (row["rival"], row["metric"]) == ("desk", "mean_probability")]
    assert (row["cases"], row["rival_value"]) == (1, pytest.approx(0.75))
    assert "line 2: unknown team 'Patriotz'" in against(game | {"Home": "Patriotz"}).err
    assert "between 0 and 1" in against(game | {"P Home": "75"}).err
    assert "two different forecasts" in against(game, game | {"P Home": "0.5"}).err
    assert "no forecast of nfl in 2017" in against(game | {"Date": "2015-12-17"}).err
