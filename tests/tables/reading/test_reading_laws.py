"""What holds of any file: its form does not matter, advice works, and a limit gives one line."""

import csv
import gzip
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import scipy.io

import course_utils as cu
from course_utils.cli import main
from course_utils.tables.reading import files
from course_utils.tables.reading.source import places
from course_utils.tables.reading.times import read_times

seeds = pytest.mark.parametrize("seed", range(4))


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def random_table(seed):
    rng = np.random.default_rng(seed)
    size = rng.integers(20, 60)
    columns = {
        "year": range(1950, 1950 + size),
        "grade": rng.choice(["Good", "Poor", "Average", "Total", "Málaga, ES"], size),
        "amount": rng.normal(0, 900, size).round(2),
        "kg": rng.normal(7, 0.5, size).round(3),
    }
    return pd.DataFrame(columns)


def ledger(table, plus, minus):
    amounts = [(minus if x < 0 else plus).format(abs(x)) for x in table.amount]
    return table.assign(amount=amounts)


FORMS = {
    "plain.csv": lambda t, path: t.to_csv(path, index=False),
    "commas.csv": lambda t, path: t.to_csv(path, index=False, sep=";", decimal=","),
    "tabs.txt": lambda t, path: t.to_csv(path, index=False, sep="\t", encoding="utf-16"),
    "quoted.csv.gz": lambda t, path: t.to_csv(path, index=False, quoting=csv.QUOTE_ALL),
    "sides.csv": lambda t, path: ledger(t, "{:.2f} CR", "{:.2f} DR").to_csv(path, index=False),
    "tight.csv": lambda t, path: ledger(t, "${:,.2f}Cr", "${:,.2f}Dr").to_csv(path, index=False),
    "card.csv": lambda t, path: ledger(t, "{:.2f}", "{:.2f} CR").to_csv(path, index=False),
    "book.xlsx": lambda t, path: t.to_excel(path, index=False),
    "lines.jsonl": lambda t, path: t.to_json(path, orient="records", lines=True),
    "plain.parquet": lambda t, path: t.to_parquet(path),
    "index.parquet": lambda t, path: t.set_index("year").to_parquet(path),
    "levels.parquet": lambda t, path: t.set_index(["year", "grade"]).to_parquet(path),
}


@seeds
@pytest.mark.parametrize("name", FORMS)
def test_a_table_reads_the_same_in_any_form(name, seed):
    FORMS[name](table := random_table(seed), name)
    pd.testing.assert_frame_equal(cu.read_table(name), table)


@pytest.mark.parametrize("index", ["year", "grade", "amount"])
def test_an_unnamed_index_and_a_binary_column_are_kept(index):
    table = random_table(0)
    table["digest"] = [np.random.default_rng(row).bytes(16) for row in table.index]
    table.set_index(index).rename_axis(None).to_parquet("in.parquet")
    found = cu.read_table("in.parquet")
    assert found.iloc[:, 0].tolist() == table[index].tolist() and found.digest.is_unique
    assert len(cu.score("in.parquet", detector="baseline", out="out.csv").scores) == len(table)


def test_the_labels_that_a_filter_leaves_are_not_scored():
    random_table(0).query("amount > 0").to_parquet("in.parquet")
    assert set(cu.prepare_table(cu.read_table("in.parquet")).X) <= {"year", "amount", "kg"}


@pytest.mark.parametrize("detector", ["auto", "context"])
@pytest.mark.parametrize(
    "kg, other, sep, decimal",
    [
        *[("7,{}", other, ";", ",") for other in ("{}", "0,{}")],
        *[("7.{}", other, ";", ",") for other in ("{}", "0,{}")],
        *[(kg, other, ",", None) for kg in ("7,{}", "7.{}") for other in ("{}", "0.{}")],
    ],
)
def test_a_ranked_file_gives_back_the_values_first_read(kg, other, sep, decimal, detector):
    digits = np.random.default_rng(0).integers(100, 1000, (2, 40))
    typed = pd.DataFrame({"kg": map(kg.format, digits[0]), "cm": map(other.format, digits[1])})
    typed.to_csv("in.csv", sep=sep, index=False)
    first = cu.score("in.csv", decimal=decimal, detector=detector, out="out.csv").prepared.X
    marked = pd.read_csv("out.csv", dtype="str").assign(real=["1", "0", *[""] * 38])
    marked.to_csv("marked.csv", index=False)
    for options in ({}, {"decimal": decimal}):
        again = cu.read_table("marked.csv", **options).sort_values("row")
        assert again[["kg", "cm"]].to_numpy().tolist() == first.to_numpy().tolist()
    assert cu.score("marked.csv", reviewed="real").prepared.X.kg.sum() == pytest.approx(
        first.kg.sum()
    )


@pytest.mark.parametrize("decimal", [",", "."])
def test_a_ranked_file_that_expects_nothing_asks_about_a_comma(decimal):
    Path("in.csv").write_text(
        "kg;cm\n" + "".join(f"7,{i * i % 10}00;{i * i % 7}\n" for i in range(1, 9))
    )
    first = cu.score("in.csv", decimal=decimal, detector="baseline", out="out.csv").prepared.X
    with pytest.raises(ValueError, match=f"decimal='{decimal}'"):
        cu.read_table("out.csv")
    assert cu.read_table("out.csv", decimal=decimal).sort_values("row").kg.tolist() == [*first.kg]


@seeds
@pytest.mark.parametrize("word", ["Average", "Mean", "Total"])
def test_no_row_that_could_be_data_is_dropped(word, seed):
    rng = np.random.default_rng(seed)
    few = 20 * rng.integers(1, 9, (2, seed + 1))
    few = pd.DataFrame([*few, few.sum(axis=0) // 2], ["Good", "Poor", word])
    many = pd.DataFrame(rng.poisson(3, (200, seed + 1)), rng.choice(["Good", "Poor", word], 200))
    for table in (few, many):
        table.add_prefix("x").to_csv("in.csv", index_label="grade")
        assert len(cu.read_table("in.csv")) == len(table)


@seeds
def test_a_grade_that_recurs_is_not_said_to_be_a_total(seed):
    grades = [*np.random.default_rng(seed).choice(["Good", "Poor", "Average"], 50), "Average"]
    pd.DataFrame({"grade": grades, "mark": np.arange(51) % 7}).to_csv("in.csv", index=False)
    assert cu.read_table("in.csv").attrs["notes"] == []


@seeds
def test_years_are_names_though_one_is_missing(seed):
    rng = np.random.default_rng(seed)
    years = np.delete(np.arange(1990, 2020), rng.integers(30)).astype(str).tolist()
    pd.DataFrame(rng.poisson(9, (40, 29)), columns=years).to_csv("in.csv", index=False)
    assert list(cu.read_table("in.csv")) == years


def clock(cells, form=None):
    return read_times(pd.DataFrame({"t": cells}), ("t",), form).clock


@pytest.mark.parametrize("within", [0, 0.5], ids=["start", "middle"])
@pytest.mark.parametrize("digits", [3, 4, 6])
@pytest.mark.parametrize("year", [1600, 1899, 1990, 2023])
def test_a_decimal_year_is_its_day_or_its_month(year, digits, within):
    days = pd.date_range(str(year), periods=800)
    daily = days.year + (days.day_of_year - 1 + within) / (365 + days.is_leap_year)
    assert clock(np.round(daily, digits)).equals(days)
    monthly = year + (np.arange(60) + within) / 12
    months = pd.date_range(str(year), periods=60, freq="MS")
    assert clock(np.round(monthly, digits - 1)).equals(months)


@seeds
@pytest.mark.parametrize("form", ["%d %b", "%b %d", "%d-%b %H:%M"])
def test_days_without_a_year_run_on_across_new_year(form, seed):
    before, after = np.random.default_rng(seed).integers(10, 150, 2)
    days = pd.date_range(
        end=pd.Timestamp(2022, 1, 1) + pd.Timedelta(days=after), periods=before + after
    )
    for stated in (None, form):
        for rows in (days, days[::-1]):
            found = clock(rows.strftime(form), stated)
            assert (found - found[0]).equals(rows - rows[0])


def dated(form, step="D"):
    days = pd.date_range("2011-11-01", periods=12, freq=step).strftime(form)
    return "t,x\n" + "".join(f"{day},{i * i % 7}.5\n" for i, day in enumerate(days))


ROWS = "".join(f"{i * i % 7}.5,{i * i % 11}\n" for i in range(30))
DOUBTFUL = [
    *[dated(form) for form in ("%d %b", "%b-%d", "%d/%m/%Y", "%y-%m-%d %H:%M")],
    dated("%b-%y", "MS"),
    dated("%Y-%m-%d") + "soon,4\n",
    "a;b\n1.234;5\n2.500;7\n3.125;2\n",
    f"a,b\n{ROWS}broken,3\n{ROWS}",
    f"a,b\n{ROWS}1,2,3\n",
    f"Flow,Motor\na,b\n{ROWS}",
]


@pytest.mark.parametrize("text", DOUBTFUL, ids=range(len(DOUBTFUL)))
def test_every_advised_option_works(text, capsys):
    Path("in.csv").write_text(text)
    command = ["score", "in.csv", "--detector=baseline", *["--time", "t"] * text.startswith("t,")]
    assert main(command) == 1
    advised = re.findall(r'(?:--[a-z-]+ (?:"[^"]+"|(?!or\b)\w+|\.) ?)+', capsys.readouterr().err)
    assert advised
    for options in advised:
        assert main([*command, *shlex.split(options)]) == 0, options


SAVERS = {
    **{
        name: FORMS[name] for name in ("plain.csv", "quoted.csv.gz", "lines.jsonl", "plain.parquet")
    },
    "set.npz": lambda t, path: np.savez_compressed(path, X=t.to_numpy()),
    "set.mat": lambda t, path: scipy.io.savemat(path, {"X": t.to_numpy()}, do_compression=True),
}


@pytest.mark.parametrize("name", SAVERS)
def test_cells_are_limited_however_few_their_bytes(name, monkeypatch):
    monkeypatch.setattr(files, "CELL_LIMIT", 1000)
    SAVERS[name](pd.DataFrame(np.ones((90, 10), "uint8")).add_prefix("x"), name)
    assert cu.read_table(name).shape == (90, 10)
    SAVERS[name](pd.DataFrame(np.ones((110, 10), "uint8")).add_prefix("x"), name)
    with pytest.raises(ValueError, match="1,000 cells"):
        cu.read_table(name)


def many_rows_of_parquet(path):
    block = pa.table({"x": np.zeros(1_000_000, "int8")})
    with pq.ParquetWriter(path, block.schema) as file:
        for _ in range(50):
            file.write_table(block)


HUGE = {
    "rows.parquet": many_rows_of_parquet,
    "rows.csv.gz": lambda path: path.write_bytes(gzip.compress(b"1,2\n" * 250_000) * 200),
    "deep.jsonl": lambda path: path.write_text('{"a":' * 2000 + "1" + "}" * 2000),
    "keys.jsonl": lambda path: path.write_text("".join(f'{{"k{i}":1}}\n' for i in range(50_000))),
    "ragged.csv": lambda path: path.write_text("a,b\n" + "1,2\n" * 50_000 + "3," * 50_000),
}


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
@pytest.mark.parametrize("name", HUGE)
def test_past_a_limit_comes_one_line_under_a_cap_on_memory(name):
    HUGE[name](Path(name))
    code = (
        "import resource, sys; resource.setrlimit(resource.RLIMIT_AS, (4_096_000_000,) * 2);"
        f"from course_utils.cli import main; sys.exit(main(['score', {name!r}]))"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert run.returncode == 1 and len(run.stderr.splitlines()) == 1
    assert re.search("the limit is|line [0-9]+", run.stderr)


@pytest.mark.parametrize("fault", [b'{"a": 1,', b"7", b'{"a": "\xff"}', b"[" * 5000], ids=range(4))
@pytest.mark.parametrize("line", [1, 151, 200])
def test_a_fault_in_json_lines_is_reported_on_its_line(line, fault):
    lines = [b'{"a": %d}' % i if i % 9 else b"" for i in range(200)]
    lines[line - 1] = fault
    Path("in.jsonl").write_bytes(b"\n".join(lines))
    with pytest.raises(ValueError, match=rf"^line {line} .*skip=\[{line}\]"):
        cu.read_table("in.jsonl")
    table = cu.read_table("in.jsonl", skip=[line])
    assert places(table).tolist() == (table.a + 1).tolist()


def test_the_csv_module_is_left_as_it_was():
    Path("in.csv").write_text(f"a,b\n1,{'x' * 200_000}\n2,y\n")
    assert len(cu.read_table("in.csv")) == 2 and csv.field_size_limit() == 131_072
