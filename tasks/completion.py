"""Whether a season has been played to its end, told from its games alone."""

from collections.abc import Iterable, Mapping
from typing import Any

from seedline.models.rules import Rules


def is_over(games: Iterable[Mapping[str, Any]], rules: Rules) -> bool:
    """With playoffs, one team is left that won its last game, and that game won a whole final."""
    games = sorted(games, key=lambda game: game["date"])
    if not rules.rounds:
        due = rules.stoppage.games if rules.stoppage else rules.size * rules.games // 2
        return sum(game["stage"] == "regular" and game["status"] in ("played", "cancelled") for game in games) >= due
    results = [
        (game["home"], game["away"]) if game["home_score"] > game["away_score"] else (game["away"], game["home"])
        for game in games
        if game["stage"] == "playoff" and game["status"] == "played"
    ]
    won_last = {team: team == winner for winner, loser in results for team in (winner, loser)}
    is_late = len(set(map(frozenset, results))) >= len(rules.playoff_rounds)
    return is_late and sum(won_last.values()) == 1 and results.count(results[-1]) >= rules.rounds[-1].wins_needed
