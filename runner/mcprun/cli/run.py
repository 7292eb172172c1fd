"""`mcp-run run`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from mcprun.cli import options
from mcprun.cli.output import EXIT_CODES, fail, say_all


@click.command()
@options.jobs
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each run.")
@click.option("-q", "--quiet", is_flag=True, help="Print nothing unless something goes wrong.")
@options.verbose
@click.option("--report", type=click.Path(dir_okay=False, path_type=Path), help="Write the report here.")
@options.model
@options.variables
@click.option("--period", metavar="PERIOD", help="Such as 2026-11, in place of the last complete one.")
@click.option("--task", "tasks", metavar="ID", multiple=True, help="Run only this task and what it needs.")
@click.option("--limit", metavar="N", type=click.IntRange(1), help="Take only each task's first N rows.")
@click.option("--concurrency", metavar="N", type=click.IntRange(1), help="Cases at once, in each job.")
def run(
    paths: Sequence[Path], as_json: bool, quiet: bool, verbose: bool, report: Path | None, **overrides: Any
) -> None:
    """Run jobs. This is the default command."""
    if report and len(paths) > 1:
        raise click.UsageError("--report names one file, so it takes one job")
    if quiet and verbose:
        raise click.UsageError("choose one of --quiet and --verbose")
    jobs = options.load_jobs(paths, overrides)
    if report and report.resolve() in {*jobs[0].inputs, *(output.path for output in jobs[0].outputs)}:
        raise click.UsageError(f"--report would overwrite {report}, which the job uses")

    from mcprun.batch.host import Host, Stop
    from mcprun.cli.progress import Display
    from mcprun.cli.results import print_problems, print_run
    from mcprun.cli.session import run_watched
    from mcprun.store.database import StoreError, default_home
    from mcprun.store.reader import open_reader
    from mcprun.views.summary import json_line

    display = Display(named=len(jobs) > 1, quiet=quiet, verbose=verbose)
    host = Host(default_home(), display, Stop(), report and report.absolute(), show_downloads=not quiet)
    try:
        ids = run_watched(jobs, host, display)
        with open_reader(host.home) as reader:
            runs = [reader.run(id) for id in ids]
            for stored in runs:
                if as_json:
                    say_all(json_line(reader, stored))
                if quiet and stored.status != "ok":
                    print_problems(reader, stored)
                elif not quiet and not as_json:
                    print_run(reader, stored)
    except StoreError as error:
        fail(error, 1)
    sys.exit(min({EXIT_CODES[stored.status] for stored in runs} - {0}, default=0))
