"""What every command works with: the settings, the warehouse and the leagues."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property

from seedline.models.errors import SeedlineError, suggestion
from seedline.models.fit import model_named
from seedline.models.league import League
from seedline.models.leagues import LEAGUES
from seedline.tasks.settings import Device, Settings
from seedline.warehouse.store import Warehouse


class Workspace:
    def __init__(self, settings: Settings, tell: Callable[[str], None] = lambda _: None) -> None:
        self.settings, self.warehouse = settings, Warehouse(settings.warehouse)
        self._tell, self._told = tell, set[str]()

    def note(self, message: str) -> None:
        """Tell the user something that is no failure, once."""
        if message not in self._told:
            self._told.add(message)
            self._tell(message)

    def now(self) -> datetime:
        """In whole seconds, as the archive keeps it."""
        return (self.settings.now or datetime.now(UTC)).astimezone(UTC).replace(microsecond=0)

    @cached_property
    def leagues(self) -> dict[str, League]:
        leagues = dict(LEAGUES)
        if not (self.settings.leagues or self.settings.rulings or self.settings.aliases or self.settings.models):
            return leagues
        from seedline.tasks.own_leagues import read_league, read_rulings

        for path in self.settings.leagues:
            league = read_league(path.expanduser(), LEAGUES)
            if leagues.setdefault(league.name, league) is not league:
                raise SeedlineError(f"{path}: another file already declares the league {league.name}.")
        own = read_rulings(self.settings.rulings)
        for what, named in (("rulings", own), ("aliases", self.settings.aliases), ("models", self.settings.models)):
            if strangers := named.keys() - leagues.keys():
                raise SeedlineError(
                    f"The settings have {what} for {', '.join(strangers)}, which is none of {', '.join(leagues)}."
                )
        for name, aliases in self.settings.aliases.items():
            for spelling, team in aliases.items():
                leagues[name] = leagues[name].with_alias(spelling, team)
        for name, league in leagues.items():
            for owner in own.keys() & {name, league.games_from}:
                leagues[name] = replace(leagues[name], rulings=leagues[name].rulings + own[owner])
        return leagues

    def model(self, league: League, name: str | None = None) -> str:
        """The one named, or else the league's default."""
        return model_named(name or self.settings.models.get(league.name))

    def on(self, device: Device | None) -> "Workspace":
        return Workspace(self.settings.model_copy(update={"device": device}), self._tell) if device else self

    def followed(self, names: Sequence[str] = ()) -> list[League]:
        """The leagues of a refresh: those named, or else those in the settings, or else all."""
        chosen = map(self.league, names or self.settings.follow or self.leagues)
        return list({league.name: league for league in chosen}.values())

    def league(self, name: str) -> League:
        if name.lower() not in self.leagues:
            raise SeedlineError(
                f"unknown league {name!r}{suggestion(name, self.leagues)}; choose from {', '.join(self.leagues)}, "
                "or declare your own in the settings"
            )
        return self.leagues[name.lower()]
