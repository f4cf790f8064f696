"""Every model through every command."""

import warnings

import numpy as np
import pytest
from scipy import stats

from seedline.models.fit import MODELS
from tests.support import invented_rows, query, read_csv, write_csv

FEW, JSON = ("--simulations", 500), ("--format", "json")
DAY = ("--as-of", "2024-12-01")


@pytest.fixture
def epl(seedline, tmp_path):
    rows = invented_rows("epl", 2023)[:200] + invented_rows("epl", 2024)
    assert seedline("import", write_csv(tmp_path / "epl.csv", rows)).status == 0
    return rows


@pytest.mark.parametrize("model", MODELS)
def test_the_commands_agree_and_know_nothing_later(epl, seedline, workspace, tmp_path, model):
    rows = seedline("forecast", "epl", *DAY, "--model", model, *FEW, *JSON).rows
    assert sum(row["relegated"] for row in rows) == pytest.approx(3)
    assert sum(row["strength"] for row in rows) == pytest.approx(0, abs=1e-4)
    assert seedline("show", "epl", *JSON).rows == rows
    ((home, away, chance),) = query(
        workspace, "SELECT home, away, p_home FROM game_probabilities ORDER BY date LIMIT 1"
    )
    assert seedline("matchup", "epl", home, away, *JSON).rows[0]["p_win"] == pytest.approx(chance, abs=0.004)
    assert "Is the stronger" in seedline("matchup", "epl", home, away, "--best-of", 3).out
    scored = query(workspace, "SELECT count(attack_per_game), avg(home_advantage_per_game) FROM strengths")[0]
    assert scored == (20 * (not MODELS[model].reads_odds), pytest.approx(0.22, abs=0.15))

    assert seedline("report", "--out", tmp_path / "site").status == 0
    assert f">{model}</a>" in (tmp_path / "site/epl/model.html").read_text()
    odds = seedline("what-if", "epl", "--result", f"{home} beat {away}", "--shift", f"{home}=0.2", *FEW, *JSON).rows
    assert (
        sum(
            row["change"] * {"win_title": 1, "champions_league": 1, "relegated": -1}.get(row["event"], 0)
            for row in odds
            if row["team"] == home
        )
        > 0
    )

    assert seedline("export", "epl", "--out", tmp_path / "fit.nc").status == 0
    with warnings.catch_warnings(action="ignore"):
        import arviz
    posterior = arviz.from_netcdf(tmp_path / "fit.nc").posterior
    assert float(posterior["strengths"].sel(team=rows[0]["team"]).mean()) == pytest.approx(
        rows[0]["strength"], abs=1e-5
    )
    assert float(arviz.ess(posterior)["home_advantage"]) > 0.9 * query(workspace, "SELECT min_ess FROM fits")[0][0]

    later = {"home_score": 9, "away_score": 0, "home_odds": 1.2, "draw_odds": 8, "away_odds": 20}
    seedline("import", write_csv(tmp_path / "epl.csv", [row | later if row["date"] > DAY[1] else row for row in epl]))
    again = seedline("forecast", "epl", *DAY, "--model", model, *FEW, *JSON).rows
    assert [row | {"run_id": 0} for row in again] == [row | {"run_id": 0} for row in rows]


def test_exact_scores_follow_from_the_named_draws(epl, seedline, workspace):
    seedline("forecast", "epl", *DAY, "--model", "poisson", *FEW)
    (row,) = seedline("matchup", "epl", "Arsenal", "Aston Villa", *JSON).rows
    sql = """SELECT exp(intercept + attack[1] - defence[2] + home_advantages[1]),
        exp(intercept + attack[2] - defence[1]) FROM draws"""
    ours, theirs = np.array(query(workspace, sql)).T
    chances = {(each["score"], each["opponent_score"]): each["probability"] for each in row["scores"]}
    assert chances[2, 1] == pytest.approx((stats.poisson.pmf(2, ours) * stats.poisson.pmf(1, theirs)).mean(), abs=1e-4)
    totals = seedline("matchup", "epl", "Arsenal", "Aston Villa", "--show", "totals", *JSON).rows
    assert totals[3]["p_or_more"] == pytest.approx(stats.poisson.sf(2, ours + theirs).mean(), abs=3e-4)
    assert next(each["p_or_more"] for each in row["margins"] if each["margin"] == 1) == pytest.approx(
        row["p_win"], abs=1e-5
    )
    assert (
        "does not model scores" in seedline("matchup", "epl", "ARS", "AVL", "--model", "market", "--show", "scores").err
    )


def test_the_latest_outlook_is_the_default_models(epl, seedline, workspace, monkeypatch):
    seedline("forecast", "epl", "--as-of", "2024-08-01", *FEW)
    seedline("forecast", "epl", *DAY, "--model", "poisson", *FEW)
    newest = "SELECT DISTINCT model FROM latest_outlook"
    assert query(workspace, newest) == [("blend",)] == [(seedline("show", "epl", *JSON).rows[0]["model"],)]
    assert query(workspace, "SELECT DISTINCT played FROM latest_outlook") == [(0,)]
    monkeypatch.setenv("SEEDLINE_MODELS__EPL", "poisson")
    seedline("forecast", "epl", *DAY, *FEW)
    assert query(workspace, newest) == [("poisson",)] == [(seedline("show", "epl", *JSON).rows[0]["model"],)]


def test_the_nba_from_scores_alone(data, seedline, tmp_path):
    columns = ("league", "date", "stage", "home", "away", "home_score", "away_score")
    rows = [{name: row[name] for name in columns} for row in read_csv(data / "games/nba/2018.csv")]
    seedline("import", write_csv(tmp_path / "nba.csv", rows))
    assert "need no odds" in seedline("forecast", "nba", "--as-of", "2019-01-07", "--model", "market").err
    by_default = seedline("forecast", "nba", "--as-of", "2019-01-07", *FEW, *JSON)
    assert "falls back on their scores" in by_default.err
    assert max(by_default.rows, key=lambda row: row["best_record"])["team"] == "Milwaukee Bucks"
    rows = seedline("forecast", "nba", "--as-of", "2019-01-07", "--model", "poisson", *FEW, *JSON).rows
    events = ("make_playoffs", "best_record", "worst_record", "first_pick")
    assert [sum(row[event] for row in rows) for event in events] == pytest.approx([16, 1, 1, 1])
    assert max(rows, key=lambda row: row["best_record"])["team"] == "Milwaukee Bucks"


def test_each_teams_home_advantage_follows_its_lines_at_home_and_away(data, seedline, workspace):
    seedline("import", *(data / f"games/nba/{year}.csv" for year in (2011, 2012)))
    seedline("forecast", "nba", "--as-of", "2013-04-10", *FEW)
    # Strengths cancel in the sum of the host's mean log-odds in a team's home games and in its away games.
    sql = """WITH lines AS (
            SELECT t.team_id, avg(ln(p_home / p_away)) FILTER (home = team)
                + avg(ln(p_home / p_away)) FILTER (away = team) AS split
            FROM games g JOIN odds USING (season, game_id) JOIN teams t ON t.season = g.season AND team IN (home, away)
            WHERE stage = 'regular' GROUP BY 1
        )
        SELECT corr(split, mean), bool_and(q05 < mean AND mean < q95), avg(edge), max(edge_q05)
        FROM home_advantages JOIN teams USING (season, team) JOIN lines USING (team_id)"""
    ((correlation, is_ordered, mean_edge, surest),) = query(workspace, sql)
    assert (is_ordered, mean_edge) == (True, pytest.approx(0, abs=1e-6))
    assert correlation > 0.7
    assert surest > 0


def test_an_absent_gpu_is_a_clear_error(epl, seedline):
    for command in (("forecast", "epl", *DAY), ("backfill", "epl", "--seasons", 2024), ("refresh",)):
        outcome = seedline(*command, "--device", "gpu")
        assert (outcome.status, "seedline[cuda]" in outcome.err) == (1, True)
