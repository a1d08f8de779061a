"""The verdict on real tables, as they are and with gross faults in them."""

import numpy as np
import planted
import pytest
import shapes

import course_utils as cu


@pytest.mark.parametrize("share", [0.01, 0.15])
@pytest.mark.parametrize(
    "name", ["ISLR/College", "MASS/Boston", "carData/SLID", "ISLR/Auto", "openintro/births14"]
)
def test_gross_faults_stand_out(name, share):
    rng = np.random.default_rng(1)
    table, wrong = shapes.gross(planted.sample(planted.load(name), rng), share, rng)
    unusual = cu.score(table).unusual
    assert unusual[wrong].mean() >= 0.9 and unusual[~wrong].mean() < 0.02


def test_a_turnaround_of_seven_years_is_first():
    ranking = cu.score(planted.load("medicaldata/covid_testing"))
    assert ranking.top(1).reason[1].startswith("col_rec_tat 61370") and ranking.unusual.any()


def test_a_menus_prices_are_right():
    pizzas = planted.load("gt/pizzaplace")
    assert not cu.score(pizzas[pizzas["date"] >= "2015-07"]).unusual.any()


@pytest.mark.parametrize(
    "name",
    ["wooldridge/k401ksubs", "wooldridge/campus", "wooldridge/intqrt", "tidyr/world_bank_pop"],
)
def test_derived_columns_and_negative_amounts_are_no_faults(name):
    assert not cu.score(planted.load(name)).unusual.any()


def test_honolulu_is_far_away():
    flights = planted.load("nycflights13/flights").query("month == 2")
    ranking = cu.score(flights)
    blamed = ranking.blamed(np.flatnonzero(ranking.unusual & (flights["dest"] == "HNL")))
    assert not {"distance", "air_time"} & {name for names in blamed for name in names}


@pytest.mark.parametrize("name", ["AER/CreditCard", "survival/jasa", "openintro/epa2012"])
def test_a_formula_that_is_printed_holds(name):
    ranking = cu.score(planted.load(name))
    shares = ranking.core.holds(ranking.shown).mean()
    assert (shares > 0.95).all() and "majorcards" not in shares


def test_no_expectation_is_said_to_come_from_a_text_that_occurs_once():
    planes = planted.load("nycflights13/planes")
    top = cu.score(planes).top(100)
    once = planes["model"].map(planes["model"].value_counts())[top["row"] - 1].to_numpy() == 1
    assert once.any() and not top["reason"][once].str.contains("from [^;]*model").any()


@pytest.mark.parametrize("name", ["drc/mecter", "DAAG/spam7"])
def test_one_far_value_is_no_swap(name):
    ranking = cu.score(planted.load(name))
    assert ranking.unusual.any() and not ranking.top(20).reason.str.contains("swapped").any()


def test_two_lots_of_many_games_are_no_swap():
    ranking = cu.score(planted.load("openintro/mariokart"))
    assert ranking.unusual.sum() == 2 and ranking.top(2).reason.str.startswith("total_pr").all()
