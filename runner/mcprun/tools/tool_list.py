"""The list of tools that one case's model is offered: the task's own, and then the built-in ones."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from mcprun.tools.catalog import Tool, by_model_name

GIVE_UP = Tool(
    server="",
    name="give_up",
    display_name="give_up",
    description="Call this instead of answering if you cannot complete the task.",
    schema={"type": "object", "properties": {"reason": {"type": "string"}}, "required": ["reason"]},
    read_only=True,
    repeatable=True,
)
READ_RESULT = Tool(
    server="",
    name="read_result",
    display_name="read_result",
    description="Search or read earlier tool results that were truncated or hidden.",
    schema={
        "type": "object",
        "properties": {
            "search": {"type": "string", "description": "A word or exact text to find, in any case."},
            "result": {"type": "integer", "description": "The result's number. Omit it to search them all."},
            "offset": {"type": "integer", "minimum": 0, "description": "The character to start at."},
        },
    },
    read_only=True,
    repeatable=True,
)


@dataclass(frozen=True)
class ToolList:
    """The tools by the names that the model knows. A built-in tool has no server."""

    offered: dict[str, Tool]
    callable: dict[str, Tool]  # the servers' tools among those, as they are now

    @classmethod
    def of(cls, tools: list[Tool]) -> Self:
        named = by_model_name(tools)
        return cls(named, named)

    @classmethod
    def restored(cls, listing: str, current: Iterable[Tool]) -> Self:
        """The list that a case had before it was resumed. A tool that has gone since cannot be called."""
        by_label, offered = {tool.label: tool for tool in current}, {}
        for stored in json.loads(listing):
            server, tool = stored["server"], stored["tool"]
            offered[stored["name"]] = Tool(
                server, tool, tool, stored["description"], stored["schema"], stored["read_only"], False
            )
        kept = {name: by_label[tool.label] for name, tool in offered.items() if tool.label in by_label}
        return cls(offered, kept)

    @cached_property
    def listing(self) -> str:
        """The list as it is stored."""
        fields = ("server", "description", "schema", "read_only")
        listed = [
            {"name": name, "tool": tool.display_name} | {field: getattr(tool, field) for field in fields}
            for name, tool in self.offered.items()
        ]
        return json.dumps(listed, ensure_ascii=False)

    @cached_property
    def give_up(self) -> str | None:
        return name_of(GIVE_UP, self.offered)

    @cached_property
    def read_result(self) -> str | None:
        return name_of(READ_RESULT, self.offered)

    def with_built_in(self, tool: Tool) -> Self:
        """The list with this tool at its end. Its name gives way to a server's tool."""
        name = tool.name
        while name in self.offered:
            name += "_task"
        return type(self)(self.offered | {name: tool}, self.callable)

    def without(self, name: str | None) -> Self:
        return type(self)({key: tool for key, tool in self.offered.items() if key != name}, self.callable)


def name_of(built_in: Tool, offered: Mapping[str, Tool]) -> str | None:
    """The name under which a built-in tool is offered, if it is."""
    return next((name for name, tool in offered.items() if tool.label == built_in.label), None)
