"""Storing, finding, importing and exporting challenges."""

import gzip
import io
import json
import shutil
import zipfile
from pathlib import Path

import pytest
from catalogue import RIGHT, WRONG, add_challenge, doubling, graded, import_file
from support import EXAMPLES, assay, json_lines
from test_packages import EXERCISES, LEGACY


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def test_an_edit_is_a_new_version_and_the_old_one_stays(server):
    member = server.client("member")
    first = add_challenge(member)
    path = f"/api/challenges/{first['id']}"
    before = graded(member, first, code=RIGHT)
    changed = {**first["definition"], "cases": [{"input": "1", "output": "3"}]}
    assert member.patch(path, {"definition": first["definition"]})["version"] == 1
    assert member.patch(path, {"definition": changed, "base_version": 1})["version"] == 2
    member.patch(path, {"definition": changed, "base_version": 1}, expect=409)
    assert (
        "colour"
        in member.patch(path, {"definition": {**changed, "colour": 1}}, expect=400)["detail"]
    )
    assert member.get(path, params={"version": 1})["definition"] == first["definition"]
    assert [item["version"] for item in member.items(f"{path}/versions")] == [2, 1]
    assert member.get(f"/api/submissions/{before['id']}") == before
    assert (before["status"], graded(member, first, code=RIGHT)["status"]) == ("passed", "failed")
    member.post("/api/challenges", {"definition": changed}, expect=409)


def test_search_filters_and_pages(server):
    member = server.client("member")
    titles = ["Élan 100%", "Plain_one", "Plainxone"]
    made = [add_challenge(member, title=title, tags=["paged", title]) for title in titles]
    script = {
        "title": "Script",
        "kind": "script",
        "tags": ["paged"],
        "languages": {"go": {"tests": "func main() {}"}},
    }
    member.post("/api/challenges", {"definition": script})

    def found(**query):
        return [
            item["title"] for item in member.items("/api/challenges", **{"tag": "paged", **query})
        ]

    assert found(limit=1) == ["Script", *reversed(titles)]
    assert (found(q="éLAN"), found(q="%"), found(q="n_o"), found(q="twice plainx")) == (
        [titles[0]],
        [titles[0]],
        [titles[1]],
        [titles[2]],
    )
    assert (found(kind="script"), found(language="c")) == (["Script"], titles[::-1])
    assert {"name": "paged", "count": 4} in member.get("/api/challenges/facets")["tags"]
    member.patch(f"/api/challenges/{made[0]['id']}", {"is_archived": True})
    assert (found(archived="true"), len(found())) == ([titles[0]], 3)
    member.post("/api/submissions", {"challenge_id": made[0]["id"], "code": RIGHT}, expect=409)
    assert "at most 500" in member.get("/api/challenges?limit=501", expect=400)["detail"]


@pytest.mark.parametrize("limits", [{"time": 61}, {"wall": 200}, {"memory": 2049}, {"disk": 2049}])
def test_a_challenge_cannot_ask_for_more_than_the_server_allows(server, limits):
    body = {"definition": doubling(limits=limits)}
    for path in ("/api/challenges", "/api/challenges/validate"):
        assert "at most" in server.client("member").post(path, body, expect=400)["detail"]


def test_validation_names_what_is_unsound(server):
    member = server.client("member")
    assert member.post(f"/api/challenges/{add_challenge(member)['id']}/validate")["ok"]
    unsound = doubling(languages={"python": {"reference": WRONG, "wrong": [RIGHT]}})
    problems = member.post("/api/challenges/validate", {"definition": unsound})["problems"]
    assert problems == [
        "python/reference must pass, but gets WRONG_ANSWER",
        "python/wrong/1 must fail, but passes every test",
    ]


def versions(path):
    """What decides every verdict of each challenge, as far as the command line shows it."""
    finished = assay(
        "eval", path, "--model", "demo/weak", "--language", "python", "--out", f"{path}.out"
    )
    lines = json_lines(Path(f"{path}.out/results.jsonl").read_text())
    assert lines, finished.stderr
    return [(line["task_id"], line["yardstick"], line["verdict"], line["code"]) for line in lines]


def test_the_examples_come_back_from_an_export_with_the_same_yardsticks(server, tmp_path):
    member = server.client("member")
    source = shutil.make_archive(tmp_path / "examples", "zip", EXAMPLES)
    content = (tmp_path / "examples.zip").read_bytes()
    imported = import_file(member, "mine", content)["challenges"]
    assert import_file(member, "mine", content)["challenges"] == imported
    (tmp_path / "export.jsonl").write_bytes(member.get("/api/challenges/export?suite=mine"))
    assert len(imported) == len(list(EXAMPLES.glob("*/challenge.yaml")))
    assert versions(tmp_path / "export.jsonl") == versions(source)


def test_packages_and_exercises_are_graded_as_on_the_command_line(server):
    member = server.client("member")
    package = {
        **LEGACY,
        "data/secret/bytes.in": b"8\n\xff\x00",
        "data/secret/bytes.ans": "half 4.0\n",
        "submissions/accepted/right.py": "import sys\nprint('Half', int(sys.stdin.buffer.readline()) / 2)\n",
    }
    package = {
        name: text
        for name, text in package.items()
        if not name.startswith("submissions/accepted") or "right.py" in name
    }
    tracks = [(name, EXERCISES[name]) for name in ("python", "java", "go")]
    for suite, files in [("half", package), *tracks]:
        (challenge,) = import_file(member, suite, zipped(files))["challenges"]
        validation = member.post(f"/api/challenges/{challenge['id']}/validate")
        assert validation["ok"] and validation["solutions"], validation


@pytest.mark.parametrize(
    "name",
    ["humaneval/HumanEval.jsonl.gz", "humaneval-x/humaneval_python.jsonl.gz", "mbpp/mbpp.jsonl"],
)
def test_a_benchmark_keeps_its_yardsticks(server, datasets, tmp_path, name):
    member = server.client("member")
    content = (datasets / name).read_bytes()
    lines = (gzip.decompress(content) if name.endswith(".gz") else content).splitlines()[:12]
    (tmp_path / "source.jsonl").write_bytes(b"\n".join(lines))
    import_file(member, "benchmark", gzip.compress(b"\xef\xbb\xbf" + b"\r\n\r\n".join(lines)))
    (tmp_path / "export.jsonl").write_bytes(member.get("/api/challenges/export"))
    assert versions(tmp_path / "export.jsonl") == versions(tmp_path / "source.jsonl")


def test_a_bad_import_stores_nothing_and_names_its_line(server):
    member = server.client("member")
    good = json.dumps(doubling(task_id="good"))
    refusal = import_file(member, "my tasks", f'{good}\n{{"kind": "cases"}}\n', expect=400)
    assert refusal["detail"].startswith("my tasks:2: ")
    long = json.dumps(doubling(task_id="x" * 301))
    assert "300 bytes" in import_file(member, "my tasks", f"{good}\n{long}\n", expect=400)["detail"]
    assert (
        "inside the archive"
        in import_file(member, "z", zipped({"../challenge.yaml": ""}), expect=400)["detail"]
    )
    for bomb in (gzip.compress(b"\n" * 2**20) * 257, zipped({"cases/a.in": b"0" * (2**28 + 1)})):
        assert "256 MiB" in import_file(member, "bomb", bomb, expect=413)["detail"]
    assert member.get("/api/challenges/export") == b""
