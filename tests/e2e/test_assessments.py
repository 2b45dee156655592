"""Assessments through the API: the flow, verdicts, the clock and what stays hidden."""

import hashlib
import json
import os
import re
import signal
from datetime import datetime

import pytest
from hiring import DOSSIERS, DOUBLE, OWN, Firm, Sitting, answer, at_once, flags, record
from serving import Client, operations, wait_for
from support import ENTRY


@pytest.fixture(scope="module")
def firm(server):
    return Firm(server)


@pytest.fixture(scope="module")
def doubling(firm):
    return firm.publish(record())["id"]


def test_the_demo_path(serve):
    server = serve("--demo")
    passwords = dict(re.findall(r"(\w+)@example\.test\s+(\w+)", server.greeting))
    candidate, employer, admin = (
        server.sign_in(f"{role}@example.test", passwords[role])
        for role in ("candidate", "employer", "admin")
    )
    wait_for(lambda: not any(row["is_grading"] for row in employer.get(DOSSIERS)["items"]))
    queue = candidate.get(OWN)["items"]
    assert [row["status"] for row in queue] == [
        "ASSIGNED",
        "IN_PROGRESS",
        "SUBMITTED",
        "REVIEWED",
        "EXPIRED",
    ]
    assert queue[0]["challenge_title"] == "Cloud Architecture Challenge"
    own = f"{OWN}/{queue[0]['id']}"
    task = candidate.get(own)["task"]
    assert "class CandidateSolution" in task["languages"][0]["starter_code"]
    assert (task["time_limit_ms"], task["memory_limit_kb"]) == (2000, 262144)
    assert {case["expected_output"] for case in task["visible_cases"]} == {"PASSED\n", "REJECTED\n"}

    work = {"code": answer("java")}
    run = candidate.post(f"{own}/run", work)
    assert (run["verdict"], run["visible_passed"], run["visible_total"]) == ("ACCEPTED", 3, 3)
    assert run["memory_kb"] > 0 and candidate.get(f"{own}/runs/{run['id']}") == run
    custom = candidate.post(f"{own}/runs", {**work, "custom_input": "tag=production;policy=STRICT"})
    assert (custom["stdout"], custom["is_custom"]) == ("PASSED", True)
    assert candidate.get(own)["status"] == "IN_PROGRESS"

    candidate.post(f"{own}/submissions", {**work, "notes": "Parsed once."})
    *_, done = candidate.events(f"{own}/events")
    assert (done["status"], done["is_locked"], done["score"]) == ("SUBMITTED", True, 100)
    [attempt] = candidate.get(f"{own}/submissions")["items"]
    assert attempt["code_hash"] == hashlib.sha256(work["code"].encode()).hexdigest()
    assert [category["score"] for category in attempt["rubric"]] == [25] * 4
    assert "hidden" in done["hidden_notice"] and done["code_preview"] == work["code"][:220]
    candidate.post(f"{own}/submit", work, expect=409)
    candidate.post(f"{own}/run", work, expect=409)

    path = f"{DOSSIERS}/{done['id']}"
    dossier = employer.get(path)
    result = dossier["result"]
    assert (result["hidden_passed"], result["hidden_total"], result["code"]) == (7, 7, work["code"])
    assert employer.get(f"{path}/submissions")["items"] == [result]
    again = f"/api/employer/applications/{dossier['application_id']}/code-assessments"
    assert employer.post(again, expect=200)["id"] == done["id"]
    for decision in ("HOLD", "REJECT", "PASS"):
        reviewed = employer.patch(f"{path}/review", {"decision": decision, "final_score": 1})
        assert (reviewed["status"], reviewed["decision"], reviewed["score"]) == (
            "REVIEWED",
            decision,
            100,
        )

    summary = admin.get("/api/admin/code-assessments/summary")
    assert summary["total_assignments"] == 8 and summary["decisions"]["PASS"] == 2
    assert summary["accepted_rate"] > 0 and summary["runner_health"]["status"] == "UP"
    assert sum(summary["verdicts_by_day"][-1]["verdicts"].values()) > 0
    validation = admin.post("/api/admin/code-challenges/java-cloud-architecture/validate")
    assert validation["ok"] and validation["warnings"] == []
    entries = {
        e["action"]: e["details"] for e in admin.items("/api/admin/audit", subject=done["id"])
    }
    assert entries["assessment.grade"].keys() >= {
        "code_hash",
        "runner_version",
        "rubric_version",
        "risk_flags",
        "integrity_risk",
        "similarity_score",
        "run_id",
    }
    assert entries["assessment.review"]["attempt_id"] == attempt["id"]


def on_hidden(statement):
    return f"def solve(text):\n    if text == '50':\n        {statement}\n    return str(2 * int(text))\n"


@pytest.mark.parametrize(
    ("verdict", "code"),
    [
        ("ACCEPTED", DOUBLE),
        ("WRONG_ANSWER", on_hidden("return 'no'")),
        ("RUNTIME_ERROR", on_hidden("raise ValueError(text)")),
        ("TIME_LIMIT_EXCEEDED", on_hidden("while True: pass")),
        ("MEMORY_LIMIT_EXCEEDED", on_hidden("return 'x' * 2**28")),
        ("OUTPUT_LIMIT_EXCEEDED", on_hidden("return 'x' * 2**22")),
    ],
    ids=lambda value: value if value.isupper() else "",
)
def test_a_trusted_verdict_locks_with_a_score(firm, doubling, verdict, code):
    sitting = firm.sitting(challenge_id=doubling)
    forged = {
        "score": 100,
        "verdict": "ACCEPTED",
        "hidden_passed": 9,
        "code_hash": "0",
        "decision": "PASS",
    }
    view = sitting.submit(code, **forged)
    [attempt] = view["attempts"]
    assert (view["status"], view["verdict"], attempt["is_trusted"]) == ("SUBMITTED", verdict, True)
    assert attempt["tests_score"] == (100 if verdict == "ACCEPTED" else 50)
    assert view["score"] == 0.75 * attempt["tests_score"] + 0.25 * attempt["rubric_score"]
    assert (attempt["run"]["verdict"], attempt["run"]["visible_passed"]) == ("ACCEPTED", 2)
    dossier = sitting.dossier()
    assert dossier["result"]["hidden_passed"] == (verdict == "ACCEPTED")
    assert dossier["decision"] is None and len(attempt["code_hash"]) == 64


@pytest.mark.parametrize(
    ("verdict", "language", "code", "explanation"),
    [
        ("COMPILE_ERROR", "python", "def solve(text:\n", "SyntaxError"),
        (
            "COMPILE_ERROR",
            "java",
            "class CandidateSolution { String solve(String s) { return 1; } }",
            "Solution.java:1",
        ),
        ("POLICY_BLOCKED", "python", "import subprocess\n" + DOUBLE, "subprocess"),
        ("POLICY_BLOCKED", "java", "public " + answer("java", "sloppy"), "must not be public"),
    ],
    ids=["python syntax", "java types", "process", "contract"],
)
def test_an_untrusted_verdict_is_kept_and_leaves_it_open(
    firm, doubling, verdict, language, code, explanation
):
    sitting = firm.sitting(challenge_id=doubling)
    view = sitting.submit(code, language)
    [attempt] = view["attempts"]
    assert (view["status"], view["score"], attempt["score"]) == ("IN_PROGRESS", None, None)
    assert attempt["verdict"] == verdict
    assert explanation in attempt["run"]["message"] + attempt["run"]["compile_output"]
    sitting.review("PASS", expect=409)
    assert [a["attempt_number"] for a in sitting.submit(DOUBLE)["attempts"]] == [2, 1]
    assert sitting.dossier()["attempts"][1]["verdict"] == verdict


def test_an_unavailable_runner_is_not_the_candidates_fault(serve):
    sitting = Firm(serve("--go", "/nonexistent/go")).sitting()
    view = sitting.submit(answer("go"), "go")
    assert (view["attempts"][0]["verdict"], view["is_locked"]) == ("RUNNER_UNAVAILABLE", False)
    assert "not your fault" in view["attempts"][0]["run"]["message"]
    assert "nonexistent" not in json.dumps(view)
    assert sitting.submit(answer("python"))["score"] == 100


def test_without_a_sandbox_there_is_no_final_score(serve):
    server = serve("--unsafe-no-sandbox")
    sitting = Firm(server).sitting()
    assert sitting.run(answer("python"))["verdict"] == "ACCEPTED"
    assert sitting.submit(answer("python"))["attempts"][0]["verdict"] == "RUNNER_UNAVAILABLE"
    admin = server.client("admin")
    assert admin.get("/api/admin/code-assessments/summary")["runner_health"]["is_fail_closed"]
    assert b"\nassay_assessment_runner_fail_closed 1\n" in admin.get("/metrics")


@pytest.mark.parametrize("language", ENTRY)
def test_clean_beats_sloppy_beats_filler(firm, language):
    sittings = [firm.sitting(language=language) for _ in range(3)]
    [offered] = sittings[0].view()["task"]["languages"]
    filler = offered["starter_code"].replace('return ""', 'return "REJECTED"')
    codes = [answer(language), answer(language, "sloppy"), filler]
    clean, sloppy, constant = (
        s.submit(code, language)["attempts"][0] for s, code in zip(sittings, codes, strict=True)
    )
    assert clean["rubric_score"] > sloppy["rubric_score"] > constant["rubric_score"] == 0
    assert (clean["score"], constant["score"]) == (100, 37.5)
    assert "low-signal-code" in flags(constant)


@pytest.mark.parametrize(
    ("code", "flag"),
    [
        ('# mine\ndef solve(text: str) -> str:\n    return ""\n', "starter-code-only"),
        (
            "def solve(text):\n    return 'PASSED' if len(text.strip()) < 0 else 'REJECTED'\n",
            "low-signal-code",
        ),
        (
            "# try except validate secure\ndef solve(text):\n    return text.strip()\n",
            "non-executable-signal-stuffing",
        ),
    ],
    ids=["starter", "disguised constant", "passes nothing"],
)
def test_what_does_not_work_earns_no_rubric(firm, code, flag):
    [attempt] = firm.sitting().submit(code)["attempts"]
    assert attempt["rubric_score"] == 0 and flag in flags(attempt)


def test_racing_submissions_lock_once(firm, doubling):
    sitting = firm.sitting(challenge_id=doubling)
    body = {"language": "python", "code": DOUBLE}
    clients = [Client(firm.server, sitting.candidate.token) for _ in range(12)]
    statuses = at_once(
        lambda c: c.request("POST", f"{sitting.own}/submit", body).status_code, clients
    )
    assert statuses.count(409) == 11
    assert len(sitting.settled()["attempts"]) == 1


def test_many_candidates_submit_at_once(firm):
    count = int(os.environ.get("TEST_CANDIDATES", 10))
    sittings = [(firm.sitting(), "sloppy" if n % 2 else "clean") for n in range(count)]
    views = at_once(lambda pair: pair[0].submit(answer("java", pair[1]), "java"), sittings)
    outcomes = [
        (view["verdict"], view["attempts"][0]["tests_score"], len(view["attempts"]))
        for view in views
    ]
    assert outcomes == [("ACCEPTED", 100, 1), ("WRONG_ANSWER", 50, 1)] * (count // 2)


def test_a_submission_survives_the_servers_death(serve):
    server = serve()
    firm = Firm(server)
    sitting = firm.sitting(challenge_id=firm.publish(record())["id"])
    body = {"language": "python", "code": "import time\ntime.sleep(0.5)\n" + DOUBLE}
    with pytest.raises(OSError):
        sitting.candidate.request("POST", f"{sitting.own}/submit", body, timeout=0.2)
    wait_for(lambda: sitting.view()["attempts"])
    server.stop(signal.SIGKILL)
    server.sql("UPDATE tasks SET free_at = 0")
    server.start()
    view = sitting.settled()
    assert (view["verdict"], len(view["attempts"])) == ("ACCEPTED", 1)


def minutes_between(view, start, end):
    return (
        datetime.fromisoformat(view[end]) - datetime.fromisoformat(view[start])
    ).total_seconds() / 60


def test_several_challenges_share_one_clock(firm, doubling):
    first = firm.sitting(challenge_ids=[doubling, "java-cloud-architecture"], duration_minutes=30)
    second = Sitting(firm, first.application, first.candidate, first.view()["sitting"][1]["id"])
    assert first.view()["task"] is None and second.view()["task"] is None
    started = first.candidate.post(f"{first.own}/start")
    assert minutes_between(started, "started_at", "deadline_at") == 30
    assert second.view()["task"] and second.view()["deadline_at"] == started["deadline_at"]
    first.candidate.post(f"{first.own}/extra-time", {"reason": "A power cut"})
    assert first.dossier()["extra_time_reason"] == "A power cut"
    assert not first.employer.post(f"{first.path}/extend", {"minutes": 15})[
        "is_extra_time_requested"
    ]
    assert minutes_between(second.view(), "started_at", "deadline_at") == 45


def test_overdue_work_expires_and_its_last_draft_is_graded(firm, doubling):
    started, untouched = (firm.sitting(challenge_id=doubling) for _ in range(2))
    revision = started.save("def solve(text):")["revision"]
    started.save(DOUBLE, revision=revision)
    started.save("# from another tab", revision=revision, expect=409)
    for sitting in (started, untouched):
        sitting.run_out_of_time()
        sitting.submit(DOUBLE, expect=409)
        sitting.save("# too late", expect=409)
    result = wait_for(lambda: started.dossier()["result"])
    assert (result["kind"], result["verdict"], result["code"]) == ("LAST_DRAFT", "ACCEPTED", DOUBLE)
    assert (started.view()["status"], started.view()["attempts"]) == ("EXPIRED", [])
    wait_for(lambda: untouched.dossier()["status"] == "EXPIRED")
    assert untouched.dossier()["attempts"] == []
    frames = started.employer.get(f"{started.path}/replay")["frames"]
    assert [frame["code"] for frame in frames] == ["def solve(text):", DOUBLE]
    started.employer.post(f"{started.path}/extend", {"minutes": 5}, expect=409)
    assert started.review("HOLD")["status"] == "REVIEWED"


def test_a_long_replay_is_thinned_but_keeps_its_ends(firm, doubling):
    sitting = firm.sitting(challenge_id=doubling)
    sitting.save("first")
    rows = ", ".join(f"('{sitting.id}', {n}, 'python', 'between', 1)" for n in range(2, 301))
    firm.server.sql(f"INSERT INTO assessment_drafts VALUES {rows}")
    sitting.save("last")
    frames = sitting.employer.get(f"{sitting.path}/replay")["frames"]
    assert (len(frames), frames[0]["code"], frames[-1]["code"]) == (151, "first", "last")


def test_reopening_keeps_the_first_result(firm, doubling):
    sitting = firm.sitting(challenge_id=doubling)
    sitting.employer.post(f"{sitting.path}/reopen", expect=409)
    sitting.submit(on_hidden("return ''"))
    sitting.review("REJECT")
    reopened = sitting.employer.post(f"{sitting.path}/reopen", {"reason": "Another go"})
    assert (reopened["status"], reopened["decision"]) == ("ASSIGNED", None)
    sitting.submit(DOUBLE)
    attempts = sitting.dossier()["attempts"]
    assert [(a["verdict"], a["decision"]) for a in attempts] == [
        ("ACCEPTED", None),
        ("WRONG_ANSWER", "REJECT"),
    ]


def test_requests_that_cannot_be_met_are_refused(firm, doubling):
    sitting = firm.sitting(challenge_id=doubling, languages=["python", "go"])
    sitting.run(DOUBLE, "java", expect=400)
    sitting.run("x" * 70000, expect=400)
    assert sitting.view()["status"] == "ASSIGNED"
    for wrong in ({"due_at": "2001-01-01T00:00:00Z"}, {"due_at": "soon"}, {"language": "cobol"}):
        firm.assign(sitting.application, expect=400, **wrong)
    firm.assign(sitting.application, expect=404, challenge_id="nothing")
    firm.client.patch(
        f"/api/employer/applications/{sitting.application['id']}", {"status": "WITHDRAWN"}
    )
    firm.assign(sitting.application, expect=409)
    sitting.run(DOUBLE, expect=409)


def test_an_invitation_leads_to_the_assessment_and_the_practice_task(firm):
    application = firm.invite()
    assert not application["has_joined"] and not application["is_mailed"]
    assigned = firm.assign(application, expect=201)
    renewed = firm.client.post(f"/api/employer/applications/{application['id']}/invitation")
    candidate = firm.server.accept(renewed["invitation_url"])
    assert [row["id"] for row in candidate.get(OWN)["items"]] == [assigned["id"]]
    assert len(candidate.get("/api/candidate/practice")["languages"]) == len(ENTRY)
    code = "def solve(text):\n    return str(sum(map(int, text.split())))"
    run = candidate.post("/api/candidate/practice/runs", {"language": "python", "code": code})
    assert run["verdict"] == "ACCEPTED" and candidate.get(OWN)["items"][0]["status"] == "ASSIGNED"


def test_nobody_reaches_anothers_assessment(firm, doubling):
    sitting, neighbour, rival = (
        firm.sitting(challenge_id=doubling),
        firm.sitting(),
        Firm(firm.server),
    )
    sitting.submit(DOUBLE)
    ids = {
        "code-assessments": sitting.id,
        "applications": sitting.application["id"],
        "jobs": firm.job["id"],
        "code-challenges": doubling,
    }
    bodies = {
        "review": {"decision": "PASS"},
        "extend": {"minutes": 1},
        "applications": {"candidate_name": "A", "candidate_email": "a@example.test"},
        **dict.fromkeys(["run", "runs", "submit", "submissions", "draft"], {"code": ""}),
    }
    tried = 0
    for method, path, _ in operations():
        parts = path.split("/")
        if len(parts) > 4 and parts[2] in ("candidate", "employer") and parts[3] in ids:
            body = bodies.get(
                parts[-1], {"status": "OPEN"} if parts[3:] == ["applications", "{id}"] else {}
            )
            stranger = neighbour.candidate if parts[2] == "candidate" else rival.client
            target = re.sub(r"\{\w+\}", ids[parts[3]], path)
            stranger.call(
                method, target, body if method in ("POST", "PUT", "PATCH") else None, expect=404
            )
            tried += 1
    assert tried > 25 and rival.client.get(DOSSIERS)["items"] == []
    rival.assign(rival.invite(), expect=404, challenge_id=doubling)


MARKER = "zq7marker"
MARKED = {
    "cases": {
        "contract": "solve",
        "cases": [
            {"name": "open", "input": "a", "output": "A"},
            {
                "name": f"{MARKER}-name",
                "input": f"{MARKER}-in",
                "output": f"{MARKER}-IN",
                "hidden": True,
            },
        ],
        "checker_program": {
            "language": "python",
            "source": "import sys\ngiven, wanted = sys.stdin.read(), open(sys.argv[2]).read()\n"
            f"assert 'crash' not in given, wanted  # {MARKER}\n"
            "open(sys.argv[3] + 'judgemessage.txt', 'w').write(wanted)\nsys.exit(42 if given == wanted else 43)",
        },
        "languages": {
            "python": {
                "reference": f"def solve(t): return t.upper().replace('{MARKER.upper()}', '{MARKER}')"
            }
        },
    },
    "script": {
        "languages": {
            "python": {
                "tests": "assert solve('a') == 'A'",
                "hidden_tests": f"assert solve('{MARKER}') == '{MARKER}'.upper(), '{MARKER}'",
                "starter": "def solve(t): pass",
                "reference": f"def solve(t): return t.upper()  # {MARKER}",
            }
        },
    },
    "unit": {
        "languages": {
            "python": {
                "tests": {
                    "test_open.py": "from solution import solve\ndef test_a(): assert solve('a') == 'A'"
                },
                "hidden_tests": {
                    f"test_{MARKER}.py": f"from solution import solve\ndef test_{MARKER}(): assert solve('{MARKER}') == '{MARKER}'.upper()"
                },
                "starter": "def solve(t): pass",
                "reference": f"def solve(t): return t.upper()  # {MARKER}",
            }
        },
    },
}
ECHO = "import os, sys\ndef solve(t):\n    print(t, os.listdir()); print(t, file=sys.stderr)\n    if t == 'a':\n        return 'A'\n    {}\n"
ENDINGS = [
    "return t",
    "raise SyntaxError(t)",
    "sys.exit(t)",
    "return 'crash' + t",
    "compile(t + '(', t, 'exec')",
]


@pytest.mark.parametrize("kind", MARKED)
def test_nothing_hidden_reaches_a_candidate_a_member_or_an_employer(server, firm, kind):
    admin = server.client("admin")
    definition = {"task_id": f"marked-{kind}", "kind": kind, "statement": "Shout.", **MARKED[kind]}
    challenge = admin.post("/api/admin/code-challenges", {"record": definition, "is_active": True})
    assert MARKER in json.dumps(challenge)
    member, seen, ids = server.client("member"), [], [challenge["id"]]
    sitting = firm.sitting(challenge_id=challenge["id"])
    for ending in ENDINGS:
        if sitting.view()["is_locked"]:
            sitting.employer.post(f"{sitting.path}/reopen")
        seen += [sitting.run(ECHO.format(ending)), sitting.submit(ECHO.format(ending))]
        assert seen[-1]["attempts"][0]["is_trusted"] and seen[-1]["verdict"] != "ACCEPTED"
    seen += list(sitting.candidate.events(f"{sitting.own}/events"))
    ids += [sitting.id, sitting.application["id"]]
    member.post("/api/submissions", {"challenge_id": challenge["id"], "code": ""}, expect=404)
    run_id = seen[-1]["attempts"][0]["run_id"]
    for method, path, _ in operations():
        if method == "GET" and path.startswith("/api/") and not path.endswith("/events"):
            for target in {re.sub(r"\{\w+\}", run_id, path.replace("{id}", each)) for each in ids}:
                replies = [
                    c.request("GET", target).text for c in (sitting.candidate, member, firm.client)
                ]
                assert not re.search("similarity|hidden_(passed|total)|decision", replies[0])
                seen += replies
    assert MARKER not in json.dumps(seen).lower()
    stored = server.sql("SELECT * FROM assessment_attempts") + server.sql(
        "SELECT * FROM assessment_runs"
    )
    assert MARKER not in str(stored).lower()
