"""Several servers on one PostgreSQL, and a whole cluster that loses its parts."""

import contextlib
import ctypes
import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from catalogue import RIGHT, WRONG, add_challenge, ended, submit
from fleets import Fleet
from postgres import Postgres
from serving import Client, Server, wait_for
from support import ASSAY, environment

pytestmark = pytest.mark.slow
HUB = "10.77.0.1"


def test_servers_share_migrations_events_limits_and_cancellation(tmp_path, postgres):
    url = postgres.new_database()
    flags = ["--login-rate", "2", "--drain-seconds", "0"]
    with ThreadPoolExecutor() as threads:
        servers = list(
            threads.map(lambda name: Server(tmp_path / name, *flags, database=url), "abc")
        )
    with contextlib.ExitStack() as cleanup:
        for server in servers:
            cleanup.callback(server.stop)
        token = servers[0].token("admin")
        first, second, third = (Client(server, token) for server in servers)
        slugs = [item["slug"] for item in second.items("/api/challenges")]
        assert len(slugs) == len(set(slugs)) > 0

        made = submit(
            first, add_challenge(third, limits={"wall": 180}), code="import time\ntime.sleep(600)"
        )
        for event in second.events(f"/api/submissions/{made['id']}/events"):
            if event["status"] == "testing":
                third.post(f"/api/submissions/{made['id']}/cancel")
        assert event["status"] == "cancelled"
        wait_for(
            lambda: (
                not any(
                    c.get("/api/admin/runners")["runners"][0]["busy"]
                    for c in (first, second, third)
                )
            ),
            30,
        )

        time.sleep(10 if time.time() % 60 > 50 else 0)
        login = {"email": "a@example.test", "password": "x"}
        assert [
            s.client().request("POST", "/api/auth/login", login).status_code for s in servers
        ] == [401, 401, 429]

        postgres.control("restart", "-m", "immediate")
        assert ended(second, submit(first, add_challenge(third), code=RIGHT))["status"] == "passed"


def ip(*arguments, host=()):
    subprocess.run([*host, "ip", *map(str, arguments)], check=True)


@contextlib.contextmanager
def own_network():
    """Moves this thread, and what it starts, to a network that has only a bridge."""
    libc, new_network = ctypes.CDLL(None), 0x40000000
    with open("/proc/thread-self/ns/net") as original:
        if libc.unshare(new_network) != 0:
            pytest.skip("this user cannot make a network namespace")
        try:
            ip("link", "set", "lo", "up")
            ip("link", "add", "hub", "up", "type", "bridge")
            ip("address", "add", f"{HUB}/24", "dev", "hub")
            yield
        finally:
            assert libc.setns(original.fileno(), new_network) == 0


def spawn(cleanup, *command, **options):
    process = subprocess.Popen(list(map(str, command)), env=environment(), **options)
    cleanup.callback(process.wait)
    cleanup.callback(process.terminate)
    return process


def add_host(cleanup, number):
    """Returns what to put before a command to run it there."""
    holder = spawn(
        cleanup, "unshare", "--net", "sh", "-c", "echo; exec sleep 3600", stdout=subprocess.PIPE
    )
    holder.stdout.readline()
    host = ["nsenter", "--net", "--target", str(holder.pid)]
    ip(
        "link",
        "add",
        f"host{number}",
        "up",
        "master",
        "hub",
        "type",
        "veth",
        "peer",
        "name",
        "eth0",
        "netns",
        holder.pid,
    )
    ip("address", "add", f"10.77.0.{number}/24", "dev", "eth0", host=host)
    ip("link", "set", "eth0", "up", host=host)
    return host


def test_a_cluster_loses_doubles_and_misjudges_nothing(tmp_path):
    count = int(os.environ.get("TEST_CLUSTER_SUBMISSIONS", 600))
    with own_network(), Fleet(tmp_path) as fleet, contextlib.ExitStack() as cleanup:
        database = Postgres(HUB)
        cleanup.callback(database.close)
        assert fleet.ask("CONFIG", "SET", "bind", f"127.0.0.1 {HUB}") == "OK"
        redis = [flag.replace("127.0.0.1", HUB) for flag in fleet.flags]
        runners = [
            spawn(cleanup, *add_host(cleanup, n), ASSAY, "runner", *redis, "--jobs", "1")
            for n in (2, 3, 4)
        ]
        options = {"database": database.new_database(), "postgres": database}
        flags = [*redis, "--quiet", "--work-rate", "1000000"]
        servers = [
            Server(
                tmp_path / str(n),
                *flags,
                prefix=add_host(cleanup, n),
                host=f"10.77.0.{n}",
                **options,
            )
            for n in (5, 6)
        ]
        for server in servers:
            cleanup.callback(server.stop)
        admin = servers[0].client("admin")
        wait_for(lambda: len(admin.get("/api/admin/runners")["runners"]) == 3)
        challenge = add_challenge(admin)
        clients = [Client(server, admin.token) for server in servers]

        def send(number, seconds=0.005):
            """As a client would: on to the other server, until one acknowledges."""
            code = f"import time\ntime.sleep({seconds})\n{(RIGHT, WRONG)[number % 2]}# {number}"
            for attempt in range(10000):
                with contextlib.suppress(requests.RequestException):
                    body = {"challenge_id": challenge["id"], "code": code}
                    reply = clients[(number // 2 + attempt) % 2].request(
                        "POST", "/api/submissions", body
                    )
                    if reply.status_code != 503:
                        return reply.json()["id"], ("passed", "failed")[number % 2]
                time.sleep(0.02)

        faults = [
            runners[0].kill,
            lambda: ip("link", "set", "host3", "down"),
            lambda: fleet.ask("FLUSHALL"),
            lambda: database.control("restart", "-m", "immediate"),
            lambda: servers[1].stop(signal.SIGKILL),
            lambda: ip("link", "set", "host3", "up"),
        ]
        with ThreadPoolExecutor(4) as threads:
            sent = []
            for number, fault in enumerate(faults):
                share = [threads.submit(send, n) for n in range(number, count, len(faults))]
                share[len(share) * 2 // 3].result()
                # Slow ones, so that the fault finds work in hand however fast the machine is.
                sent += [send(n, seconds=1) for n in range(4)]
                fault()
                sent += [future.result() for future in share]
        wait_for(
            lambda: time.sleep(0.5) or admin.get("/api/admin/runners")["queue_depth"] == 0, 900
        )
        stored = {item["id"]: item["status"] for item in admin.items("/api/submissions")}
        print(len(sent), "acknowledged;", len(stored), "stored")
        assert (
            len(dict(sent)) == count + 4 * len(faults)
            and [(id, stored[id]) for id, _ in sent] == sent
        )
        assert servers[0].sql("SELECT SUM(count) FROM submission_counts") == [[str(len(stored))]]
