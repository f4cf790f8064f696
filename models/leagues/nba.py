"""The National Basketball Association from 2006-07."""

from dataclasses import replace
from datetime import date

from seedline.models.league import Drift, League, aligned, eras
from seedline.models.rules import Draft, Lottery, Round, Rules, Stoppage, Tier
from seedline.models.rulings import Cancellation, Rulings
from seedline.models.scoring import Scoring
from seedline.models.teams import franchise
from seedline.models.tiebreaks import Tiebreak

FRANCHISES = (
    franchise("ATL", "Atlanta Hawks"),
    franchise("BKN", "Brooklyn Nets", "BRK", "NJN", "NJ", formerly={2011: "New Jersey Nets"}),
    franchise("BOS", "Boston Celtics"),
    franchise("CHA", "Charlotte Hornets", "CHO", formerly={2013: "Charlotte Bobcats"}),
    franchise("CHI", "Chicago Bulls"),
    franchise("CLE", "Cleveland Cavaliers", "Cavs"),
    franchise("DAL", "Dallas Mavericks", "Mavs"),
    franchise("DEN", "Denver Nuggets"),
    franchise("DET", "Detroit Pistons"),
    franchise("GSW", "Golden State Warriors", "GS"),
    franchise("HOU", "Houston Rockets"),
    franchise("IND", "Indiana Pacers"),
    franchise("LAC", "Los Angeles Clippers", "LA Clippers"),
    franchise("LAL", "Los Angeles Lakers", "LA Lakers"),
    franchise("MEM", "Memphis Grizzlies"),
    franchise("MIA", "Miami Heat"),
    franchise("MIL", "Milwaukee Bucks"),
    franchise("MIN", "Minnesota Timberwolves", "Wolves"),
    franchise(
        "NOP",
        "New Orleans Pelicans",
        *("NO", "NOH", "NOK", "New Orleans"),
        formerly={2006: "New Orleans/Oklahoma City Hornets", 2012: "New Orleans Hornets"},
    ),
    franchise("NYK", "New York Knicks", "NY", "NY Knicks"),
    franchise("OKC", "Oklahoma City Thunder", "SEA", "Sonics", formerly={2007: "Seattle SuperSonics"}),
    franchise("ORL", "Orlando Magic"),
    franchise("PHI", "Philadelphia 76ers", "Sixers"),
    franchise("PHX", "Phoenix Suns", "PHO"),
    franchise("POR", "Portland Trail Blazers"),
    franchise("SAC", "Sacramento Kings"),
    franchise("SAS", "San Antonio Spurs", "SA"),
    franchise("TOR", "Toronto Raptors"),
    franchise("UTA", "Utah Jazz"),
    franchise("WAS", "Washington Wizards", "WSH"),
)

GROUPS = aligned(
    Eastern={
        "Atlantic": "BKN BOS NYK PHI TOR",
        "Central": "CHI CLE DET IND MIL",
        "Southeast": "ATL CHA MIA ORL WAS",
    },
    Western={
        "Northwest": "DEN MIN OKC POR UTA",
        "Pacific": "GSW LAC LAL PHX SAC",
        "Southwest": "DAL HOU MEM NOP SAS",
    },
)


def tiebreak(two: tuple[str, ...], more: tuple[str, ...]) -> Tiebreak:
    records = ("shared_division_record", "conference_record", "record_against_contenders")
    return Tiebreak(
        (*two, *records, "record_against_other_contenders", "net_points"),
        (*more, *records, "net_points"),
        after_split="restart",
    )


WINNER_FIRST = ("division_winner", "head_to_head")

FINALS = Round(((1, 2),), "HHAAHAH", advantage="record", league_wide=True)
CONFERENCE_ROUNDS = tuple(
    replace(FINALS, pairs=pairs, league_wide=False)
    for pairs in (((1, 8), (2, 7), (3, 6), (4, 5)), ((1, 4), (2, 3)), ((1, 2),))
)
PLAYOFFS = (*CONFERENCE_ROUNDS, FINALS)
PLAY_IN = (Round(((7, 8), (9, 10)), playin=True, weeks=0), Round(((8, 9),), playin=True, weeks=1))
BUBBLE = (
    Round(((8, 9),), "NN", playin=True, head_start=1, within_games=4, weeks=0),
    *(replace(round_, hosts="N" * 7) for round_ in PLAYOFFS),
)


def draft(*chances: int, draws: int) -> Draft:
    return Draft((0, 0, 1, 1, 1, 1, 1), lottery=Lottery(chances, draws, level_teams_share=True))


THREE_TWO_ONE = Draft(
    lottery=Lottery((2,) * 3 + (3,) * 7 + (2,) * 4 + (1,) * 2, draws=16, protected=3, floor=12),
    playin_tiers=True,
)

NBA = League(
    name="nba",
    time_zone="America/New_York",
    rollover_month=9,
    late_rollovers={2020: date(2020, 11, 1)},
    franchises=FRANCHISES,
    last_season=2026,
    scoring=Scoring(
        mean=101, level=0.07, dispersion=1.4, overtime=1, overtime_margin=5, overtime_scores=8, pace_sd=0.06
    ),
    drift=Drift(
        gamma_week=0.977,
        sigma_week=0.166,
        gamma_season=0.618,
        sigma_season=0.44,
        sigma_start=0.66,
        sigma_game=0.274,
        home_advantage=0.502,
        sigma_home=0.06,
        newcomer=-0.8,
        sigma_lasting=0.073,
        sigma_form=0.15,
        form_days=12,
        reaction=0.048,
    ),
    log_odds_per_point=0.152,
    eras=eras(
        2006,
        Rules(
            games=82,
            groups=GROUPS,
            tiebreak=tiebreak(("head_to_head",), ("head_to_head",)),
            league_tiebreak=Tiebreak(("head_to_head", "other_conference_record"), after_split="restart"),
            seeds=(Tier(division_place=1, best=1), Tier(best=4)),
            rounds=(*CONFERENCE_ROUNDS, replace(FINALS, hosts="HHAAAHH")),
            draft=draft(250, 199, 156, 119, 88, 63, 43, 28, 17, 11, 8, 7, 6, 5, draws=3),
        ),
        changes={
            2008: {"tiebreak": tiebreak(WINNER_FIRST, WINNER_FIRST)},
            2013: {"rounds": PLAYOFFS},
            2015: {"tiebreak": tiebreak(WINNER_FIRST[::-1], WINNER_FIRST), "seeds": (Tier(best=8),)},
            2018: {"draft": draft(140, 140, 140, 125, 105, 90, 75, 60, 45, 30, 20, 15, 10, 5, draws=4)},
            2020: {"seeds": (Tier(best=10),), "rounds": (*PLAY_IN, *PLAYOFFS)},
            2023: {"late_games": 2},  # set after the NBA Cup's group stage
            2026: {"draft": THREE_TWO_ONE},
        },
        once={
            2011: {"games": 66},
            2019: {
                "rounds": BUBBLE,
                "stoppage": Stoppage(
                    games=1059,
                    settled_on=date(2020, 6, 26),
                    uninvited=("ATL", "CHA", "CHI", "CLE", "DET", "GSW", "MIN", "NYK"),
                ),
            },
            2020: {"games": 72},
        },
    ),
    rulings=Rulings(cancellations=(Cancellation(season=2012, date=date(2013, 4, 15), teams=("BOS", "IND")),)),
)
