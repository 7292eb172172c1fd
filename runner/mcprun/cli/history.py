"""`runs`, `show`, `export`, `cost` and `prune`: the commands for stored runs."""

import json
import re
from contextlib import suppress
from itertools import chain
from pathlib import Path

import click

from mcprun.cli.options import default_reader, json_flag, number, output_file, stored_job
from mcprun.cli.terminal import echo, echo_all, fail
from mcprun.store.database import default_home, reports_folder
from mcprun.wording import plural

FORMATS = ("html", "csv", "jsonl", "junit", "markdown")


@click.command()
@click.argument("job", required=False, type=click.Path(path_type=Path))
@number("--limit", type=click.IntRange(1, 1 << 31), default=20, show_default=True, help="How many.")
@json_flag(help="Print one line of JSON for each run.")
def runs(job: Path | None, limit: int, as_json: bool) -> None:
    """List the latest runs, of one job or of all."""
    from mcprun.cli.results import print_runs
    from mcprun.store.job_history import history_name
    from mcprun.views.summary import run_data

    with default_reader() as reader:
        found = reader.runs(limit, history_name(default_home(), job) if job else None)
    if as_json:
        echo_all(json.dumps(run_data(run), ensure_ascii=False) + "\n" for run in found)
    else:
        print_runs(found)
        if any(run.stopped_by == "kill" for run in found):  # such a run could not do this itself
            from mcprun.views.report import write_index

            write_index(default_home())
        if (index := reports_folder(default_home()) / "index.html").exists():
            echo(f"All runs: {index}", err=True)


@click.command()
@click.argument("run", default="last")
@click.argument("case", required=False)
@json_flag(help="Print one line of JSON.")
def show(run: str, case: str | None, as_json: bool) -> None:
    """Show a run's answers, or one case's trace.

    RUN is an id, the start of one, or `last`.
    """
    from mcprun.cli.results import print_run, print_trace
    from mcprun.views.summary import json_line

    with default_reader() as reader:
        stored = reader.run(run)
        stored_case = None if case is None else reader.case(stored.id, case)
        if as_json:
            echo_all(json_line(reader, stored, stored_case))
        elif stored_case:
            print_trace(reader, stored, stored_case)
        else:
            print_run(reader, stored)


@click.command()
@click.argument("run", default="last")
@click.option("--format", type=click.Choice(FORMATS), help="By default the file's own, or else html.")
@output_file("-o", "--output", help="A file, in place of stdout.")
def export(run: str, format: str | None, output: Path | None) -> None:
    """Write a run's report, a table of its cases, JUnit XML, or a summary in Markdown."""
    from mcprun.store.files import write_atomically
    from mcprun.views.markdown import markdown_summary
    from mcprun.views.report import report_html
    from mcprun.views.stages import Stages
    from mcprun.views.tables import BOM, cases_table

    format = format or (output and output.suffix.lower().removeprefix(".")) or "html"
    if format not in (*FORMATS, "htm", "xml", "md"):
        raise click.UsageError(
            f"a run cannot be written as .{format}; use .html, .csv, .jsonl, .xml or .md, or give --format"
        )
    with default_reader() as reader:
        stored = reader.run(run)
        if format in ("html", "htm"):
            pieces = report_html(reader, stored)
        elif format in ("junit", "xml"):
            from mcprun.views.junit import junit_xml  # its XML library imports an HTTP client

            pieces = junit_xml(reader, stored)
        elif format in ("markdown", "md"):
            pieces = markdown_summary(reader, stored)
        else:
            stages = Stages(reader, stored)
            pieces = cases_table(lambda: reader.cases(stored.id), format, spending=True, stages=stages)
        if output is None:
            echo_all(pieces)
            return
        try:
            write_atomically(output, chain([BOM] if format == "csv" else [], pieces))
        except OSError as error:
            fail(f"cannot write {output}: {error.strerror}", 1)


def _month(_: click.Context, __: click.Parameter, given: str | None) -> str | None:
    if given is not None and not re.fullmatch(r"[0-9]{4}-(0[1-9]|1[0-2])", given):
        raise click.BadParameter(f'"{given}" is not a month; write it like 2027-01')
    return given


@click.command()
@click.argument("job", required=False, type=click.Path(path_type=Path))
@click.option("--month", metavar="YYYY-MM", callback=_month, help="Only this month, in each job's time zone.")
@json_flag(help="Print one line of JSON.")
def cost(job: Path | None, month: str | None, as_json: bool) -> None:
    """Show what has been spent on models, by month, job and model.

    Tests, judges and pruned runs count too.
    """
    from mcprun.views.costs import costs_data, costs_table

    with default_reader() as reader:
        found = reader.costs(job=stored_job(reader, job), month=month)
    if as_json:
        echo(json.dumps(costs_data(found), ensure_ascii=False))
    elif found:
        echo("\n".join(costs_table(found)))
    else:
        echo(f"Nothing has been spent{f' in {month}' if month else ''}.", err=True)


def _age(_: click.Context, __: click.Parameter, given: str | None) -> float | None:
    from mcprun.parsing.values import parse_duration

    if given is None:
        return None
    # Elsewhere 90 is seconds and 6m is minutes. Here a slip for days or months would erase everything.
    if given.endswith(("d", "h")):
        with suppress(ValueError):
            return parse_duration(given)
    raise click.BadParameter("write it in days or hours, like 90d or 12h")


@click.command()
@click.argument("job", required=False, type=click.Path(path_type=Path))
@click.option("--older-than", metavar="AGE", callback=_age, help="Only runs older than this, such as 90d.")
@number("--keep", type=click.IntRange(0), help="Spare each job's latest N runs.")
@click.option("--force", is_flag=True, help="Also those that are unfinished, waiting or guard writes.")
@click.option("--dry-run", is_flag=True, help="List the runs, and erase nothing.")
def prune(job: Path | None, older_than: float | None, keep: int | None, force: bool, dry_run: bool) -> None:
    """Erase old runs and their reports, of one job or of all.

    Unfinished and waiting runs stay, as do each job's last tick, its `once` keys and its costs.
    """
    if older_than is None and keep is None:
        raise click.UsageError("say which runs may go, with --older-than, --keep or both")

    from mcprun.cli.results import print_runs
    from mcprun.store import prune
    from mcprun.store.reserve import reserve_released
    from mcprun.views.report import write_index

    home = default_home()
    with reserve_released(home), default_reader() as reader:  # even reading needs a little room
        old = list(prune.expired_runs(reader, stored_job(reader, job), older_than or 0, keep or 0))
        chosen = [run for run in old if force or not prune.is_needed(reader, run)]
        if dry_run and chosen:
            print_runs(chosen)
        size = prune.disk_use(home)
        erased = len(chosen) if dry_run else prune.prune(home, chosen)
    if not dry_run:
        write_index(home)
    freed = "" if dry_run else f", which freed {max(0, size - prune.disk_use(home)) / 1e6:,.1f} MB"
    echo(f"{'Would erase' if dry_run else 'Erased'} {plural(erased, 'run')}{freed}.")
    if needed := len(old) - len(chosen):
        echo(
            f"{needed:,} more stay, since they are unfinished, waiting or guard writes; --force erases them."
        )
