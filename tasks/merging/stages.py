"""Finds the postseason among games whose sources do not mark it, from the season's length."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta
from itertools import groupby

from seedline.models.rules import Rules
from seedline.tasks.merging.listed import Game

_NEARLY_ALL = 0.75  # of the teams


class _Season:
    def __init__(self, rules: Rules) -> None:
        self.rules, self.played, self.finished = rules, Counter[str](), set[str]()
        self.postseason_games, self.last_regular_day = 0, date.min

    def is_beyond(self, game: Game) -> bool:
        """Whether a team of this game has no regular one left. One alone could be a game that is listed twice."""
        if self.rules.stoppage:
            return self.played.total() >= 2 * self.rules.stoppage.games
        done = len(self.finished.intersection(game.pairing[1:]))
        return done == 2 or (done == 1 and len(self.finished) >= _NEARLY_ALL * self.rules.size)

    def count(self, game: Game) -> None:
        teams = game.pairing[1:]
        if game.stage != "regular":
            self.postseason_games += 1
            self.finished.update(teams)
        elif game.best["status"] == "played" and not self.finished.issuperset(teams):
            self.last_regular_day = game.best["date"]
            self.played.update(teams)
            self.finished.update(team for team in teams if self.played[team] >= self.rules.games)


def mark_stages(games: Sequence[Game], rules: Rules, playin_until: date | None) -> None:
    season, playins = _Season(rules), sum(len(each.pairs) for each in rules.rounds if each.playin) * len(rules.groups)
    ordered = sorted(games, key=lambda game: (game.best["date"], game.best["game_number"] or 1))
    for day, group in groupby(ordered if rules.rounds else (), lambda game: game.best["date"]):
        that_day, is_next_day = list(group), day <= season.last_regular_day + timedelta(days=1)
        has_begun = not is_next_day and (season.postseason_games or any(map(season.is_beyond, that_day)))
        for game in that_day:
            # Two teams can each be a game short, which was never made up or which the file lacks.
            is_short = has_begun and min(season.played[team] for team in game.pairing[1:]) >= rules.games - 1
            is_game_163 = rules.deciders and is_next_day
            if game.is_unmarked and (season.is_beyond(game) or is_short) and not is_game_163:
                is_playin = day <= playin_until if playin_until else season.postseason_games < playins
                game.found_stage = "playin" if is_playin else "playoff"
            season.count(game)
