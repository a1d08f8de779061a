"""Each part of the series model, on a signal whose right answer is known."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from scipy.signal import lfilter

from course_utils.tables.timeseries import calendar, model, oddities, residuals, scores
from course_utils.tables.timeseries.panel import Panel
from course_utils.tables.timeseries.signals import learn
from course_utils.tables.timeseries.transforms import transforms


@pytest.fixture(autouse=True)
def gaps_are_no_error():
    with np.errstate(all="ignore"):
        yield


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def panel(rows, step="D", series=1, known=None, start="2021-01-04"):
    """Some series of equal length. With `known`, only so many rows of each are learned from."""
    clock = pd.DatetimeIndex(np.tile(pd.date_range(start, periods=rows, freq=step), series))
    codes, place = np.divmod(np.arange(rows * series), rows)
    instant = 1.0 * clock.as_unit("s").asi8
    return Panel(
        codes, codes, place < (known or rows), instant, clock, "since" if known else "finished"
    )


def memory(rng, rows, share):
    return lfilter([1], [1, -share], rng.normal(size=rows))


def test_a_panel_learns_from_the_known_rows_of_each_series():
    two, x = panel(4, series=2, known=3), np.array([1, 2, 6, 99, 10, np.nan, 30, 99])
    assert two.total(x).tolist() == [9] * 4 + [40] * 4
    assert two.mean(x).tolist() == [3] * 4 + [20] * 4
    assert two.quantile(x).tolist() == [2] * 4 + [20] * 4
    assert two.previous(x) == approx([np.nan, 1, 2, 6, np.nan, 10, 10, 30], nan_ok=True)
    assert two.running(x, 2).tolist() == [1, 1.5, 4, 52.5, 10, 10, 30, 64.5]


def test_the_spreads_are_a_gaussians_deviation_whatever_a_few_rows_do(rng):
    x = np.append(rng.normal(0, 2, 9950), [1e6] * 50)
    assert panel(10_000).spread(x)[0] == approx(2, rel=0.03)
    assert panel(10_000).usual_size(x)[0] == approx(2, rel=0.03)


@pytest.mark.parametrize(
    "step, rows, phases",
    [
        ("10min", 6 * 30, {"hourly": [6]}),
        ("h", 24 * 22, {"daily": [24], "weekly": [7, 48, 168]}),
        ("D", 20, {}),
        ("D", 21, {"weekly": [7]}),
        ("D", 1100, {"weekly": [7], "month-end": [4, 3], "monthly": [31], "yearly": [12, 52]}),
        ("W", 160, {"yearly": [12, 52]}),
        ("QS", 12, {"yearly": [4]}),
        ("YS", 50, {}),
    ],
)
def test_a_cycle_needs_fine_enough_steps_and_three_turns(step, rows, phases):
    found = {}
    for cycle in calendar.cycles(panel(rows, step)):
        found.setdefault(cycle.name, []).append(len(set(cycle.key)))
    assert found == phases


def test_a_rows_own_value_is_no_part_of_its_seasonal_effect(rng):
    days, x = panel(70), rng.permuted(np.repeat(np.arange(10.0), 7).reshape(10, 7), axis=0).ravel()
    (weekly,) = calendar.cycles(days)
    others = (x.reshape(10, 7).sum(axis=0) - x.reshape(10, 7)) / 9
    assert calendar.effect(days, weekly, x) == approx(others.ravel())


@pytest.mark.parametrize(
    "dates",
    [
        ["2021-07-04", "2022-07-04", "2023-07-04", "2024-07-04"],
        ["2021-11-25", "2022-11-24", "2023-11-23", "2024-11-28"],  # the fourth Thursday
        ["2021-05-31", "2022-05-30", "2023-05-29", "2024-05-27"],  # the last Monday
        ["2021-04-02", "2022-04-15", "2023-04-07", "2024-03-29"],  # Good Friday
    ],
)
def test_a_holiday_is_found_however_it_is_fixed_and_one_odd_day_is_not(dates, rng):
    days = panel(1450)
    x = rng.normal(size=1450) - 20 * days.clock.isin(pd.to_datetime([*dates, "2022-09-09"]))
    found = calendar.holidays(days, x)
    assert days.clock[found != 0].strftime("%F").tolist() == dates
    assert found[found != 0] == approx(-20, abs=1.5)


def test_the_criterion_is_students_t_with_unit_variance():
    x, t = np.linspace(-9, 9, 19), stats.t(4, scale=2 * np.sqrt(3 / 4))
    ours = model.log_density(x, np.full(19, 2.0))
    assert ours - ours[9] == approx(t.logpdf(x) - t.logpdf(0))


@pytest.mark.parametrize("share", [0, 0.5, 0.9])
def test_persistence_is_the_autoregressions_coefficient(share, rng):
    days, x = panel(5000), memory(rng, 5000, share)
    assert model.persistence(days, x, days.previous(x))[0] == approx(share, abs=0.03 * bool(share))


def test_a_level_follows_a_line_to_both_ends_and_beyond():
    line = 5 + np.arange(300) / 10
    assert model.slow_level(panel(300, known=240), line, 8) == approx(line)


def test_only_a_known_period_that_wanders_or_climbs_is_said_to_move(rng):
    noise = rng.normal(size=900)
    signals = [noise, noise + np.linspace(0, 1, 900), noise.cumsum()]
    assert [model.moves(panel(900), x)[0] for x in signals] == [False, True, True]


def test_a_forecast_follows_the_recent_median_only_where_that_helps(rng):
    days, noise, floor = panel(2000), rng.normal(size=2000), np.zeros(2000)
    shifts = np.repeat(rng.normal(0, 1, 10), 200)
    forecast, _ = model.from_recent_rows(days, noise, floor, floor > 0)
    assert not forecast.any()
    forecast, share = model.from_recent_rows(days, noise + shifts, floor, floor > 0)
    assert np.nanstd(forecast - shifts) < 0.5 and share[0] < 0.2


def test_the_spread_is_learned_for_each_day_of_the_week(rng):
    days = panel(2100)
    truth = np.where(days.clock.day_of_week > 4, 3.0, 1)
    fitted = model.fit(days, calendar.cycles(days), rng.normal(0, truth), np.zeros(2100))
    assert fitted.spread == approx(truth, rel=0.2)


def test_a_counters_reset_and_a_wrong_reading_give_no_increment():
    x = np.array([*range(100, 200, 10), 5, 15, 25, 20, 45, 55.0, 65, 75])
    options = {each.name: each for each in transforms(panel(18), x, np.ones(18))}
    rises = [np.nan, *[10] * 9, np.nan, 10, 10, -5, np.nan, 10, 10, 10]
    assert options["increments"].y == approx(rises, nan_ok=True)


@pytest.mark.parametrize("x", [np.arange(30.0) ** 2, np.arange(0, 3000, 7.0) % 360 - 180])
def test_each_transform_has_its_inverse_and_its_slope(x):
    for each in transforms(panel(len(x)), x, np.ones(len(x))):
        known = ~np.isnan(each.y)
        assert each.back(each.y)[known] == approx(x[known], abs=1e-6)
        moved = each.back(each.y + 1e-6 * each.slope(each.y)) - each.back(each.y)
        assert moved[known] == approx(1e-6, rel=1e-3)


@pytest.mark.parametrize("sign", [1, -1])
def test_spikes_are_judged_by_both_tails(sign, rng):
    light, none = rng.normal(size=2000), np.zeros(2000, dtype=bool)
    heavy = np.where(sign * light < 0, light * rng.lognormal(0, 1, 2000), light)
    light[7] = heavy[7] = 8 * sign
    assert np.flatnonzero(oddities.spikes(panel(2000), light, none, 2000)).tolist() == [7]
    assert not oddities.spikes(panel(2000), heavy, none, 2000)[7]


@pytest.mark.parametrize("rows, height", [(6, 6), (20, -4), (90, 6)])
def test_a_stretch_has_its_own_rows_and_no_others(rows, height, rng):
    x = rng.normal(size=3000)
    x[1000 : 1000 + rows] += height
    found = np.flatnonzero(oddities.stretches(panel(3000), x, np.zeros(3000, dtype=bool), 3000))
    assert (found[0], found[-1], len(found)) == approx((1000, 999 + rows, rows), abs=1)


def test_steps_that_cancel_are_passing_and_one_that_stays_is_lasting(rng):
    rows = np.arange(2000)
    x = rng.normal(size=2000) + 10 * ((rows >= 300) & (rows < 600)) - 8 * (rows >= 1400)
    lasting, passing = oddities.steps(panel(2000), x, np.ones(2000), 2000)
    assert np.flatnonzero(passing).tolist() == list(range(300, 600))
    assert not lasting[:1400].any() and lasting[1400:] == approx(-8, abs=1)


@pytest.mark.parametrize(
    "run, habit, stuck", [(4, 1, True), (3, 1, False), (11, 4, False), (12, 4, True)]
)
def test_a_stuck_run_is_three_times_as_long_as_the_habit(run, habit, stuck, rng):
    x = rng.normal(size=1000)
    for start, rows in [(100, habit), (200, habit), (300, habit), (500, run)]:
        x[start : start + rows] = x[start]
    found = np.flatnonzero(oddities.stuck(panel(1000), x)).tolist()
    assert found == list(range(500, 500 + run)) * stuck


def test_a_shop_is_closed_on_sundays_even_if_it_opened_once(rng):
    days = panel(140)
    sunday = np.asarray(days.clock.day_of_week == 6)
    x = rng.uniform(5, 9, 140) * ~sunday
    x[6], x[10] = 7, 0
    assert oddities.closed(days, calendar.cycles(days), x).tolist() == sunday.tolist()


def test_an_outage_is_three_times_as_long_as_the_usual_gap():
    x = np.ones(400)
    for start, rows in [(20, 2), (60, 2), (100, 2), (200, 5), (300, 6)]:
        x[start : start + rows] = np.nan
    outages = oddities.outages(panel(400), x)
    assert np.flatnonzero(outages).tolist() == [306] and outages[306] == 6


def test_hindsight_measures_a_lone_spike_by_both_of_its_errors():
    errors = np.array([0, 4, -4 * 0.75, 0, 5, 0.0])  # a spike, and then a jump
    lone, size = residuals.with_hindsight(panel(6), errors, np.full(6, 0.75))
    assert np.flatnonzero(lone).tolist() == [1] and size[1] == approx(5)


def test_residuals_are_in_spreads_and_the_band_is_three_either_side(rng):
    days, x = panel(3000), 100 + 2 * memory(rng, 3000, 0.8)
    signal = learn(days, [], x, 3000)
    assert [np.std(signal.sudden), np.std(signal.slow)] == approx([1, 1], abs=0.06)
    assert np.median(signal.band[1] - signal.expected) == approx(6, rel=0.06)
    assert np.median(signal.expected - signal.band[0]) == approx(6, rel=0.06)


@pytest.mark.parametrize("known", [None, 300])
def test_the_row_after_a_spike_is_expected_where_it_would_have_been(known, rng):
    x = 100 + memory(rng, 500, 0.95)
    x[400] += 20
    signal = learn(panel(500, known=known), [], x, 500)
    assert np.flatnonzero(signal.size).tolist() == [400]
    assert signal.expected[[400, 401]] == approx(x[399], abs=1)


def test_a_series_too_short_for_a_model_expects_its_median():
    x = np.array([10, 12, 11, 30, 9, 100, 120, 110, 105, 90.0])
    assert learn(panel(5, series=2), [], x, 10).expected.tolist() == [11] * 5 + [105] * 5
    counter = np.cumsum(10 + np.arange(40.0) % 3)  # its first row has no increment to expect
    assert np.isfinite(learn(panel(40), [], counter, 40).expected).all()


def test_signals_that_part_are_blamed_if_they_have_a_third_of_the_largest_part(rng):
    parts = rng.chisquare(1, (1000, 3))
    parts[7] = 100, 36, 30
    found = scores.parted(panel(1000), parts)
    assert found[7].tolist() == [10, 6, 0] and np.count_nonzero(found) == 2


@pytest.mark.parametrize("centred", [True, False])
def test_a_mild_row_scores_higher_among_others_like_it(centred, rng):
    energy = rng.chisquare(1, (3000, 1))
    energy[[500, *range(2000, 2040)]] = 6
    found = scores.with_neighbours(panel(3000), energy, centred)
    assert found[500] == approx(np.sqrt(6), rel=0.3) and found[2030] > 2 * found[500]


def test_a_period_that_swings_slowly_moves_although_its_thirds_are_level():
    assert model.moves(panel(900), np.sin(np.arange(900) * 2 * np.pi / 300))[0]


@pytest.mark.parametrize(
    "low, high, circle",
    [(0, 360, True), (-180, 180, True), (0, 331, True), (0, 330, False), (5, 361, False)],
)
def test_only_values_that_fill_the_circle_may_be_angles(low, high, circle):
    names = [each.name for each in transforms(panel(50), np.linspace(low, high), np.ones(50))]
    assert ("angles" in names) == circle


def test_each_shops_nights_are_its_own_and_a_closed_afternoon_is_an_outage():
    hours = panel(24 * 28, "h", series=2)
    hour, late = np.asarray(hours.clock.hour), hours.series == 1
    x = np.where((hour >= 8) & (hour < np.where(late, 22, 18)), 1, np.nan)
    evening = 24 * (28 + 9) + 18
    x[evening : evening + 4] = np.nan  # the late shop keeps the other's hours, once
    missed = oddities.missing(hours, x)
    assert np.flatnonzero(missed).tolist() == [evening + 14] and missed.max() == 4


@pytest.mark.parametrize("run, stuck", [(45, True), (55, False)])
def test_a_value_that_fills_most_of_a_series_is_not_stuck(run, stuck, rng):
    x = np.append(rng.normal(size=100 - run), np.zeros(run))
    assert oddities.stuck(panel(100), x).any() == stuck


def test_a_windows_mean_is_steadier_by_the_root_of_its_length_unless_the_rows_move_together():
    assert scores.steadiness(64, scatter=np.array([0.1, 0.5, 1.5])).tolist() == [8, 3, 1]


def test_a_day_has_a_phase_for_each_half_hour():
    daily = next(c for c in calendar.cycles(panel(48 * 4, "30min")) if c.name == "daily")
    assert len(set(daily.key)) == 48


def test_a_counters_rise_over_a_gap_is_no_increment():
    x = 10 * np.arange(20.0)
    x[8:12] = np.nan
    options = {each.name: each for each in transforms(panel(20), x, np.ones(20))}
    assert np.flatnonzero(np.isnan(options["increments"].y)).tolist() == [0, 8, 9, 10, 11, 12]
