"""Clocks, tables and the environment that both sides run in."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

Item = TypeVar("Item")

BUILD = Path(__file__).resolve().parents[1] / "build"
CORES = len(os.sched_getaffinity(0))
# Variables such as NODE_EXTRA_CA_CERTS, and a version manager's shim, would slow the stock side.
ENVIRONMENT = {
    "PATH": os.environ["PATH"],
    "HOME": os.environ["HOME"],
    "LANG": "C.UTF-8",
    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    "ASSAY_PYTHON": sys.executable,
    "ASSAY_SETTINGS": os.devnull,
}


def write_tree(folder: Path, files: dict[str, str]) -> Path:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def run(*command: object, **variables: str) -> str:
    return subprocess.check_output(list(map(str, command)), env=ENVIRONMENT | variables, text=True)


def milliseconds(action: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    action(*arguments)
    return 1000 * (time.perf_counter() - start)


def on_all_cores(action: Callable[[Item], object], items: Iterable[Item]) -> None:
    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(action, items))


def spread(times: Sequence[float]) -> str:
    """The median, and the range of the middle half."""
    low, middle, high = statistics.quantiles(times, n=4, method="inclusive")
    digits = 0 if middle >= 100 else 1 if middle >= 10 else 2
    return f"{middle:.{digits}f} ({low:.{digits}f}-{high:.{digits}f})"


def ratio(theirs: Sequence[float], ours: Sequence[float], target: float | None = None) -> str:
    value = statistics.median(theirs) / statistics.median(ours)
    verdict = "" if not target else f" ({'' if value >= target else 'misses '}{target:g}x)"
    return f"{value:.{1 if value >= 2 else 2}f}x{verdict}"


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
