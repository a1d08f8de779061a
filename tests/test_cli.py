import csv
import re
import shutil
import subprocess
import sysconfig
from inspect import signature
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io
from lessons import INPUTS, LESSONS

import course_utils as cu
from course_utils.cli import DETECTORS, main

PUMPS = pd.read_csv(INPUTS / "pumps.csv")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def ranked(file, *options):
    assert main(["score", str(file), "--out", "ranked.csv", *options]) == 0
    return pd.read_csv("ranked.csv", encoding="utf-8")


def test_the_installed_command():
    command = shutil.which("anomaly-course", path=sysconfig.get_path("scripts"))
    result = subprocess.run(
        [command, "score", INPUTS / "pumps.csv"], capture_output=True, text=True
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert any("P-017" in line and "pressure 7.9" in line for line in result.stdout.splitlines())


def test_pumps():
    table = ranked(INPUTS / "pumps.csv")
    reasons = table[:3].set_index("pump")["reason"]
    assert reasons["P-017"] == "pressure" and set(reasons["P-042"].split("; ")) == {"flow", "power"}
    assert table["rank"].tolist() == list(range(1, 61)) and table["score"].is_monotonic_decreasing
    pd.testing.assert_frame_equal(table.sort_values("row", ignore_index=True)[list(PUMPS)], PUMPS)
    verdict = ["rank", "score", "reason", "row", "pump", "site"]
    for other in ("pumps_semicolon.csv", "pumps_title.csv"):
        pd.testing.assert_frame_equal(ranked(INPUTS / other)[verdict], table[verdict])


def test_gaps_are_reported_and_stay_gaps(capsys):
    table = ranked(INPUTS / "pumps_gaps.csv")[list(PUMPS)]
    assert len(table) == 60 and (table.isna() | (table == "-")).sum().sum() == 3
    assert {"P-017", "P-042"} < set(table["pump"][:3])
    assert capsys.readouterr().out.count("1 gap") == 3


@pytest.mark.parametrize("name", DETECTORS)
def test_every_detector(name):
    assert len(ranked(INPUTS / "pumps.csv", "--detector", name)["reason"].dropna()) > 50


def test_text_stays_text():
    nasty = ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "<script>alert(1)</script>"]
    table = PUMPS.rename(columns={"flow": "=<b>flow"}).assign(
        site=nasty * 12, power=-PUMPS["power"]
    )
    table.to_csv("a&b.csv", index=False)
    assert (ranked("a&b.csv", "--report", "report.html", "--top", "60")["power"] < 0).all()
    rows = csv.reader(Path("ranked.csv").read_text(encoding="utf-8").splitlines())
    cells = {cell for row in rows for cell in row}
    assert {f"'{text}" for text in [*nasty[:4], "=<b>flow"]} < cells
    assert not any(cell.startswith(("=", "+", "@")) for cell in cells)
    page = Path("report.html").read_text(encoding="utf-8")
    assert "<script" not in page and "<b>" not in page and "&lt;script&gt;" in page
    assert "data:image/png" in page and "http" not in page and "a&amp;b.csv" in page
    assert "'=1+1" in set(ranked(INPUTS / "pumps_formula.csv")["site"])


def test_a_label_is_never_scored_and_names_are_not_lost(capsys):
    PUMPS.assign(score=PUMPS["pump"].isin(["P-017", "P-042"])).to_csv("in.csv", index=False)
    table = ranked("in.csv", "--label", "score")
    assert np.array_equal(table["anomaly_score"], ranked(INPUTS / "pumps.csv")["score"])
    assert table["score"].sum() == 2 and "2 anomalies     2  1.0" in capsys.readouterr().out


def test_known_normal_rows_add_p_values():
    PUMPS.drop([16, 41]).to_csv("normal.csv", index=False)
    table = ranked(INPUTS / "pumps.csv", "--normal", "normal.csv", "--ignore", "temperature")
    assert table["p_value"].is_monotonic_increasing
    assert table.set_index("pump")["p_value"][["P-017", "P-042"]].tolist() == pytest.approx(
        [1 / 30] * 2
    )


BAD = {
    "empty.csv": (b"", "is empty"),
    "blank.csv": (b"\n,,\n", "is empty"),
    "header.csv": (b"a,b\n", "no rows"),
    "one.csv": (b"a,b\n1,5\n", "at least 3 rows"),
    "words.csv": (b"a,b\nx,y\nz,w\nu,v\n", "no numeric column"),
    "constant.csv": (b"a,b\n1,5\n1,5\n1,5\n", "'a' (constant)"),
    "infinite.csv": (b"a,b\n1,5\n3,-inf\n2,1\n", "'b' has 1 infinite value (first in row 2)"),
    "hdf5.mat": (b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM" + bytes(400), "-v7"),
    "text.xlsx": (b"a,b\n1,2\n", "not an .xlsx file"),
    "text.npz": (b"a,b\n1,2\n", "not an .npz file"),
    "old.xls": (b"\xd0\xcf", "Save it as CSV or xlsx"),
}


def fails(arguments, cause, capsys):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert main(["score", *arguments]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("name", BAD)
def test_bad_file(name, capsys):
    Path(name).write_bytes(BAD[name][0])
    fails([name, "--out", "ranked.csv"], BAD[name][1], capsys)


@pytest.mark.parametrize("compress", [False, True])
def test_a_mat_file_cut_anywhere(compress, capsys):
    X = np.random.default_rng(0).normal(size=(30, 3))
    scipy.io.savemat("cut.mat", {"X": X}, do_compression=compress)
    whole = Path("cut.mat").read_bytes()
    for length in range(1, len(whole) - 8, 23):
        Path("cut.mat").write_bytes(whole[:length])
        fails(["cut.mat"], "cut.mat", capsys)


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("absent.csv", "absent.csv: No such file"),
        (".", "Is a directory"),
        ("in.csv --out ./in.csv", "would be overwritten"),
        ("in.csv --out same --report same", "would be overwritten"),
        ("in.csv --out .", "it is a folder"),
        ("in.csv --out out.csv --report nowhere/r.html", "no folder nowhere"),
        ("in.csv --out out.xlsx", "name it out.csv"),
        ("in.csv --encoding klingon", "klingon"),
    ],
)
def test_bad_arguments(arguments, cause, capsys):
    shutil.copyfile(INPUTS / "pumps.csv", "in.csv")
    fails(arguments.split(), cause, capsys)


def test_a_full_disk_leaves_nothing_half_written(monkeypatch, capsys):
    def write_half(ranking):
        yield "half"
        raise OSError(28, "No space left on device")

    Path("out.csv").write_text("earlier")
    monkeypatch.setattr("course_utils.tables.ranking.Ranking.csv_blocks", write_half)
    fails([str(INPUTS / "pumps.csv"), "--out", "out.csv"], "No space left", capsys)


def test_an_earlier_output_is_kept():
    Path("ranked.csv").write_text("my notes")
    ranked(INPUTS / "pumps.csv")
    ranked(INPUTS / "pumps.csv")
    assert sorted(path.name for path in Path().iterdir()) == ["ranked.1.csv", "ranked.csv"]
    assert Path("ranked.1.csv").read_text() == "my notes"


def test_an_interrupted_init_leaves_no_half_of_a_file(monkeypatch):
    def interrupted(source, target):
        Path(target).write_bytes(Path(source).read_bytes()[:100])
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("shutil.copyfile", interrupted)
        assert main(["init", "course"]) == 130
    assert not list(Path("course").iterdir())
    assert main(["init", "course"]) == 0
    assert all(Path("course", p.name).read_bytes() == p.read_bytes() for p in LESSONS.values())


def test_init_leaves_a_students_notebooks_behind(monkeypatch):
    assert main(["init", "first"]) == 0
    ours = {path.relative_to("first") for path in Path("first").rglob("*")}
    for name in ("Untitled.ipynb", "01_pca_reconstruction_mine.ipynb"):
        Path("first", name).write_text("my work")
    monkeypatch.setattr("course_utils.cli.shipped", lambda folder: Path("first"))
    assert main(["init", "second"]) == 0
    assert {path.relative_to("second") for path in Path("second").rglob("*")} == ours
    assert {Path("pumps.csv"), Path("exercises/lesson_11.py")} < ours


def test_init_never_overwrites():
    assert main(["init", "my/course"]) == 0
    first, second, *others = (Path("my/course", path.name) for path in LESSONS.values())
    first.write_text("my work")
    second.unlink()
    assert main(["init", "my/course"]) == 0
    assert first.read_text() == "my work" and all(path.exists() for path in [second, *others])


def test_the_command_names_flags_and_python_names_arguments(tmp_path, capsys):
    (file := tmp_path / "in.csv").write_text("a,b\n1,2\n3,error\n4,5\n6,7\n8,9\n")
    assert main(["score", str(file)]) == 1
    assert "--missing error makes that a gap; --skip 3 omits" in capsys.readouterr().err
    with pytest.raises(ValueError, match=r"missing=\['error'\] makes that a gap; skip=\[3\] omits"):
        cu.prepare_table(cu.read_table(file))


def test_every_option_of_the_command_is_an_argument_of_score(capsys):
    with pytest.raises(SystemExit):
        main(["score", "--help"])
    flags = set(re.findall(r"--([a-z-]+)", capsys.readouterr().out)) - {"help", "check"}
    arguments = {*signature(cu.score).parameters, *signature(cu.read_table).parameters}
    not_options = {"table_or_path", "path", "reading", "most_columns"}
    assert {flag.replace("-", "_") for flag in flags} == arguments - not_options


@pytest.mark.parametrize(
    "flags, options",
    [
        ("", {}),
        ("--top 3 --detector knn --by site", {"top": 3, "detector": "knn", "by": "site"}),
        ("--fill mean --ignore flow,power", {"fill": "mean", "ignore": ["flow", "power"]}),
    ],
)
def test_score_prints_and_writes_what_the_command_does(flags, options, capsys):
    file = INPUTS / "pumps_gaps.csv"
    ranked(file, "--report", "ranked.html", *flags.split())
    ranking = cu.score(file, out="python.csv", report="python.html", **options)
    assert capsys.readouterr().out == f"{ranking}\nWrote ranked.csv.\nWrote ranked.html.\n"
    assert "top" not in options or str(ranking).count("P-0") == options["top"]
    for kind in ("csv", "html"):
        assert Path(f"python.{kind}").read_bytes() == Path(f"ranked.{kind}").read_bytes()


def test_a_detectors_own_groups_are_not_replaced():
    table = PUMPS.assign(crew=list("ab") * 30)
    with pytest.raises(ValueError, match="detector is grouped by 'crew', and the table by 'site'"):
        cu.score(table, detector=cu.ContextDetector(by="crew"), by="site")
    assert cu.score(table, detector=cu.ContextDetector(by="crew")).detector.by == "crew"


@pytest.mark.parametrize(
    "file, idle",
    [
        ("in.csv", "sheet"),
        ("in.xlsx", "sep encoding"),
        ("in.parquet", "sep encoding sheet header"),
        ("in.npz", "sep decimal encoding sheet header skip"),
    ],
)
def test_an_option_that_cannot_apply_to_the_file_is_pointed_out(file, idle):
    PUMPS.to_csv("in.csv", index=False)
    PUMPS.to_excel("in.xlsx", index=False)
    PUMPS.to_parquet("in.parquet")
    np.savez("in.npz", X=PUMPS.select_dtypes("number"))
    options = {"sep": ",", "decimal": ".", "encoding": "utf-8", "sheet": "Sheet1", "header": 1}
    notes = " ".join(cu.read_table(file, skip=[5], **options).attrs["notes"])
    assert re.findall(r"(\w+)= has no effect", notes) == idle.split()
    assert "no effect" not in " ".join(cu.read_table(file).attrs["notes"])
