"""What a wire format must supply, and the parts of reading a reply that all of them share."""

import json
import secrets
from abc import ABC, abstractmethod
from collections.abc import AsyncIterable, Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, cast

from mcprun.errors import CaseError, ProviderError, RetryableModelError
from mcprun.events import RawToolCall
from mcprun.job.prices import Tokens
from mcprun.models.conversation import Message
from mcprun.secrets import Redactor

Json = dict[str, Any]
OnChunk = Callable[[str], None]

MAX_CALLS = 1000  # in one reply

# The fields that hold the formats' own keywords, which redaction must leave alone.
KEYWORDS = ("role", "type", "status", "phase", "finish_reason", "stop_reason", "done_reason")

CUT_OFF = "the reply was cut off at the model's token limit"
CONTEXT_FULL = f"{CUT_OFF}, since its context is full"
FILTERED = "the reply was stopped by the provider's content filter"
REFUSED = "the model refused"
ENDED_EARLY = "the model's stream ended before its reply did"
UNCLOSED_REASONING = "the reply ended in the middle of the model's reasoning"

STREAM_END: Json = {"type": "[DONE]"}  # the event that stands for a stream's `data: [DONE]`

# Why a reply ended. The formats share these, since a gateway may pass on the reason of any provider.
_CALL_REASONS = ("tool_calls", "tool_call", "tool_use", "function_call")
_NORMAL_REASONS = ("stop", "end_turn", "stop_sequence", "eos", "eos_token", "complete", "completed")
_LENGTH_REASONS = ("length", "max_tokens", "max_output_tokens")
_CONTEXT_REASONS = (
    "model_length",  # Mistral
    "model_context_window_exceeded",  # Anthropic, Bedrock and GLM
)
_FILTER_REASONS = (
    "content_filter",
    "sensitive",  # GLM
    *("content_filtered", "guardrail_intervened"),  # Bedrock
    *("safety", "image_safety", "recitation", "language"),  # Gemini
    *("blocklist", "prohibited_content", "spii"),  # Gemini too
)
_FAULTS = {
    **dict.fromkeys(_LENGTH_REASONS, CUT_OFF),
    **dict.fromkeys(_CONTEXT_REASONS, CONTEXT_FULL),
    **dict.fromkeys(_FILTER_REASONS, FILTERED),
    "refusal": REFUSED,
    "schema_enforcement_failed": "the model could not keep its reply to the schema",
    "pause_turn": "the provider paused the reply to run tools of its own; remove those from params",
    "compaction": "the provider paused the reply to compact the conversation; turn that off in params",
}


@dataclass(frozen=True, slots=True)
class ParsedReply:
    """A model's reply in the same form for every wire format."""

    text: str
    reasoning: str
    calls: tuple[RawToolCall, ...]
    fault: str | None
    tokens: Tokens
    message: Json  # what `history` sends back
    has_finish_reason: bool = True


@dataclass(frozen=True, slots=True)
class Breakpoints:
    """The places in a request at which a prefix ends that the provider is to cache."""

    mark: Json  # the fields that say so, on a block
    tools: bool  # after the last tool
    system: str  # the system prompt to send
    system_ends: tuple[int, ...]  # after so many characters of that
    prompt_end: int | None  # and of the first message
    last: bool  # after the last message
    split: int | None  # for the reply's `cache_split`
    fields: Json  # more fields for the request

    def system_blocks(self, kind: str) -> list[Json]:
        return self._blocks(self.system, self.system_ends, kind)

    def _blocks(self, text: str, ends: Sequence[int], kind: str) -> list[Json]:
        """A text as blocks of that type, with a mark on each that stops at one of `ends`."""
        return [
            {"type": kind, "text": text[start:end], **(self.mark if end in ends else {})}
            for start, end in pairwise(sorted({0, *ends, len(text)}))
        ]

    def mark_messages(self, messages: Sequence[Json], kind: str) -> None:
        """Mark the first and the last message in place, as far as each is to be marked."""

        def content(message: Json) -> list[Json]:
            if isinstance(message["content"], str):
                message["content"] = [{"type": kind, "text": message["content"]}]
            return cast(list[Json], message["content"])

        if self.prompt_end:
            blocks = content(messages[0])
            at = next(number for number, block in enumerate(blocks) if block["type"] == kind)
            blocks[at : at + 1] = self._blocks(blocks[at]["text"], [self.prompt_end], kind)
        if self.last and messages[-1]["role"] != "assistant":
            content(messages[-1])[-1].update(self.mark)


class ToolCallReader:
    """Reads the calls of one reply, and gives each an id that is unique in its conversation."""

    def __init__(self, taken: Iterable[str], redactor: Redactor) -> None:
        self._taken, self._redactor = set(taken), redactor
        self._earlier = len(self._taken)

    def read(
        self,
        call: Json,
        function: Json,
        id_key: str = "id",
        args_key: str = "arguments",
        *,
        as_object: bool = False,
    ) -> RawToolCall:
        """Read one call, and repair it in place. `function` is the part with its name and arguments."""
        call_id, arguments = call.get(id_key), function.get(args_key)
        if not isinstance(call_id, str) or not call_id or call_id in self._taken:
            call_id = call[id_key] = f"call_{secrets.token_hex(8)}"
        self._taken.add(call_id)
        limit_calls(len(self._taken) - self._earlier)
        if not isinstance(arguments, str):
            # The reply's redaction spared field names and KEYWORDS, which here the model has written.
            redacted = self._redactor.own.data({} if arguments is None else arguments)
            arguments = json.dumps(redacted, ensure_ascii=False)
        # Broken arguments in the history would get every later request refused.
        replayed = arguments if is_object(arguments) else "{}"
        function[args_key] = json.loads(replayed) if as_object else replayed
        return RawToolCall(call_id, str(function.get("name") or ""), arguments)


class Wire(ABC):
    """A provider's format for requests and replies. Its defaults are what most formats share."""

    PATH: str
    HEADERS: dict[str, str] = {}
    DEFAULTS: Json = {}  # the job's `params` go over these
    STREAMED: Json = {"stream": True}  # the fields that ask for a stream
    NO_CALLS: Json = {"tool_choice": "none"}  # those that ask for an answer with no more calls

    def tool(self, name: str, description: str, schema: Json) -> Json:
        function = {"name": name, "description": description, "parameters": schema}
        return {"type": "function", "function": function}

    def request_params(self, params: Json) -> Json:
        """The job's `params`, each where this format expects it in a request."""
        return params

    def stops_only_when_full(self, params: Json) -> bool:
        """Whether, with these `params`, nothing but a full context cuts a reply off."""
        return False

    @abstractmethod
    def history(self, system: str, conversation: Sequence[Message]) -> Json:
        """The fields that differ from one request to the next."""

    def mark(self, history: Json, breakpoints: Breakpoints) -> None:
        """Put cache breakpoints into what `history` gave."""
        messages = history["messages"]
        breakpoints.mark_messages(messages[1:] if breakpoints.system else messages, "text")
        if breakpoints.system_ends:
            messages[0]["content"] = breakpoints.system_blocks("text")

    @abstractmethod
    async def join(self, events: AsyncIterable[Json], show: OnChunk) -> Json:
        """Make a stream into the reply that would have come whole. `show` gets the answer's pieces."""

    @abstractmethod
    def read(self, reply: Json, reader: ToolCallReader) -> ParsedReply:
        """Read a reply, and repair in place whatever would get the next request refused."""


def finish_fault(reason: object, calls: Sequence[RawToolCall]) -> str | None:
    """Why a reply that ended for this reason is unusable, if it is. An unknown reason asks for a retry.

    Some gateways, such as Snowflake's, never give a reason, so a reply that arrived whole needs none.
    """
    name = str(reason or "stop").lower().partition(":")[0]
    if name in _CALL_REASONS and not calls:
        raise RetryableModelError("the model's reply announced tool calls and held none")
    if name not in (*_NORMAL_REASONS, *_CALL_REASONS, *_FAULTS):
        raise ProviderError(200, f"the reply broke off with {reason}")
    return _FAULTS.get(name)


def without_nulls(fields: Json) -> Json:
    """Gateways fill a reply's unused fields with null, and strict ones refuse those in a request."""
    return {key: value for key, value in fields.items() if value is not None}


def limit_calls(calls: int) -> None:
    if calls > MAX_CALLS:
        raise CaseError(f"the model asked for over {MAX_CALLS} calls in one reply; split the task into rows")


def append_to(whole: Json, key: str, piece: Any) -> None:
    """Extend a field in place, as Python can if nothing else refers to it. Copies would take hours."""
    value, whole[key] = whole[key], None
    value += piece
    whole[key] = value


def is_object(arguments: str) -> bool:
    try:
        return isinstance(json.loads(arguments, parse_constant=int), dict)  # int() refuses NaN, as JSON does
    except (ValueError, RecursionError):
        return False


def token_count(usage: Any, *path: str) -> int:
    """The count at that path in a reply's usage, any part of which may be missing or null."""
    for key in path:
        usage = usage.get(key) if isinstance(usage, dict) else None
    return int(usage or 0)


def billed_cost(usage: Json) -> object:
    """What the reply says it cost. With a key of the user's own, OpenRouter's `cost` is only its fee."""
    if not usage.get("is_byok"):
        return usage.get("cost")
    upstream = (usage.get("cost_details") or {}).get("upstream_inference_cost")
    return None if upstream is None else upstream + (usage.get("cost") or 0)
