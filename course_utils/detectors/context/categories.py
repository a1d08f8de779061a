"""What can be wrong with a text cell: it is rare, or misspelt, or at odds with another text."""

import re
from itertools import permutations

import numpy as np
import pandas as pd
from rapidfuzz import process
from rapidfuzz.distance import OSA

from ...numerics.tails import CORE, LEVEL
from ...validation import Array
from .scales import QUORUM, Codes

ACCIDENT = 1e-3  # a likeness or an agreement is never taken to be surer than this chance
MOST_TEXTS = 40  # the text columns that are compared with one another


def spellings(levels: pd.Index, counts: Codes) -> tuple[Codes, float]:
    """For each level, the one that was probably meant; and the chance of such a slip by accident.

    A slip is another case or spacing of a far commoner level, or it occurs once and is a letter
    away from one. That letter means nothing if the other levels are as alike, as names are.

    >>> spellings(pd.Index(["web", "shop", "wbe", "Shop ", "fax"]), np.array([90, 50, 1, 2, 1]))
    (array([0, 1, 0, 1, 4]), 0.001)
    """
    plain = np.array([" ".join(text.casefold().split()) for text in levels], dtype=object)
    commonest = pd.Series(counts).groupby(plain).transform("idxmax").to_numpy()
    meant = np.where(counts <= (1 - CORE) * counts[commonest], commonest, np.arange(len(levels)))

    def alike(level: np.intp, others: dict[np.intp, str]) -> list[np.intp]:
        text = plain[level]
        slips = 0 if len(text) < 3 or re.search(r"\d", text) else 1 + (len(text) > 8)
        near = process.extract(text, others, scorer=OSA.distance, score_cutoff=slips)
        return [other for _, distance, other in near if distance > 0]

    common = {level: plain[level] for level in np.flatnonzero(counts >= 10)}
    near = {level: alike(level, common) for level in np.flatnonzero(counts < 10)}
    once = {level: like for level, like in near.items() if like and counts[level] == 1}
    slips = {level: like[counts[like].argmax()] for level, like in once.items()}
    unsuspected = [level for level in np.flatnonzero(counts) if not near.get(level)]
    others = {level: plain[level] for level in unsuspected[:500]}
    accident = np.mean([bool(alike(level, others)) for level in others]) if slips else 0
    if accident > LEVEL:
        return meant, ACCIDENT
    meant[list(slips)] = list(slips.values())
    return meant, max(float(accident), ACCIDENT)


def lookup(key: Codes, value: Codes, keys: int, gaps: tuple[int, int]) -> Codes | None:
    """The value that goes with each key, or -1, if the one nearly always settles the other."""
    known = (key != gaps[0]) & (value != gaps[1])
    pairs = pd.DataFrame({"key": key[known], "value": value[known]}).value_counts()
    usual = pairs.groupby("key").head(1)
    rows = pairs.groupby("key").sum()[usual.index.get_level_values("key")].to_numpy()
    exceptions, guessed_wrong = (rows - usual).sum(), len(value) - np.bincount(value).max()
    checked = rows.sum() - len(rows)  # a key's first row can never disagree
    if exceptions > max(checked / 100, 2) or min(guessed_wrong, checked) < 10 * max(exceptions, 1):
        return None
    shared = pairs.drop(usual.index).loc[lambda n: n >= QUORUM].index.get_level_values("key")
    settled = usual[(usual >= 2) & (usual > rows / 2)].index.to_frame()
    settled = settled[~settled["key"].isin(shared)]  # a key with two values that both recur
    table = np.full(keys, -1)
    table[settled["key"]] = settled["value"]
    return table if len(settled) else None


def exception_surprise(key: Codes, value: Codes, table: Codes) -> Array:
    """For each key: an exception is one row in so many, and the others may agree by accident."""
    agreeing = np.bincount(key, table[key] == value, len(table))
    share = np.bincount(value)[table] / len(value)
    return np.log10(agreeing.sum() / (share ** (agreeing - 1).clip(min=0)).clip(min=ACCIDENT))


class Categories:
    """The text columns of a table. The last level of each stands for any that was never seen."""

    def __init__(self, codes: Codes, levels: list[pd.Index]) -> None:
        self.blanks = [names.get_indexer([""])[0] for names in levels]
        self._meant, self._surprises = [], []
        for code, names in zip(codes.T, levels):
            counts = np.bincount(code, minlength=len(names))
            meant, accident = spellings(names, counts)
            slip = meant != np.arange(len(names))

            # The p-value is the share of the rows, slips apart, whose level is at least as rare.
            ordered = np.sort(np.where(slip, 0, counts))
            place = np.searchsorted(ordered, np.where(slip, 1, counts), side="right")
            p = (np.append(0, ordered.cumsum())[place] + 1) / (len(codes) + 1)
            self._meant.append(meant)
            self._surprises.append(-np.log10(np.where(slip, p * accident, p)))

        spelt, self.lookups = self._spelt(codes), {}
        for a, b in permutations(range(min(len(levels), MOST_TEXTS)), 2):
            pairs = len(pd.unique(spelt[:, a] * len(levels[b]) + spelt[:, b]))
            if pairs <= 2 * len(levels[a]) + len(levels[b]) + len(codes) / 100:  # a quick sieve
                gaps = self.blanks[a], self.blanks[b]
                if (table := lookup(spelt[:, a], spelt[:, b], len(levels[a]), gaps)) is not None:
                    self.lookups[a, b] = table, exception_surprise(spelt[:, a], spelt[:, b], table)

    def _spelt(self, codes: Codes) -> Codes:
        spelt = codes.copy()
        for c, meant in enumerate(self._meant):
            spelt[:, c] = meant[codes[:, c]]
        return spelt

    def surprise(self, codes: Codes) -> tuple[Array, Codes]:
        """Each cell's surprise, and the level that was expected there."""
        surprise, spelt = np.zeros(codes.shape), self._spelt(codes)
        for c, by_level in enumerate(self._surprises):
            surprise[:, c] = by_level[codes[:, c]]
        expected, objections, exception = spelt.copy(), np.zeros(codes.shape), np.zeros(codes.shape)
        for (a, b), (table, by_key) in self.lookups.items():
            usual = table[spelt[:, a]]
            differs = (usual >= 0) & (usual != spelt[:, b]) & (spelt[:, b] != self.blanks[b])
            expected[differs, b] = usual[differs]
            exception[:, b] = np.maximum(exception[:, b], differs * by_key[spelt[:, a]])
            objections[:, b] += differs
        culprit = objections == objections.max(axis=1, keepdims=True, initial=1)
        return np.maximum(surprise, culprit * exception), np.where(culprit, expected, spelt)
