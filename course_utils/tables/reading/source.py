"""What a table's file held: its cells as typed, and the place of each row."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from .numbers import MISSING


@dataclass(frozen=True, eq=False, repr=False)
class Source:
    """Kept in a table's `attrs["source"]` by `read_table`."""

    values: pd.DataFrame  # the table as it was read; it shares its memory until someone edits it
    cells: pd.DataFrame  # the same rows and columns, as typed
    names: dict[str, str]  # each column's header cell, as typed
    places: pd.Series | None  # each row's line or sheet row
    gaps: set[str]  # the spellings of a gap, in lower case
    advice: dict[str, str]  # the note on how to score each column that was left as text

    def __deepcopy__(self, memo: dict) -> Self:
        return self  # pandas copies attrs at every step, and this never changes


def as_typed(table: pd.DataFrame) -> pd.DataFrame:
    """Every cell as text: as typed in the file, or written plainly if it has changed since."""
    source = _source(table)
    columns = []
    for name, column in table.items():
        if source is None or name not in source.cells:
            columns.append(plainly(column))
            continue
        typed = source.cells[name].reindex(table.index)
        same = _same(column, source.values[name])
        columns.append(typed if same.all() else typed.where(same, plainly(column)))
    arrays = {place: column.array for place, column in enumerate(columns)}
    return pd.DataFrame(arrays, index=table.index, copy=False).set_axis(table.columns, axis=1)


def typed_names(table: pd.DataFrame) -> list[str]:
    """The header cells as typed, so two columns may have the same name."""
    source = table.attrs.get("source")
    names = source.names if isinstance(source, Source) else {}
    return [names.get(name, str(name)) for name in table.columns]


def gaps_of(table: pd.DataFrame) -> set[str]:
    """The spellings of a gap, in lower case: the usual ones, and any that the user gave."""
    return getattr(table.attrs.get("source"), "gaps", MISSING)


def places(table: pd.DataFrame) -> pd.Series | None:
    """Each row's first "line" in its file, or its "sheet_row". None if that is not known."""
    source = _source(table)
    return None if source is None or source.places is None else source.places.reindex(table.index)


def _source(table: pd.DataFrame) -> Source | None:
    """The table's source, if its index still leads to the rows that were read.

    Sorting and then renumbering the rows breaks that link, and nothing records it. So the values
    must vouch for it: the columns that are unchanged must tell the rows apart as well as all do.
    """
    source = table.attrs.get("source")
    if not isinstance(source, Source) or not table.columns.is_unique:
        return None
    if table.index.dtype.kind not in "iu" or not table.index.isin(source.values.index).all():
        return None
    shared = [name for name in table.columns if name in source.values]
    intact = [name for name in shared if _same(table[name], source.values[name]).all()]
    if len(intact) == source.values.shape[1]:
        return source
    if intact and source.values.duplicated(intact).sum() == source.values.duplicated().sum():
        return source
    return None


def _same(now: pd.Series, before: pd.Series) -> np.ndarray:
    """Which cells still hold the value that was read."""
    if now.equals(before := before.reindex(now.index)):
        return np.ones(len(now), dtype=bool)
    return (plainly(now) == plainly(before)).to_numpy()


def plainly(column: pd.Series) -> pd.Series:
    """A column as text, with whole numbers written whole and gaps empty."""
    try:
        text = column.astype("str")
    except UnicodeDecodeError:  # binary cells
        text = column.map(repr).astype("str")
    if column.dtype.kind == "f":
        text = text.str.removesuffix(".0")
    return text.where(column.notna(), "")
