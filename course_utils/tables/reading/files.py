"""The kinds of file, their limits, and the formats that a library reads whole."""

import bz2
import gzip
import json
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from .source import plainly

SIZE_LIMIT = 500_000_000  # bytes, after unpacking
UNPACK: dict[str, Callable] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
RECORDS = (".parquet", ".jsonl", ".ndjson")
OPTIONS = {  # those of `read_table` that apply to each kind of file but text
    ".xlsx": {"sheet", "header", "skip", "decimal"},
    **{kind: {"skip", "decimal"} for kind in RECORDS},
    **{kind: set() for kind in (".mat", ".npz")},
}
DAMAGE = (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, lzma.LZMAError, EOFError)


class TooLarge(ValueError):
    """A file is past the limit."""


def kind_of(path: Path) -> str:
    """The suffix that says how to read a file, once it is known to be within the limit."""
    packed = path.suffix.lower() in UNPACK
    kind = Path(path.stem if packed else path).suffix.lower().replace(".xlsm", ".xlsx")
    unread = (".xls", ".ods", ".numbers", ".json", ".npy", ".pdf", ".zip", ".tar")
    if kind in unread or (packed and kind in (".xlsx", ".mat", ".npz", ".parquet")):
        raise ValueError(f"{path} is a {kind} file, which cannot be read. Save it as CSV or xlsx.")
    if not (size := path.stat().st_size):
        raise ValueError(f"{path} is empty.")
    require_small(path, size)
    if kind in (".xlsx", ".npz"):
        with zipfile.ZipFile(path) as archive:
            require_small(path, sum(member.file_size for member in archive.infolist()))
    return kind


def require_small(path: Path, size: int) -> None:
    if size > SIZE_LIMIT:
        raise TooLarge(
            f"{path} is too large: the limit is {SIZE_LIMIT / 1e6:,.0f} MB, when unpacked. "
            "Save a sample of its rows."
        )


def read_bytes(path: Path) -> bytes:
    if (unpack := UNPACK.get(path.suffix.lower())) is None:
        return path.read_bytes()
    with unpack(path) as file:
        require_small(path, len(data := file.read(SIZE_LIMIT + 1)))
    return data


def read_records(path: Path, kind: str, skip: Iterable[int]) -> pd.DataFrame:
    """A Parquet or JSON Lines file as cells of text, under their names. `skip` counts records."""
    try:
        if kind == ".parquet":
            about = pq.read_metadata(path)
            groups = map(about.row_group, range(about.num_row_groups))
            packed = sum(group.total_byte_size for group in groups)
            require_small(path, max(packed, 8 * about.num_rows * about.num_columns))
            table = pq.read_table(path).to_pandas(ignore_metadata=True, integer_object_nulls=True)
            table = table.drop(columns="__index_level_0__", errors="ignore")
        else:
            lines = read_bytes(path).splitlines()
            table = pd.DataFrame([json.loads(line) for line in lines if line.strip()], dtype=object)
    except TooLarge:
        raise
    except (pa.ArrowException, ValueError, TypeError, AttributeError) as error:
        raise ValueError(f"{path} cannot be read as {kind}: {error}.") from error
    if table.empty:
        raise ValueError(f"{path} has no rows.")
    cells = table.apply(plainly).set_axis(pd.RangeIndex(1, len(table) + 1))
    return cells[~cells.index.isin(list(skip))]
