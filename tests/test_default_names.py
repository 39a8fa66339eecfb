"""An output that the user does not name replaces nothing but an earlier result of the same input."""

import gzip
import json
import os
import random
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from movie_tools import decode, dump_text, wandering
from PIL import Image
from test_mpi import mpirun  # noqa: F401

TINY = ("--size", "16x16", "--samples", 1, "--device", "cpu")
KFR = "Re: -0.5\nIm: 0\nZoom: 2\nIterations: 50\n"
TOML = 'location.real = "0"\nlocation.imag = "1"\nlocation.zoom = "3"\n'


@pytest.fixture
def write(tmp_path):
    """Writes a text, or else a dump of two frames, and gives the name."""

    def run(name, text=None):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text or dump_text(wandering(2, 5, len(list(tmp_path.rglob("*"))))))
        return name

    return run


@pytest.fixture
def draw(orbray, tmp_path):
    """Gives the name of the one file that a command has made or replaced."""

    def files():
        return {path.name: (path.lstat().st_ino, path.lstat().st_mtime_ns) for path in tmp_path.iterdir()}

    def run(command, *words, **options):
        before = files()
        said = orbray(command, *TINY, *words, errors="surrogateescape", **options).stderr
        ((name, _),) = files().items() - before.items()
        assert f"wrote {name}\n" in said
        return name

    return run


@pytest.mark.parametrize(
    ("inputs", "outputs"),
    [
        ("data.cnt data.peptide", "data.png data.peptide.png"),
        ("run.dump run.data", "run.png run.data.png"),
        ("a/run.dump b/run.dump b/c/run.dump", "run.png b-run.dump.png b-c-run.dump.png"),
        ("run.dump a-b/run.dump a/b/run.dump", "run.png a-b-run.dump.png a-b-run.dump-2.png"),
        ("a.x 5%d/a.x", "a.png 5_d-a.x.png"),
        ("a.partial.x a.x", "a.partial.png a.x.png"),
        ("\udce9/run.dump \udce8/run.dump", "run.png \udce8-run.dump.png"),
    ],
)
def test_inputs_of_one_stem_each_keep_their_picture(draw, write, inputs, outputs):
    names = [write(name) for name in inputs.split()]
    assert [draw("render", name) for name in names] == outputs.split()
    assert [draw("render", name, "--seed", 1) for name in reversed(names)] == outputs.split()[::-1]


def test_a_picture_is_found_again_however_its_input_is_spelt(draw, write, tmp_path):
    (tmp_path / "glass.dump.gz").write_bytes(gzip.compress(dump_text(wandering(1)).encode()))
    assert (draw("render", "glass.dump.gz"), draw("render", write("b/glass.dump"))) == ("glass.png", "b-glass.dump.png")
    assert draw("render", tmp_path / "glass.dump.gz") == draw("render", "b/../glass.dump.gz") == "glass.png"
    (tmp_path / "glass.png").unlink()
    assert draw("render", tmp_path / write("b/glass.dump")) == "b-glass.dump.png"


def test_a_longer_name_is_told_once_even_when_quiet(orbray, write):
    orbray("render", write("run.dump"), *TINY)
    assert "run.data.png" in orbray("render", write("run.data"), *TINY, "--quiet").stderr
    assert orbray("render", "run.data", *TINY, "--quiet").stderr == ""


@pytest.mark.parametrize("kind", ["text", "png", "folder", "link", "pipe", "fractal", "frame"])
def test_no_other_file_is_replaced(orbray, draw, write, tmp_path, kind):
    path, source = tmp_path / "run0.png", write("run0.dump")
    {
        "text": lambda: path.write_text("mine"),
        "png": lambda: Image.new("RGB", (4, 4)).save(path),
        "folder": path.mkdir,
        "link": lambda: path.symlink_to("nowhere"),
        "pipe": lambda: os.mkfifo(path),
        "fractal": lambda: orbray("fractal", *TINY, "-o", path),
        "frame": lambda: orbray("render", source, *TINY, "-o", "run%d.png"),
    }[kind]()
    assert draw("render", source) == draw("render", source) == "run0.dump.png"


def test_locations_and_their_entries(draw, write):
    write("radar.par", "One { type=mandel }\nT/wo { type=julia params=-0.8/0.156 }\n")
    jobs = {
        (write("place.kfr", KFR),): "place.png",
        (write("place.toml", TOML),): "place.toml.png",
        ("place.png",): "place.orbray.png",
        ("radar.par", "--entry", "one"): "radar.png",
        ("radar.par", "--entry", "t/wo"): "radar.par-T-wo.png",
        ("radar.par",): "radar.png",
        (write("mandelbrot.kfr", KFR),): "mandelbrot.png",
        ("--zoom", 3): "mandelbrot-2.png",
        ("--julia", "0,1"): "julia.png",
    }
    for _ in range(2):
        assert {words: draw("fractal", *words) for words in jobs} == jobs


def test_a_picture_that_the_user_named_is_not_the_default_one(orbray, draw, write):
    orbray("fractal", write("place.kfr", KFR), *TINY, "-o", "mandelbrot.png")
    assert draw("fractal") == "mandelbrot-2.png"


def test_each_pipe_is_another_input(draw):
    assert [draw("render", "-", input=f"0 0 0\n1 1 {z}\n") for z in (1, 2)] == ["particles.png", "particles-2.png"]


@pytest.mark.usefixtures("ffmpeg")
def test_videos(draw, write, tmp_path):
    write("run.mp4", "somebody's film")
    for _ in range(2):
        assert draw("render", write("run.dump"), "--frames", "all") == "run.dump.mp4"
        assert draw("render", write("b/run.dump"), "--frames", "all") == "b-run.dump.mp4"
    assert len(decode(tmp_path / "run.dump.mp4")) == 2


def test_lists_of_files_differ_unless_one_has_grown(draw, write):
    names = [write(f"in/t{number}.dump") for number in (1, 2, 3)]
    assert draw("render", "in/t[12].dump", "--frame", 2) == "t1.png"
    assert draw("render", "in/t[13].dump", "--frame", 2) == "in-t1.dump.png"
    assert draw("render", names[0]) == "in-t1.dump-2.png"
    assert draw("render", "./in/t*.dump", "--frame", 2) == "t1.png"


def test_simultaneous_runs_take_different_names(orbray, write, tmp_path):
    names = [write(f"data.x{number}") for number in range(8)]
    with ThreadPoolExecutor(len(names)) as pool:
        list(pool.map(lambda name: orbray("render", name, "--size", "128x128", "--samples", 8), names))
    drawn = [json.loads(Image.open(path).text["orbray"])["input"] for path in tmp_path.glob("*.png")]
    assert sorted(drawn) == names and not list(tmp_path.glob(".*"))


def test_a_name_is_kept_for_a_live_run_and_given_up_for_a_file_that_appears(command, draw, write, tmp_path):
    os.mkfifo(tmp_path / "slow.xyz")
    with subprocess.Popen([command, "render", "slow.xyz", "--size=8x8"], cwd=tmp_path) as process:
        with open(tmp_path / "slow.xyz", "w") as pipe:
            assert draw("render", write("slow.dump")) == "slow.dump.png"
            write("slow.png", "mine")
            pipe.write("1\n\nC 0 0 0\n")
        assert process.wait(60) == 0
    assert (tmp_path / "slow.png").read_text() == "mine" and Image.open(tmp_path / "slow.xyz.png").size == (8, 8)


def test_unfinished_work_keeps_its_name(command, draw, write, tmp_path):
    words = [command, "render", write("run.dump"), "--size=16x16", "--samples=1e9", "--device=cpu"]
    with subprocess.Popen(words, cwd=tmp_path) as process:
        while not (tmp_path / ".run.png.orbray-resume" / "job.json").exists():
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal.SIGTERM)
    assert draw("render", write("run.a")) == "run.a.png"
    (tmp_path / "run.partial.png").rename(tmp_path / "kept")
    assert draw("render", write("run.b")) == "run.b.png"
    (tmp_path / "kept").rename(tmp_path / "run.partial.png")
    assert draw("render", "run.dump") == "run.png"
    assert draw("render", write("run.c")) == "run.c.png"


def test_ranks_agree_on_the_name(mpirun, write, tmp_path):  # noqa: F811
    write("run.png", "mine")
    mpirun(2, "render", write("run.dump"), *TINY)
    assert sorted(os.listdir(tmp_path)) == ["run.dump", "run.dump.png", "run.png"]


def test_in_any_order_each_input_has_one_picture_of_its_own(draw, write):
    names = [write(f"{folder}{base}") for folder in ("", "a/", "a-a/", "a/a/") for base in ("a.x", "a.y", "a-a.x")]
    random.Random(1).shuffle(runs := names * 3)
    pairs = {(name, draw("render", name)) for name in runs}
    assert len(pairs) == len({picture for _, picture in pairs}) == len(names)
