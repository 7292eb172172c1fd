"""Noticing that a job or a task has a new name, under which it would do its `once` keys all over again."""

import json
import os
import shlex
from collections.abc import Iterator
from pathlib import Path

from mcprun.events import Carried
from mcprun.job.errors import JobError
from mcprun.job.paths import job_id
from mcprun.job.plan import Case, Job, Task
from mcprun.store.reader import Reader
from mcprun.store.recording import Recording


def mind_moves(
    job: Job, recording: Recording, reader: Reader, moved_from: Path | None, *, fresh: bool
) -> None:
    """Raises `JobError` until the user has said, once, whether keys that stand elsewhere are this job's."""
    if not moved_from and not any(task.spec.once for task in job.tasks.values()):
        return
    owners = reader.tasks_with_keys()
    if moved_from:
        if (old := job_id(moved_from)) not in {path for path, _ in owners} - {job.frozen.job}:
            raise JobError("--moved-from", f"{old} has no `once` keys to take over")
        recording.inherit(old)
        return
    for task in job.tasks.values():
        if task.spec.once and (job.frozen.job, task.id) not in owners:
            doubt = next(_doubts(job, task, owners), None)
            if doubt and not fresh:
                raise JobError(
                    task.place, f"{doubt}; if its keys are not this task's, run it once with --fresh"
                )
            if doubt:  # no row has a blank key, so this only settles the question
                recording.claim(Case(task.id, ""), Carried(recording.id))


def _doubts(job: Job, task: Task, owners: list[tuple[str, str]]) -> Iterator[str]:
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
