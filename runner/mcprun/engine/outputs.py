"""Writing a job's outputs: its templates rendered, and its tasks as tables."""

import asyncio
from collections.abc import Iterator
from pathlib import Path

from mcprun.engine.context import RunContext
from mcprun.engine.pool import WorkerPool
from mcprun.errors import JobError, SourceLocation
from mcprun.job.plan import Job, Output
from mcprun.parsing.files import path_text
from mcprun.store.files import write_atomically, write_bytes_atomically
from mcprun.store.reader import Reader, open_reader
from mcprun.store.records import StoredCase
from mcprun.templating.outputs import is_pdf
from mcprun.views.export import BOM, cases_table
from mcprun.views.task_results import task_results


async def write_outputs(
    context: RunContext, pool: WorkerPool, *, stopped: bool
) -> tuple[list[str], list[str]]:
    """Write those that the run's results allow. Returns their paths, and what went wrong with any."""
    incomplete = [task for task in context.job.tasks if not pool.is_complete(task)]
    ready = []
    for output in context.job.outputs:
        if incomplete and (stopped or not output.partial or not _has_results(context, output)):
            context.say(f'{output.path} is not written, since "{incomplete[0]}" is not complete')
        else:
            ready.append(output)
    return await _write(context, ready)


async def restore_outputs(context: RunContext) -> None:
    """Write again those outputs of an `ok` run that have been deleted. Raises `JobError`."""
    written, problems = await _write(context, [one for one in context.job.outputs if not one.path.exists()])
    for path in written:
        context.say(f"{path} was missing, and has been written again")
    if problems:
        raise JobError(f"run {context.recorder.id}", "; ".join(problems))


async def _write(context: RunContext, outputs: list[Output]) -> tuple[list[str], list[str]]:
    run, written, problems = context.recorder.run, [], []
    for output in outputs:
        if later := context.reader.later_writer(run, path_text(output.path)):
            context.say(f"{output.path} is not written, since the later run {later} wrote it")
            continue
        try:
            await asyncio.to_thread(_write_output, context.home, run.id, context.job, output)
            written.append(path_text(output.path))
        except (JobError, OSError) as error:
            problems.append(f"{output.path} could not be written: {error}")
    return written, problems


def _has_results(context: RunContext, output: Output) -> bool:
    """Whether a partial output would hold anything. An empty one would only destroy the last good one."""
    return any(
        case.usable for case in context.cases(output.source if isinstance(output.source, str) else None)
    )


def _write_output(home: Path, run: str, job: Job, output: Output) -> None:
    with open_reader(home) as reader:
        if isinstance(output.source, str):
            has_rows = job.tasks[output.source].spec.each is not None
            write_atomically(output.path, _task_table(reader, run, output.source, has_rows, output))
            return
        # Every task, since a template that this one includes may read any.
        tasks = task_results(reader, run, job.tasks, output.partial)
        text = output.source.text({**job.scope, "tasks": tasks})
    if is_pdf(output.path):
        write_bytes_atomically(output.path, [_to_pdf(text, output.source.place.file, job)])
    else:
        write_atomically(output.path, [job.redactor.own.text(text)])


def _to_pdf(html: str, template: Path, job: Job) -> bytes:
    from mcprun_reports.documents.pdf import PrintError, pdf

    try:
        return pdf(html, template.parent, job.redactor.own.text)
    except PrintError as error:
        raise JobError(SourceLocation(template), job.redactor.text(str(error))) from None


def _task_table(reader: Reader, run: str, task: str, has_rows: bool, output: Output) -> Iterator[str]:
    def cases() -> Iterator[StoredCase]:
        real = (case for case in reader.cases(run, task=task) if case.key or not has_rows)  # no placeholder
        return (case for case in real if case.usable or not output.partial)

    format = output.path.suffix.lower().removeprefix(".")
    yield BOM if format == "csv" else ""
    yield from cases_table(cases, format)
