"""The ranking of a series, which lists events and not adjacent rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..detectors.adapter import as_detector
from ..detectors.base import share_out
from .moved import moved_signals
from .output import happenings
from .output.coverage import unchecked
from .output.words import brief, counted, listed
from .prepare import Prepared
from .ranking import Columns, Ranking, framed
from .scored import Positions
from .timeseries.events import Event, grouped, odd_runs, outages
from .timeseries.findings import Findings, examine
from .timeseries.timeline import Timeline, timeline


@dataclass(frozen=True, kw_only=True, repr=False)
class SeriesRanking(Ranking):
    """A `Ranking` of rows in time. `top` lists events; the ranked file still has every row."""

    timeline: Timeline
    findings: Findings
    happenings: list[list[Event]]  # the strangest first, each with an event for each signal in it

    @property
    def events(self) -> list[Event]:
        """Each event, as its strongest signal shows it."""
        return [group[0] for group in self.happenings]

    @property
    def standing_out(self) -> int:
        """The number of events. A series that has fallen silent is one, though it has no row."""
        return len(self.happenings)

    def expected(self, rows: Positions) -> pd.DataFrame:
        """What was expected of each signal at some rows."""
        levels = {name: s["base"] + s["expected"] for name, s in self.findings.signals.items()}
        return pd.DataFrame(levels).iloc[self._in_panel(rows)].reset_index(drop=True)

    def verdict(self) -> str:
        """Whether anything stands out, and what was not checked."""
        found, panel = self.timeline, self.timeline.panel
        left = ["the number of rows a day"] * (not found.regular)
        if strays := found.groups[np.unique(panel.series[panel.length < 3])].tolist():
            names = listed(list(map(repr, strays)), 5)
            left.append(f"{names}, with under three rows to learn from")
        for name, signal in self.findings.signals.items():
            skipped = found.values[name].notna() & signal["wanders"].isna() & (panel.length >= 3)
            if skipped.any():
                left.append(f"{skipped.sum():,} of the cells in {brief(name)}")
        quiet = "Nothing stands out. The highest score is what chance would give."
        said = f"{counted(self.standing_out, 'event')} found." if self.happenings else quiet
        return said + unchecked(self, left)

    def lists(self, n: int = 10) -> dict[str, pd.DataFrame]:
        """The events or, if there are none, the highest rows."""
        if self.happenings:
            return {"": self.top(n)}
        rows, signals, prepared = self.order[:n], self.findings.signals, self.prepared
        shown = [(name, self.typed[name].array[rows]) for name in prepared.by + prepared.time]
        reasons = [
            "; ".join(f"{brief(n)} {happenings.against_expected(signals[n], place)}" for n in names)
            for place, names in zip(self._in_panel(rows), self.blamed(rows))
        ]
        return {"The highest rows": self._framed(rows, shown + self._places_of(rows), reasons)}

    def top(self, n: int = 10) -> pd.DataFrame:
        """The `n` strangest events, each with its times, its place and its reason."""
        found, events, signals = self.timeline, self.events[:n], self.findings.signals
        peaks, strength = [e.peak for e in events], np.array([e.strength for e in events])
        times = [happenings.first_and_last(found, signals[e.signal], e) for e in events]
        shown: Columns = [(name, values.to_numpy()[peaks]) for name, values in found.by.items()]
        shown += [("kind", [event.kind for event in events])]
        shown += [("start", [first for first, _ in times]), ("end", [last for _, last in times])]
        shown += [("peak", found.when[peaks]), ("rows", [event.length for event in events])]
        for name, column in self.prepared.places.astype("Int64").items():
            shown.append((name, column.array.take(found.rows[peaks], allow_fill=True)))
        reasons = [
            "; ".join(happenings.reason(found, signals[e.signal], e, group[0]) for e in group)
            for group in self.happenings[:n]
        ]
        return framed(shown, strength, None if self.p_values is None else 10**-strength, reasons)

    def _in_panel(self, rows: Positions) -> Positions:
        return self.timeline.in_table_order(np.arange(len(self.timeline.rows)))[rows]

    def _findings(self) -> list[str]:
        prepared = self.prepared
        lines = [prepared.times.note] if prepared.times and prepared.times.note else []
        lines += happenings.about_times(self.timeline)
        lines += happenings.about_models(self.findings)
        if prepared.normal is not None and prepared.since is None:
            lines += moved_signals(self.findings, self.timeline.rows >= 0)
        return lines


def rank_series(prepared: Prepared, detector: Any) -> SeriesRanking:
    """Rank the rows of a table that was prepared with a `time`."""
    found, model, events = timeline(prepared), as_detector(detector), []
    with np.errstate(all="ignore"):  # NaN marks whatever cannot be known
        findings = examine(found, model, causal=prepared.since is not None)
    surprises = findings.surprises()
    for j, (name, signal) in enumerate(findings.signals.items()):
        events += odd_runs(found, name, signal, findings.cut)
        for outage in outages(found, name, signal, findings.cut):
            surprises[outage.peak, j] = max(surprises[outage.peak, j], outage.strength)
            events.append(outage)
    surprises = found.in_table_order(surprises)
    scores = surprises.max(axis=1)
    return SeriesRanking(
        prepared,
        model,
        scores,
        pd.DataFrame(share_out(scores, surprises**2), columns=prepared.X.columns),
        p_values=None if prepared.normal is None else 10**-scores,
        unusual=scores > findings.cut,
        timeline=found,
        findings=findings,
        happenings=grouped(events),
    )
