"""What a run is given by the program that starts it, and what its cases share."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mcprun.engine.adoption import EarlierRuns
from mcprun.engine.budget import Budget
from mcprun.engine.executor import Executor
from mcprun.errors import BatchCancelledError, LongOutageError, RunError
from mcprun.events import CaseEnded, CaseStatus, Event, ToolCall
from mcprun.job.plan import Case, Job
from mcprun.models.client import ModelRegistry, OnText
from mcprun.store.reader import Reader
from mcprun.store.recorder import RunRecorder
from mcprun.store.records import StoredCase, Trial

log = logging.getLogger("mcprun")


class RunObserver:
    """Follows the progress of runs. This one only logs; the command's prints, and asks about writes."""

    def say(self, text: str) -> None:
        log.warning("%s", text)

    def note(self, job: Job, text: str) -> None:
        log.warning("%s: %s", job.name, text)

    def run_started(self, job: Job, run: str, cases: int) -> None:
        log.info("%s: run %s", job.name, run)

    def cases_added(self, job: Job, more: int) -> None:
        log.info("%s: %d more cases", job.name, more)

    def event_recorded(self, job: Job, case: Case, event: Event) -> None:
        log.debug("%s: %s: %s", job.name, case.id, event)

    def case_ended(self, job: Job, case: Case, ending: CaseEnded, seconds: float) -> None:
        log.info("%s: %s: %s", job.name, case.id, ending.status)

    async def ask_approval(self, job: Job, case: Case, call: ToolCall, warning: str) -> bool | None:
        """Whether a person allows this write, or None if there is nobody to ask."""


@dataclass
class StopSignal:
    """Stops runs: gracefully at the first request, and at once at the second."""

    requested: asyncio.Event = field(default_factory=asyncio.Event)
    forced: asyncio.Event = field(default_factory=asyncio.Event)

    def request(self) -> None:
        (self.forced if self.requested.is_set() else self.requested).set()


async def finishes_before(task: asyncio.Task[Any], event: asyncio.Event) -> bool:
    """Wait for the task or the event, and say whether the task is done. It is not cancelled."""
    waiting = asyncio.create_task(event.wait())
    try:
        await asyncio.wait([task, waiting], return_when=asyncio.FIRST_COMPLETED)
    finally:
        waiting.cancel()
    return task.done()


@dataclass(frozen=True)
class RunOptions:
    """How the command or the Python API wants its runs to be run."""

    home: Path
    observer: RunObserver = field(default_factory=RunObserver)
    stop: StopSignal = field(default_factory=StopSignal)
    report: Path | None = None  # in place of the one under `home`
    show_downloads: bool = False
    notify: bool = True
    notify_ok: bool = True  # also of a run that needs no attention
    attended: bool = False  # somebody is at a terminal
    temporal_executor: "Callable[[RunContext], Executor] | None" = None
    on_text: OnText = None  # is given each answer as it is written


@dataclass(frozen=True, kw_only=True)
class RunContext(RunOptions):
    """What the cases of one run share. Each trial of a test has a copy, with its own `job` and `trial`."""

    job: Job
    models: ModelRegistry
    recorder: RunRecorder
    reader: Reader
    budget: Budget
    slots: asyncio.Semaphore  # one for each case that may run at once
    resumed: bool  # its cases may have events already
    after_outage: bool = False  # it is resumed after an outage stopped it
    cancelling: bool = False  # it is resumed only to cancel its batches
    earlier: EarlierRuns | None = None  # those whose cases it may adopt
    warning: str | None = None  # somebody must hear of this, even if the run ends `ok`
    trial: Trial = field(default_factory=Trial)
    notes: list[str] = field(default_factory=list)
    errors: list[RunError] = field(default_factory=list)  # after the first, no case starts

    @property
    def stopping(self) -> bool:
        """Whether the cases that are running must stop after their current step."""
        return self.stop.requested.is_set() or self.budget.exhausted is not None

    @property
    def fault(self) -> RunError | None:
        """The first error that fails the run. A long outage or a cancelled batch only interrupts it."""
        faults = (one for one in self.errors if not isinstance(one, LongOutageError | BatchCancelledError))
        return next(faults, None)

    @property
    def stop_cause(self) -> str | None:
        """Why no more cases may start, if that is so, as `runs.stopped_by` stores it."""
        if self.errors:
            is_cancelled = any(isinstance(error, BatchCancelledError) for error in self.errors)
            return "fault" if self.fault else "cancel" if is_cancelled else "outage"
        return "signal" if self.stop.requested.is_set() else "budget" if self.budget.exhausted else None

    @property
    def stop_reason(self) -> str | None:
        """Why no more cases may start, in words. A signal needs none."""
        if self.errors:
            return str(self.fault or self.errors[0])
        return None if self.stop.requested.is_set() else self.budget.exhausted

    def say(self, text: str) -> None:
        self.observer.note(self.job, text)

    def note(self, text: str) -> None:
        """Say it, and keep it for the report, since under cron nobody may be listening."""
        self.say(text)
        self.notes.append(self.job.redactor.text(text))

    def cases(self, task: str | None = None, status: CaseStatus | None = None) -> Iterator[StoredCase]:
        return self.reader.cases(self.recorder.id, trial=self.trial, task=task, status=status)

    async def add_cases(self, cases: Iterable[Case], first_row: int = 0) -> None:
        await self.recorder.add_cases(cases, list(self.job.tasks), self.trial, first_row)
