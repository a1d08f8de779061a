"""What was checked in a table, and what was not, so that a verdict claims no more than it knows."""

from collections.abc import Sequence

from ..options import option
from ..prepare import NOT_DATA
from ..reading.source import gaps_of
from ..scored import Scored
from .words import brief, listed

NOTHING_TO_CHECK = ("group", "time", *NOT_DATA)


def checked(scored: Scored) -> list[str]:
    """Sentences on what was checked besides the numbers."""
    dates, carried = [days.column for days in scored.dates], scored.prepared.carried
    texts = [name for name in scored.parts if name in carried and name not in dates]
    kinds = {"text, and used as context": texts, "dates": dates}
    lines = [f"Checked as {how}: {', '.join(map(brief, n))}." for how, n in kinds.items() if n]
    if scored.shown is not None and hasattr(scored.core, "formulas_"):
        for name, holds in scored.core.holds(scored.shown).items():
            formula = f"{name} = {scored.core.formulas_[name]}"
            rows = f"{holds.sum():,.0f} of {holds.count():,} rows"
            lines.append(f"Formula: {formula}. It holds in {rows}.")
    if series := dates or [name for name, reason in carried.items() if reason == "date"]:
        lines.append(
            f"If the rows are a series, {option('time', series[0])} judges each by its moment."
        )
    return lines


def unchecked(scored: Scored, more: Sequence[str] = ()) -> str:
    """A sentence that names whatever no check has covered, or nothing."""
    table, carried = scored.prepared.table, scored.prepared.carried
    covered = {*scored.parts, *(days.column for days in scored.dates)}
    columns = [n for n, why in carried.items() if n not in covered and why not in NOTHING_TO_CHECK]
    columns = [name for name in columns if table[name].nunique() > 1]
    left = [listed([brief(name) for name in columns], 8)] if columns else []
    shown = table if scored.shown is None else scored.shown
    for days in scored.dates:
        cells = scored.typed[days.column][shown[days.name].isna()].str.strip()
        if len(missed := cells[~cells.str.lower().isin(gaps_of(table))]):
            example = brief(missed.iloc[0])
            left.append(
                f"{len(missed):,} of the cells in {brief(days.column)}, such as {example!r}"
            )
    if not scored.prepared.time:
        if scored.originals is None:
            repeats = int(table.duplicated().sum())
            left.append("duplicates" + f" (there are {repeats:,})" * (repeats > 1))
        left += ["the number of rows a day"] * ("date" in carried.values())
    return f" Not checked: {'; '.join([*left, *more])}." if left or more else ""
