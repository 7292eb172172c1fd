"""`mcp-run run`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mcprun.cli.output import fail, say_all

if TYPE_CHECKING:
    from mcprun.job.plan import Job


def _pairs(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if any("=" not in pair[1:] for pair in given):
        raise click.BadParameter("write it as NAME=VALUE")
    return dict(pair.split("=", 1) for pair in given)


@click.command()
@click.argument(
    "paths", metavar="JOB...", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False)
)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each run.")
@click.option("-q", "--quiet", is_flag=True, help="Print nothing unless something goes wrong.")
@click.option("-v", "--verbose", is_flag=True, help="Log each connection, reply and call.")
@click.option("--report", type=click.Path(dir_okay=False, path_type=Path), help="Write the report here.")
@click.option(
    "--model", metavar="NAME", help="local, local:FILE.gguf, or another name at the job's endpoint."
)
@click.option(
    "--var", "vars", metavar="NAME=VALUE", multiple=True, callback=_pairs, help="Set one of `vars`."
)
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
    jobs = _load(paths, overrides)
    if report and report.resolve() in {*jobs[0].inputs, *(output.path for output in jobs[0].outputs)}:
        raise click.UsageError(f"--report would overwrite {report}, which the job uses")

    from mcprun.cli.results import print_problems, print_run
    from mcprun.cli.session import run_watched
    from mcprun.store.database import StoreError, default_home
    from mcprun.store.reader import open_reader
    from mcprun.views.summary import json_line

    home = default_home()
    try:
        ids = run_watched(jobs, home, report and report.absolute(), quiet=quiet, verbose=verbose)
        with open_reader(home) as reader:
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
    statuses = {stored.status for stored in runs}
    sys.exit(1 if "failed" in statuses else 0 if statuses == {"ok"} else 3)


def _load(paths: Sequence[Path], overrides: dict[str, Any]) -> list["Job"]:
    from mcprun.job.errors import JobError, suggestion
    from mcprun.job.load import load_job
    from mcprun.job.source import Overrides

    distinct = {path.resolve(): path for path in paths}  # a job named twice would write twice
    try:
        jobs = [load_job(path, Overrides(**overrides)) for path in distinct.values()]
    except JobError as error:
        fail(error, 2)
    known = {name for job in jobs for name in job.var_names}
    for name in overrides["vars"].keys() - known:
        fail(f'--var: no job has a variable "{name}"; {suggestion(name, known)}', 2)
    return jobs
