"""From residuals to p-values and a verdict, in a way that faults cannot mask (lessons 09 and 12).

A tail that is fitted to all the values takes many faults for a heavy tail. The forward search fits
it to an inner core, and takes in the next value for as long as the fit so far does not reject it.
When k values are left, the test is that of the k-th largest, at k times the level of the largest.
A p-value is given as a *surprise*, which is -log10 p.
"""

from functools import cache

import numpy as np
from scipy import special, stats

from ..validation import Array

CORE = 0.8  # the share of the rows that is presumed to be sound
LEVEL = 0.05  # the chance that anything stands out in a clean table
LEAST_SURPRISE = np.log10(2000)  # a row that chance gives more often is never unusual

DEGREES = np.array([1, 1.5, 2, 3, 4, 6, 10, 20, 50])  # of freedom: from very heavy tails to light
SCALES = np.geomspace(0.3, 3, 81)  # as multiples of the scale that the core shows
PARETO_ODDS = 0.01  # against Student's t, which is the more powerful in a small sample
EDGES = np.concatenate([[0], np.geomspace(0.3, 100, 80), np.geomspace(150, 1e12, 30), [1e150]])


def cut_off(rows: Array | float) -> Array:
    """The surprise that chance gives one table of so many rows in 20, and one row in 2,000 at most.

    >>> float(cut_off(5000))
    5.0
    """
    return np.maximum(np.log10(rows / LEVEL), LEAST_SURPRISE)


@cache
def candidates(any_shape: bool) -> tuple[Array, Array, Array]:
    """For each: its chance beyond each edge, its log chance between each two, and its log prior."""
    degrees, scale = (grid.reshape(-1, 1) for grid in np.meshgrid(DEGREES, SCALES))
    student, pareto = stats.t(degrees), stats.genpareto(1 / degrees)
    rounded = 2 * student.sf(EDGES / scale * student.isf((1 - CORE) / 2))
    pointed = pareto.sf(EDGES / scale * pareto.isf(1 - CORE))
    weight = degrees**2 * np.exp(-degrees / 10)  # Gamma(2, 0.1), on a geometric grid
    beyond, prior = np.vstack([rounded, pointed]), np.vstack([weight, PARETO_ODDS * weight])
    if any_shape:
        normal, scale = stats.gennorm(4), SCALES[:, None]
        flat = 2 * normal.sf(EDGES.clip(max=1e9) / scale * normal.isf((1 - CORE) / 2))
        beyond = np.vstack([beyond, flat])
        prior = np.ones((len(beyond), 1))
    return beyond + 1e-300, np.log(-np.diff(beyond) + 1e-300), np.log(prior)


class Tail:
    """How surprising a residual is among others of its kind.

    Their sizes follow Student's t, or the generalized Pareto distribution: t alone would take a
    sharp peak for the sign of a heavy tail. A sample settles neither that choice, the scale nor
    the degrees of freedom, so the p-value is averaged over their posterior. With the sizes counted
    in bins, a running sum gives every step of the search.

    Attributes:
        edge: The size at which the search stopped. It is beyond all sizes if none was rejected.

    >>> rng = np.random.default_rng(0)
    >>> light, heavy = rng.normal(size=5000), rng.standard_t(2, size=5000)
    >>> masked = np.append(light, rng.uniform(40, 90, size=800))
    >>> [round(float(Tail(each)(9))) for each in (light, masked, heavy)]
    [11, 11, 2]
    """

    LEAP = 1.0  # the search stops only where a size is so many times the one before
    ANY_SHAPE = False  # whether a short tail competes too, and no shape is presumed likelier

    def __init__(self, residuals: Array, narrowest: float = 1e-12, search: bool = True) -> None:
        sizes = np.abs(residuals[~np.isnan(residuals)])
        self._unit = max(np.quantile(sizes, CORE, method="lower"), narrowest)
        counts, _ = np.histogram((sizes / self._unit).clip(max=EDGES[-2]), EDGES)
        inside, reached = counts.cumsum(), np.maximum.accumulate(EDGES[1:] * (counts > 0))
        leaps = EDGES[:-1] >= self.LEAP * np.append(0, reached[:-1])

        # At each step the fit is to the bins below the next value, and is truncated there.
        beyond, between, prior = candidates(self.ANY_SHAPE)
        steps = np.append(np.flatnonzero((counts > 0) & leaps & (EDGES[:-1] > 1)), len(counts))
        likelihood = (counts * between).cumsum(axis=1)[:, steps - 1]
        likelihood -= inside[steps - 1] * np.log1p(-beyond[:, steps])
        posterior = special.softmax(likelihood + prior, axis=0)
        surprise = -np.log10((posterior * beyond[:, steps]).sum(axis=0))

        outside = len(sizes) - inside[steps[:-1] - 1]
        rejected = search & (surprise[:-1] > cut_off(len(sizes) / outside))
        stop = np.append(rejected, True).argmax()
        self.edge = self._unit * EDGES[steps[stop]]
        self._reach = self._unit * reached[steps[stop] - 1]  # how far the sound sizes go
        p = posterior[:, stop] @ beyond
        self._surprises = np.log10(p[0] / p)

    def __call__(self, residuals: Array) -> Array:
        """The surprise of each residual. A gap has none."""
        sizes = np.nan_to_num(np.abs(residuals)) / self._unit
        return np.interp(np.log1p(sizes), np.log1p(EDGES), self._surprises)


class ScoreTail(Tail):
    """The same for any detector's scores, by how far each is above their median."""

    def __init__(self, scores: Array, search: bool = True) -> None:
        self._median = np.median(scores)
        above = scores[scores > self._median] - self._median
        below = self._median - np.quantile(scores, 1 - CORE)  # a lump at the median sets no scale
        super().__init__(above if len(above) > 2 else np.ones(3), max(below / 2, 1e-12), search)

    def __call__(self, scores: Array) -> Array:
        return super().__call__((scores - self._median).clip(min=0))


class EndTail(Tail):
    """The same for a column's own values, as deviations from its median that are rounded to `step`.

    Ages, months and marks end more abruptly than any t, so here a generalized normal distribution
    competes too. It would reject the sparse end of a sound tail, so only a leap may end the search.

    >>> ages = np.append(np.random.default_rng(0).integers(18, 80, 400), [150] * 60)
    >>> (EndTail(ages - 52.0, step=1)(np.array([85, 150]) - 52) > cut_off(460)).tolist()
    [False, True]
    """

    LEAP, ANY_SHAPE = 1.5, True

    def __init__(self, deviations: Array, step: float) -> None:
        rounding = step * np.random.default_rng(0).uniform(-0.5, 0.5, len(deviations))
        super().__init__(np.sort(deviations) + rounding, step)
        self._step = step

    def __call__(self, deviations: Array) -> Array:
        """The surprise of each deviation that is a leap beyond the rest, and 0 for any other."""
        surprise, sizes = np.zeros(len(deviations)), np.abs(deviations)
        apart = sizes + self._step / 2 > self.LEAP * max(self._reach, self._unit)
        surprise[apart] = super().__call__(sizes[apart] - self._step / 2)
        return surprise


class MagnitudeTail:
    """How surprising a deviation's order of magnitude is. It needs no transform and no model.

    The sizes above the middle one are taken to be lognormal, which has a longer tail than nearly
    any measurement. Zeros are left out, so a column that is mostly zero is judged by the rest.

    >>> rng = np.random.default_rng(0)
    >>> tail = MagnitudeTail(np.append(rng.normal(size=850), rng.uniform(40, 90, size=150)))
    >>> tail(np.array([3, 40])).round().tolist()
    [0.0, 9.0]
    """

    LEAP = 3  # the search stops only where a size is so many times the one before
    BORROWED = 4  # the spread of the logarithms leans on 1, as if from so many more values
    NARROWEST = 0.6  # and is never less, which is about a Gaussian column's
    SUREST = 1e-4  # several far values may be a kind of their own, so their chance is never less

    def __init__(self, deviations: Array) -> None:
        sizes = np.abs(deviations[~np.isnan(deviations)])
        logs = np.sort(np.log(sizes[sizes > 0])) if sizes.any() else np.zeros(1)
        self._share = len(logs) / len(sizes)

        # At each step the fit is to the upper half of the m smallest.
        fewest = max(len(logs) // 2, len(logs) - int((1 - CORE) * len(sizes) + 1), 1)
        m = np.arange(fewest, len(logs) + 1)
        centre, count = logs[m // 2], m - m // 2
        sums, squares = (np.append(0, each.cumsum()) for each in (logs, logs**2))
        scatter = squares[m] - squares[m // 2] - 2 * centre * (sums[m] - sums[m // 2])
        degrees = count + self.BORROWED
        variance = (scatter + count * centre**2 + self.BORROWED) / degrees
        fits = np.array([centre, np.sqrt(variance).clip(min=self.NARROWEST), degrees])

        surprise = self._surprise(logs[fewest:], *fits[:, :-1])
        rejected = surprise > cut_off(len(sizes) / (len(logs) - m[:-1]))
        stop = np.append(
            rejected & (np.diff(logs[fewest - 1 :]) > np.log(self.LEAP)), True
        ).argmax()
        self._fit, self._edge = fits[:, stop], self.LEAP * np.exp(logs[m[stop] - 1])
        self._company = self._in_company(np.unique(logs[m[stop] :]), len(sizes))

    def _in_company(self, rejected: Array, rows: int) -> float:
        """What k values beyond the leap add to each other's surprise: chance seldom puts k there.

        This is the test of the k-th largest, with the share 1 / k(k + 1) of the level.
        """
        if (k := len(rejected)) < 2:
            return 0.0
        alone = self._surprise(rejected[0], *self._fit)
        chance = k * (k + 1) * stats.binom.sf(k - 1, rows, 10**-alone)
        return max(np.log10(rows / max(chance, self.SUREST)) - alone, 0)

    def _surprise(self, logs: Array, centre: Array, spread: Array, degrees: Array) -> Array:
        p = self._share * special.stdtr(degrees, (centre - logs) / spread)
        return -np.log10(p + 1e-300)

    def __call__(self, deviations: Array) -> Array:
        """The surprise of each deviation that is a leap beyond the core, and 0 for any other."""
        surprise, sizes = np.zeros(len(deviations)), np.abs(deviations)
        large = sizes > self._edge
        surprise[large] = self._surprise(np.log(sizes[large]), *self._fit) + self._company
        return surprise


class SmallnessTail:
    """How surprising a value is for being orders of magnitude smaller than all the others.

    Near zero a distribution follows a power law, whose exponent Hill's estimator gives. It is taken
    to be at most 1, as if the values could reach down to zero. Zeros themselves are left out.

    >>> pay = np.append([-1, 1, 26], np.linspace(30_000, 200_000, 300))
    >>> SmallnessTail(pay)(np.array([0, 1, 26, 3000])).round().tolist()
    [0.0, 7.0, 5.0, 0.0]
    """

    def __init__(self, values: Array) -> None:
        logs = np.sort(np.log10(np.abs(values[np.abs(values) > 0])))
        self._rows, self._least, self._scale = len(logs), -np.inf, 1.0
        if len(np.unique(logs)) < 20 or (values < 0).mean() > 1 - CORE:
            return  # a few levels follow no power law, and a signed column passes through zero
        lower = logs[: len(logs) // 2]
        spacings = np.diff(lower) * np.arange(1, len(lower))  # exponential, under a power law
        doubtful = int((1 - CORE) * len(logs))
        self._scale = max(spacings[doubtful:].mean() * np.log(10), 1)  # one over the exponent
        gaps = self._surprise(np.diff(logs[: doubtful + 1])) > cut_off(len(logs))
        self._least = logs[np.flatnonzero(gaps).max(initial=-1) + 1]

    def _surprise(self, decades: Array) -> Array:
        """Of a value so far below the least sound one. The other tail has half of the level."""
        return np.log10(self._rows / 2) + decades / self._scale

    def __call__(self, values: Array) -> Array:
        """The surprise of each value that is far below the sound ones, and 0 for any other."""
        surprise, sizes = np.zeros(len(values)), np.abs(values)
        small = (sizes > 0) & (sizes < 10**self._least)
        if small.any():
            surprise[small] = self._surprise(self._least - np.log10(sizes[small]))
            surprise[surprise <= cut_off(self._rows)] = 0
        return surprise
