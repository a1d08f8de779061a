"""Run a lesson in this process, so that tests can look at its variables and figures."""

import io
import warnings
from contextlib import chdir, redirect_stdout
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import matplotlib.pyplot as plt
import nbformat

ROOT = Path(__file__).parents[1]
LESSONS = {path.name[:2]: path for path in sorted((ROOT / "notebooks").glob("*.ipynb"))}


def cells(number, kind=None):
    notebook = nbformat.read(LESSONS[number], as_version=4)
    return [cell for cell in notebook.cells if kind in (None, cell.cell_type)]


def execute(number):
    """The lesson's variables, with `printed` and `figures` (by cell id) added."""
    plt.switch_backend("agg")
    names, figures, printed = {}, {}, io.StringIO()
    with chdir(ROOT / "notebooks"), redirect_stdout(printed), warnings.catch_warnings():
        for cell in cells(number, "code"):
            exec(
                compile(cell.source, f"lesson {number}, cell {cell.execution_count}", "exec"), names
            )
            figures[cell.id] = [plt.figure(each) for each in plt.get_fignums()]
            plt.close("all")
    return SimpleNamespace(**names, printed=printed.getvalue(), figures=figures)


run = cache(execute)
