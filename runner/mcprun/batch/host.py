"""What a run needs from the program that starts it."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from mcprun.batch.site import Site
from mcprun.events import Call, Ended, Event
from mcprun.job.plan import Case, Job
from mcprun.models.protocol import OnText


class Watcher(Protocol):
    """Is told how runs go, and asks a person about writes where there is one."""

    def note(self, job: Job, text: str) -> None: ...

    def began(self, job: Job, run: str, cases: int) -> None:
        """The servers and the model are up, or have failed to come up."""

    def counted(self, job: Job, more: int) -> None:
        """There are more cases: a task has got its rows from another, or a test takes more samples."""

    def happened(self, job: Job, case: Case, event: Event) -> None: ...

    def ended(self, job: Job, case: Case, ending: Ended, seconds: float) -> None: ...

    async def consent(self, job: Job, case: Case, call: Call) -> bool | None: ...


async def ends_before(task: asyncio.Task[Any], event: asyncio.Event) -> bool:
    """Wait for whichever comes first. The task is left as it is."""
    waiting = asyncio.create_task(event.wait())
    try:
        await asyncio.wait([task, waiting], return_when=asyncio.FIRST_COMPLETED)
    finally:
        waiting.cancel()
    return task.done()


@dataclass
class Stop:
    """Asked once, runs start no new case and give the others a moment. Asked again, they stop at once."""

    asked: asyncio.Event = field(default_factory=asyncio.Event)
    forced: asyncio.Event = field(default_factory=asyncio.Event)

    def ask(self) -> None:
        (self.forced if self.asked.is_set() else self.asked).set()


@dataclass(frozen=True)
class Host:
    home: Path
    watcher: Watcher
    stop: Stop
    report: Path | None = None  # in place of the one under `home`
    show_downloads: bool = False
    notify: bool = True
    elsewhere: Callable[[str], Site] | None = None  # for a job that names a site
    on_text: OnText = None  # is given each answer as it is written
