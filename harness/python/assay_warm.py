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
    adapt_multiprocessing()
    serve = confinement(library, has_preloads=bool(sys.argv[-1])) if library else None
    gc.freeze()  # so that no collection in a box copies the parent's pages
    gc.enable()
    if serve:
        serve()
    else:
        send(b"ready\n")


def confinement(library: str, has_preloads: bool) -> Callable[[], None]:
    import _random
    import ctypes
    import random

    serve = ctypes.PyDLL(library).assay_confine_serve
    serve.restype = None
    seed, generator = _random.Random.seed, random._inst

    def fork_plainly() -> None:
        """This process has one thread and holds no lock. Python's own steps after a fork would find
        nothing else to do, and copy a hundred pages in finding that out."""
        serve()
        seed(generator)

    def fork_with_hooks() -> None:
        ctypes.pythonapi.PyOS_BeforeFork()
        serve()
        ctypes.pythonapi.PyOS_AfterFork_Child()
        for name in SEEDED_MODULES:
            if name in sys.modules:
                sys.modules[name].seed()

    return fork_with_hooks if has_preloads else fork_plainly


def discount_own_frames() -> None:
    """Gives the solution the recursion depth that it would have without a harness."""
    depth, frame = 1, sys._getframe()
    while frame.f_back:
        depth, frame = depth + 1, frame.f_back
    sys.setrecursionlimit(sys.getrecursionlimit() + depth)


def preload_common_modules() -> None:
    for name in COMMON_MODULES:
        __import__(name)
