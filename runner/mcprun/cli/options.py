"""The arguments and options that several commands share, and loading what they name."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mcprun.cluster import parse_address
from mcprun.store.database import default_home

if TYPE_CHECKING:
    from mcprun.job.plan import Job
    from mcprun.store.reader import Reader


def _parse_pairs(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if any("=" not in pair[1:] for pair in given):
        raise click.BadParameter("write it as NAME=VALUE")
    values: dict[str, str] = {}
    for name, value in (pair.split("=", 1) for pair in given):
        if values.setdefault(name, value) != value:
            raise click.BadParameter(f'"{name}" is given two values; keep one')
    return values


def refuse_repeats(context: click.Context, args: list[str]) -> None:
    """Refuses an option that takes one value and is given twice, since click would keep only the last."""
    _, _, given = context.command.make_parser(context).parse_args(list(args))
    for option in given:
        takes_one_value = isinstance(option, click.Option) and not (option.multiple or option.is_flag)
        if takes_one_value and given.count(option) > 1:
            problem = f"{option.opts[-1]} is given more than once, and takes one value"
            raise click.UsageError(f"{problem}; keep one, or run the command once for each", context)


# Each of these makes an option, given its help and whatever else differs between commands.
number = partial(click.option, metavar="N", type=click.IntRange(1))
output_file = partial(click.option, type=click.Path(dir_okay=False, path_type=Path))
json_flag = partial(click.option, "--json", "as_json", is_flag=True)
var = partial(click.option, "--var", "vars", metavar="NAME=VALUE", multiple=True, callback=_parse_pairs)
temporal = partial(click.option, "--temporal", metavar="ADDRESS", callback=lambda *got: parse_address(got[2]))

JOB_PATH = click.Path(path_type=Path, readable=False)  # the loader says better why a file cannot be read

jobs = click.argument("paths", metavar="JOB...", nargs=-1, required=True, type=JOB_PATH)
model = click.option(
    "--model", metavar="NAME", help="provider:name, local, local:FILE.gguf, or a name at the job's endpoint."
)
variables = var(help="Set one of `vars`.")
verbose = click.option("-v", "--verbose", is_flag=True, help="Log each connection, request and call.")
concurrency = number("--concurrency", help="Cases at once, in each job.")
report = output_file("--report", help="Write the report here.")
period = click.option(
    "--period",
    metavar="PERIOD",
    help="Such as 2026-11, in place of the last complete one. `run` also takes a range, A..B.",
)
_OVERRIDES = (
    model,
    variables,
    period,
    click.option(
        "--task", "tasks", metavar="ID", multiple=True, help="Run only this task and what it needs."
    ),
    number("--limit", help="Take only each task's first N rows."),
    concurrency,
)


def overrides(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OVERRIDES):
        command = option(command)
    return command


def report_for(job: "Job", path: Path | None) -> Path | None:
    if path:
        job.protect(path, "--report")
    return path and path.absolute()


@dataclass(frozen=True)
class OutputOptions:
    """How a command that runs jobs reports on them."""

    as_json: bool
    quiet: bool
    verbose: bool
    notify: bool | None  # None leaves it to the command


def output_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command these options as its argument `output`."""

    @json_flag(help="Print one line of JSON for each run.")
    @click.option("-q", "--quiet", is_flag=True, help="Print nothing unless something goes wrong.")
    @verbose
    @click.option(
        "--notify/--no-notify", default=None, help="Send notices even for a range of periods, or send none."
    )
    @wraps(command)
    def with_output(as_json: bool, quiet: bool, verbose: bool, notify: bool | None, **others: Any) -> None:
        if quiet and verbose:
            raise click.UsageError("choose one of --quiet and --verbose")
        command(output=OutputOptions(as_json, quiet, verbose, notify), **others)

    return with_output


def default_reader() -> AbstractContextManager["Reader"]:
    from mcprun.store.reader import open_reader

    return open_reader(default_home())


def stored_job(reader: "Reader", file: Path | None) -> str | None:
    """The name under which a JOB argument's history is stored. A file that has been deleted may have one."""
    from mcprun.store.job_history import history_name

    if file is None:
        return None
    name = history_name(default_home(), file)
    if not (file.exists() or reader.runs(1, name) or reader.costs(job=name)):
        raise click.UsageError(f"there is no job {file}, and no run of one")
    return name


def distinct(paths: Sequence[Path]) -> list[Path]:
    """Each job once, since one that is named twice would write twice."""
    return list({path.resolve(): path for path in paths}.values())


def load_jobs(paths: Sequence[Path], overrides: dict[str, Any]) -> list["Job"]:
    from mcprun.job.load import check_var_names, load_job
    from mcprun.job.plan import Overrides

    loaded = [load_job(path, Overrides(**overrides)) for path in distinct(paths)]
    check_var_names(overrides["vars"], loaded)
    return loaded
