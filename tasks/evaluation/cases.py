"""Lines up a season's stored forecasts with what happened: a row for each forecast that can be scored."""

from functools import cached_property

import numpy as np
import pandas as pd

from seedline.models.clinching import proofs
from seedline.models.forecast import Situation
from seedline.models.games import REGULAR, Season
from seedline.models.schedule import is_finished
from seedline.models.snapshot import known_on
from seedline.warehouse import tables
from seedline.warehouse.schema import Table
from seedline.warehouse.store import Reader

RESULTS = ["p_home", "p_draw", "p_away"]


class Cases:
    def __init__(self, reader: Reader, season: Season, model: str) -> None:
        self.reader, self.season, self.model = reader, season, model
        self.names = np.array([team.name for team in season.teams])
        fits = self._stored(tables.FITS)
        self.honest_dates = fits.as_of[~fits.is_hindsight]
        last = max([season.games.last_result or season.league.window(season.year)[0], *season.rulings.dates])
        self.end = known_on(season, min(last, season.league.window(season.year)[1]))

    @cached_property
    def final(self) -> Situation | None:
        return Situation(self.end) if self.season.games.played.any() and is_finished(self.end) else None

    def _stored(self, table: Table) -> pd.DataFrame:
        rows = self.reader.read(table, league=self.season.league.name, season=self.season.year, model=self.model)
        return rows.drop_columns(["league", "model", "run_id"]).to_pandas(date_as_object=False)

    def games(self, *, with_lines: bool = True) -> pd.DataFrame:
        """Each result on the field, with the last forecast from before its day, and its closing line."""
        games = self.season.games[self.season.games.played]
        lines = dict(zip(self.end.games.game_id, self.end.games.fair, strict=True))
        played = pd.DataFrame(
            {
                "season": self.season.year,
                "game_id": games.game_id,
                "date": games.day.astype("datetime64[ms]"),
                "home": self.names[games.home],
                "away": self.names[games.away],
                "outcome": 1 - np.sign(games.home_score - games.away_score),
                "is_nominal": games.neutral & (games.stage != REGULAR),
            }
        )
        played["game_number"] = played.groupby(["date", "home", "away"]).cumcount() + 1
        played[[f"market_{name}" for name in RESULTS]] = np.reshape([lines[game] for game in games.game_id], (-1, 3))

        # On neutral ground in the postseason, a forecast cannot know whom the league will call the host.
        stored = self._stored(tables.GAME_PROBABILITIES).drop(columns=["date", "season"])
        stored = stored[with_lines | ~stored.has_line]
        series = stored[~stored.game_id.str.startswith("regular:")]
        turned = series.rename(columns={"home": "away", "away": "home", "p_home": "p_away", "p_away": "p_home"})
        by_teams = pd.concat([series, turned]).drop(columns="game_id").drop_duplicates(["as_of", "home", "away"])
        joined = pd.concat(
            [
                played[~played.is_nominal].merge(stored.drop(columns=["home", "away"]), on="game_id"),
                played[played.is_nominal].merge(by_teams, on=["home", "away"]),
            ]
        )
        newest = joined[joined.as_of < joined.date].sort_values("as_of").drop_duplicates("game_id", keep="last")
        newest = newest.sort_values(["date", "game_id"], ignore_index=True)
        return newest.assign(days_ahead=(newest.date - newest.as_of).dt.days)

    def events(self) -> pd.DataFrame:
        """For the events that are decided, every forecast from while some team's fate was open."""
        stored = self._honest(tables.PLAYOFF_PROBABILITIES)
        outcomes = [
            (event, team, bool(happened))
            for event, proof in (proofs(self.final) if self.final else {}).items()
            if (proof.is_clinched | proof.is_eliminated).all()
            for team, happened in zip(self.names, proof.is_clinched, strict=True)
        ]
        if self.final and self.final.bracket.is_seeded:
            seeds = self._in_season(tables.SEED_PROBABILITIES).query("seed > 0")
            stored = pd.concat([stored, seeds.assign(event="seed_" + seeds.seed.astype(str), is_settled=False)])
            final = zip(self.names, self.final.standings.table["seed"], strict=True)
            outcomes += [(f"seed_{seed}", team, seed == own) for team, own in final for seed in seeds.seed.unique()]
        is_open = ~stored.groupby(["as_of", "event"]).is_settled.transform("all").astype(bool)
        known = pd.DataFrame(outcomes, columns=["event", "team", "happened"]).astype({"event": str, "team": str})
        return stored.loc[is_open.to_numpy(), ["season", "as_of", "team", "event", "probability"]].merge(known)

    def totals(self) -> pd.DataFrame:
        """For each forecast of a team's final wins or points, the chance that it gave to less, and to just that."""
        stored = self._in_season(tables.RECORD_PROBABILITIES)
        table = self.final.standings.table if self.final else {"points": [], "wins": []}
        final = stored.team.map(dict(zip(self.names, table[self.season.rules.counts], strict=False))).astype(float)
        stored = stored.assign(
            below=stored.probability * (stored.total < final), at=stored.probability * (stored.total == final)
        )
        return stored[final.notna()].groupby(["season", "as_of", "team"], as_index=False)[["below", "at"]].sum()

    def _honest(self, table: Table) -> pd.DataFrame:
        stored = self._stored(table)
        return stored[stored.as_of.isin(self.honest_dates)]

    def _in_season(self, table: Table) -> pd.DataFrame:
        stored, games = self._honest(table), self.end.games
        return stored[stored.as_of < games.day[games.in_table].max()]
