"""Templates whose text is read as Markdown. What they print of rows, arguments and results stays text."""

from types import CodeType

from jinja2 import nodes

from mcprun.templating.sandbox import Sandbox, as_text
from mcprun_reports.prose import as_literal

# What a model wrote is Markdown, and the others are the program's own words.
_NOT_LITERAL = {"answer", "output", "status", "summary", "approval_link"}
_USERS_DATA = {"row", "args", "data"}


class MarkdownSandbox(Sandbox):
    """Passes each printed value through `as_literal`. `without_literal_marks` gives the plain text back."""

    def __init__(self) -> None:
        super().__init__()
        self.filters["as_literal"] = lambda value: as_literal(str(as_text(value)))

    def compile(  # type: ignore[override]
        self, source: str | nodes.Template, name: str | None = None, filename: str | None = None
    ) -> CodeType:
        tree = self.parse(source, name, filename) if isinstance(source, str) else source
        macros = {macro.name for macro in tree.find_all(nodes.Macro)}
        for output in list(tree.find_all(nodes.Output)):
            output.nodes = [
                node
                if _is_markdown(node, macros)
                else nodes.Filter(node, "as_literal", [], [], None, None, lineno=node.lineno)
                for node in output.nodes
            ]
        return super().compile(tree.set_environment(self), name, filename)  # type: ignore[arg-type]


def _is_markdown(printed: nodes.Expr, macros: set[str]) -> bool:
    names = set()
    for node in printed, *printed.find_all(nodes.Expr):
        match node:
            case nodes.Getattr(attr=name) | nodes.Getitem(arg=nodes.Const(value=str(name))):
                names.add(name)
            case nodes.Name(name=name) if name in macros:
                return True
            case nodes.Name(name="answer" as name):
                names.add(name)
    is_own_text = isinstance(printed, nodes.TemplateData | nodes.Const)
    return is_own_text or bool(names & _NOT_LITERAL and not names & _USERS_DATA)
