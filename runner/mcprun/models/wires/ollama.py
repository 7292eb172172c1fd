"""Ollama's own format. Only here can it be told not to drop messages when its context is full."""

import json
from collections.abc import AsyncIterable, Sequence

from mcprun.errors import CaseError, RetryableModelError
from mcprun.events import ModelReply, RawToolCall
from mcprun.job.prices import Tokens
from mcprun.models.conversation import UNSUPPORTED_MEDIA_NOTE, Message, TextMessage, ToolMessage
from mcprun.models.wires import chat, wire
from mcprun.models.wires.wire import Json, OnChunk, ParsedReply, ToolCallReader, count

PATH = "/api/chat"
HEADERS: dict[str, str] = {}
DEFAULTS: Json = {"stream": False, "truncate": False, "shift": False}
STREAMED: Json = {"stream": True}
NO_CALLS: Json = {}  # it has no way to say so

_FIELDS = {"format", "think", "keep_alive", "truncate", "shift", "logprobs", "top_logprobs"}

tool = chat.tool


def placed(params: Json) -> Json:
    """It would ignore a setting outside `options`, and those that have the Chat format's names."""
    rest, fields = dict(params), Json()
    if "max_tokens" in rest:
        rest["num_predict"] = rest.pop("max_tokens")
    if isinstance(rest.get("stop"), str):
        rest["stop"] = [rest["stop"]]
    if effort := rest.pop("reasoning_effort", None):
        fields["think"] = effort != "none" and effort
    match rest.pop("response_format", None):
        case {"json_schema": {"schema": schema}}:
            fields["format"] = schema
        case {"type": "json_object"}:
            fields["format"] = "json"
    fields |= {name: rest.pop(name) for name in params if name in _FIELDS}
    options = rest.pop("options", {})
    return fields | {"options": rest | options if isinstance(options, dict) else options}


def history(system: str, steps: Sequence[Message]) -> Json:
    names = {ask.id: ask.name for step in steps if isinstance(step, ModelReply) for ask in step.asks}
    messages: list[Json] = [{"role": "system", "content": system}] if system else []
    for step in steps:
        match step:
            case TextMessage():
                if pdfs := _pdfs(step):
                    raise CaseError(f"Ollama cannot read a PDF; attach the text of {pdfs} in its place")
                messages.append({"role": step.role, "content": step.text, **_images(step)})
            case ModelReply():
                messages.append(step.message)
            case ToolMessage():
                of_call = {"tool_call_id": step.id, "tool_name": names[step.id]}
                text = step.flagged + (UNSUPPORTED_MEDIA_NOTE.format(pdfs) if (pdfs := _pdfs(step)) else "")
                messages.append({"role": "tool", "content": text, **of_call, **_images(step)})
    return {"messages": messages}


def _images(step: TextMessage | ToolMessage) -> Json:
    images = [media.base64 for media in step.media if media.is_image]
    return {"images": images} if images else {}


def _pdfs(step: TextMessage | ToolMessage) -> str:
    """Their names. The format has no place for them."""
    return ", ".join(media.name for media in step.media if not media.is_image)


async def join(events: AsyncIterable[Json], show: OnChunk) -> Json:
    parts, last = [], Json()
    async for last in events:
        parts.append(last["message"])
        show(last["message"].get("content") or "")
    message = {key: "".join(part.get(key) or "" for part in parts) for key in ("content", "thinking")}
    calls = [call for part in parts for call in part.get("tool_calls") or ()]
    return last | {"message": {**message, "tool_calls": calls}}


def read(reply: Json, asks: ToolCallReader) -> ParsedReply:
    message = {"role": "assistant", **reply["message"]}
    if not reply.get("done"):
        raise RetryableModelError(wire.ENDED_EARLY)
    return ParsedReply(
        text=message.get("content") or "",
        reasoning=message.get("thinking") or "",
        asks=tuple(_ask(call, asks) for call in message.get("tool_calls") or ()),
        fault=wire.CUT_OFF if reply.get("done_reason") == "length" else None,
        tokens=Tokens(input=count(reply, "prompt_eval_count"), output=count(reply, "eval_count")),
        message=message,
    )


def _ask(call: Json, asks: ToolCallReader) -> RawToolCall:
    function = call["function"]
    ask = asks.read(call.get("id"), function.get("name"), function.get("arguments"))
    call["id"], function["arguments"] = ask.id, json.loads(wire.replayable(ask))
    return ask
