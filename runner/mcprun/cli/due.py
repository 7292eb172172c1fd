"""`mcp-run due`."""

import sys
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mcprun.cli import options
from mcprun.cli.output import fail, plain, say

if TYPE_CHECKING:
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

    from mcprun.batch.due import Complain, next_step
    from mcprun.job.timetables import job_files
    from mcprun.store.database import StoreError, default_home
    from mcprun.store.ticks import open_ticks

    codes, busy = set(), []
    try:  # options.store_errors() would import the reader, and pydantic with it
        with open_ticks(default_home()) as ticks:
            for file in job_files(paths):
                step = next_step(file, ticks, began)
                if isinstance(step, Complain) and not step.is_news:
                    say(plain(str(step.error)), err=True)
                    codes.add(2)
                elif step:
                    busy.append(file)
            codes |= _work(busy, ticks, began, how) if busy else set()
    except StoreError as error:
        fail(error, 1)
    sys.exit(min(codes - {0}, default=0))


def _work(files: Sequence["JobFile"], ticks: "Ticks", began: datetime, how: options.Manner) -> set[int]:
    """Returns the exit codes that came of it."""
    from mcprun.batch.due_work import DueWork
    from mcprun.batch.runner import Runner, side_by_side
    from mcprun.cli.session import run_and_exit

    codes = set()

    def complain(error: Exception) -> None:
        say(plain(str(error)), err=True)
        codes.add(2)

    async def work(runner: Runner) -> list[str]:
        each = await side_by_side(DueWork(file, runner, ticks, complain).run(began) for file in files)
        return list(chain.from_iterable(each))

    try:
        run_and_exit(work, how, named=len(files) > 1)
    except SystemExit as ending:
        return codes | {int(ending.code or 0)}
