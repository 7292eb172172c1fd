"""`runs`, `show` and `export`: the commands that only read."""

import json
from itertools import chain
from pathlib import Path

import click

from mcprun.cli.options import reading
from mcprun.cli.output import fail, plain, say, say_all


@click.command()
@click.argument("job", required=False, type=click.Path(path_type=Path))
@click.option(
    "--limit", metavar="N", type=click.IntRange(1, 1 << 31), default=20, show_default=True, help="How many."
)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each run.")
def runs(job: Path | None, limit: int, as_json: bool) -> None:
    """List the latest runs, of one job or of all."""
    from mcprun.cli.results import print_runs
    from mcprun.job.paths import job_id
    from mcprun.store.database import default_home, reports_folder
    from mcprun.views.summary import run_facts

    with reading() as reader:
        found = reader.runs(limit, job_id(job) if job else None)
    if as_json:
        say_all(json.dumps(run_facts(run), ensure_ascii=False) + "\n" for run in found)
    else:
        print_runs(found)
        if any(run.stopped_by == "kill" for run in found):  # such a run could not do this itself
            from mcprun.batch.reports import write_index

            write_index(default_home())
        if (index := reports_folder(default_home()) / "index.html").exists():
            say(plain(f"All runs: {index}"), err=True)


@click.command()
@click.argument("run", default="last")
@click.argument("case", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON.")
def show(run: str, case: str | None, as_json: bool) -> None:
    """Show a run's answers, or one case's trace.

    RUN is an id, the start of one, or `last`.
    """
    from mcprun.cli.results import print_run, print_trace
    from mcprun.views.summary import json_line

    with reading() as reader:
        stored = reader.run(run)
        one = None if case is None else reader.case(stored.id, case)
        if as_json:
            say_all(json_line(reader, stored, one))
        elif one:
            print_trace(reader, stored, one)
        else:
            print_run(reader, stored)


@click.command()
@click.argument("run", default="last")
@click.option(
    "--format",
    type=click.Choice(["html", "csv", "jsonl", "junit"]),
    help="By default the file's own, or else html.",
)
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="A file, in place of stdout."
)
def export(run: str, format: str | None, output: Path | None) -> None:
    """Write a run's report, a table of its cases, or JUnit XML."""
    from mcprun.batch.files import write_whole
    from mcprun.views.junit import junit
    from mcprun.views.report import report_html
    from mcprun.views.table import BOM, table

    format = format or (output and output.suffix.lower().removeprefix(".")) or "html"
    if format not in ("html", "htm", "csv", "jsonl", "junit", "xml"):
        raise click.UsageError(
            f"a run cannot be written as .{format}; use .html, .csv, .jsonl or .xml, or give --format"
        )
    with reading() as reader:
        stored = reader.run(run)
        if format in ("html", "htm"):
            pieces = report_html(reader, stored)
        elif format in ("junit", "xml"):
            pieces = junit(reader, stored)
        else:
            pieces = table(lambda: reader.cases(stored.id), format, spending=True)
        if output is None:
            say_all(pieces)
            return
        try:
            write_whole(output, chain([BOM] if format == "csv" else [], pieces))
        except OSError as error:
            fail(f"cannot write {output}: {error.strerror}", 1)
