"""What the slides and the site share: the lessons, their exercises and two browser libraries."""

import importlib
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
from IPython import InteractiveShell

ROOT = Path(__file__).parents[1]
BUILD = ROOT / "build"
LIBRARIES = ["reveal.js@5.1.0", "mathjax@3.2.2"]
MATHJAX = "mathjax/es5/tex-svg-full.js"  # one file, which loads no fonts and no extensions


def library(path):
    """A file of a browser library. The first call fetches the libraries with npm."""
    file = BUILD / "libraries" / "node_modules" / path
    if not file.exists():
        if not (npm := shutil.which("npm")):
            sys.exit("npm is needed once, to fetch reveal.js and MathJax. Install Node.js.")
        options = ["--prefix", BUILD / "libraries", "--ignore-scripts", "--no-audit", "--no-fund"]
        subprocess.run([npm, "install", *options, *LIBRARIES], check=True)
    return file


def lessons():
    """Each lesson's path, its notebook and its module of exercises."""
    InteractiveShell.instance()  # jupyterquiz draws through it
    sys.path.append(str(ROOT / "notebooks"))
    for path in sorted((ROOT / "notebooks").glob("[0-9][0-9]_*.ipynb")):
        exercises = importlib.import_module(f"exercises.lesson_{path.name[:2]}")
        yield path, nbformat.read(path, as_version=4), exercises


def has_tag(cell, tag):
    return tag in cell.metadata.get("tags", [])


if __name__ == "__main__":
    library(MATHJAX)
