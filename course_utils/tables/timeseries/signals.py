"""One column of a table, in every series: its chosen model, its residuals, and what is odd."""

from dataclasses import dataclass

import numpy as np

from ...numerics import robust
from ...numerics.robust import resolution
from ...validation import Array
from . import oddities
from .calendar import Cycle
from .model import MARGIN, RECENT, Model, fit, log_density
from .panel import Flags, Panel
from .residuals import residuals
from .transforms import Transform, combined, transforms

FEWEST_ROWS = 10  # a shorter series gets no model, and borrows the spread of the others


@dataclass(frozen=True)
class Signal:
    """Every array has a value for each row of the panel."""

    values: Array
    base: Array  # for a counter, the reading before; or else zero
    expected: Array
    band: tuple[Array, Array]  # three spreads either side
    sudden: Array  # the residual from the forecast, in spreads
    slow: Array  # likewise from the level and season; from the past's own level, if that `follows`
    follows: Flags
    odd: dict[str, Array]  # for each kind of event, its size in spreads where there is one
    outage: Array  # at the first reading after one, the number that were missed
    holiday: Flags
    parts: dict[str, Flags]  # what was chosen, in words

    @property
    def size(self) -> Array:
        return np.nan_to_num(np.fmax.reduce(list(self.odd.values())))

    def around(self, panel: Panel, row: int) -> tuple[float, float]:
        """The level just before a step, and just after it."""
        if not self.odd["step"][row]:
            return self.expected[row], self.values[row]
        near = np.flatnonzero(panel.series == panel.series[row])
        near = near[(row - 28 <= near) & (near < row + 28)]
        values = self.values[near] - self.base[near]
        return float(np.nanmean(values[near < row])), float(np.nanmean(values[near >= row]))


def learn(panel: Panel, cycles: list[Cycle], x: Array, cells: int) -> Signal:
    """Model a signal and judge its rows. `cells` is the number in which chance can strike."""
    step = last_digit(panel, x)
    stuck, closed = oddities.stuck(panel, x), oddities.closed(panel, cycles, x)
    shut = closed & (x == 0)
    skip = (stuck > 0) & panel.known | shut

    # The model, fitted around any steps.
    transform, parts = choose(panel, cycles, x, step, skip)
    floor = panel.quantile(transform.slope(transform.y) * step) / 2
    kept = np.where(skip, np.nan, transform.y)
    model, lasting, passing = fit_around_steps(panel, cycles, kept, floor, cells)
    stepped = np.nan_to_num(panel.previous(lasting))  # a step surprises on its first row alone
    jump, unfitted = lasting - stepped, passing | skip

    # What it leaves, in spreads. None is under half a digit, or a quarter of a holiday's effect.
    usual = model.level + model.season
    left = transform.y - lasting - usual
    floor = np.hypot(transform.slope(usual + stepped) * step / 2, model.holiday / 4)
    sudden, slow, carried, spread = residuals(panel, model, left, floor, unfitted)
    sudden, slow = np.where(shut, np.nan, [sudden, slow])
    sudden = np.where(jump != 0, jump / spread, sudden)
    plain = np.full(len(x), np.nanmedian(x[panel.known]))
    if (strays := panel.length < FEWEST_ROWS).any():
        plain, z = without_a_model(panel, x, step)
        sudden, slow = np.where(strays, z, [sudden, slow])

    # The events.
    spikes = oddities.spikes(panel, sudden, oddities.gross(panel, x, step), cells)
    stretches = oddities.stretches(panel, np.where(model.follows, sudden, slow), unfitted, cells)
    stays = np.abs(np.diff(left, append=np.nan)) < np.abs(sudden * spread) / 3
    odd = {
        "stuck": stuck,
        "step": np.abs(jump) / spread,
        "stretch": stretches,
        "spike": spikes,
        "jump": spikes * stays,  # as in a price
    }

    # What was expected, in the signal's own units.
    forecast = usual + stepped + np.where((stretches > 0) & ~model.follows, 0, carried)
    expected, low, high = (transform.back(forecast + k * spread) for k in (0, -3, 3))
    expected, low = np.where(closed, 0, [expected, low])
    return Signal(
        values=x,
        base=np.nan_to_num(transform.base),
        expected=np.where(strays | np.isnan(expected), plain, expected),
        band=(low, high),
        sudden=sudden,
        slow=slow,
        follows=model.follows,
        odd=odd,
        outage=oddities.outages(panel, x),
        holiday=model.holiday != 0,
        parts=parts | model.parts,
    )


def last_digit(panel: Panel, x: Array) -> Array:
    """The precision to which a signal is recorded, or else a billionth of its size."""
    size = np.nan_to_num(panel.quantile(np.abs(x), 0.97), nan=1)
    return np.maximum(resolution(x[panel.known]), 1e-9 * size).clip(min=1e-12)


def choose(
    panel: Panel, cycles: list[Cycle], x: Array, step: Array, skip: Flags
) -> tuple[Transform, dict[str, Flags]]:
    """For each series, the transform under which its values are likeliest."""
    options, merits = transforms(panel, x, step), []
    for option in options:
        y, slope = np.where(skip, np.nan, option.y), option.slope(option.y)
        model = fit(panel, cycles, y, panel.quantile(slope * step) / 4)
        errors = y - model.level - model.season - model.carried
        merit = panel.length * panel.mean(log_density(errors, model.spread) + np.log(slope))
        merits.append(np.where(option.allowed, merit, -np.inf))
    merits[0] += MARGIN  # a tie goes to the plain values
    best = np.argmax(merits, axis=0)
    return combined(options, best), {f"its {o.name}": best == i for i, o in enumerate(options)}


def fit_around_steps(
    panel: Panel, cycles: list[Cycle], y: Array, floor: Array, cells: int
) -> tuple[Model, Array, Flags]:
    """The model; the sum of the lasting steps so far; and the rows between two that cancel."""
    model = fit(panel, cycles, y, floor)
    if panel.live:  # only hindsight tells a step from a stretch
        return model, np.zeros(len(y)), np.zeros(len(y), dtype=bool)
    lasting, passing = oddities.steps(panel, y - model.season, model.spread, cells)
    if lasting.any() or passing.any():
        model = fit(panel, cycles, np.where(passing, np.nan, y - lasting), floor)
    return model, lasting, passing


def without_a_model(panel: Panel, x: Array, step: Array) -> tuple[Array, Array]:
    """For a short series, its median, and each row's ratio to that in the spread of all series'.

    With under three rows to take a median of, all the series together stand in for it.
    """
    own = panel.quantile(np.where(panel.length >= 3, x, np.nan))
    if panel.live:
        own = np.where(panel.length >= 3, own, panel.previous(panel.running(x, RECENT, least=3)))
    whole = np.nanmedian(x[panel.known])

    def standardized(centre: Array) -> Array:
        ratios = np.arcsinh(x / step) - np.arcsinh(centre / step)
        known = np.abs(ratios[panel.known & (np.abs(ratios) > 0)])
        usual = robust.spread(known) if len(known) else 0
        return ratios / np.fmax(usual, step / np.hypot(centre, step))

    expected = np.where(np.isnan(own), whole, own)
    return expected, np.where(np.isnan(own), standardized(whole + 0 * step), standardized(own))
