"""Lesson 13's detector: each number against what the rest of its row predicts, fold by fold."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import binom

from ...numerics.neighbours import RowIndex
from ...numerics.tails import Tail
from ...validation import Array
from .prediction import Curves, Lines
from .scales import LEEWAY, Codes, Scale, Smallness, is_fixed

FOLDS, ROUNDS = 5, 2
FIT_ROWS = 10_000  # the regressions see this many random rows, or more if there are many levels
WRONG = 3.5  # a cell this many standard errors from its expectation is set aside,
FAR = 8.0  # and so is one this many spreads from its column's median
TOSS_UP = 6.0  # two repairs whose gains in squared distance are this close are both named
MISFIT = 0.1  # no model is exact: this share of a spread, or of a larger deviation, is no miss
SMALL = 30  # rows: in a larger group, no one row matters

Flags = NDArray[np.bool_]
Models = Sequence[Lines | Curves]  # one for each fold, fitted to the other folds


class Judged(NamedTuple):
    """What is found of each cell, on its column's scale."""

    expected: Array
    error: Array
    culprit: Flags  # in a row that misfits, the cell whose repair explains the most
    unused: Flags  # a gap, or a culprit without a rival: it predicts no other cell


def cross_predict(models: Models, Z: Array, codes: Codes, fold: Codes) -> tuple[Array, Array]:
    """Each cell's expectation and standard error, from the fit that left out its row."""
    expected, error = np.empty_like(Z), np.empty_like(Z)
    for f in np.unique(fold):
        rows = fold == f
        expected[rows], error[rows] = models[f].expect(Z[rows], codes[rows])
    return expected, error


def judge(
    models: Models, lines: Models, trusted: Array, codes: Codes, fold: Codes, wrong: Array | float
) -> Judged:
    """Predict every cell. In a row that misfits, set the likeliest culprit aside and try again."""
    expected, error = cross_predict(models, trusted, codes, fold)
    culprit = np.zeros(trusted.shape, dtype=bool)

    rows = np.flatnonzero((np.abs(trusted - expected) > wrong * error).any(axis=1))
    suspect = trusted[rows]
    straight, straight_error = cross_predict(lines, suspect, codes[rows], fold[rows])
    gain = np.nan_to_num(((suspect - straight) / straight_error) ** 2, nan=-1)
    culprit[rows, gain.argmax(axis=1)] = True
    rival = gain > (0.99 * gain.max(axis=1, keepdims=True) - TOSS_UP).clip(min=WRONG**2)

    without = np.where(culprit[rows], np.nan, suspect)
    again = cross_predict(models, without, codes[rows], fold[rows])
    expected[rows] = np.where(rival, expected[rows], again[0])
    error[rows] = np.where(rival, error[rows], again[1])
    unused = np.isnan(trusted)
    unused[rows] |= culprit[rows] & (rival.sum(axis=1, keepdims=True) < 2)
    return Judged(expected, error, culprit, unused)


def worst_of_small_groups(sizes: Array, codes: Codes) -> Flags:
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


def far_levels(far: Flags, code: Codes, levels: int) -> Flags:
    """For each level and column: whether most cells are far, and more than chance would gather."""
    rows = np.bincount(code, minlength=levels)[:, None]
    count = np.column_stack([np.bincount(code[column], minlength=levels) for column in far.T])
    share = (far.sum(axis=0) - 1).clip(min=0) / len(far)  # among the rows other than a first one
    return (count > rows / 2) & (binom.sf(count - 2, rows - 1, share) < 0.01)


def groupings(codes: Codes, levels: list[int]) -> list[Codes]:
    """Ways to sort the rows: not at all, by each text, and by all texts with few levels at once."""
    coarse = pd.DataFrame(codes[:, np.square(levels) < 10 * len(codes)])
    together = pd.util.hash_pandas_object(coarse, index=False) if coarse.shape[1] else codes[:, :0]
    return [np.zeros(len(codes), dtype=int), *np.column_stack([codes, together]).T]


class Numbers:
    """The numeric columns of a table, given each other and the categories, in random order."""

    def __init__(
        self,
        X: Array,
        codes: Codes,
        levels: list[int],
        blanks: list[int],
        by: int | None,
        given: Flags,
    ) -> None:
        self._by, self.grouped = by, by is not None
        self.scales = [Scale(x, None if by is None else codes[:, by]) for x in X.T]
        self._smallness = [Smallness(x[:FIT_ROWS], codes[:FIT_ROWS], levels) for x in X.T]
        self._far_levels: list[Flags] = []
        far = self._far(X, self.standardize(X, codes), codes)[1] if levels else np.zeros(0, bool)
        self._far_levels = [far_levels(far, code, count) for code, count in zip(codes.T, levels)]

        sample = np.arange(len(X))[: max(FIT_ROWS, 20 * max(levels, default=0))]
        if levels:
            sample = small_groups_together(codes[sample, np.argmax(levels)])
        X, codes = X[sample], codes[sample]
        self._sample, groups = RowIndex(np.hstack([X, codes])), groupings(codes, levels)
        self._fixed = np.array([is_fixed(x, groups) for x in X.T])
        self._fit(X, codes, levels, blanks, given)

    def _fit(
        self, X: Array, codes: Codes, levels: list[int], blanks: list[int], given: Flags
    ) -> None:
        """Fit the lines, repair the cells that misfit, and fit again; then curves and tails."""
        Z, fold = self.standardize(X, codes), self._fold(X, codes)
        sound, training = np.where(self._far(X, Z, codes)[1], np.nan, Z), self._training(X, codes)
        repaired, guessed = np.nan_to_num(sound), np.zeros(X.shape[1])
        for _ in range(ROUNDS):
            self.lines = [
                Lines(repaired[t], codes[t], levels, guessed, given, blanks) for t in training
            ]
            tails = self._tails_of(X, codes, *cross_predict(self.lines, sound, codes, fold))
            wrong = np.minimum([tail.edge for tail in tails], WRONG)  # faults inflate the errors
            expected, _, culprit, _ = judge(self.lines, self.lines, sound, codes, fold, wrong)
            aside = np.isnan(sound) | culprit & worst_of_small_groups(np.abs(Z - expected), codes)
            repaired = np.where(aside, expected, Z)
            guessed = aside.mean(axis=0) * self.lines[0].noise
        trusted = np.where(aside, np.nan, Z)
        self._curves = [
            Curves(lines, sound[t], trusted[t], codes[t]) for lines, t in zip(self.lines, training)
        ]
        expected, error, *_ = judge(self._curves, self.lines, sound, codes, fold, WRONG)
        self._tails = self._tails_of(X, codes, expected, error)

    def _training(self, X: Array, codes: Codes) -> list[Flags]:
        """The rows that each fold's model is fitted to. A common row's copies may predict it."""
        first_copy = self._sample.find(np.hstack([X, codes]))
        fold = first_copy % FOLDS
        common = (np.bincount(first_copy)[first_copy] > 3) & ~np.isnan(X).any(axis=1)
        left_out = np.where(common, np.arange(len(X)) % FOLDS, fold)
        return [left_out != f if (left_out != f).any() else fold == f for f in range(FOLDS)]

    def _tails_of(self, X: Array, codes: Codes, expected: Array, error: Array) -> list[Tail]:
        """Each column's, with rounding undone at random, and without a value that it rests at."""
        step, tails = self._steps(expected, self._restore(expected, codes), codes), []
        rounding = step * np.random.default_rng(0).uniform(-0.5, 0.5, X.shape)
        unrounded = self.standardize(X, codes) + rounding
        U = (unrounded - expected) / np.hypot(error, step / np.sqrt(12))
        for scale, x, u in zip(self.scales, X.T, U.T):
            moved = ~np.isnan(x) & (x != scale.resting)
            tails.append(Tail(u[moved] - np.nanmedian(u) if moved.any() else np.ones(1), 0.1))
        return tails

    def standardize(self, X: Array, codes: Codes) -> Array:
        group = self._group(codes)
        return np.column_stack([s.standardize(x, group) for s, x in zip(self.scales, X.T)])

    def expected(self, X: Array, codes: Codes) -> Array:
        """The value that the rest of its row predicts for each cell."""
        return self._restore(self.judged(X, codes).expected, codes)

    def judged(self, X: Array, codes: Codes) -> Judged:
        Z = self.standardize(X, codes)
        return self._judged(X, Z, codes, self._far(X, Z, codes)[1])

    def surprise(self, X: Array, codes: Codes) -> Array:
        """Each cell's surprise: by its residual, its order of magnitude, or its isolation."""
        Z = self.standardize(X, codes)
        gross, far = self._far(X, Z, codes)
        expected, error, *_ = self._judged(X, Z, codes, far)

        # A cell is not short of what no cell could hold. And a recorded 4 stands for anything
        # from 3.5 to 4.5, so the miss counts from the nearer end.
        values = self._restore(expected, codes)
        lowest, highest = np.transpose([scale.ends for scale in self.scales])
        at_end = (values == lowest) | (values == highest)
        possible = np.where(at_end, self.standardize(values, codes), expected)
        step = self._steps(expected, values, codes)
        miss = np.minimum(np.abs(Z - expected), np.abs(Z - possible)) - step / 2
        U = miss.clip(min=0) / np.hypot(error, step / np.sqrt(12))
        misfit = np.column_stack([tail(u) for tail, u in zip(self._tails, U.T)])

        # A lorry among cars is isolated too, but its row predicts most of its weight.
        group, unexplained = self._group(codes), np.abs(Z - expected) > np.abs(Z) / 2
        isolation = np.column_stack([s.isolation(x, group) for s, x in zip(self.scales, X.T)])
        return np.maximum.reduce([misfit, gross, isolation * unexplained])

    def _judged(self, X: Array, Z: Array, codes: Codes, far: Flags) -> Judged:
        sound = np.where(far, np.nan, Z)
        return judge(self._curves, self.lines, sound, codes, self._fold(X, codes), WRONG)

    def _restore(self, Z: Array, codes: Codes) -> Array:
        return np.column_stack([s.restore(z, self._group(codes)) for s, z in zip(self.scales, Z.T)])

    def _steps(self, Z: Array, X: Array, codes: Codes) -> Array:
        """The width of what each value stands for: its rounding, or a fixed value's leeway."""
        half = np.maximum([scale.step / 2 for scale in self.scales], LEEWAY * self._fixed * abs(X))
        width = self.standardize(X + half, codes) - self.standardize(X - half, codes)
        return np.maximum(width, MISFIT * np.sqrt(1 + Z**2))

    def _far(self, X: Array, Z: Array, codes: Codes) -> tuple[Array, Flags]:
        """The surprise of each cell's order of magnitude, and whether it is too far out to use.

        Neither applies to a cell whose whole group is far out, as the one long route is.
        """
        group = self._group(codes)
        gross = np.column_stack([scale.grossness(x, group) for scale, x in zip(self.scales, X.T)])
        small = np.column_stack([each(x, codes) for each, x in zip(self._smallness, X.T)])
        gross = np.maximum(gross, small)
        far = (gross > 0) | (np.abs(Z) > FAR)
        for far_level, code in zip(self._far_levels, codes.T):
            far &= ~far_level[code]
        return gross * far, far

    def _group(self, codes: Codes) -> Codes | int:
        return 0 if self._by is None else codes[:, self._by]

    def _fold(self, X: Array, codes: Codes) -> Codes:
        """A fitted row is judged by the fit that left it out, and a new row by the last."""
        return self._sample.find(np.hstack([X, codes])) % FOLDS
