"""The Jinja environment of a job: its filters and tests, and how it prints a value."""

from collections.abc import Callable, MutableMapping
from functools import wraps
from types import CodeType
from typing import Any, NoReturn

import jinja2
from jinja2 import nodes
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import soft_str

from mcprun.parsing.sql import is_select
from mcprun.parsing.values import from_json
from mcprun.rows import as_row
from mcprun.rows.python_literals import from_python
from mcprun.rows.results import from_columns, from_csv, from_markdown
from mcprun.templating.comparisons import FILTERS, TESTS, not_a_number
from mcprun.templating.limits import LIMITER, PROMPT_LIMITS, RenderLimits
from mcprun.templating.lookups import candidates, json_text
from mcprun.templating.missing import MissingResult, MissingValue, refuse_missing
from mcprun.templating.rewrites import rewritten
from mcprun.templating.sql import sql_name, sql_value
from mcprun_reports.documents.numbers import (
    Cell,
    is_read_by_column,
    money,
    number,
    percent,
    to_number,
)

_LOOKS_FALSE = {"false", "no", "off", "0", "否"}
_LAZY_FILTERS = ("map", "select", "reject", "selectattr", "rejectattr", "unique", "items", "batch", "slice")
_MAX_CELL = 100  # characters; a longer text is no number, and is not worth copying


def _refuse_as_json(value: object) -> NoReturn:
    refuse_missing(value)
    raise TypeError(f"a value of type {type(value).__name__} cannot be written as JSON")


def as_text(value: Any) -> Any:
    """What `{{ value }}` prints: nothing for null, and JSON for a list or a mapping."""
    if isinstance(value, list | dict):
        return json_text(value)
    return "" if value is None else _refuse_function(value)


def _refuse_function(value: Any) -> Any:
    if callable(value) and not isinstance(value, jinja2.Undefined):
        raise ValueError(f'"{getattr(value, "__name__", "this")}" is a function; add () to call it')
    return value


def _is_truthy(value: Any) -> bool:
    if isinstance(value, str) and value.strip().lower() in _LOOKS_FALSE:
        raise ValueError(f'any text counts as true, even "{value}"; compare it, as in != "{value}" or != ""')
    return bool(_refuse_function(value))


def _strict_conversion(convert: Callable[..., Any]) -> Callable[..., Any]:
    """Jinja's `int` and `float` turn "1,200" into 0. These do so only when given a default."""

    def strict(value: Any, *args: Any, **kwargs: Any) -> Any:
        if is_read_by_column(value):
            value = to_number(value)
        if not args and not kwargs:
            try:
                float(value)
            except ValueError:
                raise not_a_number(value) from None
        return convert(None if isinstance(value, MissingValue) else value, *args, **kwargs)

    return strict


def _as_cell(value: Any, column: Any) -> Any:
    """A mapping's text with the name of its column, which an error can then give."""
    return Cell(value, str(column)) if type(value) is str and len(value) < _MAX_CELL else value


def _returning_list(produce: Callable[..., Any]) -> Callable[..., Any]:
    """Makes a filter return a list, since a generator counts as true even with nothing in it."""

    @wraps(produce)
    def listed(*args: Any, **kwargs: Any) -> list[Any]:
        for argument in args:
            refuse_missing(argument)  # these filters would take it for an empty list
        return list(produce(*args, **kwargs))

    return listed


def _from_json(text: str) -> Any:
    value = from_json(text) if text.strip() else None
    return list(map(as_row, value)) if isinstance(value, list) else value


def _reading_text(read: Callable[..., Any]) -> Callable[..., Any]:
    """Makes a filter of a function that reads text. A result such as `[]` has been read as JSON already."""

    def read_text(text: Any, *args: Any, **kwargs: Any) -> Any:
        if isinstance(text, list) or (isinstance(text, dict) and read in (_from_json, from_python)):
            return text
        text = str(as_text(text))  # raises for what is undefined
        LIMITER.get().allow_reading(text)
        return read(text, *args, **kwargs)

    return read_text


class Sandbox(ImmutableSandboxedEnvironment):
    """The environment of a job's templates. They can be rendered only while `LIMITER` is set."""

    intercepted_binops = frozenset({"*", "**"})

    def __init__(
        self, limits: RenderLimits = PROMPT_LIMITS, finalize: Callable[[Any], Any] = as_text, **options: Any
    ) -> None:
        @jinja2.pass_context  # or Jinja would escape a constant first, and finalize it as it compiles
        def printed(_: Context, value: Any) -> Any:
            text = finalize(value)
            if isinstance(text, str):
                LIMITER.get().check_size(len(text))
            return text

        # The optimizer would run filters on constants as it compiles, where no limit applies.
        super().__init__(undefined=jinja2.StrictUndefined, finalize=printed, optimized=False, **options)
        self.limits = limits
        self.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "default": _refuse_as_json}
        self.filters |= {
            each.__name__: _reading_text(each) for each in (from_csv, from_markdown, from_python)
        }
        self.filters |= {"from_json": _reading_text(_from_json), "from_columns": from_columns}
        self.filters |= {"sql": sql_value, "sql_name": sql_name, "candidates": candidates}
        self.filters["string"] = lambda value: str(value) if isinstance(value, Cell) else soft_str(value)
        self.tests["select"] = lambda value: is_select(str(value))
        self.filters["blank_if_missing"] = lambda value: "" if isinstance(value, MissingResult) else value
        self.filters |= {each.__name__: each for each in (to_number, number, money, percent)}
        self.filters |= {name: _strict_conversion(self.filters[name]) for name in ("int", "float")}
        self.filters |= FILTERS
        self.filters |= {name: _returning_list(self.filters[name]) for name in _LAZY_FILTERS}
        self.tests |= TESTS
        self.tests["none"] = lambda value: value is None or isinstance(value, MissingResult)
        self.tests |= {"truthy": _is_truthy, "within_time_limit": lambda _: LIMITER.get().check_time()}

    def compile(  # type: ignore[override]
        self, source: str | nodes.Template, name: str | None = None, filename: str | None = None
    ) -> CodeType:
        """Rewrites each template, included template and expression before Jinja compiles it."""
        tree = self.parse(source, name, filename) if isinstance(source, str) else source
        return super().compile(self.rewrite(tree, is_included=bool(name)), name, filename)

    def rewrite(self, tree: nodes.Template, *, is_included: bool) -> nodes.Template:
        """A sandbox for one format of output may add to this."""
        return rewritten(tree, is_included=is_included)

    def make_globals(self, d: MutableMapping[str, Any] | None) -> dict[str, Any]:
        # Jinja copies these for each rendering, which takes half its time while they are a ChainMap.
        return {**self.globals, **(d or {})}

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        LIMITER.get().check_time()
        return super().call(context, function, *args, **kwargs)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        LIMITER.get().check_operands(operator, left, right)
        return super().call_binop(context, operator, left, right)

    def getattr(self, obj: Any, attribute: str) -> Any:
        # A column named "items" or "values" is that column, not the method.
        if isinstance(obj, dict) and attribute in obj:
            return _as_cell(obj[attribute], attribute)
        return super().getattr(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        value = super().getitem(obj, argument)
        return _as_cell(value, argument) if isinstance(obj, dict) else value
