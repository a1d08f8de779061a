"""What the rest of a row predicts for each of its cells, and how surely (lesson 13).

Z holds the numbers, each on its column's scale, with NaN for a gap. `codes` holds the categories.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.linalg import eigh

from ...numerics.regressions import given_the_rest, ridge
from ...validation import Array
from .scales import Codes

CURVE_PENALTY, SPREAD_PENALTY = 10, 100  # each counted in imaginary rows that vote for no effect
HUBER = 3.0  # standard errors: a larger residual pulls no harder
ROUNDS = 4  # text columns that overlap need several to share out their effects
NARROW = 50  # up to this many columns, curves and spreads may depend on the numbers too
COMMONEST = 60  # and on so many levels of each text column


def steadying(columns: int, rows: int) -> float:
    """A variance to add to each column's. It matters only for exact laws, and for few rows."""
    return 1e-5 + (columns / max(rows, 1)) ** 2


class GroupMeans:
    """One text column's shrunken mean for each level, as a shift from the table's mean.

    The best κ is the variance within groups over that between them. Each direction has its own,
    along the axes that make both covariances diagonal, so that shrinking upsets no relation.
    """

    def __init__(self, Z: Array, code: Codes, levels: int) -> None:
        self.counts = np.bincount(code, minlength=levels)
        sums = np.column_stack([np.bincount(code, z, levels) for z in Z.T])
        means, peers = sums / self.counts.clip(min=1)[:, None], self.counts[code, None] - 1
        inside, spare = Z - means[code], len(Z) - int(np.count_nonzero(self.counts))
        within = inside.T @ inside / max(spare, 1) + steadying(Z.shape[1], spare) * np.eye(len(Z.T))
        between = Z.T @ ((sums[code] - Z) / peers.clip(min=1)) / max(np.count_nonzero(peers), 1)

        ratios, axes = eigh(between, within)
        self.kappa, self.back = 1 / ratios.clip(min=1e-9), axes.T @ within
        self.doubt = 1 / (self.counts[:, None] + self.kappa)  # the variance of each level's shift
        self.shifts = (sums @ axes * self.doubt) @ self.back


class Lines:
    """Each column as its groups' means plus a linear function of the other columns.

    It is fitted to rows whose gaps are filled. `guessed_variance` is what those guesses lack.
    The columns that are `given` predict the others, and are never thought to misfit.
    `blanks` are the levels of the empty texts, whose rows may belong to any group.
    """

    def __init__(
        self,
        Z: Array,
        codes: Codes,
        levels: list[int],
        guessed_variance: Array,
        given: Any = False,
        blanks: Sequence[int] = (),
    ) -> None:
        N, d = Z.shape
        self.mean, self._given = Z.mean(axis=0), given
        left, groups = Z - self.mean, dict[int, GroupMeans]()
        alone = [
            GroupMeans(left, c, n).shifts[c].var(axis=0).sum() for c, n in zip(codes.T, levels)
        ]
        strongest_first = np.argsort(alone)[::-1].tolist()
        for c in ROUNDS * strongest_first:  # each text in turn, on what the others leave
            left += groups[c].shifts[codes[:, c]] if c in groups else 0
            groups[c] = GroupMeans(left, codes[:, c], levels[c])
            left -= groups[c].shifts[codes[:, c]]
        self.groups = [groups[c] for c in range(len(levels))]

        fitted = sum((group.counts @ group.doubt).mean() for group in self.groups)
        covariance = left.T @ left / max(N - fitted, N / 4)
        self.precision = np.linalg.inv(covariance + np.diag(steadying(d, N) + guessed_variance))
        self.noise = 1 / np.diag(self.precision)  # the variance of each column, given all the rest

        # The variance that each predictor (down) gives to each prediction (across).
        to_residual = self.precision * self.noise
        self.from_numbers = (np.eye(d) - to_residual) ** 2 * Z.var(axis=0)[:, None]
        shifts = [group.shifts[code] for group, code in zip(self.groups, codes.T)]
        self.from_texts = [(shift @ to_residual).var(axis=0) for shift in shifts]
        self._doubts = [group.doubt @ (group.back @ to_residual) ** 2 for group in self.groups]
        for doubt, group, blank in zip(self._doubts, self.groups, blanks):
            doubt[blank] = doubt[-1] + (group.shifts[blank] @ to_residual) ** 2  # -1: never seen

    def expect(self, Z: Array, codes: Codes) -> tuple[Array, Array]:
        """Each cell's expectation and standard error. An unfamiliar level adds to the error."""
        centre = self.mean + sum(group.shifts[code] for group, code in zip(self.groups, codes.T))
        expected, variance = given_the_rest(Z - centre, self.precision)
        variance += sum(doubt[code] for doubt, code in zip(self._doubts, codes.T))
        return centre + expected, np.sqrt(variance + 1e12 * self._given)


class Curves:
    """The lines, corrected by two more regressions: one of the residuals, one of their sizes."""

    def __init__(self, lines: Lines, Z: Array, trusted: Array, codes: Codes) -> None:
        """`trusted` is Z with its doubtful cells made gaps. Only those predict."""
        self.lines = lines
        self._common = [np.argsort(-group.counts)[:COMMONEST] for group in lines.groups]
        expected, error = lines.expect(trusted, codes)
        features, d = self._features(trusted, codes), Z.shape[1]
        own = 1 + np.arange(5 * d * (d <= NARROW)).reshape(5, -1).T

        residual = np.nan_to_num(Z - expected)
        limit = HUBER * error
        self._curve = ridge(features, residual.clip(-limit, limit), CURVE_PENALTY, own)

        size = (np.abs(residual - features @ self._curve) / error).clip(1e-12, HUBER)
        known = ~np.isnan(Z)
        usual = (size * known).sum(axis=0).clip(min=1e-12) / known.sum(axis=0).clip(min=1)
        self._spread = ridge(features, np.where(known, size / usual, 1), SPREAD_PENALTY, own)

    def _features(self, Z: Array, codes: Codes) -> Array:
        """A constant; five for each column, with which a line can bend; and the common levels."""
        gaps, z = np.isnan(Z), np.nan_to_num(Z).clip(-3, 3)
        hinges = [z, np.abs(z + 1), np.abs(z), np.abs(z - 1), gaps] * (Z.shape[1] <= NARROW)
        indicators = [code[:, None] == common for code, common in zip(codes.T, self._common)]
        return np.column_stack([np.ones(len(Z)), *hinges, *indicators])

    def expect(self, Z: Array, codes: Codes) -> tuple[Array, Array]:
        """Each cell's expectation and standard error."""
        expected, error = self.lines.expect(Z, codes)
        features = self._features(Z, codes)
        return expected + features @ self._curve, error * (features @ self._spread).clip(min=0.7)
