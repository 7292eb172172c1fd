"""A task's `expect`, whose values may be templates that differ from row to row."""

from collections.abc import Callable
from typing import Any

from mcprun.job.errors import Place
from mcprun.job.spec import Expect
from mcprun.job.templates import Condition, Scope, Template
from mcprun.job.validation import validate


class ExpectTemplate:
    def __init__(self, written: dict[str, Any], that: list[str], place: Callable[..., Place]) -> None:
        self._place = place
        self.conditions = [Condition(source, place("that", n, "text")) for n, source in enumerate(that)]
        self.templates: list[Template] = []
        self._tree = self._compile({key: value for key, value in written.items() if key != "that"})

    def render(self, scope: Scope) -> Expect:
        return validate(Expect, _render(self._tree, scope), self._place)

    def _compile(self, value: Any, *address: str | int) -> Any:
        if isinstance(value, dict):
            return {key: self._compile(item, *address, key) for key, item in value.items()}
        if isinstance(value, list):
            return [self._compile(item, *address, n) for n, item in enumerate(value)]
        if isinstance(value, str) and ("{{" in value or "{%" in value):
            self.templates.append(Template(value, self._place(*address, "text")))
            return self.templates[-1]
        return value


def _render(value: Any, scope: Scope) -> Any:
    if isinstance(value, dict):
        return {key: _render(item, scope) for key, item in value.items()}
    if isinstance(value, list):
        return [_render(item, scope) for item in value]
    if not isinstance(value, Template):
        return value
    result = value.value(scope)
    # A period or a date stands for its text.
    return result if isinstance(result, dict | list | int | float | None) else str(result)
