"""Refusing a run that would overlook stored `once` keys: those of another path, task or period."""

import json
import os
import shlex
from collections.abc import Iterator
from itertools import chain

from mcprun.errors import JobError
from mcprun.job.identity import Move, has_similar_prompt, server_addresses
from mcprun.job.plan import Case, Job, Task
from mcprun.store.job_history import JobHistory
from mcprun.wording import plural


def check_key_periods(job: Job, history: JobHistory, *, moved: bool, fresh: bool) -> None:
    """Raise `JobError` until the user has said whether keys with no known period are this period's."""
    path = job.frozen.job
    for task in job.tasks.values():
        if task.spec.once != "per_period" or not (keys := history.keys_without_period(path, task.id)):
            continue
        if not (moved or fresh):
            raise JobError(
                task.place,
                f"the period of {plural(len(keys), '`once` key')}, such as {min(keys)}, was lost when "
                f"their run was pruned; if they were done for {job.period}, run it once with "
                f"--moved-from {shlex.quote(path)}, and if for an earlier period, with --fresh",
            )
        history.assign_period(path, task.id, str(job.period) if moved else "")


def check_key_owners(job: Job, history: JobHistory, *, fresh: bool) -> list[Case]:
    """Raise `JobError` where a task's keys seem to be stored under another task id or another path.

    `fresh` says that they are not the task's. The keys that this returns record that answer.
    """
    tasks = [task for task in job.tasks.values() if task.spec.once]
    owners, markers = history.tasks_with_keys() if tasks else [], []
    for task in tasks:
        if history.has_key(job.frozen.job, _fresh_marker(task).id):
            continue
        doubt = next(
            chain(_renamed_tasks(job, task, owners), _other_checkouts(job, task, owners, history)), None
        )
        if doubt and not fresh:
            raise JobError(task.place, f"{doubt}; if its keys are not this task's, run it once with --fresh")
        if doubt:
            markers.append(_fresh_marker(task))
    return markers


def _fresh_marker(task: Task) -> Case:
    """A blank key, which no row has."""
    return Case(task.id, "")


def _renamed_tasks(job: Job, task: Task, owners: list[tuple[str, str]]) -> Iterator[str]:
    if (job.frozen.job, task.id) in owners:
        return
    ids = {str(one["id"]) for one in json.loads(job.stored)["tasks"]}
    for path, owner in owners:
        if path == job.frozen.job and owner not in ids:
            yield f'this job has `once` keys for a task "{owner}"; if that was renamed, put its id back'


def _other_checkouts(
    job: Job, task: Task, owners: list[tuple[str, str]], history: JobHistory
) -> Iterator[str]:
    for path, owner in owners:
        if path == job.frozen.job or owner != task.id:
            continue
        if (known := history.by_job(path)) and (job.id or known.is_displaced):
            continue  # its id says that it is another job
        if (job.frozen.job, task.id) in owners and history.has_key(path, _fresh_marker(task).id):
            continue  # the user has said so there
        if _may_be_same_job(job, task, path, history) and _would_repeat(job, task, path, history):
            keep = "" if job.id else ', and give it an "id" so that its checkouts share their keys'
            fix = f"if this is the same job, run it once with --moved-from {shlex.quote(path)}{keep}"
            yield f'{path} has `once` keys for a task "{owner}"; {fix}'


def _may_be_same_job(job: Job, task: Task, path: str, history: JobHistory) -> bool:
    """Whether the job at that path, which has a task of this id, may be this one. In doubt, it is."""
    move, spec = Move(path, job.frozen.job), history.latest_spec(path)
    if spec is None or not os.path.exists(path):  # noqa: PTH110 (Path may raise)
        return True
    # A deployment that switches a link keeps the old release.
    linked = os.path.abspath(task.place.file) != str(job.path)  # noqa: PTH100 (it must not follow links)
    if move.keeps_name and (linked or move.is_between_builds):
        return True
    same_servers = not move.changed_servers(server_addresses(spec), server_addresses(job.stored))
    return (move.keeps_name or same_servers) and has_similar_prompt(task.id, spec, job.stored)


def _would_repeat(job: Job, task: Task, path: str, history: JobHistory) -> bool:
    """Whether this run may do a key that is stored under that path. Rows from a task are not yet known."""
    period = str(job.period) if task.spec.once == "per_period" else None
    theirs = history.keys(path, task.id, period) - history.keys(job.frozen.job, task.id, period)
    return bool(theirs) and (task.rows_from is not None or any(case.id in theirs for case in job.cases))
