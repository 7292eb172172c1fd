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
@options.report
@options.overrides
@click.option("--fresh", is_flag=True, help="Start anew, even if an unfinished run has sent writes.")
@click.option(
    "--moved-from",
    metavar="JOB",
    type=click.Path(path_type=Path),
    help="Take over this old path's `once` keys and spending.",
)
@options.temporal("Run the cases on workers, through this Temporal server.")
def run(
    paths: Sequence[Path],
    how: options.Manner,
    report: Path | None,
    fresh: bool,
    moved_from: Path | None,
    **overrides: Any,
) -> None:
    """Run jobs. This is the default command."""
    if (report or moved_from) and len(paths) > 1:
        raise click.UsageError(
            f"{'--report' if report else '--moved-from'} names one file, so it takes one job"
        )
    unattended = how.notify and not (sys.stderr and sys.stderr.isatty())
    jobs = options.load_jobs(paths, overrides, partial(_tell_of, paths, how) if unattended else None)

    from mcprun.batch.runner import side_by_side
    from mcprun.cli.session import run_and_exit

    run_and_exit(
        lambda runner: side_by_side(runner.start(job, fresh=fresh, moved_from=moved_from) for job in jobs),
        how,
        named=len(jobs) > 1,
        report=options.report_for(jobs[0], report),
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
