"""The Python API: load a job, run it, read runs. Import these names from `mcprun` itself."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING

from mcprun import cluster
from mcprun.errors import JobError
from mcprun.events import ApprovalAnswer, Event, Usage
from mcprun.job import load
from mcprun.job.plan import Job, Overrides
from mcprun.store.database import default_home
from mcprun.store.pending_writes import pending_writes
from mcprun.store.reader import Reader, open_reader
from mcprun.store.records import StoredCase, StoredRun

if TYPE_CHECKING:
    from mcprun.engine.runner import Runner

Home = str | os.PathLike[str] | None


@dataclass(frozen=True, slots=True, kw_only=True)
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
            return [write.as_data() for write in pending_writes(reader, self.id)]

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
    address = cluster.parse_address(temporal)
    job = load.load_job(
        Path(path).absolute(),
        Overrides(model, vars or {}, period, _as_tuple(tasks), limit, concurrency, temporal=address),
    )
    load.check_var_names(vars or {}, [job])
    return job


async def run(
    job: Job,
    *,
    home: Home = None,
    report: Home = None,
    fresh: bool = False,
    reuse: str | None = None,
    redo: Iterable[str] = (),
    moved_from: Home = None,
    notify: bool = True,
) -> Run:
    """Run a job as the command does with no terminal. A failed run is returned, not raised.

    If this is cancelled, the run is stopped and stored as a signal would leave it.
    """
    from mcprun.engine.reruns import Rerun

    rerun = Rerun(fresh, reuse, _as_tuple(redo))
    if report:
        job.protect(Path(report), "report")
    old = Path(moved_from) if moved_from else None
    return await _with_runner(lambda runner: runner.start(job, rerun, moved_from=old), home, notify, report)


async def resume(name: str = "last", *, errors: bool = False, home: Home = None, notify: bool = True) -> Run:
    """Go on with a run. Raises `NotFound`, `JobError`, or `Busy` while its job is running."""
    from mcprun.engine.resume import Reopen

    id = _to_resume(name, home)
    return await _with_runner(lambda runner: runner.resume(id, which=Reopen(errors)), home, notify)


async def approve(
    name: str,
    answer: ApprovalAnswer,
    cases: Iterable[str] = (),
    *,
    by: str | None = None,
    note: str | None = None,
    home: Home = None,
    notify: bool = True,
) -> Run:
    """Decide the writes that wait in these cases, or in all, and go on. Raises as `resume` does."""
    from mcprun.engine.approvals import Approval
    from mcprun.engine.resume import Reopen

    id, approval = _to_resume(name, home), Approval(answer, _as_tuple(cases), by, note)
    return await _with_runner(lambda runner: runner.resume(id, which=Reopen(approval=approval)), home, notify)


async def _with_runner(
    work: Callable[["Runner"], Awaitable[str | None]], home: Home, notify: bool, report: Home = None
) -> Run:
    from mcprun.engine.context import RunOptions
    from mcprun.engine.runner import run_all

    path = Path(report).absolute() if report else None
    options = RunOptions(_home(home), report=path, notify=notify, temporal_executor=cluster.temporal_executor)
    running = asyncio.ensure_future(run_all(options, lambda runner: [work(runner)]))
    try:
        (id,) = await asyncio.shield(running)
    except asyncio.CancelledError:
        options.stop.request()
        await running
        raise
    assert id  # only a job with a tick may get no run
    return get_run(id, home=options.home)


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


def _as_tuple(names: Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def _home(given: Home) -> Path:
    return Path(given).absolute() if given else default_home()


def _run(reader: Reader, stored: StoredRun, home: Path) -> Run:
    columns = {column.name: getattr(stored, column.name) for column in fields(stored)}
    return Run(**columns, usage=reader.usage(stored.id), home=home)
