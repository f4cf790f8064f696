"""Prints docs/dictionary.md from the declarations: `make docs`."""

from seedline.warehouse.catalog import SQL_TYPES
from seedline.warehouse.tables import PUBLISHED, TABLES
from seedline.warehouse.views import VIEWS

_HEAD = """# Data dictionary

Generated from the declarations by `make docs`. Key columns are in bold, and `?` marks one that can be null. A
`latest_` view or `published_` table that is not listed has the columns of the one that it is named after.
"""


def dictionary() -> str:
    parts, listed = [_HEAD], set()
    for table in (table for table in TABLES if table not in PUBLISHED.values()):
        rows = (
            f"| {f'**{column.name}**' if column in table.key else column.name} "
            f"| {SQL_TYPES[column.type]}{'?' * column.nullable} | {column.comment} |\n"
            for column in table.columns
        )
        parts.append(
            f"## {table.name}\n\n{table.comment}\n\n| Column | Type | Meaning |\n|---|---|---|\n{''.join(rows)}"
        )
        listed.add(table.name)
    for view in VIEWS:
        if view.name.removeprefix("latest_").removeprefix("published_") not in listed:
            rows = (f"| {name} | {comment} |\n" for name, comment in view.columns.items())
            parts.append(f"## {view.name} (view)\n\n{view.comment}\n\n| Column | Meaning |\n|---|---|\n{''.join(rows)}")
            listed.add(view.name)
    return "\n".join(parts)


if __name__ == "__main__":
    print(dictionary(), end="")
