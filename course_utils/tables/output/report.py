"""A ranking as one self-contained web page, for a desk or a phone. Users' text is escaped.

Column names stand in captions and not in the pictures, so the browser's fonts can write any script.
"""

import base64
import io
from collections.abc import Iterator
from html import escape
from pathlib import Path
from string import Template

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ... import plots
from ..events import SeriesRanking
from ..ranking import Ranking
from ..timeseries.events import Event
from .words import brief

MOST_PLOTS, BACKGROUND_ROWS = 30, 1500
MOST_SERIES, MOST_SIGNALS = 6, 4  # drawn whole; and drawn for one event
SMALL, WIDE = (3.8, 2.5), (7.5, 3)


def page(ranking: Ranking, title: str, n: int) -> str:
    """The page for a ranking, with its `n` strangest rows explained."""
    template = Template(Path(__file__).with_name("report.html").read_text(encoding="utf-8"))
    evaluation = ""
    if (measures := ranking.marks()) is not None:
        evaluation = f"<h2>Against the labels</h2>\n{measures.to_html(border=0)}"
    top = top_events(ranking, n) if isinstance(ranking, SeriesRanking) else top_rows(ranking, n)
    return template.substitute(
        title=escape(title),
        verdict=escape(ranking.verdict()),
        detector=escape(repr(ranking.detector)),
        top="\n".join(top),
        scores=score_picture(ranking),
        marks=evaluation,
        notes="".join(f"<li>{escape(line)}</li>" for line in ranking.notes()),
    )


def top_events(ranking: SeriesRanking, n: int) -> Iterator[str]:
    """The series that hold the top events, whole, and then each event close up."""
    found, events = ranking.timeline, dict(enumerate(ranking.happenings[:n], start=1))
    series = found.panel.series
    drawn: dict[tuple[int, str], dict[int, Event]] = {}  # by series and signal, and then by rank
    for rank, group in events.items():
        for event in group:
            drawn.setdefault((series[event.peak], event.signal), {})[rank] = event
    drawn = drawn or {(series[found.rows.argmax()], name): {} for name in ranking.findings.signals}
    yield "<h2>The series</h2><p>The band reaches three spreads from what was expected.</p>"
    for (number, name), own in list(drawn.items())[:MOST_SERIES]:
        yield chart(ranking, np.flatnonzero(series == number), name, own, WIDE)
    for title, top in ranking.lists(n).items():
        yield f"<h2>{title or 'The events'}</h2>"
        for rank, facts in top.astype(object).iterrows():
            charts = []
            for event in events.get(rank, [])[:MOST_SIGNALS] if rank <= MOST_PLOTS else ():
                margin = max(30, event.end - event.start)
                rows = np.flatnonzero(series == series[event.peak])
                rows = rows[(event.start - margin <= rows) & (rows <= event.end + margin)]
                charts.append(chart(ranking, rows, event.signal, {rank: event}, SMALL))
            yield card(rank, facts, "".join(charts))


def chart(
    ranking: SeriesRanking,
    rows: np.ndarray,
    name: str,
    events: dict[int, Event],
    size: tuple[float, float],
) -> str:
    """Some successive rows of one signal, in their band, with some events marked by rank."""
    found, panel = ranking.timeline, ranking.timeline.panel
    rows = rows[panel.piece[rows] == panel.piece[rows[-1]]]
    signal = ranking.findings.signals[name].iloc[rows]
    times = found.instant if panel.clock is None else panel.clock
    counter = signal["base"].fillna(0).any()
    reset = counter & signal["innovation"].isna()
    values = (signal["value"] - signal["base"]).mask(reset)
    spans = {
        str(rank): (np.array([e.start, e.peak, e.end]) - rows[0]).clip(0, len(rows) - 1)
        for rank, e in events.items()
        if rank <= MOST_PLOTS
    }
    breaks = 1 + np.flatnonzero(signal["outage"][:-1] > ranking.findings.cut)
    band = signal["low"].to_numpy(), signal["high"].to_numpy()
    figure = Figure(figsize=size, dpi=90)
    plots.signal_band(times[rows], values.to_numpy(), band, spans, "", breaks, ax=figure.subplots())
    caption = ": ".join(filter(None, [found.groups[panel.series[rows[0]]], brief(name, 120)]))
    caption += ", change per reading" * bool(counter)
    return image(figure, f"{name} over time, in its expected band, with the events marked", caption)


def top_rows(ranking: Ranking, n: int) -> Iterator[str]:
    """The top rows, the first of them each beside a plot of its most blamed column."""
    X, order = ranking.prepared.X, ranking.order
    others = np.random.default_rng(0).permutation(len(X))[:BACKGROUND_ROWS]
    background = ranking.expected(others)
    for title, top in ranking.lists(n).items():
        yield f"<h2>{title or 'The top rows'}</h2>"
        rows = order[top.index - 1]
        facts, expected = top.astype(object).iterrows(), ranking.expected(rows[:MOST_PLOTS])
        for i, (row, names, (rank, shown)) in enumerate(zip(rows, ranking.blamed(rows), facts)):
            if i >= MOST_PLOTS or not names or (name := names[0]) not in X:
                yield card(rank, shown, "")
                continue
            figure, value = Figure(figsize=SMALL, dpi=90), X[name].iloc[row]
            measured = ranking.prepared.table[name].iloc[others].notna().to_numpy()
            values = X[name].iloc[others][measured]
            predicted = ranking.predictors(name) or name in getattr(ranking.core, "formulas_", {})
            if background is not None and expected is not None and predicted:
                pairs = np.column_stack([background[name][measured], values])
                point = expected[name].iloc[i], value
                plots.against_expected(pairs, point, "found", ax=figure.subplots())
            else:
                plots.among_others(values, value, "", ax=figure.subplots())
            alt = f"This row's {name} among those of the other rows"
            yield card(rank, shown, image(figure, alt, brief(name, 120)))


def card(rank: object, row: pd.Series, picture: str) -> str:
    """One of the top rows: its reason, over the facts that lead back to it."""
    *facts, (_, reason) = row.items()
    spans = "".join(
        f"<span>{escape(brief(name))} <strong>{escape(brief(value, 120))}</strong></span> "
        for name, value in facts
    )
    text = f'<h3>{rank}. {escape(reason)}</h3><p class="facts">{spans}</p>'
    return f"<article><div>{text}</div>{picture}</article>"


def score_picture(ranking: Ranking) -> str:
    """A histogram of the scores, on a scale that shows a single row beside a million."""
    figure = Figure(figsize=(5.6, 3))
    ax = figure.subplots()
    plots.histogram(ranking.scores, 50, "score", density=False, ax=ax)
    ax.set(yscale="log", ylim=(0.5, None), ylabel="rows")
    return image(figure, "A histogram of the scores, with the count of rows on a log scale", "")


def image(figure: Figure, alt: str, caption: str) -> str:
    """A figure, embedded in its tag."""
    figure.savefig(png := io.BytesIO(), format="png")
    source = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
    caption = f"<figcaption>{escape(caption)}</figcaption>" * bool(caption)
    return f'<figure>{caption}<img src="{source}" alt="{escape(alt)}"></figure>'
