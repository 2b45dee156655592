"""A real Redis and real runners, started by a test."""

import signal
import socket
import subprocess
import time

from processes import wait_until
from support import ASSAY, environment

PASSWORD = "only-for-this-test"


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


class Fleet:
    """Redis on loopback with a password and no persistence, and the runners added to it."""

    def __init__(self, folder, timeout=5):
        self.folder, self.port, self.runners = folder, free_port(), []
        self.url = f"redis://:{PASSWORD}@127.0.0.1:{self.port}/0"
        self.flags = ["--redis", self.url, "--runner-timeout", str(timeout)]

    def __enter__(self):
        self.start_redis()
        return self

    def __exit__(self, *_):
        for process in [*self.runners, self.redis]:
            process.send_signal(signal.SIGCONT)
            process.kill()
            process.wait()

    def start_redis(self):
        options = ["--bind", "127.0.0.1", "--save", "", "--requirepass", PASSWORD]
        self.redis = subprocess.Popen(
            ["redis-server", "--port", str(self.port), *options],
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
        )
        wait_until(lambda: self.ask("PING") == "PONG")

    def restart_redis(self, pause=0.5):
        self.redis.kill()
        self.redis.wait()
        time.sleep(pause)
        self.start_redis()

    def ask(self, *command):
        return subprocess.run(
            ["redis-cli", "-h", "127.0.0.1", "-p", str(self.port), *map(str, command)],
            env=environment({"REDISCLI_AUTH": PASSWORD}),
            capture_output=True,
            text=True,
            errors="replace",
        ).stdout.strip()

    def held(self, language="python"):
        """How many jobs runners have taken and not finished."""
        count = self.ask("XPENDING", f"assay:jobs:{language}", "runners").split("\n")[0]
        return int(count) if count.isdigit() else 0

    def add_runner(self, *flags, jobs=1):
        log = self.folder / f"runner-{len(self.runners)}.log"
        with log.open("w") as stream:
            runner = subprocess.Popen(
                [ASSAY, "runner", *self.flags, "--jobs", str(jobs), *flags],
                env=environment(),
                stderr=stream,
            )
        self.runners.append(runner)
        wait_until(lambda: "is ready" in log.read_text() or runner.poll() is not None)
        assert runner.poll() is None, log.read_text()
        return runner
