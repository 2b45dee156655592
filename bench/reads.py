"""The server's reads and lists, with a million submissions stored, and its memory."""

import http.client
import json
import re
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from typing import Any

import services
from services import Server
from timing import heading, milliseconds, row, run, spread

STORED = 1_000_000
SECONDS = 10
IDLE_SECONDS = 40
ANSWER = "print(2 * int(input()))\n"
DEFINITION = {
    "title": "Double",
    "kind": "cases",
    "cases": [{"input": str(n), "output": str(2 * n)} for n in range(4)],
    "languages": {"python": {"reference": ANSWER}},
}
# Copies of one real submission, older than it, with a rare status, language and model among them.
FILL = f"""
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {STORED})
INSERT INTO submissions (id, organisation_id, user_id, challenge_id, version_id, language, model,
    options_json, max_attempts, sample_index, status, created_at, finished_at, verdict, first_verdict)
SELECT printf('%024x', i), organisation_id, user_id, challenge_id, version_id,
    iif(i < 9, 'go', language), iif(i < 9, 'demo/rare', 'demo/m' || i % 7), options_json, 1, 0,
    iif(i < 9, 'error', iif(i % 3, 'passed', 'failed')), created_at, finished_at, verdict, verdict
FROM n, (SELECT * FROM submissions LIMIT 1)
"""


class Api:
    def __init__(self, server: Server, token: str) -> None:
        self.connection, self.token = http.client.HTTPConnection(server.address), token

    def call(self, path: str, body: object = None) -> Any:
        content = json.dumps(body).encode() if body else None
        self.connection.request(
            "POST" if body else "GET", path, content, {"X-Auth-Token": self.token}
        )
        reply = self.connection.getresponse()
        text = reply.read()
        if reply.status >= 300:
            raise RuntimeError(text)
        return json.loads(text)


def resident(server: Server) -> str:
    status = Path(f"/proc/{server.pid}/status").read_text()
    return f"{int(re.findall(r'VmRSS:.(.*)kB', status)[0]) / 1024:.1f} MB"


def load(server: Server, token: str, path: str) -> str:
    flags = ("-t1", "-c32", f"-d{SECONDS}s", "--latency", "-H", f"X-Auth-Token: {token}")
    report = run("wrk", *flags, f"http://{server.address}{path}")
    if "Non-2xx" in report or "Socket errors" in report:
        raise RuntimeError(report)
    slowest, rate = re.findall(r"(?:99%|Requests/sec:) +(\S+)", report)
    return f"{float(rate):,.0f} a second, p99 {slowest}"


def measure(folder: Path) -> None:
    heading(f"Reads, with {STORED:,} submissions stored", "Measure", "Result", "Target")
    with services.server(folder) as server:
        data = ("--data", folder / "data")
        tokens = {
            role: run(services.ASSAY, "token", "create", role, "--role", role, *data).strip()
            for role in ("member", "admin")
        }
        member = Api(server, tokens["member"])
        challenge = member.call("/api/challenges", {"definition": DEFINITION})["id"]
        one = (
            "/api/submissions/"
            + member.call("/api/submissions", {"challenge_id": challenge, "code": ANSWER})["id"]
        )
        while not member.call(one)["is_final"]:
            time.sleep(0.05)
        row("Memory after the first submission", resident(server), "30")
        with closing(sqlite3.connect(folder / "data/assay.sqlite", timeout=60)) as store, store:
            store.execute(FILL)
        filters = [
            "",
            "status=error",
            "status=passed&language=go",
            "language=go",
            "model=demo/rare",
            "standalone=true",
            f"challenge_id={challenge}&status=error",
            f"cursor={STORED // 2:024x}",
        ]
        for role, token in tokens.items():
            api = Api(server, token)
            times = {
                query: [milliseconds(api.call, f"/api/submissions?{query}") for _ in range(9)]
                for query in filters
            }
            worst = max(times, key=lambda query: sorted(times[query])[4])  # noqa: B023
            row(
                f"The slowest of {len(filters)} lists, as {role} ({worst})",
                spread(times[worst]),
                "20",
            )
        reads = {
            "one's own account": "/api/auth/me",
            "a challenge": f"/api/challenges/{challenge}",
            "a submission": one,
        }
        for name, path in reads.items():
            row(f"Reading {name}", load(server, tokens["member"], path), "10,000")
        member = Api(server, tokens["member"])
        request = {
            "challenge_ids": [challenge],
            "models": ["demo/strong"],
            "samples_per_task": 1000,
        }
        runs = [member.call("/api/suite-runs", request)["id"] for _ in range(5)]
        row(
            "A submission, while grading fills the cores",
            load(server, tokens["member"], one),
            "p99 50ms",
        )
        if member.call(f"/api/suite-runs/{runs[-1]}")["is_final"]:
            raise RuntimeError("the grading ended before the reads did")
        while not member.call(f"/api/suite-runs/{runs[-1]}")["is_final"]:
            time.sleep(0.5)
        time.sleep(IDLE_SECONDS)
        row(f"Memory {IDLE_SECONDS} s after all that", resident(server), "30")
