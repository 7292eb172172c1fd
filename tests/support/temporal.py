"""A real Temporal server on loopback, which keeps its state in a file so that it can be restarted."""

import asyncio
import socket
import subprocess

from temporalio.client import Client

from support.programs import from_conda_forge
from support.project import wait_until


class Temporal:
    """Starts, kills and queries one Temporal development server. `prefix` is a command that runs it."""

    def __init__(self, folder, prefix=()):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.address, self.folder = f"127.0.0.1:{self.port}", folder
        self._program = [*prefix, from_conda_forge("temporalio-cli=1.7") / "temporal"]

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        options = ["--headless", "--ip", "127.0.0.1", "--port", str(self.port), "--namespace", "other"]
        command = [
            *self._program,
            "server",
            "start-dev",
            *options,
            "--db-filename",
            self.folder / "temporal.db",
        ]
        log = self.folder / "temporal.log"
        for _ in range(3):  # it picks its other ports itself, and exits if another process takes one first
            with log.open("w") as output:
                self.process = subprocess.Popen(command, stdout=output, stderr=output)
            wait_until(lambda: "Metrics:" in log.read_text() or self.process.poll() is not None, 120)
            if self.process.poll() is None:
                return
        raise AssertionError(log.read_text())

    def kill(self):
        self.process.kill()
        self.process.wait()

    def history(self, id):
        """Returns a workflow's history as stored, with each signal's payload as it was sent."""

        async def fetch():
            client = await Client.connect(self.address)
            history = await client.get_workflow_handle(id).fetch_history()
            return b"".join(event.SerializeToString() for event in history.events)

        return asyncio.run(fetch())

    def workflows(self, run):
        async def fetch():
            client = await Client.connect(self.address)
            return [found.id async for found in client.list_workflows() if f"/{run}/" in found.id]

        return asyncio.run(fetch())
