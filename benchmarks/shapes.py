"""Clean tables of many shapes, and gross faults to put in any table. The tests use these too.

Each shape takes a generator and a number of rows.
"""

import numpy as np
import pandas as pd

import course_utils as cu

SIZES = (30, 100, 300, 1000, 3000)
NAMES = """
    James Mary John Maria David Anna Mark Sarah Paul Laura Peter Emma Marc Sara Jon Ann Luke Lucy
    Jane June Joan Dan Don Ben Ken Tim Tom Kim Eric Erica Carl Carla Karl Clara Nina Tina Alex Alec
    Omar Priya
""".split()  # noqa: SIM905


def zipf(rng, levels, N):
    weights = 1 / np.arange(1, len(levels) + 1)
    return rng.choice(levels, N, p=weights / weights.sum())


def patients(rng, N):
    height = rng.normal(170, 9, N)
    weight, pulse = height - 100 + rng.normal(0, 9, N), rng.normal(72, 9, N)
    return pd.DataFrame(
        {"height": height.round(), "weight": weight.round(1), "pulse": pulse.round()}
    )


def skewed(rng, N):
    size = rng.lognormal(4, 1, N)
    columns = {"size": size, "cost": size * rng.lognormal(1, 0.3, N), "wait": rng.gamma(1, 9, N)}
    return pd.DataFrame(columns).round(2)


def heavy_tails(rng, N):
    return pd.DataFrame(rng.standard_t(3, (N, 3)), columns=list("abc")).round(3)


def counts(rng, N):
    visits = rng.negative_binomial(2, 0.2, N)
    return pd.DataFrame(
        {"faults": rng.poisson(0.1, N), "calls": rng.poisson(3, N), "visits": visits}
    ).assign(age=rng.uniform(18, 80, N).round(1))


def mostly_zeros(rng, N):
    refund = rng.lognormal(3, 0.8, N) * (rng.random(N) < 0.05)
    return pd.DataFrame({"sale": rng.lognormal(4, 0.5, N), "refund": refund}).round(2)


def ledger(rng, N):
    amount = rng.lognormal(4, 0.8, N) * np.where(rng.random(N) < 0.1, -1, 1)
    return pd.DataFrame(
        {"account": rng.choice(["rent", "food", "fuel"], N), "amount": amount}
    ).round(2)


def fixed_fees(rng, N):
    plan = rng.choice(3, N, p=[0.7, 0.2, 0.1])
    discount = rng.choice([0, 0.05, 0.1, 0.2], N, p=[0.93, 0.04, 0.02, 0.01])
    return pd.DataFrame(
        {
            "plan": np.array(["basic", "plus", "full"])[plan],
            "fee": np.array([9.99, 24.99, 49.99])[plan] * (1 - discount),
            "postage": 4.5 * (1 - rng.permutation(discount)),
            "hours": rng.gamma(5, 4, N),
        }
    ).round(2)


def price_list(rng, N):
    """Each dish has its own price in each size, which is no sum of two effects."""
    dish, size = zipf(rng, np.arange(25), N), rng.choice(3, N, p=[0.3, 0.4, 0.3])
    menu = rng.uniform(8, 14, (25, 1)) + [0, 4, 8] + rng.choice([0, 0, 0, 0.5, 2], (25, 3))
    return pd.DataFrame(
        {
            "dish": [f"dish {each}" for each in dish],
            "size": np.array(["small", "medium", "large"])[size],
            "price": (menu[dish, size] * 4).round() / 4,
            "minutes": rng.normal(20, 3, N).round(1),
        }
    )


def names(rng, N):
    shares = [0.2, 0.3, 0.25, 0.15, 0.094, 0.006]
    size = rng.choice(["S", "M", "L", "XL", "XXL", "XXXL"], N, p=shares)
    return pd.DataFrame(
        {"name": zipf(rng, NAMES, N), "size": size, "paid": rng.normal(40, 8, N).round(2)}
    )


def mixture(rng, N):
    """Cars, vans and lorries, with no column that says which is which."""
    kind = rng.choice(3, N, p=[0.6, 0.3, 0.1])
    weight = np.array([1300, 2400, 6000])[kind] * rng.lognormal(0, 0.15, N)
    fuel = weight**0.7 / 22 * rng.lognormal(0, 0.1, N)
    return pd.DataFrame({"weight": weight.round(), "fuel": fuel.round(1)})


def far_group(rng, N):
    """One rare route is far longer than the rest, and all its flights agree."""
    route = np.where(np.arange(N) < max(3, N // 100), 12, rng.integers(12, size=N))
    miles = np.append(rng.uniform(300, 900, 12).round(), 14_963)[route]
    minutes = (20 + miles / 8) * rng.lognormal(0, 0.05, N)
    routes = [f"route {each}" for each in route]
    return pd.DataFrame({"route": routes, "miles": miles, "minutes": minutes.round()})


def orders(rng, N):
    ordered = pd.Timestamp("2025-01-01") + pd.to_timedelta(rng.integers(365, size=N), unit="D")
    shipped = ordered + pd.to_timedelta(1 + rng.poisson(2, N), unit="D")
    quantity, price = rng.geometric(0.3, N), rng.lognormal(3, 0.6, N).round(2)
    return pd.DataFrame(
        {
            "invoice": [f"INV-{1000 + i}" for i in range(N)],
            "ordered": ordered.strftime("%Y-%m-%d"),
            "shipped": shipped.strftime("%Y-%m-%d"),
            "channel": rng.choice(["web", "shop", "phone"], N),
            "quantity": quantity,
            "price": price,
            "total": (quantity * price).round(2),
        }
    )


def survey(rng, N):
    """So few answers are possible that whole rows repeat by chance."""
    mood = rng.normal(size=(N, 1))
    answers = (3 + mood + rng.normal(0, 0.7, (N, 5))).round().clip(1, 5)
    return pd.DataFrame(answers, columns=list("abcde")).assign(age=rng.integers(18, 80, N))


def derived(rng, N):
    """An analyst's columns: a logarithm, and an age that is a year less before the birthday."""
    pay, born = rng.normal(3000, 500, N).round(), rng.integers(1950, 2000, N)
    pay = np.where(rng.random(N) < 0.02, pay // 2, pay)
    year = rng.integers(2015, 2025, N)
    age = year - born - (rng.random(N) < 0.15)
    columns = {"pay": pay, "log_pay": np.log(pay).round(5), "born": born, "year": year, "age": age}
    return pd.DataFrame(columns)


CLEAN = (
    *(patients, skewed, heavy_tails, counts, mostly_zeros, ledger, fixed_fees, price_list),
    *(names, mixture, far_group, orders, survey, derived),
)


def measurements(table):
    """The scored columns with more than 20 distinct values, or else those with the most."""
    distinct = table[cu.prepare_table(table).X.columns].nunique()
    return distinct.index[distinct >= min(21, distinct.max())]


def gross(table, share, rng, most_columns=None):
    """The table with a gross fault in a share of its rows, and a flag for each row that has one.

    A cell is multiplied by ten until it is ten times as far from its column's median as any clean
    value.
    """
    columns = rng.permutation(measurements(table))[:most_columns]
    clean = table[columns].to_numpy(dtype=float)
    X, wrong = clean.copy(), np.zeros(len(clean), dtype=bool)
    median = np.nanmedian(X, axis=0)
    furthest = np.nanmax(np.abs(X - median), axis=0)
    for row, j in rng.permutation(np.argwhere(np.abs(X) > 0)):
        if not wrong[row] and wrong.sum() < max(1, int(share * len(X))):
            wrong[row] = True
            while abs(X[row, j] - median[j]) < 10 * furthest[j]:
                X[row, j] *= 10
    return table.assign(**dict(zip(columns, X.T))), wrong


def isolated(table, share, rng):
    """The same for faults in one column, about three times as far out as its furthest value."""
    name = rng.choice(measurements(table))
    x, wrong = table[name].to_numpy(dtype=float, copy=True), np.zeros(len(table), dtype=bool)
    rows = rng.permutation(np.flatnonzero(~np.isnan(x)))[: max(1, int(share * table[name].count()))]
    deviations = x - np.nanmedian(x)
    furthest = deviations[np.nanargmax(np.abs(deviations))]
    x[rows], wrong[rows] = np.nanmedian(x) + furthest * rng.uniform(2.5, 3.5, len(rows)), True
    return table.assign(**{name: x.round() if np.nanmax(table[name] % 1) == 0 else x}), wrong
