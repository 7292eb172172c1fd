"""Outputs with `append`: a line is queued when its case ends, and appended when a run of the job does."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path

from mcprun.agent.state import CaseState
from mcprun.engine.context import RunContext
from mcprun.errors import JobError, SourceLocation, suggestion
from mcprun.events import CaseEnded, CaseRedone, Event
from mcprun.job.outputs import RESULT_COLUMNS, Table
from mcprun.job.plan import Case, Job
from mcprun.parsing.files import real_path
from mcprun.parsing.values import to_json
from mcprun.rows import Row
from mcprun.store.lineage import Work
from mcprun.store.log_lines import LogQueue, open_queue, queued_logs, stored_path
from mcprun.store.reader import Reader
from mcprun.store.records import StoredCase, StoredRun
from mcprun.views.tables import Record, TableLayout, case_header, case_record, column_values, row_columns
from mcprun.views.task_results import case_scope
from mcprun.wording import plural

LOGGED_STATUSES = ("ok", "declined")
_OWN_COLUMNS = ("case", *RESULT_COLUMNS)


def has_been_logged(events: Iterable[Event]) -> bool:
    """Whether a case with this whole trace has had its line, in this run or before it was adopted."""
    logged = False
    for event in events:
        if isinstance(event, CaseRedone):
            logged = False
        elif isinstance(event, CaseEnded) and event.status in LOGGED_STATUSES:
            logged = True
    return logged


def queue_lines(context: RunContext, case: StoredCase, state: CaseState) -> None:
    """Queue the lines of a case that has just ended. They reach the disk together with its end."""
    job, run = context.job, context.recorder.run
    for table in _tables(job, case.task):
        if not table.append or run.kind != "run":
            continue
        record, errors = table_record(job, table, case, lambda: state)
        problem = job.redactor.text(f"{case.id}: {errors[0]}") if errors else None
        cells = to_json(job.redactor.own.data(record))
        context.recorder.add_log_line(stored_path(run.job, table.path), case.position, cells, problem)


def table_record(
    job: Job, table: Table, case: StoredCase, state: Callable[[], CaseState]
) -> tuple[Record, list[JobError]]:
    """A case's line, and the errors in its cells. It is no error that a case without results lacks one."""
    if table.columns is None:
        record = case_record(case, _OWN_COLUMNS)
        if table.path.suffix.lower() == ".csv" and not job.tasks[case.task].output_schema:
            del record["output"]
        return record, []
    scope = case_scope(case, job.tasks[case.task], state, table.columns.values())
    values, errors = column_values(table.columns, {**job.scope, **scope})
    return values, errors if case.status == "ok" else []


def runs_with_lines(job: Job, reader: Reader, recent: datetime) -> list[StoredRun]:
    """The runs to go on from although they sent no write, since new work would log their cases again.

    Without a period, only a run that was stopped since `recent` is sure to be the same work.
    """
    if not any(table.append and not job.tasks[table.task].spec.once for table in _tables(job, None)):
        return []
    last = next(Work.of_job(job).runs(reader), None)
    if last is None or last.status == "ok" or reader.is_abandoned(last.id):
        return []
    if not any(last.counts.get(status) for status in LOGGED_STATUSES) and not reader.sources(last.id):
        return []
    is_just_stopped = last.stopped_by and datetime.fromisoformat(last.started_at) > recent
    return [last, *reader.sources(last.id)] if (job.period and last.period) or is_just_stopped else []


def check_tables(job: Job, cases: Iterable[Case], task: str | None = None) -> None:
    """Raise `JobError` where a column names none of these rows', or a log has another header.

    A task whose rows are not known yet is checked as far as can be.
    """
    tables = [table for table in _tables(job, task) if table.append or table.columns]
    if not tables:
        return
    in_rows = {table.task: Row() for table in tables}
    headings = {table.task: dict[str, None]() for table in tables}
    for case in cases:
        if case.task in in_rows:
            row = case.row
            in_rows[case.task].update(dict.fromkeys(row) if isinstance(row, dict) else {})
            headings[case.task] |= dict.fromkeys(row_columns(row, _OWN_COLUMNS))
    for table in tables:
        _check_columns(table, in_rows[table.task])
        if table.append:
            try:
                layout = TableLayout.of(table.path)
            except OSError as error:
                raise JobError(table.place, f"cannot read {table.path}: {error.strerror}") from None
            wanted = _header(job, table, headings[table.task])
            _check_header(table.path, layout, wanted, exact=table.columns is not None)


def _tables(job: Job, task: str | None) -> Iterator[Table]:
    return (one for one in job.outputs if isinstance(one, Table) and task in (None, one.task))


def _check_columns(table: Table, row: Row) -> None:
    for column in (table.columns or {}).values():
        for name, place in column.requires.items():
            if row and name[0] == "row" and name[1:] and name[1] not in row:
                raise JobError(place, f'no row has a column "{name[1]}"; {suggestion(name[1], row)}')


def _header(job: Job, table: Table, of_rows: Iterable[str]) -> list[str]:
    if table.columns is not None:
        return list(table.columns)
    has_output = job.tasks[table.task].output_schema is not None
    return case_header(of_rows, _OWN_COLUMNS, has_output=has_output)


def _check_header(file: Path, layout: TableLayout, wanted: Sequence[str], *, exact: bool) -> None:
    """Refuse a log with another header. Unless `exact`, it may have more, as rows differ by the day."""
    found = layout.header
    if found is None or list(found) == list(wanted):
        return
    if not exact and set(wanted) <= set(found) and (found[0], found[-1]) == (wanted[0], wanted[-1]):
        return
    problem = f'its header is "{",".join(found)[:300]}", and this job appends "{",".join(wanted)[:300]}"'
    fix = 'move the file away to start a new one, or make "columns" match it'
    raise JobError(SourceLocation(file, 1), f"{problem}; {fix}")


def append_queued(home: Path, job: Job, name: str, headings: dict[str, Collection[str]]) -> list[str]:
    """Append every line that the job has queued, in this run or an earlier one. Returns what went wrong.

    `name` is the job's in the store, and `headings` are those of `row_headings`.
    """
    problems = []
    for path in queued_logs(home, name):
        file = real_path(Path(name).parent / path)
        table = next((one for one in _tables(job, None) if one.append and one.path == file), None)
        wanted = _header(job, table, headings[table.task]) if table else []
        try:
            with open_queue(home, name, path, file) as queue:
                failed, example = queue.problems()
                if not queue.is_empty():
                    _append(queue, file, wanted, exact=bool(table and table.columns))
        except (JobError, OSError) as error:
            problems.append(f"{file} could not be written, so its lines are kept for the next run: {error}")
            continue
        if failed:
            problems.append(f"{file} has {plural(failed, 'line')} with an empty cell, such as {example}")
    return problems


def _append(queue: LogQueue, file: Path, wanted: list[str], *, exact: bool) -> None:
    layout = TableLayout.of(file)
    if not exact:
        wanted = _with_headings_of(queue.records(), wanted)
    _check_header(file, layout, wanted, exact=exact)
    lines = layout.lines(layout.header or wanted, queue.records())
    try:
        queue.append(line.encode(layout.encoding) for line in lines)
    except UnicodeEncodeError as error:
        problem = f'it is in {layout.encoding}, which has no "{error.object[error.start]}"'
        raise JobError(SourceLocation(file), f"{problem}; save it as CSV UTF-8") from None


def _with_headings_of(records: Iterable[Record], header: list[str]) -> list[str]:
    """The header, with any other heading of an earlier run's lines put before the one that it preceded."""
    header, known = list(header), set(header)
    for record in records:
        if record.keys() <= known:
            continue
        position = len(header)
        for heading in reversed(list(record)):
            if heading in known:
                position = header.index(heading)
            else:
                header.insert(position, heading)
                known.add(heading)
    return header


def row_headings(context: RunContext) -> dict[str, Collection[str]]:
    """The headings that the rows give to each task's logs, also those of the rows that are not done yet."""
    found: dict[str, Collection[str]] = {}
    for task in {table.task for table in _tables(context.job, None) if table.append}:
        rows = (stored.case.row for stored in context.cases(task))
        found[task] = dict.fromkeys(name for row in rows for name in row_columns(row, _OWN_COLUMNS))
    return found
