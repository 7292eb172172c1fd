"""`test` and `tune`."""

import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

from mcprun.cli import options

job = click.argument("path", metavar="JOB", type=click.Path(path_type=Path, readable=False))
seed = click.option("--seed", metavar="N", type=int, default=0, help="For the order of the tools.")
_OVERRIDES = ("model", "vars", "period", "tasks", "limit", "concurrency")


@click.command()
@job
@click.option(
    "--baseline", metavar="VARIANT|RUN|FILE", help="What to compare with; `job` is the job as it is."
)
@click.option("--variant", "variants", metavar="NAME", multiple=True, help="Test only this one.")
@click.option(
    "--repeat", metavar="N", type=click.IntRange(1, 1000), help="Run each row N times, and no more."
)
@click.option(
    "--save-baseline",
    "save_to",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Keep the results and descriptions.",
)
@seed
@options.report
@options.overrides
@options.output_options
def test(path: Path, output: options.OutputOptions, report: Path | None, **given: Any) -> None:
    """Compare a job or its variants with a baseline. Each row is run repeatedly, and no write is sent."""
    from mcprun.cli.foreground import run_and_print
    from mcprun.job.plan import Overrides
    from mcprun.regress.suites import load_suite
    from mcprun.regress.testing import run_test
    from mcprun.store.database import default_home

    overrides = Overrides(**{name: given.pop(name) for name in _OVERRIDES})
    suite = load_suite(path, overrides, default_home(), **given)
    work, report = partial(run_test, suite), options.report_for(suite.job, report)
    sys.exit(run_and_print(lambda runner: [runner.run_adhoc(suite.job, "test", work)], output, report=report))


@click.command()
@job
@click.option("--variant", metavar="NAME", default="job", help="Start from this one.")
@click.option("--proposer", metavar="MODEL", help="The model that writes the descriptions (the job's).")
@click.option(
    "--proposals",
    metavar="N",
    type=click.IntRange(1, 100),
    default=6,
    show_default=True,
    help="At most so many.",
)
@click.option("--repeat", metavar="N", type=click.IntRange(1, 1000), help="Run each row N times for each.")
@seed
@options.report
@options.overrides
@options.output_options
def tune(path: Path, output: options.OutputOptions, report: Path | None, **given: Any) -> None:
    """Search for better tool descriptions, and print them. No write is sent, and no file is changed."""
    from mcprun.cli.foreground import run_and_print
    from mcprun.job.plan import Overrides
    from mcprun.regress.tuning import load_tuning, run_tuning

    overrides = Overrides(**{name: given.pop(name) for name in _OVERRIDES})
    tuning = load_tuning(path, overrides, **given)
    work, report = partial(run_tuning, tuning), options.report_for(tuning.job, report)
    sys.exit(
        run_and_print(lambda runner: [runner.run_adhoc(tuning.job, "tune", work)], output, report=report)
    )
