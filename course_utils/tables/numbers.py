"""Turn columns of strings into numbers, with either decimal mark and the usual gaps."""

import re

import numpy as np
import pandas as pd

from ..progress import progress

MISSING = {
    *["", "-", "--", "---", "–", "—", "?", ".", "..", "na", "n/a", "n.a.", "n.a", "nan", "null"],
    *["none", "nil", "missing", "unknown", "<na>", "\\n", "#n/a", "#na", "#div/0!", "#value!"],
    *["#num!", "#ref!", "#null!", "(blank)", "n/d"],
}


def number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands} ']\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"
    digits = rf"(?:\d+|{grouped})(?:[{decimal}]\d*)?|[{decimal}]\d+"
    return re.compile(rf"[+-]?(?:(?:{digits})(?:e[+-]?\d+)?|inf(?:inity)?)", re.IGNORECASE)


STYLES = {".": number_pattern(".", ","), ",": number_pattern(",", ".")}  # by decimal mark
PLAIN = re.compile(r"-?\d++[.,]?\d*")  # most cells, and quicker to recognize
AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
CODE = re.compile(r"0\d+|\d{19,}")  # as a number it would lose its zeros or its last digits
UNIT = re.compile(r"[$€£¥] ?|(?<=\d)(?: ?(?:%|°[CF]?)| [^\W\d][^\s]{0,4})$")
LOOKALIKES = str.maketrans("−–\u00a0\u202f\u2009’．，－", "--   '.,-")
NEGATIVE = re.compile(r"^\((.*\d)\)$|^([\d., ]*\d)-$")  # as accountants write it


def bare(cell: str) -> str:
    """A cell without the unit, the currency or the typography around its number."""
    cell = UNIT.sub("", cell.translate(LOOKALIKES).strip().lstrip("'")).strip()
    return NEGATIVE.sub(r"-\1\2", cell)


def is_number(cell: str) -> bool:
    """Whether a cell is a number under either decimal mark."""
    return any(style.fullmatch(bare(cell)) for style in STYLES.values())


def quoted(cell: str) -> str:
    """A cell as a message shows it: in quotes, and cut short if it is long."""
    return repr(cell if len(cell) <= 60 else f"{cell[:57]}...")


def strays(column: pd.Series) -> str | None:
    """Describe a text column that is mostly numbers, as one with a typing error would be."""
    if not pd.api.types.is_string_dtype(column.dtype):
        return None
    cells = column.dropna().astype(str)
    cells = cells[~cells.str.strip().str.lower().isin(MISSING)]
    if not len(cells) or cells[:: 1 + len(cells) // 500].map(is_number).mean() <= 0.5:
        return None
    odd = cells[~cells.map(is_number)]
    if odd.empty:
        return None
    place = int(np.flatnonzero(column.index == odd.index[0])[0]) + 1
    return (
        f"column {column.name!r} holds numbers, but also {len(odd)} other "
        f"value{'s' * (len(odd) > 1)} (row {place} has {quoted(odd.iloc[0])})"
    )


def convert_numbers(
    table: pd.DataFrame, sep: str | None, decimal: str | None, missing: list[str], notes: list[str]
) -> pd.DataFrame:
    """Convert each column that holds only numbers and gaps. Text stays exactly as it was."""
    gaps = MISSING | {spelling.strip().lower() for spelling in missing}
    columns, marks, waiting = {}, set(), {}
    for name, column in progress(list(table.items()), "Reading"):
        cells = _numeric_cells(column, gaps, notes)
        if cells is None:
            columns[name] = column.where(column != "").astype("str")
            continue
        marks |= (own := _marks(cells))
        if doubt := next(filter(AMBIGUOUS.fullmatch, cells), None):
            if len(own) == 2 and not decimal:
                raise _ambiguous(name, doubt)
            if not own and not decimal:
                columns[name], waiting[name] = None, (cells, doubt)  # other columns may settle it
                continue
        columns[name] = _parse(cells, decimal or max(own, default="."))
    for name, (cells, doubt) in waiting.items():
        if len(marks) == 2 or (not marks and (sep == ";" or ("," in doubt and sep != ","))):
            raise _ambiguous(name, doubt)
        mark = max(marks, default=".")
        if mark not in doubt:
            notes.append(f"Read {doubt} in {name!r} as thousands. The decimal option changes that.")
        columns[name] = _parse(cells, mark)
    if marks == {","}:
        notes.append("Read the commas in numbers as decimal marks.")
    return pd.DataFrame(columns)


def _ambiguous(name: object, cell: str) -> ValueError:
    return ValueError(
        f"column {name!r} holds {cell}, whose mark could separate decimals or thousands. "
        "Set the decimal option to '.' or ','."
    )


def _numeric_cells(column: pd.Series, gaps: set[str], notes: list[str]) -> list[str] | None:
    """The bare numbers of a column, with "" for a gap; None if any cell is something else."""
    cells, units, dot, comma = [], set(), *(style.fullmatch for style in STYLES.values())
    for cell in column.tolist():
        if cell.strip().lower() in gaps:
            cell = ""
        elif not (PLAIN.fullmatch(cell) or dot(cell) or comma(cell)):
            units |= {unit.strip() for unit in UNIT.findall(cell.translate(LOOKALIKES).strip())}
            if not (dot(cell := bare(cell)) or comma(cell)):
                return None
        cells.append(cell)
    if len(units) > 1:
        notes.append(f"Read {column.name!r} as text: it mixes the units {sorted(units)[:5]}.")
        return None
    if code := next(filter(CODE.fullmatch, cells), None):
        notes.append(f"Read {column.name!r} as text, to keep every digit of codes like {code}.")
        return None
    notes.extend(f"Took the unit {unit!r} off the numbers in {column.name!r}." for unit in units)
    return cells


def _marks(cells: list[str]) -> set[str]:
    """The decimal marks that some cell can only be read with."""
    pairs = zip(STYLES, reversed(STYLES.values()))
    return {mark for mark, other in pairs if not all(map(other.fullmatch, filter(None, cells)))}


def _parse(cells: list[str], decimal: str) -> pd.Series:
    """Each cell under the given decimal mark, or under the other if only that makes sense."""
    plain = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}
    other, fits = "," if decimal == "." else ".", STYLES[decimal].fullmatch
    if other in (joined := "\n".join(cells)):
        cells = [cell.translate(plain[decimal if fits(cell) else other]) for cell in cells]
    else:
        cells = joined.translate(plain[decimal]).split("\n")  # the same, many times faster
    if not all(cell.lstrip("+-").isdecimal() for cell in cells if cell):
        return pd.Series([float(cell or "nan") for cell in cells])
    whole = [int(cell) if cell else None for cell in cells]
    exact = max((abs(number) for number in whole if number), default=0) < 2**53
    return pd.Series(
        whole, dtype=float if "" in cells and exact else "Int64" if "" in cells else None
    )
