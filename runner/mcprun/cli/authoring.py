"""`init`, `check` and `schema`: the commands for writing a job."""

import json
import os
import shlex
import sys
from collections.abc import AsyncIterator, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mcprun.cli import options
from mcprun.cli.terminal import echo, echo_styled, fail, one_line
from mcprun.errors import RunError
from mcprun.store.database import default_home
from mcprun.wording import plural

if TYPE_CHECKING:
    from mcprun.job.targets import Target
    from mcprun.preflight import PreflightResult


# The example jobs that `init` copies out, with the files that each needs beside it.
EXAMPLES = {
    "monthly_report": ("categories.csv", "monthly_report.html.j2"),
    "quarterly_report": ("quarterly_report.csv", "quarterly_report.html.j2"),
    "sales_zh": ("sales_zh.md.j2",),
    "smart_home": (),
    "customer_service": ("sample/tickets.csv",),
    "tool_descriptions": ("sample/shop_questions.csv",),
    "month_end": ("month_end.html.j2", "sample/invoices.sql"),
    "daily_triage": ("sample/tickets.sql",),
}


class _WithServerCommand(click.Command):
    """Passes the words after `--` as `command`. Click would not tell one such word from an argument."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        rest = super().parse_args(ctx, args[:end])
        if args[end:] == ["--"]:
            raise click.UsageError("write the command that starts the server after --", ctx)
        ctx.params["command"] = tuple(args[end + 1 :])
        return rest

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "[-- COMMAND...]"]


@click.command(cls=_WithServerCommand)
@click.argument("target", required=False)
@click.option("--suite", is_flag=True, help="Have the model draft a test of the servers' tools.")
@click.option(
    "--example",
    type=click.Choice(list(EXAMPLES)),
    metavar="NAME",
    help=f"Copy out an example job with its files: {', '.join(EXAMPLES)}.",
)
@options.output_file(
    "-o", "--output", help="The job file to write. By default, job.yaml, suite.yaml or the example's name."
)
@options.model
def init(
    target: str | None,
    command: tuple[str, ...],
    suite: bool,
    example: str | None,
    output: Path | None,
    model: str | None,
) -> None:
    """Write a starter job that runs, draft a test suite, or copy out an example.

    TARGET gives its servers: a script, a URL, a file of servers or a job. So does a server's command
    after `--`. The default is the sample shop.
    """
    from mcprun.cli.scaffold import example_instructions, example_job, read_example, starter_job

    if target and command:
        raise click.UsageError("choose one of TARGET and a command after --")
    servers = target or command
    if example and (servers or suite):
        raise click.UsageError("an example has its own servers and tasks; give --example without them")
    output = output or Path(f"{example or ('suite' if suite else 'job')}.yaml")
    job = shlex.quote(output.as_posix())
    if suite:
        if not servers:
            raise click.UsageError("--suite needs a server; give a TARGET, or its command after --")
        _init_suite(servers, output, model)
    elif example:
        beside = {output.parent / name: read_example(name) for name in EXAMPLES[example]}
        names = _write({output: example_job(example, model)} | beside)
        echo(f"Wrote {names}.\n\n{example_instructions(example).replace(f'{example}.yaml', job)}")
    else:
        _write({output: starter_job(servers, output.absolute().parent, model)})
        echo(f"Wrote {output}. Run it with: mcp-run {job}")


def _init_suite(target: "Target", output: Path, model: str | None) -> None:
    """Draft with the model and servers of the job that is to be written, so that they are known to work."""
    from mcprun.cli.foreground import stoppable_loop
    from mcprun.cli.progress import ProgressDisplay
    from mcprun.cli.scaffold import suite_job, suite_rows
    from mcprun.engine.context import RunOptions
    from mcprun.engine.runner import run_all
    from mcprun.job.targets import load_for_chat, load_toolless_job
    from mcprun.parsing.documents import parse_yaml
    from mcprun.regress.drafting import SYSTEM, Draft, run_drafting

    rows, path = output.with_name(f"{output.stem}_questions.csv"), output.absolute()
    _refuse_existing([output, rows])
    text, draft = suite_job(target, path.parent, model, rows.name), Draft()
    with _writing(output):
        path.parent.mkdir(parents=True, exist_ok=True)  # the servers start from there
    job = load_for_chat(parse_yaml(text, path), path)
    work = partial(run_drafting, load_toolless_job(parse_yaml(text, path), path, None, SYSTEM), draft)
    display = ProgressDisplay(verbose=False)
    settings = RunOptions(default_home(), display, show_downloads=True)
    with stoppable_loop(settings.stop, display) as loop:
        (id,) = loop.run(run_all(settings, lambda runner: [runner.run_adhoc(job, "chat", work)]))
    with options.default_reader() as reader:
        run = reader.run(id)
    if run.status != "ok":
        fail(f"no suite was written: {run.reason}", run.exit_code or 1)
    names = _write({output: text, rows: suite_rows(draft.questions, draft.model)})
    echo(f"Wrote {names}, with {plural(len(draft.questions), 'model-labelled question')}.")
    for note in draft.notes:
        echo(one_line(note))
    echo(f"Read and correct them, then run: mcp-run test {shlex.quote(output.as_posix())}")


def _refuse_existing(paths: Collection[Path]) -> None:
    for path in filter(os.path.lexists, paths):
        other = "a file in another folder" if len(paths) > 1 else "another file"
        fail(f"{path} exists already; name {other} with --output", 2)


def _write(files: Mapping[Path, str]) -> str:
    """Write new files, or none if one exists. Returns their names."""
    _refuse_existing(files)
    for path, text in files.items():
        with _writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
    return ", ".join(map(str, files))


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        fail(f"cannot write {error.filename or path}: {error.strerror}; name another place with --output", 2)


@click.command()
@options.jobs
@options.model
@options.variables
@options.period
@options.temporal(help="Check the way to this Temporal server, in place of the servers and models.")
@options.verbose
def check(paths: Sequence[Path], verbose: bool, **overrides: Any) -> None:
    """Prove that a job can run, without running it.

    Its file is checked, each server is started, and each model gets one short request. No tool is called.
    """
    jobs = options.load_jobs(paths, overrides)

    from mcprun.cli.foreground import run_cancellable
    from mcprun.job.plan import Overrides
    from mcprun.preflight import check_job
    from mcprun.regress.suites import load_variants

    for job in jobs:
        load_variants(job.path, Overrides(**overrides), list(job.variants))

    checks = [check_job(job, default_home()) for job in jobs]
    checks += [_check_temporal(overrides["temporal"])] if overrides["temporal"] else []
    passed = [run_cancellable(_print_results(results), verbose=verbose) for results in checks]
    sys.exit(0 if all(passed) else 1)


async def _check_temporal(address: str) -> AsyncIterator["PreflightResult"]:
    from mcprun.cluster.service import TemporalService
    from mcprun.preflight import PreflightResult

    try:
        service = await TemporalService.connect(address, echo)
        workers = await service.count_workers()
    except RunError as error:
        yield PreflightResult("Temporal", str(error), False)
        return
    queue = f'the task queue "{service.queue}" in the namespace "{service.client.namespace}"'
    yield PreflightResult("Temporal", f"{plural(workers, 'worker')} lately seen on {queue}", True)
    if not workers:
        yield PreflightResult(
            "note", f"runs will wait for one: mcp-run worker JOB --temporal {address}", None
        )


async def _print_results(results: AsyncIterator["PreflightResult"]) -> bool:
    """Print each result as it comes. Returns whether none has failed."""
    marks = {True: click.style("✓", "green"), False: click.style("✗", "red"), None: "·"}
    passed = True
    async for result in results:
        echo_styled(f"{marks[result.passed]} {one_line(f'{result.subject}: {result.text}')}")
        passed &= result.passed is not False
    return passed


@click.command()
def schema() -> None:
    """Print the job file's JSON Schema, for editors."""
    from mcprun.cli.scaffold import editor_schema

    echo(json.dumps(editor_schema(), indent=1, ensure_ascii=False))
