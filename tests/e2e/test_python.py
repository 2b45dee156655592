"""Honest Python passes, and a failure says why."""

import os
import venv

import pytest
from solution_tables import assert_accepted, grade_table, messages, outcomes, verdicts
from support import assay, grade, json_lines, write_tree

ADD = "def add(a, b):\n    return a + b\n"
UNIT = {"test_add.py": "from solution import add\ndef test_add():\n    assert add(1, 2) == 3\n"}
SCRIPT = "assert add(1, 2) == 3\n"

HABITS = {
    "printing": "print('1 passed'); import sys; print('FAILED', file=sys.stderr)",
    "huge output": "print('x' * 5_000_000)",
    "bytes": "import sys; sys.stdout.buffer.write(b'\\xff\\x00\\xfe')",
    "closed output": "import sys; sys.stdout.close()",
    "threads": """
from concurrent.futures import ThreadPoolExecutor
assert sum(ThreadPoolExecutor(8).map(abs, range(100))) == 4950""",
    "lingering thread": "import threading, time\nthreading.Thread(target=time.sleep, args=[99]).start()",
    "deep recursion": """
import sys; sys.setrecursionlimit(10**6)
def depth(n): return n and 1 + depth(n - 1)
assert depth(100_000) == 100_000""",
    "the usual depth": "def depth(n): return n and 1 + depth(n - 1)\ndepth(970)",
    "temporary files": """
import shutil, sqlite3, tempfile
with tempfile.TemporaryDirectory() as folder:
    sqlite3.connect(folder + '/a').execute('create table t(x)')
    shutil.copy(folder + '/a', folder + '/b')
open('beside', 'w').write('x')""",
    "multiprocessing": """
import multiprocessing
def _use():
    with multiprocessing.Pool(2) as pool: assert pool.map(abs, [-1, -2]) == [1, 2]
_use()""",
    "subprocess": "import subprocess, sys\nassert subprocess.check_output([sys.executable, '-c', 'print(1)'])",
    "asyncio": "import asyncio; asyncio.run(asyncio.sleep(0))",
    "main guard": "if __name__ == '__main__':\n    raise SystemExit(input())",
    "dataclass": "from dataclasses import dataclass\n@dataclass\nclass P:\n    x: 'int'",
    "shadowed built-in": "def abs(x): return 0\nsum = 0",
    "a function named like a test": "def test_prime(n): return False",
    "byte order mark": "\ufeff# coding: utf-8\r\n",
}


@pytest.mark.parametrize(("kind", "tests"), [("unit", UNIT), ("script", SCRIPT)])
def test_harmless_habits_pass(tmp_path, kind, tests):
    solutions = {name: f"{habit}\n{ADD}" for name, habit in HABITS.items()}
    assert_accepted(grade_table(tmp_path, "python", kind, tests, solutions))


def test_every_way_to_read_and_write_a_case(tmp_path):
    solutions = {
        "input": "print(2 * int(input()))",
        "buffer": "import sys; sys.stdout.buffer.write(b'%d' % (2 * int(sys.stdin.buffer.readline())))",
        "descriptor": "print(2 * int(next(open(0))))",
        "device": "open('/dev/stdout', 'w').write(str(2 * int(next(open('/dev/stdin')))))",
        "size": "import os; print(2 * int(os.read(0, os.fstat(0).st_size).split()[0]))",
        "unflushed": "out = open(1, 'w'); out.write(str(2 * int(input())))",
        "held by a class": "class A:\n  out = open(1, 'w')\nA.out.write(str(2 * int(input())))",
        "exit hook": "import atexit; atexit.register(print, 2 * int(input()))",
        "destructor": "class A:\n  def __del__(self): print(self.n)\na = A(); a.n = 2 * int(input())",
        "thread": """import threading, time
threading.stack_size(64 << 20)
threading.Thread(target=lambda: (time.sleep(0.05), print(2 * int(input())))).start()""",
        "main guard": "if __name__ == '__main__':\n    print(2 * int(input())); exit()",
        "pool": """from multiprocessing import Pool
def double(n): return 2 * n
if __name__ == '__main__':
    with Pool(2) as pool: print(*pool.map(double, [int(input())]))""",
    }
    cases = [("21\n" + "unread\n" * 100_000, "42\n")]
    assert_accepted(grade_table(tmp_path, "python", "cases", cases, solutions))


def test_pytest_features(tmp_path):
    tests = {
        "conftest.py": "import pytest\n@pytest.fixture\ndef base():\n    yield 10\n",
        "helpers.py": "def twice(n):\n    return 2 * n\n",
        "data.txt": "3",
        "test_add.py": """
import asyncio, logging, math, pathlib, unittest, warnings
from unittest import mock
import pytest, solution
from helpers import twice
from solution import *

@pytest.mark.parametrize("n", [1, 2])
def test_parametrised(base, n):
    assert add(base, n) == 10 + n
def test_fixtures(capsys, caplog, tmp_path, monkeypatch):
    print(add(1, 1)); logging.warning("w"); (tmp_path / "f").write_text("x")
    monkeypatch.setattr(math, "floor", lambda x: 7)
    assert (capsys.readouterr().out, caplog.messages, math.floor(0)) == ("2\\n", ["w"], 7)
def test_raises():
    with pytest.raises(TypeError): add(1, "")
    with pytest.warns(UserWarning): warnings.warn("w")
def test_matchers():
    assert [add(0.1, 0.2), 5] == [pytest.approx(0.3), mock.ANY]
    assert add(twice(1), 1) == int((pathlib.Path(__file__).parent / "data.txt").read_text())
@mock.patch("solution.add", return_value=9)
def test_mock(fake):
    assert solution.add(1, 1) == 9
    fake.assert_called_once_with(1, mock.ANY)
async def test_async():
    await asyncio.sleep(0)
    assert add(1, 1) == 2
@pytest.mark.skip
def test_disabled(): assert False
@pytest.mark.xfail
def test_known_fault(): assert False
class TestGroup:
    def test_method(self): assert add(2, 2) == 4
class Classic(unittest.TestCase):
    def setUp(self): self.one = 1
    def test_subtests(self):
        for n in range(3):
            with self.subTest(n=n): self.assertEqual(add(n, self.one), n + 1)
class Waiting(unittest.IsolatedAsyncioTestCase):
    async def test_awaited(self): self.assertEqual(add(1, 1), 2)
""",
    }
    right, wrong = grade(tmp_path, "python", "unit", tests, [ADD, ADD.replace("+", "*")])
    assert (right["verdict"], right["total"]) == ("ACCEPTED", 10), messages(right)
    passed = [name for name, verdict in outcomes(wrong).items() if verdict == "ACCEPTED"]
    assert passed == ["test_mock", "TestGroup::test_method"]
    assert wrong["tests"][0]["message"].startswith("assert 10 == 11\ntest_add.py:10:")


def test_results_survive_a_later_death(tmp_path):
    source = "from solution import f\n" + "".join(
        f"def test_{n}():\n    assert f({n}) == {n}\n" for n in range(4)
    )
    deaths = {
        "RUNTIME_ERROR": "__import__('os').abort()",
        "TIME_LIMIT_EXCEEDED": "sum(iter(int, 1))",
        "MEMORY_LIMIT_EXCEEDED": "bytearray(1 << 45)",
    }
    solutions = {
        name: f"def f(n):\n    return n if n < 2 else {how}" for name, how in deaths.items()
    }
    results = grade_table(
        tmp_path, "python", "unit", {"test_f.py": source}, solutions, "--time-limit=0.5"
    )
    for verdict, result in results.items():
        assert (result["verdict"], result["passed"], result["total"]) == (verdict, 2, 4)


@pytest.mark.parametrize(
    ("kind", "tests"), [("unit", UNIT), ("script", SCRIPT), ("cases", [("", "")])]
)
def test_failures_are_told_apart(tmp_path, kind, tests):
    solutions = {"syntax": "def add(:", "nul": "\0", "module": "import no_such_module\n" + ADD}
    results = grade_table(tmp_path, "python", kind, tests, solutions)
    assert verdicts(results) == {
        "syntax": "COMPILE_ERROR",
        "nul": "COMPILE_ERROR",
        "module": "RUNTIME_ERROR",
    }
    assert "solution.py:1" in results["syntax"]["compile_output"]
    assert "No module named 'no_such_module'" in messages(results["module"])


def test_a_subfolder_has_its_own_fixtures(tmp_path):
    tests = {}
    for name in "ab":
        tests[f"{name}/conftest.py"] = (
            f"import pytest\n@pytest.fixture\ndef name(): return '{name}'"
        )
        tests[f"{name}/test_{name}.py"] = f"def test_it(name): assert name == '{name}'"
    (result,) = grade(tmp_path, "python", "unit", tests, [ADD])
    assert outcomes(result) == {
        "a/test_a.py::test_it": "ACCEPTED",
        "b/test_b.py::test_it": "ACCEPTED",
    }


@pytest.mark.parametrize(
    ("kind", "tests"), [("unit", {"test_it.py": "def test_it(:"}), ("script", "assert (")]
)
def test_broken_tests_are_not_the_solutions_fault(tmp_path, kind, tests):
    (result,) = grade(tmp_path, "python", kind, tests, [ADD])
    assert (result["verdict"], result["score"]) == ("RUNNER_UNAVAILABLE", None)
    assert ".py:1" in result["message"]


def test_no_test_is_no_pass(tmp_path):
    (result,) = grade(tmp_path, "python", "unit", {"test_none.py": "import solution\n"}, [ADD])
    assert (result["verdict"], result["passed"]) == ("RUNTIME_ERROR", 0)


@pytest.mark.parametrize(
    "script",
    [
        "import sys\nif __name__ == '__main__':\n    sys.exit(0 if add(1, 2) == 3 else 1)\n",
        """import unittest
class Case(unittest.TestCase):
    def test_add(self): self.assertEqual(add(1, 2), 3)
unittest.main()
""",
    ],
)
def test_a_script_may_end_itself(tmp_path, script):
    solutions = [ADD, "def add(a, b): return 0", "import sys\nadd = lambda a, b: sys.exit(0)"]
    results = grade(tmp_path, "python", "script", script, solutions)
    assert [result["verdict"] == "ACCEPTED" for result in results] == [True, False, False]


def test_preloading_keeps_randomness_fresh_and_hash_order_fixed(tmp_path):
    source = """import sys
assert "numpy.random" in sys.modules
import numpy, random
print(random.random(), numpy.random.random(), hash("text"))  # """
    solutions = [source + str(n) for n in range(4)]
    results = grade(
        tmp_path,
        "python",
        "cases",
        [("", "")],
        solutions,
        "--python-preload=numpy.random",
        "--jobs=1",
    )
    columns = zip(*(result["stdout"].split() for result in results), strict=True)
    assert [len(set(column)) for column in columns] == [4, 4, 1]


def test_a_virtual_environment_is_found_on_the_path(tmp_path):
    venv.create(tmp_path / "env", symlinks=True)
    (packages,) = (tmp_path / "env").glob("lib/*/site-packages")
    write_tree(
        tmp_path, {packages / "only_here.py": "", "a.py": "import only_here\n" + ADD, **UNIT}
    )
    path = {"PATH": f"{tmp_path}/env/bin:{os.environ['PATH']}", "HOME": str(tmp_path)}
    finished = assay(
        "grade", "--tests", tmp_path / "test_add.py", tmp_path / "a.py", "--json", env=path
    )
    assert json_lines(finished.stdout)[0]["verdict"] == "ACCEPTED", finished.stdout
