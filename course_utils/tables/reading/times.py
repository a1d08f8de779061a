"""Read a column of times with one format for all its cells, or stop and say why not."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...numerics.tails import CORE
from ..options import option
from .numbers import MISSING, quoted
from .source import as_typed, places, plainly

CLOCK = (
    r"(?i)^(?P<before>.*?)T?(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?"
    r" ?(?P<half>[ap]m)? ?(?:Z|UTC|GMT|[A-Z]{1,3}T)? ?"
    r"(?:(?P<sign>[+-])(?P<ahead>\d\d?):?(?P<ahead_minutes>\d\d)?)?(?P<after>(?: .*)?)$"
)
SPELLINGS = {  # what is replaced in a date, in this order
    r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|\bat\b": "",
    r"(\d)(?:st|nd|rd|th)\b|([a-z]{3})[a-z]*": r"\1\2 ",
    "q1": " jan ",
    "q2": " apr ",
    "q3": " jul ",
    "q4": " oct ",
    r"(\d)([a-z])": r"\1 \2",
    r"(w\d\d?)$": r"\1 1",  # a week is its Monday
    r"[^a-z\d]+": " ",
    "^ | $": "",
}
DATES = [  # with every separator made a space
    *["%Y %m %d", "%d %m %Y", "%m %d %Y", "%y %m %d", "%d %m %y", "%m %d %y", "%Y%m%d"],
    *["%d %b %Y", "%b %d %Y", "%Y %b %d", "%d %b %y", "%b %d %y", "%y %b %d"],
    *["%Y %m", "%m %Y", "%b %Y", "%Y %b", "%b %y", "%y %b", "%b %d", "%d %b", "%G w%V %u"],
]
ORDERS = {form: re.sub("[% ]", "", form.lower()).replace("b", "m") for form in DATES}
YEAR, DAY_OR_MONTH = re.compile("%[YyG]"), re.compile("%[djmbB]")
YEARS = 1500, 2200  # those that are likely
COMPACT = {6: "%Y%m", 8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
# What other numbers are taken for, by the range that they all lie in, and how a note says that.
NUMBERS = {
    "year": (*YEARS, "years"),
    "excel": (25_000, 60_000, "Excel dates"),
    "epoch": (1e8, 4.2e18, "time since 1970"),
    "number": (-np.inf, np.inf, "plain numbers, with no calendar"),
}


@dataclass(frozen=True)
class Times:
    """When each row was recorded."""

    clock: pd.DatetimeIndex | None  # as the local clock showed it; None if the times only count
    instant: np.ndarray  # what puts the rows in order, even across a change of clocks
    text: pd.Series
    note: str = ""
    dated: bool = True  # false for a clock alone

    def __getitem__(self, rows: np.ndarray) -> "Times":
        clock = None if self.clock is None else self.clock[rows]
        return replace(self, clock=clock, instant=self.instant[rows], text=self.text.iloc[rows])

    def since(self, when: object) -> np.ndarray:
        """Which rows are from `when` on: a time as one of the cells has it, or in ISO form."""
        if (same := (self.text == str(when)).to_numpy()).any():
            return self.instant >= self.instant[same].min()
        try:
            if self.clock is None:
                return self.instant >= float(str(when))
            days_back = {"today": 0, "yesterday": 1}.get(str(when))
            if days_back is not None:
                when = pd.Timestamp.now().normalize() - pd.Timedelta(days=days_back)
            start = pd.to_datetime(str(when), format="ISO8601")
        except ValueError:
            example = option("since", self.text.iloc[-1])
            raise ValueError(f"{when!r} is not a time. Write it as in {example}.") from None
        return self.instant >= start.timestamp() if start.tz else np.asarray(self.clock >= start)


def read_times(table: pd.DataFrame, names: tuple[str, ...], form: str | None) -> Times:
    """The times in some columns. `form` is an order such as "dmy", a key of NUMBERS or a format."""
    typed = as_typed(table)[list(names)].reset_index(drop=True).apply(lambda c: c.str.strip())
    text, name = typed[names[0]], " ".join(map(str, names))
    for other in names[1:]:
        hours = re.search(r"(?i)hour|^hr?$", str(other)) and typed[other].str.isdecimal().all()
        text = text + " " + typed[other] + (":00" if hours else "")
    stated = form not in (None, *NUMBERS, *ORDERS.values())
    some = text.head(1000).str.replace(",", ".")
    numbers = pd.to_numeric(some, errors="coerce").notna().mean() > 0.5
    months = text.str.fullmatch(r"(0?[1-9]|1[0-2])\.[12]\d{3}|[12]\d{3}\.(0[1-9]|1[0-2])").all()
    if form in NUMBERS or (numbers and not months and not stated):
        times = _from_numbers(text, name, form if form in NUMBERS else None)
    else:
        cells = _stated(text, form) if form and stated else _guessed(text, form)
        times = _from_text(cells, text, table, name)
    if len(unread := np.flatnonzero(~np.isfinite(times.instant))):
        raise ValueError(_refusal(table, name, text, unread))
    return times


def as_dates(column: pd.Series, gaps: set[str] = MISSING) -> pd.Series | None:
    """A column as dates on the local clock, with NaT for what its best format cannot read.

    None unless over four cells in five are dates with a likely year, in an order that the cells
    settle. The others may then be of any year, since 3025 is a fault to find.

    >>> as_dates(pd.Series(["31/01/2025", None, "01/02/2025"])).dt.month.tolist()
    [1.0, nan, 2.0]
    """
    if column.dtype.kind == "M":
        return column.dt.tz_localize(None) if column.count() else None
    if pd.api.types.infer_dtype(column) not in ("string", "categorical", "date", "datetime"):
        return None
    text = plainly(column).str.strip().reset_index(drop=True)
    text = text[~text.str.lower().isin(gaps)]
    for cells, needed in (text.sample(min(len(text), 200), random_state=0), 0.5), (text, CORE):
        found = _guessed(cells.reset_index(drop=True), None)  # a sample first, as most text is not
        best, *rivals = found.contenders({f: _fullness(d) for f, d in found.readings.items()})
        if not found.clock(best).notna().mean() > needed:
            return None
    if rivals or not YEAR.search(best):
        return None
    found = replace(found, readings={best: _parsed(found.spelt, best, years=(1, 9999))})
    dates = found.clock(best).set_axis(text.index).reindex(range(len(column)))
    return dates.set_axis(column.index).rename(column.name)


@dataclass(frozen=True)
class Cells:
    """A column of times in parts. Dates recur, so each distinct one is parsed once."""

    days: pd.Index  # the distinct dates
    spelt: pd.Series  # the same, as the formats spell them
    readings: dict[str, pd.Series]  # what they are under each format that reads the most
    code: np.ndarray  # each row's place among them
    seconds: np.ndarray | float = 0  # the time of day, if it was cut off
    ahead: np.ndarray | float = 0  # of UTC, in seconds

    def clock(self, form: str) -> pd.Series:
        dates = self.readings[form][self.code].reset_index(drop=True)
        return dates + pd.to_timedelta(np.round(1e6 * self.seconds), unit="us").as_unit("us")

    def contenders(self, merits: dict[str, float]) -> list[str]:
        """The best format, and then any that gives other dates and cannot be ruled out."""
        best, *others = sorted(merits, key=lambda form: -merits[form])
        others = [form for form in others if not self.readings[form].equals(self.readings[best])]
        swapped = [form for form in others if {ORDERS[form], ORDERS[best]} == {"dmy", "mdy"}]
        return [best, *(swapped or [form for form in others if merits[form] > merits[best] / 2])]


def _stated(text: pd.Series, form: str) -> Cells:
    try:
        clock = instant = _parsed(text, form)
        if form.endswith("%z"):
            local = text.str.replace(r" ?(Z|[+-]\d\d:?\d\d)$", "", regex=True)
            clock = _parsed(local, form.removesuffix("%z").rstrip())
    except (re.error, ValueError) as error:
        raise ValueError(f"{option('time_format', form)} is not a format: {error}.") from error
    ahead = (clock - instant).dt.total_seconds().to_numpy()
    return Cells(pd.Index(text), text, {form: clock}, np.arange(len(text)), ahead=ahead)


def _guessed(text: pd.Series, order: str | None) -> Cells:
    """Cut off the time of day, and try the usual formats on what is left."""
    found = pc.extract_regex(pa.array(text), CLOCK)
    parts = pa.table(found.flatten(), names=[field.name for field in found.type]).to_pandas()
    numbers = parts[["hour", "minute", "second", "ahead", "ahead_minutes"]]
    hour, minute, second, ahead, ahead_minutes = (_number(part) for _, part in numbers.items())
    half = parts["half"].fillna("").str.lower()
    hour = np.where(half == "", hour, hour % 12 + 12 * (half == "pm"))
    valid = (hour <= 24) & (minute < 60) & (second < 61)
    seconds = np.where(valid, 3600 * hour + 60 * minute + second, np.nan)
    ahead = (3600 * ahead + 60 * ahead_minutes) * np.where(parts["sign"] == "-", -1, 1)

    code, days = pd.factorize((parts["before"] + parts["after"]).fillna(text))
    plain = pd.Series(days).str.lower()
    if (days == "").all() and (text != "").all():
        return Cells(days, plain, {"": _parsed(plain, "")}, code, seconds)
    for pattern, replacement in SPELLINGS.items():
        plain = plain.str.replace(pattern, replacement, regex=True)
    some = plain[:: 1 + len(plain) // 200]
    forms = [f for f in DATES if order in (None, ORDERS[f]) and _parsed(some, f).notna().any()]
    forms = [f for f in forms if "%d" in f or not seconds.any()]  # a time of day needs a day
    readings = {f: _parsed(plain, f) for f in forms or DATES[:1]}
    most = max(dates.count() for dates in readings.values())
    readings = {f: dates for f, dates in readings.items() if dates.count() == most}
    return Cells(days, plain, readings, code, seconds, ahead)


def _number(part: pd.Series) -> np.ndarray:
    digits = "0" + part.fillna("").str.replace(",", ".")
    return np.asarray(pa.array(digits).cast(pa.float64()))


def _parsed(text: pd.Series, form: str, years: tuple[int, int] = YEARS) -> pd.Series:
    """Under one format. A short year is not far in the future, and a missing one is a leap year."""
    if not YEAR.search(form):
        text, form = "2000 " + text, f"%Y {form}"
    times = pd.to_datetime(text, format=form, errors="coerce", utc=True).dt.tz_localize(None)
    if "%y" in form:
        future = times.dt.year > pd.Timestamp.now().year + 15
        times = times.mask(future, times - pd.DateOffset(years=100))
    return times.where(times.dt.year.between(*years))


def _fullness(dates: pd.Series) -> float:
    """The share of its span that a reading fills. A wrong one leaves clumps."""
    steps = dates.dropna().drop_duplicates().sort_values().diff()
    return steps.median() / steps.mean() if len(steps) > 1 else 1.0


def _fullness_in_order(dates: pd.Series, form: str) -> float:
    """In a series, a wrong reading also leaves disorder. One New Year is no disorder."""
    dates = dates.dropna().drop_duplicates()
    unrolled = dates if YEAR.search(form) else _with_years(dates)
    if unrolled.max() - unrolled.min() < pd.Timedelta(days=365):
        dates = unrolled
    in_order = dates.is_monotonic_increasing or dates.is_monotonic_decreasing
    return _fullness(dates) * (1 if in_order else 0.4)


def _from_text(cells: Cells, text: pd.Series, table: pd.DataFrame, name: str) -> Times:
    """Choose among the formats. What the chosen one leaves out, the file's order gives."""
    merits = {form: _fullness_in_order(dates, form) for form, dates in cells.readings.items()}
    form, *rivals = cells.contenders(merits)
    clock, note = cells.clock(form), ""
    if rivals and clock.notna().all():
        row = int((cells.clock(rivals[0]) != clock).argmax())
        one, other = (option("time_format", ORDERS[f]) for f in DATES if f in (form, rivals[0]))
        raise ValueError(
            f"{_place(table, row)} has {quoted(cells.days[cells.code[row]].strip())} in {name!r}, "
            f"and no row tells the order of day, month and year. Add {one} or {other}."
        )
    if len(cells.readings) > 1 and clock.notna().all():
        note = f"Read {quoted(cells.days[0].strip())} in {name!r} as {clock[0]:%d %B %Y}. "
        note += f"{option('time_format')} changes that."
    dated = bool(YEAR.search(form) or DAY_OR_MONTH.search(form))
    if not dated:
        days = 2 + _turns(clock, pd.Timedelta(hours=12))  # 3 January 2000 is a Monday
        clock += pd.to_timedelta(days, unit="D")
        note = f"{name!r} has no dates, so the file's order gives the days."
    elif not YEAR.search(form):
        clock = _with_years(clock)
        note = f"{name!r} has no years, so the file's order gives them."
    return replace(_times(clock, text, note, cells.ahead), dated=dated)


def _with_years(dates: pd.Series) -> pd.Series:
    """Days without a year, moved on by one at each New Year. Only a 29 February stays in 2000."""
    if dates.empty or dates.hasnans:
        return dates
    leap_day = (dates.dt.month == 2) & (dates.dt.day == 29)
    years = _turns(dates, pd.Timedelta(days=183))
    years += 1 - years.min() if not leap_day.any() else -years[leap_day].iloc[0]
    return dates.groupby(years).transform(lambda t: t + pd.DateOffset(years=int(t.name)))


def _turns(clock: pd.Series, half_turn: pd.Timedelta) -> pd.Series:
    """How often a clock or a calendar has gone round, if the rows are in order either way."""
    steps = clock.diff()
    small = steps[steps.abs().between(pd.Timedelta(0), half_turn, "neither")]
    in_order = not 0.2 < (small > pd.Timedelta(0)).mean() < 0.8
    return ((steps < -half_turn).cumsum() - (steps > half_turn).cumsum()) * in_order


def _times(clock: pd.Series, text: pd.Series, note: str = "", ahead: object = 0) -> Times:
    clock = clock.where(clock.dt.year.between(*YEARS))
    seconds = (clock.dt.as_unit("us") - pd.Timestamp(0).as_unit("us")).dt.total_seconds()
    return Times(pd.DatetimeIndex(clock), (seconds - ahead).to_numpy(), text, note)


def _from_numbers(text: pd.Series, name: str, form: str | None) -> Times:
    x = pd.to_numeric(text.str.replace(",", "."), errors="coerce").astype(float)
    if not np.isfinite(x).all():
        return Times(None, x.to_numpy(), text)
    if not form and (compact := COMPACT.get(text.str.len().max())):
        clock = _parsed(text, compact)
        if clock.dt.year.between(1900, 2100).mean() > 0.95 and text.str.len().nunique() == 1:
            return _times(clock, text)
    kind = form or next(k for k, (low, high, _) in NUMBERS.items() if x.between(low, high).all())
    guess = f"Read {name!r} as {NUMBERS[kind][2]}. {option('time_format')} changes that."
    note = "" if form else guess
    if kind == "number":
        return Times(None, x.to_numpy(), text, note)
    if kind == "year":
        clock = _from_years(x.clip(0, 9999))
    elif kind == "excel":
        days = x.where(x.between(0, 100_000))
        clock = pd.to_datetime(days, unit="D", origin="1899-12-30").dt.round("s")
    else:
        per_second = 1000.0 ** np.searchsorted([1e11, 1e14, 1e17], x.max())
        seconds = (x / per_second).where(x.abs() < 5e9 * per_second)
        clock = pd.to_datetime((seconds * 1e6).round(), unit="us")
    return _times(clock, text, note)


def _from_years(x: pd.Series) -> pd.Series:
    """Decimal years as months, days or seconds: the coarsest that fits, and keeps them apart.

    A fraction is rounded, and marks the start or the middle of its period. So 1990.083 is 0.996
    months into the year, and a quarter of a period is added before the rest is dropped.
    """
    months = 12 * (x - 1970)
    start = pd.Series((x // 1 - 1970).to_numpy(int).astype("datetime64[Y]"))
    into_year = pd.to_timedelta(x % 1 * (365 + start.dt.is_leap_year), unit="D")
    exact = start + into_year.dt.as_unit("s")
    by_month = pd.Series(np.floor(months + 0.25).to_numpy(int).astype("datetime64[M]"))
    by_day = (exact + pd.Timedelta(hours=6)).dt.floor("D")
    twelfths = ((months + 0.25) % 0.5).between(0.18, 0.32).all()  # to two decimals
    periods = [by_month, by_day] if twelfths else [by_day]
    return next((clock for clock in periods if clock.nunique() == x.nunique()), exact)


def _place(table: pd.DataFrame, row: int) -> str:
    found = places(table)
    place = f"row {row + 1}" if found is None else f"{found.name} {found.iloc[row]}"
    return place.replace("_", " ")


def _refusal(table: pd.DataFrame, name: str, text: pd.Series, rows: np.ndarray) -> str:
    found = places(table)
    cell = quoted(text[rows[0]]) if text[rows[0]] else "nothing"
    start = f"{_place(table, rows[0])} has {cell} in {name!r}, which cannot be read as a time."
    if found is not None and len(rows) <= min(20, len(table) / 2):
        skip = option("skip", found.iloc[rows].tolist())
        return f"{start} Correct it, or set it aside with {skip}."
    example = option("time_format", "%d %b %Y %H.%M")
    return f"{start} Correct it, or describe the column, as in {example}."
