"""The notice that most rows are unlike the known-normal ones."""

import pytest

from course_utils.tables.output.reasons import mass_alarm


@pytest.mark.parametrize(
    "blamed, end",
    [
        ([["month"]] * 6, "ignore=['month', 'year']"),  # next time it will be the year
        ([["kg"]] * 6, "ignore=['kg']"),
        ([["kg"], ["month"]] * 3, "from the same source?"),
    ],
)
def test_the_advice_names_what_to_leave_out(blamed, end):
    (notice,) = mass_alarm(blamed, 10, ["year", "month", "kg"])
    assert notice.startswith("6 of the 10 rows") and notice.endswith(end)


def test_half_of_the_rows_are_not_most():
    assert mass_alarm([["kg"]] * 5, 10, ["kg"]) == []
