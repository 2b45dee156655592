"""Warm pools, caches and clean-up."""

import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from processes import children, descendants, read, resident_mb, start, wait_until
from solution_tables import assert_accepted, grade_table, verdicts
from support import ASSAY, ENTRY, EXAMPLES, assay, grade, json_lines, write_tree

CLIENT = ASSAY.parent / "bench-client"


def answers(challenge):
    return sorted(
        p for kind in ("reference", "starter", "wrong") for p in challenge.glob(f"*/{kind}/*")
    )


def grade_example(challenge, paths, *flags):
    results = json_lines(assay("grade", challenge, *paths, "--json", *flags).stdout)
    assert len(results) == len(paths)
    return [(r["verdict"], [(t["name"], t["verdict"]) for t in r["tests"]]) for r in results]


@pytest.mark.slow
@pytest.mark.parametrize("challenge", sorted(EXAMPLES.glob("*/")), ids=lambda path: path.name)
def test_warm_and_cold_agree(challenge):
    paths = answers(challenge)
    warm = grade_example(challenge, paths)
    assert warm == grade_example(challenge, paths, "--cold")
    assert {"ACCEPTED"} < {verdict for verdict, _ in warm}


@pytest.mark.slow
def test_a_busy_host_changes_no_verdict():
    """TEST_SOAK sets the number of gradings."""
    challenges = {challenge: answers(challenge) for challenge in sorted(EXAMPLES.glob("*/"))}
    calm = {challenge: grade_example(challenge, paths) for challenge, paths in challenges.items()}
    rounds = -(-int(os.environ.get("TEST_SOAK", "1")) // sum(map(len, challenges.values())))
    hog = [sys.executable, "-c", "import time\nwhile time.process_time() < 3000: pass"]
    hogs = [subprocess.Popen(hog) for _ in os.sched_getaffinity(0)]
    try:
        for challenge, paths in challenges.items():
            assert grade_example(challenge, paths * rounds) == calm[challenge] * rounds, challenge
    finally:
        for process in hogs:
            process.kill()
            process.wait()


# Each looks for what an earlier job left in files and in its runtime, and then leaves the same.
PYTHON_SNOOP = """import builtins, gc, math, os, sys
places = ["mark", os.environ["TMPDIR"] + "/mark"]
mark = "left by " + "job"
seen = [p for p in places if os.path.exists(p)] + [m for m in (builtins, math) if hasattr(m, "mark")]
seen += [name for name in ("fractions",) if name in sys.modules] + ["MARK"] * ("MARK" in os.environ)
maps = [line.split() for line in open("/proc/self/maps")]
import ctypes
for start, end in (m[0].split("-") for m in maps if m[1] == "rw-p"):
    memory = (ctypes.c_char * (int(end, 16) - int(start, 16))).from_address(int(start, 16))
    if int(end, 16) - int(start, 16) < 1 << 26:
        seen += {n for n in __import__("re").findall(rb"secret of job (\\d+)", memory)} - {b"NUMBER"}
for place in places: open(place, "w").close()
builtins.mark = math.mark = os.environ["MARK"] = "secret of job NUMBER"
import fractions
assert not seen, seen
"""
NATIVE_SNOOP = """#include <fcntl.h>
#include <sys/shm.h>
#include <unistd.h>
#if __has_include("mark") || __has_include("../mark")
#error
#endif
int main(void) {
    int seen = access("mark", F_OK) == 0 || access("../mark", F_OK) == 0 || shmget(77, 0, 0) >= 0;
    creat("mark", 0666), creat("../mark", 0666), shmget(77, NUMBER + 1, IPC_CREAT | 0666);
    return seen;
}
"""
GO_SNOOP = """package main
import "os"
func main() {
	for _, name := range []string{"mark", "../mark", "main.a"} {
		if _, err := os.Stat(name); err == nil { panic(name) }
		os.WriteFile(name, []byte("NUMBER"), 0o666)
	}
}
"""
SNOOPS = [
    ("python", "cases", [("", "")] * 2, PYTHON_SNOOP),
    ("python", "script", "pass", PYTHON_SNOOP),
    ("python", "unit", {"test_it.py": "import solution\ndef test_it(): pass"}, PYTHON_SNOOP),
    ("c", "cases", [("", "")] * 2, NATIVE_SNOOP),
    ("cpp", "cases", [("", "")] * 2, NATIVE_SNOOP),
    ("go", "cases", [("", "")] * 2, GO_SNOOP),
]


@pytest.mark.parametrize(
    ("language", "kind", "tests", "snoop"), SNOOPS, ids=[f"{s[0]} {s[1]}" for s in SNOOPS]
)
def test_a_job_cannot_observe_the_one_before(tmp_path, language, kind, tests, snoop):
    solutions = {n: snoop.replace("NUMBER", str(n)) for n in range(3)}
    assert_accepted(grade_table(tmp_path, language, kind, tests, solutions, "--jobs=1"))


ABUSES = {
    "while True: pass": "TIME_LIMIT_EXCEEDED",
    "import time; time.sleep(60)": "TIME_LIMIT_EXCEEDED",
    "held = [bytearray(1 << 20) for _ in range(999)]": "MEMORY_LIMIT_EXCEEDED",
    "import os, time\nfor _ in range(10): os.fork()\ntime.sleep(60)": "RUNTIME_ERROR",
    "for _ in range(10**5): print('x' * 9999)": "OUTPUT_LIMIT_EXCEEDED",
    "for n in range(999): open(str(n), 'wb').write(bytes(1 << 20))": "OUTPUT_LIMIT_EXCEEDED",
}


def test_limits_hold_on_the_warm_path(tmp_path):
    # Each hog gets the time to reach its own limit first.
    slow = {source: source for source, verdict in ABUSES.items() if verdict.startswith("TIME")}
    rest = {source: source for source in ABUSES if source not in slow}
    results = grade_table(tmp_path / "a", "python", "script", "pass", slow, "--time-limit=0.2")
    results |= grade_table(tmp_path / "b", "python", "script", "pass", rest, "--memory-limit=512")
    assert verdicts(results) == ABUSES


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_command_leaves_nothing(tmp_path, ending):
    source = "import ctypes, os, time\nos.fork()\nctypes.CDLL(None).prctl(15, b'sleeper')\ntime.sleep(60)"
    write_tree(tmp_path, {"script.py": "pass", "solution.py": source, "tmp/.keep": ""})
    mounts = Path("/proc/self/mountinfo").read_text()
    command = start(
        "grade",
        "--tests",
        tmp_path / "script.py",
        tmp_path / "solution.py",
        env={"TMPDIR": str(tmp_path / "tmp")},
    )
    wait_until(lambda: [read(p, "comm") for p in descendants(command.pid)].count("sleeper\n") == 2)
    family, (runner,) = descendants(command.pid), children(command.pid)
    os.killpg(command.pid, ending)
    assert command.communicate(timeout=30)[0] == ""
    if ending == signal.SIGKILL:
        wait_until(lambda: not read(runner, "cmdline"), 30)
    assert [pid for pid in family if read(pid, "cmdline")] == []
    assert (
        subprocess.getoutput(f"find /sys/fs/cgroup -name 'assay-runner-{runner}-*' 2>/dev/null")
        == ""
    )
    assert os.listdir(tmp_path / "tmp") == [".keep"]
    assert Path("/proc/self/mountinfo").read_text() == mounts


def warm_runner(tmp_path, language, rounds, **settings):
    """Grades an example's reference again and again, with pauses, on one runner."""
    unit = next(
        folder
        for folder in sorted(EXAMPLES.glob(f"*/{language}/tests/visible"))
        if not list(folder.glob("script.*"))
    )
    source = (unit.parents[1] / "reference" / ENTRY[language]).read_text()
    paths = [
        write_tree(tmp_path / str(n), {ENTRY[language]: source + "\n" * n}) for n in range(rounds)
    ]
    variables = {
        "BENCH_PAUSE": "2",
        **{f"ASSAY_{name.upper()}": value for name, value in settings.items()},
    }
    return start("latency", unit.parents[2], *paths, program=CLIENT, env=variables)


@pytest.mark.parametrize("language", ["python", "javascript", "java"])
@pytest.mark.parametrize(
    "harm", [signal.SIGKILL, pytest.param(signal.SIGSTOP, marks=pytest.mark.slow)]
)
def test_dead_or_wedged_warm_processes_are_replaced(tmp_path, language, harm):
    client = warm_runner(tmp_path, language, 2, time_limit="2")
    client.stdout.readline()
    (runner,) = children(client.pid)
    wait_until(lambda: len(descendants(runner)) >= (2 if language == "python" else 4))
    for pid in [pid for pid in descendants(runner) if not children(pid)]:
        # The last job's box may be ending by itself.
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, harm)
    _, complaints = client.communicate(timeout=200)
    assert client.returncode == 0, complaints


def test_an_idle_runner_shrinks(tmp_path):
    client = warm_runner(tmp_path, "java", 2, idle_seconds="0.5")
    client.stdout.readline()
    (runner,) = children(client.pid)
    assert descendants(runner)
    wait_until(lambda: not descendants(runner))
    assert resident_mb([runner]) < 30
    client.communicate(timeout=100)
    assert client.returncode == 0


def test_caches_are_shared_safely_bounded_and_read_only(tmp_path):
    cache = tmp_path / "cache"
    stale = write_tree(cache / "toolchains/old", {"large": bytes(3 << 20)})
    os.utime(stale, (1, 1))
    source = f"import glob\nfor path in glob.glob('{cache}/toolchains/*/harness/*.py'):\n    open(path, 'a')"
    write_tree(tmp_path, {"script.py": "pass", "solution.py": source})
    flags = ["--json", f"--cache-dir={cache}", "--cache-size=2"]
    commands = [
        start("grade", "--tests", tmp_path / "script.py", tmp_path / "solution.py", *flags)
        for _ in range(3)
    ]
    printed = [command.communicate(timeout=100) for command in commands]
    assert sum("compiling the Python harness" in progress for _, progress in printed) == 1
    assert all(
        "Read-only file" in result or "Permission denied" in result for result, _ in printed
    ), printed
    assert not stale.exists()


def test_repeated_source_is_built_once(tmp_path):
    source = "#include <stdio.h>\nint main(void) { puts(__TIME__); }\n"
    pause = "#include <unistd.h>\nint main(void) { sleep(2); }\n"
    for flags, distinct in ([], 1), (["--cold"], 2):
        first, _, again = grade(
            tmp_path, "c", "cases", [("", "")], [source, pause, source], "--jobs=1", *flags
        )
        assert len({first["stdout"], again["stdout"]}) == distinct


def test_a_missing_toolchain_disables_only_its_language(tmp_path):
    (result,) = grade(tmp_path, "go", "cases", [("", "")], ["package main"], "--go=/nowhere/go")
    assert (result["verdict"], result["score"]) == ("RUNNER_UNAVAILABLE", None)
    assert "--go" in result["message"]
    finished = assay("doctor", "--json", "--go=/nowhere/go")
    assert finished.returncode == 0
    assert [line["check"] for line in json_lines(finished.stdout) if not line["ok"]] == ["go"]


def test_a_challenge_beneath_a_mounted_prefix_is_hidden(tmp_path):
    secret = tmp_path / "challenge/cases/visible/000.out"
    write_tree(tmp_path, {"neighbour.py": "print('public')"}).chmod(0o755)
    solutions = ["import neighbour", f"print(open('{secret}').read())"]
    results = grade(
        tmp_path, "python", "cases", [("", "public")], solutions, f"--python-libraries={tmp_path}"
    )
    assert [result["verdict"] for result in results] == ["ACCEPTED", "RUNTIME_ERROR"]


@pytest.mark.parametrize("text", ["jobs = many", "no-such = 1", "jobs"])
def test_a_bad_setting_is_refused_with_its_line(tmp_path, text):
    write_tree(tmp_path, {"settings": f"\ufeff# A comment\rTime_Limit = 2\r\n\r\n{text}"})
    finished = assay("doctor", "--settings", tmp_path / "settings")
    assert finished.returncode == 2
    assert f"{tmp_path}/settings:4:" in finished.stderr
