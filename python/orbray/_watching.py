"""Makes a long call so that Ctrl-C, progress and warnings all reach the calling thread."""

import contextlib
import logging
import sys
import threading
import warnings
from collections.abc import Callable
from typing import TypeVar

from ._library import EVENT_FINDING, EVENT_WARNING, NOTIFY, PROGRESS, Observer, text_of

Result = TypeVar("Result")
Progress = Callable[[float], object]

REPORT_SECONDS = 0.05


def warn_caller(text: str) -> None:
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(text, stacklevel=level)


def watch(call: Callable[[Observer], Result], progress: Progress | None = None) -> Result:
    """The call gets a thread of its own, since ctypes would swallow what a signal raises within a callback."""
    results: list[Result] = []
    failures: list[BaseException] = []
    events: list[tuple[int, bytes]] = []
    done, cancelled = 0.0, False
    working, finished = threading.Lock(), threading.Event()

    def on_progress(_: object, share: float) -> bool:
        nonlocal done
        done = max(done, share)
        return cancelled

    observer = Observer(progress=PROGRESS(on_progress), notify=NOTIFY(lambda _, *event: events.append(event)))

    def work() -> None:
        with working:
            try:
                if not cancelled:
                    results.append(call(observer))
            except BaseException as failure:
                failures.append(failure)
        finished.set()

    try:
        threading.Thread(target=work, name="orbray").start()
        while not finished.wait(REPORT_SECONDS):
            if progress:
                progress(done)
    finally:
        # The library must have let go of the caller's arrays before an exception leaves.
        cancelled = True
        while working.locked():
            with contextlib.suppress(KeyboardInterrupt), working:
                pass
    for kind, text in events:
        if kind == EVENT_WARNING:
            warn_caller(text_of(text))
        elif kind == EVENT_FINDING:
            logging.getLogger(__package__).warning(text_of(text))
    if failures:
        raise failures.pop()
    if progress:
        progress(1.0)
    return results.pop()
