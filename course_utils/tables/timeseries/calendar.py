"""The ways in which a series can repeat: with the calendar, or with a period of its own."""

from dataclasses import replace

import numpy as np
import pandas as pd
from dateutil.easter import easter
from scipy import fft

from ...validation import Array
from .panel import DAY, FEWEST_CYCLES, HOUR, Codes, Flags, Panel


def on_likeliest_clock(panel: Panel, x: Array) -> Panel:
    """The panel as it is or, if its times are UTC and the signal keeps summer time, on that."""
    if panel.clock is None or panel.step.min() > HOUR:
        return panel
    clocks, utc = [panel.clock], panel.clock.tz_localize("UTC")
    for zone, winter in {"Europe/London": 0, "America/New_York": -5}.items():
        local = utc.tz_convert(zone).tz_localize(None) - pd.Timedelta(hours=winter)
        clocks += [local] * bool(np.ptp((local - panel.clock)[panel.known].asi8))
    if len(clocks) == 1:
        return panel
    hours = [panel.key(t.hour + 24 * (t.day_of_week > 4)) for t in clocks]
    misfits = [np.abs(x - panel.quantile(x, key=key))[panel.known].mean() for key in hours]
    best = np.argmin(misfits)
    return replace(panel, clock=clocks[best]) if misfits[best] < 0.9 * misfits[0] else panel


def cycle_in_slots(panel: Panel) -> Codes:
    """The longest of a day, a week and a year of months that each series shows; or else 1."""
    cycle, dated = np.ones(len(panel), int), panel.clock is not None
    for seconds, finest in [(DAY, 0), (7 * DAY, 0), (365 * DAY, 27 * DAY)]:
        slots = (seconds / panel.step).round().astype(int)
        shown = (slots > 1) & (panel.step > finest) & (panel.span >= FEWEST_CYCLES * slots)
        cycle = np.where(shown & (slots < 10 * panel.length) & dated, slots, cycle)
    return cycle


def strongest_period(panel: Panel, y: Array) -> Codes:
    """The lag, in slots, at which each series' differences correlate most; or 0, if by chance."""
    change = y - panel.previous(y)
    change = np.nan_to_num(change - panel.quantile(change))
    limit, periods = panel.quantile(np.abs(change), 0.98), np.zeros(panel.series.max() + 1, int)
    change = change.clip(-limit, limit)
    known = np.flatnonzero(panel.known & (panel.slot < 10 * panel.length))
    for rows in np.split(known, 1 + np.flatnonzero(np.diff(panel.series[known]))):
        on_grid = np.bincount(panel.slot[rows], change[rows])
        power = np.abs(fft.rfft(on_grid, fft.next_fast_len(2 * len(on_grid) + 2))) ** 2
        covariance = fft.irfft(power)[: len(on_grid) // FEWEST_CYCLES + 1]
        if (best := covariance[2:].max(initial=-np.inf)) > 4 * covariance[0] / len(rows) ** 0.5:
            periods[panel.series[rows[0]]] = 2 + np.argmax(covariance[2:] >= 0.9 * best)
    return periods[panel.series]


def holidays(panel: Panel, residual: Array) -> list[tuple[Codes, Flags]]:
    """Keys and rows for the days that are odd alike in most years, and for those at a weekend.

    Such a day is fixed by its date, by its weekday's place in the month, or by Easter.
    """
    shown = (panel.step <= DAY) & (panel.span * panel.step > 366 * DAY)
    if (t := panel.clock) is None or not shown.any():
        return []
    day = panel.key(t.normalize())
    share, first = 1 / panel.total(1.0, day).clip(min=1), np.unique(day, return_index=True)[1]
    daily = pd.Series(np.where(panel.known, panel.total(residual * share, day), np.nan)[first])
    around = daily.groupby(panel.series[first]).rolling(15, 1, center=True).median().to_numpy()
    excess = (daily.to_numpy() - around)[day]
    spread = 1.48 * panel.quantile(np.abs(excess), key=panel.key(t.day_of_week))
    odd = np.sign(excess) * (np.abs(excess) > 3.5 * spread) * share * shown
    easters = {year: easter(year).timetuple().tm_yday for year in t.year.unique()}
    month_and_weekday = 100 * t.month + t.day_of_week
    rules = [100 * t.month + t.day, t.day_of_year - t.year.map(easters)]
    rules += [month_and_weekday + 10 * (d // 7) for d in (t.days_in_month - t.day, t.day - 1)]
    keys = list(map(panel.key, rules))
    by_chance = np.maximum(1.5, -3 / np.log10(panel.mean(1.0 * (odd != 0))))  # years
    holiday = np.full(len(panel), -1)
    for most in (0.99, 0.6):  # a rule that holds in every year comes first
        for key in keys:
            agreeing = np.abs(panel.total(odd * (holiday < 0), key))
            recurs = agreeing > np.maximum(by_chance, most * panel.total(share, key))
            holiday = np.where(recurs & (holiday < 0), holiday.max() + 1 + key, holiday)
    rows = holiday >= 0
    at_weekends = rows & (t.day_of_week > 4)
    return [(panel.key(24 * holiday + t.hour), rows), (panel.key(at_weekends), at_weekends)]
