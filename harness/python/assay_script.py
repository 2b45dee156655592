"""Runs the solution as a module, and then the script that checks it."""

from __future__ import annotations

import builtins
import io
import os
import sys
from types import CodeType, ModuleType
from typing import Any

from assay_channel import Parcel, read_parcel, script_reporter
from assay_failure import compile_source, describe
from assay_guard import Guard
from assay_private import PrivateModule
from assay_warm import await_box, discount_own_frames, preload_common_modules

SCRIPT_NAME = "script.py"
# A script may rely on the prompt's import of these, which the solution could rebind.
BORROWED_MODULES = frozenset({"math", "cmath", "operator"})
REHEARSED_SOLUTION = b"""
from typing import List
def total(numbers: List[float], name: str = "") -> float:
    return sum(sorted(n for n in numbers if n > 0)) if len(name.split()) < 9 else -1
"""
REHEARSED_SCRIPT = b"""
import math
def check(candidate):
    assert [candidate([1.0, -2.0], "a"), {"b": (2, None)}] == [1, {"b": (2, None)}], "message"
    assert abs(candidate([0.5]) - 0.5) < 1e-6 and math.isclose(candidate([1]), 1)
check(total)
"""


class ScriptEnded(BaseException):
    """The script itself, not the solution, asked to exit with success."""


def exit_script(status: object = None) -> None:
    if status not in (None, 0):
        raise AssertionError(f"the script exited with {status!r}")
    raise ScriptEnded


def run_unittest(*arguments: Any, **options: Any) -> None:
    import unittest

    result = unittest.main(*arguments, **{**options, "exit": False}).result
    for test, report in result.failures + result.errors:
        raise AssertionError(f"{test}: {report.strip().splitlines()[-1]}")
    if result.skipped or not result.testsRun or not result.wasSuccessful():
        raise AssertionError("not every test ran and passed")


def script_module(solution: ModuleType, guard: Guard) -> ModuleType:
    """The script sees the solution's names that it uses, as if it followed in the same file."""
    module = PrivateModule("__main__")
    offered, shared = vars(solution), vars(module)
    for name in set(guard.used_in(offered)).difference(shared):
        if name in BORROWED_MODULES and name not in guard.exports:
            shared[name] = sys.modules[name]
        elif guard.may_share(name):
            shared[name] = offered[name]
    shared["__builtins__"] = guard.builtins
    return module


def run(solution_code: CodeType, script_code: CodeType, guard: Guard) -> None:
    name = os.path.splitext(solution_code.co_filename)[0]
    guard.solution_modules.add(name)
    guard.rewriter.imports |= BORROWED_MODULES & guard.used_names
    guard.bind_imports({name})
    sys.path.append(os.getcwd())
    solution = sys.modules[name] = ModuleType(name)
    vars(solution).update(__file__=solution_code.co_filename, __builtins__=builtins)
    exec(solution_code, vars(solution))
    guard.check()
    script = sys.modules["__main__"] = script_module(solution, guard)
    guard.quick.add_code(script, but=vars(script))
    guard.excused |= guard.rewriter.defined
    try:  # noqa: SIM105 (the solution could patch contextlib.suppress)
        exec(script_code, vars(script))
    except ScriptEnded:
        pass
    guard.check()


def grade(parcel: Parcel, guard: Guard) -> None:
    report = guard.report = script_reporter(parcel)
    script_code = guard.begin({SCRIPT_NAME: parcel["script"]}, parcel)[SCRIPT_NAME]
    entry = parcel["entry"].decode()
    sources = {entry: parcel["solution"], SCRIPT_NAME: parcel["script"]}
    solution_code = compile_source(sources[entry], entry)
    if isinstance(solution_code, str):
        return report("syntax", solution_code)
    try:
        run(solution_code, script_code, guard)
    except BaseException as error:
        report("fail" if isinstance(error, AssertionError) else "error", describe(error, sources))
    report("pass")


def rehearse() -> None:
    """Running code specialises it and fills caches, which each fork would otherwise repeat."""
    path, own_module = list(sys.path), sys.modules["__main__"]
    memo = b""
    for _ in range(20):
        guard = Guard(is_script=True)
        codes, memo = guard.prepare({SCRIPT_NAME: REHEARSED_SCRIPT}, memo)
        solution = compile(REHEARSED_SOLUTION, "rehearsed.py", "exec", dont_inherit=True)
        run(solution, codes[SCRIPT_NAME], guard)
    sys.path[:], sys.modules["__main__"] = path, own_module
    del sys.modules["rehearsed"]
    guard.solution_modules.clear()


def main() -> None:
    preload_common_modules()
    discount_own_frames()
    rehearse()
    guard = Guard(is_script=True)
    guard.builtins.update(__exit_script__=exit_script, __run_unittest__=run_unittest)
    # A script has no input. Reading it is an error, as under human-eval.
    sys.stdin = io.TextIOWrapper(io.BufferedWriter(io.BytesIO()))
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    await_box()
    parcel, arguments = read_parcel()
    sys.argv = [SCRIPT_NAME, *arguments]
    grade(parcel, guard)
