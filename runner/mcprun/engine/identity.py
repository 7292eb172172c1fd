"""Gives a job its history before a run: by its `id`, by `--moved-from`, or from the file it was made of."""

import asyncio
import shlex
from dataclasses import replace
from pathlib import Path

from mcprun.engine.once_checks import check_key_owners, check_key_periods
from mcprun.errors import JobError, SourceLocation
from mcprun.events import ResultReused
from mcprun.job.identity import Move, read_id, server_addresses
from mcprun.job.plan import Case, Job
from mcprun.parsing.files import job_id
from mcprun.store.job_history import JobHistory, KnownId, history_name, open_history
from mcprun.store.locks import job_lock
from mcprun.store.recorder import RunRecorder
from mcprun.store.records import StoredRun


async def claim_history(job: Job, recorder: RunRecorder, moved_from: Path | None, *, fresh: bool) -> None:
    """Bring the job's history to its path, whose lock the caller holds.

    Raises `Busy` while it runs in another checkout, and `JobError` until the user has said whose a doubtful
    history is.
    """

    def claim() -> list[Case]:
        with open_history(recorder.writer.home) as history:
            old = job_id(moved_from) if moved_from else None
            for other in history.copies_with_history(job.frozen.job):
                with history.transaction():
                    history.move(other, job.frozen.job, old_file=other)
            if old or (job.id and history.by_id(job.id) != _as_known(job, job.id)):
                with history.transaction():
                    _move_history(job, history, old, fresh=fresh)
            check_key_periods(job, history, moved=bool(old), fresh=fresh)
            return check_key_owners(job, history, fresh=fresh)

    for marker in await asyncio.to_thread(claim):
        recorder.set_once_key(marker, ResultReused(recorder.id))


def _as_known(job: Job, id: str) -> KnownId:
    return KnownId(id, job.frozen.job, job.frozen.job, server_addresses(job.stored))


def _move_history(job: Job, history: JobHistory, moved_from: str | None, *, fresh: bool) -> None:
    path = job.frozen.job
    known = history.by_id(job.id) if job.id else None
    is_confirmed = known is not None and moved_from == known.file
    if known and not is_confirmed:
        _check_same_job(job, known, history, fresh=fresh)
    if job.id:
        history.bring_to(job.id, path)
        history.remember(_as_known(job, job.id))
    if moved_from and not is_confirmed:
        if not history.exists(moved_from):
            raise JobError("--moved-from", f"{moved_from} has no runs or `once` keys to take over")
        if moved_from != path:
            history.move(moved_from, path, old_file=moved_from)
            if owner := history.by_job(moved_from):
                history.forget(owner.id)


def _check_same_job(job: Job, known: KnownId, history: JobHistory, *, fresh: bool) -> None:
    """Refuse an id that seems to be another job's. With `fresh`, leave that job's history where it is."""
    path, place = job.frozen.job, SourceLocation(job.path)
    confirm = f"if it is the same job, run it once with --moved-from {shlex.quote(known.file)}"
    if history.is_copy(known, path):
        raise JobError(
            place, f'{known.file} has the id "{known.id}" too; give a copy another id, or {confirm}'
        )
    changed = Move(known.path, path).changed_servers(known.servers, server_addresses(job.stored))
    if changed and fresh:
        history.forget(known.id)
    elif changed:
        problem = f'the id "{known.id}" was last used with another address for the server "{changed[0]}"'
        if known.file == path:
            other = "--fresh also keeps its `once` keys, so give it another id if they are not its own"
        else:
            other = "if not, give it another id, or use --fresh to leave the history and `once` keys there"
        raise JobError(place, f"{problem}; {confirm}; {other}")


async def locate_job(home: Path, run: str, file: Path | None = None) -> None:
    """Before a run is resumed, find the file that now has its job's `id`, if its own file no longer does.

    It looks at `file`, and else under the current folder. Raises `JobError` or `Busy`.
    """

    def locate() -> None:
        with open_history(home) as history:
            if (known := history.by_run(run)) is None:
                return
            old = Path(known.file)
            if not known.is_displaced and old.exists() and read_id(old) in (known.id, None):
                return
            nearby = (Path(*old.parts[-depth:]) for depth in range(1, len(old.parts) + 1))
            found = next((one for one in ([file] if file else nearby) if read_id(one) == known.id), None)
            if found is None:
                fix = "run this command in the checkout that has it now, or run the job from there"
                raise JobError(
                    f"run {run}", f'its job, with the id "{known.id}", is no longer in {old}; {fix}'
                )
            with job_lock(home, job_id(found)), history.transaction():
                history.bring_to(known.id, job_id(found))

    await asyncio.to_thread(locate)


def in_job_history(home: Path, run: StoredRun) -> StoredRun:
    """File a run under its job's history without moving that, as for a test or a skipped run."""
    return replace(run, job=history_name(home, Path(run.job)))
