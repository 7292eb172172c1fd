"""`due` and `schedule`: the commands for cron."""

import shutil
import sys
from collections.abc import Awaitable, Iterator, Sequence
from datetime import UTC, datetime
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mcprun.cli import options
from mcprun.cli.terminal import echo, fail, one_line
from mcprun.errors import BaseFileError, NoScheduleError, NotScheduledError
from mcprun.store.database import default_home

if TYPE_CHECKING:
    from mcprun.engine.runner import Runner
    from mcprun.job.schedule import JobFile, Schedule

job_paths = click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=options.JOB_PATH)
temporal_option = options.temporal(help="Start and resume the runs through this Temporal server.")
TICKS_SHOWN = 3


@click.command()
@job_paths
@options.output_options
@temporal_option
def due(paths: Sequence[Path], output: options.OutputOptions, temporal: str | None) -> None:
    """Run the jobs whose scheduled time has come. Cron starts this every minute.

    Each PATH is a job or a folder of jobs. With nothing due, nothing is printed.
    """
    began = datetime.now(UTC)

    from mcprun.cron.due import Problem, next_action
    from mcprun.job.schedule import job_files
    from mcprun.store.job_history import history_name
    from mcprun.store.ticks import open_ticks

    codes, actions = set(), {}

    def on_repeat(problem: Problem) -> None:
        codes.add(problem.exit_code)
        if not output.quiet:  # or cron would mail it every minute
            echo(problem.reason, err=True)

    with open_ticks(default_home()) as ticks:
        for file in job_files(paths, ticks.jobs(), partial(history_name, default_home())):
            try:
                action = next_action(file, ticks, began)
            except NotScheduledError as error:
                echo(error, err=True)
                codes.add(2)
                continue
            if isinstance(action, Problem) and action.is_repeat:
                on_repeat(action)
            elif action:
                actions[file] = action
        if actions:
            from mcprun.cli.foreground import run_and_print
            from mcprun.cron.dispatch import DueDispatcher

            def work(runner: "Runner") -> Iterator[Awaitable[list[str]]]:
                for file, action in actions.items():
                    yield DueDispatcher(file, runner, ticks, on_repeat, temporal).run(action, began)

            codes.add(run_and_print(work, output, named=len(actions) > 1))
    sys.exit(min(codes - {0}, default=0))


@click.command()
@job_paths
@click.option("--install", is_flag=True, help="Put the line in your crontab.")
@click.option("--remove", is_flag=True, help="Take the line out of your crontab.")
@temporal_option
def schedule(paths: Sequence[Path], install: bool, remove: bool, temporal: str | None) -> None:
    """Print, install or remove the crontab line for scheduled jobs.

    Each PATH is a job or a folder of jobs, and has a line of its own. The jobs are first checked in the
    environment that cron will give them.
    """
    if install and remove:
        raise click.UsageError("choose one of --install and --remove")
    if sys.platform == "win32":
        fail('Windows has no cron; have Task Scheduler run "mcp-run due PATH" every minute', 2)

    # A job's own link is kept, so that the line still works once it points elsewhere.
    absolute = [path.resolve() if path.is_dir() else path.parent.resolve() / path.name for path in paths]
    if remove:
        _remove(absolute)
    else:
        _add(list(dict.fromkeys(absolute)), temporal, install=install)


def _add(paths: Sequence[Path], temporal: str | None, *, install: bool) -> None:
    from mcprun.cron.crontab import editing
    from mcprun.store.ticks import open_ticks

    found = {path: _read_schedules(path) for path in paths}
    lines = {
        path: _checked_line(path, [file.path for file in found[path]], temporal, install) for path in paths
    }
    schedules = {file: schedule for files in found.values() for file, schedule in files.items()}
    if install:
        with open_ticks(default_home()) as ticks:
            with editing(default_home()) as crontab:
                for path, line in lines.items():
                    crontab.put(path, line)
            for file, schedule in schedules.items():
                ticks.register(file.job, schedule, datetime.now(UTC))
    for line in lines.values():
        echo(line)
    for file, schedule in schedules.items():
        upcoming = islice(schedule.after(datetime.now(UTC)), TICKS_SHOWN)
        echo(f"# {one_line(file.path.name)} runs next at {', '.join(map(schedule.show, upcoming))}")
    echo("Installed in your crontab." if install else "Add --install to put this in your crontab.", err=True)


def _read_schedules(path: Path) -> dict["JobFile", "Schedule"]:
    from mcprun.job.schedule import job_files

    found = {}
    for file in job_files([path]):
        try:
            found[file] = file.schedule()
        except NotScheduledError as error:
            if file.named:
                raise
            if isinstance(error, BaseFileError):
                echo(one_line(str(error)), err=True)
            elif isinstance(error, NoScheduleError):
                echo(f"{one_line(file.path.name)} has no schedule, so cron will not run it.", err=True)
    if not found:
        fail(f'{path}: no job in this folder has a schedule; add one, as in schedule: "0 6 * * *"', 2)
    return found


def _checked_line(path: Path, files: Sequence[Path], temporal: str | None, install: bool) -> str:
    from mcprun.cron import crontab, environment

    jobs = options.load_jobs(files, {"vars": {}, "temporal": temporal})
    settings, notes = environment.settings_to_record(default_home(), jobs)
    through = ["--temporal", temporal] if temporal else []
    line = crontab.line_for(path, settings, through)
    for note in notes:
        echo(note, err=True)
    has_crontab = install or shutil.which("crontab")
    env = environment.given_by_cron(crontab.Crontab.read().settings_for(path) if has_crontab else {})
    if differences := [each for job in jobs for each in environment.differences(job, env | settings)]:
        fail("\n".join(differences), 2)
    if code := environment.check_under_cron([*through, *map(str, files)], settings, env):
        fail("Nothing is scheduled, because the check fails in the environment that cron gives.", code)
    return line


def _remove(paths: Sequence[Path]) -> None:
    from mcprun.cron.crontab import editing
    from mcprun.job.schedule import job_files
    from mcprun.store.ticks import open_ticks

    with open_ticks(default_home()) as ticks:
        with editing(default_home()) as crontab:
            installed = [path for path in paths if crontab.has(path)]
            for path in installed:
                crontab.drop(path)
        for path in paths:
            outcome = "Removed the line" if path in installed else "Your crontab has no line"
            echo(f"{outcome} for {path}.", err=True)
        for file in job_files(paths, ticks.jobs()):
            if other := next(filter(crontab.has, (file.path, file.path.parent)), None):
                echo(f"The line for {other} still covers {file.path.name}.", err=True)
            elif file.path in installed or file.path.parent in installed:
                ticks.forget(file.job)  # or a later --install would make up the ticks in between
