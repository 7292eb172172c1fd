"""Jinja's sandbox, with each step that can take time or memory sent past the meter."""

import re
from collections.abc import Callable, Iterator
from functools import wraps
from types import BuiltinMethodType, MethodType
from typing import Any

from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.filters import make_attrgetter
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment, SandboxedFormatter
from jinja2.utils import generate_lorem_ipsum
from markupsafe import EscapeFormatter, Markup

from mcprun.job.templating import growth
from mcprun.job.templating.meter import ITEM, METER

# These turn no list into text, so what it holds need not be weighed.
_ABOUT_ITEMS = {
    *("attr", "batch", "count", "d", "default", "dictsort", "first", "groupby", "items", "join", "last"),
    *("length", "list", "map", "max", "min", "random", "reject", "rejectattr", "reverse", "select"),
    *("selectattr", "slice", "sort", "sum", "unique"),
}
_UNMETERED = {"count", "d", "default", "first", "last", "length"}
_WIDTH = re.compile(r"\d+")


class MeteredGenerator(CodeGenerator):
    def visit_Output(self, node: nodes.Output, frame: Frame) -> None:
        own = sum(len(child.data) for child in node.nodes if isinstance(child, nodes.TemplateData))
        self.writeline(f"environment.meter().write({own})", node)
        super().visit_Output(node, frame)

    def visit_For(self, node: nodes.For, frame: Frame) -> None:
        if not any(isinstance(child, nodes.Output) for child in node.body):
            node.body.insert(0, nodes.Output([], lineno=node.lineno))  # so that each round is a step
        super().visit_For(node, frame)

    def visit_Include(self, node: nodes.Include, frame: Frame) -> None:
        self.writeline("environment.meter().admit(0)", node)
        super().visit_Include(node, frame)

    def visit_Concat(self, node: nodes.Concat, frame: Frame) -> None:
        self.write(f"{'markup_join' if frame.eval_ctx.autoescape else 'str_join'}(environment.admitted((")
        for part in node.nodes:
            self.visit(part, frame)
            self.write(", ")
        self.write(")))")


class MeteredSandbox(ImmutableSandboxedEnvironment):
    """A template of this environment can be rendered only while `METER` is set."""

    code_generator_class = MeteredGenerator
    intercepted_binops = frozenset(growth.OPERATORS)
    meter = staticmethod(METER.get)

    def __init__(self, *, finalize: Callable[[Any], Any], **options: Any) -> None:
        def written(value: Any) -> Any:
            meter = METER.get()
            meter.write(len(value) if isinstance(value, str) else meter.weigh(value))
            return finalize(value)

        super().__init__(finalize=written, **options)
        self.filters |= {name: _metered(name, each) for name, each in self.filters.items()}
        self.filters["join"] = _by_attribute(self.filters["join"])
        self.globals |= {"range": _range, "lipsum": _lipsum}

    def admitted(self, parts: tuple[Any, ...]) -> tuple[Any, ...]:
        meter = METER.get()
        meter.admit(sum(map(meter.weigh, parts)))
        return parts

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if operator == "+" and isinstance(left, (int, float)):
            return left + right
        meter, size = METER.get(), growth.OPERATORS[operator](left, right)
        # What is repeated adds up. A sum does not, since a loop may build a list or a text piece by piece.
        (meter.write if operator == "*" and size > 0 else meter.admit)(size)
        return self.binop_table[operator](left, right)

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        meter, owner = METER.get(), getattr(function, "__self__", None)
        if isinstance(owner, str | bytes | int) and (size := growth.METHODS.get(function.__name__)):
            own = {name: value for name, value in kwargs.items() if not name.startswith("_")}  # not Jinja's
            args = _listed(args)
            meter.admit(_told(size, (owner, *args), own))
        result = super().call(context, function, *args, **kwargs)
        meter.admit(growth.length(result))
        return result

    def wrap_str_format(self, value: Any) -> Callable[..., str] | None:
        if not isinstance(value, MethodType | BuiltinMethodType) or not isinstance(
            text := value.__self__, str
        ):
            return None
        if value.__name__ not in ("format", "format_map"):
            return None

        def format(*args: Any, **named: Any) -> str:
            formatter = _Escaper(self, escape=text.escape) if isinstance(text, Markup) else _Formatter(self)
            if value.__name__ == "format_map":
                (named,), args = args, ()
            filled = formatter.vformat(text, args, named)
            return Markup(filled) if isinstance(text, Markup) else filled

        return format


class _Formatter(SandboxedFormatter):
    _size = 0

    def convert_field(self, value: Any, conversion: str | None) -> Any:
        self._size += METER.get().weigh(value)
        return super().convert_field(value, conversion)

    def format_field(self, value: Any, format_spec: str) -> Any:
        self._size += sum(map(int, _WIDTH.findall(format_spec)))
        METER.get().admit(self._size)
        return super().format_field(value, format_spec)


class _Escaper(_Formatter, EscapeFormatter):
    pass


def _metered(name: str, apply: Callable[..., Any]) -> Callable[..., Any]:
    if name in _UNMETERED:
        return apply
    size, makes_text = growth.FILTERS.get(name), name not in _ABOUT_ITEMS
    first = int(hasattr(apply, "jinja_pass_arg"))  # before the value, Jinja passes some filters its context

    @wraps(apply)
    def metered(*args: Any, **kwargs: Any) -> Any:
        meter = METER.get()
        if makes_text and not isinstance(args[first], str):
            meter.weigh(args[first])
        if size:
            args = _listed(args)
            meter.admit(_told(size, args[first:], kwargs))
        result = apply(*args, **kwargs)
        meter.admit(len(result) if isinstance(result, str) else 0)
        return result

    return metered


def _by_attribute(join: Callable[..., str]) -> Callable[..., str]:
    """Take the attribute first, so that just what is joined is weighed."""

    @wraps(join)
    def joined(
        context: nodes.EvalContext, items: Any, d: str = "", attribute: str | int | None = None
    ) -> str:
        if attribute is not None:
            items = map(make_attrgetter(context.environment, attribute), items)
        return join(context, items, d)

    return joined


def _listed(args: tuple[Any, ...]) -> tuple[Any, ...]:
    """An iterator could be measured only by using it up."""
    return tuple([list(each) if isinstance(each, Iterator) else each for each in args])


def _told(size: Callable[..., int], args: tuple[Any, ...], kwargs: dict[str, Any]) -> int:
    try:
        return size(*args, **kwargs)
    except TypeError:  # wrong arguments, of which the function itself gives the better account
        return 0


def _range(*args: int) -> range:
    numbers = range(*args)
    METER.get().admit(ITEM * len(numbers[: 10**9]))
    return numbers


def _lipsum(n: int = 5, html: bool = True, min: int = 20, max: int = 100) -> str:
    METER.get().admit(n * max * 100)  # its words are slow to make
    return generate_lorem_ipsum(n, html, min, max)
