"""`test`, `tune` and `optimize`: the commands that try changes to a job, with its writes faked."""

import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

from mcprun.cli import options
from mcprun.cli.terminal import echo
from mcprun.regress import PROOF_ROWS, PROPOSALS, RANGES
from mcprun.store.database import default_home

REPEATS = click.IntRange(*RANGES["repeat"])
job = click.argument("path", metavar="JOB", type=options.JOB_PATH)
seed = click.option("--seed", metavar="N", type=int, default=0, help="For the order of the tools.")
_OVERRIDES = ("model", "vars", "period", "tasks", "limit", "concurrency")


@click.command()
@job
@click.option(
    "--baseline", metavar="VARIANT|RUN|FILE", help="What to compare with; `job` is the job as it is."
)
@click.option("--variant", "variants", metavar="NAME", multiple=True, help="Test only this one.")
@options.number("--repeat", type=REPEATS, help="Run each row N times, and no more.")
@options.output_file("--save-baseline", "save_to", metavar="FILE", help="Keep the results and descriptions.")
@click.option("--if-changed", is_flag=True, help="Ask no model if all is as in the stored baseline.")
@seed
@options.report
@options.overrides
@options.output_options
def test(
    path: Path, output: options.OutputOptions, report: Path | None, if_changed: bool, **given: Any
) -> None:
    """Compare a job or its variants with a baseline. Each row is repeated. Writes are faked or sandboxed."""
    from mcprun.cli.foreground import run_and_print, run_cancellable
    from mcprun.job.plan import Overrides
    from mcprun.regress.suites import load_suite
    from mcprun.regress.testing import load_if_changed, run_test

    overrides, home = Overrides(**{name: given.pop(name) for name in _OVERRIDES}), default_home()
    if if_changed:
        loading = load_if_changed(
            path, overrides, home, lambda line: None if output.quiet else echo(line, err=True), **given
        )
        suite = run_cancellable(loading, verbose=output.verbose)
    else:
        suite = load_suite(path, overrides, home, **given)
    work, report = partial(run_test, suite), options.report_for(suite.job, report)
    sys.exit(run_and_print(lambda runner: [runner.run_adhoc(suite.job, "test", work)], output, report=report))


@click.command()
@job
@click.option("--variant", metavar="NAME", default="job", help="Start from this one.")
@click.option("--proposer", metavar="MODEL", help="The model that writes the descriptions (the job's).")
@options.number(
    "--proposals",
    type=click.IntRange(*RANGES["proposals"]),
    default=PROPOSALS,
    show_default=True,
    help="Ask the proposer at most so often.",
)
@options.number("--repeat", type=REPEATS, help="Run each row in N tool orders (2 to train, 4 held out).")
@seed
@options.report
@options.overrides
@options.output_options
def tune(path: Path, output: options.OutputOptions, report: Path | None, **given: Any) -> None:
    """Search for better tool descriptions, and print them. Writes are faked or sandboxed."""
    from mcprun.cli.foreground import run_and_print
    from mcprun.job.plan import Overrides
    from mcprun.regress.tuning import load_tuning, run_tuning

    overrides = Overrides(**{name: given.pop(name) for name in _OVERRIDES})
    plan = load_tuning(path, overrides, **given)
    work, report = partial(run_tuning, plan), options.report_for(plan.job, report)
    sys.exit(run_and_print(lambda runner: [runner.run_adhoc(plan.job, "tune", work)], output, report=report))


@click.command()
@job
@options.output_file("-o", "--output", "destination", metavar="FILE", help="Write the changed job here.")
@options.number(
    "--rows",
    type=click.IntRange(*RANGES["rows"]),
    default=PROOF_ROWS,
    show_default=True,
    help="Prove each change on so many.",
)
@options.model
@options.variables
@click.option("--period", metavar="PERIOD", help="Learn from the last run for this period.")
@click.option("--task", "tasks", metavar="ID", multiple=True, help="Look only at this task.")
@options.concurrency
@options.report
@options.output_options
def optimize(
    path: Path,
    destination: Path | None,
    rows: int,
    output: options.OutputOptions,
    report: Path | None,
    **given: Any,
) -> None:
    """Make a job cheaper: script the reads that its last run always made, and drop unneeded tools.

    Each change is first proved on other rows. Writes are faked, except in a sandbox.
    """
    from mcprun.cli.foreground import run_and_print
    from mcprun.job.plan import Overrides
    from mcprun.regress.optimizing import load_optimization, run_optimization

    plan = load_optimization(path, Overrides(**given), default_home(), rows=rows, destination=destination)
    work, report = partial(run_optimization, plan), options.report_for(plan.job, report)
    sys.exit(
        run_and_print(lambda runner: [runner.run_adhoc(plan.job, "optimize", work)], output, report=report)
    )
