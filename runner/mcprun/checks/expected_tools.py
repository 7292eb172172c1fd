"""Finding expected calls that no reply could meet, such as one of a misspelt tool, before any request."""

import difflib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from mcprun.errors import suggestion
from mcprun.job.spec.expect import ExpectedCall
from mcprun.parsing.matchers import ANY_OF, MATCHERS, OPTIONAL, is_matcher
from mcprun.tools.catalog import matches
from mcprun.tools.schemas import SUBSCHEMA_LISTS, Schema, properties_of
from mcprun.tools.toolbox import Toolbox

NEAR_MISS = 0.85  # the similarity from which a name is taken for another, misspelt


@dataclass(frozen=True, slots=True)
class Doubt:
    """Why an expected call may never be met. One that is sure stops the run, and any other is a note."""

    problem: str
    fix: str
    is_sure: bool


def doubts_about(
    expected: Sequence[ExpectedCall], toolbox: Toolbox, scripted: Collection[str], *, choice_only: bool
) -> Iterator[Doubt]:
    """`scripted` names the tools that the task calls itself. A call that is to fail may be of anything."""
    servers = toolbox.connections.values()
    plain = [tool for server in servers for tool in server.listed]
    listed = [
        *plain,
        *(f"{one.server.name}.{tool}" for one in servers for tool in one.listed),
        *toolbox.tools,
    ]
    usable = toolbox.tools | {
        name: one for name, one in toolbox.for_script().tools.items() if name in scripted
    }
    has_known_call = bool(scripted) or any(matches(wanted.names, *listed) for wanted in expected)
    may_grow = has_known_call and any(server.may_add_tools for server in servers)
    for wanted in (wanted for wanted in expected if wanted.ok):
        for name in (name for name in wanted.names if not matches([name], *listed)):
            fix = suggestion(name, listed if "." in name else plain)
            may_appear = any(sign in name for sign in "*?[") or (may_grow and not _is_near(name, listed))
            yield Doubt(f'there is no tool "{name}"', fix, is_sure=choice_only or not may_appear)
        tools = [
            one for name, one in usable.items() if matches(wanted.names, name, one.display_name, one.label)
        ]
        if not tools and matches(wanted.names, *listed):
            yield Doubt(f'"{wanted.label}" is not offered', 'see "tools" and "exclude"', is_sure=False)
        found = [_worst(_doubts(wanted.args, tool.schema, tool.display_name)) for tool in tools]
        if found and all(found):  # one alternative that fits is enough
            yield min(filter(None, found), key=lambda doubt: doubt.is_sure)


def _worst(doubts: Iterator[Doubt]) -> Doubt | None:
    return max(doubts, key=lambda doubt: doubt.is_sure, default=None)


def _doubts(args: dict[str, Any], schema: Schema, owner: str) -> Iterator[Doubt]:
    known, others = properties_of(schema), schema.get("additionalProperties")
    if others or schema.keys() & {"patternProperties", "$ref", *SUBSCHEMA_LISTS}:
        return
    for name in (name for name in args if name not in known):
        if others is False or (known and not name.startswith("$")):
            is_sure = others is False or _is_near(name, known)
            yield Doubt(f'{owner} has no argument "{name}"', suggestion(name, known), is_sure)
    for name, value in args.items():
        if isinstance(known.get(name), dict):
            yield from _value_doubts(value, known[name], f"{owner}.{name}")


def _value_doubts(value: Any, schema: Schema, owner: str) -> Iterator[Doubt]:
    if is_matcher(value):
        for option in value.get(ANY_OF, [value.get(OPTIONAL)]):
            yield from _value_doubts(option, schema, owner)
    elif isinstance(value, list) and isinstance(schema.get("items"), dict):
        for item in value:
            yield from _value_doubts(item, schema["items"], f"{owner}[]")
    elif isinstance(value, dict) and value and not _may_be_object(schema):
        key = next(iter(value))
        yield Doubt(f'{owner} takes no mapping, and "{key}" is no matcher', suggestion(key, MATCHERS), True)
    elif isinstance(value, dict):
        yield from _doubts(value, schema, owner)


def _may_be_object(schema: Any) -> bool:
    if not isinstance(schema, dict):
        return True
    if branches := schema.get("anyOf") or schema.get("oneOf"):
        return any(map(_may_be_object, branches))
    return "object" in schema.get("type", "object")


def _is_near(name: str, known: Collection[str]) -> bool:
    return bool(difflib.get_close_matches(name.casefold(), [one.casefold() for one in known], 1, NEAR_MISS))
