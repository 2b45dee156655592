"""Other sandboxes, each running a program that does nothing."""

import http.client
import json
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
PROGRAM = Path("/usr/bin/true")


@contextmanager
def isolate() -> Iterator[Peer]:
    def box(slot: int, *arguments: object) -> str:
        return run("isolate", f"--box-id={900 + slot}", "--silent", *arguments)

    for slot in range(CORES):
        box(slot, "--init")
    try:
        yield lambda slot: box(slot, "--time=2", "--wall-time=7", "--run", "--", PROGRAM)
    finally:
        for slot in range(CORES):
            box(slot, "--cleanup")


@contextmanager
def bubblewrap() -> Iterator[Peer]:
    view = "--ro-bind /usr /usr --symlink usr/lib /lib --symlink usr/lib64 /lib64 --proc /proc --dev /dev --tmpfs /tmp"
    yield lambda _: run("bwrap", "--unshare-all", "--new-session", *view.split(), PROGRAM)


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
    # It would make cgroups at the root of the hierarchy. Going without them only makes it faster.
    hide_cgroups = [
        "unshare",
        "--mount",
        "sh",
        "-c",
        'mount -t tmpfs -o ro none /sys/fs/cgroup && exec "$@"',
        "-",
    ]
    command = [*hide_cgroups, "go-judge", f"-http-addr=127.0.0.1:{port}", "-silent", "-release"]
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
        if b'"Accepted"' not in connections[slot].getresponse().read():
            raise RuntimeError("go-judge did not run the program")

    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            connections = [connect(port) for _ in range(CORES)]
            yield post
        finally:
            server.terminate()


def on_path() -> dict[str, Callable[[], AbstractContextManager[Peer]]]:
    peers = {"isolate": isolate, "bwrap": bubblewrap, "go-judge": go_judge}
    return {name: start for name, start in peers.items() if shutil.which(name)}
