"""Exact sums of kernels over all reference rows.

scikit-learn's `KernelDensity` walks a tree and subtracts bounds as it goes, which far from the data
or in many dimensions loses every digit. Here each squared distance is computed, a cache-sized block
at a time, by one matrix product: -|q - r|² / 2 = (q, -|q|²/2, 1) · (r, 1, -|r|²/2).
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..progress import blocks
from .checks import Array

KERNELS = ("gaussian", "tophat", "epanechnikov")
CACHE_CELLS = 2**17
LOWEST = -700.0  # below this, exp is negligible and many times slower
RIM = 1 + 1e-12  # a row on the rim of a disc is inside it, whatever the round-off


def log_volume(kernel: str, h: float, d: int) -> float:
    """The log of the integral of a kernel with bandwidth h and a peak of height one."""
    if kernel == "gaussian":
        return d * math.log(h * math.sqrt(2 * math.pi))
    ball = d * math.log(h * math.sqrt(math.pi)) - math.lgamma(d / 2 + 1)
    return ball if kernel == "tophat" else ball + math.log(2 / (d + 2))


def deviation(kernel: str, d: int) -> float:
    """The standard deviation, along any axis, of a kernel with bandwidth one."""
    return {"gaussian": 1, "tophat": d + 2, "epanechnikov": d + 4}[kernel] ** -0.5


class Reference:
    """The rows that carry the kernels."""

    def __init__(self, rows: Array) -> None:
        self.centre = np.median(rows, axis=0)  # small norms keep the expansion above accurate
        self.rows = rows - self.centre
        ones, half_norms = np.ones(len(rows)), -0.5 * np.vecdot(self.rows, self.rows)
        self._right = np.vstack([self.rows.T, ones, half_norms])

    def find(self, queries: Array) -> NDArray[np.intp]:
        """For each query, the position of a reference row equal to it, or -1."""
        position = {row.tobytes(): i for i, row in enumerate(self.rows + 0.0)}  # -0.0 becomes 0.0
        return np.array([position.get(row.tobytes(), -1) for row in queries - self.centre + 0.0])

    def closeness(
        self, queries: Array, skip: NDArray[np.intp] | None
    ) -> Iterator[tuple[slice, Array, Array]]:
        """Blocks of -|q - r|²/2 as (which queries, their largest value, each value less that).

        A query's pair with the reference row that `skip` names is set to -inf.
        """
        Q = queries - self.centre
        left = np.column_stack([Q, -0.5 * np.vecdot(Q, Q), np.ones(len(Q))])
        size = max(CACHE_CELLS // len(self.rows), Q.shape[1])
        buffer = np.empty((size, len(self.rows)))
        for rows in blocks(len(Q), size):
            block = np.matmul(left[rows], self._right, out=buffer[: rows.stop - rows.start])
            if skip is not None:
                found = np.flatnonzero(skip[rows] >= 0)
                block[found, skip[rows][found]] = -np.inf
            nearest = block.max(axis=1)
            block -= nearest[:, None]
            yield rows, nearest, block

    def log_sums(
        self, queries: Array, kernel: str, bandwidths: Array, skip: NDArray[np.intp] | None = None
    ) -> tuple[Array, Array]:
        """The log of each query's kernel sum, per bandwidth, and its distance to the nearest row.

        The distances are computed once for all the bandwidths.
        """
        sums, gaps = np.empty((len(bandwidths), len(queries))), np.empty(len(queries))
        for rows, nearest, block in self.closeness(queries, skip):
            gaps[rows] = np.sqrt(np.abs(2 * nearest))
            for i, h in enumerate(bandwidths):
                if kernel == "gaussian":
                    sums[i, rows] = nearest / h**2 + np.log(bells(block, h).sum(axis=1))
                    continue
                u2 = (block + nearest[:, None]) * (-2 / h**2)
                heights = u2 <= RIM if kernel == "tophat" else (1 - u2).clip(min=0)
                with np.errstate(divide="ignore"):
                    sums[i, rows] = np.log(heights.sum(axis=1))
        return sums, gaps


def bells(closeness: Array, h: float) -> Array:
    """exp(closeness / h²), clipped before the exponential."""
    exponent = closeness * h**-2
    return np.exp(np.maximum(exponent, LOWEST, out=exponent), out=exponent)
