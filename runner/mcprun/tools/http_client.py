"""The HTTP client for servers: its proxy, where its tokens are kept, and the checks on a body.

The SDK would read JSON for as long as it came, and limits an event of a stream by its bytes alone.
In an event, it would silently replace bytes that are not UTF-8.
"""

import hashlib
import re
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from urllib.parse import urlsplit

import httpx2

from mcprun import network
from mcprun.errors import ServerStartError
from mcprun.tools.http_status import content_type
from mcprun.tools.results import NoResultError
from mcprun.tools.session import encoding_problem, parse_message

_DATA_LINE = re.compile(rb"(?<![^\r\n])data:([^\r\n]*)")

_TIMEOUT = httpx2.Timeout(None, connect=15)  # tool_time and start_time bound the rest

# A write on a connection that the server is just closing for idleness would have an unknown outcome.
_LIMITS = httpx2.Limits(max_connections=None, max_keepalive_connections=None, keepalive_expiry=1.5)


def checked_response(response: httpx2.Response) -> httpx2.Response:
    headers = [(name, value) for name, value in response.headers.raw if name.lower() != b"content-encoding"]
    checked = httpx2.Response(
        response.status_code, headers=headers, stream=_CheckedStream(response), request=response.request
    )
    checked.encoding = "utf-8"  # an event stream is, whatever charset its header names
    return checked


class _CheckedStream(httpx2.AsyncByteStream):
    def __init__(self, response: httpx2.Response) -> None:
        self._response, self._events = response, content_type(response) == "text/event-stream"

    async def __aiter__(self) -> AsyncIterator[bytes]:
        buffer = bytearray()
        async for chunk in self._response.aiter_bytes():
            if self._events and (end := max(chunk.rfind(b"\n"), chunk.rfind(b"\r")) + 1):
                buffer += chunk[:end]
                yield self._checked(buffer)
                buffer, chunk = bytearray(), chunk[end:]
            buffer += chunk
            if len(buffer) > network.MAX_MESSAGE_BYTES:
                break
        yield self._checked(buffer)

    async def aclose(self) -> None:
        await self._response.aclose()

    def _checked(self, message: bytearray) -> bytes:
        if excess := network.exceeded_size_limit(message):
            # After any other error in a stream, the SDK would ask for the same event again.
            kind = httpx2.SSEError if self._events else NoResultError
            raise kind(f"it sent a message of {excess}; ask it for less")
        data = bytes(message)
        if not self._response.is_success or not (problem := encoding_problem(data)):
            return data
        if self._events:
            return _DATA_LINE.sub(_checked_data_line, data)
        if content_type(self._response) == "application/json":
            raise NoResultError(problem)
        return data


def _checked_data_line(line: re.Match[bytes]) -> bytes:
    """Put an error in place of a reply that is not UTF-8, so that the rest of its stream is still read."""
    if not (problem := encoding_problem(line[1])):
        return line[0]
    if not (message := parse_message(line[1])):
        raise httpx2.SSEError(problem)
    return b"data: " + message.model_dump_json(by_alias=True, exclude_unset=True).encode()


def token_folder(home: Path, url: str) -> Path:
    """The folder for a URL's tokens. It exists once somebody has begun to sign in there."""
    return home / "tokens" / hashlib.sha256(url.encode()).hexdigest()[:32]


def new_client(url: str, kind: Callable[..., httpx2.AsyncClient] = httpx2.AsyncClient) -> httpx2.AsyncClient:
    """A client for that URL's host alone, since its proxy is chosen by the URL."""
    try:
        # A client that is given its transport reads no proxy settings, and still trusts SSL_CERT_FILE.
        transport = httpx2.AsyncHTTPTransport(limits=_LIMITS, proxy=network.proxy_for(urlsplit(url)))
        return kind(timeout=_TIMEOUT, transport=transport)
    except (ValueError, OSError, httpx2.InvalidURL) as error:
        raise ServerStartError(network.http_setup_problem(error)) from None
