"""The manual's examples are run, so that they cannot go stale."""

import re
from datetime import timedelta
from pathlib import Path

from seedline.models.leagues import LEAGUES
from seedline.models.tiebreaks import STEPS
from seedline.tasks.importing import import_files
from seedline.tasks.settings import Settings
from seedline.warehouse.dictionary import dictionary
from seedline.warehouse.tables import TABLES
from tests.support import invented_rows, opening_day, workspace_in, write_csv

DOCS = Path(__file__).parents[1] / "docs"


def example(page, language):
    return re.search(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.S)[1]


def test_the_games_file_and_the_queries(seedline, workspace, tmp_path):
    (tmp_path / "example.csv").write_text(example("importing.md", "csv"))
    assert (
        seedline("import", tmp_path / "example.csv", "--format", "json", warehouse=tmp_path / "two").rows[0]["games"]
        == 2
    )
    import_files(workspace, [write_csv(tmp_path / "nhl.csv", invented_rows("nhl", 2024))])
    for days in (140, 160):
        day = opening_day(LEAGUES["nhl"], 2024) + timedelta(days=days)
        assert seedline("forecast", "nhl", "--as-of", day, "--simulations", 3000).status == 0
    assert seedline("evaluate", "nhl", "--seasons", 2024).status == 0
    for sql in example("sql.md", "sql").split(";")[:-1]:
        assert seedline("sql", sql.strip(), "--format", "json").rows, sql


def test_the_dictionary_is_up_to_date():
    assert (DOCS / "dictionary.md").read_text() == dictionary(), "run `make docs`"


def test_the_league_and_the_rulings(tmp_path):
    (tmp_path / "office.toml").write_text(example("own-leagues.md", "toml"))
    (tmp_path / "settings.toml").write_text('leagues = ["office.toml"]\n' + example("settings.md", "toml"))
    leagues = workspace_in(tmp_path, tmp_path / "settings.toml").leagues
    assert leagues["office"].rules(2026).size == 4
    assert leagues["nba"].rulings.lottery_bars[-1].earliest_pick == 2


def test_every_table_setting_and_tiebreak_step_is_listed():
    names = {table.name.removeprefix("published_") for table in TABLES}
    assert [name for name in names if f"`{name}`" not in (DOCS / "warehouse.md").read_text()] == []
    assert [name for name in Settings.model_fields if f"`{name}`" not in (DOCS / "settings.md").read_text()] == []
    assert [step for step in STEPS if f"`{step}`" not in (DOCS / "rules.md").read_text()] == []
