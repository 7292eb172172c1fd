"""Goes on with the runs for which decisions are kept.

Each goes on in a process of its own. So no job sees another's variables, the pages stay quick, and a write
that is under way outlives the server.
"""

import asyncio
import logging
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from aiohttp import web

from mcprun.errors import StoreError
from mcprun.store.decisions import decided_runs, decided_writes
from mcprun.store.reader import open_reader
from mcprun.store.records import StoredRun

MAX_PROCESSES = 4
POLL_SECONDS = 1.0
MAX_RETRY_SECONDS = 60.0
BUSY = 3  # the command's exit code

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Setback:
    """Why a run's last try left its decisions where they were."""

    problem: str | None  # None where the job was only busy
    wait: float
    retry_at: float


class Resumer:
    """Starts `mcp-run resume --decided` for each run that needs it, until its decisions are in its trace."""

    def __init__(self, home: Path) -> None:
        self._home, self._wake = home, asyncio.Event()
        self._busy_jobs: set[str] = set()
        self.setbacks: dict[str, Setback] = {}  # by run

    def wake(self) -> None:
        self._wake.set()

    async def running(self, _: web.Application) -> AsyncIterator[None]:
        """Work for as long as the application does."""
        task = asyncio.create_task(self._watch())
        yield
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task

    async def _watch(self) -> None:
        async with asyncio.TaskGroup() as resumes:
            while True:
                self._wake.clear()
                with suppress(StoreError):  # the pages report it
                    for run in await asyncio.to_thread(self._ready_runs):
                        if run.job not in self._busy_jobs and len(self._busy_jobs) < MAX_PROCESSES:
                            self._busy_jobs.add(run.job)
                            resumes.create_task(self._resume(run))
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._wake.wait(), POLL_SECONDS)

    def _ready_runs(self) -> list[StoredRun]:
        with open_reader(self._home) as reader:
            return [
                run
                for run in decided_runs(reader)
                if not ((setback := self.setbacks.get(run.id)) and setback.retry_at > time.monotonic())
                and not reader.is_busy(run)
            ]

    def _decided(self, run: str) -> set[str]:
        with open_reader(self._home) as reader:
            return {write.id for write, _ in decided_writes(reader, run)}

    async def _resume(self, run: StoredRun) -> None:
        try:
            before = await asyncio.to_thread(self._decided, run.id)
            code, message = await self._run_command(run.id)
            if before & await asyncio.to_thread(self._decided, run.id):
                self._set_back(run.id, None if code == BUSY else message or f"it exited with {code}")
            else:
                self.setbacks.pop(run.id, None)
        except Exception as error:  # one run must not stop the server from going on with the others
            self._set_back(run.id, str(error))
        finally:
            self._busy_jobs.remove(run.job)
            self.wake()

    def _set_back(self, run: str, problem: str | None) -> None:
        last = self.setbacks.get(run)
        wait = min(2 * last.wait, MAX_RETRY_SECONDS) if last else POLL_SECONDS
        self.setbacks[run] = Setback(problem, wait, time.monotonic() + wait)
        if problem and not (last and last.problem == problem):
            log.warning("run %s cannot go on yet, and its decisions are kept: %s", run, problem)

    async def _run_command(self, run: str) -> tuple[int, str]:
        """Its exit code and its last message. asyncio's own processes would be killed with the server."""
        with tempfile.TemporaryFile(dir=self._home) as errors:  # a pipe would break, too
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", "mcprun", "resume", run, "--decided", "--quiet"],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                env=os.environ | {"MCP_RUN_HOME": str(self._home)},
                start_new_session=True,
            )
            while process.poll() is None:
                await asyncio.sleep(0.1)
            errors.seek(max(0, errors.seek(0, os.SEEK_END) - 2000))
            return process.returncode, errors.read().decode(errors="replace").strip()


RESUMER = web.AppKey("resumer", Resumer)
