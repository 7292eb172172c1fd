"""The files that a run leaves: its report and the job's outputs. Each appears whole or not at all."""

import os
import secrets
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from mcprun.job.errors import JobError, Place
from mcprun.job.outputs import is_pdf
from mcprun.job.plan import Job, Output
from mcprun.store.reader import Reader, open_reader
from mcprun.store.rows import StoredCase
from mcprun.views.results import results
from mcprun.views.table import BOM, table


def write_whole(path: Path, pieces: Iterable[str]) -> None:
    _write_bytes(path, map(str.encode, pieces))


def _write_bytes(path: Path, pieces: Iterable[bytes]) -> None:
    if path.exists() and not path.is_file():  # such as /dev/null, which a rename would replace
        with path.open("wb") as device:
            device.writelines(pieces)
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    drafts = f".mcp-run-{zlib.crc32(os.fsencode(path.name)):08x}-*.tmp"
    for abandoned in path.parent.glob(drafts):  # by a run that was killed
        abandoned.unlink(missing_ok=True)
    draft = path.with_name(drafts.replace("*", secrets.token_hex(4)))
    try:
        with draft.open("xb") as file:
            if path.exists():
                draft.chmod(path.stat().st_mode)
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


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
        _write_bytes(output.path, [_printed(text, output.source.place.file, job)])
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
