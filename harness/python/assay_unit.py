"""Runs unit tests with pytest, forking after it has configured itself."""

from __future__ import annotations

import os
import sys
from fnmatch import fnmatch
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import pytest
from _pytest.skipping import evaluate_skip_marks, evaluate_xfail_marks

from assay_channel import Parcel, read_parcel, unit_reporter
from assay_evidence import Evidence
from assay_failure import compile_source, describe
from assay_guard import Guard
from assay_importer import Importer, module_name
from assay_warm import await_box, discount_own_frames, preload_common_modules

UNUSED_PLUGINS = (
    "cacheprovider doctest faulthandler freeze_support pastebin setuponly setupplan stepwise "
    "terminal terminalprogress threadexception unraisableexception"
)
OPTIONS = [
    *("--assert=plain", "--capture=no", "--noconftest", "-c", os.devnull),
    *(f"-pno:{name}" for name in UNUSED_PLUGINS.split()),
]
DECIDING_MODULES = ("outcomes", "python_api", "raises", "recwarn", "approx")
STEERING_MODULES = ("python", "reports", "runner", "skipping", "unittest", "mark.structures")
REHEARSAL: Parcel = {
    "entry": b"rehearsed.py",
    "solution": b"",
    "modules": b"",
    "tests/test_rehearsal.py": b"""
import pytest, unittest
@pytest.fixture
def one(): yield 1
@pytest.mark.parametrize("number, text", [(1, "a")])
def test_function(one, number, text):
    with pytest.raises(ValueError, match="literal"): int("x")
    assert [one] == pytest.approx([number])
class Case(unittest.TestCase):
    def test_method(self):
        with self.subTest(): self.assertEqual([1], [1])
""",
}


class TestModule(pytest.Module):
    """A test file that is not on the file system."""

    def _getobj(self) -> ModuleType:
        module = import_module(module_name(self.nodeid))
        self.config.pluginmanager.consider_module(module)
        return module


def tests_in(parcel: Parcel) -> dict[str, bytes]:
    return {name[6:]: text for name, text in parcel.items() if name.startswith("tests/")}


def choose_test_files(paths: list[str]) -> list[str]:
    candidates = [path for path in paths if Path(path).name not in ("conftest.py", "__init__.py")]
    patterns = ("test_*.py", "*_test.py")
    usual = [path for path in candidates if any(fnmatch(Path(path).name, p) for p in patterns)]
    return usual or candidates


def register_everywhere(conftest: ModuleType, plugins: Any) -> None:
    """pytest would confine it to a folder that it has not collected, going by its file's name."""
    file = vars(conftest).pop("__file__")
    plugins.register(conftest, f"shared {conftest.__name__}")
    conftest.__file__ = file


def lend_fixtures(conftest: ModuleType, module: ModuleType) -> None:
    """There are no folders to collect, so a subfolder's fixtures go to each module beneath it."""
    for name, value in vars(conftest).items():
        if hasattr(value, "_pytestfixturefunction") or hasattr(value, "_fixture_function_marker"):
            vars(module).setdefault(name, value)


def is_disabled(item: Any) -> bool:
    """Only the tests' own source can have marked them by now."""
    flags = ("__unittest_skip__", "__unittest_expecting_failure__")
    return bool(
        evaluate_skip_marks(item)
        or evaluate_xfail_marks(item)
        or any(getattr(owner, flag, False) for owner in (item.cls, item.obj) for flag in flags)
    )


class Suite:
    """One job's tests in a pytest session."""

    def __init__(self, guard: Guard) -> None:
        self.guard, self.evidence = guard, Evidence(guard)

    def pytest_pycollect_makeitem(self, name: str, obj: object) -> list[Any] | None:
        """A function or class of the solution's is no test, whatever it is called."""
        if name in self.guard.rewriter.defined:
            return None
        loaded = filter(None, map(sys.modules.get, self.guard.solution_modules))
        return [] if any(vars(module).get(name, self) is obj for module in loaded) else None

    def gather(self, node: Any) -> list[Any]:
        if isinstance(node, pytest.Item):
            return [node]
        return [item for child in node.collect() for item in self.gather(child)]

    def collect(self, session: Any, paths: list[str]) -> list[Any]:
        files, local = choose_test_files(paths), {}
        for path in sorted(
            (Path(p) for p in paths if Path(p).name == "conftest.py"), key=lambda p: len(p.parts)
        ):
            conftest = import_module(module_name(str(path)))
            if all(path.parent in Path(file).parents for file in files):
                register_everywhere(conftest, session.config.pluginmanager)
            else:
                local[path.parent] = conftest
        items = []
        for file in files:
            node = TestModule.from_parent(session, path=Path.cwd() / file, nodeid=file)
            for folder in filter(local.__contains__, Path(file).parents):
                lend_fixtures(local[folder], node.obj)
            items += self.gather(node)
        session.config.hook.pytest_collection_modifyitems(
            session=session, config=session.config, items=items
        )
        return [item for item in items if not is_disabled(item)]

    def load(self, session: Any, parcel: Parcel, codes: dict[str, CodeType]) -> list[Any]:
        guard, entry = self.guard, parcel["entry"].decode()
        guard.solution_modules.update(filter(None, parcel["modules"].decode().split("/")))
        tests = tests_in(parcel)
        self.evidence.sources = {entry: parcel["solution"], **tests}
        solution = compile_source(parcel["solution"], entry)
        if isinstance(solution, str):
            guard.report("syntax", solution)
            return []
        private = choose_test_files(list(tests)) + [p for p in tests if p.endswith("conftest.py")]
        importer = Importer(guard, solution, codes, private)
        importer.install()
        items = self.collect(session, list(tests))
        guard.check()
        for module in importer.test_modules:
            guard.thorough.add_with_classes(module, frozen=False)
        return items

    def run(self, session: Any, parcel: Parcel, codes: dict[str, CodeType]) -> None:
        try:
            items = session.items = self.load(session, parcel, codes)
        except BaseException as error:
            self.guard.report("broken", describe(error, self.evidence.sources))
            return
        names = name_tests(items)
        self.guard.report("plan", *names)
        for item, following, name in zip(items, [*items[1:], None], names):
            self.evidence.run_test(item, following, name)


def name_tests(items: list[Any]) -> list[str]:
    """Leaves the file out where there is only one, and numbers names that repeat."""
    one_file = len({item.path for item in items}) == 1
    names: dict[str, None] = {}
    for item in items:
        name = (item.nodeid.partition("::")[2] if one_file else item.nodeid)[:500]
        names[f"{name} ({len(names) + 1})" if name in names else name] = None
    return list(names)


class Harness(Suite):
    def rehearse(self, session: Any) -> None:
        """Fills pytest's caches and lazy imports once, in the fork parent."""
        finders, path = list(sys.meta_path), list(sys.path)
        self.guard.report = lambda *_: None
        self.run(session, REHEARSAL, self.guard.prepare(tests_in(REHEARSAL), None)[0])
        sys.meta_path[:], sys.path[:] = finders, path
        del sys.modules["test_rehearsal"]
        self.guard = self.evidence.guard = Guard(is_script=False)

    def watch_pytest(self) -> None:
        self.guard.watch_assertions()
        self.guard.quick.add_code(pytest)
        self.guard.thorough.add_frozen(pytest.mark)
        watches = [(self.guard.quick, DECIDING_MODULES), (self.guard.thorough, STEERING_MODULES)]
        for watch, names in watches:
            for module in filter(None, (sys.modules.get(f"_pytest.{name}") for name in names)):
                watch.add_with_classes(module, frozen=True)

    def pytest_collection(self, session: Any) -> None:
        self.evidence.observe_subtests()
        self.rehearse(session)
        self.watch_pytest()
        discount_own_frames()
        await_box()
        parcel, _ = read_parcel()
        self.guard.report = unit_reporter(parcel, lambda data: sha256(data).hexdigest())
        self.run(session, parcel, self.guard.begin(tests_in(parcel), parcel))
        self.guard.report("done")


def main() -> None:
    preload_common_modules()
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    harness = Harness(Guard(is_script=False))
    pytest.main([*OPTIONS, "--rootdir", os.getcwd()], plugins=[harness, harness.evidence])
