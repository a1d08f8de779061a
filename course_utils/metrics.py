"""Judge scores against labels: 1 for an anomaly, 0 for a normal row."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.metrics import average_precision_score, confusion_matrix, roc_auc_score


def hits(y: ArrayLike, scores: ArrayLike, n: int | None = None) -> int:
    """The true anomalies among the `n` highest scores.

    By default `n` is the number of true anomalies. Of rows that tie, the earlier goes first.

    >>> hits([0, 1, 0, 1], [0.1, 0.9, 0.8, 0.3])
    1
    """
    labels, flagged = _flag(y, scores, n)
    return int(labels[flagged].sum())


def confusion_table(y: ArrayLike, scores: ArrayLike, n: int | None = None) -> pd.DataFrame:
    """Count right and wrong decisions when the `n` highest scores are flagged, as in `hits`."""
    counts = confusion_matrix(*_flag(y, scores, n), labels=[False, True])
    return pd.DataFrame(counts, index=["normal", "anomaly"], columns=["passed", "flagged"])


def compare(y: ArrayLike, scores: Mapping[str, ArrayLike]) -> pd.DataFrame:
    """Hits, ROC AUC and average precision (to four decimals) for each named set of scores.

    >>> compare([0, 1, 0, 1], {"mine": [0.1, 0.9, 0.8, 0.3]})
          hits   AUC  average precision
    mine     1  0.75             0.8333
    """
    if len(np.unique(np.asarray(y))) < 2:
        raise ValueError("y must hold both anomalies (1) and normal rows (0).")
    rows = [
        (hits(y, s), roc_auc_score(y, s), average_precision_score(y, s)) for s in scores.values()
    ]
    columns = ["hits", "AUC", "average precision"]
    return pd.DataFrame(rows, index=list(scores), columns=columns).round(4)


def _flag(
    y: ArrayLike, scores: ArrayLike, n: int | None
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    labels, values = np.asarray(y), np.asarray(scores, dtype=float)
    if labels.ndim != 1 or labels.shape != values.shape:
        raise ValueError(f"y has shape {labels.shape} and scores {values.shape}: give one per row.")
    if not np.isin(labels, [0, 1]).all():
        raise ValueError("y must be 1 for an anomaly and 0 for a normal row, and nothing else.")
    if np.isnan(values).any():
        raise ValueError(f"the score of row {np.isnan(values).argmax()} is NaN.")
    n = int(labels.sum()) if n is None else n
    if not (isinstance(n, int | np.integer) and 0 <= n <= len(labels)):
        raise ValueError(f"n must be a whole number from 0 to {len(labels)}; got {n!r}.")
    return labels == 1, (-values).argsort(kind="stable").argsort() < n
