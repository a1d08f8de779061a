"""What must be true across a gap, and of the sentences about a series."""

import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.signal import lfilter
from test_series_laws import rank, series


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


def kinds_of(ranking):
    return [event.kind for event in ranking.events]


@pytest.mark.parametrize("option", ["by", "ignore"])
@pytest.mark.parametrize("cell", ["{} kg net", "00{}"])
def test_a_column_with_another_role_gets_no_advice_on_scoring(option, cell, rng, tmp_path):
    quarters = [f"{1990 + k // 4} Q{1 + k % 4}" for k in range(40)]
    table = pd.DataFrame({"time": quarters * 12, "x": rng.normal(50, 1, 480).round(2)})
    table["size"] = [cell.format(7 + k // 40) for k in range(480)]
    table.loc[:39, "size"] = cell.format(3).replace("kg net", "oz")
    table.to_csv(path := tmp_path / "a.csv", index=False)
    assert not re.search("be scored|scores it", str(rank(path, **{option: "size"})))
    advice = re.findall(r".*(?:be scored|scores it)", str(rank(path)))
    assert len(advice) == 1 and "'size'" in advice[0]


def stations(rng, steps, end):
    times = [pd.date_range("2021-01-01", end, freq=step) for step in steps]
    each = [pd.DataFrame({"time": t, "x": rng.normal(50, 1, len(t))}) for t in times]
    return pd.concat([t.assign(site=j) for j, t in enumerate(each)], ignore_index=True)


@pytest.mark.parametrize(
    "steps, said",
    [
        (["D", "D"], "every day"),
        (["3D", "D", "D"], "every day or every 3 days"),
        (["MS", "7D", "ME"], "every week or every month"),
    ],
)
def test_the_step_that_is_named_holds_for_each_series(steps, said, rng):
    assert f"with a reading {said}." in str(rank(stations(rng, steps, "2022-06-30"), by="site"))


@pytest.mark.parametrize("step", ["D", "3D", "7D", "MS", "QS"])
def test_an_outage_at_the_end_holds_the_readings_due_until_the_file_ends(step, rng):
    end = pd.Timestamp("2029-06-20") + pd.Timedelta(days=int(rng.integers(21)))
    table = stations(rng, ["5D", step], end)
    lost = table[-25:].time[lambda time: time <= table.time[:-25].max()]
    first = rank(table[:-25], by="site").top(1).iloc[0]
    assert (first.kind, first.rows) == ("outage", len(lost))
    assert pd.Timestamp(first.end) == lost.max()


def wandering(rng, smooth, N=3000):
    return series((500 + lfilter([1], [1, -smooth], rng.normal(size=N)).cumsum()).round(2), "h")


@pytest.mark.parametrize("smooth", [0, 0.5])
@pytest.mark.parametrize("since", [None, "2021-03-01"])
def test_what_drifted_across_a_gap_is_no_sudden_event(smooth, since, rng):
    table = wandering(rng, smooth).drop(index=[*range(1500, 1800), *range(2000, 2700)])
    ranking = rank(table, since=since)
    near = [e.kind for e in ranking.events if min(abs(e.peak - 1500), abs(e.peak - 1700)) < 4]
    assert near == ["outage"] * 2


@pytest.mark.parametrize("missed", [1, 5, 100])
def test_a_wild_reading_after_a_gap_is_still_found(missed, rng):
    table = wandering(rng, 0, 1000).drop(index=range(500 - missed, 500))
    table.loc[500, "x"] += 40
    assert ("spike", 500 - missed) in [(e.kind, e.peak) for e in rank(table).events]


@pytest.mark.parametrize("long", [[], [1700], [400, 1700]])
def test_long_outages_do_not_hide_short_ones(long, rng):
    lengths = [*long, *rng.integers(10, 18, 5), *[1] * 25, *[2] * 6, 3, 3]
    kept = [np.arange(n + 120) < 120 for n in rng.permutation(lengths)]
    kept = np.concatenate([*kept, np.ones(120, bool)])
    found = rank(series(rng.normal(50, 1, len(kept)), "h")[kept]).events
    assert sorted(e.length for e in found if e.length > 3) == sorted(lengths[: len(long) + 5])


@pytest.mark.parametrize("growth", [0.03, 0.08, -0.05])
def test_a_steps_numbers_are_not_those_of_the_trend(growth, rng):
    x = 1e4 * np.exp(growth * np.arange(120) + rng.normal(0, 0.02, 120))
    x[60:] *= 1.5 if growth > 0 else 1 / 1.5
    reason = rank(series(x, "YS", "1900")).top(1).reason[1]
    old, new = map(
        float, re.fullmatch(r"x \w+ from about (\S+) to (\S+) on 1960.*", reason).groups()
    )
    assert (old, new) == approx(x[59:61], rel=0.05)


@pytest.mark.parametrize("lone", [0, 100, 299])
def test_a_reading_with_no_neighbours_is_no_spike(lone, rng):
    table = series(1000 + rng.normal(2, 3, 300).cumsum() + 3e-3 * np.arange(300) ** 2)
    away = abs(table.index - lone)
    ranking = rank(table[(away == 0) | (away > 40)])
    row = max(lone - 40, 0)
    assert not [e for e in ranking.events if e.kind != "outage" and abs(e.peak - row) < 3]


def two_signals(rng):
    """A count and its total, which both fall for some days, though not for quite the same."""
    count = rng.normal(900, 15, 400)
    table = series(count.round()).assign(total=(count * rng.normal(1000, 6, 400)).round())
    for start in range(30, 400, 60):
        for name in ("x", "total"):
            table.loc[start + rng.integers(2) : start + rng.integers(1, 6), name] *= 0.8
    return table.round({"x": 0, "total": 0})


def test_a_reason_agrees_with_the_columns_beside_it_or_gives_its_own_times(rng):
    table = two_signals(rng)
    for event in rank(table).top(99).itertuples():
        for part in event.reason.split("; "):
            own = re.findall(r"\d{4}-\d\d-\d\d", part)
            start, end = pd.to_datetime([own[0], own[-1]] if own else [event.start, event.end])
            if rows := re.search(r"for (\d+) rows", part):
                assert int(rows[1]) == (end - start).days + 1
            elif value := re.search(r"(x|total) (\d+), expected", part):
                cell = table.set_index("time").at[start if own else event.peak, value[1]]
                assert cell == int(value[2])


@pytest.mark.parametrize("dip", [0, 2, 3])
@pytest.mark.parametrize("shift", [-70, 70])
def test_a_reason_gives_a_value_only_if_it_departs(dip, shift, rng):
    """A step follows a dip, or runs against a season, so that the file's own levels hide it."""
    table = series(rng.normal(1000, 8, 400) + 200 * np.sin(np.arange(400) / 7 * 2 * np.pi))
    table.loc[300:, "x"] += shift
    table.loc[300 - dip : 299, "x"] -= 400
    table.loc[270:280, "x"] += 4 * shift
    ranking = rank(table.assign(x=table.x.round()))
    pairs = re.findall(r"x (\d+), expected about ([\d.]+)", " ".join(ranking.top(99).reason))
    assert all(abs(float(value) - float(usual)) > 24 for value, usual in pairs)
    assert not dip or any(300 - dip <= event.peak < 300 for event in ranking.events)


def test_signals_that_stray_together_are_one_stretch_and_not_many_ordinary_rows(rng):
    x = rng.normal(100, 8, (600, 1)) + rng.normal(0, 1, (600, 8))  # none is odd by itself
    x[300:340] += 1.5 * rng.choice([-1, 1], (40, 8))
    table = series(x[:, 0]).join(pd.DataFrame(x[:, 1:]).add_prefix("x"))
    found = [event for event in rank(table).events if 295 < event.peak < 345]
    assert found and len(found) <= 3 and max(event.length for event in found) >= 20
