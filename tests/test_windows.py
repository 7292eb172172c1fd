"""What Linux can show about Windows. `make lint` also has mypy read the code as Windows and macOS see it."""

import json
import subprocess
import sys

from support import fake_windows

XLLAMACPP = """
import os, stat
from unittest.mock import Mock as CommonParams

class Server:
    def __init__(self, params):
        self.listening_address = "the pipe" if stat.S_ISFIFO(os.fstat(0).st_mode) else "no pipe"
"""


def imported(*packages):
    return subprocess.run(
        [sys.executable, "-P", fake_windows.__file__, *packages], capture_output=True, text=True
    )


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


def test_the_local_model_loads_with_no_pipe_on_stdin_and_still_ends_with_the_runner(project):
    project.write("xllamacpp.py", XLLAMACPP)
    request = {
        "file": str(project.write("m.gguf", "GGUF")),
        "key": "k",
        "slots": str(project.folder / "slots"),
    }
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-m", "mcprun.models.local.serve"], **pipes) as serving:
        print(json.dumps(request), file=serving.stdin, flush=True)
        assert json.loads(serving.stdout.readline()) == {"url": "no pipe"}
    assert serving.returncode == 0
