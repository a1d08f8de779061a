"""Columns that are computed from others, such as total = quantity × price.

A sum is an exact linear relation among the values, and a product is one among their logarithms.
So each column is regressed on those before it, the slopes are rounded, and the result is tried.
A few mixed forms that invoices use, such as quantity × price + shipping, are simply all tried,
and so are logarithms. The form with the fewest exceptions wins.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np
from scipy import special

from ...numerics.robust import resolution, spread
from ...numerics.tails import CORE
from ...validation import Array

WITNESSES = 12  # fewer rows do not establish a formula
SEARCH_ROWS = 1500
RESULT = re.compile(r"total|amount|sum\b|revenue|gross", re.IGNORECASE)  # these are tried last
MIXED: dict[str, Callable[..., Array]] = {
    "{} × {}": lambda a, b: a * b,  # first, or a further term could hide in a coarse rounding
    "{} × {} + {}": lambda a, b, c: a * b + c,
    "{} × {} - {}": lambda a, b, c: a * b - c,
    "{} × {} × (1 - {})": lambda a, b, c: a * b * (1 - c),
    "{} × {} × (1 + {})": lambda a, b, c: a * b * (1 + c),
    "{} × {} × (1 - {}%)": lambda a, b, c: a * b * (1 - c / 100),
    "{} × {} × (1 + {}%)": lambda a, b, c: a * b * (1 + c / 100),
    "{} × (1 - {})": lambda a, c: a * (1 - c),
    "{} × (1 + {})": lambda a, c: a * (1 + c),
    "{} × (1 - {}%)": lambda a, c: a * (1 - c / 100),
    "{} × (1 + {}%)": lambda a, c: a * (1 + c / 100),
    "log({})": lambda a: np.log(np.where(a > 0, a, np.nan)),
    "log(1 + {})": lambda a: np.log1p(np.where(a > -1, a, np.nan)),
    "log10({})": lambda a: np.log10(np.where(a > 0, a, np.nan)),
}
MOST_MIXED = 16  # in a table of more columns, the forms of several columns are too many to try


@dataclass(frozen=True)
class Formula:
    """target = constant + Σ weight · column, or target = constant · Π column ^ weight."""

    target: int
    weights: dict[int, int]
    product: bool
    constant: float
    last_digit: Array  # of every column
    strict: bool = True  # whether only the target was rounded, and not the columns too
    scatter: float = 1.0  # the root mean square of the misses that rounding explains

    def compute(self, X: Array) -> Array:
        values, weights = X[:, list(self.weights)], np.array(list(self.weights.values()))
        with np.errstate(all="ignore"):
            if self.product:
                result = self.constant * (values**weights).prod(axis=1)
                return np.where(np.isfinite(result), result, np.nan)
            return self.constant + values @ weights

    def misses(self, X: Array) -> Array:
        """How far each row is from the formula, as a multiple of what rounding allows."""
        return np.abs(X[:, self.target] - self.compute(X)) / self.allowed(X)

    def surprise(self, X: Array) -> Array:
        """The surprise of a row that breaks the formula, if its miss were only rounding."""
        misses = np.nan_to_num(self.misses(X)).clip(max=1e5)
        return np.where(misses > 1, -np.log10(2 * special.stdtr(50, -misses / self.scatter)), 0)

    def allowed(self, X: Array) -> Array:
        result, rounding = self.compute(X), self.last_digit[self.target]
        allowed = rounding / 2 + 1e-12 * np.abs(X[:, [self.target, *self.weights]]).max(axis=1)
        if not self.strict:
            allowed += rounding / 2 + 1e-6 * np.abs(result)
            for j in self.weights:
                if self.last_digit[j] < 1 or not self.product:  # a factor that is whole is a count
                    nudged = X + self.last_digit[j] / 2 * (np.arange(X.shape[1]) == j)
                    allowed += np.nan_to_num(np.abs(self.compute(nudged) - result))
        return allowed.clip(min=1e-300)

    def text(self, names: list[str]) -> str:
        """The right-hand side, such as "100 × wins ÷ games"."""
        terms = sorted(self.weights.items(), key=lambda term: term[1] < 0)
        up, down = ("×", "÷") if self.product else ("+", "-")
        several = "{name}^{count}" if self.product else "{count} × {name}"
        words = []
        for j, w in terms:
            term = names[j] if abs(w) == 1 else several.format(name=names[j], count=abs(w))
            words.append(f"{up if w > 0 else down} {term}")
        if self.constant != self.product or terms[0][1] < 0:
            return " ".join([f"{self.constant:.10g}", *words])
        return " ".join(words)[2:]


@dataclass(frozen=True)
class Mixed(Formula):
    """target = one of the forms in `MIXED`, of the columns in `weights`."""

    form: str = ""

    def compute(self, X: Array) -> Array:
        return MIXED[self.form](*X[:, list(self.weights)].T)

    def text(self, names: list[str]) -> str:
        return self.form.format(*(names[j] for j in self.weights))


def find_formulas(X: Array, names: list[str]) -> list[Formula]:
    """The formulas that hold in nearly all of some random rows, each for another target."""
    if len(X) < WITNESSES:
        return []
    X, found = X[:SEARCH_ROWS], dict[int, Formula]()
    order = np.argsort([bool(RESULT.search(name)) for name in names], kind="stable")
    last_digit = np.array([precision(x) for x in X.T])
    for product in (False, True):
        values = np.log(np.where(X == 0, np.nan, np.abs(X))) if product else X
        usable = [j for j in order if np.isfinite(values[:, j]).mean() > 0.5][: len(X) // 2]
        gram, close = trimmed_gram(values[:, usable])
        inputs: list[int] = []
        for k, j in enumerate(usable):
            if close[k] and j not in found and (slopes := whole_slopes(gram, inputs, k)):
                weights = {int(usable[i]): slope for i, slope in slopes.items()}
                if formula := tried(Formula(int(j), weights, product, product, last_digit), X):
                    found[j] = formula
                    continue
            inputs.append(k)
    targets = [j for j in order[::-1].tolist() if j not in found]
    mixed = (tried(candidate, X) for candidate in mixed_candidates(X[:30], targets, last_digit))
    for formula in sorted(
        filter(None, mixed), key=lambda f: ((f.misses(X) > 1).sum(), not f.strict)
    ):
        columns = {formula.target, *formula.weights}
        if not any({f.target, *f.weights} <= columns for f in found.values()):
            found.setdefault(formula.target, formula)
    return list(found.values())


def precision(x: Array) -> float:
    """A column's last digit. Digits past the fifth place come from arithmetic, and vary with it."""
    digit = resolution(x, most_zeros=6)
    return digit if digit > 1e-6 else 1e-4 * spread(x - np.nanmedian(x))


def mixed_candidates(X: Array, targets: list[int], last_digit: Array) -> Iterator[Formula]:
    """The mixed forms that give another column, to its last digit, in most of a few rows."""
    for form, compute in MIXED.items():
        d, terms = X.shape[1], form.count("{}")
        if terms >= d or (terms > 1 and d > MOST_MIXED):
            continue
        choices = np.array(list(permutations(range(d), terms)))
        results = compute(*X.T[choices.T])
        for j in targets:
            close = np.abs(results - X[:, j]) <= last_digit[j] + 1e-9 * np.abs(X[:, j])
            for columns in choices[(close & (X[:, j] != 0)).mean(axis=1) > 0.5][:20].tolist():
                if j not in columns:
                    yield Mixed(j, dict.fromkeys(columns, 1), True, 1, last_digit, form=form)


def trimmed_gram(values: Array) -> tuple[Array, np.ndarray]:
    """The columns' covariance without the rows that break a relation, and which follow one."""
    values = np.where(np.isnan(values), np.nanmedian(values, axis=0), values)
    for _ in range(8):
        centred = values - values.mean(axis=0)
        Q, R = np.linalg.qr(centred)  # each column of Q is a residual given the earlier columns
        residual = np.abs(Q - np.median(Q, axis=0)) * np.abs(np.diag(R))
        deviation = np.abs(values - np.median(values, axis=0))
        close = np.median(residual, axis=0) < np.quantile(deviation, 0.75, axis=0) / 4
        worst = np.abs(Q[:, close]).max(axis=1, initial=0)
        values = values[worst <= np.quantile(worst, 0.95, method="lower")]
        if len(values) < values.shape[1]:  # so few rows follow any relation
            break
    return R.T @ R / len(centred), close


def whole_slopes(gram: Array, inputs: list[int], target: int) -> dict[int, int]:
    """The slopes of a regression that are clearly not zero, rounded to whole numbers."""
    among = gram[np.ix_(inputs, inputs)]
    spreads = np.sqrt(np.where(np.diag(among) > 0, np.diag(among), 1))
    units = np.outer(spreads, spreads)
    variances, axes = np.linalg.eigh(among / units)
    inverse = (axes / variances.clip(min=1e-14)) @ axes.T / units  # the inputs may be collinear
    slopes = inverse @ gram[inputs, target]
    noise = abs(gram[target, target] - slopes @ gram[inputs, target])
    clear = (slopes**2 > noise * np.diag(inverse) / 4) & (np.abs(slopes) > 0.5)
    whole = {i: round(slope) for i, slope, used in zip(inputs, slopes, clear) if used}
    return whole if all(abs(slope) <= 3 for slope in whole.values()) else {}


def tried(formula: Formula, X: Array) -> Formula | None:
    """The formula with its simplest constant and its tightest rounding, if it then holds."""
    target, bare = X[:, formula.target], formula.compute(X)
    known = ~np.isnan(target + bare)
    X, target, bare = X[known], target[known], bare[known]
    telling = (bare != 0) | (not formula.product)
    if telling.sum() < WITNESSES:
        return None
    constant = np.median(target[telling] / bare[telling] if formula.product else target - bare)
    constants = [float(formula.product), *(float(f"{constant:.{n}g}") for n in range(1, 8))]
    options = [replace(formula, constant=c, strict=s) for s in (True, False) for c in constants]
    shares = np.array([(option.misses(X) <= 1).mean() for option in options])
    best = options[int((shares >= shares.max() - 0.02).argmax())]
    if not has_few_faults(best, X) or is_trivial(best, X):
        return None
    misses = best.misses(X)
    return replace(best, scatter=max(np.sqrt(np.mean(misses[misses <= 1] ** 2)), 0.1))


def is_trivial(formula: Formula, X: Array) -> bool:
    """Whether it holds only by rounding, or little better than a copy of one of its columns."""
    target, allowed = X[:, formula.target], formula.allowed(X)
    constant = np.ptp(formula.compute(X)) < np.median(allowed)
    # Where rounding is a good part of the spread, any close relation would hold loosely.
    coarse = 20 * np.median(allowed) >= np.median(np.abs(target - np.median(target)))
    # Two columns that are mostly equal are two quantities, such as planned and actual.
    copy_misses = (np.abs(target - X[:, list(formula.weights)].T) > allowed).sum(axis=1)
    copy = copy_misses.min() <= 2 * (formula.misses(X) > 1).sum() > 0
    return bool(constant or copy or (coarse and not formula.strict))


def has_few_faults(formula: Formula, X: Array) -> bool:
    """Whether the rows that break it are few, and nothing else accounts for them."""
    target, broken = X[:, formula.target], formula.misses(X) > 1
    if not broken.any():
        return True
    # It must also hold where the target is not at its usual value, which anything could predict.
    moved = np.abs(target - np.median(target)) > 2 * formula.last_digit[formula.target]
    if moved.sum() < WITNESSES or max(broken.mean(), broken[moved].mean()) > 1 - CORE:
        return False
    # Exceptions that another column accounts for, such as a rare discount, are no errors.
    unusual = np.delete(np.median(X, axis=0) != X, formula.target, axis=1)
    explained = (unusual[broken].sum(axis=0) > broken.sum() / 2) & ~unusual[~broken].any(axis=0)
    return not explained.any()
