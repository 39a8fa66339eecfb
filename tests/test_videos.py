"""Movies through ffmpeg."""

import os
import subprocess

import numpy as np
import pytest
from movie_tools import decode, pictures, probe
from test_mpi import mpirun  # noqa: F401

TURN = ("--turntable", "--samples", 1, "--shading", "flat", "--color", "#d03020")
SKY = ("--background", "#2060c0")


@pytest.fixture
def fake_ffmpeg(tmp_path_factory):
    """Gives an environment whose ffmpeg is a script."""

    def make(script):
        folder = tmp_path_factory.mktemp("bin")
        (folder / "ffmpeg").write_text(f"#!/bin/sh\n{script}\n")
        (folder / "ffmpeg").chmod(0o755)
        return {**os.environ, "PATH": f"{folder}:{os.environ['PATH']}"}

    return make


def lacking(ffmpeg, *names, first=""):
    """The script of an ffmpeg that was built without these encoders or filters."""
    return f"""{first}
        case "$*" in
            {"|".join(f"*{name}*" for name in names)}) echo Not built in >&2; exit 8;;
            *-encoders*) {ffmpeg} "$@" | grep -vE '^ V..... ({"|".join(names)}) '; exit;;
        esac
        exec {ffmpeg} "$@" """


def need_encoder(ffmpeg, name):
    if f" {name} " not in subprocess.check_output([ffmpeg, "-hide_banner", "-encoders"], text=True):
        pytest.skip(f"ffmpeg has no {name}")


@pytest.mark.usefixtures("ffmpeg")
@pytest.mark.parametrize(
    ("suffix", "codec", "size"), [("mp4", "h264", (66, 38)), ("WEBM", "vp9", (65, 37)), ("gif", "gif", (65, 37))]
)
def test_a_video_of_several_segments_has_every_frame_in_its_colours(orbray, pair, tmp_path, suffix, codec, size):
    flags = (*TURN, *SKY, "--size", "65x37", "--duration", 5.2, "--fps", 25)
    name = f"-a 'b' $(c) %s;é.{suffix}"
    orbray("render", pair, *flags, f"--output={name}")
    orbray("render", pair, *flags, "-o", "f%03d.png")
    stream, frames, truth = probe(tmp_path / name), decode(tmp_path / name)[:, :37, :65, :3], pictures(tmp_path)
    assert (stream["codec_name"], stream["width"], stream["height"]) == (codec, *size)
    assert len(frames) == 130 and float(stream["duration"]) == pytest.approx(5.2, abs=0.01)
    assert (
        np.abs(frames[:, :3, :3] - (0x20, 0x60, 0xC0)).mean() < 2
        and np.abs(frames[:, -1, -1] - (0x20, 0x60, 0xC0)).mean() < 2
    )
    errors = [np.abs((np.roll(frames, shift, 0) - truth) @ (0.21, 0.72, 0.07)).mean() for shift in (0, -1, 1)]
    assert errors[0] < 2 and errors[0] < min(errors[1:])
    if codec != "gif":
        assert (stream["pix_fmt"], stream["color_space"], stream["r_frame_rate"]) == ("yuv420p", "bt709", "25/1")
        assert (stream["color_primaries"], stream["color_transfer"]) == ("bt709", "iec61966-2-1")
    if codec == "h264":
        whole = (tmp_path / name).read_bytes()
        assert whole.index(b"moov") < whole.index(b"mdat")
    assert not list(tmp_path.glob(".*"))


@pytest.mark.usefixtures("ffmpeg")
@pytest.mark.parametrize(("suffix", "options"), [("webm", ("-c:v", "libvpx-vp9")), ("gif", ())])
def test_transparency_is_kept(orbray, pair, tmp_path, suffix, options):
    flags = (*TURN, "--size", "64x48", "--background", "transparent", "--duration", 0.2)
    orbray("render", pair, *flags, "-o", f"a.{suffix}")
    orbray("render", pair, *flags, "-o", "f%d.png")
    assert np.abs(decode(tmp_path / f"a.{suffix}", *options)[..., 3] - pictures(tmp_path)[..., 3]).mean() < 2


@pytest.mark.usefixtures("ffmpeg")
def test_a_movie_is_an_mp4_by_default(orbray, trajectory, tmp_path):
    orbray("render", trajectory, "--frames", "all", "--size", "32x24", "--fps", 29.97)
    stream = probe(tmp_path / "run.mp4")
    assert (stream["nb_read_frames"], stream["r_frame_rate"]) == ("8", "2997/100")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--turntable -o a.mp4 --background transparent", "no alpha"),
        ("--turntable -o a.mp4 --bit-depth 16", "8 bits"),
        ("--turntable -o a.gif --fps 60", "at most 50"),
        ("-o a.mp4", "--turntable"),
    ],
)
def test_what_a_video_cannot_be(orbray, pair, fake_ffmpeg, flags, cause):
    assert cause in orbray("render", pair, *flags.split(), status=2, env=fake_ffmpeg("")).stderr


def test_without_ffmpeg_only_sequences_are_made(orbray, pair, tmp_path):
    bare = {**os.environ, "PATH": str(tmp_path)}
    message = orbray("render", pair, "--turntable", "--samples", "1e9", "-o", "a.mp4", status=1, env=bare).stderr
    assert "needs ffmpeg" in message and os.listdir(tmp_path) == ["pair.npy"]
    orbray("render", pair, *TURN, "--size", "8x8", "--duration", 0.1, "-o", "f%d.png", env=bare)
    assert len(pictures(tmp_path)) == 3


@pytest.mark.parametrize(("ending", "said"), [("exit 3", "status 3"), ("kill -9 $$", "Killed")])
def test_an_unfit_ffmpeg_is_found_out_before_rendering(orbray, pair, tmp_path, fake_ffmpeg, ending, said):
    unfit = fake_ffmpeg(f"echo Unknown encoder libx264 >&2; {ending}")
    (tmp_path / "a.mp4").write_text("earlier")
    message = orbray("render", pair, "--turntable", "--samples", "1e9", "-o", "a.mp4", status=1, env=unfit).stderr
    assert "Unknown encoder libx264" in message and said in message
    assert sorted(os.listdir(tmp_path)) == ["a.mp4", "pair.npy"] and (tmp_path / "a.mp4").read_text() == "earlier"


@pytest.mark.parametrize(
    ("suffix", "fatal"), [("mp4", "start_number 60"), ("webm", "start_number 120"), ("gif", "paletteuse")]
)
def test_a_video_whose_encoder_died_is_resumed_to_the_same_bytes(
    orbray, pair, tmp_path, ffmpeg, fake_ffmpeg, suffix, fatal
):
    flags = ("render", pair, *TURN, "--size", "32x24", "--duration", 4.5)
    dying = fake_ffmpeg(f'case "$*" in *"{fatal}"*) echo No space left >&2; exit 1;; esac; exec {ffmpeg} "$@"')
    message = orbray(*flags, "-o", f"a.{suffix}", status=1, env=dying).stderr
    assert "No space left" in message and "--resume" in message and not (tmp_path / f"a.{suffix}").exists()
    assert '"frames_resumed": 0' not in orbray(*flags, "-o", f"a.{suffix}", "--resume", "--stats", "-").stdout
    orbray(*flags, "-o", f"b.{suffix}", "--threads", 1)
    assert (tmp_path / f"a.{suffix}").read_bytes() == (tmp_path / f"b.{suffix}").read_bytes()
    assert not list(tmp_path.glob(".*"))


@pytest.mark.parametrize(
    ("suffix", "missing", "taken", "codec"),
    [
        ("mp4", ["libx264"], "libopenh264", "h264"),
        ("mp4", ["libx264", "libopenh264"], "mpeg4", "mpeg4"),
        ("webm", ["libvpx-vp9"], "libsvtav1", "av1"),
        ("webm", ["libvpx-vp9", "libsvtav1"], "libaom-av1", "av1"),
    ],
)
def test_another_encoder_gives_the_colours_and_the_quality_of_the_usual_one(
    orbray, tmp_path, ffmpeg, fake_ffmpeg, suffix, missing, taken, codec
):
    need_encoder(ffmpeg, taken)
    flags = (
        "fractal",
        "--center",
        "-0.7436,0.1318",
        "--zoom",
        2,
        "--size",
        "128x96",
        "--samples",
        4,
        "--duration",
        2.1,
    )
    orbray(*flags, "-o", "f%02d.png")
    truth, without = pictures(tmp_path), fake_ffmpeg(lacking(ffmpeg, *missing))

    def psnr(name):
        frames = decode(tmp_path / name)[..., :3]
        assert np.abs((frames - truth).mean(axis=(0, 1, 2))).max() < 2
        return 10 * np.log10(255**2 / (((frames - truth) @ (0.2126, 0.7152, 0.0722)) ** 2).mean())

    for crf in 14, 30:
        orbray(*flags, "--crf", crf, "-o", f"a.{suffix}")
        said = orbray(*flags, "--crf", crf, "-o", f"b.{suffix}", env=without).stderr
        assert f"encoded by {taken}" in said and f"{missing[0]} is missing" in said and said.count("\n") == 1
        assert psnr(f"b.{suffix}") == pytest.approx(psnr(f"a.{suffix}"), abs=3)
    stream = probe(tmp_path / f"b.{suffix}")
    assert (stream["codec_name"], stream["color_space"], stream["color_transfer"]) == (codec, "bt709", "iec61966-2-1")


def test_an_encoder_that_is_listed_but_does_not_work_is_passed_over(orbray, pair, tmp_path, ffmpeg, fake_ffmpeg):
    stubs = fake_ffmpeg(f'case "$*" in *lib*264*) echo No such library >&2; exit 1;; esac; exec {ffmpeg} "$@"')
    said = orbray("render", pair, *TURN, "--size", "32x24", "--duration", 0.1, "-o", "a.mp4", env=stubs).stderr
    assert "No such library" in said and probe(tmp_path / "a.mp4")["codec_name"] == "mpeg4"


@pytest.mark.parametrize("suffix", ["mp4", "webm"])
def test_an_old_ffmpeg_does_without_newer_filters(orbray, pair, tmp_path, ffmpeg, fake_ffmpeg, suffix):
    flags = ("render", pair, *TURN, "--size", "33x25", "--duration", 0.1)
    old = fake_ffmpeg(lacking(ffmpeg, "setparams", "fillborders", "row-mt"))
    assert orbray(*flags, "-o", f"a.{suffix}", env=old).stderr == orbray(*flags, "-o", f"b.{suffix}").stderr
    assert np.abs(decode(tmp_path / f"a.{suffix}") - decode(tmp_path / f"b.{suffix}")).mean() < 1


@pytest.mark.parametrize(
    ("flags", "missing"),
    [
        ("-o a.mp4", ["libx264", "libopenh264", "mpeg4"]),
        ("-o a.webm", ["libvpx-vp9", "libsvtav1", "libaom-av1"]),
        ("-o a.webm --background transparent", ["libvpx-vp9"]),
        ("-o a.gif", ["ffv1"]),
    ],
)
def test_missing_encoders_are_named_before_rendering(orbray, pair, tmp_path, ffmpeg, fake_ffmpeg, flags, missing):
    without = fake_ffmpeg(lacking(ffmpeg, *missing))
    message = orbray("render", pair, "--turntable", "--samples", "1e9", *flags.split(), status=1, env=without).stderr
    assert all(f"{name} is missing" in message for name in missing) and os.listdir(tmp_path) == ["pair.npy"]


def dying_at(frame):
    return f'case "$*" in *"start_number {frame} "*) exit 1;; esac'


def test_a_resumed_video_keeps_its_encoder(orbray, pair, tmp_path, ffmpeg, fake_ffmpeg):
    flags = ("render", pair, *TURN, "--size", "32x24", "--duration", 4.5, "--threads", 1)
    orbray(
        *flags, "-o", "a.mp4", status=1, env=fake_ffmpeg(lacking(ffmpeg, "libx264", "libopenh264", first=dying_at(60)))
    )
    refusal = orbray(*flags, "-o", "a.mp4", "--resume", status=1, env=fake_ffmpeg(lacking(ffmpeg, "mpeg4"))).stderr
    assert "mpeg4 is missing" in refusal and "earlier run" in refusal
    newer = fake_ffmpeg(f'{ffmpeg} "$@" | sed "s/^#extradata 0: */&1/"')
    assert "another version" in orbray(*flags, "-o", "a.mp4", "--resume", status=1, env=newer).stderr
    assert '"frames_resumed": 0' not in orbray(*flags, "-o", "a.mp4", "--resume", "--stats", "-").stdout
    orbray(*flags, "-o", "b.mp4", env=fake_ffmpeg(lacking(ffmpeg, "libx264", "libopenh264")))
    assert (tmp_path / "a.mp4").read_bytes() == (tmp_path / "b.mp4").read_bytes()


def test_frames_that_are_not_encoded_yet_suit_any_encoder(orbray, pair, tmp_path, ffmpeg, fake_ffmpeg):
    flags = ("render", pair, *TURN, "--size", "32x24", "--duration", 1)
    orbray(
        *flags, "-o", "a.mp4", status=1, env=fake_ffmpeg(lacking(ffmpeg, "libx264", "libopenh264", first=dying_at(0)))
    )
    assert '"frames_resumed": 0' not in orbray(*flags, "-o", "a.mp4", "--resume", "--stats", "-").stdout
    orbray(*flags, "-o", "b.mp4")
    assert (tmp_path / "a.mp4").read_bytes() == (tmp_path / "b.mp4").read_bytes()


def test_ranks_take_the_encoder_of_rank_0(orbray, mpirun, pair, tmp_path, ffmpeg, fake_ffmpeg, monkeypatch):  # noqa: F811
    flags = ("render", pair, *TURN, "--size", "32x24", "--duration", 9, "--device", "cpu")

    def lacking_on(rank, *names):
        return fake_ffmpeg(
            lacking(ffmpeg, *names, first=f'[ "${{OMPI_COMM_WORLD_RANK:-0}}" = {rank} ] || exec {ffmpeg} "$@"')
        )

    monkeypatch.setenv("PATH", lacking_on(0, "libx264", "libopenh264")["PATH"])
    assert mpirun(2, *flags, "-o", "a.mp4").stderr.count("encoded by mpeg4") == 1
    orbray(*flags, "-o", "b.mp4")
    assert (tmp_path / "a.mp4").read_bytes() == (tmp_path / "b.mp4").read_bytes()
    monkeypatch.setenv("PATH", lacking_on(1, "libx264", "libopenh264")["PATH"])
    message = mpirun(2, *flags, "-o", "c.mp4", status=1).stderr
    assert "rank 1" in message and "264 is missing" in message and not (tmp_path / "c.mp4").exists()
