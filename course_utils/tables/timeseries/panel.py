"""Any number of series, end to end, so that each step of the model is taken for all at once."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...validation import Array

Codes = NDArray[np.intp]
Flags = NDArray[np.bool_]
Mode = Literal["finished", "since", "normal"]


@dataclass(frozen=True)
class Panel:
    """The rows of each series in turn: first any that are only learned from, then the others."""

    series: Codes
    piece: Codes  # the same, except that a known-normal period from another time is a piece apart
    known: Flags  # the rows to learn from
    instant: Array
    clock: pd.DatetimeIndex | None
    mode: Mode

    @property
    def live(self) -> bool:
        """Whether a row may be judged only from those before it."""
        return self.mode != "finished"

    @cached_property
    def length(self) -> Array:
        """For each row, the number of known rows in its series."""
        return self.total(np.ones(len(self.series)))

    @cached_property
    def place(self) -> Codes:
        """Each row's place in its series."""
        return np.arange(len(self.series)) - np.searchsorted(self.series, self.series)

    def total(self, values: Any, key: Codes | None = None) -> Array:
        """For each row, the sum over the known rows of its series, or of those with its key."""
        key = self.series if key is None else key
        counted = np.where(self.known & ~np.isnan(values), values, 0)
        return np.bincount(key, counted).astype(float)[key]

    def mean(self, values: Array, key: Codes | None = None) -> Array:
        return self.total(values, key) / self.total(~np.isnan(values), key).clip(min=1)

    def quantile(self, values: Array, q: float = 0.5, key: Codes | None = None) -> Array:
        """Likewise a quantile. It is NaN where there is nothing to learn from."""
        key = self.series if key is None else key
        wanted = self.known & ~np.isnan(values)
        method: Literal["midpoint", "lower"] = "midpoint" if q == 0.5 else "lower"
        if wanted.any() and not key.any():  # one series, for which NumPy is ten times as quick
            return np.full(len(key), float(np.quantile(values[wanted], q, method=method)))
        groups = pd.Series(np.where(wanted, values, np.nan)).groupby(key)
        found = groups.transform("median") if q == 0.5 else groups.transform("quantile", q, method)
        return found.to_numpy()

    def spread(self, residuals: Array, floor: Array | float = 0.0) -> Array:
        """The root mean square, with the largest thirtieth of those above `floor` capped."""
        sizes = np.abs(residuals)
        cap = self.quantile(np.where(sizes > floor / 100, sizes, np.nan), 0.97)
        return np.fmax(np.sqrt(self.mean(np.minimum(sizes, cap) ** 2)), floor)

    def usual_size(self, residuals: Array) -> Array:
        """A spread that a tenth of the rows cannot move."""
        return self.quantile(np.abs(residuals), 0.9) / 1.645

    def centre(self, values: Array, key: Codes) -> tuple[Array, Array]:
        """For each row, the median of those with its key, and its own distance from that.

        The distance is NaN for an outlier, so that a mean of the distances is robust.
        """
        median = np.nan_to_num(self.quantile(values, key=key))
        off = values - median
        return median, np.where(np.abs(off) <= 3 * self.spread(off), off, np.nan)

    def previous(self, values: Any) -> Array:
        """The last value before each row, passing over gaps."""
        rows = np.where(np.isnan(values), -1, np.arange(len(values)))
        last = np.append(-1, np.maximum.accumulate(rows)[:-1])
        return np.where((last >= 0) & (self.piece[last] == self.piece), values[last], np.nan)

    def running(self, values: Array, window: int, centred: bool = False, least: int = 1) -> Array:
        """The median of the `window` rows that end at each row, or that surround it."""
        groups = pd.Series(values).groupby(self.piece)
        return groups.rolling(window, min_periods=least, center=centred).median().to_numpy()

    def runs(self, values: np.ndarray) -> Codes:
        """A number for each run of equal values."""
        return np.append(0, np.cumsum((values[1:] != values[:-1]) | (np.diff(self.piece) != 0)))
