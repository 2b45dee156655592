"""An employer, its candidates and their answers, for the tests of assessments."""

import copy
from concurrent.futures import ThreadPoolExecutor

from serving import numbers, wait_for
from support import ENTRY, ROOT

OWN = "/api/candidate/code-assessments"
DOSSIERS = "/api/employer/code-assessments"
DOUBLE = "def solve(text):\n    return str(2 * int(text))\n"
DOUBLING = {
    "title": "Doubling",
    "kind": "cases",
    "contract": "solve",
    "statement": "Double a number.",
    "limits": {"time": 0.5, "memory": 128, "output": 1},
    "cases": [
        {"name": "two", "input": "2", "output": "4"},
        {"name": "three", "input": "3", "output": "6"},
        {"name": "fifty", "input": "50", "output": "100", "hidden": True, "weight": 2},
    ],
    "languages": {"python": {"reference": DOUBLE}},
}


def answer(language, quality="clean"):
    return (ROOT / "tests/answers" / quality / ENTRY[language]).read_text()


def record(base=DOUBLING, **changes):
    return {**copy.deepcopy(base), "task_id": f"task-{next(numbers)}", **changes}


def at_once(function, items):
    with ThreadPoolExecutor(len(items)) as pool:
        return list(pool.map(function, items))


class Firm:
    def __init__(self, server):
        self.server, self.organisation = server, f"Firm {next(numbers)}"
        self.client = server.client("employer", organisation=self.organisation)
        self.job = self.client.post("/api/employer/jobs", {"title": "Platform Engineer"})

    def invite(self, name="Some Candidate"):
        person = {"candidate_name": name, "candidate_email": f"c{next(numbers)}@example.test"}
        return self.client.post(f"/api/employer/jobs/{self.job['id']}/applications", person)

    def assign(self, application, expect=None, **options):
        path = f"/api/employer/applications/{application['id']}/code-assessments"
        return self.client.post(path, options, expect=expect)

    def publish(self, definition):
        body = {"record": definition, "is_active": True}
        return self.client.post("/api/employer/code-challenges", body)

    def sitting(self, name="Some Candidate", **options):
        application = self.invite(name)
        candidate = self.server.client(
            "candidate", application["candidate_email"], self.organisation
        )
        return Sitting(self, application, candidate, self.assign(application, **options)["id"])


class Sitting:
    def __init__(self, firm, application, candidate, identifier):
        self.firm, self.application, self.candidate = firm, application, candidate
        self.id, self.employer = identifier, firm.client
        self.own, self.path = f"{OWN}/{identifier}", f"{DOSSIERS}/{identifier}"

    def view(self):
        return self.candidate.get(self.own)

    def dossier(self):
        return self.employer.get(self.path)

    def send(self, method, action, code, language="python", expect=None, **fields):
        body = {"language": language, "code": code, **fields}
        return self.candidate.call(method, f"{self.own}/{action}", body, expect=expect)

    def save(self, *arguments, **fields):
        return self.send("PUT", "draft", *arguments, **fields)

    def run(self, *arguments, **fields):
        return self.send("POST", "run", *arguments, **fields)

    def submit(self, *arguments, **fields):
        view = self.send("POST", "submit", *arguments, **fields)
        return self.settled() if view.get("is_grading") else view

    def settled(self):
        return wait_for(lambda: not (view := self.view())["is_grading"] and view, seconds=600)

    def review(self, decision, expect=None, **fields):
        return self.employer.patch(
            f"{self.path}/review", {"decision": decision, **fields}, expect=expect
        )

    def run_out_of_time(self):
        self.firm.server.sql(f"UPDATE assessments SET deadline_at = 1 WHERE id = '{self.id}'")


def flags(attempt):
    return {flag["type"] for flag in attempt["risk_flags"]}
