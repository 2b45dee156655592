"""`assay eval`: samples files, summaries, repair and resuming."""

import gzip
import json
import os
import pty
import signal
import time

import pytest
from evaluating import answer, asked, sample, task, wait_until, write_lines
from mock_provider import Answer, Raw
from support import EXAMPLES, write_tree

pytest_plugins = ["evaluating"]
MODEL = ("--model", "openai/m")


def essentials(lines):
    return [(x["task_id"], x["sample_index"], x["verdict"], x["code"]) for x in lines]


def test_samples_are_scored_and_kept_in_their_order(bench):
    bench.use_tasks(3)
    slow = "    import time; time.sleep(0.2); return x"
    records = [sample(0, completion=slow, note={"é": 1}, score=7), sample(1), sample(0, False)]
    score = bench.score(*bench.samples([*records, sample(1)]), "-k", "2,1,5")
    assert score["model"] == "samples.jsonl"
    assert (score["tasks"], score["samples"], score["passed"]) == (2, 4, 3)
    assert score["pass_at_k"] == {"1": 0.75, "2": 1}
    assert score["verdicts"] == {"ACCEPTED": 3, "WRONG_ANSWER": 1}
    assert "2 of the suite's 3 tasks" in score["notes"][0]
    assert "No pass@5" in score["notes"][1]
    lines = bench.lines()
    assert [line["passed"] for line in lines] == [True, True, False, True]
    assert (lines[0]["note"], lines[0]["sample_score"], lines[0]["score"]) == ({"é": 1}, 7, 100)
    assert lines[0]["completion"] == slow
    assert lines[0]["code"].startswith(task(0)["prompt"] + slow)


def test_each_form_of_sample(bench):
    forms = {
        "completion": "    return x",
        "generation": "    return x",
        "solution": "def add_0(x):\n    return x",
        "reply": answer(0),
    }
    records = [{"task_id": "T/0", "model": name, name: code} for name, code in forms.items()]
    scores = bench.scores(*bench.samples(records))
    assert {score["model"]: score["passed"] for score in scores} == dict.fromkeys(forms, 1)


@pytest.mark.parametrize(
    "save",
    [
        lambda lines: b"\xef\xbb\xbf" + "\r\n\r\n".join(lines).encode(),
        lambda lines: ("[\n" + ",\n".join(lines) + "\n]").encode(),
        lambda lines: gzip.compress("\n".join(lines).encode()),
    ],
)
def test_samples_as_people_save_them(bench, save):
    path = bench.folder / "mes échantillons.json"
    path.write_bytes(save([json.dumps(sample(0)), json.dumps(sample(0, False))]))
    assert bench.score("--samples", path)["pass_at_k"] == {"1": 0.5}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"task_id": "T/0", "completion": ', ""),
        ('{"completion": ""}', 'needs a "task_id"'),
        ('{"task_id": "T/0", "code": ""}', '"completion"'),
        ('{"task_id": "T/0", "completion": ["a"]}', "must be a string"),
        ('{"task_id": "T/9", "completion": ""}', 'no task "T/9"'),
        ('{"task_id": "T/0", "completion": "", "language": "go"}', "cannot be solved in"),
    ],
)
def test_a_malformed_samples_file_is_refused_before_anything_runs(bench, line, cause):
    path = bench.folder / "bad.jsonl"
    path.write_text(f"{json.dumps(sample(0))}\n\n{line}\n")
    finished = bench.run("--samples", path)
    assert (finished.returncode, finished.stdout, bench.out.exists()) == (2, "", False)
    assert f"{path}:3" in finished.stderr
    assert cause in finished.stderr


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "either --model"),
        (["--model", "m"], "PROVIDER/NAME"),
        (["--model", "nobody/m"], "there is no provider"),
        (["--model", "demo/m"], "strong, weak"),
        ([*MODEL, *MODEL], "named twice"),
        ([*MODEL, "-n", "0"], "-n: expected"),
        ([*MODEL, "-k", "10"], "needs at least -n 10"),
        ([*MODEL, "--task", "U/*"], "no task of"),
        ([*MODEL, "--language", "go"], "passes the filters"),
        ([*MODEL, "--fail-under", "high"], "--fail-under"),
        ([*MODEL, "--prices", "openai/m=3"], "prices: expected"),
        ([*MODEL, "--extra-body", "[]"], "a JSON object"),
    ],
)
def test_bad_usage_costs_nothing(bench, flags, cause):
    finished = bench.run(*flags)
    assert (finished.returncode, bench.server.requests) == (2, [])
    assert cause in finished.stderr


def test_filters_and_limit(bench):
    bench.use_tasks(12)
    bench.score(*MODEL, "--task", "T/3,T/1?", "--task", "T/5", "--limit", 3)
    assert [line["task_id"] for line in bench.lines()] == ["T/3", "T/5", "T/10"]
    assert bench.score(*bench.samples(map(sample, range(4, 12))), "--limit", 2)["tasks"] == 2


def test_fail_under(bench):
    flags = bench.samples([sample(0), sample(0, False)])
    for score, status in {"0.5": 0, "50%": 0, "0.51": 1, "51": 1}.items():
        assert bench.run(*flags, "--fail-under", score).returncode == status


def test_lost_samples_cannot_carry_a_model_over_the_threshold(bench):
    bench.use_tasks(4)
    bench.server.respond = lambda request: Raw(400, "") if asked(request) else answer(0)
    assert bench.run(*MODEL, "--fail-under", 0.25).returncode == 0
    assert bench.run(*MODEL, "--fail-under", 0.9).returncode == 3


def test_identical_samples_run_once(bench):
    noisy = "    import os; raise Exception(os.urandom(8).hex())"
    bench.score(*bench.samples([sample(0, completion=noisy + end) for end in ["", " "] * 1500]))
    assert len({line["message"] for line in bench.lines()}) == 2


def test_the_summary_says_why_and_keeps_the_terminal_safe(bench):
    bench.use_tasks(2)
    records = [sample(0, completion="    raise KeyboardInterrupt('\\x1b[2J')")]
    text = bench.run(*bench.samples([*records, sample(1, completion="    import nowhere")])).stdout
    assert "RUNTIME_ERROR  T/1" in text
    assert "No module named 'nowhere'" in text
    assert "\x1b" not in text


def test_many_failures_are_grouped_and_a_uniform_failure_is_flagged(bench):
    bench.use_tasks(50)
    text = bench.run(*bench.samples(sample(n, completion=answer(n)) for n in range(50))).stdout
    assert "50 x COMPILE_ERROR  T/0, T/1, T/2, ..." in text
    assert "everything failed, and in the same way" in text
    assert text.count("\n") < 15


def test_a_terminal_gets_a_progress_bar(bench):
    ours, theirs = pty.openpty()
    bench.env["TERM"] = "xterm"
    process = bench.start(*MODEL, "--json", stderr=theirs)
    assert json.loads(process.communicate()[0])["passed"] == 1
    assert "░ 0/1" in os.read(ours, 4096).decode()
    os.close(ours)
    os.close(theirs)


def test_a_template_shapes_the_prompt(bench):
    template = bench.folder / "prompt.txt"
    template.write_bytes(b"\xef\xbb\xbf{{ language }} {x} {{1}}\r\n{{code}}")
    bench.score(*MODEL, "--template", template)
    assert bench.server.requests[0].messages == ["Python {x} {{1}}\n" + task(0)["prompt"]]
    template.write_text("{{prompt}}\n{{tests}}")
    assert (
        f"{template}:2: there is no placeholder" in bench.run(*MODEL, "--template", template).stderr
    )


def doubling(folder):
    cases = {
        "visible/a.in": "1",
        "visible/a.out": "2",
        "hidden/b.in": "4321",
        "hidden/b.out": "8642",
    }
    files = {f"cases/{name}": text + "\n" for name, text in cases.items()}
    files |= {"challenge.yaml": "title: Double\nkind: cases\n", "prompt.md": "Double it.\n"}
    return write_tree(folder / "double", files)


def test_repair_sees_only_visible_failures_and_is_scored_apart(bench):
    bench.suite = doubling(bench.folder)
    codes = ["raise Exception('saw ' + input())", "n = input()\nassert n == '1', n\nprint(2)"]
    replies = [f"```python\n{code}\n```" for code in [*codes, "print(2 * int(input()))"]]
    bench.server.script("I wonder.", *replies)
    for _ in range(2):
        score = bench.score("--model", "gemini/m", "--attempts", 5)
        assert (score["pass_at_k"], score["repaired"]["pass_at_k"]) == ({"1": 0}, {"1": 1})
        assert score["output_tokens"] == 200
        (line,) = bench.lines()
        (bench.out / "results.jsonl").unlink()
    assert (line["passed"], line["repaired_passed"], len(line["repairs"])) == (False, True, 3)
    assert len(bench.server.requests) == 4
    chat = bench.server.requests[-1].messages
    assert "no code" in chat[2] and "saw 1" in chat[4] and "cannot see" in chat[6]
    assert not any(secret in text for text in chat for secret in ("4321", "8642"))


def test_repair_never_quotes_a_benchmarks_own_test(bench):
    bench.server.script(answer(0, right=False))
    assert bench.score(*MODEL, "--attempts", 2)["repaired"]["passed"] == 0
    assert [len(request.messages) for request in bench.server.requests] == [1, 3]
    assert "700" not in " ".join(bench.server.requests[1].messages)


def test_a_challenge_is_a_task_in_each_language(bench):
    bench.suite = doubling(bench.folder)
    c = '#include <stdio.h>\nint main(void) { int n; scanf("%d", &n); printf("%d", 2 * n); }'
    references = {
        "python/reference/solution.py": "print(2 * int(input()))",
        "c/reference/solution.c": c,
    }
    write_tree(bench.suite, references)
    assert bench.score("--model", "demo/strong")["tasks"] == 2
    records = [
        {"task_id": "double", "reply": f"```c\n{c}\n```"},
        {"task_id": "double", "solution": c},
    ]
    assert 'give the sample a "language"' in bench.run(*bench.samples(records)).stderr
    records[1]["language"] = "C"
    assert bench.score(*bench.samples(records))["passed"] == 2
    score = bench.score("--model", "demo/strong", "--cc", "/missing/cc")
    assert (score["tasks"], score["skipped"][0]["name"]) == (1, "double (c)")
    assert (
        bench.run("--model", "demo/weak", "--cc", "/missing/cc", "--language", "c").returncode == 3
    )


def test_the_demo_is_labelled_repeatable_and_sometimes_wrong(bench):
    bench.use_tasks(40)
    flags = ["--model", "demo/strong", "demo/weak"]
    strong, weak = bench.scores(*flags, out=False)
    assert 0 < weak["passed"] < strong["passed"] < 40
    assert strong["demo"] and bench.scores(*flags) == [strong, weak]
    assert all(line["demo"] for line in bench.lines())
    assert "demo/weak (demo) on" in bench.run(*flags).stdout
    assert not (bench.folder / "state").exists()


@pytest.mark.slow
def test_a_bundled_answer_keeps_its_verdict_through_a_chat_reply(bench):
    bench.suite = EXAMPLES
    score = bench.score("--model", "demo/strong", "-n", 4)
    assert score["skipped"] == [] and score["faults"] == 0
    references = {path.read_text().strip() for path in EXAMPLES.glob("*/*/reference/*")}
    for line in bench.lines():
        copied = any(
            f"{line['language']}\n{reference}\n```" in line["reply"] for reference in references
        )
        assert line["passed"] == copied, line


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_an_interrupted_run_repeats_only_the_requests_in_flight(bench, how):
    bench.use_tasks(20)
    flags = [*MODEL, "-n", 3, "--concurrency", 4]

    def respond(request):
        stuck = 30 <= request.number < 34
        return Answer(answer(asked(request), asked(request) % 3 > 0), delay=60 * stuck)

    bench.server.respond = respond
    process = bench.start(*flags, start_new_session=True)
    wait_until(lambda: len(bench.server.requests) == 34)
    assert "another evaluation is writing" in bench.run(*flags).stderr
    started = time.time()
    os.killpg(process.pid, how)
    process.communicate()
    assert process.returncode == -how and time.time() - started < 3
    for name in ("results.jsonl", "saved-replies.jsonl"):
        with open(bench.out / name, "a") as file:
            file.write('{"task_id": "T/1", "pass')
    resumed, lines = bench.score(*flags), bench.lines()
    assert len(bench.server.requests) == 64
    bench.out = bench.folder / "whole"
    assert bench.score(*flags)["pass_at_k"] == resumed["pass_at_k"]
    assert essentials(bench.lines()) == essentials(lines)


def test_a_reply_is_saved_before_it_is_graded(bench):
    bench.server.script("```python\nimport time\ndef add_0(x):\n    time.sleep(8)\n```")
    process = bench.start(*MODEL)
    wait_until(lambda: bench.count("saved-replies.jsonl") == 1)
    started = time.time()
    process.send_signal(signal.SIGINT)
    assert "run the same command again" in process.communicate()[1]
    assert time.time() - started < 3 and bench.count() == 0
    assert bench.score(*MODEL, "--time-limit", 0.05)["verdicts"] == {"TIME_LIMIT_EXCEEDED": 1}
    assert len(bench.server.requests) == 1


def test_resuming_retries_faults_and_adds_what_is_new(bench):
    bench.use_tasks(2)
    bench.server.respond = lambda r: Raw(400, "") if r.number == 0 else answer(asked(r))
    assert bench.score(*MODEL)["faults"] == 1
    assert bench.score(*MODEL)["passed"] == bench.count() == 2
    assert [score["passed"] for score in bench.scores(*MODEL, "groq/m", "-n", 2)] == [4, 4]
    assert (len(bench.server.requests), bench.count()) == (9, 8)


def test_changed_tests_are_graded_again_without_asking_again(bench):
    assert bench.score(*MODEL)["passed"] == 1
    write_lines(bench.suite, [task(0) | {"test": "def check(f):\n    assert f(1) == 5\n"}])
    assert (bench.score(*MODEL)["passed"], len(bench.server.requests)) == (0, 1)
    assert (bench.count(), bench.lines("replaced-results.jsonl")[0]["passed"]) == (1, True)
    bench.score(*MODEL, "--temperature", 1)
    assert (bench.count(), len(bench.server.requests)) == (1, 2)


def test_changed_samples_are_never_mixed_with_old_results(bench):
    bench.use_tasks(3)
    bench.score(*bench.samples(map(sample, range(3))))
    score = bench.score(*bench.samples([sample(0), sample(1, False)]))
    assert (score["samples"], score["passed"], bench.count()) == (2, 1, 2)
    assert "2 earlier results" in bench.finished.stderr and "1 of 2" in bench.finished.stderr


def test_a_folder_of_somebody_elses_results_is_left_alone(bench):
    write_tree(bench.out, {"results.jsonl": "mine"})
    assert bench.run(*MODEL).returncode == 2
    assert (bench.out / "results.jsonl").read_text() == "mine"


def test_without_a_folder_an_unfinished_run_still_resumes(bench):
    bench.use_tasks(3)
    bench.server.respond = lambda r: Raw(402, "") if r.number == 2 else answer(asked(r))
    flags = [*MODEL, "--concurrency", 1]
    bench.score(*flags, out=False, status=3)
    assert str(bench.folder / "state") in bench.finished.stderr
    assert (bench.score(*flags, out=False)["passed"], len(bench.server.requests)) == (3, 4)
    assert (bench.score(*flags, out=False)["passed"], len(bench.server.requests)) == (3, 7)


@pytest.mark.slow
def test_generation_overlaps_grading(bench):
    bench.use_tasks(164)
    bench.server.respond = lambda r: Answer(
        answer(asked(r)).replace(" + ", f" + 0 * {r.number} + "), delay=1
    )
    started = time.time()
    assert bench.score(*MODEL, "-n", 10, "--concurrency", 64)["passed"] == 1640
    assert time.time() - started < 30
    assert len(bench.server.requests) == 1640


@pytest.mark.slow
def test_memory_does_not_grow_with_the_samples(bench):
    bench.use_tasks(100)
    records = (sample(n % 100, n % 3 > 0, filler=f"{n:2000}") for n in range(100_000))
    process = bench.start(*bench.samples(records), "--json")
    peak = 0
    while process.poll() is None:
        with open(f"/proc/{process.pid}/status") as status:
            peak = max([peak, *(int(x.split()[1]) for x in status if x.startswith("VmHWM"))])
        time.sleep(0.05)
    assert json.loads(process.communicate()[0])["samples"] == bench.count() == 100_000
    assert peak < 100 * 1024
