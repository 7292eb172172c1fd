"""The Chat Completions wire."""

import json
import secrets
import time
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic_core import to_json

from mcprun.events import Ask, Prompted, Replied, Returned, Usage
from mcprun.models.endpoint import Endpoint
from mcprun.models.failures import failure
from mcprun.models.protocol import Model, OnText, Tools, TryAgain, Turn

_FAULTS = {
    **dict.fromkeys(
        ("length", "model_length", "max_tokens"), "the reply was cut off at the model's token limit"
    ),
    "content_filter": "the reply was stopped by the provider's content filter",
}
_BROKEN_OFF = ("error", "abort", "aborted", "insufficient_system_resource")


class ChatModel:
    def __init__(self, name: str, params: Mapping[str, Any], tools: Tools, endpoint: Endpoint) -> None:
        self.name, self._endpoint = name, endpoint
        self.fallback: Model | None = None
        body = {"model": name, **params}
        if tools:
            body["tools"] = [
                {
                    "type": "function",
                    "function": {
                        "name": offered_as,
                        "description": tool.description,
                        "parameters": tool.schema | {"properties": tool.schema.get("properties") or {}},
                    },
                }
                for offered_as, tool in tools.items()
            ]
        else:  # providers refuse these without tools, and `params` is for the whole job
            body.pop("tool_choice", None)
            body.pop("parallel_tool_calls", None)
        # All but the messages is the same in every request, so it is serialised once.
        self._head = _open_object(body)
        self._last_head = _open_object(body | {"tool_choice": "none"}) if tools else self._head

    async def turn(self) -> None:
        pass

    async def reply(
        self, system: str, turns: Sequence[Turn], *, last: bool, on_text: OnText = None
    ) -> Replied:
        messages = [{"role": "system", "content": system}] if system else []
        messages += map(_message, turns)
        began = time.monotonic()
        head = self._last_head if last else self._head
        reply = await self._endpoint.post("/chat/completions", head + to_json(messages) + b"}")
        try:
            return _read(reply, turns, round(time.monotonic() - began, 3))
        except (LookupError, TypeError, AttributeError, ValueError):
            raise TryAgain(f"the model's reply is not a chat completion: {json.dumps(reply)[:200]}") from None


def _open_object(body: dict[str, Any]) -> bytes:
    return to_json(body)[:-1] + b',"messages":'


def _message(turn: Turn) -> dict[str, Any]:
    match turn:
        case Prompted():
            return {"role": turn.role, "content": turn.text}
        case Replied():
            return turn.message
        case Returned():
            text = turn.shown or "(no output)"
            failed = turn.outcome != "ok" and not text.startswith("Error")  # this wire has no flag for it
            return {
                "role": "tool",
                "tool_call_id": turn.call.id,
                "content": f"Error: {text}" if failed else text,
            }


def _read(reply: dict[str, Any], turns: Sequence[Turn], seconds: float) -> Replied:
    choice = reply["choices"][0]
    finish = choice.get("finish_reason")
    if choice.get("error") or finish in _BROKEN_OFF:
        raise failure(200, choice.get("error") or f"the reply broke off with {finish}", {})
    message = {"role": "assistant", **choice["message"]}
    if finish == "tool_calls" and not message.get("tool_calls"):
        raise TryAgain("the model's reply announced tool calls and held none")
    taken = {turn.call.id for turn in turns if isinstance(turn, Returned)}
    refusal = message.get("refusal")
    return Replied(
        text=_text(message.get("content")),
        asks=tuple(_ask(call, taken) for call in message.get("tool_calls") or ()),
        reasoning=_text(message.get("reasoning_content") or message.get("reasoning")),
        fault=f"the model refused: {refusal}" if refusal else _FAULTS.get(finish),
        usage=_usage(reply.get("usage") or {}),
        seconds=seconds,
        message=message,
    )


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type") == "text")
    return content if isinstance(content, str) else ""


def _ask(call: dict[str, Any], taken: set[str]) -> Ask:
    """Read a call, and mend in place whatever would get the next request refused."""
    function = call["function"]
    if not call.get("id") or not isinstance(call["id"], str) or call["id"] in taken:
        call["id"] = f"call_{secrets.token_hex(8)}"
    taken.add(call["id"])
    written = function.get("arguments")
    arguments = written if isinstance(written, str) else json.dumps({} if written is None else written)
    try:
        function["arguments"] = arguments if isinstance(json.loads(arguments), dict) else "{}"
    except (ValueError, RecursionError):
        function["arguments"] = "{}"
    return Ask(call["id"], str(function.get("name") or ""), arguments)


def _usage(usage: dict[str, Any]) -> Usage:
    def count(owner: dict[str, Any], name: str) -> int:
        return int(owner.get(name) or 0)

    prompt = count(usage, "prompt_tokens")
    # Gemini counts its thinking only in the total.
    output = max(count(usage, "completion_tokens"), count(usage, "total_tokens") - prompt)
    return Usage(prompt, count(usage.get("prompt_tokens_details") or {}, "cached_tokens"), output, None)
