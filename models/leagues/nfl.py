"""The National Football League from 2002."""

from datetime import date

from seedline.models.league import Drift, League, aligned, eras
from seedline.models.rules import Draft, Round, Rules, Tier
from seedline.models.rulings import Cancellation, Rulings
from seedline.models.scoring import Scoring
from seedline.models.teams import franchise
from seedline.models.tiebreaks import Tiebreak

FRANCHISES = (
    franchise("ARI", "Arizona Cardinals", "ARZ"),
    franchise("ATL", "Atlanta Falcons"),
    franchise("BAL", "Baltimore Ravens"),
    franchise("BUF", "Buffalo Bills"),
    franchise("CAR", "Carolina Panthers"),
    franchise("CHI", "Chicago Bears"),
    franchise("CIN", "Cincinnati Bengals"),
    franchise("CLE", "Cleveland Browns"),
    franchise("DAL", "Dallas Cowboys"),
    franchise("DEN", "Denver Broncos"),
    franchise("DET", "Detroit Lions"),
    franchise("GB", "Green Bay Packers", "GNB"),
    franchise("HOU", "Houston Texans"),
    franchise("IND", "Indianapolis Colts"),
    franchise("JAX", "Jacksonville Jaguars", "JAC", "Jags"),
    franchise("KC", "Kansas City Chiefs", "KAN"),
    franchise("LAC", "Los Angeles Chargers", "SD", "SDG", "LA Chargers", formerly={2016: "San Diego Chargers"}),
    franchise("LAR", "Los Angeles Rams", "LA", "STL", "LA Rams", formerly={2015: "St. Louis Rams"}),
    franchise("LV", "Las Vegas Raiders", "LVR", "OAK", formerly={2019: "Oakland Raiders"}),
    franchise("MIA", "Miami Dolphins"),
    franchise("MIN", "Minnesota Vikings"),
    franchise("NE", "New England Patriots", "NWE", "Pats"),
    franchise("NO", "New Orleans Saints", "NOR"),
    franchise("NYG", "New York Giants", "NY Giants"),
    franchise("NYJ", "New York Jets", "NY Jets"),
    franchise("PHI", "Philadelphia Eagles"),
    franchise("PIT", "Pittsburgh Steelers"),
    franchise("SEA", "Seattle Seahawks"),
    franchise("SF", "San Francisco 49ers", "SFO", "Niners"),
    franchise("TB", "Tampa Bay Buccaneers", "TAM", "Bucs"),
    franchise("TEN", "Tennessee Titans"),
    franchise(
        "WAS",
        "Washington Commanders",
        "WSH",
        formerly={2019: "Washington Redskins", 2021: "Washington Football Team"},
    ),
)

GROUPS = aligned(
    AFC={
        "AFC East": "BUF MIA NE NYJ",
        "AFC North": "BAL CIN CLE PIT",
        "AFC South": "HOU IND JAX TEN",
        "AFC West": "DEN KC LAC LV",
    },
    NFC={
        "NFC East": "DAL NYG PHI WAS",
        "NFC North": "CHI DET GB MIN",
        "NFC South": "ATL CAR NO TB",
        "NFC West": "ARI LAR SEA SF",
    },
)


def between_divisions(before: tuple[str, ...], after: tuple[str, ...]) -> Tiebreak:
    """Where not all have met, head-to-head among three or more counts only as a sweep."""
    return Tiebreak(
        (*before, "head_to_head", *after),
        (*before, "head_to_head_sweep", *after),
        after_split="one_at_a_time",
    )


# The league's last step before the coin, net touchdowns, cannot be told from scores.
STRENGTHS = ("strength_of_victory", "strength_of_schedule", "conference_points_rank", "league_points_rank")
DIVISION = Tiebreak(
    (
        *("head_to_head", "division_record", "common_games", "conference_record"),
        *(*STRENGTHS, "common_net_points", "net_points"),
    ),
    after_split="one_at_a_time",
)
WILD_CARD = between_divisions(
    ("division_order",),
    ("conference_record", "four_common_games", *STRENGTHS, "conference_net_points", "net_points"),
)
ACROSS_CONFERENCES = ("four_common_games", "strength_of_victory", "league_points_rank", "net_points")
DRAFT_ORDER = ("strength_of_schedule", "conference_order")
BY_ROUND = (0, 0, 1, 2, 3, 4, 5)

LATER_ROUNDS = (
    Round(((1, 4), (2, 3)), reseed="seed", weeks=1),
    Round(((1, 2),)),
    Round(((1, 2),), "N", league_wide=True),
)

NFL = League(
    name="nfl",
    time_zone="America/New_York",
    rollover_month=6,
    franchises=FRANCHISES,
    last_season=2026,
    scoring=Scoring(mean=22.4, level=0.065, dispersion=0.24, overtime=0.95, overtime_margin=3),
    drift=Drift(
        gamma_week=0.978,
        sigma_week=0.147,
        gamma_season=0.69,
        sigma_season=0.331,
        sigma_start=0.559,
        sigma_game=0.233,
        home_advantage=0.358,
        sigma_home=0.03,
        newcomer=-0.8,
        sigma_lasting=0.045,
        sigma_form=0.14,
        form_days=44,
        reaction=0.122,
    ),
    log_odds_per_point=0.141,
    eras=eras(
        2002,
        Rules(
            games=16,
            groups=GROUPS,
            tiebreak=WILD_CARD,
            division_tiebreak=DIVISION,
            league_tiebreak=between_divisions(("conference_order",), ACROSS_CONFERENCES),
            seeds=(Tier(division_place=1), Tier(best=2)),
            rounds=(Round(((3, 6), (4, 5)), weeks=1), *LATER_ROUNDS),
            draft=Draft((0, 0, 0, 0, 0, 1, 2), Tiebreak(("made_playoffs", *DRAFT_ORDER), after_split="one_at_a_time")),
        ),
        changes={
            2009: {"draft": Draft(BY_ROUND, Tiebreak(DRAFT_ORDER, after_split="one_at_a_time"))},
            2019: {"draft": Draft(BY_ROUND, between_divisions(DRAFT_ORDER, ACROSS_CONFERENCES))},
            2020: {
                "seeds": (Tier(division_place=1), Tier(best=3)),
                "rounds": (Round(((2, 7), (3, 6), (4, 5)), weeks=1), *LATER_ROUNDS),
            },
            2021: {"games": 17},
        },
    ),
    rulings=Rulings(cancellations=(Cancellation(season=2022, date=date(2023, 1, 5), teams=("BUF", "CIN")),)),
)
