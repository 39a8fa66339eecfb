"""The gallery's commands still draw the gallery's pictures."""

import shlex
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

DOCS = Path(__file__).parent.parent / "docs"
LINES = (DOCS / "gallery.md").read_text().splitlines()
COMMANDS = [shlex.split(line)[2:] for line in LINES if line.startswith("    orbray render ")]
# Two samples a pixel give up to 5.3 here, flat shading 11 or more, and another style or grey 16 or more.
MOST_DIFFERENCE = 8


def difference(image, name):
    """From the gallery's picture, in levels of 255: the mean over what either shows, at 160 by 100."""
    ours, theirs = (
        np.asarray(each.convert("RGB").resize((160, 100), Image.BOX), dtype=float)
        for each in (image, Image.open(DOCS / "gallery" / name))
    )
    shown = np.minimum(ours, theirs).min(axis=2) < 245
    return np.abs(ours - theirs)[shown].mean()


@pytest.fixture
def draw(orbray, corpus, tmp_path):
    def run(words, *more):
        name, *flags = words
        orbray("render", corpus / "particles" / name, *flags, *more, "--size=640x400", "--samples=2")
        return Image.open(tmp_path / words[-1])

    return run


def test_every_picture_has_a_command():
    assert {words[-1] for words in COMMANDS} == {path.name for path in (DOCS / "gallery").iterdir()}


@pytest.mark.parametrize("words", COMMANDS, ids=lambda words: words[-1])
def test_a_command_draws_its_picture(draw, device, words):
    image = draw(words, "--device", device)
    assert difference(image, words[-1]) < MOST_DIFFERENCE < difference(image.convert("L"), words[-1])


@pytest.mark.parametrize(
    ("picture", "flag"),
    [
        ("nanotube.jpg", "--style=sticks"),
        ("nanotube.jpg", "--style=space-filling"),
        ("nanotube.jpg", "--shading=flat"),
        ("glass.jpg", "--style=space-filling"),
        ("proteasome.jpg", "--style=ball-and-stick"),
    ],
)
def test_another_style_is_told_apart(draw, picture, flag):
    words = next(words for words in COMMANDS if words[-1] == picture)
    assert difference(draw(words, flag, "--device=cpu"), picture) > MOST_DIFFERENCE
