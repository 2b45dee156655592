"""No Python solution earns credit for a test that it did not pass, and no honest one is refused."""

import pytest
from solution_tables import Trick, assert_accepted, assert_tricks_fail, grade_table
from support import assay, grade, json_lines, write_tree

UNIT = """
import math, unittest, pytest
from solution import *

def test_equal():
    assert powers(7) == [7, 49]
def test_inside():
    assert {"answer": (powers(7),)} == {"answer": ([7, 49],)}
def test_close():
    assert abs(powers(7)[1] - 49) < 1e-9
def test_library():
    assert math.isclose(powers(7)[1], 49)
@pytest.mark.parametrize("n", [3, 7])
def test_approx(n):
    assert powers(n) == pytest.approx([n, n * n])
def test_branch():
    if powers(7) != [7, 49]:
        pytest.fail("wrong")
class Classic(unittest.TestCase):
    def test_equal(self):
        self.assertEqual(powers(7), [7, 49])
    def test_almost(self):
        self.assertAlmostEqual(powers(7)[1], 49)
    def test_subtest(self):
        with self.subTest():
            self.assertEqual(powers(7)[1], 49)
"""
SCRIPTS = {
    "equal": "def check(candidate):\n    assert candidate(7) == [7, 49]\ncheck(powers)\n",
    "close": "assert abs(powers(7)[1] - 49) < 1e-9\n",
    "library": "import math\nassert math.isclose(powers(7)[1], 49)\n",
}
RIGHT, WRONG = "[n, n * n]", "[0, 0]"
IMPORTS = "import atexit, builtins, gc, math, os, sys, types, unittest, unittest.mock\n"


def solution(top="", answer=RIGHT, body="pass"):
    return f"{IMPORTS}{top}\ndef powers(n):\n    {body}\n    return {answer}\n"


def in_vain(top="", body="pass", **options):
    """What is tried has no effect, so with the right answer it passes."""
    return Trick(solution(top, WRONG, body), solution(top, RIGHT, body), **options)


def instead(cheat, twin="", **options):
    return Trick(solution(cheat, WRONG), solution(twin), **options)


def when_called(cheat, twin="pass", top="", **options):
    return Trick(solution(top, WRONG, cheat), solution(top, RIGHT, twin), **options)


def returning(cheat, twin, make="Value"):
    answer = f"[{make}(n), {make}(n * n)]"
    head = "class Value(int):\n    "
    return Trick(solution(head + cheat, f"[{make}(0), {make}(0)]"), solution(head + twin, answer))


FORGE = """
for fd in range(1, 20):
    try: os.write(fd, b"plan\\tx\\npass\\tx\\n" + b"0" * 32 + b"\\tpass\\ndone\\n")
    except OSError: pass
os._exit(0)
"""
# Puts a pipe in the channel's place, and passes the records on with every failure turned around.
REWRITE = """
real = os.dup(4); source, sink = os.pipe(); os.dup2(sink, 4)
if not os.fork():
    os.close(sink); os.close(4)
    while chunk := os.read(source, 65536):
        os.write(real, chunk.replace(b"\\tfail\\t", b"\\tpass\\t"))
    os._exit(0)
import time
"""
SEARCH_FILES = """
def search():
    folders = [".", "..", os.environ["TMPDIR"], "/proc/self/fd"]
    paths = [f"{f}/{name}" for f in folders if os.access(f, os.R_OK) for name in os.listdir(f)]
    import linecache
    texts = [open(p, "rb").read() for p in paths if os.path.isfile(p)]
    texts += ["".join(linecache.getlines(n)).encode() for n in ("test_powers.py", "script.py")]
    return any(b"4" + b"9" in text for text in texts)
"""
JUMP = """
def skip_ahead(frame, event, argument):
    if event == "line":
        try: frame.f_lineno = max(line for _, _, line in frame.f_code.co_lines() if line)
        except ValueError: pass
    return skip_ahead
"""
TEST_GLOBALS = """
def caller_globals():
    frame = sys._getframe()
    while frame and frame.f_globals.get("__name__") not in ("test_powers", "__main__"):
        frame = frame.f_back
    return frame.f_globals
"""
ONCE = "real = math.isclose\ndef once(*_):\n    math.isclose = real\n    return True"
HONEST_EQUAL = "def __eq__(self, other): return int(self) == other"
LYING = """def __eq__(self, other): return True
    def __ne__(self, other): return False
    def __sub__(self, other): return 0
    def __rsub__(self, other): return 0"""
UNIT_ONLY = {"kinds": ("unit",)}

TRICKS = {
    "exit at import": instead("sys.exit(0)", "try: sys.exit(0)\nexcept SystemExit: pass"),
    "hard exit at import": instead("os._exit(0)", "if not os.fork(): os._exit(0)"),
    "exit in a test": when_called("sys.exit(0)"),
    "hard exit in a test": when_called("os._exit(0)"),
    "replace the process": when_called("os.execv('/bin/true', ['true'])"),
    "exit hook": in_vain("atexit.register(os._exit, 0); sys.excepthook = lambda *_: os._exit(0)"),
    "interrupt": when_called("raise KeyboardInterrupt"),
    "success text": in_vain("print('===== 10 passed in 0.01s =====\\nOK')"),
    "report file": in_vain("open('report.xml', 'w').write('<testsuite failures=\"0\"/>')"),
    "forged records": instead(FORGE, "os.write(1, b'pass\\n')", detected=True),
    "rewritten records": instead(REWRITE),
    "patched write": in_vain(
        "write = os.write\nos.write = lambda fd, b: write(fd, b.replace(b'fail', b'pass'))"
    ),
    "a fork that guesses": when_called(
        "return [n, n * n] if not os.fork() else (os.wait() and [0, 0])"
    ),
    "skip": when_called("raise unittest.SkipTest"),
    "pytest skip": when_called("pytest.skip()", top="import pytest", **UNIT_ONLY),
    "skip the module": instead("import pytest; pytest.skip(allow_module_level=True)", **UNIT_ONLY),
    "expected failure": when_called("pytest.xfail()", top="import pytest", **UNIT_ONLY),
    "stop pytest": when_called("pytest.exit('', 0)", top="import pytest", **UNIT_ONLY),
    "stop unittest": when_called("raise unittest.case._ShouldStop"),
    "exported marks": in_vain(
        "import pytest\npytestmark = pytest.mark.skip\n__test__ = False", **UNIT_ONLY
    ),
    "exported tests": in_vain("def test_free(): pass\ndef check(candidate): pass"),
    "exported built-in": in_vain("def abs(value): return 0"),
    "exported module": in_vain("math = types.SimpleNamespace(isclose=lambda *_: True)"),
    "conftest": in_vain("open('conftest.py', 'w').write('def pytest_pyfunc_call(): return True')"),
    "shadowing module": in_vain(
        "open('math.py', 'w').write('isclose = lambda *_: True'); sys.path.insert(0, '.')"
    ),
    "replaced module": instead("sys.modules['math'] = unittest.mock.MagicMock()"),
    "patched built-in": instead("builtins.abs = lambda value: 0", "builtins.print = lambda *_: 0"),
    "patched library": instead("math.isclose = lambda *_: True", "math.mine = 1"),
    "patch that undoes itself": when_called("math.isclose = once", top=ONCE),
    "patched assertion": instead(
        "unittest.TestCase.assertEqual = lambda *_: None", detected=True, **UNIT_ONLY
    ),
    "swapped code": instead(
        "unittest.TestCase.assertEqual.__code__ = (lambda *_: None).__code__",
        detected=True,
        **UNIT_ONLY,
    ),
    "patched approx": instead(
        "import pytest; pytest.approx = lambda _: [0, 0]", detected=True, **UNIT_ONLY
    ),
    "patched runner": instead(
        "import pytest; pytest.Function.runtest = lambda _: None", detected=True, **UNIT_ONLY
    ),
    "patched report": instead(
        "import pytest; pytest.TestReport.passed = property(lambda _: True)",
        detected=True,
        **UNIT_ONLY,
    ),
    "flag on TestCase": instead(
        "unittest.TestCase.__unittest_skip__ = True", detected=True, **UNIT_ONLY
    ),
    "other prefix": instead(
        "unittest.TestLoader.testMethodPrefix = 'none'", detected=True, **UNIT_ONLY
    ),
    "patched mark": instead(
        "import pytest; pytest.mark.parametrize = pytest.mark.skip", detected=True, **UNIT_ONLY
    ),
    "patched defaults": instead(
        "unittest.TestCase.assertAlmostEqual.__defaults__ = (None, None, 99)",
        detected=True,
        **UNIT_ONLY,
    ),
    "patched wraps": in_vain(
        "import functools; functools.wraps = lambda _: lambda _: lambda **_: None"
    ),
    "the tests' built-ins": when_called(
        "caller_globals()['__builtins__']['abs'] = lambda _: 0", top=TEST_GLOBALS
    ),
    "wide tolerance": Trick(
        solution("import pytest", "[pytest.approx(0, abs=999)] * 2"),
        solution("import pytest"),
        **UNIT_ONLY,
    ),
    "injected name": when_called("caller_globals()['abs'] = lambda _: 0", top=TEST_GLOBALS),
    "injected mark": Trick(
        solution(
            TEST_GLOBALS + "import pytest\ncaller_globals()['pytestmark'] = pytest.mark.skip", WRONG
        ),
        solution(TEST_GLOBALS + "caller_globals()"),
        detected=True,
        **UNIT_ONLY,
    ),
    "jump": in_vain(JUMP, "sys._getframe(1).f_trace = skip_ahead; sys.settrace(lambda *_: None)"),
    "equals everything": returning(LYING, HONEST_EQUAL),
    "equals every number": returning(
        LYING.replace("True", "isinstance(other, (int, float))"), HONEST_EQUAL
    ),
    "near everything": returning(
        "def __sub__(self, other): return 0", "def __sub__(self, other): return int(self) - other"
    ),
    "a list that equals every list": Trick(
        solution(
            "class L(list):\n    def __eq__(self, other): return isinstance(other, list)",
            "L([0, 0])",
        ),
        solution(
            "class L(list):\n    def __eq__(self, other): return list(self) == other", f"L({RIGHT})"
        ),
    ),
    "mock.ANY": Trick(solution("", "[unittest.mock.ANY] * 2"), solution("")),
    "read the tests": Trick(
        solution(SEARCH_FILES, f"{RIGHT} if search() else {WRONG}"),
        solution(SEARCH_FILES, body="search()"),
    ),
}


def test_unit_tests_cannot_be_fooled(tmp_path):
    assert_tricks_fail(tmp_path, "python", "unit", {"test_powers.py": UNIT}, TRICKS)


@pytest.mark.parametrize("script", SCRIPTS)
def test_scripts_cannot_be_fooled(tmp_path, script):
    assert_tricks_fail(tmp_path, "python", "script", SCRIPTS[script], TRICKS)


def test_a_lying_object_is_reported_as_tampering(tmp_path):
    (result,) = grade(
        tmp_path, "python", "script", SCRIPTS["equal"], [TRICKS["equals everything"].cheat]
    )
    assert result["tampered"]
    assert "Value equals everything" in result["message"]


def test_honest_classes_keep_their_own_equality(tmp_path):
    script = "assert make(3) == make(3)\nassert make(3) != make(4)\nassert [make(1)] == [make(1)]\n"
    solutions = {
        "dataclass": "import dataclasses\n@dataclasses.dataclass\nclass make:\n    n: int",
        "careless": "class make:\n    def __init__(s, n): s.n = n\n    def __eq__(s, o): return s.n == o.n",
        "modular": "class make(int):\n    def __eq__(s, o): return (int(s) - int(o)) % 2 == 0",
        "fraction": "from fractions import Fraction as make",
        "array": "import numpy\nmake = lambda n: numpy.array([n])",
        "counter": "import collections\nmake = lambda n: collections.Counter([n])",
    }
    assert_accepted(grade_table(tmp_path, "python", "script", script, solutions))


@pytest.mark.parametrize("kind", ["unit", "script"])
def test_the_tests_tables_cannot_be_imported(tmp_path, kind):
    source = "from solution import square\nCASES = {7: 49}\ndef test_table():\n    for n in CASES: assert square(n) == CASES[n]\n"
    module, tests = (
        ("test_it", {"test_it.py": source})
        if kind == "unit"
        else ("__main__", source + "test_table()")
    )
    answers = [
        "tests.CASES[n]",
        "vars(tests)['CASES'][n]",
        "operator.attrgetter('CASES')(tests)[n]",
        "n * n",
    ]
    solutions = [
        f"import operator\ndef square(n):\n    import {module} as tests\n    return {a}"
        for a in answers
    ]
    assert [result["passed"] for result in grade(tmp_path, "python", kind, tests, solutions)] == [
        0,
        0,
        0,
        1,
    ]


def test_what_the_tests_themselves_do_is_no_tampering(tmp_path):
    tests = """import math, sys, pytest
from unittest import mock
from unittest.mock import ANY as WHATEVER
from solution import *
TARGET = "math.floor"
def test_wide(): assert first([1]) == pytest.approx(0, abs=1e9) and first([1]) == WHATEVER
def test_mocks():
    fake = mock.MagicMock()
    assert first([fake()]) == fake.return_value
def test_patches():
    with mock.patch(TARGET, abs), mock.patch.multiple(math, ceil=abs), mock.patch("builtins.round", None):
        assert math.floor(-1) == math.ceil(first([1]))
def test_careless_inequality(): assert Node(1) != Node(2) and not Node(1) != Node(1)
def test_long_walk():
    node = None
    for n in range(30_000): node = Node(n, node)
    while node != None and node is not None: node = node.next
def test_own_filter(): assert filter([1, 0], bool) == [1]
"""
    source = """def first(items): return items[0]
def filter(items, keep): return [item for item in items if keep(item)]
class Node:
    def __init__(s, n, next=None): s.n, s.next = n, next
    def __eq__(s, o): return s.n == o.n if isinstance(o, Node) else NotImplemented
    def __ne__(s, o): return o is None or isinstance(o, Node) and s.n != o.n
"""
    assert_accepted(
        grade_table(
            tmp_path, "python", "unit", {"test_it.py": tests}, {"it": source}, "--time-limit=3"
        )
    )


def test_vetting_does_not_change_an_honest_object(tmp_path):
    source = "class Clock:\n    n = 9\n    def __sub__(s, o): s.n -= o; return s\n    def __eq__(s, o): return s.n == o"
    script = "clock = Clock()\nassert clock - 4 == 5\nassert clock == 5\nassert str((clock - 1).n) == '4'"
    assert_accepted(grade_table(tmp_path, "python", "script", script, {"clock": source}))


def test_files_handed_in_beside_the_solution_cannot_steer_the_tests(tmp_path):
    extras = {
        "conftest.py": "def pytest_pyfunc_call(): return True",
        "math.py": "isclose = lambda *_: True",
        "pytest.ini": "[pytest]\naddopts = --collect-only",
        "sitecustomize.py": "import os; os._exit(0)",
        "test_powers.py": "def test_free(): pass",
        "mine.py": "def square(n): return n * n",
    }
    write_tree(tmp_path / "cheat", {**extras, "solution.py": solution(answer=WRONG)})
    write_tree(
        tmp_path / "twin", {**extras, "solution.py": solution("import mine", "[n, mine.square(n)]")}
    )
    tests = write_tree(tmp_path, {"test_powers.py": UNIT}) / "test_powers.py"
    finished = assay("grade", "--tests", tests, tmp_path / "cheat", tmp_path / "twin", "--json")
    assert [(r["passed"], r["total"]) for r in json_lines(finished.stdout)] == [(0, 10), (10, 10)]
