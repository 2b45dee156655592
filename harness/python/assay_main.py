"""Starts the Python harness: assay_main.py KIND LIBRARY_PATH PRELOAD.

Everything up to `await_box` runs once, in the fork parent, before any job exists.
"""

from __future__ import annotations

import builtins
import gc
import os
import sys
from importlib.machinery import SourceFileLoader
from types import ModuleType

FOLDER = os.path.dirname(__file__)
SHARED = ["assay_channel", "assay_processes", "assay_warm", "assay_failure"]
GUARDED = [
    *SHARED,
    "assay_watch",
    "assay_vet",
    "assay_comparisons",
    "assay_rewrite",
    "assay_private",
    "assay_guard",
]
HIGHLIGHTER = [
    f"pygments{part}"
    for part in (
        "",
        ".formatters",
        ".formatters.terminal",
        ".lexer",
        ".lexers",
        ".lexers.diff",
        ".lexers.python",
    )
]
MODULES = {
    "cases": [*SHARED, "assay_cases"],
    "script": [*GUARDED, "assay_script"],
    "unit": [*GUARDED, "assay_importer", "assay_evidence", "assay_unit"],
}


def load(names: list[str]) -> ModuleType:
    """Loads the harness with built-ins of its own, and leaves no way to import it again."""
    own_builtins = dict(vars(builtins))
    for name in names:
        module = sys.modules[name] = ModuleType(name)
        vars(module)["__builtins__"] = own_builtins
        SourceFileLoader(name, f"{FOLDER}/{name}.py").exec_module(module)
    for name in names:
        del sys.modules[name]
    return module


def import_pytest() -> None:
    """Without the syntax highlighter, which takes a fifth of the time and has nothing to colour."""

    class Absent(ModuleType):
        def __getattr__(self, name: str) -> type:
            if name.startswith("__"):
                raise AttributeError(name)
            return object

    absent = [name for name in HIGHLIGHTER if "pygments" not in sys.modules]
    sys.modules.update((name, Absent(name)) for name in absent)
    __import__("pytest")
    for name in absent:
        del sys.modules[name]


def main() -> None:
    gc.disable()  # start-up makes no garbage to speak of
    kind, library_path, preload = sys.argv[1:]
    sys.path[:] = [entry for entry in sys.path if entry != FOLDER]
    sys.path += [entry for entry in library_path.split(":") if entry and entry not in sys.path]
    for name in filter(None, preload.split(",")):
        __import__(name)
    if kind == "unit":
        import_pytest()
    load(MODULES[kind]).main()


main()
