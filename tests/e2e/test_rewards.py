"""POST /api/grade, SandboxFusion's run_code, and the example reward function."""

import base64
import json
import runpy
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from fleets import free_port
from support import EXAMPLES, assay, json_lines, write_tree

HALF = {
    "kind": "script",
    "languages": {
        "python": {
            "prefix": "def half(x):\n",
            "tests": "assert half(4) == 2\nassert half(5) == 2\n",
        }
    },
}
DOUBLE = {"kind": "cases", "cases": [{"input": f"{n}", "output": f"{2 * n}"} for n in range(4)]}
SECRET = "7654321"


def fenced(code):
    return f"Here you are:\n```python\n{code}\n```\n"


@pytest.fixture(scope="module")
def server(serve_module):
    return serve_module("--work-rate", 5)


@pytest.fixture(scope="module")
def member(server):
    return server.client("member")


@pytest.fixture
def run(member):
    def run_code(code, language="python", expect=None, **more):
        body = {"code": code, "language": language, **more}
        return member.post("/sandboxfusion/run_code", body, expect=expect)

    return run_code


def test_results_are_those_of_the_command_line_and_cannot_be_faked(member, tmp_path):
    solutions = [
        "def half(x):\n    return x // 2\n",
        "def half(x):\n    return x / 2\n",
        "import os\nos._exit(0)\ndef half(x): pass\n",
        "class Any:\n    def __eq__(self, other): return True\ndef half(x):\n    return Any()\n",
        "def half(x:\n",
    ]
    body = {"challenge": HALF, "samples": [{"solution": each} for each in solutions]}
    results = member.post("/api/grade", body)["results"]
    assert [result["verdict"] == "ACCEPTED" for result in results] == [True] + [False] * 4
    files = {f"{n}.py": each for n, each in enumerate(solutions)}
    write_tree(tmp_path, {"suite.jsonl": json.dumps({"task_id": "given", **HALF}), **files})
    finished = assay("grade", "suite.jsonl", *files, "--json", cwd=tmp_path)
    for ours, theirs in zip(results, json_lines(finished.stdout), strict=True):
        for key in ("verdict", "score", "passed", "total", "message", "tampered", "yardstick"):
            assert ours[key] == theirs[key]


def test_each_sample_may_have_its_own_form_challenge_and_language(member):
    unit = {
        "test_it.py": "from solution import one\ndef test_a(): assert one() == 1\ndef test_b(): assert 0"
    }
    samples = [
        {"completion": "    return x // 2\n"},
        {"reply": fenced("def half(x):\n    return x // 2")},
        {"reply": "I cannot\0 help with that."},
        {"solution": "print(int(input()) ** 2)", "challenge": DOUBLE, "language": "python"},
        {
            "solution": "console.log(2 * require('fs').readFileSync(0, 'utf8'))",
            "challenge": DOUBLE,
            "language": "javascript",
        },
        {
            "solution": "def one(): return 1",
            "challenge": {"kind": "unit", "languages": {"python": {"tests": unit}}},
        },
    ]
    results = member.post("/api/grade", {"challenge": HALF, "samples": samples})["results"]
    assert [result["score"] for result in results] == [100, 100, None, 50, 100, 50]
    assert (results[2]["verdict"], results[2]["message"]) == (
        "COMPILE_ERROR",
        "the reply holds no code",
    )


def test_a_stored_challenge_keeps_its_secrets(server, member):
    cases = [{"input": "1", "output": "1"}, {"input": SECRET, "output": "0", "hidden": True}]
    definition = {"title": "Echo", "kind": "cases", "cases": cases}
    admin = server.client("admin")
    code = "import sys\ntext = input()\nprint(text)\nprint(text, file=sys.stderr)"

    def grade(client, visibility, expect=None):
        titled = definition | {"title": f"{visibility} {client.token[-8:]}"}
        made = admin.post("/api/challenges", {"definition": titled, "visibility": visibility})
        body = {"challenge_id": made["id"], "language": "python", "samples": [{"solution": code}]}
        return client.post("/api/grade", body, expect=expect)

    assert SECRET in json.dumps(grade(admin, "public"))
    seen = grade(member, "public")
    assert seen["results"][0]["score"] == 50
    assert SECRET not in json.dumps(seen)
    grade(member, "private", expect=404)
    grade(member, "reserved", expect=404)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"samples": [{"solution": "x"}]}, "either challenge or challenge_id"),
        ({"challenge": HALF, "samples": [{"reply": "x"}, {}]}, "samples[1]: give one of"),
        ({"challenge": DOUBLE, "samples": [{"solution": "x"}]}, "several languages"),
        ({"challenge": HALF, "language": "go", "samples": [{"solution": "x"}]}, "solved in go"),
        ({"challenge": {"kind": "cases"}, "samples": [{"solution": "x"}]}, "cases"),
        (
            {"challenge": HALF | {"limits": {"memory": 99999}}, "samples": [{"reply": "x"}]},
            "2048 MiB",
        ),
        ({"challenge": HALF | {"limits": {"time": 99}}, "samples": [{"reply": "x"}]}, "60 seconds"),
        ({"challenge": HALF, "samples": [{"reply": "x"}] * 1025}, "at most 1024"),
    ],
)
def test_a_bad_request_is_explained(member, body, words):
    assert words in member.post("/api/grade", body, expect=400)["detail"]


def test_the_example_reward_function(server, member, monkeypatch):
    example = runpy.run_path(str(EXAMPLES / "reward.py"))
    monkeypatch.setenv("ASSAY_URL", server.url)
    monkeypatch.setenv("ASSAY_TOKEN", member.token)
    replies = [fenced("print(2 * int(input()))"), fenced("print(int(input()) ** 2)"), "No \ud800"]
    assert example["rewards"](replies, [DOUBLE] * 3) == [1, 0, 0]
    assert example["rewards"](replies, [DOUBLE] * 3, partial_credit=True) == [1, 0.5, 0]
    assert example["compute_score"]("any", replies[0], json.dumps(DOUBLE), extra_info={}) == 1
    with pytest.raises(ValueError, match="no such challenge"):
        example["rewards"](replies[:1], ["unknown"])
    monkeypatch.setenv("ASSAY_URL", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setattr("time.sleep", lambda _: None)
    with pytest.raises(RuntimeError, match="could not grade 3"):
        example["rewards"](replies, [DOUBLE] * 3)


def test_run_code_as_verl_calls_it_with_the_token_in_the_url(server, member):
    def post(number, user_info=f"verl:{member.token}@"):
        payload = {
            "compile_timeout": 10,
            "run_timeout": 10,
            "code": "import sys; print(2 * int(sys.stdin.read() or 0))",
            "stdin": str(number) if number else None,
            "memory_limit_MB": 1024,
            "language": "python",
            "files": {},
            "fetch_files": [],
        }
        url = f"http://{user_info}{server.address}/sandboxfusion/run_code"
        headers = {"Content-Type": "application/json", "Accept": "application/json"}
        return requests.post(url, headers=headers, data=json.dumps(payload), timeout=120)

    with ThreadPoolExecutor(64) as pool:
        replies = [reply.json() for reply in pool.map(post, range(192))]
    assert [reply["run_result"]["stdout"] for reply in replies] == [
        f"{2 * n}\n" for n in range(192)
    ]
    assert {(reply["status"], reply["compile_result"]) for reply in replies} == {("Success", None)}
    assert post(1, f"{member.token}:@").status_code == 200
    assert post(1, "").status_code == 401


def test_each_way_to_fail(run):
    def ending(*arguments, **more):
        reply = run(*arguments, **more)
        assert reply["status"] == "Failed"
        return reply["run_result"]["status"], reply["run_result"]["return_code"]

    assert ending("exit(3)") == ("Finished", 3)
    assert ending("while True: pass", run_timeout=0.2) == ("TimeLimitExceeded", None)
    assert ending("import time; time.sleep(60)", run_timeout=0.2) == ("TimeLimitExceeded", None)
    assert ending("x = b'x' * (200 << 20)", memory_limit_MB=64) == ("Finished", 137)
    assert ending("kill -SEGV $$", "bash") == ("Finished", 139)
    assert ending("def (") == ("Finished", 1)
    assert "SyntaxError" in run("def (")["run_result"]["stderr"]
    broken = run("int main() { nonsense }", "cpp")
    assert (broken["run_result"], broken["compile_result"]["return_code"]) == (None, 1)
    assert "nonsense" in broken["compile_result"]["stderr"]
    assert "language must be one of" in run("1", "cobol", expect=400)["detail"]
    assert "working folder" in run("1", files={"../x": "eA=="}, expect=400)["detail"]


def test_files_go_in_and_come_out(run):
    files = {"data/in.bin": base64.b64encode(b"\0\xff").decode(), "absent": None}
    code = "open('out.bin', 'wb').write(open('data/in.bin', 'rb').read()[::-1])"
    reply = run(code, files=files, fetch_files=["out.bin", "missing", "/etc/passwd"])
    assert reply["files"] == {"out.bin": base64.b64encode(b"\xff\0").decode()}


def test_the_servers_own_fault_has_the_status_that_verl_retries(serve):
    member = serve("--go", "/nowhere/go").client("member")
    reply = member.post("/sandboxfusion/run_code", {"code": "x", "language": "go"}, expect=504)
    assert (reply["status"], "Go is unavailable" in reply["message"]) == ("SandboxError", True)


def test_odd_file_names_and_half_a_surrogate_pair(member):
    def run_code(files, expect=None):
        body = {"language": "python", "code": "print(open('a').read()) # \ud83d", "files": files}
        return member.post("/sandboxfusion/run_code", body, expect=expect)

    assert run_code({"./a": "YQ==", "./b": ""})["run_result"]["stdout"] == "a\n"
    for files in ({"a": "", "a/b": ""}, {"script.py/a": ""}):
        assert "both a file and a folder" in str(run_code(files, expect=400))
    clashing = {**DOUBLE, "cases": [{"input": "", "output": "", "files": {"a": "", "a/b": ""}}]}
    samples = {
        "language": "python",
        "samples": [{"reply": "\ud83d " + fenced("print(2 * int(input()))")}],
    }
    member.post("/api/grade", {"challenge": clashing, **samples}, expect=400)
    assert member.post("/api/grade", {"challenge": DOUBLE, **samples})["results"][0]["score"] == 100
