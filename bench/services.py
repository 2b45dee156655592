"""Servers, Redis and runners that last for one measurement."""

import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from timing import BUILD, ENVIRONMENT, run

ASSAY = BUILD / "assay"


@contextmanager
def started(log: Path, ready: str, *command: object) -> Iterator[int]:
    """Gives the process's id once it has printed `ready`."""
    with log.open("w") as out:
        process = subprocess.Popen(list(map(str, command)), env=ENVIRONMENT, stdout=out, stderr=out)
    try:
        while ready not in log.read_text():
            if process.poll() is not None:
                raise RuntimeError(log.read_text())
            time.sleep(0.02)
        yield process.pid
    finally:
        process.terminate()
        process.wait()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@dataclass
class Server:
    address: str
    token: str  # a member's
    pid: int


@contextmanager
def server(folder: Path, *flags: object) -> Iterator[Server]:
    address, store = f"127.0.0.1:{free_port()}", ("--data", folder / "data")
    command = (ASSAY, "serve", "--listen", address, *store, *flags)
    with started(folder / "server.log", "assay is serving", *command) as pid:
        token = run(ASSAY, "token", "create", "bench", "--role", "member", *store).strip()
        yield Server(address, token, pid)


@contextmanager
def fleet(folder: Path, slots: int = 1) -> Iterator[str]:
    """Redis with two runners; gives its URL."""
    port = free_port()
    url = f"redis://127.0.0.1:{port}"
    redis = ("redis-server", "--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", folder)
    runner = (ASSAY, "runner", "--redis", url, "--jobs", slots)
    with (
        started(folder / "redis.log", "Ready to accept", *redis),
        started(folder / "first.log", "is ready", *runner),
        started(folder / "second.log", "is ready", *runner),
    ):
        yield url
