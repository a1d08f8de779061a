"""What must be true of the verdict on any table: simulated ones of many shapes, and real ones."""

import re
from functools import cache

import numpy as np
import pandas as pd
import pytest
import shapes
from scipy.stats import binom

import course_utils as cu
from course_utils.detectors.context.categories import spellings
from course_utils.numerics.tails import EndTail, ScoreTail, SmallnessTail, Tail, cut_off

REAL = ("diamonds", "forbes", "txhousing", "loans", "wages")
SHAPES = pytest.mark.parametrize("shape", shapes.CLEAN, ids=lambda shape: shape.__name__)


@cache
def real(name):
    table = cu.load_dataset(name).X
    return table.sample(min(len(table), 1500), random_state=0).reset_index(drop=True)


def rng(*seed):
    return np.random.default_rng(seed)


def flagged(table, **options):
    return np.flatnonzero(cu.score(table, **options).unusual).tolist()


# More faults never mean fewer alarms.


@pytest.mark.parametrize("faults", [1, 5, 6, 10, 20, 45])
def test_every_weight_that_was_multiplied_by_ten_stands_out(faults):
    table = shapes.patients(rng(faults), 300)
    table.loc[: faults - 1, "weight"] *= 10
    assert flagged(table) == list(range(faults))


@SHAPES
@pytest.mark.parametrize("share", [0.01, 0.05, 0.15])
def test_gross_faults_stand_out_in_any_shape(shape, share):
    found, others = [], []
    for N in (30, 300, 1000):
        table, wrong = shapes.gross(shape(rng(N), N), share, rng(N, 1))
        unusual = cu.score(table).unusual
        found, others = [*found, *unusual[wrong]], [*others, *unusual[~wrong]]
    assert np.mean(found) >= 0.9 and np.mean(others) < 0.02


@pytest.mark.parametrize("name", REAL)
@pytest.mark.parametrize("share", [0.01, 0.05, 0.15])
@pytest.mark.parametrize("most_columns", [1, None])
def test_gross_faults_stand_out_in_real_tables(name, share, most_columns):
    table, wrong = shapes.gross(real(name), share, rng(0), most_columns)
    unusual = cu.score(table).unusual
    assert unusual[wrong].mean() >= 0.9 and unusual[~wrong].mean() < 0.02


@pytest.mark.parametrize("faults", [3, 30, 140])
def test_faults_that_only_the_rest_of_the_row_shows_do_not_hide_each_other(faults):
    draw = rng(faults)
    size = draw.lognormal(4, 1, 1000)
    table = pd.DataFrame(size[:, None] * draw.lognormal(0, 0.04, (1000, 3)), columns=list("abc"))
    table.loc[: faults - 1, "b"] *= 3
    unusual = cu.score(table).unusual
    assert unusual[:faults].mean() >= 0.9 and unusual[faults:].mean() < 0.01


@pytest.mark.parametrize("faults", [1, 10, 45])
@pytest.mark.parametrize("kind", ["formula", "date", "duplicate"])
def test_nor_do_faults_of_other_kinds(kind, faults):
    table, last = shapes.orders(rng(faults), 300), list(range(300 - faults, 300))
    if kind == "formula":
        table.loc[last, "total"] += rng(0).uniform(1, 5, faults).round(2)
    if kind == "date":
        table.loc[last, "shipped"] = table.shipped[last].str.replace("202", "205")
    if kind == "duplicate":
        table.iloc[last] = table.iloc[:faults]
    assert flagged(table) == last


@pytest.mark.parametrize("faults", [2, 3, 8])
def test_values_that_stand_apart_together_stand_out_in_a_wide_and_very_skewed_table(faults):
    found = []
    for seed in range(10):
        table = pd.DataFrame(rng(seed).lognormal(0, 1.5, (150, 12))).add_prefix("x")
        table.loc[: faults - 1, "x0"] = table.x0.max() * rng(seed, 1).uniform(8, 12, faults)
        found.append(cu.score(table).unusual[:faults].mean())
    assert np.mean(found) >= 0.9


ENDS = {  # columns that end abruptly or are a little skewed
    "age": lambda draw, N: draw.integers(18, 80, N),
    "temperature": lambda draw, N: draw.normal(10, 8, N).round(1),
    "share": lambda draw, N: draw.beta(2, 3, N).round(3),
    "mark": lambda draw, N: draw.normal(70, 20, N).clip(20, 100).round(),
}


@pytest.mark.parametrize("name", ENDS)
@pytest.mark.parametrize("share", [0, 0.05, 0.15])
def test_values_far_beyond_a_columns_end_stand_out_however_many(name, share):
    draw = rng(int(100 * share))
    column, wrong = shapes.isolated(pd.DataFrame({name: ENDS[name](draw, 400)}), share, draw)
    assert flagged(shapes.patients(draw, 400).join(column)) == np.flatnonzero(wrong).tolist()


@pytest.mark.parametrize("rows", [2, 3, 4, 6, 30])
def test_most_of_a_column_is_never_beyond_its_end(rows):
    for seed in range(100):
        x = np.append([0, 1], rng(seed).integers(-3, 5, rows - 2)) * rng(seed, 1).lognormal()
        deviations, step = x - np.median(x), np.diff(np.unique(x)).min()
        assert (EndTail(deviations, step)(deviations) > 0).mean() <= 0.5


@pytest.mark.parametrize("code", [-1, 0.5, -1e9])
def test_a_negative_code_hides_no_value_that_is_too_small(code):
    pay = np.concatenate([[code] * 3, [1, 2], rng(0).gamma(8, 10_000, 295).round()])
    assert flagged(shapes.patients(rng(1), 300).assign(pay=pay)) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("faults", [1, 45])
@pytest.mark.parametrize("year", ["0225", "1900", "2052", "3025", "9999"])
def test_a_wrong_year_stands_out_however_far(year, faults):
    table = shapes.orders(rng(faults), 300).drop(columns="shipped")
    table.loc[: faults - 1, "ordered"] = table.ordered[:faults].str.replace("2025", year)
    assert flagged(table) == list(range(faults))


# What is obvious in a plot is unusual.


@pytest.mark.parametrize(
    "shape, column",
    [(shapes.mostly_zeros, "refund"), (shapes.ledger, "amount"), (shapes.fixed_fees, "postage")],
)
def test_ten_times_the_largest_value_stands_out(shape, column):
    found = []
    for seed in range(20):
        table = shape(rng(seed), 500)
        table.loc[0, column] = 10 * table[column].abs().max()
        found.append(cu.score(table).unusual[0])
    assert sum(found) >= 18


@pytest.mark.parametrize("noise", ["normal", "laplace", "logistic"])
def test_three_times_the_largest_residual_stands_out_whatever_the_peak(noise):
    found = []
    for seed in range(20):
        residuals = getattr(rng(seed), noise)(size=2000)
        residuals[0] = 3 * abs(residuals).max()
        found.append(Tail(residuals)(residuals[0]) > cut_off(10 * 2000))  # among ten columns
    assert sum(found) >= 18


@pytest.mark.parametrize("faults", [1, 4, 45])
@pytest.mark.parametrize("hourly", [0, 0.1, 0.4])
def test_a_value_that_is_orders_of_magnitude_too_small_stands_out(faults, hourly):
    draw = rng(faults, int(10 * hourly))
    by_hour = (draw.random(300) < hourly) & (np.arange(300) >= faults)
    pay = draw.gamma(8, 10_000, 300).clip(max=180_000) / np.where(by_hour, 2000, 1)
    pay[:faults] /= 10_000
    table = pd.DataFrame({"pay": pay.round(2), "age": draw.integers(20, 65, 300)})
    assert flagged(table.assign(per=np.where(by_hour, "hour", "year"))) == list(range(faults))


@pytest.mark.parametrize("shape", [0.2, 2, 50])
@pytest.mark.parametrize("rows", [200, 5000])
def test_a_clean_column_has_no_value_that_is_too_small_even_among_new_rows(shape, rows):
    columns = [rng(seed).gamma(shape, size=rows) for seed in range(400)]
    alarms = [SmallnessTail(x)(np.append(x, x.min() / 2)).any() for x in columns]
    assert np.mean(alarms) < 0.05


@pytest.mark.parametrize("seed", range(3))
def test_a_formula_has_no_term_that_only_hides_in_the_rounding(seed):
    draw = rng(seed)
    tries = draw.integers(1, 400, 600)
    hits = draw.binomial(tries, 0.25) * (draw.random(600) < 0.7)
    hits[:10] = tries[:10] = 1
    rate = (hits / tries).round(3)
    other = (rate + draw.uniform(0, 0.1, 600)).round(3)
    table = pd.DataFrame({"tries": tries, "hits": hits, "rate": rate, "other": other})
    assert "+" not in str(cu.ContextDetector().fit(table).formulas_)


def test_a_misspelling_is_found_whatever_other_spellings_recur():
    towns = ["Inverness"] * 300 + ["INVERNESS"] * 40 + ["Invernessa"] * 20
    towns += 2 * ["".join(rng(town).choice(list("abcdefghijkl"), 8)) for town in range(99)]
    levels = pd.Series([*towns, "Invernes", "Invarness"]).value_counts()
    meant, _ = spellings(levels.index, levels.to_numpy())
    assert levels.index[meant[-2:]].tolist() == ["Inverness"] * 2


@pytest.mark.parametrize("form", ["%H:%M:%S", "%H:%M", "%Y-%m-%d", "%Y-%m-%d %H:%M"])
@pytest.mark.parametrize("stray", [[], ["?", "1:3"]])
def test_time_is_advised_only_for_a_column_that_has_dates(form, stray):
    when = pd.Timestamp("2025-01-01") + pd.to_timedelta(rng(0).uniform(0, 300, 300), unit="D")
    table = shapes.patients(rng(0), 300).assign(when=when.strftime(form))
    table.loc[: len(stray) - 1, "when"] = stray
    assert ("If the rows are a series" in str(cu.score(table))) == ("%Y" in form)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("centre", [-1000, 0])
def test_in_a_column_with_many_negative_values_none_is_too_small(centre):
    x = np.append(rng(0).normal(centre, 1, 300), -1e-9 if centre else 1e-9)
    assert not SmallnessTail(x)(x).any()


# The verdict covers the whole file, or says what it leaves out.


@pytest.mark.parametrize("seed", range(3))
def test_a_date_far_from_the_others_and_one_out_of_order(seed):
    table = shapes.orders(rng(seed), 300)
    table.loc[5, ["ordered", "shipped"]] = "2052-03-01", "2052-03-04"
    table.loc[9, ["ordered", "shipped"]] = "2025-06-10", "2025-05-01"
    ranking = cu.score(table)
    reasons = ranking.top(2).set_index("row").reason
    assert np.flatnonzero(ranking.unusual).tolist() == [5, 9]
    assert reasons[6].startswith("ordered 2052-03-01") and "40 days before ordered" in reasons[10]


def test_a_cell_that_is_no_date_is_quoted_unless_it_means_a_gap(tmp_path):
    table = shapes.orders(rng(0), 300)
    table.loc[:4, "shipped"] = "n/a", "9999-12-31", "9999-12-31", "2025-02-30", None
    table.to_csv(file := tmp_path / "a.csv", index=False)
    ranking = cu.score(file, missing=["9999-12-31"])
    assert "; 1 of the cells in shipped, such as '2025-02-30';" in ranking.verdict()
    assert not ranking.unusual.any() and flagged(file) == [1, 2]


def test_a_row_that_was_entered_twice_names_the_line_of_the_first(tmp_path):
    table = shapes.orders(rng(0), 300)
    pd.concat([table, table.iloc[[41]]]).to_csv(tmp_path / "a.csv", index=False)
    ranking = cu.score(tmp_path / "a.csv")
    assert np.flatnonzero(ranking.unusual).tolist() == [300]
    assert ranking.top(1).reason[1] == "a duplicate of line 43"


@pytest.mark.parametrize("name", ["NO", "number", "Nr"])
def test_a_count_is_not_taken_for_an_identifier_by_a_short_name(name):
    table = shapes.patients(rng(0), 300).assign(**{name: rng(1).integers(1, 60, 300)})
    table.loc[7, name] = 9000
    assert flagged(table) == [7]


@pytest.mark.parametrize("detector", ["auto", "ensemble"])
def test_every_column_is_checked_or_named_in_the_verdict(detector):
    table = shapes.orders(rng(0), 100).assign(remark=lambda t: "no. " + t.invoice)
    table["at"] = [f"12:{minute:02}" for minute in rng(1).integers(60, size=100)]
    ranking = cu.score(table, detector=detector, ignore="price")
    unchecked = ranking.verdict().partition("Not checked: ")[2]
    checked = " ".join(map(str, ranking.parts))
    assert all(
        (name in checked.split()) != (name in re.findall(r"\w+", unchecked)) for name in table
    )
    assert ("duplicates" in unchecked) == (detector == "ensemble")


@pytest.mark.parametrize("rows", [3, 8, 12, 13, 16, 24])
@pytest.mark.parametrize("columns", [2, 7, 30])
def test_a_small_table_of_any_width_gets_a_verdict(rows, columns):
    draw = rng(rows, columns)
    X = draw.lognormal(size=(rows, 1)) * draw.lognormal(0, 0.1, (rows, columns))
    assert np.isfinite(cu.score(pd.DataFrame(X).add_prefix("x").round(3)).scores).all()


@pytest.mark.parametrize("name", ["answer", "what they said"])
@pytest.mark.parametrize("seed", range(3))
def test_one_column_of_phrases_keeps_every_row(tmp_path, name, seed):
    phrases = rng(seed).choice(["Did not try", "Tried and failed", "No answer"], 100)
    pd.DataFrame({name: phrases}).to_csv(tmp_path / "a.csv", index=False)
    assert cu.read_table(tmp_path / "a.csv").to_dict("list") == {name: list(phrases)}


def test_a_column_that_never_varies_has_nothing_to_check():
    table = shapes.patients(rng(0), 100).assign(ward="east", bed=3, at="12:30", remark=None)
    assert "Not checked" not in cu.score(table).verdict()


def test_rows_that_repeat_by_chance_are_counted_and_said_not_to_be_checked():
    table = shapes.survey(rng(0), 1000)
    repeats = len(table) - len(set(table.itertuples(index=False)))
    assert cu.score(table).verdict().endswith(f"Not checked: duplicates (there are {repeats}).")


def test_dated_rows_are_told_that_their_number_a_day_was_not_checked():
    assert "the number of rows a day" in cu.score(shapes.orders(rng(0), 1000)).verdict()


# Clean tables are quiet.


@SHAPES
def test_about_one_clean_table_in_twenty_alarms(shape):
    sizes = [30, 100, 300] * 8 + [1000, 1000, 3000]
    alarms = [bool(flagged(shape(rng(seed, 4), N))) for seed, N in enumerate(sizes)]
    assert sum(alarms) <= binom.ppf(0.99, len(alarms), 0.05)


@pytest.mark.parametrize("seed", range(3))
def test_a_group_lends_its_rows_only_what_it_explains(seed):
    """A job sets the pay. One holder's odd bill must not be expected of the other."""
    draw, job = rng(seed), np.arange(1000) // 2
    pay, net = draw.normal(50, 9, 500)[job] + draw.normal(0, 3, 1000), draw.normal(90, 20, 1000)
    table = pd.DataFrame({"job": job.astype(str), "pay": pay, "net": net})
    table["bill"] = net * draw.normal(1.2, 0.01, 1000)
    table.loc[[0, 2, 4], "bill"] += 40
    assert flagged(table) == [0, 2, 4]


@pytest.mark.parametrize("digits", [2, 6])
@pytest.mark.parametrize("form", ["log(pay)", "log(1 + pay)", "log10(pay)"])
def test_of_forms_that_nearly_agree_the_exact_one_is_the_formula(form, digits):
    table = pd.DataFrame({"pay": rng(digits).lognormal(8, 1, 500).round().clip(min=1)})
    ranking = cu.score(table.assign(scale=table.eval(form).round(digits)))
    assert ranking.core.formulas_ == {"scale": form} and not ranking.unusual.any()


@pytest.mark.parametrize(
    "name, is_code",
    [(name, True) for name in ("userid", "distid", "statecode", "Subject")]
    + [(name, False) for name in ("prepaid", "hybrid", "invalid", "childnum", "patients")],
)
def test_a_far_code_is_no_fault_and_a_far_measurement_is(name, is_code):
    numbers = np.where(np.arange(300) < 5, 32_000, rng(1).integers(1, 60, 300))
    table = shapes.patients(rng(0), 300).assign(**{name: numbers})
    assert flagged(table) == ([] if is_code else [0, 1, 2, 3, 4])


@pytest.mark.parametrize("seed", range(4))
def test_a_formula_explains_most_of_the_rows_in_which_a_copy_fails(seed):
    draw = rng(seed)
    relapse, flags = draw.integers(30, 6000, 2000), draw.integers(2, size=(2000, 2))
    later = draw.geometric(0.02, 2000) * (draw.random(2000) < 0.15)
    table = pd.DataFrame({"a": flags[:, 0], "b": flags[:, 1], "relapse": relapse})
    assert not cu.score(table.assign(death=relapse + later)).core.formulas_


@pytest.mark.parametrize("position", [3.98, 4.01, 2.999])
def test_the_least_of_a_few_possible_values_is_not_too_small(position):
    distance = (rng(0).integers(1, 8, 900) - position) ** 2
    assert not flagged(shapes.patients(rng(1), 900).assign(distance=distance.round(6)))


@pytest.mark.parametrize("seed", range(4))
def test_rows_that_lack_a_text_need_not_be_alike(seed):
    draw = rng(seed)
    shop = np.append([0] * 6, draw.integers(1, 60, 900))
    area = np.append(950, draw.uniform(50, 600, 59))[shop] * draw.lognormal(0, 0.01, 906)
    table = pd.DataFrame({"shop": [f"shop {each}" for each in shop], "area": area.round()})
    table.loc[:6, "shop"] = None  # those of one shop, and one of another
    ranking = cu.score(table)
    assert not ranking.unusual[6]
    top = ranking.top(906)
    assert not top["reason"][top["row"] <= 7].str.contains("from shop").any()


def test_a_long_interval_that_was_expected_is_set_beside_the_median():
    days = np.append(100, rng(0).integers(1, 60, 299))
    start = pd.Timestamp("2025-01-01") + pd.to_timedelta(rng(1).integers(365, size=300), unit="D")
    end = start + pd.to_timedelta(days, unit="D")
    bill = 90 * days * rng(2).normal(1, 0.02, 300)
    table = pd.DataFrame({"start": start, "end": end, "bill": bill.round()})
    reason = cu.score(table).top(1).reason[1]
    assert f"is 100 days after start (median {np.median(days):.0f} days after)" in reason


@pytest.mark.parametrize("seed", range(3))
def test_a_far_level_of_a_design_is_no_fault_and_a_stray_value_is(seed):
    days = rng(seed).choice([7, 14, 21, 28, 35, 84], 600, p=[0.18] * 5 + [0.1])
    table = shapes.patients(rng(seed, 1), 600).assign(days=days)
    assert not flagged(table)
    assert flagged(table.assign(days=np.append(84, days[1:].clip(max=35)))) == [0]


@pytest.mark.parametrize("seed", range(3))
def test_texts_that_settle_nothing_hide_no_fault(seed):
    """The one key that recurs has two values that both recur."""
    key = ["k"] * 400 + [""] * 100
    value = ["a"] * 397 + ["b"] * 3 + list(rng(seed).choice(["b", "c"], 100))
    table = shapes.patients(rng(seed), 500).assign(kind=key, value=value)
    table.loc[0, "weight"] *= 10
    ranking = cu.score(table)
    assert np.isfinite(ranking.scores).all() and ranking.unusual[0]


def test_two_columns_that_mostly_agree_are_no_formula():
    booked = rng(0).poisson(12, 2000)
    table = pd.DataFrame({"booked": booked, "came": booked - (rng(1).random(2000) < 0.03)})
    assert "Formula" not in str(cu.score(table)) and not flagged(table)


@pytest.mark.parametrize("seed", range(3))
def test_a_cell_is_not_blamed_for_falling_short_of_what_no_cell_holds(seed):
    level = rng(seed).normal(50, 5, 2000)
    level[0] = 85
    table = pd.DataFrame({"level": level, "decile": 1 + pd.qcut(level, 10, labels=False)})
    assert cu.score(table).top(1).reason[1].startswith("level 85")


def test_a_date_is_not_blamed_for_the_number_beside_it():
    days = pd.date_range("2020-01-01", periods=500)
    table = pd.DataFrame({"day": days, "visits": np.arange(500) + rng(0).normal(200, 5, 500)})
    table.loc[450, "visits"] = 250
    assert re.fullmatch(
        r"visits 250, expected about 6\d\d from day", cu.score(table).top(1).reason[1]
    )


@pytest.mark.parametrize(
    "labels",
    [
        ["5k", "10k"],
        [*map(str, range(60)), *(f"M{i}" for i in range(40))],
        [*["9", "10", "11", "12"] * 10, "other"],
    ],
)
def test_labels_that_look_like_numbers_do_not_stop_the_command(labels):
    ranking = cu.score(shapes.patients(rng(0), 300).assign(course=np.resize(labels, 300)))
    assert ranking.prepared.carried == {"course": "text"} and "5k" not in " ".join(ranking.notes())


@pytest.mark.parametrize("form", ["{}. {}", "{} {}", "{}-{}"])
def test_a_word_that_only_begins_like_a_month_is_no_date(form):
    def carried(words):
        labels = [form.format(number, word) for number, word in enumerate(words, start=1)]
        table = shapes.patients(rng(0), 100).assign(label=np.resize(labels, 100))
        return cu.prepare_table(table).carried["label"]

    assert carried(["Married", "Separated", "Junior", "Declined", "Novice"]) == "text"
    assert carried(["Mar", "Sept", "June", "Dezember", "août"]) == "date"


def test_a_lone_number_among_labels_is_not_passed_over():
    course = [*np.resize([*["9", "10", "11", "12"] * 10, "other"], 299), "900"]
    with pytest.raises(ValueError, match="'course' holds numbers, but also 7 other values"):
        cu.score(shapes.patients(rng(0), 300).assign(course=course))


@pytest.mark.parametrize("seed", range(5))
def test_scores_that_nearly_tie_at_the_median_make_no_other_score_unusual(seed):
    scores = np.append(rng(seed).normal(size=50), rng(seed, 1).normal(0.5, 1e-3, 100))
    assert ScoreTail(scores)(scores).max() < cut_off(len(scores))


# Every printed sentence is true of the file.


@pytest.mark.parametrize("seed", range(3))
def test_no_formula_is_only_a_column_or_a_constant_once_it_is_rounded(seed):
    draw = rng(seed)
    own, years = draw.integers(20, 200, 200) * 1000, draw.integers(1, 10, 200)
    joint = own + (draw.random(200) < 0.1) * draw.integers(20, 90, 200) * 1000
    table = pd.DataFrame({"own": own, "years": years, "ratio": draw.random(200), "joint": joint})
    fee = np.where(years > 3, draw.uniform(4, 9, 200), np.nan)
    table = table.assign(fee=fee, terms=np.where(years > 3, 1, draw.integers(1, 4, 200)))
    assert cu.ContextDetector().fit(table).formulas_ == {}


def spoilt_tables():
    for seed, shape in enumerate(shapes.CLEAN):
        yield shapes.gross(shape(rng(seed), 200), 0.02, rng(seed))[0]
    yield from map(real, REAL)
    for zeros in (0.5, 0.85):  # a product that holds only where a factor is zero
        a, b = rng(0).poisson(3, (2, 400)) * (rng(1).random(400) > zeros)
        yield pd.DataFrame({"a": a, "b": b, "c": a * b * (np.arange(400) % 2), "d": 1 * (a < 9)})
    rare = shapes.price_list(rng(0), 200)
    rare.loc[0, ["dish", "price"]] = "special", 900
    yield rare


@pytest.mark.parametrize("table", list(spoilt_tables()))
def test_each_sentence_can_be_computed_from_the_cells(table):
    ranking = cu.score(table)
    for name, formula, holds in re.findall(
        r"Formula: (\w+) = (.*)\. It holds in ([\d,]+) of", "\n".join(ranking.notes())
    ):
        computed = table.eval(formula.replace("×", "*").replace("÷", "/"))
        right = (computed - table[name]).abs() < 0.011
        assert right.sum() == int(holds.replace(",", "")) and right.mean() >= 0.8
    assert str(ranking).count("Formula:") == str(ranking).count("It holds in")
    top = ranking.top(20)
    for row, reason in zip(top["row"] - 1, top["reason"]):
        for phrase in reason.split("; "):
            check_phrase(phrase, table, row)


def check_phrase(phrase, table, row):
    if found := re.match(r"(\w+) (\d{4}-\S+) \(median (\S+)\)", phrase):
        middle = pd.to_datetime(table[found[1]]).median()
        assert found[2] == table[found[1]][row] and abs(pd.Timestamp(found[3]) - middle).days < 1
        return
    if found := re.match(r"(\w+) (-?[\d.e+]+)[ ,]", phrase):
        assert float(found[2]) == pytest.approx(table[found[1]][row], rel=1e-5)
    if found := re.match(r"(\w+) [-\d.e+]+ \(median (\S+)\)", phrase):
        assert float(found[2]) == pytest.approx(table[found[1]].median(), rel=1e-5)
    if found := re.match(r"(\w+) '(.*)' occurs (once|\d+)", phrase):
        assert (table[found[1]] == found[2]).sum() == int(found[3].replace("once", "1"))
    for name in re.findall(r"\w+", phrase.partition(" from ")[2]):
        if name in table.select_dtypes(exclude="number") and "-" not in table[name][row]:
            assert (table[name] == table[name][row]).sum() > 1, phrase


@pytest.mark.parametrize("seed", range(5))
def test_one_wrong_cell_is_no_swap_though_another_column_could_hold_it(seed):
    draw = rng(seed)
    table = pd.DataFrame({"price": draw.normal(50, 5, 200), "rating": draw.lognormal(6, 2, 200)})
    table.loc[0] = 326, 52
    assert cu.score(table.round()).top(1).reason[1].startswith("price 326")


@pytest.mark.parametrize("seed", range(3))
def test_an_expectation_is_said_to_come_only_from_cells_that_it_came_from(seed):
    rent = rng(seed).normal(25, 5, 500)
    table = pd.DataFrame({"rent": rent, "debt": rent + rng(seed, 1).normal(8, 2, 500)}).round(1)
    table.loc[0], table.loc[1, "rent"] = 300, 250
    ranking = cu.score(table)
    assert ranking.unusual[:2].all()
    top = ranking.top(20)
    for row, reason in zip(top["row"] - 1, top["reason"]):
        for about, source in re.findall(r"expected about (\S+) from (\w+)", reason):
            implied = table[source][row] + (8 if source == "rent" else -8)
            assert float(about) == pytest.approx(implied, rel=0.3), reason
    assert " from " in " ".join(top["reason"])


def test_rows_that_stand_out_and_are_not_shown_are_mentioned():
    table, _ = shapes.gross(shapes.patients(rng(0), 300), 0.05, rng(0))
    assert "top=15" in str(cu.score(table)) and "top=" not in str(cu.score(table, top=15))


def test_after_a_review_the_verdict_is_about_the_unread_rows():
    table, wrong = shapes.gross(shapes.patients(rng(0), 300), 0.01, rng(0))
    verdict = cu.score(table.assign(ok=np.where(wrong, 1, np.nan)), reviewed="ok").verdict()
    assert "Nothing stands out" not in verdict and "unread" in verdict


# The verdict depends on neither units nor the order of the rows.


def with_borderline_rows(shape):
    table = shape(rng(6), 300).assign(extra=rng(7).normal(size=300), step=np.arange(300) * 5)
    table.loc[:11, "extra"] = np.linspace(3.5, 7, 12)
    return table


@SHAPES
def test_shuffled_rows_keep_their_scores(shape):
    table = with_borderline_rows(shape)
    first, order = cu.score(table), rng(8).permutation(300)
    second = cu.score(table.iloc[order].reset_index(drop=True))
    assert second.scores == pytest.approx(first.scores[order], abs=1e-6)
    assert (second.unusual == first.unusual[order]).all()


@SHAPES
@pytest.mark.parametrize("unit", [1000, 0.01])
def test_other_units_keep_the_verdict(shape, unit):
    table = with_borderline_rows(shape).drop(columns="step")
    scaled = table.assign(**table.select_dtypes("number") * unit)
    assert flagged(scaled) == flagged(table)


@pytest.mark.parametrize("seed", range(3))
def test_single_precision_keeps_the_formulas_and_the_verdict(seed):
    draw = rng(seed)
    staff, rate = draw.integers(500, 50_000, 500), draw.normal(6, 2, 500)
    joined = draw.binomial(staff, draw.uniform(0.2, 1, 500))
    table = pd.DataFrame({"joined": joined, "share": (100 * joined / staff).round(1)})
    table = table.assign(staff=staff, before=np.roll(rate, 1), rate=rate)
    table["change"] = table.rate - table.before
    table.loc[3, "change"] += 0.1
    double, single = cu.score(table), cu.score(table.astype("float32"))
    assert single.core.formulas_ == double.core.formulas_ and len(single.core.formulas_) == 2
    assert np.flatnonzero(single.unusual).tolist() == np.flatnonzero(double.unusual).tolist() == [3]
