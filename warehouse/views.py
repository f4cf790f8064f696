"""The views that are derived from the tables. Their SQL stays plain enough for DuckDB 1.x.

`$table` stands for only those of a table's files that can hold a newest forecast, so that the latest_ views
cost the same however many seasons are stored.
"""

from seedline.models.fit import MODELS
from seedline.warehouse import columns, tables
from seedline.warehouse.desk import DESK_VIEWS, FORECAST
from seedline.warehouse.schema import Table, View, comments

EVENTS = {
    "make_playoffs": "reaching the playoffs proper",
    "make_playin": "playing in the play-in",
    "win_division": "winning the division",
    "bye": "skipping the first round",
    "make_quarterfinal": "reaching the last 8",
    "make_semifinal": "reaching the last 4",
    "make_final": "reaching the final",
    "win_title": "winning the title",
    "champions_league": "a Champions League place by position",
    "libertadores": "a Libertadores place by position",
    "relegation_playoff": "finishing in the relegation play-off place",
    "relegated": "being relegated directly",
    "best_record": "the league's best record",
    "worst_record": "the league's worst record",
    "first_pick": "the first draft pick, before trades",
}


def latest(table: Table) -> View:
    """The newest date is that of the fit or simulation, so a table with no rows for it shows none, not older ones."""
    index = tables.FITS if table in tables.FIT_TABLES else tables.PROJECTED_RECORDS
    return View(
        f"latest_{table.name}",
        f"{table.name} for each league's and model's newest forecast.",
        f"""SELECT t.* FROM ${table.name} t JOIN (
            SELECT league, model, max(season) AS season, max(as_of) AS as_of FROM ${index.name} GROUP BY ALL
        ) newest USING ({FORECAST})""",
        comments(table),
    )


def outlook(name: str, comment: str, forecasts: str, sigil: str = "", run: str = "") -> View:
    """`sigil` goes before the name of each table that is joined, and `run` after each key."""
    key = FORECAST + run
    current = ["conference", "division", "played", *columns.RECORD, "points", "seed_label"]
    projected = [*columns.RECORD, "points"]
    standings, described = comments(tables.STANDINGS), comments(tables.PROJECTED_RECORDS)
    return View(
        name,
        comment,
        f"""WITH chosen AS ({forecasts}),
        odds AS (
            SELECT {key}, team,
                {", ".join(f"max(probability) FILTER (event = '{event}') AS {event}" for event in EVENTS)},
                coalesce(list_sort(list(event) FILTER (is_settled)), []) AS settled
            FROM {sigil}playoff_probabilities o SEMI JOIN chosen USING ({key})
            GROUP BY {key}, team
        )
        SELECT league, season, model, as_of, team,
            {", ".join(f"t.{column}" for column in current)},
            {", ".join(f"p.{column} AS projected_{column}" for column in projected)},
            s.mean AS strength, s.sd AS strength_sd, s.rank,
            {", ".join(EVENTS)}, settled, p.run_id
        FROM chosen p JOIN odds USING ({key}, team) JOIN {sigil}strengths s USING ({key}, team)
            JOIN {sigil}standings t USING (league, season, as_of, team{run})""",
        {
            **{column: described[column] for column in (*FORECAST.split(", "), "team", "run_id")},
            **{column: standings[column] for column in current},
            **{f"projected_{column}": f"The mean at the season's end. {described[column]}" for column in projected},
            "strength": "The log-odds of beating an average team on neutral ground.",
            "strength_sd": "Its posterior standard deviation.",
            "rank": "1 for the strongest team.",
            **{event: f"The chance of {meaning}; null if the league has none." for event, meaning in EVENTS.items()},
            "settled": "The events whose probability is a fact, and not a sampled 0 or 1.",
        },
    )


_PREFERENCE = f"list_position({list(MODELS)}, model)"

NEWEST_SEASONS = " UNION ".join(
    f"SELECT league || '-' || max(season) FROM {index.name} GROUP BY league, model"
    for index in (tables.FITS, tables.PROJECTED_RECORDS)
)

VIEWS = (
    *map(latest, (*tables.FIT_TABLES, *tables.SIMULATION_TABLES)),
    View(
        "home_advantages",
        "Each team's home advantage as it was estimated on each date, and how it stands against the league's.",
        f"""SELECT {FORECAST}, team, a.mean, a.q05, a.q95, s.home_advantage_per_game AS per_game,
            e.mean AS edge, e.q05 AS edge_q05, e.q95 AS edge_q95
        FROM parameters a JOIN parameters e USING ({FORECAST}, team) JOIN strengths s USING ({FORECAST}, team)
        WHERE a.parameter = 'home_advantage' AND e.parameter = 'home_edge'""",
        {
            **{
                column.name: column.comment
                for column in (*columns.FORECAST, columns.TEAM, columns.MEAN, *columns.POSTERIOR[2:])
            },
            "per_game": comments(tables.STRENGTHS)["home_advantage_per_game"],
            "edge": "How much larger it is than the league's.",
            "edge_q05": "The posterior 5% quantile of that. Above 0, the team's is credibly larger.",
            "edge_q95": "Its 95% quantile.",
        },
    ),
    outlook(
        "outlook",
        "A row a team for every simulated forecast: record, projected record, strength and the main odds.",
        "SELECT * FROM projected_records",
    ),
    View(
        "latest_forecasts",
        "Each league's newest simulated forecast by its default model, or if it has none, by any.",
        f"""SELECT {FORECAST} FROM latest_projected_records
        QUALIFY row_number() OVER (PARTITION BY league ORDER BY is_default DESC, as_of DESC, {_PREFERENCE}) = 1""",
        {column.name: column.comment for column in columns.FORECAST},
    ),
    outlook(
        "latest_outlook",
        "outlook for each league's newest forecast by its default model, or if it has none, by any.",
        f"SELECT * FROM $projected_records SEMI JOIN latest_forecasts USING ({FORECAST})",
        sigil="$",
    ),
    outlook(
        "published_outlook",
        "outlook as each refresh published it. No later run changes these rows.",
        "SELECT * FROM published_projected_records",
        sigil="published_",
        run=", run_id",
    ),
    *DESK_VIEWS,
)
