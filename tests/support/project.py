"""Sets up a user's folder with a job in it, and runs the command there."""

import json
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import yaml
from click.testing import CliRunner

from mcprun.cli import commands
from support.command_result import CommandResult
from support.forked_command import ForkedCommand

ROOT = Path(__file__).parents[2]
SERVER = str(Path(__file__).with_name("server.py"))
COMMAND = str(Path(sys.executable).with_name("mcp-run"))


def server(name="t", *, faults=None, **keys):
    return {
        "command": sys.executable,
        "args": ["-S", SERVER, json.dumps({"name": name, **(faults or {})})],
        **keys,
    }


def wait_until(condition, seconds=30):
    """Polls until the condition holds, for what another process does."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def is_running(pid):
    if sys.platform == "linux":  # where a small system has no ps
        try:
            return Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[0] != b"Z"
        except (FileNotFoundError, ProcessLookupError):
            return False
    state = subprocess.run(
        ["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True
    ).stdout.strip()
    return bool(state) and not state.startswith("Z")


class Project:
    """A user's folder: writes jobs, runs commands, and reads what they stored."""

    def __init__(self, folder, home, endpoint):
        self.folder, self.home, self.endpoint = folder, home, endpoint
        self.model = {"name": "m", "base_url": endpoint.url}
        self.processes = []

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def read(self, name):
        path = self.folder / name
        return path.read_text("utf-8") if path.exists() else ""

    def job(self, task=None, *, file="job.yaml", **keys):
        """A job on the scripted endpoint and one test server. `task` adds keys to its only task."""
        job = {
            "model": self.model,
            "servers": {"t": server()},
            "tasks": [{"id": "a", "prompt": "Go.", **(task or {})}],
        }
        return self.write(file, yaml.safe_dump(job | keys, allow_unicode=True, sort_keys=False))

    def typed_job(self, text):
        """A job as somebody typed it, after one line that names the model."""
        return self.write("job.yaml", f"model: {json.dumps(self.model)}\n{text}")

    def command(self, *args):
        """Run the command in this process, which spares its imports."""
        result = CliRunner().invoke(commands, list(map(str, args)), catch_exceptions=False)
        return CommandResult(result.exit_code, result.stdout, result.stderr)

    def run(self, task=None, *options, **keys):
        return self.command(self.job(task, **keys), "--json", *options)

    def start(self, *args, typed=""):
        """Start the command in a process of its own, which is forked to spare its imports."""
        self.processes.append(ForkedCommand(args, self.folder.parent, grace=None, typed=typed))
        return self.processes[-1]

    def spawn(self, *args, **options):
        """Start the installed command, with pipes and any other options of `subprocess.Popen`."""
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.processes.append(subprocess.Popen([COMMAND, *map(str, args)], **pipes | options))
        return self.processes[-1]

    def finish(self, process, seconds=120):
        out, err = process.communicate(timeout=seconds)
        return CommandResult(process.returncode, (out or b"").decode(), (err or b"").decode())

    def sql(self, query, *values):
        with closing(sqlite3.connect(self.home / "runs.db", timeout=30)) as db:
            return db.execute(query, values).fetchall()

    def events(self, kind=None, case="a"):
        rows = self.sql("SELECT data FROM events WHERE case_id = ? ORDER BY rowid", case)
        return [event for (data,) in rows if (event := json.loads(data)) and kind in (None, event["type"])]

    @property
    def ledger(self):
        """The calls that reached a server."""
        return [json.loads(line) for line in self.read("ledger.jsonl").splitlines()]

    @property
    def called(self):
        return [entry["tool"] for entry in self.ledger]

    @property
    def pids(self):
        return [int(pid) for pid in self.read("pids.txt").split()]
