"""What a wire format must supply, and the parts of reading a reply that all of them share."""

import json
import secrets
from collections.abc import AsyncIterable, Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from mcprun.errors import CaseError
from mcprun.events import RawToolCall
from mcprun.job.prices import Tokens
from mcprun.models.conversation import Message
from mcprun.secrets import Redactor

Json = dict[str, Any]
OnChunk = Callable[[str], None]

MAX_CALLS = 1000  # in one reply

# The fields that hold the formats' own words, which redaction must leave alone.
KEYWORDS = ("role", "type", "status", "phase", "finish_reason", "stop_reason", "done_reason")

CUT_OFF = "the reply was cut off at the model's token limit"
FILTERED = "the reply was stopped by the provider's content filter"
REFUSED = "the model refused"
ENDED_EARLY = "the model's stream ended before its reply did"
NO_CALLS_CAME = "the model's reply announced tool calls and held none"


@dataclass(frozen=True, slots=True)
class ParsedReply:
    text: str
    reasoning: str
    asks: tuple[RawToolCall, ...]
    fault: str | None
    tokens: Tokens
    message: Json  # what `history` sends back


class ToolCallReader:
    """Reads the calls of one reply, and gives each an id that is unique in its conversation."""

    def __init__(self, taken: Iterable[str], redactor: Redactor) -> None:
        self._taken, self._redactor = set(taken), redactor
        self._earlier = len(self._taken)

    def read(self, given_id: object, name: object, written: object) -> RawToolCall:
        usable = isinstance(given_id, str) and given_id and given_id not in self._taken
        call_id = str(given_id) if usable else f"call_{secrets.token_hex(8)}"
        self._taken.add(call_id)
        limit_calls(len(self._taken) - self._earlier)
        if not isinstance(written, str):
            # The reply's redaction spared field names and KEYWORDS, which here are the model's words.
            written = json.dumps(self._redactor.data({} if written is None else written), ensure_ascii=False)
        return RawToolCall(call_id, str(name or ""), written)


class Wire(Protocol):
    PATH: str
    HEADERS: dict[str, str]
    DEFAULTS: Json  # the job's `params` go over these
    STREAMED: Json  # the fields that ask for a stream
    NO_CALLS: Json  # the fields that ask for an answer with no more calls

    def tool(self, name: str, description: str, schema: Json) -> Json: ...

    def placed(self, params: Json) -> Json:
        """The job's `params`, each where this format expects it in a request."""

    def history(self, system: str, steps: Sequence[Message]) -> Json:
        """The fields that differ from one request to the next."""

    async def join(self, events: AsyncIterable[Json], show: OnChunk) -> Json:
        """Make a stream into the reply that would have come whole. `show` gets the answer's pieces."""

    def read(self, reply: Json, asks: ToolCallReader) -> ParsedReply:
        """Read a reply, and mend in place whatever would get the next request refused."""


def limit_calls(calls: int) -> None:
    if calls > MAX_CALLS:
        raise CaseError(f"the model asked for over {MAX_CALLS} calls in one reply; split the task into rows")


def grow(whole: Json, key: str, piece: Any) -> None:
    """Text that nothing else holds is extended in place. Copied each time, a long stream would take hours."""
    held, whole[key] = whole[key], None
    held += piece
    whole[key] = held


def is_object(arguments: str) -> bool:
    try:
        return isinstance(json.loads(arguments, parse_constant=int), dict)  # int() refuses NaN, as JSON does
    except (ValueError, RecursionError):
        return False


def replayable(ask: RawToolCall) -> str:
    """Broken arguments in the history would get every later request refused."""
    return ask.arguments if is_object(ask.arguments) else "{}"


def count(usage: Any, *path: str) -> int:
    """Any part of a reply's usage may be missing or null."""
    for key in path:
        usage = usage.get(key) if isinstance(usage, dict) else None
    return int(usage or 0)


def billed(usage: Json) -> object:
    """With a key of the user's own, OpenRouter's `cost` is only its fee, and the provider bills the rest."""
    if not usage.get("is_byok"):
        return usage.get("cost")
    upstream = (usage.get("cost_details") or {}).get("upstream_inference_cost")
    return None if upstream is None else upstream + (usage.get("cost") or 0)
