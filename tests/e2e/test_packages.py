"""Suites that are folders or archives: ICPC problem packages and Exercism exercises."""

import io
import json
import tarfile
import zipfile

import pytest
from support import assay, json_lines, write_tree

RIGHT = "print('Half', int(input()) / 2)\n"
LEGACY = {
    "problem.yaml": "name: Half\nvalidator_flags: float_tolerance 1e-3\n",
    "problem_statement/problem.en.tex": "Halve a number.",
    "data/sample/1.in": "1\n",
    "data/sample/1.ans": "half 0.5001\n",
    "data/secret/big/1.in": "8\n",
    "data/secret/big/1.ans": "half\n4\n",
    "submissions/accepted/a.py": RIGHT,
}
CURRENT = "problem_format_version: 2025-09\nname: {en: Half}\n"
TIMED = "limits: {time_limit: 0.3}\n"
BUSY = "import time\nend = time.process_time() + {}\nwhile time.process_time() < end: pass\n"


def check(path, *flags):
    finished = assay("check", path, "--json", *flags)
    assert finished.stdout, finished.stderr
    return json_lines(finished.stdout)


def grade(folder, package, source, *flags):
    write_tree(folder / "p", package)
    write_tree(folder, {"a.py": source})
    finished = assay("grade", folder / "p", folder / "a.py", "--json", *flags)
    assert finished.stdout, finished.stderr
    return json_lines(finished.stdout)[0]


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def test_each_submission_is_held_to_its_folder(tmp_path):
    submissions = {
        "problem.yaml": LEGACY["problem.yaml"] + TIMED,
        "submissions/accepted/old.py": "print 'half', input() / 2.0\n",
        "submissions/accepted/a.rs": "",
        "submissions/accepted/many/main.py": "import rest",
        "submissions/accepted/many/rest.py": RIGHT,
        "submissions/run_time_error/a.py": "1 / 0",
        "submissions/time_limit_exceeded/wrong_first.py": "n = int(input())\nwhile n > 1: pass",
        "submissions/wrong_answer/a.py": "print('half 4')",
        "submissions/wrong_answer/crash.py": "1 / 0",
    }
    (line,) = check(write_tree(tmp_path, LEGACY | submissions))
    assert line["problems"] == [
        "submissions/wrong_answer/crash.py must get WRONG_ANSWER, but gets RUNTIME_ERROR"
    ]
    assert len(line["solutions"]) == 6
    assert {answer["path"]: answer["reason"] for answer in line["skipped"]} == {
        "submissions/accepted/a.rs": "it is in no language that assay runs",
        "submissions/accepted/old.py": "it is Python 2",
    }


def test_submissions_yaml_sets_expectations(tmp_path):
    package = LEGACY | {
        "problem.yaml": CURRENT + TIMED,
        "data/test_group.yaml": "output_validator_args: [float_tolerance, '0.001']\n",
        "submissions/submissions.yaml": "other/{a,b}.*: {required: [RTE]}\nfine: {permitted: [AC]}",
        "submissions/other/a.py": "1 / 0",
        "submissions/other/c.py": "1 / 0",
        "submissions/fine/a.py": RIGHT,
        "submissions/rejected/a.py": "",
    }
    (line,) = check(write_tree(tmp_path, package))
    assert line["ok"] and [answer["path"] for answer in line["skipped"]] == [
        "submissions/other/c.py"
    ]
    assert [answer["expected"] for answer in line["solutions"]] == ["pass", "pass", "fail", "fail"]


def test_a_missing_time_limit_is_derived_from_the_accepted_submissions(tmp_path):
    package = {
        "problem.yaml": CURRENT + "limits: {time_resolution: 0.1}\n",
        "data/secret/1.in": "",
        "data/secret/1.ans": "",
        "submissions/accepted/a.py": BUSY.format(0.2),
    }
    assert grade(tmp_path, package, BUSY.format(0.3))["verdict"] == "ACCEPTED"
    assert grade(tmp_path, package, BUSY.format(0.9))["verdict"] == "TIME_LIMIT_EXCEEDED"


def test_a_slow_python_submission_raises_only_pythons_limit(tmp_path):
    spin = "#include <time.h>\nint main(void) { while (clock() < CLOCKS_PER_SEC * 0.5) {} }"
    package = {
        "problem.yaml": CURRENT + "limits: {time_resolution: 0.2}\n",
        "data/secret/1.in": "",
        "data/secret/1.ans": "",
        "submissions/accepted/a.c": "int main(void) {}",
        "submissions/accepted/a.py": BUSY.format(0.4),
        "submissions/time_limit_exceeded/a.c": spin,
    }
    assert check(write_tree(tmp_path, package))[0]["problems"] == []


@pytest.mark.parametrize(
    ("manifest", "validator"),
    [
        ("validation: custom\nvalidator_flags: 3\n", "output_validators/v/v.py"),
        (CURRENT + "constants: {rest: 0}\n", "output_validator/v.py"),
    ],
)
def test_a_custom_validator_decides(tmp_path, manifest, validator):
    rest = "{{rest}}" if "constants" in manifest else "0"
    package = LEGACY | {
        "problem.yaml": manifest + TIMED,
        "data/test_group.yaml": "output_validator_args: ['3']\n" if rest != "0" else "",
        validator: f"import sys\nsys.exit(42 if int(input()) % int(sys.argv[4]) == {rest} else 43)",
    }
    assert grade(tmp_path, package, "print(9)")["verdict"] == "ACCEPTED"
    assert grade(tmp_path, package, "print(8)")["verdict"] == "WRONG_ANSWER"


def test_a_case_has_arguments_and_files(tmp_path):
    package = {
        "problem.yaml": CURRENT + TIMED,
        "data/secret/1.in": "",
        "data/secret/1.ans": "kept",
        "data/secret/1.yaml": "args: [note.txt]",
        "data/secret/1.files/note.txt": "kept",
    }
    result = grade(tmp_path, package, "import sys\nprint(open(sys.argv[1]).read())")
    assert result["verdict"] == "ACCEPTED"


@pytest.mark.parametrize(
    ("manifest", "name", "settings"),
    [
        ("", "testdata.yaml", "grader_flags: min\naccept_score: {}"),
        (CURRENT, "test_group.yaml", "max_score: {}"),
    ],
)
def test_a_subtask_earns_all_or_nothing(tmp_path, manifest, name, settings):
    package = {"problem.yaml": manifest + TIMED + "type: scoring\n"}
    for group, score, numbers in [("a", 30, "12"), ("b", 70, "19")]:
        package[f"data/secret/{group}/{name}"] = settings.format(score)
        for number in numbers:
            package |= {f"data/secret/{group}/{number}.{end}": number for end in ("in", "ans")}
    result = grade(tmp_path, package, "print(int(input()) % 5)")
    assert (result["score"], result["passed"]) == (30, 3)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"problem.yaml": "validation: custom interactive"}, "it is interactive"),
        ({"problem.yaml": CURRENT + "type: [scoring, multi-pass]"}, "it is multi-pass"),
        ({"include/default/a.py": ""}, "it adds included files"),
        ({"submissions/accepted/a.py": "#!/usr/bin/python2\n"}, "it has no time limit"),
        ({"output_validator/v.rs": ""}, "assay cannot build its output validator"),
        (
            {"data/secret/testdata.yaml": "output_validator_flags: case_sensitive"},
            "its cases are compared in different ways",
        ),
    ],
)
def test_what_cannot_be_judged_is_skipped_by_name(tmp_path, changes, reason):
    finished = assay("check", write_tree(tmp_path / "odd", LEGACY | changes))
    assert f"odd is skipped: {reason}" in finished.stderr and finished.returncode == 2


@pytest.mark.parametrize("wrapper", ["", "half/", "half\\"])
def test_a_zip_is_the_same_as_its_folder(tmp_path, wrapper):
    expected = grade(tmp_path, LEGACY, RIGHT, "--time-limit", 1)
    files = {wrapper + name: text for name, text in LEGACY.items()} | {"__MACOSX/._half": "?"}
    archive = write_zip(tmp_path / "half.zip", files)
    finished = assay("grade", archive, tmp_path / "a.py", "--json", "--time-limit", 1)
    assert json_lines(finished.stdout)[0]["yardstick"] == expected["yardstick"]
    assert [(line["challenge"], line["ok"]) for line in check(archive)] == [("half", True)]


@pytest.mark.parametrize("name", ["../outside", "/outside", "data/../../outside"])
def test_a_name_that_leaves_the_archive_is_refused(tmp_path, name):
    finished = assay("check", write_zip(tmp_path / "a.zip", LEGACY | {name: ""}))
    assert finished.returncode == 2 and "does not stay inside the archive" in finished.stderr


def test_a_link_in_an_archive_is_refused(tmp_path):
    link = tarfile.TarInfo("data/secret/1.in")
    link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "canary")
    with tarfile.open(tmp_path / "a.tar.gz", "w:gz") as archive:
        archive.addfile(link, io.BytesIO())
    assert "no links" in assay("check", tmp_path / "a.tar.gz").stderr


def test_a_cut_archive_is_refused(tmp_path):
    whole = write_zip(tmp_path / "a.zip", LEGACY).read_bytes()
    for size in range(40, len(whole) - 22, 37):
        (tmp_path / "cut.zip").write_bytes(whole[:size])
        finished = assay("check", tmp_path / "cut.zip")
        assert finished.returncode == 2, size


@pytest.mark.slow
def test_an_archive_that_unpacks_too_far_is_refused(tmp_path):
    archive = write_zip(tmp_path / "a.zip", {"data/secret/1.in": bytes(257 << 20)})
    assert "larger than the limit of 256 MiB" in assay("check", archive).stderr


def exercise(solution, example, rest):
    (solution_name,), (example_name,) = solution, example
    files = {"solution": [solution_name], "example": [example_name]}
    config = {".meta/config.json": json.dumps({"files": files}), ".docs/instructions.md": "Halve."}
    return config | solution | example | rest


EXERCISES = {
    "python": exercise(
        {"half.py": "def half(x): return 2"},
        {".meta/example.py": "def half(x): return x // 2"},
        {
            "half_test.py": "import os, unittest\nfrom half import half\n"
            "class HalfTest(unittest.TestCase):\n"
            "    def test_half(self): self.assertEqual(half(6), 3)\n"
            "    def test_no_answer(self): self.assertFalse(os.path.exists('.meta'))\n"
        },
    ),
    "java": exercise(
        {"src/main/java/Half.java": "class Half { int of(int x) { return 2; } }"},
        {
            ".meta/src/reference/java/Half.java": "class Half { int of(int x) { return x / Two.N; } }"
        },
        {
            "src/main/java/Two.java": "class Two { static final int N = 2; }",
            "src/test/java/HalfTest.java": "import org.junit.jupiter.api.*;\n"
            "import static org.assertj.core.api.Assertions.assertThat;\nclass HalfTest {\n"
            "    @Test void four() { assertThat(new Half().of(4)).isEqualTo(2); }\n"
            '    @Disabled("Remove to run test")\n'
            "    @Test void six() { assertThat(new Half().of(6)).isEqualTo(3); }\n}\n",
        },
    ),
    "go": exercise(
        {"half.go": "package half\nfunc Half(x int) int { return 2 }"},
        {".meta/example.go": "package half\nfunc Half(x int) int { return x / 2 }"},
        {
            "go.mod": "module half\n\ngo 1.99\n",
            "cases_test.go": "package half\nconst given = 6",
            "half_test.go": 'package half\nimport "testing"\n'
            "func TestHalf(t *testing.T) { if Half(given) != 3 { t.Fail() } }",
        },
    ),
    "rust": exercise({"src/lib.rs": ""}, {".meta/example.rs": ""}, {}),
}


def test_exercism_tracks(tmp_path):
    for track, files in EXERCISES.items():
        write_tree(tmp_path / track / "exercises/practice/half", files)
    write_tree(tmp_path, {"go/concepts/maps/.meta/config.json": '{"blurb": "Maps."}'})
    finished = assay("check", tmp_path, "--json")
    verdicts = {
        line["challenge"]: [answer["verdict"] for answer in line["solutions"]]
        for line in json_lines(finished.stdout)
    }
    assert verdicts == {
        f"{track}/half": ["ACCEPTED", "WRONG_ANSWER"] for track in ("go", "java", "python")
    }
    assert "skipped rust/exercises/practice/half: only the Python, Java and Go" in finished.stderr
