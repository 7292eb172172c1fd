"""One HTTP endpoint that takes JSON and gives JSON, whole or as a stream of events.

It speaks through aiohttp itself. The openai package costs four times the CPU for a request and most of a
second to import, and sends keys from the environment to any host.
"""

import asyncio
import re
import ssl
from collections import Counter
from collections.abc import AsyncGenerator, AsyncIterable, Awaitable, Callable, Mapping
from contextlib import aclosing
from functools import cache
from importlib.metadata import version
from typing import Any
from urllib.parse import SplitResult, urlsplit

import aiohttp
import httpx2
import yarl
from aiohttp.http_exceptions import HttpProcessingError

from mcprun import network
from mcprun.errors import CaseError, ProviderError, RetryableModelError, RunError
from mcprun.models.provider_errors import is_error
from mcprun.models.wires.wire import STREAM_END
from mcprun.parsing.values import load_json
from mcprun.secrets import Redactor, basic_credentials

Join = Callable[[AsyncIterable[Any]], Awaitable[dict[str, Any]]]
OnData = Callable[[], None]  # is called whenever bytes of a reply's body arrive

_TIMEOUT = aiohttp.ClientTimeout(sock_connect=20)  # the case's own limit bounds the rest
_MAX_HEADER_BYTES = 64 << 10
_DEFAULT_HEADERS = {
    "accept": "application/json",
    "content-type": "application/json",
    "user-agent": f"mcp-run/{version('mcp-run-jobs')}",
}

MAX_REPLY_BYTES = 64 << 20  # bytes once unzipped, and over all the events of a stream
MAX_IDENTICAL_ERRORS = 20  # with no reply before them, they point to the job's `params` or tools
_POLL_SECONDS = 0.25
_JSON_LINES = "application/x-ndjson"
_EVENT_STREAM = re.compile(r"\s*(data|event|id|retry)?:")


class Endpoint:
    """The connection pool for one base URL and its credentials."""

    def __init__(
        self, base_url: str, api_key: str | None, headers: Mapping[str, str], redactor: Redactor
    ) -> None:
        url = urlsplit(base_url)
        self._host = url.netloc.rpartition("@")[2]
        self._url, self._redactor = url._replace(netloc=self._host), redactor
        self.rejections: Counter[str] | None = Counter()  # None once a request has had a reply
        key = (api_key or "").strip()
        sent = _DEFAULT_HEADERS | ({"authorization": f"Bearer {key}"} if key else {})
        sent |= {name.lower(): value.strip() for name, value in headers.items()}
        if url.username:
            sent["authorization"] = f"Basic {basic_credentials(base_url)}"
        self.headers = sent  # not the session's, which aiohttp would send to a proxy too
        try:
            proxy, trust = network.proxy_and_trust(self._url)
        except (ValueError, OSError, httpx2.InvalidURL) as error:
            raise RunError(network.http_setup_problem(error)) from None
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, ssl=trust, socket_factory=network.keepalive_socket),
            proxy=proxy,
            timeout=_TIMEOUT,
            max_line_size=_MAX_HEADER_BYTES,
            max_field_size=_MAX_HEADER_BYTES,
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    async def post(
        self, path: str, body: bytes, join: Join, on_data: OnData, *, streamed: bool
    ) -> dict[str, Any]:
        """Send a request. `join` reads a stream, asked for or not. Raises `ProviderError`, unredacted."""
        url = _request_url(self._url, path)
        # llama.cpp drops the connection after a stream without saying so, and the next request would
        # fail on it. Without TLS, a new one costs next to nothing.
        headers = self.headers | ({"connection": "close"} if streamed and self._url.scheme == "http" else {})
        try:
            # The job's headers are for this host alone, so no redirect is followed.
            async with self._session.post(url, data=body, headers=headers, allow_redirects=False) as response:
                is_json = response.content_type.endswith(("/json", "+json"))
                if streamed and response.status < 300 and not is_json:
                    return await _join_stream(response, _chunks(response, on_data), join)
                reply = await _read_body(response, on_data)
                if response.status < 300 and _is_stream(response, reply):
                    return await _join_stream(response, reply.encode(), join)
        except (aiohttp.ClientError, httpx2.HTTPError, OSError) as error:
            raise self._connection_failure(error) from None
        if response.status >= 300 or not isinstance(reply, dict) or is_error(reply):
            raise ProviderError(response.status, reply, response.headers)
        return reply

    def escalate(self, error: Exception) -> Exception:
        """Make a case's error the run's, if it keeps coming and no request has ever succeeded."""
        if type(error) is CaseError and self.rejections is not None:
            self.rejections[str(error)] += 1
            if self.rejections[str(error)] >= MAX_IDENTICAL_ERRORS:
                return RunError(f"{error} (as it did to the requests before)")
        return error

    async def close(self) -> None:
        await self._session.close()

    def _connection_failure(self, error: BaseException) -> Exception:
        if isinstance(error, aiohttp.ClientHttpProxyError):  # its own text has the proxy's password
            reason = f"the proxy answered HTTP {error.status} for {self._host}"
            return RetryableModelError(reason, unreachable=True)
        cause = error.__cause__ or error
        message = cause.message if isinstance(cause, HttpProcessingError) else str(cause)
        detail = " ".join(self._redactor.text(message or type(cause).__name__).split())
        if isinstance(cause, ssl.SSLCertVerificationError):
            return RunError(f"the certificate of {self._host} is not trusted: {detail}")
        if isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError):
            return RetryableModelError(f"cannot reach the model at {self._host}: {detail}", unreachable=True)
        return RetryableModelError(f"the connection to the model at {self._host} failed: {detail}")


@cache
def _request_url(base: SplitResult, path: str) -> yarl.URL:
    """The URL, marked as encoded. aiohttp would undo some of a query's escapes, breaking a signed one."""
    url = httpx2.URL(base._replace(path=base.path.rstrip("/") + path).geturl())
    return yarl.URL(str(url), encoded=True)


async def _read_body(response: aiohttp.ClientResponse, on_data: OnData) -> Any:
    """Its JSON, or else its text."""
    body = b"".join([chunk async for chunk in _chunks(response, on_data)])
    try:
        return _parse_json(body)
    except (ValueError, RecursionError):
        return body.decode("utf-8", "replace")


def _is_stream(response: aiohttp.ClientResponse, body: Any) -> bool:
    """Whether a body is a stream after all, as from a gateway that always streams or mislabels one."""
    return isinstance(body, str) and bool(response.content_type == _JSON_LINES or _EVENT_STREAM.match(body))


async def _join_stream(
    response: aiohttp.ClientResponse, content: bytes | AsyncIterable[bytes], join: Join
) -> dict[str, Any]:
    try:
        async with aclosing(_read_events(content, in_lines=response.content_type == _JSON_LINES)) as events:
            return await join(events)
    except ProviderError as error:
        # Azure's Retry-After is among the stream's headers, or among those that its error lists.
        headers = dict(response.headers)
        match error.body:
            case {"error": {"headers": dict(listed)}} | {"headers": dict(listed)}:
                headers |= listed
        error.headers = {name.lower(): str(value) for name, value in headers.items()}
        raise


async def _read_events(content: bytes | AsyncIterable[bytes], *, in_lines: bool) -> AsyncGenerator[Any, None]:
    """Server-sent events, or lines of JSON. Raises `ProviderError` for one that is an error."""
    stream = httpx2.Response(
        200,
        headers={"content-type": "text/event-stream"},
        content=content,
        request=httpx2.Request("POST", "/"),
    )
    async for item in stream.aiter_lines(None) if in_lines else httpx2.EventSource(stream, None):
        text = item if isinstance(item, str) else item.data
        if text.startswith("[DONE]"):
            yield STREAM_END
            return
        if text:
            data = _parse_json(text.encode())
            if isinstance(data, dict) and is_error(data):
                raise ProviderError(200, data)
            yield data


def _parse_json(message: bytes) -> Any:
    if excess := network.exceeded_size_limit(message):
        raise _too_large(excess)
    return load_json(message)


def _too_large(excess: str) -> CaseError:
    return CaseError(f"the model's reply holds {excess}; check its base_url, or cap its tokens in params")


async def _chunks(response: aiohttp.ClientResponse, on_data: OnData) -> AsyncGenerator[bytes, None]:
    content, size = response.content, 0
    while not content.at_eof():
        chunk = content.read_nowait() or await _next_chunk(response)
        if (size := size + len(chunk)) > MAX_REPLY_BYTES:
            raise _too_large(f"over {MAX_REPLY_BYTES >> 20} MB")
        if chunk:
            on_data()
        yield chunk


async def _next_chunk(response: aiohttp.ClientResponse) -> bytes:
    """Poll for data, since on a malformed chunk aiohttp closes the connection and wakes no reader."""
    try:
        async with asyncio.timeout(_POLL_SECONDS):
            return await response.content.readany()
    except TimeoutError:
        return b""
    except RuntimeError:  # which is how it says that the connection has closed
        raise aiohttp.ClientPayloadError("its body is not valid HTTP") from None
