"""Colours in Python: texts, and an alpha, which is the opacity or an error."""

import numpy as np
import pytest

RANDOM = np.random.default_rng(4)
ROW = np.array([[-3.0, 0, 0], [0, 0, 0], [3, 0, 0]])
MANY = RANDOM.uniform(0, 30, (20000, 3))
VIEW = {"view": "top", "ortho": 8, "look_at": (0, 0, 0), "radius": 1, "size": (96, 64), "device": "cpu"}
RGB = {1: "#ff0000", 2: "#00ff00", 3: "#0000ff"}


@pytest.fixture
def draw(package):
    return lambda source=ROW, **keywords: np.asarray(package.render(source, **{**VIEW, **keywords}))


@pytest.mark.parametrize(
    "keywords",
    [
        {"color": np.c_[np.eye(3), [1, 0.4, 0]]},
        {"color": (np.c_[np.eye(3), [1, 0.4, 0]] * 255).astype(np.uint8)},
        {"color": np.c_[np.eye(3) * 255, [1, 0.4, 0]]},
        {"color": ["red", "#0f06", "#0000ff00"]},
        {"color": np.c_[np.eye(3), [1, 0.4, 0]], "types": [7, 7, 8]},
        {"color": {1: (1, 0, 0, 1), 2: "#00ff0066", 3: (0, 0, 255, 0)}, "types": [1, 2, 3]},
        {"source": {"position": ROW, "color": np.c_[np.eye(3), [1, 0.4, 0]]}},
        {"columns": {"color": np.c_[np.eye(3), [1, 0.4, 0]]}},
    ],
)
def test_an_alpha_is_the_opacity(draw, keywords):
    image = draw(**keywords)
    assert np.array_equal(image, draw(types=[1, 2, 3], color=RGB, opacity={2: 0.4, 3: 0}))
    assert image[32, 72].tolist() == [255, 255, 255] and 100 < image[32, 48, 0] < 250


@pytest.mark.parametrize(
    "color",
    ["#ff000066", "#f006", "255,0,0,0.4", (1, 0, 0, 0.4), (255, 0, 0, 102), [[1, 0, 0, 0.4]] * 3, ["#ff000066"] * 3],
)
def test_one_alpha_for_all(draw, color):
    assert np.array_equal(draw(color=color), draw(color="red", opacity=0.4))


def test_an_opaque_alpha_changes_nothing(draw):
    rgb = RANDOM.random((len(MANY), 3))
    assert np.array_equal(draw(MANY, color=np.c_[rgb, np.ones(len(rgb))]), draw(MANY, color=rgb))
    expected = draw(color="red", opacity=0.5, background="navy")
    for color, background in (("#ff0000ff", "#000080FF"), ((1, 0, 0, 1), (0, 0, 128, 255)), ("#f00f", "0,0,128,1")):
        assert np.array_equal(draw(color=color, opacity=0.5, background=background), expected)


def test_every_step_of_alpha_lets_its_share_through(draw):
    """Black spheres before white."""
    rows, columns = np.divmod(np.arange(256), 16)
    positions, alphas = np.c_[columns - 7.5, 7.5 - rows], np.arange(256) / 255
    view = {"ortho": 16, "radius": 0.45, "size": (64, 64), "shading": "flat", "linear": True, "samples": 256}
    image = draw(positions, color=np.c_[np.zeros((256, 3)), alphas], **view) / 255
    light = image[..., 0].reshape(16, 4, 16, 4)[:, 1:3, :, 1:3].mean(axis=(1, 3))
    assert abs(light.ravel() - (1 - alphas)).max() < 0.06


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"source": MANY, "color": RANDOM.random((len(MANY), 4))}, "where alpha varies"),
        ({"color": np.eye(3, 4)}, "alpha is 0"),
        ({"color": np.c_[np.eye(3), [1, -1, 1]]}, "alpha goes from 0"),
        ({"color": np.c_[np.eye(3), [1, np.nan, 1]]}, "alpha goes from 0"),
        ({"color": np.c_[-np.eye(3), [1, 0.5, 1]]}, "out of range"),
        ({"color": "#ff000080", "opacity": 0.3}, "cannot go with opacity="),
        ({"background": "#ff000080"}, "--background cannot be"),
        ({"color": ["red", "#gggggg", "blue"]}, "row 1: '#gggggg' is not a colour"),
        ({"color": ["red", "blue", None]}, "row 2: '' is not a colour"),
    ],
)
def test_what_cannot_be_drawn_is_refused(package, draw, keywords, words):
    with pytest.raises(package.Error, match=words):
        draw(**keywords)


def test_a_renderer_forgets_the_alpha_with_its_colours(package, draw):
    renderer = package.Renderer(ROW, color=["#f008", "red", "blue"], **VIEW)
    assert np.array_equal(renderer.render(), draw(color=["#f008", "red", "blue"]))
    assert np.array_equal(renderer.render(color="red"), draw(color="red"))


def test_many_colour_texts_in_every_spelling(package, device):
    rgb = RANDOM.integers(2, 256, (len(MANY), 3))
    rgb[0] = (255, 215, 0)
    spellings = ["#{:02x}{:02x}{:02x}", "{},{},{}", "{:02X}{:02X}{:02X}ff"]
    texts = ["gold", *(spellings[i % 3].format(*row) for i, row in enumerate(rgb[1:]))]
    keywords = {"size": (96, 64), "radius": 0.5, "device": device}
    assert np.array_equal(*(package.Renderer(MANY, color=color, **keywords).render() for color in (texts, rgb)))
