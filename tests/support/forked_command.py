"""Runs the command in its own process, forked from one that has already done the slow imports."""

import gc
import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from mcprun.cli import main
from mcprun.engine import run
from support.command_result import CommandResult

_FORKS = multiprocessing.get_context("forkserver")
_PRELOADED = [
    "pytest",
    "mcprun.cli.foreground",
    "mcprun.cron.dispatch",
    "mcp",
    "aiohttp",
    "aiohttp.web",
    "apprise",
    "filelock",
    "openai",
    "anyio._backends._asyncio",
    "platformdirs",
    "tzlocal",
]
_FORKS.set_forkserver_preload(_PRELOADED)


def preload(*modules):
    """Has these imported too before any fork. It counts only until the first command is started."""
    _FORKS.set_forkserver_preload([*_PRELOADED, *modules])


class ForkedCommand:
    """One running command, with the methods of `subprocess.Popen` that the tests use.

    It reads `typed`, its output goes to files under `scratch`, and its process calls `prepare` first.
    `grace` is how long a stopped run waits for its calls.
    """

    def __init__(self, args, scratch, prepare=None, grace=0.05, typed=""):
        self.args = ["mcp-run", *map(str, args)]
        self._folder = Path(tempfile.mkdtemp(dir=scratch))
        (self._folder / "0").write_bytes(typed.encode())
        for name in "12":
            (self._folder / name).touch()
        self._process = _FORKS.Process(
            target=_command, args=(self.args, dict(os.environ), sys.executable, self._folder, prepare, grace)
        )
        self._process.start()
        self.pid = self._process.pid

    @property
    def returncode(self):
        return self._process.exitcode

    @property
    def printed(self):
        """Its standard output so far."""
        return (self._folder / "1").read_text("utf-8")

    def said(self):
        """Its standard error so far."""
        return (self._folder / "2").read_text("utf-8")

    def poll(self):
        return self.returncode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.returncode is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def terminate(self):
        self._process.terminate()

    def kill(self):
        self._process.kill()

    def communicate(self, timeout=None):
        self.wait(timeout)
        return [(self._folder / name).read_bytes() for name in "12"]

    def finish(self, signal=None):
        if signal:
            self.send_signal(signal)
        out, err = self.communicate(60)
        return CommandResult(self.returncode, out.decode(), err.decode())


def _command(args, env, python, folder, prepare, grace):
    gc.freeze()  # or the first full collection would copy every page of the parent
    os.environ.clear()
    os.environ.update(env)
    os.dup2(os.open(folder / "0", os.O_RDONLY), 0)
    sys.stdin = os.fdopen(0)  # multiprocessing has put /dev/null in its place
    for stream in 1, 2:
        os.dup2(os.open(folder / str(stream), os.O_WRONLY), stream)
    run.GRACE_SECONDS = grace or run.GRACE_SECONDS
    if prepare:
        prepare()
    sys.argv, sys.executable = args, python
    main()
