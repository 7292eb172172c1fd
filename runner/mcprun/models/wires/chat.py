"""OpenAI's Chat Completions format, which most providers and local servers speak."""

from collections.abc import AsyncIterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from mcprun.errors import ProviderError, RetryableModelError
from mcprun.events import ModelReply
from mcprun.job.prices import Tokens
from mcprun.models.conversation import Media, Message, TextMessage, ToolMessage
from mcprun.models.wires import wire
from mcprun.models.wires.wire import Json, OnChunk, ParsedReply, ToolCallReader, Wire, token_count

# Gemini passes on its own reasons for filtering a reply.
_FILTER_REASONS = ("content_filter", "safety", "recitation", "blocklist", "prohibited_content", "spii")
_LENGTH_REASONS = ("length", "model_length", "max_tokens")
_FAULTS = dict.fromkeys(_FILTER_REASONS, wire.FILTERED) | dict.fromkeys(_LENGTH_REASONS, wire.CUT_OFF)
_ABORT_REASONS = ("error", "abort", "aborted", "insufficient_system_resource")
# These come in pieces. Any other text in a stream is whole, and may be repeated.
_STREAMED = {"content", "refusal", "reasoning", "reasoning_content", "arguments", "text", "summary", "data"}


class ChatWire(Wire):
    """Builds and reads Chat Completions requests and replies."""

    PATH = "/chat/completions"
    STREAMED = {"stream": True, "stream_options": {"include_usage": True}}

    def history(self, system: str, conversation: Sequence[Message]) -> Json:
        first = [{"role": "system", "content": system}] if system else []
        return {"messages": [*first, *_messages(conversation)]}

    async def join(self, events: AsyncIterable[Json], show: OnChunk) -> Json:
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

    def read(self, reply: Json, reader: ToolCallReader) -> ParsedReply:
        choice = reply["choices"][0]
        finish = str(choice.get("finish_reason")).lower().partition(":")[0]
        if choice.get("error") or finish in _ABORT_REASONS:
            raise ProviderError(200, choice.get("error") or f"the reply broke off with {finish}")
        message = {"role": "assistant", **choice["message"]}
        if finish == "tool_calls" and not message.get("tool_calls"):
            raise RetryableModelError(wire.MISSING_CALLS)
        refusal = message.get("refusal")
        return ParsedReply(
            text=_text(message.get("content")),
            reasoning=_text(message.get("reasoning_content") or message.get("reasoning")),
            calls=tuple(reader.read(call, call["function"]) for call in message.get("tool_calls") or ()),
            fault=f"{wire.REFUSED}: {refusal}" if refusal else _FAULTS.get(finish),
            tokens=_tokens(reply.get("usage") or {}),
            message=message,
        )


def _messages(conversation: Sequence[Message]) -> Iterator[Json]:
    for _, group in groupby(conversation, type):
        returned: list[Media] = []
        for entry in group:
            match entry:
                case TextMessage():
                    yield _text_message(entry)
                case ModelReply():
                    yield entry.message
                case ToolMessage():
                    yield {"role": "tool", "tool_call_id": entry.id, "content": entry.text_or_error}
                    returned += entry.media
        if returned:  # a tool message takes only text, and nothing may come between two of them
            text = "These are the files that the tools returned."
            yield _text_message(TextMessage("user", text, tuple(returned)))


def _text_message(message: TextMessage) -> Json:
    parts = [*map(_part, message.media), {"type": "text", "text": message.text}]
    return {"role": message.role, "content": parts if message.media else message.text}


def _part(media: Media) -> Json:
    if media.is_image:
        return {"type": "image_url", "image_url": {"url": media.url}}
    return {"type": "file", "file": {"filename": media.name, "file_data": media.url}}


def _add_delta(message: Json, delta: Json) -> str:
    """Add a chunk to the message, and return the answer's new text."""
    for piece in delta.pop("tool_calls", None) or ():
        if not any(_repeats(piece, call) for call in message.setdefault("tool_calls", [])):
            _extend(_call_for(piece, message["tool_calls"]), piece)
    for piece in delta.pop("reasoning_details", None) or ():
        _extend(_detail_for(piece, message.setdefault("reasoning_details", [])), piece)
    text = _text(delta.get("content"))
    _extend(message, delta | {"content": text or None})
    return text


def _repeats(piece: Json, call: Json) -> bool:
    """Whether a piece is a whole call again, as some gateways send in their last chunk."""
    same = all(piece.get(key) == call.get(key) for key in ("id", "index", "function"))
    return same and bool(piece.get("id"))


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
        current = whole.get(key)
        if current is None:
            whole[key] = value
        elif isinstance(current, dict) and isinstance(value, dict):
            _extend(current, value)
        elif value and (key in _STREAMED or isinstance(current, list)):
            del current
            wire.append_to(whole, key, value)
        elif value:
            whole[key] = value


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type") == "text")
    return content if isinstance(content, str) else ""


def _tokens(usage: Json) -> Tokens:
    prompt = token_count(usage, "prompt_tokens")
    return Tokens(
        input=prompt,
        cache_read=token_count(usage, "prompt_tokens_details", "cached_tokens"),
        cache_write=token_count(usage, "prompt_tokens_details", "cache_write_tokens"),
        # Gemini counts its thinking only in the total.
        output=max(token_count(usage, "completion_tokens"), token_count(usage, "total_tokens") - prompt),
        billed=wire.billed_cost(usage),
    )
