"""assay grade and assay check on challenge folders."""

import os

import pytest
from support import EXAMPLES, assay, json_lines, write_tree

DOUBLE = "print(2 * int(input()))\n"
CASES = {
    "challenge.yaml": "title: Double\n",
    "prompt.md": "Double a number.\n",
    "cases/visible/one.in": "1\n",
    "cases/visible/one.out": "2\n",
    "cases/hidden/2.in": "2\n",
    "cases/hidden/2.out": "4\n",
    "cases/hidden/10.in": "10\n",
    "cases/hidden/10.out": "20\n",
}
HALF = "def half(x):\n    return x // 2\n"
UNIT = {
    "challenge.yaml": "",
    "python/tests/visible/test_a.py": "from solution import half\n"
    "def test_even(): assert half(4) == 2\n",
    "python/tests/hidden/test_b.py": "import pytest\nfrom solution import half\n"
    "@pytest.mark.parametrize('x', [1, 3])\ndef test_odd(x): assert half(x) == x // 2\n",
}


@pytest.fixture
def graded(tmp_path):
    def run(challenge, solution, *flags):
        write_tree(tmp_path / "c", challenge)
        files = solution if isinstance(solution, dict) else {"answer.py": solution}
        folder = write_tree(tmp_path / "s", files)
        path = folder if isinstance(solution, dict) else folder / "answer.py"
        finished = assay("grade", tmp_path / "c", path, "--json", *flags)
        assert finished.stdout, finished.stderr
        return json_lines(finished.stdout)[0]

    return run


def test_a_result_has_the_documented_fields(graded):
    result = graded(CASES, "print(int(input()) + 1)")
    assert (result["verdict"], result["passed"], result["total"]) == ("WRONG_ANSWER", 1, 3)
    assert result["score"] == pytest.approx(100 / 3)
    assert [(test["name"], test["hidden"], test["verdict"]) for test in result["tests"]] == [
        ("one", False, "ACCEPTED"),
        ("2", True, "WRONG_ANSWER"),
        ("10", True, "WRONG_ANSWER"),
    ]
    assert (result["stdout"], result["stderr"], result["compile_output"]) == ("3\n", "", "")
    assert result["time_ms"] > 0 and result["memory_kb"] > 0 and len(result["yardstick"]) == 32


def test_a_compile_error_has_no_score(graded):
    result = graded(CASES, "print(")
    assert (result["verdict"], result["score"], result["tests"]) == ("COMPILE_ERROR", None, [])


def test_weights_of_cases(graded):
    manifest = "weights:\n  one: 6\n  '*': 2\ncases:\n  hidden/10: {weight: 0}\n"
    assert graded(CASES | {"challenge.yaml": manifest}, "print(2)")["score"] == 75


def test_weights_of_unit_tests_reach_each_parameter(graded):
    result = graded(UNIT | {"challenge.yaml": "weights: {test_odd: 2}"}, "half = lambda x: x / 2")
    assert [test["weight"] for test in result["tests"]] == [1, 2, 2]
    assert result["score"] == 20


def test_a_case_has_its_own_limits_and_a_flag_replaces_them(graded):
    challenge = CASES | {"challenge.yaml": "cases:\n  '10':\n    limits: {memory: 40}\n"}
    hungry = "kept = bytearray(b'x') * (80 << 20)\n" + DOUBLE
    verdicts = [test["verdict"] for test in graded(challenge, hungry)["tests"]]
    assert verdicts == ["ACCEPTED", "ACCEPTED", "MEMORY_LIMIT_EXCEEDED"]
    assert graded(challenge, hungry, "--memory-limit", 300)["verdict"] == "ACCEPTED"


@pytest.mark.parametrize(
    ("checker", "right", "wrong"),
    [
        ("lines", "a 1.5  \\r\\n\\n", "a  1.5"),
        ("tokens", " a\\n1.5", "A 1.5"),
        ("{kind: tokens, ignore_case: true}", "A 1.5", "A 1.50"),
        ("float", "a 1.5000001", "a 1.501"),
        ("{absolute_tolerance: 0.1}", "a 1.59", "a 1.61"),
    ],
)
def test_checkers(graded, checker, right, wrong):
    challenge = {
        "challenge.yaml": f"checker: {checker}\n",
        "cases/visible/a.in": "",
        "cases/visible/a.out": "a 1.5\n",
    }
    assert graded(challenge, f"print('{right}')")["verdict"] == "ACCEPTED"
    assert graded(challenge, f"print('{wrong}')")["verdict"] == "WRONG_ANSWER"


def test_the_yardstick_follows_tests_and_limits_but_not_the_solution(graded):
    first = graded(CASES, DOUBLE)["yardstick"]
    assert graded(CASES | {"challenge.yaml": "title: Other\n"}, "pass")["yardstick"] == first
    assert graded(CASES, DOUBLE, "--time-limit", 3)["yardstick"] != first
    assert graded(CASES | {"cases/hidden/2.out": "5\n"}, DOUBLE)["yardstick"] != first


def test_a_challenge_saved_on_windows_or_macos_is_the_same_challenge(graded):
    strict = "import sys\nprint(2 * int(sys.stdin.buffer.read().replace(b'\\r', b'!')))"
    clean = graded(CASES, strict)
    saved = {name: "\ufeff" + text.replace("\n", "\r\n") for name, text in CASES.items()}
    litter = {"cases/visible/._one.in": "?", "cases/.DS_Store": "?", "__MACOSX/python/x": "?"}
    result = graded(saved | litter, "\ufeff" + strict.replace("\n", "\r\n"))
    assert (result["verdict"], result["yardstick"]) == ("ACCEPTED", clean["yardstick"])


def test_a_folder_is_a_solution_whose_files_never_replace_a_test(graded):
    solution = {
        "solution.py": "from parts.maths import half\n",
        "parts/maths.py": "def half(x):\n    return x / 2\n",
        "test_b.py": "def test_odd(): pass\n",
    }
    result = graded(UNIT, solution)
    assert (result["verdict"], result["passed"], result["total"]) == ("WRONG_ANSWER", 1, 3)


def test_a_link_in_a_solution_cannot_fetch_the_reference(tmp_path):
    challenge = write_tree(tmp_path / "c", UNIT | {"python/reference/solution.py": HALF})
    (tmp_path / "s").mkdir()
    os.symlink(challenge / "python/reference/solution.py", tmp_path / "s/solution.py")
    finished = assay("grade", challenge, tmp_path / "s")
    assert finished.returncode == 2 and "a link must lead" in finished.stderr


def test_a_script_starts_on_its_own_line_and_sees_a_shadowed_builtin(graded):
    challenge = {
        "challenge.yaml": "",
        "python/starter/solution.py": "def sum(a, b): ...\n",
        "python/tests/visible/script.py": "assert sum(1, 2) == 3",
    }
    assert graded(challenge, "def sum(a, b): return a + b  # done")["verdict"] == "ACCEPTED"


def test_results_come_in_order_and_explain_themselves(tmp_path):
    challenge = write_tree(tmp_path / "c", CASES)
    answers = {
        "slow é.py": "import time\ntime.sleep(0.1)\n" + DOUBLE,
        "loud.py": "print('\\x1b[2J')",
        "crash.py": "1 / 0",
    }
    write_tree(tmp_path, answers)
    finished = assay("grade", challenge, *answers, cwd=tmp_path)
    heads = [line.split("  ")[:2] for line in finished.stdout.split("\n") if line[:1].isalpha()]
    assert heads == [
        ["ACCEPTED", "slow é.py"],
        ["WRONG_ANSWER", "loud.py"],
        ["RUNTIME_ERROR", "crash.py"],
    ]
    assert "ZeroDivisionError" in finished.stdout and "\x1b" not in finished.stdout
    assert finished.returncode == 1
    assert assay("grade", challenge, "slow é.py", cwd=tmp_path).returncode == 0


@pytest.mark.parametrize(
    ("name", "tests"),
    [
        ("test_half.py", "from solution import half\ndef test_it(): assert half(5) == 2\n"),
        ("checks.py", "from solution import half\ndef test_it(): assert half(5) == 2\n"),
        ("script.py", "assert half(5) == 2\n"),
        ("asserts.py", "assert half(5) == 2\n"),
        ("imports.py", "from solution import half\nassert half(5) == 2\n"),
    ],
)
def test_tests_without_a_challenge(tmp_path, name, tests):
    write_tree(tmp_path, {name: tests, "right.py": HALF, "wrong.txt": "half = abs\n"})
    finished = assay("grade", "--tests", name, "right.py", "wrong.txt", "--json", cwd=tmp_path)
    verdicts = [result["verdict"] for result in json_lines(finished.stdout)]
    assert verdicts == ["ACCEPTED", "WRONG_ANSWER"]


@pytest.mark.parametrize(("body", "status"), [(HALF, 0), ("half = abs", 1)])
def test_tests_may_import_a_solution_by_its_own_name(tmp_path, body, status):
    tests = "from calc import half\ndef test_it(): assert half(5) == 2\n"
    write_tree(tmp_path, {"test_calc.py": tests, "calc.py": body})
    assert assay("grade", "--tests", "test_calc.py", "calc.py", cwd=tmp_path).returncode == status


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ("title: a\ntitel: b\n", 'challenge.yaml:2: unknown key "titel"'),
        ("limits:\n  time: 1\n  memory: lots\n", 'challenge.yaml:3: "memory" must be a number'),
        ("limits:\n  time: -1\n", 'challenge.yaml:2: "time" must be a number'),
        ("title: &a x\ntags: [*a]\n", "challenge.yaml:2: aliases are not allowed"),
        ("title: a\ntitle: b\n", 'challenge.yaml:2: the key "title" is repeated'),
        ("title: a\n\tkind: b\n", "challenge.yaml:2: invalid YAML"),
        ("tags: " + "[" * 500, "challenge.yaml:1: nested more than 32 deep"),
        ("- a\n", "challenge.yaml:1: expected a map"),
        ("title: a\n---\ntitle: b\n", "challenge.yaml:3: the file holds a second"),
        ("\nkind: quiz\n", 'challenge.yaml:2: "kind" must be unit, cases or script'),
        ("checker: exact\n", "challenge.yaml:1: the checker must be"),
        ("checker: program\n", "checker: the checker's source file must be in this folder"),
        ("weights:\n  three: 2\n", 'challenge.yaml:2: "three" matches no test'),
        ("weights:\n  '*': 0\n", "challenge.yaml:1: every test has weight 0"),
        ("format: 2\n", "reads format 1 only"),
        ({"challenge.yaml": b"title: a\ntags: caf\xe9\n"}, "challenge.yaml:2: not UTF-8"),
        ({"cases/hidden/3.in": "3"}, "3.in: the case has no 3.out"),
        ({"cases/hidden/3.out": "3"}, "3.out: the case has no 3.in"),
        ({"cases/hidden/3.txt": "3"}, "3.txt: a case is two files"),
        ({"cases/secret/3.in": "3"}, "cases/secret: unknown folder"),
        ({"cases/3.in": "3"}, "3.in: a case belongs in visible/ or hidden/"),
        ({"python/refrence/solution.py": ""}, "python/refrence: unknown folder"),
        ({"pyhton/reference/solution.py": ""}, "pyhton: assay knows no language"),
        ({"python/tests/visible/test_a.py": ""}, "a challenge with cases has no other tests"),
    ],
)
def test_a_malformed_challenge_is_refused_with_its_place(tmp_path, changes, cause):
    changes = changes if isinstance(changes, dict) else {"challenge.yaml": changes}
    finished = assay("check", write_tree(tmp_path, CASES | changes))
    assert (finished.returncode, finished.stdout) == (2, "")
    assert cause in finished.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["c"], "usage"),
        (["c", "absent.py"], "cannot read absent.py"),
        (["c", "a.go"], "a.go is in Go, but c takes Python"),
        (["c", "two"], "has no solution.py, and more than one other"),
        (["absent", "a.go"], "cannot read absent"),
        (["two", "a.go"], "no challenge is here"),
        ([EXAMPLES, "a.go"], "choose one with --task"),
    ],
)
def test_bad_usage(tmp_path, arguments, cause):
    write_tree(tmp_path / "c", UNIT)
    write_tree(tmp_path, {"a.go": "", "two/a.py": "", "two/b.py": ""})
    finished = assay("grade", *arguments, cwd=tmp_path)
    assert finished.returncode == 2 and cause in finished.stderr


def test_check_names_each_problem(tmp_path):
    reference = {"python/reference/solution.py": HALF}
    suite = {
        "sound": UNIT | reference | {"python/wrong/a.py": "half = abs", "python/starter/a.py": ""},
        "unproven": UNIT,
        "unsolved": UNIT | {"python/reference/solution.py": "half = abs"},
        "weak": UNIT | reference | {"python/wrong/a.py": "half = lambda x: int(x / 2)"},
        "weight": UNIT | reference | {"challenge.yaml": "weights: {test_eve: 2}"},
    }
    for name, files in suite.items():
        write_tree(tmp_path / name, files)
    finished = assay("check", tmp_path, "--json")
    lines = json_lines(finished.stdout)
    assert {line["challenge"]: line["problems"] for line in lines} == {
        "sound": [],
        "unproven": ["no Python reference shows that the tests can be passed"],
        "unsolved": ["python/reference must pass, but gets WRONG_ANSWER"],
        "weak": ["python/wrong/a.py must fail, but passes every test"],
        "weight": ['the weight "test_eve" applies to no test'],
    }
    assert [line["ok"] for line in lines] == [True, False, False, False, False]
    assert [(answer["path"], answer["expected"]) for answer in lines[0]["solutions"]] == [
        ("python/starter", "fail"),
        ("python/reference", "pass"),
        ("python/wrong/a.py", "fail"),
    ]
    assert finished.returncode == 1


def test_the_examples_are_sound():
    finished = assay("check", EXAMPLES, "--json")
    lines = json_lines(finished.stdout)
    assert [problem for line in lines for problem in line["problems"]] == []
    assert finished.returncode == 0 and len(lines) >= 10
    answers = [answer for line in lines for answer in line["solutions"]]
    assert len({answer["language"] for answer in answers}) == 7
    assert {answer["verdict"] for answer in answers} == {
        "ACCEPTED",
        "WRONG_ANSWER",
        "RUNTIME_ERROR",
        "TIME_LIMIT_EXCEEDED",
    }
