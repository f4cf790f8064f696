"""Loads a stored season as the arrays that the core takes."""

from collections.abc import Sequence
from datetime import date, datetime
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa

from seedline.models.chapters import Chapter
from seedline.models.errors import MissingDataError, SeedlineError
from seedline.models.fit import MODELS
from seedline.models.format import Format
from seedline.models.games import NOT_STATED, REGULAR, STAGES, STATUSES, Games, Prices, Season
from seedline.models.league import League
from seedline.models.odds import QUOTES, MarginMethod, fair_probabilities
from seedline.models.scoring import DECIDED
from seedline.models.snapshot import chapter_of
from seedline.models.teams import Team
from seedline.tasks.settings import explained
from seedline.tasks.workspace import Workspace
from seedline.warehouse.store import Reader
from seedline.warehouse.tables import GAMES, ODDS, TEAMS

LONGEST_GAP = 4  # missing seasons, beyond which an old one says too little to be worth its cost


def load_season(workspace: Workspace, league: League, year: int, model: str | None = None) -> Season:
    """With the earlier seasons that `model` carries over from."""
    reader, stored_as = workspace.warehouse.reader(), league.stored_as
    rules, stored = league.rules(year), reader.seasons(GAMES, stored_as)
    if year not in stored:
        raise MissingDataError(
            f"No games of {stored_as} {year} are stored in {reader.root}. "
            "Fetch them with `seedline refresh` or `backfill`, or load them with `seedline import FILE`. "
            f"Stored seasons: {', '.join(map(str, stored)) or 'none'}."
        )
    if year > league.last_season:
        workspace.note(
            f"The rules of {league.name} are declared through {league.last_season}; {year} takes the latest."
        )
    if year < league.first_checked:
        workspace.note(
            f"Before {league.first_checked}, {league.name} has no built-in point deductions or play-offs for a place. "
            "Declare any under `rulings` in the settings."
        )
    teams, games = _games(reader, league, year)
    if len(teams) == rules.size:
        with explained(f"The format of {league.name} does not fit the season {year}"):
            Format(rules, teams).check()
    if league.games_from:
        games = games[games.stage == REGULAR]  # the real postseason was played under the real format
    previous = np.full(len(teams), np.nan)
    if rules.draft and "previous_season" in rules.draft.tiebreak.two and year - 1 in stored:
        previous = _percentages(teams, *_games(reader, league, year - 1), league.rules(year - 1).games)
    prices = _prices(reader, league, year, games, workspace.settings.margin_method)
    earlier = [
        each for each in stored if max(year - workspace.settings.history - LONGEST_GAP, min(league.eras)) <= each < year
    ]
    history = earlier[::-1][: workspace.settings.history if model and MODELS[model].carries_over else 0][::-1]
    return Season(
        league, year, teams, games, prices, previous, tuple(_past(reader, workspace, league, each) for each in history)
    )


def _past(reader: Reader, workspace: Workspace, league: League, year: int) -> Chapter:
    teams, games = _games(reader, league, year)
    prices = _prices(reader, league, year, games, workspace.settings.margin_method)
    return chapter_of(Season(league, year, teams, games, prices, np.full(len(teams), np.nan)))


def season_on(
    workspace: Workspace, league: League, as_of: date, year: int | None = None, model: str | None = None
) -> Season:
    """The season that a day belongs to, unless one is named."""
    first, last = league.window(year := year or league.season_of(as_of))
    if not first <= as_of <= last:
        raise SeedlineError(f"{as_of} is outside the {league.name} season {year}, which runs from {first} to {last}.")
    return load_season(workspace, league, year, model)


def newest_season(workspace: Workspace, league: League) -> Season:
    """The last stored season that has a result, or failing that a schedule."""
    reader, stored_as = workspace.warehouse.reader(), league.stored_as
    stored = reader.seasons(GAMES, stored_as)[::-1] or [league.last_season]
    begun = (
        year for year in stored if "played" in reader.read(GAMES, league=stored_as, season=year)["status"].to_pylist()
    )
    return load_season(workspace, league, next(begun, stored[0]))


def price_coverage(season: Season) -> dict[str, int]:
    priced = season.prices.game[~np.isnan(season.prices.fair[:, 0])]
    return {"played": int(season.games.played.sum()), "priced": int(season.games.played[np.unique(priced)].sum())}


def _numbered(values: Sequence[object], names: Sequence[object]) -> np.ndarray:
    numbers = {name: number for number, name in enumerate(names)}
    return np.array([numbers.get(value, NOT_STATED) for value in values], int)


def _games(reader: Reader, league: League, year: int) -> tuple[tuple[Team, ...], Games]:
    where = {"league": league.stored_as, "season": year}
    stored = {row["team"]: Team(row["team_id"], row["team"]) for row in reader.read(TEAMS, **where).to_pylist()}
    teams = league.teams(year, stored.values())
    if strangers := {team.team_id for team in stored.values()} - {team.team_id for team in teams}:
        raise SeedlineError(
            f"The stored games of {league.name} {year} have teams that its declaration lacks: "
            f"{', '.join(team.name for team in stored.values() if team.team_id in strangers)}. Add them to it."
        )
    columns, ids = reader.read(GAMES, **where).to_pydict(), [team.team_id for team in teams]
    home, away = (_numbered([stored[name].team_id for name in columns[side]], ids) for side in ("home", "away"))
    return teams, Games(
        game_id=np.array(columns["game_id"], object),
        day=np.array(columns["date"], "datetime64[D]"),
        stage=_numbered(columns["stage"], STAGES),
        status=_numbered(columns["status"], STATUSES),
        home=home,
        away=away,
        home_score=np.array([score or 0 for score in columns["home_score"]], int),
        away_score=np.array([score or 0 for score in columns["away_score"]], int),
        decided=_numbered(columns["decided"], DECIDED),
        neutral=np.array(columns["neutral"], bool),
    )


def _prices(reader: Reader, league: League, year: int, games: Games, method: MarginMethod) -> Prices:
    stored = reader.read(ODDS, league=league.stored_as, season=year)
    columns, zone = stored.select(["game_id", "book", *QUOTES]).to_pydict(), ZoneInfo(league.time_zone)
    quotes = {name: np.array(columns[name], float) for name in QUOTES}
    # As integers, since turning timestamps into Python objects would load pandas.
    seen = [micro for chunk in stored["observed_at"].chunks for micro in chunk.view(pa.int64()).to_pylist()]
    prices = Prices(
        game=_numbered(columns["game_id"], games.game_id.tolist()),
        book=_numbered(columns["book"], sorted(set(columns["book"]))),
        seen=np.array(
            [datetime.fromtimestamp(micro / 1e6, zone).replace(tzinfo=None) for micro in seen], "datetime64[us]"
        ),
        fair=fair_probabilities(quotes, league.log_odds_per_point, method),
        total=quotes["total"],
    )
    return prices[prices.game != NOT_STATED]


def _percentages(teams: Sequence[Team], then: Sequence[Team], games: Games, scheduled: int) -> np.ndarray:
    """Each of `teams`' share of wins in an earlier season, if that one is stored all but whole."""
    games = games[games.played & (games.stage == REGULAR) & (games.home_score != games.away_score)]
    wins = np.bincount(np.where(games.home_score > games.away_score, games.home, games.away), minlength=len(then))
    played = games.per_team(len(then))
    shares = {
        team.team_id: won / count
        for team, won, count in zip(then, wins, played, strict=True)
        if count > 0.9 * scheduled
    }
    return np.array([shares.get(team.team_id, np.nan) for team in teams])
