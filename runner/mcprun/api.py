"""The Python API: load a job, run it, read runs. Import these names from `mcprun` itself."""

import asyncio
import logging
import os
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING

from mcprun import cluster
from mcprun.events import Answer, Call, Ended, Event, Usage
from mcprun.job import load
from mcprun.job.errors import JobError
from mcprun.job.plan import Case, Job
from mcprun.job.source import Overrides
from mcprun.store.database import StoreError, default_home
from mcprun.store.locks import Busy
from mcprun.store.reader import NotFound, Reader, open_reader
from mcprun.store.rows import StoredCase, StoredRun
from mcprun.views.holds import holds

if TYPE_CHECKING:
    from mcprun.batch.runner import Runner

__all__ = [
    "Busy",
    "Job",
    "JobError",
    "NotFound",
    "Run",
    "StoreError",
    "approve",
    "get_run",
    "list_runs",
    "load_job",
    "resume",
    "run",
]

Home = str | os.PathLike[str] | None

log = logging.getLogger("mcprun")


@dataclass(frozen=True, slots=True)
class Run(StoredRun):
    """A stored run. Its cases and their traces are read when they are asked for."""

    usage: Usage
    home: Path = field(repr=False)

    def cases(self) -> Iterator[StoredCase]:
        with open_reader(self.home) as reader:
            yield from reader.cases(self.id)

    def case(self, id: str) -> StoredCase:
        with open_reader(self.home) as reader:
            return reader.case(self.id, id)

    def waiting(self) -> list[dict[str, object]]:
        """The writes that need a person."""
        with open_reader(self.home) as reader:
            return [hold.facts() for hold in holds(reader, self.id)]

    def events(self, case: str) -> list[Event]:
        with open_reader(self.home) as reader:
            return reader.events(self.id, reader.case(self.id, case).id)


def load_job(
    path: str | os.PathLike[str],
    *,
    model: str | None = None,
    vars: Mapping[str, object] | None = None,
    period: str | None = None,
    tasks: Iterable[str] = (),
    limit: int | None = None,
    concurrency: int | None = None,
    temporal: str | None = None,
) -> Job:
    """Read and check a job. Each keyword is the command's option of that name. Raises `JobError`."""
    for name, number in ("limit", limit), ("concurrency", concurrency):
        if number is not None and number < 1:
            raise JobError(name, "it must be at least 1")
    site = cluster.address(temporal)
    job = load.load_job(
        Path(path).absolute(),
        Overrides(model, vars or {}, period, _several(tasks), limit, concurrency, site=site),
    )
    load.refuse_unknown_vars(vars or {}, [job])
    return job


async def run(
    job: Job,
    *,
    home: Home = None,
    report: Home = None,
    fresh: bool = False,
    moved_from: Home = None,
    notify: bool = True,
) -> Run:
    """Run a job as the command does with no terminal. A failed run is returned, not raised.

    If this is cancelled, the run is stopped and stored as a signal would leave it.
    """
    from mcprun.models.prices import check_prices

    check_prices(job)
    if report:
        job.protect(Path(report), "report")
    old = Path(moved_from) if moved_from else None
    return await _with_runner(
        lambda runner: runner.start(job, fresh=fresh, moved_from=old), home, notify, report
    )


async def resume(name: str = "last", *, errors: bool = False, home: Home = None, notify: bool = True) -> Run:
    """Go on with a run. Raises `NotFound`, `JobError`, or `Busy` while its job is running."""
    id = _to_resume(name, home)
    return await _with_runner(lambda runner: runner.resume(id, errors=errors), home, notify)


async def approve(
    name: str, answer: Answer, cases: Iterable[str] = (), *, home: Home = None, notify: bool = True
) -> Run:
    """Decide the writes that wait in these cases, or in all, and go on. Raises as `resume` does."""
    from mcprun.batch.decisions import Decision

    id, decision = _to_resume(name, home), Decision(answer, _several(cases))
    return await _with_runner(lambda runner: runner.resume(id, decision=decision), home, notify)


async def _with_runner(
    work: Callable[["Runner"], Awaitable[str | None]], home: Home, notify: bool, report: Home = None
) -> Run:
    from mcprun.batch.host import Host, Stop
    from mcprun.batch.runner import open_runner

    host = Host(
        _home(home),
        _Logged(),
        Stop(),
        Path(report).absolute() if report else None,
        notify=notify,
        elsewhere=cluster.site,
    )

    async def whole() -> str | None:
        async with open_runner(host) as runner:
            return await work(runner)

    running = asyncio.ensure_future(whole())
    try:
        id = await asyncio.shield(running)
    except asyncio.CancelledError:
        host.stop.ask()
        await running
        raise
    assert id  # only a job with a tick may get no run
    return get_run(id, home=host.home)


def get_run(name: str = "last", *, home: Home = None) -> Run:
    """A run by its id, the start of its id, or `last`. Raises `NotFound`."""
    with open_reader(_home(home)) as reader:
        return _run(reader, reader.run(name), _home(home))


def list_runs(limit: int = 20, *, home: Home = None) -> list[Run]:
    """The newest first."""
    with open_reader(_home(home)) as reader:
        return [_run(reader, stored, _home(home)) for stored in reader.runs(limit)]


def _to_resume(name: str, home: Home) -> str:
    with open_reader(_home(home)) as reader:
        return reader.to_resume(name).id


def _several(names: Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def _home(given: Home) -> Path:
    return Path(given).absolute() if given else default_home()


def _run(reader: Reader, stored: StoredRun, home: Path) -> Run:
    columns = {column.name: getattr(stored, column.name) for column in fields(stored)}
    return Run(**columns, usage=reader.usage(stored.id), home=home)


class _Logged:
    """The `Watcher` of a run that nobody watches."""

    def note(self, job: Job, text: str) -> None:
        log.warning("%s: %s", job.name, text)

    def began(self, job: Job, run: str, cases: int) -> None:
        log.info("%s: run %s", job.name, run)

    def counted(self, job: Job, more: int) -> None:
        log.info("%s: %d more cases", job.name, more)

    def happened(self, job: Job, case: Case, event: Event) -> None:
        log.debug("%s: %s: %s", job.name, case.id, event)

    def ended(self, job: Job, case: Case, ending: Ended, seconds: float) -> None:
        log.info("%s: %s: %s", job.name, case.id, ending.status)

    async def consent(self, job: Job, case: Case, call: Call) -> None:
        return None
