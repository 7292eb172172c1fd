"""A provider's Batch API, through the `openai` package, which is slow to import. Nothing is retried here."""

import json
import ssl
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import IO, Any, TypeVar, cast
from urllib.parse import parse_qsl, urlsplit

import httpx2
import openai

from mcprun import network
from mcprun.errors import BatchGoneError, BatchQueueFullError, CaseError, RetryableModelError, RunError
from mcprun.job.spec.model import ModelSpec
from mcprun.models.client import Model, ModelRegistry
from mcprun.models.provider_errors import classify_error, is_error
from mcprun.models.wires import WIRES
from mcprun.models.wires.wire import Json
from mcprun.secrets import Redactor

T = TypeVar("T")

_TIMEOUT = httpx2.Timeout(300, connect=20)
_BODY_HEADERS = ("host", "content-type", "content-length", "transfer-encoding")
_QUEUE_FULL = "token_limit_exceeded"
_ENDINGS = ("completed", "expired", "cancelled", "failed")


@dataclass(frozen=True, slots=True)
class RemoteBatch:
    """A batch as its provider reports it."""

    id: str
    status: str
    done: int  # requests, whether or not they succeeded
    files: tuple[str, ...]  # of replies and of errors
    problem: str  # why it failed as a whole

    @property
    def has_ended(self) -> bool:
        return self.status in _ENDINGS

    @property
    def found_queue_full(self) -> bool:
        return self.status == "failed" and _QUEUE_FULL in self.problem


class BatchApi:
    """The files and batches of one model's account. Methods raise `RetryableModelError` or `RunError`."""

    def __init__(self, registry: ModelRegistry, spec: ModelSpec, redactor: Redactor) -> None:
        assert spec.preset.batch
        self._registry, self._spec, self._redactor = registry, spec, redactor
        self.model, self.rules = Model(registry, spec, redactor, {}), spec.preset.batch
        self._path = f"/v1{WIRES[spec.wire].PATH}"

    def request_line(self, request: str, body: bytes) -> bytes:
        head = json.dumps({"custom_id": request, "method": "POST", "url": self._path})
        return b'%s, "body": %s}\n' % (head[:-1].encode(), body)

    def outcome(self, line: Json) -> Json | Exception:
        """The reply in a line of results, or else the error that an ordinary request would have raised."""
        response = line["response"] if isinstance(line.get("response"), dict) else {}
        status, body, error = response.get("status_code"), response.get("body"), line.get("error")
        status = status if isinstance(status, int) else 200
        if status < 300 and body and isinstance(body, dict) and not is_error(body):
            return body
        if not response and isinstance(error, dict) and error.get("code") == "batch_expired":
            return RetryableModelError("the batch expired before it got to this request")
        return classify_error(status, self._redactor.data(body or {"error": error}), {}, self._spec.preset)

    async def upload(self, name: str, lines: IO[bytes]) -> str:
        async def send(client: openai.AsyncOpenAI) -> str:
            lines.seek(0)
            return (await client.files.create(file=(name, lines), purpose="batch")).id

        return await self._call(send)

    async def is_ready(self, file: str) -> bool:
        if not self.rules.imports_files:
            return True
        found = await self._call(lambda client: client.files.retrieve(file))
        return str(found.status) not in ("pending", "running")

    async def find_files(self, name: str) -> list[str]:
        async def search(client: openai.AsyncOpenAI) -> list[str]:
            return [file.id async for file in client.files.list(purpose="batch") if file.filename == name]

        return await self._call(search)

    async def download(self, file: str, into: IO[bytes]) -> None:
        async def fetch(client: openai.AsyncOpenAI) -> None:
            into.seek(0)
            into.truncate()
            async with client.files.with_streaming_response.content(file) as response:
                async for chunk in response.iter_bytes():
                    into.write(chunk)
            into.seek(0)
            if into.read(1024).lstrip()[:1] not in (b"", b"{"):  # such as a gateway's page
                raise ValueError("it is not JSON Lines")
            into.seek(0)

        await self._call(fetch)

    async def delete(self, file: str) -> None:
        with suppress(BatchGoneError):
            await self._call(lambda client: client.files.delete(file))

    async def create(self, file: str) -> RemoteBatch:
        """After a `RetryableModelError` the batch may exist all the same, so `find` it before a retry."""
        endpoint = cast(Any, self.rules.endpoint or self._path)
        return await self._batch(
            lambda client: client.batches.create(
                input_file_id=file, endpoint=endpoint, completion_window="24h"
            )
        )

    async def find(self, file: str) -> RemoteBatch | None:
        """The batch of this file. Every page is read, since providers differ in their order."""

        async def search(client: openai.AsyncOpenAI) -> RemoteBatch | None:
            async for batch in client.batches.list(limit=100):
                if batch.input_file_id == file:
                    return self._read(batch)
            return None

        return await self._call(search)

    async def get(self, batch: str) -> RemoteBatch:
        return await self._batch(lambda client: client.batches.retrieve(batch))

    async def cancel(self, batch: str) -> RemoteBatch:
        return await self._batch(lambda client: client.batches.cancel(batch))

    async def _batch(
        self, request: Callable[[openai.AsyncOpenAI], Awaitable[openai.types.Batch]]
    ) -> RemoteBatch:
        async def send(client: openai.AsyncOpenAI) -> RemoteBatch:
            return self._read(await request(client))

        return await self._call(send)

    def _read(self, batch: openai.types.Batch) -> RemoteBatch:
        if not (batch.id and batch.status):
            raise ValueError("it is not a batch")
        counts, errors = batch.request_counts, (batch.errors and batch.errors.data) or []
        problems = dict.fromkeys(f"{error.message} ({error.code})" for error in errors[:3])
        return RemoteBatch(
            batch.id,
            batch.status.lower().replace("canceled", "cancelled"),
            (counts.completed or 0) + (counts.failed or 0) if counts else 0,
            tuple(filter(None, (batch.output_file_id, batch.error_file_id))),
            self._redactor.text("; ".join(problems))[:500] or "the provider gave no reason",
        )

    async def _call(self, request: Callable[[openai.AsyncOpenAI], Awaitable[T]]) -> T:
        async def attempt() -> T:
            try:
                async with await self._client() as client:
                    return await request(client)
            except openai.APIStatusError as error:
                raise self._refusal(error) from None
            except (openai.APIConnectionError, httpx2.HTTPError) as error:
                cause = error.__cause__ or error
                reason = f"the connection to the Batch API failed: {str(cause) or type(cause).__name__}"
                is_unreachable = isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout)
                raise RetryableModelError(self._redactor.text(reason), unreachable=is_unreachable) from None
            except (openai.OpenAIError, AttributeError, TypeError, ValueError):  # the SDK validates nothing
                raise RetryableModelError("the Batch API's answer is not in OpenAI's format") from None

        return await self.model.with_valid_token(attempt)

    def _refusal(self, error: openai.APIStatusError) -> Exception:
        status, body, request = error.status_code, self._redactor.data(error.body), error.request
        said = body.get("message") or body if isinstance(body, dict) else body
        place = self._redactor.text(f"{request.method} {request.url.path}")
        reason = f"the Batch API answered {place} with HTTP {status}: {' '.join(str(said).split())[:500]}"
        if _QUEUE_FULL in str(body):
            return BatchQueueFullError(reason)
        if status in (404, 405):
            return BatchGoneError(reason)
        meaning = classify_error(status, {"error": body}, error.response.headers, self._spec.preset)
        return (
            RunError(reason)
            if isinstance(meaning, CaseError) and not isinstance(meaning, RunError)
            else meaning
        )

    @cached_property
    def _trust(self) -> ssl.SSLContext:
        return httpx2.create_ssl_context()

    async def _client(self) -> openai.AsyncOpenAI:
        """A client that sends the job's own headers alone. The SDK would add some from the environment."""
        headers = (await self._registry.endpoint(self._spec, self._redactor)).headers
        url = urlsplit(self._spec.url or "")

        async def replace_headers(request: httpx2.Request) -> None:
            of_body = {name: request.headers[name] for name in _BODY_HEADERS if name in request.headers}
            request.headers = httpx2.Headers(headers | of_body)

        return openai.AsyncOpenAI(
            api_key="replaced",
            base_url=url._replace(netloc=url.netloc.rpartition("@")[2], query="").geturl(),
            default_query=dict(parse_qsl(url.query)),
            max_retries=0,  # a second POST would make a second batch
            timeout=_TIMEOUT,
            http_client=httpx2.AsyncClient(
                proxy=network.proxy_for(url),
                verify=self._trust,
                trust_env=False,
                event_hooks={"request": [replace_headers]},
            ),
        )
