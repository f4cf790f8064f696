"""The engine's whole world as one fixed-size record, which compiled code passes by pointer and never allocates."""

from typing import Any, TypeAlias

import numpy as np

from seedline.models.rules import (
    LONGEST_SERIES,
    MOST_DECIDERS,
    MOST_GAMES_PER_TEAM,
    MOST_ROUNDS,
    MOST_TEAMS,
    MOST_TIERS,
)
from seedline.models.score_tables import RATE_CELLS, SCORE_QUANTILES
from seedline.models.scoring import EDGES, EDGES_PER_BAND, SCORELINES
from seedline.models.tiebreaks import MOST_STEPS, STEPS

Record: TypeAlias = Any  # NumPy cannot type a record's fields

TEAMS = MOST_TEAMS + 4  # room for a club that joins at the draft, and for drifting four teams at a time
GAMES = MOST_TEAMS * MOST_GAMES_PER_TEAM // 2
RESULTS = 6
NORMAL_BITS = 12
UNKNOWN = -1

DIVISION_TIEBREAK, SEED_TIEBREAK, LEAGUE_TIEBREAK, DRAFT_TIEBREAK = range(4)
CONTINUE, RESTART, ONE_AT_A_TIME = range(3)
BEST_FIRST, WORST_FIRST = 1, -1
NOT_TIED, BY_LOTS, ON_THE_FIELD = -1, -2, -3  # beside the numbers of STEPS
BY_SEED, BY_RECORD, BY_TOSS = 1, 2, 3
DECIDER = 0  # in `series_wins`, beside PLAYIN and PLAYOFF
NO_POSTSEASON, OUT_IN_PLAYIN, FIRST_ROUND = range(3)  # a finish; each later round adds one
FACTS = 7  # about a team's season, in terms of which events are declared
PLACE, FINISH, DIVISION_RANK, PLAYED_IN, IS_BEST, IS_WORST, PICK = range(FACTS)
MOST_WATCHED = 250  # games whose results are logged; a week of baseball has about 100
UNPLAYED = 3  # beside HOME_WIN, TIE and AWAY_WIN


def _record(**fields: Any) -> np.dtype:
    return np.dtype(list(fields.items()), align=True)


STEP = _record(measure=int, against=int, games=int)
TIEBREAK = _record(steps=(int, (3, MOST_STEPS)), length=(int, 3), after_split=int, when_complete=bool)
TIER = _record(division_place=int, best=int, beside_winner=bool)
TIE_DECIDER = _record(place=int, in_division=bool, most_teams=int, neutral=bool, unless_both_qualify=bool)
ROUND = _record(
    pairs=(int, (TEAMS, 2)),
    pair_count=int,
    field_size=int,
    hosts=(int, LONGEST_SERIES),  # 1 at home, -1 away, 0 neutral
    wins_needed=int,
    head_start=int,
    advantage=int,
    host_conference=int,
    reseed=int,
    stage=int,
    finish=int,
    weeks=int,
    within_games=float,
    league_wide=bool,
    round_robin=bool,
    avoid_division=bool,
)
DRAFT = _record(
    is_held=bool,
    tiers=(int, MOST_ROUNDS + 3),
    division_winners_last_in=int,
    playin_tiers=bool,
    chances=(float, TEAMS),
    entrants=int,
    draws=int,
    most_climb=int,
    level_teams_share=bool,
    expansion_place=int,
    protected=int,
    floor=int,
    earliest_pick=(int, TEAMS),  # 0 if not barred; UNKNOWN if barred only from moving up
)
SPORT = _record(
    lowest_log_rate=float,
    cells_per_log_rate=float,
    scores=(np.int16, (RATE_CELLS, SCORE_QUANTILES)),
    thresholds=(np.uint32, (RATE_CELLS, RATE_CELLS, 2)),
    natural=(float, RATE_CELLS),
    level_shift=float,
    pace_sd=float,
    overtime=float,
    shootout=float,
    overtime_margin=int,
    overtime_scores=int,
)
PENDING_TIE = _record(start=int, end=int, step=int, pool=int, size_class=int)
LOOK_BACK = _record(side=int, points=int, available=int)
SERIES = _record(number=int, favoured=int, other=int, is_over=bool)

FIXTURE = _record(
    home=np.int32,
    away=np.int32,
    week=np.int32,
    posted_cell=np.int32,  # -1 unless the game has a line
    posted=(np.uint32, 2),  # that line's thresholds
    fixed=np.int32,  # the result that it must have, or -1
    watched=np.int32,  # where to log its result
    is_hosted=float,
    tilt=float,  # what the schedule adds to the home side's edge
)

STATE = _record(
    # The league.
    teams=int,
    conference=(int, TEAMS),
    division=(int, TEAMS),
    conference_mates=(int, TEAMS),  # sets of teams are bit masks
    division_mates=(int, TEAMS),
    divisions=int,
    division_size=(int, TEAMS),
    groups=int,
    group_size=(int, TEAMS),
    group_members=(int, (TEAMS, TEAMS)),
    # Its rules.
    worth=(int, RESULTS),
    available=(int, RESULTS),
    by_percentage=bool,
    counts_points=bool,
    steps=(STEP, len(STEPS)),
    tiebreaks=(TIEBREAK, 4),
    tiers=(TIER, MOST_TIERS),
    tier_count=int,
    seed_count=int,
    seed_at=(int, TEAMS),
    deciders=(TIE_DECIDER, MOST_DECIDERS),
    decider_count=int,
    rounds=(ROUND, MOST_ROUNDS),
    round_count=int,
    draft=DRAFT,
    # The season. Game g has sides 2g (home) and 2g + 1.
    side_team=(np.int32, 2 * GAMES),
    side_result=(np.int32, 2 * GAMES),
    side_scored=(np.int32, 2 * GAMES),
    side_conceded=(np.int32, 2 * GAMES),
    sides=(np.int32, (TEAMS, MOST_GAMES_PER_TEAM)),  # each team's, in the order of play
    side_count=(int, TEAMS),
    opponents=(int, TEAMS),
    tally=(np.int32, (TEAMS, RESULTS)),
    deduction=(int, TEAMS),
    is_uninvited=(int, TEAMS),
    previous_percentage=(float, TEAMS),
    series_wins=(np.int8, (3, TEAMS, TEAMS)),
    has_series_games=bool,
    series_games=(np.int16, (3, TEAMS, TEAMS, LONGEST_SERIES)),  # the row of each among the fixtures, from 1; or 0
    is_finished=bool,
    # Chance. Unless `is_simulated`, a game with no result leaves its winner UNKNOWN.
    is_simulated=bool,
    key=np.uint64,
    stream=np.uint64,
    lots=np.uint64,
    strength=(float, TEAMS),
    home_advantage=(float, TEAMS),
    gamma_week=float,
    sigma_week=float,
    form=(float, TEAMS),  # the part of the strength that fades
    form_kept=float,  # over a week
    form_step=float,
    reaction=float,  # to a point or goal more than expected
    margin_per_win=float,  # where only the winner is drawn
    postseason_home=float,
    margins=(np.float32, len(EDGES)),  # expected
    likelihood=float,  # of the results that were fixed
    watched=(np.int8, MOST_WATCHED + 1),  # results; the first is for all the other games
    games_simulated=int,
    normals=(np.float32, 1 << NORMAL_BITS),
    thresholds=(np.uint32, (len(EDGES), 2)),  # a 32-bit draw below these is a home win, or not an away win
    scorelines=(np.int16, (len(EDGES) // EDGES_PER_BAND + 1, 3, SCORELINES, 4)),  # two scores, two results
    # A score model plays its games from scoring rates instead; see `score_tables`.
    plays_scores=bool,
    pace=(float, TEAMS),
    intercept=float,
    sigma_pace_week=float,
    sport=SPORT,
    # What the engine works out.
    points=(int, TEAMS),
    most_points=(int, TEAMS),
    standing=(float, TEAMS),
    division_order=(int, (TEAMS, TEAMS)),
    division_rank=(int, TEAMS),
    lineups=(int, (TEAMS, TEAMS)),
    league_lineup=(int, TEAMS),
    place=(int, TEAMS),
    seed=(int, TEAMS),
    settled_by=(int, TEAMS),
    division_settled_by=(int, TEAMS),
    awaits_decider=bool,
    finish=(int, TEAMS),
    played_in=(int, TEAMS),
    lost_playin=(int, TEAMS),
    is_open=(int, TEAMS),  # its postseason goes on
    series=(SERIES, MOST_ROUNDS * TEAMS),
    series_count=int,
    pick=(int, TEAMS),
    facts=(np.int8, (FACTS, TEAMS)),
    # Scratch space.
    value=(float, TEAMS),
    order=(int, TEAMS),
    looked_back=(LOOK_BACK, TEAMS),
    ties=(PENDING_TIE, TEAMS),
    weight=(float, TEAMS),
    taken=(int, TEAMS + 1),
    scored=(int, TEAMS),
    conceded=(int, TEAMS),
)
