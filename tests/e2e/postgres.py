"""A real PostgreSQL of the test's own, on a socket in a temporary folder."""

import itertools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path


class Postgres:
    def __init__(self, address=""):
        """With an address, it trusts that network too, which must be the test's own."""
        self.address = address
        self.programs = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
        self.programs = (self.programs or Path(shutil.which("initdb"))).parent
        self.folder = Path(tempfile.mkdtemp(prefix="assay-pg-"))
        self.user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
        self.numbers = itertools.count()
        if self.user:
            shutil.chown(self.folder, self.user)
        self.run("initdb", "--no-sync", "-A", "trust", "-U", "assay", "-E", "UTF8", "data")
        if address:
            with (self.folder / "data/pg_hba.conf").open("a") as rules:
                rules.write("host all all samenet trust\n")
        self.control("start")

    def run(self, program, *arguments):
        command = [self.programs / program, *arguments]
        finished = subprocess.run(
            command, cwd=self.folder, user=self.user, capture_output=True, text=True
        )
        assert finished.returncode == 0, finished.stderr
        return finished.stdout

    def control(self, action, *flags):
        # Its processes are killed, never the machine; syncing would only slow its recovery.
        options = f"-k {self.folder} -c listen_addresses={self.address} -c max_connections=300 -F"
        self.run("pg_ctl", action, "-D", "data", "-l", "log", "-o", options, *flags)

    def url(self, name):
        return f"postgres://assay@/{name}?host={self.address or self.folder}"

    def sql(self, url, statement):
        return self.run("psql", "-XAt", "-c", statement, url)

    def new_database(self):
        name = f"test{next(self.numbers)}"
        self.sql(self.url("postgres"), f"CREATE DATABASE {name}")
        return self.url(name)

    def close(self):
        self.control("stop", "-m", "immediate")
        shutil.rmtree(self.folder)
