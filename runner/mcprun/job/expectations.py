"""A task's `expect`, whose values may be templates that differ from row to row."""

from collections.abc import Callable
from typing import Any

from mcprun.job.errors import Place
from mcprun.job.spec.expect import Expect
from mcprun.job.spec.validation import validate
from mcprun.job.templating.sandbox import as_text
from mcprun.job.templating.templates import Condition, Scope, Template


class ExpectTemplate:
    def __init__(self, written: dict[str, Any], that: list[str], place: Callable[..., Place]) -> None:
        self._place = place
        self.conditions = [Condition(source, place("that", n, "text")) for n, source in enumerate(that)]
        self.templates: list[Template] = []
        self._tree = self._compile({key: value for key, value in written.items() if key != "that"})

    @property
    def never(self) -> list[str]:
        """The tools under `never` that are the same for every row."""
        names = self._tree.get("never", [])
        return [name for name in (names if isinstance(names, list) else [names]) if isinstance(name, str)]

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


def _render(value: Any, scope: Scope, name: str = "") -> Any:
    if isinstance(value, dict):
        items = ((key, item, _render(item, scope, key)) for key, item in value.items())
        # A blank cell expects nothing, but for a tool, the answer or an argument, where blank has a meaning.
        kept = value.keys() if name == "args" else ("tool", "equals")
        return {
            key: new for key, old, new in items if new != "" or key in kept or not isinstance(old, Template)
        }
    if isinstance(value, list):
        return [_render(item, scope) for item in value]
    if not isinstance(value, Template):
        return value
    result = value.value(scope)
    # A period or a date stands for its text.
    return result if isinstance(result, dict | list | int | float) else str(as_text(result))
