"""What the schedule alone says about a game: who is rested, and whose turn it is to pitch."""

import numpy as np

EFFECTS = ("home_advantage", "postseason_home", "back_to_back", "rest")
LEAST_REST, MOST_REST = 2, 14  # days; less is a back-to-back, and more does no further good
TURNS = 6  # of a rotation that are remembered
# How much of the starter's worth of 4, 5 and 6 games ago returns today: with no day off since the first, and with one.
_STARTERS = np.array([[0.0, 0.86, 0.09], [0.14, 0.67, 0.0]])
_BREAK_DAYS, _AFTER_A_BREAK = 8, 0.25  # five games that took so long had a break, in which rotations are reordered


def in_turn(home: np.ndarray, away: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sides of games in the order of play, numbered 2g and 2g + 1, team by team; and how many came before each."""
    teams = np.column_stack([home, away]).ravel()
    order = teams.argsort(kind="stable")
    return order, np.arange(len(order)) - teams[order].searchsorted(teams[order])


def _days_since(day: np.ndarray, home: np.ndarray, away: np.ndarray, games_ago: int) -> np.ndarray:
    """Shaped (game, 2)."""
    order, before = in_turn(home, away)
    days, since = day.astype(int).repeat(2)[order], np.empty(len(order), int)
    since[order] = np.where(before >= games_ago, days - np.roll(days, games_ago), MOST_REST)
    return since.reshape(-1, 2)


def effects_of(
    day: np.ndarray, home: np.ndarray, away: np.ndarray, hosted: np.ndarray, is_postseason: np.ndarray
) -> np.ndarray:
    """How much each of EFFECTS counts for the home side, shaped (game, effect)."""
    rest = _days_since(day, home, away, 1)
    tired, rested = (rest < LEAST_REST) @ [1.0, -1.0], np.log(rest.clip(LEAST_REST, MOST_REST)) @ [1.0, -1.0]
    return np.column_stack([hosted, hosted & is_postseason, tired, rested])


def starter_shares(day: np.ndarray, home: np.ndarray, away: np.ndarray) -> np.ndarray:
    """The weights of each side's turns of 4, 5 and 6 games ago, shaped (game, 2, 3). A starter needs four days off."""
    shares = _STARTERS[(_days_since(day, home, away, 4) > 4).astype(int)]
    return shares * np.where(_days_since(day, home, away, 5) < _BREAK_DAYS, 1, _AFTER_A_BREAK)[..., None]


def starters_ahead(starters: np.ndarray, shares: np.ndarray, home: np.ndarray, away: np.ndarray) -> np.ndarray:
    """What the likely starters of games to come add for the home side. `starters` is (team, turn), newest first."""
    order, before = in_turn(home, away)
    teams, turns = np.column_stack([home, away]).ravel()[order], before.max(initial=0) + 1
    weights, worth = np.zeros((turns, len(starters), 3)), np.zeros((TURNS + turns, len(starters)))
    weights[before, teams], worth[:TURNS] = shares.reshape(-1, 3)[order], starters.T[::-1]
    for turn in range(turns):
        worth[TURNS + turn] = (weights[turn].T[::-1] * worth[turn : turn + 3]).sum(axis=0)
    by_side = np.empty(len(order))
    by_side[order] = worth[TURNS + before, teams]
    return by_side.reshape(-1, 2) @ [1.0, -1.0]
