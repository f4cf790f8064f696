"""Six soccer leagues. Continental places are those earned by position alone: cup winners can add to them."""

from dataclasses import replace
from datetime import date
from typing import Any

from seedline.models.league import Drift, League, eras
from seedline.models.leagues import clubs
from seedline.models.rules import Decider, Points, Rules, Stoppage, Tier
from seedline.models.rulings import Award, Deduction, Rulings
from seedline.models.scoring import Scoring
from seedline.models.tiebreaks import Tiebreak

MINI_TABLE = ("head_to_head_points", "head_to_head_difference")
GOALS = ("goal_difference", "goals")


def double_round_robin(size: int) -> dict[str, Any]:
    return {"clubs": size, "games": 2 * (size - 1), "seeds": (Tier(best=size),)}


def places(
    top: int, relegated: tuple[int, int] = (18, 20), *, playoff: bool = False, cup: str = "champions_league"
) -> dict[str, Any]:
    events = {cup: (1, top), "relegated": relegated}
    return {"places": events | ({"relegation_playoff": (relegated[0] - 1,) * 2} if playoff else {})}


def table(size: int, tiebreak: Tiebreak, events: dict[str, Any]) -> Rules:
    return Rules(
        **double_round_robin(size),
        **events,
        tiebreak=tiebreak,
        points=Points(win=3, tie=1),
        rank_by="points",
        counts="points",
        seeded_by="league",
        round_robin=True,
    )


def earlier(tiebreak: Tiebreak, formats: dict[int, tuple[int, ...]], three_points_from: int) -> dict[int, Rules]:
    """From each season on: the clubs, and how many go down directly. Continental places are not declared."""
    return {
        season: replace(
            table(size, tiebreak, {"places": {"relegated": (size - down + 1, size)}}),
            points=Points(win=3 if season >= three_points_from else 2, tie=1),
        )
        for season in sorted({*formats, max(three_points_from, min(formats))})
        for size, down in [formats[max(first for first in formats if first <= season)]]
    }


def docked(season: int, team: str, *points_on: tuple[int, date]) -> tuple[Deduction, ...]:
    return tuple(Deduction(season=season, date=day, team=team, points=points) for points, day in points_on)


EPL = League(
    name="epl",
    time_zone="Europe/London",
    rollover_month=7,
    late_rollovers={2020: date(2020, 8, 15)},
    franchises=clubs.ENGLAND,
    last_season=2026,
    first_checked=2010,
    scoring=Scoring(mean=1.3, level=0.3),
    drift=Drift(
        gamma_week=0.998,
        sigma_week=0.053,
        gamma_season=0.89,
        sigma_season=0.19,
        sigma_start=0.58,
        sigma_game=0.13,
        home_advantage=0.36,
        sigma_home=0.03,
        newcomer=-0.52,
        sigma_lasting=0.019,
        sigma_form=0.09,
        form_days=88,
        reaction=0.029,
    ),
    eras=earlier(Tiebreak(GOALS), {1993: (22, 3), 1994: (22, 4), 1995: (20, 3)}, 1981)
    | eras(
        2010,
        table(20, Tiebreak(GOALS), places(4)),
        changes={2019: {"tiebreak": Tiebreak((*GOALS, "head_to_head_points", "head_to_head_away_goals"))}},
        once={2024: places(5), 2025: places(5)},
    ),
    rulings=Rulings(
        deductions=(
            *docked(2023, "Everton", (10, date(2023, 11, 17)), (-4, date(2024, 2, 26)), (2, date(2024, 4, 8))),
            *docked(2023, "Nott'm Forest", (4, date(2024, 3, 18))),
        )
    ),
)

LA_LIGA = replace(
    EPL,
    name="laliga",
    first_checked=2012,
    time_zone="Europe/Madrid",
    franchises=clubs.SPAIN,
    eras=earlier(
        Tiebreak((*MINI_TABLE, *GOALS)),
        {1993: (20, 2), 1995: (22, 2), 1996: (22, 4), 1997: (20, 2), 1999: (20, 3)},
        1995,
    )
    | eras(
        2012,
        table(
            20,
            Tiebreak((*MINI_TABLE, *GOALS), after_split="restart", head_to_head_when_complete=True),
            places(4),
        ),
        changes={},
        once={2024: places(5), 2025: places(5)},
    ),
    rulings=Rulings(),
)

SERIE_A = replace(
    EPL,
    name="seriea",
    first_checked=2012,
    time_zone="Europe/Rome",
    franchises=clubs.ITALY,
    eras=earlier(Tiebreak((*MINI_TABLE, *GOALS)), {1993: (18, 4), 2003: (18, 3), 2004: (20, 3)}, 1994)
    | eras(
        2012,
        table(20, Tiebreak((*MINI_TABLE, *GOALS)), places(3)),
        changes={
            2017: places(4),
            2022: {"deciders": tuple(Decider(place, most_teams=2, neutral=True) for place in (1, 17))},
        },
        once={2023: places(5)},
    ),
    rulings=Rulings(
        deductions=(
            *docked(2012, "Siena", (6, date(2012, 8, 10))),
            *docked(2012, "Atalanta", (2, date(2012, 8, 10))),
            *docked(2012, "Sampdoria", (1, date(2012, 8, 10))),
            *docked(2012, "Torino", (1, date(2012, 8, 10))),
            *docked(2012, "Napoli", (2, date(2012, 12, 18)), (-2, date(2013, 1, 17))),
            *docked(2014, "Parma", (1, date(2014, 12, 9)), (2, date(2015, 3, 13)), (4, date(2015, 4, 16))),
            *docked(2018, "Chievo", (3, date(2018, 9, 13))),
            *docked(2022, "Juventus", (15, date(2023, 1, 20)), (-15, date(2023, 4, 20)), (10, date(2023, 5, 22))),
        ),
        awards=(Award(season=2020, date=date(2020, 9, 22), home="Verona", away="Roma", home_score=3, away_score=0),),
    ),
)

BUNDESLIGA = replace(
    EPL,
    name="bundesliga",
    first_checked=2012,
    time_zone="Europe/Berlin",
    franchises=clubs.GERMANY,
    scoring=Scoring(mean=1.4, level=0.29),
    eras=earlier(Tiebreak(GOALS), {1993: (18, 3), 2008: (18, 2)}, 1995)
    | eras(
        2012,
        table(
            18,
            Tiebreak((*GOALS, "head_to_head_difference", "head_to_head_away_goals", "away_goals")),
            places(4, (17, 18), playoff=True),
        ),
        changes={},
        once={2023: places(5, (17, 18), playoff=True)},
    ),
    rulings=Rulings(),
)

FRENCH_MINI_TABLE = (*MINI_TABLE, "head_to_head_goals", "head_to_head_away_goals")

LIGUE_1 = replace(
    EPL,
    name="ligue1",
    first_checked=2012,
    time_zone="Europe/Paris",
    franchises=clubs.FRANCE,
    scoring=Scoring(mean=1.25, level=0.31),
    eras=earlier(Tiebreak(GOALS), {1993: (20, 3), 1996: (20, 4), 1997: (18, 3), 2001: (18, 2), 2002: (20, 3)}, 1994)
    | eras(
        2012,
        table(20, Tiebreak(GOALS), places(3)),
        changes={
            2016: places(3, (19, 20), playoff=True),
            2017: {"tiebreak": Tiebreak(("goal_difference", *FRENCH_MINI_TABLE, "goals", "away_goals"))},
            2023: double_round_robin(18) | places(4, (17, 18), playoff=True),
            2025: {"tiebreak": Tiebreak(("goal_difference", *MINI_TABLE, "goals", "wins", "away_wins"))},
        },
        once={
            2019: {
                **places(3, (19, 20)),
                "rank_by": "percentage",
                "tiebreak": Tiebreak((*FRENCH_MINI_TABLE, *GOALS), head_to_head_when_complete=True),
                "stoppage": Stoppage(games=279, settled_on=date(2020, 4, 30)),
            },
            2022: places(3, (17, 20)),
        },
    ),
    rulings=Rulings(
        deductions=(
            *docked(2012, "Ajaccio", (2, date(2012, 8, 10))),
            *docked(2021, "Nice", (1, date(2021, 9, 8))),
            *docked(2021, "Lyon", (1, date(2021, 12, 8))),
            *docked(2023, "Montpellier", (1, date(2023, 10, 25))),
        ),
        awards=(
            # Bastia got the points; Nantes lost its goals, and Bastia gained none.
            Award(
                season=2013,
                date=date(2013, 12, 12),
                home="Nantes",
                away="Bastia",
                home_score=0,
                away_score=0,
                losers=("Nantes",),
            ),
        ),
    ),
)

BRASILEIRAO = replace(
    EPL,
    name="brasileirao",
    first_checked=2012,
    time_zone="America/Sao_Paulo",
    rollover_month=1,
    late_rollovers={2021: date(2021, 4, 1)},
    franchises=clubs.BRAZIL,
    scoring=Scoring(mean=1.2, level=0.3),
    drift=Drift(
        gamma_week=0.988,
        sigma_week=0.063,
        gamma_season=0.66,
        sigma_season=0.21,
        sigma_start=0.3,
        sigma_game=0.17,
        home_advantage=0.55,
        sigma_home=0.09,
        newcomer=-0.34,
        sigma_lasting=0.022,
        sigma_form=0.12,
        form_days=74,
        reaction=0.023,
    ),
    eras=eras(
        2012,
        replace(
            table(
                20,
                Tiebreak(("wins", *GOALS, *MINI_TABLE), ("wins", *GOALS), after_split="restart"),
                places(4, (17, 20), cup="libertadores"),
            ),
            weeks=32,
        ),
        changes={
            2016: places(6, (17, 20), cup="libertadores"),
            2026: places(5, (17, 20), cup="libertadores") | {"weeks": 44},
        },
    ),
    rulings=Rulings(
        deductions=(
            *docked(2013, "Flamengo RJ", (4, date(2013, 12, 16))),
            *docked(2013, "Portuguesa", (4, date(2013, 12, 16))),
        ),
        awards=(
            Award(
                season=2016,
                date=date(2016, 12, 11),
                home="Chapecoense-SC",
                away="Atletico-MG",
                home_score=0,
                away_score=3,
                losers=("Chapecoense-SC", "Atletico-MG"),
            ),
        ),
    ),
)
