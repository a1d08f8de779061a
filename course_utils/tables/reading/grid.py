"""Delimited text as a grid of typed cells, each row under its line number."""

import csv
import io
import re
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from statistics import multimode

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv as arrow

from ...datasets.text import decoded
from ..options import option
from .files import read_bytes, require_few
from .numbers import is_number

SEPARATORS = "\t;|,"  # in order of preference, since a comma may also be a decimal mark
SAMPLE = 1_000_000  # characters from which the separator is chosen
DECIMAL_COMMA = re.compile(r"[+-]?[\d.]+,\d+(e.\d+)?")
LINE = re.compile(r"[^\r\n]+\r?\n?")


@dataclass
class Grid:
    cells: pd.DataFrame  # short rows are filled up with empty cells
    widths: pd.Series = field(default_factory=pd.Series)  # how many cells each row had
    sep: str | None = None
    stored: pd.DataFrame | None = None  # of a worksheet: the cells, with its numbers unmistakable


def text_grid(
    path: Path, sep: str | None, encoding: str | None, most_columns: int | None, notes: list[str]
) -> Grid:
    """The cells of a file of delimited text."""
    text = _decode(path, read_bytes(path), encoding, notes)
    limit = csv.field_size_limit(2**31 - 1)  # the whole process shares it, so it is put back
    try:
        sep = sep or _separator(text)
        if not sep.isascii():  # Arrow cuts at a single byte
            text, sep = text.replace(sep, "\x1f"), "\x1f"
        lines, rows = max(text.count("\n"), text.count("\r")), _first_rows(text, sep)
        require_few(lines, max([_usual(rows), *map(len, rows[:5])]), most_columns)
        return _parse(_unpadded(text, sep), sep, notes)
    finally:
        csv.field_size_limit(limit)


def _decode(path: Path, data: bytes, encoding: str | None, notes: list[str]) -> str:
    """The text of a file."""
    if encoding:
        try:
            return data.decode(encoding).removeprefix("\ufeff")
        except (LookupError, UnicodeError) as error:
            raise ValueError(
                f"{path} cannot be read with {option('encoding', encoding)}: {error}."
            ) from error
    match = decoded(data)
    if match is None or (text := str(match)).count("\0", 0, SAMPLE) > len(text[:SAMPLE]) / 100:
        raise ValueError(
            f"{path} is not text in UTF-8, UTF-16 or Windows-1252. "
            f"Set {option('encoding')}, or save it as UTF-8."
        )
    if not match.encoding.startswith("utf") and not text.isascii():
        notes.append(f"Read as {match.encoding}. If letters look wrong, set {option('encoding')}.")
    return text.rstrip("\0\x1a")  # what a logger or DOS leaves at the end


def _first_rows(text: str, sep: str, padded: bool = True) -> list[list[str]]:
    """Up to 200 rows from the start of a text, without the empty ones."""
    lines = (line.group() for line in LINE.finditer(text, 0, SAMPLE))
    rows = csv.reader(lines, delimiter=sep, skipinitialspace=padded)
    return list(islice(filter(None, rows), 200))


def _separator(text: str) -> str:
    """Of the separators that cut most lines alike, the one that lays bare names and numbers.

    `csv.Sniffer` is misled by a title above the header, and by decimal commas.
    """
    lines = [line for line in text[:50_000].splitlines()[:200] if line.strip()]
    if lines and "," not in lines[0] and all(is_number(line) for line in lines[1:]):
        return ";"  # a single column, whose commas are decimal marks
    alike = {}
    for sep in SEPARATORS + " ":
        rows = [row for row in _first_rows(text, sep) if len(row) > 1]
        width = _usual(rows)
        alike[sep] = [row for row in rows if len(row) == width]
    most = max(len(alike[sep]) for sep in SEPARATORS)
    spaced = alike[" "]
    marked = [cell for row in spaced for cell in row[:50] if re.search(f"[{SEPARATORS}]", cell)]
    decimal_commas = bool(marked) and all(map(DECIMAL_COMMA.fullmatch, marked))
    unrivalled = most < len(spaced) / 4 or (most <= len(spaced) and decimal_commas)
    numeric = any(is_number(cell) for row in spaced for cell in row[:50])  # or it is plain prose
    if unrivalled and numeric and len(spaced) > len(lines) / 2:
        return " "

    def merit(sep: str) -> tuple[bool, int]:
        numbers = [sum(map(is_number, row[:50])) for row in alike[sep][:10]]
        return numbers[0] == 0 and any(numbers), sum(numbers[1:]) // max(len(numbers) - 1, 1)

    rivals = [sep for sep in SEPARATORS if len(alike[sep]) >= max(0.8 * most, 1)]
    return max(rivals, key=merit, default=",")


def _usual(rows: list[list[str]]) -> int:
    """The commonest number of cells in a row."""
    return max(multimode(map(len, rows)), default=0)


def _parse(text: str, sep: str, notes: list[str]) -> Grid:
    """Arrow parses the rows of the usual width, and csv the rest."""
    names = [str(j) for j in range(_usual(_first_rows(text, sep)) or 1)]
    data = text.encode() or b"\n"
    ragged: dict[int, list[str]] = {}  # by their place among all rows

    def keep(row: arrow.InvalidRow) -> str:
        ragged[row.number - 1] = next(csv.reader([row.text], delimiter=sep))
        return "skip"

    table = arrow.read_csv(
        pa.py_buffer(data),
        # Only a single thread knows the numbers of ragged rows.
        arrow.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
        arrow.ParseOptions(
            delimiter=sep,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=keep,
        ),
        arrow.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
    )
    lines = np.arange(1, len(table) + len(ragged) + 1)
    if '"' in text and len(data.splitlines()) > len(lines):
        lines = _first_lines(text, sep, notes)
    widths = pd.Series(len(names), pd.Index(lines, name="line"))
    widths.iloc[list(ragged)] = np.array([len(row) for row in ragged.values()], int)
    require_few(len(lines), widths.max())
    usual = table.to_pandas().rename(columns=int).set_axis(np.delete(lines, list(ragged)))
    records = [dict(enumerate(row)) for row in ragged.values()]
    others = pd.DataFrame(records, lines[list(ragged)], dtype="str")
    above = others.index < usual.index.min()  # with only titles and footnotes, no row is moved
    cells = pd.concat([others[above], usual, others[~above]]).sort_index()
    cells = cells.fillna("") if ragged else usual
    return Grid(cells.rename_axis("line"), widths, sep)


def _unpadded(text: str, sep: str) -> str:
    """Text whose cells are lined up with spaces, or have spaces before a quote, as plain CSV."""
    if sep == " ":
        text = re.sub(r"(?m)^ +| +(?=\r?$)", "", text)
        text = re.sub(r'(?m)^# +([^\s"]+)', r'"# \1"', text)  # a comment's mark is no cell
    elif ' "' not in text[:SAMPLE]:
        return text
    else:
        readings = (_first_rows(text, sep, padded) for padded in (False, True))
        one, other = ([cell.lstrip(" ") for row in rows for cell in row] for rows in readings)
        if one == other:
            return text
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=sep, skipinitialspace=True)
    csv.writer(plain := io.StringIO(), delimiter=sep).writerows(rows)
    return plain.getvalue()


def _first_lines(text: str, sep: str, notes: list[str]) -> np.ndarray:
    """The line on which each row begins, when some quoted cells hold line breaks."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=sep, strict=True)
    starts = [1]
    while True:
        try:
            if next(reader, None) is None:
                break
        except csv.Error as error:
            if reader.line_num > starts[-1]:
                raise ValueError(
                    f'line {starts[-1]} opens a quote (") that runs on over whole rows. '
                    "Close it or remove it."
                ) from error
        starts.append(reader.line_num + 1)
    if len(long := np.flatnonzero(np.diff(starts) > 1)):
        lines = io.StringIO(text, newline="").readlines()
        for row in long:
            _refuse_dittos(lines[starts[row] - 1 : starts[row + 1] - 1], starts[row], sep)
        first, last = starts[long[0]], starts[long[0] + 1] - 1
        notes.append(f"Some quoted cells hold line breaks: lines {first} to {last} are one row.")
    return np.array(starts[:-1])


def _refuse_dittos(lines: list[str], first: int, sep: str) -> None:
    """Two lone quotes would make one cell of all the rows between them."""
    rows = [line.rstrip("\r\n").split(sep) for line in lines]
    if len(set(map(len, rows))) == 1 and '"' in rows[0] and '"' in rows[-1] and len(rows[0]) > 1:
        raise ValueError(
            f'lines {first} and {first + len(rows) - 1} each hold a lone quote ("), which joins '
            "the rows between them into one. If it is a ditto mark, write out what it stands for."
        )
