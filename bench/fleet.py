"""What Redis costs: two one-slot runners beside one local runner with two slots."""

import json
import statistics
from functools import partial
from pathlib import Path

import services
from services import ASSAY
from timing import BUILD, heading, milliseconds, row, run, write_tree

ROUNDS = 3
PROBES = 10000
TESTS = "from solution import half\n" + "".join(
    f"def test_{n}(): assert half({2 * n}) == {n}\n" for n in range(8)
)
# The shortest real job, where the way to a runner weighs most, and an ordinary one.
WORK = {
    "A Python script": (2000, "script", "assert half(4) == 2\n"),
    "8 pytest tests": (300, "unit", {"test_half.py": TESTS}),
}


def write_work(folder: Path, count: int, kind: str, tests: object) -> list[object]:
    task = {"task_id": "half", "kind": kind, "languages": {"python": {"tests": tests}}}
    samples = (
        {"task_id": "half", "solution": f"def half(x): return x // 2\nvariant = {n}\n"}
        for n in range(count)
    )
    lines = "".join(json.dumps(sample) + "\n" for sample in samples)
    write_tree(folder, {"suite.jsonl": json.dumps(task), "samples.jsonl": lines})
    paths = [folder / "suite.jsonl", "--samples", folder / "samples.jsonl"]
    return [ASSAY, "eval", *paths, "--fail-under", 1]


def measure(folder: Path) -> None:
    heading("Jobs a second through Redis", "Work", "Local", "Redis", "Share (85%)")
    with services.fleet(folder) as url:
        for name, (count, kind, tests) in WORK.items():
            command = write_work(folder, count, kind, tests)
            local, remote = [], []
            for _ in range(ROUNDS):
                local.append(1000 * count / milliseconds(run, *command, "--jobs", 2))
                remote.append(1000 * count / milliseconds(run, *command, "--redis", url))
            here, there = statistics.median(local), statistics.median(remote)
            row(name, f"{here:.0f}", f"{there:.0f}", f"{there / here:.0%}")
    heading("The dispatch ceiling: jobs with no run", "Runners", "Jobs a second (2,000)")
    for slots in (1, 16):
        with services.fleet(folder, slots) as url:
            command = [BUILD / "bench-client", "probe-throughput", "python", PROBES]
            probe = partial(run, *command, ASSAY_REDIS=url)
            taken = statistics.median(milliseconds(probe) for _ in range(ROUNDS))
        row(f"2, with {slots} slot{'s' * (slots > 1)} each", f"{1000 * PROBES / taken:.0f}")
