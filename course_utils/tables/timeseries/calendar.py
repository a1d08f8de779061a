"""The ways in which a series can repeat, and the effect of each (lessons 14 and 21)."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from dateutil.easter import easter

from ...validation import Array
from .panel import Codes, Flags, Panel

HOUR, DAY = 3600, 86_400
FEWEST_TURNS = 3  # fewer cannot outvote an odd one


class Cycle(NamedTuple):
    name: str
    key: Codes  # one for each phase of each series
    turn: Codes  # one for each phase of each turn of each series
    shown: Flags  # whether the row's series is fine enough and long enough to show the cycle


def cycles(panel: Panel) -> list[Cycle]:
    """The cycles that any of the series can show. A detailed one follows the simpler ones."""
    if (t := panel.clock) is None:
        return []
    gaps = panel.instant - panel.previous(panel.instant)
    step = panel.quantile(np.where(gaps > 0, gaps, np.nan))
    span = panel.quantile(panel.instant, 1) - panel.quantile(panel.instant, 0) + step
    day = t.to_numpy().astype("M8[D]")
    week, month = (day.astype(int) + 3) // 7, 12 * t.year + t.month
    half_hour, weekday = 2 * t.hour + t.minute // 30, t.day_of_week
    workdays_left = np.busday_count(day, (day.astype("M8[M]") + 1).astype("M8[D]"))
    found = []
    for name, days, coarsest, phase, turn in [
        ("hourly", 1 / 24, HOUR / 2, t.minute, 24 * day.astype(int) + t.hour),
        ("daily", 1, DAY / 2, half_hour, day.astype(int)),
        ("weekly", 7, 2 * DAY, weekday, week),
        ("weekly", 7, DAY / 2, half_hour + 48 * (weekday >= 5), week),
        ("weekly", 7, DAY / 2, t.hour + 24 * weekday, week),
        ("month-end", 30, DAY, np.minimum(t.days_in_month - t.day, 3), month),
        ("month-end", 30, DAY, np.where(weekday < 5, workdays_left.clip(max=3), 3), month),
        ("monthly", 30, DAY, t.day, month),
        ("yearly", 365, 95 * DAY, t.month, t.year),
        ("yearly", 365, 8 * DAY, np.minimum(t.day_of_year - 1, 363) // 7, t.year),
    ]:
        if (shown := (step <= coarsest) & (span >= 0.98 * FEWEST_TURNS * days * DAY)).any():
            key = combined(panel.series, phase)
            found.append(Cycle(name, key, combined(key, turn), shown))
    return found


def combined(one: Codes, other: np.ndarray) -> Codes:
    """A number for each pair of numbers."""
    other = np.asarray(other, dtype=np.int64) - np.min(other)
    return pd.factorize(one * (other.max() + 1) + other)[0]


def effect(panel: Panel, cycle: Cycle, left: Array) -> Array:
    """For each row, the mean of the other turns at its phase, without their outliers."""
    median, off = panel.centre(left, cycle.key)
    total, count = (
        panel.total(each, cycle.key) - panel.total(each, cycle.turn)
        for each in (off, ~np.isnan(off))
    )
    return (median + total / count.clip(min=1)) * cycle.shown


def change(panel: Panel, cycle: Cycle, left: Array) -> Array:
    """How far the pattern has changed by each row, to judge by the turns nearest to its own."""
    phases, cap = pd.Series(left).groupby(cycle.key), 3 * panel.usual_size(left)
    near = [phases.shift(turns) for turns in ((1, 2, 3) if panel.live else (-3, -2, -1, 1, 2, 3))]
    near = np.clip(near, -cap, cap)
    single = panel.quantile(panel.total(~np.isnan(left), cycle.turn)) <= 1  # one row to a phase
    return np.nansum(near, axis=0) / (np.isfinite(near).sum(axis=0) + 1) * single


def days_of_the_year(t: pd.DatetimeIndex) -> Iterator[np.ndarray]:
    """The ways in which a holiday is fixed: by date, by weekday in its month, or by Easter."""
    yield np.asarray(32 * t.month + t.day)
    for week in ((t.days_in_month - t.day) // 7, (t.day - 1) // 7):
        yield np.asarray(100 * t.month + 10 * week + t.day_of_week)
    easters = {year: easter(year).timetuple().tm_yday for year in t.year.unique()}
    yield np.asarray(t.day_of_year - t.year.map(easters))


def holidays(panel: Panel, left: Array) -> Array:
    """The effect of the days that stand out from their neighbours in the same way in most years."""
    found, t = np.zeros(len(left)), panel.clock
    if t is None or np.ptp(t.year) == 0:
        return found
    day = combined(panel.series, t.to_numpy().astype("M8[D]").astype(int))
    rows = panel.total(~np.isnan(left), day)
    daily = panel.total(left, day) / np.where(rows, rows, np.nan)
    _, first = np.unique(day, return_index=True)
    around = pd.Series(daily[first]).groupby(panel.series[first]).rolling(29, 1, center=True)
    usual = around.median().to_numpy()[day]
    by_weekday = panel.quantile(np.abs(daily - usual), key=combined(panel.series, t.day_of_week))
    limit = 3.5 * np.fmax(1.48 * by_weekday, panel.spread(daily - usual))
    share = 1 / rows.clip(min=1)  # so that each day counts once
    keys = [combined(panel.series, phase) for phase in days_of_the_year(t)]
    for most, key in product((0.99, 0.6), keys):  # a rule that holds in every year comes first
        odd = (daily - usual) * (found == 0)
        up, down = (panel.total(share * (sign * odd > limit), key) for sign in (1, -1))
        years = panel.total(share * (rows > 0), key)
        if (recurs := np.maximum(up, down) > np.maximum(1.5, most * years)).any():
            typical = panel.quantile(left - usual, key=combined(key, t.hour))
            found = np.where(recurs & (found == 0), np.nan_to_num(typical), found)
    return found
