import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedline.models import odds


def fair(per_point=None, method="proportional", **quotes):
    columns = {name: np.array([quotes.get(name, np.nan)], float) for name in odds.QUOTES}
    return odds.fair_probabilities(columns, per_point, method)[0]


def test_moneylines_lose_their_margin():
    home, draw, away = fair(home_ml=-130, away_ml=110)
    assert home == pytest.approx((130 / 230) / (130 / 230 + 100 / 210))
    assert np.isnan(draw)
    assert away == pytest.approx(1 - home)


def test_three_way_odds_are_observed_with_half_the_draw():
    chances = fair(home_odds=1.9, draw_odds=3.8, away_odds=3.8)
    assert chances == pytest.approx([0.5, 0.25, 0.25])
    assert odds.home_edge(chances[None]) == pytest.approx(np.log(0.625 / 0.375))


def test_a_spread_counts_only_where_it_is_a_handicap_and_there_is_no_moneyline():
    assert fair(0.14, spread=-7)[0] == pytest.approx(1 / (1 + np.exp(-0.98)))
    assert fair(0.14, spread=-7, home_ml=100, away_ml=100)[0] == 0.5
    assert np.isnan(fair(None, spread=-1.5)).all()


@given(st.floats(0.55, 0.9), st.floats(1.01, 1.09))
def test_power_and_shin_take_more_margin_from_the_longshot(favourite, booked):
    chances = booked * np.array([[favourite, 1 - favourite]])
    power, shin = (odds.remove_margin(chances, method)[0] for method in ("power", "shin"))
    assert np.log(power[0]) / np.log(chances[0, 0]) == pytest.approx(np.log(power[1]) / np.log(chances[0, 1]))
    # With two outcomes, Shin's method is known to take the margin equally from each.
    assert shin == pytest.approx(chances[0] - (booked - 1) / 2)
    assert min(power[0], shin[0]) > favourite


def test_one_stray_book_does_not_move_the_consensus():
    books = np.array([[0.34, np.nan, 0.66], [0.99, np.nan, 0.01], [0.33, np.nan, 0.67], [0.6, np.nan, 0.4]])
    merged = odds.consensus(np.array([0, 0, 0, 2]), books, 3)
    np.testing.assert_allclose(merged[:, 0], [0.34, np.nan, 0.6])


def test_a_book_that_skips_a_game_shifts_no_price():
    home = np.array([0.1, 0.5, 0.9, 0.2, 0.8])
    fair = odds.consensus(np.array([0, 1, 2, 0, 2]), np.column_stack([home, np.nan * home, 1 - home]), 4)
    np.testing.assert_allclose(fair[:, 0], [0.15, 0.5, 0.85, np.nan])
