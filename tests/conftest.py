import gc
import threading

import pytest

from support.endpoint import Endpoint
from support.notification_servers import open_mailbox
from support.project import Project


@pytest.fixture
def model():
    with Endpoint() as endpoint:
        threading.Thread(target=endpoint.serve_forever, args=[0.01], daemon=True).start()
        yield endpoint
        endpoint.closing.set()
        endpoint.shutdown()


@pytest.fixture
def project(tmp_path, model, monkeypatch):
    folder = tmp_path / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("MCP_RUN_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("MCP_RUN_MODEL", "local")  # whatever the developer's .env says
    project = Project(folder, tmp_path / "home", model)
    yield project
    for process in project.processes:
        process.kill()
        process.communicate()


@pytest.fixture
def mailbox():
    with open_mailbox() as mailbox:
        yield mailbox


def pytest_collection_finish():
    """Spare the collector the objects of the imports, as the command does."""
    gc.freeze()
    gc.set_threshold(20_000)
