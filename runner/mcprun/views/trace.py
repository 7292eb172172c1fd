"""A case's events in words. The report, `show` and `--verbose` all tell them this way."""

import json
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, assert_never

from mcprun import events
from mcprun.events import Call, Event
from mcprun.views.summary import dollars, local_time, span

HOLDS = {"approval": "Needs approval", "unknown": "Outcome unknown", "earlier": "Left by another run"}
_DECISIONS = {"yes": "Allowed", "no": "Refused", "happened": "Found done", "not_happened": "Found not done"}


class Step(NamedTuple):
    kind: Literal["start", "prompt", "reasoning", "model", "tool", "note", "check", "end"]
    title: str
    note: str = ""
    body: str = ""
    bad: bool = False


def steps(trace: Iterable[Event]) -> Iterator[Step]:
    for event in trace:
        match event:
            case events.Started():
                yield Step("start", "Start", event.model)
            case events.Prompted():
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
                yield Step("prompt", title, doubt, _with_files(event.text, event.files))
            case events.Replied():
                yield from _reply(event)
            case events.Retried():
                yield Step("note", "Retry", f"{event.what}, after {event.wait:g}s", event.reason, bad=True)
            case events.FellBack():
                yield Step("note", "Fallback", f"to {event.model}", event.reason, bad=True)
            case events.Judged():
                yield Step(
                    "model",
                    "Judge",
                    f"{event.rubric} · {span(event.seconds)} · {_usage(event.usage)}",
                    event.text,
                )
            case events.Decided():
                title = f"{_DECISIONS[event.answer]} by {event.by}"
                yield Step("note", title, f"{call_text(event.call)} · {local_time(event.at)}")
            case events.Intended():
                yield Step("note", "About to write", call_text(event.call))
            case events.Held():
                yield Step("note", HOLDS[event.why], call_text(event.call), event.reason, bad=True)
            case events.Returned():
                notes = [
                    call_text(event.call),
                    span(event.seconds) if event.sent and not event.faked else "not sent",
                ]
                title = "Result" if event.outcome == "ok" else f"Result: {event.outcome.replace('_', ' ')}"
                yield Step(
                    "tool",
                    "Stand-in result" if event.faked else title,
                    " · ".join(notes),
                    _with_files(event.shown, event.files),
                    bad=event.outcome != "ok",
                )
            case events.Checked():
                for check in event.checks:
                    title = f"{'Held' if check.held else 'Did not hold'}: {check.name}"
                    yield Step("check", title, check.detail, bad=not check.held)
            case events.Carried():
                yield Step("note", "Carried over", f"from run {event.run}", event.answer)
            case events.Handed():
                yield Step("note", "Handed to a worker", event.to)
            case events.Resumed():
                yield Step("note", "Resumed")
            case events.Ended():
                bad = event.status not in ("ok", "skipped")
                yield Step("end", f"End: {event.status}", event.reason or "", bad=bad)
            case _:
                assert_never(event)


def _reply(reply: events.Replied) -> Iterator[Step]:
    if reply.reasoning:
        yield Step("reasoning", "Reasoning", body=reply.reasoning)
    notes = [span(reply.seconds), _usage(reply.usage)]
    notes += filter(None, [reply.fault, "blank" if reply.blank else None])
    lines = [reply.text.strip(), *(f"→ {ask.name} {ask.arguments}" for ask in reply.asks)]
    yield Step(
        "model", "Model", " · ".join(notes), "\n".join(filter(None, lines)), bool(reply.fault) or reply.blank
    )


def _usage(usage: events.Usage) -> str:
    cost = f", {dollars(usage.cost)}" if usage.cost else ""
    return f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out{cost}"


def _with_files(text: str, files: Iterable[events.File]) -> str:
    return "\n".join([text, *(f"[{file.mime_type}, {file.size:,} bytes: {file.path}]" for file in files)])


def call_text(call: Call) -> str:
    offered_as = f" (as {call.name})" if call.tool not in (None, call.name) else ""
    args = "" if call.args is None else " " + json.dumps(call.args, ensure_ascii=False)
    return call.label + offered_as + args
