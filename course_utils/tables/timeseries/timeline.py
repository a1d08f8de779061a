"""From a prepared table to its signals, in the order of time, and what to say about them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..inputs import groups, with_gaps
from ..options import option
from ..output.words import counted, in_words, listed
from ..prepare import Prepared
from . import oddities
from .calendar import DAY, Cycle, cycles
from .panel import Codes, Flags, Mode, Panel
from .signals import FEWEST_ROWS, Signal, learn


@dataclass(frozen=True)
class Timeline:
    """Every signal of every series. Arrays follow the panel, and not the table."""

    panel: Panel
    rows: Codes  # each one's position in the table, or -1 if it was only learned from
    groups: pd.Index  # the name of each series
    when: np.ndarray  # each time, as typed
    signals: dict[str, Signal]
    findings: list[str]

    def in_table_order(self, values: np.ndarray) -> np.ndarray:
        return values[np.argsort(self.rows)[(self.rows < 0).sum() :]]


def timeline(prepared: Prepared) -> Timeline:
    """Sort the rows into series, after any that they are to be judged from, and learn each."""
    sides = [(prepared.X, prepared.table, prepared.times)]
    if prepared.normal is not None:
        sides.insert(0, (prepared.normal, prepared.normal_table, prepared.normal_times))
    X = pd.concat([with_gaps(X, table) if prepared.fill is None else X for X, table, _ in sides])
    names = pd.concat([groups(table, prepared.by) for _, table, _ in sides], ignore_index=True)
    times = [times for *_, times in sides if times is not None]
    instant, when = (np.concatenate([getattr(t, a) for t in times]) for a in ("instant", "text"))
    clocks = [t.clock for t in times if t.clock is not None]
    if len(clocks) not in (0, len(times)):
        raise ValueError(f"the two tables write times differently. Set {option('time_format')}.")

    if prepared.since is None and len(clocks) == 2:
        require_one_step(*(t.instant for t in times))

    series = pd.factorize(names.str.casefold())[0]
    rows = np.arange(len(X)) - (len(X) - len(prepared.X))
    order = np.lexsort([instant, rows >= 0, series])
    series, rows, instant = series[order], rows[order].clip(min=-1), instant[order]
    clock = clocks[0].append(clocks[1:])[order] if clocks else None
    known = (rows < 0) | (prepared.normal is None)
    piece = pieces(series, known, instant) if mode(prepared) == "normal" else series
    panel = Panel(series, piece, known, instant, clock, mode(prepared))
    if panel.length.max() < 3:
        raise ValueError("no group has three rows, the fewest for a series. Use fewer groups.")

    with np.errstate(all="ignore"):  # NaN marks whatever cannot be known
        shown, cells = cycles(panel), int(known.sum()) * X.shape[1]
        signals = {name: learn(panel, shown, x.to_numpy()[order], cells) for name, x in X.items()}
        findings = [times[-1].note, *describe_times(panel, shown)]
    labels = pd.Index(names.iloc[order].groupby(series).first())
    if strays := labels[np.unique(series[panel.length < FEWEST_ROWS])].tolist():
        whose = f" in {listed(list(map(repr, strays)), 5)}" if prepared.by else ""
        findings.append(f"Too few rows{whose} for a model: each is compared with a median.")
    findings += describe_models(panel, signals)
    return Timeline(panel, rows, labels, when[order], signals, list(filter(None, findings)))


def require_one_step(normal: np.ndarray, new: np.ndarray) -> None:
    gaps = [np.diff(np.unique(instant)) for instant in (normal, new)]
    if min(map(len, gaps)) >= 5 and not 1 / 3 < np.median(gaps[0]) / np.median(gaps[1]) < 3:
        then, now = (in_words(np.median(each)) for each in gaps)
        raise ValueError(
            f"the known-normal rows have a reading every {then}, and the table every {now}. "
            "Give both the same step."
        )


def mode(prepared: Prepared) -> Mode:
    if prepared.normal is None:
        return "finished"
    return "normal" if prepared.since is None else "since"


def pieces(series: Codes, known: Flags, instant: np.ndarray) -> Codes:
    """The series, cut in two where the new rows do not carry on from the known-normal ones."""
    gaps = np.diff(instant)
    longest = np.quantile(np.abs(gaps[known[1:] & (np.diff(series) == 0)]).tolist() or [0], 0.99)
    apart = known[:-1] & ~known[1:] & ((gaps <= 0) | (gaps > 2 * longest))
    return np.append(0, np.cumsum(apart | (np.diff(series) != 0)))


def describe_times(panel: Panel, shown: list[Cycle]) -> list[str]:
    """The step between readings, and any missing or repeated times."""
    gaps, count = panel.instant - panel.previous(panel.instant), panel.series.max() + 1
    lines = [f"{count:,} series" if count > 1 else "One series"]
    if panel.clock is not None and (gaps > 0).any():
        lines[0] += f", with a reading every {in_words(np.median(gaps[gaps > 0]))}"
    lines[0] += "."
    if (missed := oddities.missing(panel, panel.instant)).any():
        places = counted(int((missed > 0).sum()), "place")
        lines.append(f"Missing: about {counted(int(missed.sum()), 'reading')}, in {places}.")
    if repeats := int((gaps == 0).sum()):
        often = repeats > len(gaps) / 4
        advice = f" If they belong to several series, add {option('by')}." if often else ""
        lines.append(f"A time is repeated in {counted(repeats, 'row')}. Each is scored.{advice}")
    if panel.clock is not None and not shown and np.nanmin(gaps) < 100 * DAY:
        lines.append("The record is too short to show a pattern, which must occur three times.")
    return lines


def describe_models(panel: Panel, signals: dict[str, Signal]) -> list[str]:
    """A sentence on what was chosen for each signal, or for several that are alike."""
    first = (panel.place == 0) & (panel.length >= FEWEST_ROWS)
    alike: dict[str, list[str]] = {}
    for name, signal in signals.items() if first.any() else ():
        counts = {part: int(chosen[first].sum()) for part, chosen in signal.parts.items()}
        parts = [
            p if n == first.sum() else f"{p} (in {n:,} series)" for p, n in counts.items() if n
        ]
        scales = [part for part in parts if part.startswith("its ")]
        others = listed(["a level", *parts[len(scales) :]])
        sentence = f"judged by {' or '.join(scales)}, from {others}."
        if panel.clock is not None and signal.holiday.any():
            days = panel.clock[signal.holiday & panel.known].normalize().unique().sort_values()
            days = days[days > days[-1] - pd.Timedelta(days=360)]
            dates = listed([f"{day.day} {day:%B}" for day in days], 12)
            sentence += f" It is expected to differ each year on or about {dates}."
        alike.setdefault(sentence, []).append(str(name))
    return [f"{listed(names)}: {'each ' * (len(names) > 1)}{text}" for text, names in alike.items()]
