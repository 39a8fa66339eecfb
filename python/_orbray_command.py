"""Starts the command that lies in the package. It stands outside, since importing the package takes NumPy's time."""

import os
import signal
import sys


def main() -> None:
    # Python ignores these, and the command would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(os.path.join(os.path.dirname(__file__), "orbray", "bin", "orbray"), sys.argv)
