"""The whole flow in one call, which is what `anomaly-course score` runs."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from ..detectors.catalogue import DETECTORS
from ..validation import require, require_choice, require_count
from .options import option
from .output.save import check_outputs, save_text
from .prepare import MOST_COLUMNS, Names, prepare_table
from .rank import rank_rows
from .ranking import Ranking
from .reading.read import read_table

File = str | os.PathLike[str]


def score(
    table_or_path: pd.DataFrame | File,
    *,
    out: File | None = None,
    report: File | None = None,
    top: int = 10,
    detector: Any = None,
    normal: pd.DataFrame | File | None = None,
    by: Names = (),
    time: Names = (),
    time_format: str | None = None,
    since: object = None,
    reviewed: str | None = None,
    label: str | None = None,
    ignore: Names = (),
    use: Names = (),
    fill: str | float | None = None,
    **reading: Any,
) -> Ranking:
    """Read, prepare and rank a table as the command does, and write any files that are named.

    Every argument is the command's option of that name. `print` the result for the command's text.

    Args:
        table_or_path: A DataFrame, or a file that `read_table` reads.
        out: Write the ranked file here.
        report: Write a web page here, which explains the strangest rows.
        top: How many of them are printed and explained.
        detector: A detector, or its name. By default "auto" ("gaussian" for a series).
        normal: Rows known to be normal, as a DataFrame or a file.
        reading: Options of `read_table`, such as `sheet`. The rest are those of `prepare_table`.

    >>> table = pd.DataFrame({"kg": [61.5, 70.2, 66.0, 58.9, 652.0, 72.4, 64.1]})
    >>> score(table).top(1).row.tolist()
    [5]
    """
    require_count("top", top)
    if isinstance(detector, str):
        require_choice("detector", detector, *DETECTORS)
        detector = DETECTORS[detector]
    elif detector is None and not time:
        detector = DETECTORS["auto"]
    path, normal_path, out, report = map(_path, (table_or_path, normal, out, report))
    require(path or normal_path or not reading, "the options for reading", "for a file", reading)
    check_outputs(out, report, inputs=[path, normal_path])

    skip = reading.pop("skip", ())
    if skip and not path:
        raise ValueError(f"{option('skip')} names lines of a file, and the table is not one.")
    reading.setdefault("most_columns", 2 * MOST_COLUMNS)
    table = read_table(path, skip=skip, **reading) if path else table_or_path
    require(isinstance(table, pd.DataFrame), "table_or_path", "a DataFrame or a path", type(table))
    prepared = prepare_table(
        table,
        normal=read_table(normal_path, **reading) if normal_path else normal,
        by=_names(by, table),
        time=_names(time, table),
        since=since,
        reviewed=reviewed,
        time_format=time_format,
        label=label,
        ignore=_names(ignore, table),
        use=_names(use, table),
        fill=fill,
    )
    ranking = replace(rank_rows(prepared, detector), printed=top)

    files: dict[Path, Iterable[str]] = {out: ranking.csv_blocks()} if out else {}
    if report:
        from .output.report import page  # loads matplotlib

        files[report] = [page(ranking, path.name if path else "the table", top)]
    save_text(files)
    return ranking


def _path(given: object) -> Path | None:
    if not isinstance(given, str | os.PathLike):
        return None
    return Path(os.path.expanduser(given))  # noqa: PTH111  (Path's own fails on "~$lock.xlsx")


def _names(given: Names, table: pd.DataFrame) -> list[str]:
    """Column names, which may also be joined by commas."""
    texts = [given] if isinstance(given, str) else given or []
    return [name for text in texts for name in ([text] if text in table else str(text).split(","))]
