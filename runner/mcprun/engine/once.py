"""`once: true`: what a case stores on its key, and noticing a rename that would lose the keys."""

import json
import os
import shlex
from collections.abc import Iterator
from pathlib import Path

from mcprun.agent.state import CaseState
from mcprun.checks import grounding
from mcprun.errors import JobError
from mcprun.events import ResultReused, ToolCall, ToolResult, WriteBlocked, WriteDecision, WriteIntent
from mcprun.job.plan import Case, Job, Task
from mcprun.parsing.files import job_id
from mcprun.store.reader import Reader
from mcprun.store.recorder import RunRecorder


def completed_key(run: str, state: CaseState, output: str | None, system: str) -> ResultReused:
    answer = state.answer or ""
    unsourced = (
        []
        if grounding.passed_grounded(state)
        else grounding.unsourced(f"{answer}\n{output or ''}", state, system)
    )
    return ResultReused(run, answer, output, tuple(unsourced))


def unfinished_key(run: str, state: CaseState) -> WriteBlocked | None:
    """What blocks the key for other runs. Nothing does if the case neither waits nor has written."""
    if state.blocked:
        return WriteBlocked(
            state.blocked.call, "earlier", f"this key waits in run {run}; see: mcp-run approve {run}"
        )
    if call := _last_write(state):
        reason = f"run {run} sent {call.label} for this key and did not end ok; check whether it is done"
        return WriteBlocked(call, "earlier", reason)
    return None


def _last_write(state: CaseState) -> ToolCall | None:
    sent: dict[str, ToolCall] = {}
    for event in state.events:
        match event:
            case WriteIntent(call):
                sent[call.id] = call
            case ToolResult(call, outcome="unsent") | WriteDecision(call, answer="not_happened"):
                sent.pop(call.id, None)
    return next(reversed(sent.values()), None)


def check_job_renames(
    job: Job, recorder: RunRecorder, reader: Reader, moved_from: Path | None, *, fresh: bool
) -> None:
    """Raise `JobError` until the user has said, once, whether keys that stand elsewhere are this job's."""
    if not moved_from and not any(task.spec.once for task in job.tasks.values()):
        return
    owners = reader.tasks_with_keys()
    if moved_from:
        if (old := job_id(moved_from)) not in {path for path, _ in owners} - {job.frozen.job}:
            raise JobError("--moved-from", f"{old} has no `once` keys to take over")
        recorder.take_over_job(old)
        return
    for task in job.tasks.values():
        if task.spec.once and (job.frozen.job, task.id) not in owners:
            rename = next(_possible_renames(job, task, owners), None)
            if rename and not fresh:
                raise JobError(
                    task.place, f"{rename}; if its keys are not this task's, run it once with --fresh"
                )
            if rename:  # no row has a blank key, so this only settles the question
                recorder.set_once_key(Case(task.id, ""), ResultReused(recorder.id))


def _possible_renames(job: Job, task: Task, owners: list[tuple[str, str]]) -> Iterator[str]:
    ids = {one["id"] for one in json.loads(job.stored)["tasks"]}
    linked = os.path.abspath(task.place.file) != str(job.path)  # noqa: PTH100 (it must not follow links)
    for path, owner in owners:
        if path == job.frozen.job and owner not in ids:
            yield f'this job has `once` keys for a task "{owner}"; if that was renamed, put its id back'
        # A deployment that switches a link keeps the old release.
        left_behind = not os.path.exists(path) or (linked and Path(path).name == job.path.name)  # noqa: PTH110
        if path != job.frozen.job and owner == task.id and left_behind:
            fix = f"if this job came from there, run it once with --moved-from {shlex.quote(path)}"
            yield f'{path} has `once` keys for a task "{owner}"; {fix}'
