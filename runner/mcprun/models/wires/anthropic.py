"""Anthropic's Messages format. Thinking is signed over all that precedes it, so the history only grows."""

import json
from collections.abc import AsyncIterable, Sequence
from itertools import groupby
from operator import itemgetter

from mcprun.errors import RetryableModelError
from mcprun.events import ModelReply, RawToolCall
from mcprun.job.prices import Tokens
from mcprun.models.conversation import Media, Message, TextMessage, ToolMessage
from mcprun.models.wires import wire
from mcprun.models.wires.wire import Json, OnChunk, ParsedReply, ToolCallReader, count

PATH = "/messages"
HEADERS = {"anthropic-version": "2026-10-21"}
DEFAULTS: Json = {"max_tokens": 32_000}  # it is required, and thinking counts against it
STREAMED: Json = {"stream": True}
NO_CALLS: Json = {"tool_choice": {"type": "none"}}

_FAULTS = {
    "max_tokens": wire.CUT_OFF,
    "model_context_window_exceeded": wire.CUT_OFF,
    "refusal": wire.REFUSED,
    "schema_enforcement_failed": "the model could not keep its reply to the schema",
    "pause_turn": "the provider paused the reply to run tools of its own; remove those from params",
}
_GROWING = ("text", "thinking", "signature", "partial_json")


def placed(params: Json) -> Json:
    return params


def tool(name: str, description: str, schema: Json) -> Json:
    return {"name": name, "description": description, "input_schema": schema}


def history(system: str, steps: Sequence[Message]) -> Json:
    # The results of one reply must share one message.
    messages = [
        {"role": role, "content": [block for message in alike for block in message["content"]]}
        for role, alike in groupby(map(_message, steps), itemgetter("role"))
    ]
    return {"messages": messages} | ({"system": system} if system else {})


def _message(step: Message) -> Json:
    match step:
        case TextMessage():
            return {"role": step.role, "content": _blocks(step)}
        case ModelReply():
            return step.message
        case ToolMessage():
            result = {"tool_use_id": step.id, "content": _blocks(step), "is_error": step.failed}
            return {"role": "user", "content": [{"type": "tool_result", **result}]}


def _blocks(step: TextMessage | ToolMessage) -> list[Json]:
    return [*map(_block, step.media), {"type": "text", "text": step.text}]


def _block(media: Media) -> Json:
    source = {"type": "base64", "media_type": media.mime_type, "data": media.base64}
    return {"type": "image" if media.is_image else "document", "source": source}


async def join(events: AsyncIterable[Json], show: OnChunk) -> Json:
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


def _extend(block: Json, delta: Json) -> None:
    for key in _GROWING:
        if key in delta:
            block[key] = block.get(key) or ""
            wire.grow(block, key, delta[key])


def read(reply: Json, asks: ToolCallReader) -> ParsedReply:
    # A blank text block would be refused when it is sent back.
    blocks = [block for block in reply["content"] if block["type"] != "text" or block["text"].strip()]
    calls = tuple(_ask(block, asks) for block in blocks if block["type"] == "tool_use")
    stop = reply.get("stop_reason") or ""
    if stop == "tool_use" and not calls:
        raise RetryableModelError(wire.NO_CALLS_CAME)
    fault, why = _FAULTS.get(stop), (reply.get("stop_details") or {}).get("explanation")
    usage = reply.get("usage") or {}
    hits, writes = count(usage, "cache_read_input_tokens"), count(usage, "cache_creation_input_tokens")
    return ParsedReply(
        text="".join(block["text"] for block in reply["content"] if block["type"] == "text"),
        reasoning="\n\n".join(filter(None, (block.get("thinking") for block in blocks))),
        asks=calls,
        fault=f"{fault}: {why}" if fault and why else fault,
        tokens=Tokens(
            input=count(usage, "input_tokens") + hits + writes,
            cache_read=hits,
            cache_write=writes,
            output=count(usage, "output_tokens"),
            billed=wire.billed(usage),
        ),
        message={"role": "assistant", "content": blocks},
    )


def _ask(block: Json, asks: ToolCallReader) -> RawToolCall:
    ask = asks.read(block.get("id"), block.get("name"), block.get("input"))
    block["id"], block["input"] = ask.id, json.loads(wire.replayable(ask))
    return ask
