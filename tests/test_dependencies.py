"""What configuring says on a machine that lacks libraries, and that every list of them is the same."""

import os
import re
import subprocess

import pytest
from library_tools import LIBRARIES, OPTIONAL, ROOT, hiding


@pytest.fixture
def configure(build, tmp_path):
    def run(*flags, status=0, **environment):
        words = ["cmake", "-S", ROOT, "-B", tmp_path / "build", "-DORBRAY_MPI=OFF", "-DORBRAY_CUDA=OFF", *flags]
        result = subprocess.run(words, env={**os.environ, **environment}, capture_output=True, text=True, check=False)
        assert result.returncode == status, result.stderr
        return " ".join(result.stderr.split())

    return run


def test_one_message_names_all_that_is_missing(configure, tmp_path):
    said = configure(status=1, **hiding(tmp_path, ["jansson", "libzstd", "mpfr"]))
    assert said.count("CMake Error") == 1
    assert "missing: libzstd 1.4 or later jansson 2.11 or later mpfr 4 or later, only for deep zooms" in said
    assert "apt-get install libzstd-dev libjansson-dev libmpfr-dev On" in said
    assert "dnf install --setopt=strict=0 libzstd-devel jansson-devel mpfr-devel Without" in said
    assert "conda-forge zstd jansson mpfr The" in said


def test_a_missing_compiler_is_in_that_message_too(configure, tmp_path):
    said = configure(status=1, CC="no-such-compiler", **hiding(tmp_path, ["jansson"]))
    assert said.count("CMake Error") == 1 and "apt-get install gcc libc6-dev libjansson-dev On" in said


def test_a_compiler_keeps_its_arguments(configure, tmp_path):
    configure("-DORBRAY_TESTS=OFF", CC="cc -DMARK")
    assert "cc -DMARK" in " ".join((tmp_path / "build" / "compile_commands.json").read_text().split())


def test_optional_libraries_leave_their_features_out_unless_the_build_must_be_whole(configure, tmp_path):
    hidden = hiding(tmp_path, OPTIONAL)
    features = re.findall(r"Building without (.*?):", configure(**hidden))
    assert features == [
        "EXR files",
        "deep zooms, minibrots, --verify and Fractint's .par files",
        "the viewer",
        "the tests",
    ]
    assert "forbids building without EXR files" in configure("-DORBRAY_COMPLETE=ON", status=1, **hidden)
    assert "Building without" not in configure("-DORBRAY_TESTS=OFF", "-DORBRAY_OPENCL=OFF")


def test_a_libwebsockets_without_websockets_is_left_out(configure, tmp_path):
    (tmp_path / "lws_config.h").write_text("#define LWS_ROLE_H1\n")
    said = configure("-DORBRAY_TESTS=OFF", CFLAGS=f"-I{tmp_path}")
    assert "Building without the viewer: this libwebsockets was built without WebSockets" in said


@pytest.mark.parametrize(
    ("local", "present", "expected"),
    [
        ("OFF", "8.6", "sm_75 sm_80 sm_90 sm_120 compute_75 compute_120"),
        ("ON", "8.6 9.0 9.0", "sm_80 sm_90 compute_75"),
        ("ON", "", "compute_75"),
    ],
)
def test_the_generations_follow_nvcc_and_the_gpus(configure, tmp_path, local, present, expected):
    (tmp_path / "bin").mkdir()
    (tmp_path / "include").mkdir()
    (tmp_path / "include" / "cuda.h").touch()
    for name, lines in {"nvcc": "sm_75 sm_80 sm_86 sm_90 sm_120", "nvidia-smi": present}.items():
        (tmp_path / "bin" / name).write_text(f"#!/bin/sh\nprintf '%s\\n' {lines}\n")
        (tmp_path / "bin" / name).chmod(0o755)
    flags = ["-DORBRAY_CUDA=ON", f"-DORBRAY_CUDA_LOCAL={local}", "-DORBRAY_TESTS=OFF", "-GUnix Makefiles"]
    configure(*flags, PATH=f"{tmp_path / 'bin'}:{os.environ['PATH']}")
    rules = (tmp_path / "build" / "CMakeFiles" / "orbray.dir" / "build.make").read_text()
    assert re.findall(r",code=(\w+)", re.search(r".*-DKERNEL_MODULE=film .*", rules)[0]) == expected.split()


@pytest.mark.parametrize("name", ["environment.yml", "packaging/conda/recipe.yaml"])
def test_the_conda_files_have_every_library(name):
    listed = re.findall(r"^ +- ([\w-]+)", (ROOT / name).read_text(), re.MULTILINE)
    assert {library.conda for library in LIBRARIES} <= set(listed)


def test_the_recipe_has_the_version(orbray):
    version = orbray("--version").stdout.split()[1]
    assert f"version: {version}\n" in (ROOT / "packaging" / "conda" / "recipe.yaml").read_text()


def test_the_manual_names_every_library():
    page = (ROOT / "docs" / "installing.md").read_text().lower()
    names = [re.sub(r"^lib|2$", "", library.module.lower()) for library in LIBRARIES]
    assert [name for name in names if name not in page] == []
