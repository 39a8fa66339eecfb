"""Jobs that stop early. They run on a terminal, whose progress bar tells the test when rendering is under way."""

import json
import os
import pty
import signal
import subprocess
import time

import numpy as np
import pytest
from PIL import Image
from viewer_tools import Viewer

ENDLESS = ("--samples", "1e9", "--device", "cpu", "-o", "a.png")


def listing(folder):
    """Whether there is work for --resume depends on the time that the job has had."""
    return sorted(name for name in os.listdir(folder) if not name.endswith(".orbray-resume"))


@pytest.fixture
def start(command, tmp_path):
    """Starts the command, and returns the process once it shows a time left."""
    screen, terminal = pty.openpty()
    processes = []

    def run(*arguments):
        processes.append(subprocess.Popen([command, *arguments], cwd=tmp_path, stderr=terminal))
        os.close(terminal)
        shown = b""
        while b" left" not in shown:
            shown += os.read(screen, 1000)
        return processes[-1]

    yield run
    for process in processes:
        process.kill()
        process.wait()
    os.close(screen)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_the_picture_so_far(start, pair, tmp_path, number):
    (tmp_path / "a.png").write_text("earlier")
    process = start("render", pair, "--size", "64x40", "--raw", "id=id.npy", "--stats", "s.json", *ENDLESS)
    process.send_signal(number)
    assert process.wait(60) == 128 + number
    assert listing(tmp_path) == ["a.partial.png", "a.png", "pair.npy"]
    assert (tmp_path / "a.png").read_text() == "earlier"
    partial = np.asarray(Image.open(tmp_path / "a.partial.png"))
    assert partial.shape == (40, 64, 3) and partial.min() < 200


def test_tiles_that_were_never_reached_show_the_background(start, pair, tmp_path):
    process = start("render", pair, "--size", "65500x400", "--background", "navy", *ENDLESS)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130
    partial = np.asarray(Image.open(tmp_path / "a.partial.png"))
    assert partial.shape == (400, 65500, 3)
    assert (partial[128:] == (0, 0, 128)).all()


def test_a_second_signal_leaves_at_once_and_tidily(start, pair, tmp_path):
    # The job cannot end by itself: with the picture written aside, it waits for someone to read this pipe.
    os.mkfifo(tmp_path / "pipe")
    process = start("render", pair, "--size", "64x40", "--time-limit", "1", "--stats", "pipe", *ENDLESS)
    while not any(path.stat().st_size for path in tmp_path.glob(".*.tmp")):
        time.sleep(0.01)
    while process.poll() is None:
        process.send_signal(signal.SIGINT)
        time.sleep(0.1)
    assert process.returncode == 130
    assert listing(tmp_path) == ["pair.npy", "pipe"]


def test_a_signal_while_reading_leaves_nothing(command, tmp_path):
    os.mkfifo(tmp_path / "slow.xyz")
    with subprocess.Popen([command, "render", "slow.xyz"], cwd=tmp_path) as process, open(tmp_path / "slow.xyz", "w"):
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    assert os.listdir(tmp_path) == ["slow.xyz"]


def test_a_time_limit_gives_every_pixel_a_sample(orbray, tmp_path):
    view = ("--size", "64x40", "--center", "0,0", "--zoom", 100, "--palette", "classic")
    orbray("fractal", *view, "--time-limit", 1e-6, "--stats", "s.json", *ENDLESS)
    assert json.loads((tmp_path / "s.json").read_text())["samples"] == 1
    assert not np.asarray(Image.open(tmp_path / "a.png")).any()


@pytest.fixture
def stalled(command, tmp_path):
    """A job that has written its picture and an array aside, and waits for someone to read the pipe `pipe`."""
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "raw").mkdir()
    words = [command, "fractal", "--size=8x8", "--device=cpu", "--stats=pipe", "--raw=count=raw/c.npy"]
    with subprocess.Popen(words, cwd=tmp_path) as process:
        while sum(path.stat().st_size > 0 for path in temporaries(tmp_path)) < 2:
            assert process.poll() is None
            time.sleep(0.01)
        yield process
        process.kill()


def temporaries(folder):
    """Those that are only a probe vanish at once."""
    found = set(folder.rglob(".orbray-*"))
    time.sleep(0.05)
    return found & set(folder.rglob(".orbray-*"))


NEXT_RUN = ("fractal", "--size", "8x8", "-o", "next.png", "--raw", "count=raw/next.npy")


def test_the_temporary_files_of_a_killed_run_go_at_the_next(orbray, stalled, tmp_path):
    stalled.kill()
    stalled.wait()
    assert len(temporaries(tmp_path)) == 3
    orbray(*NEXT_RUN)
    assert not temporaries(tmp_path)


def test_those_of_a_live_run_stay_however_old(orbray, stalled, tmp_path):
    stalled.send_signal(signal.SIGSTOP)
    kept = temporaries(tmp_path)
    for path in kept:
        os.utime(path, (0, 0))
    orbray(*NEXT_RUN)
    assert temporaries(tmp_path) == kept
    stalled.send_signal(signal.SIGCONT)
    assert (tmp_path / "pipe").read_text() and stalled.wait(60) == 0
    assert Image.open(tmp_path / "mandelbrot.png").size == (8, 8) and not temporaries(tmp_path)


def test_those_of_another_host_stay_for_a_week(orbray, tmp_path):
    """Its locks may not reach here. Names that are not orbray's stay for good."""
    ages = {"0badb007-0123456789abcdef.tmp": 6, "0badb007-1123456789abcdef.tmp": 8, "notes.tmp": 99}
    for name, days in ages.items():
        (tmp_path / f".orbray-{name}").touch()
        os.utime(tmp_path / f".orbray-{name}", (time.time() - days * 86400,) * 2)
    orbray("fractal", "--size", "8x8")
    assert [name for name in ages if not (tmp_path / f".orbray-{name}").exists()] == ["0badb007-1123456789abcdef.tmp"]


def test_what_a_killed_viewer_was_saving_goes_too(command, orbray, pair, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    server = Viewer(command, tmp_path, [pair], {"TMPDIR": str(scratch)})
    with server.process:
        try:
            client = server.connect()
            client.ask({"samples": "1e9"})
            client.until("frame")
            client.send("save", size="64x48")
            client.until("saving")
            orbray("fractal", "--size", "8x8", env=os.environ | {"TMPDIR": str(scratch)})
            assert any(path.is_dir() for path in scratch.iterdir())
        finally:
            server.process.kill()
    orbray("fractal", "--size", "8x8", env=os.environ | {"TMPDIR": str(scratch)})
    assert not os.listdir(scratch)
