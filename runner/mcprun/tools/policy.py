"""Whether a write may be sent, by its server's `writes`."""

import json
import re
from typing import Any, Literal

from mcprun.job.errors import JobError
from mcprun.job.plan import Server
from mcprun.job.templates import Condition, Scope
from mcprun.tools.catalog import matches

Ruling = Literal["allow", "deny", "ask"]


def ruling(server: Server, tool: str, args: dict[str, Any], scope: Scope) -> Ruling:
    """Every condition that names the tool must hold. One that cannot be worked out does not."""
    if isinstance(server.spec.writes, str):
        return server.spec.writes
    conditions = _conditions(server, tool)
    try:
        allowed = conditions and all(condition.holds({**scope, "args": args}) for condition in conditions)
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
    name = tool if re.fullmatch(r"[\w.-]+", tool) else json.dumps(tool, ensure_ascii=False)
    is_mapping = any(condition.written != "true" for condition in server.conditions.values())
    allow = f"writes: {{{name}: true}}" if is_mapping else f"writes: [{name}]"
    return f"{where}, add `{allow}` to allow it, or `read_only: [{name}]` if it changes nothing"


def _conditions(server: Server, tool: str) -> list[Condition]:
    return [condition for glob, condition in server.conditions.items() if matches([glob], tool)]
