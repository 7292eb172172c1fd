"""`init`, `check` and `schema`: the commands for writing a job."""

import json
import os
import shlex
import sys
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mcprun.cli import options
from mcprun.cli.terminal import echo, echo_styled, fail, one_line
from mcprun.store.database import default_home

if TYPE_CHECKING:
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


@click.command()
@click.argument("target", required=False)
@click.option(
    "--example",
    type=click.Choice(list(EXAMPLES)),
    metavar="NAME",
    help=f"Copy out an example job with its files: {', '.join(EXAMPLES)}.",
)
@options.output_file(
    "-o", "--output", help="The job file to write. By default, job.yaml or the example's name."
)
@options.model
def init(target: str | None, example: str | None, output: Path | None, model: str | None) -> None:
    """Write a starter job that runs, or copy out an example.

    TARGET gives its servers: a script, a URL, a file of servers or a job. The default is the sample shop.
    """
    from mcprun.cli.scaffold import example_instructions, example_job, read_example, starter_job

    if target and example:
        raise click.UsageError("an example has its own servers; choose one of TARGET and --example")
    output = output or Path(f"{example or 'job'}.yaml")
    if example:
        beside = [(output.parent / name, read_example(name)) for name in EXAMPLES[example]]
        files = [(output, example_job(example, model)), *beside]
    else:
        files = [(output, starter_job(target, output.absolute().parent, model))]
    for path, _ in files:
        if os.path.lexists(path):
            other = "a file in another folder" if files[1:] else "another file"
            fail(f"{path} exists already; name {other} with --output", 2)
    try:
        for path, text in files:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
    except OSError as error:
        fail(f"cannot write {error.filename or path}: {error.strerror}; name another place with --output", 2)
    names, job = ", ".join(str(path) for path, _ in files), shlex.quote(output.as_posix())
    if example:
        echo(f"Wrote {names}.\n\n{example_instructions(example).replace(f'{example}.yaml', job)}")
    else:
        echo(f"Wrote {names}. Run it with: mcp-run {job}")


@click.command()
@options.jobs
@options.model
@options.variables
@options.period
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
    passed = [run_cancellable(_print_results(results), verbose=verbose) for results in checks]
    sys.exit(0 if all(passed) else 1)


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
