"""Running a server: its document, limits, logs, backups, and what it survives."""

import contextlib
import os
import random
import re
import signal
import socket
import sqlite3
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from catalogue import RIGHT, WRONG, add_challenge, ended, graded, submit
from serving import ROLES, Client, wait_for
from support import assay


def connect(server):
    host, port = server.address.split(":")
    return socket.create_connection((host, int(port)), timeout=60)


def is_closed(connection):
    try:
        while connection.recv(65536):
            pass
    except ConnectionError:
        pass
    return True


def test_errors_are_problems_that_the_log_can_be_searched_for(server):
    member = server.client("member")
    assert member.get("/api/nothing", expect=404)["title"] == "Not Found"
    assert member.request("PUT", "/api/tokens").headers["Allow"] == "GET, POST"
    assert "line 1" in member.post("/api/tokens", data="{", expect=400)["detail"]
    assert "UTF-8" in member.get("/api/challenges?q=%ff", expect=400)["detail"]
    member.post("/api/tokens", data="[" * 100000, expect=400)
    member.get("/api/challenges/%00", expect=404)
    member.post(
        "/api/tokens", data=b'\xef\xbb\xbf{"name": "with a BOM",\r\n"expires_in_days": 2.0}'
    )
    problem = member.get("/api/submissions/none", expect=404)
    (line,) = [line for line in server.log() if line.get("request_id") == problem["request_id"]]
    assert (line["route"], line["status"], line["user_id"]) == (
        "/api/submissions/{id}",
        404,
        member.user["id"],
    )


def test_metrics_need_an_admin_unless_they_are_opened(server, serve):
    server.client().get("/metrics", expect=401)
    server.client("member").get("/metrics", expect=403)
    text = server.client("admin").get("/metrics").decode()
    assert 'assay_http_requests_total{method="GET",route="/metrics",status="401"} 1\n' in text
    opened = serve("--open-metrics", "--metrics-prefix", "hire").client()
    assert b"\nhire_queue_depth 0\n" in opened.get("/metrics")
    assert opened.get("/healthz") == opened.get("/readyz") == {"status": "ok"}


@pytest.mark.parametrize(
    "statement", ["DELETE FROM audit_log", "UPDATE audit_log SET action = 'x'"]
)
def test_the_audit_log_is_append_only(server, statement):
    server.client("member")
    with pytest.raises((sqlite3.IntegrityError, AssertionError), match="append-only"):
        server.sql(statement)


def test_bodies_and_headers_have_limits(serve):
    server = serve("--max-body", "2")
    member = server.client("member")
    assert "1 MiB" in member.post("/api/tokens", data=b" " * (2**20 + 1), expect=413)["detail"]
    assert "2 MiB" in member.post("/api/challenges", data=b" " * (2**21 + 1), expect=413)["detail"]
    member.post("/api/challenges", data=b" " * 2**25, expect=413)
    member.post("/api/challenges", data=iter([b" " * 2**20] * 2 + [b" "]), expect=413)
    member.get("/healthz", headers={"X-Filler": "x" * 40000}, expect=400)
    member.get("/healthz")


def test_slow_and_idle_clients_give_way(serve):
    server = serve("--client-timeout", "1")
    with connect(server) as silent, connect(server) as dripping:
        with pytest.raises(ConnectionError):
            for byte in b"GET /healthz HTTP/1.1\r\nX: " + b"x" * 600:
                dripping.send(bytes([byte]))
                time.sleep(0.1)
        assert is_closed(silent)
    member = server.client("member")
    sleeper = f"import time\ntime.sleep(2.5)\n{RIGHT}"
    assert graded(member, add_challenge(member), code=sleeper)["status"] == "passed"

    crowded = serve("--max-connections", "10", "--client-timeout", "3600")
    idle = [connect(crowded) for _ in range(30)]
    crowded.client().get("/healthz")
    assert all(is_closed(connection) for connection in idle[:15])


def test_clients_that_vanish_lose_nothing_and_leave_nothing(serve):
    server = serve()
    member = server.client("member")
    challenge = add_challenge(member)
    graded(member, challenge, code=RIGHT)
    made = submit(member, challenge, code=f"import time\ntime.sleep(1)\n{RIGHT}")

    def sockets():
        listing = os.popen(f"ls -l /proc/{server.process.pid}/fd 2>/dev/null").read()
        return listing.count("socket:")

    before = sockets()
    for number in range(60):
        with connect(server) as connection:
            connection.sendall(
                f"GET /api/submissions/{made['id']}/events HTTP/1.1\r\nX-Auth-Token: {member.token}\r\n\r\n".encode()
            )
            connection.recv(number % 2 * 10)
    assert ended(member, made)["status"] == "passed"
    wait_for(lambda: sockets() <= before + 16 * bool(server.database), 30)


def test_sigterm_finishes_what_runs_and_keeps_what_waits(serve):
    server = serve("--jobs", "1")
    member = server.client("member")
    challenge = add_challenge(member)
    made = [
        submit(member, challenge, code=f"import time\ntime.sleep(0.1)\n{RIGHT}") for _ in range(14)
    ]
    wait_for(lambda: member.get(f"/api/submissions/{made[0]['id']}")["started_at"])
    assert server.stop() == 0
    statuses = Counter(status for (status,) in server.sql("SELECT status FROM submissions"))
    assert statuses["passed"] > 0 and set(statuses) <= {"passed", "queued"}
    server.start()
    assert {ended(member, submission)["status"] for submission in made} == {"passed"}


def test_kill_9_loses_nothing_that_was_acknowledged(serve):
    server = serve("--quiet", "--work-rate", "1000000")
    member = server.client("member")
    challenge = add_challenge(member)
    acknowledged, over = {}, threading.Event()

    def load(seed):
        client, choices = Client(server, member.token), random.Random(seed)
        while not over.wait(0.02):
            code, status = choices.choice([(RIGHT, "passed"), (WRONG, "failed")])
            with contextlib.suppress(requests.RequestException):
                acknowledged[submit(client, challenge, code=code)["id"]] = status

    moments = random.Random(9)
    with ThreadPoolExecutor() as threads:
        loads = [threads.submit(load, seed) for seed in range(3)]
        try:
            for _ in range(int(os.environ.get("TEST_KILLS", 5))):
                count = len(acknowledged)
                wait_for(lambda: len(acknowledged) > count)  # noqa: B023
                time.sleep(moments.uniform(0, 0.6))
                server.stop(signal.SIGKILL)
                server.start()
        finally:
            over.set()
    assert [finished.result() for finished in loads] == [None] * 3
    wait_for(lambda: server.sql("SELECT COUNT(*) FROM tasks") == [["0"]], 300)
    stored = {item["id"]: item for item in member.items("/api/submissions")}
    print(len(acknowledged), "acknowledged;", len(stored), "stored")
    assert {id: stored[id]["status"] for id in acknowledged} == acknowledged
    # Each result that is stored adds one to these counts.
    assert server.sql("SELECT SUM(count) FROM submission_counts") == [[str(len(stored))]]
    assert server.sql("SELECT COUNT(*) FROM attempts") == [[str(len(stored))]]


def everything(client):
    lists = ["challenges", "submissions", "suite-runs", "admin/users", "admin/audit"]
    seen = {name: list(client.items(f"/api/{name}")) for name in lists}
    return seen | {
        item["id"]: client.get(f"/api/submissions/{item['id']}") for item in seen["submissions"][:5]
    }


def test_the_demo_has_work_and_a_backup_holds_all_of_it(serve, tmp_path, new_store):
    server = serve("--demo")
    accounts = re.findall(r"(\w+) +(\S+@example.test) +(\w+)", server.greeting)
    assert [server.sign_in(*account[1:]).user["role"] for account in accounts] == ROLES
    admin = server.client("admin")
    wait_for(lambda: server.sql("SELECT COUNT(*) FROM tasks") == [["0"]])
    before = everything(admin)
    assert before["suite-runs"][-1]["status"] == "finished" and len(before["challenges"]) > 10

    backup = tmp_path / "backup.sqlite"
    assert assay("backup", backup, *server.store).returncode == 0
    assert "exists" in assay("backup", backup, *server.store).stderr
    assert assay("restore", backup, *server.store).returncode != 0
    store = new_store()
    where = ["--database", store["database"]] if store else ["--data", tmp_path / "data"]
    assert assay("restore", __file__, *where).returncode != 0
    assert assay("restore", backup, *where).returncode == 0
    restored = serve(folder=tmp_path, **({"database": None} | store))
    assert everything(Client(restored, admin.token)) == before
    for (table,) in sqlite3.connect(backup).execute(
        "SELECT name FROM sqlite_master WHERE type = 'table'"
    ):
        if table not in ("servers", "migrations", "rate_windows"):
            assert sorted(restored.sql(f"SELECT * FROM {table}")) == sorted(
                server.sql(f"SELECT * FROM {table}")
            ), table

    server.stop()
    server.start()
    server.client().post(
        "/api/auth/login",
        dict(zip(["email", "password"], accounts[0][1:], strict=True)),
        expect=401,
    )
    assert everything(admin)["submissions"] == before["submissions"]


@pytest.mark.slow
def test_one_command_moves_sqlite_to_postgresql(serve, postgres):
    old = serve(database=None)
    admin = old.client("admin")
    graded(admin, add_challenge(admin), code=WRONG)
    before, url = everything(admin), postgres.new_database()
    assert "stop it first" in assay("move", *old.store, "--database", url).stderr
    old.stop()
    assert assay("move", *old.store, "--database", url).returncode == 0
    assert everything(Client(serve(database=url, postgres=postgres), admin.token)) == before


def test_what_would_be_unsafe_does_not_start(serve, tmp_path):
    server = serve(database=None)

    def refusal(*flags):
        finished = assay("serve", "--listen", "127.0.0.1:0", *server.store, *flags, timeout=60)
        assert finished.returncode in (2, 3)
        return finished.stderr

    assert "a server is using" in refusal()
    server.stop()
    assert "loopback" in refusal("--demo", "--listen", "0.0.0.0:0")
    assert "loopback" in refusal("--unsafe-no-sandbox", "--listen", "0.0.0.0:0")
    assert "in real use" in refusal("--demo", "--reset-demo")
    assert "hunter2" not in refusal("--database", f"postgres://a:hunter2@/b?host={tmp_path}")
    assert (server.folder / "data").stat().st_mode & 0o077 == 0
    server.sql("INSERT INTO migrations VALUES ('later', 999, 0)")
    assert "from a later assay" in refusal()
