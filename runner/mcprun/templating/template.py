"""Prompts, conditions and outputs. A template knows which names it reads, and an error in it has a line."""

import re
import traceback
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import jinja2
from jinja2 import meta, nodes

from mcprun.errors import JobError, MissingResultError, SourceLocation, TemplateLimitError
from mcprun.secrets import REDACTED
from mcprun.templating.includes import IncludeLoader, references
from mcprun.templating.limits import LIMITER, RenderLimiter
from mcprun.templating.sandbox import Sandbox, as_text

Scope = Mapping[str, Any]
DottedName = tuple[str, ...]  # tasks.total.answer is ("tasks", "total", "answer")

_LONE = re.compile(r"\s*\{\{-?((?:(?!\{\{|\}\}).)*?)-?\}\}\s*", re.DOTALL)
_GUARDS = {"defined", "undefined", "default", "d"}
_SANDBOX = Sandbox()


def has_jinja(text: str) -> bool:
    return "{{" in text or "{%" in text


class Template:
    """Text with Jinja in it. `place` is where its first line is written.

    `mentions` are the names that it reads, also through other templates. `requires` are those that
    it does not guard with `is defined` or `default`. `sources` are its text and that of those others.
    """

    def __init__(
        self, source: str, place: SourceLocation, sandbox: Sandbox = _SANDBOX, within: DottedName = ()
    ) -> None:
        self.source, self.place = source, place
        self.files, self._limits = {place.file}, sandbox.limits
        self.sources, self._loader = [source], sandbox.loader
        self._expression: Callable[[Scope], Any] | None = None
        try:
            self._template = sandbox.from_string(source)
            if lone := _LONE.fullmatch(source):
                self._expression = sandbox.compile_expression(lone[1], undefined_to_none=False)
            tree = sandbox.parse(source)
            own = defined_names(tree)
            free = meta.find_undeclared_variables(tree) - own
        except Exception as error:
            raise self._job_error(error) from None
        tree = sandbox.parse(source)  # looking for free names has folded the first one's constants
        found = [(name, self._line(line), ready) for name, line, ready in _names(tree, {}) if name[0] in free]
        own.add("loop")
        for other in self._included(tree, sandbox, within):
            self.files |= other.files
            self.sources = list(dict.fromkeys(self.sources + other.sources))
            theirs = ((name, other.requires.get(name)) for name in other.mentions if name[0] not in own)
            found += [(name, at or place, at is None) for name, at in theirs]
        self.mentions: set[DottedName] = {name for name, _, _ in found}
        guarded = {name for name, _, ready in found if ready}
        self.requires: dict[DottedName, SourceLocation] = {
            name: at for name, at, _ in reversed(found) if not any(name[: len(g)] == g for g in guarded)
        }

    @classmethod
    def of_expression(cls, source: str, place: SourceLocation) -> "Template":
        """An expression, with or without its braces."""
        return cls(source if _LONE.fullmatch(source) else "{{ " + source + " }}", place)

    def uses(self, root: str) -> bool:
        return any(name[0] == root for name in self.mentions)

    def text(self, scope: Scope) -> str:
        return "".join(self.parts(scope))

    def parts(self, scope: Scope) -> list[str]:
        """The text in pieces. Each value that it prints is one."""
        with self._rendering(scope) as limiter:
            size, parts = 0, []
            output = cast(Generator[str, None, None], self._template.generate(scope))
            for part in output:
                size += len(part)
                try:
                    limiter.check_size(size)
                except TemplateLimitError as error:
                    output.throw(error)  # raised within the template, it has a line
                parts.append(part)
            return parts

    def value(self, scope: Scope, *, rows: bool = False) -> Any:
        """Like `text`, but one lone `{{ … }}` keeps its type. A list of `rows` is measured row by row."""
        if not self._expression:
            return self.text(scope)
        with self._rendering(scope) as limiter:
            value = self._expression(scope)
            for part in value if rows and isinstance(value, list) else [value]:
                limiter.check_size(len(str(as_text(part))))  # raises if any part of it is undefined
            return value

    @contextmanager
    def _rendering(self, scope: Scope) -> Iterator[RenderLimiter]:
        token = LIMITER.set(limiter := RenderLimiter(self._limits, scope))
        try:
            yield limiter
        except Exception as error:  # a template can raise whatever Python's operators can
            raise self._job_error(error) from None
        finally:
            LIMITER.reset(token)

    def _included(self, tree: nodes.Template, sandbox: Sandbox, within: DottedName) -> Iterator["Template"]:
        """The templates that this one includes, extends or imports by name."""
        seen = set(within)
        for node, names in references(tree):
            if not sandbox.loader or not names:
                continue
            try:
                name, source, file = _first_found(sandbox.loader, sandbox, names)
            except Exception as error:
                if isinstance(error, jinja2.TemplateNotFound) and getattr(node, "ignore_missing", False):
                    continue
                raise self._job_error(error, node.lineno) from None
            if name not in seen:
                seen.add(name)
                yield Template(source, SourceLocation(file, 1), sandbox, (*within, name))

    def _line(self, line: int) -> SourceLocation:
        return replace(self.place, line=self.place.line + line - 1) if self.place.line else self.place

    def _job_error(self, error: Exception, line: int = 1) -> JobError:
        if isinstance(error, jinja2.TemplateSyntaxError):
            return JobError(self._line(error.lineno), _syntax_problem(error))
        # Jinja maps a template's frames to its lines, but not those of a lone expression.
        if self._expression:
            line = self.source.partition("{{")[0].count("\n") + 1
        frames = [] if self._expression else traceback.extract_tb(error.__traceback__)
        if isinstance(self._loader, IncludeLoader):
            included = {str(file) for file in self.files}
            for frame in reversed(frames):
                if frame.filename in included:
                    return JobError(SourceLocation(Path(frame.filename), frame.lineno), _problem(error))
                if frame.filename == "<template>":
                    return JobError(self._line(frame.lineno or 1), _problem(error))
        if any(frame.name.startswith("block ") for frame in frames):
            frames.reverse()  # or it would be the line of the `extends` that led there
        line = next((frame.lineno or 1 for frame in frames if frame.filename == "<template>"), line)
        return JobError(self._line(line), _problem(error))


class Condition(Template):
    """A Jinja expression, with or without its braces."""

    def __init__(
        self,
        source: str,
        place: SourceLocation,
        sandbox: Sandbox = _SANDBOX,
        *,
        secret_vars: Scope | None = None,
    ) -> None:
        """`secret_vars` has the real values of redacted `vars`, which a mere yes or no does not give away."""
        self._secret_vars = secret_vars or {}
        lone = _LONE.fullmatch(source)
        self.written = (lone[1] if lone else source).strip()
        if has_jinja(self.written):
            raise JobError(place, "a condition is one expression; write it without braces, as in row.n > 3")
        super().__init__("{% if (" + self.written + ") %}1{% endif %}", place, sandbox)

    def is_true(self, scope: Scope) -> bool:
        if self._secret_vars:
            # On a worker, the run may have given a plain value to a variable that is a secret in its own job.
            real = {
                name: value
                for name, value in self._secret_vars.items()
                if REDACTED in str(scope["vars"].get(name))
            }
            scope = {**scope, "vars": {**scope["vars"], **real}}
        return bool(self.text(scope))


class ResultCondition(Condition):
    """A condition on a tool's result. Results differ in shape, so a field that one lacks counts as false."""

    def __init__(self, source: str, place: SourceLocation) -> None:
        sandbox = Sandbox()
        sandbox.undefined = jinja2.ChainableUndefined
        super().__init__(source, place, sandbox)
        if unknown := {name[0] for name in self.mentions} - {"result", "data"}:
            raise JobError(place, f'"{min(unknown)}" is undefined; this condition sees "result" and "data"')


def _first_found(loader: jinja2.BaseLoader, sandbox: Sandbox, names: list[str]) -> tuple[str, str, Path]:
    """The name, text and file of the first of these templates that exists."""
    for name in names:
        with suppress(jinja2.TemplateNotFound):
            source, file, _ = loader.get_source(sandbox, name)
            return name, source, Path(str(file))
    raise jinja2.TemplateNotFound(names[0])


def _syntax_problem(error: jinja2.TemplateSyntaxError) -> str:
    message = (error.message or "").rstrip(".")
    if isinstance(error, jinja2.TemplateAssertionError):
        fix = "check the name"
    elif not message.isascii():
        fix = "within braces, use plain ASCII quotes and punctuation"
    else:
        fix = "fix it, or if the braces are meant as text, put them between {% raw %} and {% endraw %}"
    return f"bad template: {message}; {fix}"


def _problem(error: Exception) -> str:
    if isinstance(error, TemplateLimitError | MissingResultError):
        return str(error)
    if isinstance(error, RecursionError):
        return "the template nests too deeply; look for a macro, loop or include that calls itself"
    if isinstance(error, MemoryError):
        return "the template ran out of memory; check its loops, and what it repeats or pads"
    if isinstance(error, jinja2.TemplateNotFound):
        return f'there is no template "{error.name}" in this template\'s folder; check the name'
    if isinstance(error, jinja2.UndefinedError):
        message = re.sub(r"^'.* object' has no attribute ('.*')$", r"\1 is undefined", str(error))
        return f"{message}; check the name, or add | default(…)"
    if isinstance(error, TypeError) and "'str'" in str(error):
        return f"{error}; fix the value, or convert it, as in row.amount | float"
    return f"the template failed: {error}"


def defined_names(tree: nodes.Template) -> set[str]:
    """The names that a template makes itself. Within a block, Jinja takes them for names from outside."""
    imported = (name for node in tree.find_all(nodes.FromImport) for name in node.names)
    return {
        *(node.name for node in tree.find_all(nodes.Name) if node.ctx != "load"),
        *(node.name for node in tree.find_all(nodes.Macro)),
        *(node.target for node in tree.find_all(nodes.Import)),
        *(name if isinstance(name, str) else name[1] for name in imported),
    }


def _dotted(node: nodes.Node | None, aliases: Mapping[str, DottedName]) -> DottedName | None:
    match node:
        case nodes.Name(name=name, ctx="load"):
            return aliases.get(name, (name,))
        case nodes.Getattr(node=owner, attr=key) | nodes.Getitem(node=owner, arg=nodes.Const(value=str(key))):
            return (*head, key) if (head := _dotted(owner, aliases)) else None
    return None


def _names(node: nodes.Node, aliases: Mapping[str, DottedName]) -> Iterator[tuple[DottedName, int, bool]]:
    """Each dotted name that is read, its line, and whether it is tested for being defined.

    In a loop over tasks.a.cases, `case.answer` counts as tasks.a.cases.answer.
    """
    if name := _dotted(node, aliases):
        yield name, node.lineno, False
        return
    is_guard = isinstance(node, nodes.Test | nodes.Filter) and node.name in _GUARDS
    if is_guard and (name := _dotted(getattr(node, "node", None), aliases)):
        yield name, node.lineno, True
    inner = aliases
    if isinstance(node, nodes.For) and isinstance(node.target, nodes.Name):
        over = _dotted(node.iter, aliases) or ()
        variable = node.target.name
        inner = {**aliases, variable: over if over[::2] == ("tasks", "cases") else (variable,)}
    for child in node.iter_child_nodes():
        if isinstance(node, nodes.Call) and child is node.node and isinstance(child, nodes.Getattr):
            child = child.node  # a method is not part of the name
        yield from _names(child, aliases if child is getattr(node, "iter", None) else inner)
