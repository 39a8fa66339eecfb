"""Every code block of the README and docs/ is run on stand-in files, or is listed here with the reason."""

import argparse
import gzip
import json
import os
import re
import runpy
import shlex
import shutil
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from exr_tools import read_exr
from movie_tools import decode, dump_text, wandering
from PIL import Image
from scene_tools import sphere, write_smooth_sky
from test_mpi import ENVIRONMENT

ROOT = Path(__file__).resolve().parent.parent
SEEDS = ROOT / "tests" / "fuzz" / "seeds"
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```|(?<=\n\n)((?: {4}[^\n]*\n)+)", re.MULTILINE | re.DOTALL)
WIDTH, HEIGHT = 96, 64

# Patterns of "PAGE: LINE", where the line of a block that is not for a shell is its language.
NOT_RUN = {
    r"gallery\.md: orbray render ": "test_gallery.py runs these on the corpus",
    r"python\.md: python$": "test_python.py runs these",
    r"library\.md: cc spheres\.c ": "test_install.py builds this example through pkg-config",
    r"(building|installing)\.md: (scp|ssh|tar|pip) ": "tests/packages/ installs each package, and draws with it",
    r"installing\.md: (scripts/conda\.sh|conda |rattler-build )": "builds the whole project again",
    r"viewer\.md: ssh -N -L ": "needs another machine",
    r"limits\.md: ORBRAY_FUZZ_TARGET=": "needs the fuzzers' build, and an input that crashes",
    r"architecture\.md: file or flags -> ": "a diagram",
    r"\S+ orbray: ": "a message",
}
# The first that fits a line or a language says which test takes it.
KINDS = {
    "python": r"python$",
    "json": r"json$",
    "usage": r"orbray \w+ [^']*\[[-A-Z]",
    "view": r"(build/)?orbray view\b",
    "bench": r"(build/)?orbray bench\b",
    "command": r"(build/)?orbray |mpirun .*orbray-mpi ",
    "flags": r"--[a-z]",
    "make": r"make\b",
    "script": r"bench/\w+\.py\b",
}


def examples():
    """Yields "PAGE: LINE" and the text, for each line of a shell's block and for each other block."""
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        for language, fenced, indented in BLOCK.findall(page.read_text()):
            if language not in ("", "sh"):
                yield f"{page.name}: {language}", fenced
                continue
            for line in map(str.strip, re.sub(r"\\\n *", "", fenced + indented).splitlines()):
                if line and not line.startswith("#"):
                    yield f"{page.name}: {line}", line


def kind_of(label):
    if any(re.match(pattern, label) for pattern in NOT_RUN):
        return "not run"
    return next((kind for kind, pattern in KINDS.items() if re.match(pattern, label.partition(": ")[2])), None)


def each(kind):
    cases = [pytest.param(text, id=label) for label, text in examples() if kind_of(label) == kind]
    return pytest.mark.parametrize("text", cases)


def bare(line):
    return re.sub(r" +# .*", "", line)


def location(re_part, im_part, zoom):
    return f"Re: {re_part}\nIm: {im_part}\nZoom: {zoom}\nIterations: 2000\n"


@pytest.fixture(scope="module")
def stand_ins(command, tmp_path_factory):
    """A folder of small files with the names that the docs use."""
    folder = tmp_path_factory.mktemp("stand-ins")
    frames = [np.c_[rows[:, 0], rows[:, 0] % 2 + 1, rows[:, 2:], -3 - rows[:, 0] / 30] for rows in wandering(41)]
    dumps = [dump_text(part, "id type x y z c_pe", box=(-6, 6)) for part in (frames, frames[:1], frames[1:2])]
    pdb = (SEEDS / "pdb" / "molecule.pdb").read_text()
    atoms = [("ALA", "N"), ("ALA", "CA"), ("ALA", "C"), ("SOL", "OW")]
    gro = "".join(
        f"{1 + i // 3:5}{residue:5}{name:>5}{i + 1:5}{0.14 * i:8.3f}{0.05 * (i % 2):8.3f}{0:8.3f}\n"
        for i, (residue, name) in enumerate(atoms)
    )
    data = "".join(f"{i} {i % 2 + 1} {i} 0 0\n" for i in range(1, 31))
    texts = {
        ("run.dump",): dumps[0],
        ("glass.dump", "cloud.dump", "dump.0"): dumps[1],
        ("dump.100",): dumps[2],
        ("system.data",): f"Pair\n\n30 atoms\n1 bonds\n2 atom types\n\nAtoms # atomic\n\n{data}\nBonds\n\n1 1 1 2\n",
        ("protein.pdb", "adk_open.pdb"): pdb,
        ("4YVS.cif",): (SEEDS / "mmcif" / "assembly.cif").read_text(),
        ("run.gro", "start.gro", "conf.gro"): f"Peptide\n4\n{gro}3 3 3\n",
        ("alloy.xyz",): "5\n\nCu 0 0 0\nZr 3 0 0\nH 0 3 0\nAu 0 0 3\n2 3 3 3\n",
        ("ball.json",): json.dumps({"shapes": [sphere([0, 0, 0], 1)], "shading": "flat"}),
        # The point i has detail at every depth.
        ("deep.kfr", "LOCATION"): location(0, 1, "1e20"),
        ("place.kfr", "here.kfr"): location(-0.7436, 0.1318, "1e3"),
        ("deep.f3.toml",): 'location.real = "0"\nlocation.imag = "1"\nlocation.zoom = "1e20"\n',
        ("radar.par",): "Mandel { type=mandel }\nJulia { type=julia params=-0.8/0.156 maxiter=200 }\n",
    }
    for names, text in texts.items():
        for name in names:
            (folder / name).write_text(text)
    (folder / "glass.dump.gz").write_bytes(gzip.compress(dumps[1].encode()))
    # An XTC file does not compress so few atoms.
    xtc = struct.pack(">3If9fI12f", 1995, 4, 0, 0, *3 * np.eye(3).ravel(), 4, *np.arange(12) / 20)
    (folder / "run.xtc").write_bytes(xtc * 501)
    (folder / "traj.xtc").write_bytes(xtc * 3)
    np.save(folder / "atoms.npy", 5 * frames[0][:, 2:5])
    write_smooth_sky(folder / "studio.hdr")
    for source, picture in ("deep.kfr", "deep.png"), ("place.kfr", "place.exr"):
        words = [command, "fractal", source, f"--size={WIDTH}x{HEIGHT}", "--samples=1", "-o", picture]
        subprocess.run(words, cwd=folder, check=True)
    return folder


@pytest.fixture
def provide(stand_ins, tmp_path):
    """Copies the stand-ins that these words name, other than as the output."""

    def copy(*words):
        for before, word in zip(["", *words], words, strict=False):
            for path in stand_ins.iterdir():
                if before not in ("-o", "--save") and path.match(word):
                    shutil.copy(path, tmp_path)

    return copy


def check_file(path):
    if path.suffix in (".png", ".jpg"):
        pixels = np.asarray(Image.open(path))
        assert pixels.shape[:2] == (HEIGHT, WIDTH) and pixels.std(axis=(0, 1)).max() > 3, path
    elif path.suffix in (".mp4", ".webm", ".gif"):
        frames = decode(path)
        assert frames.shape[1:3] == (HEIGHT, WIDTH) and np.abs(frames - frames[0]).max() > 30
    elif path.suffix == ".exr":
        assert np.ptp(read_exr(path)[0]["NF"]) > 0
    elif path.suffix == ".npy":
        assert np.ptp(np.load(path)) > 0
    else:
        assert {".kfr": "Zoom: ", ".dump": "ITEM: ATOMS", ".json": '"render_ms"'}[path.suffix] in path.read_text()


@pytest.fixture
def shell(command, provide, usable_devices, tmp_path, request):
    """Gives a line to a shell, with more flags at its end, and checks what it writes. Returns what it prints."""

    def run(line, *flags):
        words = shlex.split(bare(line))
        provide(*words)
        (tmp_path / "build").symlink_to(command.parent)
        (tmp_path / "examples").symlink_to(ROOT / "examples")
        inputs = set(tmp_path.iterdir())
        if re.search(r"\.(mp4|webm|gif)\b", line):
            request.getfixturevalue("ffmpeg")
        absent = set(re.findall(r"--device[ =](cuda|opencl)", line)) - usable_devices
        script = " ".join([bare(line), *flags, *["--device=cpu"] * len(absent)])
        environment = {**os.environ, "PATH": f"{command.parent}{os.pathsep}{os.environ['PATH']}"}
        if words[0] == "mpirun":
            environment |= {**ENVIRONMENT, "SLURM_CPUS_PER_TASK": "1"}
        options = {"cwd": tmp_path, "env": environment, "stdin": subprocess.DEVNULL, "timeout": 300}
        result = subprocess.run(script, shell=True, capture_output=True, text=True, check=False, **options)
        assert result.returncode == 0 and "orbray: warning" not in result.stderr, result.stderr
        for name in re.findall(r"(?:-o|--save|--stats|# writes) (\S+\.\w+)|--raw \w+=(\S+)", line):
            assert list(tmp_path.glob(re.sub(r"%\d*d", "[0-9]*", "".join(name)))), name
        written = [path for path in tmp_path.rglob("*") if path not in inputs and path.is_file()]
        assert written or not {"render", "fractal"} & set(words)
        for path in written:
            check_file(path)
        if absent:
            pytest.skip(f"there is no usable {absent.pop()} device; the command works on the CPU")
        return result.stdout

    return run


def small(line):
    """Flags that make a line quick. A repeated flag is parsed each time, and takes its last value."""
    flags = [f"--size={WIDTH}x{HEIGHT}"]
    if not re.search(r"--samples 1\b", line):
        flags += ["--samples=2"]
    if re.search(r"--(duration|zoom-from|turntable|julia-path)|keyframes", line):
        flags += ["--duration=0.1"]
    if "--verify" in line:
        flags += ["--zoom=1e1000"]
    return flags


def test_every_example_has_a_test_or_a_reason():
    labels = [label for label, _ in examples()]
    assert [label for label in labels if not kind_of(label)] == []
    assert [pattern for pattern in NOT_RUN if not any(re.match(pattern, label) for label in labels)] == []
    assert set(KINDS) <= set(map(kind_of, labels))


@each("command")
def test_a_command(shell, command, text):
    if text.startswith("mpirun"):
        if not command.with_name("orbray-mpi").exists() or not shutil.which("mpirun"):
            pytest.skip("there is no MPI")
        text = re.sub(r"^mpirun( -n \d+)?", "mpirun --oversubscribe -n 2", text)
    if re.search(r"orbray (info|devices)", text):
        assert re.search(r"^(cpu|zoom|particles) ", shell(text), re.MULTILINE)
    else:
        shell(text, *small(text))


@each("flags")
def test_flags_without_a_command(shell, text):
    name = "protein.pdb" if "protein" in text else "alloy.xyz" if "Au=" in text else "run.dump"
    shell(f"orbray render {name} -o picture.png {text}", *small(text))


@each("bench")
def test_a_benchmark(shell, orbray, text):
    """Its workloads must exist, and a small one takes their place."""
    words = shlex.split(bare(text))
    flags = re.findall(r"--json|--\w+[ =]\S+", bare(text))
    listed = re.findall(r"^  (\w\S+)", orbray("bench", "--help").stdout, re.MULTILINE)
    for name in set(words[2:]) - set(" ".join(flags).split()):
        assert name in (*listed, "LOCATION", "LOCATION...") or (ROOT / name).is_file()
    workload = "deep.kfr" if "LOCATION" in text else "ball.json" if "--device" in text else "cloud-1e6"
    printed = shell(" ".join([*words[:2], workload, *flags]), "--runs=1")
    assert "--save" in text or "frame_ms" in printed


@each("view")
def test_a_viewer(viewer, provide, text):
    words = shlex.split(bare(text))[2:]
    provide(*words)
    assert viewer(*words).connect().view({})["pixels"].std(axis=(0, 1)).max() > 3


@each("json")
def test_a_scene(shell, provide, tmp_path, request, text):
    if "keyframes" in text:
        request.getfixturevalue("ffmpeg")
    provide(*re.findall(r'"(\w+\.\w+)"', text))
    (tmp_path / "scene.json").write_text(text)
    shell("orbray render scene.json", *small(text))


@each("python")
def test_python(package, tmp_path, monkeypatch, text):
    monkeypatch.chdir(tmp_path)
    positions = wandering(1)[0][:, 2:]
    arrays = {"positions": positions, "energies": positions[:, 0], "radii": np.full(len(positions), 0.5)}
    exec(text, {"numpy": np, "orbray": package, **arrays})
    (path,) = tmp_path.iterdir()
    image = Image.open(path) if path.suffix == ".png" else package.render(path, size=(WIDTH, HEIGHT))
    assert np.asarray(image).std() > 10


@each("usage")
def test_a_line_of_usage_names_a_command_and_its_flags(orbray, text):
    name = text.split()[1]
    page = orbray(name, "--help").stdout
    assert f"orbray {name}" in page and all(flag in page for flag in re.findall(r"--[a-z-]+", text))


@each("make")
def test_make_has_the_targets_and_variables(text):
    """Running them would build the project again. .ci/run does that."""
    makefile = (ROOT / "Makefile").read_text()
    for word in shlex.split(bare(text))[1:]:
        name, is_variable, _ = word.partition("=")
        assert (f"$({name})" if is_variable else f"\n{name}:") in makefile


class Parsing(Exception):
    """Stops a script, and carries its parser."""


@each("script")
def test_a_script_accepts_its_arguments(request, monkeypatch, text):
    """The scripts take minutes, and some need other programs, so they stop where they would parse."""

    def stop(parser, *_):
        raise Parsing(parser)

    name, *words = shlex.split(bare(text))
    assert os.access(ROOT / name, os.X_OK)
    if "\nimport orbray" in (ROOT / name).read_text():
        request.getfixturevalue("package")
    monkeypatch.syspath_prepend(ROOT / "bench")
    with monkeypatch.context() as patch, pytest.raises(Parsing) as stopped:
        patch.setattr(argparse.ArgumentParser, "parse_known_args", stop)
        patch.setattr(argparse.ArgumentParser, "parse_known_intermixed_args", stop)
        try:
            runpy.run_path(str(ROOT / name), run_name="__main__")
        except ModuleNotFoundError as error:
            pytest.skip(f"{error.name} is not installed")
    parser = stopped.value.args[0]
    unknown = parser.parse_known_intermixed_args(words)[1]
    if parser.epilog == "Other flags go to orbray.":
        settings = (ROOT / "docs" / "settings.md").read_text()
        unknown = [word for word in unknown if word.startswith("--") and word.partition("=")[0] not in settings]
    assert unknown == []
