"""Ollama's own format. Only here can it be told not to drop messages when its context is full."""

from collections.abc import AsyncIterable, Sequence

from mcprun.errors import CaseError, RetryableModelError
from mcprun.events import ModelReply
from mcprun.job.prices import Tokens
from mcprun.models.conversation import UNSUPPORTED_MEDIA_NOTE, Message, TextMessage, ToolMessage
from mcprun.models.wires import wire
from mcprun.models.wires.wire import Json, OnChunk, ParsedReply, ToolCallReader, Wire, token_count

_FIELDS = {"format", "think", "keep_alive", "truncate", "shift", "logprobs", "top_logprobs"}


class OllamaWire(Wire):
    """Builds and reads the requests and replies of Ollama's chat API."""

    PATH = "/api/chat"
    DEFAULTS = {"stream": False, "truncate": False, "shift": False}
    NO_CALLS = {}  # it has no field for this

    def request_params(self, params: Json) -> Json:
        """Translate the Chat format's settings and move them to `options`, or Ollama would ignore them."""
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

    def stops_only_when_full(self, params: Json) -> bool:
        return "num_predict" not in self.request_params(params)["options"]

    def history(self, system: str, conversation: Sequence[Message]) -> Json:
        replies = (entry for entry in conversation if isinstance(entry, ModelReply))
        names = {call.id: call.name for reply in replies for call in reply.asks}
        messages: list[Json] = [{"role": "system", "content": system}] if system else []
        for entry in conversation:
            match entry:
                case TextMessage():
                    if pdfs := _pdfs(entry):
                        raise CaseError(f"Ollama cannot read a PDF; attach the text of {pdfs} in its place")
                    messages.append({"role": entry.role, "content": entry.text, **_images(entry)})
                case ModelReply():
                    messages.append(entry.message)
                case ToolMessage():
                    of_call = {"tool_call_id": entry.id, "tool_name": names[entry.id]}
                    pdfs = _pdfs(entry)
                    text = entry.text_or_error + (UNSUPPORTED_MEDIA_NOTE.format(pdfs) if pdfs else "")
                    messages.append({"role": "tool", "content": text, **of_call, **_images(entry)})
        return {"messages": messages}

    async def join(self, events: AsyncIterable[Json], show: OnChunk) -> Json:
        parts, last = [], Json()
        async for event in events:
            if event is not wire.STREAM_END:
                last = event
                parts.append(event["message"])
                show(event["message"].get("content") or "")
        message = {key: "".join(part.get(key) or "" for part in parts) for key in ("content", "thinking")}
        calls = [call for part in parts for call in part.get("tool_calls") or ()]
        return last | {"message": {**message, "tool_calls": calls or None}}

    def read(self, reply: Json, reader: ToolCallReader) -> ParsedReply:
        message = {"role": "assistant", **wire.without_nulls(reply["message"])}
        if not reply.get("done"):
            raise RetryableModelError(wire.ENDED_EARLY)
        asked = message.get("tool_calls", ())
        calls = tuple(reader.read(call, call["function"], as_object=True) for call in asked)
        return ParsedReply(
            text=message.get("content") or "",
            reasoning=message.get("thinking") or "",
            calls=calls,
            fault=wire.finish_fault(reply.get("done_reason"), calls),
            tokens=Tokens(
                input=token_count(reply, "prompt_eval_count"), output=token_count(reply, "eval_count")
            ),
            message=message,
            has_finish_reason=bool(reply.get("done_reason")),
        )


def _images(entry: TextMessage | ToolMessage) -> Json:
    images = [media.base64 for media in entry.media if media.is_image]
    return {"images": images} if images else {}


def _pdfs(entry: TextMessage | ToolMessage) -> str:
    """The names of a message's PDFs, which the format cannot carry."""
    return ", ".join(media.name for media in entry.media if not media.is_image)
