"""The files that `init` and `schema` write: a starter job, a suite, the examples, and the JSON Schema."""

import json
import os
import re
import secrets
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path
from typing import Any

import yaml

from mcprun.job.composition import relocated
from mcprun.job.spec.job import JobSpec
from mcprun.job.targets import Target, default_model, load_target, read_target
from mcprun.parsing.values import UnquotedScalar
from mcprun.templating.outputs import csv_cell

_HEADER = """\
# `mcp-run FILE` runs this job, `mcp-run tools FILE` lists its tools, and `mcp-run chat FILE` tries prompts.
name: My first job
id: {id}   # keeps its history when the file moves; give a copy another one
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

_OWN_SERVERS = """\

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

_SUITE = """\
# Tests whether the model picks the right tool for each question. `mcp-run test FILE` runs it.
# The questions are model-written and model-labelled, so read them first.
# A blank `tool` means that none is needed.
name: Tool choice
id: {id}   # keeps its history when the file moves; give a copy another one
{model}
{servers}
tasks:
  - id: question
    each: {rows}
    prompt: "{{{{ row.question }}}}"
    choice_only: true   # one request a case, and no call is sent
    expect:
      calls: [{{tool: "{{{{ row.tool }}}}"}}]
"""

_TEXT = {"type": "string"}
_TEMPLATE = {"type": "string", "pattern": r"\{[{%]|\$\{"}  # or a variable; its type is not yet known
_FILE = {"type": "object", "properties": {"file": _TEXT}, "required": ["file"], "additionalProperties": False}
_REMOVED = {"type": "null"}  # it takes away what a base has set
_TEXT_SECTIONS = ("ModelSpec", "CallSpec", "AttachmentSpec", "NoticeSpec", "ScheduleSpec", "ExpectedCall")
_SHORT_FORMS: dict[str, list[dict[str, Any]]] = {
    **{name: [_TEXT] for name in _TEXT_SECTIONS},
    "PromptSpec": [_TEXT, _FILE],
    "EachSpec": [_TEXT, {"type": "array"}],
    "Grounded": [{"type": "boolean"}],
}


def starter_job(target: Target | None, folder: Path, model: str | None) -> str:
    """The text of a new job in `folder`. Raises `JobError` for a target that cannot be loaded."""
    servers, own_model = _servers_and_model(target, folder) if target else (None, None)
    body = _OWN_SERVERS.format(servers=servers) if servers else _SHOP
    return (
        _HEADER.format(id=_new_id()) + _to_yaml({"model": model or own_model or default_model(folder)}) + body
    )


def suite_job(target: Target, folder: Path, model: str | None, rows: str) -> str:
    """The text of a job in `folder` that tests the choice of the target's tools on the file `rows`."""
    servers, own_model = _servers_and_model(target, folder)
    model_line = _to_yaml({"model": model or own_model or default_model(folder)})
    return _SUITE.format(
        id=_new_id(), model=model_line, servers=servers, rows=json.dumps(rows, ensure_ascii=False)
    )


def suite_rows(questions: Iterable[tuple[str, str, str]], model: str) -> str:
    """Drafted questions as CSV. Each has its tool, its text and its kind."""
    rows = [("id", "tool", "question", "kind", "source")]
    rows += [(f"q{n}", *one, f"model-labelled by {model}") for n, one in enumerate(questions, 1)]
    return "".join(",".join(map(csv_cell, row)) + "\n" for row in rows)


def _new_id() -> str:
    return f"job-{secrets.token_hex(6)}"


def _servers_and_model(target: Target, folder: Path) -> tuple[str, Any]:
    """The target's servers as YAML for a job in `folder`, and its model if it has one."""
    load_target(target, "local")
    path, document = read_target(target)
    source = path.absolute().parent
    job = relocated(document.value, source, Path(_relative_path(folder, source)).as_posix())
    # The servers may depend on these, and without `secrets` the new job would show them.
    kept = {key: job[key] for key in ("secrets", "vars", "period", "timezone") if key in job}
    return _to_yaml(kept | {"servers": job.get("servers", {})}), job.get("model")


def _relative_path(start: Path, end: Path) -> str:
    try:
        return os.path.relpath(end, start)
    except ValueError:  # on Windows, no relative path leads to another drive
        return str(end)


class _Dumper(yaml.SafeDumper):
    """Writes a bare value bare again, so that it keeps its spelling."""

    def represent_unquoted(self, text: UnquotedScalar) -> yaml.ScalarNode:
        return self.represent_scalar(self.resolve(yaml.ScalarNode, text, (True, False)), str(text))


_Dumper.add_representer(UnquotedScalar, _Dumper.represent_unquoted)


def _to_yaml(value: Any) -> str:
    return yaml.dump(value, Dumper=_Dumper, allow_unicode=True, sort_keys=False)


def example_job(name: str, model: str | None) -> str:
    text = read_example(f"{name}.yaml")
    model_line = _to_yaml({"model": model}).strip()
    return text.replace("model: ${MCP_RUN_MODEL:-local}", model_line, 1) if model else text


def example_instructions(name: str) -> str:
    """The comment at the job's head, which says how to run it and what it needs."""
    head = takewhile(lambda line: line.startswith("#"), example_job(name, None).splitlines())
    return "\n".join(line[2:] for line in head)


def read_example(file: str) -> str:
    """Read a file of jobs/, which is inside the package in a wheel, and in the repository otherwise."""
    package = Path(__file__).parents[1]
    folder = package / "example_jobs" if (package / "example_jobs").is_dir() else package.parents[1] / "jobs"
    return (folder / file).read_text("utf-8")


def editor_schema() -> dict[str, Any]:
    schema = JobSpec.model_json_schema()
    sections = schema["$defs"]
    for section in schema, *sections.values():
        for name, field in section["properties"].items():
            section["properties"][name] = _editor_property(name, field)
    for section in schema, sections["ModelSpec"], sections["ScheduleSpec"]:
        section.pop("required", None)  # another file may have those keys
    for name, forms in _SHORT_FORMS.items():
        sections[name] = {"anyOf": [sections[name], *forms]}
    servers = schema["properties"]["servers"]["anyOf"]
    servers += [_TEXT, {"type": "array", "items": {"anyOf": [_TEXT, servers[0]]}}]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema, "title": "An mcp-run job"}


def _editor_property(name: str, field: dict[str, Any]) -> dict[str, Any]:
    about = {key: field.pop(key) for key in ("description", "default") if key in field}
    if "description" in about:  # its links are for the manual
        about["description"] = re.sub(r"\[([^]]+)\]\([^)]+\)", r"\1", about["description"])
    field.pop("title", None)
    if isinstance(values := field.get("additionalProperties"), dict):
        field["additionalProperties"] = {"anyOf": [values, _REMOVED]}
    forms: dict[str, list[object]] = {"writes": [{"type": "array", "items": _TEXT}], "system": [_FILE]}
    others = [*forms.get(name, []), _TEMPLATE, _REMOVED]
    return about | {"anyOf": [json.loads(json.dumps(field), object_hook=_allow_scalars), *others]}


def _allow_scalars(part: dict[str, Any]) -> dict[str, Any]:
    """Let a number or boolean stand for text. An editor reads `8080` as a number, and mcp-run as text."""
    return part | {"type": ["string", "number", "boolean"]} if part.get("type") == "string" else part
