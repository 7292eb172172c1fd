"""Showing progress on stderr, live on a terminal, and asking the person there about writes."""

import asyncio
import io
import json
import logging
import sys
import threading
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    SpinnerColumn,
    TaskID,
    TextColumn,
    TimeElapsedColumn,
)
from rich.text import Text

from mcprun.cli.terminal import coloured, echo, escape_controls, one_line
from mcprun.engine.context import RunObserver
from mcprun.events import CaseEnded, Event, ToolCall
from mcprun.job.plan import Case, Job
from mcprun.views.summary import NEEDS_ATTENTION, format_counts
from mcprun.views.trace import trace_steps

TerminalAnswer = Literal["yes", "no", "always"]
_ANSWERS: tuple[TerminalAnswer, ...] = ("yes", "no", "always")


class ProgressBars:
    """The terminal may hang up at any moment, and the run must still be stored."""

    def __init__(self) -> None:
        self._progress = Progress(
            SpinnerColumn(),
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            MofNCompleteColumn(),
            TextColumn("{task.fields[tally]}", markup=False),
            TimeElapsedColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._ids: dict[object, TaskID] = {}

    def add(self, key: object, name: str, total: int) -> None:
        with suppress(OSError):
            self._ids[key] = self._progress.add_task(name, total=total, tally="")

    def update(self, key: object, done: int, tally: str) -> None:
        if key in self._ids:
            self._progress.update(self._ids[key], completed=done, tally=tally)

    def resize(self, key: object, total: int) -> None:
        if key in self._ids:
            self._progress.update(self._ids[key], total=total)

    def print(self, line: str) -> None:
        with suppress(OSError):
            self._progress.console.print(Text.from_ansi(line), soft_wrap=True)

    def show(self) -> None:
        with suppress(OSError):
            self._progress.start()

    def hide(self) -> None:
        with suppress(OSError):
            self._progress.stop()


class ProgressDisplay(logging.Handler, RunObserver):
    """The command's `RunObserver`."""

    def __init__(self, *, verbose: bool, named: bool = False, quiet: bool = False, live: bool = True) -> None:
        super().__init__()
        self._named, self._quiet, self.verbose = named, quiet, verbose
        self._counts: defaultdict[Path, Counter[str]] = defaultdict(Counter)
        self._totals: dict[Path, int] = {}
        self._bars: ProgressBars | None = None
        self._at_terminal = at_terminal()
        self._turn = asyncio.Lock()
        self._always: set[tuple[Path, str]] = set()
        self._kept_back: list[str] | None = None  # lines that wait while a question is on the screen
        if live and sys.stderr and sys.stderr.isatty() and not quiet:
            self._bars = ProgressBars()

    def line(self, text: str) -> None:
        if self._quiet:
            return
        if self._kept_back is not None:
            self._kept_back.append(text)
        elif self._bars:
            self._bars.print(text)
        else:
            echo(text, err=True)

    def emit(self, record: logging.LogRecord) -> None:
        self.line(one_line(record.getMessage()))

    def close(self) -> None:
        if self._bars:
            self._bars.hide()
        super().close()

    def note(self, job: Job, text: str) -> None:
        self.line(self._prefix(job) + one_line(f"note: {text}"))

    def run_started(self, job: Job, run: str, cases: int) -> None:
        self._totals[job.path] = cases
        period = f" for {job.period}" if job.period else ""
        count = f", {cases:,} case{'' if cases == 1 else 's'}" if cases else ""
        self.line(one_line(f"{job.name}{period}: run {run}{count}"))
        if self._bars:
            self._bars.add(job.path, one_line(job.name), cases)
            if self._kept_back is None:
                self._bars.show()

    def cases_added(self, job: Job, more: int) -> None:
        self._totals[job.path] += more
        if self._bars:
            self._bars.resize(job.path, self._totals[job.path])

    def event_recorded(self, job: Job, case: Case, event: Event) -> None:
        if self.verbose and not isinstance(event, CaseEnded):
            for step in trace_steps([event]):
                text = " · ".join(filter(None, (step.title, step.note[:300], step.body[:200])))
                self.line(self._prefix(job) + one_line(f"{case.id}: {text}"))

    def case_ended(self, job: Job, case: Case, ending: CaseEnded, seconds: float) -> None:
        if self._quiet:
            return
        counts = self._counts[job.path]
        counts[ending.status] += 1
        if self._bars:
            self._bars.update(job.path, counts.total(), format_counts(counts))
        news = ending.outage if case.variant else ending.status in NEEDS_ATTENTION  # a test expects failures
        if not self._bars or self.verbose or news:
            about = f"{case.id} ({seconds:.1f}s)" + (f": {ending.reason}" if ending.reason else "")
            place = f"[{counts.total()}/{self._totals[job.path]}]"
            self.line(f"{self._prefix(job)}{place} {coloured(ending.status)} {one_line(about)}")

    async def ask_approval(self, job: Job, case: Case, call: ToolCall) -> bool | None:
        async with self._turn:
            if (job.path, call.label) in self._always:
                return True
            if not self._at_terminal:
                return None
            with self._screen():
                answer = await ask_approval(self._prefix(job) + one_line(case.id), call)
            if answer == "always":
                self._always.add((job.path, call.label))
            self._at_terminal = answer is not None
            return None if answer is None else answer != "no"

    @contextmanager
    def _screen(self) -> Iterator[None]:
        self._kept_back = []
        if self._bars:
            self._bars.hide()
        try:
            yield
        finally:
            lines, self._kept_back = self._kept_back, None
            for line in lines:
                self.line(line)
            if self._bars:
                self._bars.show()

    def _prefix(self, job: Job) -> str:
        return f"{one_line(job.name)}: " if self._named else ""


def at_terminal() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))


async def ask_approval(who: str, call: ToolCall) -> TerminalAnswer | None:
    """None if the input ends."""
    if sys.platform != "win32":
        import termios

        with suppress(termios.error):
            termios.tcflush(sys.stdin, termios.TCIFLUSH)  # keys pressed before the question do not answer it
    echo(f"{who} wants to write with {one_line(call.label)}:", err=True)
    echo(escape_controls(json.dumps(call.args, ensure_ascii=False, indent=2)), err=True)
    while True:
        echo("Allow it? [y]es, [n]o, [a]lways for this tool in this run: ", err=True, end="")
        if not (line := await read_line()):
            echo(err=True)
            return None
        for answer in _ANSWERS:
            if line.strip().lower() in (answer, answer[0]):
                return answer


async def read_line() -> str:
    """On a daemon thread, so that other cases go on and a signal can end the run meanwhile."""
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[bytes]()

    def read() -> None:
        line = b""
        with suppress(OSError):
            line = io.FileIO(0, closefd=False).readline()  # unbuffered, so it takes no more than the line
        with suppress(RuntimeError):  # the run has ended
            loop.call_soon_threadsafe(lines.put_nowait, line)

    threading.Thread(target=read, daemon=True).start()
    return (await lines.get()).decode("utf-8", "replace")
