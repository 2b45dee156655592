"""Keeps a solution from importing the tests to read or change their tables."""

from __future__ import annotations

from sys import _getframe
from types import FrameType, FunctionType, ModuleType
from typing import Any

SOLUTION_MODULES: set[str] = set()


def solution_is_asking() -> bool:
    """Whether solution code is nearer on the stack than test code is."""
    frame: FrameType | None = _getframe(2)
    while frame and "__assertion__" not in frame.f_builtins:
        module = str(frame.f_globals.get("__name__")).partition(".")[0]
        if module in SOLUTION_MODULES or frame.f_code.co_filename[:-3] in SOLUTION_MODULES:
            return True
        frame = frame.f_back
    return False


def is_public(name: str, value: object) -> bool:
    """What pickle and inspect need, when a test hands the solution one of its helpers."""
    if name.startswith("__"):
        return name != "__builtins__" and name != "__loader__" and name != "__spec__"
    return isinstance(value, (type, FunctionType)) and not name.lower().startswith("test")


class PrivateModule(ModuleType):
    def __getattribute__(self, name: str) -> Any:
        value = super().__getattribute__(name)
        if not solution_is_asking():
            return value
        if name == "__dict__":
            return {key: item for key, item in value.items() if is_public(key, item)}
        if not is_public(name, value):
            raise AttributeError(f"a solution cannot read {name} from its tests")
        return value

    def __setattr__(self, name: str, value: object) -> None:
        if solution_is_asking():
            raise AttributeError(f"a solution cannot set {name} in its tests")
        super().__setattr__(name, value)
