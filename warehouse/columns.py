"""The kinds of column, and those that several tables share."""

from dataclasses import replace

import pyarrow as pa

from seedline.warehouse.schema import Column

MOMENT = pa.timestamp("us", "UTC")


def text(name: str, comment: str, *, nullable: bool = False) -> Column:
    return Column(name, pa.string(), comment, nullable)


def integer(name: str, comment: str, *, nullable: bool = False) -> Column:
    return Column(name, pa.int32(), comment, nullable)


def number(name: str, comment: str, *, nullable: bool = False) -> Column:
    return Column(name, pa.float64(), comment, nullable)


def chance(name: str, comment: str, *, nullable: bool = False) -> Column:
    return Column(name, pa.float64(), comment, nullable, within=(0, 1))


def day(name: str, comment: str, *, nullable: bool = False) -> Column:
    return Column(name, pa.date32(), comment, nullable)


def moment(name: str, comment: str, *, nullable: bool = False) -> Column:
    return Column(name, MOMENT, comment, nullable)


def optional(column: Column) -> Column:
    return replace(column, nullable=True)


LEAGUE = text("league", "The league's short name, such as nhl.")
SEASON = integer("season", "The first year of the season's name: 2017 is 2017-18.")
MODEL = text("model", "The model that made the forecast.")
AS_OF = day("as_of", "A finished day in the league's time zone. Nothing learnt later was used.")
FORECAST = (LEAGUE, SEASON, MODEL, AS_OF)
RUN = text("run_id", "The run that wrote the row; see runs.")
IS_DEFAULT = Column("is_default", pa.bool_(), "The model ran as the league's default, or as that of its refresh.")
TEAM = text("team", "The team's name in that season.")
CONFERENCE = text("conference", "The team's conference (in MLB, its league), if it has one.", nullable=True)
DIVISION = text("division", "The team's division, if it has one.", nullable=True)
GAME = text("game_id", "Stage, visitor, host and which such meeting it is, as in regular:CGY@EDM:2.")
DATE = day("date", "The day of the game in the league's time zone.")
SIDES = (text("home", "The home team."), text("away", "The away team."))
STAGE = text("stage", "regular, playin or playoff.")
NEUTRAL = Column("neutral", pa.bool_(), "Whether neither team was at home.")
STATUS = text("status", "scheduled, played, postponed or cancelled.")
RESULT = (
    integer("home_score", "The final score, overtime and a shoot-out's one goal included.", nullable=True),
    integer("away_score", "The away team's final score.", nullable=True),
    text("decided", "REG, OT or SO; null if unplayed or not stated.", nullable=True),
    integer("game_number", "1 or 2 in a doubleheader, if stated.", nullable=True),
    integer("week", "The league's own week number, if stated.", nullable=True),
)
START = moment("start_time", "When the game starts, if a feed has said.", nullable=True)
SOURCE = text("source", "One version of one imported file, or one feed's season; see sources.")
ENTRY = text("entry", "The row's line in the file, or the feed's id for the game.")
BOOK = text("book", "Whose price it is; 'file' for an imported price.")
QUOTES = tuple(
    number(name, comment, nullable=True)
    for name, comment in {
        "home_ml": "The home team's American moneyline.",
        "away_ml": "The away team's American moneyline.",
        "home_odds": "The home team's decimal odds.",
        "draw_odds": "The draw's decimal odds.",
        "away_odds": "The away team's decimal odds.",
        "quoted_p_home": "The home team's chance, where the source gave one that was already free of margin.",
        "spread": "The home team's handicap: negative if it is favoured.",
        "total": "The over/under line.",
    }.items()
)
SEED = integer(
    "seed",
    "0 if out. NHL since 2013: 1 to 5 for D1 D2 D3 WC1 WC2. NBA: before the play-in. Soccer: position.",
)
SEED_LABEL = text("seed_label", "The seed as the league prints it; empty if out.")
PROBABILITY = chance("probability", "The share of simulated seasons with this outcome.")
MEAN, SD = number("mean", "Posterior mean."), number("sd", "Posterior standard deviation.")
POSTERIOR = (MEAN, SD, number("q05", "Posterior 5% quantile."), number("q95", "Posterior 95% quantile."))
RECORD = {
    "wins": "Games won, overtime included.",
    "losses": "Games lost; only those in regulation where an overtime loss earns a point.",
    "ties": "Games tied or drawn.",
    "overtime_losses": "Overtime and shoot-out losses, where they earn a point; else 0.",
}
POINTS = "Points after deductions; null where the table counts wins."
EVENT = text("event", "make_playoffs, win_division, win_title, relegated and so on.")
