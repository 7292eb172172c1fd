"""Cron expressions, and reading just a job's schedule. `due` does this every minute, so it imports little."""

import difflib
import os
import re
import unicodedata
import zoneinfo
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from typing import get_args

from cronsim import CronSim, CronSimError

from mcprun.errors import (
    BaseFileError,
    JobError,
    NoScheduleError,
    NotScheduledError,
    SourceLocation,
    suggestion,
)
from mcprun.job.bases import extended_files, overlay, read_layers
from mcprun.job.identity import read_id
from mcprun.job.periods import CatchUp
from mcprun.parsing.documents import Document
from mcprun.parsing.files import MAX_FILE_BYTES, job_id, real_path
from mcprun.wording import plural

NOT_A_JOB = 'this is not a job; a job is a mapping with "model" and "tasks"'
_NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_FIELDS = {
    "minute": "0-59",
    "hour": "0-23",
    "day-of-month": "1-31 or L",
    "month": "1-12 or JAN-DEC",
    "day-of-week": "0-7 or SUN-SAT (0 and 7 are Sunday)",
}
_FORM = 'write minute, hour, day of month, month and day of week, as in "0 6 * * 1-5"'
_CATCH_UP = get_args(CatchUp)
_EXAMPLE = 'schedule: "0 6 * * *"'


def normalize_cron(written: str) -> str:
    """The expression in its plain form. A `ValueError` says what is wrong with it."""
    if not written.isascii():
        plain = " ".join(unicodedata.normalize("NFKC", written).split())
        fix = f'type it as "{plain}"' if plain.isascii() and _cron_error(plain) is None else _FORM
        raise ValueError(f'"{written}" holds full-width or other characters that cron does not know; {fix}')
    cron = " ".join(written.split())
    cron = _NICKNAMES.get(cron.lower(), cron)
    if problem := _cron_error(cron):
        raise ValueError(f'"{cron}" {problem}')
    return cron


def _cron_error(cron: str) -> str | None:
    fields = cron.split()
    if cron.startswith("@"):
        return f"is not a time; choose from {', '.join(_NICKNAMES)}, or {_FORM}"
    if len(fields) != len(_FIELDS):
        seconds = " (there is none for seconds or years)" if len(fields) > len(_FIELDS) else ""
        return f"has {plural(len(fields), 'field')}, and needs 5{seconds}; {_FORM}"
    for number, (name, values) in enumerate(_FIELDS.items()):
        if not _has_ticks(" ".join(field if n == number else "*" for n, field in enumerate(fields))):
            star = ', and "*" in place of "?"' if "?" in fields[number] else ""
            return f'cannot have "{fields[number]}" as its {name}; use {values}{star}'
    return None if _has_ticks(cron) else "names a day that never comes; check its day and month"


def _has_ticks(cron: str) -> bool:
    try:
        return next(CronSim(cron, datetime(2000, 1, 1, tzinfo=UTC)), None) is not None
    except CronSimError:
        return False


@dataclass(frozen=True, slots=True)
class Schedule:
    """When a job is due."""

    cron: str
    zone: tzinfo
    catch_up: str = "none"

    def after(self, moment: datetime) -> Iterator[datetime]:
        """The later ticks, in UTC, since Python compares two times of one zone by their wall clocks."""
        for local in CronSim(self.cron, moment.astimezone(self.zone)):
            # From within a repeated hour, cronsim gives a time in that hour's first pass, which is past.
            if (tick := local.astimezone(UTC)) > moment:
                yield (moment := tick)

    def show(self, tick: datetime) -> str:
        return tick.astimezone(self.zone).strftime("%Y-%m-%d %H:%M %Z")


@dataclass(frozen=True, slots=True)
class JobFile:
    """A file that may hold a scheduled job."""

    path: Path
    named: bool  # and not just found in a folder
    history_name: Callable[[Path], str] = job_id
    is_extended: bool = False  # by another job

    @property
    def job(self) -> str:
        """What its ticks and runs are stored under. A run from this file may change that."""
        return self.history_name(self.path)

    @property
    def changed_at(self) -> datetime:
        try:
            return datetime.fromtimestamp(
                max(one.path.stat().st_ctime for one in read_layers(self.path)), UTC
            )
        except (OSError, JobError):
            return datetime.now(UTC)

    def schedule(self) -> Schedule:
        """Raises `JobError` as `read_schedule` does. A base in a folder is a job only if it has an `id`."""
        if self.is_extended and not self.named and read_id(self.path) is None:
            problem = 'another job extends this file, so it is not run itself; to run it too, give it an "id"'
            raise BaseFileError(SourceLocation(self.path), problem)
        return read_schedule(self.path)


def job_files(
    paths: Iterable[Path], known: Collection[Path] = (), history_name: Callable[[Path], str] = job_id
) -> list[JobFile]:
    """Each file once. A `known` job that is no longer in its folder stays in, so that it is missed."""
    found: dict[str, JobFile] = {}
    for path in paths:
        folder = real_path(path)
        expected = [path / job.name for job in known if job.parent == folder]
        try:
            inside = filter(_is_yaml, [*sorted(path.iterdir()), *expected])
            files = [JobFile(each, named=False, history_name=history_name) for each in inside]
        except OSError:  # a file; or a folder that cannot be listed, and reading says why
            files = [JobFile(each, named=True, history_name=history_name) for each in expected or [path]]
        for file in sorted(files, key=_has_the_history, reverse=True):
            if file.named or file.job not in found:
                found[file.job] = file
    bases = extended_files({*(file.path for file in found.values()), *known})
    return [replace(file, is_extended=real_path(file.path) in bases) for file in found.values()]


def _has_the_history(file: JobFile) -> bool:
    """Of one job's files, as `optimize -o` makes them, whether this is the one that ran last."""
    return os.path.exists(file.path) and file.job == job_id(file.path)  # noqa: PTH110 (Path may raise)


def _is_yaml(path: Path) -> bool:
    """Editors keep their locks and copies under hidden names."""
    return path.suffix.lower() in (".yaml", ".yml") and not path.name.startswith(".")


def read_schedule(path: Path) -> Schedule:
    """The job's own schedule, or the one that it inherits."""
    try:
        layers = read_layers(path)
    except JobError as error:
        if _may_be_scheduled(path):
            raise
        raise NotScheduledError(error.where, error.problem) from None
    document = layers[0].document
    for layer in layers[1:]:
        overlay(document, layer.document)
    job = document.value
    if not isinstance(job, dict) or not job.keys() & {"model", "tasks"}:
        raise NotScheduledError(SourceLocation(path, 1), NOT_A_JOB)
    if "tasks" not in job and not difflib.get_close_matches(
        "tasks", [key.lower() for key in job], cutoff=0.7
    ):
        raise NotScheduledError(SourceLocation(path, 1), NOT_A_JOB)  # a base for jobs elsewhere
    if job.get("schedule") is None:
        for key in job.keys() - {"schedule"}:
            if difflib.get_close_matches(key.lower(), ["schedule", "cron", "crontab"], cutoff=0.75):
                raise JobError(document.place(key), f'unknown key "{key}"; did you mean "schedule"?')
        raise NoScheduleError(SourceLocation(path), f"this job has no schedule; add one, as in {_EXAMPLE}")
    return parse_schedule(document)


def _may_be_scheduled(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            text = file.read(MAX_FILE_BYTES).replace(b"\0", b"")  # UTF-16 has one beside each letter
    except OSError as error:
        return isinstance(error, PermissionError)
    keys = set(re.findall(rb"(?m)^[^\w#\n]*(schedule|model|tasks)\b", text))
    if re.search(rb"(?m)^(\xef\xbb\xbf)?extends *:", text):  # the schedule may be in its base
        return bool(keys or re.search(rb"(?m)^(id|servers|system|vars) *:", text))
    return b"schedule" in keys and len(keys) > 1


def parse_schedule(document: Document) -> Schedule:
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
        return Schedule(normalize_cron(cron), zone_of(document), catch_up)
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
