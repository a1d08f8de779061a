"""A series, its models and its events, in words that a person can check against the file."""

import numpy as np
import pandas as pd

from ..options import option
from ..timeseries.events import Event
from ..timeseries.findings import Findings
from ..timeseries.panel import Flags, Panel
from ..timeseries.timeline import Timeline
from .words import apart, brief, counted, in_words, listed, roughly

AROUND = 28  # rows: a step's two levels are the means of so many, or as far as the next step


def about_times(found: Timeline) -> list[str]:
    """The step between readings, any repeated times, and any period that is not over."""
    panel, count = found.panel, len(found.groups)
    steps = list(dict.fromkeys(map(in_words, np.unique(panel.step[panel.length >= 3]))))
    every = f"every {' or every '.join(steps)}"
    every = every if len(steps) <= 3 else f"from every {steps[0]} to every {steps[-1]}"
    every = f", with a reading {every}"
    start = f"{count:,} series" if count > 1 else "One series"
    lines = [f"{start}{every * (found.regular and panel.clock is not None)}."]
    if repeats := int((found.instant == panel.previous(found.instant)).sum()):
        advice = f" If they belong to several series, add {option('by')}." * (not found.regular)
        lines.append(f"A time is repeated in {counted(repeats, 'row')}. Each is scored.{advice}")
    if not found.regular and panel.clock is not None:
        lines.append(
            "The rows are not evenly spaced. If each is an event, such as a sale, count them by "
            "day and by customer, and score the counts. The end of lesson 26 shows how."
        )
    if panel.clock is not None and not panel.cycles and panel.step.min() < 100 * 86_400:
        lines.append("The record is too short to show a pattern, which must occur three times.")
    if found.unfinished.any():
        when = listed(list(dict.fromkeys(found.when[found.unfinished])), 3)
        lines.append(f"{when} is not over, and so is not judged for being low.")
    return lines


def about_models(findings: Findings) -> list[str]:
    """A sentence on what was chosen for each signal, or for several that are alike."""
    alike: dict[str, list[str]] = {}
    for name, model in findings.models.items():
        alike.setdefault(about_model(*model), []).append(str(name))
    return [f"{listed(names)}: {'each ' * (len(names) > 1)}{text}" for text, names in alike.items()]


def about_model(panel: Panel, parts: dict[str, Flags]) -> str:
    count, chosen = len(np.unique(panel.series)), []
    bends = parts.get("a trend that bends", np.False_)
    for name, rows in parts.items():
        rows = rows & ~bends if name == "a trend" else rows
        if n := len(np.unique(panel.series[rows])):
            chosen.append(name if n == count else f"{name} (in {n:,} series)")
    scales = [part for part in chosen if part.startswith("its ")]
    text = f"judged by {' or '.join(scales)}, from {listed(['a level', *chosen[len(scales) :]])}."
    if panel.clock is not None and np.any(parts.get("holidays")):
        days = panel.clock[parts["holidays"] & panel.known].normalize().unique().sort_values()
        dates = [f"{day.day} {day:%B}" for day in days[days > days[-1] - pd.Timedelta(days=365)]]
        text += f" It is expected to differ each year on or about {listed(dates, 12)}."
    return text


def against_expected(signal: pd.DataFrame, row: int) -> str:
    value, base, expected = (signal.at[row, name] for name in ("value", "base", "expected"))
    if np.isnan(value - base + expected):
        return "not judged"
    shown = apart(value - base, expected)[0]
    return f"{'changed by ' * bool(base)}{shown}, expected about {roughly(expected, value - base)}"


def reason(found: Timeline, signal: pd.DataFrame, event: Event, lead: Event) -> str:
    """What one signal did; and when, if not at the listed times, which are those of `lead`."""
    name, when = brief(event.signal), found.when[event.peak]
    if event.kind == "step" and (levels := step_levels(found, signal, event.peak)):
        old, new = levels
        name += " per reading" * bool(signal.at[event.peak, "base"])
        verb = "rose" if new > old else "fell"
        return f"{name} {verb} from about {roughly(old, new)} to {roughly(new, old)} on {when}"
    said = f"{name} {describe(signal, event)}"
    if event.kind in ("spike", "step"):
        return said if event.peak == lead.peak else f"on {when}, {said}"
    same = (event.start, event.end, event.length) == (lead.start, lead.end, lead.length)
    first, last = first_and_last(found, signal, event)
    return said if same else f"from {first} to {last}, {said}"


def describe(signal: pd.DataFrame, event: Event) -> str:
    rows, peak = signal.iloc[event.start : event.end + 1], signal.iloc[event.peak]
    if event.kind == "outage":
        return f"missing: an outage of {counted(event.length, 'reading')}"
    if event.kind == "stuck":
        held = counted(int((rows["value"] == peak["value"]).sum()), "row")
        return f"stuck at {peak['value']:.10g} for {held}"
    if event.kind == "stretch":
        values, lasting = rows["value"] - rows["base"], counted(event.length, "row")
        if not abs(np.sign(values - rows["expected"]).mean()) >= 0.5:
            return f"erratic for {lasting}; at its worst {against_expected(signal, event.peak)}"
        value, usual = values.mean(), rows["expected"].mean()
        by = "changed by " * bool(peak["base"])
        means = f"{by}about {roughly(value, usual)}, expected about {roughly(usual, value)}"
        return f"{'high' if value > usual else 'low'} for {lasting}: {means}"
    return against_expected(signal, event.peak)


def step_levels(found: Timeline, signal: pd.DataFrame, row: int) -> tuple[float, float] | None:
    """The file's own values before and after a step, if a trend or a season does not hide it."""
    for count in (AROUND, 1) if signal.at[row, "step"] > 0 else (1,):
        near = signal.iloc[max(0, row - count) : row + count]
        near = near[found.panel.series[near.index] == found.panel.series[row]]
        part = ((near["step"] > 0) | (near.index == row)).cumsum()
        values = (near["value"] - near["base"])[part.isin([part[row] - 1, part[row]])].dropna()
        old, new = values[values.index < row].mean(), values[values.index >= row].mean()
        if (new - old) * signal.at[row, "direction"] > 0 and not trending(values, row):
            return old, new
    return None


def trending(values: pd.Series, row: int) -> bool:
    """Whether a trend adds more to the means around `row` than noise does to two single values."""
    sides = values.rename("x").rename_axis("t").reset_index().groupby(values.index >= row)
    within = sides.obj - sides.transform("mean")
    slope = (within.x * np.sign(within.t)).sum() / max(within.t.abs().sum(), 1)  # half against half
    return bool((slope * np.ptp(sides.t.mean())) ** 2 > (sides.x.diff() ** 2).mean())


def first_and_last(found: Timeline, signal: pd.DataFrame, event: Event) -> tuple[str, str]:
    """An event's times. An outage's are those of the readings that were missed."""
    if event.kind != "outage":
        return found.when[event.start], found.when[event.end]
    slots = int(signal.at[event.start, "until"] - found.panel.slot[event.start])
    return later(found, event.start, 1), later(found, event.start, slots - 1)


def later(found: Timeline, row: int, steps: int) -> str:
    clock, step = found.panel.clock, found.panel.step[row]
    if clock is None:
        return f"{found.instant[row] + steps * step:.12g}"
    if step > 27 * 86_400:
        months = round(step / 86_400 / 30.4)
        time = clock[row] + pd.DateOffset(months=months * steps)
        return f"{time:%Y-%m}" if months < 12 else f"{time:%Y}"
    return str(clock[row] + pd.Timedelta(seconds=steps * step)).removesuffix(" 00:00:00")
