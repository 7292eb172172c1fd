"""A real Postgres on a socket of its own, and a third party's MCP server for it."""

import csv
import os
import pwd
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from support.programs import conda_create, from_conda_forge, from_pypi
from support.project import wait_until

# These replace what postgres-mcp declares, which allows an mcp that it cannot import, and only a pglast
# that not every package mirror has.
SERVER_DEPENDENCIES = [
    "attrs",
    "humanize",
    "instructor==1.18.0",
    "mcp==1.30.0",
    "pglast==7.25",
    "psycopg[binary,pool]",
]


def postgres_mcp(requirement):
    """The folder that holds the command of this version of postgres-mcp, which needs Python 3.12."""
    python = from_conda_forge("python=3.12") / "python"
    return from_pypi(requirement, python=python, dependencies=SERVER_DEPENDENCIES)


@dataclass
class Database:
    """One database of a running Postgres, reached with psql."""

    programs: Path
    socket_folder: Path
    name: str = "postgres"

    @property
    def uri(self):
        return f"postgresql://postgres@/{self.name}?host={self.socket_folder}&port=5432"

    def sql(self, statements):
        """Runs the statements, and returns their rows as lists of text."""
        psql = [self.programs / "psql", "-XqtA", "--csv", "--set=ON_ERROR_STOP=1", self.uri]
        done = subprocess.run(psql, input=statements, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return list(csv.reader(done.stdout.splitlines(keepends=True)))

    def is_ready(self):
        return subprocess.run([self.programs / "pg_isready", "-q", "-d", self.uri]).returncode == 0


@contextmanager
def postgres():
    """Yields its first `Database`. It listens on no port, and all its files are in a temporary folder."""
    # It refuses to run as root, and another user can reach neither root's cache nor pytest's folders.
    user = pwd.getpwnam("nobody") if os.getuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="postgres-") as name:
        folder = Path(name)
        # Its programs hold the path where they were installed, so a copy from the cache would not run.
        subprocess.run(conda_create(folder / "home", "--always-copy", "postgresql=18.6"), check=True)
        programs = folder / "home/bin"
        options = {"cwd": folder, "env": {"PATH": os.defpath}, "stdin": subprocess.DEVNULL}
        if user:
            subprocess.run(["chown", "-hR", str(user.pw_uid), folder], check=True)
            options |= {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
        initdb = [
            programs / "initdb",
            "-D",
            "data",
            "-U",
            "postgres",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--no-sync",
        ]
        subprocess.run(initdb, check=True, stdout=subprocess.DEVNULL, **options)
        with (folder / "log").open("w") as log:
            start = [programs / "postgres", "-D", "data", "-k", folder, "--listen_addresses=", "--fsync=off"]
            process = subprocess.Popen(start, stdout=log, stderr=log, **options)
        try:
            database = Database(programs, folder)
            wait_until(lambda: process.poll() is not None or database.is_ready(), 120)
            assert process.poll() is None, (folder / "log").read_text()
            yield database
        finally:
            process.send_signal(signal.SIGQUIT)  # it ends its own processes, with no wait for clients
            process.wait()
