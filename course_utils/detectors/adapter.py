"""A door for the outlier detectors of scikit-learn and PyOD."""

import warnings
from typing import Any, Literal

import numpy as np
from sklearn.base import clone
from sklearn.neighbors import LocalOutlierFactor, NearestNeighbors
from sklearn.pipeline import Pipeline

from ..numerics.neighbours import RowIndex
from ..progress import progress
from ..validation import Array, Table, require, require_count
from .base import Detector, share_out

NEIGHBOURS = LocalOutlierFactor, NearestNeighbors
MOST_REPAIRED = 10_000  # in a larger table, only about so many of the strangest rows are repaired


def as_detector(estimator: Any, max_rows: int | None = None) -> Detector:
    """A detector of scikit-learn or PyOD, or a pipeline that ends in one, under our contract.

    Higher is stranger, and it has `training_scores_`, `is_anomaly` and `explain`. It gets the rows
    unscaled, so put a scaler before one that measures distances. Ours are returned as they are.
    `NearestNeighbors` scores a row by the distance to the last of its neighbours.

    Args:
        estimator: The detector. It is copied, not changed.
        max_rows: Fit a larger table to this many random rows, with a warning, and score them all.

    >>> X = np.random.default_rng(0).normal(size=(100, 3))
    >>> X[7, 2] = 9
    >>> lof = as_detector(LocalOutlierFactor()).fit(X)
    >>> int(lof.training_scores_.argmax()), int(lof.explain(X).loc[7].idxmax())
    (7, 2)
    """
    if isinstance(estimator, Detector):
        return estimator
    last = last_step(estimator)
    valid = is_pyod(last) or isinstance(last, NEIGHBOURS) or hasattr(last, "score_samples")
    allowed = "an outlier detector, such as PCADetector() or IsolationForest()"
    require(valid and not isinstance(last, type), "detector", allowed, estimator)
    return Adapted(estimator, max_rows)


class Adapted(Detector):
    """What `as_detector` returns. The fitted copy of the estimator is `estimator_`.

    A fitted row keeps the score that the estimator gave it while fitting, if it gave one, and so
    is not its own neighbour. `explain` puts one column at a time back to its median, and blames it
    by how far the score falls. With no formula to give a bound, `least_score_` is the least
    training score; a new row below that has no blame to share.

    A row's score never depends on its batch. An estimator whose scores would, such as PyOD's ECOD,
    is asked about one new row at a time. One that cannot score a lone row, such as COF, is refused
    as soon as a new row is to be scored.
    """

    def __init__(
        self, estimator: Any, max_rows: int | None = None, contamination: float = 0.1
    ) -> None:
        self.estimator = estimator
        self.max_rows = max_rows
        self.contamination = contamination

    def _fit_rows(self, X: Array) -> None:
        rows = self._sample(X)
        self.estimator_ = clone(self.estimator)
        last = last_step(self.estimator_)
        if isinstance(last, LocalOutlierFactor):
            last.set_params(novelty=True)  # or it refuses to score new rows
        if isinstance(last, NEIGHBOURS):
            last.set_params(n_neighbors=min(last.n_neighbors, len(rows) - 1))
        self.estimator_.fit(self._given(rows))
        self._fitted_rows, self._fitted_scores = RowIndex(rows), self._scores_from_fitting(rows)
        self._median, self._deviation = np.median(rows, axis=0), rows.std(axis=0)
        self.least_score_ = float(self._fitted_scores.min())
        self._new_rows = self._try_batches(rows)
        repaired = MOST_REPAIRED if self._new_rows == "together" else MOST_REPAIRED / 200
        self._worth_repairing = np.quantile(self._fitted_scores, max(0, 1 - repaired / len(X)))

    def _try_batches(self, rows: Array) -> Literal["together", "alone", "never"]:
        """How the estimator can be asked about new rows, judging by three that we make up."""
        probes = self._median + np.outer([0.3, 2, -5], self._deviation)
        probes[0] = rows[0]
        try:
            with warnings.catch_warnings(action="ignore"):
                alone, together = self._ask_singly(probes), self._ask(probes)
        except (ValueError, LookupError, ArithmeticError, NotImplementedError):
            return "never" if is_pyod(last_step(self.estimator_)) else "together"
        if np.allclose(alone, together, rtol=1e-6, atol=1e-12):
            return "together"
        return "alone" if np.ptp(alone) > 0 else "never"

    def _sample(self, X: Array) -> Array:
        if self.max_rows is not None:
            require_count("max_rows", self.max_rows, least=2)
        if self.max_rows is None or len(X) <= self.max_rows:
            return X
        name = type(last_step(self.estimator)).__name__
        message = f"{name} is fitted to {self.max_rows:,} random rows of the {len(X):,}."
        warnings.warn(f"{message} Every row is scored.", stacklevel=5)
        return X[np.random.default_rng(0).permutation(len(X))[: self.max_rows]]

    def _given(self, X: Array) -> Table:
        """A pipeline may pick its columns by name, so it gets the names."""
        return self._named(X) if isinstance(self.estimator_, Pipeline) else X

    def _scores_from_fitting(self, X: Array) -> Array:
        last = last_step(self.estimator_)
        if isinstance(last, LocalOutlierFactor):
            return -last.negative_outlier_factor_
        if isinstance(last, NearestNeighbors):
            return last.kneighbors()[0][:, -1]
        return finite(last.decision_scores_) if is_pyod(last) else self._ask(X)

    def _ask(self, X: Array) -> Array:
        """The estimator's scores for new rows. PyOD counts as we do, and scikit-learn does not."""
        last = last_step(self.estimator_)
        if isinstance(last, NearestNeighbors):
            return last.kneighbors(transformed(self.estimator_, self._given(X)))[0][:, -1]
        if is_pyod(last):
            return finite(self.estimator_.decision_function(self._given(X)))
        return finite(-self.estimator_.score_samples(self._given(X)))

    def _ask_singly(self, X: Array) -> Array:
        return np.concatenate([self._ask(row[None]) for row in progress(list(X), "Scoring")])

    def _score_new(self, X: Array) -> Array:
        if self._new_rows == "never":
            raise ValueError(
                f"{type(last_step(self.estimator)).__name__} scores a row only against the others "
                "of its batch, so it cannot score or explain a new row. Choose another detector."
            )
        return self._ask(X) if self._new_rows == "together" else self._ask_singly(X)

    def _score_rows(self, X: Array) -> Array:
        place = self._fitted_rows.find(X)
        scores = self._fitted_scores[place]
        if (new := place < 0).any():
            scores[new] = self._score_new(X[new])
        return scores

    def _explain_rows(self, X: Array) -> Array:
        scores, falls = self._score_rows(X), np.zeros(X.shape)
        strange = scores >= self._worth_repairing
        for j, median in enumerate(self._median):
            repaired = X[strange]
            repaired[:, j] = median
            falls[strange, j] = (scores[strange] - self._score_rows(repaired)).clip(min=0)
        stuck = ~falls.any(axis=1)  # no one repair helps, so blame whatever is far from usual
        deviation = np.where(self._deviation, self._deviation, 1)
        falls[stuck] = ((X[stuck] - self._median) / deviation) ** 2
        return share_out(scores - self.least_score_, falls)

    def _block_rows(self) -> int:
        return 2**62  # one block: not every estimator can be called from two threads


def last_step(estimator: Any) -> Any:
    """The detector at the end of a pipeline, or the estimator itself."""
    return last_step(estimator[-1]) if isinstance(estimator, Pipeline) else estimator


def transformed(estimator: Any, X: Table) -> Table:
    """The rows as the detector at the end of a pipeline gets them."""
    if not isinstance(estimator, Pipeline):
        return X
    return transformed(estimator[-1], estimator[:-1].transform(X) if len(estimator) > 1 else X)


def is_pyod(estimator: Any) -> bool:
    """Whether an estimator descends from PyOD's, which we can tell without importing it."""
    return any(kind.__module__.startswith("pyod.") for kind in type(estimator).__mro__)


def finite(scores: Array) -> Array:
    """Scores with any infinity made merely huge, so that they can be subtracted."""
    if np.isnan(scores).any():
        raise ValueError(f"the detector gave row {np.isnan(scores).argmax()} a score of NaN.")
    return np.clip(scores, -1e300, 1e300).astype(float)
