"""A stand-in that caches prompts and bills for them by the rules in each provider's guide.

A token is four characters. The model calls no tool unless `calls` says so, and then answers "done".
"""

import hashlib
import json
import threading
import time
from dataclasses import dataclass

from support.endpoint import Endpoint, Http


@dataclass(frozen=True)
class Rules:
    """One provider's caching, and its prices in dollars for a million tokens."""

    model: str
    mark: str | None  # the field of a breakpoint; None where every prefix is cached, in steps of 128 tokens
    input: float
    read: float
    write: float
    output: float
    minimum: int = 1024  # tokens
    lookback: int = 20  # the blocks before a breakpoint, with its own, at which an entry is looked for
    marks_last: bool = False  # the last message is a breakpoint without being marked
    caches_unmarked: float | None = None  # the price of a read in a request with no marks, if it has any
    routing: str | None = None  # without this field, each conversation may reach another cache
    splits_messages: bool = True


PROVIDERS = {
    "anthropic": Rules("anthropic:claude-sonnet-5-5", "cache_control", 2, 0.1, 2.5, 10, minimum=512),
    "openai": Rules(
        "openai:gpt-6-luna",
        "prompt_cache_breakpoint",
        *(0.1, 0.01, 0.125, 0.5),
        lookback=1,
        marks_last=True,
        routing="prompt_cache_key",
    ),
    "openai before 5.6": Rules("openai:gpt-5.4", None, 2.5, 0.25, 2.5, 15),
    "openrouter": Rules(
        "openrouter:anthropic/claude-sonnet-5.5", "cache_control", 2, 0.1, 2.5, 10, routing="session_id"
    ),
    # Qwen's are shares of the price of input, since no list has it.
    "qwen": Rules(
        "qwen:qwen3.8-flash", "cache_control", 1, 0.1, 1.25, 4, caches_unmarked=0.2, splits_messages=False
    ),
    "gemini": Rules("gemini:gemini-3.8-flash", None, 1.5, 0.15, 1.5, 7.5, minimum=4096),
}
MARKS = ("cache_control", "prompt_cache_breakpoint")
STEP = 128 * 4  # characters
MACHINES = 4  # among which conversations are spread
OUTPUT_TOKENS = 5


@dataclass
class Block:
    """A tool, or a part of a message."""

    text: str
    marks: set[str]
    ends_message: bool = True


@dataclass(frozen=True)
class Bill:
    """What one request was charged."""

    tokens: int
    read: int
    written: int
    dollars: float


def blocks_of(request):
    """The request in the order in which providers hash it: tools, system prompt, messages."""

    def block(role, part, last=True):
        part = {"text": part} if isinstance(part, str) else part
        rest = {key: value for key, value in part.items() if key not in MARKS}
        return Block(role + rest.get("text", json.dumps(rest)), part.keys() & set(MARKS), last)

    blocks = [block("", tool) for tool in request.get("tools", ())]
    system = request.get("system") or request.get("instructions")
    messages = request.get("messages") or request["input"]
    for message in [{"role": "system", "content": system}] * bool(system) + messages:
        content = message.get("content") or [message]
        parts = [content] if isinstance(content, str) else content
        role = f"<{message.get('role')}>"
        blocks += (block("" if n else role, part, n == len(parts) - 1) for n, part in enumerate(parts))
    return blocks


class CachingProvider(Endpoint):
    """Answers in the format of the path. What a request writes can be read only once its reply begins."""

    def __init__(self, rules, latency=0.05, calls=()):
        super().__init__()
        self.rules, self.latency, self.calls = rules, latency, calls
        self.bills, self.refused = [], 0
        self._entries, self._lock = set(), threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    @property
    def model(self):
        """A job's `model`, with nothing but the address changed."""
        return {"name": self.rules.model, "base_url": self.url, "api_key": "stand-in-key"}

    def share_read(self, prefix_tokens):
        """How much of a prefix of that length came from the cache, over all requests."""
        return sum(min(bill.read, prefix_tokens) for bill in self.bills) / prefix_tokens / len(self.bills)

    @property
    def dollars(self):
        return sum(bill.dollars for bill in self.bills)

    def reply_to(self, request):
        blocks = blocks_of(request)
        if problem := self._objection(request, blocks):
            self.refused += 1
            return Http(400, {"error": {"message": problem}})
        bill, entries = self._bill(request, blocks)
        time.sleep(self.latency)
        with self._lock:
            self._entries |= entries
            self.bills.append(bill)
        return Http(200, self._reply(request, bill))

    def _objection(self, request, blocks):
        used = set().union(*(block.marks for block in blocks), request.keys() & set(MARKS))
        if unknown := used - {self.rules.mark}:
            return f"{unknown.pop()} is not supported on this model"
        if sum(bool(block.marks) for block in blocks) + ("cache_control" in request) > 4:
            return "a request may have at most 4 breakpoints"
        if any(not block.text.strip() for block in blocks):
            return "text blocks must not be blank"
        return None

    def _bill(self, request, blocks):
        rules, text = self.rules, "".join(block.text for block in blocks)
        ends, marked = [], []
        for block in blocks:
            ends.append(len(block.text) + (ends[-1] if ends else 0))
            if block.marks and (rules.splits_messages or block.ends_message):
                marked.append(len(ends))
        if rules.marks_last or "cache_control" in request:
            marked.append(len(ends))
        automatic = rules.mark is None or (rules.caches_unmarked and not any(one.marks for one in blocks))
        if automatic:
            readable = writable = range(STEP, len(text) + 1, STEP)
        else:
            readable = [end for count in marked for end in ends[:count][-rules.lookback :]]
            writable = [ends[count - 1] for count in marked]
        machine = request.get(rules.routing) if rules.routing else ""
        if machine is None:
            machine = hashlib.sha256(text.encode()).digest()[0] % MACHINES

        def entries(ends):
            return {end: (machine, automatic, hash(text[:end])) for end in ends if end // 4 >= rules.minimum}

        with self._lock:
            read = max((end for end, entry in entries(readable).items() if entry in self._entries), default=0)
        new = entries(writable)
        written = 0 if automatic else max(0, max(new, default=0) // 4 - read // 4)
        tokens, read = len(text) // 4, read // 4
        read_price = rules.caches_unmarked if automatic and rules.caches_unmarked else rules.read
        millionths = (tokens - read - written) * rules.input + read * read_price + written * rules.write
        bill = Bill(tokens, read, written, (millionths + OUTPUT_TOKENS * rules.output) / 1e6)
        return bill, set(new.values())

    def _reply(self, request, bill):
        made = json.dumps(request.get("messages") or request["input"]).count("call_of_the_stand_in") // 2
        name, id = (self.calls[made] if made < len(self.calls) else None), f"call_of_the_stand_in_{made}"
        details = {"cached_tokens": bill.read, "cache_write_tokens": bill.written}
        if self.paths[-1].endswith("/messages"):
            use = {"type": "tool_use", "id": id, "name": name, "input": {}}
            usage = {
                "input_tokens": bill.tokens - bill.read - bill.written,
                "cache_read_input_tokens": bill.read,
                "cache_creation_input_tokens": bill.written,
                "output_tokens": OUTPUT_TOKENS,
            }
            content = use if name else {"type": "text", "text": "done"}
            return {"content": [content], "stop_reason": "tool_use" if name else "end_turn", "usage": usage}
        if self.paths[-1].endswith("/responses"):
            use = {"type": "function_call", "call_id": id, "name": name, "arguments": "{}"}
            answer = {
                "type": "message",
                "role": "assistant",
                "content": [{"type": "output_text", "text": "done"}],
            }
            usage = {
                "input_tokens": bill.tokens,
                "input_tokens_details": details,
                "output_tokens": OUTPUT_TOKENS,
            }
            return {"status": "completed", "output": [use if name else answer], "usage": usage}
        use = {"id": id, "type": "function", "function": {"name": name, "arguments": "{}"}}
        message = {"role": "assistant", **({"tool_calls": [use]} if name else {"content": "done"})}
        usage = {
            "prompt_tokens": bill.tokens,
            "prompt_tokens_details": details,
            "completion_tokens": OUTPUT_TOKENS,
            "cost": bill.dollars,  # which only OpenRouter is believed to give
        }
        return {"choices": [{"message": message, "finish_reason": "stop"}], "usage": usage}


def instructions(tokens):
    """Text of that length, in lines."""
    return "".join(f"Rule {number:05}: be exact and keep it short.\n" for number in range(tokens // 10))
