"""The Jinja environment of a job: its limits on time and size, and its strict conditions."""

import math
from collections.abc import Callable, Mapping, MutableMapping
from contextvars import ContextVar
from dataclasses import dataclass
from functools import wraps
from itertools import pairwise
from time import monotonic, thread_time
from types import CodeType
from typing import Any, NoReturn

import jinja2
from jinja2 import nodes
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.visitor import NodeTransformer
from markupsafe import soft_str

from mcprun.errors import MissingResultError, TemplateLimitError
from mcprun.parsing.sql import is_select
from mcprun.parsing.values import from_json
from mcprun.rows import as_row
from mcprun.rows.python_literals import from_python
from mcprun.rows.results import from_columns, from_csv, from_markdown
from mcprun.templating.comparisons import FILTERS, TESTS, not_a_number
from mcprun.templating.lookups import candidates, json_text, use_indexes
from mcprun.templating.sql import refuse_quoted_values, sql_name, sql_value
from mcprun_reports.documents.numbers import (
    Cell,
    is_number,
    is_read_by_column,
    money,
    number,
    percent,
    quoted,
    to_number,
)

_LOOKS_FALSE = {"false", "no", "off", "0", "否"}
_LAZY_FILTERS = ("map", "select", "reject", "selectattr", "rejectattr", "unique", "items", "batch", "slice")
_MAX_CELL = 100  # characters; a longer text is no number, and is not worth copying


@dataclass(frozen=True, slots=True)
class RenderLimits:
    """How long a rendering may take, and how much text it may make."""

    seconds: float  # of the processor's time, so that a busy machine refuses nothing more
    characters: int


PROMPT_LIMITS = RenderLimits(1, 20_000_000)  # the run stands still while one of these is rendered
OUTPUT_LIMITS = RenderLimits(10, 100_000_000)  # an output, which has a thread of its own
EXTRA_PER_CASE = RenderLimits(0.01, 20_000)  # more, for each case in `tasks`
EXTRA_SECONDS_PER_CHARACTER = 2e-6  # of the longest text that a filter such as `from_csv` reads
MAX_DIGITS = 4_000

_CLOCK_INTERVAL = 0.02  # seconds between two readings of the processor's clock, which is slow to read


class RenderLimiter:
    """Checks one rendering against its limits."""

    def __init__(self, limits: RenderLimits, scope: Mapping[str, Any]) -> None:
        self.seconds, self.characters = limits.seconds, limits.characters
        if tasks := scope.get("tasks"):
            cases = sum(len(task.get("cases") or ()) for task in tasks.values())
            self.seconds += cases * EXTRA_PER_CASE.seconds
            self.characters += cases * EXTRA_PER_CASE.characters
        self._next_reading = monotonic() + _CLOCK_INTERVAL
        self._began: float | None = None
        self._longest_text = 0

    def allow_reading(self, text: str) -> None:
        """Adds the time to read this text and go through its rows. Reading it again adds no more."""
        self.seconds += max(len(text) - self._longest_text, 0) * EXTRA_SECONDS_PER_CHARACTER
        self._longest_text = max(len(text), self._longest_text)

    def check_time(self) -> None:
        if monotonic() < self._next_reading:
            return
        self._next_reading, now = monotonic() + _CLOCK_INTERVAL, thread_time()
        if self._began is None:
            self._began = now
        if now - self._began > self.seconds:
            fix = "look for loops within loops, or a macro that calls itself"
            raise TemplateLimitError(f"the template took over {self.seconds:g}s; {fix}")

    def check_size(self, size: int) -> None:
        if size > self.characters:
            fix = "check its loops, and what it repeats or pads"
            raise TemplateLimitError(f"the template makes over {self.characters:,} characters; {fix}")

    def check_operands(self, operator: str, left: Any, right: Any) -> None:
        """Refuses a `*` or `**` whose result would be too large, before it is worked out."""
        if isinstance(left, int) and isinstance(right, int):
            exponent = min(max(right, 0), 10**9)  # a larger one may not fit a float
            digits = _digits(left) + _digits(right) if operator == "*" else _digits(left) * exponent
            if digits > MAX_DIGITS:
                problem = f"the template makes a number of over {MAX_DIGITS:,} digits"
                raise TemplateLimitError(f"{problem}; check its arithmetic")
        elif operator == "*":
            times, repeated = (left, right) if isinstance(left, int) else (right, left)
            if isinstance(repeated, Cell) and is_number(repeated):
                raise ValueError(f"{quoted(repeated)} is text, which * would repeat; add | to_number")
            if isinstance(times, int) and isinstance(repeated, str | bytes | list | tuple):
                self.check_size(len(str(repeated)) * times)


def _digits(number: int) -> float:
    return math.log10(abs(number) or 1)


LIMITER: ContextVar[RenderLimiter] = ContextVar("limiter")  # set while a template is rendered


class _MissingValue(jinja2.ChainableUndefined, jinja2.StrictUndefined):
    """A missing result, or any part of one. It takes a default, and any other use raises `problem`."""

    __slots__ = ("problem",)

    def __init__(self, problem: str) -> None:
        super().__init__(problem, exc=MissingResultError)  # type: ignore[arg-type]
        self.problem = problem

    def __repr__(self) -> NoReturn:  # which is how Python prints a list's items
        raise MissingResultError(self.problem)


class MissingResult(_MissingValue):
    """A result that a case does not have. A template may also test it: it is false, none and empty."""

    __slots__ = ()

    def __bool__(self) -> bool:  # type: ignore[override]
        return False

    def __eq__(self, other: object) -> bool:  # type: ignore[override]
        if other not in ("", None, []):
            raise MissingResultError(self.problem)
        return True

    def __hash__(self) -> NoReturn:
        raise MissingResultError(self.problem)

    def __ne__(self, other: object) -> bool:  # type: ignore[override]
        return not self == other

    def __getitem__(self, _: object) -> _MissingValue:  # type: ignore[override]
        return _MissingValue(self.problem)

    def __getattr__(self, name: str) -> _MissingValue:
        super().__getattr__(name)  # raises for the names of Python's protocols
        return self[name]


def _refuse_missing(value: object) -> None:
    if isinstance(value, _MissingValue):
        raise MissingResultError(value.problem)


def _refuse_as_json(value: object) -> NoReturn:
    _refuse_missing(value)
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
        return convert(None if isinstance(value, _MissingValue) else value, *args, **kwargs)

    return strict


def _as_cell(value: Any, column: Any) -> Any:
    """A mapping's text with the name of its column, which an error can then give."""
    return Cell(value, str(column)) if type(value) is str and len(value) < _MAX_CELL else value


def _returning_list(produce: Callable[..., Any]) -> Callable[..., Any]:
    """Makes a filter return a list, since a generator counts as true even with nothing in it."""

    @wraps(produce)
    def listed(*args: Any, **kwargs: Any) -> list[Any]:
        for argument in args:
            _refuse_missing(argument)  # these filters would take it for an empty list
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


def _test(name: str, node: nodes.Expr, *args: nodes.Expr) -> nodes.Expr:
    position = {"lineno": node.lineno, "environment": node.environment}
    return nodes.Test(node, name, list(args), [], None, None, **position)


def _as_condition(node: nodes.Expr) -> nodes.Expr:
    if isinstance(node, nodes.And | nodes.Or):
        node.left, node.right = _as_condition(node.left), _as_condition(node.right)
        return node
    return _test("truthy", node)


class _StrictConditions(NodeTransformer):
    """Sends each comparison, and each value that is taken as true or false, through the sandbox's tests."""

    def generic_visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        node = super().generic_visit(node)
        if isinstance(node, nodes.If | nodes.CondExpr | nodes.For) and isinstance(node.test, nodes.Expr):
            node.test = _as_condition(node.test)
        elif isinstance(node, nodes.Not):
            node.node = _as_condition(node.node)
        elif isinstance(node, nodes.Compare):
            pairs = pairwise([node.expr, *(operand.expr for operand in node.ops)])
            first, *rest = (_test(operand.op, *pair) for operand, pair in zip(node.ops, pairs, strict=True))
            for test in rest:
                first = nodes.And(first, test, lineno=node.lineno, environment=node.environment)
            return first
        return node


def _default_beside_status(text: nodes.Output) -> None:
    """Lets `{{ case.status }}: {{ case.answer }}` print a missing answer as nothing, since it says why."""
    printed = {n: node for n, node in enumerate(text.nodes) if isinstance(node, nodes.Getattr)}
    with_status = [node.node for node in printed.values() if node.attr == "status"]
    for n, node in printed.items():
        if node.attr in ("answer", "output") and node.node in with_status:
            text.nodes[n] = nodes.Filter(node, "blank_if_missing", [], [], None, None, lineno=node.lineno)


def _time_check(line: int) -> nodes.Stmt:
    """A statement that checks the time limit. It is a test, since a call in the sandbox costs far more."""
    return nodes.ExprStmt(_test("within_time_limit", nodes.Const(None, lineno=line)), lineno=line)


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
        use_indexes(tree)
        tree = _StrictConditions().visit(tree)
        for text in list(tree.find_all(nodes.Output)):
            _default_beside_status(text)
            refuse_quoted_values(text)
        for loop in list(tree.find_all(nodes.For)):
            loop.body.insert(0, _time_check(loop.lineno))
        if name:  # it is loaded by another template, or by itself
            tree.body.insert(0, _time_check(1))
        return super().compile(tree, name, filename)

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
