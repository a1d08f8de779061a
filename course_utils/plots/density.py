"""Part 2: histograms, kernels, density maps, mixtures and images."""

from collections.abc import Callable, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Circle, Ellipse
from numpy.typing import ArrayLike

from ..validation import Array, Table
from .basic import column_names, scatter
from .learned import image_strips
from .style import CLASSES, INK, SERIES, SQUARE, UNLABELLED, Limits, canvas, finish

SHADES = LinearSegmentedColormap.from_list("density", ["white", "#C9B6DB", "#6A3D9A"])
BLEND = LinearSegmentedColormap.from_list("responsibility", [SERIES[1], "#D9D9D9", SERIES[0]])


def histogram(
    values: ArrayLike,
    edges: ArrayLike | int,
    label: str,
    *,
    density: bool = True,
    limits: Limits | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> None:
    """A histogram of one column, scaled to integrate to one unless `density` is False.

    Edges that stop short of the values are continued, so that no row is left out.
    """
    ax = canvas(ax)
    heights, edges = np.histogram(values, covering(values, edges), density=density)
    used = np.flatnonzero(heights)
    heights, edges = heights[used[0] : used[-1] + 1], edges[used[0] : used[-1] + 2]
    ax.stairs(heights, edges, fill=True, color=UNLABELLED, alpha=0.45)
    ax.locator_params(axis="x", nbins=6)
    if limits:
        ax.axis(limits)
    finish(ax, label, "density" if density else "count", title)


def covering(values: ArrayLike, bins: ArrayLike | int) -> Array:
    """The edges of `bins`, with the first and last bin repeated until they reach every value."""
    values = np.asarray(values)
    edges = np.histogram_bin_edges(values, bins)
    first, last = np.diff(edges)[[0, -1]]
    below = np.arange(np.ceil((edges[0] - values.min()) / first), 0, -1)
    above = np.arange(1, np.ceil((values.max() - edges[-1]) / last) + 1)
    return np.concatenate([edges[0] - first * below, edges, edges[-1] + last * above])


def bins_2d(X: Table, bins: int, *, hexagons: bool = False, ax: Axes | None = None) -> None:
    """Counts of 2-D rows in square or hexagonal bins."""
    ax = canvas(ax, SQUARE)
    first, second = np.asarray(X).T
    if hexagons:
        cells: Any = ax.hexbin(first, second, gridsize=bins, cmap=SHADES)
    else:
        cells = ax.hist2d(first, second, bins=bins, cmap=SHADES)[3]
    plt.colorbar(cells, ax=ax, label="rows in the bin")
    finish(ax, *column_names(X), "hexagonal bins" if hexagons else "square bins")


def discs(X: Table, centres: Array, h: float, *, title: str, ax: Axes | None = None) -> None:
    """2-D rows, with a disc of radius `h` around each centre."""
    ax = canvas(ax, SQUARE)
    for centre in centres:
        ax.add_patch(Circle(centre, h, color=SERIES[1], alpha=0.4 if len(centres) < 9 else 0.03))
    scatter(ax, X)
    if len(centres) < 9:
        ax.plot(*centres.T, "+", color=INK, ms=12, mew=2)
    ax.set_aspect("equal")
    finish(ax, "$x_1$", "$x_2$", title)


def evaluate(
    function: Callable[[Any], ArrayLike], X: Table, steps: int = 90
) -> tuple[Array, Array, Array]:
    """A function of 2-D rows on a grid that covers `X` with a margin."""
    low, high = np.min(np.asarray(X), axis=0), np.max(np.asarray(X), axis=0)
    first, second = np.meshgrid(
        *np.linspace(1.12 * low - 0.12 * high, 1.12 * high - 0.12 * low, steps).T
    )
    grid = np.column_stack([first.ravel(), second.ravel()])
    rows = type(X)(grid, columns=X.columns) if hasattr(X, "columns") else grid
    return first, second, np.reshape(function(rows), first.shape)


def density_map(
    log_density: Callable[[Any], ArrayLike],
    X: Table,
    *,
    top: float | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> None:
    """A density as shading under its rows. Panels given the same `top` share one colour scale."""
    ax = canvas(ax, (6.4, 4.6))
    first, second, values = evaluate(log_density, X)
    density = np.exp(values)
    levels = np.linspace(0, top or density.max(), 13)
    shading = ax.contourf(first, second, density, levels, cmap=SHADES, extend="max")
    ax.contour(first, second, density, levels[1::2], colors=SERIES[1], linewidths=0.6)
    place = ax.get_subplotspec()
    if top is None or (place and place.is_last_col()):
        plt.colorbar(shading, ax=ax, label="density", ticks=levels[::4], format="%.2g")
    scatter(ax, X, size=5)
    finish(ax, *column_names(X), title)


def kdeplot(X: Table, *, ax: Axes | None = None) -> None:
    """seaborn's own contour plot of a 2-D kernel density estimate, over the rows."""
    ax = canvas(ax, SQUARE)
    first, second = np.asarray(X).T
    sns.kdeplot(x=first, y=second, color=SERIES[1], linewidths=1.3, ax=ax)
    scatter(ax, X, size=8)
    finish(ax, *column_names(X))


def likelihood_surface(mus: Array, sigmas: Array, values: Array, *, ax: Axes | None = None) -> None:
    """Contours of a log-likelihood with one row per σ and one column per μ, and its peak."""
    ax = canvas(ax, (6.8, 4.6))
    levels = np.floor(values.max()) + np.arange(-20, 3, 2)
    shading = ax.contourf(mus, sigmas, values, levels, cmap=SHADES, extend="min")
    plt.colorbar(shading, ax=ax, label="log-likelihood")
    row, column = np.unravel_index(values.argmax(), values.shape)
    ax.plot(mus[column], sigmas[row], "*", color="white", mec=INK, ms=18, label="maximum")
    finish(ax, r"$\mu$", r"$\sigma$")


def mixture(
    X: Table,
    means: Array,
    covariances: Array | None = None,
    responsibility: ArrayLike | None = None,
    *,
    title: str | None = None,
    ax: Axes | None = None,
) -> None:
    """Components as ellipses at one and two deviations; rows by the first one's responsibility."""
    ax = canvas(ax, (6.6, 4.6))
    if responsibility is None:
        scatter(ax, X)
    else:
        colors = np.asarray(responsibility, dtype=float)
        first, second = np.asarray(X).T
        dots = ax.scatter(first, second, c=colors, cmap=BLEND, vmin=0, vmax=1, s=22)
        if (place := ax.get_subplotspec()) and place.is_last_col():
            plt.colorbar(dots, ax=ax, label="responsibility $r_{i1}$")
    ax.plot(*means.T, "X", color=INK, mec="white", ms=12)
    ax.autoscale_view()
    ax.autoscale(False)
    for mean, covariance in zip(means, [] if covariances is None else covariances):
        for distance in (1, 2):
            ax.add_patch(ellipse(mean, covariance, distance, color=INK))
    finish(ax, *column_names(X), title)


def ellipse(mean: ArrayLike, covariance: Array, distance: float, **style: Any) -> Ellipse:
    """The points at one Mahalanobis distance from a mean."""
    variances, axes = np.linalg.eigh(covariance)
    width, height = 2 * distance * np.sqrt(variances)
    angle = np.degrees(np.arctan2(axes[1, 0], axes[0, 0]))
    return Ellipse(tuple(np.asarray(mean)), width, height, angle=angle, fill=False, lw=1.4, **style)


def strangest_direction(X: Table, covariance: Array, x: Array, *, ax: Axes | None = None) -> None:
    """Centred 2-D rows, the ellipse through `x`, and the direction in which `x` is strangest."""
    ax, worst = canvas(ax, SQUARE), np.linalg.solve(covariance, x)
    scatter(ax, X, size=10)
    ax.add_patch(ellipse((0, 0), covariance, float(np.sqrt(x @ worst)), color=INK))
    ax.autoscale_view()
    ax.autoscale(False)
    ax.axline((0, 0), tuple(x), color=SERIES[0], label="own direction")
    ax.axline((0, 0), tuple(worst), color=SERIES[1], ls="--", label="strangest")
    ax.plot(*x, "*", color=INK, mec="white", ms=18)
    ax.annotate("$x$", tuple(x), xytext=(9, -16), textcoords="offset points", fontsize=16)
    ax.set_aspect("equal")
    finish(ax, "$x_1$", "$x_2$")
    ax.legend(loc="upper left", bbox_to_anchor=(0, -0.16), ncols=2, columnspacing=0.8)


def images(strips: dict[str, Sequence[int]], pixels: Table, digits: Array, y: Array) -> None:
    """One named strip of 8 × 8 images per list of rows, each captioned with its digit and class."""
    image_strips({title: np.asarray(pixels)[list(rows)] / 16 for title, rows in strips.items()})
    plt.gcf().set_size_inches(11, 1.75 * len(strips))
    for ax, row in zip(plt.gcf().axes, np.concatenate(list(strips.values()))):
        look = CLASSES[int(y[row])]
        ax.set_xlabel(f"{'●▲'[int(y[row])]} {digits[row]}", color=look.color)
        ax.spines[:].set(color=look.color, linewidth=2)
