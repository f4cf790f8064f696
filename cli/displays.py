"""The standings, the outlook and a matchup, laid out for people."""

from collections.abc import Callable
from itertools import groupby
from typing import Any

from seedline.cli.output import print_table

Row = dict[str, Any]

_LIKELIEST = 7

# In order of interest: the first that a league has also shows its change.
_EVENTS = {
    "make_playoffs": "Playoffs",
    "make_playin": "Play-in",
    "win_division": "Division",
    "bye": "Bye",
    "make_final": "Final",
    "win_title": "Title",
    "champions_league": "Champions League",
    "libertadores": "Libertadores",
    "relegated": "Relegated",
    "first_pick": "First pick",
}


def percent(probability: float, is_settled: bool = False) -> str:
    """A sampled 0 or 1 is no proof, so only a settled outcome is shown as certain."""
    if is_settled:
        return "100%" if probability else "-"
    return ">99.9%" if probability > 0.999 else "<0.1%" if probability < 0.001 else f"{probability:.1%}"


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
    events = [event for event in _EVENTS if first[event] is not None]
    record = ["wins", "losses", *(name for name in ("ties", "overtime_losses") if any(row[name] for row in rows))]
    if first["points"] is not None and "ties" in record:
        record = ["wins", "ties", "losses"]
    total = "wins" if first["points"] is None else "points"

    def change(name: str, scale: float, digits: int) -> Callable[[Row], str | None]:
        def cell(row: Row) -> str | None:
            value = row[f"{name}_change"]
            return None if value is None else f"{round(scale * value, digits) + 0.0:+.{digits}f}"

        return cell

    def chance(event: str) -> Callable[[Row], str]:
        return lambda row: percent(row[event], event in row["settled"])

    cells: dict[str, Callable[[Row], Any]] = {
        "Team": lambda row: row["team"],
        "-".join("OTL" if name == "overtime_losses" else name[0].upper() for name in record): lambda row: "-".join(
            str(row[name]) for name in record
        ),
        "Points": lambda row: row["points"],
        f"Final {total}": lambda row: f"{row[f'projected_{total}']:.1f}",
        "Strength": lambda row: f"{row['strength']:+.2f}",
        "+/-": change("strength", 1, 2),
    }
    for event in events:
        cells[_EVENTS[event]] = chance(event)
        if event == events[0]:
            cells["+/- "] = change(event, 100, 1)
    since = f"; changes since {first['previous_as_of']}" if first["previous_as_of"] else ""
    title = f"{first['league']} {first['season']} as of {first['as_of']}, by {first['model']}{since}"
    _print(rows, cells, lambda row: row["conference"], title)


def print_matchup(row: Row, weeks: range | None, spreads: dict[str, list[Row]]) -> None:
    team, opponent = row["team"], row["opponent"]
    venue = "on neutral ground" if "N" in row["hosts"] else f"at {team}"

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
    if row["best_of"] > 1 and "N" not in row["hosts"]:
        lines.append(["The same, home advantage reversed", *both(row["p_series_reversed"])])
    if spreads:
        lines.append(["Expected score", f"{row['expected_score']:.2f}", f"{row['opponent_expected_score']:.2f}"])
    pooled = f", weeks {weeks[0]}-{weeks[-1]} pooled" if weeks else ""
    print_table(
        ["", team, opponent],
        [lines],
        f"{row['league']} {row['season']} as of {row['as_of']}, by {row['model']}{pooled}",
    )
    if spreads:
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
