"""Build the course as a static site from its stored outputs: `python tools/website.py [FOLDER]`."""

import re
import shutil
import sys
import tempfile
from pathlib import Path

import nbformat
from publishing import BUILD, MATHJAX, ROOT, has_tag, lessons, library
from sphinx.cmd.build import build_main

SETTINGS = {
    "project": "Anomaly detection",
    "extensions": ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"],
    "nb_execution_mode": "off",
    "myst_enable_extensions": ["dollarmath", "html_image"],
    "myst_heading_anchors": 3,
    "mathjax_path": Path(MATHJAX).name,
    "autodoc_typehints": "none",
    "default_role": "code",
    "html_theme": "sphinx_book_theme",
    "html_title": "Anomaly detection",
    "html_static_path": ["static"],
    "html_css_files": ["site.css"],
    "html_show_copyright": False,
    "html_context": {"default_mode": "light"},
    "html_theme_options": {
        "use_download_button": False,
        "footer_content_items": [],
        "navbar_persistent": [],  # the sidebar has a search box already
    },
    "html_copy_source": False,
}
CONTENTS = """
```{toctree}
:hidden:
:glob:
:caption: Lessons
notebooks/*
```

```{toctree}
:hidden:
:glob:
:caption: Reference
docs/*
data/README
api
```
"""


def folded(title, text):
    return f"<details><summary>{title}</summary>\n\n{text}\n\n</details>\n\n"


def for_readers(notebook, exercises):
    """The lesson with alt text on its figures, folded solutions and a quiz that has buttons."""
    cells = []
    for cell in notebook.cells:
        cells.append(cell)
        if "alt" in cell.metadata:
            cell.metadata["mystnb"] = {"image": {"alt": cell.metadata.alt}}
        if has_tag(cell, "quiz"):
            cell.outputs[0].data = {"text/html": exercises.quiz.html()}
            cell.metadata.tags = ["remove-input"]
        if has_tag(cell, "exercise"):
            task, cell.outputs = getattr(exercises, re.match(r"def (\w+)", cell.source)[1]), []
            solution = f"```python\n{task.source}\n```\n\n{task.verdict(task.answer)}"
            text = folded("Hint", task.clue) + folded("Solution", solution.replace("Correct. ", ""))
            cells.append(nbformat.v4.new_markdown_cell(text))
    notebook.cells = cells
    return notebook


def build(folder):
    """Gather the sources in a scratch folder and run Sphinx. Any warning is an error."""
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch) / "source"
        shutil.copytree(ROOT / "docs", source / "docs")
        for name in ("notebooks", "data", "static"):
            (source / name).mkdir()
        shutil.copy(ROOT / "data" / "README.md", source / "data")
        shutil.copy(ROOT / "tools" / "api.rst", source)
        shutil.copy(ROOT / "tools" / "site.css", source / "static")
        shutil.copy(library(MATHJAX), source / "static")
        for path, notebook, exercises in lessons():
            nbformat.write(for_readers(notebook, exercises), source / "notebooks" / path.name)
        readme = (ROOT / "README.md").read_text(encoding="utf-8")
        (source / "index.md").write_text(readme + CONTENTS, encoding="utf-8")
        (source / "conf.py").write_text("".join(f"{k} = {v!r}\n" for k, v in SETTINGS.items()))
        if build_main(["-q", "-W", str(source), f"{scratch}/html", "-d", f"{scratch}/cache"]):
            sys.exit("Sphinx could not build the site.")
        shutil.copytree(f"{scratch}/html", folder, dirs_exist_ok=True)


if __name__ == "__main__":
    build(target := Path(sys.argv[1]) if sys.argv[1:] else BUILD / "site")
    print(f"Open {target / 'index.html'}")
