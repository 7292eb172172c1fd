"""The arguments and options that several commands share, and loading what they name."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mcprun.cli.output import fail

if TYPE_CHECKING:
    from mcprun.job.plan import Job
    from mcprun.store.reader import Reader


def _pairs(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if any("=" not in pair[1:] for pair in given):
        raise click.BadParameter("write it as NAME=VALUE")
    return dict(pair.split("=", 1) for pair in given)


def _address(_: click.Context, __: click.Parameter, given: str | None) -> str | None:
    if given is None:
        return None
    from mcprun import cluster

    with job_errors():
        return cluster.address(given)


def temporal(help: str, *, required: bool = False) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(
        "--temporal", "site", metavar="ADDRESS", callback=_address, required=required, help=help
    )


def var_option(help: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option("--var", "vars", metavar="NAME=VALUE", multiple=True, callback=_pairs, help=help)


jobs = click.argument(
    "paths", metavar="JOB...", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False)
)
model = click.option(
    "--model", metavar="NAME", help="provider:name, local, local:FILE.gguf, or a name at the job's endpoint."
)
variables = var_option("Set one of `vars`.")
verbose = click.option("-v", "--verbose", is_flag=True, help="Log each connection, request and call.")
concurrency = click.option(
    "--concurrency", metavar="N", type=click.IntRange(1), help="Cases at once, in each job."
)
report = click.option(
    "--report", type=click.Path(dir_okay=False, path_type=Path), help="Write the report here."
)
_OVERRIDES = (
    model,
    variables,
    click.option("--period", metavar="PERIOD", help="Such as 2026-11, in place of the last complete one."),
    click.option(
        "--task", "tasks", metavar="ID", multiple=True, help="Run only this task and what it needs."
    ),
    click.option("--limit", metavar="N", type=click.IntRange(1), help="Take only each task's first N rows."),
    concurrency,
)


def overrides(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OVERRIDES):
        command = option(command)
    return command


def report_for(job: "Job", path: Path | None) -> Path | None:
    if path:
        with job_errors():
            job.protect(path, "--report")
    return path and path.absolute()


@dataclass(frozen=True)
class Manner:
    """How a command that runs jobs tells of them."""

    as_json: bool
    quiet: bool
    verbose: bool
    notify: bool


def manner(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command these options as its argument `how`."""

    @click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each run.")
    @click.option("-q", "--quiet", is_flag=True, help="Print nothing unless something goes wrong.")
    @verbose
    @click.option("--no-notify", is_flag=True, help="Send no notices.")
    @wraps(command)
    def gathering(as_json: bool, quiet: bool, verbose: bool, no_notify: bool, **others: Any) -> None:
        if quiet and verbose:
            raise click.UsageError("choose one of --quiet and --verbose")
        command(how=Manner(as_json, quiet, verbose, not no_notify), **others)

    return gathering


@contextmanager
def store_errors() -> Iterator[None]:
    from mcprun.store.database import StoreError
    from mcprun.store.locks import Busy
    from mcprun.store.reader import NotFound

    try:
        yield
    except StoreError as error:
        fail(error, 1)
    except NotFound as error:
        fail(error, 2)
    except Busy as error:
        fail(error, 3)


@contextmanager
def reading() -> Iterator["Reader"]:
    from mcprun.store.database import default_home
    from mcprun.store.reader import open_reader

    with store_errors(), open_reader(default_home()) as reader:
        yield reader


@contextmanager
def job_errors(first: Callable[[Exception], None] | None = None) -> Iterator[None]:
    from mcprun.job.errors import JobError

    try:
        yield
    except JobError as error:
        if first:
            first(error)
        fail(error, 2)


def load_jobs(
    paths: Sequence[Path], overrides: dict[str, Any], on_mistake: Callable[[Exception], None] | None = None
) -> list["Job"]:
    from mcprun.job.load import load_job, refuse_unknown_vars
    from mcprun.job.source import Overrides

    distinct = {path.resolve(): path for path in paths}  # a job named twice would write twice
    with job_errors(on_mistake):
        loaded = [load_job(path, Overrides(**overrides)) for path in distinct.values()]
        refuse_unknown_vars(overrides["vars"], loaded)

        from mcprun.models.prices import check_prices

        for job in loaded:
            check_prices(job)
    return loaded
