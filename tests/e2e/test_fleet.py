"""Jobs carried by Redis to `assay runner`, while runners and Redis fail."""

import json
import signal

import pytest
from evaluating import sample, task, write_lines
from fleets import PASSWORD, Fleet, free_port
from processes import start, wait_until
from support import EXAMPLES, assay, grade, json_lines, write_tree

PYTHON = ("--languages", "python")


@pytest.fixture
def fleet(tmp_path):
    with Fleet(tmp_path, timeout=2) as started:
        yield started


def start_sleeper(fleet, seconds):
    """A grading whose one job takes a while, once a runner holds it."""
    folder = write_tree(
        fleet.folder / "sleeper",
        {
            "challenge.yaml": "title: Sleep\nkind: cases\n",
            "prompt.md": "Sleep.\n",
            "cases/visible/1.in": "",
            "cases/visible/1.out": "awake\n",
            "../answer.py": f"import time\ntime.sleep({seconds})\nprint('awake')\n",
        },
    )
    patient = ["--runner-timeout", 30, "--time-limit", 100]
    grading = start("grade", folder, fleet.folder / "answer.py", "--json", *fleet.flags, *patient)
    wait_until(fleet.held)
    return grading


def result_of(grading):
    out, err = grading.communicate(timeout=120)
    assert out, err
    return json.loads(out)


def test_a_fleet_grades_as_the_local_runner_does(fleet):
    fleet.add_runner(jobs=2)
    challenge = EXAMPLES / "build-order"
    answers = sorted(challenge.glob("python/*/*.py"))

    def essentials(*flags):
        results = json_lines(assay("grade", challenge, *answers, "--json", *flags).stdout)
        return [(each["verdict"], each["score"], each["yardstick"]) for each in results]

    assert len({verdict for verdict, _, _ in essentials()}) > 1
    assert essentials(*fleet.flags) == essentials()
    assert fleet.ask("XLEN", "assay:jobs:python") == "0"


def test_an_evaluation_loses_nothing_to_a_flush_a_restart_and_a_dead_runner(fleet, tmp_path):
    doomed, _ = fleet.add_runner(*PYTHON), fleet.add_runner(*PYTHON)
    suite = write_lines(tmp_path / "suite.jsonl", map(task, range(10)))
    slow = "\nimport time; time.sleep(0.03)  # %d\n"
    records = [sample(n % 10, right=n % 3 > 0, serial=n) for n in range(200)]
    for record in records:
        record["completion"] += slow % record["serial"]
    samples = write_lines(tmp_path / "samples.jsonl", records)
    results = tmp_path / "out" / "results.jsonl"
    flags = [*fleet.flags, "--runner-timeout", 30, "--out", results.parent]
    evaluation = start("eval", suite, "--samples", samples, *flags)
    for upset in (lambda: fleet.ask("FLUSHALL"), fleet.restart_redis, doomed.kill):
        wait_until(lambda: fleet.held() > 1)
        upset()
    _, err = evaluation.communicate(timeout=200)
    assert evaluation.returncode == 0, err
    seen = sorted((line["serial"], line["verdict"]) for line in json_lines(results.read_text()))
    assert seen == [(n, "ACCEPTED" if n % 3 else "WRONG_ANSWER") for n in range(200)]


def test_a_silent_runners_job_is_claimed_but_a_slow_runners_is_not(fleet):
    first = fleet.add_runner(*PYTHON)
    grading = start_sleeper(fleet, 3)
    first.send_signal(signal.SIGSTOP)
    fleet.add_runner(*PYTHON)
    fleet.add_runner(*PYTHON)
    deliveries = set()
    while grading.poll() is None:
        deliveries.update(
            fleet.ask("XPENDING", "assay:jobs:python", "runners", "-", "+", 1).split()[3:]
        )
    assert result_of(grading)["verdict"] == "ACCEPTED"
    assert max(deliveries) == "2"


@pytest.mark.slow
def test_a_job_that_keeps_killing_runners_is_set_aside(fleet):
    runner = fleet.add_runner(*PYTHON)
    grading = start_sleeper(fleet, 100)
    for deliveries in "123":
        wait_until(
            lambda wanted=deliveries: (
                fleet.ask("XPENDING", "assay:jobs:python", "runners", "-", "+", 1).split()[3:]
                == [wanted]
            )
        )
        runner.kill()
        runner = fleet.add_runner(*PYTHON)
    result = result_of(grading)
    assert (result["verdict"], result["score"]) == ("RUNNER_UNAVAILABLE", None)
    assert "set aside" in result["message"]
    assert fleet.ask("XLEN", "assay:set-aside") == "1"


def test_sigterm_finishes_the_job_in_hand(fleet):
    runner = fleet.add_runner(*PYTHON)
    grading = start_sleeper(fleet, 1)
    runner.terminate()
    assert result_of(grading)["verdict"] == "ACCEPTED"
    assert runner.wait(timeout=60) == 0
    assert fleet.ask("SCARD", "assay:runners") == "0"


def test_a_second_signal_hands_the_job_back(fleet):
    runner = fleet.add_runner(*PYTHON)
    grading = start_sleeper(fleet, 2)
    runner.terminate()
    runner.send_signal(signal.SIGINT)
    assert runner.wait(timeout=60) == 0
    fleet.add_runner(*PYTHON)
    assert result_of(grading)["verdict"] == "ACCEPTED"


def test_a_withdrawn_job_frees_its_slot(fleet, tmp_path):
    fleet.add_runner(*PYTHON)
    grading = start_sleeper(fleet, 250)
    grading.kill()
    grading.communicate()
    fleet.ask("FLUSHALL")
    patient = [*fleet.flags, "--runner-timeout", 30]
    (result,) = grade(tmp_path, "python", "cases", [("", "1")], ["print(1)"], *patient, timeout=100)
    assert result["verdict"] == "ACCEPTED"


def test_large_data_travels_once(fleet, tmp_path):
    fleet.add_runner(*PYTHON)
    size = 2_000_000
    answers = [f"print(len(input()))  # {n}" for n in range(10)]
    results = grade(tmp_path, "python", "cases", [("x" * size, str(size))], answers, *fleet.flags)
    assert {result["verdict"] for result in results} == {"ACCEPTED"}
    stats = dict(line.split(":") for line in fleet.ask("INFO", "stats").split() if ":" in line)
    for direction in ("input", "output"):
        assert size < int(stats[f"total_net_{direction}_bytes"]) < 2 * size


def test_a_runner_takes_only_its_languages(fleet, tmp_path):
    fleet.add_runner("--languages", "c")
    flags = [*fleet.flags, "--runner-timeout", 1]
    (result,) = grade(tmp_path, "python", "cases", [("", "1")], ["print(1)"], *flags)
    assert (result["verdict"], result["message"]) == ("RUNNER_UNAVAILABLE", "no runner has python")
    lacking = assay("runner", *fleet.flags, "--languages", "go", "--go", "/nowhere/go")
    assert lacking.returncode == 3
    assert 'no language "go"' in lacking.stderr


def test_a_wrong_address_is_explained_without_the_password(fleet):
    for url, status, words in [
        (fleet.url.replace(PASSWORD, PASSWORD + "x"), 3, "WRONGPASS"),
        (f"redis://127.0.0.1:{fleet.port}", 3, "NOAUTH"),
        (f"redis://:{PASSWORD}@127.0.0.1:{free_port()}", 3, "refused"),
        (f"rediss://:{PASSWORD}@127.0.0.1:{fleet.port}", 2, "TLS"),
        (f"{PASSWORD}@127.0.0.1", 2, "redis://"),
    ]:
        finished = assay("runner", "--redis", url)
        assert (finished.returncode, words in finished.stderr) == (status, True), finished.stderr
        assert PASSWORD not in finished.stderr


def test_a_runner_that_offers_no_slot_keeps_no_job_waiting(fleet):
    runner = fleet.add_runner(*PYTHON)
    (key,) = fleet.ask("KEYS", "assay:runner:*").split()
    runner.send_signal(signal.SIGSTOP)
    fleet.ask("SET", key, json.dumps({**json.loads(fleet.ask("GET", key)), "slots": 0}))
    (result,) = grade(
        fleet.folder, "python", "cases", [("", "1")], ["print(1)"], *fleet.flags, timeout=60
    )
    assert result["verdict"] == "RUNNER_UNAVAILABLE"


def test_a_runner_is_not_ready_while_redis_refuses_writes(fleet):
    ready = fleet.folder / "ready"
    fleet.add_runner(*PYTHON, "--ready-file", str(ready))
    wait_until(ready.exists)
    fleet.ask("CONFIG", "SET", "maxmemory", "1")
    wait_until(lambda: not ready.exists())
    fleet.ask("CONFIG", "SET", "maxmemory", "0")
    wait_until(ready.exists)
