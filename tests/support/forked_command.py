"""Runs the command in its own process, forked from one that has already done the slow imports."""

import gc
import multiprocessing
import os
import tempfile
from pathlib import Path

from mcprun.cli import commands
from mcprun.engine import run
from support.project import CommandResult

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [
        "pytest",
        "mcprun.cli.foreground",
        "mcprun.cron.dispatch",
        "mcp",
        "aiohttp",
        "apprise",
        "filelock",
        "openai",
    ]
)


class ForkedCommand:
    """One running command, whose output goes to files under `scratch`. Its process calls `prepare` first."""

    def __init__(self, args, scratch, prepare=None):
        self._folder = Path(tempfile.mkdtemp(dir=scratch))
        self.process = _FORKS.Process(target=_command, args=(args, dict(os.environ), self._folder, prepare))
        self.process.start()

    def finish(self, signal=None):
        if signal:
            os.kill(self.process.pid, signal)
        self.process.join(60)
        return CommandResult(self.process.exitcode, *((self._folder / name).read_text() for name in "12"))


def _command(args, env, folder, prepare):
    gc.freeze()  # or the first full collection would copy every page of the parent
    os.environ.clear()
    os.environ.update(env)
    for stream in 1, 2:
        os.dup2(os.open(folder / str(stream), os.O_WRONLY | os.O_CREAT), stream)
    run.GRACE_SECONDS = 0.05
    if prepare:
        prepare()
    commands(args)
