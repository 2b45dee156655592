"""Looks at the processes beneath one that a test started."""

import contextlib
import re
import subprocess
import time
from pathlib import Path

from support import ASSAY, environment


def start(*arguments, program=ASSAY, env=None):
    return subprocess.Popen(
        [program, *map(str, arguments)],
        env=environment(env),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )


def read(pid, name):
    try:
        return Path(f"/proc/{pid}/{name}").read_text(errors="replace")
    except OSError:
        return ""


def children(pid):
    with contextlib.suppress(OSError):
        threads = [task.name for task in Path(f"/proc/{pid}/task").iterdir()]
        return [
            int(child) for task in threads for child in read(pid, f"task/{task}/children").split()
        ]
    return []


def descendants(pid):
    return [member for child in children(pid) for member in (child, *descendants(child))]


def resident_mb(pids):
    return (
        sum(int(kb) for pid in pids for kb in re.findall(r"VmRSS:\s*(\d+)", read(pid, "status")))
        / 1024
    )


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result
