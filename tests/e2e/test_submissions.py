"""Submissions and suite runs, with a local provider."""

import json
import signal
import threading

import pytest
from catalogue import RIGHT, WRONG, add_challenge, ended, graded, import_file, submit
from evaluating import answer, asked, task
from mock_provider import KEY, USAGE, Answer, MockProvider, Raw
from serving import wait_for

OWN_KEY = "sk-own-fedcba9876543210"
SLEEPS = "import time\ntime.sleep(60)\n"


def fenced(code):
    return f"```python\n{code}```"


@pytest.fixture(scope="module")
def shared_provider():
    with MockProvider() as provider:
        yield provider


@pytest.fixture
def provider(shared_provider):
    shared_provider.requests.clear()
    return shared_provider


@pytest.fixture(scope="module")
def server(serve_module, shared_provider):
    return serve_module(
        "--prices", "openai/m=1/2", "--retries", "0", env=shared_provider.variables("openai")
    )


def with_quota(server, quota):
    member = server.client("member")
    server.client("admin").patch(f"/api/admin/users/{member.user['id']}", {"model_quota": quota})
    return member


def test_given_code_has_per_test_evidence(server):
    member = server.client("member")
    challenge = add_challenge(member)
    assert submit(member, challenge, code=RIGHT, expect=202)["status"] == "queued"
    failed = graded(
        member, challenge, code="\ufeffimport sys\r\nprint(2)\r\nprint('oops', file=sys.stderr)\r\n"
    )
    result = failed["attempts"][0]["result"]
    assert (
        failed["status"],
        failed["verdict"],
        failed["score"],
        failed["passed"],
        failed["total"],
    ) == ("failed", "WRONG_ANSWER", 50, 1, 2)
    assert [result["tests"][1][key] for key in ("input", "expected", "actual")] == [
        "40404\n",
        "80808\n",
        "2\n",
    ]
    assert result["stderr"] == "oops\n" and result["time_ms"] > 0
    assert graded(member, challenge, code="def (")["score"] is None
    assert [item["verdict"] for item in member.items("/api/submissions", status="failed")] == [
        "COMPILE_ERROR",
        "WRONG_ANSWER",
    ]
    for bad in [
        {},
        {"code": RIGHT, "model": "demo/weak"},
        {"code": "a\0b"},
        {"code": RIGHT, "score": 100},
        {"model": "demo/none"},
        {"model": "ollama/m"},
        {"model": "openai/../x"},
    ]:
        submit(member, challenge, expect=400, **bad)


def test_the_status_moves_live_and_a_failure_is_repaired_from_visible_tests(server, provider):
    member = with_quota(server, 2)
    seen = {status: threading.Event() for status in ("generating", "testing")}
    slow_and_wrong = f"import time\ntime.sleep(0.5)\n{WRONG}"
    provider.respond = lambda request: (
        seen["generating"].wait(60) and fenced(RIGHT if request.number else slow_and_wrong)
    )
    made = submit(
        member,
        add_challenge(member),
        model="openai/m",
        max_attempts=3,
        options={"temperature": 0.5},
    )
    for event in member.events(f"/api/submissions/{made['id']}/events"):
        seen.get(event["status"], threading.Event()).set()
    assert seen["testing"].is_set()
    assert (event["status"], event["first_verdict"], event["attempt_count"]) == (
        "passed",
        "WRONG_ANSWER",
        2,
    )
    reply = event["attempts"][1]["reply"]
    assert reply.items() >= {**USAGE, "reply": fenced(RIGHT), "cost_usd": 0.0002}.items()
    assert provider.requests[1].messages[2] == event["attempts"][0]["feedback"]
    assert provider.requests[1].body["temperature"] == 0.5 and "40404" not in str(
        provider.requests[1].body
    )
    assert member.get("/api/providers")["model_quota"] == 0
    (row,) = member.get(f"/api/challenges/{event['challenge_id']}/models")["models"]
    assert (row["samples"], row["passed"], row["repaired_passed"]) == (1, 0, 1)


def test_the_servers_key_needs_quota_and_an_own_key_is_never_stored(server, provider):
    member = server.client("member")
    challenge = add_challenge(member)
    provider.script(fenced(RIGHT), Raw(401, {"error": {"message": f"bad key {OWN_KEY}"}}))
    assert "quota" in submit(member, challenge, model="openai/m", expect=403)["detail"]
    passed, refused = (
        graded(member, challenge, model="openai/m", api_key=OWN_KEY) for _ in range(2)
    )
    assert [request.headers["Authorization"] for request in provider.requests] == [
        f"Bearer {OWN_KEY}"
    ] * 2
    assert (passed["status"], refused["status"], refused["verdict"]) == (
        "passed",
        "error",
        "GENERATION_FAILED",
    )
    stored = [
        server.sql(f"SELECT * FROM {table}")
        for table in ("submissions", "attempts", "tasks", "audit_log")
    ]
    assert not any(key in str([stored, server.log(), refused]) for key in (OWN_KEY, KEY))
    member.post(f"/api/submissions/{passed['id']}/rerun", expect=400)
    again = ended(
        member, member.post(f"/api/submissions/{passed['id']}/rerun", {"same_code": True})
    )
    assert (again["status"], again["model"], len(provider.requests)) == ("passed", None, 2)
    assert member.get("/api/providers/openai/models") == {"models": ["openai/a", "openai/b"]}


def test_a_providers_fault_costs_no_quota(server, provider):
    member = with_quota(server, 1)
    provider.script(Raw(500, "down"))
    assert graded(member, add_challenge(member), model="openai/m")["status"] == "error"
    assert member.get("/api/providers")["model_quota"] == 1


def test_an_own_key_does_not_outlive_its_server(serve, provider):
    server = serve("--drain-seconds", "0", env=provider.variables("openai"))
    member = server.client("member")
    provider.script(Answer(fenced(RIGHT), delay=60))
    made = submit(member, add_challenge(member), model="openai/m", api_key=OWN_KEY)
    wait_for(lambda: provider.requests)
    server.stop(signal.SIGTERM)
    server.start()
    assert "keys are not stored" in ended(member, made)["attempts"][0]["result"]["message"]
    assert len(provider.requests) == 1


def test_cancelling_ends_the_run(server):
    member = server.client("member")
    made = submit(
        member, add_challenge(member, limits={"wall": 180}), code=SLEEPS.replace("60", "600")
    )
    path = f"/api/submissions/{made['id']}"
    wait_for(lambda: member.get(path)["status"] == "testing")
    assert member.post(f"{path}/cancel")["status"] == "cancelled"
    member.post(f"{path}/cancel", expect=409)
    admin = server.client("admin")
    wait_for(
        lambda: not any(runner["busy"] for runner in admin.get("/api/admin/runners")["runners"]), 30
    )
    assert member.get(path)["verdict"] is None


ECHO = "import sys\ntext = sys.stdin.read()\nprint(text)\nsys.exit(text)\n"
SECRETS = {
    "cases": ({}, ECHO, "40404"),
    "unit": (
        {
            "kind": "unit",
            "cases": None,
            "languages": {
                "python": {
                    "tests": {"test_a.py": "from solution import f\ndef test_a(): f(1)\n"},
                    "hidden_tests": {
                        "test_b.py": "from solution import f\ndef test_s3cret(): f('s3cret')\n"
                    },
                    "reference": "def f(x): 's3cret'\n",
                }
            },
        },
        "def f(x):\n    print(x)\n    assert x == 1, x\n",
        "s3cret",
    ),
    "compiled in": (
        {
            "kind": "script",
            "cases": None,
            "languages": {
                "c": {
                    "test_sets": [
                        {
                            "name": "tests",
                            "visibility": "withheld",
                            "script": "int main(void) { return f(s3cret); }",
                        }
                    ]
                }
            },
        },
        "int f(int x) { return x; }\n",
        "s3cret",
    ),
}


@pytest.mark.parametrize("kind", SECRETS)
def test_only_its_owners_see_what_is_hidden(server, kind):
    definition, code, secret = SECRETS[kind]
    owner, outsider = server.client("member"), server.client("member")
    challenge = add_challenge(owner, "public", **definition)
    own, foreign = graded(owner, challenge, code=code), graded(outsider, challenge, code=code)
    submit(outsider, challenge, model="demo/strong", expect=403)
    outsider.post(
        "/api/suite-runs", {"models": ["demo/weak"], "challenge_ids": [challenge["id"]]}, expect=403
    )
    link = owner.post(f"/api/submissions/{own['id']}/share")["share_url"]
    shared = f"/api/shared/{link.split('/')[-1]}"
    assert secret in str(own) and secret in str(
        server.client("admin").get(f"/api/submissions/{foreign['id']}")
    )
    assert [foreign[key] for key in ("verdict", "score")] == [
        own[key] for key in ("verdict", "score")
    ]
    seen = [
        foreign,
        outsider.get(f"/api/challenges/{challenge['id']}"),
        outsider.get("/api/challenges/export"),
        server.client().get(shared),
        server.log(),
    ]
    assert secret not in str(seen)
    assert outsider.get("/api/challenges", params={"q": secret})["items"] == []
    outsider.get("/api/challenges/export", params={"id": challenge["id"]}, expect=403)
    owner.delete(f"/api/submissions/{own['id']}/share")
    server.client().get(shared, expect=404)


def test_a_reserved_challenge_and_its_answers_are_beyond_members(server):
    member, employer = (
        server.client("member", organisation="mixed"),
        server.client("employer", organisation="mixed"),
    )
    challenge = add_challenge(employer)
    answered = graded(member, challenge, model="demo/strong")
    token = member.post(f"/api/submissions/{answered['id']}/share")["share_url"].split("/")[-1]
    run = ended(
        member,
        member.post(
            "/api/suite-runs", {"models": ["demo/weak"], "challenge_ids": [challenge["id"]]}
        ),
        "suite-runs",
    )
    member.patch(f"/api/challenges/{challenge['id']}", {"visibility": "reserved"}, expect=403)
    employer.patch(f"/api/challenges/{challenge['id']}", {"visibility": "reserved"})
    for path in [
        *(f"challenges/{challenge['id']}{part}" for part in ("", "/versions", "/models")),
        f"challenges/export?id={challenge['id']}",
        *(f"submissions/{answered['id']}{part}" for part in ("", "/events")),
        *(
            f"suite-runs/{run['id']}{part}"
            for part in ("", "/events", "/grid", "/leaderboard", "/comparison")
        ),
        f"shared/{token}",
    ]:
        member.get(f"/api/{path}", expect=404)
    submit(member, challenge, model="demo/strong", expect=404)
    member.post(f"/api/submissions/{answered['id']}/rerun", expect=404)
    member.post(
        "/api/suite-runs", {"models": ["demo/weak"], "challenge_ids": [challenge["id"]]}, expect=404
    )
    lists = [
        member.get(f"/api/{path}")
        for path in ("challenges", "challenges/export", "submissions", "suite-runs")
    ]
    assert challenge["title"] not in str(lists) and run["id"] not in str(lists)
    assert len(employer.get("/api/submissions")["items"]) == 2


def test_a_suite_run_scores_and_compares_models(server, provider):
    member = with_quota(server, 48)
    import_file(member, "adding", json.dumps([task(number) for number in range(12)]))

    def respond(request):
        number, good = asked(request), request.body["model"] == "good"
        return Raw(400, "no") if number == 11 and not good else answer(number, good or number < 2)

    provider.respond = respond
    request = {"suite": "adding", "models": ["openai/bad", "openai/good"], "samples_per_task": 2}
    member.post("/api/suite-runs", {**request, "samples_per_task": 3}, expect=403)
    run = ended(member, member.post("/api/suite-runs", request), "suite-runs")
    assert [run[key] for key in ("status", "total", "passed", "faults")] == ["finished", 48, 28, 2]
    good, bad = member.get(f"/api/suite-runs/{run['id']}/leaderboard")["models"]
    assert (good["model"], good["pass_at_k"], bad["faults"]) == ("openai/good", {"1": 1}, 2)
    assert bad["intervals"]["1"][0] < bad["pass_at_k"]["1"] == pytest.approx(2 / 11)
    (comparison,) = member.get(f"/api/suite-runs/{run['id']}/comparison")["comparisons"]
    assert (
        comparison["tasks"],
        len(comparison["gained"]),
        comparison["significant"],
        comparison["differing_yardsticks"],
    ) == (11, 9, True, 0)
    grid = member.get(f"/api/suite-runs/{run['id']}/grid")["tasks"]
    cells = [[(cell["passed"], cell["graded"]) for cell in row["cells"]] for row in grid]
    assert cells == [[(2, 2), (2, 2)]] * 2 + [[(0, 2), (2, 2)]] * 9 + [[(0, 0), (2, 2)]]
    assert (
        len(
            list(
                member.items(
                    "/api/submissions", suite_run_id=run["id"], model="openai/bad", limit=7
                )
            )
        )
        == 24
    )
    assert member.get("/api/submissions?standalone=true")["items"] == []
    statistics = server.client("admin").get("/api/admin/stats")
    assert {"name": "openai/good", "count": 24, "passed": 24} in statistics["models"]


def test_nobody_waits_behind_another_users_batch(server):
    hog, other = server.client("member"), server.client("member")
    slow = add_challenge(
        hog, languages={"python": {"reference": f"import time\ntime.sleep(0.1)\n{RIGHT}"}}
    )
    batch = hog.post(
        "/api/suite-runs",
        {"challenge_ids": [slow["id"]], "models": ["demo/strong"], "samples_per_task": 1000},
    )
    wait_for(lambda: hog.get(f"/api/suite-runs/{batch['id']}")["done"] > 10)
    small = other.post(
        "/api/suite-runs",
        {
            "challenge_ids": [add_challenge(other)["id"]],
            "models": ["demo/strong"],
            "samples_per_task": 5,
        },
    )
    assert ended(other, small, "suite-runs")["done"] == 5
    assert graded(hog, slow, code=RIGHT)["status"] == "passed"
    cancelled = hog.post(f"/api/suite-runs/{batch['id']}/cancel")
    assert (cancelled["status"], cancelled["done"]) == ("cancelled", 1000)
    assert len(list(hog.items("/api/submissions", status="cancelled"))) > 500
    assert "Unfinished" in str(
        hog.get(f"/api/suite-runs/{batch['id']}/leaderboard")["models"][0]["notes"]
    )


def test_a_full_queue_and_too_much_work_are_refused_with_retry_after(serve):
    server = serve("--queue-size", "4", "--work-rate", "4", "--drain-seconds", "0")
    members = [server.client("member") for _ in range(3)]
    challenge = add_challenge(server.client("admin"), "public", limits={"wall": 100})
    body = {"challenge_id": challenge["id"], "code": SLEEPS}
    replies = [
        member.request("POST", "/api/submissions", body) for member in members for _ in range(3)
    ]
    assert [reply.status_code for reply in replies] == [202, 202, 503] * 2 + [503] * 3
    edits = [
        members[2].request("PATCH", f"/api/challenges/{made['id']}", {})
        for made in [add_challenge(members[2])] * 9
    ]
    assert int(replies[-1].headers["Retry-After"]) > 0
    assert (
        int(next(reply for reply in edits if reply.status_code == 429).headers["Retry-After"]) > 0
    )


def test_retention_drops_the_logs_and_keeps_the_result(serve):
    server = serve()
    member = server.client("member")
    before = graded(member, add_challenge(member), code=WRONG)
    server.stop()
    server.flags = ["--retention-days", "0"]
    server.start()
    path = f"/api/submissions/{before['id']}"
    wait_for(lambda: not member.get(path)["attempts"][0]["has_logs"])
    assert before["attempts"][0]["result"]["stdout"] == "1\n"
    assert member.get(path)["attempts"][0]["result"] == {
        **before["attempts"][0]["result"],
        "stdout": "",
    }
