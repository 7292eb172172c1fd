"""`init`, `check` and `schema`: the commands for writing a job."""

import json
import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mcprun.cli import options
from mcprun.cli.terminal import echo, escape_controls, fail, one_line

if TYPE_CHECKING:
    from mcprun.job.plan import Job


# Those that use only the example servers, with the files that each needs beside it.
EXAMPLES = {
    "monthly_report": ("categories.csv", "monthly_report.html.j2"),
    "quarterly_report": ("quarterly_report.csv", "quarterly_report.html.j2"),
    "sales_zh": ("sales_zh.md.j2",),
    "smart_home": (),
    "customer_service": ("sample/tickets.csv",),
    "tool_descriptions": ("sample/shop_questions.csv",),
}


@click.command()
@click.argument("target", required=False)
@click.option(
    "--example",
    type=click.Choice(list(EXAMPLES)),
    metavar="NAME",
    help=f"Copy out an example job with its files: {', '.join(EXAMPLES)}.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The job file to write. By default, job.yaml or the example's name.",
)
@options.model
def init(target: str | None, example: str | None, output: Path | None, model: str | None) -> None:
    """Write a starter job that runs, or copy out an example.

    TARGET gives its servers: a script, a URL, a file of servers or a job. The default is the sample shop.
    """
    from mcprun.cli.scaffold import example_files, example_instructions, example_job, starter_job

    if target and example:
        raise click.UsageError("an example has its own servers; choose one of TARGET and --example")
    output = output or Path(f"{example or 'job'}.yaml")
    if example:
        beside = [(output.parent / name, text) for name, text in example_files(EXAMPLES[example]).items()]
        files = [(output, example_job(example, model)), *beside]
    else:
        files = [(output, starter_job(target, output.absolute().parent, model))]
    for path, _ in files:
        if os.path.lexists(path):
            other = "a file in another folder" if files[1:] else "another file"
            fail(f"{path} exists already; name {other} with --output", 2)
    for path, text in files:
        _create(path, text)
    names, job = ", ".join(str(path) for path, _ in files), shlex.quote(output.as_posix())
    if example:
        echo(
            escape_controls(
                f"Wrote {names}.\n\n{example_instructions(example).replace(f'{example}.yaml', job)}"
            )
        )
    else:
        echo(escape_controls(f"Wrote {names}. Run it with: mcp-run {job}"))


def _create(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        fail(f"cannot write {error.filename or path}: {error.strerror}; name another place with --output", 2)


@click.command()
@options.jobs
@options.model
@options.variables
@options.verbose
def check(paths: Sequence[Path], verbose: bool, **overrides: Any) -> None:
    """Prove that a job can run, without running it.

    Its file is checked, each server is started, and each model gets one short request. No tool is called.
    """
    jobs = options.load_jobs(paths, overrides)

    from mcprun.cli.foreground import run_briefly
    from mcprun.job.plan import Overrides
    from mcprun.regress.suites import load_variants

    for job in jobs:
        load_variants(job.path, Overrides(**overrides), list(job.variants))

    sys.exit(0 if all([run_briefly(_check(job), verbose=verbose) for job in jobs]) else 1)  # noqa: C419


async def _check(job: "Job") -> bool:
    from mcprun.preflight import PreflightResult, check_job
    from mcprun.store.database import default_home

    def show(finding: PreflightResult) -> bool:
        mark = {True: click.style("✓", "green"), False: click.style("✗", "red"), None: "·"}[finding.good]
        echo(f"{mark} {one_line(f'{finding.subject}: {finding.text}')}")
        return finding.good is not False

    show(
        PreflightResult(
            str(job.path), f"{len(job.tasks)} task(s), {sum(1 for _ in job.cases):,} case(s)", True
        )
    )
    for note in job.notes:
        show(PreflightResult("note", note, None))
    return all([show(finding) async for finding in check_job(job, default_home(), show_downloads=True)])


@click.command()
def schema() -> None:
    """Print the job file's JSON Schema, for editors."""
    from mcprun.cli.scaffold import editor_schema

    echo(json.dumps(editor_schema(), indent=1, ensure_ascii=False))
