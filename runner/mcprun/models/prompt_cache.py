"""Finding the prefix that a task's cases share, so that the provider reads it from its cache.

The tools and the system prompt are taken to be shared. What else is, such as instructions, an attachment or
a scripted call's result ahead of the row's text, shows when the first requests of two cases are compared.
"""

import asyncio
import hashlib
import logging
import re
import time
from bisect import bisect_left
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from mcprun.errors import ProviderError
from mcprun.events import ModelReply
from mcprun.job.prices import charges_for_cache_writes
from mcprun.job.spec.model import ModelSpec
from mcprun.job.spec.presets import Caching
from mcprun.models.conversation import Message, TextMessage
from mcprun.models.wires.wire import Breakpoints, Json

MIN_BYTES_PER_TOKEN = 3  # it errs low, since a provider ignores a prefix that is too short
MIN_SHARED_PROMPT = 500  # characters; fewer are not worth a breakpoint beyond the system prompt's
REMEMBERED = 8  # openings, and prefixes: a task's rows may be of several kinds
MAX_REFUSALS = 3  # of marked requests, with no word of the cache; one may have had another cause
LIFETIME = 300.0  # the seconds for which every provider keeps an unused prefix
# A case's own messages are marked once it has had this many replies. Most cases end sooner, and would pay
# for a write that nothing reads.
LONG_CASE = 2
# Only Anthropic's API takes a mark on a tool. On the others, this stands in for a missing system prompt.
AFTER_TOOLS = "Use the tools where the task needs them."

_UP_TO_LAST_BREAK = re.compile(r".*(?:\n|[.!?:] |[。！？：])", re.DOTALL)

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _Opening:
    """What a case's requests begin with, as one text: the system prompt, then the first message."""

    text: str
    system_end: int
    prompt_start: int  # the message's files lie between the two

    @classmethod
    def of(cls, system: str, messages: Sequence[Message]) -> "_Opening":
        first = messages[0] if messages else None
        if not isinstance(first, TextMessage) or first.role != "user":
            first = TextMessage("user", "")
        before = "\0".join((system, *(media.base64 for media in first.media), ""))
        return cls(before + first.text, len(system), len(before))

    def can_split(self, at: int) -> bool:
        """Whether that is within the system prompt or the message, and leaves neither part of it blank."""
        start, end = (0, self.system_end) if at < self.prompt_start else (self.prompt_start, len(self.text))
        return bool(self.text[start:at].strip() and self.text[at:end].strip())

    def shared_with(self, other: str) -> int:
        """The length of what both begin with, up to the end of a line, a sentence or the system prompt."""
        text = self.text.rstrip()[:-1]  # where two cases are the same, a part is left to follow the split
        same = bisect_left(range(len(text)), True, key=lambda last: not other.startswith(text[: last + 1]))
        found = _UP_TO_LAST_BREAK.match(text, 0, same)
        at = found.end() if found and self.can_split(found.end()) else 0
        if same >= self.system_end and at < self.system_end + MIN_SHARED_PROMPT:
            return self.system_end
        if not at:  # within the first sentence of the system prompt, for the sake of the tools before it
            at = text.rfind(" ", 0, same) + 1 or same
        return at


@dataclass(slots=True)
class _WarmUp:
    """The request that writes one prefix to the cache."""

    deadline: float
    sender: object = field(default_factory=asyncio.current_task)
    done: asyncio.Event = field(default_factory=asyncio.Event)


class PromptCache:
    """What one task's requests, with one list of tools, have in their provider's cache."""

    def __init__(self, spec: ModelSpec, caching: Caching, params: Json, tools: bytes) -> None:
        self._spec, self._caching, self._params, self._tools = spec, caching, params, tools
        self._mark_name = caching.marks.get(spec.wire)
        self._openings: deque[str] = deque(maxlen=REMEMBERED)
        self._prefixes: deque[str] = deque(maxlen=REMEMBERED)
        self._warm_ups: dict[str | None, _WarmUp] = {}  # by prefix; None is for the first request of all
        self._last_used = time.monotonic()
        self._takes_marks: bool | None = None  # None until the provider has shown it
        self._refusals = 0

    async def wait_until_warm(self, system: str, messages: Sequence[Message]) -> None:
        """Before a case's first request, wait for the one that is writing its prefix, or become that one.

        Requests that are sent together would all miss the cache, and all pay to write it.
        """
        opening = _Opening.of(system, messages)
        if time.monotonic() - self._last_used > LIFETIME:
            self._warm_ups, self._last_used = {}, time.monotonic()
        prefix = self._learn(opening)
        if self._warm_ups and not self._is_long(prefix):
            return
        # A provider that needs marks has not cached what the first request did not know to be shared.
        is_new = prefix and len(prefix) != opening.system_end and self.mark()
        for key in (None, prefix) if is_new else (None,):
            if (warm_up := self._warm_ups.get(key)) is None:
                self._warm_ups[key] = _WarmUp(time.monotonic() + self._caching.warm_up_seconds)
                return
            with suppress(TimeoutError):
                async with asyncio.timeout(warm_up.deadline - time.monotonic()):
                    await warm_up.done.wait()

    def release(self) -> None:
        """Let the cases go on that wait for this one's request. It has ended, or will not be sent."""
        self._last_used = time.monotonic()
        for warm_up in self._warm_ups.values():
            if warm_up.sender is asyncio.current_task():
                warm_up.done.set()

    def breakpoints(self, system: str, messages: Sequence[Message]) -> Breakpoints | None:
        """Where to mark a request, or None if it is to have no marks."""
        if not self._mark_name:
            return None
        opening = _Opening.of(system, messages)
        known, tools_are_long = self._known_prefix(opening), self._is_long("")
        if not self._caching.splits_messages and (known or not system.strip()):
            return None  # a mark would turn off its automatic cache, which can do what no mark can
        replies = [message for message in messages if isinstance(message, ModelReply)]
        # Claude's thinking is signed over the blocks before it, so a case keeps the split that it began with.
        split = (replies[0].cache_split or 0) if replies else len(known)
        split = split if opening.can_split(split) else 0
        in_system = 0 < split < opening.system_end
        marks_tools = tools_are_long and self._spec.wire == "anthropic"
        if tools_are_long and not marks_tools and not system.strip():
            system = AFTER_TOOLS
        system_ends = (split,) * in_system + (len(system),) * (bool(system.strip()) and self._is_long(system))
        last = (
            len(replies) >= LONG_CASE
            and self._mark_name == "cache_control"  # OpenAI marks the last message by itself
            and "cache_control" not in self._params  # and so does this
        )
        if not (split or system_ends or last or marks_tools) or not (mark := self.mark()):
            return None
        return Breakpoints(
            mark=mark,
            tools=marks_tools,
            system=system,
            system_ends=system_ends,
            prompt_end=split - opening.prompt_start if split and not in_system else None,
            last=last,
            split=split or None,
            fields=self._routing(system[:split] if in_system else system),
        )

    async def send_marked(
        self, send: Callable[[Breakpoints | None], Awaitable[Json]], marks: Breakpoints
    ) -> tuple[Json, Breakpoints | None]:
        """Send a request, and again without its marks if they may be why it is refused. Say which was taken.

        An Azure deployment's name does not tell its model, and a gateway may take less than its provider.
        """
        try:
            reply = await send(marks)
        except ProviderError as error:
            if self._takes_marks or error.status not in (400, 422):
                raise
            names_the_cache = "cach" in str(error.body).lower()
        else:
            self._takes_marks = True
            return reply, marks
        reply = await send(None)
        self._refusals += 1
        if not self._takes_marks and (names_the_cache or self._refusals >= MAX_REFUSALS):
            log.info("the model refuses cache breakpoints, so it is sent no more")
            self._takes_marks = False
        return reply, None

    def _learn(self, opening: _Opening) -> str:
        """The prefix that an opening shares with earlier ones, which is remembered if it needs a split."""
        if known := self._known_prefix(opening):
            return known
        shared = max(map(opening.shared_with, self._openings), default=0)
        self._openings.append(opening.text)
        prefix = opening.text[:shared]
        if opening.can_split(shared) and self._is_long(prefix):
            if len(self._prefixes) == REMEMBERED and self._prefixes[0] in self._warm_ups:
                self._warm_ups.pop(self._prefixes[0]).done.set()
            self._prefixes.append(prefix)
        return prefix

    def _known_prefix(self, opening: _Opening) -> str:
        return max(filter(opening.text.startswith, self._prefixes), key=len, default="")

    def _is_long(self, prefix: str) -> bool:
        """Whether the provider would cache the tools together with this."""
        size = len(self._tools) + len(prefix.encode(errors="replace"))
        return size >= self._caching.min_tokens * MIN_BYTES_PER_TOKEN

    def mark(self) -> Json | None:
        """What makes a block a breakpoint, or None if this model takes no such thing."""
        if self._takes_marks is False or not self._mark_name:
            return None
        if self._mark_name == "cache_control":
            # The job's own may have a `ttl`, and a shorter one may not come before a longer one.
            control = self._params.get("cache_control", {"type": "ephemeral"})
            return {"cache_control": control} if control else None
        # OpenAI's models refuse a breakpoint unless they charge for writes, as they do from GPT-5.6.
        return None if self.charges_for_writes is False else {self._mark_name: {"mode": "explicit"}}

    @cached_property
    def charges_for_writes(self) -> bool | None:
        """None if the model is not in the price list."""
        return charges_for_cache_writes(self._spec)

    def _routing(self, system: str) -> Json:
        """The field that sends requests with one prefix to one machine, unless the job sets it itself."""
        name = self._caching.routing_field
        if not name or name in self._params or self._spec.wire == "anthropic":
            return {}
        digest = hashlib.sha256(self._tools + system.encode(errors="replace")).hexdigest()
        return {name: f"mcp-run-{digest[:32]}"}
