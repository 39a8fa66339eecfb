"""Installs what `make dist` left in ORBRAY_DIST, and the git URL, outside the checkout, and draws with each."""

import os
import re
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
FLAGS = ["--size=96x64", "--device=cpu"]
PROGRAM = """
import numpy, orbray
orbray.render(numpy.load("pair.npy"), size=(96, 64), device="cpu").save("spheres.png")
orbray.fractal(zoom=1, center=(0, 0), size=(96, 64), device="cpu").save("fractal.png")
print(open("/proc/self/maps").read())
"""


@pytest.fixture(scope="module")
def dist():
    """Finds the newest file of a kind."""
    folder = os.environ.get("ORBRAY_DIST") or pytest.skip("ORBRAY_DIST is not set; `make test-dist` runs this")
    return lambda pattern: max(Path(folder).resolve().glob(pattern), key=lambda path: path.stat().st_mtime)


@pytest.fixture
def run(tmp_path, pair):
    def run(*words, **environment):
        environment = {**os.environ, "PYTHONPATH": "", **environment}
        result = subprocess.run(words, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    return run


def check_pictures(folder):
    spheres, fractal = (np.asarray(Image.open(folder / f"{name}.png")) for name in ("spheres", "fractal"))
    assert spheres.shape == fractal.shape == (64, 96, 3)
    assert 0.1 < np.mean(spheres.min(axis=2) < 255) < 0.7
    # The set's area is 1.507, and a pixel's is 1/256.
    assert np.sum(fractal.max(axis=2) < 8) / 256 == pytest.approx(1.4, abs=0.2)
    for name in ("spheres", "fractal"):
        (folder / f"{name}.png").unlink()


def check_command(run, command, folder):
    run(command, "render", "pair.npy", "-o", "spheres.png", *FLAGS)
    run(command, "fractal", "--zoom=1", "--center=0,0", "-o", "fractal.png", *FLAGS)
    check_pictures(folder)


def check_pip(run, folder, requirement, **environment):
    """Returns the files that the package's process had mapped."""
    run(sys.executable, "-m", "venv", "venv")
    run("venv/bin/pip", "install", requirement, **environment)
    assert re.findall(r"(\w+)==", run("venv/bin/pip", "freeze", "--exclude=orbray")) == ["numpy"]
    check_command(run, "venv/bin/orbray", folder)
    maps = run("venv/bin/python", "-c", PROGRAM)
    check_pictures(folder)
    return maps


def test_the_wheel(dist, run, tmp_path):
    wheel = dist("orbray-*-py3-none-manylinux*.whl")
    maps = check_pip(run, tmp_path, wheel)
    folders = re.findall(r"(\S+)/lib(?:mpfr|gmp|jansson|jpeg|OpenEXRCore|deflate|stb|zstd)\b", maps)
    assert folders and all(folder.endswith("orbray.libs") for folder in folders)
    names = zipfile.ZipFile(wheel).namelist()
    assert "orbray/py.typed" in names
    for library in ("mpfr", "gmp", "jansson", "jpeg", "openexr", "imath", "deflate", "stb", "zstd", "civetweb"):
        assert any(re.search(rf"dist-info/licenses/[^/]*{library}.*/source-package", name) for name in names), library


def test_the_wheels_command_outside_an_environment(dist, run, tmp_path):
    """As after `pip install --user`."""
    run(sys.executable, "-m", "venv", "venv")
    run("venv/bin/pip", "install", "--no-deps", "--target", "site", dist("orbray-*-py3-none-manylinux*.whl"))
    assert "cpu" in run("site/bin/orbray", "devices", PYTHONPATH="site")


def test_the_git_url_with_clang_and_no_gpu_code(dist, run, tmp_path):
    flags = "-DORBRAY_CUDA=OFF -DORBRAY_OPENCL=OFF"
    check_pip(run, tmp_path, f"git+file://{ROOT}", CC="clang", CMAKE_ARGS=flags)
    assert "no OpenCL kernels" in run("venv/bin/orbray", "devices")


def test_the_sdist_has_sources_alone(dist):
    """The wheel was built from it."""
    with tarfile.open(dist("orbray-*[0-9].[0-9].tar.gz")) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    assert {"PKG-INFO", "CMakeLists.txt", "LICENSE", "python/orbray/__init__.py"} <= names
    assert not [name for name in names if name.startswith(("build", "dist"))]


def test_the_tarball(dist, run, tmp_path):
    run("tar", "xf", dist("orbray-*-linux-*.tar.gz"), "--one-top-level=a folder", "--strip-components=1")
    folder = tmp_path / "a folder"
    check_command(run, folder / "bin" / "orbray", tmp_path)
    assert any(folder.glob("share/doc/orbray/licenses/*mpfr*/source-package"))
    assert any(folder.glob("share/doc/orbray/licenses/*mpfr*/LGPL-3"))

    # As on a machine whose glibc is older.
    (tmp_path / "getconf").write_text("#!/bin/sh\necho glibc 2.17\n")
    (tmp_path / "getconf").chmod(0o755)
    older = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    check_command(lambda *words: run(*words, **older), folder / "bin" / "orbray", tmp_path)

    libraries = next(folder.rglob("liborbray.so")).parent
    linking = [f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lorbray", "-lm"]
    run("cc", ROOT / "examples/c/spheres.c", f"-I{folder}/include", *linking, "-o", "spheres")
    assert run("./spheres").startswith("1920 by 1080")
    assert re.search(r"libmpfr\S* => .*a folder", run("ldd", "spheres"))


def test_the_deb(dist, run, tmp_path):
    package = dist("orbray_*.deb")
    run("dpkg-deb", "--extract", package, "root")
    check_command(run, "root/usr/bin/orbray", tmp_path)
    dependencies = run("dpkg-deb", "--field", package, "Depends")
    assert "libmpfr" in dependencies and "mpi" not in dependencies
    assert "SIL OPEN FONT LICENSE" in (tmp_path / "root/usr/share/doc/orbray/copyright").read_text().upper()
