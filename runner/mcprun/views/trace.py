"""A case's events as readable steps, for the report, `show` and `--verbose`."""

import json
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, assert_never

from mcprun import events
from mcprun.events import Event, ToolCall
from mcprun.views.summary import format_cost, format_seconds, local_time

BLOCK_TITLES = {
    "approval": "Needs approval",
    "unknown": "Outcome unknown",
    "earlier": "Left by another run",
    "changed": "Changed since it wrote",
}
_DECISIONS = {"yes": "Allowed", "no": "Declined", "happened": "Found done", "not_happened": "Found not done"}


class TraceStep(NamedTuple):
    """One event as a reader is shown it."""

    kind: Literal["start", "prompt", "reasoning", "model", "tool", "note", "check", "end"]
    title: str
    note: str = ""
    body: str = ""
    bad: bool = False


def trace_steps(trace: Iterable[Event]) -> Iterator[TraceStep]:
    for event in trace:
        match event:
            case events.CaseStarted():
                yield TraceStep("start", "Start", event.model)
            case events.Prompt():
                yield _prompt(event)
            case events.ModelReply():
                yield from _reply(event)
            case events.ScriptedCall(ask):
                yield TraceStep("note", "Scripted call", f"{ask.name} {ask.arguments}")
            case events.FollowUp():
                yield TraceStep("prompt", "Follow-up", body=event.text)
            case events.GaveUp():
                yield TraceStep("note", "Gave up", body=event.reason, bad=True)
            case events.ToolsChanged():
                changes = [*(f"+{name}" for name in event.added), *(f"−{name}" for name in event.removed)]
                yield TraceStep("note", "Tools changed", " ".join(changes))
            case events.Retry():
                note = f"{event.what}, after {event.wait:g}s"
                yield TraceStep("note", "Retry", note, event.reason, bad=True)
            case events.Fallback():
                yield TraceStep("note", "Fallback", f"to {event.model}", event.reason, bad=True)
            case events.BatchRequest():
                yield TraceStep("note", "Added to a batch", event.batch)
            case events.BatchFailure():
                yield TraceStep("note", "No reply in the batch", body=event.reason, bad=True)
            case events.JudgeReply():
                yield TraceStep("model", "Judge", f"{event.rubric} · {_spending(event)}", event.text)
            case events.ProbeReply():
                yield TraceStep("note", "Probe answered", _spending(event))
            case events.WriteDecision():
                title = f"{_DECISIONS[event.answer]} by {event.by}"
                note = f"{call_text(event.call)} · {local_time(event.at)}"
                yield TraceStep("note", title, note, event.note or "")
            case events.WriteIntent():
                yield TraceStep("note", "About to write", call_text(event.call))
            case events.WriteBlocked():
                title = BLOCK_TITLES[event.why]
                yield TraceStep("note", title, call_text(event.call), event.reason, bad=True)
            case events.ToolResult():
                title = "Result" if event.outcome == "ok" else f"Result: {event.outcome.replace('_', ' ')}"
                title = "Fake result" if event.faked else title
                note = f"{call_text(event.call)} · {call_duration(event)}"
                body = _with_files(event.display_text, event.files)
                yield TraceStep("tool", title, note, body, bad=event.failed)
            case events.ResultRead():
                yield TraceStep("tool", "Read", call_text(event.call), event.text, bad=event.over_limit)
            case events.ResultsStubbed():
                yield _stubbed(event)
            case events.CheckReport():
                for check in event.checks:
                    title = f"{'Passed' if check.passed else 'Failed'}: {check.name}"
                    yield TraceStep("check", title, check.detail, bad=not check.passed)
            case events.ResultReused():
                yield TraceStep("note", "Carried over", f"from run {event.run}", event.answer)
            case events.CaseDispatched():
                yield TraceStep("note", "Handed to a worker", event.to)
            case events.CaseResumed():
                yield TraceStep("note", "Resumed")
            case events.CaseRetried():
                yield TraceStep("note", "Tried again", "from its last write, or else from the start")
            case events.CaseAdopted():
                changed = f", although its {' and '.join(event.changed)} changed" if event.changed else ""
                yield TraceStep("note", "Adopted", f"the steps above are from run {event.run}{changed}")
            case events.CaseRedone():
                yield TraceStep("note", "Redone", event.reason)
            case events.CaseEnded():
                bad = event.status not in ("ok", "skipped", "declined")
                yield TraceStep("end", f"End: {event.status}", event.reason or "", bad=bad)
            case _:
                assert_never(event)


def _prompt(prompt: events.Prompt) -> TraceStep:
    title = "Prompt" if prompt.role == "user" else "Scripted reply"
    note = f"brings figures with no source: {', '.join(prompt.unsourced)}" if prompt.unsourced else ""
    body = _with_files(prompt.text, prompt.files)
    return TraceStep("prompt", "Correction" if prompt.correction else title, note, body)


def _stubbed(event: events.ResultsStubbed) -> TraceStep:
    if kept := max(event.shown.values()):
        return TraceStep("note", "Result truncated", f"to its first {kept:,} characters", event.reason)
    return TraceStep("note", "Results stubbed", f"the oldest {len(event.shown)}", event.reason)


def _reply(reply: events.ModelReply) -> Iterator[TraceStep]:
    if reply.reasoning:
        yield TraceStep("reasoning", "Reasoning", body=reply.reasoning)
    note = " · ".join(filter(None, [_spending(reply), reply.fault, "blank" if reply.blank else None]))
    lines = [reply.text.strip(), *(f"→ {ask.name} {ask.arguments}" for ask in reply.asks)]
    yield TraceStep("model", "Model", note, "\n".join(filter(None, lines)), bool(reply.fault) or reply.blank)


def _spending(reply: events.ModelReply | events.JudgeReply | events.ProbeReply) -> str:
    usage = reply.usage
    tokens = f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out"
    cost = f", {format_cost(usage.cost)}" if usage.cost else ""
    return f"{format_seconds(reply.seconds)} · {tokens}{cost}"


def _with_files(text: str, files: Iterable[events.StoredFile]) -> str:
    return "\n".join([text, *(f"[{file.mime_type}, {file.size:,} bytes: {file.path}]" for file in files)])


def call_duration(result: events.ToolResult) -> str:
    return format_seconds(result.seconds) if result.sent and not result.faked else "not sent"


def call_text(call: ToolCall) -> str:
    offered_as = f" (as {call.name})" if call.tool and call.name not in (call.tool, call.label) else ""
    args = "" if call.args is None else " " + json.dumps(call.args, ensure_ascii=False)
    return call.label + offered_as + args
