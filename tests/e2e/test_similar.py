"""assay similar."""

import json
import re
from pathlib import Path

import pytest
from support import ENTRY, EXAMPLES, ROOT, assay, json_lines, write_tree

CLEAN = ROOT / "tests/answers/clean"
RENAMED = re.compile(r"(?<![\w\"])(fields|field|line|key|value|passes|parse|pair|input)\b")


def similar(*arguments):
    finished = assay("similar", "--json", *arguments)
    assert finished.returncode == 0, finished.stderr
    return json_lines(finished.stdout)


@pytest.mark.parametrize("language", ENTRY)
def test_renaming_comments_and_layout_hide_nothing(tmp_path, language):
    name = ENTRY[language]
    source = (CLEAN / name).read_text()
    comment = "  # mine\n\n" if language == "python" else " // mine\n\n"
    copy = "\ufeff" + RENAMED.sub(r"my_\1", source).replace("\n", comment).replace("\n", "\r\n")
    other = (CLEAN.parent / "sloppy" / name).read_text()
    write_tree(tmp_path, {f"a/{name}": source, f"b/{name}": copy, f"c/{name}": other, "notes": ""})
    [pair] = similar(tmp_path)
    assert (pair["a"], pair["b"]) == (f"{tmp_path}/a/{name}", f"{tmp_path}/b/{name}")
    assert pair["score"] == 100
    assert pair["matches"] and all(match["a"][1] < match["b"][1] for match in pair["matches"])


def test_reordering_and_dead_code_hide_nothing(tmp_path):
    source = (CLEAN / "solution.py").read_text()
    parse, solve = source.split("\n\n\n")
    copy = (
        solve + "\n\n" + parse.replace("    fields = {}\n", "    fields = {}\n    spare = [1, 2]\n")
    )
    [pair] = similar(write_tree(tmp_path, {"a.py": source, "b.py": copy}))
    assert pair["score"] == 100


def test_starter_code_is_discounted(tmp_path):
    starter = CLEAN / "solution.py"
    own = [
        next(EXAMPLES.glob(f"{name}/python/reference/*"))
        for name in ("build-order", "common-words")
    ]
    write_tree(
        tmp_path, {f"{n}.py": starter.read_text() + path.read_text() for n, path in enumerate(own)}
    )
    assert len(similar(tmp_path)) == 1
    assert similar(tmp_path, "--starter", starter) == []


def test_short_answers_are_inconclusive(tmp_path):
    source = "print(sum(map(int, input().split())))\n"
    finished = assay("similar", write_tree(tmp_path, {"a.py": source, "b.py": source}))
    assert (finished.returncode, finished.stdout) == (0, "")
    assert finished.stderr.count("inconclusive") == 2


def test_a_file_beyond_the_limits_is_named_and_skipped(tmp_path):
    source = (CLEAN / "solution.py").read_text()
    write_tree(tmp_path, {"a.py": source, "b.py": source, "big.py": "x = 1\n" * 50000})
    finished = assay("similar", tmp_path, "--json")
    assert len(json_lines(finished.stdout)) == 1
    assert "big.py: skipped" in finished.stderr and "256 KiB" in finished.stderr


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([], "usage"),
        (["missing"], "does not exist"),
        ([ROOT / "README.md"], "no language"),
        ([CLEAN / "solution.c", CLEAN / "solution.c"], "at least two"),
        ([CLEAN, "--threshold", "101"], "between"),
    ],
)
def test_bad_usage_is_explained(arguments, complaint):
    finished = assay("similar", *arguments)
    assert finished.returncode == 2 and complaint in finished.stderr


def test_conplag_training_pairs(tmp_path, datasets):
    """The default threshold was chosen on these pairs, so this guards against a regression only."""
    pairs = [json.loads(line) for line in (datasets / "conplag/train.jsonl").open()]
    write_tree(tmp_path, {f"{p[side + '_id']}.java": p[side] for p in pairs for side in "ab"})
    flagged = {frozenset(Path(pair[side]).stem for side in "ab") for pair in similar(tmp_path)}
    found = [p["copied"] for p in pairs if frozenset((p["a_id"], p["b_id"])) in flagged]
    precision, recall = sum(found) / len(found), sum(found) / sum(p["copied"] for p in pairs)
    f_score = 3.25 * precision * recall / (2.25 * precision + recall)
    print(f"precision {precision:.3f}, recall {recall:.3f}, F1.5 {f_score:.3f}")
    assert f_score >= 0.86
