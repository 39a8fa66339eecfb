"""Location files show the view that their own programs show, and go through orbray's files unchanged."""

import json
from decimal import Decimal, localcontext

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

WIDTH, HEIGHT, LIMIT = 64, 48, 60
CENTRE = complex(-0.55, 0.5)
KFR = f"Re: -0.55\r\nIm: 0.5\r\nZoom: 5\r\nIterations: {LIMIT}\r\n"
F3 = f'location.real = "-0.55"\nlocation.imag = "0.5"\nlocation.zoom = "5"\nbailout.iterations = {LIMIT}\n'
COLORS = "Colors: 255,0,0,0,200,0,10,20,250,\r\nIterDiv: 0.03\r\nColorOffset: 77\r\nInteriorColor: 1,2,3,\r\n"
MIRROR = np.diag([1, -1])


def turn(degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, -sin], [sin, cos]])


def stretch(degrees, factor):
    return turn(degrees) @ np.diag([factor, 1 / factor]) @ turn(-degrees)


def points(matrix):
    """For a zoom of 5, and a matrix that takes a pixel's offset, right and down, into the plane."""
    down, right = np.mgrid[:HEIGHT, :WIDTH] + 0.5
    x, y = np.tensordot(matrix, [right - WIDTH / 2, down - HEIGHT / 2], 1) * 4 / (5 * HEIGHT)
    return CENTRE + x + 1j * y


def between(top_left, bottom_left, bottom_right):
    down, right = np.mgrid[:HEIGHT, :WIDTH] + 0.5
    return top_left + (bottom_right - bottom_left) * right / WIDTH + (bottom_left - top_left) * down / HEIGHT


def iterate(pixels, julia=None, radius=256):
    z, c = (np.zeros_like(pixels), pixels) if julia is None else (pixels, julia)
    counts = np.full(pixels.shape, -1)
    for n in range(1, LIMIT + 1):
        z = np.where(counts < 0, z * z + c, 0)
        counts[abs(z) > radius] = n
    assert len(np.unique(counts)) > 10
    return counts


@pytest.fixture
def write(tmp_path):
    def run(name, text):
        (tmp_path / name).write_bytes(text.encode())
        return name

    return run


@pytest.fixture
def counts(orbray, tmp_path):
    def run(*words):
        flags = f"--size {WIDTH}x{HEIGHT} --samples 1 --precision double --device cpu -o out.ppm --raw count=count.npy"
        orbray("fractal", *words, *flags.split())
        return np.load(tmp_path / "count.npy")

    return run


@pytest.fixture
def info(orbray):
    return lambda *words: json.loads(orbray("info", "--json", *words).stdout)


@pytest.mark.parametrize("up", [0, 1])
@pytest.mark.parametrize(("rotate", "angle", "amount"), [(0, 0, 0), (25, 0, 0), (25, 70, 0.6)])
def test_kalles_fraktaler_view(write, counts, up, rotate, angle, amount):
    text = f"{KFR}RotateAngle: {rotate}\nStretchAngle: {angle}\nStretchAmount: {amount}\nImagPointsUp: {up}\n"
    matrix = np.diag([1, -1 if up else 1]) @ stretch(angle, 2**amount) @ turn(rotate)
    assert np.array_equal(counts(write("a.kfr", text)), iterate(points(matrix)))


@pytest.mark.parametrize(("radians", "ratio"), [(0.4, 360), (-2, 900), (0, 200)])
def test_the_view_of_an_older_kalles_fraktaler(write, counts, radians, ratio):
    text = f"{KFR}Rotate: {radians}\nRatio: {ratio}\n"
    matrix = turn(-np.degrees(radians)) @ np.diag([360 / ratio, 1])
    assert np.array_equal(counts(write("a.kfr", text)), iterate(points(matrix)))
    assert np.array_equal(counts(write("a.kfr", text + "RotateAngle: 25")), iterate(points(turn(25))))


@pytest.mark.parametrize("reflect", [False, True])
@pytest.mark.parametrize("upturned", [False, True])
def test_fraktaler_view(write, counts, reflect, upturned):
    text = f"{F3}bailout.escape_radius = 625.0\n[transform]\nrotate = 25\nstretch_angle = 70\nstretch_amount = 60\n"
    text += f"reflect = {json.dumps(reflect)}\nvertical_flip = {json.dumps(upturned)}\n"
    sign = -1 if reflect else 1
    truth = iterate(points(turn(sign * 25) @ stretch(70, 2**0.6) @ np.diag([1, sign]) @ MIRROR), radius=625)
    assert np.array_equal(counts(write("a.f3.toml", text)), truth[::-1] if upturned else truth)


def test_rust_fractal_view(write, counts):
    text = f'real = "-0.55"\nimag = "0.5"\nzoom = "5E0"\niterations = {LIMIT}\nrotate = -38.0'
    assert np.array_equal(counts(write("a.toml", text)), iterate(points(turn(-38))))


@pytest.mark.parametrize(("factor", "rotation", "skew"), [(1, 0, 0), (1, 25, 0), (1.7, 25, 20), (-0.8, -110, -35)])
def test_fractint_center_mag(write, counts, factor, rotation, skew):
    text = f"a {{ reset type=mandel center-mag=-0.55/+0.5/2.5/{factor}/{rotation}/{skew} maxiter={LIMIT} }}"
    high, wide, lean = 0.4, 0.4 * 4 / 3 / factor, 0.4 * np.tan(np.radians(skew))
    corners = np.array([complex(lean - wide, high), complex(-lean - wide, -high), complex(wide - lean, -high)])
    truth = iterate(between(*CENTRE + corners * np.exp(-1j * np.radians(rotation))))
    assert np.array_equal(counts(write("a.par", text)), truth)


@pytest.mark.parametrize("corners", ["-1/0.2/0.1/0.8", "0.2/-1/0.1/0.8", "-1/0.2/0.3/0.8/-0.7/0.05"])
def test_fractint_corners_of_a_julia_set(write, counts, corners):
    text = f"a {{ reset type=julia params=-0.8/0.156 corners={corners} maxiter={LIMIT} }}"
    x_min, x_max, y_min, y_max, *third = map(float, corners.split("/"))
    pixels = between(complex(x_min, y_max), complex(*(third or (x_min, y_min))), complex(x_max, y_min))
    assert np.array_equal(counts(write("a.par", text)), iterate(pixels, complex(-0.8, 0.156)))


@pytest.mark.parametrize("bailout", [4, 900])
def test_fractint_bailout_is_the_square_of_the_radius(write, counts, bailout):
    text = f"a {{ reset type=mandel corners=-1/0.2/0.1/0.8 maxiter={LIMIT} bailout={bailout} }}"
    truth = iterate(between(-1 + 0.8j, -1 + 0.1j, 0.2 + 0.1j), radius=bailout**0.5)
    assert np.array_equal(counts(write("a.par", text)), truth)


def test_deep_corners_keep_their_digits(write, info):
    with localcontext() as context:
        context.prec = 1000
        x, y, unit = Decimal("-0." + "74361" * 100), Decimal("0." + "13182" * 100), Decimal("1e-480")
        corners = f"{x - 4 * unit}/{x + 4 * unit}/{y - 3 * unit}/{y + 3 * unit}"
    lines = "\\\n    ".join(corners[i : i + 70] for i in range(0, len(corners), 70))
    found = info(write("a.par", f"a {{ type=mandel corners={lines} }}"))
    assert (found["center"], found["zoom"], found["stretch"]) == (f"{x},{y}", "6.66666666666667e479", 1)
    assert (found["size"], found["iterations"], found["digits"]) == ([1440, 1080], 150, 500)


def test_flags_override_the_file(write, counts):
    name = write("a.kfr", KFR.replace("Zoom: 5", "Zoom: 1e9"))
    assert np.array_equal(counts(name, "--zoom", 5, "--flip=false"), iterate(points(MIRROR)))


def test_entries(orbray, write, info):
    text = "comment { two }\nOdd { type=newton }\nFirst one { type=mandel maxiter=7 }\nLast\n{ type=julia }\n"
    name = write("a.par", text)
    listed = [(entry["name"], entry["drawable"]) for entry in info(name)["entries"]]
    assert listed == [("Odd", False), ("First one", True), ("Last", True)]
    assert (info(name)["iterations"], info(name, "--entry", "LAST")["julia"]) == (7, "0.3,0.6")
    assert "taking 'First one'" in orbray("fractal", name, "-o", "a.kfr").stderr
    assert orbray("fractal", name, "--entry", "first one", "-o", "a.kfr").stderr == ""
    assert "Odd, First one, Last" in orbray("fractal", name, "--entry", "x", status=2).stderr
    assert "a.par:2: type is 'newton'" in orbray("fractal", name, "--entry", "odd", status=1).stderr
    assert "--entry" in orbray("fractal", "a.kfr", "--entry", "x", status=2).stderr


@pytest.mark.parametrize(
    ("name", "text", "picture"),
    [("a.kfr", KFR, "a.png"), ("a.f3.toml", F3, "a.png"), ("1e27.7.kfr", KFR, "1e27.7.png")],
)
def test_the_picture_is_named_after_the_file(orbray, write, tmp_path, name, text, picture):
    orbray("fractal", write(name, text), "--size", "8x6")
    assert Image.open(tmp_path / picture).size == (8, 6)


def test_no_output_replaces_an_input(orbray, write, tmp_path):
    name, palette = write("a.kfr", KFR), write("b.kfr", COLORS)
    for flags in ("-o ./a.kfr", "--stats a.kfr", "--palette b.kfr -o b.kfr"):
        assert "would replace the input" in orbray("fractal", name, *flags.split(), status=2).stderr
    assert [(tmp_path / file).read_bytes().decode() for file in (name, palette)] == [KFR, COLORS]


@pytest.mark.parametrize("kind", ["tEXt", "zTXt", "iTXt", "late", "jpeg"])
@pytest.mark.parametrize("text", [KFR, F3], ids=["kfr", "f3"])
def test_the_comment_of_a_picture(write, info, tmp_path, kind, text):
    path, chunks = tmp_path / "picture", PngImagePlugin.PngInfo()
    (chunks.add_itxt if kind == "iTXt" else chunks.add_text)("comment", text, zip=kind in ("zTXt", "iTXt"))
    Image.new("RGB", (30, 20)).save(path, "JPEG" if kind == "jpeg" else "PNG", pnginfo=chunks)
    data = path.read_bytes()
    if kind == "late":
        start, end = data.index(b"tEXt") - 4, data.index(b"IDAT") - 4
        path.write_bytes(data[:start] + data[end:-12] + data[start:end] + data[-12:])
    elif kind == "jpeg":
        parts = [b"\xff\xfe" + (len(part) + 2).to_bytes(2, "big") + part.encode() for part in (text[:9], text[9:])]
        path.write_bytes(data[:2] + b"".join(parts) + data[2:])
    assert info(path) == {**info(write("plain", text)), "size": [30, 20]}


@pytest.mark.parametrize("flags", ["", "--palette b.kfp", "--palette fire --rotation 10", "--coloring smooth"])
def test_our_own_picture_opens_without_its_files(orbray, write, tmp_path, flags):
    files = write("a.kfr", KFR + COLORS + "RotateAngle: 20\n"), write("b.kfp", "Colors: 9,9,9,200,100,0,\nSlopes: 1")
    orbray("fractal", files[0], "--size", "40x30", "--device", "cpu", "-o", "a.png", *flags.split())
    for file in files:
        (tmp_path / file).unlink()
    orbray("fractal", "a.png", "--device", "cpu")
    assert (tmp_path / "a.orbray.png").read_bytes() == (tmp_path / "a.png").read_bytes()


def test_which_colours_hold(orbray, write, info):
    def recorded(*flags):
        orbray("fractal", write("a.kfr", KFR + COLORS + "SmoothMethod: 1\n"), "--size", "8x6", *flags)
        return dict(line.split(": ") for line in info("a.png").get("kfp", "").splitlines())

    own = recorded()
    assert (own["Colors"], own["InteriorColor"]) == ("255,0,0,0,200,0,10,20,250,", "1,2,3,")
    assert (own["IterDiv"], own["ColorOffset"], own["BailoutRadiusCustom"]) == ("0.03", "77", "2")
    assert "escape-radius" not in info("a.png")["settings"]
    other = recorded("--palette", write("ship.kfr", "FractalType: 1\nColors: 1,2,3"))
    assert (other["Colors"], other["BailoutRadiusCustom"], other["Smooth"]) == ("1,2,3,", "10000", "1")
    assert recorded("--palette", "fire") == recorded("--coloring", "relief") == {}


def test_pictures_that_hold_no_location(orbray, pair, tmp_path):
    orbray("render", pair, "--size", "8x6")
    assert "`orbray render` made this picture" in orbray("fractal", "pair.png", status=1).stderr
    chunks = PngImagePlugin.PngInfo()
    chunks.add_text("Comment", "A holiday")
    Image.new("RGB", (3, 2)).save(tmp_path / "a.png", pnginfo=chunks)
    assert "no location" in orbray("fractal", "a.png", status=1).stderr
    chunks.add_text("orbray", json.dumps({"version": 1, "command": "fractal", "settings": {"stats": "x.json"}}))
    Image.new("RGB", (3, 2)).save(tmp_path / "a.png", pnginfo=chunks)
    assert "'stats' is not a setting" in orbray("fractal", "a.png", status=1).stderr
    assert not (tmp_path / "x.json").exists()


@pytest.mark.parametrize(
    "flags",
    [
        "--rotation 15",
        "--center -0.55,0.5 --zoom 5 --rotation 25 --stretch 1.5 --stretch-angle 70",
        "--center -0.55,0.5 --zoom 5 --rotation -100 --stretch 0.6 --stretch-angle 10 --flip",
    ],
)
def test_a_saved_location_shows_the_same_view(orbray, counts, tmp_path, flags):
    view = [*flags.split(), "--iterations", LIMIT]
    orbray("fractal", *view, "--size", f"{WIDTH}x{HEIGHT}", "--device", "cuda:99", "-o", "a.kfr")
    assert [path.name for path in tmp_path.iterdir()] == ["a.kfr"]
    assert np.array_equal(counts("a.kfr"), counts(*view))


def test_saving_keeps_digits_and_colours(orbray, write, info):
    text = f"Re: -1.{'75' * 600}\nIm: 1e-1100\nZoom: 2.5E1086\nIterations: 123456789012\n{COLORS}"
    orbray("fractal", write("a.kfr", text), "-o", "b.kfr")
    assert info("b.kfr") == {**info("a.kfr"), "size": [1920, 1080]}
    orbray("fractal", "-o", "c.kfr")
    assert info("c.kfr")["iterations"] >= 1000
    assert "Julia" in orbray("fractal", "--julia", "0,1", "-o", "d.kfr", status=2).stderr
    assert "Zoom needs" in orbray("fractal", "--size", "2x60000", "-o", "d.kfr", status=2).stderr
    assert "--raw" in orbray("fractal", "--raw", "count=c.npy", "-o", "d.kfr", status=2).stderr


def test_each_command_points_to_the_other(orbray, write, pair):
    assert "`orbray fractal`" in orbray("render", write("a.kfr", KFR + COLORS), status=1).stderr
    for name in (pair, write("a.xyz", "1\nZoom is off\nC 0 0 0\n")):
        assert "`orbray render`" in orbray("fractal", name, status=1).stderr
