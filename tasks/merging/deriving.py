"""Writes a season's teams, games and odds from its sources' rows, unless those contradict the league's rules."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from seedline.models.errors import SeedlineError, some, suggestion
from seedline.models.league import League
from seedline.models.odds import QUOTES, fair_probabilities
from seedline.models.teams import Team
from seedline.tasks.merging.games import Merge
from seedline.tasks.merging.listed import Row
from seedline.tasks.merging.prices import merged_odds
from seedline.tasks.runs import Run
from seedline.tasks.workspace import Workspace
from seedline.warehouse.store import Commit
from seedline.warehouse.tables import GAMES, ODDS, SOURCE_TABLES, TEAMS

_COMPARED = ("date", "status", "home_score", "away_score", "decided", "neutral")
_MOST_DECIDERS = 3  # for one team, beyond its schedule


class ConflictError(SeedlineError):
    """The sources together give more teams or games than the season has."""


def games_and_teams(
    league: League, season: int, merge: Merge, *, check: bool = True
) -> tuple[list[Row], Sequence[Team]]:
    games = merge.games()
    named = [Team(game[f"{side}_id"], game[side]) for game in games for side in ("home", "away")]
    teams = league.teams(season, named) if games else ()
    names = {team.team_id: team.name for team in teams}
    for game in games:
        game |= {side: names.get(game[f"{side}_id"], game[side]) for side in ("home", "away")}
    if check:
        _check(league, season, games, teams, merge)
    return games, teams


def derive(commit: Commit, workspace: Workspace, name: str, season: int, run: Run, *, check: bool = True) -> Row:
    """Returns what changed."""
    league, where = workspace.league(name), {"league": name, "season": season}
    sources, listed, prices = (commit.read(table, **where).to_pylist() for table in SOURCE_TABLES)
    merge = Merge(sources, listed, league, season)
    games, teams = games_and_teams(league, season, merge, check=check)
    odds = merged_odds(merge, prices, league.time_zone)
    known = {club.team_id for club in league.franchises} | set(commit.read(TEAMS, **where)["team_id"].to_pylist())
    if new := [team.name for team in teams if team.team_id not in known]:
        workspace.note(f"Taken as clubs new to {name}: {', '.join(new)}.")

    quotes = {name: np.array([row[name] for row in odds], float) for name in QUOTES}
    for row, fair in zip(odds, fair_probabilities(quotes, league.log_odds_per_point).tolist(), strict=True):
        row.update(zip(("p_home", "p_draw", "p_away"), fair, strict=True))
    before = {row["game_id"]: row for row in commit.read(GAMES, **where).to_pylist()}
    old_prices = _quotes(commit.read(ODDS, **where).to_pylist())
    members = [team._asdict() | {"team": team.name} for team in teams]
    for table, rows in ((TEAMS, members), (GAMES, games), (ODDS, odds)):
        commit.replace(table, table.from_dicts(rows, run_id=run.run_id, **where), **where)

    if (disputes := merge.disputes()) and run.flow == "import":
        workspace.note(f"Sources differ on {len(disputes)} games of {name} {season}; the first that is named stands.")
        workspace.note(some(disputes, 5, "\n"))
    kept = [(before[game["game_id"]], game) for game in games if game["game_id"] in before]
    return where | {
        "games": len(games),
        "played": sum(game["status"] == "played" for game in games),
        "priced": len({row["game_id"] for row in odds if not np.isnan(row["p_home"])}),
        "added": len(games) - len(kept),
        "changed": sum(any(old[name] != new[name] for name in _COMPARED) for old, new in kept),
        "removed": len(before) - len(kept),
        "repriced": sum(old_prices.get(game, new) != new for game, new in _quotes(odds).items()),
        "conflicts": len(disputes),
    }


def _quotes(odds: list[Row]) -> dict[str, list]:
    """Each game's newest."""
    return {row["game_id"]: [row[name] for name in QUOTES] for row in odds}


def _check(league: League, season: int, games: list[Row], teams: Sequence[Team], merge: Merge) -> None:
    """Faults that only show once a source's games stand beside the stored ones."""
    rules, title = league.rules(season), f"{league.name} {season}"
    regular = [game for game in games if game["stage"] == "regular" and game["status"] != "cancelled"]

    if len(teams) > rules.size:
        counts = Counter(game[side] for game in games for side in ("home", "away"))
        members = [name for name, _ in counts.most_common(rules.size)]
        strays = {game[side]: game for game in games[::-1] for side in ("home", "away") if game[side] not in members}
        faults = (
            f"{merge.place(game)}: unknown team {name!r}{suggestion(name, members)}" for name, game in strays.items()
        )
        raise ConflictError(
            some(faults, separator="\n") + f"\n{title} has {rules.size} clubs, not {len(teams)}. "
            "If two names are one club, say so under `aliases` in the settings."
        )
    played: Counter[str] = Counter()
    hosted: Counter[tuple[str, str]] = Counter()
    for game in regular:
        sides = game["home"], game["away"]
        played.update(sides)
        hosted[sides] += 1
        fewest, most = sorted(played[team] for team in sides)
        is_decider = rules.deciders and rules.games < fewest and most <= rules.games + _MOST_DECIDERS
        is_repeat = rules.round_robin and hosted[sides] > rules.games // (2 * (rules.size - 1))
        if (most > rules.games or is_repeat) and not is_decider:
            team = max(sides, key=lambda team: played[team])
            cause = (
                f"{sides[0]} would host {sides[1]} once too often"
                if is_repeat
                else f"{team} would have {most} regular-season games, where {title} has {rules.games}"
            )
            raise ConflictError(
                f"{merge.place(game)}: {cause}. Look for a duplicate game on another date, or give postseason games a "
                "stage."
            )
