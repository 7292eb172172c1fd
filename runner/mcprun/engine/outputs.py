"""Writing a job's outputs: its templates rendered, its tasks as tables, and a file for each case."""

import asyncio
from collections.abc import Iterator
from pathlib import Path

from mcprun.engine.context import RunContext
from mcprun.engine.logs import append_queued, row_headings, table_record
from mcprun.engine.pool import WorkerPool
from mcprun.errors import JobError, SourceLocation
from mcprun.job.outputs import CaseFiles, Document, Output, Table, folded_path, is_log
from mcprun.job.plan import Job
from mcprun.parsing.files import path_text, real_path
from mcprun.store.files import write_atomically, write_bytes_atomically
from mcprun.store.reader import Reader, open_reader
from mcprun.store.records import StoredCase
from mcprun.templating.outputs import is_pdf
from mcprun.templating.template import Scope, Template
from mcprun.views.tables import BOM, Record, TableLayout, cases_table
from mcprun.views.task_results import case_scope, state_loader, task_results


async def write_outputs(
    context: RunContext, pool: WorkerPool, *, stopped: bool
) -> tuple[list[str], list[str]]:
    """Write those that the run's results allow. Returns their paths, and what went wrong with any."""
    job, run = context.job, context.recorder.run
    if run.kind != "run":
        return [], []
    log_problems = await asyncio.to_thread(append_queued, context.home, job, run.job, row_headings(context))
    logs = [path_text(one.path) for one in job.outputs if is_log(one) and one.path.exists()]
    incomplete = [task for task in job.tasks if not pool.is_complete(task)]
    ready = []
    for output in (one for one in job.outputs if not is_log(one)):
        if incomplete and (stopped or not output.partial or not _has_results(context, output, incomplete)):
            context.say(f'{output.path} is not written, since "{incomplete[0]}" is not complete')
        else:
            ready.append(output)
    written, problems = await _write(context, ready)
    return [*written, *logs], [*problems, *log_problems]


async def restore_outputs(context: RunContext) -> None:
    """Write again those outputs of an `ok` run that have been deleted, but no log. Raises `JobError`."""
    missing = [one for one in context.job.outputs if not (one.path.exists() or is_log(one))]
    written, problems = await _write(context, missing)
    for path in written:
        context.say(f"{path} was missing, and has been written again")
    if problems:
        raise JobError(f"run {context.recorder.id}", "; ".join(problems))


async def _write(context: RunContext, outputs: list[Output]) -> tuple[list[str], list[str]]:
    run, written, problems = context.recorder.run, [], []
    writer = _OutputWriter(context.home, run.id, context.job)
    for output in outputs:
        later = context.reader.later_writer(run, path_text(output.path))
        if later and not isinstance(output, CaseFiles):
            context.say(f"{output.path} is not written, since the later run {later} wrote it")
            continue
        try:
            if await asyncio.to_thread(writer.write, output, keep_existing=bool(later)):
                written.append(path_text(output.path))
        except (JobError, OSError) as error:
            problems.append(f"{output.path} could not be written: {error}")
    return list(dict.fromkeys(written)), problems


def _has_results(context: RunContext, output: Output, incomplete: list[str]) -> bool:
    """Whether a partial output would hold anything. An empty one would only destroy the last good one.

    It would also be empty where it is made, even through other tasks, from a task whose rows all failed.
    """
    job, own = context.job, None if isinstance(output, Document) else output.task
    read = {own} if own else set[str]()
    if not isinstance(output, Table):
        read |= job.read_by([output.template], job.tasks).keys()
    sources = read.union(*(job.tasks[task].upstream for task in read))
    with_rows = [task for task in incomplete if task in sources and job.tasks[task].spec.each]
    return all(any(case.usable for case in context.cases(task)) for task in (own, *with_rows))


class _OutputWriter:
    """Writes one run's outputs, other than its logs. It reads the store itself, so a thread can use it."""

    def __init__(self, home: Path, run: str, job: Job) -> None:
        self._home, self._run, self._job = home, run, job
        self._owners: dict[str, str] = {}  # the case that has each per-case file, by `folded_path`

    def write(self, output: Output, *, keep_existing: bool) -> bool:
        """Write one output, and return whether it has any file. `keep_existing` is for per-case files."""
        with open_reader(self._home) as reader:
            if isinstance(output, CaseFiles):
                return self._write_case_files(reader, output, keep_existing)
            if isinstance(output, Table):
                write_atomically(output.path, self._table_lines(reader, output))
            else:
                content = self._render(output.template, self._scope(reader, output), output.path)
                write_bytes_atomically(output.path, [content])
        return True

    def _scope(self, reader: Reader, output: Output) -> Scope:
        # Every task, since a template that this one includes may read any.
        return {**self._job.scope, "tasks": task_results(reader, self._run, self._job.tasks, output.partial)}

    def _render(self, template: Template, scope: Scope, path: Path) -> bytes:
        text = template.text(scope)
        if is_pdf(path):
            return _to_pdf(text, template.place.file, self._job)
        return self._job.redactor.own.text(text).encode()

    def _table_lines(self, reader: Reader, table: Table) -> Iterator[str]:
        has_rows = self._job.tasks[table.task].spec.each is not None

        def cases() -> Iterator[StoredCase]:
            stored = reader.cases(self._run, task=table.task)
            real = (case for case in stored if case.key or not has_rows)  # no placeholder
            return (case for case in real if case.usable or not table.partial)

        def record(case: StoredCase) -> Record:
            values, errors = table_record(self._job, table, case, state_loader(reader, self._run, case))
            if errors:
                raise JobError(errors[0].where, f"for {case.id}, {errors[0].problem}")
            return dict(self._job.redactor.own.data(values))

        if table.columns:
            yield from TableLayout.new(table.path).lines(list(table.columns), map(record, cases()))
        else:
            format = table.path.suffix.lower().removeprefix(".")
            yield BOM if format == "csv" else ""
            yield from cases_table(cases, format)

    def _write_case_files(self, reader: Reader, output: CaseFiles, keep_existing: bool) -> bool:
        """Write every file that can be written, and then raise `JobError` if any could not."""
        shared, protected = self._scope(reader, output), self._protected_files()
        templates, written, failed, first_problem = (output.name, output.template), 0, 0, ""
        for case in (case for case in reader.cases(self._run, task=output.task) if case.usable):
            state = state_loader(reader, self._run, case)
            scope = {**shared, **case_scope(case, self._job.tasks[case.task], state, templates)}
            try:
                file = self._claim(output.file_for(scope), case, protected)
                # A case that `once` has carried over no longer has the calls that its file was made from.
                is_kept = keep_existing or (case.status != "ok" and _needs_trace(output.template))
                if not (is_kept and file.exists()):
                    content = self._render(output.template, scope, file)
                    write_bytes_atomically(file, [content], one_of_many=True)
                written += 1
            except (JobError, OSError) as error:
                failed, first_problem = failed + 1, first_problem or f"{case.id}: {error}"
        if failed:
            problem = f"{failed:,} of {failed + written:,} files are missing, such as that of {first_problem}"
            raise JobError(output.task, problem)
        return bool(written)

    def _claim(self, file: Path, case: StoredCase, protected: set[str]) -> Path:
        name = folded_path(file)
        if name in protected or file.is_relative_to(real_path(self._home)):
            raise JobError(path_text(file), "the job uses this file; give the cases a folder of their own")
        if name in self._owners:
            fix = 'put "{{ key }}" or another unique value in the path'
            raise JobError(path_text(file), f"this is the file of {self._owners[name]}; {fix}")
        self._owners[name] = case.id
        return file

    def _protected_files(self) -> set[str]:
        job = self._job
        files = {*job.inputs, job.path.with_name(".env"), *(output.path for output in job.outputs)}
        for server in job.servers.values():
            words = (server.spec.script, server.spec.command, *server.spec.args)
            files |= {real_path(server.cwd / word) for word in words if word and "\0" not in word}
        return set(map(folded_path, files))


def _needs_trace(template: Template) -> bool:
    return any(map(template.uses, ("calls", "files", "data")))


def _to_pdf(html: str, template: Path, job: Job) -> bytes:
    from mcprun_reports.documents.pdf import PrintError, pdf

    try:
        return pdf(html, template.parent, job.redactor.own.text)
    except PrintError as error:
        raise JobError(SourceLocation(template), job.redactor.text(str(error))) from None
