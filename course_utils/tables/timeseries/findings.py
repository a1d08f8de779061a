"""Every signal's findings, by itself and together with the others (lessons 15 and 21)."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from sklearn.base import clone

from ...detectors.base import Detector
from ...numerics.tails import ScoreTail, cut_off
from ...validation import Array
from .likelihood import SUSPECT
from .outliers import stretches
from .panel import Flags, Panel
from .signals import learn
from .silences import outages
from .timeline import Timeline

KINDS = ["stuck", "step", "stretch", "spike"]  # a row that is several is called by the first


@dataclass(frozen=True)
class Findings:
    """`signals` has a table for each, in which a kind of event is a column of surprises."""

    signals: dict[str, pd.DataFrame]
    models: dict[str, tuple[Panel, dict[str, Flags]]]  # each signal's rows, and what they chose
    cut: float  # a row or an event is unusual above this

    def columns(self, name: str) -> pd.DataFrame:
        return pd.DataFrame({n: s[name] for n, s in self.signals.items()}, dtype=float).fillna(0)

    def departures(self) -> pd.DataFrame:
        """Each signal's residuals or, where it wanders and so has no level, its innovations."""
        wanders = self.columns("wanders") > 0
        return self.columns("residual").mask(wanders, self.columns("innovation"))

    def surprises(self) -> Array:
        """For each row (down) and signal."""
        return np.max([self.columns(kind) for kind in KINDS], axis=0)


def examine(found: Timeline, detector: Detector, causal: bool) -> Findings:
    """Model each signal by itself, and then give all their residuals to `detector`."""
    panel, count = found.panel, found.values.shape[1]
    findings = Findings({}, {}, float(cut_off((panel.known if causal else found.rows >= 0).sum())))
    chances = np.log10(count + (count > 1))  # each signal is a chance, and so are all together
    steps_left = found.steps_left()
    for name, column in found.values.items():
        rows = column.notna().to_numpy() & (panel.total(column.notna().to_numpy()) >= 3)
        if not rows.any():
            raise ValueError(f"column {name!r} has under three values in each series.")
        own, x = panel[rows], column.to_numpy()[rows]
        silent = outages(own, steps_left[rows])
        own = replace(own, missed=np.nan_to_num(own.previous(silent["missed"])))
        signal, parts = learn(own, x, found.unfinished[rows], findings.cut + chances, causal)
        signal[KINDS] = (signal[KINDS] - chances).clip(lower=0)
        signal = signal.join(silent).set_axis(np.flatnonzero(rows))
        findings.signals[name], findings.models[name] = signal.reindex(column.index), (own, parts)
    if count > 1:
        add_joint_findings(panel, findings, detector, chances, causal)
    return findings


def add_joint_findings(
    panel: Panel, findings: Findings, detector: Detector, chances: float, causal: bool
) -> None:
    """Where no signal is odd by itself, but all together are, the likeliest one takes the blame."""
    # In a process that is steady as a whole, even a slow sensor is held to its level.
    steady = findings.columns("wanders")[panel.known].mean(axis=None) < 0.5
    residuals = findings.columns("residual") if steady else findings.departures()
    unexplained = findings.surprises().max(axis=1) <= findings.cut
    for kind, table in {"stretch": residuals, "spike": findings.columns("innovation")}.items():
        parts = explained(panel, detector, table)
        distance = parts.sum(axis=1)
        if kind == "spike":
            surprise = ScoreTail(np.sqrt(distance[panel.known]))(np.sqrt(distance))
        else:
            energy = np.where(unexplained, distance / panel.quantile(distance), 1)
            surprise = stretches(panel, energy, findings.cut + chances, causal)
            run = np.cumsum((surprise == 0) | (panel.previous(surprise) == 0))  # one blame for each
            by_run = pd.DataFrame(parts).groupby(run)
            parts = by_run.transform("cumsum" if causal else "sum").to_numpy()
        for j, signal in enumerate(findings.signals.values()):
            blamed = unexplained & (parts.argmax(axis=1) == j)
            signal[kind] = np.fmax(signal[kind], (surprise - chances) * blamed)


def explained(panel: Panel, detector: Detector, table: pd.DataFrame) -> Array:
    """Each signal's part in each row's score, from a fit that has not seen the row."""
    known = table[panel.known].clip(-2 * SUSPECT, 2 * SUSPECT)
    still = (known.std() < 0.1).to_numpy()  # a signal that has never erred may yet, by one spread
    known += still * np.random.default_rng(0).normal(size=known.shape)
    parts = np.empty(table.shape)
    if (new := ~panel.known).any():
        parts[new] = clone(detector).fit(known).explain(table[new])
    for block in np.array_split(known.index, min(5, len(known))):
        parts[block] = clone(detector).fit(known.drop(block)).explain(table.iloc[block])
    return parts
