"""The archives' own files, against the same seasons in the plain format."""

import csv
import io
import re
from datetime import datetime

import pandas as pd
import pytest

from seedline.models.errors import SeedlineError
from seedline.tasks.importing import import_files
from seedline.tasks.readers.files import Options, read_games
from seedline.warehouse import catalog
from tests.support import query, workspace_in

GAMES = """SELECT league, season, date, stage, least(home, away) AS one, greatest(home, away) AS other, decided,
    if(home < away, [home_score, away_score], [away_score, home_score])::TEXT AS score,
    if(home < away, p_home, p_away) AS chance, spread
    FROM games LEFT JOIN odds USING (league, season, game_id)"""
KEY = ["league", "date", "stage", "one", "other", "score"]


def games(workspace):
    rows = catalog.query(workspace.warehouse.root, GAMES)
    return pd.DataFrame(rows.rows, columns=rows.columns).astype({"chance": float})


@pytest.fixture(scope="module")
def plain(history):
    return games(history)


# Each sample's games; those whose date or score is a known defect; and how far the prices of 99% may differ, where
# the plain file has another edition or book.
SAMPLES = {
    "sbr/mlb odds 2010.xlsx": (2462, 8, 0),
    "sbr/mlb odds 2020.xlsx": (950, 4, 0),
    "sbro/mlb odds 2018.xlsx": (2464, 12, 0.02),
    "sbro/2019-edition/nhl odds 2013-14.xlsx": (1322, 0, 0),
    "sbro/2019-edition/nhl odds 2017-18.xlsx": (1355, 0, 0),
    "sbro/nhl odds 2019-20.xlsx": (1212, 0, 0),
    "sbro/nba odds 2017-18.xlsx": (1312, 1, 0),
    "sbro/nba odds 2019-20.xlsx": (1143, 0, 0),
    "sbro/nfl odds 2018-19.xlsx": (267, 0, 0.06),
    "hockey-reference/Playoffs2018.csv": (84, 0, 0),
    "hockey-reference/nhl_2024.csv": (1400, 0, 0),
    "hockey-reference/nhl_2027.csv": (1344, 0, 0),
    "basketball-reference/nba_2024.csv": (1318, 0, 0),
    "basketball-reference/nba_2026.csv": (1321, 0, 0),
    "football-data/1415/E0.csv": (380, 0, 0),
    "football-data/1920/F1.csv": (279, 0, 0),
    "football-data/2526/E0.csv": (349, 0, 0),
    "football-data/new-2022/BRA.csv": (3420, 0, 0),
    "../api/nflverse/games_as-of-2025-12-01_without-2021-2022.csv.gz": (5917, 79, 0),  # the 79 were still to be played
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_agrees_with_the_plain_files(data, plain, workspace, name):
    import_files(workspace, [data / "raw" / name])
    ours, (count, defects, tolerance) = games(workspace), SAMPLES[name]
    both = ours.merge(plain.drop_duplicates(KEY), on=KEY)
    assert len(ours) == count
    assert len(ours) - len(both) <= defects
    assert not (both.chance_x - both.chance_y).abs().quantile(0.99) > tolerance + 1e-9
    assert both.chance_x.count() >= 0.99 * both.chance_y.count() or "reference" in name
    if "mlb" not in name:
        told = both.dropna(subset=["decided_x", "decided_y"])
        assert (
            told.decided_x == told.decided_y.replace("SO", "OT" if "sbr" in name else "SO")
        ).mean() > 0.995 or told.empty


def test_every_other_sample_is_read(data, workspace):
    paths = [
        *data.glob("raw/football-data/**/*.csv"),
        *data.glob("api/football-data/*"),
        *data.glob("raw/sbro/nhl*18*"),
    ]
    for path in paths:
        if "_E1_" in path.name:
            with pytest.raises(SeedlineError, match="is of E1, which is no built-in league"):
                read_games(path, workspace.league, Options())
        else:
            assert len(read_games(path, workspace.league, Options()).rows) >= 30


@pytest.mark.parametrize(("name", "champion", "points"), [("9394/E0", "Man United", 92), ("0102/D1", "Dortmund", 70)])
def test_old_seasons_have_their_champions(data, seedline, name, champion, points):
    (row,) = seedline("import", data / f"raw/football-data/{name}.csv", "--format", "json").rows
    outcome = seedline("standings", row["league"], "--format", "json")
    assert (outcome.rows[0]["team"], outcome.rows[0]["points"]) == (champion, points)
    assert "no built-in point deductions" in outcome.err


def test_scores_and_odds_merge_in_either_order_and_conflicts_are_named(data, history, seedline, tmp_path):
    scores = [data / "raw/hockey-reference" / name for name in ("NHL2018.csv", "Playoffs2018.csv")]
    odds = [data / "raw/sbro/2019-edition/nhl odds 2017-18.xlsx"]
    sql = """SELECT game_id, date, home_score, away_score, decided, home_ml, away_ml FROM games
        JOIN odds USING (league, season, game_id) WHERE league = 'nhl' AND season = 2017 ORDER BY 1"""
    for name, (first, second) in {"one": (scores, odds), "other": (odds, scores)}.items():
        seedline("import", *first, warehouse=tmp_path / name)
        before = (workspace := workspace_in(tmp_path / name)).warehouse.reader().manifest
        planned = seedline("import", *second, "--dry-run", "--format", "json", warehouse=tmp_path / name)
        assert workspace.warehouse.reader().manifest == before
        done = seedline("import", *second, "--format", "json", warehouse=tmp_path / name)
        assert planned.rows == done.rows
        assert (done.rows[0]["games"], done.rows[0]["conflicts"]) == (1355, 1)
        assert "New York Rangers 3 at Buffalo Sabres 2" in done.err
        assert query(workspace, sql) == query(history, sql)
    seedline("import", *odds, "--undo", warehouse=tmp_path / "other")
    assert query(workspace, "SELECT count(*), (SELECT count(*) FROM odds) FROM games") == [(1355, 0)]


def test_a_dry_run_makes_no_folder(data, seedline, tmp_path):
    assert seedline("import", data / "games/epl/2023.csv", "--dry-run").status == 0
    assert not (tmp_path / "warehouse").exists()


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("football-data/1819/E0.csv", "%d/%m/%Y"),
        ("hockey-reference/NHL2018.csv", "%Y-%m-%d"),
        ("basketball-reference/nba_2024.csv", "%a %b %d %Y"),
    ],
)
def test_a_download_that_was_saved_again_in_another_locale(data, workspace, tmp_path, name, written):
    def resaved(cell):
        try:
            return datetime.strptime(cell, written).strftime("%m/%d/%y")
        except ValueError:
            return re.sub(r"^(-?\d+)\.(\d+)$", r"\1,\2", cell).upper()

    text = io.StringIO()
    with (path := data / "raw" / name).open(encoding="utf-8-sig") as file:
        csv.writer(text, delimiter=";").writerows([["Our copy"], [], *(map(resaved, row) for row in csv.reader(file))])
    (tmp_path / "copy.csv").write_text(text.getvalue(), encoding="cp1252")
    original, copy = (read_games(each, workspace.league, Options()).rows for each in (path, tmp_path / "copy.csv"))
    assert [row | {"entry": 0} for row in copy] == [row | {"entry": 0} for row in original]


def test_a_workbook_saved_as_csv_needs_its_season_and_its_order(data, workspace, tmp_path):
    rows = pd.read_excel(path := data / "raw/sbro/nfl odds 2018-19.xlsx", engine="openpyxl")
    rows.to_csv(copy := tmp_path / "lines.csv", index=False, sep=";", decimal=",")
    with pytest.raises(SeedlineError, match="Give --season"):
        read_games(copy, workspace.league, Options())
    read = read_games(copy, workspace.league, Options(season=2018)).rows
    assert read == read_games(path, workspace.league, Options()).rows
    assert [row["spread"] for row in read[:2]] == [0, 3.5]  # the second has its spread on the visitor's row
    rows.sort_values("Team").to_csv(copy, index=False)
    with pytest.raises(SeedlineError, match="Was the sheet sorted"):
        read_games(copy, workspace.league, Options(season=2018))


def test_another_sites_table_loads_by_its_headings_and_its_unsigned_spreads_are_caught(data, workspace):
    columns = {"home_score": "score_home", "away_score": "score_away", "season": ""}
    columns |= {"home_ml": "moneyline_home", "away_ml": "moneyline_away"}
    path = data / "raw/kaggle/nba_2008-2025.excerpt.csv"
    with pytest.raises(SeedlineError, match="contradict its moneylines"):
        read_games(path, workspace.league, Options("nba", columns=columns))
    first = read_games(path, workspace.league, Options("nba", columns=columns | {"spread": ""})).rows[0]
    assert (first["season"], first["home"], first["home_score"], first["spread"]) == (
        2017,
        "Cleveland Cavaliers",
        102,
        None,
    )
