"""Builders that the tests share."""

import csv
import json
from dataclasses import replace
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np

from seedline.models.fit import Job
from seedline.models.forecast import Situation
from seedline.models.games import DAY, PLAYED, SCHEDULED, STAGES, Games, Prices, Season
from seedline.models.leagues import LEAGUES
from seedline.models.outlook import Outlook
from seedline.models.scoring import DECIDED, outcomes
from seedline.models.simulation import simulate
from seedline.models.snapshot import known_on
from seedline.models.standings import Standings
from seedline.models.synthetic import invent_season
from seedline.models.teams import Team
from seedline.tasks.backfilling import Backfill
from seedline.tasks.compute import cache_fits
from seedline.tasks.crews import hired
from seedline.tasks.feeds.client import Client
from seedline.tasks.ingesting import Ingester
from seedline.tasks.seasons import load_season
from seedline.tasks.settings import load_settings
from seedline.tasks.workspace import Workspace
from seedline.warehouse import catalog
from seedline.warehouse.tables import FIT_TABLES, SIMULATION_TABLES, STANDINGS


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


def workspace_in(folder, config=None):
    return Workspace(load_settings(config, folder))


def job(random_seed=0, **options):
    """With the programs that earlier tests have traced."""
    return Job(random_seed, remember=cache_fits(load_settings().cache), **options)


def fetch(server, folder, league, year=2024):
    """Ingests a season at the replay server's time."""
    workspace = Workspace(load_settings(None, folder).model_copy(update={"now": server.world.now}))
    with Client(workspace.settings) as client:
        return Ingester(workspace, client).fetch(workspace.league(league), year, "market-basic")


def read_csv(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def write_csv(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def real(history, league, year, as_of=None):
    season = load_season(history, LEAGUES[league], year)
    return known_on(season, date.fromisoformat(as_of) if as_of else season.league.window(year)[1])


def opening_day(league, year):
    return league.window(year)[0] + timedelta(days=40)


def invented(league, year, random_seed=0):
    league = LEAGUES[league] if isinstance(league, str) else league
    return invent_season(league, year, opening_day(league, year), random_seed)[0]


def after(season, days):
    return known_on(season, season.games.day[0].item() + timedelta(days=days))


def eve_of(season):
    return after(season, -1)


def season_of(league, year, *results, **rules):
    """A season of just these games, a day apart, each written as "HOME 3-2 AWAY [OT|SO] [stage]"."""
    league = LEAGUES[league] if isinstance(league, str) else league
    league = replace(league, eras={year: replace(league.rules(year), **rules)})
    parts = [result.split() for result in results]
    teams = league.teams(year, (Team(name, name) for part in parts for name in (part[0], part[2])))
    ids = [team.team_id for team in teams]
    scores = np.array([[0, 0] if part[1] == "v" else part[1].split("-") for part in parts], int)

    def marked(names):
        return np.array([next((names.index(word) for word in part[3:] if word in names), 0) for part in parts])

    games = Games(
        game_id=np.array([str(number) for number in range(len(parts))], object),
        day=np.datetime64(opening_day(league, year)) + DAY * np.arange(len(parts)),
        stage=marked(STAGES),
        status=np.array([SCHEDULED if part[1] == "v" else PLAYED for part in parts]),
        home=np.array([ids.index(part[0]) for part in parts]),
        away=np.array([ids.index(part[2]) for part in parts]),
        home_score=scores[:, 0],
        away_score=scores[:, 1],
        decided=marked(DECIDED),
        neutral=np.zeros(len(parts), bool),
    )
    prices = Prices(np.zeros(0, int), np.zeros(0, int), games.day[:0], np.zeros((0, 3)), np.zeros(0))
    return Season(league, year, teams, games, prices, np.full(len(teams), np.nan))


def at_end(season):
    return known_on(season, season.games.day[season.games.played].max().item())


def table_of(snapshot):
    """Rows of the standings by team_id."""
    table = Standings(snapshot).table
    return {
        team.team_id: {name: column[row] for name, column in table.items()} for row, team in enumerate(snapshot.teams)
    }


def fixed_outlook(snapshot, strengths=0.0, home_advantage=0.0, gamma_week=1.0, sigma_week=0.0):
    strengths = np.broadcast_to(np.atleast_2d(strengths), (len(np.atleast_2d(strengths)), len(snapshot.teams)))
    constants = (np.full(len(strengths), value) for value in (gamma_week, sigma_week))
    return Outlook(
        strengths.astype(float), np.full(strengths.shape, home_advantage), *constants, outcomes(snapshot.league.scoring)
    )


def play(snapshot, seasons=2000, random_seed=0, threads=1, **outlook):
    return simulate(Situation(snapshot), fixed_outlook(snapshot, **outlook), seasons, random_seed, threads)


def position(snapshot, team_id):
    return [team.team_id for team in snapshot.teams].index(team_id)


def assert_share(count, total, expected, sigmas=4.5):
    """Within Monte Carlo error. At 4.5 standard errors, one comparison in 150,000 fails by chance."""
    expected = np.asarray(expected, float)
    error = np.sqrt(expected * (1 - expected) / total)
    np.testing.assert_array_less(np.abs(np.asarray(count) / total - expected), sigmas * error + 1e-12)


def invented_rows(league, year, through="9999"):
    """An invented season in the plain games format, with results and prices up to a day."""
    season = invented(league, year)
    games, rows = season.games, []
    for game, fair in enumerate(season.prices.fair):
        day = str(games.day[game])
        result = {
            "home_score": games.home_score[game],
            "away_score": games.away_score[game],
            "decided": DECIDED[games.decided[game]],
        }
        result |= {
            name: "" if np.isnan(chance) else f"{1 / (1.01 * chance):.4f}"
            for name, chance in zip(("home_odds", "draw_odds", "away_odds"), fair, strict=True)
        }
        names = {side: season.teams[getattr(games, side)[game]].name for side in ("home", "away")}
        rows.append(
            {
                "league": season.league.name,
                "season": year,
                "date": day,
                **names,
                **(result if day <= through else dict.fromkeys(result, "")),
            }
        )
    return rows


def query(workspace, sql):
    return catalog.query(workspace.warehouse.root, sql).rows


def outputs(workspace, where="true"):
    """Every forecast table's rows, without what differs from run to run."""
    return {
        table.name: query(
            workspace,
            f"SELECT * EXCLUDE (run_id{', cpu_seconds' * (table.name == 'fits')}) FROM {table.name} "
            f"WHERE {where} ORDER BY ALL",
        )
        for table in (STANDINGS, *FIT_TABLES, *SIMULATION_TABLES)
    }


def backfill(workspace, league, years, every="week", model="blend", simulations=200, workers=1, cluster=None):
    """The flow's steps, without Prefect."""
    with hired(workspace.settings, workers, cluster) as crew:
        work = Backfill(workspace, workspace.league(league), model, simulations, None, crew, lambda *_: None)
        work.plan(years, every)
        for year in work.years:
            work.publish(year)
    return work
