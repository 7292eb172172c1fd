"""What Linux can show about Windows. `make lint` also has mypy read the code as Windows and macOS see it."""

import subprocess
import sys

from support import unposix


def imported(*packages):
    return subprocess.run([sys.executable, "-P", unposix.__file__, *packages], capture_output=True, text=True)


def test_every_module_imports_without_what_only_posix_has(project):
    ran = imported("mcprun", "mcprun_reports", "mcprun_servers")
    assert ran.returncode == 0, ran.stderr
    assert {"mcprun.tools.stdio", "mcprun.cron.environment", "mcprun_servers.home"} <= set(ran.stdout.split())


def test_that_check_can_fail(project, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(project.folder))
    project.write("locking/__init__.py", "")
    project.write("locking/lock.py", "import fcntl")
    project.write("killing/__init__.py", "from signal import SIGKILL")
    assert "fcntl" in imported("locking").stderr and "SIGKILL" in imported("killing").stderr
