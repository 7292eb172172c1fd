"""Progress on stderr: a live display on a terminal, plain lines anywhere else."""

import asyncio
import logging
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from mcprun.cli.output import coloured, one_line, say
from mcprun.cli.question import ask_about, at_terminal
from mcprun.events import Call, Ended, Event
from mcprun.job.plan import Case, Job
from mcprun.views.summary import NEEDS_ATTENTION, tally
from mcprun.views.trace import steps

if TYPE_CHECKING:
    from mcprun.cli.bars import Bars


class Display(logging.Handler):
    """The command's `Watcher`."""

    def __init__(self, *, verbose: bool, named: bool = False, quiet: bool = False, live: bool = True) -> None:
        super().__init__()
        self._named, self._quiet, self.verbose = named, quiet, verbose
        self._counts: defaultdict[Path, Counter[str]] = defaultdict(Counter)
        self._totals: dict[Path, int] = {}
        self._bars: Bars | None = None
        self._at_terminal = at_terminal()
        self._turn = asyncio.Lock()
        self._always: set[tuple[Path, str]] = set()
        self._kept_back: list[str] | None = None  # lines that wait while a question is on the screen
        if live and sys.stderr and sys.stderr.isatty() and not quiet:
            from mcprun.cli import bars

            self._bars = bars.Bars()

    def line(self, text: str) -> None:
        if self._quiet:
            return
        if self._kept_back is not None:
            self._kept_back.append(text)
        elif self._bars:
            self._bars.print(text)
        else:
            say(text, err=True)

    def emit(self, record: logging.LogRecord) -> None:
        self.line(one_line(record.getMessage()))

    def close(self) -> None:
        if self._bars:
            self._bars.hide()
        super().close()

    def note(self, job: Job, text: str) -> None:
        self.line(self._prefix(job) + one_line(f"note: {text}"))

    def began(self, job: Job, run: str, cases: int) -> None:
        self._totals[job.path] = cases
        period = f" for {job.period}" if job.period else ""
        count = f", {cases:,} case{'' if cases == 1 else 's'}" if cases else ""
        self.line(one_line(f"{job.name}{period}: run {run}{count}"))
        if self._bars:
            self._bars.add(job.path, one_line(job.name), cases)
            if self._kept_back is None:
                self._bars.show()

    def counted(self, job: Job, more: int) -> None:
        self._totals[job.path] += more
        if self._bars:
            self._bars.resize(job.path, self._totals[job.path])

    def happened(self, job: Job, case: Case, event: Event) -> None:
        if self.verbose and not isinstance(event, Ended):
            for step in steps([event]):
                text = " · ".join(filter(None, (step.title, step.note[:300], step.body[:200])))
                self.line(self._prefix(job) + one_line(f"{case.id}: {text}"))

    def ended(self, job: Job, case: Case, ending: Ended, seconds: float) -> None:
        if self._quiet:
            return
        counts = self._counts[job.path]
        counts[ending.status] += 1
        if self._bars:
            self._bars.update(job.path, counts.total(), tally(counts))
        news = ending.outage if case.variant else ending.status in NEEDS_ATTENTION  # a test expects failures
        if not self._bars or self.verbose or news:
            about = f"{case.id} ({seconds:.1f}s)" + (f": {ending.reason}" if ending.reason else "")
            place = f"[{counts.total()}/{self._totals[job.path]}]"
            self.line(f"{self._prefix(job)}{place} {coloured(ending.status)} {one_line(about)}")

    async def consent(self, job: Job, case: Case, call: Call) -> bool | None:
        async with self._turn:
            if (job.path, call.label) in self._always:
                return True
            if not self._at_terminal:
                return None
            with self._screen():
                answer = await ask_about(self._prefix(job) + one_line(case.id), call)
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
