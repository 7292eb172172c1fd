"""OpenAI's Chat Completions format, which most providers and local servers speak."""

from collections.abc import AsyncIterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from mcprun.errors import ProviderError, RetryableModelError
from mcprun.events import ModelReply, RawToolCall
from mcprun.job.prices import Tokens
from mcprun.models.conversation import Media, Message, TextMessage, ToolMessage
from mcprun.models.wires import wire
from mcprun.models.wires.wire import Json, OnChunk, ParsedReply, ToolCallReader, count

PATH = "/chat/completions"
HEADERS: dict[str, str] = {}
DEFAULTS: Json = {}
STREAMED: Json = {"stream": True, "stream_options": {"include_usage": True}}
NO_CALLS: Json = {"tool_choice": "none"}

_FAULTS = {
    **dict.fromkeys(("length", "model_length", "max_tokens"), wire.CUT_OFF),
    # Gemini passes on its own words for this.
    **dict.fromkeys(
        ("content_filter", "safety", "recitation", "blocklist", "prohibited_content", "spii"), wire.FILTERED
    ),
}
_BROKEN_OFF = ("error", "abort", "aborted", "insufficient_system_resource")
# These come in pieces. Any other text in a stream is whole, and may be repeated.
_GROWING = {"content", "refusal", "reasoning", "reasoning_content", "arguments", "text", "summary", "data"}


def placed(params: Json) -> Json:
    return params


def tool(name: str, description: str, schema: Json) -> Json:
    return {"type": "function", "function": {"name": name, "description": description, "parameters": schema}}


def history(system: str, steps: Sequence[Message]) -> Json:
    return {"messages": [*([{"role": "system", "content": system}] if system else []), *_messages(steps)]}


def _messages(steps: Sequence[Message]) -> Iterator[Json]:
    for _, alike in groupby(steps, type):
        returned: list[Media] = []
        for step in alike:
            match step:
                case TextMessage():
                    yield _said(step)
                case ModelReply():
                    yield step.message
                case ToolMessage():
                    yield {"role": "tool", "tool_call_id": step.id, "content": step.flagged}
                    returned += step.media
        if returned:  # a tool message takes only text, and nothing may come between two of them
            yield _said(TextMessage("user", "These are the files that the tools returned.", tuple(returned)))


def _said(said: TextMessage) -> Json:
    parts = [*map(_part, said.media), {"type": "text", "text": said.text}]
    return {"role": said.role, "content": parts if said.media else said.text}


def _part(media: Media) -> Json:
    if media.is_image:
        return {"type": "image_url", "image_url": {"url": media.url}}
    return {"type": "file", "file": {"filename": media.name, "file_data": media.url}}


async def join(events: AsyncIterable[Json], show: OnChunk) -> Json:
    message: Json = {}
    finish = usage = None
    async for chunk in events:
        usage = chunk.get("usage") or usage
        for choice in chunk.get("choices") or ():
            if choice.get("error"):
                raise ProviderError(200, choice["error"])
            if not choice.get("index"):
                finish = choice.get("finish_reason") or finish
                show(_add_delta(message, choice.get("delta") or {}))
    if not finish:
        raise RetryableModelError(wire.ENDED_EARLY)
    for call in message.get("tool_calls", ()):
        call.pop("index", None)
    return {"choices": [{"message": message, "finish_reason": finish}], "usage": usage}


def _add_delta(message: Json, delta: Json) -> str:
    """Returns the answer's new text."""
    for piece in delta.pop("tool_calls", None) or ():
        if not any(_repeats(piece, call) for call in message.setdefault("tool_calls", [])):
            _extend(_call_for(piece, message["tool_calls"]), piece)
    for piece in delta.pop("reasoning_details", None) or ():
        _extend(_detail_for(piece, message.setdefault("reasoning_details", [])), piece)
    text = _text(delta.get("content"))
    _extend(message, delta | {"content": text or None})
    return text


def _repeats(piece: Json, call: Json) -> bool:
    """Some gateways send a whole call again in their last chunk."""
    return bool(piece.get("id")) and all(
        piece.get(key) == call.get(key) for key in ("id", "index", "function")
    )


def _call_for(piece: Json, calls: list[Json]) -> Json:
    """The call that a piece goes on with. Some providers give every call one index, or one id, or none."""
    call = next((call for call in reversed(calls) if piece.get("index") in (None, call.get("index"))), None)
    if call is not None and not _ids_differ(call, piece):
        begins = (piece.get("function") or {}).get("name") and piece["function"].get("arguments")
        if not (begins and wire.is_object(call["function"].get("arguments") or "")):
            return call
    calls.append({"type": "function", "function": {}})
    wire.limit_calls(len(calls))
    return calls[-1]


def _detail_for(piece: Json, details: list[Json]) -> Json:
    last = details[-1] if details else None
    if not last or _ids_differ(last, piece) or any(last.get(k) != piece.get(k) for k in ("type", "index")):
        details.append({})
    return details[-1]


def _ids_differ(whole: Json, piece: Json) -> bool:
    return bool(whole.get("id") and piece.get("id") and whole["id"] != piece["id"])


def _extend(whole: Json, piece: Json) -> None:
    for key, value in piece.items():
        held = whole.get(key)
        if held is None:
            whole[key] = value
        elif isinstance(held, dict) and isinstance(value, dict):
            _extend(held, value)
        elif value and (key in _GROWING or isinstance(held, list)):
            del held
            wire.grow(whole, key, value)
        elif value:
            whole[key] = value


def read(reply: Json, asks: ToolCallReader) -> ParsedReply:
    choice = reply["choices"][0]
    finish = str(choice.get("finish_reason")).lower().partition(":")[0]
    if choice.get("error") or finish in _BROKEN_OFF:
        raise ProviderError(200, choice.get("error") or f"the reply broke off with {finish}")
    message = {"role": "assistant", **choice["message"]}
    if finish == "tool_calls" and not message.get("tool_calls"):
        raise RetryableModelError(wire.NO_CALLS_CAME)
    refusal = message.get("refusal")
    return ParsedReply(
        text=_text(message.get("content")),
        reasoning=_text(message.get("reasoning_content") or message.get("reasoning")),
        asks=tuple(_ask(call, asks) for call in message.get("tool_calls") or ()),
        fault=f"{wire.REFUSED}: {refusal}" if refusal else _FAULTS.get(finish),
        tokens=_tokens(reply.get("usage") or {}),
        message=message,
    )


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type") == "text")
    return content if isinstance(content, str) else ""


def _ask(call: Json, asks: ToolCallReader) -> RawToolCall:
    function = call["function"]
    ask = asks.read(call.get("id"), function.get("name"), function.get("arguments"))
    call["id"], function["arguments"] = ask.id, wire.replayable(ask)
    return ask


def _tokens(usage: Json) -> Tokens:
    prompt = count(usage, "prompt_tokens")
    return Tokens(
        input=prompt,
        cache_read=count(usage, "prompt_tokens_details", "cached_tokens"),
        cache_write=count(usage, "prompt_tokens_details", "cache_write_tokens"),
        # Gemini counts its thinking only in the total.
        output=max(count(usage, "completion_tokens"), count(usage, "total_tokens") - prompt),
        billed=wire.billed(usage),
    )
