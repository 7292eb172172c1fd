"""`variants`: partial jobs, each to be merged over the job that holds them."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from mcprun.errors import JobError, suggestion
from mcprun.job.plan import BASE_VARIANT
from mcprun.job.servers import collect_servers
from mcprun.job.spec.job import check_name
from mcprun.job.spec.model import ModelSpec, is_local
from mcprun.job.spec.presets import split_name
from mcprun.job.spec.server import LAUNCH_KEYS, PROCESS_KEYS, URL_KEYS
from mcprun.job.variables import Variables
from mcprun.parsing.documents import Document

_WHAT_IT_IS = "a variant is a named mapping of the job's keys"
_MAY_CHANGE = ("model", "servers", "system", "limits", "vars", "tasks", "secrets")


def take_variants(document: Document) -> dict[str, dict[str, Any]]:
    """Take them out of the job. What lies within their keys is checked when one is merged."""
    variants = document.value.pop("variants", {})
    if not isinstance(variants, dict):
        raise JobError(document.place("variants"), 'write "variants" as a mapping of names to partial jobs')
    for name, variant in variants.items():
        place = document.place("variants", name)
        try:
            check_name(name)
        except ValueError as error:
            raise JobError(place, str(error)) from None
        if name == BASE_VARIANT and variant:
            raise JobError(place, f'{_WHAT_IT_IS}; "{name}" is the job as it is; rename it')
        if not isinstance(variant, dict | None):
            raise JobError(place, f"{_WHAT_IT_IS}; write {{}} for no change")
        for key in (variant or {}).keys() - set(_MAY_CHANGE):
            problem = f'a variant cannot have the key "{key}"; {suggestion(key, _MAY_CHANGE)}'
            raise JobError(document.place("variants", name, key), problem)
    return {name: variant or {} for name, variant in variants.items()}


def apply_variant(
    document: Document, name: str, variant: dict[str, Any], variables: Variables, folder: Path
) -> None:
    """Merge a variant over the job, whose own servers have already been collected."""
    own = Document(dict(variant), document.places_under("variants", name))
    own.places[()] = document.place("variants", name)
    job, change = document.value, own.value

    def filled(text: object) -> str:
        with suppress(JobError):  # it is reported where the merged job is read
            return str(variables.resolve(text, document.place, ("model",))[0])
        return ""

    if change.get("servers") is not None:
        change["servers"] = collect_servers(own, variables, folder)
        job["servers"] = {
            key: _kept_of_server(server, change["servers"].get(key), filled)
            for key, server in job.get("servers", {}).items()
        }
    if change.get("model") is not None and "model" in job:
        change["model"] = ModelSpec.expand_shorthand(change["model"])
        job["model"] = _kept_of_model(ModelSpec.expand_shorthand(job["model"]), change["model"], filled)
    if isinstance(change.get("tasks"), list) and isinstance(job.get("tasks"), list):
        _merge_tasks(document, own)
    document.places |= {at: place for at, place in own.places.items() if at[:1] not in ((), ("tasks",))}
    merged = _merged(job, change)
    job.clear()
    job.update(merged)
    for key in change.keys() & {"model", "system"} if isinstance(job.get("tasks"), list) else ():
        if all(isinstance(task, dict) and key in task for task in job["tasks"]):
            problem = f'every task has its own "{key}", so this changes nothing; set it under "tasks"'
            raise JobError(own.place(key), problem)


def _merged(base: Any, change: Any) -> Any:
    """Mappings are merged key by key, and null removes a key. Anything else replaces."""
    if not (isinstance(base, dict) and isinstance(change, dict)):
        return change
    both = base | {key: _merged(base.get(key), value) for key, value in change.items()}
    return {key: value for key, value in both.items() if change.get(key, ...) is not None}


def _merge_tasks(document: Document, own: Document) -> None:
    tasks = document.value["tasks"]
    ids = [task.get("id") if isinstance(task, dict) else None for task in tasks]
    for number, task in enumerate(own.value.pop("tasks")):
        id = task.get("id") if isinstance(task, dict) else None
        if id is None or id not in ids:
            fix = suggestion(str(id or ""), filter(None, ids))
            raise JobError(own.place("tasks", number), f'give the "id" of the task to change; {fix}')
        at = ids.index(id)
        tasks[at] = _merged(tasks[at], task)
        places = own.places_under("tasks", number)
        document.places |= {("tasks", at, *rest): place for rest, place in places.items()}


def _kept_of_server(server: Any, change: Any, filled: Callable[[object], str]) -> Any:
    """What of a server still applies once a variant says how to reach it."""
    if not (isinstance(server, dict) and isinstance(change, dict) and change.keys() & set(LAUNCH_KEYS)):
        return server
    dropped = set(LAUNCH_KEYS)
    if "url" in change:
        moved = _host(filled(server.get("url"))) != _host(filled(change["url"]))
        dropped |= {*PROCESS_KEYS, *(URL_KEYS if moved else ())}  # credentials stay with their host
    else:
        dropped |= {*URL_KEYS, *(() if server.keys() & change.keys() & set(LAUNCH_KEYS) else ["args"])}
    return {key: value for key, value in server.items() if key not in dropped}


def _kept_of_model(model: Any, change: Any, filled: Callable[[object], str]) -> Any:
    """What of a model still applies. A key stays with its provider and host, and a price with its model."""
    if not (isinstance(model, dict) and isinstance(change, dict)):
        return model
    old, new = filled(model.get("name")), filled(change.get("name", model.get("name")))
    if old != new and (is_local(new) or split_name(old)[0] != split_name(new)[0]):
        return {}
    moved = "base_url" in change and _host(filled(model.get("base_url"))) != _host(filled(change["base_url"]))
    dropped = {*(("api_key", "headers") if moved else ()), *(("price",) if old != new else ())}
    return {key: value for key, value in model.items() if key not in dropped}


def _host(url: str) -> str | None:
    with suppress(ValueError):
        return urlsplit(url).hostname
    return None
