"""One table, saved in every ordinary way, reads the same. Other files get a clear message."""

import csv
from datetime import date, datetime
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.io

from course_utils import prepare_table, read_table
from course_utils.tables import read

INPUTS = Path(__file__).with_name("inputs")
PUMPS = pd.read_csv(INPUTS / "pumps.csv")
TEXT = (INPUTS / "pumps.csv").read_text(encoding="utf-8")
HEADER, BODY = TEXT.split("\n", 1)


@pytest.fixture
def opened(tmp_path):
    def save_and_read(content, name="table.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / name, **options)

    return save_and_read


def saved(**options):
    return PUMPS.to_csv(index=False, **options)


SAME = {
    "semicolons": (INPUTS / "pumps_semicolon.csv").read_bytes(),
    "title": (INPUTS / "pumps_title.csv").read_bytes(),
    "tabs in UTF-16": saved(sep="\t").encode("utf-16"),
    "byte-order mark": TEXT.encode("utf-8-sig"),
    "bars": saved(sep="|"),
    "aligned": PUMPS.to_string(index=False),
    "quoted decimal commas": saved(decimal=",", quoting=csv.QUOTE_ALL),
    "carriage returns": TEXT.replace("\n", "\r"),
    "trailing separators": TEXT.replace("\n", ",\n"),
    "spaces after commas": TEXT.replace(",", ", "),
    "separator line": "sep=;\n" + saved(sep=";"),
    "metadata": "Report, March\nYear,2024\n\n" + TEXT,
    "units": f"{HEADER}\n,,,l/s,kW,bar,°C\n{BODY}",
    "repeated header": TEXT.replace("\n31,", f"\n\n{HEADER}\n31,"),
    "total and footnote": TEXT + "Total,,,1,2,3,4\n\nExported on Monday\n",
}


@pytest.mark.parametrize("way", SAME)
def test_saved_another_way(opened, way):
    pd.testing.assert_frame_equal(opened(SAME[way]), PUMPS)


def test_every_line_left_out_is_named(opened):
    notes = opened("Title\n" + SAME["total and footnote"]).attrs["notes"]
    assert [note.split(",")[0] for note in notes] == [f"Set aside line {n}" for n in (1, 63, 65)]


def test_xlsx(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        pd.DataFrame({"about": ["Pumps"]}).to_excel(book, sheet_name="cover", index=False)
        PUMPS.to_excel(book, sheet_name="data", index=False, startrow=2, startcol=1)
        pd.DataFrame({"a": [1.234, 5.678], "b": ["1,5", "2,5"]}).to_excel(book, sheet_name="mixed")
    pd.testing.assert_frame_equal(read_table(path), PUMPS)
    assert read_table(path, sheet="mixed").iloc[0].tolist() == [0, 1.234, 1.5]
    with pytest.raises(ValueError, match="no sheet 'x'; it has .'cover'"):
        read_table(path, sheet="x")


def test_xlsx_cells_keep_their_meaning(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["day", "when", "count", "size", "code", "ratio"])
    book.active.append([date(2024, 1, 2), datetime(2024, 1, 2, 3, 4), 10**16, 1e22, "007", "#N/A"])
    book.active.append([date(2024, 1, 3), datetime(2024, 1, 3), 0, 1e-7, "010", 1.234])
    hidden = book.create_sheet("lookup")
    hidden.sheet_state = "hidden"
    for row in [["key"], [5], [1], [9]]:
        hidden.append(row)
    book.create_sheet("blank")
    book.save(path := tmp_path / "book.xlsx")
    assert read_table(path).fillna(-1).to_numpy().tolist() == [
        ["2024-01-02", "2024-01-02 03:04:00", 10**16, 1e22, "007", -1],
        ["2024-01-03", "2024-01-03", 0, 1e-7, "010", 1.234],
    ]
    assert read_table(path, sheet="lookup")["key"].tolist() == [5, 1, 9]

    book.active["XFD1048576"] = "a stray key press"
    book.save(path)
    with pytest.raises(ValueError, match="limit exceeded"):
        read_table(path)


@pytest.mark.parametrize("suffix", [".mat", ".npz"])
def test_arrays(tmp_path, suffix):
    content = {
        "X": np.arange(200, 212, dtype=np.uint8).reshape(4, 3),
        "y": np.eye(4)[:, :1],
        "v": 7,
    }
    path = tmp_path / f"set{suffix}"
    scipy.io.savemat(path, content) if suffix == ".mat" else np.savez(path, **content)
    table = read_table(path)
    assert table.iloc[0].to_dict() == {"x1": 200, "x2": 201, "x3": 202, "y": 1}
    assert "'v'" in table.attrs["notes"][0]


@pytest.mark.parametrize(
    "cells, numbers",
    [
        (["1.234,5", "12", "1.000"], [1234.5, 12, 1000]),
        (["1,234.5", "12", "1,000"], [1234.5, 12, 1000]),
        (["1\u00a0234,5", "1'000", "1 000 000"], [1234.5, 1000, 1e6]),
        (["1,23,456", "0.125", "1.234"], [123456, 0.125, 1.234]),
        (["−1.5", "(2.5)", "3.5-"], [-1.5, -2.5, -3.5]),
        (["$1,200.50", "-$3", "$4e2"], [1200.5, -3, 400]),
        (["12,5 %", "3%", "#DIV/0!"], [12.5, 3, np.nan]),
        (["NULL", "-", "1e-3"], [np.nan, np.nan, 0.001]),
    ],
)
def test_spellings_of_numbers(opened, cells, numbers):
    table = opened("who;value\n" + "".join(f"x;{cell}\n" for cell in cells))
    np.testing.assert_array_equal(table["value"], numbers)


def test_random_numbers_survive_every_convention(opened):
    values = (np.random.default_rng(0).standard_cauchy(300) * 1000).round(2)
    for thousands, decimal in [",.", ".,", " ,", "'."]:
        marks = str.maketrans(",.", thousands + decimal)
        text = "a\tb\n" + "".join(f"{value:,.2f}\tx\n" for value in values).translate(marks)
        assert np.array_equal(opened(text)["a"], values)


def test_an_ambiguous_mark_is_settled_or_refused(opened):
    text = "a;b\n1.234;x\n2.500;y\n"
    with pytest.raises(ValueError, match="'a' holds 1.234.*decimal option"):
        opened(text)
    assert [opened(text, decimal=mark)["a"][0] for mark in ".,"] == [1.234, 1234]
    assert opened("a;b\n1.234;0,5\n2.500;1,5\n")["a"].tolist() == [1234, 2500]
    assert opened(text.replace(";", ","))["a"].tolist() == [1.234, 2.5]


def test_text_and_codes_stay_as_they_are(opened):
    table = opened('land,zip,big,x\nNA,01234,9007199254740993,1\n"a,\nb",99999,1,2\n')
    assert table.iloc[0].tolist() == ["NA", "01234", 9007199254740993, 1]
    assert table["land"][1] == "a,\nb"


def test_headers(opened):
    assert opened(BODY).shape == PUMPS.shape
    assert opened("x\n1,5\n2,25\n3\n")["x"].tolist() == [1.5, 2.25, 3]
    assert list(opened("land,2020,2021\nA,5,1\nB,7,3\n")) == ["land", "2020", "2021"]
    assert list(opened(PUMPS.to_csv()))[:2] == ["column 1", "reading"]
    assert opened('"a" "b"\n"1" 5 6\n"2" 7 8\n')["a"].tolist() == [5, 7]
    assert list(opened("5,3\n1,2\n", header=1)) == ["5", "3"]


def test_a_stray_word_does_not_silently_make_a_column_text(opened):
    with pytest.warns(UserWarning, match="'flow' holds numbers.*row 2 has 'error'"):
        table = opened(TEXT.replace("124.48", "error"))
    with pytest.raises(ValueError, match="row 2 has 'error'"):
        prepare_table(table)
    assert "flow" not in prepare_table(table, ignore="flow").X
    assert opened(TEXT.replace("124.48", "error"), missing=["error"])["flow"].isna().sum() == 1


def test_another_encoding(opened):
    content = TEXT.replace("Málaga", "Łódź").encode("cp1250")
    assert "encoding option" in opened(content).attrs["notes"][0]
    assert "Łódź" in set(opened(content, encoding="cp1250")["site"])


@pytest.mark.parametrize(
    "content, cause",
    [
        (TEXT.replace("124.48", "124,48"), "line 3 has 8 cells but the header has 7"),
        (TEXT.replace(",P-002", ',"P-002'), "line 3 opens a quote"),
        (bytes(range(256)) * 9, "is not text"),
    ],
    ids=["extra cell", "open quote", "binary"],
)
def test_damaged_text(opened, content, cause):
    with pytest.raises(ValueError, match=cause):
        opened(content)


def test_the_size_limit_counts_unzipped_bytes(opened, tmp_path, monkeypatch):
    monkeypatch.setattr(read, "SIZE_LIMIT", 2000)
    np.savez_compressed(tmp_path / "small.npz", X=np.zeros((1000, 3)))
    with pytest.raises(ValueError, match="the limit is"):
        read_table(tmp_path / "small.npz")
    with pytest.raises(ValueError, match="the limit is"):
        opened(TEXT)


def test_a_long_file_with_empty_lines_is_read_whole(tmp_path):
    """At this length, any step that costs rows × rows stalls the run."""
    lines = (f"r{i},{i / 8}\n" + "\n" * (i % 1000 == 0) for i in range(200_000))
    (path := tmp_path / "long.csv").write_text("name,value\n" + "".join(lines))
    table = read_table(path)
    assert table.value.tolist() == [i / 8 for i in range(200_000)]
    assert table.attrs["notes"] == ["Skipped 200 empty lines between the rows."]
