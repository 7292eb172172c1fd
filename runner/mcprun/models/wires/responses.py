"""OpenAI's Responses format. The provider stores nothing, so each request holds the whole conversation."""

from collections.abc import AsyncIterable, Iterable, Sequence

from mcprun.errors import CaseError, ProviderError, RetryableModelError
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


class ResponsesWire(Wire):
    """Builds and reads Responses requests and replies."""

    PATH = "/responses"
    DEFAULTS = {"store": False, "include": ["reasoning.encrypted_content"]}

    def tool(self, name: str, description: str, schema: Json) -> Json:
        # Under strict, the default, the model fills every optional argument with a blank.
        fields = {"name": name, "description": description, "parameters": schema, "strict": False}
        return {"type": "function", **fields}

    def history(self, system: str, conversation: Sequence[Message]) -> Json:
        items: list[Json] = []
        for entry in conversation:
            match entry:
                case TextMessage():
                    content = _content(entry.text, entry.media)
                    items.append({"type": "message", "role": entry.role, "content": content})
                case ModelReply():
                    items += entry.message["output"]
                case ToolMessage():
                    output = _content(entry.text_or_error, entry.media)
                    items.append({"type": "function_call_output", "call_id": entry.id, "output": output})
        return {"input": items} | ({"instructions": system} if system else {})

    def mark(self, history: Json, breakpoints: Breakpoints) -> None:
        breakpoints.mark_messages(history["input"], "input_text")
        if breakpoints.system_ends:  # `instructions` cannot hold a mark
            del history["instructions"]
            content = breakpoints.system_blocks("input_text")
            history["input"].insert(0, {"type": "message", "role": "developer", "content": content})

    async def join(self, events: AsyncIterable[Json], show: OnChunk) -> Json:
        reply: Json | None = None
        items, commentary = [], False
        async for event in events:
            match event.get("type"):
                case "response.output_item.added":
                    commentary = _is_commentary(event["item"])
                case "response.output_item.done":
                    items.append(event["item"])
                case "response.output_text.delta" if not commentary:
                    show(event["delta"])
                case "response.completed" | "response.incomplete" | "response.failed" as ending:
                    reply = {"status": ending.removeprefix("response."), **event["response"]}
                case "error":
                    raise ProviderError(200, event)
        if reply is None:
            raise RetryableModelError(wire.ENDED_EARLY)
        if reply.get("error"):
            raise ProviderError(200, reply["error"])
        return reply | {"output": reply.get("output") or items}  # some gateways do not repeat the items

    def read(self, reply: Json, reader: ToolCallReader) -> ParsedReply:
        status = reply.get("status") or "completed"
        if status in ("queued", "in_progress"):  # a retry would only start another
            raise CaseError("the provider only queued the request; set `stream: true` for the model")
        if status not in ("completed", "complete", "incomplete"):
            raise ProviderError(200, f"the reply broke off with the status {status}")
        output = [_as_input(item) for item in reply["output"]]
        reasoning = [item for item in output if item["type"] == "reasoning" or _is_commentary(item)]
        parts = _parts(item for item in output if item["type"] == "message" and not _is_commentary(item))
        calls = (item for item in output if item["type"] == "function_call")
        return ParsedReply(
            text="".join(part["text"] for part in parts if part["type"] == "output_text"),
            reasoning="\n\n".join(filter(None, (part.get("text") for part in _parts(reasoning)))),
            calls=tuple(reader.read(call, call, id_key="call_id") for call in calls),
            fault=_fault(reply, parts),
            tokens=_tokens(reply),
            message={"output": output},
        )


def _tokens(reply: Json) -> Tokens:
    usage, items = reply.get("usage") or {}, reply["output"]
    # Of what the web tool does, only a search is billed: to open a page or look in it is free.
    web_actions = [item.get("action") or {} for item in items if item["type"] == "web_search_call"]
    return Tokens(
        input=token_count(usage, "input_tokens"),
        cache_read=token_count(usage, "input_tokens_details", "cached_tokens"),
        cache_write=token_count(usage, "input_tokens_details", "cache_write_tokens"),
        output=token_count(usage, "output_tokens"),
        reasoning=token_count(usage, "output_tokens_details", "reasoning_tokens"),
        web_searches=sum(action.get("type", "search") == "search" for action in web_actions),
        file_searches=sum(item["type"] == "file_search_call" for item in items),
        service_tier=reply.get("service_tier"),
        billed=wire.billed_cost(usage),
    )


def _content(text: str, media: Sequence[Media]) -> str | list[Json]:
    return [*map(_part, media), {"type": "input_text", "text": text}] if media else text


def _part(media: Media) -> Json:
    if media.is_image:
        return {"type": "input_image", "image_url": media.url, "detail": "auto"}
    return {"type": "input_file", "filename": media.name, "file_data": media.url}


def _as_input(item: Json) -> Json:
    """An item of a reply, without the fields that would be refused when it is sent back."""
    item = wire.without_nulls(item)
    if item["type"] == "reasoning":
        item.pop("status", None)
    if item["type"] == "message":
        item["content"] = [wire.without_nulls(part) for part in item.get("content", ())]
    return item


def _is_commentary(item: Json) -> bool:
    """Whether a message is a remark between tool calls, and no part of the answer."""
    return item.get("phase") == "commentary"


def _parts(items: Iterable[Json]) -> list[Json]:
    return [part for item in items for part in item.get("content") or item.get("summary") or ()]


def _fault(reply: Json, parts: list[Json]) -> str | None:
    if refusals := [part["refusal"] for part in parts if part["type"] == "refusal"]:
        return f"{wire.REFUSED}: {' '.join(refusals)}"
    reason = (reply.get("incomplete_details") or {}).get("reason")
    if reason or any(each.get("status") == "incomplete" for each in (reply, *reply["output"])):
        return wire.FILTERED if reason == "content_filter" else wire.CUT_OFF
    return None
