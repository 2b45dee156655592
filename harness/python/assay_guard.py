"""What stands between test code and a solution in the same process."""

from __future__ import annotations

import builtins
import marshal
import sys
from binascii import a2b_base64, b2a_base64
from importlib import import_module
from types import CodeType, ModuleType
from typing import Callable, Container, Iterator

from assay_channel import Parcel, begin, encode, leave, send
from assay_comparisons import Comparisons
from assay_failure import compile_source
from assay_private import SOLUTION_MODULES
from assay_rewrite import Rewriter
from assay_watch import Watch

# With these a solution could jump over a line of the tests.
TRACERS = ("settrace", "setprofile", "_settraceallthreads", "_setprofileallthreads")
# What the assertion libraries call to decide.
DECIDING_BUILTINS = ("abs", "all", "any", "isinstance", "issubclass", "len", "list", "round", "zip")
UNITTEST_MODULES = (
    "unittest.case",
    "unittest.result",
    "unittest.suite",
    "unittest.loader",
    "unittest.runner",
    "contextlib",
)
PATCHING_NAMES = frozenset({"patch", "setattr", "setitem", "delattr", "delitem"})
# Names through which `from solution import *` could steer the test runner.
STEERING_PREFIXES = ("_", "pytest", "setup_", "teardown_", "setUp", "tearDown", "load_tests")
NEUTRAL_PREFIXES = ("assert", "pytest", "raises", "approx")
MOST_NAMES_OF_A_SMALL_MODULE = 100


def walk(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if type(constant) is CodeType:
            yield from walk(constant)


def strings_in(constants: tuple[object, ...]) -> Iterator[str]:
    for constant in constants:
        if type(constant) is str:
            yield constant
            yield constant.rpartition(".")[2]
        elif type(constant) is tuple:
            yield from strings_in(constant)


def switch_off_tracing() -> None:
    """Quietly, since honest code has debuggers and profilers too."""
    for name in TRACERS:
        if hasattr(sys, name):
            setattr(sys, name, lambda _: None)
    if hasattr(sys, "monitoring"):
        sys.monitoring.register_callback = lambda *_: None


class Guard:
    def __init__(self, is_script: bool) -> None:
        self.report: Callable[..., None] = print
        self.rewriter = Rewriter(is_script)
        self.exports: set[str] = set()
        self.solution_modules = SOLUTION_MODULES
        self.used_names: set[str] = set()
        self.excused: set[str] = set()  # names that the tests themselves may replace
        self.test_codes: dict[int, CodeType] = {}
        self.quick = Watch()  # checked at assertions
        self.thorough = Watch()  # checked after loading the solution, and after every test
        self.comparisons = Comparisons(
            lambda: self.check_watch(self.quick, self.excused),
            self.accuse,
            lambda code: id(code) in self.test_codes,
        )
        self.builtins = {
            **vars(builtins),
            **self.comparisons.hooks(),
            "__import_all__": self.import_all,
        }
        switch_off_tracing()

    def accuse(self, deed: str) -> None:
        self.report("tamper", deed)

    def prepare(
        self, sources: dict[str, bytes], memo: bytes | None
    ) -> tuple[dict[str, CodeType], bytes]:
        """The tests' code, and a memo that saves the next run of the same tests from compiling."""
        rewriter = self.rewriter
        notes = (self.used_names, self.excused, self.exports, rewriter.imports, rewriter.defined)
        if memo:
            codes, *noted = marshal.loads(a2b_base64(memo))
            for names, more in zip(notes, noted):
                names.update(more)
        else:
            codes = {name: self.compile_tests(text, name) for name, text in sources.items()}
        self.test_codes.update((id(part), part) for code in codes.values() for part in walk(code))
        return codes, b"" if memo else b2a_base64(marshal.dumps((codes, *notes)), newline=False)

    def begin(self, sources: dict[str, bytes], parcel: Parcel) -> dict[str, CodeType]:
        """Says that the run has begun, having looked at nothing of the solution's."""
        try:
            codes, memo = self.prepare(sources, parcel.get("memo"))
        except (SyntaxError, ValueError):
            faults = (compile_source(text, name) for name, text in sources.items())
            send(encode("invalid", "\n".join(f for f in faults if isinstance(f, str))) + b"\n")
            leave()
        begin(memo)
        self.exports.update(parcel["exports"].decode().split())
        return codes

    def compile_tests(self, source: bytes, name: str) -> CodeType:
        code = self.rewriter.compile(source, name)
        inner = list(walk(code))
        names = {name for part in inner for name in part.co_names}
        self.used_names |= names
        self.excused |= self.rewriter.assigned
        if not PATCHING_NAMES.isdisjoint(names):
            self.excused.update(text for part in inner for text in strings_in(part.co_consts))
        for part in [code] if self.rewriter.is_script else inner:
            self.find_subjects(part)
        return code

    def find_subjects(self, code: CodeType) -> None:
        """A test that uses only built-ins must be about the solution's own version of one."""
        is_test = self.rewriter.is_script or code.co_name.startswith("test")
        if not is_test or code.co_varnames[: code.co_argcount] not in ((), ("self",)):
            return
        if all(
            name in self.builtins or name.startswith(NEUTRAL_PREFIXES) for name in code.co_names
        ):
            self.exports.update(name for name in code.co_names if not name.startswith("_"))

    def used_in(self, namespace: Container[str]) -> list[str]:
        """Going through the namespace instead would copy each page that holds one of its names."""
        return [name for name in self.used_names if name in namespace]

    def bind_imports(self, local_modules: set[str]) -> None:
        """Imports the tests' libraries before the solution can, and watches what they use."""
        self.quick.add_names("builtins", self.builtins, self.used_in(self.builtins))
        for name in sorted(self.rewriter.imports):
            if name.partition(".")[0] in local_modules:
                continue
            try:
                module = import_module(name)
            except Exception:  # the tests will meet it themselves
                continue
            self.watch_library(module)
        if "unittest" in self.rewriter.imports:
            self.watch_assertions()

    def watch_library(self, module: ModuleType) -> None:
        namespace = vars(module)
        used = [name for name in self.used_in(namespace) if callable(namespace[name])]
        self.quick.add_names(module.__name__, namespace, used)
        self.quick.add_names("sys.modules", sys.modules, [module.__name__])
        if module.__name__ in ("pytest", "unittest"):
            return
        for name in list(namespace) if len(namespace) < MOST_NAMES_OF_A_SMALL_MODULE else used:
            if isinstance(namespace[name], type) and namespace[name].__module__ != "builtins":
                self.thorough.add_code(namespace[name])

    def watch_assertions(self) -> None:
        import unittest

        if id(unittest) in self.quick.owners:
            return
        self.quick.add_code(unittest)
        self.quick.add_frozen(unittest.TestCase)
        self.quick.add_names("builtins", vars(builtins), DECIDING_BUILTINS)
        for name in UNITTEST_MODULES:
            self.thorough.add_with_classes(import_module(name), frozen=True)

    def check_watch(self, watch: Watch, excused: Container[str]) -> None:
        if name := watch.change(excused):
            self.accuse(f"the solution changed {name}")

    def check(self) -> None:
        self.comparisons.assertions = 0
        self.check_watch(self.quick, self.excused)
        self.check_watch(self.thorough, self.excused)

    def may_share(self, name: str) -> bool:
        """Whether test code may see this name of the solution's without asking for it."""
        return name not in self.builtins or name in self.exports

    def import_all(self, module_name: str) -> None:
        into = sys._getframe(1).f_globals
        module = import_module(module_name)
        public = [name for name in vars(module) if not name.startswith("_")]
        is_solution = module_name.partition(".")[0] in self.solution_modules
        for name in getattr(module, "__all__", public):
            steers = name.startswith(STEERING_PREFIXES) and name not in self.exports
            if not is_solution or (into.get(name) is None and self.may_share(name) and not steers):
                into[name] = getattr(module, name)
