"""Exact sums of kernels over all reference rows.

scikit-learn's `KernelDensity` walks a tree and subtracts bounds as it goes, which far from the data
or in many dimensions loses every digit. Here each squared distance is computed, a cache-sized tile
at a time, by one matrix product: -|q - r|² / 2 = (q, -|q|²/2, 1) · (r, 1, -|r|²/2).
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..progress import blocks
from ..validation import Array
from .log_sum_exp import LOWEST, log_sum_exp, rough_log_sum_exps
from .neighbours import RowIndex
from .threads import in_threads

Positions = NDArray[np.intp]

TILE = 256, 1024  # queries × reference rows: two megabytes of distances
LOG_LEAST = math.log(2**-54)  # below any positive value of a top-hat or Epanechnikov kernel
NEVER = -1e200  # the exponent of a pair that is left out
RIM = 1 + 1e-12  # a row on the rim of a disc is inside it, whatever the round-off


class Reference:
    """The rows that carry the kernels, in random order."""

    def __init__(self, rows: Array) -> None:
        self.centre = np.median(rows[:101], axis=0)  # small norms keep the expansion accurate
        self.rows, self._index = rows - self.centre, RowIndex(rows)
        ones, half_norms = np.ones(len(rows)), -0.5 * np.vecdot(self.rows, self.rows)
        self._right = np.ascontiguousarray(np.vstack([self.rows.T, ones, half_norms]))

    def exponents(self, queries: Array, h: float, skip: Positions) -> Iterator[tuple[slice, Array]]:
        """Tiles of -|q - r|² / 2h², each with the reference rows that it covers.

        A query's pair with the reference row that `skip` names is left out.
        """
        Q = queries - self.centre
        left = np.column_stack([Q, -0.5 * np.vecdot(Q, Q), np.ones(len(Q))]) / h**2
        for rows in blocks(len(self.rows), TILE[1]):
            tile = left @ self._right[:, rows]
            here = np.flatnonzero((rows.start <= skip) & (skip < rows.stop))
            tile[here, skip[here] - rows.start] = NEVER
            yield rows, tile

    def log_sums(self, queries: Array, kernel: str, bandwidths: Array, skip: Positions) -> Array:
        """The log of each query's kernel sum, in one column per bandwidth.

        The distances are computed once, for the last and widest, and rescaled for the others.
        """
        factors = (bandwidths[-1] / bandwidths) ** 2

        def work(block: slice) -> Array:
            parts = [
                scaled_log_sums(kernel, tile, factors)
                for _, tile in self.exponents(queries[block], bandwidths[-1], skip[block])
            ]
            return np.logaddexp.reduce(parts).T

        return np.vstack(list(in_threads(work, blocks(len(queries), TILE[0]), "Kernels")))

    def log_means_of_others(self, queries: Array, kernel: str, bandwidths: Array) -> Array:
        """The log of each query's mean kernel, without its own, in one column per bandwidth.

        Out of every kernel's reach that would be -inf. There it is a finite value, below all the
        others, that falls with the distance to the nearest row.
        """
        own = self._index.find(queries)
        sums = self.log_sums(queries, kernel, bandwidths, skip=own)
        far = np.isneginf(sums).any(axis=1)
        beyond = LOG_LEAST - self.gaps(queries[far], own[far])[:, None] / bandwidths
        sums[far] = np.maximum(sums[far], beyond)
        return sums - np.log(len(self.rows) - (own >= 0))[:, None]

    def log_means(self, queries: Array, kernel: str, h: float) -> Array:
        """The log of each query's mean kernel."""
        sums = self.log_sums(queries, kernel, np.array([h]), skip=np.full(len(queries), -1))
        return sums[:, 0] - math.log(len(self.rows))

    def gaps(self, queries: Array, skip: Positions) -> Array:
        """The distance from each query to its nearest reference row."""
        nearest = np.full(len(queries), NEVER)
        for block in blocks(len(queries), TILE[0]):
            for _, tile in self.exponents(queries[block], 1, skip[block]):
                nearest[block] = np.maximum(nearest[block], tile.max(axis=1))
        return np.sqrt(np.abs(2 * nearest))

    def squared_offsets(self, queries: Array, h: float) -> Array:
        """(q - r)² in each column, averaged over the other rows with Gaussian weights."""
        skip = self._index.find(queries)
        totals = self.log_sums(queries, "gaussian", np.array([h]), skip)
        powers = np.hstack([self.rows, self.rows**2])
        moments = np.zeros((len(queries), powers.shape[1]))
        for block in blocks(len(queries), TILE[0]):
            for rows, tile in self.exponents(queries[block], h, skip[block]):
                moments[block] += np.exp((tile - totals[block]).clip(LOWEST, 0)) @ powers[rows]
        Q, (mean, square) = queries - self.centre, np.hsplit(moments, 2)
        return (Q**2 - 2 * Q * mean + square).clip(min=0)


def scaled_log_sums(kernel: str, tile: Array, factors: Array) -> list[Array]:
    """The log of each row's sum of kernels, with the exponents multiplied by each factor."""
    if kernel == "gaussian":
        return [log_sum_exp(tile)] if len(factors) == 1 else rough_log_sum_exps(tile, factors)
    squares = (-2 * factor * tile for factor in factors)
    heights = (u2 <= RIM if kernel == "tophat" else (1 - u2).clip(min=0) for u2 in squares)
    with np.errstate(divide="ignore"):
        return [np.log(each.sum(axis=1)) for each in heights]
