"""The report, in headless Chromium."""

import csv
import shutil
from datetime import date
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from seedline.tasks.forecasting import Forecasts
from seedline.tasks.importing import import_files
from seedline.tasks.labels import percent
from seedline.tasks.report.site import write_report
from seedline.tasks.runs import Run
from seedline.tasks.seasons import load_season
from tests.support import query, workspace_in, write_csv

DATES = {
    ("nhl", 2017): (date(2018, 3, 12), date(2018, 3, 19)),
    ("nfl", 2026): (date(2026, 11, 23), date(2026, 11, 27)),
    ("epl", 2023): (date(2024, 3, 6), date(2024, 3, 11)),
}
NAMES = ["<script>alert(1)</script>", "=1+1", '"><img src=x onerror=alert(2)>', "<b>1+1</b>"]
LEAGUE = """name = "office"
sport = "epl"
rollover_month = 7
teams = [{teams}]
games = 6
round_robin = true
"""
QUIET = ["--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def visit():
    """Opens a page, and fails on any console message, dialog or request that leaves the disk."""
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not on the path")
    with sync_playwright() as playwright:
        page, faults = playwright.chromium.launch(executable_path=chromium, args=QUIET).new_page(), []
        for event in ("console", "pageerror", "dialog", "requestfailed"):
            page.on(event, lambda fault: faults.append(fault))
        page.on("request", lambda request: request.url.startswith("file:") or faults.append(request))

        def opened(path, width=1200):
            page.set_viewport_size({"width": width, "height": 900})
            page.goto(path.as_uri())
            page.wait_for_function("[...document.querySelectorAll('.chart')].every(c => c.querySelector('.trace'))")
            assert faults == []
            assert page.evaluate("document.documentElement.scrollWidth") == width
            return page

        yield opened
        assert faults == []


def forecast(workspace, league, year, days):
    season = load_season(workspace, workspace.league(league), year, "blend")
    forecasts = Forecasts(workspace, season, Run("forecast"), "blend", 3000)
    for day in days:
        forecasts.add(day)
    forecasts.publish()


@pytest.fixture(scope="module")
def real(data, tmp_path_factory):
    workspace = workspace_in(tmp_path_factory.mktemp("real"))
    import_files(workspace, [data / f"games/{league}/{year}.csv" for league, year in DATES])
    for (league, year), days in DATES.items():
        forecast(workspace, league, year, days)
    return workspace, write_report(workspace, (), tmp_path_factory.mktemp("site")).parent


@pytest.mark.parametrize(("league", "year"), DATES)
def test_every_kind_of_page_draws_and_is_dated(real, visit, league, year):
    _, site = real
    team = min((site / league).glob("team-*"))
    for path, width in zip(("index.html", "index.html", "model.html", team), (1200, 390, 390, 390), strict=True):
        heading = visit(site / league / path, width).inner_text("header")
        assert f"{DATES[league, year][-1]:%-d %b %Y}" in heading
        assert "blend" in heading


def test_the_table_is_the_warehouses_and_sorts_and_the_charts_respond(real, visit):
    workspace, site = real
    assert visit(site / "index.html").locator("section").count() == 3
    page = visit(site / "nhl/index.html")
    sql = """SELECT team, make_playoffs, 'make_playoffs' IN settled FROM latest_outlook
        WHERE league = 'nhl' ORDER BY strength"""
    page.click("button:text('Strength')", click_count=2)
    shown = [row.split("\t")[:2] for row in page.locator(".sortable tbody tr").all_inner_texts()]
    assert shown == [[team, percent(*odds)] for team, *odds in query(workspace, sql)]
    page.select_option("#highlight", "Vegas Golden Knights")
    assert page.evaluate("document.querySelector('.chart').data.at(-1).name") == "Vegas Golden Knights"
    assert page.locator(".bracket > div").first.locator(".game").count() == 8
    for link in page.locator("a").evaluate_all("links => links.map(link => link.pathname)"):
        assert Path(link).is_file()


def test_a_teams_name_stays_text(visit, tmp_path, seedline):
    teams = ", ".join(f"'{name}'" for name in NAMES)
    (tmp_path / "office.toml").write_text(LEAGUE.format(teams=teams))
    (settings := tmp_path / "settings.toml").write_text('leagues = ["office.toml"]')
    pairs = [(home, away) for home in NAMES for away in NAMES if home != away]
    rows = [
        {"league": "office", "date": f"2026-09-{day + 1:02}", "home": home, "away": away}
        | {"home_score": day % 3 if day < 6 else "", "away_score": 1 if day < 6 else ""}
        for day, (home, away) in enumerate(pairs)
    ]
    import_files(workspace := workspace_in(tmp_path / "warehouse", settings), [write_csv(tmp_path / "games.csv", rows)])
    forecast(workspace, "office", 2026, (date(2026, 9, 4), date(2026, 9, 6)))
    site = Path(seedline("report", "--out", tmp_path / "site", "--config", settings).out.strip()).parent / "office"

    assert {visit(path).inner_text("h1") for path in site.glob("team-*")} == set(NAMES)
    for name in ("model.html", "index.html"):
        assert set(visit(site / name).locator(".legendtext").all_text_contents()) >= set(NAMES)
    with (site / "odds.csv").open(encoding="utf-8-sig") as file:
        assert {row["team"] for row in csv.DictReader(file)} == set(NAMES) - {"=1+1"} | {"'=1+1"}
    assert {team for (team,) in query(workspace, "SELECT team FROM latest_outlook")} == set(NAMES)

    (site / "index.html").write_text("Our own page")
    assert "would be overwritten" in seedline("report", "--out", site.parent, "--config", settings).err
