"""MATLAB files, the format in which the ODDS anomaly sets are published."""

import struct
import zlib
from pathlib import Path
from typing import Any

import mat4py
from mat4py.loadmat import ParseError


def read_mat(path: Path) -> dict[str, Any]:
    """The variables of a level 5 MAT-file, as nested lists."""
    with path.open("rb") as file:
        try:
            return mat4py.loadmat(file)
        except (
            ParseError,
            struct.error,
            zlib.error,
            IndexError,
            KeyError,
            ValueError,
            TypeError,
        ) as error:
            raise ValueError(
                f"{path} is cut short, or is not a MAT-file that can be read ({error}). "
                "Get a fresh copy, or save it again in MATLAB with the -v7 option."
            ) from error
