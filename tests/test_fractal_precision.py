"""The automatic number type passes the check against MPFR, in views near where each type gives out."""

import cmath
import json
import random

import numpy as np
import pytest

ROUNDOFFS = {"float": 2.0**-24, "double": 2.0**-53}


def count(z, c):
    """Of an orbit that leaves soon; 0 for the others."""
    for n in range(400):
        if abs(z) > 2:
            return n
        z = z * z + c
    return 0


def boundary_point(choose, height, julia=None):
    """Closes in on the longest of a few orbits, until a view of that height holds the boundary."""
    point, side = 0, 4
    while side > height:
        near = [point + side * complex(choose.random() - 0.5, choose.random() - 0.5) for _ in range(12)]
        point = max([point, *near], key=lambda p: count(0, p) if julia is None else count(p, julia))
        side /= 3
    return point


def text(point):
    return f"{point.real!r},{point.imag!r}"


@pytest.fixture
def check(orbray):
    def run(*flags):
        words = ("--samples=1", "--device=cpu", "--stats=-", "-o", "a.ppm")
        stats = json.loads(orbray("fractal", *flags, *words).stdout)
        assert stats["verify"]["agree"] > stats["verify"]["pixels"] / 10
        return stats["precision"], stats["verify"]["wrong"]

    return run


@pytest.mark.parametrize("kind", ["mandelbrot", "julia", "critical"])
@pytest.mark.parametrize("limiting", ROUNDOFFS)
def test_no_pixel_is_wrong_near_the_end_of_a_type(check, kind, limiting):
    choose = random.Random(kind + limiting)
    types = set()
    for octave in range(10, 19):
        rows = choose.choice([18, 36, 90])
        height = rows * ROUNDOFFS[limiting] * 2 ** (octave + choose.random())
        julia = None if kind == "mandelbrot" else boundary_point(choose, 0.01)
        if kind == "critical":
            height, centre = height**0.5, choose.choice([0j, cmath.sqrt(-julia)])
        else:
            centre = complex(boundary_point(choose, height, julia))
        flags = [f"--center={text(centre)}", f"--zoom={4 / height}", f"--size={2 * rows}x{rows}", "--verify=600"]
        precision, wrong = check(*flags, "--iterations=20000", *([] if julia is None else [f"--julia={text(julia)}"]))
        assert wrong == 0, flags
        types.add(precision)
    assert kind != "mandelbrot" or len(types) == 2


def test_the_check_finds_what_float_gets_wrong(check):
    view = ["--center=-0.743643887,0.131825904", "--zoom=300", "--iterations=30000", "--size=160x90", "--verify=1000"]
    assert check(*view) == ("double", 0)
    assert check(*view, "--precision=float")[1] > 0


def test_the_whole_set_stays_in_float(check):
    assert check("--verify=1000") == ("float", 0)


def test_the_errors_of_many_skips_do_not_add_up(check):
    """In this spiral delta takes thousands of steps to outgrow the skips."""
    view = ["--center=-0.5730245104507561971,0.4962451982771334258", "--zoom=2e12", "--size=4400x4"]
    assert check(*view, "--precision=deep", "--iterations=65536", "--verify=300") == ("deep", 0)


def test_the_first_skip_suits_a_wide_picture(check):
    view = [
        "--center=0.3674801792373001974,0.09503268487396662745",
        "--zoom=4.4e12",
        "--size=18000x5",
        "--iterations=16384",
    ]
    assert check(*view, "--verify=2000") == ("deep", 0)


@pytest.mark.parametrize(
    "motion",
    [
        "--julia=0,1 --center=0,0 --zoom-from=1e5 --zoom=3e7",
        "--center=-0.743643887,0.131825904 --zoom-from=20 --zoom=320",
    ],
)
def test_the_frames_of_a_movie_have_the_counts_of_perturbation(orbray, tmp_path, motion):
    def counts(*flags):
        words = "--size=96x54 --samples=1 --iterations=300 --duration=1 --fps=12 --device=cpu -o f%d.ppm"
        orbray("fractal", *motion.split(), *words.split(), "--raw=count=c%d.npy", *flags)
        return np.array([np.load(tmp_path / f"c{frame}.npy") for frame in range(12)])

    assert (counts() != counts("--precision=deep")).mean() < 2e-4
