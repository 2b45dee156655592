"""Calls the program as a user does."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ASSAY = Path(os.environ.get("TEST_ASSAY", ROOT / "build" / "assay"))
EXAMPLES = ROOT / "examples"
ENTRY = {
    "python": "solution.py",
    "javascript": "solution.js",
    "typescript": "solution.ts",
    "java": "Solution.java",
    "go": "solution.go",
    "c": "solution.c",
    "cpp": "solution.cpp",
}


def environment(extra=None):
    """The caller's environment, without the settings and provider keys of whoever runs the tests."""
    private = ("_API_KEY", "_AUTH_TOKEN", "_BASE_URL", "OLLAMA_HOST")
    kept = {name: value for name, value in os.environ.items() if not name.endswith(private)}
    return {**kept, "ASSAY_SETTINGS": os.devnull, **(extra or {})}


def assay(*arguments, env=None, timeout=600, **options):
    return subprocess.run(
        [ASSAY, *map(str, arguments)],
        env=environment(env),
        capture_output=True,
        text=True,
        timeout=timeout,
        **options,
    )


def json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


def write_tree(folder, files):
    for name, content in files.items():
        path = Path(folder) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(folder)


def grade(folder, language, kind, tests, solutions, *flags, **options):
    """Grades each solution's source against a one-language challenge written to `folder`.

    `tests` is {file name: source} for unit tests, the script's source for a script, and a list of
    (input, expected output) for cases.
    """
    files = {"challenge.yaml": f"title: Test\nkind: {kind}\n", "prompt.md": "A test.\n"}
    if kind == "cases":
        for number, (given, expected) in enumerate(tests):
            files[f"cases/visible/{number:03}.in"] = given
            files[f"cases/visible/{number:03}.out"] = expected
    elif kind == "script":
        files[f"{language}/tests/visible/script{Path(ENTRY[language]).suffix}"] = tests
    else:
        files |= {f"{language}/tests/visible/{name}": source for name, source in tests.items()}
    challenge = write_tree(Path(folder) / "challenge", files)
    answers = {f"{n}/{ENTRY[language]}": source for n, source in enumerate(solutions)}
    write_tree(Path(folder) / "answers", answers)
    paths = [Path(folder) / "answers" / name for name in answers]
    finished = assay("grade", challenge, *paths, "--json", *flags, **options)
    results = json_lines(finished.stdout)
    assert len(results) == len(solutions), finished.stderr
    return results
