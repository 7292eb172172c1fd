"""`mcp-run schedule`."""

import sys
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mcprun.cli import options
from mcprun.cli.due import job_paths
from mcprun.cli.output import fail, one_line, plain, say

if TYPE_CHECKING:
    from mcprun.job.timetables import JobFile, Timetable

TICKS_SHOWN = 3


@click.command()
@job_paths
@click.option("--install", is_flag=True, help="Put the line in your crontab.")
@click.option("--remove", is_flag=True, help="Take the line out of your crontab.")
def schedule(paths: Sequence[Path], install: bool, remove: bool) -> None:
    """Print, install or remove the crontab line for scheduled jobs.

    Each PATH is a job or a folder of jobs, and has a line of its own. The jobs are first checked in the
    environment that cron will give them.
    """
    if install and remove:
        raise click.UsageError("choose one of --install and --remove")
    if sys.platform == "win32":
        fail('Windows has no cron; have Task Scheduler run "mcp-run due PATH" every minute', 2)

    from mcprun.cron.crontab import CrontabError
    from mcprun.store.database import StoreError

    # A job's own link is kept, so that the line still works once it points elsewhere.
    whole = [path.resolve() if path.is_dir() else path.parent.resolve() / path.name for path in paths]
    try:
        with options.job_errors():
            _remove(whole) if remove else _propose(list(dict.fromkeys(whole)), install=install)
    except CrontabError as error:
        fail(error, 2)
    except StoreError as error:
        fail(error, 1)


def _propose(paths: Sequence[Path], *, install: bool) -> None:
    found = {path: _scheduled(path) for path in paths}
    lines = {
        path: _proven_line(path, [file.path for file in files], install) for path, files in found.items()
    }
    timetables = {file: timetable for files in found.values() for file, timetable in files.items()}
    if install:
        _install(lines, timetables)
    for line in lines.values():
        say(plain(line))
    for file, timetable in timetables.items():
        ticks = islice(timetable.after(datetime.now(UTC)), TICKS_SHOWN)
        say(f"# {one_line(file.path.name)} runs next at {', '.join(map(timetable.show, ticks))}")
    say("Installed in your crontab." if install else "Add --install to put this in your crontab.", err=True)


def _scheduled(path: Path) -> dict["JobFile", "Timetable"]:
    from mcprun.job.timetables import NoSchedule, Unscheduled, job_files, read_timetable

    found = {}
    for file in job_files([path]):
        try:
            found[file] = read_timetable(file.path)
        except Unscheduled as error:
            if file.named:
                raise
            if isinstance(error, NoSchedule):
                say(f"{one_line(file.path.name)} has no schedule, so cron will not run it.", err=True)
    if not found:
        fail(f'{path}: no job in this folder has a schedule; add one, as in schedule: "0 6 * * *"', 2)
    return found


def _proven_line(path: Path, files: Sequence[Path], install: bool) -> str:
    from mcprun.cron import environment as cron
    from mcprun.cron.crontab import Crontab, has_cron, line_for
    from mcprun.store.database import default_home

    jobs = options.load_jobs(files, {"vars": {}})
    settings, left_out = cron.settings_to_record(default_home(), jobs)
    line = line_for(path, settings)
    for name in left_out:
        say(f"{name} holds a secret, so it is left out of the line, and cron will not have it.", err=True)
    env = cron.given_by_cron(Crontab.read().settings_for(path) if install or has_cron() else {})
    if differences := [each for job in jobs for each in cron.differences(job, env | settings)]:
        fail("\n".join(differences), 2)
    if code := cron.check_under_cron(files, settings, env):
        fail("Nothing is scheduled, because the check fails in the environment that cron gives.", code)
    return line


def _install(lines: dict[Path, str], timetables: dict["JobFile", "Timetable"]) -> None:
    from mcprun.cron.crontab import editing
    from mcprun.store.database import default_home
    from mcprun.store.ticks import open_ticks

    with open_ticks(default_home()) as ticks:
        with editing(default_home()) as crontab:
            for path, line in lines.items():
                crontab.put(path, line)
        for file, timetable in timetables.items():
            ticks.first_see(file.job, timetable, datetime.now(UTC))


def _remove(paths: Sequence[Path]) -> None:
    from mcprun.cron.crontab import editing
    from mcprun.job.timetables import job_files
    from mcprun.store.database import default_home
    from mcprun.store.ticks import open_ticks

    with open_ticks(default_home()) as ticks:
        with editing(default_home()) as crontab:
            installed = [path for path in paths if crontab.has(path)]
            for path in installed:
                crontab.drop(path)
        for path in paths:
            said = "Removed the line" if path in installed else "Your crontab has no line"
            say(plain(f"{said} for {path}."), err=True)
        for file in job_files(paths, ticks.jobs()):
            if other := next(filter(crontab.has, (file.path, file.path.parent)), None):
                say(plain(f"The line for {other} still covers {file.path.name}."), err=True)
            elif file.path in installed or file.path.parent in installed:
                ticks.forget(file.job)  # or a later --install would make up the ticks in between
