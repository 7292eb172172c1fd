import os
import secrets
import shutil
from contextlib import chdir
from unittest.mock import patch

import pytest

from support.forked_command import ForkedCommand, preload
from support.project import wait_until
from support.temporal import Temporal

preload("mcprun.cluster.executor", "mcprun.cluster.worker")


@pytest.fixture(scope="package")
def temporal(tmp_path_factory):
    with Temporal(tmp_path_factory.mktemp("temporal")) as server:
        yield server


class Cluster:
    """Each worker has a state folder of its own, and with `apart`, its own copy of the project."""

    def __init__(self, project, temporal):
        self.project, self.temporal = project, temporal
        self.option = ("--temporal", temporal.address)

    def _fork(self, *args, folder=".", env=None):
        # Tests freeze these processes, and job control would wake them when the shell that started the tests
        # exits, so each has a session of its own.
        with chdir(folder), patch.dict(os.environ, env or {}):
            command = ForkedCommand([*args, *self.option], self.project.folder.parent, os.setsid, grace=None)
        self.project.processes.append(command)
        return command

    def launch(self, *args, apart=False, env=None):
        place = self.project.folder.with_name(f"worker-{len(self.project.processes)}")
        place.mkdir()
        folder = shutil.copytree(self.project.folder, place / "job") if apart else self.project.folder
        env = {"MCP_RUN_HOME": str(place / "home")} | (env or {})
        worker = self._fork("worker", *(args or ["job.yaml"]), "-v", folder=folder, env=env)
        worker.folder = folder
        return worker

    def workers(self, count, *args, **options):
        workers = [self.launch(*args, **options) for _ in range(count)]
        wait_until(lambda: all("Serving" in one.said() or one.poll() is not None for one in workers), 60)
        assert [one.said() for one in workers if one.poll() is not None] == []
        return workers

    def worker(self, *args, **options):
        return self.workers(1, *args, **options)[0]

    def start(self, *args, **options):
        return self._fork(*(args or ["job.yaml"]), "--json", **options)

    def run(self, *args, **options):
        return self.project.finish(self.start(*args, **options))


@pytest.fixture
def cluster(project, temporal, monkeypatch):
    monkeypatch.setenv("TEMPORAL_TASK_QUEUE", secrets.token_hex(4))
    monkeypatch.setenv("MCP_RUN_WORKER_SILENCE", "4s")
    return Cluster(project, temporal)
