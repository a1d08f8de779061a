"""What lessons 14 and 15 build by hand."""

import numpy as np
import pytest
from pytest import approx

from course_utils import series


def test_the_charts_and_windows_equal_their_loops():
    z = np.random.default_rng(0).normal(size=50)
    average, total, averages, totals = 0, 0, [], []
    for value in z:
        average, total = 0.2 * value + 0.8 * average, max(0, total + value - 0.5)
        averages.append(average)
        totals.append(total)
    assert series.ewma(z, 0.2) == approx(averages) and series.cusum(z, 0.5) == approx(totals)
    scores = series.windows(z, 7).sum(axis=1)
    assert series.per_point(scores, 7) == approx(
        [scores[max(0, i - 6) : i + 1].mean() for i in range(50)]
    )
    with pytest.raises(ValueError, match="row 1 is missing"):
        series.ewma([1, np.nan], 0.2)


def test_a_window_may_be_the_whole_series_and_no_more():
    assert series.windows([1, 2, 3], 3).tolist() == [[1, 2, 3]]
    assert series.windows([1, 2, 3], 1).shape == (3, 1)
    assert series.ewma([4, 1], weight=1).tolist() == [4, 1]
    assert series.cusum([1, -3, 2], slack=0).tolist() == [1, 0, 2]


@pytest.mark.parametrize(
    "function, arguments, cause",
    [
        (series.windows, ([1, 2, 3], 4), "from 1 to 3"),
        (series.windows, ([1, 2, 3], 0), "from 1 to 3"),
        (series.windows, ([[1, 2]], 1), "one column"),
        (series.per_point, ([1, 2], 0), "length"),
        (series.ewma, ([1, 2], 0), "weight"),
        (series.ewma, ([1, 2], 1.5), "weight"),
        (series.cusum, ([1, 2], -0.5), "slack"),
        (series.peaks, ([1, 2], 1, 0), "apart"),
        (series.events_found, ([0, 1], [1, 2, 3]), "shape"),
    ],
)
def test_a_bad_argument_is_named(function, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        function(*arguments)


def test_peaks_may_be_exactly_as_far_apart_as_asked_on_either_side():
    assert series.peaks([5, 6, 7, 9, 8, 6, 4], count=9, apart=2).tolist() == [3, 1, 5]
