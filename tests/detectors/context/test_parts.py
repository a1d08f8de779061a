"""Each part of the context detector, on a column whose right answer is known."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import course_utils as cu
from course_utils.detectors.context.categories import Categories, lookup, spellings
from course_utils.detectors.context.formulas import whole_slopes
from course_utils.detectors.context.prediction import Curves, GroupMeans, Lines
from course_utils.detectors.context.scales import Scale, centre_and_spread, choose_cofactor


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("order", [[0, 1], [1, 0]])
@pytest.mark.parametrize(
    "right, typed, counts, slip",
    [
        ("north", "nroth", (10, 1), True),
        ("north", "nroth", (9, 1), False),
        ("north", "nroth", (900, 2), False),  # it recurs, and is only a letter away
        ("north", "North", (90, 17), True),
        ("north", "North", (90, 19), False),  # a habit of its own
        ("transfer", "tramsfar", (90, 1), False),
        ("transfers", "tramsfars", (90, 1), True),  # nine letters may hold two slips
        ("UK", "US", (90, 1), False),
        ("UK", " uk", (90, 1), True),
        ("USA", "USB", (90, 1), True),
        ("line 1", "line 2", (90, 1), False),
    ],
)
def test_which_texts_are_slips_for_another(right, typed, counts, slip, order):
    levels = pd.Index([right, typed])[order]
    meant = levels[spellings(levels, np.array(counts)[order])[0]]
    assert dict(zip(levels, meant)) == {right: right, typed: right if slip else typed}


@pytest.mark.parametrize("exceptions, settled", [(0, True), (9, True), (10, False)])
def test_one_text_settles_another_with_a_hundredth_of_exceptions(exceptions, settled):
    town = np.arange(1000) % 20
    county = town // 5
    county[:exceptions] = 3
    table = lookup(town, county, 20, gaps=(-1, -1))
    assert table.tolist() == sorted([0, 1, 2, 3] * 5) if settled else table is None


def test_a_texts_p_value_is_the_share_of_the_rows_that_are_as_rare():
    codes = np.repeat([0, 1, 2], [90, 8, 1])[:, None]
    texts = Categories(codes, [pd.Index(["cash", "card", "barter", "unseen"])])
    surprise, _ = texts.surprise(np.arange(4)[:, None])
    assert 10 ** -surprise.ravel() == approx([1, 0.1, 0.02, 0.01])


def test_group_means_are_shrunk_by_the_variance_within_over_that_between(rng):
    code = np.arange(9000) // 3
    Z = (rng.normal(0, 1, 3000)[code] + rng.normal(0, 2, 9000))[:, None]
    means = GroupMeans(Z, code, 3001)
    assert means.kappa == approx(4, rel=0.15) and means.shifts[-1] == 0
    assert means.shifts[0, 0] == approx(Z[:3].sum() / (3 + means.kappa.item()))


def test_the_lines_errors_are_the_noise_and_more_for_an_unseen_group(rng):
    codes = rng.integers(50, size=(5000, 1))
    x, shifts = rng.normal(size=5000), rng.normal(size=50)
    Z = np.column_stack([x, 2 * x + shifts[codes[:, 0]] + rng.normal(0, 0.5, 5000)])
    lines = Lines(Z, codes, [51], np.zeros(2))
    expected, error = lines.expect(np.array([[1, 0.0]] * 2), np.array([[0], [50]]))
    assert expected[:, 1] == approx([2 + shifts[0], 2 + shifts.mean()], abs=0.15)
    assert error[:, 1] == approx([0.5, np.hypot(0.5, shifts.std())], rel=0.1)


def test_the_curves_learn_a_bend_and_an_error_that_grows(rng):
    x, none = rng.uniform(-2, 2, 5000), np.zeros((5000, 0), dtype=int)
    Z = np.column_stack([x, np.abs(x) + rng.normal(0, 0.3 + 0.05 * x)])
    curves = Curves(Lines(Z, none, [], np.zeros(2)), Z, Z, none)
    expected, error = curves.expect(np.array([[-1.5, 0], [0, 0], [1.5, 0]]), none[:3])
    assert expected[:, 1] == approx([1.5, 0, 1.5], abs=0.1)
    assert error[:, 1] / error[1, 1] == approx([0.75, 1, 1.25], abs=0.1)


def test_a_group_of_three_has_its_own_median_and_a_smaller_one_the_tables():
    x, group = np.array([1, 2, 3, 10, 20, 30, 500, 600.0]), np.repeat([0, 1, 2], [3, 3, 2])
    medians, spreads = centre_and_spread(x, group)
    assert (
        medians.tolist() == [2, 20, 15, 15] and spreads[0] < spreads[1] < spreads[2] == spreads[3]
    )


def test_a_scale_restores_values_that_the_column_could_hold(rng):
    prices, sizes = rng.lognormal(3, 1, 500).round(2), rng.choice([1.0, 2, 10], 500)
    scale = Scale(prices)
    assert scale.restore(scale.standardize(prices)).tolist() == prices.tolist()
    assert scale.restore(np.array([-50, 50])).tolist() == [prices.min(), prices.max()]
    scale = Scale(sizes)
    assert scale.restore(scale.standardize(np.array([1.4, 1.6, 5.9, 6.1]))).tolist() == [
        1,
        2,
        2,
        10,
    ]


def test_no_logarithm_is_taken_for_a_few_wild_values_or_for_two_levels(rng):
    assert choose_cofactor(np.append(rng.normal(50, 5, 995), [1e4] * 5)) == np.inf
    assert choose_cofactor(np.repeat([1.0, 9], [900, 100])) == np.inf


def test_a_clean_rows_score_is_a_p_value(rng):
    X = rng.normal(size=(4000, 1)) + rng.normal(size=(4000, 5))
    scores = cu.ContextDetector().fit(X).training_scores_
    assert [(scores > 1).mean(), (scores > 2).mean()] == approx([0.1, 0.01], rel=0.4)


def test_a_wrong_county_is_blamed_for_any_of_many_towns_and_the_right_one_expected():
    town = np.arange(2000) % 200
    county = town // 50
    wrong = np.arange(15) * 13
    typed = np.where(np.isin(np.arange(2000), wrong), (county + 1) % 4, county)
    levels = [pd.Index([f"{name} {i}" for i in range(n)]) for name, n in [("T", 201), ("C", 5)]]
    codes = np.column_stack([town, typed])
    surprise, expected = Categories(codes, levels).surprise(codes)
    assert np.argwhere(surprise > 3).tolist() == [[row, 1] for row in wrong]
    assert expected[:, 1].tolist() == county.tolist()


@pytest.mark.parametrize("round_off", [0, 1e-16, 1e-15, 1e-14, 1e-13])
def test_slopes_are_found_beside_inputs_that_are_collinear_to_round_off(round_off):
    gram = np.diag([1.0, 1, 1, 4])
    gram[0, 1] = gram[1, 0] = 1 + round_off
    gram[2, 3] = gram[3, 2] = 2
    assert whole_slopes(gram, [0, 1, 2], 3) == {2: 2}
