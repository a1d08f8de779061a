"""Dates as numbers of days, which a detector can judge like any other number."""

from dataclasses import dataclass

import pandas as pd

from .output.words import brief, counted
from .reading.source import gaps_of
from .reading.times import as_dates

EPOCH, DAY = pd.Timestamp("1970-01-01"), pd.Timedelta(days=1)


@dataclass(frozen=True)
class Days:
    """A column of dates, counted from another one in its row, or else from 1970."""

    column: str
    start: str | None

    @property
    def name(self) -> str:
        return self.column if self.start is None else f"days from {self.start} to {self.column}"

    def in_words(self, typed: str, days: float, median: float, expected: float | None) -> str:
        """A date beside the median, or an interval beside that or what was expected.

        >>> Days("shipped", "ordered").in_words("1 May", -40, 2, 3)
        'shipped 1 May is 40 days before ordered, expected about 3 days after'
        """
        start = f"{brief(self.column)} {brief(typed)}"
        if self.start is None:
            return f"{start} (median {(EPOCH + round(median) * DAY).date()})"
        start += f" is {interval(days)} {brief(self.start)}"
        if expected is None:
            return f"{start} (median {interval(median)})"
        return f"{start}, expected about {interval(expected)}"


def interval(days: float) -> str:
    length = counted(round(abs(days)), "day") if abs(days) >= 1 else f"{24 * abs(days):.2g} hours"
    return f"{length} {'before' if days < 0 else 'after'}"


def read_dates(table: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Those of some columns that can be read as dates, in days since 1970."""
    found = {name: as_dates(table[name], gaps_of(table)) for name in names if name in table}
    days = {name: (dates - EPOCH) / DAY for name, dates in found.items() if dates is not None}
    return pd.DataFrame(days, table.index)


def counting(dates: pd.DataFrame) -> list[Days]:
    """The fullest and earliest column counts from 1970, and every other one from that."""
    if dates.columns.empty:
        return []
    first = min(dates, key=lambda name: (-dates[name].count(), dates[name].median()))
    return [Days(name, None if name == first else first) for name in dates]


def in_days(dates: pd.DataFrame, counts: list[Days]) -> pd.DataFrame:
    days = {c.name: dates[c.column] - (0 if c.start is None else dates[c.start]) for c in counts}
    return pd.DataFrame(days, dates.index)
