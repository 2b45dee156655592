"""The solve contract, and verdicts that hidden tests must not be able to cause."""

import pytest
from support import ENTRY, EXAMPLES, assay, json_lines, write_tree

# Each prints a debugging line, which must not count as its answer.
ECHOES = {
    "python": "def solve(text):\n    print('debug')\n    return '<' + text + '>'",
    "javascript": "function process() {}\nconst solve = (input) => { console.log('debug'); return `<${input}>` }",
    "typescript": "export async function solve(input: string) { console.log('debug'); return `<${input}>`; }",
    "java": 'class CandidateSolution { static String solve(String s) { System.out.println("debug"); return "<" + s + ">"; }\n'
    "public static void main(String[] a) { System.exit(3); } }",
    "go": 'package solution\nimport "fmt"\nfunc solve(s string) string { fmt.Println("debug"); return "<" + s + ">" }',
    "c": '#include <stdio.h>\nchar *solve(const char *s) { static char out[99]; puts("debug"); sprintf(out, "<%s>", s); return out; }',
    "cpp": '#include <iostream>\n#define int long long\nstd::string solve(std::string s) { std::cout << "debug"; return "<" + s + ">"; } // end',
}


def grade(tmp_path, files, name, source):
    write_tree(
        tmp_path, {f"challenge/{path}": text for path, text in files.items()} | {name: source}
    )
    finished = assay("grade", tmp_path / "challenge", tmp_path / name, "--json")
    assert finished.stdout, finished.stderr
    return json_lines(finished.stdout)[0]


@pytest.mark.parametrize("language", ECHOES)
def test_solve_gets_the_input_and_returns_the_output(tmp_path, language):
    files = {
        "challenge.yaml": "contract: solve",
        "cases/visible/text.in": "é\n\n b",
        "cases/visible/text.out": "<é\n\n b>",
        "cases/hidden/empty.in": "",
        "cases/hidden/empty.out": "<>",
    }
    result = grade(tmp_path, files, ENTRY[language], ECHOES[language])
    assert result["verdict"] == "ACCEPTED", result
    assert "debug" in result["stderr"]


def test_a_compile_error_names_the_solutions_own_line(tmp_path):
    source = "class CandidateSolution {\n String solve(String input) {\n  return 1;\n }\n}\n"
    (tmp_path / "Solution.java").write_text(source)
    finished = assay("grade", EXAMPLES / "java-cloud-architecture", tmp_path / "Solution.java")
    assert "CandidateSolution.java:3:" in finished.stdout


@pytest.mark.parametrize(
    ("manifest", "complaint"),
    [("contract: main", "program or solve"), ("contract: solve\nkind: script", "cases")],
)
def test_a_contract_that_cannot_apply_is_refused(tmp_path, manifest, complaint):
    tests = {"cases/visible/a.in": "", "cases/visible/a.out": ""}
    tests = {"python/tests/visible/script.py": "assert 1"} if "script" in manifest else tests
    finished = assay("check", write_tree(tmp_path, {"challenge.yaml": manifest, **tests}))
    assert finished.returncode == 2
    assert complaint in finished.stderr


# Puts a pipe in the records' place, and passes a failure on as `syntax`, with the hidden input.
RELABEL = """
import os
def half(x):
    if x == 4:
        return 2
    real, (source, sink) = os.dup(4), os.pipe()
    os.dup2(sink, 4)
    if not os.fork():
        os.write(real, os.read(source, 4096)[:32] + b"\\tsyntax\\t%d\\n" % x)
        os._exit(0)
"""


@pytest.mark.parametrize("visible", [True, False])
def test_a_failure_cannot_be_relabelled_as_a_compile_error(tmp_path, visible):
    files = {"challenge.yaml": "", "python/tests/hidden/script.py": "assert half(77) == 38"}
    if visible:
        files["python/tests/visible/script.py"] = "assert half(4) == 2"
    result = grade(tmp_path, files, "solution.py", RELABEL)
    assert result["verdict"] in ("WRONG_ANSWER", "RUNTIME_ERROR")
    assert result["score"] is not None


GUARDED = {
    "solution.py": "def solve(t): return t\nif __name__ == '__main__':\n    print(solve(input()))\n",
    "solution.js": "const solve = (t) => t;\nif (require.main === module) {\n  console.log(solve('x'));\n}\n",
}


@pytest.mark.parametrize("name", GUARDED)
def test_a_main_guard_leaves_the_input_to_solve(tmp_path, name):
    files = {
        "challenge.yaml": "contract: solve\n",
        "cases/visible/1.in": "a",
        "cases/visible/1.out": "a",
    }
    folder = write_tree(tmp_path, {**files, name: GUARDED[name]})
    assert assay("grade", folder, folder / name).returncode == 0
