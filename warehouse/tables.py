"""Every table, declared once."""

from dataclasses import replace

import pyarrow as pa

from seedline.warehouse.columns import (
    AS_OF,
    BOOK,
    CONFERENCE,
    DATE,
    DIVISION,
    ENTRY,
    EVENT,
    FORECAST,
    GAME,
    IS_DEFAULT,
    LEAGUE,
    MEAN,
    MODEL,
    NEUTRAL,
    POINTS,
    POSTERIOR,
    PROBABILITY,
    QUOTES,
    RECORD,
    RESULT,
    RUN,
    SD,
    SEASON,
    SEED,
    SEED_LABEL,
    SIDES,
    SOURCE,
    STAGE,
    START,
    STATUS,
    TEAM,
    chance,
    day,
    integer,
    moment,
    number,
    optional,
    text,
)
from seedline.warehouse.schema import Column, Table

PARAMETER_NAMES = {
    "home_advantage": "The league's. All are in log-odds for a market model, and log scoring rates for a score model.",
    "intercept": "The log of an average team's expected score against another, on neutral ground.",
    "gamma_week": "The share of a strength that carries over to the next week.",
    "gamma_season": "The share that carries over to the next season.",
    "sigma_game": "The spread of a game's line around what strengths imply.",
    "sigma_week": "The spread of a week's change in strength; in a score model, in attack + defence.",
    "sigma_season": "That of the change between seasons. In market-basic: of strengths in the first week.",
    "sigma_start": "That of strengths as the first season used begins.",
    "sigma_home": "That of teams' home advantages around the league's.",
    "sigma_form": "In blend, that of teams' form: the part of a strength that fades. sigma_week is the rest's.",
    "form_days": "The days in which form fades to 37% of itself.",
    "reaction": "What a team gains from a margin that is one standard deviation better than its line's.",
    "postseason_home": "What the postseason adds to home advantage.",
    "back_to_back": "The worth of having played the day before.",
    "rest": "The worth of the log of the days since the last game, from 2 to 14.",
    "sigma_pace_week": "As sigma_week, for attack - defence.",
    "sigma_pace_season": "As sigma_season, for attack - defence.",
    "sigma_pace_start": "As sigma_start, for attack - defence.",
    "level_shift": "How much likelier level scores are than independent scores would make them, from 0 to 1.",
}
TEAM_DRAWS = {
    "strengths": "strength",
    "home_advantages": "home advantage",
    "attack": "attack",
    "defence": "defence",
    "forms": "form",
    "starters": "last six starting pitchers' worth, newest first,",
}

SOURCES = Table(
    "sources",
    "The imported files, and the feeds. A changed file is a new source, so that any import can be undone.",
    key=(LEAGUE, SEASON, text("source", "A file's name and a digest, or a feed's name with the league and season.")),
    values=(
        text("feed", "The feed's name; null for a file.", nullable=True),
        text("path", "Where the file was, or the feed's host."),
        text("layout", "The layout in which a file was recognised.", nullable=True),
        Column("is_odds_archive", pa.bool_(), "Its scores give way to any other source's.", nullable=True),
        moment("first_imported_at", "When it was first read, and so when a file's prices were seen."),
        moment("imported_at", "When the file was last imported, or the feed last brought a change."),
        RUN,
    ),
)
SOURCE_GAMES = Table(
    "source_games",
    "Games as each source gave them, from which games is derived.",
    key=(LEAGUE, SEASON, SOURCE, ENTRY),
    values=(
        DATE,
        START,
        replace(optional(STAGE), comment=f"{STAGE.comment} Or unmarked, if it is worked out from the season's length."),
        *SIDES,
        text("home_id", "The home team's team_id."),
        text("away_id", "The away team's team_id."),
        text(
            "status", f"{STATUS.comment} Null if the row only carries prices for another source's game.", nullable=True
        ),
        *RESULT,
        optional(NEUTRAL),
        day("first_date", "The day for which a feed first listed the game.", nullable=True),
        moment("changed_at", "When a feed last changed the row's date, status or score.", nullable=True),
    ),
)
SOURCE_ODDS = Table(
    "source_odds",
    "Prices as each source gave them, from which odds is derived.",
    key=(
        *(LEAGUE, SEASON, SOURCE, ENTRY, BOOK),
        moment("observed_at", "When a feed's line was seen. Null for a closing price, or a file's.", nullable=True),
    ),
    values=QUOTES,
)
TEAMS = Table(
    "teams",
    "The teams of each stored season.",
    key=(LEAGUE, SEASON, TEAM),
    values=(text("team_id", "The franchise, through moves and renames."), CONFERENCE, DIVISION, RUN),
)
GAMES = Table(
    "games",
    "One row a game, merged from all sources. Results changed off the field are applied in standings, not here.",
    key=(LEAGUE, SEASON, GAME),
    values=(DATE, START, STAGE, *SIDES, STATUS, *RESULT, NEUTRAL, SOURCE, RUN),
)
ODDS = Table(
    "odds",
    "Prices as quoted, and as probabilities with the margin removed proportionally.",
    key=(
        *(LEAGUE, SEASON, GAME, BOOK),
        moment(
            "observed_at",
            "When the price was seen. If undated: the start (or local noon) of a played game, else the import.",
        ),
    ),
    values=(
        *QUOTES,
        chance("p_home", "The home team's chance; null if nothing prices the winner.", nullable=True),
        chance("p_draw", "The draw's chance; null in a two-way market.", nullable=True),
        chance("p_away", "The away team's chance.", nullable=True),
        SOURCE,
        RUN,
    ),
)
STANDINGS = Table(
    "standings",
    "The table on each forecast date, with the seeds that the teams would have if the season ended then.",
    key=(LEAGUE, SEASON, AS_OF, TEAM),
    values=(
        CONFERENCE,
        DIVISION,
        integer("played", "Regular-season games played."),
        *(integer(name, comment) for name, comment in RECORD.items()),
        integer("scored", "Goals, points or runs for."),
        integer("conceded", "Goals, points or runs against."),
        integer("deduction", "Points taken away so far."),
        integer("points", POINTS, nullable=True),
        integer("division_rank", "The place in the division, or in the table if there are none."),
        integer("group_rank", "The place among the teams that it is seeded against: seeds first, then the rest."),
        SEED,
        SEED_LABEL,
        text("tiebreak", "The rule that placed the team, if its record was level with a rival's; else empty."),
        RUN,
    ),
)
FITS = Table(
    "fits",
    "One row a forecast, with its sampler's diagnostics. A fit that fails them is never stored.",
    key=FORECAST,
    values=(
        integer("draws", "Posterior draws."),
        integer("chains", "The chains that they come from."),
        number("min_ess", "The smallest bulk effective sample size, over parameters and weekly strengths."),
        number("max_rhat", "The largest rank-normalised split R-hat."),
        integer("divergences", "Divergent NUTS transitions after warm-up."),
        chance("weight_efficiency", "The importance weights' effective sample size, as a share of the draws."),
        number("largest_weight", "The largest importance weight, as a multiple of the mean."),
        integer("attempts", "How often NUTS ran: 1, more if it had to try again, and 0 on a night with no refit."),
        day("refit_on", "The as_of of the NUTS fit whose draws these are."),
        number("cpu_seconds", "CPU time of the fit, with any tracing and compiling."),
        integer("games", "Games that the fit learnt from, those of earlier seasons included."),
        integer("priced_games", "This season's results that have a price. With none, blend learns from scores alone."),
        day("data_through", "The day of the last of those that was played."),
        moment("odds_cutoff", "Only prices seen by this time were used."),
        Column("is_hindsight", pa.bool_(), "The season was later stopped, and only the games played survive."),
        IS_DEFAULT,
        Column("random_seed", pa.int64(), "Seeds both the fit and the simulation."),
        text(
            "input_digest", "A digest of the games, prices and rules that the forecast read, and of the models' code."
        ),
        RUN,
    ),
)
DRAWS = Table(
    "draws",
    "Joint posterior draws, kept for a season's two newest dates, its newest refit and the date last written.",
    key=(*FORECAST, integer("draw", "From 0, chain after chain.")),
    values=(
        integer("chain", "From 0."),
        *(number(name, comment, nullable=True) for name, comment in PARAMETER_NAMES.items()),
        *(
            Column(name, pa.list_(pa.float32()), f"Each team's {what} on as_of, in order of team_id.", nullable=True)
            for name, what in TEAM_DRAWS.items()
        ),
        Column(
            "sampled", pa.list_(pa.float64()), "A market model's draw as NUTS made it, on the date of a refit.", True
        ),
        number(
            "log_posterior",
            "The log density that it was drawn from, against which later nights weigh it.",
            nullable=True,
        ),
        RUN,
    ),
)
PARAMETERS = Table(
    "parameters",
    "The posterior of each model parameter.",
    key=(
        *FORECAST,
        text(
            "parameter",
            "A column of draws. For a team: home_advantage, home_edge (that less the league's), form, attack, defence.",
        ),
        text("team", "Null if the parameter is league-wide.", nullable=True),
    ),
    values=(*POSTERIOR, RUN),
)
STRENGTHS = Table(
    "strengths",
    "Strength on as_of: the log-odds of beating an average team on neutral ground, centred on 0.",
    key=(*FORECAST, TEAM),
    values=(
        *POSTERIOR,
        integer("rank", "1 for the highest mean."),
        chance("p_beat_average", "The chance of beating an average team on neutral ground."),
        number("home_advantage", "In log-odds, or for a score model the log of the factor on its own scoring."),
        number("attack", "The log of the factor on its own scoring; null for a market model.", nullable=True),
        number("defence", "The log of the factor by which it divides the opponent's.", nullable=True),
        number("home_advantage_per_game", "What playing at home adds to its margin, in points or goals."),
        number("attack_per_game", "How many more it scores than an average team.", nullable=True),
        number("defence_per_game", "How many fewer it concedes.", nullable=True),
        RUN,
    ),
)
STRENGTH_PATHS = Table(
    "strength_paths",
    "Strength in each week of the season so far, in hindsight from as_of.",
    key=(*FORECAST, integer("week", "Blocks of seven days from the season's first game, from 1."), TEAM),
    values=(day("week_start", "The week's first day."), MEAN, SD, RUN),
)
STRENGTH_COMPARISONS = Table(
    "strength_comparisons",
    "For every pair of teams, who is stronger on as_of.",
    key=(*FORECAST, TEAM, text("opponent", "The other team.")),
    values=(chance("p_stronger", "The share of posterior draws in which the team is the stronger."), RUN),
)
GAME_PROBABILITIES = Table(
    "game_probabilities",
    "The regular-season games still to come, and the postseason games that are certain to be played.",
    key=(*FORECAST, GAME),
    values=(
        replace(optional(DATE), comment="Null if the game has no date yet, and in the postseason until it has a line."),
        *SIDES,
        chance("p_home", "The home team wins, overtime included."),
        chance("p_draw", "The game ends level."),
        chance("p_away", "The away team wins."),
        Column("has_line", pa.bool_(), "The game was priced from its own posted line, and not by the model."),
        RUN,
    ),
)
PLAYOFF_PROBABILITIES = Table(
    "playoff_probabilities",
    "Each team's chance of each of the season's outcomes.",
    key=(*FORECAST, TEAM, EVENT),
    values=(
        PROBABILITY,
        number("mc_error", "The Monte Carlo standard error from the number of simulated seasons."),
        Column(
            "is_settled", pa.bool_(), "Clinched if 1, or eliminated if 0, by proof. Otherwise a 0 or 1 is only sampled."
        ),
        RUN,
    ),
)
SEED_PROBABILITIES = Table(
    "seed_probabilities",
    "Each team's chance of each seed.",
    key=(*FORECAST, TEAM, SEED),
    values=(
        SEED_LABEL,
        text("seed_group", "The conference, division or league in which the seed is one place."),
        PROBABILITY,
        RUN,
    ),
)
RECORD_PROBABILITIES = Table(
    "record_probabilities",
    "Each team's chance of each final total that some simulated season reached.",
    key=(*FORECAST, TEAM, integer("total", "Final points where the table counts them, else wins.")),
    values=(
        PROBABILITY,
        chance("p_playoffs_given_total", "Null in a league without playoffs.", nullable=True),
        RUN,
    ),
)
PROJECTED_RECORDS = Table(
    "projected_records",
    "Each team's mean final record.",
    key=(*FORECAST, TEAM),
    values=(
        *(number(name, comment) for name, comment in RECORD.items()),
        number("points", POINTS, nullable=True),
        integer("simulations", "Simulated seasons behind this forecast."),
        IS_DEFAULT,
        RUN,
    ),
)
DRAFT_PROBABILITIES = Table(
    "draft_probabilities",
    "Each team's chance of each first-round pick in the next draft, after the lottery and before trades.",
    key=(*FORECAST, TEAM, integer("pick", "From 1.")),
    values=(PROBABILITY, RUN),
)
GAME_LEVERAGE = Table(
    "game_leverage",
    "For each game of the coming week, every team's odds given each result, from the forecast's own simulated seasons.",
    key=(*FORECAST, GAME, TEAM, EVENT),
    values=(
        replace(optional(DATE), comment="Null for a postseason game that has no line yet."),
        *SIDES,
        chance("p_home", "The share of simulated seasons in which the home team won the game."),
        chance("p_draw", "That in which it ended level."),
        chance("p_away", "That in which the away team won it."),
        chance(
            "p_if_home", "The team's chance of the event if the home team wins; null if it never did.", nullable=True
        ),
        chance("p_if_draw", "If the game ends level.", nullable=True),
        chance("p_if_away", "If the away team wins.", nullable=True),
        number("mc_error", "The Monte Carlo standard error of p_if_home - p_if_away.", nullable=True),
        RUN,
    ),
)
_SCORED = (
    LEAGUE,
    text("seasons", "The seasons that were asked for, as in 2015-2019."),
    MODEL,
    text("subject", "games, seed, final_total, or an event such as make_playoffs."),
)
EVALUATIONS = Table(
    "evaluations",
    "How stored forecasts scored: alone, and beside each rival on just the cases that both forecast.",
    key=(
        *_SCORED,
        text("rival", "closing market, uniform, frequencies or another forecaster; null for all cases.", nullable=True),
        text("metric", "log_loss, brier, rps, mean_probability, geometric_mean, coverage_80 and so on."),
    ),
    values=(
        integer("cases", "Games, or team forecasts."),
        number("value", "The model's mean score."),
        number("low", "The lower end of its 95% interval, from resampling team-seasons."),
        number("high", "The upper end."),
        number("rival_value", "The rival's score on the same cases.", nullable=True),
        number("difference", "value - rival_value. For a loss, the model is ahead if this is negative.", nullable=True),
        number("difference_low", "The lower end of that difference's 95% interval.", nullable=True),
        number("difference_high", "The upper end.", nullable=True),
        RUN,
    ),
)
CALIBRATION = Table(
    "calibration",
    "How often things happened, by the probability that they were given. Each result of a game counts as one.",
    key=(
        *_SCORED,
        text("forecaster", "The model, the closing market or another forecaster."),
        integer("bin", "1 for probabilities under 0.1, up to 10."),
    ),
    values=(
        integer("cases", "Forecasts in the bin."),
        chance("probability", "Their mean."),
        chance("frequency", "The share that came true."),
        chance("low", "The lower end of that share's 95% interval, from resampling team-seasons."),
        chance("high", "The upper end."),
        RUN,
    ),
)
RUNS = Table(
    "runs",
    "One row for each import, forecast, evaluation, season of a backfill, and league of a refresh.",
    key=(text("run_id", "The start time and a random suffix."),),
    values=(
        text("flow", "refresh, backfill, fetch, forecast, evaluate, import or undo."),
        replace(optional(LEAGUE), comment="Null for an import."),
        replace(optional(AS_OF), comment="The day that a refresh was for."),
        text("status", "completed; degraded, if a fallback feed stood in; failed; or running, also if it was killed."),
        text("outcome", "Of a refresh: published, unchanged, out of season or not published.", nullable=True),
        moment("started_at", "When the run began."),
        moment("finished_at", "When it last committed."),
        text("version", "Seedline's version."),
        Column("random_seed", pa.int64(), "Null if nothing was sampled.", nullable=True),
        text("inputs", "What was asked for and read, as JSON."),
        text("written", "Rows written to each table, as JSON."),
        text("error", "Why it failed or was degraded.", nullable=True),
    ),
)

FIT_TABLES = (FITS, DRAWS, PARAMETERS, STRENGTHS, STRENGTH_PATHS, STRENGTH_COMPARISONS, GAME_PROBABILITIES)
SIMULATION_TABLES = (
    PLAYOFF_PROBABILITIES,
    SEED_PROBABILITIES,
    RECORD_PROBABILITIES,
    PROJECTED_RECORDS,
    DRAFT_PROBABILITIES,
    GAME_LEVERAGE,
)
SOURCE_TABLES = (SOURCES, SOURCE_GAMES, SOURCE_ODDS)
PUBLISHED = {
    table: Table(
        f"published_{table.name}",
        f"{table.name} as each refresh published it. No later run changes these rows.",
        key=(*table.key, RUN),
        values=tuple(column for column in table.values if column is not RUN),
    )
    for table in (STANDINGS, *FIT_TABLES, *SIMULATION_TABLES)
    if table is not DRAWS
}
TABLES = (
    TEAMS,
    GAMES,
    ODDS,
    STANDINGS,
    *FIT_TABLES,
    *SIMULATION_TABLES,
    EVALUATIONS,
    CALIBRATION,
    *PUBLISHED.values(),
    *SOURCE_TABLES,
    RUNS,
)
