"""Times the command as a whole process, in a temporary folder, against the mock servers."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

MOCK_SERVERS = str(Path(__file__).with_name("mock_servers.py"))
COMMAND = str(Path(sys.executable).with_name("mcp-run"))
AFTER_IMPORTS = """
import asyncio, gc, pathlib, time
gc.disable()
import mcprun, mcprun.api, mcprun.cli.foreground, mcprun.job.load
gc.freeze()
gc.enable()
began = time.process_time()
try:
    {}
finally:
    pathlib.Path("cpu.txt").write_text(str(time.process_time() - began))
"""


@dataclass
class Measurement:
    """The wall time, peak memory and CPU time of one process."""

    seconds: float
    megabytes: float
    cpu_seconds: float


def server(tools=20, delay=0, **keys):
    return {"command": sys.executable, "args": [MOCK_SERVERS, "server", str(tools), str(delay)], **keys}


class Workspace:
    """A temporary folder in which a benchmark writes jobs and times commands."""

    def __init__(self, folder, url):
        self.folder, self.model = folder, {"name": "m", "base_url": url}
        self.database = folder / "home/runs.db"

    def job(self, cases=1, plan=None, task=None, file="job.yaml", **keys):
        (self.folder / "rows.csv").write_text("\n".join(["n", *map(str, range(cases))]))
        prompt = json.dumps({**(plan or {}), "row": "{{ row.n }}"})
        job = {
            "model": self.model,
            "servers": {"mock": server()},
            "concurrency": 64,
            "limits": {"tool_calls": 500},
        }
        job["tasks"] = [{"id": "a", "each": "rows.csv", "prompt": prompt, **(task or {})}]
        (self.folder / file).write_text(json.dumps(job | keys))
        return file

    def measure(self, *args, code=0, program=(COMMAND,)):
        env = os.environ | {"MCP_RUN_HOME": str(self.database.parent)}
        with tempfile.TemporaryFile() as log:
            began = time.perf_counter()
            child = subprocess.Popen(
                [*program, *map(str, args)], cwd=self.folder, env=env, stdout=log, stderr=log
            )
            _, status, usage = os.wait4(child.pid, 0)
            measured = Measurement(
                time.perf_counter() - began, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime
            )
            child.returncode = os.waitstatus_to_exitcode(status)
            log.seek(0)
            assert child.returncode == code, log.read()[-2000:].decode()
        return measured

    def cpu_after_imports(self, *args, call=None):
        """The CPU seconds of a command, or of a `call` of the API, less the imports, whose time varies."""
        work = f"assert asyncio.run({call}).status == 'ok'" if call else "mcprun.cli.main()"
        quiet = [] if call else ["--quiet"]
        self.measure(*args, *quiet, program=(sys.executable, "-c", AFTER_IMPORTS.format(work)))
        return float((self.folder / "cpu.txt").read_text())

    @contextmanager
    def workers(self, count, *args):
        """Starts Temporal workers, and yields their processes once each is serving."""
        command = [COMMAND, "worker", *map(str, args)]
        env = os.environ | {"MCP_RUN_HOME": str(self.folder / "workers")}
        started = [
            subprocess.Popen(command, cwd=self.folder, env=env, stderr=subprocess.PIPE) for _ in range(count)
        ]
        try:
            for worker in started:
                assert (said := worker.stderr.readline()).startswith(b"Serving"), said
            yield started
        finally:
            for worker in started:
                worker.terminate()
                worker.communicate()

    def best_time(self, *args, **options):
        """Returns the shortest time of five runs."""
        return min(self.measure(*args, **options).seconds for _ in range(5))

    def run(self, *args, code=0, **keys):
        return self.measure(self.job(*args, **keys), "--quiet", code=code)


@contextmanager
def open_workspace(latency=0, rate=0):
    """Starts a mock model, and yields a `Workspace` that uses it."""
    command = [sys.executable, MOCK_SERVERS, "model", str(latency), str(rate)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as model, tempfile.TemporaryDirectory() as folder:
        try:
            yield Workspace(Path(folder), f"http://127.0.0.1:{int(model.stdout.readline())}/v1")
        finally:
            model.kill()
