"""A job's outputs: its templates rendered, and its tasks as tables."""

from collections.abc import Iterator
from pathlib import Path

from mcprun.batch.files import write_bytes, write_whole
from mcprun.job.errors import JobError, Place
from mcprun.job.outputs import is_pdf
from mcprun.job.plan import Job, Output
from mcprun.store.reader import Reader, open_reader
from mcprun.store.rows import StoredCase
from mcprun.views.results import results
from mcprun.views.table import BOM, table


def write_output(home: Path, run: str, job: Job, output: Output) -> None:
    with open_reader(home) as reader:
        if isinstance(output.source, str):
            has_rows = job.tasks[output.source].spec.each is not None
            write_whole(output.path, _task_table(reader, run, output.source, has_rows, output))
            return
        # Every task, since a template that this one includes may read any.
        tasks = results(reader, run, job.tasks, partial=output.partial)
        text = output.source.text({**job.scope, "tasks": tasks})
    if is_pdf(output.path):
        write_bytes(output.path, [_printed(text, output.source.place.file, job)])
    else:
        write_whole(output.path, [job.redactor.text(text)])


def _printed(html: str, template: Path, job: Job) -> bytes:
    from mcprun_reports.documents.pdf import PrintError, pdf

    try:
        return pdf(html, template.parent, job.redactor.text)
    except PrintError as error:
        raise JobError(Place(template), job.redactor.text(str(error))) from None


def _task_table(reader: Reader, run: str, task: str, has_rows: bool, output: Output) -> Iterator[str]:
    def cases() -> Iterator[StoredCase]:
        every = reader.cases(run, reader.tasks(run).get(task, range(0)))
        real = (case for case in every if case.key or not has_rows)  # not the one that stands for no rows
        return (case for case in real if case.usable or not output.partial)

    format = output.path.suffix.lower().removeprefix(".")
    yield BOM if format == "csv" else ""
    yield from table(cases, format)
