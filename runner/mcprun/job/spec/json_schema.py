"""The job file's JSON Schema, for editors. It adds the short forms, which the validators spell out."""

import re
from typing import Any

from mcprun.job.spec.job import JobSpec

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
    "Each": [_TEXT, {"type": "array"}],
    "Grounded": [{"type": "boolean"}],
}


def json_schema() -> dict[str, Any]:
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
