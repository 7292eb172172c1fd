"""A job file's values before they meet the schema: options applied, server sets and variables filled in."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from mcprun.job.errors import JobError, Place, suggestion
from mcprun.job.models import override_model, resolve_model
from mcprun.job.notify.plan import Notice
from mcprun.job.notify.reading import read_notices, sound_notices
from mcprun.job.paths import readable
from mcprun.job.scalars import Bare, as_written, to_json
from mcprun.job.servers import gather_servers
from mcprun.job.textfile import read_utf8
from mcprun.job.variables import Variables
from mcprun.job.variants import ITSELF, apply_variant, take_variants
from mcprun.job.yamlfile import Document, parse_yaml
from mcprun.secrets import MARK, SHORTEST, Redactor


@dataclass(frozen=True)
class Overrides:
    """What a caller changes for one run. The first six are the command-line options of those names."""

    model: str | None = None
    vars: Mapping[str, object] = field(default_factory=dict)
    period: str | None = None
    tasks: tuple[str, ...] = ()
    limit: int | None = None
    concurrency: int | None = None
    variant: str = ITSELF
    tick: datetime | None = None  # the time in its schedule that the run is for
    began: datetime | None = None  # the `now` of a run that is resumed, whose rows are in the store
    site: str | None = (
        None  # the address through which its cases run, so that its secrets need not be set here
    )
    serving: bool = False  # it is loaded for others' runs, which have the rows, `vars`, outputs and notices


@dataclass(frozen=True)
class Source:
    document: Document
    secrets: set[str]
    redactor: Redactor
    stored: str
    declared_vars: set[str]
    notes: list[str]
    notify: tuple[Notice, ...]
    variables: Mapping[str, str | None]
    variants: tuple[str, ...]


def read_source(document: Document, path: Path, overrides: Overrides) -> Source:
    job = document.value
    if not isinstance(job, dict):
        raise JobError(Place(path, 1), 'this is not a job; a job is a mapping with "model" and "tasks"')
    variants = take_variants(document)
    if overrides.variant not in (ITSELF, *variants):
        fix = suggestion(overrides.variant, [ITSELF, *variants])
        raise JobError(document.place("variants"), f'there is no variant "{overrides.variant}"; {fix}')
    variant = variants.get(overrides.variant, {})
    listed = listed_secrets(document) + listed_secrets(Document(variant, document.places))
    variables = Variables(path.resolve().parent, listed, elsewhere=bool(overrides.site))
    notify = (sound_notices if overrides.serving else read_notices)(document, variables, path.parent)
    job.pop("notify", None)  # its addresses are secrets, and `resume` reads it again
    if overrides.model:
        override_model(document, _mappings(job.get("tasks")), overrides.model, variables)
    if "servers" in job:
        job["servers"] = gather_servers(document, variables, path.parent)
    declared = set(job["vars"]) if isinstance(job.get("vars"), dict) else set()
    if overrides.vars and isinstance(job.setdefault("vars", {}), dict):
        job["vars"] |= {name: _literally(value) for name, value in overrides.vars.items()}
    if variant:
        apply_variant(document, overrides.variant, variant, variables, path.parent)
    tasks = _mappings(job.get("tasks"))

    stored = job | {"tasks": [dict(task) for task in tasks.values()]}
    if "model" in job:
        job["model"], stored["model"] = resolve_model(job["model"], variables, document, ("model",))
    for key in ("servers", "vars"):
        if key in job:
            job[key], stored[key] = variables.resolve(job[key], document.place, (key,))
    for (number, task), copy in zip(tasks.items(), stored["tasks"], strict=True):
        if "model" in task:
            task["model"], copy["model"] = resolve_model(
                task["model"], variables, document, ("tasks", number, "model")
            )
    redactor = Redactor(variables.secrets)
    for name, value in overrides.vars.items() if overrides.site else ():
        if redactor.text(str(value)) != str(value):
            raise JobError("--var", f"{name} is a secret, and no worker could keep it out of what it sends")
    notes = list(_about_secrets(job, variables, listed, redactor))
    text = to_json(redactor.data(as_written(stored)))
    return Source(
        document,
        variables.secrets,
        redactor,
        text,
        declared,
        notes,
        notify,
        variables.looked_up,
        tuple(variants),
    )


def _about_secrets(
    job: dict[str, Any], variables: Variables, listed: list[str], redactor: Redactor
) -> Iterator[str]:
    for name in variables.unmet(listed):
        yield f'"secrets" lists {name}, and nothing of that name is set'
    for name in variables.too_short:
        yield f'"secrets" lists {name}, but a value under {SHORTEST} characters is not redacted'
    prompts = (task.get("prompt") for task in _mappings(job.get("tasks")).values())
    if any(redactor.data(part) != part for part in (job.get("vars"), job.get("system"), *prompts)):
        yield f"a prompt or a variable holds the value of a secret, so the model gets {MARK} there"
    for name in map(redactor.text, dict.fromkeys(variables.ordinary.values())):
        yield (
            f"the secret in {name} is a plain word or number, so it becomes {MARK} wherever a row, a result "
            "or an answer happens to hold it; change it to a value that no data holds"
        )


def whom_to_tell(path: Path) -> tuple[str, tuple[Notice, ...], Redactor]:
    """A job's name and notices, as far as they can be read from one that may not load."""
    name, folder = readable(Path(path.stem)), path.resolve().parent
    try:
        document = read_job(path)
        job = document.value if isinstance(document.value, dict) else {}
        variables = Variables(folder, listed_secrets(Document(job, document.places)))
    except JobError:
        return name, (), Redactor()
    notify = sound_notices(document, variables, folder)
    redactor = Redactor(variables.secrets)
    return redactor.text(job["name"]) if isinstance(job.get("name"), str) else name, notify, redactor


def read_job(path: Path) -> Document:
    return parse_yaml(read_utf8(path, Place(path)), path)


def _literally(value: object) -> object:
    """A caller's value, as it would be written in the file so that no ${…} in it is filled in."""
    if isinstance(value, dict):
        return {str(key): _literally(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_literally(item) for item in value]
    return value if isinstance(value, int | float | None) else Bare(str(value).replace("${", "$${"))


def listed_secrets(document: Document) -> list[str]:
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
