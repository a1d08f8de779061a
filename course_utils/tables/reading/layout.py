"""Find the table in a grid: below any title, above any footnote, under its column names."""

import re
from collections import Counter
from itertools import zip_longest
from statistics import median_high

import numpy as np
import pandas as pd

from ..options import option
from .grid import Grid
from .numbers import is_number, quoted

Lines = dict[int, list[str]]  # by line
WIDTH = 100  # the columns that are looked at to tell names from data
UNIT_SIGN = re.compile(r"^[\[(]|[°%²³µ]|(?<!\b[nN])/")  # n/c is not a unit


def find_table(
    grid: Grid, header: int | None, skip: set[int], gaps: set[str], notes: list[str]
) -> tuple[pd.DataFrame, list[str]]:
    """The data rows and the header's cells. Every other line that holds anything gets a note."""
    blank, lines = {*_lines_like(grid.cells, [])}, grid.cells.index
    if absent := [line for line in skip if line not in lines]:
        raise ValueError(f"{option('skip')} names line {min(absent)}, but no row begins there.")
    lines = lines.drop([*blank, *skip])
    if not len(lines):
        raise ValueError("the file is empty: no line holds anything.")
    top = _rows(grid, lines[: np.searchsorted(lines, header or 0) + 200])
    numeric = _numeric_columns(list(top.values()), gaps)
    if header is None:
        header = _header_line(top, numeric, gaps, notes)
    elif header and header not in top:
        raise ValueError(f"{option('header')} is line {header}, but that line is empty.")
    names = top.get(header, [])

    aside = {line: "above the header" for line in top if line < header}
    aside |= dict.fromkeys(skip, "as asked")
    if header:
        aside |= dict.fromkeys(
            _lines_like(grid.cells.loc[header + 1 :], names), "a repeated header"
        )
        aside |= dict.fromkeys(_units_lines(top, header, numeric, gaps), "a row of units")
    foot = _rows(grid, lines[lines > header][-30:])
    aside |= dict.fromkeys(_footnotes(foot, blank, numeric), "a note below the table")
    for line, row in _rows(grid, list(aside)).items():
        notes.append(set_aside(line, aside[line], row))
    lines = lines[(lines > header) & ~lines.isin(aside)]
    if not len(lines):
        raise ValueError("the file has a header but no rows.")
    if empty := sum(lines[0] < line < lines[-1] for line in blank):
        notes.append(f"Skipped {empty} empty line{'s' * int(empty > 1)} between the rows.")
    if not header:
        notes.append(f"Found no column names. If a line holds them, set {option('header')}.")
    return _rectangle(grid, lines, names, notes)


def set_aside(line: int, reason: str, row: list[str]) -> str:
    """The note about a line that is not a row of the table."""
    return f"Set aside line {line}, {reason}: {quoted(next(iter(_filled(row)), ''))}."


def _filled(row: list[str]) -> list[str]:
    return [cell.strip() for cell in row if cell.strip()]


def _rows(grid: Grid, lines: pd.Index | list[int]) -> Lines:
    rows = grid.cells[grid.cells.index.isin(lines)]  # a mask copies less than a look-up
    filled = zip(rows.index, rows.to_numpy().tolist())
    return {line: row[: grid.widths[line]] for line, row in filled}


def _lines_like(cells: pd.DataFrame, row: list[str]) -> list[int]:
    """The lines that hold just these cells."""
    alike = np.ones(len(cells), dtype=bool)
    for j, cell in zip_longest(cells.columns, row, fillvalue=""):
        if alike.any():
            alike[alike] = cells[j][alike].str.strip(" \t\xa0\ufeff") == cell.strip()
    return cells.index[alike].tolist()


def _numeric_columns(rows: list[list[str]], gaps: set[str]) -> list[int]:
    """Of the first columns, those in which the later rows have more numbers than words."""
    votes: Counter[int] = Counter()
    for row in rows[len(rows) // 2 :][:30]:
        for j, cell in enumerate(row[:WIDTH]):
            if cell.strip().lower() not in gaps:
                votes[j] += 1 if is_number(cell) else -1
    return sorted(+votes)


def _entries(row: list[str], columns: list[int], gaps: set[str]) -> list[str]:
    cells = (row[j].strip() for j in columns if j < len(row))
    return [cell for cell in cells if cell.lower() not in gaps]


def _labels(row: list[str], numeric: list[int]) -> list[str]:
    """A row's cells outside the numeric columns."""
    return [cell.strip() for j, cell in enumerate(row[:WIDTH]) if j not in numeric]


def _header_line(top: Lines, numeric: list[int], gaps: set[str], notes: list[str]) -> int:
    """The first full line, or the one above if that is data. 0 if the data has no names."""
    lines, rows = list(top), list(top.values())
    usual = median_high(len(_filled(row)) for row in rows[len(rows) // 2 :])
    for place, row in enumerate(rows):
        corner = not row[0].strip() or (place == 0 and len(row) > 2)  # no name over row labels
        if len(_filled(row)) + corner >= usual and not row[0].startswith("# "):
            break
    header = lines[place]
    if _is_data(_entries(row, numeric, gaps)):
        above = _filled(rows[place - 1]) if place else []
        named = len(above) > usual / 2 and not any(map(is_number, above))
        header = lines[place - 1] if named else 0

    units = _units_lines(top, header, numeric, gaps) if header else []
    rivals = []
    for line in lines[place + 1 : place + 30]:
        entries = _entries(top[line], numeric, gaps)
        if header and len(entries) == len(numeric) and _is_data(entries):
            break
        if line not in units and top[line] != top.get(header):
            rivals += [line] if _could_be_names(top[line], numeric, gaps) else []
    if len(rivals) == 1 and header and len(top[header]) > len(top[rivals[0]]):
        return rivals[0]  # the first is wider than the table, so it cannot name the columns
    if rivals:
        raise ValueError(_which_header([header, *rivals][-5:]))
    two_rows = len(_filled(top.get(header - 1, []))) > 1
    if two_rows or any(map(is_number, _entries(top.get(header, []), numeric, gaps))):
        notes.append(
            f"Took line {header} for the column names. "
            f"If it is not, set {option('header')} (0 for none)."
        )
    return header


def _which_header(lines: list[int]) -> str:
    """The message that offers each of the lines as the header."""
    options = [option("header", int(lines[-1]))]
    for place in reversed(range(len(lines) - 1)):
        header, *below = map(int, lines[place:])
        options.append(f"{option('header', header)} {option('skip', below)}")
    return (
        f"line {lines[-1]} looks like column names, but is not the first full line. "
        f"Set {', or '.join(options)}. "
        f"Without {option('skip')}, the lines under the header are data."
    )


def _is_data(cells: list[str]) -> bool:
    """Whether cells are numbers, other than mostly evenly spaced names: years, or 0, 1, 2, ..."""
    if not cells or not all(map(is_number, cells)):
        return False
    if len(cells) == 1 or not all(cell.isdecimal() for cell in cells):
        return True
    steps = np.diff([float(cell) for cell in cells])
    even = np.mean(np.diff(steps) == 0) >= 0.75 if len(steps) > 2 else (steps == 1).all()
    return not (even and steps.min() > 0)


def _has_reading(row: list[str]) -> bool:
    return any(is_number(cell.lstrip("<>")) for cell in row[:WIDTH])


def _could_be_names(row: list[str], numeric: list[int], gaps: set[str]) -> bool:
    """Whether a row has words over all the numbers, and no label such as N0 or a date."""
    words = _entries(row, numeric, gaps)
    varied = len(words) == len(numeric) and len(set(words)) > 1
    return varied and not _has_reading(row) and not re.search(r"\d", "".join(_labels(row, numeric)))


def _units_lines(top: Lines, header: int, numeric: list[int], gaps: set[str]) -> list[int]:
    """The lines under a complete header that hold no number, and no label or else unit signs."""
    if not numeric or len(_entries(top[header], numeric, {""})) < len(numeric):
        return []
    below = {line: row for line, row in top.items() if line > header}
    labelled = all(any(_labels(row, numeric)) for row in list(below.values())[3:30] or [[]])
    found = []
    for line, row in below.items():
        labels, words = "".join(_labels(row, numeric)), _entries(row, numeric, gaps)
        dashes = "-" in row and not labels  # no column has a unit
        nameless = labelled and (
            dashes or (len(words) >= len(numeric) / 2 and not labels.strip("-"))
        )
        signed = len(set(words)) > 1 and any(map(UNIT_SIGN.search, words))
        signed |= bool(words) and all(word[0] in "[(°%" for word in words)
        if _has_reading(row) or re.search(r"\d", labels) or not (nameless or signed):
            break
        found.append(line)
    return found


def _footnotes(foot: Lines, blank: set[int], numeric: list[int]) -> list[int]:
    """The last lines with one text each, from the first that cannot be a record."""
    full = [line for line, row in foot.items() if len(_filled(row)) > 1]
    if not full:
        return []
    found: list[int] = []
    for line, row in foot.items():
        apart = line - 1 in blank or len(row) == 1
        phrase = any(" " in cell for cell in _entries(row, numeric, set()))  # under numbers
        if line > full[-1] and (found or apart or phrase) and not _has_reading(row):
            found.append(line)
    return found


def _rectangle(
    grid: Grid, lines: pd.Index, names: list[str], notes: list[str]
) -> tuple[pd.DataFrame, list[str]]:
    """The given lines, each with one cell for each name."""
    body, widths = grid.cells.loc[lines[0] : lines[-1]], grid.widths[lines]
    body = body if len(body) == len(lines) else body.loc[lines]  # an unbroken run is not copied
    names = names or [""] * widths.max()
    beyond = body.iloc[:, len(names) :].apply(lambda column: column.str.strip() != "")
    if (widths == len(names) + 1).all() and beyond.iloc[:, 0].all() and _names_rows(body[0]):
        names = ["", *names]  # R writes no name above its row names
    elif beyond.any(axis=None):
        line = beyond.any(axis=1).idxmax()
        raise ValueError(
            f"line {line} has {widths[line]} cells but the header has {len(names)}. Put quotes "
            f"round any cell that holds the separator, or set {option('sep')}, "
            f"{option('header')} or {option('skip', [int(line)])}."
        )
    named = max((j + 1 for j, name in enumerate(names) if name.strip()), default=len(names))
    if short := widths.index[widths < named].tolist():
        more = f" and {len(short) - 10} more" if len(short) > 10 else ""
        listed = ", ".join(map(str, short[:10])) + more
        notes.append(
            f"Too few cells in line{'s' * (len(short) > 1)} {listed}: the last columns were left "
            f"empty, so values may be in the wrong ones. {option('skip', short[:10])} omits them."
        )
    used = [j for j, name in enumerate(names) if name.strip() or (body[j].str.strip() != "").any()]
    return body[used], [names[j] for j in used]


def _names_rows(cells: pd.Series) -> bool:
    return all(cell == str(i) or not is_number(cell) for i, cell in enumerate(cells[:200], 1))
