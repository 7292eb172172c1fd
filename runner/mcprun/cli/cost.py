"""`cost`: what has been spent, by job, model and month."""

import json
import re
from pathlib import Path

import click

from mcprun.cli.options import default_reader, json_flag
from mcprun.cli.terminal import echo
from mcprun.store.database import default_home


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
    from mcprun.store.job_history import history_name
    from mcprun.views.costs import costs_data, costs_table

    with default_reader() as reader:
        name = history_name(default_home(), job) if job else None
        if job and not job.exists() and not (reader.runs(1, name) or reader.costs(job=name)):
            raise click.UsageError(f"there is no job {job}, and no run of one")
        found = reader.costs(job=name, month=month)
    if as_json:
        echo(json.dumps(costs_data(found), ensure_ascii=False))
    elif found:
        echo("\n".join(costs_table(found)))
    else:
        echo(f"Nothing has been spent{f' in {month}' if month else ''}.", err=True)
