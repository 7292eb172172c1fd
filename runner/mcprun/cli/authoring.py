"""`init`, `check` and `schema`: the commands for writing a job."""

import json
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mcprun.cli import options
from mcprun.cli.output import fail, one_line, plain, say

if TYPE_CHECKING:
    from mcprun.job.plan import Job


@click.command()
@click.argument("target", required=False)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    default="job.yaml",
    show_default=True,
    help="The file to write.",
)
@options.model
def init(target: str | None, output: Path, model: str | None) -> None:
    """Write a starter job that runs.

    TARGET gives its servers: a script, a URL, a file of servers or a job. The default is the sample shop.
    """
    from mcprun.job.starter import starter_job

    with options.job_errors():
        text = starter_job(target, output.absolute().parent, model)
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        with output.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        fail(f"{output} exists already; name another file with --output", 2)
    except OSError as error:
        fail(f"cannot write {output}: {error.strerror}", 2)
    say(plain(f"Wrote {output}. Run it with: mcp-run {shlex.quote(str(output))}"))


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
    for notice in job.notices:
        show(Finding("note", notice, None))
    return all([show(finding) async for finding in check_job(job, default_home(), show_downloads=True)])


@click.command()
def schema() -> None:
    """Print the job file's JSON Schema, for editors."""
    from mcprun.job.spec.json_schema import json_schema

    say(json.dumps(json_schema(), indent=1, ensure_ascii=False))
