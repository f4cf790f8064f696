"""What the commands print, laid out for people."""

from collections.abc import Callable
from itertools import groupby
from typing import Any

from seedline.cli.output import print_table
from seedline.tasks.labels import EVENT_LABELS, percent, record_columns, signed

Row = dict[str, Any]

_LIKELIEST = 7
_MOST_EVENTS = 6


def _print(rows: list[Row], cells: dict[str, Callable[[Row], Any]], section: Callable[[Row], Any], title: str) -> None:
    shown = {heading: cell for heading, cell in cells.items() if any(cell(row) not in (None, "") for row in rows)}
    sections = [[[cell(row) for cell in shown.values()] for row in group] for _, group in groupby(rows, section)]
    print_table(list(shown), sections, title)


def print_standings(rows: list[Row], title: str) -> None:
    def field(name: str, *, always: bool = True) -> Callable[[Row], Any]:
        is_shown = always or any(row[name] for row in rows)
        return lambda row: row[name] if is_shown else None

    cells = {
        "Division": field("division"),
        "Team": field("team"),
        "GP": field("played"),
        "W": field("wins"),
        "T": field("ties", always=False),
        "L": field("losses"),
        "OTL": field("overtime_losses", always=False),
        "For": field("scored"),
        "Against": field("conceded"),
        "Deducted": field("deduction", always=False),
        "Points": field("points"),
        "Seed": field("seed_label"),
        "Tiebreak": field("tiebreak"),
    }
    _print(rows, cells, lambda row: (row["conference"], row["division"]), title)


def print_outlook(rows: list[Row]) -> None:
    first = rows[0]
    events = [event for event in EVENT_LABELS if first[event] is not None]
    record = record_columns(rows)
    total = "wins" if first["points"] is None else "points"

    def change(name: str, scale: float, digits: int) -> Callable[[Row], str | None]:
        def cell(row: Row) -> str | None:
            value = row[f"{name}_change"]
            return None if value is None else signed(scale * value, digits)

        return cell

    def chance(event: str) -> Callable[[Row], str]:
        return lambda row: percent(row[event], event in row["settled"])

    cells: dict[str, Callable[[Row], Any]] = {
        "Team": lambda row: row["team"],
        "-".join(record.values()): lambda row: "-".join(str(row[name]) for name in record),
        "Points": lambda row: row["points"],
        f"Final {total}": lambda row: f"{row[f'projected_{total}']:.1f}",
        "Strength": lambda row: signed(row["strength"]),
        "+/-": change("strength", 1, 2),
    }
    for event in events:
        cells[EVENT_LABELS[event]] = chance(event)
        if event == events[0]:
            cells["+/- "] = change(event, 100, 1)
    since = f"; changes since {first['previous_as_of']}" if first["previous_as_of"] else ""
    title = f"{first['league']} {first['season']} as of {first['as_of']}, by {first['model']}{since}"
    _print(rows, cells, lambda row: row["conference"], title)


def print_matchup(row: Row, weeks: range | None, spreads: dict[str, list[Row]]) -> None:
    team, opponent = row["team"], row["opponent"]
    venue = {"H": f"at {team}", "A": f"at {opponent}", "N": "on neutral ground"}[row["hosts"][0]]

    def both(probability: float) -> list[str]:
        return [percent(probability), percent(1 - probability)]

    lines = [
        ["Strength", f"{row['strength']:+.3f}", f"{row['opponent_strength']:+.3f}"],
        ["Is the stronger", *both(row["p_stronger"])],
        *([["The same, mixing the weeks", *both(row["p_stronger_unpaired"])]] if weeks else []),
        [f"Wins a game {venue}", percent(row["p_win"]), percent(row["p_loss"])],
    ]
    if row["p_draw"] > 1e-9:
        lines.append(["Draws it", *[percent(row["p_draw"])] * 2])
    if row["best_of"] > 1:
        lines.append([f"Wins a best of {row['best_of']} ({row['hosts']})", *both(row["p_series"])])
        by_score = {(each["wins"], each["losses"]): percent(each["probability"]) for each in spreads["series"]}
        lines += [
            [f"  by {won}-{lost}", by_score[won, lost], by_score[lost, won]] for won, lost in by_score if won > lost
        ]
    if row["best_of"] > 1 and set(row["hosts"]) != {"N"}:
        lines.append(["Wins it, home advantage reversed", *both(row["p_series_reversed"])])
        lines.append(["The worth of home advantage, in points", f"{100 * row['home_advantage_worth']:+.1f}", ""])
    if "scores" in spreads:
        lines.append(["Expected score", f"{row['expected_score']:.2f}", f"{row['opponent_expected_score']:.2f}"])
    pooled = f", weeks {weeks[0]}-{weeks[-1]} pooled" if weeks else ""
    print_table(
        ["", team, opponent],
        [lines],
        f"{row['league']} {row['season']} as of {row['as_of']}, by {row['model']}{pooled}",
    )
    if "scores" in spreads:
        _print_spreads(spreads)


def _print_spreads(spreads: dict[str, list[Row]]) -> None:
    scores, margins, totals = (
        sorted(spreads[name], key=lambda row: -row["probability"])[:_LIKELIEST]
        for name in ("scores", "margins", "totals")
    )
    margins.sort(key=lambda row: -row["margin"])
    totals.sort(key=lambda row: row["total"])
    lines = [
        [
            *(f"{score['score']}-{score['opponent_score']}", percent(score["probability"])),
            *(f"{margin['margin']:+d}", percent(margin["probability"]), percent(margin["p_or_more"])),
            *(total["total"], percent(total["probability"]), percent(total["p_or_more"])),
        ]
        for score, margin, total in zip(scores, margins, totals, strict=False)
    ]
    columns = ["Score", "Chance", "Margin", "Chance", "Or more", "Total", "Chance", "Or more"]
    print_table(columns, [lines], "\nThe likeliest; --show prints them all")


def print_what_if(rows: list[Row]) -> None:
    """The teams that move most come first."""
    by_team: dict[str, dict[str, Row]] = {}
    for row in rows:
        by_team.setdefault(row["team"], {})[row["event"]] = row
    events, lines = [event for event in EVENT_LABELS if event in by_team[rows[0]["team"]]][:_MOST_EVENTS], []
    for team, odds in sorted(by_team.items(), key=lambda item: -sum(abs(item[1][e]["change"] or 0) for e in events)):
        lines.append([team])
        for row in (odds[event] for event in events):
            pairs = (row["before"], row["was_settled"]), (row["after"], row["is_settled"])
            lines[-1] += ["" if chance is None else percent(chance, is_settled) for chance, is_settled in pairs]
            lines[-1].append("" if row["change"] is None else signed(100 * row["change"], 1))
    headings = [heading for event in events for heading in (EVENT_LABELS[event], "If so", "+/-")]
    print_table(["Team", *headings], [lines], "{league} {season} as of {as_of}, by {model}".format(**rows[0]))


def print_evaluation(rows: list[Row]) -> None:
    def interval(row: Row, name: str, prefix: str, sign: str = "") -> str:
        if row[name] is None:
            return ""
        return f"{row[name]:{sign}.4f} ({row[f'{prefix}low']:{sign}.4f} to {row[f'{prefix}high']:{sign}.4f})"

    def is_shown(row: Row) -> bool:
        if row["subject"] in ("games", "final_total"):
            return row["rival"] is None or row["metric"] in ("log_loss", "geometric_mean", "mean_probability")
        return row["metric"] == "brier" and row["rival"] is not None

    cells: dict[str, Callable[[Row], Any]] = {
        "Subject": lambda row: row["subject"],
        "Metric": lambda row: row["metric"],
        "Cases": lambda row: row["cases"],
        f"{rows[0]['model']} (95% interval)": lambda row: interval(row, "value", ""),
        "Rival": lambda row: row["rival"],
        "Its score": lambda row: None if row["rival"] is None else f"{row['rival_value']:.4f}",
        "Difference": lambda row: interval(row, "difference", "difference_", "+"),
    }
    title = "{league} {seasons}; the tables evaluations and calibration have more".format(**rows[0])
    _print(list(filter(is_shown, rows)), cells, lambda row: row["subject"], title)
