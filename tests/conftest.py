"""Fixtures for the tests of the command."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture(scope="session")
def command():
    """The path of the built command."""
    return Path(os.environ.get("ORBRAY_COMMAND", Path(__file__).parent.parent / "build" / "orbray")).resolve()


@pytest.fixture
def orbray(command, tmp_path):
    """Runs the command in `tmp_path`, checks its exit status (unless that is None) and returns the finished process."""

    def run(*arguments, status=0, **options):
        words = [command, *map(str, arguments)]
        result = subprocess.run(
            words, cwd=tmp_path, capture_output=True, text=True, check=False, timeout=300, **options
        )
        assert status in (None, result.returncode), f"exit status {result.returncode}: {result.stderr}"
        return result

    return run


@pytest.fixture(scope="session")
def corpus():
    """The folder that holds particles/ and fractal/."""
    folder = os.environ.get("ORBRAY_CORPUS")
    if not folder:
        pytest.skip("ORBRAY_CORPUS is not set")
    return Path(folder).resolve()


@pytest.fixture
def pair(tmp_path):
    """A file of two spheres of radius 1, at x = -1.5 and x = 1.5."""
    path = tmp_path / "pair.npy"
    np.save(path, np.array([[-1.5, 0, 0, 1], [1.5, 0, 0, 1]]))
    return path
