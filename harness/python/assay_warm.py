"""Turns the interpreter into a fork parent."""

from __future__ import annotations

import gc
import os
import sys
from typing import Callable

from assay_channel import send
from assay_processes import adapt_multiprocessing

# Each makes every fork a little dearer, so only those that many solutions import.
COMMON_MODULES = ("bisect", "collections", "copy", "heapq", "math", "random", "re", "string")
# Generators that a fork would copy, and that Python itself does not seed again.
SEEDED_MODULES = ("numpy.random", "torch")


def await_box() -> None:
    """Returns in a confined process that is about to be given a job."""
    library = os.environ.pop("ASSAY_CONFINE_LIBRARY", None)
    os.environ.pop("LD_BIND_NOW", None)
    serve = confinement(library) if library else None
    adapt_multiprocessing()
    gc.freeze()  # so that no collection in a box copies the parent's pages
    gc.enable()
    if not serve:
        send(b"ready\n")
        return
    serve()
    for name in SEEDED_MODULES:
        if name in sys.modules:
            sys.modules[name].seed()


def confinement(library: str) -> Callable[[], None]:
    import ctypes

    before, after = ctypes.pythonapi.PyOS_BeforeFork, ctypes.pythonapi.PyOS_AfterFork_Child
    serve = ctypes.PyDLL(library).assay_confine_serve

    def fork_boxes() -> None:
        before()
        serve()
        after()

    return fork_boxes


def discount_own_frames() -> None:
    """Gives the solution the recursion depth that it would have without a harness."""
    depth, frame = 1, sys._getframe()
    while frame.f_back:
        depth, frame = depth + 1, frame.f_back
    sys.setrecursionlimit(sys.getrecursionlimit() + depth)


def preload_common_modules() -> None:
    for name in COMMON_MODULES:
        __import__(name)
