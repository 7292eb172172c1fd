"""Loading a job's models."""

from pathlib import Path
from typing import Any

from mcprun.job.errors import JobError, Place
from mcprun.job.model_spec import ModelSpec
from mcprun.job.paths import within
from mcprun.job.variables import Variables
from mcprun.job.yamlfile import Address, Document


def override_model(document: Document, tasks: dict[int, dict[str, Any]], name: str) -> None:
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


def resolve_model(
    written: Any, variables: Variables, document: Document, address: Address
) -> tuple[Any, Any]:
    """A model as the schema takes it, and as it is stored."""
    return variables.resolve(written, document.place, address)


def compile_model(spec: ModelSpec, folder: Path, place: Place) -> ModelSpec:
    if spec.gguf is None:
        return spec
    file = within(folder, spec.gguf)
    if not file.is_file():
        raise JobError(place, f"there is no file {file}; give the path of a GGUF model")
    return spec.model_copy(update={"name": f"local:{file.resolve()}"})
