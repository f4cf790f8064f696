"""Stores files' rows as sources, and undoes an import."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

from seedline.models.errors import SeedlineError
from seedline.models.odds import QUOTES
from seedline.tasks.merging.deriving import ConflictError, derive
from seedline.tasks.merging.listed import Row
from seedline.tasks.readers.files import GamesFile, Options, read_games
from seedline.tasks.runs import Run
from seedline.tasks.workspace import Workspace
from seedline.warehouse.store import Commit
from seedline.warehouse.tables import SOURCE_GAMES, SOURCE_ODDS, SOURCE_TABLES, SOURCES

FILE_BOOK = "file"


def import_files(
    workspace: Workspace, paths: Sequence[Path], options: Options | None = None, *, dry_run: bool = False
) -> list[Row]:
    """All the files are committed together. Returns what changed in each league and season."""
    files = [read_games(path, workspace.league, options or Options()) for path in paths]
    for file in files:
        for note in file.notes:
            workspace.note(f"{file.path}: {note}")
    run, touched = Run("import", sources=[file.source for file in files]), set()
    with workspace.warehouse.commit(dry_run=dry_run) as commit:
        for position, file in enumerate(files):
            touched |= _store(commit, file, run, position)
        try:
            changes = [derive(commit, workspace, name, year, run) for name, year in sorted(touched)]
        except ConflictError as conflict:
            raise SeedlineError(f"{conflict} Nothing was imported.") from None
        run.record(commit)
    return changes


def undo_imports(workspace: Workspace, names: Sequence[str], *, dry_run: bool = False) -> list[Row]:
    """Each name is a source, or a path, which stands for the last import of that file."""
    reader, run, touched = workspace.warehouse.reader(), Run("undo", sources=names), set()
    stored = [
        row
        for league in reader.leagues(SOURCES)
        for season in reader.seasons(SOURCES, league)
        for row in reader.read(SOURCES, league=league, season=season).to_pylist()
    ]
    undone = set()
    for name in names:
        matches = [row for row in stored if name == row["source"] or str(Path(name).resolve()) == row["path"]]
        if not matches:
            raise SeedlineError(f"{name} was never imported. `seedline sql 'FROM sources'` lists what was.")
        undone.add(max(matches, key=lambda row: row["imported_at"])["source"])
    with workspace.warehouse.commit(dry_run=dry_run) as commit:
        for row in stored:
            if row["source"] in undone:
                touched.add((row["league"], row["season"]))
                for table in SOURCE_TABLES:
                    commit.replace(table, None, **{name: row[name] for name in ("league", "season", "source")})
        changes = [derive(commit, workspace, name, year, run, check=False) for name, year in sorted(touched)]
        run.record(commit)
    return changes


def _store(commit: Commit, file: GamesFile, run: Run, position: int) -> set[tuple[str, int]]:
    by_season = defaultdict(list)
    for row in file.rows:
        by_season[row["league"], row["season"]].append(row)
    now = run.started_at + timedelta(microseconds=position)  # of files in one command, the last has precedence
    for (league, season), rows in by_season.items():
        where = {"league": league, "season": season, "source": file.source}
        first = min(commit.read(SOURCES, **where)["first_imported_at"].to_pylist(), default=now)
        source = {
            "path": str(file.path.resolve()),
            "layout": file.layout.name,
            "is_odds_archive": not file.layout.has_sound_scores,
            "first_imported_at": first,
            "imported_at": now,
            "run_id": run.run_id,
        }
        priced = [row for row in rows if any(row[name] is not None for name in QUOTES)]
        commit.replace(SOURCES, SOURCES.from_dicts([source], **where), **where)
        commit.replace(SOURCE_GAMES, SOURCE_GAMES.from_dicts(rows, **where), **where)
        commit.replace(SOURCE_ODDS, SOURCE_ODDS.from_dicts(priced, book=FILE_BOOK, **where), **where)
    return set(by_season)
