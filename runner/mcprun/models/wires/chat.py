"""OpenAI's Chat Completions format, which most providers and local servers speak."""

import re
from collections.abc import AsyncIterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from mcprun.errors import ProviderError, RetryableModelError
from mcprun.events import ModelReply
from mcprun.job.prices import Tokens
from mcprun.models.conversation import Media, Message, TextMessage, ToolMessage
from mcprun.models.reasoning import HARMONY_STARTS, split_reasoning
from mcprun.models.wires import wire
from mcprun.models.wires.wire import Json, OnChunk, ParsedReply, ToolCallReader, Wire, token_count

# The names of the fields that providers need back, such as `reasoning_content` and `thought_signature`.
_REASONING_FIELD = re.compile("reasoning|thinking|thought|signature|encrypted")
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
        finish = usage = tier = None
        thinking, ended, sensitive = [], False, False
        async for chunk in events:
            ended |= chunk is wire.STREAM_END
            sensitive |= bool(chunk.get("output_sensitive"))
            usage = chunk.get("usage") or (chunk.get("x_groq") or {}).get("usage") or usage
            tier = chunk.get("service_tier") or tier
            for choice in chunk.get("choices") or ():
                if choice.get("error"):
                    raise ProviderError(200, choice["error"])
                if choice.get("index"):
                    continue
                usage = chunk.get("usage") or choice.get("usage") or usage  # Kimi's is in the choice
                # A gateway may close every stream with a "stop" of its own, after the real reason.
                if not finish or choice.get("finish_reason") not in (None, "", "stop"):
                    finish = choice.get("finish_reason")
                delta = choice.get("delta") or {}
                thinking.append(_thinking(delta.get("content")))
                show(_add_delta(message, delta))
        if not finish and not (ended and message):
            raise RetryableModelError(wire.ENDED_EARLY)
        if any(thinking):
            thought = {"type": "thinking", "thinking": _text_parts("".join(thinking))}
            message["content"] = [thought, *_text_parts(message["content"])]
        choices = [{"message": message, "finish_reason": finish}]
        return {"choices": choices, "usage": usage, "service_tier": tier, "output_sensitive": sensitive}

    def read(self, reply: Json, reader: ToolCallReader) -> ParsedReply:
        choice = reply["choices"][0]
        if choice.get("error"):
            raise ProviderError(200, choice["error"])
        message, finish = choice["message"], choice.get("finish_reason")
        calls = tuple(reader.read(call, call["function"]) for call in message.get("tool_calls") or ())
        fault = wire.finish_fault(finish, calls)
        if reply.get("output_sensitive"):  # MiniMax's filter
            fault = wire.FILTERED
        if refusal := message.get("refusal"):
            fault = f"{wire.REFUSED}: {refusal}"
        content = message.get("content")
        reasoning = _text(message.get("reasoning_content") or message.get("reasoning"))
        return ParsedReply(
            text=_text(content),
            reasoning=reasoning or _thinking(content),
            calls=calls,
            fault=fault,
            tokens=_tokens(reply),
            message=_as_input(message),
            has_finish_reason=bool(finish),
        )


def _as_input(message: Json) -> Json:
    """A reply's message with only what a request takes, since a strict gateway refuses anything else."""
    content = message.get("content")
    if isinstance(content, str) and content.startswith(HARMONY_STARTS):  # gpt-oss's template refuses these
        content = split_reasoning(content).answer
    sent = {"role": "assistant", "content": content, **_reasoning_fields(message)}
    if calls := message.get("tool_calls"):
        sent["tool_calls"] = [_call_as_input(call) for call in calls]
    return sent


def _call_as_input(call: Json) -> Json:
    function = {"name": call["function"].get("name") or "", "arguments": call["function"]["arguments"]}
    function |= _reasoning_fields(call["function"])
    return {**_reasoning_fields(call), "id": call["id"], "type": "function", "function": function}


def _reasoning_fields(fields: Json) -> Json:
    """The fields that hold reasoning or its signature, at any depth. DeepSeek needs even an empty text."""
    return {
        key: value
        for key, value in fields.items()
        if value not in (None, [], {})
        and (_REASONING_FIELD.search(key) or (isinstance(value, dict) and _reasoning_fields(value)))
    }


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


def _thinking(content: Any) -> str:
    """The reasoning among a content's parts, where Mistral puts it."""
    parts = content if isinstance(content, list) else ()
    return "".join(_text(part.get("thinking")) for part in parts)


def _text_parts(text: str | None) -> list[Json]:
    return [{"type": "text", "text": text}] if text else []


def _tokens(reply: Json) -> Tokens:
    usage = reply.get("usage") or {}
    prompt, details = token_count(usage, "prompt_tokens"), usage.get("prompt_tokens_details")
    return Tokens(
        input=prompt,
        cache_read=token_count(details, "cached_tokens"),
        cache_write=token_count(details, "cache_write_tokens")
        or token_count(details, "cache_creation_input_tokens"),  # Qwen's
        input_audio=token_count(details, "audio_tokens"),
        # Gemini counts its thinking only in the total.
        output=max(token_count(usage, "completion_tokens"), token_count(usage, "total_tokens") - prompt),
        reasoning=token_count(usage, "completion_tokens_details", "reasoning_tokens"),
        output_audio=token_count(usage, "completion_tokens_details", "audio_tokens"),
        service_tier=reply.get("service_tier"),
        billed=wire.billed_cost(usage),
    )
