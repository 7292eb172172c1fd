"""What a command makes of a job's earlier runs: it resumes one, adopts their cases, or starts anew."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from itertools import islice

from mcprun.engine.adoption import is_named
from mcprun.engine.logs import runs_with_lines
from mcprun.errors import JobError, NotFound, suggestion
from mcprun.job.load import load_frozen, load_job
from mcprun.job.plan import FrozenJob, Job, Overrides
from mcprun.job.settings import JobSettings
from mcprun.store.decisions import decided_runs
from mcprun.store.lineage import Work, open_runs, redone_by, replaced_by, unguarded_tasks, with_sources
from mcprun.store.reader import Reader
from mcprun.store.records import StoredRun
from mcprun.views.summary import local_time

STALE_AFTER = timedelta(hours=1)
_NOTHING_TO_ADOPT = "is a chat or a test, or it never began, so it has no cases to adopt"


@dataclass(frozen=True)
class Rerun:
    """The options --fresh, --reuse and --redo."""

    fresh: bool = False
    reuse: str | None = None
    redo: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.fresh and (self.reuse is not None or self.redo):
            raise JobError("--fresh", "it adopts nothing, so it cannot go with --reuse or --redo")


@dataclass(frozen=True)
class Start:
    """How a command starts its job."""

    job: Job
    resume: StoredRun | None = None  # in place of a new run
    sources: list[str] = field(default_factory=list)  # the runs whose cases a new run may adopt
    abandoned: list[str] = field(default_factory=list)
    note: str | None = None
    is_stale: bool = False  # it finishes old work, where a crontab line may have meant today's


def plan_start(job: Job, rerun: Rerun, reader: Reader) -> Start:
    """Choose how a job starts. Raises `JobError` where the options are wrong, or could repeat writes."""
    work = Work.of_job(job)
    runs = [] if job.overrides.tick else open_runs(reader, work)
    batched = [] if job.overrides.tick else _stopped_with_batches(work, reader)
    if not rerun.fresh and (start := _collect_batches(job, rerun, batched, reader)):
        return start
    if rerun == Rerun() and not job.overrides.tick and (start := _act_on_decisions(job, work, reader)):
        return start
    if rerun.reuse is not None or rerun.redo:
        return _reuse(job, rerun, runs if unguarded_tasks(reader, work, runs) else [], reader)
    logged = [] if job.overrides.tick else runs_with_lines(job, reader, datetime.now(UTC) - STALE_AFTER)
    runs = runs or logged
    if rerun.fresh or not runs:
        left = [run.id for run in batched if reader.unclosed_batches(run.id)]
        note = (
            f"a batch of run {left[0]} goes on, and is billed; to stop it: mcp-run cancel {left[0]}"
            if left
            else None
        )
        return Start(job, abandoned=[run.id for run in (*runs, *batched)], note=note)

    last, frozen = runs[0], _frozen(reader, runs[0])
    must_go_on = bool(logged or unguarded_tasks(reader, work, runs))
    why = f"which has {'logged cases' if runs is logged else 'sent writes'} and did not end ok"
    why += ", rather than starting new work; --fresh starts anew"
    why += "" if job.period else ', and "period" in the job makes each day or month new work'
    is_just_stopped = last.stopped_by and not _is_old(last, frozen)
    if _is_same_command(job, frozen) and last.unfinished and (must_go_on or is_just_stopped):
        return _resuming(job, last, frozen, why)
    if not must_go_on:
        return Start(job)
    note = f"going on from {_run_text(last)}, {why}"
    return replace(_adopting(job, runs, reader), note=note, is_stale=_is_stale(job, last, frozen))


def _act_on_decisions(job: Job, work: Work, reader: Reader) -> Start | None:
    """Resume a run of this command that has been decided in a browser. A new one would ask again."""
    for run in decided_runs(reader, work.job):
        frozen = _frozen(reader, run)
        if work.is_that_of(run, frozen) and _is_same_command(job, frozen) and not reader.is_abandoned(run.id):
            return _resuming(job, run, frozen, "whose writes have been decided; --fresh starts anew")
    return None


def _stopped_with_batches(work: Work, reader: Reader) -> list[StoredRun]:
    """The runs of this work that were stopped after they had submitted a batch. The newest comes first."""
    stopped = (run for run in reader.runs_with_batches(work.job) if run.stopped_by and run.unfinished)
    return [
        run for run in stopped if work.is_that_of(run, _frozen(reader, run)) and not replaced_by(reader, run)
    ]


def _collect_batches(job: Job, rerun: Rerun, stopped: list[StoredRun], reader: Reader) -> Start | None:
    """Resume a run whose replies a new one would pay for again, or else refuse to leave its batch behind."""
    for run in stopped:
        frozen, is_open = _frozen(reader, run), bool(reader.unclosed_batches(run.id))
        is_last = run.id == next(Work.of_job(job).runs(reader)).id
        if _is_same_command(job, frozen) and rerun == Rerun() and (is_open or is_last):
            return _resuming(job, run, frozen, "whose batches are paid for; --fresh starts anew")
        if is_open:
            problem = "its batch has not been collected, and this command differs, so it would pay again"
            fix = f"give `mcp-run resume {run.id}` or `mcp-run cancel {run.id}` first, or add --fresh"
            raise JobError(f"run {run.id}", f"{problem}; {fix}")
    return None


def _is_old(run: StoredRun, frozen: FrozenJob) -> bool:
    return datetime.now(UTC) - min(map(datetime.fromisoformat, (frozen.now, run.started_at))) > STALE_AFTER


def _is_same_command(job: Job, frozen: FrozenJob) -> bool:
    return (frozen.command, frozen.fingerprint) == (job.frozen.command, job.frozen.fingerprint)


def _is_stale(job: Job, run: StoredRun, frozen: FrozenJob) -> bool:
    return _is_old(run, frozen) and not (job.period and run.period)


def _run_text(run: StoredRun) -> str:
    return f"run {run.id} of {local_time(run.started_at)}"


def _resuming(job: Job, run: StoredRun, frozen: FrozenJob, why: str) -> Start:
    """Resume a run with its own frozen job. Only secrets, concurrency and --temporal are the command's."""
    given = Overrides(vars=job.overrides.vars, concurrency=job.concurrency, temporal=job.overrides.temporal)
    note = f"resuming {_run_text(run)}, {why}"
    return Start(load_frozen(frozen, given), run, note=note, is_stale=_is_stale(job, run, frozen))


def _reuse(job: Job, rerun: Rerun, unsettled: list[StoredRun], reader: Reader) -> Start:
    option, work = "--redo" if rerun.reuse is None else "--reuse", Work.of_job(job)
    named = _named_run(job, "last" if rerun.reuse is None else rerun.reuse, option, reader)
    if not work.is_that_of(named, _frozen(reader, named)):
        other = f"the period {named.period}" if named.period != work.period else "other `vars`"
        if rerun.redo:
            raise JobError("--redo", f"run {named.id} was for {other}; give its --period and --var again")
        start = _adopting(job, unsettled, reader) if unsettled else Start(job)
        return replace(start, note=f"nothing is reused from run {named.id}, which was for {other}")
    runs = with_sources(reader, named, ok_settles=False)
    if rerun.reuse in (None, "last"):  # the last run may have had, or got to, only a part of the job
        for run in work.runs(reader):
            has_written = reader.has_written(run.id)
            if has_written or run.status == "ok":
                runs += with_sources(reader, run, ok_settles=False)
                if not run.narrowed and (run.status == "ok" or reader.is_abandoned(run.id) or run.tick):
                    break
    # A run that has gone on from the named one may have sent writes which that one lacks.
    runs += [*unsettled, *(run for run in reader.successors(named.id) if reader.has_written(run.id))]
    if named.status != "ok" and (other_writer := redone_by(reader, named)):
        runs += with_sources(reader, reader.run(other_writer), ok_settles=False)
    _check_redo(job, rerun.redo, runs, reader)
    return _adopting(job, runs, reader)


def _named_run(job: Job, name: str, option: str, reader: Reader) -> StoredRun:
    if name == "last":
        for run, _ in reader.began_runs(job.frozen.job):
            return run
        raise JobError(option, "this job has no earlier run; run it without this option")
    try:
        run = reader.run(name)
    except NotFound as error:
        raise JobError(option, str(error)) from None
    if run.job != job.frozen.job:
        raise JobError(option, f"run {run.id} is of another job, {run.job}")
    if not reader.frozen_job(run.id):
        raise JobError(option, f"run {run.id} {_NOTHING_TO_ADOPT}")
    return run


def _check_redo(job: Job, globs: tuple[str, ...], runs: list[StoredRun], reader: Reader) -> None:
    """Refuse a glob that names nothing, since the run would then redo nothing and succeed."""
    for glob in globs:
        late = (one.case for run in runs for one in reader.cases(run.id) if one.task in job.tasks)
        if not any(is_named([glob], case) for cases in (job.cases, late) for case in cases):
            fix = suggestion(glob, [*job.tasks, *(case.id for case in islice(job.cases, 1000))])
            raise JobError("--redo", f'"{glob}" names no task or case; {fix}')
        named = [one for one in reader.cases(runs[0].id) if is_named([glob], one.case)]
        if named and all(one.status == "skipped" and one.usable for one in named):
            problem = f"{named[0].id} is skipped, as {named[0].reason}"
            raise JobError("--redo", f"{problem}; give --reuse with that run to redo it")


def _adopting(job: Job, runs: list[StoredRun], reader: Reader) -> Start:
    """A new run that may adopt the cases of these. It takes the first one's `now`, so that prompts match."""
    tasks, frozen = JobSettings(job.stored).tasks, _frozen(reader, runs[0])
    for run in runs:
        had = JobSettings(_frozen(reader, run).spec).tasks
        gone = sorted(set(reader.written_cases(run.id, repeatable=False).values()) - tasks)
        if gone and tasks - had:
            problem = f'its task "{gone[0]}" has sent writes, and the job no longer has that task'
            fix = "if it was renamed, put its id back, or give --fresh to start anew and risk repeats"
            raise JobError(f"run {run.id}", f"{problem}; {fix}")
    overrides = replace(
        job.overrides, now=datetime.fromisoformat(frozen.now), period=job.period and str(job.period)
    )
    return Start(load_job(job.path, overrides), sources=list(dict.fromkeys(run.id for run in runs)))


def _frozen(reader: Reader, run: StoredRun) -> FrozenJob:
    if frozen := reader.frozen_job(run.id):
        return frozen
    raise JobError(f"run {run.id}", f"it {_NOTHING_TO_ADOPT}")
