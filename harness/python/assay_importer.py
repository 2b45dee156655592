"""Imports the tests from memory, and the solution under the guard's eye."""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec
from operator import is_
from types import CodeType, ModuleType

from assay_guard import Guard
from assay_private import PrivateModule


def module_name(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


class Importer:
    """Comes first in sys.meta_path. The solution's other files come last in sys.path, where they
    can shadow nothing."""

    def __init__(
        self, guard: Guard, solution: CodeType, tests: dict[str, CodeType], private: list[str]
    ) -> None:
        self.guard, self.solution, self.private = guard, solution, private
        self.codes = {module_name(solution.co_filename): solution}
        self.codes.update((module_name(path), code) for path, code in tests.items())
        self.packages = {
            name.rsplit(".", cut)[0] for name in self.codes for cut in range(1, name.count(".") + 1)
        }
        # pytest lets a test import its neighbours by their bare names.
        for path, code in tests.items():
            self.codes.setdefault(module_name(os.path.basename(path)), code)
        self.test_modules: list[ModuleType] = []

    def install(self) -> None:
        self.guard.bind_imports(self.guard.solution_modules | set(self.codes) | self.packages)
        for name in self.codes:
            sys.modules.pop(name, None)
        sys.meta_path.insert(0, self)
        sys.path.append(os.getcwd())

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name not in self.codes and name not in self.packages:
            return None
        spec = ModuleSpec(name, self)  # type: ignore[arg-type]
        if name in self.packages:
            spec.submodule_search_locations = [os.path.abspath(name.replace(".", "/"))]
        return spec

    def create_module(self, spec: ModuleSpec) -> ModuleType | None:
        code = self.codes.get(spec.name)
        return PrivateModule(spec.name) if code and code.co_filename in self.private else None

    def exec_module(self, module: ModuleType) -> None:
        code = self.codes.get(module.__name__)
        if not code:
            return
        module.__file__ = os.path.abspath(code.co_filename)
        if code is self.solution:
            self.exec_solution(module)
            return
        vars(module)["__builtins__"] = self.guard.builtins
        self.test_modules.append(module)
        exec(code, vars(module))

    def exec_solution(self, module: ModuleType) -> None:
        before = [(vars(test), dict(vars(test))) for test in self.test_modules]
        vars(module)["__builtins__"] = sys.modules["builtins"]
        exec(self.solution, vars(module))
        self.guard.check()
        for now, then in before:
            if len(now) != len(then) or not all(map(is_, now.values(), then.values())):
                self.guard.accuse(f"the solution changed the module {then['__name__']}")
