"""Find the table in a grid: below any title, above any footnote, under its column names."""

import re
from statistics import median_high

import numpy as np
import pandas as pd

from .grid import Grid
from .numbers import MISSING, is_number, quoted

TOTAL = re.compile(r"(grand |sub-?)?totals?:?|sum|average|mean", re.IGNORECASE)


def find_table(grid: Grid, header: int | None, notes: list[str]) -> pd.DataFrame:
    """The data rows as strings. Every other line that holds anything is named in `notes`."""
    rows = {line: row for line, row in enumerate(grid, start=1) if "".join(row).strip()}
    if not rows:
        raise ValueError("the file is empty: no line holds anything.")
    if header is None:
        header = _header_line(rows)
    elif header and header not in rows:
        raise ValueError(f"header is line {header}, but that line is empty.")
    names = [" ".join(name.split()) for name in rows.get(header, [])]
    body = _data_rows(rows, header, notes)
    if not body:
        raise ValueError("the file has a header but no rows.")
    if not header:
        notes.append("Found no column names. If a line holds them, set the header option.")
        names = [""] * max(map(len, body.values()))
    if blank := sum(line not in rows for line in range(min(body), max(body))):
        notes.append(f"Skipped {blank} empty line{'s' * (blank > 1)} between the rows.")

    if all(len(row) == len(names) + 1 and row[-1].strip() for row in body.values()):
        if not all(_names_a_row(row[0], place) for place, row in enumerate(body.values(), 1)):
            raise ValueError(f"the header has {len(names)} names, but each row has one cell more.")
        names.insert(0, "")  # R writes no name above its row names
    for line, row in body.items():
        if "".join(row[len(names) :]).strip() and len(names) < len(row):
            raise ValueError(
                f"line {line} has {len(row)} cells but the header has {len(names)}. "
                "Put quotes round any cell that holds the separator."
            )
    table = pd.DataFrame(list(body.values()), dtype=object).reindex(columns=range(len(names)))
    table = table.astype(object).fillna("")
    table = table[[j for j, name in enumerate(names) if name or "".join(table[j]).strip()]]
    table.columns = pd.Index([names[j] or f"column {j + 1}" for j in table.columns])
    if len(repeated := table.columns[table.columns.duplicated()]):
        raise ValueError(f"the column name {repeated[0]!r} appears more than once. Rename one.")
    return table


def _names_a_row(cell: str, place: int) -> bool:
    return cell == str(place) or not is_number(cell)


def _filled(row: list[str]) -> list[str]:
    return [cell.strip() for cell in row if cell.strip()]


def _header_line(rows: dict[int, list[str]]) -> int:
    """The line of column names, or 0 if the data begins without one."""
    lines = list(rows)[:200]
    usual = median_high(len(_filled(rows[line])) for line in lines[len(lines) // 2 :])
    for place, line in enumerate(lines):
        row = rows[line]
        corner = not row[0].strip() or (place == 0 and len(row) > 2)  # no name over row labels
        if len(_filled(row)) + corner >= usual and not row[0].startswith("# "):
            break
    if not _is_data(row, [rows[later] for later in lines[place + 1 :]]):
        return line
    above = _filled(rows[lines[place - 1]]) if place else []
    return lines[place - 1] if len(above) > usual / 2 and not any(map(is_number, above)) else 0


def _above_numbers(row: list[str], below: Grid) -> list[str]:
    """The row's cells, other than gaps, in the columns where most rows below have a number."""
    return [
        cell.strip()
        for j, cell in enumerate(row)
        if cell.strip().lower() not in MISSING
        and sum(is_number(other[j]) for other in below if j < len(other)) > len(below) / 2
    ]


def _is_units(row: list[str], below: Grid) -> bool:
    """Whether a row has no number, and either words in two numeric columns or only brackets."""
    bracketed = all(cell[0] in "[(-" for cell in _filled(row))
    return not any(map(is_number, row)) and (len(_above_numbers(row, below)) > 1 or bracketed)


def _is_data(row: list[str], below: Grid) -> bool:
    """Whether a row has numbers wherever the rows below do, other than evenly spaced names."""
    numbers = _above_numbers(row, below)
    if not numbers or not all(map(is_number, numbers)):
        return False
    if len(numbers) > 1 and all(cell.isdecimal() for cell in numbers):  # years, or 0, 1, 2, ...
        steps = np.diff([float(cell) for cell in numbers])
        return not (
            steps[0] > 0 and (steps == steps[0]).all() and (steps[0] == 1 or len(steps) > 2)
        )
    return True


def _data_rows(rows: dict[int, list[str]], header: int, notes: list[str]) -> dict[int, list[str]]:
    body = {line: row for line, row in rows.items() if line > header}
    aside = {line: "above the header" for line in rows if line < header}
    if header:
        aside |= {line: "a repeated header" for line, row in body.items() if row == rows[header]}
    if header + 1 in body and _is_units(body[header + 1], list(body.values())[1:200]):
        aside[header + 1] = "a row of units"
    usual = median_high([len(_filled(row)) for row in list(body.values())[:200]] or [0])
    for line in reversed(body):
        first, *rest = _filled(body[line])
        remark = " " in first or first.endswith(":") or first == "```" or line - 1 not in rows
        if TOTAL.fullmatch(first) and len(body) > 2:
            aside[line] = "a summary row"
        elif not rest and usual > 1 and remark and not is_number(first):
            aside[line] = "a note below the table"
        else:
            break
    for line, reason in sorted(aside.items()):
        notes.append(f"Set aside line {line}, {reason}: {quoted(_filled(rows[line])[0])}.")
    return {line: row for line, row in body.items() if line not in aside}
