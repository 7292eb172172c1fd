import os
import secrets
import shutil

import pytest

from support.project import wait_until
from support.temporal import Temporal

# Tests freeze these processes, and job control would wake them when the shell that started the tests exits.
_APART = {"start_new_session": True}


@pytest.fixture(scope="package")
def temporal(tmp_path_factory):
    with Temporal(tmp_path_factory.mktemp("temporal")) as server:
        yield server


class Cluster:
    """Each worker has a state folder of its own, and with `apart`, its own copy of the project."""

    def __init__(self, project, temporal):
        self.project, self.temporal = project, temporal
        self.option = ("--temporal", temporal.address)

    def launch(self, *args, apart=False, env=None):
        place = self.project.folder.with_name(f"worker-{len(self.project.processes)}")
        place.mkdir()
        folder = shutil.copytree(self.project.folder, place / "job") if apart else self.project.folder
        env = os.environ | {"MCP_RUN_HOME": str(place / "home")} | (env or {})
        with (place / "log").open("w") as log:
            worker = self.project.spawn(
                "worker",
                *(args or ["job.yaml"]),
                *self.option,
                "-v",
                cwd=folder,
                env=env,
                stderr=log,
                **_APART,
            )
        worker.folder, worker.said = folder, (place / "log").read_text
        return worker

    def workers(self, count, *args, **options):
        workers = [self.launch(*args, **options) for _ in range(count)]
        wait_until(lambda: all("Serving" in one.said() or one.poll() is not None for one in workers), 60)
        assert [one.said() for one in workers if one.poll() is not None] == []
        return workers

    def worker(self, *args, **options):
        return self.workers(1, *args, **options)[0]

    def start(self, *args, **options):
        return self.project.spawn(*(args or ["job.yaml"]), "--json", *self.option, **_APART, **options)

    def run(self, *args, **options):
        return self.project.finish(self.start(*args, **options))


@pytest.fixture
def cluster(project, temporal, monkeypatch):
    monkeypatch.setenv("TEMPORAL_TASK_QUEUE", secrets.token_hex(4))
    monkeypatch.setenv("MCP_RUN_WORKER_SILENCE", "4s")
    return Cluster(project, temporal)
