"""Whether a write may be sent, by its server's `writes`."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

from mcprun.errors import JobError
from mcprun.job.plan import Server
from mcprun.parsing.sql import is_select
from mcprun.templating.template import Scope
from mcprun.tools.catalog import conditions_for

Permission = Literal["allow", "deny", "ask"]
CaseValues = Mapping[str, Callable[[], Any]]  # `row` and `calls`, each computed only if a condition uses it

_MAX_LISTED_CHARACTERS = 50


def write_permission(
    server: Server, tool: str, args: dict[str, Any], scope: Scope, case: CaseValues
) -> Permission:
    """Allow a write if every condition that names its tool is true. One that fails to evaluate is false."""
    if isinstance(server.spec.writes, str):
        return server.spec.writes
    conditions = conditions_for(server.conditions, tool)
    used = {name: value() for name, value in case.items() if any(one.uses(name) for one in conditions)}
    try:
        allowed = conditions and all(
            condition.is_true({**scope, **used, "args": args}) for condition in conditions
        )
    except JobError:
        return "ask"
    return "allow" if allowed else "ask"


def may_ask(server: Server, tool: str) -> bool:
    """Whether some call of this write would be asked about."""
    if isinstance(server.spec.writes, str):
        return server.spec.writes == "ask"
    return {condition.written for condition in conditions_for(server.conditions, tool)} != {"true"}


def writes_note(tools: Sequence[str]) -> str:
    """One short line on the tools whose calls may need approval."""
    if len(names := ", ".join(tools)) <= _MAX_LISTED_CHARACTERS or len(tools) == 1:
        return f"these tools write, so a call of one may need approval: {names}"
    return f"{len(tools)} tools write, so a call of one may need approval; `mcp-run tools` lists them"


def how_to_allow(server: Server, tool: str, args: dict[str, Any]) -> str:
    where = f"under servers.{server.name}"
    if conditions := conditions_for(server.conditions, tool):
        rule = " and ".join(condition.written for condition in conditions)
        on_case = any(condition.uses("row") or condition.uses("calls") for condition in conditions)
        return f"{'it does' if on_case else 'its arguments do'} not meet `{rule}`, the rule {where}.writes"
    rules = {glob: condition.written for glob, condition in server.conditions.items()} | {tool: "true"}
    allow = f"{where}, set `writes: {_rules_yaml(rules)}` to allow it"
    if conditions := conditions_for(server.read_conditions, tool):
        rule = " and ".join(condition.written for condition in conditions)
        return f"its arguments do not meet `{rule}`, the rule for reads; {allow}"
    queries = (name for name in ("sql", "query") if isinstance(args.get(name), str) and is_select(args[name]))
    rule = next((f"args.{name} is select" for name in queries), "true")
    return f"{allow}, or `{read_only_line(server, [tool], rule)}` if it changes nothing"


def how_to_allow_repeats(server: Server, tool: str) -> str:
    globs = ", ".join(map(_yaml, [*server.spec.allow_repeats, tool]))
    return f"under servers.{server.name}, set `allow_repeats: [{globs}]` if it is safe to try again"


def read_only_line(server: Server, tools: Sequence[str], rule: str = "true") -> str:
    """The server's `read_only` with these tools added. One that has a condition keeps it."""
    withdrawals = {f"!{tool}" for tool in tools}
    kept = {glob: written for glob, written in server.spec.read_only.items() if glob not in withdrawals}
    return f"read_only: {_rules_yaml(kept | {tool: kept.get(tool, rule) for tool in tools})}"


def _rules_yaml(rules: Mapping[str, str]) -> str:
    if set(rules.values()) == {"true"}:
        return f"[{', '.join(map(_yaml, rules))}]"
    return "{" + ", ".join(f"{_yaml(glob)}: {_yaml(rule)}" for glob, rule in rules.items()) + "}"


def _yaml(text: str) -> str:
    return text if re.fullmatch(r"\w[\w.-]*", text) else json.dumps(text, ensure_ascii=False)
