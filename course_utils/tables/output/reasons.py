"""Why a row was ranked where it is, in words that a person can check against the file."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np
import pandas as pd

from ...numerics.robust import resolution
from ...numerics.tails import LEAST_SURPRISE
from ..columns import is_calendar
from ..dates import Days
from ..options import option
from ..scored import Positions, Scored
from .words import apart, brief, listed, number, roughly

MOST_SWAPS = 50  # so many of the first rows are tried with two cells exchanged
ORDINARY = 1.5  # one row in thirty scores as much by chance


class Reasons:
    """The reasons of one ranking."""

    def __init__(self, ranking: Scored) -> None:
        self._ranking, self._X = ranking, ranking.prepared.X
        self._shown = self._X if ranking.shown is None else ranking.shown
        self._formulas = getattr(ranking.core, "formulas_", {})
        self._dates = {days.name: days for days in ranking.dates}
        known = self._X if ranking.prepared.normal is None else ranking.prepared.normal
        self._median = cache(lambda name: known[name].median())
        self._counts = cache(lambda name: self._shown[name].value_counts())
        self._aside = cache(lambda row: ranking.core.set_aside(self._shown.iloc[[row]]).iloc[0])

    def of(self, rows: Positions) -> list[str]:
        """A reason for each row."""
        expected, reasons = self._ranking.expected(rows) if len(rows) else None, []
        kinds = self._ranking.kinds(rows)
        for i, (row, names) in enumerate(zip(rows, self._ranking.blamed(rows))):
            own = None if expected is None else expected.iloc[i]
            phrases = [self._phrase(row, name, own, kinds[i] == "wrong cell") for name in names]
            if self._ranking.originals is not None and kinds[i] == "duplicate":
                phrases = [f"a duplicate of {self._place(self._ranking.originals[row])}"]
            elif own is not None and i < MOST_SWAPS and (swap := self._swap(row, names, own)):
                phrases = [swap]
            reasons.append("; ".join(filter(None, phrases)))
        return reasons

    def _place(self, row: int) -> str:
        *_, (name, places) = self._ranking.prepared.places.items()
        return f"{str(name).replace('_', ' ')} {places.iloc[row]}"

    def _phrase(self, row: int, name: str, expected: pd.Series | None, wrong_cell: bool) -> str:
        if expected is not None and (days := self._dates.get(name)):
            return self._date(row, days, expected[name], wrong_cell)
        if name not in self._X:
            return self._text(row, name, None if expected is None else expected[name])
        value, median = self._X[name].iloc[row], self._median(name)
        if pd.isna(self._ranking.prepared.table[name].iloc[row]):
            return f"{brief(name)} missing (median {number(median)})"
        if expected is not None and name in self._formulas:
            digit = resolution(self._X[name].to_numpy())
            return broken_formula(name, value, self._formulas[name], expected[name], digit)
        if expected is None or as_expected(value, expected[name], median, wrong_cell):
            return against_median(name, value, median) * bool(value != median)
        return against_expected(name, value, expected[name], self._informative(row, name))

    def _date(self, row: int, days: Days, expected: float, wrong_cell: bool) -> str:
        typed, column = self._ranking.typed[days.column].iloc[row], self._shown[days.name]
        value, median = column.iloc[row], column.median()
        if days.start and not as_expected(value, expected, median, wrong_cell):
            return days.in_words(typed, value, median, expected)
        return days.in_words(typed, value, median, None) if value != median else ""

    def _informative(self, row: int, name: str) -> list[object]:
        """The predictors that were used in this row: no gap, doubtful number or lone text."""
        cells = {each: self._shown[each].iloc[row] for each in self._ranking.predictors(name)}
        if cells and name in self._X and hasattr(self._ranking.core, "set_aside"):
            cells = {each: cell for each, cell in cells.items() if not self._aside(row).get(each)}
        return [
            each
            for each, cell in cells.items()
            if pd.notna(cell) and cell != ""
            if not isinstance(cell, str) or self._counts(each)[cell] > 1
        ]

    def _text(self, row: int, name: str, expected: object) -> str:
        text = self._shown[name].iloc[row]
        count, start = self._counts(name)[text], f"{brief(name)} {brief(text)!r}"
        keys = self._informative(row, name) if expected not in (None, text) else []
        if keys := [key for key in keys if self._goes_with(row, key, name) == expected]:
            return f"{start}, expected {brief(expected)!r} from {listed(list(map(brief, keys)))}"
        start = start if text else f"an empty {brief(name)}"
        start += " occurs once" if count == 1 else f" occurs {count:,} times"
        return start if expected in (None, text) else f"{start}; {brief(expected)!r}?"

    def _goes_with(self, row: int, key: object, name: str) -> str:
        """The commonest text of a column, among the rows that share this row's key."""
        return self._shown[name][self._shown[key] == self._shown[key].iloc[row]].mode()[0]

    def _swap(self, row: int, names: list[str], expected: pd.Series) -> str:
        """Whether two cells both misfit, and exchanging them makes an unusual row ordinary."""
        if not self._ranking.unusual[row] or not names or (name := names[0]) not in self._X:
            return ""
        cells = self._shown[self._X.columns].iloc[row]
        nearer = (cells - expected[name]).abs() < abs(cells[name] - expected[name]) / 2
        if not (others := list(cells.index[nearer][:30])):
            return ""
        half_done = self._shown.iloc[[row] * len(others)].reset_index(drop=True)
        half_done[name] = cells[others].to_numpy()
        swapped = half_done.copy()
        for i, other in enumerate(others):
            swapped.loc[i, other] = cells[name]
        before, after = map(self._ranking.detector.anomaly_score, (half_done, swapped))
        if not (convincing := (before > LEAST_SURPRISE) & (after < ORDINARY)).any():
            return ""
        other = others[int(np.argmin(np.where(convincing, after, np.inf)))]
        values = listed([number(cells[name]), number(cells[other])])
        return f"{brief(name)} and {brief(other)} look swapped ({values})"


def as_expected(value: float, expected: float, median: float, wrong_cell: bool) -> bool:
    """Whether a value is only extreme: far nearer to what its row predicts than to the median."""
    return abs(value - expected) <= abs(value - median) / (30 if wrong_cell else 3)


def against_median(name: object, value: float, median: float) -> str:
    """A value beside its column's median.

    >>> against_median("kg", 90.5, 3.5)
    'kg 90.5 (median 3.5)'
    """
    shown, usual = apart(value, median)
    return f"{brief(name)} {shown} (median {usual})"


def against_expected(name: object, value: float, expected: float, given: Sequence[object]) -> str:
    """A value beside what was expected.

    >>> against_expected("power", 11.1, 7.8132, ["flow"])
    'power 11.1, expected about 7.81 from flow'
    """
    text = f"{brief(name)} {apart(value, expected)[0]}, expected about {roughly(expected, value)}"
    return f"{text} from {listed([brief(each) for each in given])}" if given else text


def broken_formula(name: object, value: float, formula: str, result: float, digit: float) -> str:
    """A value beside what its formula gives.

    >>> broken_formula("total", 120, "quantity × price", 100, 0.01)
    'total 120.00, but quantity × price is 100.00'
    """
    shown = apart(value, result)
    if digit and round(value, places := round(-np.log10(digit))) == value:
        shown = f"{value:.{places}f}", f"{result:.{places}f}"
    return f"{brief(name)} {shown[0]}, but {formula} is {shown[1]}"


def mass_alarm(blamed: list[list[str]], rows: int, columns: Sequence[str]) -> list[str]:
    """A notice, if the alarms that `blamed` explains are most of the rows and share a cause."""
    if len(blamed) <= rows / 2 or rows < 5:
        return []
    counts = Counter(name for names in blamed for name in names)
    causes = [name for name, count in counts.most_common() if count > len(blamed) / 2]
    start = f"{len(blamed):,} of the {rows:,} rows are unlike the known-normal ones"
    if not causes:
        return [f"{start}, in various columns. Do both files come from the same source?"]
    if any(is_calendar(name) for name in causes):  # next time it will be the year
        causes += [n for n in columns if is_calendar(n) and n not in causes]
    return [
        f"{start}, mostly because of {causes[0]}. If that only says when or where the rows were "
        f"taken, leave it out: {option('ignore', causes)}"
    ]
