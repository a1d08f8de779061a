"""A robust regression on a trend, indicators and steps (lesson 21).

Each series has columns of its own in one sparse design, so a single solve fits them all.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.sparse import csr_array as Design
from scipy.sparse.linalg import spsolve

from ...validation import Array
from .panel import Codes, Flags, Panel

RIDGE = 1e-6  # makes the coefficients unique where columns overlap
SIDE = 5  # rows: a step has at least so many before it and after it


def indicators(key: Codes, rows: Flags | Array) -> Design:
    """A column for each key, which is 1 in those of `rows` that have it."""
    used = np.flatnonzero(rows)
    return Design((rows[used] * 1.0, (used, key[used])), shape=(len(key), key.max() + 1))


def trend(panel: Panel, pieces: int, rows: Flags) -> Design:
    """The columns of a line that bends, in so many equal pieces. The outer ones go on straight."""
    time = pieces * panel.slot / panel.span
    piece = np.nan_to_num(time).clip(0, pieces - 1).astype(int)
    start, along = (pieces + 1) * panel.series + piece, (time - piece) * rows
    columns = sparse.hstack([indicators(start, rows - along), Design((len(start), 1))])
    return Design(columns + indicators(start + 1, along))


def likely_steps(panel: Panel, r: Array, width: Array, least: float) -> Iterator[Flags]:
    """The rows after the likeliest step: by all the residuals, and by the nearest few."""
    r, rows = np.nan_to_num(r) * panel.known, np.arange(len(r))
    z = (r / panel.spread(r, width)).clip(-3, 3)
    before, excess = panel.earlier(panel.known), panel.earlier((z - panel.mean(z)) * panel.known)
    broad = excess**2 * panel.length / (before * (panel.length - before))
    noise = panel.spread((r - panel.previous(r)) / 2**0.5, width)
    sums = np.pad(np.cumsum(r / noise), SIDE + 1, "edge")
    sharp = (sums[rows + 2 * SIDE] - 2 * sums[rows + SIDE] + sums[rows]) ** 2 / (2 * SIDE)
    allowed = panel.known & (np.minimum(before, panel.length - before) >= SIDE)
    for squares in (broad, sharp):  # of a t statistic
        squares = np.where(allowed, squares, 0)
        if (peak := (squares == panel.quantile(squares, 1)) & (squares > least)).any():
            yield rows >= panel.quantile(np.where(peak, rows, np.nan), 0)


def cauchy_weights(residual: Array, spread: Array) -> Array:
    return np.nan_to_num(1 / (1 + (residual / (2.5 * spread)) ** 2))


def robust_regression(panel: Panel, A: Design, y: Array, width: Array, start: Array) -> Array:
    """The residuals of iteratively reweighted least squares, from those of an earlier fit."""
    residual, y = start, y - panel.quantile(y)
    for _ in range(3):
        weights = panel.known * cauchy_weights(residual, panel.spread(residual, width))
        entries = A.data * weights.repeat(np.diff(A.indptr))
        weighted = Design((entries, A.indices, A.indptr), A.shape)
        normal = A.T @ weighted + RIDGE * sparse.eye_array(A.shape[1])
        residual = y - A @ np.atleast_1d(spsolve(normal.tocsc(), weighted.T @ np.nan_to_num(y)))
    return residual
