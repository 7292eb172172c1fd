"""Putting back the rows of a resumed run that earlier versions stored redacted."""

from itertools import groupby

from mcprun.errors import JobError
from mcprun.job.frozen import were_secrets
from mcprun.job.load import load_frozen
from mcprun.job.plan import Case, Job
from mcprun.secrets import REDACTED, hidden_parts
from mcprun.store.reader import Reader
from mcprun.store.recorder import RunRecorder

_RESTORE = "UPDATE OR IGNORE cases SET id = ?, key = ?, row = ? WHERE run_id = ? AND id = ?"


def restore_rows(job: Job, recorder: RunRecorder, reader: Reader) -> None:
    """Give each case its whole row, if the job's files still have that in the same place."""
    rows = (stored.case.row_json or "" for stored in reader.cases(recorder.id))
    if not job.frozen.seals or not any(REDACTED in row for row in rows):
        return
    try:
        today = load_frozen(job.frozen, job.overrides, with_rows=True).cases
    except JobError:  # the run goes on with its rows as they are stored
        return
    for task, cases in groupby(today, lambda case: case.task):
        for stored, whole in zip(reader.cases(recorder.id, task=task), cases, strict=False):
            if _is_redacted_form(stored.case, whole, job):
                # The events of a case that has begun are stored under its id, so that stays.
                named = stored.case if reader.events(recorder.id, stored.id) else whole
                recorder.writer.add(_RESTORE, (named.id, named.key, whole.row_json, recorder.id, stored.id))


def _is_redacted_form(stored: Case, whole: Case, job: Job) -> bool:
    parts = hidden_parts(f"{stored.id} {stored.row_json}", f"{whole.id} {whole.row_json}")
    return bool(parts and were_secrets(parts, job.frozen.job, job.frozen.seals))
