"""One model of a signal: a transform, an expectation and a spread (lesson 21).

Each part is chosen, series by series, by one criterion: the likelihood of the residuals under
Student's t, with every row left out of whatever predicts it.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...validation import Array
from .calendar import Cycle, change, effect, holidays
from .panel import Codes, Flags, Panel

MARGIN = 3  # the log-likelihood that a further part must gain
RECENT = 21  # the rows whose median a moving level follows
BENDS = 8  # the most knots of the level of a finished record


class Pattern(NamedTuple):
    cycle: Cycle
    chosen: Flags  # whether the row's series has it
    effect: Array


@dataclass
class Model:
    """What is expected of a transformed signal y at each row."""

    level: Array
    season: Array
    carried: Array  # what the rows just before add to the level and season
    share: Array  # the weight of the very last row in that
    spread: Array  # of y about all three
    uneven: Array  # the part of that spread that depends on the calendar, near 1
    holiday: Array
    follows: Flags  # whether the level is expected to move, so that only sudden changes count
    parts: dict[str, Flags]  # what was chosen, in words


def log_density(residuals: Array, spread: Array) -> Array:
    """Of Student's t with four degrees of freedom, at each row."""
    return -2.5 * np.log1p((residuals / spread) ** 2 / 3) - np.log(spread)


def persistence(panel: Panel, left: Array, before: Array) -> Array:
    """The share of one row's residual that is still there in the next."""
    cap = 3 * panel.spread(left)
    now, then = left.clip(-cap, cap), before.clip(-cap, cap)
    share = panel.total(now * then) / panel.total(then**2 + 0 * now).clip(min=1e-300)
    return np.where(share > 2 / np.sqrt(panel.length.clip(min=1)), share.clip(max=1), 0)


def merit(panel: Panel, left: Array, floor: Array) -> Array:
    """The criterion, for each row's series: how well `left` is predicted one step ahead."""
    before = np.nan_to_num(panel.previous(left))
    residuals = left - persistence(panel, left, before) * before
    return panel.total(log_density(residuals, panel.spread(residuals, floor)))


def helps(panel: Panel, added: Array, left: Array, floor: Array) -> Flags:
    """Whether a further part earns its place, in each row's series."""
    return merit(panel, left - added, floor) > merit(panel, left, floor) + MARGIN


def slow_level(panel: Panel, left: Array, most_knots: int) -> Array:
    """Straight lines through the robust means of equal parts of each series, and on beyond it."""
    knots = np.clip(panel.length // 15, 1 + (panel.length >= 8), most_knots).astype(int)
    along = (panel.place + 0.5) / panel.length.clip(min=1) * knots
    start = panel.series * (most_knots + 1)
    part = start + np.minimum(along.astype(int), knots)
    heights = np.zeros(start.max() + most_knots + 2)
    median, off = panel.centre(left, part)  # a median alone is too coarse for small counts
    heights[part] = median + panel.mean(off, part)
    heights = smoothed(heights, np.unique(part[(start < part) & (part < start + knots - 1)]))
    i = np.clip(along - 0.5, 0, (knots - 2).clip(min=0)).astype(int)
    slope = (heights[start + i + 1] - heights[start + i]) * (knots > 1)
    return heights[start + i] + slope * (along - 0.5 - i)


def smoothed(heights: Array, inner: Codes) -> Array:
    """Each inner knot as the median of three, so that no odd part bends the level."""
    found = heights.copy()
    found[inner] = np.median([heights[inner - 1], heights[inner], heights[inner + 1]], axis=0)
    return found


def moves(panel: Panel, left: Array) -> Flags:
    """Whether a known-normal period wanders, or its thirds lie at different levels."""
    N, centred = panel.length.clip(min=1), left - panel.quantile(left)
    crossings = panel.total(centred * panel.previous(centred) <= 0)  # half of N for pure noise
    third = 3 * panel.series + np.minimum(3 * panel.place // N, 2).astype(int)
    medians = panel.quantile(left, key=third)
    apart = panel.quantile(medians, 1) - panel.quantile(medians, 0)
    error = 1.25 * panel.spread(left - medians) * np.sqrt(3 / crossings.clip(min=1))
    return (apart > 2.5 * error) | (crossings < 1.5 * np.sqrt(N))


def fit(panel: Panel, cycles: list[Cycle], y: Array, floor: Array) -> Model:
    """Choose and fit an expectation and a spread. No spread is taken to be below `floor`."""
    line, patterns = choose_patterns(panel, cycles, y, floor)
    bent = line + slow_level(panel, y - line - total(patterns), BENDS)
    season = total(refitted(panel, patterns, y - bent))
    holiday = holidays(panel, y - bent - season)
    season, y = season + holiday, np.where(holiday == 0, y, np.nan)

    level, follows = bent, np.zeros(len(y), dtype=bool)
    if panel.live:  # a bend cannot be carried on beyond the known rows
        follows = np.full(len(y), True) if panel.mode == "since" else moves(panel, y - season)
        level = np.where(follows, line, panel.quantile(y - season))

    drift = slow_change(panel, patterns, y - level - season, floor) * (follows | (not panel.live))
    season = season + drift
    carried, share = from_recent_rows(panel, y - level - season, floor, follows)
    errors = y - level - season - carried
    spread = panel.spread(errors, floor)
    uneven = by_calendar(panel, cycles, errors / spread, floor / spread)

    parts = in_words(patterns) | {
        "the pattern's slow change": panel.total(drift != 0) > 0,
        "the rows just before": panel.total(carried != 0) > 0,
        "a spread that depends on the calendar": panel.total(uneven != 1) > 0,
    }
    return Model(level, season, carried, share, spread * uneven, uneven, holiday, follows, parts)


def choose_patterns(
    panel: Panel, cycles: list[Cycle], y: Array, floor: Array
) -> tuple[Array, list[Pattern]]:
    """A straight line, and each cycle in turn that explains some of what the others leave."""
    line, patterns = slow_level(panel, y, 2), list[Pattern]()
    for cycle in cycles:
        left = y - line - total(patterns)
        added = effect(panel, cycle, left)
        if (chosen := helps(panel, added, left, floor)).any():
            patterns.append(Pattern(cycle, chosen, added * chosen))
            line = line + slow_level(panel, left - added * chosen, 2)
    return line, patterns


def refitted(panel: Panel, patterns: list[Pattern], left: Array) -> list[Pattern]:
    """Each pattern again, now that the level and the other patterns are known."""
    again = list(patterns)
    for i, (cycle, chosen, before) in enumerate(patterns):
        others = total(again) - before
        again[i] = Pattern(cycle, chosen, effect(panel, cycle, left - others) * chosen)
    return again


def total(patterns: list[Pattern]) -> Array | float:
    return sum((pattern.effect for pattern in patterns), 0.0)


def in_words(patterns: list[Pattern]) -> dict[str, Flags]:
    parts: dict[str, Flags] = {}
    for cycle, chosen, _ in patterns:
        name = f"{'an' if cycle.name == 'hourly' else 'a'} {cycle.name} pattern"
        parts[name] = chosen | parts.get(name, False)
    return parts


def slow_change(panel: Panel, patterns: list[Pattern], left: Array, floor: Array) -> Array:
    """How the last pattern differs from one of its turns to the next, where that helps."""
    if not patterns:
        return np.zeros(len(left))
    cycle, chosen, _ = patterns[-1]
    added = change(panel, cycle, left - panel.running(left, RECENT, centred=not panel.live))
    return added * (chosen & helps(panel, added, left, floor))


def from_recent_rows(
    panel: Panel, left: Array, floor: Array, follows: Flags
) -> tuple[Array, Array]:
    """A forecast of `left` from the last row, and perhaps from the median of the last few."""
    before, shares, forecasts, merits = panel.previous(left), [], [], []
    for recent in (np.zeros(len(left)), panel.previous(panel.running(left, RECENT))):
        shares.append(share := persistence(panel, left - recent, before - recent))
        forecasts.append(recent + share * np.nan_to_num(before - recent))
        residuals = left - np.nan_to_num(forecasts[-1])
        merits.append(panel.total(log_density(residuals, panel.spread(residuals, floor))))
    moving = follows if panel.live else merits[1] > merits[0] + MARGIN
    return np.choose(1 * moving, forecasts), np.choose(1 * moving, shares)


def by_calendar(panel: Panel, cycles: list[Cycle], u: Array, floor: Array) -> Array:
    """The relative size of the residuals at each phase of whichever cycle tells most about it."""
    sizes = np.minimum(np.abs(u), 5)
    uneven, usual = np.ones(len(u)), panel.mean(sizes).clip(min=1e-9)
    best = panel.total(log_density(u, uneven)) + MARGIN
    for cycle in cycles:
        total, count = (
            panel.total(each, cycle.key) - panel.total(each, cycle.turn)
            for each in (sizes, ~np.isnan(u))
        )
        tried = np.fmax((total / usual + 3) / (count + 3), floor)  # with three imaginary rows
        gained = panel.total(log_density(u, tried))
        better = cycle.shown & (gained > best)
        uneven, best = np.where(better, tried, uneven), np.where(better, gained, best)
    return uneven
