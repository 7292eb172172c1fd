"""The `Model` behind every job: a wire format, spoken to an endpoint at a pace."""

import json
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import cache, partial

from pydantic_core import to_json

from mcprun.events import CaseError, Replied, Turn
from mcprun.job.scalars import nested_over
from mcprun.job.spec.model import ModelSpec
from mcprun.models.conversation import Conversations
from mcprun.models.endpoint import Endpoint
from mcprun.models.failures import FilesRefused, Rejected, failure
from mcprun.models.local import CONTEXT
from mcprun.models.pace import Pace
from mcprun.models.prices import Tokens, usage_of
from mcprun.models.protocol import Model, OnText, Tools, TryAgain
from mcprun.models.schemas import adapt
from mcprun.models.trickle import Trickle
from mcprun.models.wires import WIRES
from mcprun.models.wires.wire import CUT_OFF, KEYWORDS, Asks, Json, Reading
from mcprun.secrets import Redactor

DEEPEST_REPLY = 150

_MALFORMED = (LookupError, TypeError, AttributeError, ValueError, OverflowError, RecursionError)


class Client:
    def __init__(
        self,
        spec: ModelSpec,
        tools: Tools,
        *,
        connect: Callable[[], Awaitable[Endpoint]],
        pace: Pace,
        redactor: Redactor,
        fallback: Model | None,
    ) -> None:
        self.name, self.fallback = redactor.text(spec.name), fallback
        self._spec, self._connect, self._pace, self._redactor = spec, connect, pace, redactor
        self._wire = WIRES[spec.wire]
        self._conversations = Conversations()
        self._tools = [
            self._wire.tool(name, tool.description, adapt(tool.schema, flat=spec.preset.flat_schemas))
            for name, tool in tools.items()
        ]
        self._head = cache(self._serialise_head)

    async def turn(self) -> None:
        await self._connect()
        await self._pace.turn()

    async def reply(
        self, system: str, turns: Sequence[Turn], *, last: bool, on_text: OnText = None
    ) -> Replied:
        endpoint, wire = await self._connect(), self._wire
        trickle = Trickle(self._redactor, on_text) if on_text else None
        streamed = self._spec.stream or trickle is not None
        join = partial(wire.join, show=trickle.add if trickle else _ignore) if streamed else None
        history = wire.history(system, list(self._conversations.steps(turns)))
        body = self._head(last, streamed) + to_json(history)[1:]
        began = time.monotonic()
        reply = None
        try:
            reply = await endpoint.post(wire.PATH, body, join)
            reading = self._read(reply, turns)
        except Rejected as rejected:
            raise endpoint.refusals.weigh(self._failure(rejected, turns)) from None
        except _MALFORMED:
            quoted = json.dumps(self._redactor.data(reply))[:200] if reply else "it cannot be read"
            raise TryAgain(f"the model's reply is not in the {self._spec.wire} format: {quoted}") from None
        endpoint.refusals.replied()
        self._pace.replied()
        # Text that is joined from several parts may spell a secret that none of them held.
        text = self._redactor.text(reading.text)
        if trickle:
            trickle.finish(text)
        return Replied(
            text=text,
            asks=reading.asks,
            reasoning=reading.reasoning,
            fault=reading.fault or (CUT_OFF if self._ran_out(reading.tokens) else None),
            usage=usage_of(self._spec, reading.tokens),
            seconds=round(time.monotonic() - began, 3),
            message=reading.message,
        )

    def _serialise_head(self, last: bool, streamed: bool) -> bytes:
        """All of a request but its history, as an object that is left open for that."""
        spec, wire = self._spec, self._wire
        body = {"model": spec.id, **wire.DEFAULTS, **(wire.STREAMED if streamed else {})}
        params = {**(spec.preset.params if spec.wire == spec.preset.api else {}), **spec.params}
        body |= wire.placed(params)
        if self._tools:
            body |= {"tools": self._tools, **(wire.NO_CALLS if last else {})}
        else:  # providers refuse these without tools, and `params` is for the whole job
            body.pop("tool_choice", None)
            body.pop("parallel_tool_calls", None)
        return to_json(body)[:-1] + b","

    def _read(self, reply: Json, turns: Sequence[Turn]) -> Reading:
        taken = (ask.id for turn in turns if isinstance(turn, Replied) for ask in turn.asks)
        reading = self._wire.read(self._redactor.data(reply, KEYWORDS), Asks(taken, self._redactor))
        if nested_over(DEEPEST_REPLY, reading.message):
            raise CaseError(f"the model's reply is nested over {DEEPEST_REPLY} deep; try another model")
        return reading

    def _ran_out(self, tokens: Tokens) -> bool:
        """In the Responses format, llama.cpp calls a reply completed even where it has cut it off."""
        cap = self._spec.params.get("max_output_tokens")
        full = self._spec.local and tokens.input + tokens.output >= CONTEXT
        return full or (isinstance(cap, int) and 0 < cap <= tokens.output)

    def _failure(self, rejected: Rejected, turns: Sequence[Turn]) -> Exception:
        body, files = self._redactor.data(rejected.body), self._conversations.can_withhold(turns)
        fault = failure(rejected.status, body, rejected.headers, self._spec.preset, files=files)
        if isinstance(fault, FilesRefused):
            self._conversations.withhold_files(turns)
        elif isinstance(fault, TryAgain) and fault.throttled:
            fault.pause, fault.streak = self._pace.pause(fault.wait), self._pace.streak
        return fault


def _ignore(_: str) -> None:
    pass
