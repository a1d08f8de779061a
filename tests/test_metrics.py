import numpy as np
import pytest

from course_utils import compare, confusion_table, hits

Y, SCORES = [1, 0, 1, 0, 0], [5, 4, 3, 2, 1]


def test_by_hand():
    assert [hits(Y, SCORES, n) for n in (None, 0, 1, 3)] == [1, 0, 1, 2]
    assert confusion_table(Y, SCORES, 3).to_numpy().tolist() == [[2, 1], [0, 2]]
    assert compare(Y, {"s": SCORES}).loc["s"].tolist() == [1, 0.8333, 0.8333]


def test_ties_flag_exactly_n_rows():
    assert confusion_table(Y, np.zeros(5))["flagged"].sum() == 2


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ((Y, SCORES[:4]), "one per row"),
        (([1, -1, 1, 1, 1], SCORES), "1 for an anomaly"),
        ((Y, [1, np.nan, 1, 1, 1]), "row 1 is NaN"),
        ((Y, SCORES, 6), "from 0 to 5"),
    ],
)
def test_bad_input(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        hits(*arguments)
