"""Times assay beside the stock commands and the peers on PATH, and prints Markdown tables.

Times are medians in milliseconds, with the range of the middle half in brackets. A ratio is their
time divided by assay's, with its target in brackets. Every solution is distinct.
"""

import argparse
import gzip
import itertools
import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import assessments
import dropin
import fleet
import peers
import reads
import workloads
from timing import (
    BUILD,
    CORES,
    ENVIRONMENT,
    heading,
    milliseconds,
    on_all_cores,
    ratio,
    row,
    run,
    spread,
)
from workloads import Workload

ASSAY, CLIENT = BUILD / "assay", BUILD / "bench-client"
WARM_UP_JOBS = 12  # a resident compiler's own code is compiled as it runs
SALTS = itertools.count(int(time.time() * 1000) % 10**9)


class Bench:
    def __init__(self, folder: Path, options: argparse.Namespace) -> None:
        self.folder, self.options = folder, options

    def chosen(self, rows: list[Workload]) -> list[tuple[Workload, Path]]:
        """Each with its challenge folder, after one untimed run has filled both sides' caches."""
        chosen = []
        for work in rows:
            if self.options.only.lower() in work.name.lower():
                challenge = work.write_challenge(self.folder / str(next(SALTS)))
                work.run_stock(self.solutions(work, 1)[0], challenge)
                run(ASSAY, "grade", challenge, *self.solutions(work, 1))
                chosen.append((work, challenge))
        return chosen

    def solutions(self, work: Workload, count: int) -> list[Path]:
        salts = itertools.islice(SALTS, count)
        return [work.write_solution(self.folder / str(salt), salt) for salt in salts]

    def stock_times(self, work: Workload, challenge: Path, count: int) -> list[float]:
        return [
            milliseconds(work.run_stock, path, challenge) for path in self.solutions(work, count)
        ]

    def warm_times(self, work: Workload, challenge: Path, warm_up: int, count: int) -> list[float]:
        pause = "0.6" if work.language in ("java", "javascript", "typescript") else "0.05"
        solutions = self.solutions(work, warm_up + count)
        printed = run(CLIENT, "latency", challenge, *solutions, BENCH_PAUSE=pause)
        return list(map(float, printed.split()))[warm_up:]

    def latency(self) -> None:
        heading("Latency", "Work", "Stock", "Warm runner", "Ratio", "Cold `assay grade`", "Ratio")
        runs = self.options.runs
        for work, challenge in self.chosen(workloads.main_table()):
            stock = self.stock_times(work, challenge, runs)
            warm = self.warm_times(work, challenge, WARM_UP_JOBS, runs)
            cold = [
                milliseconds(run, ASSAY, "grade", challenge, s) for s in self.solutions(work, runs)
            ]
            target = work.targets and work.targets[0]
            row(
                work.name,
                spread(stock),
                spread(warm),
                ratio(stock, warm, target),
                spread(cold),
                ratio(stock, cold, 1),
            )

    def throughput(self) -> None:
        count = self.options.count
        heading(f"Throughput: {count} jobs on {CORES} cores", "Work", "Stock", "assay", "Ratio")
        for work, challenge in self.chosen(workloads.main_table()):
            run_stock = partial(work.run_stock, challenge=challenge)
            stock = milliseconds(on_all_cores, run_stock, self.solutions(work, count))
            ours = milliseconds(run, ASSAY, "grade", challenge, *self.solutions(work, count))
            target = work.targets and work.targets[1]
            row(
                work.name,
                f"{stock / 1000:.1f} s",
                f"{ours / 1000:.2f} s",
                ratio([stock], [ours], target),
            )

    def larger(self) -> None:
        heading("Larger inputs: latency", "Work", "Stock", "Warm runner", "Ratio")
        for work, challenge in self.chosen(workloads.larger_inputs()):
            stock, warm = (
                self.stock_times(work, challenge, 3),
                self.warm_times(work, challenge, 2, 3),
            )
            row(work.name, spread(stock), spread(warm), ratio(stock, warm))

    def heavy(self) -> None:
        heading("A CPU-heavy answer: the run alone", "Language", "Stock", "In a box", "Ratio")
        for work, challenge in self.chosen(workloads.cpu_heavy()):
            stock, ours = [], []
            for solution in self.solutions(work, 3):
                work.build_stock(solution)
                stock.append(milliseconds(work.run_stock_cases, solution, challenge))
                ours.append(
                    json.loads(run(ASSAY, "grade", "--json", challenge, solution))["wall_ms"]
                )
            row(work.name, spread(stock), spread(ours), ratio(stock, ours, 0.9))

    def empty(self) -> None:
        heading("An empty native program", "Sandbox", "Latency", "Ratio", "200 runs", "Ratio")
        latency = list(
            map(float, run(CLIENT, "empty-latency", peers.PROGRAM, 51, BENCH_PAUSE="0.02").split())
        )[1:]
        batch = [
            milliseconds(run, CLIENT, "empty-throughput", peers.PROGRAM, 200) for _ in range(5)
        ]
        row("assay", spread(latency), "", spread(batch), "")
        for name, start in peers.on_path().items():
            with start() as peer:
                theirs = [time_after_pause(peer) for _ in range(50)]
                their_batch = [
                    milliseconds(on_all_cores, partial(run_share, peer), range(CORES))
                    for _ in range(5)
                ]
            row(
                name,
                spread(theirs),
                ratio(theirs, latency, 2),
                spread(their_batch),
                ratio(their_batch, batch, 2),
            )

    def dropin(self) -> None:
        dropin.measure(self.folder)

    def assessments(self) -> None:
        assessments.measure(self.folder)

    def reads(self) -> None:
        reads.measure(self.folder)

    def fleet(self) -> None:
        fleet.measure(self.folder)

    def humaneval(self) -> None:
        problems = Path(os.environ.get("ASSAY_DATASETS", "."), "humaneval/HumanEval.jsonl.gz")
        if not problems.exists():
            print("\nHumanEval is left out: ASSAY_DATASETS does not name a folder that has it.")
            return
        samples = write_samples(problems, self.folder / "samples.jsonl")
        heading("HumanEval: 820 distinct samples", "Command", "Time", "Ratio", "Peak memory")
        command = [ASSAY, "eval", problems, "--samples", samples, "--fail-under", "1"]
        peer = shutil.which("evaluate_functional_correctness")
        ours: list[float] = []
        theirs = {}
        for workers in (CORES, 2 * CORES, 4 * CORES):
            ours += [milliseconds(run, *command) for _ in range(2)]
            if peer:
                options = [f"--problem_file={problems}", f"--n_workers={workers}"]
                theirs[workers] = milliseconds(run, peer, samples, *options)
        row("assay eval", spread(ours), "", f"{own_peak_kb(command) / 1024:.0f} MB")
        for workers, taken in theirs.items():
            row(f"human-eval, {workers} workers", f"{taken:.0f}", ratio([taken], ours, 5), "")


def time_after_pause(peer: peers.Peer) -> float:
    time.sleep(0.02)
    return milliseconds(peer, 0)


def run_share(peer: peers.Peer, slot: int) -> None:
    for _ in range(slot, 200, CORES):
        peer(slot)


def write_samples(problems: Path, path: Path) -> Path:
    tasks = [json.loads(line) for line in gzip.decompress(problems.read_bytes()).splitlines()]
    samples = (
        {"task_id": task["task_id"], "completion": f"{task['canonical_solution']}\nvariant = {n}\n"}
        for task in tasks
        for n in range(5)
    )
    path.write_text("".join(json.dumps(sample) + "\n" for sample in samples))
    return path


def own_peak_kb(command: list[object]) -> int:
    """Of the process alone: the figure that wait() gives covers its children too."""
    peak = 0
    with subprocess.Popen(
        list(map(str, command)), env=ENVIRONMENT, stdout=subprocess.DEVNULL
    ) as process:
        while process.poll() is None:
            found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
            peak = int(found[1]) if found else peak
            time.sleep(0.01)
    return peak


def main() -> None:
    tables: dict[str, Callable[[Bench], None]] = {
        name: getattr(Bench, name)
        for name in (
            "humaneval",
            "empty",
            "latency",
            "larger",
            "heavy",
            "throughput",
            "dropin",
            "reads",
            "fleet",
            "assessments",
        )
    }
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"any of: {', '.join(tables)}")
    parser.add_argument("--only", default="", metavar="TEXT", help="rows whose name holds this")
    parser.add_argument("--runs", type=int, default=7, help="timed runs for each latency")
    parser.add_argument("--count", type=int, default=200, help="jobs for each throughput")
    options = parser.parse_args()
    if unknown := set(options.tables) - set(tables):
        parser.error(f"there is no table {unknown.pop()}")
    for name in options.tables or tables:
        with tempfile.TemporaryDirectory(prefix="assay-bench-") as folder:
            tables[name](Bench(Path(folder), options))


main()
