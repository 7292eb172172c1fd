import pytest

from support.endpoint import call
from support.web_server import WebServer


@pytest.fixture
def waiting(project, model):
    """A run in which two refunds wait."""
    model.script(call("refund", amount=70), "done")
    ran = project.run({"each": [1, 2], "prompt": "Refund order {{ row }}."})
    assert ran.code == 3
    return ran.json["run"]


@pytest.fixture
def web(project):
    return WebServer(project, "--public-url", "https://jobs.example/ops")
