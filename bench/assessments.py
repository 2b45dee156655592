"""A candidate's waits: a Java run, a hundred submissions at once, and a similarity check."""

import base64
import random
import sqlite3
import struct
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import services
from reads import Api
from services import Server
from timing import BUILD, heading, milliseconds, row, run, spread

ANSWER = (BUILD / "examples/java-cloud-architecture/java/reference/Solution.java").read_text()
CANDIDATES, STORED, RUNS, WARM_UP = 100, 10_000, 21, 12


class Hiring:
    def __init__(self, server: Server, folder: Path) -> None:
        self.server, self.data = server, folder / "data"
        self.employer = Api(server, self.token("employer", "employer"))
        self.job = self.employer.call("/api/employer/jobs", {"title": "Bench"})["id"]

    def token(self, name: str, role: str) -> str:
        flags = ("--role", role, "--organisation", "Bench", "--data", self.data)
        return run(services.ASSAY, "token", "create", name, *flags).strip()

    def assign(self, number: int) -> tuple[Api, str]:
        address = f"candidate-{number}@example.test"
        person = {"candidate_name": "Candidate", "candidate_email": address}
        applied = self.employer.call(f"/api/employer/jobs/{self.job}/applications", person)
        path = f"/api/employer/applications/{applied['id']}/code-assessments"
        assigned = self.employer.call(path, {"language": "java"})
        candidate = Api(self.server, self.token(address, "candidate"))
        return candidate, f"/api/candidate/code-assessments/{assigned['id']}"

    def store_answers(self) -> None:
        """Each has a third of a real answer's prints, and 300 that few others have."""
        chance = random.Random(1)
        with closing(sqlite3.connect(self.data / "assay.sqlite", timeout=30)) as store, store:
            query = "SELECT challenge_id, MAX(number), prints FROM answer_prints"
            challenge, last, real = store.execute(query).fetchone()
            common = [each[0] for each in struct.iter_unpack("<IHH", base64.b64decode(real))]
            for number in range(last + 1, STORED):
                hashes = chance.sample(common, len(common) // 3) + chance.sample(range(10**5), 300)
                prints = b"".join(struct.pack("<IHH", each, 1, 1) for each in sorted(hashes))
                values = (challenge, number, base64.b64encode(prints).decode())
                store.execute("INSERT INTO answer_prints VALUES (?, ?, NULL, ?)", values)


def distinct(number: int) -> dict[str, str]:
    """No build is reused."""
    return {"code": ANSWER.replace("fields", f"fields{number}")}


def submit(number: int, candidate: Api, path: str) -> bool:
    view = candidate.call(f"{path}/submit", distinct(number))
    while view["is_grading"]:
        time.sleep(0.5)
        view = candidate.call(path)
    return bool(view["score"] == 100 and len(view["attempts"]) == 1)


def measure(folder: Path) -> None:
    heading("Assessments", "Work", "Result")
    with services.server(folder) as server:
        hiring = Hiring(server, folder)
        sittings = [hiring.assign(number) for number in range(CANDIDATES)]
        candidate, path = sittings[0]
        times = []
        for number in range(WARM_UP + RUNS):
            time.sleep(1)
            times.append(milliseconds(candidate.call, f"{path}/run", distinct(number)))
        row("A warm Java run of the three visible cases", spread(times[WARM_UP:]))
        for candidate, _ in sittings:
            candidate.connection.close()
        start = time.perf_counter()
        with ThreadPoolExecutor(CANDIDATES) as pool:
            right = sum(pool.map(lambda n: submit(1000 + n, *sittings[n]), range(CANDIDATES)))
        seconds = time.perf_counter() - start
        row(f"{CANDIDATES} Java submissions at once", f"{right} right, in {seconds:.0f} s")
        hiring.store_answers()
        hiring.employer.connection.close()
        dossier = path.replace("candidate", "employer")
        times = [milliseconds(hiring.employer.call, dossier) for _ in range(RUNS + 1)]
        row(f"A dossier, checked against {STORED:,} answers", spread(times[1:]))
        row("The first such, which loads the index", f"{times[0]:.0f}")
