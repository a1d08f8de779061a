"""How far each row is from its model, in spreads: from the forecast, and from the slow parts."""

from typing import NamedTuple

import numpy as np

from ...validation import Array
from .model import Model
from .panel import Flags, Panel

ODD = 4  # spreads


class Residuals(NamedTuple):
    sudden: Array  # from the forecast
    slow: Array  # from the level and season; or from the past's own level, if the level moves
    carried: Array  # the forecast of what the level and season leave
    spread: Array  # about that forecast


def residuals(panel: Panel, model: Model, left: Array, floor: Array, unfitted: Flags) -> Residuals:
    """`left` is what the level and season leave, at the `unfitted` rows too."""
    carried = model.carried if panel.live else np.nan_to_num(model.carried)
    spread = np.fmax(model.spread, floor)
    if model.follows.any():
        spread = spread * np.where(model.follows, growth(panel, (left - carried) / spread), 1)
    ordinary = np.where(unfitted, np.nan, left / model.uneven)
    wander = np.fmax(panel.usual_size(ordinary) * model.uneven, spread)  # the spread of `left`

    errors = (left - carried) / spread
    lone, from_both_sides = with_hindsight(panel, errors, model.share)

    # An anomaly poisons the forecasts after it, so a return to what was expected is no surprise.
    after_spike = panel.previous(1.0 * (lone | (np.abs(errors) > ODD))) > 0
    after_stretch = far_astray(carried, wander, spread)
    earlier = panel.previous(carried)
    carried = np.where(after_spike, nearer(left, carried, earlier), carried)
    carried = np.where(after_stretch, nearer(left, carried, 0), carried)

    sudden = (left - carried) / np.where(after_stretch, wander, spread)
    sudden = np.where(lone & ~after_spike & ~after_stretch, from_both_sides, sudden)
    sudden = np.where(unfitted | (panel.place == 0), left / wander * ~model.follows, sudden)
    trend = (model.level - panel.mean(model.level)) * model.follows
    return Residuals(sudden, (left + trend) / wander, np.nan_to_num(carried), spread)


def growth(panel: Panel, errors: Array) -> Array:
    """How many times larger the last hundred errors were than the known rows', and at least 1."""
    sizes = np.abs(errors)
    recent = panel.previous(panel.running(sizes, 101))
    return np.fmax(recent / panel.quantile(sizes).clip(min=0.3), 1)


def with_hindsight(panel: Panel, errors: Array, share: Array) -> tuple[Flags, Array]:
    """The rows that stand apart from the next as well as from the last, and by how much.

    A lone spike makes two errors, its own and `share` of it in the next row. Both measure it.
    """
    following = np.where(np.diff(panel.piece, append=-1) == 0, np.roll(errors, -1), np.nan)
    both = (errors - share * following) / np.hypot(1, share)
    either = np.fmax(np.abs(errors), np.abs(following))
    return (np.abs(both) > np.fmax(either, ODD - 1)) & (not panel.live), both


def far_astray(carried: Array, wander: Array, spread: Array) -> Flags:
    """Where the forecast has followed a signal far from a level that it usually keeps to."""
    return (np.abs(carried) > 2 * wander) & (wander < 2 * spread)


def nearer(target: Array, first: Array, second: Array | float) -> Array:
    return np.where(np.abs(target - second) < np.abs(target - first), second, first)
