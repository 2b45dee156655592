"""What a server lives through: a full disk, a dead runner, a clock step, and a great many jobs."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
from catalogue import RIGHT, WRONG, add_challenge, ended, submit
from processes import children, descendants, read, resident_mb
from serving import Server, wait_for

pytestmark = pytest.mark.slow
ANSWERS = [(RIGHT, "passed"), (WRONG, "failed")]


@pytest.fixture
def start(tmp_path):
    started = []

    def start(*flags, **options):
        started.append(Server(tmp_path, "--work-rate", "100000", *flags, **options))
        return started[-1]

    yield start
    assert [server.stop() for server in started] == [0]


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "data"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=24m", "tmpfs", disk]).returncode != 0:
        pytest.skip("this user cannot mount a file system")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def slow_submissions(member, challenge, count=8):
    return [
        (submit(member, challenge, code=f"import time\ntime.sleep(0.2)\n{code}"), status)
        for code, status in ANSWERS * (count // 2)
    ]


def all_are_right(member, made):
    return [ended(member, submission)["status"] for submission, _ in made] == [
        status for _, status in made
    ]


def test_a_full_disk_refuses_new_work_and_loses_none(small_disk, start):
    server = start()
    member = server.client("member")
    challenge = add_challenge(member)
    made = slow_submissions(member, challenge)
    subprocess.run(
        ["dd", "if=/dev/zero", f"of={small_disk}/ballast", "bs=64k"], capture_output=True
    )
    body = {"challenge_id": challenge["id"], "code": RIGHT + "#" * 400000}
    while (reply := member.request("POST", "/api/submissions", body)).status_code == 202:
        made.append((reply.json(), "passed"))
    assert reply.status_code == 503
    wait_for(lambda: sum("database" in line["message"] for line in server.log()) > 4)
    assert len(list(member.items("/api/submissions"))) == len(made)
    (small_disk / "ballast").unlink()
    assert all_are_right(member, made)
    assert server.sql("PRAGMA integrity_check") == [["ok"]]


def test_a_killed_runner_gives_no_wrong_verdict(start):
    server = start()
    member = server.client("member")
    made = slow_submissions(member, add_challenge(member))
    for submission, _ in (made[0], made[4]):
        ended(member, submission)
        (runner,) = [pid for pid in children(server.process.pid) if "runner" in read(pid, "comm")]
        os.kill(runner, signal.SIGKILL)
    assert all_are_right(member, made)


def test_clock_steps_lose_nothing(start, tmp_path):
    clock = tmp_path / "clock"
    clock.write_text("+0\n")
    library = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"))
    faking = {
        "FAKETIME_TIMESTAMP_FILE": str(clock),
        "FAKETIME_NO_CACHE": "1",
        "DONT_FAKE_MONOTONIC": "1",
    }
    server = start(env={"LD_PRELOAD": str(library), **faking})
    member = server.client("member")
    challenge = add_challenge(member)
    dates = set()
    for step in ("+3d", "-3d"):
        made = slow_submissions(member, challenge)
        ended(member, made[0][0])
        (tmp_path / "next").write_text(f"{step}\n")
        (tmp_path / "next").replace(clock)
        made += slow_submissions(member, challenge, 2)
        assert all_are_right(member, made)
        dates.add(made[-1][0]["created_at"][:10])
    assert len(dates) == 2
    assert server.sql("SELECT SUM(count) FROM submission_counts") == [["20"]]


def cases(language, source, verdict="ACCEPTED", **limits):
    challenge = {"kind": "cases", "cases": [{"input": "", "output": "1"}], "limits": limits}
    return {"challenge": challenge, "language": language, "solution": source}, verdict


def checks(kind, tests, source, verdict):
    challenge = {"kind": kind, "languages": {"python": {"tests": tests}}}
    return {"challenge": challenge, "language": "python", "solution": source}, verdict


# 500 jobs; a comment at its end makes each distinct.
MIXTURE = [
    *[cases("python", "print(1) #")] * 200,
    *[cases("python", "print(2) #", "WRONG_ANSWER")] * 80,
    *[cases("python", "import os; os.abort() #", "RUNTIME_ERROR")] * 30,
    *[checks("script", "assert x", "x = 1 #", "ACCEPTED")] * 165,
    *[
        checks(
            "unit",
            {"test_x.py": "from solution import x\ndef test_x(): assert x"},
            "x = 0 #",
            "WRONG_ANSWER",
        )
    ]
    * 10,
    *[cases("python", "def ( #", "COMPILE_ERROR")] * 5,
    cases("python", "import os, time\nif os.fork() == 0: time.sleep(9)\nprint(1) #"),
    cases("python", "while True: pass #", "TIME_LIMIT_EXCEEDED", time=0.05),
    cases("python", "x = b'x' * 2**27 #", "MEMORY_LIMIT_EXCEEDED", memory=32),
    cases("python", "while True: print('x' * 999) #", "OUTPUT_LIMIT_EXCEEDED", output=0.1),
    cases("c", '#include <stdio.h>\nint main(void) { puts("1"); } //'),
    cases("cpp", '#include <cstdio>\nint main() { puts("1"); } //'),
    cases("go", 'package main\nimport "fmt"\nfunc main() { fmt.Println(1) } //'),
    cases(
        "java",
        "class Solution { public static void main(String[] a) { System.out.println(1); } } //",
    ),
    cases("javascript", "console.log(1) //"),
    cases("typescript", "console.log(1 as number) //"),
]


def holdings(server):
    """Of the server and its runner, once the warm processes have gone."""
    wait_for(lambda: len(descendants(server.process.pid)) == 1)
    pids = [server.process.pid, *children(server.process.pid)]
    cgroups = [
        path for path, _, _ in os.walk("/sys/fs/cgroup") if f"assay-runner-{pids[1]}-" in path
    ]
    return {
        "megabytes": resident_mb(pids),
        "descriptors": sum(len(os.listdir(f"/proc/{pid}/fd")) for pid in pids),
        "mounts": sum(read(pid, "mountinfo").count("\n") for pid in pids),
        "cgroups": len(cgroups),
    }


def test_many_mixed_jobs_leave_nothing_behind(start):
    server = start("--idle-seconds", "2", "--quiet")
    member = server.client("member")
    seen = []
    for rounds in (1, int(os.environ.get("TEST_SOAK_JOBS", 1500)) // len(MIXTURE)):
        for round in range(rounds):
            samples = [
                {**job, "solution": f"{job['solution']} {rounds} {round} {n}\n"}
                for n, (job, _) in enumerate(MIXTURE)
            ]
            headers = {"X-Auth-Token": member.token}
            reply = member.session.post(
                f"{server.url}/api/grade", json={"samples": samples}, headers=headers
            )
            assert [result["verdict"] for result in reply.json()["results"]] == [
                verdict for _, verdict in MIXTURE
            ]
        seen.append(holdings(server))
    print(*seen, sep="\n")
    allowances = {"megabytes": 16, "descriptors": 4, "mounts": 0, "cgroups": 0}
    assert [name for name, most in allowances.items() if seen[1][name] - seen[0][name] > most] == []
