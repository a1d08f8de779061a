"""A folder of pictures as people keep it; and the heavy lessons' stop when something is missing."""

import numpy as np
import pytest
from lessons import cells
from PIL import Image

from course_utils import pretrained
from course_utils.datasets.pictures import read_pictures
from course_utils.lessons import PRETRAINED, Unavailable


def test_every_way_of_saving_a_picture_gives_the_same_pixels(tmp_path, capsys):
    grey = np.add.outer(np.arange(120), np.arange(80) // 2).astype(np.uint8)
    picture, exif = Image.fromarray(grey), Image.Exif()
    exif[0x0112] = 6  # to be turned clockwise
    picture.save(tmp_path / "grey.png")
    picture.convert("RGBA").resize((400, 300)).save(tmp_path / "large.png")
    picture.convert("RGB").rotate(90, expand=True).save(tmp_path / "turned.JPG", exif=exif)
    Image.fromarray(grey.astype(np.uint16) * 257).save(tmp_path / "deep.tif")
    (tmp_path / "cut.png").write_bytes((tmp_path / "large.png").read_bytes()[:200])
    (tmp_path / ".DS_Store").write_bytes(b"x")
    names, pixels = read_pictures(tmp_path)
    assert names == ["deep.tif", "grey.png", "large.png", "turned.JPG"]
    assert np.abs(pixels - pixels[1].astype(float)).max() <= 4
    assert capsys.readouterr().out == "Skipped cut.png: it cannot be read as a picture.\n"


def test_a_folder_without_pictures_is_refused(tmp_path):
    with pytest.raises(ValueError, match="nowhere has 0"):
        read_pictures(tmp_path / "nowhere")


@pytest.mark.parametrize("number", PRETRAINED)
def test_without_the_extra_the_first_cell_stops_in_one_sentence(number, monkeypatch):
    monkeypatch.setattr(pretrained, "find_spec", lambda name: None)
    with pytest.raises(Unavailable, match="make pretrained") as stop:
        exec(cells(number, "code")[0].source, {})
    (sentence,) = stop.value._render_traceback_()
    assert sentence.count(".") == 1
