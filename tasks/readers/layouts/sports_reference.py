"""The schedule tables of Hockey-Reference and Basketball-Reference, by month, by stage or joined."""

import re
from collections import Counter, defaultdict

from seedline.tasks.readers import cells
from seedline.tasks.readers.layout import UNMARKED, Hints, Layout, Record, Records
from seedline.tasks.readers.sheets import Sheet, column_key

_ABROAD = re.compile(r"\b(SE|FI|CZ|DE|AT|CH|GB|UK|JP|AU|CN|SK)\)", re.I)
_CUP = re.compile(r"nba cup|in-season tournament", re.I)
_MOST_AT_A_NEUTRAL_ARENA = 3
_SECOND_HOMES = ("moody center", "alamodome")  # San Antonio's


def _games(sheet: Sheet, league: str, away: str, home: str) -> Records:
    """Each score follows its team, and the mark for overtime is in a column with no heading of its own."""
    at_away, at_home, records = sheet.header.index(away), sheet.header.index(home), []
    if not {*sheet.header[at_away + 1 : at_away + 2], *sheet.header[at_home + 1 : at_home + 2]} <= {
        "g",
        "g1",
        "pts",
        "pts1",
    }:
        raise ValueError("each team's column must be followed by its score, as on the site")
    marks = [
        at for at, name in enumerate(sheet.header) if at > at_home and re.fullmatch(r"(unnamed|x)?\d*|ot|otso", name)
    ]
    for (line, named), (_, row) in zip(sheet.records(), sheet.rows, strict=True):
        row = row + [""] * (len(sheet.header) + 1 - len(row))
        if not (row[at_home] or row[at_away]):
            continue  # the word Playoffs, between the stages
        extra = next(
            (row[at] for at in marks if column_key(row[at]) not in ("boxscore", "preview", *cells.BLANKS)), "REG"
        )
        notes = named.get("notes", "")
        game = {"league": league, "date": named["date"], "away": row[at_away], "home": row[at_home], "decided": extra}
        game |= {"away_score": row[at_away + 1], "home_score": row[at_home + 1], "notes": notes}
        game |= {"stage": "playin" if "play-in" in notes.lower() else UNMARKED, "arena": named.get("arena", "").lower()}
        records.append((line, game | {"neutral": "1" if _ABROAD.search(notes) else ""}))
    if _is_knockout([game for _, game in records if game["stage"] == UNMARKED]):
        for _, game in records:
            game["stage"] = game["stage"].replace(UNMARKED, "playoff")
    return records


def _is_knockout(games: list[Record]) -> bool:
    """Fewer pairs than teams, and series of several games."""
    pairs = {frozenset((game["home"].lower(), game["away"].lower())) for game in games}
    return len(pairs) < len(set().union(*pairs)) and len(games) >= 2 * len(pairs)


def hockey(sheet: Sheet, _: Hints) -> Records:
    return _games(sheet, "nhl", "visitor", "home")


def basketball(sheet: Sheet, _: Hints) -> Records:
    records, hosts = _games(sheet, "nba", "visitorneutral", "homeneutral"), defaultdict[str, Counter[str]](Counter)
    for _line, game in records:
        hosts[game["arena"]][game["home"]] += 1
    for _line, game in records:
        here = hosts[game["arena"]]
        is_rare = here[game["home"]] < max(each[game["home"]] for each in hosts.values())
        is_away = (is_rare and here.total() <= _MOST_AT_A_NEUTRAL_ARENA) or len(here) > _MOST_AT_A_NEUTRAL_ARENA
        game["neutral"] = "1" if game["arena"] and is_away and game["arena"] not in _SECOND_HOMES else ""
    cup = [game for _line, game in records if _CUP.search(game["notes"])]
    return [(line, game) for line, game in records if not any(game is final for final in _cup_finals(cup))]


def _cup_finals(cup: list[Record]) -> list[Record]:
    """They count in no table. A final is on a day of its own, between the winners of the two Cup games before it."""

    def winner(game: Record) -> str | None:
        home, away = (cells.read("PTS", game[f"{side}_score"], cells.number) for side in ("home", "away"))
        return None if home is None or away is None else game["home" if home > away else "away"]

    days = Counter(game["date"] for game in cup)
    return [
        game
        for *semifinals, game in zip(cup, cup[1:], cup[2:], strict=False)
        if days[game["date"]] == 1 and set(map(winner, semifinals)) == {game["home"], game["away"]}
    ]


LAYOUTS = (
    Layout("hockey-reference", {"date", "visitor", "home", "g"}, hockey),
    Layout("basketball-reference", {"date", "visitorneutral", "homeneutral", "pts"}, basketball),
)
