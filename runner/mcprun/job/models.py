"""Loading a job's models."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from mcprun.job.errors import JobError, Place
from mcprun.job.paths import within
from mcprun.job.spec.model import ModelSpec, is_local
from mcprun.job.spec.presets import PRESETS, preset_of, split_name
from mcprun.job.variables import Variables
from mcprun.job.yamlfile import Address, Document


def override_model(
    document: Document, tasks: dict[int, dict[str, Any]], name: str, variables: Variables
) -> None:
    """Apply --model. The job's address, key and headers are kept only for a model of the same provider."""
    job = document.value
    for task in tasks.values():
        task.pop("model", None)
    own = ModelSpec.spell_out(job.get("model"))
    own = own if isinstance(own, dict) else {}
    own_name = own.get("name")
    with suppress(JobError):  # a variable that is not set is no matter, once the name is replaced
        own_name = variables.resolve(own_name, document.place, ("model",))[0]
    own_provider = split_name(str(own_name))[0]
    provider, model = split_name(name)
    if is_local(name):
        file = name.partition(":")[2]
        _replace_model(document, f"local:{within(Path.cwd(), file)}" if file else "local")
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
    document.places["model",] = Place(Path("--model"))


def resolve_model(
    written: Any, variables: Variables, document: Document, address: Address
) -> tuple[Any, Any]:
    """A model as the schema takes it, and as it is stored."""
    filled, stored = variables.resolve(written, document.place, address)
    return _with_keys(filled, variables, document, address), stored


def _with_keys(filled: Any, variables: Variables, document: Document, address: Address) -> Any:
    """Give a model that names no key its provider's, and likewise its fallback."""
    model = ModelSpec.spell_out(filled)
    if not isinstance(model, dict):
        return filled
    variable = preset_of(str(model.get("name"))).key_variable
    if variable and model.get("api_key") is None:
        key, _ = variables.resolve(f"${{{variable}:-}}", document.place, address, "api_key")
        if not key.strip() and not variables.elsewhere:
            fix = f"export {variable}, put it in .env beside the job, or give the model an api_key"
            raise JobError(document.place(*address, "name"), f'"{model["name"]}" needs a key; {fix}')
        model = model | {"api_key": key}
    if "fallback" in model:
        fallback = _with_keys(model["fallback"], variables, document, (*address, "fallback"))
        model = model | {"fallback": fallback}
    return model


def compile_model(spec: ModelSpec, folder: Path, place: Place) -> ModelSpec:
    if spec.fallback:
        spec = spec.model_copy(update={"fallback": compile_model(spec.fallback, folder, place)})
    if spec.gguf is None:
        return spec
    file = within(folder, spec.gguf)
    if not os.path.isfile(file):  # noqa: PTH113 (Path raises where a name is too long)
        raise JobError(place, f"there is no file {file}; give the path of a GGUF model")
    return spec.model_copy(update={"name": f"local:{file.resolve()}"})
