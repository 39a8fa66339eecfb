"""OpenCL as a user meets it: each run is a new process, in which the driver starts afresh."""

import json
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

SMALL_FRACTAL = ("fractal", "--size", "64x48", "--samples", "1")
# Not even root can create it.
UNWRITABLE = "/dev/null/home"


@pytest.fixture
def opencl(orbray):
    """Draws a small fractal on OpenCL, with more variables in the environment."""
    devices = json.loads(orbray("devices", "--json").stdout)
    if not any(device["id"].startswith("opencl:") for device in devices):
        pytest.skip("no OpenCL device")

    def run(*arguments, status=0, **variables):
        return orbray(*SMALL_FRACTAL, "--device", "opencl", *arguments, status=status, env=os.environ | variables)

    return run


def test_a_read_only_home_is_no_error(opencl, tmp_path):
    opencl("-o", "usual.png")
    result = opencl("-o", "homeless.png", "--quiet", HOME=UNWRITABLE, XDG_CACHE_HOME="")
    assert result.stderr == ""
    assert (tmp_path / "homeless.png").read_bytes() == (tmp_path / "usual.png").read_bytes()


def test_simultaneous_processes_fill_one_cache(opencl, tmp_path):
    cache = tmp_path / "cache"

    def draw(name):
        opencl("-o", name, XDG_CACHE_HOME=str(cache))
        return (tmp_path / name).read_bytes()

    def entries():
        return {path.name: path.stat().st_ino for path in (cache / "orbray" / "opencl").iterdir()}

    with ThreadPoolExecutor() as pool:
        first, second = pool.map(draw, ["first.png", "second.png"])
    filled = entries()
    assert filled and all(name.endswith(".bin") for name in filled)
    assert first == second == draw("cached.png")
    assert entries() == filled


def test_a_device_without_doubles_zooms_past_floats(opencl, orbray, tmp_path):
    view = ("--center", "-0.743643887037,0.131825904205", "--zoom", "1e6", "--iterations", "1500")
    orbray(*SMALL_FRACTAL, *view, "--device", "cpu", "--precision", "double", "--raw", "count=double.npy")
    opencl(*view, "--raw", "count=masked.npy", ORBRAY_OPENCL_NO_DOUBLE="1")
    expected, counts = np.load(tmp_path / "double.npy"), np.load(tmp_path / "masked.npy")
    assert len(np.unique(expected)) > 100
    assert (counts == expected).mean() > 0.97


def test_masked_doubles_cannot_be_forced(opencl):
    result = opencl("--precision", "double", status=None, ORBRAY_OPENCL_NO_DOUBLE="1")
    assert result.returncode in (1, 2)
    assert "double" in result.stderr


def test_a_missing_driver_is_an_error_not_a_fall_back(opencl, tmp_path):
    result = opencl("-o", "none.png", status=1, OCL_ICD_VENDORS=str(tmp_path), OCL_ICD_FILENAMES="")
    assert "no OpenCL driver is installed" in result.stderr
    assert not (tmp_path / "none.png").exists()


@pytest.mark.parametrize("limit", [128, 37, 1])
def test_small_work_groups_give_the_same_picture(opencl, tmp_path, limit):
    if "Portable Computing Language" not in json.loads(opencl("-o", "usual.png", "--stats", "-").stdout)["device_name"]:
        pytest.skip("only PoCL's limit can be set")
    opencl("-o", "small.png", POCL_MAX_WORK_GROUP_SIZE=str(limit))
    assert (tmp_path / "small.png").read_bytes() == (tmp_path / "usual.png").read_bytes()
