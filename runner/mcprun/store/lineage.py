"""Which earlier runs a command must go on from, so that it repeats none of their writes."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Self

from mcprun.job.matching import match_cases
from mcprun.job.plan import FrozenJob, Job
from mcprun.job.settings import JobSettings
from mcprun.parsing.values import from_json
from mcprun.store.reader import Reader
from mcprun.store.records import StoredRun


@dataclass(frozen=True)
class Work:
    """What a run is for: its job, its period, and the variables that come from outside the job's file.

    A value that is only edited in the file does not make new work, just as an edited prompt does not.
    Nor does a period or a variable that only one of two runs has, unless --var gives it.
    """

    job: str
    period: str | None
    vars: dict[str, Any]
    options: Collection[str]  # the names of those that --var sets
    environment_vars: Collection[str]  # and of those that the environment does
    once_tasks: Collection[str]

    @classmethod
    def of_job(cls, job: Job) -> Self:
        settings, period = JobSettings(job.stored), job.period and str(job.period)
        return cls(
            job.frozen.job,
            period,
            settings.vars,
            job.overrides.vars,
            job.environment_vars,
            settings.once_tasks,
        )

    @classmethod
    def of_run(cls, run: StoredRun, frozen: FrozenJob) -> Self:
        settings = JobSettings(frozen.spec)
        return cls(
            run.job,
            run.period,
            settings.vars,
            from_json(frozen.command)["vars"],
            settings.vars,
            settings.once_tasks,
        )

    def is_that_of(self, run: StoredRun, frozen: FrozenJob) -> bool:
        if run.period and self.period and run.period != self.period:
            return False
        options = from_json(frozen.command)["vars"]
        theirs = JobSettings(frozen.spec).vars if options or self.options or self.environment_vars else {}
        return all(
            self.vars.get(name) == theirs.get(name) for name in self.distinguishing_vars(options, theirs)
        )

    def distinguishing_vars(self, options: Iterable[str], names: Iterable[str]) -> set[str]:
        """The variables that tell this work from a run's, given its --var options and all its variables."""
        return {*self.options, *options} | set(names).intersection(self.environment_vars)

    def runs(self, reader: Reader) -> Iterator[StoredRun]:
        """The runs of this work. The newest comes first."""
        return (run for run, frozen in reader.began_runs(self.job) if self.is_that_of(run, frozen))


def open_runs(reader: Reader, work: Work) -> list[StoredRun]:
    """The last run of this work that holds writes, with its sources, unless all of that has ended `ok`."""
    for run in work.runs(reader) if reader.may_go_on(work.job, work.period) else ():
        runs = with_sources(reader, run)
        if reader.is_abandoned(run.id) or all(one.status == "ok" for one in runs):
            break
        if any(reader.has_written(one.id) for one in runs):
            return runs
        if run.tick:
            break
        # A run with no writes may stand before one that has been resumed, and has written, since.
    return []


def with_sources(reader: Reader, run: StoredRun, *, ok_settles: bool = True) -> list[StoredRun]:
    """A run, and those of its sources that hold something which it has not taken over.

    With `ok_settles`, a run that has ended `ok` is done with the cases that it went without.
    """

    def is_covered(source: StoredRun) -> bool:
        if run.narrowed and selection(reader.frozen_job(run.id)) != selection(reader.frozen_job(source.id)):
            return False
        if ok_settles and run.status == "ok":
            return True
        return reader.written_cases(source.id).keys() <= reader.adopted_cases(run.id, source.id)

    return [run, *(source for source in reader.sources(run.id) if not is_covered(source))]


def replaced_by(reader: Reader, run: StoredRun) -> str | None:
    """The run that has adopted this one's work, or redone it after a stop. This one can then not go on."""
    return reader.adopted_by(run.id) or (
        redone_by(reader, run) if run.stopped_by and run.unfinished else None
    )


def redone_by(reader: Reader, run: StoredRun) -> str | None:
    """Another run of the same work that has since sent writes for some of this one's rows."""
    return next(runs_that_redid(reader, run), None)


def runs_that_redid(reader: Reader, run: StoredRun) -> Iterator[str]:
    frozen = reader.frozen_job(run.id)
    for other in reader.writers_since(run) if frozen else ():
        later, theirs = max(run, other, key=lambda one: one.started_at), reader.frozen_job(other.id)
        if later.tick or not (frozen and theirs):
            continue
        work = Work.of_run(run, frozen)
        for task in unguarded_tasks(reader, work, [other]) if work.is_that_of(other, theirs) else ():
            written = reader.written_cases(other.id, repeatable=False)
            has_no_rows = any(case.key is None for case in reader.cases(run.id, task=task))  # or not yet
            if (
                has_no_rows
                or written.keys() & matching_cases(reader, task, run.id, other.id, written).values()
            ):
                yield other.id
                break


def matching_cases(
    reader: Reader, task: str, run: str, source: str, written: Collection[str]
) -> dict[str, str]:
    """For each case of a task in one run, the id of its counterpart in another."""
    new, old = ((one.case for one in reader.cases(id, task=task)) for id in (run, source))
    keyed = task in keyed_tasks(reader, run), task in keyed_tasks(reader, source)
    return match_cases(new, old, written, keyed=keyed)


def keyed_tasks(reader: Reader, run: str) -> set[str]:
    """The tasks that had a `key` in this run."""
    if not (frozen := reader.frozen_job(run)):
        return set()
    settings = JobSettings(frozen.spec)
    return {task for task in settings.tasks if settings.task(task).get("key") is not None}


def unguarded_tasks(reader: Reader, work: Work, runs: list[StoredRun]) -> set[str]:
    """The tasks with a write that a new run would repeat: it is not repeatable, nor guarded by `once`."""
    found: set[str] = set()
    for run in runs:
        if frozen := reader.frozen_job(run.id):
            guarded = JobSettings(frozen.spec).once_tasks.intersection(work.once_tasks)
            found |= set(reader.written_cases(run.id, repeatable=False).values()) - guarded
    return found


def guards_writes(reader: Reader, run: StoredRun) -> bool:
    """Whether the next run of some work would go on from this one."""
    last = next(iter(reader.successors(run.id)), run)
    if not (frozen := reader.frozen_job(last.id)) or (last.status == "ok" and not last.narrowed):
        return False
    runs = open_runs(reader, work := Work.of_run(last, frozen))
    return run.id in {one.id for one in runs} and bool(unguarded_tasks(reader, work, runs))


def selection(frozen: FrozenJob | None) -> tuple[list[str], int | None] | None:
    """A run's --task and --limit."""
    return (from_json(frozen.command)["tasks"], frozen.row_limit) if frozen else None
