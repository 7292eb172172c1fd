"""`mcp-run worker`."""

import os
from collections.abc import Sequence
from pathlib import Path

import click

from mcprun.cli import options


@click.command()
@options.jobs
@options.temporal("The Temporal server, as HOST:PORT.", required=True)
@click.option(
    "--concurrency",
    metavar="N",
    type=click.IntRange(1),
    help="Cases at once on this worker. By default, as many as its jobs allow.",
)
@options.model
@options.verbose
def worker(
    paths: Sequence[Path], site: str, concurrency: int | None, model: str | None, verbose: bool
) -> None:
    """Serve these jobs' cases from Temporal, until it is stopped."""
    if not site:
        raise click.UsageError("a worker needs the address of a Temporal server")

    from mcprun.batch.host import Stop
    from mcprun.cli.output import fail, one_line, say
    from mcprun.cli.progress import Display
    from mcprun.cli.session import run_stoppable
    from mcprun.cluster.served import ServedJobs
    from mcprun.cluster.worker import serve
    from mcprun.events import RunError
    from mcprun.job.load import load_job
    from mcprun.job.source import Overrides
    from mcprun.store.database import default_home

    with options.job_errors():
        jobs = ServedJobs(paths, lambda path: load_job(path, Overrides(model, serving=True)), default_home())
    slots, stop = concurrency or sum(job.concurrency for job in jobs.jobs), Stop()

    async def work() -> None:
        await serve(jobs, site, slots, stop, lambda text: say(one_line(text), err=True))
        os._exit(0)  # its cases and servers have ended, and the SDK would wait for a Temporal that is down

    try:
        run_stoppable(work, stop, Display(verbose=verbose, live=False))
    except RunError as fault:
        fail(fault, 1)
