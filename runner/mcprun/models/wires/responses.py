"""OpenAI's Responses format. The provider stores nothing, so each request holds the whole conversation."""

from collections.abc import AsyncIterable, Iterable, Sequence

from mcprun.errors import ProviderError, RetryableModelError
from mcprun.events import ModelReply, RawToolCall
from mcprun.job.prices import Tokens
from mcprun.models.conversation import Media, Message, TextMessage, ToolMessage
from mcprun.models.wires import wire
from mcprun.models.wires.wire import Json, OnChunk, ParsedReply, ToolCallReader, count

PATH = "/responses"
HEADERS: dict[str, str] = {}
DEFAULTS: Json = {"store": False, "include": ["reasoning.encrypted_content"]}
STREAMED: Json = {"stream": True}
NO_CALLS: Json = {"tool_choice": "none"}


def placed(params: Json) -> Json:
    return params


def tool(name: str, description: str, schema: Json) -> Json:
    # Under strict, the default, the model fills every optional argument with a blank.
    fields = {"name": name, "description": description, "parameters": schema, "strict": False}
    return {"type": "function", **fields}


def history(system: str, steps: Sequence[Message]) -> Json:
    items: list[Json] = []
    for step in steps:
        match step:
            case TextMessage():
                items.append(
                    {"type": "message", "role": step.role, "content": _content(step.text, step.media)}
                )
            case ModelReply():
                items += step.message["output"]
            case ToolMessage():
                output = _content(step.flagged, step.media)
                items.append({"type": "function_call_output", "call_id": step.id, "output": output})
    return {"input": items} | ({"instructions": system} if system else {})


def _content(text: str, media: Sequence[Media]) -> str | list[Json]:
    return [*map(_part, media), {"type": "input_text", "text": text}] if media else text


def _part(media: Media) -> Json:
    if media.is_image:
        return {"type": "input_image", "image_url": media.url, "detail": "auto"}
    return {"type": "input_file", "filename": media.name, "file_data": media.url}


async def join(events: AsyncIterable[Json], show: OnChunk) -> Json:
    reply: Json | None = None
    aside = False
    async for event in events:
        match event.get("type"):
            case "response.output_item.added":
                aside = _is_aside(event["item"])
            case "response.output_text.delta" if not aside:
                show(event["delta"])
            case "response.completed" | "response.incomplete" | "response.failed" as ending:
                reply = {"status": ending.removeprefix("response."), **event["response"]}
            case "error":
                raise ProviderError(200, event)
    if reply is None:
        raise RetryableModelError(wire.ENDED_EARLY)
    return reply


def read(reply: Json, asks: ToolCallReader) -> ParsedReply:
    status = reply.get("status") or "completed"
    if status not in ("completed", "incomplete"):
        raise ProviderError(200, reply.get("error") or f"the reply broke off with the status {status}")
    output = reply["output"]
    thoughts = [item for item in output if item["type"] == "reasoning" or _is_aside(item)]
    said = _parts(item for item in output if item["type"] == "message" and not _is_aside(item))
    usage = reply.get("usage") or {}
    return ParsedReply(
        text="".join(part["text"] for part in said if part["type"] == "output_text"),
        reasoning="\n\n".join(filter(None, (part.get("text") for part in _parts(thoughts)))),
        asks=tuple(_ask(item, asks) for item in output if item["type"] == "function_call"),
        fault=_fault(reply, said),
        tokens=Tokens(
            input=count(usage, "input_tokens"),
            cache_read=count(usage, "input_tokens_details", "cached_tokens"),
            cache_write=count(usage, "input_tokens_details", "cache_write_tokens"),
            output=count(usage, "output_tokens"),
            billed=wire.billed(usage),
        ),
        message={"output": output},
    )


def _is_aside(item: Json) -> bool:
    """Whether a message is a remark on the way, and no part of the answer."""
    return item.get("phase") == "commentary"


def _parts(items: Iterable[Json]) -> list[Json]:
    return [part for item in items for part in item.get("content") or item.get("summary") or ()]


def _fault(reply: Json, said: list[Json]) -> str | None:
    if refusals := [part["refusal"] for part in said if part["type"] == "refusal"]:
        return f"{wire.REFUSED}: {' '.join(refusals)}"
    if any(each.get("status") == "incomplete" for each in (reply, *reply["output"])):
        reason = (reply.get("incomplete_details") or {}).get("reason")
        return wire.FILTERED if reason == "content_filter" else wire.CUT_OFF
    return None


def _ask(item: Json, asks: ToolCallReader) -> RawToolCall:
    ask = asks.read(item.get("call_id"), item.get("name"), item.get("arguments"))
    item["call_id"], item["arguments"] = ask.id, wire.replayable(ask)
    return ask
