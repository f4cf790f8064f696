"""The plain games format, which is also what a table with columns of the user's own is read as."""

from seedline.models.errors import SeedlineError, some
from seedline.tasks.readers.layout import Hints, Layout, Records
from seedline.tasks.readers.rows import READERS, REQUIRED
from seedline.tasks.readers.sheets import Sheet, column_key

COLUMNS = {column_key(name): name for name in (*READERS, "year")}


def records(sheet: Sheet, hints: Hints) -> Records:
    header = [COLUMNS.get(key, key) for key in sheet.header]
    if repeated := {name for name in header if name in COLUMNS.values() and header.count(name) > 1}:
        raise SeedlineError(f"{hints.path} has more than one column named {', '.join(sorted(repeated))}. Keep one.")
    if not hints.league and "league" not in header:
        raise SeedlineError(f"{hints.path} has no league column. Name the league with --league.")
    if ignored := [name for name in header if name and name not in COLUMNS.values()]:
        hints.note(f"these columns were not read: {some(ignored, separator=', ')}. `--column OURS=THEIRS` reads one.")
    for line, row in sheet.rows:
        if any(row[len(header) :]):
            raise SeedlineError(
                f"{hints.path}, line {line}: {len(row)} cells under a header of {len(header)}; "
                "quote a cell that holds the separator"
            )
    return sheet._replace(header=header).records()


LAYOUT = Layout("plain", REQUIRED, records, is_download=False)
