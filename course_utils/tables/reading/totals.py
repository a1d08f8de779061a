"""Rows of sums or averages. One is set aside only when its label and its arithmetic agree."""

import numpy as np
import pandas as pd

from ...validation import Array

TOTAL = r"\b(?:sub-?)?totals?\b"
MEAN = r"\b(?:mean|average|moyenne)\b"
SUMMARY = rf"{TOTAL}|{MEAN}|\b(?:sum|summe|gesamt|somme|suma|totaal|totale|razem)\b"
NEAR = 0.005  # a total is off by less than this share, however it was rounded
NESTED = 50  # the most subtotals under one total, unless that is the grand total


def called(labels: pd.DataFrame, words: str) -> np.ndarray:
    """Which rows hold one of the words in their first text columns."""
    found = [column.str.contains(words, case=False) for _, column in labels.iloc[:, :3].items()]
    return np.any([np.zeros(len(labels), dtype=bool), *found], axis=0)


def totals(labels: pd.DataFrame, values: Array) -> list[int]:
    """The positions of the rows that are called a summary, are one, and could not be data.

    A sum lies outside its rows, but a mean is just what one more row would hold. So a mean needs a
    further sign. And if most rows so called are no summary, the word is a name like any other.
    """
    named, summed = called(labels, SUMMARY), ~called(labels, MEAN)
    if not 0 < named.sum() <= len(named) / 2:
        return []
    data = np.where(named[:, None], np.nan, values)
    sums = np.vstack([np.zeros(data.shape[1]), np.nancumsum(data, axis=0)])
    counts = np.vstack([np.zeros(data.shape[1]), np.isfinite(data).cumsum(axis=0)])
    unlike = _unlike_the_rest(labels, values, named)
    found, places = [], np.flatnonzero(named)
    for k, row in enumerate(places):
        starts, end = [0, *places[max(0, k - NESTED) : k]], row or len(data)  # row 0 sums the rest
        total, count = sums[end] - sums[starts], counts[end] - counts[starts]
        is_sum = np.isclose(values[row], total, NEAR, 0) & summed[row]
        is_mean = np.isclose(values[row] * count, total, NEAR, 0)
        many_cells = ((is_mean & (count >= 10)).sum(axis=1) > 1).any()
        if _most((is_sum | is_mean & (unlike[row] | many_cells)) & (count > 0), values[row]):
            found.append(int(row))
    return found if len(found) >= named.sum() / 2 else []


def _unlike_the_rest(labels: pd.DataFrame, values: Array, named: np.ndarray) -> np.ndarray:
    """Which rows have an empty cell, or a fraction, in a column where no unnamed row has one."""
    signs = np.hstack([(labels == "").to_numpy(bool), values % 1 > 0])
    return signs[:, ~signs[~named].any(axis=0)].sum(axis=1) > 0


def _most(near: np.ndarray, row: Array) -> bool:
    """Whether most of a row's numbers are near what some one run of rows gives."""
    return bool(near.sum(axis=-1).max() > np.isfinite(row).sum() / 2)


def likely_totals(labels: pd.DataFrame, values: Array) -> list[int]:
    """Rows that are called a total, or a last row that adds up or is called a mean."""
    named = np.flatnonzero(called(labels, TOTAL)).tolist()
    if named or len(values) < 3:
        return named if len(named) <= max(len(labels) / 5, 1) else []
    sums, last = np.nansum(values[:-1], axis=0), values[-1]
    if np.flatnonzero(called(labels, MEAN)).tolist() == [len(values) - 1]:
        return [len(values) - 1]
    adds_up = np.isclose(last, sums, NEAR, 0)
    return [len(values) - 1] if len(values) > 3 and sums.any() and _most(adds_up, last) else []
