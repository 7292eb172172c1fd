"""What a run tells a worker of its job: enough to find it and to compare it, and nothing to run."""

import hashlib
import json
import re
import secrets
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from importlib.metadata import version
from typing import Any, Self
from zoneinfo import ZoneInfo

from mcprun.errors import JobError
from mcprun.job.periods import Period, Unit
from mcprun.job.plan import Job
from mcprun.job.prompt_files import INCLUDES
from mcprun.parsing.values import from_json, to_json
from mcprun.secrets import SecretHash
from mcprun.templating.template import Scope

# A secret as it is stored. One that is optional and unset is stored as nothing.
_SECRET = re.compile(r"(?<!\$)\$\{\w+\}")
_VERSION = "the version of mcp-run"


@dataclass(frozen=True, slots=True)
class JobManifest:
    """Names a run's job, with a hash of each part of it and what its templates see."""

    job: str  # its name
    hashes: dict[str, str]
    session: str  # new each time that a run begins or goes on
    vars: str  # JSON
    now: str
    zone: str | None
    period: tuple[Unit, str] | None  # and its start
    secret_hashes: list[SecretHash]  # of the submitter's secrets, salted with the job's name

    @classmethod
    def of(cls, job: Job) -> Self:
        now, period = job.scope["now"], job.period
        return cls(
            job.name,
            job_hashes(job),
            secrets.token_hex(8),
            to_json(job.scope["vars"]),
            now.isoformat(),
            getattr(now.tzinfo, "key", None),
            (period.unit, period.start.isoformat()) if period else None,
            job.redactor.hashes(job.name),
        )

    def scope(self) -> Scope:
        """As the submitter's templates see it."""

        def moment(text: str) -> datetime:
            found = datetime.fromisoformat(text)
            return found.astimezone(ZoneInfo(self.zone)) if self.zone else found

        scope = {"vars": from_json(self.vars), "now": moment(self.now)}
        if self.period:
            unit, start = self.period
            scope["period"] = Period(unit, moment(start) if unit == "hour" else date.fromisoformat(start))
        return scope

    def differences(self, own: Mapping[str, str]) -> list[str]:
        """The parts in which a worker's job differs. It may list more `secrets`."""
        keys = [*self.hashes, *(key for key in own if not key.startswith("secrets."))]
        return [key for key in dict.fromkeys(keys) if self.hashes.get(key) != own.get(key)]


def job_hashes(job: Job) -> dict[str, str]:
    """A hash of each part that bears on what a worker does. Secrets do not count."""
    stored = json.loads(job.stored)
    listed = stored.get("secrets", [])
    parts = {
        _VERSION: version("mcp-run-jobs"),
        **{key: stored[key] for key in ("model", "servers", "system", "limits", INCLUDES) if key in stored},
        "tasks": {task["id"]: task | {"each": "each" in task, "once": None} for task in stored["tasks"]},
        "attach": dict(_attached(job)),
        "secrets": dict.fromkeys(listed if isinstance(listed, list) else [listed]),
    }
    return {path: found for key, part in parts.items() for path, found in _hashes(key, part, depth=2)}


def _attached(job: Job) -> Iterator[tuple[str, str]]:
    """A hash of each file that has a fixed name. A case says so if it cannot read one."""
    for task in job.tasks.values():
        for attachment in task.attachments:
            if not attachment.server and not attachment.name.mentions:
                with suppress(JobError, OSError):
                    yield attachment.name.source, hashlib.sha256(attachment.path({}).read_bytes()).hexdigest()


def _hashes(path: str, part: Any, depth: int) -> Iterator[tuple[str, str]]:
    if depth and isinstance(part, dict):
        for key, inner in part.items():
            yield from _hashes(f"{path}.{key}", inner, depth - 1)
    else:
        text = _SECRET.sub("", json.dumps(part, sort_keys=True))
        yield path, hashlib.sha256(text.encode()).hexdigest()[:12]
