"""Offering a model other words than the server's, in another order, with every write faked."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from random import Random

from mcprun.tools.catalog import Tool
from mcprun.views.wordings import Wording

Overlay = Mapping[str, Wording | None]  # by label; None withholds the tool


@dataclass(frozen=True, slots=True)
class Orders:
    """The tools' order in each repeat. All rows share it, so two sides need the same mix of orders."""

    seed: int | None  # None keeps the servers' own
    cycle: int | None = None  # they come round again after so many repeats

    def of(self, repeat: int) -> str | None:
        return None if self.seed is None else f"{self.seed} {(repeat - 1) % (self.cycle or repeat) + 1}"

    def whole_cycles(self, repeats: int) -> int:
        return repeats + -repeats % (self.cycle or 1)


def wordings_of(tools: Iterable[Tool]) -> dict[str, Wording]:
    return {tool.label: Wording(tool.server, tool.shown_as, tool.description, tool.schema) for tool in tools}


def offer(overlay: Overlay, order: str | None, tools: list[Tool]) -> list[Tool]:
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
    if order is None:
        return list(offered.values())
    # Each tool draws its own place, so that one more or less leaves the others' order as it is.
    return sorted(offered.values(), key=lambda tool: Random(f"{order} {tool.label}").random())
