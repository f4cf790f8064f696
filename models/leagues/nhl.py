"""The National Hockey League from 2006-07."""

from dataclasses import replace
from datetime import date
from itertools import combinations
from typing import Any

from seedline.models.league import Drift, League, aligned, eras
from seedline.models.rules import Draft, Lottery, Points, Round, Rules, Stoppage, Tier
from seedline.models.rulings import Award, Rulings
from seedline.models.scoring import Scoring
from seedline.models.teams import franchise
from seedline.models.tiebreaks import Tiebreak

FRANCHISES = (
    franchise("ANA", "Anaheim Ducks", "ANH", "Mighty Ducks of Anaheim"),
    franchise("BOS", "Boston Bruins"),
    franchise("BUF", "Buffalo Sabres"),
    franchise("CAR", "Carolina Hurricanes", "Canes"),
    franchise("CBJ", "Columbus Blue Jackets", "CLB", "CLS"),
    franchise("CGY", "Calgary Flames", "CAL"),
    franchise("CHI", "Chicago Blackhawks", "Chicago Black Hawks"),
    franchise("COL", "Colorado Avalanche", "Avs"),
    franchise("DAL", "Dallas Stars"),
    franchise("DET", "Detroit Red Wings"),
    franchise("EDM", "Edmonton Oilers"),
    franchise("FLA", "Florida Panthers", "FLO"),
    franchise("LAK", "Los Angeles Kings", "LA", "LA Kings"),
    franchise("MIN", "Minnesota Wild"),
    franchise("MTL", "Montreal Canadiens", "MON", "Habs"),
    franchise("NJD", "New Jersey Devils", "NJ", "NJ Devils"),
    franchise("NSH", "Nashville Predators", "NAS", "Preds"),
    franchise("NYI", "New York Islanders", "NY Islanders", "Isles"),
    franchise("NYR", "New York Rangers", "NY Rangers"),
    franchise("OTT", "Ottawa Senators", "Sens"),
    franchise("PHI", "Philadelphia Flyers"),
    franchise("PIT", "Pittsburgh Penguins", "Pens"),
    franchise("SEA", "Seattle Kraken"),
    franchise("SJS", "San Jose Sharks", "SJ"),
    franchise("STL", "St. Louis Blues", "Saint Louis Blues"),
    franchise("TBL", "Tampa Bay Lightning", "TB", "Bolts"),
    franchise("TOR", "Toronto Maple Leafs"),
    # Formally a new franchise, but with Arizona's players, and so with its strength.
    franchise(
        "UTA",
        "Utah Mammoth",
        *("ARI", "PHX", "Utah HC"),
        formerly={2013: "Phoenix Coyotes", 2023: "Arizona Coyotes", 2024: "Utah Hockey Club"},
    ),
    franchise("VAN", "Vancouver Canucks"),
    franchise("VGK", "Vegas Golden Knights", "VEG", "Las Vegas", "Las Vegas Golden Knights"),
    franchise("WPG", "Winnipeg Jets", "ATL", "WIN", formerly={2010: "Atlanta Thrashers"}),
    franchise("WSH", "Washington Capitals", "WAS", "Caps"),
)

SIX_DIVISIONS = aligned(
    Eastern={
        "Atlantic": "NJD NYI NYR PHI PIT",
        "Northeast": "BOS BUF MTL OTT TOR",
        "Southeast": "CAR FLA TBL WPG WSH",
    },
    Western={
        "Central": "CBJ CHI DET NSH STL",
        "Northwest": "CGY COL EDM MIN VAN",
        "Pacific": "ANA DAL LAK SJS UTA",
    },
)
WITHOUT_CONFERENCES = {
    "Central": "CAR CBJ CHI DAL DET FLA NSH TBL",
    "East": "BOS BUF NJD NYI NYR PHI PIT WSH",
    "North": "CGY EDM MTL OTT TOR VAN WPG",
    "West": "ANA COL LAK MIN SJS STL UTA VGK",
}


def four_divisions(central: str = "", pacific: str = "") -> dict[str, dict[str, tuple[str, ...]]]:
    return aligned(
        Eastern={
            "Atlantic": "BOS BUF DET FLA MTL OTT TBL TOR",
            "Metropolitan": "CAR CBJ NJD NYI NYR PHI PIT WSH",
        },
        Western={
            "Central": f"CHI COL DAL MIN NSH STL WPG {central}",
            "Pacific": f"ANA CGY EDM LAK SJS VAN {pacific}",
        },
    )


def tiebreak(*wins: str, then: tuple[str, ...] = ()) -> Tiebreak:
    return Tiebreak(("fewer_games", *wins, "head_to_head_balanced", "goal_difference", *then))


BY_WINS = tiebreak("wins")
BY_WINS_WITHOUT_SHOOTOUTS = tiebreak("wins_without_shootouts")
BY_REGULATION_WINS = tiebreak("regulation_wins", "wins_without_shootouts", "wins", then=("goals",))

SEVEN = "HHAAHAH"
EIGHT, FOUR, TWO = ((1, 8), (2, 7), (3, 6), (4, 5)), ((1, 4), (2, 3)), ((1, 2),)
FINAL = Round(TWO, SEVEN, advantage="record", league_wide=True)
RESEEDED = (*(Round(pairs, SEVEN, reseed="seed") for pairs in (EIGHT, FOUR, TWO)), FINAL)
# The line-up is D1 D1 D2 D2 D3 D3 WC1 WC2, the better winner's division first.
DIVISIONAL = (
    Round(((1, 8), (2, 7), (3, 5), (4, 6)), SEVEN),
    Round(((1, 3), (2, 4)), SEVEN),
    Round(TWO, SEVEN, advantage="record"),
    FINAL,
)
BUBBLE = (
    Round(tuple(combinations(range(1, 5), 2)), "N", playin=True, round_robin=True, weeks=0),
    Round(((5, 12), (6, 11), (7, 10), (8, 9)), "N" * 5, playin=True, weeks=1),
    *(replace(round_, hosts="N" * 7) for round_ in RESEEDED),
)
BY_DIVISION = (
    Round(FOUR, SEVEN),
    Round(TWO, SEVEN),
    Round(FOUR, SEVEN, advantage="record", reseed="record", league_wide=True),
    FINAL,
)

STEEP = (25, 18.8, 14.2, 10.7, 8.1, 6.2, 4.7, 3.6, 2.7, 2.1, 1.5, 1.1, 0.8, 0.5)
FLATTER = (13.5, 11.5, 9.5, 8.5, 7.5, 6.5, 6, 5, 3.5, 3, 2.5, 2)
WITH_EXPANSION = (12.1, 10.3, 10.3, 8.5, 7.6, 6.7, 5.8, 5.4, 4.5, 3.1, 2.7, 2.2, 1.8)


def draft(order: Tiebreak, lottery: Lottery) -> dict[str, Any]:
    """The standings in reverse, so the draft changes whenever their tiebreak does."""
    return {
        "tiebreak": order,
        "draft": Draft((0, 1, 2, 2, 3, 4, 5), order, lottery, division_winners_last_in=2),
    }


NHL = League(
    name="nhl",
    time_zone="America/New_York",
    rollover_month=8,
    late_rollovers={2020: date(2020, 11, 1)},
    franchises=FRANCHISES,
    last_season=2026,
    scoring=Scoring(mean=2.8, level=0.24, overtime=0.64, shootout=0.36),
    drift=Drift(
        gamma_week=0.993,
        sigma_week=0.053,
        gamma_season=0.542,
        sigma_season=0.121,
        sigma_start=0.246,
        sigma_game=0.105,
        home_advantage=0.222,
        sigma_home=0.02,
        newcomer=-0.2,
        sigma_lasting=0.025,
        sigma_form=0.048,
        form_days=15,
        reaction=0.019,
    ),
    eras=eras(
        2006,
        Rules(
            games=82,
            groups=SIX_DIVISIONS,
            points=Points(win=2, overtime_loss=1),
            rank_by="points",
            counts="points",
            seeds=(Tier(division_place=1), Tier(best=5)),
            rounds=RESEEDED,
            **draft(BY_WINS, Lottery(STEEP, draws=1, most_climb=4)),
        ),
        changes={
            2010: draft(BY_WINS_WITHOUT_SHOOTOUTS, Lottery(STEEP, draws=1, most_climb=4)),
            2012: draft(BY_WINS_WITHOUT_SHOOTOUTS, Lottery(STEEP, draws=1)),
            2013: {
                "groups": four_divisions(pacific="UTA"),
                "seeds": (
                    *(Tier(division_place=place, label=f"D{place}") for place in (1, 2, 3)),
                    Tier(best=2, label="WC"),
                ),
                "rounds": DIVISIONAL,
            },
            2014: draft(BY_WINS_WITHOUT_SHOOTOUTS, Lottery((20, *FLATTER, 1), draws=1)),
            2015: draft(BY_WINS_WITHOUT_SHOOTOUTS, Lottery((20, *FLATTER, 1), draws=3)),
            2016: draft(BY_WINS_WITHOUT_SHOOTOUTS, Lottery((18, *WITH_EXPANSION, 0.9), 3, expansion_place=3)),
            2017: {
                "groups": four_divisions(pacific="UTA VGK"),
                **draft(BY_WINS_WITHOUT_SHOOTOUTS, Lottery((18.5, *FLATTER, 1.5, 1), draws=3)),
            },
            2019: draft(BY_REGULATION_WINS, Lottery((18.5, *FLATTER, 1.5, 1), draws=3)),
            2020: draft(BY_REGULATION_WINS, Lottery((16.6, *WITH_EXPANSION, 1.4, 1), 2, expansion_place=3)),
            2021: {
                "groups": four_divisions(central="UTA", pacific="SEA VGK"),
                **draft(BY_REGULATION_WINS, Lottery((18.5, *FLATTER, 1.5, 0.5, 0.5), draws=2, most_climb=10)),
            },
            2026: {"games": 84},
        },
        once={
            2012: {"games": 48},
            2019: {
                "rank_by": "percentage",
                "seeds": (Tier(best=12),),
                "rounds": BUBBLE,
                "stoppage": Stoppage(games=1082, settled_on=date(2020, 5, 26)),
            },
            2020: {
                "games": 56,
                "groups": aligned(**{"": WITHOUT_CONFERENCES}),
                "seeded_by": "division",
                "seeds": (Tier(best=4, label="D"),),
                "rounds": BY_DIVISION,
            },
        },
    ),
    rulings=Rulings(
        awards=(
            # A team that concedes into its empty net in overtime forfeits its point.
            Award(
                season=2023,
                date=date(2024, 3, 30),
                game_date=date(2024, 3, 30),
                home="MIN",
                away="VGK",
                loser_forfeits_point=True,
            ),
        )
    ),
)
