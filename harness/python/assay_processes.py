"""Makes multiprocessing work alike on every Python version and in every sandbox tier."""

from __future__ import annotations

import os
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any


def use_unnamed_semaphores() -> None:
    """Without namespaces, /dev/shm is the host's, and closed. Forks can share memory without it."""
    import ctypes
    import mmap

    native: Any = import_module("_multiprocessing")
    original, kept = native.SemLock, []

    class SemLock:
        SEM_VALUE_MAX = original.SEM_VALUE_MAX

        def __new__(cls, kind: int, value: int, most: int, name: str, unlink: bool) -> Any:
            kept.append(mmap.mmap(-1, mmap.PAGESIZE))
            address = ctypes.addressof(ctypes.c_char.from_buffer(kept[-1]))
            ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), 1, value)
            return original._rebuild(address, kind, most, None)

    native.SemLock = SemLock
    import_module("multiprocessing.heap").Arena._dir_candidates = []


def adapt(multiprocessing: ModuleType) -> None:
    """Another start method would import the tests again, and they are not on the file system."""
    default = multiprocessing.context._default_context
    default._default_context = multiprocessing.get_context("fork")
    if not os.path.islink("/dev/shm"):
        use_unnamed_semaphores()


class AdaptOnImport:
    """Most solutions never import it, and loading it ahead would make every fork dearer."""

    @staticmethod
    def find_spec(name: str, path: Any, target: object = None) -> ModuleSpec | None:
        spec: Any = PathFinder.find_spec(name, path) if name == "multiprocessing" else None
        if spec:
            load = spec.loader.exec_module

            def load_and_adapt(module: ModuleType) -> None:
                load(module)
                adapt(module)

            spec.loader.exec_module = load_and_adapt
        return spec  # type: ignore[no-any-return]


def adapt_multiprocessing() -> None:
    if "multiprocessing" in sys.modules:
        adapt(sys.modules["multiprocessing"])
    else:
        sys.meta_path.insert(0, AdaptOnImport)
