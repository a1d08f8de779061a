"""Turn columns of typed cells into numbers, with either decimal mark and the usual gaps."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..options import option

MISSING = {
    *["", "-", "--", "---", "–", "—", "?", ".", "..", "na", "n/a", "n.a.", "n.a", "nan", "null"],
    *["none", "nil", "missing", "unknown", "<na>", "\\n", "#n/a", "#na", "#div/0!", "#value!"],
    *["#num!", "#ref!", "#null!", "(blank)", "n/d"],
}


def number_pattern(decimal: str, thousands: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands} ']\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"
    digits = rf"(?:\d+|{grouped})(?:[{decimal}]\d*)?|[{decimal}]\d+"
    number = rf"[+-]?(?:(?:{digits})(?:[eE][+-]?\d+)?|(?i:inf(?:inity)?))"
    return number.replace(r"\d", "[0-9]")  # \d would take the digits of any script


STYLES = {".": number_pattern(".", ","), ",": number_pattern(",", ".")}  # by decimal mark
NUMBER = re.compile("|".join(STYLES.values()))
AMBIGUOUS = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"
ONLY_DECIMAL = r"^[+-]?(?:0?\.|\d{4,}\.|\d+\.(?:\d{0,2}$|\d{4}|\d*[eE]))"  # unlike 1.234
CODE = r"^(?:0\d+|\+\d{10,}|\d{19,})$"
MEASURES = (
    "[kmµ]?g|lbs?|oz|[kcmµn]m|ms|sec|min|[kM]?Wh?|[kMG]?Hz|m?bar|[hkM]?Pa|psi|m[lLVA]|rpm|ppm"
)
SIDE = "(?i:[CD]R)"  # of a ledger: credit or debit
MONEY = "CHF|EUR|USD|GBP|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR|Fr|kr|Rs"
CURRENCY = rf"(?:US|[RAC])?[$€£¥₹₩₽₺]|^(?:{MONEY})\.?"
UNIT = re.compile(
    rf"(?:{CURRENCY}) ?|(?<=\d)(?: ?(?:%|°[CF]?|{SIDE}|{MEASURES})| [^\W\d]\S{{0,4}})$"
)
MONTHS = """
    january february march april may june july august september october november december
    februar märz mai juni juli oktober dezember janvier février mars avril juin juillet août
    septembre octobre novembre décembre enero febrero marzo abril mayo junio julio agosto
    septiembre octubre noviembre diciembre
"""
MONTH = "|".join(name[:end] for name in MONTHS.split() for end in range(3, len(name) + 1))
DAY = re.compile(rf"\d{{1,4}}\.?[ -](?:(?:{MONTH})\.?|[ap]m)(?: \d+)?$", re.IGNORECASE)
LOOKALIKES = str.maketrans("−–\u00a0\u202f\u2009’．，－０１２３４５６７８９", "--   '.,-0123456789")
NEGATIVE = re.compile(r"^\((.*\d)\)$|^([\d., ]*\d)-$")  # as accountants write it
DECORATED = re.compile(
    r"[<>≤≥~≈]=? ?-?[\d.,]+\D{0,8}|\D{0,8}\d[\d' ,]*[.,]\d+(?:[^\d.,].{0,11})?|\d+\D{1,12}"
)
NO_STRAYS = pd.Series(dtype="str")


def split_unit(cell: str) -> tuple[str, str]:
    """A cell's number without its typography, and the unit or currency beside it."""
    cell = cell.translate(LOOKALIKES).strip().lstrip("'")
    if DAY.match(cell):
        return cell, ""
    bare = NEGATIVE.sub(r"-\1\2", UNIT.sub("", cell).strip())
    return bare, "".join(UNIT.findall(cell)).strip()


def is_number(cell: str) -> bool:
    """Whether a cell is a number under either decimal mark, perhaps with a unit."""
    if NUMBER.fullmatch(cell):
        return True
    return len(cell.strip()) < 40 and bool(NUMBER.fullmatch(split_unit(cell)[0]))


def quoted(cell: str) -> str:
    """A cell as a message shows it: in quotes, and cut short if it is long."""
    return repr(cell if len(cell) <= 60 else f"{cell[:57]}...")


@dataclass
class Numbers:
    """A column that is mostly numbers."""

    digits: pd.Series  # each number without its unit; NaN for a gap or a stray
    strays: pd.Series  # the cells that are neither a gap nor a number in the column's unit
    marks: set[str]  # the decimal marks that some cell can only be read with
    unit: str = ""
    negative: str = ""  # the side of a ledger that was given a minus sign
    plain: pd.Series | None = None  # the values, if every cell is written as a program would

    def doubt(self) -> str | None:
        """A cell such as 1,234, unless the column's other cells say what its mark means."""
        if len(self.marks) == 1 or (self.plain is not None and self.plain.dtype.kind == "i"):
            return None
        return next(iter(self.digits[self.digits.str.fullmatch(AMBIGUOUS)]), None)

    def straddles_a_thousand(self) -> bool:
        """Whether cells such as 1.146 stand among whole numbers such as 920."""
        marked = self.digits.str.fullmatch(AMBIGUOUS)
        sizes = self.values(".").abs()
        return bool(sizes[~marked].median() > 3 * sizes[marked].median())

    def marks_near(self, expected: pd.Series) -> set[str]:
        """The decimal mark, if either, that brings more cells near what is expected of them."""
        near = {mark: (self.values(mark) / expected).between(0.1, 10).sum() for mark in ".,"}
        return {mark for mark in near if near[mark] > min(near.values())}

    def values(self, decimal: str) -> pd.Series:
        """Each cell under the given decimal mark, or under the other if only that makes sense."""
        if self.plain is not None and decimal == ".":
            return self.plain
        fits = self.digits.str.fullmatch(STYLES[decimal])
        with_comma = self.digits.str.replace(".", "").str.replace(",", ".")
        text = with_comma.where(fits == (decimal == ","), self.digits.str.replace(",", ""))
        text = text.str.replace(" ", "").str.replace("'", "").str.removeprefix("+")
        return _cast(pa.array(text), text.index)

    def code(self) -> str | None:
        """A cell that shows the column to hold codes, which as numbers would lose digits."""
        if self.marks or self.doubt():
            return None
        digits = pa.array(self.digits).drop_null()
        codes = digits.filter(pc.match_substring_regex(digits, CODE))
        if not len(codes):
            return None
        lengths = np.asarray(pc.utf8_length(digits))
        usual = len(codes) > len(digits) / 10 or 5 <= lengths.min() == lengths.max()
        return codes[0].as_py() if usual else None


def _cast(text: pa.Array, index: pd.Index) -> pd.Series:
    """Plainly written numbers, as integers if that loses nothing."""
    values = np.require(text.cast(pa.float64()), requirements="W")
    if not any(value % 1 > 0 for value in values[:50].tolist()):
        with suppress(pa.ArrowInvalid):
            whole = text.cast(pa.int64())
            if not text.null_count:
                return pd.Series(np.array(whole), index, copy=False)
            if (np.abs(values) >= 2**53).any():
                return pd.Series(whole.to_pylist(), index, dtype="Int64")
    return pd.Series(values, index, copy=False)


def _entries(cells: pd.Series, gaps: set[str]) -> list[str]:
    """Up to 200 cells from all over a column, without its gaps."""
    spread = np.linspace(0, len(cells) - 1, min(len(cells), 200), dtype=int)
    some = [cell.strip() for cell in cells.iloc[spread].tolist()]
    some = [cell for cell in some if cell.lower() not in gaps]
    if len(some) < 50 and len(cells) > 200:
        return _entries(cells[~cells.str.strip().str.lower().isin(gaps)], set())
    return some


def _plain_numbers(cells: pd.Series) -> Numbers:
    """The usual case, many times faster. Raises ArrowInvalid unless a program could read all."""
    text = pa.array(cells)
    if not (lengths := np.asarray(pc.binary_length(text))).all():
        text = pc.if_else(pa.array(lengths == 0), None, text)
    plain = _cast(text, cells.index)
    pointed = plain.dtype.kind == "f" and (
        any(re.match(ONLY_DECIMAL, cell) for cell in text[:10].drop_null().to_pylist())
        or cells.str.match(ONLY_DECIMAL).any()
    )
    digits = cells.mask(cells == "") if text.null_count else cells
    return Numbers(digits, NO_STRAYS, {"."} if pointed else set(), plain=plain)


def find_numbers(cells: pd.Series, gaps: set[str]) -> Numbers | None:
    """The numbers in a column of text. None if they are no more than half of what it holds."""
    with suppress(pa.ArrowInvalid):
        return _plain_numbers(cells)
    if (some := _entries(cells, gaps)) and sum(map(is_number, some)) <= len(some) / 2:
        return None
    text = cells.str.strip()
    gap = text.str.lower().isin(gaps)
    with suppress(pa.ArrowInvalid):
        return _plain_numbers(text.mask(gap, ""))
    text = text[~gap]
    units = pd.Series("", text.index)
    if (dressed := ~text.str.fullmatch(f"(?:{NUMBER.pattern})")).any():
        bare, beside = zip(*map(split_unit, text[dressed].tolist()))
        text[dressed], units[dressed] = list(bare), list(beside)
    text, units, negative = _signed(text, units)
    point, comma = (text.str.fullmatch(style) for style in STYLES.values())
    counts = Counter(units[point | comma].value_counts().to_dict())
    unit = max(counts, key=lambda name: (counts[name], name == ""), default="")
    if len(counts) > 3 and counts[unit] <= len(text) / 2:
        return None  # such as house numbers with their streets
    good = (point | comma) & units.isin(["", unit])
    marks = {mark for mark, other in zip(".,", (comma, point)) if (good & ~other).any()}
    return Numbers(text[good].reindex(cells.index), cells[good.index[~good]], marks, unit, negative)


def _signed(text: pd.Series, units: pd.Series) -> tuple[pd.Series, pd.Series, str]:
    """A ledger's amounts with a minus for DR, or for CR where the debits are left unmarked."""
    sides = units.str.upper().str[-2:].where(units.str.contains(f"{SIDE}$"), "")
    if sides.nunique() < 2:
        return text, units, ""
    negative = max(sides.unique())
    units = units.str.replace(f" ?{SIDE}$", "", regex=True)
    return text.mask(sides == negative, "-" + text), units, negative


def decimal_marks(
    columns: dict[str, Numbers], sep: str | None, decimal: str | None, notes: list[str]
) -> dict[str, str]:
    """Each column's decimal mark: as given, as its own cells show, or as the other columns do."""
    shown = set().union(*(column.marks for column in columns.values() if column.strays.empty))
    chosen = {}
    for name, column in columns.items():
        chosen[name] = mark = decimal or max(column.marks or shown, default=".")
        if decimal or not column.strays.empty or not (cell := column.doubt()):
            continue
        suspect = sep == ";" or ("," in cell and sep != ",") or column.straddles_a_thousand()
        if len(shown) == 2 or (suspect and not shown):
            raise ValueError(
                f"column {name!r} holds {cell}, whose mark could separate decimals or thousands. "
                f"Set {option('decimal', '.')} or {option('decimal', ',')}"
            )
        if mark not in cell:
            notes.append(f"Read {cell} in {name!r} as thousands. {option('decimal')} changes that.")
    if shown == {","}:
        notes.append("Read the commas in numbers as decimal marks.")
    return chosen


def unscored(column: pd.Series, places: pd.Series | None, gaps: set[str]) -> tuple[str, bool]:
    """Why a text column of measurements is not numbers, and whether it has few strays."""
    name, cells = column.name, column.astype("str").fillna("").reset_index(drop=True)
    if numbers := find_numbers(cells, gaps):
        odd = numbers.strays
    else:
        some = _entries(cells, gaps)
        near = [is_number(c) or bool(DECORATED.fullmatch(c) and not DAY.match(c)) for c in some]
        if sum(map(is_number, some)) <= len(some) / 10 and sum(near) <= len(some) / 2:
            return "", False
        text = cells.str.strip()
        odd = cells[~text.str.lower().isin(gaps) & ~text.str.fullmatch(f"(?:{NUMBER.pattern})")]
    counts = cells[cells != ""].value_counts()
    recurring = len(odd) > len(cells) / 5 or counts.min() >= 5  # so no lone number is overlooked
    if odd.empty or (recurring and len(counts) <= min(10, len(cells) / 10)):  # labels, such as 5k
        return "", False
    first, cell = odd.index[0], odd.iloc[0]
    where = f"row {first + 1}"
    options = [f"{option('missing', [cell[:60]])} makes that a gap"] * (odd.nunique() <= 5)
    if places is not None:
        where += f", {str(places.name).replace('_', ' ')} {places.iloc[first]},"
        options += [f"{option('skip', [int(places.iloc[first])])} omits the row"] * (len(odd) == 1)
        if len(odd) < 10 and odd.index[-1] < 10 and odd.index[-1] < len(cells) / 2:
            header = option("header", int(places.iloc[odd.index[-1]]))
            options.append(f"{header} if that line holds the names")
    if odd.str.match(r" *[<>≤≥]").all():
        options.append(f"{option('use', [name])} scores each limit as a value")
    options.append(f"{option('ignore', [name])} carries the column along")
    holds = f"numbers, but also {len(odd)} other value{'s' * (len(odd) > 1)}"
    if len(odd) == (cells != "").sum():
        holds = "numbers joined to text"
    return (
        f"column {name!r} holds {holds} ({where} has {quoted(cell)}), so it "
        f"cannot be scored. Correct the file, or: {'; '.join(options)}."
    ), numbers is not None and (len(odd) <= len(cells) / 5 or odd.nunique() <= 5)
