"""Runs the solution as `python3 solution.py` would."""

from __future__ import annotations

import atexit
import builtins
import gc
import os
import sys
from _io import _IOBase
from contextlib import suppress
from types import CodeType, ModuleType

from assay_channel import (
    OUT_OF_MEMORY,
    RECORD_FD,
    begin,
    encode,
    flush_output,
    leave,
    read_parcel,
    send,
)
from assay_failure import compile_source
from assay_warm import await_box, discount_own_frames, preload_common_modules


def status_of(error: BaseException) -> int:
    if isinstance(error, SystemExit):
        if error.code is None or isinstance(error.code, int):
            return (error.code or 0) & 0xFF
        print(error.code, file=sys.stderr)
        return 1
    solution_frames = error.__traceback__ and error.__traceback__.tb_next
    sys.excepthook(type(error), error.with_traceback(solution_frames), solution_frames)
    return OUT_OF_MEMORY if isinstance(error, MemoryError) else 1


def execute(code: CodeType) -> int:
    module = sys.modules["__main__"] = ModuleType("__main__")
    vars(module).update(__file__=code.co_filename, __builtins__=builtins)
    try:
        exec(code, vars(module))
    except BaseException as error:
        return status_of(error)
    return 0


def flush_files() -> None:
    for value in gc.get_objects():
        if isinstance(value, _IOBase):
            with suppress(Exception):
                value.flush()


def wind_down(source: bytes) -> None:
    """The parts of the interpreter's shutdown that can still print, without the costly rest."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    flush_output()
    # The collector may close a file before the buffer in front of it.
    if b"open" in source or b"io." in source:
        flush_files()
    sys.modules.pop("__main__", None)
    gc.collect()


def main() -> None:
    preload_common_modules()
    discount_own_frames()
    await_box()
    parcel, arguments = read_parcel()
    begin()
    name = parcel["entry"].decode()
    code = compile_source(parcel["solution"], name)
    if isinstance(code, str):
        send(encode("syntax", code) + b"\n")
        leave()
    os.close(RECORD_FD)
    sys.argv = [name, *arguments]
    sys.path.insert(0, os.path.dirname(f"{os.getcwd()}/{name}"))
    status = execute(code)
    try:
        wind_down(parcel["solution"])
    finally:
        leave(status)
