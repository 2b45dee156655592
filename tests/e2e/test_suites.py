"""Suites that are files of records: each format's own rules, on tasks written for these tests."""

import gzip
import http.server
import json
import threading

import pytest
from support import assay, json_lines, write_tree

HUMANEVAL = {
    "task_id": "T/0",
    "prompt": "import math\n\n\ndef encode(x):\n    return x + 1\n\n\n"
    'def decode(x):\n    """Undoes encode."""\n',
    "entry_point": "decode",
    "canonical_solution": "    return x - 1\n",
    "test": "def check(candidate):\n    assert candidate(encode(4)) == 4",
}
MBPP = {
    "task_id": 7,
    "text": "Add two numbers.",
    "code": "def sum(a, b):\r\n\treturn a + b\r\ndef check(x):\r\n\treturn x",
    "test_setup_code": "three = sum(1, 2)",
    "test_list": ["assert sum(1, 1) == 2", "assert three == 3"],
}
MULTIPL_E_JAVA = {
    "name": "T_0",
    "language": "java",
    "prompt": "import java.util.*;\nclass Problem {\n    // Halves {\n"
    "    public static long half(long x) {\n",
    "tests": "    }\n    public static void main(String[] args) {\n"
    "    assert(half(4l) == 2l);\n    }\n\n}\n",
    "stop_tokens": ["\n    }\n"],
}
OWN = {
    "task_id": "own/half",
    "kind": "script",
    "statement": "Halve a number.",
    "languages": {
        "python": {
            "prefix": "def half(x):\n",
            "stop_tokens": ["\nprint"],
            "tests": "assert half(4) == 2",
            "hidden_tests": "assert half(5) == 2",
            "reference": "    return x // 2",
            "wrong": ["def half(x):\n    return x / 2"],
        }
    },
}


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def passes(folder, task, samples):
    """Whether each (field, code) passes as a sample of the task."""
    task_id = task.get("task_id", task.get("name"))
    suite = write_lines(folder / "suite.jsonl", [task])
    given = write_lines(folder / "s.jsonl", [{"task_id": task_id, k: v} for k, v in samples])
    finished = assay("eval", suite, "--samples", given, "--out", folder / "out")
    assert finished.returncode == 0, finished.stderr
    return [line["passed"] for line in json_lines((folder / "out/results.jsonl").read_text())]


RULES = {
    "humaneval": (
        HUMANEVAL,
        [
            ("completion", "    return x - 1", True),
            ("completion", "def decode(x):\n    return x - 1", True),
            ("completion", "    return x - 1\nif __name__ == '__main__':\n    1 / 0", True),
            ("completion", "    return x\ndef encode(x):\n    return x", False),
            ("completion", "  return x - 1", False),
            ("completion", "    return x - 1\n\0", False),
            ("completion", "", False),
            ("solution", "def decode(x):\n  return math.floor(encode(x)) - 2", True),
            (
                "solution",
                "from __future__ import annotations\ndef decode(x: X): return x - 1",
                True,
            ),
            ("solution", "if x:\n  return x - 1\nreturn 0", True),
            ("solution", "y = x - 1\n    return y", True),
            ("solution", "", False),
        ],
    ),
    "mbpp": (
        MBPP,
        [
            ("completion", MBPP["code"], True),
            ("solution", "def sum(a, b):\n    return 2", False),
            ("solution", "", False),
        ],
    ),
    "sanitized mbpp": (
        {
            "task_id": 8,
            "prompt": "Halve pi.",
            "code": "def half_pi(): return 1.5708",
            "test_imports": ["import math"],
            "test_list": ["assert math.isclose(half_pi(), 1.5708, rel_tol=0.001)"],
        },
        [
            ("solution", "def half_pi(): return math.pi / 2", True),
            ("solution", "def half_pi(): return 1.5", False),
        ],
    ),
    "humaneval-x python": (
        {
            "task_id": "Python/0",
            "prompt": 'def root(x):\n    """Root."""\n',
            "declaration": "def root(x):\n",
            "test": "def check(root):\n    assert root(4) == 2\ncheck(root)",
            "example_test": "assert False",
        },
        [
            ("generation", "    return math.sqrt(x)\n\nThat is all.", True),
            ("generation", "    return helper(x)\ndef helper(x):\n    return 2", False),
        ],
    ),
    "humaneval-x go": (
        {
            "task_id": "Go/0",
            "prompt": 'import (\n    "math"\n)\n\n// Root, not math.Cbrt.\nfunc Root(x int) int {\n',
            "import": 'import (\n    "math"\n)\n',
            "declaration": "func Root(x int) int {\n",
            "test_setup": 'package main\n\nimport (\n    "testing"\n)\n',
            "test": "func TestRoot(t *testing.T) {\n    if Root(4) != 2 {\n t.Fail() }\n}\n",
        },
        [
            ("generation", "    return int(math.Sqrt(float64(x)))\n}\n", True),
            ("generation", "    return x / 2 // no strings.Split\n}\n", True),
            ("generation", "    return x\n}\n", False),
            (
                "solution",
                'package root\nimport ("fmt"; m "math")\n'
                "func Root(x int) int { return int(m.Sqrt(float64(x))) }\n"
                "func main() { fmt.Println(Root(9)) }",
                True,
            ),
        ],
    ),
    "humaneval-x cpp": (
        {
            "task_id": "CPP/0",
            "prompt": "using namespace std;\nbool is_long(string text) {\n",
            "declaration": "bool is_long(string text) {\n",
            "test": '#include <assert.h>\nint main() {\n assert(is_long("abc"));\n'
            ' assert(not is_long(""));\n}\n',
        },
        [("generation", "    return text.size() > 2;\n}", True), ("generation", "}", False)],
    ),
    "mbxp java": (
        {
            "task_id": "MBJP/0",
            "language": "java",
            "entry_point": "half",
            "prompt": "import java.util.*;\nclass Half {\n    public static int half(int x) {\n",
            "test": "\nclass Main {\n    public static void main(String[] a) throws Exception {\n"
            "        if (Half.half(4) != 2) throw new Exception();\n    }\n}\n",
        },
        [
            ("completion", "        return x / 2;\n    }\n}", True),
            ("completion", "        return x / 2;\n    }", False),
            ("solution", "static int half(int x) { return List.of(x).get(0) / 2; }", True),
            (
                "solution",
                "public class Main {\n  static int half(int x) { return x; }\n"
                "  public static void main(String[] a) {}\n}",
                False,
            ),
        ],
    ),
    "multipl-e java": (
        MULTIPL_E_JAVA,
        [
            ("completion", "        return x / 2;\n    }\n    junk", True),
            ("completion", "        return x;", False),
            (
                "solution",
                "package a;\nimport java.math.*;\npublic class Solution {\n"
                "  static long half(long x) { return BigInteger.valueOf(x).longValue() / TWO; }\n"
                "  static final int TWO = 2;\n}\nclass Other {}",
                True,
            ),
            (
                "solution",
                "class Problem {\n  static long half(long x) { return x; }\n"
                "  public static void main(String[] a) {}\n}",
                False,
            ),
        ],
    ),
    "multipl-e cpp": (
        {
            "name": "T_0",
            "language": "cpp",
            "prompt": "#include<assert.h>\nlong half(long x) {\n",
            "tests": "}\nint main() {\n    assert(half(4) == 2);\n}\n",
            "stop_tokens": ["\n}"],
        },
        [
            ("completion", "    return x / 2;\n}\njunk", True),
            (
                "solution",
                "long half(long x)\n{\n  return x / 2;\n}\nint main() { return 1; }",
                True,
            ),
            ("solution", "long half(long x) { return x; }\nint main() { return 0; }", False),
        ],
    ),
    "multipl-e typescript": (
        {
            "name": "T_0",
            "language": "ts",
            "prompt": "function half(x: number): number {\n",
            "tests": "declare var require: any;\nconst assert = require('node:assert');\n"
            "function test() {\n  assert.deepEqual(half(4), 2);\n}\ntest();",
            "stop_tokens": ["\nfunction ", "\n/*", "\n//", "\nclass"],
        },
        [
            ("completion", "  return x / 2;\n}\n// junk\njunk(", True),
            ("completion", "  return x;\n}", False),
            (
                "solution",
                "const assert = require('assert');\nexport const half = (x: number) => x / 2;",
                True,
            ),
        ],
    ),
    "multipl-e go": (
        {
            "name": "T_0",
            "language": "go_test.go",
            "prompt": 'package half_test\n\nimport (\n    "testing"\n    "fmt"\n)\n\n'
            "func half(x int) int {\n",
            "tests": 'func TestHalf(t *testing.T) {\n  if fmt.Sprintf("%v", half(4)) != "2" {\n'
            '    t.Errorf("no")\n  }\n}\n',
            "stop_tokens": ["\nfunc", "struct", "\n// "],
        },
        [
            ("completion", "    return x / 2\n}\nfunc junk(", True),
            ("solution", 'import "fmt"\nfunc half(x int) int { fmt.Print(); return x / 2 }', True),
            ("completion", "    return x\n}", False),
        ],
    ),
    "own": (
        OWN,
        [("completion", " return x // 2\nprint(", True), ("completion", " return x / 2", False)],
    ),
}


@pytest.mark.parametrize("name", RULES)
def test_a_suites_own_rules(tmp_path, name):
    task, samples = RULES[name]
    assert passes(tmp_path, task, [row[:2] for row in samples]) == [row[2] for row in samples]


@pytest.mark.parametrize(
    ("language", "prompt", "test"),
    [
        (
            "javascript",
            "function zero() {\n",
            "\nif (zero() !== '\0'.charCodeAt(0)) {\n"
            "    throw 'Error at 1th assert statement. Value = ' + JSON.stringify(x)  \n}\n",
        ),
        (
            "cpp",
            "#include <stdexcept>\nusing namespace std;\nint zero() {\n",
            '\nint main() {\n    if (zero() != "\0"[0]) {\n'
            '        throw runtime_error("Exception -- test case 0 did not pass.");\n    }\n}',
        ),
    ],
)
def test_a_failed_mbxp_comparison_is_a_wrong_answer(tmp_path, language, prompt, test):
    task = {"task_id": "M/1", "language": language, "entry_point": "zero"}
    suite = write_lines(tmp_path / "a", [task | {"prompt": prompt, "test": test}])
    answers = write_tree(tmp_path, {"right": "  return 0;", "wrong": "  return 1;"})
    finished = assay("grade", suite, answers / "right", answers / "wrong", "--json")
    verdicts = [result["verdict"] for result in json_lines(finished.stdout)]
    assert verdicts == ["ACCEPTED", "WRONG_ANSWER"]


def test_the_own_form_holds_every_kind_of_challenge(tmp_path):
    cases = {
        "task_id": 2,
        "kind": "cases",
        "limits": {"time": 1},
        "checker_program": {
            "language": "python",
            "source": "import sys\nsys.exit(42 if int(input()) % 2 == 0 else 43)",
        },
        "cases": [{"input": "", "output": "2", "hidden": True, "weight": 2}],
        "languages": {"python": {"reference": "print(4)", "starter": "print(3)"}},
    }
    tests = {"test_a.py": "from solution import *\ndef test_a(): assert a == 1"}
    unit = {
        "task_id": 3,
        "kind": "unit",
        "languages": {"python": {"tests": tests, "reference": "a = 1", "wrong": ["a = 2"]}},
    }
    finished = assay("check", write_lines(tmp_path / "a", [OWN, cases, unit]), "--json")
    assert [
        (x["challenge"], x["ok"], len(x["solutions"])) for x in json_lines(finished.stdout)
    ] == [
        ("own/half", True, 2),
        ("2", True, 2),
        ("3", True, 2),
    ]


def test_other_languages_are_skipped_by_name(tmp_path):
    ruby = HUMANEVAL | {"task_id": "MBRBP/1", "language": "ruby"}
    finished = assay("check", write_lines(tmp_path / "a", [ruby, HUMANEVAL]))
    assert "skipped MBRBP/1: assay does not run ruby" in finished.stdout
    assert finished.returncode == 0


def test_mbpp_answers_to_evalplus_ids(tmp_path):
    (tmp_path / "a.py").write_text(MBPP["code"])
    suite = write_lines(tmp_path / "a", [MBPP])
    assert assay("grade", suite, "--task", "Mbpp/7", tmp_path / "a.py").returncode == 0
    assert assay("grade", suite, "--task", "HumanEval/7", tmp_path / "a.py").returncode == 2


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        (json.dumps(HUMANEVAL), 'a:2: the id "T/0" is repeated'),
        ('{"task_id": "b", "prompt": "", "entry_point": "f"}', 'a:2: "test" is missing'),
        ('{"task_id": "b", "prompt": 1, "entry_point": "f", "test": ""}', '"prompt" must be text'),
        ('{"task_id": "b"', "a:2: the record is cut short"),
        (json.dumps(OWN | {"limit": 1}), 'a:2: unknown key "limit"'),
        (json.dumps(OWN | {"languages": {}}), 'a:2: "languages" must have the tests'),
        (json.dumps(OWN | {"languages": {"python": {"tests": ""}}}), 'a:2: "tests" is empty'),
        (
            json.dumps(OWN | {"kind": "unit", "languages": {"go": {"tests": {"../a": ""}}}}),
            'a:2: "../a" is not a relative file name',
        ),
    ],
)
def test_a_malformed_suite_is_refused_with_its_line(tmp_path, second, cause):
    (tmp_path / "a").write_text(f"{json.dumps(HUMANEVAL)}\n{second}\n")
    finished = assay("check", tmp_path / "a")
    assert finished.returncode == 2 and cause in finished.stderr


def test_the_format_is_recognised_by_content(tmp_path):
    (tmp_path / "tasks.txt").write_bytes(gzip.compress(json.dumps([MBPP], indent=1).encode()))
    assert assay("check", tmp_path / "tasks.txt").returncode == 0
    samples = write_lines(tmp_path / "b", [{"task_id": "T/0", "completion": ""}])
    assert "give the file to --samples" in assay("check", samples).stderr


@pytest.fixture
def mirror(tmp_path):
    files, requests = {}, []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_response(200 if self.path in files else 404)
            self.end_headers()
            self.wfile.write(files.get(self.path, b""))

        def log_message(self, *_):
            pass

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        url = f"http://127.0.0.1:{server.server_port}"
        flags = ["--suite-mirror", url, "--cache-dir", tmp_path / "cache", "--task", "*0"]

        def load(name):
            """Stops at the choice of a task, which follows the loading."""
            return assay("grade", name, "a.py", *flags, cwd=tmp_path, env={"no_proxy": "*"})

        yield files, requests, load
        server.shutdown()


def test_a_download_must_have_its_checksum(mirror, tmp_path):
    files, _, load = mirror
    assert "cannot download" in load("mbpp").stderr
    files["/mbpp.jsonl"] = json.dumps(MBPP).encode()
    finished = load("mbpp")
    assert finished.returncode == 3 and "pinned SHA-256" in finished.stderr
    assert not list(tmp_path.glob("cache/suites/*"))


@pytest.mark.parametrize(("name", "count"), [("HumanEval", 1), ("mbpp", 1), ("humaneval-x", 5)])
def test_a_named_suite_downloads_once(mirror, datasets, tmp_path, name, count):
    files, requests, load = mirror
    files |= {f"/{path.name}": path.read_bytes() for path in (datasets / name.lower()).iterdir()}
    for _ in range(2):
        assert "has no challenge *0" in load(name).stderr
    assert len(requests) == count
    next(tmp_path.glob("cache/suites/*")).write_text("damaged")
    assert "has no challenge *0" in load(name).stderr
    assert len(requests) == count + 1


def unsound(*arguments):
    lines = json_lines(assay("check", *arguments, "--json").stdout)
    return len(lines), [line["challenge"] for line in lines if not line["ok"]]


def test_humanevals_canonical_solutions_pass_and_empty_ones_fail(datasets):
    assert unsound(datasets / "humaneval/HumanEval.jsonl.gz") == (164, [])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "tasks", "expected"),
    [
        ("mbpp/mbpp.jsonl", "*", (974, [])),
        ("mbpp/sanitized-mbpp.json", "*", (427, [])),
        ("humaneval-x/humaneval_python.jsonl.gz", "*", (164, [])),
        ("humaneval-x/humaneval_js.jsonl.gz", "*2", (17, ["JavaScript/112"])),
        ("humaneval-x/humaneval_java.jsonl.gz", "*2", (17, [])),
        ("humaneval-x/humaneval_go.jsonl.gz", "*2", (17, [])),
        ("humaneval-x/humaneval_cpp.jsonl.gz", "*2", (17, [])),
    ],
)
def test_public_canonical_solutions(datasets, name, tasks, expected):
    assert unsound(datasets / name, "--task", tasks) == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    ("tasks", "samples", "published"),
    [
        ("mbpp_release_v1", "mbpp_samples", 0.8224),
        ("mbjp_release_v1.2", "mbjp_samples", 0.8530),
        ("mbgp_release_v1.1", "mbgp_samples", 0.3919),
    ],
)
def test_mbxp_reproduces_its_published_scores(datasets, tmp_path, tasks, samples, published):
    suite, given = (datasets / f"mbxp/{name}.jsonl" for name in (tasks, samples))
    finished = assay("eval", suite, "--samples", given, "--json", "--out", tmp_path / "out")
    assert json_lines(finished.stdout)[0]["pass_at_k"]["1"] == pytest.approx(published, abs=0.01)
