"""One column against what another predicts."""

import numpy as np
from matplotlib.axes import Axes

from ..validation import Table
from .basic import column_names, scatter
from .style import ANOMALY, SERIES, Limits, canvas, finish


def expected_band(
    X: Table,
    line: tuple[float, float],
    width: float,
    row: tuple[float, float],
    *,
    limits: Limits,
    title: str | None = None,
    ax: Axes | None = None,
) -> None:
    """2-D rows, a band of ± `width` about a line (slope, intercept), and one row's residual."""
    ax, ends = canvas(ax, (8, 4.6)), np.array(limits[:2])
    scatter(ax, X)
    middle = np.polyval(line, ends)
    ax.plot(ends, middle, color=SERIES[0], label="expected")
    ax.fill_between(ends, middle - width, middle + width, color=SERIES[0], alpha=0.15, lw=0)
    ax.vlines(row[0], np.polyval(line, row[0]), row[1], color=ANOMALY.color, label="residual")
    ax.scatter(*row, s=110, color=ANOMALY.color, marker=ANOMALY.marker, zorder=3)
    ax.axis(limits)
    finish(ax, *column_names(X), title)
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))  # the row can be anywhere inside
