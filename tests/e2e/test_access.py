"""Every route, as every role and as another owner."""

import re

import pytest
from catalogue import RIGHT, add_challenge, ended, graded
from hiring import DOUBLE, Firm, record
from serving import PASSWORD, ROLES, operations, wait_for

EVERYBODY, STAFF = "anonymous " + " ".join(ROLES), "member employer admin"
# The first pattern that a path starts with says who may call it.
WHO = {
    r"/api/auth/(logout|change-password)|/api/tokens": " ".join(ROLES),
    r"/api/(auth|about|shared)|/healthz|/readyz|/openapi.json|/judge0$": EVERYBODY,
    r"/api/admin/|/metrics": "admin",
    r"/api/employer/": "employer",
    r"/api/candidate/": "candidate",
    r"/api/invitations": "employer admin",
    r"/api/(challenges|submissions|suite-runs|providers|colleagues)": STAFF,
    r"/api/grade|/judge0/|/sandboxfusion/": "member admin",
    r"/internal/": "",
}
# Likewise, whose thing a path names, and which. The others' parameters name nothing of anybody's.
OWNED = {
    r"/api/tokens/": ("member", "token"),
    r"/api/challenges/": ("member", "challenge"),
    r"/api/submissions/": ("member", "submission"),
    r"/api/suite-runs/": ("member", "suite_run"),
    r"/judge0/submissions/": ("member", "program"),
    r"/api/candidate/code-assessments/": ("candidate", "assessment"),
    r"/api/employer/code-assessments/": ("employer", "assessment"),
    r"/api/employer/code-challenges/": ("employer", "task"),
    r"/api/employer/code-regrades/": ("employer", "regrade"),
    r"/api/employer/jobs/": ("employer", "job"),
    r"/api/employer/applications/": ("employer", "application"),
    r"/api/admin/|/api/shared/|/api/providers/|/judge0/languages/": None,
}
BODIES = {
    r".*/(draft|runs?|submit|submissions)$": {"language": "python", "code": DOUBLE},
    r".*/review": {"decision": "HOLD"},
    r".*/extend": {"minutes": 5},
    r".*/jobs/.*/applications": {
        "candidate_name": "Some Candidate",
        "candidate_email": "c@example.test",
    },
    r".*/applications/\{id}$": {"status": "WITHDRAWN"},
    r"/internal/": {
        "language": "python",
        "code": DOUBLE,
        "test_cases": [{"stdin": "1", "expected_output": "2"}],
    },
    r"": {},
}


def look_up(table, path):
    return next(value for pattern, value in table.items() if re.match(pattern, path))


def status_of(client, method, path, url):
    with client.request(
        method,
        url,
        None if method == "GET" else look_up(BODIES, path),
        stream=path.endswith("events"),
    ) as reply:
        return reply.status_code


@pytest.fixture(scope="module")
def server(serve_module):
    return serve_module("--internal-token", PASSWORD * 2, "--login-rate", "1000")


def test_each_role_reaches_its_routes_and_no_others(server):
    clients = {role: server.client(role) for role in ROLES} | {"anonymous": server.client()}
    wrong = []
    # Erasing oneself goes last.
    for method, path, _ in sorted(
        operations(), key=lambda operation: operation[0] == "DELETE" and "{" not in operation[1]
    ):
        for role, client in clients.items():
            status = status_of(client, method, path, re.sub(r"\{\w+}", "none", path))
            if status >= 500 or (status in (401, 403)) == (role in look_up(WHO, path).split()):
                wrong.append((role, method, path, status))
    assert wrong == []


def test_nobody_reaches_what_is_anothers(server):
    member, firm = server.client("member"), Firm(server)
    challenge, task = add_challenge(member), firm.publish(record())
    run = member.post(
        "/api/suite-runs", {"models": ["demo/weak"], "challenge_ids": [challenge["id"]]}
    )
    sitting = firm.sitting(challenge_id=task["id"])
    run_id = sitting.run(DOUBLE)["id"]
    sitting.submit(DOUBLE)
    firm.client.patch(
        f"/api/employer/code-challenges/{task['id']}",
        {"record": record(task_id=task["slug"], statement="Twice."), "is_active": True},
    )
    regrade = firm.client.post(
        "/api/employer/code-regrades", {"challenge_id": task["id"], "reason": "Reworded."}
    )
    wait_for(
        lambda: (
            firm.client.get(f"/api/employer/code-regrades/{regrade['id']}")["status"] == "PREVIEW"
        )
    )
    ids = {
        "token": member.post("/api/tokens", {"name": "spare"})["id"],
        "challenge": challenge["id"],
        "submission": graded(member, challenge, code=RIGHT)["id"],
        "suite_run": ended(member, run, "suite-runs")["id"],
        "program": member.post(
            "/judge0/submissions?wait=true", {"language_id": 71, "source_code": "1"}
        )["token"],
        "assessment": sitting.id,
        "task": task["id"],
        "regrade": regrade["id"],
        "job": firm.job["id"],
        "application": sitting.application["id"],
    }
    owners = {"member": member, "employer": firm.client, "candidate": sitting.candidate}
    strangers = {role: server.client(role) for role in owners}
    strangers["fellow candidate"] = firm.sitting().candidate

    calls = [
        (method, path, *look_up(OWNED, path))
        for method, path, _ in operations()
        if "{" in path and look_up(OWNED, path)
    ]
    wrong = []
    for method, path, owner, thing in sorted(calls, key=lambda call: call[0] == "DELETE"):
        url = re.sub(r"\{\w+}", ids[thing], path.replace("{run_id}", run_id))
        for name, stranger in strangers.items():
            expected = 404 if name.split()[-1] in look_up(WHO, path) else 403
            if (status := status_of(stranger, method, path, url)) != expected:
                wrong.append((name, method, path, status))
        if (status := status_of(owners[owner], method, path, url)) not in (200, 201, 202, 204, 409):
            wrong.append(("the owner", method, path, status))
    assert wrong == [] and len(calls) > 50

    for name, stranger in strangers.items():
        for method, path, _ in operations():
            if method == "GET" and "{" not in path:
                text = stranger.request(method, path).text
                assert [thing for thing, id in ids.items() if id in text] == [], (name, path)


def test_an_admins_drafts_are_not_in_employers_catalogue(server):
    admin, employer = server.client("admin"), server.client("employer")
    draft = admin.post("/api/admin/code-challenges", {"record": record()})
    path, own = f"/api/challenges/{draft['id']}", f"/api/admin/code-challenges/{draft['id']}"
    employer.get(path, expect=404)
    admin.patch(own, {"is_active": True})
    employer.get(path)
    admin.patch(own, {"record": record(task_id=draft["slug"], statement="Not yet.")})
    employer.get(path, expect=404)


def test_an_archived_challenge_cannot_be_published(server):
    employer = server.client("employer")
    draft = employer.post("/api/employer/code-challenges", {"record": record()})
    employer.patch(f"/api/challenges/{draft['id']}", {"is_archived": True})
    refusal = employer.patch(
        f"/api/employer/code-challenges/{draft['id']}", {"is_active": True}, expect=409
    )
    assert "archived" in refusal["detail"]
