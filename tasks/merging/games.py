"""Works out which rows of a season's sources are the same game.

Precedence: a result beats none; a file's result beats a feed's, and either beats an odds archive's. Then the latest
word wins: a file's last import, or
the last time that a feed changed the row. A blank never erases a value.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date, datetime
from itertools import combinations, groupby

from seedline.models.games import game_ids
from seedline.models.league import League
from seedline.tasks.feeds.coverage import COVERAGE
from seedline.tasks.merging.listed import Game, Row, pair_of, score_of
from seedline.tasks.merging.makeups import join_makeups
from seedline.tasks.merging.stages import mark_stages


class Merge:
    def __init__(self, sources: Iterable[Row], rows: Iterable[Row], league: League, season: int) -> None:
        self.sources, self.rules = {source["source"]: source for source in sources}, league.rules(season)
        self.spans: dict[str, tuple[date, date]] = {}
        self.prices_only: list[Row] = []
        same_day = defaultdict(list)
        for row in sorted(rows, key=lambda row: row["source"]):
            if row["status"] is None:
                self.prices_only.append(row)
                continue
            first, last = self.spans.get(row["source"], (row["date"], row["date"]))
            self.spans[row["source"]] = min(first, row["date"]), max(last, row["date"])
            same_day[pair_of(row), row["date"]].append(row)
        games = [self._game(rows) for day in same_day.values() for rows in _doubleheader(day)]
        if any(game.is_unmarked for game in games):
            coverage = COVERAGE.get(league.name)
            mark_stages(games, self.rules, coverage.playin_until.get(season) if coverage else None)
        games = join_makeups([game for game in self._join_moved(games) if not self._is_withdrawn(game)], self.rules)
        games.sort(key=lambda game: (game.first_listed, game.pairing, game.best["date"]))
        self.by_id = dict(zip(game_ids(game.pairing for game in games), games, strict=True))

    def games(self) -> list[Row]:
        merged = []
        for identifier, game in self.by_id.items():
            best = game.best
            agreeing = Game([row for row in game.rows if score_of(row) == score_of(best)])
            merged.append(
                best
                | {"game_id": identifier, "stage": game.stage, "neutral": game.first("neutral", False)}
                | {"decided": agreeing.first("decided"), "week": game.first("week"), "start_time": game.start_time}
            )
        return sorted(merged, key=lambda row: (row["date"], row["game_number"] or 1, row["game_id"]))

    def disputes(self) -> list[str]:
        """What each source says of the games on which they differ, the one that stands first."""
        return [
            " against ".join(
                "{away} {away_score} at {home} {home_score} ({place})".format(**row, place=self.place(row)).replace(
                    " None", ""
                )
                for row in game.rows
            )
            + f" on {game.best['date']}"
            for game in self.by_id.values()
            if len({self.sources[name]["path"] for name in game.sources}) > 1 and game.is_disputed
        ]

    def recency(self, source: str) -> tuple[datetime, str]:
        return self.sources[source]["imported_at"], source

    def place(self, row: Row) -> str:
        """For messages."""
        source = self.sources[row["source"]]
        return f"{source['feed']}, game {row['entry']}" if source["feed"] else f"{source['path']}, line {row['entry']}"

    def _game(self, rows: list[Row]) -> Game:
        def precedence(row: Row) -> tuple:
            source, is_played = self.sources[row["source"]], row["status"] == "played"
            said_at = row["changed_at"] or source["imported_at"]
            trust = 0 if not is_played else 1 if source.get("is_odds_archive") else 2 if source["feed"] else 3
            return trust, said_at, row["source"], row["date"]

        return Game(sorted(rows, key=precedence, reverse=True))

    def _join_moved(self, games: list[Game]) -> list[Game]:
        """Two sources' listings of one pairing on different days are one game that moved, if there is evidence.

        Either both teams would have too many games, or a source that overlaps the first listing's covers its
        day without it. Files that merely hold different parts of a season give neither.
        """
        overlapping = {
            pair for group in {frozenset(g.sources) for g in games} for pair in combinations(sorted(group), 2)
        }
        live = [game for game in games if game.stage == "regular" and not game.is_postponed]
        listed = Counter(team for game in live for team in game.pairing[1:])
        meets_once = self.rules.round_robin and self.rules.games == 2 * (self.rules.size - 1)

        def has_moved(old: Game, new: Game) -> bool:
            if old.sources & new.sources:
                return False
            if meets_once and old.stage == "regular" and (old.first("changed_at") or new.first("changed_at")):
                return True
            if old.best["status"] == "cancelled" or score_of(old.best) not in (None, score_of(new.best)):
                return False
            is_counted = old.stage == "regular" and not old.is_postponed
            return (is_counted and min(listed[team] for team in old.pairing[1:]) > self.rules.games) or any(
                tuple(sorted((one, other))) in overlapping and self._covers(other, old.best["date"])
                for one in old.sources
                for other in new.sources
            )

        by_pairing = defaultdict(list)
        for game in sorted(games, key=lambda game: game.first_listed):
            by_pairing[game.pairing].append(game)
        for (stage, *teams), meetings in by_pairing.items():
            for old in list(meetings):
                # Games are put off far more often than brought forward.
                new = min(
                    (new for new in meetings if has_moved(old, new)),
                    key=lambda new: (new.first_listed < old.first_listed, abs(new.best["date"] - old.best["date"])),
                    default=None,
                )
                if new is not None:
                    listed.subtract(teams if stage == "regular" and not (old.is_postponed or new.is_postponed) else ())
                    new.rows = self._game(old.rows + new.rows).rows
                    meetings.remove(old)
        return [game for meetings in by_pairing.values() for game in meetings]

    def _covers(self, source: str, day: date) -> bool:
        return source in self.spans and self.spans[source][0] <= day <= self.spans[source][1]

    def _is_withdrawn(self, game: Game) -> bool:
        """Whether every file that listed it has since been saved again, covering that day, without it."""
        return all(
            any(
                later["path"] == self.sources[row["source"]]["path"]
                and not later["feed"]
                and self.recency(name) > self.recency(row["source"])
                and name not in game.sources
                and self._covers(name, row["date"])
                for name, later in self.sources.items()
            )
            for row in game.rows
        )


def _doubleheader(rows: list[Row]) -> list[list[Row]]:
    """Shares out two teams' rows of one day among games: by the score, since sources can number them differently."""
    games: list[list[Row]] = []
    for _, own in groupby(rows, lambda row: row["source"]):
        left, free = list(own), list(games)
        for by_score, by_number in ((True, True), (True, False), (False, True)):
            for row in list(left) if free else ():
                matches = (
                    game
                    for game in free
                    if (not by_score or (score_of(row) and score_of(row) in map(score_of, game)))
                    and (not by_number or (row["game_number"] or 1) == (game[0]["game_number"] or 1))
                )
                if game := next(matches, None):
                    free.remove(game)
                    left.remove(row)
                    game.append(row)
        games += [[row] for row in left]
    return games
