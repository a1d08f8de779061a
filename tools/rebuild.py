"""Execute lessons and store their outputs: `python tools/rebuild.py [NOTEBOOK ...]`.

Everything that differs between two runs is left out, so an unchanged lesson stays byte for byte
as it was.
"""

import base64
import io
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode
from PIL import Image

from course_utils import load_dataset

LESSONS = Path(__file__).parents[1] / "notebooks"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
    "rise": {"scroll": True},
}
CELL_METADATA = ("alt", "slideshow", "tags")
WIDGET = "application/vnd.jupyter.widget-view+json"
# By cell tag, what works only in a running notebook. The plain form beside it is stored.
LIVE = {"slider": WIDGET, "quiz": "text/html"}


@contextmanager
def scratch_folder(lesson: Path) -> Iterator[str]:
    """A copy of the files beside a lesson, where it can run without touching anyone's results."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        ignore = shutil.ignore_patterns("*.ipynb", "ranked*.csv", ".*")
        yield shutil.copytree(lesson.parent, folder, ignore=ignore, dirs_exist_ok=True)


def shrink(png: str) -> str:
    """The same picture in 256 colours, at about a third of the size."""
    picture, file = Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB"), io.BytesIO()
    picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=0).save(file, "PNG", optimize=True)
    return base64.b64encode(file.getvalue()).decode()


def normalize(notebook: NotebookNode) -> None:
    """Keep only the metadata and outputs that a reader needs."""
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        cell.metadata = {key: cell.metadata[key] for key in CELL_METADATA if cell.metadata.get(key)}
        if cell.cell_type == "code":
            for tag in LIVE.keys() & cell.metadata.get("tags", []):
                del cell.outputs[-1].data[LIVE[tag]]
            cell.outputs = [out for out in cell.outputs if WIDGET not in out.get("data", ())]
            for output in cell.outputs:
                if "image/png" in output.get("data", ()):
                    output.data["image/png"] = shrink(output.data["image/png"])


def rebuild(path: Path) -> None:
    """Run one notebook top to bottom. If a cell fails, the file is left as it was."""
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(notebook, kernel_name="python3", timeout=120, coalesce_streams=True)
    with scratch_folder(path) as folder:
        client.execute(cwd=folder, env=os.environ | {"COURSE_PROGRESS": "0", "COURSE_DATASET": ""})
    normalize(notebook)
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    try:
        load_dataset("cardio")
    except FileNotFoundError as error:
        sys.exit(f"The stored outputs are those of cardio, but {error}")
    for lesson in map(Path, sys.argv[1:] or sorted(LESSONS.glob("*.ipynb"))):
        print(lesson.name, flush=True)
        rebuild(lesson)
