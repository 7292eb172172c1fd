"""The `Model` behind every job: a wire format, spoken to an endpoint at a pace."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Self

from pydantic_core import to_json

from mcprun.errors import CaseError, FilesRefusedError, ProviderError, RetryableModelError
from mcprun.events import ModelReply, Turn
from mcprun.job.prices import Tokens, usage_of
from mcprun.job.spec.model import ModelSpec
from mcprun.models.conversation import MessageBuilder
from mcprun.models.endpoint import Endpoint
from mcprun.models.local import CONTEXT, LocalModel
from mcprun.models.protocol import Model, OnText, Tools
from mcprun.models.provider_errors import classify_error
from mcprun.models.rate_limit import RateLimiter
from mcprun.models.tool_schemas import adapt_schema
from mcprun.models.wires import WIRES
from mcprun.models.wires.wire import CUT_OFF, KEYWORDS, Json, ParsedReply, ToolCallReader
from mcprun.parsing.values import is_nested_deeper
from mcprun.secrets import Redactor, StreamRedactor

MAX_REPLY_DEPTH = 150

_MALFORMED = (LookupError, TypeError, AttributeError, ValueError, OverflowError, RecursionError)


class ModelClient:
    def __init__(
        self,
        spec: ModelSpec,
        tools: Tools,
        *,
        connect: Callable[[], Awaitable[Endpoint]],
        pace: RateLimiter,
        redactor: Redactor,
        fallback: Model | None,
    ) -> None:
        self.name, self.fallback = redactor.text(spec.name), fallback
        self._spec, self._connect, self._pace, self._redactor = spec, connect, pace, redactor
        self._wire = WIRES[spec.wire]
        self._conversations = MessageBuilder()
        self._tools = [
            self._wire.tool(name, tool.description, adapt_schema(tool.schema, flat=spec.preset.flat_schemas))
            for name, tool in tools.items()
        ]
        self._head = cache(self._serialise_head)

    async def wait_for_rate_limit(self) -> None:
        await self._connect()
        await self._pace.acquire()

    async def reply(
        self, system: str, turns: Sequence[Turn], *, last: bool, on_text: OnText = None
    ) -> ModelReply:
        endpoint, wire = await self._connect(), self._wire
        trickle = StreamRedactor(self._redactor, on_text) if on_text else None
        streamed = self._spec.stream or trickle is not None
        join = partial(wire.join, show=trickle.add if trickle else _ignore) if streamed else None
        history = wire.history(system, list(self._conversations.steps(turns)))
        body = self._head(last, streamed) + to_json(history)[1:]
        began = time.monotonic()
        reply = None
        try:
            reply = await endpoint.post(wire.PATH, body, join)
            reading = self._read(reply, turns)
        except ProviderError as rejected:
            raise endpoint.refusals.weigh(self._failure(rejected, turns)) from None
        except _MALFORMED:
            quoted = json.dumps(self._redactor.data(reply))[:200] if reply else "it cannot be read"
            raise RetryableModelError(
                f"the model's reply is not in the {self._spec.wire} format: {quoted}"
            ) from None
        endpoint.refusals.replied()
        self._pace.replied()
        # Text that is joined from several parts may spell a secret that none of them held.
        text = self._redactor.text(reading.text)
        if trickle:
            trickle.finish(text)
        return ModelReply(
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

    def _read(self, reply: Json, turns: Sequence[Turn]) -> ParsedReply:
        taken = (ask.id for turn in turns if isinstance(turn, ModelReply) for ask in turn.asks)
        reading = self._wire.read(self._redactor.data(reply, KEYWORDS), ToolCallReader(taken, self._redactor))
        if is_nested_deeper(MAX_REPLY_DEPTH, reading.message):
            raise CaseError(f"the model's reply is nested over {MAX_REPLY_DEPTH} deep; try another model")
        return reading

    def _ran_out(self, tokens: Tokens) -> bool:
        """In the Responses format, llama.cpp calls a reply completed even where it has cut it off."""
        cap = self._spec.params.get("max_output_tokens")
        full = self._spec.local and tokens.input + tokens.output >= CONTEXT
        return full or (isinstance(cap, int) and 0 < cap <= tokens.output)

    def _failure(self, rejected: ProviderError, turns: Sequence[Turn]) -> Exception:
        body, files = self._redactor.data(rejected.body), self._conversations.can_withhold(turns)
        fault = classify_error(rejected.status, body, rejected.headers, self._spec.preset, files=files)
        if isinstance(fault, FilesRefusedError):
            self._conversations.withhold_files(turns)
        elif isinstance(fault, RetryableModelError) and fault.throttled:
            fault.pause, fault.streak = self._pace.pause(fault.wait), self._pace.streak
        return fault


def _ignore(_: str) -> None:
    pass


class ModelRegistry:
    """The endpoints, paces and local models of the runs in one command."""

    def __init__(self, *, show_progress: bool) -> None:
        self._show_progress = show_progress
        self._local: dict[Path | None, LocalModel] = {}
        self._endpoints: dict[tuple[object, ...], Endpoint] = {}
        self._paces: dict[tuple[object, ...], RateLimiter] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await asyncio.gather(*(endpoint.close() for endpoint in self._endpoints.values()))
        await asyncio.gather(*(model.close() for model in self._local.values()))

    async def start(self, spec: ModelSpec, redactor: Redactor) -> Callable[[Tools], Model]:
        """Get a model ready, and return what gives it a set of tools. Raises `RunError`.

        Its fallback is got ready when it is first used.
        """
        await self._endpoint(spec, redactor)
        return partial(self._model, spec, redactor)

    def pace(self, spec: ModelSpec) -> RateLimiter:
        """A provider counts requests by key and model, whichever task or job sends them."""
        return self._paces.setdefault(
            (spec.url, spec.api_key, spec.id, spec.interval), RateLimiter(spec.interval)
        )

    def _model(self, spec: ModelSpec, redactor: Redactor, tools: Tools) -> Model:
        return ModelClient(
            spec,
            tools,
            connect=partial(self._endpoint, spec, redactor),
            pace=self.pace(spec),
            redactor=redactor,
            fallback=self._model(spec.fallback, redactor, tools) if spec.fallback else None,
        )

    async def _endpoint(self, spec: ModelSpec, redactor: Redactor) -> Endpoint:
        url, key = spec.url, spec.api_key
        if url is None:
            if spec.gguf not in self._local:
                self._local[spec.gguf] = LocalModel(spec.gguf, show_progress=self._show_progress)
            url, key = await self._local[spec.gguf].base_url(), self._local[spec.gguf].key
        identity = (url, key, spec.wire, *spec.headers.items(), redactor)
        if identity not in self._endpoints:
            self._endpoints[identity] = Endpoint(url, key, WIRES[spec.wire].HEADERS | spec.headers, redactor)
        return self._endpoints[identity]
