"""What a model is told about each tool, and offering it other words than the server's."""

import difflib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from mcprun.tools.catalog import Tool


@dataclass(frozen=True, slots=True)
class Wording:
    server: str
    tool: str
    description: str
    schema: dict[str, Any]

    @property
    def label(self) -> str:
        return f"{self.server}.{self.tool}"


Wordings = Mapping[str, Wording]  # by label
Overlay = Mapping[str, Wording | None]  # None withholds the tool


def wordings_of(tools: Iterable[Tool]) -> dict[str, Wording]:
    return {tool.label: Wording(tool.server, tool.shown_as, tool.description, tool.schema) for tool in tools}


def changed(old: Wordings, new: Wordings) -> list[str]:
    return sorted(label for label in {*old, *new} if old.get(label) != new.get(label))


def offer(overlay: Overlay, order: str, tools: list[Tool]) -> list[Tool]:
    """Every write is faked. So is a tool that the server no longer has, since nothing could answer it."""
    offered = {tool.label: replace(tool, faked=not tool.read_only) for tool in tools}
    for label, words in overlay.items():
        if words is None:
            offered.pop(label, None)
        else:
            gone = Tool(
                words.server, words.tool, words.tool, "", {}, read_only=True, repeatable=True, faked=True
            )
            offered[label] = replace(
                offered.get(label, gone), description=words.description, schema=words.schema
            )
    # Each tool draws its own place, so that one more or less leaves the others' order as it is.
    return sorted(offered.values(), key=lambda tool: Random(f"{order} {tool.label}").random())


def diff(old: Wording | None, new: Wording | None) -> str:
    with_schema = not (old and new and old.schema == new.schema)

    def lines(words: Wording | None) -> list[str]:
        if words is None:
            return []
        schema = json.dumps(words.schema, indent=1, ensure_ascii=False, sort_keys=True) if with_schema else ""
        return [*words.description.splitlines(), *schema.splitlines()]

    found = list(difflib.unified_diff(lines(old), lines(new), lineterm="", n=2))[3:]
    return "\n".join(" …" if line.startswith("@@") else line for line in found)
