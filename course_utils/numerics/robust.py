"""Summaries of one column that a few wrong values cannot move (lesson 12)."""

import numpy as np

from ..validation import Array

ABSURD = 1e4  # this many times the median size, a value is a code or a slip, and sets no scale


def reach(deviations: Array) -> float:
    """How far a column ordinarily strays: its largest size but for a hundredth, or but for two.

    Zeros do not count, so a column that is mostly zero is measured by its other values.

    >>> reach(np.array([0, 0, 0, 0, 0, 1, -2, 3, 4, 900.0]))
    3.0
    """
    sizes = np.sort(np.abs(deviations[np.abs(deviations) > 0]))
    if not len(sizes):
        return 0.0
    sizes = sizes[sizes <= ABSURD * np.median(sizes)]
    return float(sizes[max(0, len(sizes) - 1 - max(2, len(sizes) // 100))])


def spread(deviations: Array, power: int = 2) -> float:
    """The root mean square of the deviations, capped at their reach; or their mean size.

    >>> spread(np.array([1, -2, 3, 4, 900.0]), power=1)
    2.4
    """
    capped = np.abs(deviations).clip(max=reach(deviations))
    return float(np.nanmean(capped**power) ** (1 / power))


def resolution(x: Array, most_zeros: int = 0) -> float:
    """The place of the last digit that nearly all of a column's values use, or 0 if there is none.

    It is at most 1, unless up to `most_zeros` at the end of a whole number may count as rounding.

    >>> resolution(np.array([1.5, 20, 0.25])), resolution(np.array([1 / 3, 2 / 3]))
    (0.01, 0.0)
    >>> resolution(np.float32([26.1, 0.3]).astype(float))  # single precision adds no digits
    0.1
    """
    some = x[(np.abs(x) < 1e30) & (x != 0)][:1000]
    for digits in range(-most_zeros, 9):
        stored = np.array([some.round(digits), some.round(digits).astype(np.float32)])
        if np.isclose(stored, some, rtol=1e-13, atol=0).any(axis=0).sum() >= 0.95 * len(some):
            return 10.0**-digits
    return 0.0
