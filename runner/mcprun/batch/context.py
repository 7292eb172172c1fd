"""What the cases of one run share."""

import asyncio
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from mcprun.batch.budget import Budget
from mcprun.batch.host import Host
from mcprun.batch.site import Site
from mcprun.job.plan import Case, Job
from mcprun.models.sources import ModelSources
from mcprun.store.reader import Reader
from mcprun.store.recording import Recording

# Each task has its own range of positions, since its rows may come only later. So has each trial.
TASK_STRIDE = 10**8
TRIAL_STRIDE = 10**13


@dataclass(frozen=True, slots=True)
class Trial:
    """One pass through a job. A run has one, and `test` and `tune` have many."""

    number: int = 0
    variant: str | None = None
    repeat: int | None = None

    @property
    def positions(self) -> range:
        return range(self.number * TRIAL_STRIDE, (self.number + 1) * TRIAL_STRIDE)

    def positions_of(self, job: Job, task: str) -> range:
        start = self.positions.start + list(job.tasks).index(task) * TASK_STRIDE
        return range(start, start + TASK_STRIDE)

    def placed(self, job: Job, cases: Iterable[Case], first: int = 0) -> Iterator[tuple[int, Case]]:
        for task, some in groupby(cases, lambda case: case.task):
            for position, case in enumerate(some, self.positions_of(job, task).start + first):
                yield (
                    position,
                    replace(case, variant=self.variant, repeat=self.repeat) if self.variant else case,
                )


@dataclass(frozen=True, slots=True)
class Context:
    job: Job
    host: Host
    site: Site
    models: ModelSources
    recording: Recording
    reader: Reader
    budget: Budget
    slots: asyncio.Semaphore  # one for each case that may run at once
    resumed: bool  # its cases may have events already
    trial: Trial = Trial()
    notes: dict[str, None] = field(default_factory=dict)

    def note(self, text: str) -> None:
        """Say it, and keep it for the report, since under cron nobody may be listening."""
        self.host.watcher.note(self.job, text)
        self.notes[self.job.redactor.text(text)] = None

    @property
    def stopping(self) -> bool:
        return self.host.stop.asked.is_set() or self.budget.used_up is not None
