"""Finding the faults of an output's template that do not depend on any result, before the run is paid for."""

import inspect
from collections.abc import Callable
from typing import Any

from jinja2 import nodes

from mcprun.errors import JobError, SourceLocation, suggestion
from mcprun.templating.sandbox import Sandbox
from mcprun.templating.template import Template, defined_names

NUMBER_FILTERS = ("number", "money", "percent", "change", "to_number")
_UNKNOWN: Any = object()  # a value that only the run will give


def check_calls(template: Template, sandbox: Sandbox) -> None:
    """Tries each table, chart and number filter on sample data, with the arguments that are written out."""
    trees = {file: sandbox.parse(file.read_text("utf-8-sig")) for file in sorted(template.files)}
    own = set[str]().union(*map(defined_names, trees.values()))
    for file, tree in trees.items():
        for node in tree.find_all((nodes.Call, nodes.Filter, nodes.Test)):
            try:
                match node:
                    case nodes.Call(node=nodes.Name(name="table" | "chart" as name)) if name not in own:
                        _try_function(name, node, sandbox)
                    case nodes.Filter():
                        _try_filter(node, sandbox)
                    case nodes.Test():
                        _require("test", node.name, sandbox.tests)
            except Exception as error:  # an argument of the wrong type can raise anything
                raise JobError(SourceLocation(file, node.lineno), f"bad template: {error}") from None


def fixed_text(node: nodes.Node) -> str:
    """The text that a template prints whatever the results are. A NUL stands for each part that may vary."""
    if isinstance(node, nodes.TemplateData):
        return node.data
    if isinstance(node, nodes.Template | nodes.Block | nodes.Output):
        return "".join(map(fixed_text, node.iter_child_nodes()))
    return "\0"


def _try_function(name: str, call: nodes.Call, sandbox: Sandbox) -> None:
    from mcprun_reports.documents.charts import chart_of

    function: Any = sandbox.globals[name]
    if call.dyn_args or call.dyn_kwargs:
        return
    given = _arguments(name, chart_of if name == "chart" else function, call)
    if name == "chart":
        options = given.keys() - {"data", "x", "y", "series"}
        if all(_is_known(given.get(option)) for option in ("kind", "horizontal", "zero")):
            function({"a": 1}, **{option: given[option] for option in options if _is_known(given[option])})
        return
    columns, formats, total = (given.get(option) for option in ("columns", "formats", "total"))
    formats = formats if formats and _is_known(formats) else {}
    if columns is None or not _is_known(list(columns) if isinstance(columns, dict) else columns):
        function([], formats=formats)
    else:
        function([], columns, formats=formats, total=[""] * len(total) if isinstance(total, list) else None)


def _try_filter(node: nodes.Filter, sandbox: Sandbox) -> None:
    """Jinja looks for a filter that is within an `if`, or that `map` names, only when it gets there."""
    _require("filter", node.name, sandbox.filters)
    if node.name == "map" and node.args and isinstance(name := _value(node.args[0]), str):
        _require("filter", name, sandbox.filters)
    if node.name in NUMBER_FILTERS and not (node.dyn_args or node.dyn_kwargs):
        given = _arguments(node.name, sandbox.filters[node.name], node, 1)
        if _is_known(given):
            sandbox.filters[node.name](**given)


def _require(kind: str, name: str, known: dict[str, Any]) -> None:
    if name not in known:
        raise ValueError(f'there is no {kind} "{name}"; {suggestion(name, known)}')


def _arguments(
    name: str, function: Callable[..., Any], node: nodes.Call | nodes.Filter, *first: Any
) -> dict[str, Any]:
    signature = inspect.signature(function)
    options = {str(keyword.key): _value(keyword.value) for keyword in node.kwargs}
    for option in options:
        if option not in signature.parameters:
            raise ValueError(
                f'{name}() has no argument "{option}"; {suggestion(option, signature.parameters)}'
            )
    try:
        return signature.bind(*first, *map(_value, node.args), **options).arguments
    except TypeError as error:
        raise ValueError(f"{name}(): {error}; its arguments are {', '.join(signature.parameters)}") from None


def _value(node: nodes.Node) -> Any:
    match node:
        case nodes.Const():
            return node.value
        case nodes.List() | nodes.Tuple():
            return list(map(_value, node.items))
        case nodes.Dict() if all(isinstance(pair.key, nodes.Const) for pair in node.items):
            return {_value(pair.key): _value(pair.value) for pair in node.items}
    return _UNKNOWN


def _is_known(value: Any) -> bool:
    if isinstance(value, list | dict):
        return all(map(_is_known, value.values() if isinstance(value, dict) else value))
    return value is not _UNKNOWN
