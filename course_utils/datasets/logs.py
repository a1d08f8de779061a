"""Lesson 25's log, which is not ours to pass on. `data/README.md` credits it."""

import pandas as pd

from ..lessons import Unavailable
from .files import locate


def supercomputer_log() -> pd.DataFrame:
    """2,000 lines, each with its `level` and `message`, and whether it was tagged as an `alert`."""
    try:
        text = locate("the log").read_text(encoding="utf-8")
    except FileNotFoundError as error:
        raise Unavailable(str(error)) from None
    fields = pd.Series(text.splitlines()).str.split(n=9, expand=True).fillna("")
    return pd.DataFrame({"level": fields[8], "message": fields[9], "alert": 1 * (fields[0] != "-")})
