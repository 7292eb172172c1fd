"""The tool calls that a job scripts with `call`."""

from typing import Any

from mcprun.errors import Locator
from mcprun.job.spec.job import CallSpec
from mcprun.parsing.values import map_leaves, to_json
from mcprun.templating.sandbox import as_text
from mcprun.templating.template import Scope, Template
from mcprun.templating.tree import compile_tree, templates_in
from mcprun_reports.documents.numbers import Cell


class CallTemplate:
    """One scripted call, with the templates in its arguments compiled."""

    def __init__(self, spec: CallSpec, place: Locator) -> None:
        self.tool, self.place = spec.tool, place()
        self.args: dict[str, Any] = compile_tree(spec.args, place, "args")
        self.templates = list(templates_in(self.args))

    def uses(self, root: str) -> bool:
        return any(template.uses(root) for template in self.templates)

    def arguments(self, scope: Scope) -> str:
        """The arguments as JSON. Raises `JobError`."""
        return to_json(self.values(scope))

    def values(self, scope: Scope) -> Any:
        """The arguments. One that is one lone `{{ … }}` keeps its type, and a cell its decimal mark."""

        def render(leaf: Any) -> Any:
            value = leaf.value(scope) if isinstance(leaf, Template) else leaf
            is_kept = isinstance(value, Cell | dict | list | tuple | int | float | None)
            return value if is_kept else str(as_text(value))  # a period or a date stands for its text

        return map_leaves(render, self.args)
