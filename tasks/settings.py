"""Settings, from the command line, then SEEDLINE_* variables, then one TOML file."""

import os
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

import platformdirs
from cronsim import CronSim, CronSimError
from pydantic import AwareDatetime, BeforeValidator, Field, HttpUrl, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, PydanticBaseSettingsSource, SettingsConfigDict

from seedline.models.errors import SeedlineError, some
from seedline.models.fit import Priors, model_named
from seedline.models.odds import MarginMethod

MOST_SIMULATIONS = 100_000_000
MOST_RANDOM_SEED = 2**63 - 1

Device = Literal["cpu", "gpu"]
Host = Literal["espn", "espn_odds", "nflverse", "football_data", "nhl", "mlb", "odds_api"]
Words = Annotated[
    list[str],
    NoDecode,
    BeforeValidator(lambda words: words.replace(",", " ").split() if isinstance(words, str) else words),
]


def data_folder() -> Path:
    return platformdirs.user_data_path("seedline")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="SEEDLINE_", env_nested_delimiter="__", env_ignore_empty=True, extra="forbid", frozen=True
    )

    warehouse: Path = Field(default_factory=lambda: data_folder() / "warehouse")
    cache: Path = Field(default_factory=lambda: platformdirs.user_cache_path("seedline"))
    simulations: int | None = Field(default=None, ge=1, le=MOST_SIMULATIONS)
    random_seed: int = Field(default=0, ge=0, le=MOST_RANDOM_SEED)
    threads: int = Field(default_factory=lambda: min(os.cpu_count() or 1, 64), ge=1, le=256)
    margin_method: MarginMethod = "proportional"
    models: dict[str, str] = {}  # by league: its default
    history: int = Field(default=2, ge=0, le=30)
    priors: Priors = "default"
    device: Device = "cpu"
    leagues: Annotated[list[Path], NoDecode] = []
    rulings: dict[str, dict[str, Any]] = {}  # by league; checked with the league that they belong to
    aliases: dict[str, dict[str, str]] = {}  # by league: a spelling, and the team that it stands for

    follow: Words = []
    schedule: str = "30 5 * * *"
    time_zone: ZoneInfo = ZoneInfo("America/New_York")
    notify_block: str | None = Field(default=None, pattern=r"^[a-z0-9-]+/[a-z0-9-]+$")
    report: Path | None = None
    now: AwareDatetime | None = None

    sources: dict[str, Words] = {}  # by league, as are the fallbacks
    fallbacks: dict[str, Words] = {}
    espn_url: HttpUrl = HttpUrl("https://site.web.api.espn.com")
    espn_odds_url: HttpUrl = HttpUrl("https://sports.core.api.espn.com")
    nflverse_url: HttpUrl = HttpUrl("https://github.com/nflverse/nflverse-data/releases/download/schedules")
    football_data_url: HttpUrl = HttpUrl("https://football-data.co.uk")
    nhl_url: HttpUrl = HttpUrl("https://api-web.nhle.com")
    mlb_url: HttpUrl = HttpUrl("https://statsapi.mlb.com")
    odds_api_url: HttpUrl = HttpUrl("https://api.the-odds-api.com")
    odds_api_key: SecretStr | None = None
    odds_api_regions: str = "us"
    headers: dict[Host, dict[str, SecretStr]] = {}
    feed_pause: float | None = Field(default=None, ge=0, le=60)
    feed_timeout: float = Field(default=20, gt=0, le=600)

    _file: Path | None = None

    def url(self, host: Host) -> str:
        return str(getattr(self, f"{host}_url")).rstrip("/")

    @field_validator("models")
    @classmethod
    def _are_models(cls, models: dict[str, str]) -> dict[str, str]:
        return {league: model_named(name) for league, name in models.items()}

    @field_validator("schedule")
    @classmethod
    def _is_cron(cls, schedule: str) -> str:
        try:
            CronSim(schedule, datetime(2000, 1, 1))
        except CronSimError as fault:
            raise ValueError(f"is no cron schedule such as '30 5 * * *' ({fault})") from None
        return schedule

    @property
    def file(self) -> Path | None:
        """Where these were read from."""
        return self._file

    @field_validator("leagues", mode="before")
    @classmethod
    def _split(cls, paths: object) -> object:
        return paths.split(os.pathsep) if isinstance(paths, str) else paths

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings  # the file's values arrive as arguments


def load_settings(config: Path | str | None = None, warehouse: Path | None = None) -> Settings:
    named = config or os.environ.get("SEEDLINE_CONFIG")
    path = Path(named).expanduser() if named else platformdirs.user_config_path("seedline") / "settings.toml"
    values = read_toml(path) if named or path.exists() else {}
    # Paths in the file start from its own folder, since scheduled runs start anywhere.
    for name in {"warehouse", "cache", "leagues", "report"} & values.keys():
        values[name] = _anchored(values[name], path.parent)
    with explained(f"The settings ({f'{path} or ' if values else ''}SEEDLINE_* variables)"):
        settings = Settings(**values)
    settings._file = path.resolve() if path.exists() else None
    return settings.model_copy(update={"warehouse": warehouse}) if warehouse else settings


def _anchored(value: Any, folder: Path) -> Any:
    if isinstance(value, list):
        return [_anchored(each, folder) for each in value]
    return str(folder / Path(value).expanduser()) if isinstance(value, str) else value


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise SeedlineError(f"Cannot read {path} as TOML in UTF-8: {error}") from None


@contextmanager
def explained(what: str) -> Iterator[None]:
    """Turns a failed validation into a message that names each wrong key."""
    try:
        yield
    except ValidationError as error:
        faults = (
            f"{'.'.join(map(str, fault['loc']))}: "
            + (
                "unknown key"
                if fault["type"] in ("extra_forbidden", "unexpected_keyword_argument")
                else fault["msg"].removeprefix("Value error, ")
            )
            for fault in error.errors()
        )
        raise SeedlineError(f"{what}: {some(faults)}.") from None
    except ValueError as error:
        raise SeedlineError(f"{what}: {error}.") from None
