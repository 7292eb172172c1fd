"""A job file's values before they meet the schema: options applied, server sets and variables filled in."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from mcprun.errors import JobError, SourceLocation
from mcprun.job.composition import JobDocument, read_job
from mcprun.job.names import require_known
from mcprun.job.notices import read_notices, read_ping, read_valid_notices
from mcprun.job.plan import BASE_VARIANT, Notice, Overrides
from mcprun.job.prompt_files import INCLUDES, PromptFiles
from mcprun.job.schedule import NOT_A_JOB
from mcprun.job.servers import collect_servers
from mcprun.job.spec.model import ModelSpec, is_local
from mcprun.job.spec.presets import PRESETS, preset_of, split_name
from mcprun.job.variables import Variables, listed_secrets
from mcprun.job.variants import apply_variant, take_variants
from mcprun.parsing.documents import Document
from mcprun.parsing.files import path_text, resolve_path
from mcprun.parsing.values import UnquotedScalar, keep_spelling, to_json
from mcprun.secrets import REDACTED, Redactor


class JobSource:
    """Prepares a job's document for the schema, in place, and keeps what was found on the way."""

    def __init__(self, document: Document, path: Path, overrides: Overrides) -> None:
        job = document.value
        if not isinstance(job, dict):
            raise JobError(SourceLocation(path, 1), NOT_A_JOB)
        self.document, self.variants = document, take_variants(document)
        names = [BASE_VARIANT, *self.variants]
        require_known("variant", overrides.variant, names, document.place("variants"))
        variant = self.variants.get(overrides.variant, {})
        listed = listed_secrets(job, document.place) + listed_secrets(variant, document.place)
        self.variables = Variables(path.resolve().parent, listed, remote=bool(overrides.temporal))
        if isinstance(document, JobDocument):
            self.variables.looked_up |= document.looked_up
        read = read_valid_notices if overrides.serving else read_notices
        self.notify = read(document, self.variables, path.parent)
        self.ping = read_ping(document, self.variables, lenient=overrides.serving)
        for key in "notify", "ping":  # their addresses are secrets, and `resume` reads them again
            job.pop(key, None)
        if overrides.model:
            self._override_model(overrides.model)
        if "servers" in job:
            job["servers"] = collect_servers(document, self.variables, path.parent)
        self.declared_vars = set(job["vars"]) if isinstance(job.get("vars"), dict) else set()
        self.environment_vars = {name for name in self.declared_vars if "${" in to_json(job["vars"][name])}
        if overrides.vars and isinstance(job.setdefault("vars", {}), dict):
            job["vars"] |= {name: _escape(value) for name, value in overrides.vars.items()}
        if variant:
            apply_variant(document, overrides.variant, variant, self.variables, path.parent)
        for section in (job, *_tasks(job).values()) if overrides.keyless else ():
            section.update({"model": _without_keys(section["model"])} if section.get("model") else {})
        self.prompt_files = PromptFiles(document, job.pop(INCLUDES, {}) if overrides.began else None)
        stored, includes = self._resolve_variables(job), self.prompt_files.includes
        stored |= {INCLUDES: includes} if includes else {}
        self.redactor = self.variables.finder.redactor()
        tasks = [task | {"model": None} for task in _tasks(job).values()]
        self.redactor.keep(to_json(keep_spelling([job.get("vars"), job.get("system"), tasks, includes])))
        for name, value in overrides.vars.items() if overrides.temporal else ():
            if self.redactor.data({name: str(value)}) != {name: str(value)}:
                raise JobError("--var", f"{name} is a secret, and a run on Temporal takes none from --var")
        self.notes = list(self._secret_notes(job, listed))
        self.stored = to_json(self.redactor.own.data(keep_spelling(stored)))

    def _override_model(self, name: str) -> None:
        """Apply --model. The job's address, key and headers are kept only for the same provider."""
        job, places = self.document.value, self.document.places
        for task in _tasks(job).values():
            task.pop("model", None)
        own = ModelSpec.expand_shorthand(job.get("model"))
        own = own if isinstance(own, dict) else {}
        own_name = own.get("name")
        with suppress(JobError):  # a variable that is not set does not matter, once the name is replaced
            own_name = self.variables.resolve(own_name, self.document.place, ("model",))[0]
        own_provider = split_name(str(own_name))[0]
        provider, model = split_name(name)
        if is_local(name) and (file := name.partition(":")[2]):
            name = f"local:{resolve_path(Path.cwd(), file)}"
        if is_local(name) or (provider and provider != own_provider):
            job["model"] = name
            for address in self.document.places_under("model"):
                del places["model", *address]
            places["model",] = SourceLocation(Path("--model"))
        elif own_provider or "base_url" in own:
            name = f"{own_provider}:{model}" if own_provider else model
            kept = {key: value for key, value in own.items() if key != "price" or name == own_name}
            job["model"] = kept | {"name": name}
        else:
            choices = f"local, local:FILE.gguf or provider:name ({', '.join(PRESETS)})"
            raise JobError("--model", f'the job has no base_url to ask for "{name}"; give {choices}')

    def _resolve_variables(self, job: dict[str, Any]) -> dict[str, Any]:
        """Fill in each ${VAR}, and return the job as it is stored, where those of secrets remain."""
        tasks = _tasks(job)
        stored = job | {"tasks": [dict(task) for task in tasks.values()]}

        def resolve(section: dict[str, Any], copy: dict[str, Any], key: str, *under: str | int) -> None:
            if key in section:
                filled, copy[key] = self.variables.resolve(section[key], self.document.place, (*under, key))
                section[key] = self._with_api_keys(filled, *under, key) if key == "model" else filled

        for key in "model", "servers", "vars":
            resolve(job, stored, key)
        for (number, task), copy in zip(tasks.items(), stored["tasks"], strict=True):
            resolve(task, copy, "model", "tasks", number)
        return stored

    def _with_api_keys(self, filled: Any, *address: str | int) -> Any:
        """Give a model that names no key its provider's, and likewise its fallback."""
        model, place = ModelSpec.expand_shorthand(filled), self.document.place
        if not isinstance(model, dict):
            return filled
        variable = preset_of(str(model.get("name"))).key_variable
        if variable and model.get("api_key") is None:
            key, _ = self.variables.resolve(f"${{{variable}:-}}", place, address, "api_key")
            if not key.strip() and not self.variables.remote:
                fix = f"export {variable}, put it in .env beside the job, or give the model an api_key"
                fix += self.variables.unread_dotenv(named_at := place(*address, "name"))
                raise JobError(named_at, f'"{model["name"]}" needs a key; {fix}')
            model = model | {"api_key": key}
        if "fallback" in model:
            model = model | {"fallback": self._with_api_keys(model["fallback"], *address, "fallback")}
        return model

    def _secret_notes(self, job: dict[str, Any], listed: list[str]) -> Iterator[str]:
        for name in listed:
            if name.casefold() not in self.variables.finder.seen_names:
                yield f'"secrets" lists {name}, and nothing of that name is set'
        for name in self.variables.finder.plain_listed:
            yield (
                f'"secrets" lists {name}, but its value is a plain word or number, or very short, so it is '
                f"redacted only where it stands as a credential, as after {name}="
            )
        texts = [job.get("system"), *(task.get("prompt") for task in _tasks(job).values())]
        texts += [text for _, text, _ in self.prompt_files.included]
        if self.redactor.own.data(texts) != texts or self.redactor.data(job.get("vars")) != job.get("vars"):
            yield f"a prompt or a variable holds the value of a secret, so the model gets {REDACTED} there"


class NotifySettings(NamedTuple):
    """Whom a job tells of its runs."""

    name: str
    notices: tuple[Notice, ...]
    redactor: Redactor
    ping: str | None


def read_notify_settings(path: Path) -> NotifySettings:
    """A job's name, notices and ping, as far as they can be read from one that may not load."""
    name, folder = path_text(Path(path.stem)), path.resolve().parent
    try:
        document = read_job(path, only=("name", "notify", "outputs", "ping", "secrets"))
        job = document.value if isinstance(document.value, dict) else {}
        variables = Variables(folder, listed_secrets(job, document.place))
    except JobError:
        return NotifySettings(name, (), Redactor(), None)
    notify = read_valid_notices(document, variables, folder)
    ping = read_ping(document, variables, lenient=True)
    redactor = variables.finder.redactor()
    name = redactor.text(job["name"]) if isinstance(job.get("name"), str) else name
    return NotifySettings(name, notify, redactor, ping)


def _without_keys(written: Any) -> Any:
    model = ModelSpec.expand_shorthand(written)
    if not isinstance(model, dict):
        return written
    fallback = {"fallback": _without_keys(model["fallback"])} if model.get("fallback") else {}
    return model | {"api_key": "", "headers": {}} | fallback


def _escape(value: object) -> object:
    """A caller's value, as it would be written in the file so that no ${…} in it is filled in."""
    if isinstance(value, dict):
        return {str(key): _escape(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_escape(item) for item in value]
    return value if isinstance(value, int | float | None) else UnquotedScalar(str(value).replace("${", "$${"))


def _tasks(job: dict[str, Any]) -> dict[int, dict[str, Any]]:
    """The tasks by number. Anything else in their place is left for the schema to refuse."""
    tasks = job["tasks"] if isinstance(job.get("tasks"), list) else []
    return {number: task for number, task in enumerate(tasks) if isinstance(task, dict)}
