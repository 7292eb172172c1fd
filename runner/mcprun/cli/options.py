"""The arguments and options that several commands share, and loading what they name."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mcprun.cli.output import fail

if TYPE_CHECKING:
    from mcprun.job.plan import Job


def _pairs(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if any("=" not in pair[1:] for pair in given):
        raise click.BadParameter("write it as NAME=VALUE")
    return dict(pair.split("=", 1) for pair in given)


jobs = click.argument(
    "paths", metavar="JOB...", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False)
)
model = click.option(
    "--model", metavar="NAME", help="provider:name, local, local:FILE.gguf, or a name at the job's endpoint."
)
variables = click.option(
    "--var", "vars", metavar="NAME=VALUE", multiple=True, callback=_pairs, help="Set one of `vars`."
)
verbose = click.option("-v", "--verbose", is_flag=True, help="Log each connection, request and call.")


@contextmanager
def job_errors() -> Iterator[None]:
    from mcprun.job.errors import JobError

    try:
        yield
    except JobError as error:
        fail(error, 2)


def load_jobs(paths: Sequence[Path], overrides: dict[str, Any]) -> list["Job"]:
    from mcprun.job.load import load_job, refuse_unknown_vars
    from mcprun.job.source import Overrides

    distinct = {path.resolve(): path for path in paths}  # a job named twice would write twice
    with job_errors():
        loaded = [load_job(path, Overrides(**overrides)) for path in distinct.values()]
        refuse_unknown_vars(overrides["vars"], loaded)

        from mcprun.batch.equipment import check_prices

        for job in loaded:
            check_prices(job)
    return loaded
