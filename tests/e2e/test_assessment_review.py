"""What employers and admins do: authoring, regrades, similarity, feedback, privacy and signals."""

import csv
import email
import email.policy
import io
import json
import re
import socket
import subprocess

import pytest
import requests
from aiosmtpd.controller import Controller
from hiring import DOSSIERS, DOUBLE, DOUBLING, OWN, Firm, answer, at_once, flags, record
from mock_provider import MockProvider
from serving import Client, wait_for

CHALLENGES = "/api/admin/code-challenges"
TOKEN = "internal-token-of-the-test"


@pytest.fixture(scope="module")
def provider():
    with MockProvider() as mock:
        yield mock


@pytest.fixture(scope="module")
def server(serve_module, provider):
    return serve_module(env={**provider.variables("openai"), "ASSAY_INTERNAL_TOKEN": TOKEN})


@pytest.fixture(scope="module")
def admin(server):
    return server.client("admin")


@pytest.fixture(scope="module")
def firm(server):
    return Firm(server)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def copy_of_the_default(admin):
    """So that no other test's answers are among those compared."""
    definition = record(admin.get(f"{CHALLENGES}/java-cloud-architecture")["record"])
    definition["languages"] = {"python": {"reference": answer("python")}}
    return admin.post(CHALLENGES, {"record": definition, "is_active": True})["id"]


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"cases": DOUBLING["cases"][:2]}, "no hidden case"),
        ({"cases": DOUBLING["cases"][2:]}, "no visible case"),
        ({"languages": {}}, "no reference"),
        ({"languages": {"python": {"reference": "def solve(t): return t"}}}, "must pass"),
        ({"languages": {"python": {"reference": DOUBLE, "starter": DOUBLE}}}, "must fail"),
        ({"languages": {"python": {"reference": "import ctypes\n" + DOUBLE}}}, "blocked"),
    ],
)
def test_an_unsound_challenge_stays_a_draft(admin, firm, changes, problem):
    draft = admin.post(CHALLENGES, {"record": record(**changes)})
    path = f"{CHALLENGES}/{draft['id']}"
    assert problem in admin.patch(path, {"is_active": True}, expect=409)["detail"]
    assert (admin.get(path)["status"], admin.get(path)["validation"]["ok"]) == ("DRAFT", False)
    firm.assign(firm.invite(), expect=404, challenge_id=draft["id"])


def test_a_constant_answer_that_scores_well_is_warned_of(admin):
    cases = [*DOUBLING["cases"], {"input": "050", "output": "100", "hidden": True}]
    draft = admin.post(CHALLENGES, {"record": record(cases=cases)})
    validation = admin.post(f"{CHALLENGES}/{draft['slug']}/validate")
    assert (validation["ok"], validation["constant_score"]) == (True, 60)
    assert "60%" in validation["warnings"][0]


def test_versions_regrades_and_deactivation(server, admin, firm):
    faulty = record(
        languages={"python": {"reference": "def solve(t): return str(min(2 * int(t), 99))"}}
    )
    faulty["cases"][2]["output"] = "99"
    challenge = admin.post(CHALLENGES, {"record": faulty, "is_active": True})
    path, theirs = (
        f"/api/{role}/code-challenges/{challenge['id']}" for role in ("admin", "employer")
    )
    early, waiting = (firm.sitting(challenge_id=challenge["slug"]) for _ in range(2))
    rival = Firm(server).sitting(challenge_id=challenge["id"])
    assert {s.submit(DOUBLE)["verdict"] for s in (early, rival)} == {"WRONG_ANSWER"}
    request = {"challenge_id": challenge["id"], "reason": "The hidden case was wrong."}
    firm.client.post("/api/employer/code-regrades", request, expect=409)

    fixed = admin.patch(path, {"record": record(task_id=faulty["task_id"], statement="Twice.")})
    assert (fixed["version"], fixed["published_version"]) == (2, 1)
    seen = firm.client.get(theirs)
    assert (seen["version"], seen["record"], seen["assignment_count"]) == (1, None, 2)
    firm.client.patch(theirs, {"is_active": False}, expect=403)
    admin.patch(path, {"is_active": True})
    assert waiting.view()["task"]["statement"] == faulty["statement"]
    assert firm.sitting(challenge_id=challenge["id"]).view()["challenge_version"] == 2

    def preview(client, role):
        where = f"/api/{role}/code-regrades"
        where += "/" + client.post(where, request)["id"]
        return where, wait_for(lambda: (r := client.get(where))["status"] == "PREVIEW" and r)[
            "items"
        ]

    everyones, items = preview(admin, "admin")
    assert len(items) == 2
    firm.client.get(everyones.replace("admin", "employer"), expect=404)
    admin.post(f"{everyones}/cancel")
    admin.post(f"{everyones}/apply", expect=409)
    own, [item] = preview(firm.client, "employer")
    assert (item["old_verdict"], item["new_verdict"]) == ("WRONG_ANSWER", "ACCEPTED")
    assert (early.dossier()["score"], len(early.dossier()["attempts"])) == (item["old_score"], 1)
    assert firm.client.post(f"{own}/apply")["status"] == "APPLIED"
    new, old = early.dossier()["attempts"]
    assert (new["kind"], new["regrade_reason"], old["score"]) == (
        "REGRADE",
        request["reason"],
        item["old_score"],
    )
    assert (early.view()["score"], rival.view()["verdict"]) == (item["new_score"], "WRONG_ANSWER")
    assert "assessment.regrade" in {
        e["action"] for e in admin.items("/api/admin/audit", subject=early.id)
    }

    assert admin.patch(path, {"is_active": False})["status"] == "INACTIVE"
    firm.assign(firm.invite(), expect=409, challenge_id=challenge["id"])
    assert challenge["id"] not in [
        row["id"] for row in firm.client.items("/api/employer/code-challenges")
    ]
    assert waiting.submit(DOUBLE)["attempts"][0]["challenge_version"] == 1


def test_copies_are_matched_without_naming_anothers_candidate(server, admin, firm):
    challenge, code = copy_of_the_default(admin), answer("python")
    outsider = Firm(server).sitting("Outsider Name", challenge_id=challenge)
    outsider.submit(
        code.replace("    fields = {}", "    fields = {}  # Outsider Name")
        + "\nAUTHOR = 'Outsider'\n"
    )
    colleague = firm.sitting("Known Name", challenge_id=challenge)
    colleague.submit(code)
    copier = firm.sitting(challenge_id=challenge)
    view = copier.submit("\n\n".join(reversed(code.replace("field", "entry").split("\n\n\n"))))
    assert view["score"] == 100 and "similar" not in json.dumps(view)
    dossier = copier.dossier()
    assert dossier["similarity_score"] == 100 and "plagiarism-similarity" in flags(
        dossier["result"]
    )
    other, own = dossier["similarity"]["matches"]
    assert (own["label"], own["assessment_id"], own["code"]) == ("Known Name", colleague.id, code)
    assert other["source"] == "OTHER_ORGANISATION" and "line.split" in other["code"]
    assert other["matches"] and not re.search(f"Outsider|{outsider.id}", json.dumps(dossier))
    assert dossier["suggested_decision"] == "HOLD"
    assert copier.id in [
        row["id"] for row in admin.items("/api/admin/code-assessments", is_risky="true")
    ]


def test_short_answers_are_inconclusive(firm):
    challenge = firm.publish(record())["id"]
    for sitting in (firm.sitting(challenge_id=challenge) for _ in range(2)):
        sitting.submit(DOUBLE)
    dossier = sitting.dossier()
    assert not dossier["similarity"]["is_conclusive"] and dossier["similarity_score"] is None
    assert flags(dossier["result"]) == set()


def test_models_give_a_baseline_and_their_answers_are_matched(admin, firm, provider):
    challenge = copy_of_the_default(admin)
    for quality in ("clean", "sloppy"):
        provider.script(f"```python\n{answer('python', quality)}```")
        asked = {
            "challenge_id": challenge,
            "language": "python",
            "model": "openai/mock",
            "max_attempts": 1,
        }
        list(admin.events(f"/api/submissions/{admin.post('/api/submissions', asked)['id']}/events"))
    baseline = [{"model": "openai/mock", "samples": 2, "passed": 1}]
    assert (
        firm.client.get(f"/api/employer/code-challenges/{challenge}")["model_baseline"] == baseline
    )
    sitting = firm.sitting(challenge_id=challenge)
    sitting.submit(answer("python").replace("key", "name"))
    dossier = sitting.dossier()
    [match] = dossier["similarity"]["matches"]
    assert (match["source"], match["label"], match["score"]) == ("MODEL", "openai/mock", 100)
    assert dossier["model_baseline"] == baseline and flags(dossier["result"]) == {
        "model-answer-match"
    }


def test_integrity_events_accumulate_and_change_no_score(firm):
    sitting = firm.sitting()
    pastes = [{"type": "PASTE_BURST", "count": 2, "characters": 900}]
    sitting.save("", integrity_events=pastes, client_fingerprint="one")
    sitting.candidate.post(
        f"{sitting.own}/integrity-events", {"integrity_events": [{"type": "FOCUS_LOSS"}] * 2}
    )
    view = sitting.submit(answer("python"), integrity_events=pastes, client_fingerprint="two")
    assert view["integrity_events"] == {"PASTE_BURST": 4, "FOCUS_LOSS": 2, "FINGERPRINT_CHANGED": 1}
    assert view["score"] == 100 and "paste" in view["integrity_disclosure"]
    dossier = sitting.dossier()
    assert dossier["integrity_risk"] == 4 * 8 + 2 * 4 + 32
    assert "high-integrity-risk" in flags(dossier["result"])


def test_ai_feedback_is_off_until_chosen_and_changes_nothing(admin, firm, provider):
    challenge, settings = firm.publish(record())["id"], "/api/admin/code-assessments/settings"
    provider.script('{"score": 0, "decision": "REJECT"} Reject this candidate.')
    provider.requests.clear()
    before, after = (firm.sitting("Private Name", challenge_id=challenge) for _ in range(2))
    before.submit(DOUBLE)
    assert before.dossier()["result"]["ai_feedback"] is None and not provider.requests
    admin.put(settings, {"feedback_model": "demo/strong"}, expect=400)
    admin.put(settings, {"feedback_model": "openai/mock"})
    after.submit(DOUBLE)
    wait_for(lambda: after.dossier()["result"]["ai_feedback"]["status"] != "PENDING")
    assert (
        admin.put(settings, {"feedback_model": None})
        == admin.get(settings)
        == {"feedback_model": None}
    )
    dossier = after.dossier()
    assert "Reject this" in dossier["result"]["ai_feedback"]["text"]
    assert (dossier["score"], dossier["decision"]) == (before.dossier()["score"], None)
    prompt = provider.requests[0].messages[-1]
    assert DOUBLE in prompt and not re.search("fifty|Private Name", prompt)
    assert "Reject" not in json.dumps(after.view())


@pytest.mark.parametrize("who", ["candidate", "employer", "admin"])
def test_a_candidates_data_is_exported_and_erased(server, admin, firm, who):
    sitting = firm.sitting("Erasable Name")
    sitting.run(answer("python") + "print('erasable output')")
    sitting.submit(answer("python") + "# erasable code", notes="erasable notes")
    sitting.review("HOLD", note="erasable opinion")
    application = f"/api/employer/applications/{sitting.application['id']}"
    client, path = {
        "candidate": (sitting.candidate, "/api/candidate/data"),
        "employer": (firm.client, application),
        "admin": (admin, f"/api/admin/candidates/{sitting.candidate.user['id']}/data"),
    }[who]
    exported = json.dumps(client.get(path + "/export" * (who == "employer")))
    assert all(f"rasable {part}" in exported for part in ("Name", "code", "notes", "output"))
    assert ("erasable opinion" in exported) == (who != "candidate")
    client.delete(path)
    firm.client.get(sitting.path, expect=404)
    sitting.candidate.get(OWN, expect=401)
    tables = (
        "users audit_log assessment_attempts assessment_drafts assessment_runs assessment_reviews"
    )
    assert not any("rasable" in str(server.sql(f"SELECT * FROM {name}")) for name in tables.split())


def test_the_pipeline_exports_text_as_text(server):
    firm = Firm(server)
    firm.sitting('=HYPERLINK("x"), é')
    [row] = csv.DictReader(io.StringIO(firm.client.get("/api/employer/pipeline.csv").decode()))
    assert (row["candidate_name"], row["status"]) == ('\'=HYPERLINK("x"), é', "ASSIGNED")
    assert firm.client.get(DOSSIERS, params={"status": "SUBMITTED"})["items"] == []


def test_an_invitation_is_mailed(serve):
    received = []

    class Inbox:
        async def handle_DATA(self, _server, _session, envelope):
            received.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
            return "250 OK"

    inbox = Controller(Inbox(), hostname="127.0.0.1", port=free_port())
    inbox.start()
    server = serve(
        "--smtp-url", f"smtp://127.0.0.1:{inbox.port}", "--mail-from", "assay@example.test"
    )
    application = Firm(server).invite()
    wait_for(lambda: received)
    inbox.stop()
    assert (
        application["is_mailed"]
        and application["invitation_url"] in received[0].get_body(("plain",)).get_content()
    )
    Client(server, "").get("/internal/assessment-runs/health", expect=401)


def test_internal_runs_take_their_own_token(server, admin):
    cases = [
        {"id": "a", "stdin": "2", "expected_output": "4 \r\n", "weight": 3},
        {"input": "3", "expected_output": "7"},
    ]
    body = {"language": "python", "code": DOUBLE, "time_limit_ms": 1500, "test_cases": cases}
    for stranger in (server.client(), admin, Client(server, TOKEN[:-1])):
        stranger.post("/internal/assessment-runs", body, expect=401)
        stranger.get("/internal/assessment-runs/health", expect=401)
    gateway = Client(server, TOKEN)
    gateway.get(OWN, expect=401)
    run = server.client().post(
        "/internal/assessment-runs", body, headers={"X-Internal-Gateway-Token": TOKEN}
    )
    assert (run["status"], run["verdict"], run["score"], run["time_limit_ms"]) == (
        "COMPLETED",
        "WRONG_ANSWER",
        75,
        1500,
    )
    assert [(r["id"], r["is_passed"]) for r in run["results"]] == [("a", True), ("", False)]
    blocked = gateway.post(
        "/internal/assessment-runs", {**body, "code": "import socket\n" + DOUBLE}
    )
    assert blocked["status"] == "POLICY_BLOCKED"
    health = gateway.get("/internal/assessment-runs/health")
    assert (health["status"], health["is_fail_closed"], health["is_judge0_configured"]) == (
        "UP",
        False,
        False,
    )


def test_two_servers_lock_an_assessment_once(serve):
    first = serve()
    if not first.database:
        pytest.skip("an SQLite store has one server")
    second = serve(database=first.database, postgres=first.postgres)
    firm = Firm(first)
    for sitting in (firm.sitting() for _ in range(3)):
        clients = [Client(server, sitting.candidate.token) for server in (first, second) * 4]
        body, path = {"language": "python", "code": answer("python")}, f"{sitting.own}/submit"
        statuses = at_once(lambda c, p=path, b=body: c.request("POST", p, b).status_code, clients)
        assert statuses.count(409) == 7 and len(sitting.settled()["attempts"]) == 1
    for server in (first, second):
        assert (
            len(Client(server, firm.client.token).get(sitting.path)["similarity"]["matches"]) == 2
        )


def samples(server):
    lines = server.client().get("/metrics").decode().splitlines()
    pairs = (line.rsplit(" ", 1) for line in lines if re.match("devhire_(code|assessment)_", line))
    return {name.removeprefix("devhire_").replace('"', ""): float(value) for name, value in pairs}


@pytest.fixture(scope="module")
def measured(serve_module):
    """A server in which each signal has had cause to move, and its samples from before that."""
    server = serve_module(
        "--open-metrics", "--metrics-prefix", "devhire", "--go", "/nonexistent/go"
    )
    before, firm = samples(server), Firm(server)
    reviewed, flagged, started, expired, _ = (firm.sitting() for _ in range(5))
    reviewed.submit(answer("python"))
    reviewed.review("PASS")
    flagged.submit("def solve(text):\n    return 'REJECTED'\n")
    started.submit("import socket\n" + DOUBLE)
    started.run(answer("go"), "go")
    expired.run_out_of_time()
    wait_for(lambda: expired.view()["status"] == "EXPIRED")
    return server, before, started


def test_the_signals_move(measured):
    server, before, started = measured
    assert set(before.values()) == {0}
    moved = {
        name: value
        for name, value in samples(server).items()
        if value and not re.search("_bucket|_sum", name)
    }
    statuses = ["ASSIGNED", "IN_PROGRESS", "SUBMITTED", "REVIEWED", "EXPIRED"]
    verdicts = {
        "ACCEPTED": "COMPLETED",
        "WRONG_ANSWER": "COMPLETED",
        "POLICY_BLOCKED": "POLICY_BLOCKED",
    }
    assert moved == {
        **{f"code_assessments{{status={status}}}": 1 for status in statuses},
        **{f"code_submissions{{language=python,status={v}}}": 1 for v in verdicts},
        **{f"code_grading_requests_total{{language=python,status={v}}}": 1 for v in verdicts},
        "code_grading_latency_seconds_count": 3,
        "code_grading_score": (100 + 37.5) / 2,
        "code_review_risk_flags{type=low-signal-code}": 1,
        "code_review_risk_flags{type=hidden-tests-failed}": 1,
        "code_review_decisions_total{decision=PASS,status=REVIEWED}": 1,
        "code_runner_client_failures_total{language=go}": 1,
        **{
            f"assessment_runner_requests_total{{language=python,status={s},verdict={v}}}": 1
            for v, s in verdicts.items()
        },
        "assessment_runner_requests_total{language=go,status=FAILED,verdict=RUNNER_UNAVAILABLE}": 1,
        "assessment_runner_latency_seconds_count": 4,
        "assessment_runner_sandbox_failures_total{reason=policy}": 1,
        "assessment_runner_sandbox_failures_total{reason=unavailable}": 1,
    }
    slow = "import time\ntime.sleep(1)\n" + DOUBLE
    steps = [
        lambda: started.run(slow),
        lambda: wait_for(lambda: samples(server)["assessment_runner_queue_depth"]),
    ]
    assert at_once(lambda step: step(), steps)[1] == 1


def test_a_judge0_server_can_be_the_runner(serve):
    judge = serve()
    server = serve(
        *("--open-metrics", "--metrics-prefix", "devhire", "--runner-mode", "judge0"),
        *("--judge0-base-url", f"{judge.url}/judge0"),
        env={"JUDGE0_AUTH_TOKEN": judge.token("member")},
    )
    assert samples(server)["assessment_runner_judge0_configured"] == 1
    assert Firm(server).sitting().submit(answer("python"))["score"] == 100


@pytest.mark.slow
def test_prometheus_scrapes_all_fourteen_signals(measured, tmp_path):
    server, address = measured[0], f"127.0.0.1:{free_port()}"
    subprocess.run(
        ["promtool", "check", "metrics"], input=server.client().get("/metrics"), check=True
    )
    job = {
        "job_name": "assay",
        "scrape_interval": "1s",
        "static_configs": [{"targets": [server.address]}],
    }
    (tmp_path / "config").write_text(json.dumps({"scrape_configs": [job]}))
    options = [
        "--config.file=config",
        "--storage.tsdb.path=data",
        f"--web.listen-address={address}",
    ]
    session = requests.Session()
    session.trust_env = False

    def scraped():
        query = {"query": '{__name__=~"devhire_(code|assessment)_.*"}'}
        try:
            return session.get(f"http://{address}/api/v1/query", params=query).json()["data"][
                "result"
            ]
        except (requests.RequestException, KeyError):
            return None

    with subprocess.Popen(
        ["prometheus", *options], cwd=tmp_path, stderr=subprocess.DEVNULL
    ) as prometheus:
        try:
            series = wait_for(scraped)
        finally:
            prometheus.terminate()
    assert len({re.sub("_(bucket|sum|count)$", "", s["metric"]["__name__"]) for s in series}) == 14
