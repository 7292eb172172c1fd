"""What a model is told about each tool, and how that differs between two runs or variants."""

import difflib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from mcprun.store.reader import Reader


@dataclass(frozen=True, slots=True)
class ToolDefinition:
    """A tool's name, description and input schema."""

    server: str
    tool: str
    description: str
    schema: dict[str, Any]

    @property
    def label(self) -> str:
        return f"{self.server}.{self.tool}"


ToolDefinitions = Mapping[str, ToolDefinition]  # by label


def stored_definitions(reader: Reader, listings: Iterable[str]) -> ToolDefinitions:
    tools = (tool for listing in sorted(set(listings)) for tool in json.loads(reader.text(listing)))
    found = (
        ToolDefinition(one["server"], one["tool"], one["description"], one["schema"])
        for one in tools
        if one["server"]
    )
    return {definition.label: definition for definition in found}


def changed_tools(old: ToolDefinitions, new: ToolDefinitions) -> list[str]:
    return sorted(label for label in {*old, *new} if old.get(label) != new.get(label))


def definition_diff(old: ToolDefinition | None, new: ToolDefinition | None) -> str:
    with_schema = not (old and new and old.schema == new.schema)

    def lines(tool: ToolDefinition | None) -> list[str]:
        if tool is None:
            return []
        schema = json.dumps(tool.schema, indent=1, ensure_ascii=False, sort_keys=True) if with_schema else ""
        return [*tool.description.splitlines(), *schema.splitlines()]

    return text_diff("\n".join(lines(old)), "\n".join(lines(new)))


def text_diff(old: str, new: str) -> str:
    found = list(difflib.unified_diff(old.splitlines(), new.splitlines(), lineterm="", n=2))[3:]
    return "\n".join(" …" if line.startswith("@@") else line for line in found)
