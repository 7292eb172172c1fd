import os
import time
from datetime import datetime

import pytest
import time_machine
import tzlocal

from support.forked_command import ForkedCommand

CRONTAB = """#!/bin/sh
table="$0.txt"
[ -e "$0.broken" ] && { cat "$0.broken" >&2; exit 1; }
[ "$1" = - ] && exec cat > "$table"
[ -e "$table" ] && exec cat "$table"
echo "no crontab for you" >&2
exit 1
"""


@pytest.fixture(autouse=True)
def crontab(tmp_path, monkeypatch):
    """The file that stands in for the user's crontab, behind a `crontab` program that is first on PATH."""
    program = tmp_path / "bin" / "crontab"
    program.parent.mkdir()
    program.write_text(CRONTAB)
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.defpath}")
    return program.with_suffix(".txt")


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
