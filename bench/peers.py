"""Other sandboxes, each running a program that does nothing."""

import http.client
import json
import os
import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from timing import CORES, run

# Runs the program once, in the slot whose number it is given.
Peer = Callable[[int], object]
WHERE = {name: path for name in ("isolate", "bwrap", "go-judge") if (path := shutil.which(name))}
PROGRAM = Path("/usr/bin/true")


def spawn(program: str, *arguments: object) -> None:
    """Leaner than subprocess, whose own cost would be counted against the peer."""
    child = os.posix_spawn(WHERE[program], [program, *map(str, arguments)], {})
    if os.waitpid(child, 0)[1]:
        raise RuntimeError(f"{program} failed")


@contextmanager
def isolate() -> Iterator[Peer]:
    limited = ["--silent", "--time=2", "--wall-time=7", "--run", "--", PROGRAM]
    for slot in range(CORES):
        run("isolate", f"--box-id={900 + slot}", "--init")
    try:
        yield lambda slot: spawn("isolate", f"--box-id={900 + slot}", *limited)
    finally:
        for slot in range(CORES):
            run("isolate", f"--box-id={900 + slot}", "--cleanup")


@contextmanager
def bubblewrap() -> Iterator[Peer]:
    view = "--ro-bind /usr /usr --symlink usr/lib /lib --symlink usr/lib64 /lib64 --proc /proc --dev /dev --tmpfs /tmp"
    yield lambda _: spawn("bwrap", "--unshare-all", "--new-session", *view.split(), PROGRAM)


def connect(port: int) -> http.client.HTTPConnection:
    connection = http.client.HTTPConnection("127.0.0.1", port)
    for _ in range(100):
        try:
            connection.connect()
            break
        except ConnectionRefusedError:
            time.sleep(0.1)
    return connection


@contextmanager
def go_judge() -> Iterator[Peer]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # As root it makes cgroups at the top of the hierarchy. As a user it goes without, and is faster.
    as_user = (
        [] if os.geteuid() else ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
    )
    command = [*as_user, WHERE["go-judge"], f"-http-addr=127.0.0.1:{port}", "-silent", "-release"]
    streams = [
        {"content": ""},
        {"name": "stdout", "max": 1 << 20},
        {"name": "stderr", "max": 1 << 20},
    ]
    job = {
        "args": [str(PROGRAM)],
        "files": streams,
        "cpuLimit": 2 * 10**9,
        "memoryLimit": 256 << 20,
        "procLimit": 128,
    }
    body = json.dumps({"cmd": [job]}).encode()

    def post(slot: int) -> None:
        connections[slot].request("POST", "/run", body, {"Content-Type": "application/json"})
        if b'"Accepted"' not in (reply := connections[slot].getresponse().read()):
            raise RuntimeError(f"go-judge did not run the program: {reply!r}")

    with subprocess.Popen(command, cwd="/", stderr=subprocess.DEVNULL) as server:
        try:
            connections = [connect(port) for _ in range(CORES)]
            yield post
        finally:
            server.terminate()


def on_path() -> dict[str, Callable[[], AbstractContextManager[Peer]]]:
    peers = {"isolate": isolate, "bwrap": bubblewrap, "go-judge": go_judge}
    return {name: start for name, start in peers.items() if name in WHERE}
