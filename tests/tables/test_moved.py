"""Columns that have moved as a whole: by enough to be sure, and by enough to matter."""

import numpy as np
import pandas as pd
import pytest

from course_utils.tables.moved import of_numbers, of_texts, sentence

KNOWN = pd.Series(np.arange(101.0))


@pytest.mark.parametrize(
    "new, words",
    [
        (KNOWN + 20, "median from 50 to 70"),
        (50 + 2 * (KNOWN - 50), "lower quartile from 25 to 0"),
        (KNOWN.mask(KNOWN > 60, KNOWN + 30), "upper quartile from 75 to 105"),
        (KNOWN.mask(KNOWN > 80, KNOWN + 30), "top tenth from 90 to 120"),
        (KNOWN[:9], ""),
    ],
)
def test_the_plainest_quantile_that_shows_a_change_is_quoted(new, words):
    assert of_numbers(KNOWN, new)[2] == words


def test_a_text_is_named_by_the_level_whose_share_changed_most():
    known, new = (pd.Series(np.repeat(list("abc"), n)) for n in ([50, 30, 20], [20, 50, 30]))
    p, size, words = of_texts(known, new)
    assert p < 0.001 and size == pytest.approx(0.3) and words == "'a' from 50% to 20% of the rows"


def test_the_level_is_shared_among_the_columns_and_the_largest_move_comes_first():
    found = {
        "a": (0.002, 0.1, "x"),
        "b": (0.003, 0.9, "x"),
        "c": (0, 0.09, "x"),
        "d": (0, 0.5, "y"),
    }
    assert sentence(found) == ["Moved as a whole: d (y) and a (x)."]
