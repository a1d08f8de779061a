"""The verdict on real series in which history records what happened."""

import re

import history
import numpy as np
import pandas as pd
import pytest
from planted import load

import course_utils as cu


@pytest.mark.parametrize("name", history.DESIGN)
def test_what_history_records_is_among_the_first_two_events(name):
    series, *window = history.DESIGN[name]
    assert history.place(series(), *window)[0] in (1, 2)


def test_the_blizzard_is_found_from_the_past_alone():
    top = cu.score(history.departures()[:45], time="time", since="2013-02-05").top()
    assert top.peak[1] == "2013-02-08"


def test_under_one_day_in_a_hundred_of_the_dow_is_unusual():
    assert cu.score(history.dow(), time="time").unusual.mean() < 0.01


def test_a_wind_of_a_thousand_miles_an_hour():
    ranking = cu.score(load("nycflights13/weather"), time="time_hour", by="origin")
    assert ranking.top(2).reason.str.contains("wind_speed 1048").any()
    assert ranking.unusual.mean() < 0.03


def test_rwanda_and_cambodia_among_all_countries():
    top = cu.score(load("gapminder/gapminder"), time="year", by="country").top(5)
    assert {("Rwanda", "1992"), ("Cambodia", "1977")} <= set(zip(top.country, top.peak))


def test_what_rose_and_what_fell_in_the_economy():
    table = load("ggplot2/economics").set_index("date")
    for name in table:
        top = cu.score(table[name].reset_index(), time="date").top(99)
        for when, reason in zip(top.peak, top.reason):
            change = table[name].diff()[when]
            assert not (" rose " in reason and change < 0 or " fell " in reason and change > 0)


@pytest.mark.parametrize("ends", [slice(None), slice(1, -1)])
def test_no_reason_for_new_yorks_flights_is_an_ordinary_value(ends):
    flights = load("nycflights13/flights")
    day = pd.to_datetime(flights.time_hour).dt.tz_localize(None).dt.normalize().rename("time")
    table = flights.groupby(day).distance.agg(x="size", total="sum")[ends].reset_index()
    reasons = " ".join(cu.score(table, time="time").top(99).reason)
    pairs = np.array(re.findall(r"([\d.]+), expected about ([\d.]+)", reasons), float)
    assert (abs(pairs[:, 0] / pairs[:, 1] - 1) > 0.02).all()
