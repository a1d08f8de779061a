"""The scales on which a signal might have a steady pattern and a steady spread (lesson 21)."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...validation import Array
from .panel import Codes, Flags, Panel


class Transform(NamedTuple):
    name: str
    y: Array
    slope: Callable[[Array], Array]  # dy/dx, at some y
    back: Callable[[Array], Array]  # from y to the signal's own units
    base: Array  # for a counter, the reading before
    allowed: Flags  # whether it suits the row's series


def transforms(panel: Panel, x: Array, step: Array) -> list[Transform]:
    """Every transform that suits any of the series. `step` is their last digit."""
    values = powers(panel, x, step, "values", np.zeros(len(x)), panel.length > 0)
    found = [*values, *increments(panel, x, step), *angles(panel, x)]
    return [each for each in found if each.allowed.any()]


def increments(panel: Panel, x: Array, step: Array) -> Iterator[Transform]:
    """For a counter, which seldom falls. A fall is a reset, or a wrong reading."""
    before = panel.previous(x)
    counts = panel.total(x > before) > 5 * panel.total(x < before)
    if counts.any():
        recovers = np.append(x[1:], 0) * (not panel.live) >= before
        reset = (x < before / 2) & ~recovers
        after_wrong = panel.previous(1.0 * (x < before) * ~reset) > 0
        gaps = panel.instant - panel.previous(np.where(np.isnan(x), np.nan, panel.instant))
        unclear = reset | after_wrong | (gaps > 1.5 * panel.quantile(gaps))
        rises = np.where(unclear, np.nan, x - before)
        yield from powers(panel, rises, step, "increments", before, counts)


def angles(panel: Panel, x: Array) -> Iterator[Transform]:
    """For degrees that fill the circle: unwound, each to the turn nearest the recent heading."""
    low, high = panel.quantile(x, 0), panel.quantile(x, 1)
    wraps = (low >= -180) & (high <= 360) & (high - low > 330) & (high - low <= 360)
    if wraps.any():
        sides = pd.DataFrame({"sin": np.sin(np.radians(x)), "cos": np.cos(np.radians(x))})
        sin, cos = sides.fillna(0).groupby(panel.piece).ewm(span=9).mean().to_numpy().T
        heading = np.degrees(np.unwrap(np.arctan2(sin, cos)))
        y, start = heading + (x - heading + 180) % 360 - 180, np.where(low < 0, -180, 0)
        yield Transform(
            "angles", y, np.ones_like, lambda y: (y - start) % 360 + start, 0 * low, wraps
        )


def combined(options: list[Transform], best: Codes) -> Transform:
    """One transform that is, at each row, the option whose number `best` gives."""
    return Transform(
        name="",
        y=np.choose(best, [option.y for option in options]),
        slope=lambda y: np.choose(best, [option.slope(y) for option in options]),
        back=lambda y: np.choose(best, [option.back(y) for option in options]),
        base=np.choose(best, [option.base for option in options]),
        allowed=np.ones(len(best), dtype=bool),
    )


def powers(
    panel: Panel, x: Array, step: Array, of: str, base: Array, allowed: Flags
) -> Iterator[Transform]:
    """The values, their logarithms, and their square roots, which steady small counts."""
    positive = allowed & (panel.quantile(x, 0) >= 0)
    least = np.fmax(step, panel.quantile(np.where(x > 0, x, np.nan), 0) / 100)
    yield Transform(of, x, np.ones_like, lambda y: base + y, base, allowed)
    yield Transform(
        "logarithms" if of == "values" else f"{of}, in logarithms",
        np.log(x.clip(min=0) + least),
        lambda y: np.exp(-np.maximum(y, np.log(least))),
        lambda y: base + (np.exp(y.clip(max=700)) - least).clip(min=0),
        base,
        positive,
    )
    shift = 3 / 8 * step  # Anscombe's
    yield Transform(
        "square roots" if of == "values" else f"{of}, in square roots",
        np.sign(x + shift) * np.sqrt(np.abs(x + shift)),
        lambda y: 0.5 / np.maximum(y, np.sqrt(shift)),
        lambda y: base + (y.clip(min=0) ** 2 - shift).clip(min=0),
        base,
        positive,
    )
