"""Anthropic's Messages format. Thinking is signed over all that precedes it, so the history only grows."""

import json
from collections.abc import AsyncIterable, Sequence
from itertools import groupby
from operator import itemgetter

from mcprun.errors import RetryableModelError
from mcprun.events import ModelReply
from mcprun.job.prices import Tokens
from mcprun.models.conversation import Media, Message, TextMessage, ToolMessage
from mcprun.models.wires import wire
from mcprun.models.wires.wire import (
    Breakpoints,
    Json,
    OnChunk,
    ParsedReply,
    ToolCallReader,
    Wire,
    token_count,
)

_STREAMED_FIELDS = ("text", "thinking", "signature", "partial_json")


class AnthropicWire(Wire):
    """Builds and reads Messages requests and replies."""

    PATH = "/messages"
    HEADERS = {"anthropic-version": "2026-10-21"}
    DEFAULTS = {"max_tokens": 32_000}  # it is required, and thinking counts against it
    NO_CALLS = {"tool_choice": {"type": "none"}}

    def tool(self, name: str, description: str, schema: Json) -> Json:
        return {"name": name, "description": description, "input_schema": schema}

    def history(self, system: str, conversation: Sequence[Message]) -> Json:
        # The results of one reply must share one message.
        messages = [
            {"role": role, "content": [block for message in group for block in message["content"]]}
            for role, group in groupby(map(_message, conversation), itemgetter("role"))
        ]
        return {"messages": messages} | ({"system": system} if system else {})

    def mark(self, history: Json, breakpoints: Breakpoints) -> None:
        breakpoints.mark_messages(history["messages"], "text")
        if breakpoints.system_ends:
            history["system"] = breakpoints.system_blocks("text")

    async def join(self, events: AsyncIterable[Json], show: OnChunk) -> Json:
        reply: Json = {}
        usage: Json = {}
        blocks: dict[int, Json] = {}
        ended = False
        async for event in events:
            match event.get("type"):
                case "message_start":
                    usage |= event["message"].get("usage") or {}
                case "content_block_start":
                    blocks[event["index"]] = event["content_block"]
                    show(event["content_block"].get("text") or "")
                case "content_block_delta":
                    _extend(blocks[event["index"]], event["delta"])
                    show(event["delta"].get("text") or "")
                case "message_delta":
                    reply |= event["delta"]
                    usage |= {name: total for name, total in (event.get("usage") or {}).items() if total}
                case "message_stop":
                    ended = True
        if not ended or not reply.get("stop_reason"):
            raise RetryableModelError(wire.ENDED_EARLY)
        for block in blocks.values():
            if written := block.pop("partial_json", None):
                block["input"] = json.loads(written) if wire.is_object(written) else written
        return reply | {"content": [blocks[index] for index in sorted(blocks)], "usage": usage}

    def read(self, reply: Json, reader: ToolCallReader) -> ParsedReply:
        blocks = [wire.without_nulls(block) for block in reply["content"]]
        # A blank text block would be refused when it is sent back.
        blocks = [block for block in blocks if block["type"] != "text" or block["text"].strip()]
        uses = (block for block in blocks if block["type"] == "tool_use")
        calls = tuple(reader.read(use, use, args_key="input", as_object=True) for use in uses)
        fault = wire.finish_fault(reply.get("stop_reason"), calls)
        why = (reply.get("stop_details") or {}).get("explanation")
        return ParsedReply(
            text="".join(block["text"] for block in reply["content"] if block["type"] == "text"),
            reasoning="\n\n".join(filter(None, (block.get("thinking") for block in blocks))),
            calls=calls,
            fault=f"{fault}: {why}" if fault and why else fault,
            tokens=_tokens(reply.get("usage") or {}),
            message={"role": "assistant", "content": blocks},
            has_finish_reason=bool(reply.get("stop_reason")),
        )


def _tokens(usage: Json) -> Tokens:
    def total(*path: str) -> int:
        # A compaction is billed, but counted only among the iterations.
        return sum(token_count(part, *path) for part in usage.get("iterations") or [usage])

    hits, writes = total("cache_read_input_tokens"), total("cache_creation_input_tokens")
    return Tokens(
        input=total("input_tokens") + hits + writes,
        cache_read=hits,
        cache_write=writes,
        cache_write_1h=total("cache_creation", "ephemeral_1h_input_tokens"),
        output=total("output_tokens"),
        reasoning=token_count(usage, "output_tokens_details", "thinking_tokens"),
        web_searches=token_count(usage, "server_tool_use", "web_search_requests"),
        speed=usage.get("speed"),
        billed=wire.billed_cost(usage),
    )


def _message(entry: Message) -> Json:
    match entry:
        case TextMessage():
            return {"role": entry.role, "content": _blocks(entry)}
        case ModelReply():
            return entry.message
        case ToolMessage():
            result = {"tool_use_id": entry.id, "content": _blocks(entry), "is_error": entry.failed}
            return {"role": "user", "content": [{"type": "tool_result", **result}]}


def _blocks(entry: TextMessage | ToolMessage) -> list[Json]:
    return [*map(_block, entry.media), {"type": "text", "text": entry.text}]


def _block(media: Media) -> Json:
    source = {"type": "base64", "media_type": media.mime_type, "data": media.base64}
    return {"type": "image" if media.is_image else "document", "source": source}


def _extend(block: Json, delta: Json) -> None:
    for key in _STREAMED_FIELDS:
        if key in delta:
            block[key] = block.get(key) or ""
            wire.append_to(block, key, delta[key])
