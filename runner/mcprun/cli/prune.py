"""`mcp-run prune`."""

from pathlib import Path

import click

from mcprun.cli.options import reading
from mcprun.cli.output import say


def _age(_: click.Context, __: click.Parameter, given: str | None) -> float | None:
    from mcprun.job.scalars import seconds

    if given is None:
        return None
    try:
        # Elsewhere 90 is seconds and 6m is minutes. Here a slip for days or months would erase everything.
        if given.endswith(("d", "h")):
            return seconds(given)
    except ValueError:
        pass
    raise click.BadParameter("write it in days or hours, like 90d or 12h")


@click.command()
@click.argument("job", required=False, type=click.Path(path_type=Path))
@click.option("--older-than", metavar="AGE", callback=_age, help="Only runs older than this, such as 90d.")
@click.option("--keep", metavar="N", type=click.IntRange(0), help="Spare each job's latest N runs.")
@click.option("--force", is_flag=True, help="Also those that are unfinished or waiting.")
@click.option("--dry-run", is_flag=True, help="List the runs, and erase nothing.")
def prune(job: Path | None, older_than: float | None, keep: int | None, force: bool, dry_run: bool) -> None:
    """Erase old runs and their reports, of one job or of all.

    Unfinished and waiting runs stay, as do each job's last tick, its `once` keys and the month's spending.
    """
    if older_than is None and keep is None:
        raise click.UsageError("say which runs may go, with --older-than, --keep or both")

    from mcprun.batch import prune
    from mcprun.cli.results import print_runs
    from mcprun.job.paths import job_id
    from mcprun.store.database import default_home

    home = default_home()
    with reading() as reader:
        name = job_id(job) if job else None
        if job and not job.exists() and not reader.runs(1, name):
            raise click.UsageError(f"there is no job {job}, and no run of one")
        old = list(prune.expired(reader, name, older_than or 0, keep or 0))
        doomed = [run for run in old if force or not prune.is_needed(reader, run)]
        if dry_run and doomed:
            print_runs(doomed)
        size = prune.disk_use(home)
        erased = len(doomed) if dry_run else prune.prune(home, doomed)
    freed = "" if dry_run else f", which freed {max(0, size - prune.disk_use(home)) / 1e6:,.1f} MB"
    say(f"{'Would erase' if dry_run else 'Erased'} {erased:,} run(s){freed}.")
    if needed := len(old) - len(doomed):
        say(f"{needed:,} more stay, since they are unfinished or waiting; --force erases those too.")
