"""Faked writes: which tools stay faked, and whether a case's verdict rests on what a fake returned."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from mcprun.agent.state import CaseState
from mcprun.checks.calls import is_named, is_of, unmet
from mcprun.events import CheckReport, ToolResult
from mcprun.job.spec.expect import Expect, ExpectedCall
from mcprun.tools.catalog import Tool

Writes = Mapping[str, str]  # a tool's label → when a call of it is a write

_CALL_CHECKS = {"calls", "in_order", "never", "max_calls"}  # the checks that read no result
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_WRITE_WORDS = re.compile(
    r"\b(add \w+|\w+ add|append|approve|archive|assign|buy|cancel|charge|checkout|close|commit|create|delete|"
    r"deploy|destroy|drop|edit|insert|kill|merge|modify|move|pay|place|post|publish|purge|push|put|refund|"
    r"remove|rename|reset|restart|revoke|save|send|set|stop|submit|transfer|update|upload|upsert|write)\b"
)
_READ_WORDS = re.compile(
    r"\b(count|describe|details|diff|fetch|find|get|history|info|list|lookup|policy|preview|read|search|"
    r"show|status|view)\b"
)


def when_a_write(read_conditions: Iterable[str]) -> str:
    conditions = " and ".join(sorted(read_conditions))
    return f"unless {conditions}" if conditions else "always"


def writes_among(tools: Iterable[Tool]) -> dict[str, str]:
    writes = (tool for tool in tools if not tool.read_only)
    return {tool.label: when_a_write(one.written for one in tool.read_if) for tool in writes}


def no_longer_writes(known: Writes, listed: Iterable[str], tools: Collection[Tool]) -> dict[str, str]:
    """The known writes of which some call could now be sent as a read.

    `listed` has the labels of all the tools that the baseline had. A server may have been renamed. So may
    a tool, so once a write has gone, any new tool may be that write.
    """
    now, servers = writes_among(tools), {tool.server for tool in tools}

    def today(label: str) -> set[str]:
        server, _, name = label.partition(".")
        return {label} if server in servers else {f"{other}.{name}" for other in servers}

    labels = {tool.label for tool in tools}
    before = {new: when for label, when in known.items() for new in today(label) & labels}
    before |= {label: known[label] for label in labels & known.keys()}
    if gone := {when for label, when in known.items() if labels.isdisjoint(today(label))}:
        added = labels.difference(before, *map(today, listed))
        before |= {label: "always" for label in added if now.get(label) not in gone}
    return {label: when for label, when in before.items() if now.get(label) not in (when, "always")}


def named_like_writes(tools: Iterable[Tool]) -> dict[str, str]:
    """The read-only tools whose names say that they write, for a baseline that does not record its writes."""
    names = {tool.label: " ".join(_WORD.findall(tool.name)).lower() for tool in tools if tool.read_only}
    suspects = (label for label, words in names.items() if _WRITE_WORDS.search(words))
    return {label: "always" for label in suspects if not _READ_WORDS.search(names[label])}


def made_up(state: CaseState) -> list[ToolResult]:
    """The results of the faked writes for which the job gives no `stand_in`."""
    return [one for one in state.results if one.faked and one.call.write and not one.stand_in]


def rests_on_fake(state: CaseState, expect: Expect | None, *, upstream: bool) -> bool:
    """Whether a case might have ended otherwise, had the writes been real.

    `upstream` is whether a task that it needs had a made-up result. Only a verdict on the model's choice of
    calls stands, and only if no fake can have misled the model.
    """
    fakes, results = made_up(state), state.results
    if not (fakes or upstream):
        return False
    if state.ended and state.ended.status == "ok":
        reports = (event for event in state.events if isinstance(event, CheckReport))
        checks = {check.name for report in reports for check in report.checks}
        return not checks or not checks <= _CALL_CHECKS
    if expect is None:
        return True
    if any(is_named(result.call, name) for result in results for name in filter(None, expect.never)):
        return False
    if any(wanted.is_no_call for wanted in expect.calls) and results:
        return False
    later = results if upstream else results[results.index(fakes[0]) :]
    if any(result.outcome == "error" and not result.faked for result in later):
        return True  # such as a read of the file that was never written
    return not _chose_wrongly(expect, results, fakes)


def _chose_wrongly(expect: Expect, results: Sequence[ToolResult], fakes: Sequence[ToolResult]) -> bool:
    """Whether an expected call is missing, or one is too many, for a reason that is not a fake's result."""
    first = results.index(fakes[0]) if fakes else 0
    if fakes and expect.max_calls is not None and first >= expect.max_calls:
        return True
    # A fake cannot fail, so a call that is expected to is taken to be met by one.
    expected = [
        wanted.model_copy(update={"ok": True}) if any(is_of(fake.call, wanted) for fake in fakes) else wanted
        for wanted in expect.calls
        if not wanted.is_no_call
    ]
    missing = unmet(expected, results)
    if not (missing and fakes):
        return bool(missing) or (expect.in_order is True and _wrote_too_soon(expected, results, first))
    if not all(any(is_of(fake.call, wanted) for wanted in expected) for fake in fakes):
        return True
    # What was to follow a rightly chosen write may have needed its real result, such as an id.
    met = next((n for n, wanted in enumerate(expected) if not unmet([wanted], fakes[:1])), len(expected))
    return any(wanted in missing for wanted in expected[:met])


def _wrote_too_soon(expected: Sequence[ExpectedCall], results: Sequence[ToolResult], first: int) -> bool:
    met = next((n for n, wanted in enumerate(expected) if not unmet([wanted], results[first : first + 1])), 0)
    return bool(unmet(expected[:met], results[:first]))
