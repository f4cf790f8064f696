import gzip
import io
import re
from datetime import date

import pandas as pd
import pytest

from seedline.models.errors import SeedlineError
from seedline.tasks.readers import sheets
from seedline.tasks.readers.files import Options, read_games

CLEAN = """league,season,date,stage,home,away,home_score,away_score,decided,neutral,home_ml,away_ml,spread
nhl,2017,2017-10-05,regular,Montreal Canadiens,Boston Bruins,3,2,SO,0,100,-120,1.5
nhl,2017,2017-10-21,regular,St. Louis Blues,Dallas Stars,1,4,REG,1,-1100,750,-2.5
nhl,2017,2017-11-02,regular,Boston Bruins,Dallas Stars,,,,0,,,
"""


@pytest.fixture
def read(tmp_path, workspace):
    def rows(content, **options):
        path = tmp_path / "games.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return [{**row, "entry": None} for row in read_games(path, workspace.league, Options(**options)).rows]

    return rows


def dates(pattern):
    return re.sub(r"\d{4}-\d\d-\d\d", lambda match: date.fromisoformat(match[0]).strftime(pattern), CLEAN)


def test_a_clean_file(read):
    first, _, unplayed = read(CLEAN)
    assert (first["date"], first["home_id"], first["decided"], first["away_ml"]) == (
        date(2017, 10, 5),
        "MTL",
        "SO",
        -120,
    )
    assert (unplayed["status"], unplayed["home_score"]) == ("scheduled", None)


VARIANTS = {
    "semicolons and decimal commas": re.sub(r"(\d)\.(\d)", r"\1,\2", CLEAN.replace(",", ";")),
    "tabs": CLEAN.replace(",", "\t"),
    "upper case": CLEAN.upper(),
    "title and empty rows": "My games\n\n" + CLEAN.replace("\n", "\n,,,\n\n"),
    "repeated header": CLEAN + CLEAN.splitlines()[0],
    "windows": CLEAN.replace("Montreal", "Montréal").replace("\n", "\r\n").encode("cp1252"),
    "byte-order mark": CLEAN.replace("Montreal", "Montréal").encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "spaces": CLEAN.replace(",", " , ").replace("home_score", "Home Score"),
    "codes and nicknames": CLEAN.replace("Boston Bruins", "bos").replace("Dallas Stars", "Stars"),
    "even and plus": CLEAN.replace(",100,", ",EVEN,").replace(",750", ",+750").replace("-1100", '"\u22121,100"'),
    "accounting formats": CLEAN.replace("-120", "(120)").replace("-2.5", "2.5-").replace("nhl,2017", 'nhl,"2,017"'),
    "floats": CLEAN.replace(",3,2,", ",3.0,2.0,"),
    "blank regulation": CLEAN.replace("REG", ""),
    "not available": CLEAN.replace(",,,,0,,,", ",NA,NA,NA,FALSE,NA,NaN,N/A"),
    "season names": CLEAN.replace("nhl,2017", "NHL,2017-18"),
    "day first": dates("%d/%m/%Y"),
    "month first": dates("%m/%d/%y"),
    "dots": dates("%d.%m.%Y"),
    "words": dates("%a %b %d %Y"),
    "no year": dates("%-d-%b"),
    "compact": dates("%Y%m%d"),
    "midnight": dates("%Y-%m-%dT00:00:00Z"),
    "utc times": CLEAN.replace("10-05", "10-06T02:00Z")
    .replace("10-21", "10-21T23:00Z")
    .replace("11-02", "11-03T00:00Z"),
    "spreadsheet serials": CLEAN.replace("2017-10-05", "43013")
    .replace("2017-10-21", "43029")
    .replace("2017-11-02", "43041"),
}


@pytest.mark.parametrize("content", VARIANTS.values(), ids=VARIANTS)
def test_files_as_people_save_them(read, content):
    assert read(content) == read(CLEAN)


def test_three_columns_are_enough_with_a_league(read):
    (row,) = read("date,home,away\n2018-01-13,Jets,Wild\n", league="nhl")
    assert (row["season"], row["home"]) == (2017, "Winnipeg Jets")


def test_ambiguous_dates_are_refused_unless_the_order_is_given(read):
    content = "date,home,away\n10/11/2017,Jets,Wild\n"
    with pytest.raises(SeedlineError, match=r"line 2: date '10/11/2017' is ambiguous.*--date-order"):
        read(content, league="nhl")
    assert [read(content, league="nhl", date_order=order)[0]["date"].month for order in ("dmy", "mdy")] == [11, 10]


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("St. Louis Blues", "St. Luis Blues", "unknown team 'St. Luis Blues'.*did you mean St. Louis Blues"),
        ("St. Louis Blues", "Dallas", "Dallas Stars cannot play itself"),
        ("-1100", "-50", "home_ml '-50' is an impossible price"),
        ("-1100", "750", "impossible price.*imply 24%"),
        ("750", "", "impossible price: only one of"),
        ("-1100", "inf", "home_ml 'inf' is not a number"),
        ("2017-10-21", "2017-02-30", "date '2017-02-30' is not a date"),
        ("2017-10-21", "2017-21-10", "date '2017-21-10' is not a date"),
        ("2017-10-21", "Oct 2017", "date 'Oct 2017' is not a whole date"),
        ("2017-10-21", "2019-10-21", "date 2019-10-21 is outside the nhl season 2017"),
        ("2017-10-21", "", "no date"),
        ("1,4,REG", "1,,REG", "only one of home_score and away_score"),
        ("1,4,REG", "4,4,OT", "the score is 4-4, but this game cannot end level"),
        ("1,4,REG", "1,4,SO", "the score is 1-4.*won by one goal"),
        ("1,4,REG", "-1,4,REG", "home_score '-1' is not a whole number"),
        ("1,4,REG", "1,4,maybe", "decided 'maybe' is none of REG, OT, SO"),
        ("nhl,2017,2017-10-21", "khl,2017,2017-10-21", "unknown league 'khl'"),
        ("-2.5", "-2,5", "14 cells under a header of 13"),
        (
            "2017-10-21,regular,St. Louis Blues,Dallas Stars",
            "2017-10-05,regular,Bruins,Canadiens",
            "duplicate game: line 2",
        ),
    ],
)
def test_a_bad_row_is_refused_by_file_line_and_cause(read, right, wrong, message):
    with pytest.raises(SeedlineError, match=f"games.csv, line 3: {message}"):
        read(CLEAN.replace(right, wrong, 1))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no header"),
        (CLEAN.replace("away,", "visitor,"), "away cannot be found"),
        (CLEAN.replace("spread", "home_ml"), "more than one column named home_ml"),
        (CLEAN.splitlines()[0], "no games"),
        ("date,home,away\n2018-01-13,Jets,Wild", "--league"),
        (b"PK\x03\x04\x00\x00\xff\x81\x00", "is damaged"),
        (b"PAR1\x00\x00", "is damaged"),
        (b"\x1f\x8b\x08\x00", "is damaged"),
        (b"\x89PNG\x00\x00\xff\x81\x00", "not a text file"),
    ],
)
def test_a_bad_file_is_refused(read, content, message):
    with pytest.raises(SeedlineError, match=message):
        read(content)


def test_options_that_contradict_the_file_are_refused(read):
    with pytest.raises(SeedlineError, match="--season says 2018"):
        read(CLEAN, season=2018)
    with pytest.raises(SeedlineError, match="--league says nba"):
        read(CLEAN, league="nba")


def test_a_file_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(sheets, "MOST_BYTES", 100)
    with pytest.raises(SeedlineError, match="over the limit"):
        read(CLEAN)


def saved_as(kind, text):
    rows, file = pd.read_csv(io.StringIO(text), parse_dates=["date"]), io.BytesIO()
    rows.to_excel(file, index=False, startrow=2, startcol=1) if kind == "xlsx" else rows.to_parquet(file)
    return file.getvalue()


def test_a_workbook_parquet_and_gzip_give_the_same_rows(read):
    for content in (saved_as("xlsx", CLEAN), saved_as("parquet", CLEAN), gzip.compress(CLEAN.encode())):
        assert read(content) == read(CLEAN)


def test_what_unpacks_past_the_limit_is_refused(read, monkeypatch):
    long = CLEAN + CLEAN.partition("\n")[2] * 700
    packed = saved_as("xlsx", long), saved_as("parquet", long), gzip.compress(long.encode())
    monkeypatch.setattr(sheets, "MOST_BYTES", 120_000)
    for content in packed:
        assert len(content) < 120_000
        with pytest.raises(SeedlineError, match=r"over the limit.*unpacked"):
            read(content)


def test_other_headings_are_named_by_the_user(read):
    renamed = CLEAN.replace(",home,away,home_score,", ",Host,home,Goals (H),")
    assert read(renamed, columns={"home": "host", "away": "Home", "home_score": "Goals (H)"}) == read(CLEAN)
    with pytest.raises(SeedlineError, match="--column home=Host"):
        read(renamed)
    with pytest.raises(SeedlineError, match="did you mean home_score"):
        read(renamed, columns={"home_scor": "Goals (H)"})
    with pytest.raises(SeedlineError, match="spread cannot be found"):
        read(CLEAN, columns={"spread": "Line"})


def test_a_year_column_completes_the_dates_unless_it_names_the_season(read):
    def days(*years, dates=("4-Oct", "31-Dec", "2-Jan"), **options):
        lines = (f"{day},{year},Jets,Wild,0.55" for day, year in zip(dates, years, strict=True))
        return [row["date"] for row in read("\n".join(["date,year,home,away,p_home", *lines]), league="nhl", **options)]

    expected = [date(2017, 10, 4), date(2017, 12, 31), date(2018, 1, 2)]
    assert days(2017, 2017, 2018) == days(2018, 2018, 2018, season=2017) == days(*["2017-18"] * 3) == expected
    assert days(2017, 2017, 2018, dates=("10/4", "12/31", "1/2")) == expected
    assert days(2017, 2017, 2018, dates=("2026-10-04", "2026-12-31", "2026-01-02")) == expected
    with pytest.raises(SeedlineError, match=r"runs through New Year. Give --season"):
        days(2018, 2018, 2018)
