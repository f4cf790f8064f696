"""Major League Baseball from 2010. Its two leagues are the conferences."""

from dataclasses import replace
from datetime import date

from seedline.models.league import Drift, League, aligned, eras
from seedline.models.rules import Decider, Draft, Lottery, Points, Round, Rules, Tier
from seedline.models.rulings import Cancellation, LotteryBar, Rulings
from seedline.models.scoring import Scoring
from seedline.models.teams import franchise
from seedline.models.tiebreaks import Tiebreak

FRANCHISES = (
    franchise("ARI", "Arizona Diamondbacks", "AZ", "D-backs"),
    franchise("ATH", "Athletics", "OAK", "A's", "Sacramento Athletics", formerly={2024: "Oakland Athletics"}),
    franchise("ATL", "Atlanta Braves"),
    franchise("BAL", "Baltimore Orioles"),
    franchise("BOS", "Boston Red Sox", "BRS"),
    franchise("CHC", "Chicago Cubs", "CHN", "CUB"),
    franchise("CIN", "Cincinnati Reds"),
    franchise("CLE", "Cleveland Guardians", formerly={2021: "Cleveland Indians"}),
    franchise("COL", "Colorado Rockies"),
    franchise("CWS", "Chicago White Sox", "CHA", "CHW"),
    franchise("DET", "Detroit Tigers"),
    franchise("HOU", "Houston Astros"),
    franchise("KC", "Kansas City Royals", "KAN", "KCA", "KCR"),
    franchise("LAA", "Los Angeles Angels", "ANA", "LA Angels", "Los Angeles Angels of Anaheim"),
    franchise("LAD", "Los Angeles Dodgers", "LAN", "LOS", "LA Dodgers"),
    franchise("MIA", "Miami Marlins", "FLA", "FLO", formerly={2011: "Florida Marlins"}),
    franchise("MIL", "Milwaukee Brewers"),
    franchise("MIN", "Minnesota Twins"),
    franchise("NYM", "New York Mets", "NYN", "NY Mets"),
    franchise("NYY", "New York Yankees", "NYA", "NY Yankees"),
    franchise("PHI", "Philadelphia Phillies"),
    franchise("PIT", "Pittsburgh Pirates"),
    franchise("SD", "San Diego Padres", "SDG", "SDN", "SDP"),
    franchise("SEA", "Seattle Mariners"),
    franchise("SF", "San Francisco Giants", "SFG", "SFN", "SFO"),
    franchise("STL", "St. Louis Cardinals", "SLN"),
    franchise("TB", "Tampa Bay Rays", "TAM", "TBA", "TBR"),
    franchise("TEX", "Texas Rangers"),
    franchise("TOR", "Toronto Blue Jays"),
    franchise("WSH", "Washington Nationals", "WAS", "WSN", "Nats"),
)


def groups(al_west: str = "", nl_central: str = "") -> dict[str, dict[str, tuple[str, ...]]]:
    return aligned(
        AL={
            "AL East": "BAL BOS NYY TB TOR",
            "AL Central": "CLE CWS DET KC MIN",
            "AL West": f"ATH LAA SEA TEX {al_west}",
        },
        NL={
            "NL East": "ATL MIA NYM PHI WSH",
            "NL Central": f"CHC CIN MIL PIT STL {nl_central}",
            "NL West": "ARI COL LAD SD SF",
        },
    )


def tiebreak(*tail: str) -> Tiebreak:
    steps = ("head_to_head", "division_record", *tail)
    return Tiebreak(steps, ("head_to_head_sweep", *steps), ("beat_all", *steps), after_split="one_at_a_time")


WINNERS = Tier(division_place=1)
DIVISION_SERIES = Round(((1, 4), (2, 3)), "HHAAH", weeks=1)
CHAMPIONSHIP = Round(((1, 2),), "HHAAAHH")
WORLD_SERIES = replace(CHAMPIONSHIP, advantage="record", league_wide=True)
ONE_WILD_CARD = (replace(DIVISION_SERIES, avoid_division=True), CHAMPIONSHIP)
WILD_CARD_GAME = Round(((4, 5),), weeks=0)
TWO_WILD_CARDS = (WILD_CARD_GAME, DIVISION_SERIES, CHAMPIONSHIP)
NEUTRAL_SITES = (
    Round(((1, 8), (2, 7), (3, 6), (4, 5)), "HHH", weeks=1),
    *(replace(r, hosts="N" * len(r.hosts)) for r in (DIVISION_SERIES, CHAMPIONSHIP, WORLD_SERIES)),
)

# Until 2016 the league that won the All-Star Game had home field in the World Series.
ALL_STAR_GAMES = (
    (date(2010, 7, 13), "NL", ONE_WILD_CARD),
    (date(2011, 7, 12), "NL", ONE_WILD_CARD),
    (date(2012, 7, 10), "NL", (WILD_CARD_GAME, replace(DIVISION_SERIES, hosts="AAHHH"), CHAMPIONSHIP)),
    (date(2013, 7, 16), "AL", TWO_WILD_CARDS),
    (date(2014, 7, 15), "AL", TWO_WILD_CARDS),
    (date(2015, 7, 14), "AL", TWO_WILD_CARDS),
    (date(2016, 7, 12), "AL", TWO_WILD_CARDS),
)

BY_PREVIOUS_SEASON = Tiebreak(("previous_season",))
LOTTERY = Lottery((165, 165, 165, 132, 100, 75, 55, 39, 27, 18, 14, 11, 9, 8, 6, 5, 4, 2), draws=6)

# Games that could not matter, dated on the regular season's last day, when that was certain.
NOT_MADE_UP = (
    (date(2011, 9, 28), "LAD", "WSH", 1),
    (date(2015, 10, 4), "CLE", "DET", 1),
    (date(2016, 10, 2), "ATL", "MIA", 1),
    (date(2016, 10, 2), "CLE", "DET", 1),
    (date(2018, 9, 30), "MIA", "PIT", 1),
    (date(2019, 9, 29), "CWS", "DET", 1),
    (date(2020, 9, 27), "DET", "STL", 2),
    (date(2021, 10, 3), "ATL", "COL", 1),
    (date(2024, 9, 29), "CLE", "HOU", 1),
    (date(2026, 9, 27), "BAL", "NYY", 1),
)
BARRED = {2023: ("WSH",), 2024: ("ATH", "CWS"), 2025: ("COL", "LAA", "WSH"), 2026: ("CWS", "PIT", "SF")}

MLB = League(
    name="mlb",
    time_zone="America/New_York",
    rollover_month=1,
    franchises=FRANCHISES,
    last_season=2026,
    scoring=Scoring(mean=4.2, level=0.088, dispersion=0.4, overtime=1, unplayed=0.1),
    drift=Drift(
        gamma_week=1.0,
        sigma_week=0.027,
        gamma_season=0.618,
        sigma_season=0.093,
        sigma_start=0.182,
        sigma_game=0.201,
        home_advantage=0.16,
        sigma_home=0.015,
        newcomer=-0.3,
        sigma_lasting=0.014,
        sigma_form=0.011,
        form_days=34,
        reaction=0.0075,
        starter_share=0.31,
    ),
    eras=eras(
        2010,
        Rules(
            games=162,
            groups=groups(nl_central="HOU"),
            points=Points(ties_count=False),
            tiebreak=tiebreak("conference_record", "last_half_in_conference"),
            seeds=(WINNERS, Tier(best=1)),
            deciders=(Decider(1, "division", unless_both_qualify=True), Decider(1)),
            draft=Draft(tiebreak=BY_PREVIOUS_SEASON),
            makeups_lapse=True,
        ),
        changes={
            2012: {"seeds": (WINNERS, Tier(best=2)), "deciders": (Decider(1, "division"), Decider(2))},
            2013: {"groups": groups(al_west="HOU")},
            2017: {"rounds": (*TWO_WILD_CARDS, WORLD_SERIES)},
            2022: {
                "seeds": (WINNERS, Tier(best=3)),
                "deciders": (),
                "rounds": (
                    Round(((3, 6), (4, 5)), "HHH", weeks=1),
                    DIVISION_SERIES,
                    CHAMPIONSHIP,
                    WORLD_SERIES,
                ),
                "draft": Draft((0, 0, 1, 2, 3, 4, 5), BY_PREVIOUS_SEASON, LOTTERY),
            },
        },
        once={
            **{
                day.year: {"rounds": (*rounds, replace(WORLD_SERIES, host_conference=winner, host_known_on=day))}
                for day, winner, rounds in ALL_STAR_GAMES
            },
            2020: {
                "games": 60,
                "tiebreak": tiebreak("last_20_in_division"),
                "seeds": (WINNERS, Tier(division_place=2), Tier(best=2)),
                "deciders": (),
                "rounds": NEUTRAL_SITES,
            },
        },
    ),
    rulings=Rulings(
        cancellations=tuple(
            Cancellation(season=day.year, date=day, teams=(one, other), games=games)
            for day, one, other, games in NOT_MADE_UP
        ),
        lottery_bars=tuple(
            LotteryBar(season=season, team=team, earliest_pick=10) for season, teams in BARRED.items() for team in teams
        ),
    ),
)
