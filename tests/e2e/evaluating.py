"""A tiny suite in HumanEval's format, and `assay eval` run on it.

Test modules both import this and load it as a plugin, hence PYTEST_DONT_REWRITE.
"""

import json
import re
import subprocess
import time

import pytest
from mock_provider import MockProvider
from support import ASSAY, assay, environment, json_lines


def task(number):
    return {
        "task_id": f"T/{number}",
        "prompt": f'def add_{number}(x):\n    """Adds {number}."""\n',
        "entry_point": f"add_{number}",
        "canonical_solution": f"    return x + {number}\n",
        "test": f"def check(candidate):\n    assert candidate(7000) == {7000 + number}\n",
    }


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def sample(number, right=True, **more):
    return {"task_id": f"T/{number}", "completion": f"    return x + {number + (not right)}"} | more


def answer(number, right=True):
    return f"Sûr:\n```python\ndef add_{number}(x):\n    return x + {number + (not right)}\n```\n"


def asked(request):
    return int(re.search(r"add_(\d+)", " ".join(request.messages))[1])


def wait_until(condition):
    deadline = time.time() + 60
    while not condition():
        assert time.time() < deadline
        time.sleep(0.01)


class Bench:
    """A suite, a results folder and a provider, all in one temporary folder."""

    def __init__(self, folder, server):
        self.folder = folder
        self.server = server
        self.out = folder / "out"
        self.env = server.variables() | {"XDG_STATE_HOME": str(folder / "state")}
        self.use_tasks(1)
        server.respond = lambda request: answer(asked(request))

    def use_tasks(self, count):
        self.suite = write_lines(self.folder / "suite.jsonl", map(task, range(count)))

    def samples(self, records, name="samples.jsonl"):
        return "--samples", write_lines(self.folder / name, records)

    def run(self, *flags, out=True):
        keep = ["--out", self.out] if out else []
        return assay("eval", self.suite, *keep, *flags, env=self.env)

    def start(self, *flags, **options):
        command = map(str, [ASSAY, "eval", self.suite, "--out", self.out, *flags])
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        return subprocess.Popen(list(command), env=environment(self.env), **options)

    def scores(self, *flags, status=0, **options):
        self.finished = self.run("--json", *flags, **options)
        assert self.finished.returncode == status, self.finished.stderr
        return json_lines(self.finished.stdout)

    def score(self, *flags, **options):
        (only,) = self.scores(*flags, **options)
        return only

    def lines(self, name="results.jsonl"):
        return json_lines((self.out / name).read_text())

    def count(self, name="results.jsonl"):
        return (self.out / name).read_bytes().count(b"\n") if (self.out / name).exists() else 0


@pytest.fixture
def bench(tmp_path):
    with MockProvider() as server:
        yield Bench(tmp_path, server)
