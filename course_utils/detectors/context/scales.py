"""The scale on which one column is judged: a transform, a centre and a spread (lessons 12, 13)."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import skew

from ...numerics.robust import resolution, spread
from ...numerics.tails import LEAST_SURPRISE, EndTail, MagnitudeTail, SmallnessTail
from ...validation import Array

Codes = NDArray[np.intp]  # each row's level of a text column
QUORUM = 3  # fewer rows cannot outvote a wrong value, so they are judged against the whole table
BORROWED_ROWS = 5  # a group's spread is averaged with the usual one, as if from so many more rows
COMMON = 10  # rows: in a column of few values, one that so many hold is a level of its own
LEEWAY = 0.2  # a fixed value, such as a fee, may be changed by this share and be no fault


def transform(x: Array, cofactor: float) -> Array:
    """The arcsinh transform: linear well below `cofactor`, which may be infinite, and log above."""
    return x if np.isinf(cofactor) else np.arcsinh(x / cofactor)


def inverse_transform(t: Array, cofactor: float) -> Array:
    """The inverse of `transform`."""
    return t if np.isinf(cofactor) else cofactor * np.sinh(np.clip(t, -200, 200))


def choose_cofactor(x: Array) -> float:
    """The cofactor that leaves a column least skewed: a small value, its median, or infinity.

    >>> rng = np.random.default_rng(0)
    >>> choose_cofactor(rng.normal(size=500)), choose_cofactor(rng.lognormal(size=500)) < 1
    (inf, True)
    """
    x = x[~np.isnan(x)][:: 1 + len(x) // 20_000]
    x = x.clip(*np.quantile(x, [0.01, 0.99], method="nearest"))
    luck = 2 * np.sqrt(6 / len(x))  # the skew of a symmetric column is seldom larger
    if len(np.unique(x)) <= 2 or abs(skew(x - x[0])) < luck:
        return np.inf
    small, middling = np.quantile(np.abs(x[x != 0]), [0.05, 0.5])
    both_signs = x.min() < 0 < x.max()  # a logarithm would put a chasm between -1 and 1
    skews = {
        cofactor: abs(skew(transform(x, cofactor) - transform(x[0], cofactor)))
        for cofactor in ([np.inf, middling] if both_signs else [np.inf, middling, small / 2])
    }
    return float(min(skews, key=skews.__getitem__))


def centre_and_spread(t: Array, group: Codes | None) -> tuple[Array, Array]:
    """Each group's median and spread, and last those of a group that was never seen."""
    whole = np.nanmedian(t)
    if group is None:
        return np.array([whole]), np.array([spread(t - whole)])
    levels = range(group.max() + 2)
    counts = np.bincount(group, ~np.isnan(t), len(levels))
    large = counts >= QUORUM
    medians = np.where(large, pd.Series(t).groupby(group).median().reindex(levels), whole)
    deviations = pd.Series(t - medians[group])
    overall, usual = spread(t - whole), spread(deviations.to_numpy())
    own = 1.4826 * deviations.abs().groupby(group).median().reindex(levels).to_numpy()
    trust = np.where(own > 0, counts / (counts + BORROWED_ROWS), 0)
    return medians, np.where(large, own**trust * (usual or overall) ** (1 - trust), overall)


def is_fixed(x: Array, groupings: list[Codes]) -> bool:
    """Whether most cells hold the very value that most of their group holds, as in a price list."""
    for group in groupings if len(np.unique(x)) < 0.75 * len(x) else ():
        cells = pd.DataFrame({"group": group, "x": x}).dropna().value_counts()
        in_group = cells.groupby("group").transform("sum")
        if cells[(cells > 1) & (cells > in_group / 2)].sum() > cells.sum() / 2:
            return True
    return False


class Scale:
    """One varying column, transformed if that helps, and standardized as a whole or by group.

    Gross errors are found first, in the column's own units, so that they choose none of this. Nor
    do isolated values choose the transform: they look like skew, and a logarithm would hide them.
    """

    def __init__(self, x: Array, group: Codes | None = None) -> None:
        values, counts = np.unique(x[~np.isnan(x)], return_counts=True)
        self.step, self.resolution = np.diff(values).min(), resolution(x)
        self.resting = values[counts.argmax()] if counts.max() > counts.sum() / 2 else np.nan
        self.ends = values[[0, -1]]
        self._few = values if len(values) <= min(20, counts.sum() / 10) else None
        self._levels = values[(counts >= COMMON) & (self._few is not None)]

        rows = 0 if group is None else group
        self._medians, self._spreads = centre_and_spread(x, group)
        deviations = self._deviations(x, rows)
        leeway = 2 * LEEWAY * abs(self.resting) / self._spreads[rows]
        self._magnitudes = MagnitudeTail(np.where(x == self.resting, leeway, deviations))
        gross = self.grossness(x, rows) > 0
        sound = np.where(gross, np.nan, x) if np.ptp(x[~gross & ~np.isnan(x)]) else x

        self._end = EndTail(deviations, self.step / self._spreads.min())
        near = np.where(self.isolation(x, rows) > 0, np.nan, sound)
        self.cofactor = choose_cofactor(near)
        if group is not None and np.isinf(choose_cofactor(self._deviations(near, group))):
            self.cofactor = np.inf  # it is skewed between its groups, and not within them
        self.centre, self.spread = centre_and_spread(transform(sound, self.cofactor), group)

    def _deviations(self, x: Array, group: Codes | int) -> Array:
        group = np.minimum(group, len(self._medians) - 1)
        return (x - self._medians[group]) / self._spreads[group]

    def grossness(self, x: Array, group: Codes | int = 0) -> Array:
        """The surprise of a value that is of another order of magnitude, and 0 for any other."""
        surprise = self._magnitudes(self._deviations(x, group))
        return np.where(surprise > LEAST_SURPRISE, surprise, 0)

    def isolation(self, x: Array, group: Codes | int = 0) -> Array:
        """The surprise of a value that a leap parts from its column's end, and 0 for any other."""
        if not np.isnan(self.resting):  # all its other values are a leap from that one
            return np.zeros(len(x))
        return self._end(self._deviations(x, group)) * ~np.isin(x, self._levels)

    def standardize(self, x: Array, group: Codes | int = 0) -> Array:
        """From the column's own units to this scale."""
        group = np.minimum(group, len(self.centre) - 1)
        return (transform(x, self.cofactor) - self.centre[group]) / self.spread[group]

    def restore(self, z: Array, group: Codes | int = 0) -> Array:
        """And back, to a value that the column could hold: in its range, and at its precision."""
        group = np.minimum(group, len(self.centre) - 1)
        x = inverse_transform(z * self.spread[group] + self.centre[group], self.cofactor)
        if self._few is not None:
            return self._few[np.searchsorted(self._few[:-1] + np.diff(self._few) / 2, x)]
        return rounded(x, self.resolution).clip(*self.ends)


class Smallness:
    """How far a value is below the usual one of its group, by the text that best sets its size."""

    def __init__(self, x: Array, codes: Codes, levels: list[int]) -> None:
        positive = x > 0
        logs, self._text = np.log(x[positive]), None
        least = np.abs(logs - np.median(logs)).sum() if len(logs) else 0
        for text in np.flatnonzero(np.multiply(levels, 20) <= len(logs)):
            group = codes[positive, text]
            medians = centre_and_spread(logs, group)[0]
            if (scatter := np.abs(logs - medians[group]).sum()) < least:
                least, self._text, self._usual = scatter, text, np.exp(medians)
        self._tail = SmallnessTail(self._shares(x, codes))

    def _shares(self, x: Array, codes: Codes) -> Array:
        if self._text is None:
            return x
        return x / self._usual.take(codes[:, self._text], mode="clip")

    def __call__(self, x: Array, codes: Codes) -> Array:
        """The surprise of a value that is orders of magnitude too small, and 0 for any other."""
        return self._tail(self._shares(x, codes))


def rounded(x: Array, resolution: float) -> Array:
    return x.round(round(-np.log10(resolution))) if resolution else x
