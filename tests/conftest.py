"""Fixtures for the tests of the command."""

import os
import subprocess
from pathlib import Path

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
        result = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, check=False, timeout=300, **options)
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
