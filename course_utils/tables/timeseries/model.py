"""Choose a transform, and then each part of the regression, by the penalized log-likelihood.

Every series chooses for itself. So each part is tried in all of them, and kept where it gains.
"""

from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, Self

import numpy as np
from scipy import sparse

from ...validation import Array
from .autoregression import WILD, autoregression, lags
from .calendar import holidays, strongest_period
from .likelihood import PENALTY, gain_needed, log_likelihood, surprise_of
from .panel import Codes, Flags, Panel
from .regression import Design, indicators, likely_steps, robust_regression, trend
from .transforms import Transform

PIECES, ROWS_PER_PIECE = (4, 12, 36), 50  # of a trend that bends
MOST_STEPS = 8


@dataclass(frozen=True)
class Model:
    """A regression for each series. Every array has a value for each row."""

    panel: Panel
    lags: Codes
    design: Design
    transform: Any = 0  # its place among the options
    y: Any = 0.0
    width: Any = 0.0  # see `Transform`
    residual: Any = 0.0
    penalty: Any = 0.0
    criterion: Any = -np.inf  # the log-likelihood, less the penalty
    steps: Any = 0.0  # at the first row of each step, its surprise
    jumps: Any = 0.0  # and its size
    parts: dict[str, Flags] = field(default_factory=dict)  # what was chosen, in words

    def fitted(self) -> Self:
        residual = robust_regression(self.panel, self.design, self.y, self.width, self.residual)
        ar = autoregression(self.panel, residual, self.lags, self.width)
        criterion = log_likelihood(self.panel, ar, residual, self.width) - self.penalty
        return replace(self, residual=residual, criterion=criterion)

    def plus(self, name: str, columns: Design, penalty: Any, key: Codes | None = None) -> Self:
        """The model with more columns. The medians by `key` give their coefficients a start."""
        used = self.panel.total(np.diff(columns.indptr)) > 0
        return replace(
            self,
            design=sparse.hstack([self.design, columns], "csr"),
            residual=self.residual - self.panel.quantile(self.residual, key=key),
            penalty=self.penalty + np.where(used, penalty, np.inf),
            parts=self.parts | {name: (np.diff(columns.indptr) > 0) | self.parts.get(name, False)},
        ).fitted()

    def or_better(self, other: Self) -> Self:
        """For each series, whichever model has the higher criterion."""
        if not (wins := other.criterion > self.criterion).any() or wins.all():
            return other if wins.any() else self
        names = ("transform", "y", "width", "residual", "penalty", "criterion", "steps", "jumps")
        chosen: Any = {n: np.where(wins, getattr(other, n), getattr(self, n)) for n in names}
        parts = {
            name: np.where(wins, other.parts.get(name, False), self.parts.get(name, False))
            for name in self.parts | other.parts
        }
        halves = [sparse.diags_array(1.0 * w) @ m.design for m, w in [(self, ~wins), (other, wins)]]
        design = sparse.hstack(halves, "csr")
        return replace(self, design=design[:, np.unique(design.indices)], parts=parts, **chosen)


def choose(panel: Panel, options: list[Transform], cut: float, live: bool) -> Model:
    """The model of each series. A step must be more surprising than `cut`."""
    period = strongest_period(panel, options[0].y)
    model = Model(panel, lags(panel, period), indicators(panel.series, np.ones(len(panel))))
    model = with_trend(transformed(model, options), pieces=1)

    own_cycle = "a pattern of its own period", panel.key(panel.slot % period.clip(1)), period > 0
    for name, key, rows in [*panel.cycles, own_cycle]:
        model = with_indicators(model, name, key, rows)
    for key, rows in holidays(panel, model.residual):
        model = with_indicators(model, "holidays", key, rows)
    if not np.all(model.parts.get("a trend")):  # a pattern may have hidden it
        model = with_trend(model, pieces=1)

    straight = bent = transformed(model, options)
    for pieces in () if live else PIECES:  # nobody can say how a trend will bend in future
        bent = bent.or_better(with_trend(straight, pieces))
    model = with_step(bent, bent, cut)
    if bent is not straight:  # the bends may only be imitating the step
        model = model.or_better(with_step(straight, bent, cut))
    before = bent
    for _ in range(MOST_STEPS - 1):
        if model is not before:
            model, before = with_step(model, model, cut), model
    return model


def transformed(model: Model, options: list[Transform]) -> Model:
    """The same design, under the likeliest transform. A tie goes to the plain values."""
    fits = []
    for place, option in enumerate(options):
        start = option.y - model.panel.quantile(option.y)
        unfitted = replace(model, transform=place, y=option.y, width=option.width, residual=start)
        fit = unfitted.fitted()
        handicap = np.where(option.allowed, PENALTY * (place > 0), np.inf)
        fits.append(replace(fit, criterion=np.nan_to_num(fit.criterion, nan=-np.inf) - handicap))
    best = reduce(Model.or_better, fits)
    return replace(best, criterion=best.criterion + PENALTY * (best.transform > 0))


def promising(model: Model, key: Codes, penalty: Array | float) -> Flags:
    """The series whose residuals' means by `key` differ enough for a fit to be worth its time."""
    panel, r = model.panel, model.residual
    spread = panel.spread(r, model.width)
    noise = np.fmin(spread, panel.spread(r - panel.previous(r), model.width) / np.sqrt(2))
    means = panel.total(r.clip(-WILD * spread, WILD * spread), key) / panel.total(1.0, key)
    return panel.total((means / noise) ** 2) > penalty


def with_trend(model: Model, pieces: int) -> Model:
    panel, penalty = model.panel, PENALTY * (pieces + 2)
    rows = promising(model, panel.key((pieces + 1) * panel.slot // panel.span), penalty)
    if not (rows := rows & (panel.length >= ROWS_PER_PIECE * (pieces - 1) + 8)).any():
        return model
    name = "a trend" if pieces == 1 else "a trend that bends"
    return model.or_better(model.plus(name, trend(panel, pieces, rows), penalty))


def with_indicators(model: Model, name: str, key: Codes, rows: Flags) -> Model:
    seen = model.panel.total(1.0, key).clip(min=1)
    penalty = PENALTY * (model.panel.total((rows := rows & (seen >= 2)) / seen) + 1)
    if not (rows := rows & promising(model, key, penalty)).any():
        return model
    return model.or_better(model.plus(name, indicators(key, rows), penalty, key))


def with_step(model: Model, rival: Model, cut: float) -> Model:
    """`rival`, or else the model with its likeliest step, if that gains more than chance would.

    The autoregression is fitted again with the step, and so cannot absorb it (lesson 22).
    """
    panel, best, needed = model.panel, rival, gain_needed(cut)
    for after in likely_steps(panel, model.residual, model.width, needed / 2):
        tried = model.plus("steps", indicators(panel.series, after), needed, panel.key(after))
        gain = np.nan_to_num(tried.criterion - rival.criterion + needed).clip(min=0)
        level = model.residual - tried.residual  # what the step adds to the fit
        jump = np.nan_to_num(level - panel.previous(level)) * (after > panel.previous(after))
        steps = model.steps + (jump != 0) * surprise_of(np.sqrt(2 * gain))
        best = best.or_better(replace(tried, steps=steps, jumps=model.jumps + jump))
    return best
