"""`mcp-run run`."""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from mcprun.cli import options


@click.command()
@options.jobs
@options.manner
@click.option("--report", type=click.Path(dir_okay=False, path_type=Path), help="Write the report here.")
@options.model
@options.variables
@click.option("--period", metavar="PERIOD", help="Such as 2026-11, in place of the last complete one.")
@click.option("--task", "tasks", metavar="ID", multiple=True, help="Run only this task and what it needs.")
@click.option("--limit", metavar="N", type=click.IntRange(1), help="Take only each task's first N rows.")
@options.concurrency
@click.option("--fresh", is_flag=True, help="Start anew, even if an unfinished run has sent writes.")
def run(
    paths: Sequence[Path], how: options.Manner, report: Path | None, fresh: bool, **overrides: Any
) -> None:
    """Run jobs. This is the default command."""
    if report and len(paths) > 1:
        raise click.UsageError("--report names one file, so it takes one job")
    unattended = how.notify and not (sys.stderr and sys.stderr.isatty())
    jobs = options.load_jobs(paths, overrides, partial(_tell_of, paths, how) if unattended else None)
    if report and report.resolve() in {*jobs[0].inputs, *(output.path for output in jobs[0].outputs)}:
        raise click.UsageError(f"--report would overwrite {report}, which the job uses")

    from mcprun.batch.runner import side_by_side
    from mcprun.cli.session import run_and_exit

    run_and_exit(
        lambda runner: side_by_side(runner.start(job, fresh=fresh) for job in jobs),
        how,
        named=len(jobs) > 1,
        report=report and report.absolute(),
    )


def _tell_of(paths: Sequence[Path], how: options.Manner, mistake: Exception) -> None:
    """Under cron, nobody may be reading the message that says why these jobs have not run."""
    from mcprun.job.source import whom_to_tell

    if heard := [path for path in paths if whom_to_tell(path)[1]]:
        from mcprun.batch.runner import side_by_side
        from mcprun.cli.session import run_and_exit

        run_and_exit(
            lambda runner: side_by_side(runner.pass_over(path, "failed", str(mistake), 2) for path in heard),
            how,
        )
