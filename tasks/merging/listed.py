"""One game, as all the rows that list it."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from seedline.tasks.readers.layout import UNMARKED

Row = dict[str, Any]


def pair_of(row: Row) -> frozenset[str]:
    return frozenset((row["home_id"], row["away_id"]))


def score_of(row: Row) -> dict[str, int] | None:
    return None if row["home_score"] is None else {row[f"{side}_id"]: row[f"{side}_score"] for side in ("home", "away")}


@dataclass(eq=False)
class Game:
    rows: list[Row]  # by precedence
    found_stage: str = "regular"  # if no source states one

    def first(self, name: str, default: Any = None) -> Any:
        return next((row[name] for row in self.rows if row[name] is not None), default)

    @property
    def best(self) -> Row:
        return self.rows[0]

    @property
    def sources(self) -> set[str]:
        return {row["source"] for row in self.rows}

    @property
    def stage(self) -> str:
        return next((row["stage"] for row in self.rows if row["stage"] not in (None, UNMARKED)), self.found_stage)

    @property
    def is_unmarked(self) -> bool:
        return {row["stage"] for row in self.rows} - {None} == {UNMARKED}

    @property
    def is_disputed(self) -> bool:
        """Whether sources differ on its score, or on who was at home."""
        scores = [score for row in self.rows if (score := score_of(row))]
        return any(score != scores[0] for score in scores) or len({row["home_id"] for row in self.rows}) > 1

    @property
    def pairing(self) -> tuple[str, str, str]:
        return self.stage, self.best["home_id"], self.best["away_id"]

    @property
    def is_postponed(self) -> bool:
        return self.best["status"] == "postponed"

    @property
    def first_listed(self) -> tuple[date, int]:
        """Meetings are numbered by this, so that a postponed game keeps its id."""
        return min((row["first_date"] or row["date"], row["game_number"] or 1) for row in self.rows)

    @property
    def start_time(self) -> Any:
        return Game([row for row in self.rows if row["date"] == self.best["date"]]).first("start_time")
