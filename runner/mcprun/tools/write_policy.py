"""Whether a write may be sent, by its server's `writes`."""

import json
import re
from collections.abc import Sequence
from typing import Any, Literal

from mcprun.errors import JobError
from mcprun.job.plan import Server
from mcprun.templating.template import Condition, Scope
from mcprun.tools.catalog import matches

Permission = Literal["allow", "deny", "ask"]


def write_permission(server: Server, tool: str, args: dict[str, Any], scope: Scope) -> Permission:
    """Allow a write if every condition that names its tool is true. One that fails to evaluate is false."""
    if isinstance(server.spec.writes, str):
        return server.spec.writes
    conditions = _conditions(server, tool)
    try:
        allowed = conditions and all(condition.is_true({**scope, "args": args}) for condition in conditions)
    except JobError:
        return "ask"
    return "allow" if allowed else "ask"


def may_ask(server: Server, tool: str) -> bool:
    """Whether some call of this write would be asked about."""
    if isinstance(server.spec.writes, str):
        return server.spec.writes == "ask"
    return {condition.written for condition in _conditions(server, tool)} != {"true"}


def how_to_allow(server: Server, tool: str) -> str:
    where = f"under servers.{server.name}"
    if conditions := _conditions(server, tool):
        rule = " and ".join(condition.written for condition in conditions)
        return f"its arguments do not meet `{rule}`, the rule {where}.writes"
    rules = {glob: condition.written for glob, condition in server.conditions.items()} | {tool: "true"}
    if set(rules.values()) == {"true"}:
        writes = f"[{', '.join(map(_yaml, rules))}]"
    else:
        writes = "{" + ", ".join(f"{_yaml(glob)}: {_yaml(rule)}" for glob, rule in rules.items()) + "}"
    marked = read_only_line(server, [tool])
    return f"{where}, set `writes: {writes}` to allow it, or `{marked}` if it changes nothing"


def how_to_allow_repeats(server: Server, tool: str) -> str:
    globs = ", ".join(map(_yaml, [*server.spec.allow_repeats, tool]))
    return f"under servers.{server.name}, set `allow_repeats: [{globs}]` if it is safe to try again"


def read_only_line(server: Server, tools: Sequence[str]) -> str:
    kept = (glob for glob in server.spec.read_only if not (glob[:1] == "!" and glob[1:] in tools))
    return f"read_only: [{', '.join(map(_yaml, [*kept, *tools]))}]"


def _yaml(text: str) -> str:
    return text if re.fullmatch(r"\w[\w.-]*", text) else json.dumps(text, ensure_ascii=False)


def _conditions(server: Server, tool: str) -> list[Condition]:
    return [condition for glob, condition in server.conditions.items() if matches([glob], tool)]
