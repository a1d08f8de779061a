"""The default detector: trimming, bagging, whitening and neighbours, combined (lesson 10)."""

import numpy as np

from ..numerics.linalg import ROUND_OFF, symmetric_power
from ..numerics.neighbours import Subsamples
from ..numerics.robust import reach, spread
from ..validation import Array, require_count
from .base import Detector, share_out
from .retrained import lowest

FIT_ROWS = 4096  # the members are fitted to at most this many random rows
COARSE, FINE = 16, 64  # rows per subsample
CORE, BULK = 0.5, 0.9  # the shares of the rows that trimming keeps
SHRINKAGE = 0.3  # how far the covariance is moved towards a round one
GROSS, GROSS_WEIGHT = 5, 10  # beyond so many of its column's reaches, a value adds so much per log


class EnsembleDetector(Detector):
    """Score a row by the maximum of two members, each a bagged distance to sampled rows.

    The *core* member divides each column by its range, and samples 16 rows at a time from the
    most ordinary half. A cluster of anomalies is far from that half, so no sample holds one of it.

    The *pattern* member takes the arcsinh of each value, whitens with the shrunken covariance of
    the most ordinary nine tenths, and samples 64 of those at a time. It notices a row that lies
    in a gap or breaks a correlation.

    Each member's log distance is measured from its median, in mean absolute deviations, and the
    score is the larger of the two. Both members reduce a single huge value, so one that lies
    over five times as far out as its column ordinarily reaches adds to the score by itself.

    Args:
        n_estimators: The number of subsamples in each member.
        random_state: The seed of the subsamples.
        contamination: The share of the fitted rows that `is_anomaly` flags.

    >>> X = np.random.default_rng(0).normal(size=(300, 3))
    >>> X[:20] += 6  # clustered anomalies
    >>> sorted(EnsembleDetector().fit(X).training_scores_.argsort()[-20:]) == list(range(20))
    True
    """

    def __init__(
        self, n_estimators: int = 50, random_state: int | None = 0, contamination: float = 0.1
    ) -> None:
        self.n_estimators = n_estimators
        self.random_state = random_state
        self.contamination = contamination

    def _standardize(self, X: Array) -> Array:
        """The members scale for themselves. One absurd value would ruin a mean and deviation."""
        return X if self.varying_.all() else X[:, self.varying_]

    def _fit(self, Z: Array) -> None:
        require_count("n_estimators", self.n_estimators)
        rng = np.random.default_rng(self.random_state)
        sample = Z[rng.permutation(len(Z))[:FIT_ROWS]]
        self._median, self._range = np.median(sample, axis=0), np.ptp(Z, axis=0)
        self._spread = np.array([spread(z - m, power=1) for z, m in zip(Z.T, self._median)])
        self._reach = np.array([reach(z - m) for z, m in zip(Z.T, self._median)])

        transformed = self._transform(sample)
        bulk = lowest(self._trimmed(transformed, rng).distances(transformed), BULK)
        self._whiten = whitener(transformed[bulk])
        ranged, whitened = self._views(sample)
        fine = Subsamples(whitened[bulk], FINE, self.n_estimators, rng)
        self._members = self._trimmed(ranged, rng), fine

        self._normalized = LogScale(self._distances(sample))
        self.least_score_ = float(self._normalized(np.zeros(2)).max())

    def _trimmed(self, rows: Array, rng: np.random.Generator) -> Subsamples:
        """Coarse subsamples of the core: the half nearest the median, retrained once."""
        central = lowest(np.vecdot(rows, rows), CORE)
        first = Subsamples(rows[central], COARSE, self.n_estimators, rng)
        core = lowest(first.distances(rows), CORE)
        return Subsamples(rows[core], COARSE, self.n_estimators, rng)

    def _transform(self, Z: Array) -> Array:
        return np.arcsinh((Z - self._median) / self._spread)

    def _views(self, Z: Array) -> tuple[Array, Array]:
        return (Z - self._median) / self._range, self._transform(Z) @ self._whiten

    def _distances(self, Z: Array) -> Array:
        return np.column_stack([m.distances(v) for m, v in zip(self._members, self._views(Z))])

    def _gross_errors(self, Z: Array) -> Array:
        in_reaches = np.abs(Z - self._median) / self._reach
        return GROSS_WEIGHT * np.log((in_reaches / GROSS).clip(min=1))

    def _score(self, Z: Array) -> Array:
        return self._normalized(self._distances(Z)).max(axis=1) + self._gross_errors(Z).sum(axis=1)

    def _explain(self, Z: Array) -> Array:
        """Blame each column by its squared offset from the higher member's nearest rows."""
        normalized, offsets = self._normalized(self._distances(Z)), np.empty(Z.shape)
        for i, (member, view) in enumerate(zip(self._members, self._views(Z))):
            if (rows := normalized.argmax(axis=1) == i).any():
                offsets[rows] = member.squared_offsets(view[rows])
        parts = share_out(normalized.max(axis=1) - self.least_score_, offsets)
        return parts + self._gross_errors(Z)

    def _block_rows(self) -> int:
        return min(super()._block_rows(), 1024)


class LogScale:
    """Measures a member's log distances from their median, in mean absolute deviations."""

    def __init__(self, distances: Array) -> None:
        self._floor = 0.01 * distances.mean(axis=0) + ROUND_OFF  # copies are at distance zero
        logs = np.log(distances + self._floor)
        self._usual = np.median(logs, axis=0)
        self._deviation = np.abs(logs - self._usual).mean(axis=0).clip(min=1e-3)

    def __call__(self, distances: Array) -> Array:
        return (np.log(distances + self._floor) - self._usual) / self._deviation


def whitener(rows: Array) -> Array:
    """Σ^(-1/2), for a covariance Σ of the rows that is shrunk towards a round one."""
    sigma = np.atleast_2d(np.cov(rows.T))
    round_one = np.eye(len(sigma)) * max(np.trace(sigma) / len(sigma), ROUND_OFF)
    return symmetric_power((1 - SHRINKAGE) * sigma + SHRINKAGE * round_one, -0.5)
