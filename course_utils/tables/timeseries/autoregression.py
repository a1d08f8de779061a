"""Each residual forecast from those before it. What is left is the innovation (lesson 21)."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from ...validation import Array
from .panel import Codes, Flags, Panel
from .regression import cauchy_weights

ROWS_PER_LAG = 15
WILD = 4  # spreads: a residual beyond this teaches the autoregression nothing
STEADY = 40  # Dickey and Fuller's test rejects a unit root if N (1 - persistence) is above this


def lags(panel: Panel, period: Codes) -> Codes:
    """For each row (across): the three rows before, and those around one and two periods ago."""
    found = [np.where(panel.length >= k * ROWS_PER_LAG, panel.lag(k), -1) for k in (1, 2, 3)]
    stride = 4 * (np.abs(panel.slot).max() + 1)
    slots = panel.piece * stride + panel.slot
    for back in (period, 2 * period) if (period > 3).any() else ():
        row = np.searchsorted(slots, slots - back)
        exists = (slots[row] == slots - back) & (period > 3) & (panel.span > 3 * back)
        exists &= row < panel.lag(3)
        found += [np.where(exists, row, -1), np.where(exists, panel.lag(1)[row], -1)]
    return np.array(found)


@dataclass(frozen=True)
class Autoregression:
    """The filter e = r - φ₁r₋₁ - φ₂r₋₂ - …, with a row for each lag and a column for each row."""

    lags: Codes
    phi: Array
    unforeseen: Array  # the variance that a forecast lacks where its lags are missing or stale
    persistence: Array  # the sum of the AR coefficients, which is 1 for a random walk
    wanders: Flags
    tamed: Array  # the residuals, with each wild one replaced by the one before

    def forecast(self, r: Array) -> Array:
        return (self.phi * np.append(np.nan_to_num(r), 0)[self.lags]).sum(axis=0)

    def send_back(self, values: Array) -> Array:
        """For each row, the sum of `values` over the later rows that have it as a lag."""
        sums = np.bincount(self.lags.ravel() + 1, values.ravel(), values.shape[1] + 1)
        return sums[1:].astype(float)


def autoregression(panel: Panel, r: Array, lags: Codes, width: Array) -> Autoregression:
    """A robust fit for each series, by its normal equations."""
    spread = panel.spread(r, width)
    past = np.append(r, np.nan)[lags]
    missing, past = np.isnan(past), np.nan_to_num(past / spread)
    now = np.nan_to_num(r / spread)
    tamed = pd.Series(r).where(np.abs(now) < WILD).groupby(panel.piece).ffill().fillna(0).to_numpy()
    tame = panel.known & (np.abs(r / spread) < WILD) & (np.abs(past) < WILD).all(axis=0)
    own = pd.factorize(panel.series)[0]
    columns, edges = np.vstack([past, now]), np.flatnonzero(np.diff(own, prepend=-1, append=-1))

    weights = tame * 1.0
    for _ in range(2):
        weighted = past * weights
        sums = np.array([weighted[:, a:b] @ columns[:, a:b].T for a, b in pairwise(edges)])
        gram = sums[..., :-1] + 1e-6 * np.eye(len(lags))
        phi = np.linalg.solve(gram, sums[..., -1:])[..., 0].T.repeat(np.diff(edges), axis=1)
        error = now - np.einsum("kn,kn->n", phi, past)
        counted, weights = weights, tame * cauchy_weights(error, panel.spread(error) + 1e-9)

    # Where a unit root cannot be rejected, it is taken as true, so that no level is expected back.
    wanders = (1 - phi.sum(axis=0)) < np.minimum(STEADY / panel.length, 0.2)
    phi[0] += wanders * (1 - phi.sum(axis=0))

    rows, unforeseen = np.flatnonzero((missing & (phi != 0)).any(axis=0)), np.zeros(len(r))
    lost = (phi * missing)[:, rows]
    unforeseen[rows] = np.einsum("in,nij,jn->n", lost, gram[own[rows]], lost)
    unforeseen *= spread**2 / panel.total(counted).clip(min=1)
    unforeseen += drift(panel, r, (phi * ~missing)[:3], np.where(wanders, np.inf, 2 * spread**2))
    return Autoregression(lags, phi * ~missing, unforeseen, phi.sum(axis=0), wanders, tamed)


def drift(panel: Panel, r: Array, phi: Array, most: Array) -> Array | float:
    """The variance that a forecast gains where its short lags lie before a gap.

    The residual walks on unseen, so its variance grows with each missed reading, up to `most`.
    """
    if panel.missed is None or not panel.missed.any():
        return 0.0
    rate = np.fmax(*(panel.spread(r - np.append(r, np.nan)[panel.lag(k)]) ** 2 / k for k in (1, 8)))
    variance, found = np.fmin(rate * panel.missed, most), np.zeros(len(r))
    for k in range(len(phi)):  # a gap k rows ago is crossed by every longer lag
        found += phi[k:].sum(axis=0) ** 2 * np.append(variance, 0)[panel.lag(k)]
    return np.nan_to_num(found)
