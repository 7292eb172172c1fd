"""`variants`: partial jobs, each to be merged over the job that holds them."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from mcprun.errors import JobError, suggestion
from mcprun.job.bases import overlay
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
    if change.get("servers") is not None:
        change["servers"] = collect_servers(own, variables, folder)
    merge_job(document, own, variables)
    for key in change.keys() & {"model", "system"} if isinstance(job.get("tasks"), list) else ():
        if all(isinstance(task, dict) and key in task for task in job["tasks"]):
            problem = f'every task has its own "{key}", so this changes nothing; set it under "tasks"'
            raise JobError(own.place(key), problem)


def merge_job(
    document: Document, own: Document, variables: Variables, *, may_add_tasks: bool = False
) -> None:
    """Merge a partial job over another. The servers of both have already been collected."""
    job, change, filled = document.value, own.value, variables.filled
    if change.get("servers") is not None:
        job["servers"] = {
            key: _kept_of_server(server, change["servers"].get(key), filled)
            for key, server in job.get("servers", {}).items()
        }
    if change.get("model") is not None and "model" in job:
        change["model"] = ModelSpec.expand_shorthand(change["model"])
        job["model"] = _kept_of_model(ModelSpec.expand_shorthand(job["model"]), change["model"], filled)
    if isinstance(change.get("tasks"), list) and isinstance(job.get("tasks"), list):
        _merge_tasks(document, own, filled, may_add=may_add_tasks)
        del change["tasks"]
        own.places = {at: place for at, place in own.places.items() if at[:1] != ("tasks",)}
    overlay(document, own)


def _merge_tasks(
    document: Document, own: Document, filled: Callable[[object], str], *, may_add: bool
) -> None:
    tasks = document.items("tasks")
    ids = [task.value.get("id") if isinstance(task.value, dict) else None for task in tasks]
    numbers = {id: number for number, id in enumerate(ids) if isinstance(id, str)}
    for change in own.items("tasks"):
        id = change.value.get("id") if isinstance(change.value, dict) else None
        if isinstance(id, str) and id in numbers:
            # Where tasks may be added, a second one with this id is added too, and then refused.
            task = tasks[numbers.pop(id) if may_add else numbers[id]]
            if "model" in task.value:
                task.value["model"] = _kept_of_model(task.value["model"], change.value.get("model"), filled)
            overlay(task, change)
        elif may_add:
            tasks.append(change)
        else:
            fix = suggestion(str(id or ""), numbers)
            raise JobError(change.place(), f'give the "id" of the task to change; {fix}')
    document.value["tasks"] = [task.value for task in tasks]
    document.places = {
        at: place for at, place in document.places.items() if at[:1] != ("tasks",) or not at[1:]
    }
    for number, task in enumerate(tasks):
        document.places |= {("tasks", number, *at): place for at, place in task.places.items()}


def _kept_of_server(server: Any, change: Any, filled: Callable[[object], str]) -> Any:
    """What of a server still applies once a variant says how to reach it."""
    if not (isinstance(server, dict) and isinstance(change, dict) and change.keys() & set(LAUNCH_KEYS)):
        return server
    dropped = set(LAUNCH_KEYS)
    if "url" in change:
        moved = _host(filled(server.get("url"))) != _host(filled(change["url"]))
        dropped |= {*PROCESS_KEYS, *(URL_KEYS if moved else ())}  # credentials stay with their host
    elif "listing" in change:
        dropped |= {*PROCESS_KEYS, *URL_KEYS, "instances", "sandbox"}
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
