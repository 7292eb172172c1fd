"""The tools that a model is offered: which ones, under which names, and what their arguments must be."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property, partial
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.validators import validator_for
from mcp import types

from mcprun.errors import JobError, suggestion
from mcprun.job.plan import Server
from mcprun.job.spec.server import DescriptionOverride
from mcprun.parsing.json_schema import SchemaValidator
from mcprun.parsing.patterns import search
from mcprun.secrets import Redactor
from mcprun.templating.template import Condition, Scope
from mcprun.tools.arguments import ArgumentReader
from mcprun.tools.schemas import properties_of

ARGUMENT_SECONDS = 0.5  # of the processor's time, to check the arguments of one call

_VALID_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,63}")  # what every provider accepts


@dataclass(frozen=True)
class Tool:
    """A server's tool, as the model is offered it."""

    server: str
    name: str  # as the server has it, so not yet redacted
    display_name: str
    description: str
    schema: dict[str, Any]
    read_only: bool
    repeatable: bool  # safe to send twice, as every read is
    allow_repeats: bool = False  # the model may call it again after a failure
    as_task: bool = False  # the server runs it only in the background
    faked: bool = False  # a call of it is answered and never sent
    read_if: tuple[Condition, ...] = ()  # a call for which all of these hold is a read, and any other a write
    sandboxed: bool = False  # it changes only the case's copy of a folder, so it is never faked
    has_stand_in: bool = False  # a test takes it for a write, even if it is marked read-only

    def is_read(self, args: dict[str, Any], scope: Scope, *, is_valid: bool = True) -> bool:
        """Whether a call only reads.

        Where a condition cannot be evaluated, the call is a write. But an invalid one is never sent, and
        counts as a read, so that the query which the model sends in its place corrects it.
        """
        if not self.read_if:
            return self.read_only
        try:
            return all(condition.is_true({**scope, "args": args}) for condition in self.read_if)
        except JobError:
            return not is_valid

    @cached_property
    def for_reads(self) -> "Tool":
        """The tool as it is for a call that only reads."""
        return replace(self, read_only=True, repeatable=True, read_if=()) if self.read_if else self

    @property
    def label(self) -> str:
        return f"{self.server}.{self.display_name}"

    @cached_property
    def arguments(self) -> ArgumentReader:
        return ArgumentReader(self.schema)

    @cached_property
    def _validator(self) -> SchemaValidator:
        dialect = validator_for(self.schema, Draft202012Validator)
        strict_search = partial(search, strict_end=True)
        return SchemaValidator(
            self.schema, strict_search, ARGUMENT_SECONDS, dialect, timeout_is_mismatch=True
        )

    def validation_error(self, args: dict[str, Any]) -> str | None:
        try:
            error = None if self._validator.gave_up else self._validator.best_error(args)
        except Exception:  # the schema itself is broken or too slow, so the server must judge
            return None
        if error is None:
            return None
        where = ".".join(map(str, error.absolute_path))
        return f"{where}: {error.message}" if where else str(error.message)


def matches(globs: Iterable[str], *names: str) -> bool:
    return any(name == glob or fnmatchcase(name, glob) for glob in globs for name in names)


def conditions_for(rules: Mapping[str, Condition], tool: str) -> list[Condition]:
    return [condition for glob, condition in rules.items() if matches([glob], tool)]


def offered_tools(server: Server, listed: Iterable[types.Tool], redactor: Redactor) -> list[Tool]:
    spec = server.spec
    withdrawn = [glob[1:] for glob in spec.read_only if glob.startswith("!")]
    tools = []
    for tool in listed:
        if not matches(spec.tools, tool.name) or matches(spec.exclude, tool.name):
            continue
        may_read = not matches(withdrawn, tool.name)
        read_if = tuple(conditions_for(server.read_conditions, tool.name)) if may_read else ()
        marked = _is_marked_read_only(tool) or matches(spec.read_only, tool.name)
        read_only = marked and may_read and not read_if
        if override := spec.describe.get(tool.name):
            tool = _with_override(tool, override)
        sandboxed = bool(spec.sandbox) and tool.name not in spec.stand_in
        tools.append(
            Tool(
                server=server.name,
                name=tool.name,
                display_name=redactor.text(tool.name),
                description=redactor.text(tool.description or ""),
                schema=redactor.data(tool.input_schema, ("type", "required", "$ref")),
                read_only=read_only,
                repeatable=read_only or matches(spec.repeatable, tool.name),
                allow_repeats=bool(tool.annotations and tool.annotations.idempotent_hint)
                or matches(spec.allow_repeats, tool.name)
                or sandboxed,
                as_task=bool(tool.execution and tool.execution.task_support == "required"),
                read_if=read_if,
                sandboxed=sandboxed,
                has_stand_in=tool.name in spec.stand_in,
            )
        )
    return tools


def _is_marked_read_only(tool: types.Tool) -> bool:
    """Whether the server says that the tool only reads, and does not also call it destructive."""
    hints = tool.annotations
    return bool(hints and hints.read_only_hint and not hints.destructive_hint)


def _with_override(tool: types.Tool, override: DescriptionOverride) -> types.Tool:
    tool = tool.model_copy(deep=True)
    if override.description is not None:
        tool.description = override.description
    params = properties_of(tool.input_schema)
    for name in override.params.keys() & params.keys():
        schema = params[name] if isinstance(params[name], dict) else {}  # `true` is a schema too
        params[name] = schema | {"description": override.params[name]}
    return tool


def unknown_overrides(server: Server, listed: Mapping[str, types.Tool]) -> Iterator[str]:
    """What `describe` names and the server does not have."""
    where = f"servers.{server.name}.describe"
    for name, override in server.spec.describe.items():
        if name not in listed:
            yield f'{where} names "{name}", which is not a tool; {suggestion(name, listed)}'
            continue
        params = properties_of(listed[name].input_schema)
        for param in override.params:
            if param not in params:
                yield f'{where} names "{param}", which {name} does not take; {suggestion(param, params)}'


def unknown_stand_in(server: Server, listed: Collection[str]) -> str | None:
    """On a sandbox only its name holds a tool back, so a misspelt or renamed one would really be sent."""
    for name in server.spec.stand_in if server.sandbox else ():
        if name not in listed:
            return f'has a sandbox, and no tool "{name}" for its "stand_in"; {suggestion(name, listed)}'
    return None


def by_model_name(tools: Sequence[Tool]) -> dict[str, Tool]:
    """Name each tool for the model: by its own name, else with its server's before it, else with a hash."""
    shared = Counter(tool.display_name for tool in tools)
    preferred = [
        t.display_name if shared[t.display_name] == 1 else f"{t.server}__{t.display_name}" for t in tools
    ]
    counts = Counter(preferred)
    kept = {name for name in preferred if counts[name] == 1 and _VALID_NAME.fullmatch(name)}
    named: dict[str, Tool] = {}
    for candidate, tool in zip(preferred, tools, strict=True):
        others = _other_names(candidate, tool, is_shared=counts[candidate] > 1)
        names = [candidate] if candidate in kept else (name for name in others if name not in kept)
        named[next(name for name in names if name not in named)] = tool
    return named


def _other_names(candidate: str, tool: Tool, *, is_shared: bool) -> Iterator[str]:
    """Names without end, since another tool may have the first."""
    if re.match(r"[0-9-]", candidate):
        candidate = f"_{candidate}"
        if _VALID_NAME.fullmatch(candidate) and not is_shared:
            yield candidate
    stem, digest = re.sub(r"[^A-Za-z0-9_-]", "_", candidate)[:55], f"{tool.server}\0{tool.name}"
    while True:
        digest = hashlib.sha256(digest.encode()).hexdigest()
        yield f"{stem}_{digest[:8]}"
