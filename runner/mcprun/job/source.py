"""A job file's values before they meet the schema: options applied, server sets and variables filled in."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mcprun.job.errors import JobError, Place
from mcprun.job.paths import within
from mcprun.job.scalars import Bare, to_json, typed
from mcprun.job.variables import Variables
from mcprun.job.yamlfile import Address, Document, parse_yaml, read_utf8
from mcprun.secrets import MARK, Redactor


@dataclass(frozen=True)
class Overrides:
    """What a caller changes for one run. Each is the command-line option of the same name."""

    model: str | None = None
    vars: Mapping[str, str] = field(default_factory=dict)
    period: str | None = None
    tasks: tuple[str, ...] = ()
    limit: int | None = None
    concurrency: int | None = None


@dataclass(frozen=True)
class Source:
    document: Document
    redactor: Redactor
    stored: str
    declared_vars: set[str]
    notices: list[str]


def read_source(path: Path, overrides: Overrides) -> Source:
    document = parse_yaml(read_utf8(path, Place(path)), path)
    job = document.value
    if not isinstance(job, dict):
        raise JobError(Place(path, 1), 'this is not a job; a job is a mapping with "model" and "tasks"')
    listed = _listed_secrets(document)
    variables = Variables(path.resolve().parent, listed)
    tasks = _mappings(job.get("tasks"))
    if overrides.model:
        _override_model(document, tasks, overrides.model)
    declared = set(job["vars"]) if isinstance(job.get("vars"), dict) else set()
    if overrides.vars and isinstance(job.setdefault("vars", {}), dict):
        job["vars"] |= {name: Bare(value.replace("${", "$${")) for name, value in overrides.vars.items()}
    if "servers" in job:
        job["servers"] = _gather_servers(document, variables, path.parent)

    stored = job | {"tasks": [dict(task) for task in tasks.values()]}
    for key in ("model", "servers", "vars"):
        if key in job:
            job[key], stored[key] = variables.resolve(job[key], document.place, (key,))
    for (number, task), copy in zip(tasks.items(), stored["tasks"], strict=True):
        if "model" in task:
            task["model"], copy["model"] = variables.resolve(
                task["model"], document.place, ("tasks", number, "model")
            )
    redactor = Redactor(variables.secrets)
    notices = [f'"secrets" lists {name}, and nothing of that name is set' for name in variables.unmet(listed)]
    if any(redactor.data(job.get(key)) != job.get(key) for key in ("vars", "system")) or any(
        redactor.data(task.get("prompt")) != task.get("prompt") for task in tasks.values()
    ):
        notices.append(f"a prompt or a variable holds the value of a secret, so the model gets {MARK} there")
    return Source(document, redactor, to_json(redactor.data(typed(stored))), declared, notices)


def _listed_secrets(document: Document) -> list[str]:
    listed = document.value.get("secrets", [])
    names = listed if isinstance(listed, list) else [listed]
    if not all(isinstance(name, str) and re.fullmatch(r"[\w.-]+", name) for name in names):
        raise JobError(
            document.place("secrets"), '"secrets" is a list of bare names, such as [SHOP_PIN, X-Tenant]'
        )
    return names


def _mappings(items: object) -> dict[int, dict[str, Any]]:
    """Anything else in their place is left for the schema to refuse."""
    return {
        n: item for n, item in enumerate(items if isinstance(items, list) else []) if isinstance(item, dict)
    }


def _override_model(document: Document, tasks: dict[int, dict[str, Any]], name: str) -> None:
    """A local model replaces the job's. Any other name is asked for at the job's own endpoint."""
    job = document.value
    for task in tasks.values():
        task.pop("model", None)
    if name.partition(":")[0] == "local":
        file = name.removeprefix("local").removeprefix(":")
        job["model"] = f"local:{within(Path.cwd(), file)}" if file else "local"
        document.places["model",] = Place(Path("--model"))
    elif isinstance(job.get("model"), dict) and "base_url" in job["model"]:
        job["model"] = job["model"] | {"name": name}
    else:
        raise JobError(
            "--model", f'the job has no base_url to ask for "{name}"; give local or local:FILE.gguf'
        )


def _gather_servers(document: Document, variables: Variables, folder: Path) -> dict[str, Any]:
    """Merge the inline servers and the sets in other files, keeping the place of each."""
    written = document.value["servers"]
    parts: dict[Address, Any] = (
        {("servers", n): part for n, part in enumerate(written)}
        if isinstance(written, list)
        else {("servers",): written}
    )
    servers: dict[str, Any] = {}
    for address, part in parts.items():
        home, under = document, address
        if isinstance(part, str):
            path = within(folder, variables.resolve(part, document.place, address)[0])
            home, under = parse_yaml(read_utf8(path, document.place(*address)), path), ()
            part = home.value
        if not isinstance(part, dict) or "mcpServers" in part:
            problem = (
                'servers are a mapping of names to servers, such as "shop: {command: …}", or a file of one'
            )
            raise JobError(home.place(*under), problem)
        for name in part:
            if name in servers:
                first = document.place("servers", name)
                raise JobError(
                    home.place(*under, name), f'"{name}" is already defined at {first}; rename one'
                )
        servers |= part
        depth = len(under)
        document.places |= {
            ("servers", *at[depth:]): place
            for at, place in home.places.items()
            if at[:depth] == under and at[depth:]
        }
    return servers
