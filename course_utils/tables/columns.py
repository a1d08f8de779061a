"""What each column is: a measurement, or something to carry along unscored."""

import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..validation import LARGEST, to_numbers
from .reading.numbers import DAY, find_numbers, unscored
from .reading.source import gaps_of, places

IDENTIFIER = re.compile(
    r"^id\b|^(subject|patient)$|\b(id|no|nr|number|key|serial|zip|phone)$|code$"
    r"|(user|customer|client|patient|person|subject|student|study|order|product|item|dist)id$"
)
DATE_NAME = re.compile(r"\b(date|timestamp|datetime|epoch)$")
CALENDAR = {"year", "yr", "quarter", "month", "week", "weekday", "day", "hour", "minute"}
DATE = re.compile(r"\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}|\d\d?:\d\d|\w{3,9} \d\d?, \d{4}")
LABEL_NAMES = {"y", "label", "class", "target", "anomaly", "outlier", "is anomaly", "is outlier"}
CLOCK = r"\d\d?:[\d:.]+"
DURATION = r"\d+:[0-5]\d(?::[0-5]\d)?"
OURS = ("rank", "score", "reason", "row", "p_value", "unusual", "expected", "line", "sheet_row")


def words(name: object) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", str(name)).lower().strip()


def is_calendar(name: object) -> bool:
    """Whether a column is named like a part of a date."""
    found = set(words(name).split())
    return bool(found & CALENDAR) and "per" not in found


def why_carried(table: pd.DataFrame, key: str, notes: list[str]) -> str | None:
    """Why a column should be carried along and not scored, if it should."""
    name = words(key)
    values = table[key].dropna().infer_objects()
    if values.empty:
        return "empty"
    quantity = name in ("no", "nr", "number") and values.nunique() < 0.9 * len(values)
    identifier = IDENTIFIER.search(name) and not quantity
    if not pd.api.types.is_numeric_dtype(values):
        if identifier:
            return "identifier"
        if values.dtype.kind == "M":
            return "date"
        if (hours := durations(values)) is not None:
            lasting = values.dtype.kind == "m" or hours.max() > 24 or "duration" in name
            notes += [f"Read {key!r} as durations, in hours."] * bool(lasting)
            return None if lasting else "time of day"
        problem, mostly_numbers = _problem(table, key)
        if mostly_numbers:
            raise ValueError(problem)
        notes += [f"The {problem}"] if problem else []
        some = values.iloc[:: 1 + len(values) // 200].astype("str")
        if some.str.fullmatch(CLOCK).mean() > 0.5:
            return "time of day"
        dated = [bool(DATE.match(cell) or DAY.match(cell)) for cell in some]
        return "date" if np.mean(dated) > 0.5 else "text"
    numbers = values.to_numpy(dtype=float)
    if not np.isfinite(numbers).all():
        return None  # to be refused, with its row
    if numbers.min() == numbers.max():
        return "constant"
    if DATE_NAME.search(name) and "to date" not in name and numbers.min() > 1000:
        return "date"
    if (numbers != numbers.round()).any():
        return None
    if name in LABEL_NAMES and values.nunique() == 2:
        return "looks like a label"
    if is_calendar(key) and not values.is_unique:
        return None  # months that go round are scored as years are, and do not count the rows
    if _counts_rows(numbers):
        return "running number"
    return "identifier" if identifier else None


def _counts_rows(numbers: NDArray[np.float64]) -> bool:
    """Whether whole numbers, in any order, are nearly all different and fill an even scale."""
    values = np.unique(numbers)
    places = (values - values[0]) / np.median(np.diff(values))
    fewest = 3 if values[0] in (0, 1) else 30  # a dozen ages can be all different by chance
    filled = len(values) >= max(fewest, 0.9 * len(numbers), places[-1] / 1.2)
    return filled and not (places % 1).any()


def _problem(table: pd.DataFrame, name: str) -> tuple[str, bool]:
    """What keeps a text column from being numbers. The lines are looked up only if needed."""
    problem = unscored(table[name], None, gaps_of(table))
    return unscored(table[name], places(table), gaps_of(table)) if problem[0] else problem


def as_numbers(table: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """The columns as floats with gaps. Text and infinities are refused by their row, from 1."""
    columns = {}
    for name in names:
        column = table[name]
        if column.dtype.kind not in "biuf":
            column = _from_text(table, name)
        columns[name] = column = column.astype(float)
        if (column.abs() > LARGEST).any():
            to_numbers(_counted(column.fillna(0)), min_rows=1)
    return pd.DataFrame(columns, table.index, copy=False)


def _from_text(table: pd.DataFrame, name: str) -> pd.Series:
    """The numbers in a column that is to be scored although its type is not numeric."""
    column = table[name]
    if pd.api.types.is_numeric_dtype(column.dropna().infer_objects()):
        return column
    if (hours := durations(column)) is not None:
        return hours
    text = column.astype("str").fillna("").str.lstrip(" <>≤≥=").reset_index(drop=True)
    if (found := find_numbers(text, gaps_of(table))) and found.strays.empty:
        return found.values(max(found.marks, default=".")).set_axis(table.index).rename(name)
    if problem := _problem(table, name)[0]:
        raise ValueError(problem)
    to_numbers(_counted(column).dropna(), min_rows=1)
    return column


def _counted(column: pd.Series) -> pd.DataFrame:
    return column.set_axis(range(1, len(column) + 1)).to_frame()


def durations(column: pd.Series) -> pd.Series | None:
    """A column of lengths of time, such as 26:30, in hours."""
    if column.dtype.kind == "m":
        return column.dt.total_seconds() / 3600
    text = column.astype("str").str.strip()
    if not text.dropna().str.fullmatch(DURATION).all():
        return None
    parts = text.str.split(":", expand=True).astype(float)
    return (parts / 60.0**parts.columns).sum(axis=1, min_count=1).rename(column.name)


def earlier_ranking(table: pd.DataFrame) -> dict[str, str]:
    """If the table is a ranked file: each of our columns, with its name there."""
    found = {}
    for name in OURS:
        if names := [c for c in table if re.fullmatch(f"(anomaly_)*{name}", str(c))]:
            found[name] = max(names, key=len)
    if not set(OURS[:4]) <= set(found):
        return {}
    rank, row = (table[found[name]] for name in ("rank", "row"))
    if not all(column.dtype.kind in "iu" and column.is_unique for column in (rank, row)):
        return {}
    last = max(table.columns.get_loc(found[name]) for name in OURS[:4])
    ours = table.columns[: last + 2]  # the user's own "expected" or "line" would come later
    return {name: there for name, there in found.items() if there in ours}
