"""Brings one season up to date from its feeds, in one commit."""

from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta

from seedline.models.fit import MODELS
from seedline.models.league import League
from seedline.models.schedule import LONGEST_BREAK
from seedline.models.teams import Team
from seedline.tasks.completion import is_over
from seedline.tasks.feeds.archive import Archive
from seedline.tasks.feeds.asking import RECHECK, Asking
from seedline.tasks.feeds.client import Client
from seedline.tasks.feeds.coverage import COVERAGE
from seedline.tasks.feeds.listings import FeedError
from seedline.tasks.feeds.reconciling import Held, reconciled, shortfall, stood_down, with_prices
from seedline.tasks.feeds.rows import game_rows, price_rows
from seedline.tasks.feeds.sources import FEEDS, feeds_of
from seedline.tasks.merging.deriving import ConflictError, derive, games_and_teams
from seedline.tasks.merging.games import Merge
from seedline.tasks.merging.listed import Row
from seedline.tasks.runs import Run
from seedline.tasks.workspace import Workspace
from seedline.warehouse.tables import GAMES, ODDS, SOURCE_GAMES, SOURCE_ODDS, SOURCE_TABLES, SOURCES

WITHOUT_FEEDS = (
    "Check the network. Without one, try `seedline demo`, or load games from files with `seedline import FILE` "
    "and use `forecast` or `backfill --offline`."
)


@dataclass
class Intake:
    """How the feeds fared."""

    faults: list[str] = field(default_factory=list)
    covered: list[str] = field(default_factory=list)  # faults that another source made up for
    through: date | None = date.max  # the last day whose results can be relied on; None if no feed gave any
    change: Row = field(default_factory=dict)

    @property
    def status(self) -> str:
        return "failed" if self.faults else "degraded" if self.covered else "completed"


class Ingester:
    """Asks for each season once, however many of a run's leagues share its games."""

    def __init__(self, workspace: Workspace, client: Client) -> None:
        self.workspace, self.client = workspace, client
        self._intakes: dict[tuple[str, int], Intake] = {}

    def ingest(self, league: League, year: int, run: Run, now: datetime) -> Intake:
        """Call in the league's turn. A feed that fails keeps its stored rows, and is named in the result."""
        key = league.stored_as, year
        if key not in self._intakes:
            self._intakes[key] = _ingest(self.workspace, self.client, self.workspace.league(key[0]), year, run, now)
        return self._intakes[key]

    def history(self, league: League, year: int, model: str, run: Run, now: datetime) -> list[str]:
        """Brings in the earlier seasons that the model carries over from, unless they are stored whole.

        The feeds may simply not have one, which is only noted. Returns the faults that left one half fetched.
        """
        workspace, faults = self.workspace, []
        count = workspace.settings.history if MODELS[model].carries_over else 0
        for earlier in range(year - 1, max(year - count, min(league.eras)) - 1, -1):
            if self._is_whole(league, earlier, model):
                continue
            intake = self.ingest(league, earlier, run, now)
            if intake.through is None:
                workspace.note(f"{league.name} goes without the season {earlier}. {' '.join(intake.faults)}")
            elif intake.faults and not self._is_whole(league, earlier, model):
                faults += [f"In {earlier}: {fault}" for fault in intake.faults]
        return faults

    def fetch(self, league: League, year: int, model: str) -> Intake:
        """A season and its history, as a run of its own."""
        run, warehouse = Run("fetch", league.name, season=year), self.workspace.warehouse
        with warehouse.turn(league.stored_as):
            intake = self.ingest(league, year, run, now := self.workspace.now())
            if intake.faults and self._is_whole(league, year, model):
                intake = Intake(covered=intake.covered + intake.faults)
            if not intake.faults:
                intake = replace(intake, faults=self.history(league, year, model, run, now))
            with warehouse.commit() as commit:
                run.record(commit, " ".join(intake.covered + intake.faults) or None, intake.status)
        return intake

    def _is_whole(self, league: League, year: int, model: str) -> bool:
        """Prices are fetched in the order of play, so a fetch that broke off left the last game without one."""
        reader, where = self.workspace.warehouse.reader(), {"league": league.stored_as, "season": year}
        games, priced = reader.read(GAMES, **where).to_pylist(), set(reader.read(ODDS, **where)["game_id"].to_pylist())
        if not is_over(games, self.workspace.league(league.stored_as).rules(year)):
            return False
        has_price = [game["game_id"] in priced for game in games if game["status"] == "played"]
        return not MODELS[model].reads_odds or (has_price[-1] and sum(has_price) > 0.9 * len(has_price))


def _ingest(workspace: Workspace, client: Client, league: League, year: int, run: Run, now: datetime) -> Intake:
    sources, fallbacks = feeds_of(league.name, workspace.settings)
    if not sources:
        return Intake()
    season = _Season(workspace, client, league, year, now)
    answered = [name for name in sources if season.read(name)]
    intake, schedules = season.intake, {name for name in sources if FEEDS[name].is_schedule}
    if (schedules or set(sources) - {"odds-api"}).isdisjoint(answered) and season.faults.keys() - {"odds-api"}:
        spare = next((name for name in fallbacks if season.read(name)), None)
        results = [row["date"] for name in answered for row in season.held(name).games if row["status"] == "played"]
        if spare:
            intake.covered = [season.faults.pop(name) for name in schedules & season.faults.keys()]
        else:
            intake.through = max(results, default=None)  # football-data is days behind
    if not schedules.isdisjoint(answered):
        for name in {name for name in COVERAGE[league.name].feeds if FEEDS[name].is_schedule} - set(sources):
            season.hold(name, stood_down(season.held(name)))
    intake.faults = list(season.faults.values())
    run.inputs.setdefault("feeds", {})[year] = season.asked
    season.commit(run)
    return intake


class _Season:
    """A season's source rows, as the feeds change them."""

    def __init__(self, workspace: Workspace, client: Client, league: League, year: int, now: datetime) -> None:
        self.workspace, self.client, self.league, self.year, self.now = workspace, client, league, year, now
        self.where, reader = {"league": league.name, "season": year}, workspace.warehouse.reader()
        self.sources, self.games, self.prices = (
            reader.read(table, **self.where).to_pylist() for table in SOURCE_TABLES
        )
        self.intake, self.asked = Intake(), list[str]()
        self.faults: dict[str, str] = {}
        self._changed: set[str] = set()

    def source(self, feed: str) -> str:
        return f"{feed}#{self.league.name}-{self.year}"

    def held(self, feed: str) -> Held:
        source = self.source(feed)
        return Held(*([row for row in rows if row["source"] == source] for rows in (self.games, self.prices)))

    def hold(self, feed: str, held: Held) -> None:
        """Raises, and changes nothing, if the rows do not fit beside the other sources'."""
        source = self.source(feed)
        shared = self.where | {"source": source}
        held = Held(*([row | shared for row in rows] for rows in held))
        if held == (before := self.held(feed)):
            return
        about = next((row for row in self.sources if row["source"] == source), {"first_imported_at": self.now})
        about = about | shared | {"feed": feed, "path": self.client.address(FEEDS[feed].host), "imported_at": self.now}
        sources, games, prices = (
            [row for row in rows if row["source"] != source] + own
            for rows, own in zip((self.sources, self.games, self.prices), ([about], *held), strict=True)
        )
        if held.games != before.games:
            games_and_teams(self.league, self.year, Merge(sources, games, self.league, self.year))
        self.sources, self.games, self.prices = sources, games, prices
        self._changed.add(source)

    def read(self, name: str) -> bool:
        """Whether the feed gave the whole of its games, though its prices may still have failed."""
        self.asked.append(name)
        archive = Archive(self.workspace.warehouse.root / "raw" / self.league.name / name, self.client, self.now)
        try:
            return self._read(name, Asking(self.league, self.year, archive, self.workspace.note))
        except (FeedError, ConflictError) as fault:
            archive.keep(is_good=False)
            self._fail(name, fault)
            return False

    def _read(self, name: str, ask: Asking) -> bool:
        feed, stored, league = FEEDS[name], self.held(name), self.league
        listings = ask.own(feed.games(ask))
        clubs = {Team(row[f"{side}_id"], row[side]) for row in self.games for side in ("home", "away")}
        rows = game_rows(league, self.year, listings, sorted(clubs), self.workspace.note)
        lack = shortfall(league, self.year, stored.games, rows, is_schedule=feed.is_schedule)
        if name == "football-data" and self._is_behind(rows):
            lack = lack or "It has no results of this season"
        if lack and self._is_early(rows):
            ask.archive.keep(is_good=False)
            return True
        if lack:
            hints = [f"{self.client.describe(request)} answered 404 or 400" for request in ask.archive.not_found[-1:]]
            self._fail(name, FeedError(f"{'; '.join([lack, *hints])}."))
        self.hold(name, reconciled(stored, rows, self.now, is_whole=not lack))
        ask.archive.keep(is_good=not lack)

        entries = {row["entry"] for row in rows}
        try:
            if feed.add_prices:
                feed.add_prices(ask, [listing for listing in listings if listing.entry in entries])
        except FeedError as fault:
            self._fail(f"{name} odds", fault)
        prices = price_rows(league, listings, rows, self.now)
        self.hold(name, with_prices(league, self.held(name), prices))
        return not lack

    def _is_early(self, rows: list[Row]) -> bool:
        """Whether the season may simply not be published yet."""
        today = self.league.day_of(self.now)
        is_near = any(row["status"] and row["date"] <= today + LONGEST_BREAK for row in rows + self.games)
        return today < COVERAGE[self.league.name].span(self.year)[0] and not is_near

    def _is_behind(self, rows: list[Row]) -> bool:
        """Whether a feed of results alone should have begun on the season by now."""
        results = [row["date"] for row in self.games if row["status"] == "played"]
        begun = min(results, default=COVERAGE[self.league.name].span(self.year)[0] - timedelta(days=1))
        return not any(row["status"] for row in rows) and self.league.day_of(self.now) >= begun + RECHECK

    def _fail(self, feed: str, fault: Exception) -> None:
        self.faults[feed] = f"{feed}: {fault}"

    def commit(self, run: Run) -> None:
        if not self._changed:
            return
        with self.workspace.warehouse.commit() as commit:
            for table, rows in ((SOURCES, self.sources), (SOURCE_GAMES, self.games), (SOURCE_ODDS, self.prices)):
                own = [row | {"run_id": run.run_id} for row in rows if row["source"] in self._changed]
                commit.replace(table, table.from_dicts(own), **self.where, source=sorted(self._changed))
            self.intake.change = derive(commit, self.workspace, self.league.name, self.year, run)
            run.record(commit, status="running")
