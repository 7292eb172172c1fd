"""The client for a job's model, and the registry of the connections that models share."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

from pydantic_core import to_json

from mcprun.errors import (
    CaseError,
    FilesRefusedError,
    KeyRefusedError,
    ModelConfigError,
    ProviderError,
    RetryableModelError,
)
from mcprun.events import ModelReply, Prompt, Turn
from mcprun.job.prices import usage_of
from mcprun.job.spec.model import KeyCommand, ModelSpec
from mcprun.models.conversation import Message, MessageBuilder
from mcprun.models.endpoint import Endpoint, OnData
from mcprun.models.key_command import TokenCache
from mcprun.models.local import CONTEXT, MAX_OUTPUT_TOKENS, LocalModel
from mcprun.models.prompt_cache import PromptCache
from mcprun.models.provider_errors import classify_error, parse_upstream_error
from mcprun.models.rate_limit import RateLimiter
from mcprun.models.reasoning import AnswerStream, split_reasoning
from mcprun.models.tool_schemas import adapt_schema
from mcprun.models.wires import WIRES
from mcprun.models.wires.wire import (
    CONTEXT_FULL,
    CUT_OFF,
    KEYWORDS,
    UNCLOSED_REASONING,
    Breakpoints,
    Json,
    ParsedReply,
    ToolCallReader,
)
from mcprun.outages import Outage
from mcprun.parsing.values import is_nested_deeper
from mcprun.secrets import Redactor, StreamRedactor
from mcprun.tools.catalog import Tool
from mcprun.tools.tool_list import READ_RESULT, name_of

T = TypeVar("T")
Tools = Mapping[str, Tool]
OnText = Callable[[str], None] | None  # is given the answer piece by piece, redacted

MAX_REPLY_DEPTH = 150
PROBE_SECONDS = 30.0
# It names JSON, since with `response_format: json_object` OpenAI refuses a prompt that does not.
PROBE = Prompt("Are you there? Reply with only this JSON: {}")

_OUTPUT_CAPS = {"max_tokens", "max_completion_tokens", "max_output_tokens", "n_predict"}
_MALFORMED = (LookupError, TypeError, AttributeError, ValueError, OverflowError, RecursionError)


class Model:
    """A model with a fixed set of tools. `reply` raises `RetryableModelError`, `CaseError` or `RunError`."""

    def __init__(
        self,
        registry: "ModelRegistry",
        spec: ModelSpec,
        redactor: Redactor,
        tools: Tools,
        prompt_caches: dict[tuple[int, bytes], PromptCache] | None = None,
    ) -> None:
        """`prompt_caches` are the task's, so that cases whose tools change alike still share a prefix."""
        caches = {} if prompt_caches is None else prompt_caches
        self.name = redactor.text(spec.name)
        # It takes over a case to which this one has failed to give a first reply.
        self.fallback = Model(registry, spec.fallback, redactor, tools, caches) if spec.fallback else None
        self.is_batched = spec.batch
        self._spec, self._redactor, self._limiter = spec, redactor, registry.rate_limiter(spec)
        self.tools, self.with_tools = tools, partial(Model, registry, spec, redactor, prompt_caches=caches)
        self._url, self._find_endpoint = spec.url, partial(registry.endpoint, spec, redactor)
        self._fixed_endpoint: Endpoint | None = None
        self._token, self._local_model = registry.token_cache(spec), partial(registry.local_model, spec)
        self.outage, self._reached = registry.outage(spec), registry.reached
        self._params = _default_params(spec) | spec.params
        self._wire = WIRES[spec.wire]
        self._messages = MessageBuilder(name_of(READ_RESULT, tools) or READ_RESULT.name)
        self._tools = [
            self._wire.tool(name, tool.description, adapt_schema(tool.schema, flat=spec.preset.flat_schemas))
            for name, tool in tools.items()
        ]
        self._head = cache(self._serialise_head)
        self.prompt_cache: PromptCache | None = None
        if spec.caching:
            listed = to_json(self._tools)
            new = PromptCache(spec, spec.caching, self._params, listed)
            self.prompt_cache = caches.setdefault((len(spec.chain), listed), new)

    async def wait_for_prompt_cache(self, system: str, turns: Sequence[Turn]) -> None:
        """Wait until a case's first request can read its prefix from the cache, where that pays."""
        if self.prompt_cache:
            await self.prompt_cache.wait_until_warm(system, self._messages.build(turns))

    async def wait_for_rate_limit(self) -> None:
        """Wait until one request may go. A local fallback starts here, so this may raise `RunError`."""
        await self._connect()
        await self._limiter.acquire()

    def hold_back(self, seconds: float) -> None:
        """Send no request for as long as the provider has asked."""
        self._limiter.hold(seconds)

    def address_is_right(self, *, has_worked: bool) -> bool:
        """Whether a failure may be an outage rather than a mistake. `has_worked` is what one case knows.

        The local model is this process's own, so nobody else would bring it back.
        """
        if has_worked:
            self._reached.add(self._url)
        return bool(self._url) and self._url in self._reached

    async def reply(
        self,
        system: str,
        turns: Sequence[Turn],
        *,
        last: bool,
        on_text: OnText = None,
        on_data: OnData = lambda: None,
    ) -> ModelReply:
        """Make one request. `last` asks for an answer with no more calls. `on_text` asks for a stream."""
        try:
            reply = await self.with_valid_token(partial(self._request, system, turns, last, on_text, on_data))
        except RetryableModelError as error:
            if error.throttled:
                error.pause, error.streak = self._limiter.pause(error.wait), self._limiter.streak
            if error.throttled or error.unavailable:
                self._reached.add(self._url)
            raise
        finally:
            if self.prompt_cache:
                self.prompt_cache.release()
        self._reached.add(self._url)
        self._limiter.replied()
        self.outage.end()
        return reply

    async def probe(self) -> ModelReply:
        """Make the smallest request that shows whether the provider is up. It raises as `reply` does.

        It keeps the job's `params`, which may choose the route, or the size at which Ollama loads the model.
        """
        await self.wait_for_rate_limit()
        request = partial(self.with_tools({})._request, "", [PROBE], False, None, lambda: None)
        try:
            async with asyncio.timeout(PROBE_SECONDS):
                return await self.with_valid_token(request)
        except TimeoutError:
            raise RetryableModelError(f"the model gave no reply to a probe in {PROBE_SECONDS:g}s") from None
        except RetryableModelError as error:
            self.hold_back(error.wait or 0.0)
            raise

    def encode(self, system: str, turns: Sequence[Turn], *, last: bool) -> bytes:
        """The body of a request in a batch. It is marked only if it is sure not to be refused for that."""
        messages, prompt_cache = self._messages.build(turns), self.prompt_cache
        is_sure = prompt_cache and prompt_cache.charges_for_writes
        marks = prompt_cache.breakpoints(system, messages) if prompt_cache and is_sure else None
        return self._body(system, messages, marks, last, streamed=False)

    def decode_batched(self, reply: Json, turns: Sequence[Turn]) -> ModelReply:
        """A reply that came in a batch, at a batch's price. Raises `RetryableModelError` or `CaseError`."""
        try:
            parsed = self._read(reply, turns)
        except _MALFORMED:
            raise self._malformed(reply) from None
        return self._as_event(replace(parsed, tokens=replace(parsed.tokens, batch=True)), seconds=0.0)

    @property
    def output_cap(self) -> int | None:
        """The most tokens that `params` allows a reply."""
        caps = (self._params.get(name) for name in _OUTPUT_CAPS)
        return max((cap for cap in caps if isinstance(cap, int) and cap > 0), default=None)

    async def with_valid_token(self, request: Callable[[], Awaitable[T]]) -> T:
        """Make a request, and make it again with a new token if one from a command is refused."""
        if self._token is None:
            return await request()
        run = self._token.runs
        with suppress(KeyRefusedError):
            return await request()
        self._token.expire(run)
        try:
            return await request()
        except KeyRefusedError as error:
            raise ModelConfigError(f"{error}; its command was run again, and that did not help") from None

    async def _request(
        self, system: str, turns: Sequence[Turn], last: bool, on_text: OnText, on_data: OnData
    ) -> ModelReply:
        endpoint, wire = await self._connect(), self._wire
        stream = StreamRedactor(self._redactor, on_text) if on_text else None
        streamed = self._spec.stream or stream is not None
        show = AnswerStream(stream.add).add if stream else lambda _: None
        messages = self._messages.build(turns)
        marks = self.prompt_cache.breakpoints(system, messages) if self.prompt_cache else None

        async def send(marks: Breakpoints | None) -> Json:
            body = self._body(system, messages, marks, last, streamed)
            async with self._sharing(system):
                join = partial(wire.join, show=show)
                return await endpoint.post(wire.PATH, body, join, on_data, streamed=streamed)

        began = time.monotonic()
        reply = None
        try:
            if self.prompt_cache and marks:
                reply, marks = await self.prompt_cache.send_marked(send, marks)
            else:
                reply = await send(None)
            parsed = self._read(reply, turns)
        except ProviderError as rejection:
            raise endpoint.escalate(self._classify(rejection, turns)) from None
        except _MALFORMED:
            raise self._malformed(reply) from None
        endpoint.rejections = None
        if stream:
            stream.finish(parsed.text)
        return self._as_event(parsed, round(time.monotonic() - began, 3), marks.split if marks else None)

    async def _connect(self) -> Endpoint:
        """Its endpoint. That of a local model, or of a key from a command, may change."""
        endpoint = self._fixed_endpoint or await self._find_endpoint()
        self._fixed_endpoint = endpoint if self._url and not self._token else None
        return endpoint

    def _sharing(self, system: str) -> AbstractAsyncContextManager[None]:
        if self._url:
            return nullcontext()
        return self._local_model().sharing(to_json(self._tools or system))

    def _malformed(self, reply: Json | None) -> RetryableModelError:
        quoted = json.dumps(self._redactor.data(reply))[:200] if reply else "it cannot be read"
        return RetryableModelError(f"the model's reply is not in the {self._spec.wire} format: {quoted}")

    def _as_event(self, parsed: ParsedReply, seconds: float, cache_split: int | None = None) -> ModelReply:
        return ModelReply(
            text=parsed.text,
            asks=parsed.calls,
            reasoning=parsed.reasoning,
            fault=self._fault(parsed),
            usage=usage_of(self._spec, parsed.tokens),
            seconds=seconds,
            message=parsed.message,
            cache_split=cache_split,
        )

    def _body(
        self, system: str, messages: Sequence[Message], marks: Breakpoints | None, last: bool, streamed: bool
    ) -> bytes:
        history = self._wire.history(marks.system if marks else system, messages)
        if marks:
            self._wire.mark(history, marks)
            history |= marks.fields
        return self._head(last, streamed, bool(marks and marks.tools)) + to_json(history)[1:]

    def _serialise_head(self, last: bool, streamed: bool, mark_tools: bool) -> bytes:
        """All of a request but its history, as an object that is left open for that."""
        spec, wire = self._spec, self._wire
        body = {"model": spec.id, **wire.DEFAULTS, **(wire.STREAMED if streamed else {})}
        body |= wire.request_params(self._params)
        if self._tools:
            mark = self.prompt_cache.mark() if self.prompt_cache and mark_tools else None
            tools = [*self._tools[:-1], self._tools[-1] | (mark or {})]
            body |= {"tools": tools, **(wire.NO_CALLS if last else {})}
        else:  # providers refuse these without tools, and `params` is for the whole job
            body.pop("tool_choice", None)
            body.pop("parallel_tool_calls", None)
        return to_json(body)[:-1] + b","

    def _read(self, reply: Json, turns: Sequence[Turn]) -> ParsedReply:
        taken = (call.id for turn in turns if isinstance(turn, ModelReply) for call in turn.asks)
        parsed = self._wire.read(self._redactor.data(reply, KEYWORDS), ToolCallReader(taken, self._redactor))
        if is_nested_deeper(MAX_REPLY_DEPTH, parsed.message):
            raise CaseError(f"the model's reply is nested over {MAX_REPLY_DEPTH} deep; try another model")
        # Text that is joined from several parts may spell a secret that none of them held.
        reasoning, answer, unclosed = split_reasoning(self._redactor.text(parsed.text))
        return replace(
            parsed,
            text=answer,
            reasoning="\n\n".join(filter(None, (parsed.reasoning, reasoning))),
            fault=parsed.fault or (UNCLOSED_REASONING if unclosed and not parsed.calls else None),
        )

    def _fault(self, reply: ParsedReply) -> str | None:
        """Why a reply is unusable. In the Responses format, llama.cpp calls even a cut-off one completed."""
        params, tokens = self._params, reply.tokens
        cap = params.get("max_output_tokens")
        if not reply.has_finish_reason:
            cap = params.get("max_completion_tokens") or params.get("max_tokens")
        if not self._url and tokens.input + tokens.output >= CONTEXT:
            return CONTEXT_FULL
        if reply.fault == CUT_OFF and self._wire.stops_only_when_full(params):
            return CONTEXT_FULL
        return reply.fault or (CUT_OFF if isinstance(cap, int) and 0 < cap <= tokens.output else None)

    def _classify(self, rejection: ProviderError, turns: Sequence[Turn]) -> Exception:
        body = self._redactor.data(parse_upstream_error(rejection.body))
        files = self._messages.can_withhold(turns)
        error = classify_error(rejection.status, body, rejection.headers, self._spec.preset, files=files)
        if isinstance(error, FilesRefusedError):
            self._messages.withhold_files(turns)
        return error


def _default_params(spec: ModelSpec) -> Json:
    """The fields of a request that the job's `params` go over."""
    if spec.local and _OUTPUT_CAPS.isdisjoint(spec.params):
        return {"max_output_tokens" if spec.wire == "responses" else "max_tokens": MAX_OUTPUT_TOKENS}
    return dict(spec.preset.params) if spec.wire == spec.preset.api else {}


class ModelRegistry:
    """The endpoints, rate limiters, outages, tokens and local models of the runs in one command."""

    def __init__(self, *, show_progress: bool) -> None:
        self._show_progress = show_progress
        self._local: dict[Path | None, LocalModel] = {}
        self._endpoints: dict[tuple[object, ...], Endpoint] = {}
        self._limiters: dict[tuple[object, ...], RateLimiter] = {}
        self._outages: dict[tuple[object, ...], Outage] = {}
        self._tokens: dict[str, TokenCache] = {}
        self.reached: set[str | None] = set()  # the URLs that have given a reply, a 429 or a 5xx

    async def aclose(self) -> None:
        await asyncio.gather(*(endpoint.close() for endpoint in self._endpoints.values()))
        await asyncio.gather(*(model.close() for model in self._local.values()))
        await asyncio.gather(*(token.close() for token in self._tokens.values()))

    async def start(self, spec: ModelSpec, redactor: Redactor) -> Callable[[Tools], Model]:
        """Get a model ready, and return what gives it a set of tools. Raises `RunError`.

        Its fallback is got ready when it is first used.
        """
        await self.endpoint(spec, redactor)
        return partial(Model, self, spec, redactor)

    def rate_limiter(self, spec: ModelSpec) -> RateLimiter:
        """The limiter for a key and model, since a provider counts their requests whoever sends them."""
        key = spec.url, str(spec.api_key), spec.id, spec.interval
        return self._limiters.setdefault(key, RateLimiter(spec.interval))

    def outage(self, spec: ModelSpec) -> Outage:
        """One model of a provider may be down while its others are up, and one key may be throttled."""
        return self._outages.setdefault((spec.url, str(spec.api_key), spec.id), Outage())

    def token_cache(self, spec: ModelSpec) -> TokenCache | None:
        """The token of a model whose key is a command. Models with the same command and folder share it."""
        if not isinstance(spec.api_key, KeyCommand):
            return None
        return self._tokens.setdefault(str(spec.api_key), TokenCache(spec.api_key))

    def local_model(self, spec: ModelSpec) -> LocalModel:
        if spec.gguf not in self._local:
            self._local[spec.gguf] = LocalModel(spec.gguf, show_progress=self._show_progress)
        return self._local[spec.gguf]

    async def endpoint(self, spec: ModelSpec, redactor: Redactor) -> Endpoint:
        url, key = spec.url, spec.api_key if isinstance(spec.api_key, str) else None
        if url is None:
            url, key = await self.local_model(spec).base_url(), self.local_model(spec).key
        elif token := self.token_cache(spec):
            key = await token.get(redactor)
        identity = (url, key, spec.wire, *spec.headers.items(), redactor)
        if identity not in self._endpoints:
            self._endpoints[identity] = Endpoint(url, key, WIRES[spec.wire].HEADERS | spec.headers, redactor)
        return self._endpoints[identity]
