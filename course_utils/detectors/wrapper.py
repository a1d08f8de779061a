"""What detectors built around another detector share."""

from typing import Any

import pandas as pd
from sklearn.base import clone
from sklearn.utils.metaestimators import available_if

from ..validation import Array, Table
from .adapter import Adapted, as_detector
from .mixed import MixedDetector, takes_gaps


class Wrapper(MixedDetector):
    """Hands rows, unscaled, to a fitted copy of the `detector` argument.

    That may be one of ours, or anything that `as_detector` takes.
    """

    detector: Any

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = takes_gaps(self.detector)
        return tags

    @available_if(lambda self: hasattr(getattr(self, "_inner", self.detector), "expected"))
    def expected(self, X: Table) -> pd.DataFrame:
        """What the fitted copy expects of each cell."""
        rows = self._named(self._validate(X))
        expected = self._inner.expected(rows)
        return expected.set_axis(X.index)[X.columns] if isinstance(X, pd.DataFrame) else expected

    @property
    def predictors_(self) -> dict[object, list[object]]:
        """The columns from which the fitted copy predicts each, if it does."""
        return getattr(self._inner, "predictors_", {})

    @property
    def detector_(self) -> Any:
        """The fitted copy."""
        return self._inner.estimator_ if self._foreign else self._inner

    def _fit_copy(self, X: Array) -> None:
        self._inner = clone(as_detector(self.detector)).fit(self._named(X))
        self._foreign = isinstance(self._inner, Adapted) and not isinstance(self.detector, Adapted)
        self.least_score_ = self._inner.least_score_

    def _score_rows(self, X: Array) -> Array:
        return self._inner.anomaly_score(self._named(X))

    def _explain_rows(self, X: Array) -> Array:
        return self._inner.explain(self._named(X)).to_numpy()

    def _block_rows(self) -> int:
        return 2**62  # the inner detector cuts its own blocks
