"""The Python API: load a job, run it, test it, read runs. Import these names from `mcprun` itself."""

import asyncio
import logging
import os
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from mcprun import cluster
from mcprun.errors import JobError
from mcprun.events import ApprovalAnswer, Event, Usage
from mcprun.job import load
from mcprun.job.plan import BASE_VARIANT, Job, Overrides
from mcprun.regress import PROOF_ROWS, PROPOSALS, RANGES, results
from mcprun.store.database import default_home
from mcprun.store.pending_writes import pending_writes
from mcprun.store.reader import Reader, open_reader
from mcprun.store.records import StoredCase, StoredRun

if TYPE_CHECKING:
    from mcprun.engine.context import RunContext
    from mcprun.engine.runner import Runner

OptionalPath = str | os.PathLike[str] | None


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


@dataclass(frozen=True, slots=True, kw_only=True)
class TestRun(Run):
    """A run of `test`. It has passed only if its status is `ok`."""

    __test__ = False  # or pytest would collect it from a module that imports it

    variants: dict[str, results.VariantScore]
    comparisons: dict[str, results.BaselineComparison]  # by variant
    ranking: list[str]  # the best first
    unchanged: bool  # `if_changed` found nothing to run


@dataclass(frozen=True, slots=True, kw_only=True)
class TuneRun(Run):
    """A run of `tune`."""

    describe: str | None  # YAML for the job, if the held-out rows confirm a gain
    unconfirmed: str | None  # the same, if only the training rows gained
    p_value: float | None
    held_out: list[str]
    variants: dict[str, results.VariantScore]
    summary: list[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class OptimizeRun(Run):
    """A run of `optimize`."""

    tasks: dict[str, results.TaskOptimization]
    yaml: str | None  # the proved changes
    written: str | None  # the path of the changed job


class JobOptions(TypedDict, total=False):
    """The keywords of `load_job` that `test`, `tune` and `optimize` take too."""

    model: str | None
    vars: Mapping[str, object] | None
    period: str | None
    tasks: Iterable[str]
    concurrency: int | None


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
    overrides = _overrides(limit, model=model, vars=vars, period=period, tasks=tasks, concurrency=concurrency)
    job = load.load_job(Path(path).absolute(), replace(overrides, temporal=cluster.parse_address(temporal)))
    load.check_var_names(vars or {}, [job])
    return job


async def run(
    job: Job,
    *,
    home: OptionalPath = None,
    report: OptionalPath = None,
    fresh: bool = False,
    reuse: str | None = None,
    redo: Iterable[str] = (),
    moved_from: OptionalPath = None,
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


async def resume(
    name: str = "last", *, errors: bool = False, home: OptionalPath = None, notify: bool = True
) -> Run:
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
    home: OptionalPath = None,
    notify: bool = True,
) -> Run:
    """Decide the writes that wait in these cases, or in all, and go on. Raises as `resume` does."""
    from mcprun.engine.approvals import Approval
    from mcprun.engine.resume import Reopen

    id, approval = _to_resume(name, home), Approval(answer, _as_tuple(cases), by, note)
    return await _with_runner(lambda runner: runner.resume(id, which=Reopen(approval=approval)), home, notify)


async def test(
    path: str | os.PathLike[str],
    *,
    baseline: str | os.PathLike[str] | None = None,
    variants: Iterable[str] = (),
    repeat: int | None = None,
    save_baseline: OptionalPath = None,
    if_changed: bool = False,
    seed: int = 0,
    limit: int | None = None,
    home: OptionalPath = None,
    report: OptionalPath = None,
    **options: Unpack[JobOptions],
) -> TestRun:
    """Compare a job or its variants with a baseline. A regression is returned, not raised."""
    from mcprun.regress.suites import load_suite
    from mcprun.regress.testing import load_if_changed, run_test

    _check_ranges(repeat=repeat)
    source = Path(path).absolute(), _overrides(limit, **options), _home(home)
    given: dict[str, Any] = {
        "baseline": os.fspath(baseline) if baseline else None,
        "variants": _as_tuple(variants),
        "repeat": repeat,
        "seed": seed,
        "save_to": _absolute(save_baseline),
    }
    if if_changed:
        suite = await load_if_changed(*source, logging.getLogger("mcprun").info, **given)
    else:
        suite = load_suite(*source, **given)
    stored, found = await _experiment(suite.job, "test", partial(run_test, suite), home, report)
    return TestRun(**stored, **results.fields_of_test(found))


test.__test__ = False  # type: ignore[attr-defined]


async def tune(
    path: str | os.PathLike[str],
    *,
    variant: str = BASE_VARIANT,
    proposer: str | None = None,
    proposals: int = PROPOSALS,
    repeat: int | None = None,
    seed: int = 0,
    limit: int | None = None,
    home: OptionalPath = None,
    report: OptionalPath = None,
    **options: Unpack[JobOptions],
) -> TuneRun:
    """Search for better tool descriptions. The job's file is left as it is."""
    from mcprun.regress.tuning import load_tuning, run_tuning

    _check_ranges(repeat=repeat, proposals=proposals)
    overrides, search = _overrides(limit, **options), {"repeat": repeat, "proposals": proposals, "seed": seed}
    plan = load_tuning(Path(path).absolute(), overrides, variant, proposer, **search)
    stored, found = await _experiment(plan.job, "tune", partial(run_tuning, plan), home, report)
    return TuneRun(**stored, **results.fields_of_tuning(found))


async def optimize(
    path: str | os.PathLike[str],
    *,
    output: OptionalPath = None,
    rows: int = PROOF_ROWS,
    home: OptionalPath = None,
    report: OptionalPath = None,
    **options: Unpack[JobOptions],
) -> OptimizeRun:
    """Find changes that make a job cheaper, from its last run, and prove them on other rows."""
    from mcprun.regress.optimizing import load_optimization, run_optimization

    _check_ranges(rows=rows)
    source = Path(path).absolute(), _overrides(None, **options), _home(home)
    plan = load_optimization(*source, rows=rows, destination=_absolute(output))
    stored, found = await _experiment(plan.job, "optimize", partial(run_optimization, plan), home, report)
    return OptimizeRun(**stored, **results.fields_of_optimization(found))


async def _experiment(
    job: Job,
    kind: str,
    work: Callable[["RunContext"], Awaitable[None]],
    home: OptionalPath,
    report: OptionalPath,
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Run a test, tuning or optimization. Returns the fields of its `Run`, and its findings."""
    if report:
        job.protect(Path(report), "report")
    ran = await _with_runner(lambda runner: runner.run_adhoc(job, kind, work), home, False, report)
    with open_reader(ran.home) as reader:
        return _columns(ran), reader.findings(ran.id)


def _overrides(limit: int | None, **options: Unpack[JobOptions]) -> Overrides:
    _check_ranges(limit=limit, concurrency=options.get("concurrency"))
    for name in sorted(options.keys() - JobOptions.__optional_keys__):
        raise TypeError(f"unexpected keyword argument {name!r}")
    filled = {"vars": options.get("vars") or {}, "tasks": _as_tuple(options.get("tasks", ()))}
    given: dict[str, Any] = {**options, **filled}
    return Overrides(limit=limit, **given)


def _check_ranges(**numbers: int | None) -> None:
    for name, number in numbers.items():
        least, most = RANGES.get(name, (1, None))
        if number is not None and not least <= number <= (most or number):
            raise JobError(
                name, f"it must be from {least} to {most}" if most else f"it must be at least {least}"
            )


async def _with_runner(
    work: Callable[["Runner"], Awaitable[str | None]],
    home: OptionalPath,
    notify: bool,
    report: OptionalPath = None,
) -> Run:
    from mcprun.engine.context import RunOptions
    from mcprun.engine.runner import run_all

    path = _absolute(report)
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


def get_run(name: str = "last", *, home: OptionalPath = None) -> Run:
    """A run by its id, the start of its id, or `last`. Raises `NotFound`."""
    with open_reader(_home(home)) as reader:
        return _run(reader, reader.run(name), _home(home))


def list_runs(limit: int = 20, *, home: OptionalPath = None) -> list[Run]:
    """The latest runs of all jobs. The newest comes first."""
    with open_reader(_home(home)) as reader:
        return [_run(reader, stored, _home(home)) for stored in reader.runs(limit)]


def _to_resume(name: str, home: OptionalPath) -> str:
    with open_reader(_home(home)) as reader:
        return reader.to_resume(name).id


def _as_tuple(names: Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def _absolute(given: OptionalPath) -> Path | None:
    return Path(given).absolute() if given else None


def _home(given: OptionalPath) -> Path:
    return _absolute(given) or default_home()


def _run(reader: Reader, stored: StoredRun, home: Path) -> Run:
    return Run(**_columns(stored), usage=reader.usage(stored.id), home=home)


def _columns(stored: StoredRun) -> dict[str, Any]:
    return {column.name: getattr(stored, column.name) for column in fields(stored)}
