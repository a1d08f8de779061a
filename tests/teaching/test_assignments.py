"""Take each assignment through release and autograding, as an instructor would."""

import os
import shutil
import subprocess
import sys
import sysconfig

import nbformat
import pytest
from lessons import ROOT
from nbgrader.api import Gradebook

SLIPS = {  # a plausible fault that passes the visible tests
    "part1": (
        "(np.quantile(Q, keep) > Q) & (np.quantile(T2, keep) > T2)",
        "Q < np.quantile(Q, keep)",
    ),
    "part2": ("weights * norm.pdf", "norm.pdf"),
}


@pytest.mark.parametrize("name", SLIPS)
def test_release_and_autograde(name, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)  # for alembic
    course = shutil.copytree(ROOT / "assignments" / "source", tmp_path / "source").parent
    shutil.copy(ROOT / "assignments" / "nbgrader_config.py", course)

    def nbgrader(*arguments):
        subprocess.run([sys.executable, "-m", "nbgrader", *arguments], cwd=course, check=True)

    nbgrader("generate_assignment", name)
    file = f"{name}/{name}.ipynb"
    released = (course / "release" / file).read_text(encoding="utf-8")
    assert not any(
        word in released for word in ("SOLUTION", "HIDDEN", "One point each", "  return ")
    )

    source = nbformat.read(course / "source" / file, as_version=4)
    for student, slip in {"right": ("", ""), "slip": SLIPS[name], "blank": None}.items():
        notebook = nbformat.reads(released, as_version=4)
        for cell, solved in zip(notebook.cells, source.cells, strict=True):
            if slip and cell.metadata.nbgrader.solution:
                cell.source = solved.source.replace(*slip)
        (course / "submitted" / student / name).mkdir(parents=True)
        nbformat.write(notebook, course / "submitted" / student / file)
    nbgrader("autograde", name)

    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        marks = {each.student_id: each.score for each in book.assignment_submissions(name)}
        assert book.find_assignment(name).max_score == 12
    assert marks == {"right": 9, "slip": 6, "blank": 0}


def results_of(name):
    """The table that the worked answer to the last question ends with."""
    notebook = nbformat.read(ROOT / "assignments" / "source" / name / f"{name}.ipynb", as_version=4)
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    exec(code.replace("\ncompare(", "\nresults = compare("), names := {})
    return names["results"]


def test_the_marking_notes_hold():
    hits = results_of("part1").hits
    assert hits["T2"] > hits["Q"]
    assert hits["Q, retrained"] - hits["Q"] > hits["T2, retrained"] - hits["T2"]
    contaminated, clean = results_of("part2").hits
    assert clean > 2 * contaminated
