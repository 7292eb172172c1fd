"""The part of a job that is fixed when its run begins, and getting the restored job back from it."""

import hashlib
import json
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from mcprun.errors import JobError, SourceLocation
from mcprun.job.composition import read_job
from mcprun.job.plan import FrozenJob, Overrides
from mcprun.job.prompt_files import locate_prompt_files
from mcprun.job.servers import collect_servers
from mcprun.job.source import JobSource
from mcprun.job.spec.presets import split_name
from mcprun.job.variables import REFERENCE, Variables, listed_secrets, takes_variables
from mcprun.parsing.documents import Document, KeyPath
from mcprun.parsing.files import job_id
from mcprun.parsing.values import from_json, parse_json_as_text, to_json
from mcprun.secrets import REDACTED, hidden_parts
from mcprun.templating.template import Scope

REREAD = ("budget", "concurrency", "id", "notify", "ping", "schedule", "secrets")
_POLICY = ("writes", "read_only")
_RECIPIENT = ("url", "base_url", "command", "args", "module", "script", "cwd", "env", "headers")


def freeze(path: Path, source: JobSource, rows_hash: str, overrides: Overrides, scope: Scope) -> FrozenJob:
    command = {
        "vars": {name: scope["vars"].get(name) for name in sorted(overrides.vars)},
        "tasks": sorted(set(overrides.tasks)),
        "period": scope.get("period"),
        "tick": overrides.tick and overrides.tick.astimezone(UTC).isoformat(),
    }
    fixed = _without(parse_json_as_text(source.stored), REREAD)
    fixed["servers"] = {name: _without(one, _POLICY) for name, one in fixed.get("servers", {}).items()}
    fingerprint = _digest(json.dumps([fixed, rows_hash, overrides.limit], sort_keys=True))[:32]
    job, now = job_id(path), scope["now"].isoformat()
    seals = " ".join(sorted(_seal(secret, job) for secret in _all_secrets(source.variables)))
    site = overrides.temporal or ""
    return FrozenJob(job, to_json(command), overrides.limit, now, fingerprint, seals, source.stored, site)


def restore(frozen: FrozenJob, given: Overrides) -> tuple[Document, Overrides, list[str]]:
    """The stored job and options, with whatever is read again taken from the file as it is now; and notes.

    Of `given`, only `concurrency` and `temporal` count, and any of `vars` that was a secret.
    """
    path, command = Path(frozen.job), from_json(frozen.command)
    today = read_job(path)
    if not isinstance(today.value, dict):
        raise JobError(SourceLocation(path, 1), "this is no longer a job; put it back to resume its run")
    locate_prompt_files(today)
    job = parse_json_as_text(frozen.spec)
    stored_vars = job.get("vars", {})
    listed = list(dict.fromkeys(listed_secrets(job, today.place) + listed_secrets(today.value, today.place)))
    site = frozen.site if given.temporal is None else given.temporal
    current = _CurrentJobFile(today, Variables(path.parent, listed, remote=bool(site)), frozen)
    job = current.with_secrets(_without(job, REREAD), today.value, ())
    notes = [current.reread_policy(name, server) for name, server in job.get("servers", {}).items()]
    job |= {key: today.value[key] for key in REREAD if key in today.value} | {"secrets": listed}
    secret_vars = {}
    for name, value in command["vars"].items():
        job["vars"][name] = stored_vars[name]  # what the file says of it was never used
        if REDACTED not in to_json(stored_vars[name]):
            continue
        # Without its value, a secret could not be kept out of what the rest of the run stores.
        is_redacted = REDACTED in to_json(value)
        if is_redacted and name not in given.vars:
            fix = f"add --var {name}=… again"
            raise JobError("--var", f"the run was given a secret, which is not stored; {fix}")
        secret_vars[name] = given.vars[name] if is_redacted else value
    overrides = Overrides(
        vars=secret_vars,
        period=command["period"],
        tasks=tuple(command["tasks"]),
        limit=frozen.row_limit,
        concurrency=given.concurrency,
        tick=command["tick"] and datetime.fromisoformat(command["tick"]),
        began=datetime.fromisoformat(frozen.now),
        temporal=site,
    )
    return Document(job, today.places), overrides, list(filter(None, notes))


def refuse_new_vars(frozen: FrozenJob, names: Iterable[str]) -> None:
    stored_vars = from_json(frozen.command)["vars"]
    for name in names:
        if REDACTED not in to_json(stored_vars.get(name)):
            raise JobError("--var", f"a run keeps its variables, and {name} was not given to it as a secret")


class _CurrentJobFile:
    """The job file as it is now. What it says of one host or program must not be applied to another."""

    def __init__(self, document: Document, variables: Variables, frozen: FrozenJob) -> None:
        self._place, self._variables, self._frozen = document.place, variables, frozen
        if "servers" in document.value:
            document.value["servers"] = collect_servers(document, variables, Path(frozen.job).parent)
        self._servers = document.value.get("servers", {})

    def reread_policy(self, name: str, server: dict[str, Any]) -> str | None:
        today = self._servers.get(name)
        if self._same_recipient(server, today, ("servers", name)):
            for key in _POLICY:
                server.pop(key, None)
            server |= {key: today[key] for key in _POLICY if key in today}
            return None
        writes = (server.get("writes"), today.get("writes") if isinstance(today, dict) else None)
        if writes[0] != writes[1]:
            server["writes"] = "deny" if "deny" in writes else "ask"
        return f'server "{name}" has changed since the run began, so the job\'s new rules allow nothing on it'

    def with_secrets(self, stored: Any, today: Any, address: KeyPath) -> Any:
        """Put back each secret, which is not stored, from the same place in the current file."""
        if isinstance(stored, dict):
            found = today if isinstance(today, dict) else {}
            stored = {_whole_key(key, found.keys() - stored.keys()): stored[key] for key in stored}
            restored = {
                key: self.with_secrets(stored[key], found.get(key), (*address, key)) for key in stored
            }
            if _gets_secrets(address) and not self._same_recipient(stored, today, address):
                self._refuse_new_secrets(restored, address)
            return restored
        if isinstance(stored, list):
            items = dict(enumerate(today)) if isinstance(today, list) else {}
            return [self.with_secrets(one, items.get(n), (*address, n)) for n, one in enumerate(stored)]
        if not isinstance(stored, str):
            return stored
        has_secret = REDACTED in stored or (takes_variables(address) and "${" in stored)
        if has_secret and self._matches(stored, today, address):
            return today
        if REDACTED in stored and takes_variables(address) and address[0] != "vars":
            raise self._refusal(address, "the run needs the secret that stood here")
        return stored

    def _refuse_new_secrets(self, section: dict[str, Any], address: KeyPath) -> None:
        filled = to_json(self._variables.resolve(section, self._place, address)[0])
        for secret in _all_secrets(self._variables):
            if to_json(secret)[1:-1] in filled and _seal(secret, self._frozen.job) not in self._frozen.seals:
                raise self._refusal(address, "its new secret must not go to the old host or program")

    def _refusal(self, address: KeyPath, why: str) -> JobError:
        where, fix = ".".join(map(str, address)), "put that part back, or start again with --fresh"
        return JobError(self._place(*address), f"{where} has changed since the run began, and {why}; {fix}")

    def _same_recipient(self, stored: dict[str, Any], today: Any, address: KeyPath) -> bool:
        if not isinstance(today, dict):
            return False
        names = (self._filled(one.get("name", ""), address) for one in (stored, today))
        providers = {split_name(name)[0] for name in names if name is not None}
        return len(providers) < 2 and all(
            self._matches(stored.get(key), today.get(key), (*address, key), unset=True) for key in _RECIPIENT
        )

    def _matches(self, stored: Any, today: Any, address: KeyPath, *, unset: bool = False) -> bool:
        """Whether they differ in secrets alone. `unset` is the answer where today's has an unset variable."""
        if isinstance(stored, list) and isinstance(today, list):
            stored, today = dict(enumerate(stored)), dict(enumerate(today))
        if isinstance(stored, dict) and isinstance(today, dict):
            return stored.keys() == today.keys() and all(
                self._matches(one, today[key], (*address, key), unset=unset) for key, one in stored.items()
            )
        if not (isinstance(stored, str) and isinstance(today, str)) or stored == today:
            return bool(stored == today)
        if (filled := self._filled(today, address)) is None:
            return unset
        if takes_variables(address):
            stored = REFERENCE.sub(lambda found: REDACTED if found[1] else "${", stored)
        return hidden_parts(stored, filled) is not None

    def _filled(self, written: Any, address: KeyPath) -> str | None:
        if not takes_variables(address):
            return str(written)
        try:
            return str(self._variables.resolve(written, self._place, address)[0])
        except JobError:  # the stored value may well do without that variable
            return None


def _without(section: dict[str, Any], keys: tuple[str, ...]) -> dict[str, Any]:
    return {key: value for key, value in section.items() if key not in keys}


def _whole_key(stored: str, today: Iterable[str]) -> str:
    """The key of a mapping that was stored redacted, if just one of today's fits it."""
    fitting = [key for key in today if hidden_parts(stored, key)]
    return fitting[0] if len(fitting) == 1 else stored


def _gets_secrets(address: KeyPath) -> bool:
    if address[:1] == ("servers",):
        return len(address) == 2
    in_model = address[:1] != ("vars",) and takes_variables(address)
    return in_model and address[-1] in ("model", "fallback", "api_key")


def _all_secrets(variables: Variables) -> set[str]:
    return variables.finder.used | variables.finder.suspected


def were_secrets(parts: Iterable[str], job: str, seals: str) -> bool:
    """Whether a run with these seals took each of these values for a secret."""
    known = set(seals.split())
    return all(known & {_seal(each, job) for each in (part, part.lower(), unquote(part))} for part in parts)


def _seal(secret: str, job: str) -> str:
    """A hash long enough to tell that a secret has changed, and too short to confirm a guess at it."""
    return _digest(job + secret)[:3]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()
