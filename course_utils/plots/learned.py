"""Lessons 18 and 19: a learned boundary, a learned curve, and rebuilt images."""

from collections.abc import Callable, Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from ..validation import Array
from .basic import ring, scatter
from .style import BASELINE, INK, SERIES, SQUARE, canvas, finish


def accepted_region(
    score: Callable[[Array], ArrayLike],
    level: float,
    Z: Array,
    y: ArrayLike | None = None,
    *,
    reach: float,
    circle: Any = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> None:
    """2-D rows over the region that scores below `level`, out to `reach` from the origin."""
    ax, steps = canvas(ax, SQUARE), np.linspace(-reach, reach, 120)
    first, second = np.meshgrid(steps, steps)
    values = np.reshape(score(np.column_stack([first.ravel(), second.ravel()])), first.shape)
    ax.contourf(first, second, values, [-np.inf, level], colors="#E4E4E4")
    scatter(ax, Z, y)
    ring(ax, Z, circle)
    ax.contour(first, second, values, [level], colors=SERIES[1], linewidths=2, linestyles="-")
    ax.set(aspect="equal", xlim=(-reach, reach), ylim=(-reach, reach))
    ax.set(xlabel="$z_1$", ylabel="$z_2$", title=title)


def rebuilt_points(
    Z: Array,
    rebuilt: Array,
    y: ArrayLike,
    *,
    reach: float,
    title: str | None = None,
    ax: Axes | None = None,
) -> None:
    """2-D rows, each joined to its reconstruction, out to `reach` from the origin."""
    ax, segments = canvas(ax, (5.8, 5)), list(np.stack([Z, rebuilt], axis=1))
    ax.add_collection(LineCollection(segments, colors=BASELINE, lw=1, zorder=0))
    scatter(ax, Z, y)
    ax.plot(rebuilt[:, 0], rebuilt[:, 1], "s", ms=2.5, color=INK, label="reconstructed")
    ax.set(aspect="equal", xlim=(-reach, reach), ylim=(-reach, reach))
    finish(ax, "$z_1$", "$z_2$", title)
    ax.legend(loc="lower left", fontsize=11, labelspacing=0.2)


def image_strips(strips: Mapping[str, Array]) -> None:
    """One named strip of 8 × 8 images per table, from white at 0 to black at 1."""
    figure = plt.figure(figsize=(10, 1.5 * len(strips)))
    width = max(map(len, strips.values()))
    for strip, title in zip(figure.subfigures(len(strips), squeeze=False).flat, strips):
        strip.suptitle(title, x=0.005, ha="left", fontsize=14)
        for place, row in enumerate(strips[title], 1):
            ax = strip.add_subplot(1, width, place)
            ax.imshow(row.reshape(8, 8), cmap="Greys", vmin=0, vmax=1)
            ax.set(xticks=[], yticks=[])
            ax.spines[:].set(visible=True, color=BASELINE)
