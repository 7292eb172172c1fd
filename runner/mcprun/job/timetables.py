"""Finding scheduled jobs and reading just their schedules, without the cost of loading them."""

import difflib
import re
import zoneinfo
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from typing import get_args

from mcprun.job.errors import JobError, Place, suggestion
from mcprun.job.paths import job_id, real
from mcprun.job.textfile import LARGEST_FILE, read_utf8
from mcprun.job.ticks import CatchUp, five_fields, ticks_after
from mcprun.job.yamlfile import Document, parse_yaml

_CATCH_UP = get_args(CatchUp)
_EXAMPLE = 'schedule: "0 6 * * *"'


@dataclass(frozen=True, slots=True)
class Timetable:
    cron: str
    zone: tzinfo
    catch_up: str = "none"

    def after(self, moment: datetime) -> Iterator[datetime]:
        return ticks_after(self.cron, self.zone, moment)

    def show(self, tick: datetime) -> str:
        return tick.astimezone(self.zone).strftime("%Y-%m-%d %H:%M %Z")


@dataclass(frozen=True, slots=True)
class JobFile:
    path: Path
    named: bool  # and not just found in a folder

    @property
    def job(self) -> str:
        return job_id(self.path)

    @property
    def changed_at(self) -> datetime:
        try:
            return datetime.fromtimestamp(self.path.stat().st_ctime, UTC)
        except OSError:
            return datetime.now(UTC)


class Unscheduled(JobError):
    """Nothing says that this file is meant to run on a schedule."""


class NoSchedule(Unscheduled):
    """It is a job, but has no `schedule`."""


def job_files(paths: Iterable[Path], known: Collection[Path] = ()) -> list[JobFile]:
    """Each file once. A `known` job that is no longer in its folder stays in, so that it is missed."""
    found: dict[str, JobFile] = {}
    for path in paths:
        folder = real(path)
        expected = [path / job.name for job in known if job.parent == folder]
        try:
            inside = filter(_is_yaml, [*sorted(path.iterdir()), *expected])
            files = [JobFile(each, named=False) for each in inside]
        except OSError:  # a file; or a folder that cannot be listed, and reading says why
            files = [JobFile(each, named=True) for each in expected or [path]]
        for file in files:
            if file.named or file.job not in found:
                found[file.job] = file
    return list(found.values())


def _is_yaml(path: Path) -> bool:
    """Editors keep their locks and copies under hidden names."""
    return path.suffix.lower() in (".yaml", ".yml") and not path.name.startswith(".")


def read_timetable(path: Path) -> Timetable:
    try:
        document = parse_yaml(read_utf8(path, Place(path)), path)
    except JobError as error:
        if _may_be_scheduled(path):
            raise
        raise Unscheduled(error.where, error.problem) from None
    job = document.value
    if not isinstance(job, dict) or not job.keys() & {"model", "tasks"}:
        raise Unscheduled(Place(path, 1), 'this is not a job; a job is a mapping with "model" and "tasks"')
    if job.get("schedule") is None:
        for key in job.keys() - {"schedule"}:
            if difflib.get_close_matches(key.lower(), ["schedule", "cron", "crontab"], cutoff=0.75):
                raise JobError(document.place(key), f'unknown key "{key}"; did you mean "schedule"?')
        raise NoSchedule(Place(path), f"this job has no schedule; add one, as in {_EXAMPLE}")
    return timetable_of(document)


def _may_be_scheduled(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            text = file.read(LARGEST_FILE).replace(b"\0", b"")  # UTF-16 has one beside each letter
    except OSError as error:
        return isinstance(error, PermissionError)
    keys = set(re.findall(rb"(?m)^[^\w#\n]*(schedule|model|tasks)\b", text))
    return b"schedule" in keys and len(keys) > 1


def timetable_of(document: Document) -> Timetable:
    """Checks a job's `schedule` without pydantic, which `due` would be slow to import every minute."""
    written = document.value["schedule"]
    schedule = written if isinstance(written, dict) else {"cron": written}
    cron, catch_up = schedule.get("cron"), schedule.get("catch_up", "none")
    if not isinstance(cron, str):
        raise JobError(document.place("schedule"), f"write it as {_EXAMPLE}, or as {{cron: …, catch_up: …}}")
    if catch_up not in _CATCH_UP:
        problem = f'"catch_up" cannot have that value; {suggestion(str(catch_up), _CATCH_UP)}'
        raise JobError(document.place("schedule", "catch_up"), problem)
    try:
        return Timetable(five_fields(cron), zone_of(document), catch_up)
    except ValueError as error:
        raise JobError(document.place("schedule", "cron"), f'"cron": {error}') from None


def zone_of(document: Document) -> tzinfo:
    name = document.value.get("timezone")
    try:
        if name:
            return zoneinfo.ZoneInfo(str(name))
        import tzlocal

        return tzlocal.get_localzone()
    except (KeyError, ValueError, OSError):
        wrong = f'"{name}"' if name else "the machine's TZ"
        problem = f'{wrong} is not a time zone; set "timezone" to a name such as Asia/Shanghai'
        raise JobError(document.place("timezone"), problem) from None
