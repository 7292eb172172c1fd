"""A case's events in words. The report, `show` and `--verbose` all tell them this way."""

import json
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, assert_never

from mcprun import events
from mcprun.events import Event, ToolCall
from mcprun.views.summary import format_cost, format_seconds, local_time

BLOCK_TITLES = {"approval": "Needs approval", "unknown": "Outcome unknown", "earlier": "Left by another run"}
_DECISIONS = {"yes": "Allowed", "no": "Refused", "happened": "Found done", "not_happened": "Found not done"}


class TraceStep(NamedTuple):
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
                doubt = (
                    f"brings figures with no source: {', '.join(event.unsourced)}" if event.unsourced else ""
                )
                title = (
                    "Correction"
                    if event.correction
                    else "Prompt"
                    if event.role == "user"
                    else "Scripted reply"
                )
                yield TraceStep("prompt", title, doubt, _with_files(event.text, event.files))
            case events.ModelReply():
                yield from _reply(event)
            case events.Retry():
                yield TraceStep(
                    "note", "Retry", f"{event.what}, after {event.wait:g}s", event.reason, bad=True
                )
            case events.Fallback():
                yield TraceStep("note", "Fallback", f"to {event.model}", event.reason, bad=True)
            case events.JudgeReply():
                yield TraceStep(
                    "model",
                    "Judge",
                    f"{event.rubric} · {format_seconds(event.seconds)} · {_usage(event.usage)}",
                    event.text,
                )
            case events.WriteDecision():
                title = f"{_DECISIONS[event.answer]} by {event.by}"
                yield TraceStep("note", title, f"{call_text(event.call)} · {local_time(event.at)}")
            case events.WriteIntent():
                yield TraceStep("note", "About to write", call_text(event.call))
            case events.WriteBlocked():
                yield TraceStep(
                    "note", BLOCK_TITLES[event.why], call_text(event.call), event.reason, bad=True
                )
            case events.ToolResult():
                notes = [
                    call_text(event.call),
                    format_seconds(event.seconds) if event.sent and not event.faked else "not sent",
                ]
                title = "Result" if event.outcome == "ok" else f"Result: {event.outcome.replace('_', ' ')}"
                yield TraceStep(
                    "tool",
                    "Stand-in result" if event.faked else title,
                    " · ".join(notes),
                    _with_files(event.display_text, event.files),
                    bad=event.outcome != "ok",
                )
            case events.CheckReport():
                for check in event.checks:
                    title = f"{'Held' if check.passed else 'Did not hold'}: {check.name}"
                    yield TraceStep("check", title, check.detail, bad=not check.passed)
            case events.ResultReused():
                yield TraceStep("note", "Carried over", f"from run {event.run}", event.answer)
            case events.CaseDispatched():
                yield TraceStep("note", "Handed to a worker", event.to)
            case events.CaseResumed():
                yield TraceStep("note", "Resumed")
            case events.CaseEnded():
                bad = event.status not in ("ok", "skipped")
                yield TraceStep("end", f"End: {event.status}", event.reason or "", bad=bad)
            case _:
                assert_never(event)


def _reply(reply: events.ModelReply) -> Iterator[TraceStep]:
    if reply.reasoning:
        yield TraceStep("reasoning", "Reasoning", body=reply.reasoning)
    notes = [format_seconds(reply.seconds), _usage(reply.usage)]
    notes += filter(None, [reply.fault, "blank" if reply.blank else None])
    lines = [reply.text.strip(), *(f"→ {ask.name} {ask.arguments}" for ask in reply.asks)]
    yield TraceStep(
        "model", "Model", " · ".join(notes), "\n".join(filter(None, lines)), bool(reply.fault) or reply.blank
    )


def _usage(usage: events.Usage) -> str:
    cost = f", {format_cost(usage.cost)}" if usage.cost else ""
    return f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out{cost}"


def _with_files(text: str, files: Iterable[events.StoredFile]) -> str:
    return "\n".join([text, *(f"[{file.mime_type}, {file.size:,} bytes: {file.path}]" for file in files)])


def call_text(call: ToolCall) -> str:
    offered_as = f" (as {call.name})" if call.tool not in (None, call.name) else ""
    args = "" if call.args is None else " " + json.dumps(call.args, ensure_ascii=False)
    return call.label + offered_as + args
