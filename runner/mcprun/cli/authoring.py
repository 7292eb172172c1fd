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
from mcprun.cli.output import fail, one_line, plain, say
from mcprun.job.examples import EXAMPLES, example_files, example_job, instructions

if TYPE_CHECKING:
    from mcprun.job.plan import Job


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
    from mcprun.job.starter import starter_job

    if target and example:
        raise click.UsageError("an example has its own servers; choose one of TARGET and --example")
    output = output or Path(f"{example or 'job'}.yaml")
    if example:
        beside = [(output.parent / name, text) for name, text in example_files(example).items()]
        files = [(output, example_job(example, model)), *beside]
    else:
        with options.job_errors():
            files = [(output, starter_job(target, output.absolute().parent, model))]
    for path, _ in files:
        if os.path.lexists(path):
            other = "a file in another folder" if files[1:] else "another file"
            fail(f"{path} exists already; name {other} with --output", 2)
    for path, text in files:
        _create(path, text)
    names, job = ", ".join(str(path) for path, _ in files), shlex.quote(output.as_posix())
    if example:
        say(plain(f"Wrote {names}.\n\n{instructions(example).replace(f'{example}.yaml', job)}"))
    else:
        say(plain(f"Wrote {names}. Run it with: mcp-run {job}"))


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

    from mcprun.cli.session import run_briefly
    from mcprun.job.source import Overrides
    from mcprun.regress.suites import load_variants

    with options.job_errors():
        for job in jobs:
            load_variants(job.path, Overrides(**overrides), list(job.variants))

    sys.exit(0 if all([run_briefly(_check(job), verbose=verbose) for job in jobs]) else 1)  # noqa: C419


async def _check(job: "Job") -> bool:
    from mcprun.batch.check import Finding, check_job
    from mcprun.store.database import default_home

    def show(finding: Finding) -> bool:
        mark = {True: click.style("✓", "green"), False: click.style("✗", "red"), None: "·"}[finding.good]
        say(f"{mark} {one_line(f'{finding.subject}: {finding.text}')}")
        return finding.good is not False

    show(Finding(str(job.path), f"{len(job.tasks)} task(s), {sum(1 for _ in job.cases):,} case(s)", True))
    for note in job.notes:
        show(Finding("note", note, None))
    return all([show(finding) async for finding in check_job(job, default_home(), show_downloads=True)])


@click.command()
def schema() -> None:
    """Print the job file's JSON Schema, for editors."""
    from mcprun.job.spec.json_schema import json_schema

    say(json.dumps(json_schema(), indent=1, ensure_ascii=False))
