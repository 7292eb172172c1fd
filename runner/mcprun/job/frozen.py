"""The part of a job that is fixed when its run begins, and getting the whole job back from it."""

import hashlib
import json
import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from mcprun.job.errors import JobError, Place
from mcprun.job.paths import readable
from mcprun.job.plan import Frozen
from mcprun.job.presets import split_name
from mcprun.job.scalars import read_written, to_json
from mcprun.job.servers import gather_servers
from mcprun.job.source import Overrides, listed_secrets, read_job
from mcprun.job.templates import Scope
from mcprun.job.variables import REFERENCE, Variables
from mcprun.job.yamlfile import Address, Document
from mcprun.secrets import MARK

REREAD = ("budget", "concurrency", "notify", "schedule", "secrets")
REREAD_OF_A_SERVER = ("writes", "read_only")
_RECIPIENT = ("url", "base_url", "command", "module", "script")  # who gets the secrets that stand beside it


def freeze(path: Path, stored: str, rows_hash: str, overrides: Overrides, scope: Scope) -> Frozen:
    command = {
        "vars": {name: scope["vars"].get(name) for name in sorted(overrides.vars)},
        "tasks": sorted(set(overrides.tasks)),
        "period": scope.get("period"),
        "tick": overrides.tick and overrides.tick.astimezone(UTC).isoformat(),
    }
    fixed = json.dumps([_with_reread(read_written(stored), {}), rows_hash, overrides.limit], sort_keys=True)
    fingerprint = hashlib.sha256(fixed.encode()).hexdigest()[:32]
    job, now = readable(path.resolve()), scope["now"].isoformat()
    return Frozen(job, to_json(command), overrides.limit, now, fingerprint, stored)


def overrides_of(frozen: Frozen, concurrency: int | None) -> Overrides:
    """`--model` and `--var` are already part of the stored job."""
    command = json.loads(frozen.command)
    return Overrides(
        period=command["period"],
        tasks=tuple(command["tasks"]),
        limit=frozen.row_limit,
        concurrency=concurrency,
        tick=command["tick"] and datetime.fromisoformat(command["tick"]),
        began=datetime.fromisoformat(frozen.now),
    )


def thawed(frozen: Frozen) -> Document:
    """The stored job, with its secrets and whatever else is read again taken from the file as it is now."""
    path = Path(frozen.job)
    today = read_job(path)
    if not isinstance(today.value, dict):
        raise JobError(Place(path, 1), "this is no longer a job; put it back to go on with its run")
    stored = Document(read_written(frozen.spec), today.places)
    listed = list(dict.fromkeys(listed_secrets(stored) + listed_secrets(today)))
    variables = Variables(path.parent, listed)
    if "servers" in today.value:
        today.value["servers"] = gather_servers(today, variables, path.parent)
    fixed = _Secrets(today, variables).put_back(_with_reread(stored.value, {}), today.value, ())
    return Document(_with_reread(fixed, today.value | {"secrets": listed}), today.places)


def _with_reread(job: dict[str, Any], today: dict[str, Any]) -> dict[str, Any]:
    def merged(old: dict[str, Any], new: Any, keys: tuple[str, ...]) -> dict[str, Any]:
        fresh = {key: new[key] for key in keys if isinstance(new, dict) and key in new}
        return {key: value for key, value in old.items() if key not in keys} | fresh

    servers = {
        name: merged(server, today.get("servers", {}).get(name), REREAD_OF_A_SERVER)
        for name, server in job.get("servers", {}).items()
    }
    return merged(job, today, REREAD) | {"servers": servers}


class _Secrets:
    """A secret that was written out in the file is not stored, so it must come from the same place there."""

    def __init__(self, today: Document, variables: Variables) -> None:
        self._place, self._variables = today.place, variables

    def put_back(self, stored: Any, today: Any, address: Address) -> Any:
        if isinstance(stored, dict):
            today = today if isinstance(today, dict) and self._same_recipient(stored, today, address) else {}
            return {key: self.put_back(one, today.get(key), (*address, key)) for key, one in stored.items()}
        if isinstance(stored, list):
            found = dict(enumerate(today)) if isinstance(today, list) else {}
            return [self.put_back(one, found.get(n), (*address, n)) for n, one in enumerate(stored)]
        if not isinstance(stored, str) or not (MARK in stored or (_is_filled_in(address) and "${" in stored)):
            return stored
        if self._fits(stored, today, address):
            return today
        if MARK in stored and _is_filled_in(address) and address[0] != "vars":
            where = ".".join(map(str, address))
            problem = f"the run needs the secret that stood at {where}, and the job has changed there"
            raise JobError(
                self._place(*address), f"{problem}; put that part back, or start again with --fresh"
            )
        return stored

    def _same_recipient(self, stored: dict[str, Any], today: dict[str, Any], address: Address) -> bool:
        """A key that is meant for a new host must not go to the old one."""
        if address[-1:] in (("model",), ("fallback",)):
            name = self._filled(today.get("name"), address)
            if split_name(str(stored.get("name")))[0] != split_name(name)[0]:
                return False
        keys = (key for key in _RECIPIENT if isinstance(stored.get(key) or today.get(key), str))
        return all(self._fits(str(stored.get(key)), today.get(key), (*address, key)) for key in keys)

    def _fits(self, stored: str, today: Any, address: Address) -> bool:
        """Whether today's value differs from the stored one in its secrets alone."""
        if _is_filled_in(address):
            stored = REFERENCE.sub(lambda found: MARK if found[1] else "${", stored)
        pattern = ".+".join(map(re.escape, stored.split(MARK)))
        return isinstance(today, str) and bool(re.fullmatch(pattern, self._filled(today, address), re.DOTALL))

    def _filled(self, written: Any, address: Address) -> str:
        if not _is_filled_in(address):
            return str(written)
        with suppress(JobError):  # a variable is not set, and the stored value may do without it
            return str(self._variables.resolve(written, self._place, address)[0])
        return ""


def _is_filled_in(address: Address) -> bool:
    return address[:1] in (("model",), ("servers",), ("vars",)) or address[:3:2] == ("tasks", "model")
