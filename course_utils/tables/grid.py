"""A text file or a worksheet as a grid: a list of rows, each a list of strings."""

import csv
import datetime
import io
import math
import re
from collections import Counter
from pathlib import Path

from charset_normalizer import from_bytes
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from ..progress import progress
from .numbers import AMBIGUOUS, is_number

Grid = list[list[str]]
ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # with more to choose from, short texts are misjudged
SEPARATORS = "\t;|,"  # in order of preference, since a comma may also be a decimal mark


def text_grid(
    path: Path, sep: str | None, encoding: str | None, notes: list[str]
) -> tuple[Grid, str]:
    """The cells of a delimited text file, and the separator between them."""
    allowed = [encoding] if encoding else ENCODINGS
    readings = from_bytes(path.read_bytes(), cp_isolation=allowed, threshold=math.inf)
    match = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
    if match is None or (text := str(match)).count("\0") > len(text) / 100:
        raise ValueError(
            f"{path} is not text in {' or '.join(allowed)}. Name its encoding with the encoding "
            "option, or save it as UTF-8."
        )
    if not match.encoding.startswith("utf") and not text.isascii():
        notes.append(f"Read as {match.encoding}. If letters look wrong, set the encoding option.")
    sep = sep or _separator(text[:50_000].splitlines()[:200])
    if sep == " ":
        text = re.sub(r"(?m)^ +| +(?=\r?$)", "", text)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=sep, skipinitialspace=True)
    grid: Grid = []
    try:
        grid.extend(reader)
    except csv.Error as error:
        raise ValueError(f"line {len(grid) + 1} of {path} cannot be read: {error}.") from error
    if reader.line_num > len(grid):
        _refuse_open_quotes(grid, sep)
    return grid, sep


def _separator(lines: list[str]) -> str:
    """The separator that cuts the most lines into one same number of cells.

    `csv.Sniffer` is misled by a title above the header, and by decimal commas.
    """

    def agreement(sep: str) -> int:
        rows = csv.reader((line.strip(" ") for line in lines), delimiter=sep, skipinitialspace=True)
        return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

    lines = [line for line in lines if line.strip()]
    if lines and "," not in lines[0] and all(is_number(line) for line in lines[1:]):
        return ";"  # a single column, whose commas are decimal marks
    counts = {sep: agreement(sep) for sep in SEPARATORS + " "}
    best = max(counts[sep] for sep in SEPARATORS)
    if best == 0 and counts[" "] > len(lines) / 2:
        return " "
    return next(sep for sep in SEPARATORS if counts[sep] >= 0.8 * best) if best else ","


def _refuse_open_quotes(grid: Grid, sep: str) -> None:
    """A quote that is never closed swallows the rows after it into one cell."""
    width = Counter(map(len, grid[:200])).most_common(1)[0][0]
    for line, row in enumerate(grid, start=1):
        for cell in row:
            if width > 2 and any(part.count(sep) == width - 1 for part in cell.splitlines()[1:]):
                raise ValueError(f'line {line} opens a quote (") that runs on over whole rows.')


def sheet_grid(path: Path, sheet: str | None, notes: list[str]) -> Grid:
    """The cells of a worksheet. A formula gives its saved value, and an error an empty cell."""
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            visible = [
                s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible
            ]
            if sheet is not None and sheet not in book.sheet_names:
                raise ValueError(f"{path} has no sheet {sheet!r}; it has {book.sheet_names}.")
            pages = {
                name: book.get_sheet_by_name(name).to_python(skip_empty_area=False)
                for name in ([sheet] if sheet else visible)
            }
    except CalamineError as error:
        raise ValueError(f"{path} is damaged, or is not an xlsx file ({error}).") from error
    if not pages:
        raise ValueError(f"{path} has no visible sheet.")
    chosen = max(pages, key=lambda name: sum(row.count("") < len(row) for row in pages[name]))
    if len(pages) > 1:
        notes.append(f"Read the longest sheet, {chosen!r}. The sheet option chooses another.")
    return [list(map(_as_text, row)) for row in progress(pages[chosen], "Opening")]


def _as_text(value: object) -> str:
    text = str(value)
    if isinstance(value, float):  # as every number in a worksheet is
        if value.is_integer() and abs(value) < 1e18:
            return str(int(value))
        return f"{text}0" if AMBIGUOUS.fullmatch(text) else text  # a stored 1.234 is not 1234
    return text.removesuffix(" 00:00:00") if isinstance(value, datetime.datetime) else text
