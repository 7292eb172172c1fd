import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from mcprun.models.local.serve import built_in_model


@pytest.fixture
def browser(project, monkeypatch):
    # Playwright keeps an event loop running here, so the command needs its own process.
    monkeypatch.setattr(project, "command", lambda *args: project.finish(project.start(*args)))
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium")
        )


@pytest.fixture(scope="session")
def gguf():
    """The built-in model, downloaded if this machine does not have it yet."""
    return built_in_model()
