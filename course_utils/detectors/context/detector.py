"""Each cell against what the rest of its row predicts (lesson 13)."""

import numpy as np
import pandas as pd

from ...numerics.tails import LEAST_SURPRISE
from ...validation import Array, Table, require
from ..base import share_out
from ..mixed import MixedDetector
from .categories import Categories
from .formulas import find_formulas
from .numbers import Numbers
from .scales import rounded


def shuffled(X: Array, seed: int | None) -> Array:
    """The rows in a random order that depends neither on the order nor the units they came in."""
    low, span = np.fmin.reduce(X), np.fmax.reduce(X) - np.fmin.reduce(X)
    projection = np.zeros(len(X))  # onto a direction in which different rows do not tie
    for weight, j in enumerate(np.flatnonzero(span > 0), start=1):
        projection += np.sin(weight) * np.nan_to_num((X[:, j] - low[j]) / span[j], nan=-1)
    return X[projection.argsort()[np.random.default_rng(seed).permutation(len(X))]]


class ContextDetector(MixedDetector):
    """Score a row by the surprise of its worst cell, given the rest of the row.

    It takes a DataFrame with text columns and gaps. A score of 3 means that chance gives about one
    row in 10³ a cell as far out.

    - **Numbers** are put on a logarithmic scale if that lessens their skew, and regressed on the
      categories and the other numbers. Each row is judged by a fit that left out its fifth of the
      rows. Gaps predict nothing, and are not scored. A row that is extreme and consistent scores
      low, until it is far outside its columns' range. Each column's tail is fitted by the
      forward search, so that faults do not hide each other.
    - **A formula** that holds in nearly all rows, such as total = quantity × price, must hold.
    - **A text** is surprising if it is rare, and more so if it looks misspelt, or differs from
      what another text column nearly always settles.

    Args:
        random_state: The seed of the folds.
        contamination: The share of the fitted rows that `is_anomaly` flags.
        by: A text column of groups, within each of which the numbers are standardized.
        given: Numeric columns, such as a date, that predict the others and are themselves checked
            only for gross errors.

    Attributes:
        predictors_: For each column, the columns that most shape its prediction.
        formulas_: For each column that is computed from others, the formula as text.

    >>> flow = np.random.default_rng(0).uniform(80, 150, size=200)
    >>> pumps = pd.DataFrame({"flow": flow, "power": (flow / 10).round()})
    >>> pumps.loc[7] = 90, 30
    >>> context = ContextDetector().fit(pumps)
    >>> int(context.training_scores_.argmax()), round(context.expected(pumps).power[7])
    (7, 9)
    """

    _eager_rows = 100_000

    def __init__(
        self,
        random_state: int | None = 0,
        contamination: float = 0.1,
        by: object = None,
        given: tuple = (),
    ) -> None:
        self.random_state = random_state
        self.contamination = contamination
        self.by = by
        self.given = given

    def expected(self, X: Table) -> pd.DataFrame:
        """What the rest of its row predicts for each cell or gap: a value that it could hold.

        A text comes back as it is, unless it has a likely right value.
        """
        return self._expected(X)

    def set_aside(self, X: Table) -> pd.DataFrame:
        """Which numbers are missing or too doubtful to predict the rest of their row."""
        if not (self.varying_.any() and self._free.any()):
            return pd.DataFrame(index=range(len(X)))
        numbers, codes = self._split(self._standardize(self._validate(X)))
        unused = self._numbers.judged(numbers[:, self._free], codes).unused
        return pd.DataFrame(unused, columns=self._names[~self._is_text][self._free])

    def holds(self, X: Table) -> pd.DataFrame:
        """For each row and formula: 1 if it holds, 0 if it is broken, and NaN with a gap."""
        if not self.formulas_:
            return pd.DataFrame()
        numbers, _ = self._split(self._standardize(self._validate(X)))
        misses = pd.DataFrame(
            dict(zip(self.formulas_, (f.misses(numbers) for f in self._formulas)))
        )
        return (misses <= 1).astype(float).mask(misses.isna())

    def _fit_rows(self, X: Array) -> None:
        texts = [self._columns[j] for j in self._levels] if self._columns is not None else []
        require(self.by is None or self.by in texts, "by", "the name of a text column", self.by)
        columns = () if self._columns is None else self._columns
        named = isinstance(self.given, tuple) and all(name in columns for name in self.given)
        require(named, "given", "a tuple of column names", self.given)
        self.predictors_: dict[object, list[object]] = {}
        self.formulas_: dict[object, str] = {}
        super()._fit_rows(shuffled(X, self.random_state))

    def _fit(self, X: Array) -> None:
        numbers, codes = self._split(X)
        names, texts = self._names[~self._is_text], self._names[self._is_text]
        levels = list(self._levels.values())
        self._chances = max(int((np.nanmax(X, axis=0) > np.nanmin(X, axis=0)).sum()), 1)

        self._categories = Categories(codes, levels)
        for a, b in self._categories.lookups:
            self.predictors_.setdefault(texts[b], []).append(texts[a])

        written = list(map(str, names))
        self._formulas = find_formulas(numbers, written)
        self.formulas_ = {names[f.target]: f.text(written) for f in self._formulas}
        self._free = ~names.isin(list(self.formulas_))

        if self._free.any():
            by = None if self.by is None else texts.get_loc(self.by)
            given = names[self._free].isin(self.given)
            counts, blanks = [*map(len, levels)], self._categories.blanks
            self._numbers = Numbers(numbers[:, self._free], codes, counts, blanks, by, given)
            self._name_predictors(names[self._free], texts)

    def _name_predictors(self, names: pd.Index, texts: pd.Index) -> None:
        lines = self._numbers.lines[0]
        given = np.vstack([lines.from_numbers, *lines.from_texts])
        for name, variances, noise in zip(names, given.T, lines.noise):
            strongest = pd.Series(variances, [*names, *texts]).nlargest(3)
            strong = strongest.index[strongest > max(variances.max() / 10, noise / 4)]
            self.predictors_[name] = list(dict.fromkeys([self.by, *strong]))[self.by is None :]

    def _split(self, X: Array) -> tuple[Array, np.ndarray]:
        return X[:, ~self._is_text], X[:, self._is_text].astype(int)

    def _cells(self, X: Array) -> tuple[Array, Array]:
        """Each cell's surprise, and its part in the blame."""
        (numbers, codes), text, free = self._split(X), self._is_text, self._free
        surprise, inherited, place = np.zeros(X.shape), np.zeros(X.shape), np.flatnonzero(~text)
        surprise[:, text] = self._categories.surprise(codes)[0]
        if free.any():
            surprise[:, place[free]] = self._numbers.surprise(numbers[:, free], codes)
        for formula in self._formulas:
            surprise[:, place[formula.target]] = broken = formula.surprise(numbers)
            inputs = [place[k] for k in formula.weights if free[k]]
            suspect = surprise[:, inputs] > LEAST_SURPRISE  # such an input is named first
            inherited[:, inputs] += broken[:, None] * suspect
        return surprise, (surprise + inherited) ** 2

    def _score(self, X: Array) -> Array:
        return self._worst(self._cells(X)[0])

    def _explain(self, X: Array) -> Array:
        surprise, blame = self._cells(X)
        return share_out(self._worst(surprise), blame)

    def _expect(self, X: Array) -> Array:
        (numbers, codes), expected = self._split(X), np.empty(X.shape)
        usual = numbers.copy()
        if self._free.any():
            usual[:, self._free] = self._numbers.expected(numbers[:, self._free], codes)
        for formula in self._formulas:
            j = formula.target
            computed = formula.compute(np.where(np.isnan(numbers), usual, numbers))
            usual[:, j] = np.nan_to_num(rounded(computed, formula.last_digit[j]))
        expected[:, ~self._is_text] = usual
        expected[:, self._is_text] = self._categories.surprise(codes)[1]
        return expected

    def _worst(self, surprise: Array) -> Array:
        """The surprise of each row's worst cell, less what its d cells give by chance."""
        d, worst = self._chances, surprise.max(axis=1)
        return worst + np.log10((1 + (d - 1) * 10**-worst) / d)  # about worst - log10(d); 0 at 0
