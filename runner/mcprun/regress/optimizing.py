"""`mcp-run optimize`: propose a cheaper job from the last run's traces, and prove it on other rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice, zip_longest
from pathlib import Path

from mcprun.engine.context import RunContext
from mcprun.engine.upstream import Upstream
from mcprun.errors import JobError, SourceLocation
from mcprun.job.editing import change_as_yaml, changed_text, check_destination
from mcprun.job.load import check_var_names, load_frozen
from mcprun.job.plan import BASE_VARIANT, Case, Job, Overrides, Task
from mcprun.parsing.files import job_id, read_utf8
from mcprun.parsing.values import from_json
from mcprun.regress import PROOF_ROWS
from mcprun.regress.proof import Proof, Study
from mcprun.regress.suites import load_variants
from mcprun.savings.proposals import MIN_CASES, Proposal, TaskTraces, asked_cases
from mcprun.secrets import REDACTED
from mcprun.store.files import write_atomically
from mcprun.store.job_history import history_name, open_history
from mcprun.store.reader import Reader, open_reader
from mcprun.store.recorder import RunRecorder
from mcprun.store.records import StoredCase, StoredRun

_TRACED_KEYS = {"prompt", "call", "attach", "tools", "servers", "output"}


@dataclass(frozen=True)
class Optimization:
    """The loaded job, its last run and the options of one `optimize`."""

    job: Job
    text: str  # of its file
    run: StoredRun
    job_of_run: Job
    rows: int
    destination: Path | None


def load_optimization(
    path: Path, overrides: Overrides, home: Path, *, rows: int = PROOF_ROWS, destination: Path | None = None
) -> Optimization:
    """Load a job with the period, `now` and `vars` of its last run, unless the options give others."""
    with open_reader(home) as reader:
        run, frozen = next(reader.began_runs(history_name(home, path), overrides.period), (None, None))
    if not (run and frozen):
        load_variants(path, overrides, [BASE_VARIANT])  # a mistake in the file comes first
        fix = f"run it first, if only on some rows: mcp-run {path} --limit {2 * PROOF_ROWS}"
        raise JobError(SourceLocation(path), f"this job has no run to learn from; {fix}")
    given = {
        name: value for name, value in from_json(frozen.command)["vars"].items() if REDACTED not in str(value)
    }
    now = datetime.fromisoformat(frozen.now)
    as_then = replace(overrides, vars=given | dict(overrides.vars), period=run.period, now=now)
    job = load_variants(path, as_then, [BASE_VARIANT])[BASE_VARIANT]
    check_var_names(overrides.vars, [job])
    if destination:
        check_destination(job, destination)
        _check_owner(job, destination, home)
    return Optimization(
        job, read_utf8(job.path, SourceLocation(path)), run, load_frozen(frozen, overrides), rows, destination
    )


def _check_owner(job: Job, destination: Path, home: Path) -> None:
    """Refuse another job's file, since the two jobs would get each other's runs and `once` keys."""
    with open_history(home) as history:
        if history.belongs_to_another_job(job_id(destination), job.frozen.job):
            raise JobError("-o", f"{destination} is or was another job's file; choose another name")


async def run_optimization(plan: Optimization, context: RunContext) -> None:
    wanted = plan.job.overrides.tasks or plan.job.tasks
    studies = [
        _study(plan, task, context) for task in plan.job.tasks.values() if task.id in wanted and task.model
    ]
    proof = Proof(context, plan.run, [study for study in studies if not study.proposal.problem])
    if proof.studies:
        await proof.run()
    else:
        proof.finished = True
    reason = proof.why_unfinished()
    changes = {study.task.id: study.kept for study in studies if study.kept and not reason}
    status, written = "failed" if context.fault else "interrupted" if reason else "ok", None
    if changes and (path := plan.destination):
        try:
            text = changed_text(plan.text, changes, plan.job.path)
            context.recorder.add_job_file(job_id(path), plan.job.frozen.job)
            await context.recorder.sync()
            write_atomically(path, [text])
            written = str(path)
        except JobError as error:
            status, reason = "failed", str(error)
        except OSError as error:
            status, reason = "failed", f"{path} could not be written: {error.strerror}"
    optimized = {
        "run": plan.run.id,
        "tasks": [study.as_data() for study in studies],
        "yaml": change_as_yaml(changes) if changes else None,
        "written": written,
    }
    await proof.end(status, reason, {"variants": [], "optimized": optimized})


def _study(plan: Optimization, task: Task, context: RunContext) -> Study:
    reader, run, earlier = context.reader, plan.run.id, plan.job_of_run.tasks.get(task.id)
    if not task.spec.each:
        return Study(task, Proposal(problem="it has one case, and that is too few to learn from"))
    if not earlier or _traced_settings(earlier) != _traced_settings(task):
        return Study(task, Proposal(problem=f"run {run} did not run it as it is now; run the job again"))
    rows = _new_rows(plan, task, reader)
    if len(rows) < plan.rows:
        spare = sum(case.status == "ok" for case in asked_cases(reader, run, task.id)) - MIN_CASES
        wanted = max(0, min(plan.rows - len(rows), spare))
        rows += islice(_held_out(asked_cases(reader, run, task.id), plan.rows), wanted)
    then = replace(context, job=plan.job_of_run, recorder=RunRecorder(context.recorder.writer, plan.run))
    traces = TaskTraces(reader, run, plan.job_of_run, task, Upstream(then, earlier).results)
    held_out = {case.id for case in rows}
    if len(rows) < MIN_CASES:
        fix = f"it takes {MIN_CASES} that ended ok to learn from, and {MIN_CASES} more to prove a change on"
        return Study(task, Proposal(problem=f"too few cases were seen; {fix}"))
    proposal = traces.propose(
        lambda: (case for case in asked_cases(reader, run, task.id) if case.id not in held_out)
    )
    for case in (case for case in asked_cases(reader, run, task.id) if case.id in held_out):
        proposal.needed.update(traces.calls_beyond(proposal.steps, traces.trace(case)))
    return Study(task, proposal, traces, rows)


def _traced_settings(task: Task) -> object:
    """What must be as it was, for an earlier run's traces to say anything about a task."""
    texts = [template.sources for template in task.prompt_templates()]
    return texts, task.spec.model_dump(include=_TRACED_KEYS)


def _new_rows(plan: Optimization, task: Task, reader: Reader) -> list[Case]:
    """Rows that the last run did not have. For those, it has no results of other tasks."""
    if task.upstream:
        return []
    seen = {case.row for case in reader.cases(plan.run.id, task=task.id) if case.status != "pending"}
    ids = {case.id for case in asked_cases(reader, plan.run.id, task.id)}
    new = (
        case
        for case in plan.job.cases
        if case.task == task.id and case.row_json not in seen and case.id not in ids
    )
    wanted = (case for case in new if not task.when or task.when.is_true(plan.job.scope_for(case, {})))
    return list(islice(wanted, plan.rows))


def _held_out(cases: Iterator[StoredCase], most: int) -> Iterator[Case]:
    """Half of the `ok` cases, from each sequence of tools in turn, so that a rare one is among the first."""
    groups: dict[tuple[str, ...], list[Case]] = {}
    for case in (case for case in cases if case.status == "ok"):
        group = groups.setdefault(tuple(call[0] for call in from_json(case.calls)), [])
        group += [case.case] if len(group) < 2 * most else []
    alternate = {case.id for case in [case for group in groups.values() for case in group][1::2]}
    halves = ([case for case in group if case.id in alternate] for group in groups.values())
    return (case for one_of_each in zip_longest(*halves) for case in one_of_each if case)
