"""The rows of a feed's CSV file, by column name."""

from seedline.tasks.readers.delimited import find_sheet


def records(body: bytes, *required: str) -> list[dict[str, str]]:
    """Names are in lower case. Old files have rows that are longer than the header, and rows that are shorter."""
    sheet = find_sheet(body, "it", set(required), str)
    if sheet.rows and len(sheet.rows[-1][1]) < len(sheet.header) and not body.endswith(b"\n"):
        raise ValueError("its last row is cut off")
    blank = dict.fromkeys(sheet.header, "")
    return [blank | dict(zip(sheet.header, row, strict=False)) for _, row in sheet.rows]
