"""The tool calls that a job scripts with `call`."""

from typing import Any

from mcprun.errors import Locator
from mcprun.job.spec.job import CallSpec
from mcprun.parsing.values import map_leaves, to_json
from mcprun.templating.sandbox import as_text
from mcprun.templating.template import Scope, Template
from mcprun.templating.tree import compile_tree, templates_in


class CallTemplate:
    """One scripted call, with the templates in its arguments compiled."""

    def __init__(self, spec: CallSpec, place: Locator) -> None:
        self.tool, self.place = spec.tool, place()
        self.args: dict[str, Any] = compile_tree(spec.args, place, "args")
        self.templates = list(templates_in(self.args))

    def uses(self, root: str) -> bool:
        return any(template.uses(root) for template in self.templates)

    def arguments(self, scope: Scope) -> str:
        """The arguments as JSON. A value that is one lone `{{ … }}` keeps its type. Raises `JobError`."""

        def render(leaf: Any) -> Any:
            value = leaf.value(scope) if isinstance(leaf, Template) else leaf
            # A period or a date stands for its text.
            return (
                value if isinstance(value, dict | list | tuple | int | float | None) else str(as_text(value))
            )

        return to_json(map_leaves(render, self.args))
