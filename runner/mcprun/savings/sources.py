"""The values from which a call's arguments may follow, each with the expression that gives it."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from mcprun.errors import JobError, SourceLocation
from mcprun.job.plan import Task
from mcprun.secrets import REDACTED
from mcprun.templating.template import DottedName, Scope, Template

MAX_DEPTH, MAX_KEYS, MAX_ITEMS = 5, 200, 3  # of a row or a result, in which a value is looked for
MISSING: Any = object()

_PERIOD = ("period", "period.start", "period.last_day", "period.end")
_TIMES = {
    "period": (*_PERIOD, *(form.replace("period", "period.previous") for form in _PERIOD[:3])),
    "now": ("now.date()", 'now.strftime("%Y-%m")'),
}
_TIME_PARTS = {"period": "period.start", "now": "now"}
_LABELLED_LINE = re.compile(r"^\W{0,4}(\w[^\n:：]{0,40}[:：][ \t]*)\S", re.MULTILINE)
_NOWHERE = SourceLocation(Path("optimize"))


@dataclass(frozen=True)
class Source:
    """An expression that a scripted call could use."""

    expression: str
    kind: Literal["time", "time_part", "prompt", "row", "result"]  # "prompt" is what the prompt reads
    name: str = ""  # of the column, variable or field
    origin: DottedName = ()  # the name in the prompt from which it comes

    @property
    def is_list_item(self) -> bool:
        return bool(re.search(r"\[\d+\]", self.expression.partition("]")[2]))


def evaluate(expression: str, scope: Scope) -> Any:
    """The value as a call's argument, or `MISSING`. A period or a date stands for its text."""
    try:
        value = _compiled(expression).value(scope)
    except JobError:
        return MISSING
    return value if isinstance(value, dict | list | int | float | None) else str(value)


@lru_cache(1024)
def _compiled(expression: str) -> Template:
    return Template.of_expression(expression, _NOWHERE)


def prompt_inputs(task: Task) -> list[DottedName]:
    """The names that the task's prompts read."""
    templates = [*task.prompt_templates(), *(attachment.name for attachment in task.attachments)]
    return sorted({name for template in templates for name in template.mentions})


def expression_of(name: DottedName) -> str:
    return name[0] + "".join(map(_lookup, name[1:]))


def calendar_numbers(task: Task, scope: Scope) -> set[str]:
    """The month, week and day of each date that the prompts can have led the model to."""
    roots = {name[0] for name in prompt_inputs(task)}
    dates = [scope["now"]] if "now" in roots else []
    if "period" in roots and (period := scope.get("period")):
        dates += [period.last_day, period.previous.last_day]
    return {str(number) for date in dates for number in (date.month, date.isocalendar().week, date.day)}


def sources_in(task: Task, scope: Scope) -> dict[Source, Any]:
    """Every source and its value in one case. What the model was told comes before what it looked up."""
    found: dict[str, tuple[Source, Any]] = {}
    for source, value in _sources(task, scope):
        if value is not MISSING and not (isinstance(value, str) and REDACTED in value):
            found.setdefault(source.expression, (source, value))
    return dict(found.values())


def _sources(task: Task, scope: Scope) -> Iterator[tuple[Source, Any]]:
    names = prompt_inputs(task)
    for root in (root for root in _TIMES if any(name[0] == root for name in names)):
        yield from ((Source(form, "time"), evaluate(form, scope)) for form in _TIMES[root])
        for part in "year", "month", "day":
            form = f"{_TIME_PARTS[root]}.{part}"
            yield Source(form, "time_part", part), evaluate(form, scope)
    for name in (name for name in names if name[0] in ("row", "vars", "tasks")):
        start = expression_of(name)
        for expression, field, value in _within(start, name[-1], evaluate(start, scope)):
            yield Source(expression, "prompt", field, name), value
    if task.spec.each:
        for expression, field, value in _within("row", "row", scope["row"]):
            yield Source(expression, "row", field), value
    for number, call in enumerate(scope["calls"]):
        for expression, field, value in _in_result(f"calls[{number}]", call, scope):
            yield Source(expression, "result", field), value


def _in_result(call: str, facts: dict[str, Any], scope: Scope) -> Iterator[tuple[str, str, Any]]:
    text = facts["result"]
    if facts["data"] != text:
        yield from _within(f"{call}.data", "", facts["data"])
        return
    yield f"{call}.result | trim", "", text.strip()
    if text.startswith(("[{", "{")):
        yield from _within(start := f"({call}.result | from_python)", "", evaluate(start, scope))
    for line in islice(_LABELLED_LINE.finditer(text), MAX_KEYS):
        label = json.dumps(line[1], ensure_ascii=False)
        expression = f"{call}.result.split({label})[1].splitlines()[0] | trim"
        yield expression, line[1].rstrip(":： \t"), evaluate(expression, scope)


def _within(expression: str, name: str, value: Any, depth: int = 0) -> Iterator[tuple[str, str, Any]]:
    """A value and all that is in it, each with its expression and the name of its field."""
    yield expression, name, value
    if depth < MAX_DEPTH and isinstance(value, dict):
        for key, item in islice(value.items(), MAX_KEYS):
            yield from _within(expression + _lookup(str(key)), str(key), item, depth + 1)
    elif depth < MAX_DEPTH and isinstance(value, list):
        for number, item in enumerate(value[:MAX_ITEMS]):
            yield from _within(f"{expression}[{number}]", name, item, depth + 1)


def _lookup(key: str) -> str:
    is_plain = key.isidentifier() and not key.startswith("_") and not hasattr(dict, key)
    return f".{key}" if is_plain else f"[{json.dumps(key, ensure_ascii=False)}]"
