"""A job file's values before they meet the schema: options applied, server sets and variables filled in."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from mcprun.errors import JobError, SourceLocation, suggestion
from mcprun.job.notices import read_notices, read_valid_notices
from mcprun.job.plan import Notice
from mcprun.job.servers import collect_servers
from mcprun.job.spec.model import ModelSpec, is_local
from mcprun.job.spec.presets import PRESETS, preset_of, split_name
from mcprun.job.variables import Variables
from mcprun.job.variants import BASE_VARIANT, apply_variant, take_variants
from mcprun.parsing.documents import Document, KeyPath, parse_yaml
from mcprun.parsing.files import path_text, read_utf8, resolve_path
from mcprun.parsing.values import UnquotedScalar, keep_spelling, to_json
from mcprun.secrets import MIN_SECRET_LENGTH, REDACTED, Redactor


@dataclass(frozen=True)
class Overrides:
    """What a caller changes for one run. The first six are the command-line options of those names."""

    model: str | None = None
    vars: Mapping[str, object] = field(default_factory=dict)
    period: str | None = None
    tasks: tuple[str, ...] = ()
    limit: int | None = None
    concurrency: int | None = None
    variant: str = BASE_VARIANT
    tick: datetime | None = None  # the time in its schedule that the run is for
    began: datetime | None = None  # the `now` of a run that is resumed, whose rows are in the store
    temporal: str | None = None  # the server through which its cases run, so that no secret need be set here
    serving: bool = False  # it is loaded for others' runs, which have the rows, `vars`, outputs and notices


@dataclass(frozen=True)
class JobSource:
    document: Document
    secrets: set[str]
    redactor: Redactor
    stored: str
    declared_vars: set[str]
    notes: list[str]
    notify: tuple[Notice, ...]
    variables: Mapping[str, str | None]
    variants: tuple[str, ...]


def read_source(document: Document, path: Path, overrides: Overrides) -> JobSource:
    job = document.value
    if not isinstance(job, dict):
        raise JobError(
            SourceLocation(path, 1), 'this is not a job; a job is a mapping with "model" and "tasks"'
        )
    variants = take_variants(document)
    if overrides.variant not in (BASE_VARIANT, *variants):
        fix = suggestion(overrides.variant, [BASE_VARIANT, *variants])
        raise JobError(document.place("variants"), f'there is no variant "{overrides.variant}"; {fix}')
    variant = variants.get(overrides.variant, {})
    listed = listed_secrets(document) + listed_secrets(Document(variant, document.places))
    variables = Variables(path.resolve().parent, listed, remote=bool(overrides.temporal))
    notify = (read_valid_notices if overrides.serving else read_notices)(document, variables, path.parent)
    job.pop("notify", None)  # its addresses are secrets, and `resume` reads it again
    if overrides.model:
        override_model(document, _mappings(job.get("tasks")), overrides.model, variables)
    if "servers" in job:
        job["servers"] = collect_servers(document, variables, path.parent)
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
    for name, value in overrides.vars.items() if overrides.temporal else ():
        if redactor.text(str(value)) != str(value):
            raise JobError("--var", f"{name} is a secret, and no worker could keep it out of what it sends")
    notes = list(_about_secrets(job, variables, listed, redactor))
    text = to_json(redactor.data(keep_spelling(stored)))
    return JobSource(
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
        yield f'"secrets" lists {name}, but a value under {MIN_SECRET_LENGTH} characters is not redacted'
    prompts = (task.get("prompt") for task in _mappings(job.get("tasks")).values())
    if any(redactor.data(part) != part for part in (job.get("vars"), job.get("system"), *prompts)):
        yield f"a prompt or a variable holds the value of a secret, so the model gets {REDACTED} there"
    for name in map(redactor.text, dict.fromkeys(variables.ordinary.values())):
        yield (
            f"the secret in {name} is a plain word or number, so it becomes {REDACTED} wherever a row, "
            "a result or an answer happens to hold it; change it to a value that no data holds"
        )


def read_notify_settings(path: Path) -> tuple[str, tuple[Notice, ...], Redactor]:
    """A job's name and notices, as far as they can be read from one that may not load."""
    name, folder = path_text(Path(path.stem)), path.resolve().parent
    try:
        document = read_job(path)
        job = document.value if isinstance(document.value, dict) else {}
        variables = Variables(folder, listed_secrets(Document(job, document.places)))
    except JobError:
        return name, (), Redactor()
    notify = read_valid_notices(document, variables, folder)
    redactor = Redactor(variables.secrets)
    return redactor.text(job["name"]) if isinstance(job.get("name"), str) else name, notify, redactor


def read_job(path: Path) -> Document:
    return parse_yaml(read_utf8(path, SourceLocation(path)), path)


def _literally(value: object) -> object:
    """A caller's value, as it would be written in the file so that no ${…} in it is filled in."""
    if isinstance(value, dict):
        return {str(key): _literally(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_literally(item) for item in value]
    return value if isinstance(value, int | float | None) else UnquotedScalar(str(value).replace("${", "$${"))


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


def override_model(
    document: Document, tasks: dict[int, dict[str, Any]], name: str, variables: Variables
) -> None:
    """Apply --model. The job's address, key and headers are kept only for a model of the same provider."""
    job = document.value
    for task in tasks.values():
        task.pop("model", None)
    own = ModelSpec.expand_shorthand(job.get("model"))
    own = own if isinstance(own, dict) else {}
    own_name = own.get("name")
    with suppress(JobError):  # a variable that is not set is no matter, once the name is replaced
        own_name = variables.resolve(own_name, document.place, ("model",))[0]
    own_provider = split_name(str(own_name))[0]
    provider, model = split_name(name)
    if is_local(name):
        file = name.partition(":")[2]
        _replace_model(document, f"local:{resolve_path(Path.cwd(), file)}" if file else "local")
    elif provider and provider != own_provider:
        _replace_model(document, name)
    elif own_provider or "base_url" in own:
        name = f"{own_provider}:{model}" if own_provider else model
        kept = {key: value for key, value in own.items() if key != "price" or name == own_name}
        job["model"] = kept | {"name": name}
    else:
        choices = f"local, local:FILE.gguf or provider:name ({', '.join(PRESETS)})"
        raise JobError("--model", f'the job has no base_url to ask for "{name}"; give {choices}')


def _replace_model(document: Document, name: str) -> None:
    document.value["model"] = name
    for address in [address for address in document.places if address[:1] == ("model",)]:
        del document.places[address]
    document.places["model",] = SourceLocation(Path("--model"))


def resolve_model(
    written: Any, variables: Variables, document: Document, address: KeyPath
) -> tuple[Any, Any]:
    """A model as the schema takes it, and as it is stored."""
    filled, stored = variables.resolve(written, document.place, address)
    return _with_keys(filled, variables, document, address), stored


def _with_keys(filled: Any, variables: Variables, document: Document, address: KeyPath) -> Any:
    """Give a model that names no key its provider's, and likewise its fallback."""
    model = ModelSpec.expand_shorthand(filled)
    if not isinstance(model, dict):
        return filled
    variable = preset_of(str(model.get("name"))).key_variable
    if variable and model.get("api_key") is None:
        key, _ = variables.resolve(f"${{{variable}:-}}", document.place, address, "api_key")
        if not key.strip() and not variables.remote:
            fix = f"export {variable}, put it in .env beside the job, or give the model an api_key"
            raise JobError(document.place(*address, "name"), f'"{model["name"]}" needs a key; {fix}')
        model = model | {"api_key": key}
    if "fallback" in model:
        fallback = _with_keys(model["fallback"], variables, document, (*address, "fallback"))
        model = model | {"fallback": fallback}
    return model


def compile_model(spec: ModelSpec, folder: Path, place: SourceLocation) -> ModelSpec:
    if spec.fallback:
        spec = spec.model_copy(update={"fallback": compile_model(spec.fallback, folder, place)})
    if spec.gguf is None:
        return spec
    file = resolve_path(folder, spec.gguf)
    if not os.path.isfile(file):  # noqa: PTH113 (Path raises where a name is too long)
        raise JobError(place, f"there is no file {file}; give the path of a GGUF model")
    return spec.model_copy(update={"name": f"local:{file.resolve()}"})
