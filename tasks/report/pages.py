"""What each page's template is given."""

from collections import defaultdict
from typing import Any

import pandas as pd

from seedline.models.engine.state import FINISH, FIRST_ROUND
from seedline.models.events import events_of
from seedline.models.fit import MODELS
from seedline.models.standings import Standings
from seedline.tasks.evaluation.cases import Cases
from seedline.tasks.report import charts
from seedline.tasks.report.edition import Edition, Row, records
from seedline.warehouse.tables import PARAMETER_NAMES

_LISTED = 8  # games, or pieces of advice
_TRACED = 6
_UNCHARTED = ("bye", "make_final", "first_pick")
_TEAMS_A_CHART = 5  # where there are no divisions
_ROUNDS = {8: "Last 8", 4: "Last 4", 2: "Final"}


def league_page(edition: Edition) -> dict[str, Any]:
    games, colours, odds = edition.games, edition.colours, edition.rows("playoff_probabilities", every_date=True)
    tonight = games[games.date == games.date.min()] if games.date.notna().any() else games
    by_date = odds[odds.event == edition.headline].pivot(index="as_of", columns="team", values="probability")
    by_week = edition.rows("strength_paths").pivot(index="week_start", columns="team", values="mean")
    divisions = defaultdict(list)
    for place, row in enumerate(sorted(edition.teams, key=lambda row: row["rank"])):
        first = place // _TEAMS_A_CHART * _TEAMS_A_CHART
        ranks = f"Ranked {first + 1} to {min(first + _TEAMS_A_CHART, len(edition.teams))}"
        divisions[row["division"] or row["conference"] or ranks].append(row["team"])
    important = edition.of_near_games("game_importance").sort_values("importance", ascending=False)
    movers = (moved := edition.rows("movers"))[moved.event == edition.headline].dropna(subset="week_change")
    return {
        "tonight": records(tonight),
        "important": records(important[important.swing >= 0.005].drop_duplicates("game_id")[:_LISTED]),
        "movers": records(movers[movers.week_change.abs() >= 0.01].sort_values("week_change", key=abs)[::-1][:_LISTED]),
        "seeds": _seeds(edition),
        "is_final": (standings := Standings(edition.snapshot)).bracket().is_seeded,
        "bracket": _bracket(edition, standings),
        "odds_chart": charts.every_team(by_date, colours, is_chance=True) if len(by_date) > 1 else None,
        "strength_chart": charts.every_team(by_week, colours, is_chance=False),
        "division_charts": {
            name: charts.some_teams(by_week[teams], colours, is_chance=False)
            for name, teams in sorted(divisions.items(), key=lambda item: "" if "Ranked" in item[0] else item[0])
        },
    }


def _seeds(edition: Edition) -> list[Row]:
    """For each conference, its seeds' labels, and each team's chances in order of its expected seed."""
    seeds, groups = edition.rows("seed_probabilities"), defaultdict(list)
    last = seeds.seed.max() + 1
    seeds = seeds.assign(seed=seeds.seed.replace(0, last), seed_label=seeds.seed_label.replace("", "Out"))
    for row in edition.teams:
        groups[row["conference"] or ""].append(row["team"])
    maps = []
    for name, teams in groups.items():
        own = seeds[seeds.team.isin(teams)]
        chances = own.pivot(index="team", columns="seed", values="probability").fillna(0)
        labels = own.groupby("seed").seed_label.first().tolist()
        order = (chances @ chances.columns.to_numpy()).sort_values().index
        maps.append({"name": name, "labels": labels, "rows": {team: chances.loc[team].tolist() for team in order}})
    return maps


def _bracket(edition: Edition, standings: Standings) -> list[Row]:
    """Each round's series, as the table would set them today. Where those are open, who is likeliest to be in it."""
    if not (rules := edition.snapshot.rules).rounds:
        return []
    names, seeds = standings.table["team"], standings.table["seed_label"]
    reaching = {event.values[0]: name for name, event in events_of(standings.format).items() if event.fact == FINISH}
    every, columns = standings.series(), []

    def column(title: str, series: list, finish: int | None = None, size: int = 0) -> Row:
        cards = [
            [
                {"team": names[team], "seed": seeds[team], "wins": wins, "is_out": each.is_over and wins < against}
                for team, wins, against in ((each.favoured, each.won, each.lost), (each.other, each.lost, each.won))
            ]
            for each in sorted(series, key=lambda each: standings.format.group[each.favoured])
        ]
        event = reaching.get(finish or -1, "")
        alive = sorted((row for row in edition.teams if row.get(event)), key=lambda row: -row[event])
        return {"title": title, "cards": cards, "event": event, "likeliest": alive[: max(size, 4)]}

    if playins := [each for each in every if each.round.playin]:
        columns.append(column("Play-in", playins))
    for index, (round_, size) in enumerate(zip(rules.playoff_rounds, standings.format.playoff_fields, strict=True)):
        number = len(rules.rounds) - len(rules.playoff_rounds) + index
        series = [each for each in every if each.number == number]
        is_whole = len(series) == len(round_.pairs) * (1 if round_.league_wide else standings.format.groups)
        title = _ROUNDS.get(size, f"Round {index + 1}")
        columns.append(column(title, series if is_whole or not index else [], FIRST_ROUND + index, size))
    columns.append(column("Champion", [], FIRST_ROUND + len(rules.playoff_rounds)))
    return columns


def team_page(edition: Edition, row: Row) -> dict[str, Any]:
    team, games = row["team"], edition.games
    colour, odds = edition.colours[team], edition.of_team("playoff_probabilities", team, every_date=True)
    by_date = odds.pivot(index="as_of", columns="event", values="probability")
    followed = [event for event in edition.events if by_date[event].max() >= 0.01 and event not in _UNCHARTED]
    by_date = by_date[followed].rename(columns=edition.events)
    colours = dict(zip(by_date, (colour, charts.GREY, charts.INK, *charts.PALETTE), strict=False))
    advice = (guide := edition.of_near_games("rooting_guide"))[guide.team == team]
    # What the team has most at stake in, which for a strong one is not reaching the playoffs.
    advice = advice[advice.event == advice.event[advice.swing.idxmax()]] if len(advice) else advice

    def only(view: str) -> Row | None:
        return next(iter(records(edition.of_team(view, team))), None)

    return {
        "row": row,
        "strength": only("strengths"),
        "needed": only("totals_needed"),
        "schedule": only("schedule_strength"),
        "advice": records(advice.sort_values("swing")[::-1][: 2 * _LISTED]),
        "games": records(games[(games.home == team) | (games.away == team)][:_LISTED]),
        "strength_chart": charts.strength_band(edition.of_team("strength_paths", team).sort_values("week"), colour),
        "totals_chart": charts.final_totals(
            edition.of_team("record_probabilities", team).sort_values("total"), edition.unit, colour
        ),
        "odds_chart": charts.some_teams(by_date, colours, is_chance=True) if len(by_date) > 1 and followed else None,
    }


def model_page(edition: Edition) -> dict[str, Any]:
    parameters, draws = edition.rows("parameters"), edition.draws
    league_wide, homes = parameters[parameters.team.isna()], edition.rows("home_advantages")
    unit = "Log-odds" if MODELS[edition.model].reads_odds else "Log of the factor on its scoring"
    traced = [name for name in league_wide.parameter if len(draws) and draws[name].std() > 0][:_TRACED]
    games = Cases(edition.workspace.warehouse.reader(), edition.season, edition.model).games(with_lines=False)
    games = games[games.market_p_home.notna() & (games.date <= pd.Timestamp(edition.as_of))]
    chances = {edition.model: games.p_home, "Closing line": games.market_p_home}
    return {
        "fit": records(edition.rows("fits"))[0],
        "parameters": records(league_wide.assign(meaning=league_wide.parameter.map(PARAMETER_NAMES))),
        "densities": charts.densities(edition.strength_draws, edition.colours) if len(draws) else None,
        "homes": charts.intervals(homes, edition.colours, unit) if len(homes) else None,
        "traces": {name: charts.trace(draws[name], draws.chain) for name in traced},
        "scored": len(games),
        "scatter": charts.beside_the_market(*chances.values()) if len(games) else None,
        "reliability": charts.reliability(chances, games.outcome == 0, games.home) if len(games) else None,
    }
