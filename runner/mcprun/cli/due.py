"""`mcp-run due`."""

import sys
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mcprun.cli import options
from mcprun.cli.output import fail, plain, say

if TYPE_CHECKING:
    from mcprun.cron.due import Step
    from mcprun.job.timetables import JobFile
    from mcprun.store.ticks import Ticks

job_paths = click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False)
)


@click.command()
@job_paths
@options.manner
def due(paths: Sequence[Path], how: options.Manner) -> None:
    """Run the jobs whose scheduled time has come. Cron starts this every minute.

    Each PATH is a job or a folder of jobs. With nothing due, nothing is printed.
    """
    began = datetime.now(UTC)

    from mcprun.cron.due import Complain, next_step
    from mcprun.job.timetables import Unscheduled, job_files
    from mcprun.store.database import StoreError, default_home
    from mcprun.store.ticks import open_ticks

    codes, steps = set(), {}

    def repeat(error: Exception) -> None:
        codes.add(2)
        if not how.quiet:  # or cron would mail it every minute
            say(plain(str(error)), err=True)

    try:  # options.store_errors() would import the reader, and pydantic with it
        with open_ticks(default_home()) as ticks:
            for file in job_files(paths, ticks.jobs()):
                try:
                    step = next_step(file, ticks, began)
                except Unscheduled as error:
                    say(plain(str(error)), err=True)
                    codes.add(2)
                    continue
                if isinstance(step, Complain) and step.is_repeat:
                    repeat(step.error)
                elif step:
                    steps[file] = step
            if steps:
                codes.add(_work(steps, ticks, began, how, repeat))
    except StoreError as error:
        fail(error, 1)
    sys.exit(min(codes - {0}, default=0))


def _work(
    steps: Mapping["JobFile", "Step"],
    ticks: "Ticks",
    began: datetime,
    how: options.Manner,
    repeat: Callable[[Exception], None],
) -> int:
    """Returns the exit code of the runs."""
    from mcprun.batch.runner import Runner, side_by_side
    from mcprun.cli.session import run_and_print
    from mcprun.cron.work import DueWork

    async def work(runner: Runner) -> list[str]:
        each = await side_by_side(
            DueWork(file, runner, ticks, repeat).run(step, began) for file, step in steps.items()
        )
        return list(chain.from_iterable(each))

    return run_and_print(work, how, named=len(steps) > 1)
