"""The commands that run jobs: `run`, `resume`, `approve`, `cancel` and `worker`."""

import os
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import click

from mcprun.cli import options
from mcprun.cli.terminal import echo, one_line
from mcprun.errors import JobError
from mcprun.job.periods import RANGE
from mcprun.store.database import default_home

secret_vars = options.var(help="Give again a secret that the run got by --var.")
temporal_option = options.temporal(
    help="Go on through this Temporal server, or with `off`, here. By default, as before."
)


@click.command()
@options.jobs
@options.output_options
@options.report
@options.overrides
@click.option(
    "--fresh", is_flag=True, help="Start anew, even if the last run sent writes and did not end ok."
)
@click.option(
    "--reuse", metavar="RUN", help="Adopt that run's cases where nothing has changed. RUN may be `last`."
)
@click.option(
    "--redo", metavar="GLOB", multiple=True, help="Run these cases or tasks again, and adopt the others."
)
@click.option(
    "--moved-from",
    metavar="JOB",
    type=options.JOB_PATH,
    help="Take over this old path's history and `once` keys.",
)
@options.temporal(help="Run the cases on workers, through this Temporal server.")
def run(
    paths: Sequence[Path],
    output: options.OutputOptions,
    report: Path | None,
    fresh: bool,
    reuse: str | None,
    redo: tuple[str, ...],
    moved_from: Path | None,
    **overrides: Any,
) -> None:
    """Run jobs. This is the default command."""
    if (report or moved_from) and len(paths) > 1:
        option = "--report" if report else "--moved-from"
        raise click.UsageError(f"{option} names one file, so it takes one job")
    if RANGE in (overrides["period"] or ""):
        for_one_run = {"--report": report, "--reuse": reuse, "--redo": redo, "--moved-from": moved_from}
        if option := next((name for name, value in for_one_run.items() if value), ""):
            raise click.UsageError(f"{option} is about one run, so it takes one period and no range")
        sys.exit(_backfill(paths, output, overrides, fresh=fresh))
    try:
        jobs = options.load_jobs(paths, overrides)
    except JobError as error:
        if output.notify is not False and not (sys.stderr and sys.stderr.isatty()):
            _notify_of_error(paths, output, error, overrides["vars"])
        raise

    from mcprun.cli.foreground import run_and_print
    from mcprun.engine.reruns import Rerun

    rerun = Rerun(fresh, reuse, redo)
    code = run_and_print(
        lambda runner: [runner.start(job, rerun, moved_from=moved_from) for job in jobs],
        output,
        named=len(jobs) > 1,
        report=options.report_for(jobs[0], report),
    )
    sys.exit(code)


def _backfill(
    paths: Sequence[Path], output: options.OutputOptions, overrides: dict[str, Any], *, fresh: bool
) -> int:
    """Run each job for a range of periods, and return the exit code."""
    from mcprun.cli.foreground import run_and_print
    from mcprun.engine.backfill import Backfill
    from mcprun.engine.reruns import Rerun
    from mcprun.job.load import check_var_names
    from mcprun.job.plan import Overrides

    backfills = [Backfill(path, Overrides(**overrides)) for path in options.distinct(paths)]
    check_var_names(overrides["vars"], [backfill.job for backfill in backfills])
    code = run_and_print(
        lambda runner: [backfill.run(runner, Rerun(fresh)) for backfill in backfills],
        output,
        named=len(backfills) > 1,
        notify_ok=bool(output.notify),
    )
    return code or (3 if any(backfill.is_cut_short for backfill in backfills) else 0)


def _notify_of_error(
    paths: Sequence[Path], output: options.OutputOptions, error: JobError, var_names: Iterable[str]
) -> None:
    """Store a failed run for each job that has notices or a ping, and exit. Cron has no reader."""
    from mcprun.job.source import read_notify_settings

    if error.is_in_option or ("vars." in error.problem and _has_unknown_var(paths, var_names)):
        return
    if jobs := [path for path in paths if (told := read_notify_settings(path)).notices or told.ping]:
        from mcprun.cli.foreground import run_and_print

        failed = ("failed", str(error), 2)
        sys.exit(run_and_print(lambda runner: [runner.record_skipped(job, *failed) for job in jobs], output))


def _has_unknown_var(paths: Sequence[Path], names: Iterable[str]) -> bool:
    """Whether a --var is misspelt, which shows first as a variable that the job lacks."""
    from mcprun.job.composition import read_job

    try:
        written = repr([read_job(path).value for path in paths])
    except JobError:
        return False
    return any(not re.search(rf"\b{re.escape(name)}\b", written) for name in names)


@click.command()
@click.argument("run", default="last")
@click.option("--errors", is_flag=True, help="Also try its `error`, `failed` and `capped` cases again.")
@click.option("--decided", is_flag=True, help="Only act on the decisions that `serve` has kept, if any.")
@options.concurrency
@secret_vars
@temporal_option
@options.output_options
def resume(run: str, output: options.OutputOptions, errors: bool, decided: bool, **given: Any) -> None:
    """Go on with a run, from each case's last stored step.

    RUN is an id, the start of one, or `last`.
    """
    _resume(run, output, given, errors=errors, decided=decided)


@click.command()
@click.argument("run", required=False)
@click.argument("cases", metavar="[CASE]...", nargs=-1)
@click.option("--yes", is_flag=True, help="Allow the writes that need approval.")
@click.option("--no", is_flag=True, help="Decline them.")
@click.option("--happened", is_flag=True, help="The writes with an unknown outcome took effect.")
@click.option("--not-happened", is_flag=True, help="They did not, so send them.")
@click.option("--by", metavar="NAME", help="Who has decided. By default, your user and host.")
@click.option("--note", metavar="TEXT", help="A note, which is recorded with the decision.")
@secret_vars
@temporal_option
@options.output_options
def approve(run: str | None, cases: Sequence[str], output: options.OutputOptions, **given: Any) -> None:
    """List the writes that wait, or decide them and go on.

    With no RUN, it lists those of every run. With no CASE, it takes all of the run's.
    """
    answers: list[Any] = [flag for flag in ("yes", "no", "happened", "not_happened") if given.pop(flag)]
    if len(answers) > 1:
        raise click.UsageError("give one of --yes, --no, --happened and --not-happened")
    by, note = given.pop("by"), given.pop("note")
    if (by or note) and not answers:
        raise click.UsageError("--by and --note go with --yes, --no, --happened or --not-happened")
    if answers:
        from mcprun.engine.approvals import Approval

        _resume(run, output, given, approval=Approval(answers[0], cases, by, note))
    else:
        from mcprun.cli.results import print_pending_writes

        with options.default_reader() as reader:
            print_pending_writes(reader, run, cases, as_json=output.as_json)


def _resume(name: str | None, output: options.OutputOptions, given: dict[str, Any], **choices: Any) -> None:
    """Resume the named run, or else the only one that waits, or else the last."""
    from mcprun.cli.foreground import run_and_print
    from mcprun.engine.resume import Reopen
    from mcprun.job.plan import Overrides
    from mcprun.store.pending_writes import all_pending_writes

    with options.default_reader() as reader:
        names = [run.id for run, _ in all_pending_writes(reader)] if name is None else [name]
        if len(names) > 1:  # the answer may be meant for another than the latest
            raise click.UsageError(f"several runs are waiting; name one: {', '.join(names[:10])}")
        run = reader.to_resume(names[0] if names else "last")
    sys.exit(
        run_and_print(lambda runner: [runner.resume(run.id, Overrides(**given), Reopen(**choices))], output)
    )


@click.command()
@click.argument("run", default="last")
@secret_vars
@options.output_options
def cancel(run: str, output: options.OutputOptions, **given: Any) -> None:
    """Cancel a run's batches at the provider, and collect the replies that were finished.

    RUN is an id, the start of one, or `last`.
    """
    from mcprun.cli.foreground import run_and_print
    from mcprun.job.plan import Overrides

    with options.default_reader() as reader:
        found = reader.to_resume(run)
    sys.exit(run_and_print(lambda runner: [runner.cancel(found.id, Overrides(**given))], output))


@click.command()
@options.jobs
@options.temporal(help="The Temporal server, as HOST:PORT.", required=True)
@options.number("--concurrency", help="Cases at once on this worker. By default, as many as its jobs allow.")
@options.model
@options.verbose
def worker(
    paths: Sequence[Path], temporal: str, concurrency: int | None, model: str | None, verbose: bool
) -> None:
    """Serve these jobs' cases from Temporal, until it is stopped."""
    if not temporal:
        raise click.UsageError("a worker needs the address of a Temporal server")

    from mcprun.cli import foreground, progress
    from mcprun.cluster.served_jobs import ServedJobs
    from mcprun.cluster.worker import serve
    from mcprun.engine.context import StopSignal
    from mcprun.job.load import load_job
    from mcprun.job.plan import Overrides

    jobs = ServedJobs(paths, lambda path: load_job(path, Overrides(model, serving=True)), default_home())
    slots, stop = concurrency or sum(job.concurrency for job in jobs.jobs), StopSignal()

    async def work() -> None:
        await serve(jobs, temporal, slots, stop, lambda text: echo(one_line(text), err=True))
        os._exit(0)  # its cases and servers have ended, and the SDK would wait for a Temporal that is down

    with foreground.stoppable_loop(stop, progress.ProgressDisplay(verbose=verbose, live=False)) as loop:
        loop.run(work())
