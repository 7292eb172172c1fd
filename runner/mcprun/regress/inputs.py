"""Everything that a test's results depend on, as hashes, so that `--if-changed` can tell with no model."""

import hashlib
import json
import os
import secrets
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from mcprun.engine.prompts import PromptBuilder, turn_hashes
from mcprun.engine.resources import JobResources
from mcprun.errors import CaseError, JobError, RunError
from mcprun.job.plan import Job, Server, Task
from mcprun.job.prompts import ServerPrompt, TextPrompt
from mcprun.job.sandbox import sandbox_entries
from mcprun.job.settings import JobSettings
from mcprun.job.spec.model import ModelSpec
from mcprun.job.spec.server import CASE_DIR
from mcprun.models.client import ModelRegistry
from mcprun.parsing.files import real_path
from mcprun.secrets import REDACTED
from mcprun.templating.template import Template
from mcprun.tools.connection import ServerConnection

Inputs = Mapping[str, str]  # a part of the job, such as tasks.ask.prompt → its hash

MODEL = "model"
# These are hashed in another form, or cannot change a result.
_OTHER_TASK_KEYS = ("id", "each", "model", "system", "limits", "once")
_OTHER_SERVER_KEYS = (
    "describe",
    "headers",
    "auth",
    "env",
    "start_time",
    "max_parallel",
    "sandbox",
    "listing",
)


async def inputs_of(resources: JobResources) -> dict[str, str]:
    """The hashes for a job whose servers have started. They are the same in any checkout of it."""
    job, settings = resources.job, JobSettings(resources.job.stored)
    models = {task.id: list(map(_model, task.models)) for task in job.tasks.values()}
    parts: dict[str, Any] = {MODEL: sorted({str(one) for one in models.values()})}
    if len(parts[MODEL]) > 1:
        parts[MODEL] = models
    parts |= {"vars": job.scope["vars"], "period": job.period and str(job.period)}
    for name, connection in resources.connections.items():
        found = _server_parts(job, connection, settings.server(name))
        parts |= {f"servers.{name}{key}": value for key, value in found}
    for task in job.tasks.values():
        own = dict(_task_parts(job, task, settings.task(task.id)))
        if task.attachments or any(isinstance(prompt, ServerPrompt) for prompt in task.prompts):
            own["attached"] = await _attached(resources, task)
        parts |= {f"tasks.{task.id}.{key}": value for key, value in own.items()}
    return {
        name: _digest(job, part) for name, part in sorted(parts.items()) if part not in (None, {}, [], "")
    }


async def inputs_without_model(job: Job, home: Path) -> Inputs:
    """Start only the job's servers, to hash its inputs. Raises `RunError` if one does not start."""
    resources = JobResources(job, ModelRegistry(show_progress=False), home)
    try:
        for connection in resources.connections.values():
            await connection.start()
        return await inputs_of(resources)
    finally:
        await resources.close()


def changed_inputs(old: Inputs, new: Inputs) -> list[str]:
    return sorted(name for name in {*old, *new} if old.get(name) != new.get(name))


def _model(spec: ModelSpec) -> str:
    name = spec.gguf.name if spec.gguf else spec.name
    return json.dumps([name, spec.url, spec.wire, spec.params], sort_keys=True, default=str)


def _server_parts(
    job: Job, connection: ServerConnection, written: dict[str, Any]
) -> Iterator[tuple[str, Any]]:
    settings = {key: value for key, value in written.items() if key not in _OTHER_SERVER_KEYS}
    yield "", settings | {key: _without_secrets(written.get(key) or {}) for key in ("env", "headers")}
    tools = connection.tools
    yield ".tools", {tool.display_name: [tool.description, tool.schema, tool.read_only] for tool in tools}
    yield ".instructions", connection.instructions
    yield ".sandbox", _fixture(connection.server)
    if connection.server.sandbox:  # its cases test what its code does
        yield ".code", _code(job, connection.server)


def _without_secrets(written: dict[str, Any]) -> dict[str, str]:
    """The settings that hold no secret, since one may be rotated, or be missing on a fork."""
    texts = {name: str(value) for name, value in written.items() if name.lower() != "authorization"}
    return {
        name: text
        for name, text in texts.items()
        if text and "${" not in text.replace(CASE_DIR, "") and REDACTED not in text
    }


def _code(job: Job, server: Server) -> dict[str, str]:
    """The files that a server's settings name: its script, its arguments, or its module's package."""
    spec, folder = server.spec, job.path.parent if CASE_DIR in server.spec.cwd else server.cwd
    words = [spec.script or "", *spec.args]
    if spec.module:
        top = spec.module.partition(".")[0]
        files = (file for pattern in (f"{top}.py", f"{top}/**/*.py") for file in folder.glob(pattern))
        words += [file.relative_to(folder).as_posix() for file in files]
    return _files_among(words, folder)


def _files_among(words: Iterable[str], folder: Path) -> dict[str, str]:
    paths = {word: folder / word for word in words}
    return {word: _content(real_path(path)) for word, path in paths.items() if os.path.isfile(path)}  # noqa: PTH113 (Path raises where a name is too long)


def _fixture(server: Server) -> dict[str, str]:
    if not (folder := server.sandbox):
        return {}
    return {entry.relative_to(folder).as_posix(): _content(entry) for entry in sandbox_entries(folder)}


def _content(path: Path) -> str:
    try:
        if path.is_symlink():
            return f"a link to {path.readlink().as_posix()}"
        if path.is_dir():
            return "a folder"
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return _unknown()


def _task_parts(job: Job, task: Task, written: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for key in written.keys() - {*_OTHER_TASK_KEYS, "prompt"}:
        yield key, written[key]
    included = [source for prompt in task.prompts for one in prompt.templates() for source in one.sources]
    yield "prompt", [written.get("prompt"), included]
    yield "system", [source for source in task.system.sources if source]
    yield "limits", task.limits.model_dump(exclude_defaults=True)
    rows = hashlib.sha256()
    for case in job.cases:
        if case.task == task.id:
            rows.update(json.dumps([case.key, case.row_json]).encode())
    yield "rows", [rows.hexdigest(), task.rows_from and task.rows_from.source]
    program, *args = (task.spec.expect and task.spec.expect.verify) or [""]
    installed = Path(program).is_absolute() and not Path(program).is_relative_to(job.path.parent)
    yield "verify", _files_among(args if installed else [program, *args], job.path.parent)


async def _attached(resources: JobResources, task: Task) -> object:
    """What the task's attachments and its servers' prompts hold for each row."""
    job, texts = resources.job, (one for one in task.prompts if isinstance(one, ServerPrompt))
    blank = TextPrompt(Template(".", task.place))  # its own text is hashed as it is written
    builder = PromptBuilder(
        replace(task, prompts=(blank, *texts)), job.redactor, resources.connections, resources.home
    )
    try:
        scopes = (job.scope_for(case, {}) for case in job.cases if case.task == task.id)
        return [turn_hashes(await builder.build(scope)) for scope in scopes]
    except (CaseError, JobError, RunError):  # such as a name that comes from another task's answer
        return _unknown()


def _unknown() -> str:
    """A random hash, so that what cannot be read counts as changed."""
    return secrets.token_hex()


def _digest(job: Job, part: object) -> str:
    text = job.redactor.text(json.dumps(part, sort_keys=True, ensure_ascii=False, default=str))
    for path, name in (sys.executable, "python"), (str(job.path.parent), "."), (str(Path.home()), "~"):
        text = text.replace(json.dumps(path, ensure_ascii=False)[1:-1], name) if len(path) > 1 else text
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
