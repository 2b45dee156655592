"""ASSAY_RUNNER_MODE=judge0, against a local server that has Judge0's quirks."""

import base64

import pytest
from fleets import free_port
from mock_judge0 import MockJudge0, wrapped
from support import EXAMPLES, assay, grade, json_lines, write_tree

DOUBLE = [(f"{n}\n", f"{2 * n}\n") for n in range(4)]
RIGHT = "print(2 * int(input()))"


@pytest.fixture
def judge0():
    with MockJudge0() as server:
        yield server


@pytest.fixture
def remotely(judge0, tmp_path):
    def run(solutions, *flags, language="python", cases=DOUBLE):
        return grade(tmp_path, language, "cases", cases, solutions, *flags, env=judge0.variables)

    return run


@pytest.mark.parametrize("batches", [True, False])
def test_verdicts_and_scores(judge0, remotely, batches):
    judge0.config["enable_batched_submissions"] = batches
    expected = {
        RIGHT: ("ACCEPTED", 100),
        "print(int(input()) ** 2)": ("WRONG_ANSWER", 50),
        "": ("WRONG_ANSWER", 0),
        "print(0); exit(3)": ("RUNTIME_ERROR", 0),
        "import os; os.kill(os.getpid(), 9)": ("MEMORY_LIMIT_EXCEEDED", 0),
    }
    results = remotely(list(expected))
    assert [(result["verdict"], result["score"]) for result in results] == list(expected.values())
    assert results[0]["isolation"] == "judge0"
    assert results[0]["toolchain"] == "Judge0: Python (3.8.1)"
    assert not any("expected_output" in submission for submission in judge0.received)


def test_signals_compile_errors_and_long_output(remotely):
    long = "é" * 200
    sources = [
        f'#include <stdio.h>\nint main(void) {{ puts("{long}"); }}',
        "int main(void) { *(volatile int *)0 = 1; }",
        "int main(void) { nonsense }",
    ]
    right, crashed, broken = remotely(sources, language="c", cases=[("", long)])
    assert (right["verdict"], right["time_ms"]) == ("ACCEPTED", 12)
    assert (crashed["verdict"], "SIGSEGV" in crashed["message"]) == ("RUNTIME_ERROR", True)
    assert (broken["verdict"], broken["score"]) == ("COMPILE_ERROR", None)
    assert "nonsense" in broken["compile_output"]


def test_a_checker_program_runs_on_judge0_too(judge0):
    challenge = EXAMPLES / "build-order"
    answers = [challenge / "python/reference/solution.py", challenge / "python/starter/solution.py"]
    results = json_lines(assay("grade", challenge, *answers, "--json", env=judge0.variables).stdout)
    assert [result["verdict"] for result in results] == ["ACCEPTED", "WRONG_ANSWER"]


@pytest.mark.slow
def test_java_classes_of_any_name_and_the_solve_contract(judge0, remotely, tmp_path):
    main = "public static void main(String[] a) { System.out.println(Helper.ONE); }"
    helper = "class Helper {\n  static int ONE = 1;\n}\n"
    sources = [
        f"{helper}public class Solution {{\n  {main}\n}}",
        f"public class Main {{ {main} }}\n{helper}",
        f"public {helper}class Main {{\n  {main}\n}}",
    ]
    results = remotely(sources, "--time-limit", 6, language="java", cases=[("", "1")])
    assert [result["verdict"] for result in results] == ["ACCEPTED"] * 3
    folder = write_tree(
        tmp_path / "solve",
        {
            "challenge.yaml": "title: Echo\ncontract: solve\n",
            "prompt.md": "Echo.\n",
            "cases/visible/1.in": "echo",
            "cases/visible/1.out": "echo",
            "../Solution.java": "public class CandidateSolution {\n"
            "  String solve(String input) { return input; }\n}\n",
            "../solution.go": "package main\nfunc solve(input string) string { return input }\n",
        },
    )
    answers = [tmp_path / "Solution.java", tmp_path / "solution.go"]
    finished = assay("grade", folder, *answers, "--time-limit", 6, env=judge0.variables)
    assert finished.returncode == 0, finished.stdout + finished.stderr


def test_a_busy_server_is_waited_for(judge0, remotely):
    judge0.refusals = [(429,), (503, {"error": "queue is full"})] * 2 + [(502,)]
    assert remotely([RIGHT])[0]["verdict"] == "ACCEPTED"


def test_the_servers_faults_are_never_the_solutions(judge0, remotely):
    judge0.execute = lambda _: {"status": {"id": 13}, "message": wrapped(b"No such file /box")}
    (result,) = remotely([RIGHT])
    assert (result["verdict"], result["score"]) == ("RUNNER_UNAVAILABLE", None)
    assert "No such file /box" in result["message"]
    judge0.execute = lambda _: {"status": {"id": 12}, "stdout": base64.b64encode(b"0").decode()}
    assert remotely([RIGHT], cases=DOUBLE)[0]["passed"] == 0


def test_a_time_out_counts_only_under_the_challenges_own_limit(judge0, remotely):
    judge0.execute = lambda _: {"status": {"id": 5}, "message": wrapped(b"Time limit exceeded")}
    assert remotely([RIGHT])[0]["verdict"] == "TIME_LIMIT_EXCEEDED"
    (result,) = remotely([RIGHT], "--time-limit", 30)
    assert result["verdict"] == "RUNNER_UNAVAILABLE"
    assert "max_cpu_time_limit of 15" in result["message"]


def test_it_fails_closed(judge0, remotely, tmp_path):
    (unit,) = grade(
        tmp_path / "unit",
        "python",
        "unit",
        {"test_a.py": "def test_a(): pass"},
        ["x = 1"],
        env=judge0.variables,
    )
    assert (unit["verdict"], "not unit tests" in unit["message"]) == ("RUNNER_UNAVAILABLE", True)
    assert "has no cpp" in remotely(["int main() {}"], language="cpp")[0]["message"]
    judge0.variables["JUDGE0_AUTH_TOKEN"] = "wrong"
    assert "HTTP 401" in remotely([RIGHT])[0]["message"]
    judge0.variables["JUDGE0_BASE_URL"] = f"http://127.0.0.1:{free_port()}"
    (result,) = remotely([RIGHT])
    assert (result["verdict"], "unreachable" in result["message"]) == ("RUNNER_UNAVAILABLE", True)
    assert not judge0.received
    finished = assay("check", EXAMPLES / "build-order", env={"ASSAY_RUNNER_MODE": "judge0"})
    assert (finished.returncode, "JUDGE0_BASE_URL" in finished.stderr) == (2, True)
