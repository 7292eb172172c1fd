"""Shows progress on stderr, with live bars on a terminal, and asks the user to approve writes."""

import asyncio
import io
import json
import logging
import sys
import threading
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from mcprun.cli.terminal import coloured, echo, echo_styled, one_line
from mcprun.engine.context import RunObserver
from mcprun.events import CaseEnded, Event, Retry, ToolCall
from mcprun.job.plan import Case, Job
from mcprun.outages import WAITING_NOTE
from mcprun.views.summary import NEEDS_ATTENTION, format_counts
from mcprun.views.trace import trace_steps
from mcprun.wording import plural

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID


def _progress_bars() -> "Progress":
    from rich import console, progress

    return progress.Progress(
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TextColumn("{task.fields[counts]}", markup=False),
        progress.TimeElapsedColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )


class ProgressDisplay(logging.Handler, RunObserver):
    """The command's `RunObserver`. It ignores a terminal that hangs up, so that the run is still stored."""

    def __init__(self, *, verbose: bool, named: bool = False, quiet: bool = False, live: bool = True) -> None:
        super().__init__()
        self._named, self._quiet, self.verbose = named, quiet, verbose
        self._counts: defaultdict[Path, Counter[str]] = defaultdict(Counter)
        self._totals: dict[Path, int] = {}
        self._bars = _progress_bars() if live and not quiet and sys.stderr and sys.stderr.isatty() else None
        self._bar_ids: dict[Path, TaskID] = {}
        self._at_terminal = at_terminal()
        self._question_lock = asyncio.Lock()
        self._always_allowed: set[tuple[Path, str]] = set()
        self._deferred: list[str] | None = None  # lines that wait while a question is on the screen

    def line(self, text: str) -> None:
        if self._quiet:
            return
        if self._deferred is not None:
            self._deferred.append(text)
        elif self._bars:
            from rich.text import Text

            with suppress(OSError):
                self._bars.console.print(Text.from_ansi(text), soft_wrap=True)
        else:
            echo_styled(text, err=True)

    def emit(self, record: logging.LogRecord) -> None:
        self.line(one_line(record.getMessage()))

    def close(self) -> None:
        self._show_bars(False)
        super().close()

    def say(self, text: str) -> None:
        self.line(one_line(f"note: {text}"))

    def note(self, job: Job, text: str) -> None:
        self.line(self._prefix(job) + one_line(f"note: {text}"))

    def run_started(self, job: Job, run: str, cases: int) -> None:
        self._totals[job.path] = cases
        self._counts[job.path].clear()  # a range of periods runs one job many times
        period = f" for {job.period}" if job.period else ""
        count = f", {plural(cases, 'case')}" if cases else ""
        self.line(one_line(f"{job.name}{period}: run {run}{count}"))
        if self._bars:
            with suppress(OSError):
                self._bar_ids[job.path] = self._bars.add_task(one_line(job.name), total=cases, counts="")
        self._show_bars(self._deferred is None)

    def cases_added(self, job: Job, more: int) -> None:
        self._totals[job.path] += more
        if self._bars and job.path in self._bar_ids:
            self._bars.update(self._bar_ids[job.path], total=self._totals[job.path])

    def event_recorded(self, job: Job, case: Case, event: Event) -> None:
        if self.verbose and not isinstance(event, CaseEnded):
            for step in trace_steps([event]):
                text = " · ".join(filter(None, (step.title, step.note[:300], step.body[:200])))
                self.line(self._prefix(job) + one_line(f"{case.id}: {text}"))
        elif isinstance(event, Retry) and event.reason.endswith(WAITING_NOTE) and not self._quiet:
            self.line(self._prefix(job) + one_line(event.reason))

    def case_ended(self, job: Job, case: Case, ending: CaseEnded, seconds: float) -> None:
        if self._quiet:
            return
        counts = self._counts[job.path]
        counts[ending.status] += 1
        if self._bars and job.path in self._bar_ids:
            self._bars.update(self._bar_ids[job.path], completed=counts.total(), counts=format_counts(counts))
        # A test expects failures, so only its outages are shown.
        notable = ending.outage if case.variant else ending.status in NEEDS_ATTENTION
        if not self._bars or self.verbose or notable:
            about = f"{case.id} ({seconds:.1f}s)" + (f": {ending.reason}" if ending.reason else "")
            position = f"[{counts.total()}/{self._totals[job.path]}]"
            self.line(f"{self._prefix(job)}{position} {coloured(ending.status)} {one_line(about)}")

    async def ask_approval(self, job: Job, case: Case, call: ToolCall, warning: str) -> bool | None:
        async with self._question_lock:
            if (job.path, call.label) in self._always_allowed and not warning:
                return True
            if not self._at_terminal:
                return None
            self._deferred = []
            self._show_bars(False)
            try:
                answer = await _ask(self._prefix(job) + one_line(case.id), call, warning)
            finally:
                lines, self._deferred = self._deferred, None
                for line in lines:
                    self.line(line)
                self._show_bars(True)
            if answer == "always":
                self._always_allowed.add((job.path, call.label))
            self._at_terminal = answer is not None
            return None if answer is None else answer != "no"

    def _show_bars(self, visible: bool) -> None:
        with suppress(OSError):
            if self._bars and visible:
                self._bars.start()
            elif self._bars:
                self._bars.stop()

    def _prefix(self, job: Job) -> str:
        return f"{one_line(job.name)}: " if self._named else ""


def at_terminal() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))


async def _ask(who: str, call: ToolCall, warning: str) -> str | None:
    """Ask whether to allow a write. Returns "yes", "no" or "always", or None if the input ends."""
    if sys.platform != "win32":
        import termios

        with suppress(termios.error):
            termios.tcflush(sys.stdin, termios.TCIFLUSH)  # keys pressed before the question do not answer it
    echo(f"{who} wants to write with {one_line(call.label)}:", err=True)
    echo(json.dumps(call.args, ensure_ascii=False, indent=2), err=True)
    if warning:
        echo(f"Before this, {one_line(warning)}.", err=True)
    while True:
        echo("Allow it? [y]es, [n]o, [a]lways for this tool in this run: ", err=True, end="")
        if not (line := await read_line()):
            echo(err=True)
            return None
        for answer in "yes", "no", "always":
            if line.strip().lower() in (answer, answer[0]):
                return answer


async def read_line() -> str:
    """Read stdin on a daemon thread, so that other cases go on and a signal can end the run meanwhile."""
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[bytes]()

    def read() -> None:
        line = b""
        with suppress(OSError):
            line = io.FileIO(0, closefd=False).readline()  # unbuffered, so it takes no more than the line
        with suppress(RuntimeError):  # the run has ended
            loop.call_soon_threadsafe(lines.put_nowait, line)

    threading.Thread(target=read, daemon=True).start()
    return (await lines.get()).decode("utf-8", "replace")
