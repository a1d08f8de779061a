"""Lesson 13's detector: each number against what the rest of its row predicts, fold by fold."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...numerics.neighbours import RowIndex
from ...numerics.robust import Tail
from ...validation import Array
from .prediction import Curves, Lines
from .scales import Codes, Scale

FOLDS = 5
FIT_ROWS = 10_000  # the regressions see this many random rows, or more if there are many levels
WRONG = 3.5  # a cell this many standard errors from its expectation is set aside,
FAR = 8.0  # and so is one this many deviations from its column's median
TOSS_UP = 6.0  # two repairs whose gains in squared distance are this close are both named
SMALL = 30  # rows: in a larger group, no one row matters

Models = Sequence[Lines | Curves]  # one for each fold, fitted to the other folds


class Judged(NamedTuple):
    """What is found of each cell, on its column's scale."""

    expected: Array
    error: Array
    far: NDArray[np.bool_]  # the gaps, and the cells too extreme to predict from
    culprit: NDArray[np.bool_]  # in a row that misfits, the cell whose repair explains the most


def cross_predict(models: Models, Z: Array, codes: Codes, fold: Codes) -> tuple[Array, Array]:
    """Each cell's expectation and standard error, from the fit that left out its row."""
    expected, error = np.empty_like(Z), np.empty_like(Z)
    for f in np.unique(fold):
        rows = fold == f
        expected[rows], error[rows] = models[f].expect(Z[rows], codes[rows])
    return expected, error


def judge(models: Models, lines: Models, Z: Array, codes: Codes, fold: Codes) -> Judged:
    """Predict every cell. In a row that misfits, set the likeliest culprit aside and try again."""
    far, culprit = ~(np.abs(Z) < FAR), np.zeros(Z.shape, dtype=bool)
    trusted = np.where(far, np.nan, Z)
    expected, error = cross_predict(models, trusted, codes, fold)

    rows = np.flatnonzero((np.abs(trusted - expected) > WRONG * error).any(axis=1))
    suspect = trusted[rows]
    straight, straight_error = cross_predict(lines, suspect, codes[rows], fold[rows])
    gain = np.nan_to_num(((suspect - straight) / straight_error) ** 2, nan=-1)
    culprit[rows, gain.argmax(axis=1)] = True
    rival = gain > (0.99 * gain.max(axis=1, keepdims=True) - TOSS_UP).clip(min=WRONG**2)

    without = np.where(culprit[rows], np.nan, suspect)
    again = cross_predict(models, without, codes[rows], fold[rows])
    expected[rows] = np.where(rival, expected[rows], again[0])
    error[rows] = np.where(rival, error[rows], again[1])
    return Judged(expected, error, far, culprit)


def worst_of_small_groups(sizes: Array, codes: Codes) -> NDArray[np.bool_]:
    """False for a cell that may misfit only because a worse one has dragged its group's mean.

    Of two rows, nobody can say which is the worse. Repairing each from the other would hide both.
    """
    worst = np.ones(sizes.shape, dtype=bool)
    for code in codes.T:
        largest = pd.DataFrame(sizes).groupby(code).transform("max").to_numpy()
        rows = np.bincount(code)[code, None]
        worst &= (rows > SMALL) | ~(sizes < 0.7 * largest) & (rows != 2)
    return worst


def small_groups_together(code: Codes) -> Codes:
    """An order in which to deal rows to the folds, so that none gets the whole of a small group."""
    small = np.bincount(code)[code] <= SMALL
    return np.argsort(np.where(small, code, -1), kind="stable")


class Numbers:
    """The numeric columns of a table, given each other and the categories."""

    def __init__(
        self, X: Array, codes: Codes, levels: list[int], by: int | None, rng: np.random.Generator
    ) -> None:
        self._by, self.grouped = by, by is not None
        self.scales = [Scale(x, None if by is None else codes[:, by]) for x in X.T]
        sample = rng.permutation(len(X))[: max(FIT_ROWS, 20 * max(levels, default=0))]
        if levels:
            sample = sample[small_groups_together(codes[sample, np.argmax(levels)])]
        X, codes = X[sample], codes[sample]
        self._sample = RowIndex(np.hstack([X, codes]))
        Z, fold = self.standardize(X, codes), self._fold(X, codes)
        first_copy = self._sample.find(np.hstack([X, codes]))
        common = np.bincount(first_copy)[first_copy] > 3  # such a row's copies may predict it
        common &= ~np.isnan(X).any(axis=1)
        left_out = np.where(common, np.arange(len(X)) % FOLDS, fold)
        training = [left_out != f if (left_out != f).any() else fold == f for f in range(FOLDS)]

        repaired, guessed_variance = np.nan_to_num(Z).clip(-FAR, FAR), np.zeros(X.shape[1])
        for _ in range(2):  # fit, repair the cells that misfit, and fit again
            self.lines = [Lines(repaired[t], codes[t], levels, guessed_variance) for t in training]
            expected, error, far, culprit = judge(self.lines, self.lines, Z, codes, fold)
            worst = worst_of_small_groups(np.abs(Z - expected), codes)
            aside = np.isnan(Z) | (far | culprit) & worst
            repaired = np.where(aside, expected, Z).clip(-FAR, FAR)
            guessed_variance = aside.mean(axis=0) * self.lines[0].noise
        trusted = np.where(aside, np.nan, Z)
        self._curves = [
            Curves(lines, Z[t], trusted[t], codes[t]) for lines, t in zip(self.lines, training)
        ]

        expected, error, *_ = judge(self._curves, self.lines, Z, codes, fold)
        self._tails = []
        for scale, x, u in zip(self.scales, X.T, ((Z - expected) / error).T):
            moved = ~np.isnan(x) & (x != scale.resting)  # a column of mostly zeros is its others
            self._tails.append(Tail(u[moved] if moved.any() else np.ones(1)))

    def standardize(self, X: Array, codes: Codes) -> Array:
        group = self._group(codes)
        return np.column_stack([s.standardize(x, group) for s, x in zip(self.scales, X.T)])

    def surprise(self, X: Array, codes: Codes) -> tuple[Array, Array]:
        """Each cell's surprise, and the value that was expected there."""
        Z, fold = self.standardize(X, codes), self._fold(X, codes)
        expected, error, far, culprit = judge(self._curves, self.lines, Z, codes, fold)

        # A recorded 4 stands for anything from 3.5 to 4.5, so the miss counts from the nearer end.
        half_step = np.array([scale.step / 2 for scale in self.scales])
        low, high = (self.standardize(X + sign * half_step, codes) for sign in (-1, 1))
        u = (expected.clip(low, high) - expected) / np.hypot(error, (high - low) / np.sqrt(12))
        surprise = np.column_stack([tail(column) for tail, column in zip(self._tails, u.T)])
        absurd = np.column_stack([scale.is_absurd(x) for scale, x in zip(self.scales, X.T)])
        surprise = np.maximum(surprise, FAR * absurd)  # however few the rows that vouch for it
        worst = (surprise * ~far).max(axis=1, keepdims=True)
        surprise = np.where(culprit, 1.01 * worst, surprise)  # it answers for the whole misfit

        values = [s.restore(z, self._group(codes)) for s, z in zip(self.scales, expected.T)]
        return surprise, np.column_stack(values)

    def _group(self, codes: Codes) -> Codes | int:
        return 0 if self._by is None else codes[:, self._by]

    def _fold(self, X: Array, codes: Codes) -> Codes:
        """A fitted row is judged by the fit that left it out, and a new row by the last."""
        return self._sample.find(np.hstack([X, codes])) % FOLDS
