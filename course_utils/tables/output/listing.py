"""A ranking as text for a terminal."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from ...metrics import compare
from ..options import option
from ..prepare import Prepared
from .words import brief

if TYPE_CHECKING:
    from ..ranking import Ranking


def listing(ranking: Ranking) -> str:
    """How the table was read, its strangest rows, and the marks if it has labels."""
    parts = ["\n".join(ranking.notes() + advice(ranking.prepared)), ranking.verdict()]
    parts += [
        f"{title}\n{aligned(top)}".lstrip("\n")
        for title, top in ranking.lists(ranking.printed).items()
        if len(top)
    ]
    if (measures := marks(ranking)) is not None:
        parts.append(str(measures))
    return "\n\n".join(parts) + "\n"


def advice(prepared: Prepared) -> list[str]:
    """A pointer to --time, for a table with dates that was not scored as a series."""
    dates = [name for name, reason in prepared.carried.items() if reason == "date"]
    if not dates or prepared.time:
        return []
    return [f"If the rows are a series, {option('time', dates[0])} judges each by its moment."]


def aligned(top: pd.DataFrame) -> str:
    """A table in columns, with its last one, the reason, running on freely to the right."""
    top = top.reset_index(allow_duplicates=True)
    facts = top.iloc[:, :-1].map(lambda cell: brief(cell) if isinstance(cell, str) else cell)
    lines = facts.rename(columns=brief).to_string(index=False).split("\n")
    return "\n".join(map("  ".join, zip(lines, ["reason", *top.iloc[:, -1]])))


def marks(ranking: Ranking) -> pd.DataFrame | None:
    """Hits, AUC and average precision, if the table has labels."""
    y = ranking.prepared.y
    return None if y is None else compare(y, {f"{y.sum()} anomalies": ranking.scores})
