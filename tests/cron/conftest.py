import time
from datetime import datetime

import pytest
import time_machine
import tzlocal

from support.crontab import install_crontab
from support.forked_command import ForkedCommand


@pytest.fixture(autouse=True)
def crontab(tmp_path, monkeypatch):
    """The file that stands in for the user's crontab, behind a `crontab` program that is first on PATH."""
    return install_crontab(tmp_path, monkeypatch)


@pytest.fixture
def at(project):
    """Runs a command, by default `due .`, with the clock starting from a given time."""

    def command(moment, *args):
        when = datetime.fromisoformat(moment if moment[-6] in "+-" else f"{moment}Z")
        with time_machine.travel(when.timestamp()):
            return project.command(*(args or ("due", ".", "--quiet")))

    return command


@pytest.fixture
def start(project, tmp_path):
    """Starts a command that a test can kill."""
    started = []
    yield lambda *args: started.append(ForkedCommand(args, tmp_path)) or started[-1]
    for each in started:
        each.kill()
        each.wait()


@pytest.fixture
def unchecked(monkeypatch):
    """Spares `schedule` the process in which it runs `check`."""
    monkeypatch.setattr("mcprun.cron.environment.check_under_cron", lambda *_: 0)


@pytest.fixture
def new_york():
    """The machine's own zone."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "America/New_York")
        time.tzset()
        tzlocal.reload_localzone()
        yield
    time.tzset()
    tzlocal.reload_localzone()
