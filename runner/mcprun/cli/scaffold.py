"""The files that `init` and `schema` write: a starter job, the examples, and the job file's JSON Schema."""

import os
import re
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path
from typing import Any

import yaml

from mcprun.job.spec.job import JobSpec
from mcprun.job.targets import default_model, load_target, read_target
from mcprun.parsing.values import UnquotedScalar

_HEAD = """\
# `mcp-run FILE` runs this job, `mcp-run tools FILE` lists its tools, and `mcp-run chat FILE` tries prompts.
name: My first job
{model}
"""

_SHOP = """\
period: month   # {{ period }} is the last complete month

servers:
  shop: {module: mcprun_servers.shop}   # sample sales; put your own servers here

system: Answer briefly from the tool's result. Copy its figures exactly.
limits: {tool_calls: 8, time: 2m}

tasks:
  - id: best_sellers
    prompt: Which three products had the highest revenue in {{ period }}?
    tools: [top_products]
    expect:   # the case is ok only if all of this holds
      calls: [{tool: top_products, args: {month: "{{ period }}"}}]
      grounded: true
"""

_OWN = """\

{servers}
limits: {{tool_calls: 8, time: 2m}}

tasks:
  - id: hello
    prompt: Say in one sentence that you are ready to work.
    tools: []   # the servers start, but nothing can be called; remove this line once the prompt is your own
    # Then say what must hold:
    # expect:
    #   calls: [the_tool_that_it_needs]
    #   grounded: true
"""

_TEXT = {"type": "string"}
_LATER = {
    "type": "string",
    "pattern": r"\{[{%]|\$\{",
}  # a template or a variable, whose type is not yet known
_SHORT_FORMS: dict[str, list[dict[str, Any]]] = {
    "ModelSpec": [_TEXT],
    "PromptSpec": [_TEXT],
    "AttachmentSpec": [_TEXT],
    "NoticeSpec": [_TEXT],
    "ScheduleSpec": [_TEXT],
    "ExpectedCall": [_TEXT],
    "EachSpec": [_TEXT, {"type": "array"}],
    "Grounded": [{"type": "boolean"}],
}


def starter_job(target: str | None, folder: Path, model: str | None) -> str:
    """`folder` is where the job will stand. Raises `JobError` for a target that could not be loaded."""
    if target is None:
        return _head(model or default_model(folder)) + _SHOP
    load_target(target, "local")
    path, document = read_target(target)
    job, way = document.value, _way(folder, path.absolute().parent)
    # The servers may depend on these, and without `secrets` the new job would show them.
    kept = {key: job[key] for key in ("secrets", "vars", "period", "timezone") if key in job}
    settings = _to_yaml(kept | {"servers": _moved(job.get("servers", {}), way)})
    return _head(model or job.get("model") or default_model(folder)) + _OWN.format(servers=settings)


def model_line(model: object) -> str:
    return _to_yaml({"model": model}).strip()


def _head(model: object) -> str:
    return _HEAD.format(model=model_line(model))


def _way(start: Path, end: Path) -> str:
    try:
        return os.path.relpath(end, start)
    except ValueError:  # on Windows, no relative path leads to another drive
        return str(end)


def _moved(servers: Any, way: str) -> Any:
    """The servers as they must be written in a folder from which `way` leads to their own."""
    if isinstance(servers, list):
        return [_moved(part, way) for part in servers]
    if isinstance(servers, str):
        return Path(way, servers).as_posix()
    moved = {}
    for name, server in servers.items():
        paths = (
            {"cwd": ".", **server}.keys() & {"cwd", "script"} if way != "." and "url" not in server else ()
        )
        moved[name] = server | {key: Path(way, server.get(key, ".")).as_posix() for key in paths}
    return moved


class _Dumper(yaml.SafeDumper):
    """Writes a bare value bare again, so that it keeps its spelling."""


_Dumper.add_representer(
    UnquotedScalar,
    lambda dumper, text: dumper.represent_scalar(
        dumper.resolve(yaml.ScalarNode, text, (True, False)), str(text)
    ),
)


def _to_yaml(value: Any) -> str:
    return yaml.dump(value, Dumper=_Dumper, allow_unicode=True, sort_keys=False)


def example_job(name: str, model: str | None) -> str:

    text = (_examples_folder() / f"{name}.yaml").read_text("utf-8")
    return text.replace("model: ${MCP_RUN_MODEL:-local}", model_line(model), 1) if model else text


def example_files(names: Iterable[str]) -> dict[str, str]:
    """The text of each, by its path from the job's folder."""
    return {file: (_examples_folder() / file).read_text("utf-8") for file in names}


def example_instructions(name: str) -> str:
    """The comment at the job's head, which says how to run it and what it needs."""
    head = takewhile(lambda line: line.startswith("#"), example_job(name, None).splitlines())
    return "\n".join(line[2:] for line in head)


def _examples_folder() -> Path:
    """A wheel carries jobs/ inside the package. An editable install has it where it is in the repository."""
    package = Path(__file__).parents[1]
    carried = package / "example_jobs"
    return carried if carried.is_dir() else package.parents[1] / "jobs"


def editor_schema() -> dict[str, Any]:
    schema = JobSpec.model_json_schema()
    sections = schema["$defs"]
    for section in schema, *sections.values():
        section["properties"] = {
            name: _property(name, field) for name, field in section["properties"].items()
        }
    for name, forms in _SHORT_FORMS.items():
        sections[name] = {"anyOf": [sections[name], *forms]}
    servers = schema["properties"]["servers"]["anyOf"]
    servers += [_TEXT, {"type": "array", "items": {"anyOf": [_TEXT, servers[0]]}}]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema, "title": "An mcp-run job"}


def _property(name: str, field: dict[str, Any]) -> dict[str, Any]:
    about = {key: field.pop(key) for key in ("description", "default") if key in field}
    if "description" in about:  # its links are for the manual
        about["description"] = re.sub(r"\[([^]]+)\]\([^)]+\)", r"\1", about["description"])
    field.pop("title", None)
    listed = [{"type": "array", "items": _TEXT}] if name == "writes" else []
    return about | {"anyOf": [_widened(field), *listed, _LATER]}


def _widened(part: Any) -> Any:
    """An editor reads `8080` as a number, where mcp-run takes it as the text that it is."""
    if isinstance(part, list):
        return [_widened(item) for item in part]
    if not isinstance(part, dict):
        return part
    part = {key: _widened(value) for key, value in part.items()}
    return part | {"type": ["string", "number", "boolean"]} if part.get("type") == "string" else part
