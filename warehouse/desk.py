"""Views for what a sports desk asks next. Each covers every forecast, and has a latest_ twin for the newest."""

from seedline.warehouse import columns, tables
from seedline.warehouse.schema import View, comments

FORECAST = ", ".join(column.name for column in columns.FORECAST)
# Standard errors. A night has thousands of rows, so at the usual two some advice would be noise.
BEYOND_NOISE = 4
FEWEST_SEASONS = 30  # simulated, for a final total's chance of the playoffs to count

_LEVERAGE = comments(tables.GAME_LEVERAGE)
_GAME = ("game_id", "date", "home", "away")


def _shared(*names: str) -> dict[str, str]:
    return {name: _LEVERAGE[name] for name in (*FORECAST.split(", "), *names)}


_VIEWS = (
    View(
        "rooting_guide",
        "For whom each team's fans should root in the coming week. Advice within simulation noise is left out.",
        f"""SELECT {FORECAST}, team, event, {", ".join(_GAME)},
            CASE WHEN (p_if_home > p_if_away) <> (event = 'relegated') THEN home ELSE away END AS root_for,
            CASE WHEN root_for = home THEN p_if_home ELSE p_if_away END AS p_if_they_win,
            CASE WHEN root_for = home THEN p_if_away ELSE p_if_home END AS p_if_they_lose, p_if_draw,
            abs(p_if_home - p_if_away) AS swing, mc_error
        FROM $game_leverage WHERE swing > {BEYOND_NOISE} * mc_error AND event <> 'relegation_playoff'""",
        _shared("team", "event", *_GAME, "p_if_draw", "mc_error")
        | {
            "root_for": "The side whose win helps the team more: towards the event, or away from relegation.",
            "p_if_they_win": "The team's chance of the event if that side wins.",
            "p_if_they_lose": "If that side loses.",
            "swing": "The difference.",
        },
    ),
    View(
        "game_importance",
        "The games of the coming week that matter most, for each event.",
        f"""SELECT {FORECAST}, event, {", ".join(_GAME)},
            sum(abs(p_if_home - p_if_away) * 2 * p_home * p_away / (p_home + p_away)) AS importance,
            arg_max(team, abs(p_if_home - p_if_away)) AS most_at_stake, max(abs(p_if_home - p_if_away)) AS swing,
            rank() OVER (PARTITION BY {FORECAST}, event ORDER BY importance DESC) AS rank
        FROM $game_leverage WHERE abs(p_if_home - p_if_away) > {BEYOND_NOISE} * mc_error
        GROUP BY {FORECAST}, event, {", ".join(_GAME)}""",
        _shared("event", *_GAME)
        | {
            "importance": "How far the result is expected to move the event's odds, summed over the teams.",
            "most_at_stake": "The team whose odds depend on it most.",
            "swing": "The gap in that team's odds between a home and an away win.",
            "rank": "1 for the most important game.",
        },
    ),
    View(
        "movers",
        "How each team's odds have changed since the forecast before, and since the last that is a week old.",
        f"""WITH dates AS (SELECT DISTINCT {FORECAST} FROM $projected_records),
        earlier AS (
            SELECT a.league, a.season, a.model, a.as_of, max(b.as_of) AS previous_as_of,
                max(b.as_of) FILTER (b.as_of <= a.as_of - 7) AS week_ago_as_of
            FROM dates a JOIN dates b USING (league, season, model) WHERE b.as_of < a.as_of GROUP BY ALL
        )
        SELECT n.league, n.season, n.model, n.as_of, n.team, n.event, n.probability, n.is_settled,
            previous_as_of, n.probability - p.probability AS change,
            week_ago_as_of, n.probability - w.probability AS week_change
        FROM $playoff_probabilities n JOIN earlier USING ({FORECAST})
        LEFT JOIN $playoff_probabilities p ON (p.league, p.season, p.model, p.as_of, p.team, p.event)
            = (n.league, n.season, n.model, previous_as_of, n.team, n.event)
        LEFT JOIN $playoff_probabilities w ON w.as_of = week_ago_as_of
            AND (w.league, w.season, w.model, w.team, w.event) = (n.league, n.season, n.model, n.team, n.event)""",
        _shared("team", "event")
        | {
            "probability": columns.PROBABILITY.comment,
            "is_settled": comments(tables.PLAYOFF_PROBABILITIES)["is_settled"],
            "previous_as_of": "The date of the forecast before.",
            "change": "Since then.",
            "week_ago_as_of": "The date of the last forecast that is at least seven days older; null if none is.",
            "week_change": "Since then.",
        },
    ),
    View(
        "schedule_strength",
        "How hard each team's remaining regular season is.",
        f"""WITH sides AS (
            SELECT {FORECAST}, unnest([home, away]) AS team, unnest([away, home]) AS opponent,
                unnest([1, 0]) AS is_home, unnest([p_home, p_away]) AS p_win
            FROM $game_probabilities WHERE starts_with(game_id, 'regular:')
        ), opponents AS (SELECT {FORECAST}, team AS opponent, mean FROM $strengths)
        SELECT {FORECAST}, team, count(*) AS games_left, CAST(sum(is_home) AS BIGINT) AS home_games,
            avg(mean) AS opponent_strength, sum(p_win) AS expected_wins,
            rank() OVER (PARTITION BY {FORECAST} ORDER BY opponent_strength DESC) AS rank
        FROM sides JOIN opponents USING ({FORECAST}, opponent) GROUP BY {FORECAST}, team""",
        _shared("team")
        | {
            "games_left": "Regular-season games.",
            "home_games": "Those in which it is listed as the home team.",
            "opponent_strength": "Its opponents' mean strength, in log-odds.",
            "expected_wins": "In those games.",
            "rank": "1 for the hardest.",
        },
    ),
    View(
        "totals_needed",
        "How many wins, or points where the table counts them, are enough for the playoffs.",
        f"""WITH seen AS (
            SELECT {FORECAST}, team, total,
                min(p_playoffs_given_total) OVER (PARTITION BY {FORECAST}, team ORDER BY total DESC) AS at_least
            FROM $record_probabilities r JOIN $projected_records p USING ({FORECAST}, team)
            WHERE probability * simulations >= {FEWEST_SEASONS} AND p_playoffs_given_total IS NOT NULL
        )
        SELECT {FORECAST}, team, coalesce(points, wins) AS so_far,
            {", ".join(f"min(total) FILTER (at_least >= 0.{share}) AS for_{share}" for share in (50, 90, 99))}
        FROM seen JOIN $standings s USING (league, season, as_of, team) GROUP BY {FORECAST}, team, so_far""",
        _shared("team")
        | {"so_far": "Its total on as_of."}
        | {
            f"for_{share}": f"The least final total that gives {share}%, among those reached often enough to tell."
            for share in (50, 90, 99)
        },
    ),
    View(
        "clinches",
        "What each team has clinched or been eliminated from, by proof.",
        f"""SELECT {FORECAST}, team, event, CASE WHEN probability > 0 THEN 'clinched' ELSE 'eliminated' END AS status,
            min(as_of) OVER (PARTITION BY league, season, model, team, event, probability > 0) AS since
        FROM $playoff_probabilities WHERE is_settled""",
        _shared("team", "event")
        | {"status": "clinched or eliminated.", "since": "The first stored forecast that proved it."},
    ),
)


def _latest(view: View) -> View:
    return view._replace(
        name=f"latest_{view.name}",
        comment=f"{view.name} for the forecasts that latest_outlook shows.",
        sql=f"SELECT * FROM ({view.sql}) SEMI JOIN latest_forecasts USING ({FORECAST})",
    )


DESK_VIEWS = (*(view._replace(sql=view.sql.replace("$", "")) for view in _VIEWS), *map(_latest, _VIEWS))
