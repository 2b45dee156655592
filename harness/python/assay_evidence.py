"""A pytest plugin that reports a pass only for a test whose body it saw return."""

from __future__ import annotations

import unittest
from contextlib import contextmanager
from importlib import import_module
from inspect import iscoroutinefunction
from types import AsyncGeneratorType, CoroutineType, GeneratorType
from typing import Any, Callable, Iterator

import pytest

from assay_failure import describe
from assay_guard import Guard

FAILURES = (AssertionError, pytest.fail.Exception, pytest.skip.Exception, unittest.SkipTest)


class Evidence:
    def __init__(self, guard: Guard) -> None:
        self.guard = guard
        self.sources: dict[str, bytes] = {}
        self.returned = False
        self.failure: tuple[str, str] | None = None

    def note(self, error: BaseException) -> None:
        word = "fail" if isinstance(error, FAILURES) else "error"
        if isinstance(error, pytest.FixtureLookupError):
            error = LookupError(f"there is no fixture named {error.argname}")
        self.failure = self.failure or (word, describe(error, self.sources))

    @contextmanager
    def noting(self) -> Iterator[None]:
        """Sees an exception before the test runner can take it for a skip, or swallow it."""
        try:
            yield
        except BaseException as error:
            self.note(error)
            raise

    def observe_subtests(self) -> None:
        original = unittest.TestCase.subTest

        @contextmanager
        def sub_test(case: unittest.TestCase, *arguments: Any, **named: Any) -> Iterator[None]:
            with original(case, *arguments, **named), self.noting():
                yield

        unittest.TestCase.subTest = sub_test  # type: ignore[method-assign, assignment]

    def observed(self, body: Callable[..., Any], awaited_by_runner: bool) -> Callable[..., Any]:
        async def run_async(*arguments: Any, **named: Any) -> None:
            with self.noting():
                await body(*arguments, **named)
                self.returned = True

        async def await_result(result: CoroutineType[Any, Any, Any]) -> None:
            await result
            self.returned = True

        def run(*arguments: Any, **named: Any) -> None:
            with self.noting():
                result = body(*arguments, **named)
                if type(result) is CoroutineType:
                    import_module("asyncio").run(await_result(result))
                else:
                    self.returned = type(result) not in (GeneratorType, AsyncGeneratorType)

        return run_async if awaited_by_runner and iscoroutinefunction(body) else run

    def run_test(self, item: Any, following: Any, name: str) -> None:
        self.returned, self.failure = False, None
        try:
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
        except BaseException as error:
            self.note(error)
        self.guard.check()
        if self.failure:
            self.guard.report(self.failure[0], name, self.failure[1])
        elif self.returned:
            self.guard.report("pass", name)
        else:
            self.guard.report("fail", name, "the test did not run to its end")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_call(self, item: Any) -> None:
        plugins = item.config.pluginmanager
        has_loop = plugins.hasplugin("pytest_asyncio.plugin") or plugins.hasplugin("pytest_asyncio")
        instance = item.instance  # pytest 7 finds it through the body, which is about to be wrapped
        is_classic = isinstance(instance, unittest.TestCase)
        item.obj = self.observed(item.obj, has_loop or is_classic)
        if is_classic:
            setattr(instance, item.name, item.obj)

    def pytest_runtest_makereport(self, item: Any, call: Any) -> pytest.TestReport:
        """Stands in for pytest's own report, whose traceback is slow and would go unread."""
        if call.excinfo:
            self.note(call.excinfo.value)
        outcome: Any = "failed" if call.excinfo else "passed"
        return pytest.TestReport(item.nodeid, ("", None, ""), {}, outcome, None, call.when)
