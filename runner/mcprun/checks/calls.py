"""Matching the calls that a task expects to the calls that were made."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from mcprun.events import ToolCall, ToolResult
from mcprun.job.spec.expect import ExpectedCall
from mcprun.parsing.matchers import differences
from mcprun.parsing.values import STRUCTURED_LABEL, from_json
from mcprun.tools.catalog import matches


def is_named(call: ToolCall, name: str) -> bool:
    return matches([name], call.name, call.tool or call.name, call.label)


def unmet(expected: Sequence[ExpectedCall], made: Sequence[ToolResult]) -> list[ExpectedCall]:
    """The expected calls that are left over when each call that was made meets at most one."""
    met_by: dict[int, ExpectedCall] = {}

    def assign(wanted: ExpectedCall, tried: set[int]) -> bool:
        for number, result in enumerate(made):
            if number not in tried and _meets(result, wanted):
                tried.add(number)
                if number not in met_by or assign(met_by[number], tried):
                    met_by[number] = wanted
                    return True
        return False

    return [wanted for wanted in expected if not assign(wanted, set())]


def in_order(expected: Sequence[ExpectedCall], made: Sequence[ToolResult]) -> bool:
    remaining = iter(made)
    return all(any(_meets(result, wanted) for result in remaining) for wanted in expected)


def is_expected_failure(result: ToolResult, expected: Sequence[ExpectedCall]) -> bool:
    return any(not wanted.ok and _meets(result, wanted) for wanted in expected)


def nearest_miss(wanted: ExpectedCall, made: Sequence[ToolResult]) -> list[str]:
    """How the arguments differed in the closest call of the expected tool, if there was one."""
    found = (list(_differences(one.call, wanted)) for one in made if is_of(one.call, wanted))
    return min(filter(None, found), key=len, default=[])


def _meets(result: ToolResult, wanted: ExpectedCall) -> bool:
    call = result.call
    return wanted.ok != result.failed and is_of(call, wanted) and not any(_differences(call, wanted))


def is_of(call: ToolCall, wanted: ExpectedCall) -> bool:
    return any(is_named(call, name) for name in wanted.names)


def _differences(call: ToolCall, wanted: ExpectedCall) -> Iterator[str]:
    return differences(wanted.args, call.args or {}, exact=wanted.exact)


def calls_for_script(earlier: Iterable[ToolResult]) -> list[dict[str, Any]]:
    """What a scripted call sees as `calls`. One that was never sent keeps its place."""
    calls = (next(iter(calls_for_templates([one])), {"ok": False, "result": one.text}) for one in earlier)
    return [{"data": one["result"]} | one for one in calls]


def calls_for_templates(results: Iterable[ToolResult]) -> list[dict[str, Any]]:
    """The calls that were sent or chosen. `data` is a result's JSON or its structured content."""
    calls = []
    for result in results:
        if result.sent or result.outcome == "chosen":
            call, text = result.call, result.display_text if result.cut_from else result.text
            facts: dict[str, Any] = {"server": call.server, "tool": call.tool, "args": call.args}
            facts |= {"ok": not result.failed, "result": text}
            with suppress(ValueError, RecursionError):
                facts["data"] = read_data(result.data or text)
            calls.append(facts)
    return calls


def read_data(text: str) -> Any:
    """A result's JSON. Raises `ValueError` or `RecursionError`."""
    return from_json(text.partition(f"\n{STRUCTURED_LABEL}")[0])
