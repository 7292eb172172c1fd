"""The end of a run: its report, its notices, and then its row."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from mcprun.batch.host import Host, ends_before
from mcprun.batch.reports import write_index, write_report
from mcprun.job.notify.plan import Notice
from mcprun.job.paths import readable
from mcprun.job.plan import Job, Task
from mcprun.job.templating.templates import Scope
from mcprun.notices.sending import notify
from mcprun.secrets import Redactor
from mcprun.store.database import now, reports_folder
from mcprun.store.reader import open_reader
from mcprun.store.recording import Recording
from mcprun.store.rows import StoredRun


@dataclass(frozen=True, slots=True)
class Audience:
    """Who hears of a run, and what their templates may see."""

    notices: Sequence[Notice]
    redactor: Redactor
    scope: Scope = field(default_factory=dict)
    tasks: Mapping[str, Task] = field(default_factory=dict)

    @classmethod
    def of(cls, job: Job) -> Self:
        return cls(job.notify, job.redactor, job.scope, job.tasks)

    async def tell(self, run: StoredRun, host: Host) -> list[str]:
        """Returns what could not be delivered. A second signal does not wait for it."""
        if not (self.notices and host.notify):
            return []
        sending = asyncio.create_task(
            notify(self.notices, run, host.home, self.redactor, self.scope, self.tasks)
        )
        if await ends_before(sending, host.stop.forced):
            return sending.result()
        sending.cancel()
        return ["the run was stopped before its notices were sent"]


async def close(run: StoredRun, recording: Recording, audience: Audience, host: Host) -> None:
    """The row comes last, so that a run which is killed before the rest is done counts as unfinished."""
    run = replace(run, ended_at=now())
    path = _report_path(run, host)
    run = await _with_report(run, path, host.home)
    if problems := await audience.tell(run, host):
        run = _spoilt(run, *problems)
        run = await _with_report(run, path, host.home) if run.report else run
    await recording.store(run)
    await asyncio.to_thread(write_index, host.home)


def _report_path(run: StoredRun, host: Host) -> Path:
    """Neither a skipped run nor a resumed one may put its page in place of another run's."""
    if host.report and run.status != "skipped":
        return host.report
    if run.report:
        with open_reader(host.home) as reader:
            if not reader.later_writer(run, run.report):
                return Path(run.report)
    return reports_folder(host.home) / f"{run.id}.html"


async def _with_report(run: StoredRun, path: Path, home: Path) -> StoredRun:
    try:
        await asyncio.to_thread(write_report, home, run := replace(run, report=readable(path)), path)
    except Exception as error:  # the run must not be left claiming a report that it does not have
        return _spoilt(replace(run, report=None), f"the report could not be written: {error}")
    return run


def _spoilt(run: StoredRun, *problems: str) -> StoredRun:
    reason = "; ".join(filter(None, (run.reason, *problems)))
    if run.status == "skipped":
        return replace(run, reason=reason, exit_code=run.exit_code or 1)
    return replace(run, reason=reason, status="failed", exit_code=2 if run.exit_code == 2 else 1)
