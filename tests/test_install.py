"""What `cmake --install` gives, used as a stranger would use it, after moving it elsewhere."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples" / "c"
BASELINE = ROOT / "tests" / "abi" / "liborbray.abi"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]


def run(*words, cwd=None, **environment):
    if not shutil.which(words[0]):
        pytest.skip(f"{words[0]} is not installed")
    environment = {**os.environ, **environment}
    result = subprocess.run(words, cwd=cwd, env=environment, capture_output=True, text=True, check=False, timeout=600)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def assert_shows_something(path):
    assert len(np.unique(np.asarray(Image.open(path)))) > 50


@pytest.fixture(scope="module")
def prefix(build, tmp_path_factory):
    first = tmp_path_factory.mktemp("prefix") / "first"
    run("cmake", "--install", build, "--prefix", first)
    return first.rename(first.with_name("moved"))


@pytest.fixture(scope="module")
def libraries(prefix):
    return next(prefix.rglob("liborbray.so")).parent


def test_the_examples_build_with_cmake(prefix, tmp_path):
    flags = [f"-DCMAKE_{language}_FLAGS={shlex.join(STRICT)}" for language in ("C", "CXX")]
    run("cmake", "-S", EXAMPLES, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}", *flags)
    run("cmake", "--build", tmp_path)
    for program, picture in (("spheres", "helix"), ("simulation", "wave03"), ("progressive", "julia")):
        run(tmp_path / program, cwd=tmp_path)
        assert_shows_something(tmp_path / f"{picture}.png")
    assert "liborbray" not in run("readelf", "--dynamic", tmp_path / "simulation")
    assert "[liborbray.so.0]" in run("readelf", "--dynamic", tmp_path / "spheres")


@pytest.mark.parametrize("static", [False, True])
def test_an_example_builds_with_pkg_config(libraries, tmp_path, static):
    query = ["pkg-config", "--cflags", "--libs", *["--static"] * static, "orbray"]
    flags = run(*query, PKG_CONFIG_PATH=str(libraries / "pkgconfig"))
    flags = shlex.split(flags.replace("-lorbray", "-l:liborbray.a") if static else flags)
    run("cc", "-std=c99", *STRICT, EXAMPLES / "spheres.c", *flags, "-lm", "-o", tmp_path / "spheres")
    run(tmp_path / "spheres", cwd=tmp_path, LD_LIBRARY_PATH="" if static else str(libraries))
    assert_shows_something(tmp_path / "helix.png")


def test_the_macros_work_in_cpp20(prefix, tmp_path):
    source = tmp_path / "macros.cpp"
    source.write_text("#include <orbray/orbray.h>\nstatic_assert(ORBRAY_ARRAY(.rows = 2).struct_size > 8);\n")
    assert (
        run("c++", "-std=c++20", "-Wall", "-Wpedantic", "-Werror", "-fsyntax-only", f"-I{prefix}/include", source) == ""
    )


@pytest.mark.parametrize(("name", "table"), [("liborbray.so", "--dynamic"), ("liborbray.a", "--extern-only")])
def test_only_the_headers_functions_are_exported(prefix, libraries, name, table):
    header = (prefix / "include" / "orbray" / "orbray.h").read_text()
    declared = set(re.findall(r"^ORBRAY_API .*?\b(orbray_\w+)\(", header, re.MULTILINE))
    assert (
        set(re.findall(r"^\w+ \w (\S+)$", run("nm", table, "--defined-only", libraries / name), re.MULTILINE))
        == declared
    )


def test_the_abi_is_the_recorded_one(prefix, libraries):
    """After an addition, ORBRAY_UPDATE_ABI=1 records it."""
    library, headers = libraries / "liborbray.so", prefix / "include" / "orbray"
    if os.environ.get("ORBRAY_UPDATE_ABI"):
        bare = ["--no-corpus-path", "--no-comp-dir-path", "--no-elf-needed", "--no-architecture", "--short-locs"]
        public = ["--headers-dir", headers, "--drop-private-types", "--exported-interfaces-only"]
        run("abidw", *bare, *public, "--out-file", BASELINE, library)
    assert "orbray_array" in BASELINE.read_text() and ".debug_info" in run("readelf", "--sections", library)
    public = ["--headers-dir2", headers, "--drop-private-types", "--exported-interfaces-only"]
    run("abidiff", "--no-architecture", *public, BASELINE, library)


def test_the_man_page_has_every_option(prefix, orbray):
    page = run("sh", "-c", 'man --warnings -l "$0" 2>&1', prefix / "share/man/man1/orbray.1", MANWIDTH="400")
    assert page.startswith("ORBRAY(1)")
    for command in ("render", "fractal", "view", "info"):
        assert set(re.findall(r"--[a-z][a-z-]+", orbray(command, "--help").stdout)) <= set(
            re.findall(r"--[a-z-]+", page)
        )


COMPLETIONS = [
    ("orbray fr", "fractal"),
    ("orbray render a.xyz --color-m", "--color-map"),
    ("orbray fractal --color-o", "--color-offset"),
    ("orbray render --color-map ma", "magma"),
    ("orbray render --device=op", "opencl"),
    ("orbray view --no-o", "--no-open"),
    ("orbray render --quiet pa", "pair.npy"),
]


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_a_shell_completes(prefix, pair, shell):
    """Types into a real terminal. Each completed line is then turned into an echo."""
    start = {
        "bash": f"bash --norc -i|source {prefix}/share/bash-completion/completions/orbray",
        "zsh": f"zsh -f -i|fpath+=({prefix}/share/zsh/site-functions); autoload compinit; compinit -u -D",
    }
    command, setup = start[shell].split("|")
    lines = [setup, *(f"{typed}\t\x01echo \x05 >>completed" for typed, _ in COMPLETIONS), "exit"]
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    terminal, far_end = os.openpty()
    environment = {"PATH": f"{prefix}/bin:{os.environ['PATH']}", "HOME": str(pair.parent), "TERM": "xterm"}
    with subprocess.Popen(
        ["setsid", "--ctty", *command.split()],
        stdin=far_end,
        stdout=far_end,
        stderr=far_end,
        cwd=pair.parent,
        env=environment,
    ) as child:
        os.close(far_end)
        os.write(terminal, "\n".join([*lines, ""]).encode())
        with pytest.raises(OSError):
            while os.read(terminal, 4096):
                pass
        os.close(terminal)
        assert child.wait() == 0
    completed = [re.split("[ =]", line)[-1] for line in (pair.parent / "completed").read_text().splitlines()]
    assert completed == [word for _, word in COMPLETIONS]
