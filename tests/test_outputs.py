"""The files that the command writes, read back with other libraries."""

import json
import os
import resource
import subprocess

import numpy as np
import pytest
from PIL import Image

FROM_ABOVE = ("--eye", "0,0,10", "--look-at", "0,0,0", "--up", "0,1,0", "--ortho", 4)
SMALL = ("--size", "160x100", "--samples", 4)


def pixels(path):
    return np.asarray(Image.open(path)).astype(int)


def test_the_formats_hold_the_same_picture(orbray, pair, tmp_path):
    for name in ("a.png", "a.ppm", "a.JPG"):
        orbray("render", pair, *SMALL, "-o", name)
    png = pixels(tmp_path / "a.png")
    assert png.shape == (100, 160, 3)
    assert (png[0, 0] == 255).all() and png.min() < 200
    assert np.array_equal(png, pixels(tmp_path / "a.ppm"))
    assert np.abs(png - pixels(tmp_path / "a.JPG")).mean() < 1
    assert all(layer[1:3] == (1, 1) for layer in Image.open(tmp_path / "a.JPG").layer)


def test_sixteen_bits_refine_eight(orbray, tmp_path):
    orbray("fractal", *SMALL, "-o", "8.png")
    for name in ("16.ppm", "16.png"):
        orbray("fractal", *SMALL, "-o", name, "--bit-depth", 16)
    deep = np.frombuffer((tmp_path / "16.ppm").read_bytes().removeprefix(b"P6\n160 100\n65535\n"), ">u2")
    assert np.abs(deep / 257 - pixels(tmp_path / "8.png").ravel()).max() < 0.51
    assert len(np.unique(deep)) > 1000
    assert (tmp_path / "16.png").read_bytes()[24] == 16
    assert np.array_equal(pixels(tmp_path / "16.png").ravel(), deep >> 8)


def test_backgrounds(orbray, pair, tmp_path):
    view = (pair, *FROM_ABOVE, "--size", "160x100", "--samples", 16, "--shading", "flat")
    orbray("render", *view, "--background", "#123456", "-o", "solid.png")
    orbray("render", *view, "--background", "transparent", "-o", "clear.png")
    solid, clear = pixels(tmp_path / "solid.png"), pixels(tmp_path / "clear.png")
    alpha = clear[..., 3]
    assert (solid[alpha == 0] == (0x12, 0x34, 0x56)).all()
    assert alpha.sum() / 255 == pytest.approx(2 * np.pi * 25**2, rel=0.005)
    assert np.abs(clear[alpha > 0][:, :3] - solid[50, 42]).max() <= 1, "edges keep the sphere's own colour"


def test_raw_arrays(orbray, pair, tmp_path):
    names = ("id", "depth", "normal", "ao")
    orbray("render", pair, *FROM_ABOVE, *SMALL, *(f"--raw={name}={name}.npy" for name in names))
    ids, depth, normal, ao = (np.load(tmp_path / f"{name}.npy") for name in names)
    assert (ids.dtype, ao.dtype) == (np.int32, np.float32)
    assert ids.shape == depth.shape == ao.shape == (100, 160) and normal.shape == (100, 160, 3)
    y, x = (np.mgrid[:100, :160] + 0.5 - [[[50]], [[80]]]) / 25
    assert np.array_equal(ids, np.where(np.hypot(np.abs(x) - 1.5, y) < 1, x > 0, -1))
    assert normal[ids >= 0][:, 1] == pytest.approx(-y[ids >= 0], abs=1e-4)


def test_a_picture_of_several_tiles_has_no_seam(orbray, pair, tmp_path):
    # The view is 0.008 high and crosses a sphere's slanting edge, which moves by a pixel a row.
    x, y = 1.5 + 0.5**0.5, 0.5**0.5
    view = ("--eye", f"{x},{y},10", "--look-at", f"{x},{y},0", "--up", "0,1,0", "--ortho", 0.008, "--shading", "flat")
    orbray("render", pair, *view, "--size", "65500x270", "--samples", 1, "--raw", "id=id.npy", "--stats", "s.json")
    hit = np.load(tmp_path / "id.npy") >= 0
    assert np.array_equal(hit, (np.asarray(Image.open(tmp_path / "pair.png")) != 255).any(axis=2))
    heights = y - (np.arange(270) + 0.5 - 135) * 0.008 / 270
    edges = 65500 / 2 + (1.5 + np.sqrt(1 - heights**2) - x) * 270 / 0.008
    assert np.abs(hit.sum(axis=1) - edges).max() < 1
    assert json.loads((tmp_path / "s.json").read_text())["peak_device_bytes"] < 65500 * 270 * 16


def test_the_bytes_depend_on_the_seed_and_not_on_threads(orbray, pair, tmp_path):
    for name, flag, value in (("a", "--threads", 1), ("b", "--threads", 5), ("c", "--seed", 1)):
        orbray("render", pair, "--size", "640x400", "--samples", 2, "--device", "cpu", flag, value, "-o", f"{name}.png")
    a, b, c = ((tmp_path / f"{name}.png").read_bytes() for name in "abc")
    assert a == b != c


def test_adaptive_sampling_comes_close_to_the_full_picture(orbray, tmp_path):
    view = ("--size", "160x100", "--palette", "classic", "--iterations", 200, "--device", "cpu")
    for name, flags in (("one", (1,)), ("full", (64,)), ("adaptive", (64, "--adaptive"))):
        orbray("fractal", *view, "-o", f"{name}.png", "--samples", *flags)
    one, full, adaptive = (pixels(tmp_path / f"{name}.png") for name in ("one", "full", "adaptive"))
    assert 0 < np.abs(adaptive - full).mean() < np.abs(one - full).mean() / 2


@pytest.mark.parametrize("job", [("render", "pair.npy"), ("fractal",)])
def test_statistics(orbray, pair, job):
    stats = json.loads(orbray(*job, *SMALL, "--stats", "/dev/stdout").stdout)
    stages = ["read", "upload", "build", "reference", "render", "write"]
    assert (stats["device"], stats["samples"]) == ("cpu", 4)
    assert 0 < sum(stats[f"{stage}_ms"] for stage in stages) <= stats["total_ms"]
    assert stats["open_ms"] >= 0
    assert stats["peak_device_bytes"] > 160 * 100 * 16


@pytest.mark.parametrize("flags", [("-o", "absent/a.png"), ("--stats", "."), ("--raw", "id=pair.npy/a.npy")])
def test_an_unwritable_output_is_reported_before_reading(orbray, pair, flags):
    assert "cannot write" in orbray("render", "absent.xyz", *flags, status=1).stderr


@pytest.mark.parametrize(
    "flags", [("a.png",), ("a.jpg",), ("a.ppm",), ("a.png", "--size", "20x20", "--raw", "count=c.npy")]
)
def test_running_out_of_space_loses_nothing(orbray, tmp_path, flags):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    (tmp_path / flags[0]).write_text("earlier")
    assert "cannot write" in orbray("fractal", *SMALL, "-o", *flags, status=1, preexec_fn=limit_files).stderr
    assert os.listdir(tmp_path) == [flags[0]]
    assert (tmp_path / flags[0]).read_text() == "earlier"


def test_replacing_a_file_keeps_its_link_and_permissions(orbray, tmp_path):
    target = tmp_path / "target.png"
    target.touch(0o600)
    (tmp_path / "link.png").symlink_to(target)
    orbray("fractal", *SMALL, "-o", "link.png")
    assert (tmp_path / "link.png").is_symlink()
    assert target.stat().st_mode & 0o777 == 0o600
    assert Image.open(target).size == (160, 100)


@pytest.mark.parametrize("name", ["-", "/dev/stdout", "/dev/fd/1"])
def test_stats_share_a_log_with_other_writers(command, tmp_path, name):
    with (tmp_path / "log").open("wb", buffering=0) as log:
        log.write(b"[")
        subprocess.run([command, "fractal", "--size=8x8", "--stats", name], cwd=tmp_path, stdout=log, check=True)
        log.write(b"]")
    assert json.loads((tmp_path / "log").read_text())[0]["total_ms"] > 0


def test_a_dash_is_standard_input(orbray, tmp_path):
    orbray("render", "-", *SMALL, input="0 0 0\n1 1 1\n")
    assert (tmp_path / "particles.png").exists()
