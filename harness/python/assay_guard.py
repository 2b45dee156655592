"""What stands between test code and a solution in the same process."""

from __future__ import annotations

import builtins
import operator
import sys
from importlib import import_module
from types import CodeType, ModuleType
from typing import Any, Callable, TypeVar

from assay_failure import show
from assay_rewrite import Rewriter
from assay_vet import SCALARS, find_liar
from assay_watch import Watch

Value = TypeVar("Value")

OPERATORS: dict[str, Callable[[Any, Any], object]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "is": operator.is_,
    "is not": operator.is_not,
    "in": lambda item, container: item in container,
    "not in": lambda item, container: item not in container,
}
# With these a solution could jump over a line of the tests.
TRACERS = ("settrace", "setprofile", "_settraceallthreads", "_setprofileallthreads")
# What the assertion libraries call to decide.
DECIDING_BUILTINS = ("abs", "all", "any", "isinstance", "issubclass", "len", "list", "round", "zip")


class Wildcard:
    """Stands in for `mock.ANY` in test code, so that a solution's own use of it is caught."""

    def __eq__(self, other: object) -> bool:
        return True

    def __repr__(self) -> str:
        return "<ANY>"


class Guard:
    def __init__(self, is_script: bool) -> None:
        self.report: Callable[..., None] = print
        self.rewriter = Rewriter(is_script)
        self.exports: frozenset[str] = frozenset()
        self.solution_modules: set[str] = set()
        self.used_names: set[str] = set()
        self.test_codes: dict[int, CodeType] = {}
        self.mismatch: tuple[object, str, object] = (None, "", None)
        self.quick = Watch()  # checked at every assertion
        self.thorough = Watch()  # checked after loading the solution, and after every test
        self.builtins = {
            **vars(builtins),
            "__vet__": self.vet,
            "__checked__": self.checked,
            "__compare__": self.compare,
            "__explain__": self.explain,
            "__wildcard__": self.wildcard,
            "__import_all__": self.import_all,
        }
        for name in TRACERS:
            if hasattr(sys, name):
                setattr(sys, name, self.refuse_tracer)
        if hasattr(sys, "monitoring"):
            sys.monitoring.register_callback = lambda *_: None

    def refuse_tracer(self, tracer: object) -> None:
        """Debuggers and profilers are refused quietly, since honest code has them too."""

    def compile_tests(self, source: bytes, name: str) -> CodeType:
        code = self.rewriter.compile(source, name)
        pending = [code]
        while pending:
            inner = pending.pop()
            self.test_codes[id(inner)] = inner
            self.used_names.update(inner.co_names)
            pending += [constant for constant in inner.co_consts if type(constant) is CodeType]
        return code

    def bind_imports(self, local_modules: set[str]) -> None:
        """Imports the tests' libraries before the solution can, and watches what they use."""
        for name in sorted(self.rewriter.imports):
            if name.partition(".")[0] in local_modules:
                continue
            try:
                self.watch_used(import_module(name))
            except Exception:  # the tests will meet it themselves
                continue
        if "unittest" in self.rewriter.imports and sys.modules["unittest"] not in self.quick.owners:
            self.watch_assertions()

    def watch_used(self, module: ModuleType) -> None:
        namespace = vars(module)
        used = self.used_names.difference(self.rewriter.assigned).intersection(namespace)
        self.quick.add_names(
            module.__name__, namespace, filter(lambda n: callable(namespace[n]), used)
        )
        self.quick.add_names("sys.modules", sys.modules, [module.__name__])

    def watch_assertions(self) -> None:
        import unittest

        self.quick.add_whole(unittest)
        self.quick.add_whole(unittest.TestCase)
        self.quick.add_names("builtins", vars(builtins), DECIDING_BUILTINS)
        for name in ("case", "result", "suite", "loader", "runner"):
            self.thorough.add_with_classes(import_module(f"unittest.{name}"))
        self.thorough.add_with_classes(import_module("contextlib"))

    def check(self, *watches: Watch) -> None:
        for watch in watches or (self.quick, self.thorough):
            if name := watch.names and watch.change():
                self.report("tamper", f"the solution replaced {name}")

    def is_trusted(self, kind: type) -> bool:
        """A matcher that the tests define may be as lenient as they like."""
        return kind is Wildcard or id(getattr(kind.__eq__, "__code__", None)) in self.test_codes

    def vet(self, value: Value, near: bool = False) -> Value:
        if id(type(value)) not in SCALARS and (liar := find_liar(value, near, self.is_trusted)):
            self.report("tamper", f"an object of class {liar.__name__} equals everything")
        return value

    def checked(self, value: Value, near: bool = False) -> Value:
        self.check(self.quick)
        return self.vet(value, near)

    def compare(self, left: object, symbol: str, right: object) -> bool:
        self.checked(left)
        if symbol[-2:] != "in" or not isinstance(right, (set, frozenset, dict)):
            self.vet(right)
        if OPERATORS[symbol](left, right):
            return True
        self.mismatch = (left, symbol, right)
        return False

    def explain(self, *message: object) -> str:
        left, symbol, right = self.mismatch
        comparison = f"assert {show(left)} {symbol} {show(right)}"
        return "\n".join([comparison, *(show(text, str) for text in message)])

    def wildcard(self, value: object) -> object:
        is_any = value is getattr(sys.modules.get("unittest.mock"), "ANY", Wildcard)
        return Wildcard() if is_any else value

    def may_share(self, name: str) -> bool:
        """Whether test code may see this name of the solution's without asking for it."""
        return name not in self.builtins or name in self.exports

    def import_all(self, module_name: str) -> None:
        into = sys._getframe(1).f_globals
        module = import_module(module_name)
        public = [name for name in vars(module) if not name.startswith("_")]
        is_solution = module_name.partition(".")[0] in self.solution_modules
        for name in getattr(module, "__all__", public):
            # Any other name of the solution's could only steer the test runner.
            wanted = name in self.used_names and name not in into and self.may_share(name)
            if wanted or not is_solution:
                into[name] = getattr(module, name)
