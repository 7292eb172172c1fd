"""Sandboxed Jinja for prompts, conditions and outputs. A mistake is a `JobError` with its line."""

import re
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import jinja2
from jinja2 import meta, nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment

from mcprun.job.errors import JobError, Place
from mcprun.job.scalars import from_json, to_json

Scope = Mapping[str, Any]
Name = tuple[str, ...]  # tasks.total.answer is ("tasks", "total", "answer")

_LONE = re.compile(r"\s*\{\{-?((?:(?!\{\{|\}\}).)*?)-?\}\}\s*", re.DOTALL)
_GUARDS = {"defined", "undefined", "default", "d"}
_LOOKS_FALSE = {"false", "no", "off", "0", "否"}


def as_text(value: Any) -> Any:
    """What `{{ value }}` prints: nothing for null, and JSON for a list or a mapping."""
    if isinstance(value, list | dict):
        return to_json(value)
    return "" if value is None else value


def _strictly(convert: Callable[..., Any], jinja_filter: Callable[..., Any]) -> Callable[..., Any]:
    """Jinja's `int` and `float` turn "1,200" into 0. These do so only when given a default."""

    def strict(value: Any, *args: Any, **kwargs: Any) -> Any:
        if not args and not kwargs:
            convert(value)
        return jinja_filter(value, *args, **kwargs)

    return strict


class Sandbox(ImmutableSandboxedEnvironment):
    def __init__(self, **options: Any) -> None:
        super().__init__(**{"undefined": jinja2.StrictUndefined, "finalize": as_text, **options})
        self.policies["json.dumps_kwargs"] = {"ensure_ascii": False}
        self.filters["from_json"] = from_json
        for name in ("int", "float"):
            self.filters[name] = _strictly(float, self.filters[name])

    def getattr(self, obj: Any, attribute: str) -> Any:
        # A column named "items" or "values" is that column, not the method.
        if isinstance(obj, dict) and attribute in obj:
            return obj[attribute]
        return super().getattr(obj, attribute)


_SANDBOX = Sandbox()


class Template:
    """Text with Jinja in it. `place` is where its first line is written."""

    def __init__(self, source: str, place: Place, sandbox: Sandbox = _SANDBOX) -> None:
        self.place = place
        self._expression: Callable[[Scope], Any] | None = None
        with self._located():
            tree = sandbox.parse(source)
            self._template = sandbox.from_string(tree)
            free = meta.find_undeclared_variables(tree)
            if lone := _LONE.fullmatch(source):
                self._expression = sandbox.compile_expression(lone[1], undefined_to_none=False)
        found = [(name, line) for name, line in _names(tree) if name[0] in free]
        self.mentions: set[Name] = {name for name, _ in found}
        guarded = set(_guarded(tree))
        self.requires: dict[Name, Place] = {
            name: self._line(line)
            for name, line in reversed(found)
            if not any(_starts(name, g) for g in guarded)
        }

    def uses(self, root: str) -> bool:
        return any(name[0] == root for name in self.mentions)

    def text(self, scope: Scope) -> str:
        with self._located():
            return self._template.render(scope)

    def value(self, scope: Scope) -> Any:
        """Like `text`, but one lone `{{ … }}` keeps its type."""
        if not self._expression:
            return self.text(scope)
        with self._located():
            value = self._expression(scope)
            str(as_text(value))  # raises if any part of it is undefined
            return value

    def _line(self, line: int) -> Place:
        return replace(self.place, line=(self.place.line or 1) + line - 1)

    @contextmanager
    def _located(self) -> Iterator[None]:
        try:
            yield
        except jinja2.TemplateSyntaxError as error:
            place = Place(self.place.file.parent / error.name, error.lineno) if error.name else None
            fix = "to write braces as text, put them between {% raw %} and {% endraw %}"
            problem = f"bad template: {(error.message or '').rstrip('.')}; {fix}"
            raise JobError(place or self._line(error.lineno), problem) from None
        except Exception as error:  # a template can raise whatever Python's operators can
            # Jinja maps a template's frames to its lines, but not those of a lone expression.
            frames = [] if self._expression else traceback.extract_tb(error.__traceback__)
            line = next((frame.lineno for frame in frames if frame.filename == "<template>"), None)
            raise JobError(self._line(line or 1), _problem(error)) from None


class Condition(Template):
    """A Jinja expression, with or without its braces."""

    def __init__(self, source: str, place: Place) -> None:
        lone = _LONE.fullmatch(source)
        self.written = (lone[1] if lone else source).strip()
        if "{{" in self.written or "{%" in self.written:
            raise JobError(place, "a condition is one expression; write it without braces, as in row.n > 3")
        super().__init__("{{ " + re.sub(r"}(?=})", "} ", self.written) + " }}", place)

    def holds(self, scope: Scope) -> bool:
        value = self.value(scope)
        if isinstance(value, str) and value.strip().lower() in _LOOKS_FALSE:
            problem = f'the condition gave the text "{value}", and any text counts as true'
            raise JobError(self.place, f'{problem}; compare it, as in {self.written} != "{value}"')
        return bool(value)


def _problem(error: Exception) -> str:
    if isinstance(error, jinja2.TemplateNotFound):
        return f'there is no template "{error.name}" in this template\'s folder; check the name'
    if isinstance(error, jinja2.UndefinedError):
        message = re.sub(r"^'.* object' has no attribute ('.*')$", r"\1 is undefined", str(error))
        return f"{message}; check the name, or add | default(…)"
    if isinstance(error, TypeError) and "'str'" in str(error):
        return f"{error}; a cell is text until you convert it, as in row.amount | float"
    return f"the template failed: {error}"


def _starts(name: Name, prefix: Name) -> bool:
    return name[: len(prefix)] == prefix


def _dotted(node: nodes.Node) -> Name | None:
    match node:
        case nodes.Name(name=name, ctx="load"):
            return (name,)
        case (
            nodes.Getattr(node=owner, attr=part) | nodes.Getitem(node=owner, arg=nodes.Const(value=str(part)))
        ):
            return (*head, part) if (head := _dotted(owner)) else None
    return None


def _names(node: nodes.Node) -> Iterator[tuple[Name, int]]:
    """Each dotted name that a template reads, with its line. A method that it calls is not part of one."""
    if name := _dotted(node):
        yield name, node.lineno
        return
    for child in node.iter_child_nodes():
        called = isinstance(node, nodes.Call) and child is node.node
        yield from _names(child.node if called and isinstance(child, nodes.Getattr) else child)


def _guarded(tree: nodes.Template) -> Iterator[Name]:
    """The names that a template is ready to find undefined."""
    for node in tree.find_all((nodes.Test, nodes.Filter)):
        assert isinstance(node, nodes.Test | nodes.Filter)
        if node.name in _GUARDS and node.node and (name := _dotted(node.node)):
            yield name
