"""Compare a lesson's stored figures with fresh ones, coarsely enough to ignore fonts."""

import base64
import io

import numpy as np
from lessons import cells, run
from PIL import Image

TOLERANCE = 4  # mean difference between two thumbnails, in grey levels out of 255


def thumbnail(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("L").resize((32, 32)), dtype=float)


def stale_figures(number):
    """The execution counts of the cells whose stored figure is not what their code draws."""
    stale = []
    for cell in cells(number, "code"):
        stored = [o.data["image/png"] for o in cell.outputs if "image/png" in o.get("data", ())]
        for png, figure in zip(stored, run(number).figures[cell.id], strict=True):
            figure.draw_without_rendering()  # Jupyter, too, lays a figure out before it saves it
            figure.savefig(fresh := io.BytesIO(), format="png", bbox_inches="tight")
            difference = thumbnail(base64.b64decode(png)) - thumbnail(fresh.getvalue())
            if np.abs(difference).mean() > TOLERANCE:
                stale.append(cell.execution_count)
    return stale
