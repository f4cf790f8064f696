"""The rows of a feed's CSV file, by column name."""

from seedline.models.teams import slug
from seedline.tasks.readers.sheets import find_sheet


def records(body: bytes, *required: str) -> list[dict[str, str]]:
    """Names are in lower case. Old files have rows that are longer than the header, and rows that are shorter."""
    sheet = find_sheet(body, "it", [set(required)], lambda heading: slug(heading).replace("-", "_"))
    if sheet.rows and len(sheet.rows[-1][1]) < len(sheet.header) and not body.endswith(b"\n"):
        raise ValueError("its last row is cut off")
    return [record for _, record in sheet.records()]
