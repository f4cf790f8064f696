"""Everything that one league's pages show, read from the warehouse once."""

import re
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from seedline.models.league import League
from seedline.models.snapshot import known_on
from seedline.models.teams import slug
from seedline.tasks import reading
from seedline.tasks.labels import EVENT_LABELS, record_columns
from seedline.tasks.report.colours import colour_of
from seedline.tasks.seasons import load_season
from seedline.tasks.workspace import Workspace
from seedline.warehouse import catalog

Row = dict[str, Any]

_TITLES = {"epl": "Premier League", "laliga": "La Liga", "seriea": "Serie A", "ligue1": "Ligue 1"}
_TITLES |= {"bundesliga": "Bundesliga", "brasileirao": "Brasileirão"}
_TITLES |= {name: name.upper() for name in ("nhl", "nba", "nfl", "mlb")}


def file_name(text: str) -> str:
    return re.sub(r"[^a-z0-9-]", "", slug(text))[:60] or "team"


class Edition:
    def __init__(self, workspace: Workspace, league: League, model: str | None) -> None:
        self.workspace, self.league, self.teams = workspace, league, reading.outlook(workspace, league, model)
        first = self.teams[0]
        self.year, self.model, self.as_of = first["season"], first["model"], first["as_of"]
        self.season = load_season(workspace, league, self.year)
        self.snapshot, self.folder = known_on(self.season, self.as_of), file_name(league.name)
        spans_years = league.rollover_month > 3 and league.stored_as != "nfl"
        self.title = f"{_TITLES.get(league.name, league.name)} {self.year}"
        self.title += f"-{(self.year + 1) % 100:02}" if spans_years else ""
        self.events = {event: label for event, label in EVENT_LABELS.items() if first[event] is not None}
        undecided = (event for event in self.events if not all(event in row["settled"] for row in self.teams))
        self.headline, self.record = next(undecided, next(iter(self.events))), record_columns(self.teams)
        self.unit = "wins" if first["points"] is None else "points"
        ids = {team.name: team.team_id for team in self.season.teams}
        self.colours = {row["team"]: colour_of(league.stored_as, ids.get(row["team"], "")) for row in self.teams}
        self.pages: dict[str, str] = {}
        for team in sorted(self.colours):
            page = f"team-{file_name(team)}.html"
            self.pages[team] = page if page not in self.pages.values() else f"team-{len(self.pages)}.{page}"
        self._read: dict[tuple[str, bool], pd.DataFrame] = {}

    def rows(self, view: str, *, every_date: bool = False) -> pd.DataFrame:
        """Of a table or view, for this forecast, or for all of the season's up to it."""
        if (view, every_date) not in self._read:
            sql = f"FROM {view} WHERE league = ? AND season = ? AND model = ? AND as_of {'<=' if every_date else '='} ?"
            with catalog.attached(self.workspace.warehouse.root) as connection:
                values = [self.league.name, self.year, self.model, self.as_of]
                self._read[view, every_date] = connection.execute(sql, values).df()
        return self._read[view, every_date]

    def of_near_games(self, view: str) -> pd.DataFrame:
        """The rows about a listed game, for a named event, with a swing that shows in a percentage."""
        rows = self.rows(view)
        return rows[rows.game_id.isin(self.games.game_id) & rows.event.isin(self.events) & (rows.swing >= 0.001)]

    def of_team(self, view: str, team: str, *, every_date: bool = False) -> pd.DataFrame:
        rows = self.rows(view, every_date=every_date)
        return rows[rows.team == team]

    @cached_property
    def games(self) -> pd.DataFrame:
        """Those to come, in order. Of a series, whose games have no date until they have a line, only the next."""
        games = self.rows("game_probabilities")
        pairs = pd.Series(list(map(frozenset, zip(games.home, games.away, strict=True))), games.index, object)
        is_next = ~games.game_id.str.startswith("regular:") & ~pairs.duplicated()
        return games[games.date.notna() | is_next].sort_values("date", kind="stable")

    @cached_property
    def draws(self) -> pd.DataFrame:
        return self.rows("draws").sort_values("draw")

    @cached_property
    def strength_draws(self) -> pd.DataFrame:
        """A column a team, strongest first."""
        names = [team.name for team in self.season.teams]
        draws = pd.DataFrame(np.reshape(self.draws.strengths.tolist(), (-1, len(names))), columns=names)
        return draws[draws.mean().sort_values(ascending=False).index]


def records(rows: pd.DataFrame) -> list[Row]:
    return rows.astype(object).where(rows.notna(), None).to_dict("records")
