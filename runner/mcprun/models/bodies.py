"""Reading the body of a model's reply, whole or event by event, up to a limit."""

import asyncio
import json
from collections.abc import AsyncGenerator
from typing import Any

import aiohttp
import httpx2

from mcprun.events import CaseError
from mcprun.models.failures import Rejected
from mcprun.tools import sizes

LONGEST_REPLY = 64 << 20  # bytes once unzipped, and over all the events of a stream

_LOOK_AGAIN = 0.25  # seconds


async def whole(response: aiohttp.ClientResponse) -> Any:
    """Its JSON, or else its text."""
    body = b"".join([chunk async for chunk in _chunks(response)])
    try:
        return _parsed(body)
    except (ValueError, RecursionError):
        return body.decode("utf-8", "replace")


async def events(response: aiohttp.ClientResponse) -> AsyncGenerator[Any, None]:
    """Server-sent events, or lines of JSON. Raises `Rejected` for one that is an error."""
    stream = httpx2.Response(
        200,
        headers={"content-type": "text/event-stream"},
        content=_chunks(response),
        request=httpx2.Request("POST", "/"),
    )
    in_lines = response.content_type == "application/x-ndjson"
    async for item in stream.aiter_lines(None) if in_lines else httpx2.EventSource(stream, None):
        text = item if isinstance(item, str) else item.data
        if text.startswith("[DONE]"):
            return
        if text:
            data = _parsed(text.encode())
            if isinstance(data, dict) and data.get("error"):
                raise Rejected(200, data["error"])
            yield data


def _parsed(message: bytes) -> Any:
    if excess := sizes.excess(message):
        raise _too_large(excess)
    return json.loads(message)


def _too_large(excess: str) -> CaseError:
    return CaseError(f"the model's reply holds {excess}; check its base_url, or cap its tokens in params")


async def _chunks(response: aiohttp.ClientResponse) -> AsyncGenerator[bytes, None]:
    content, size = response.content, 0
    while not content.at_eof():
        chunk = content.read_nowait() or await _next_chunk(response)
        if (size := size + len(chunk)) > LONGEST_REPLY:
            raise _too_large(f"over {LONGEST_REPLY >> 20} MB")
        yield chunk


async def _next_chunk(response: aiohttp.ClientResponse) -> bytes:
    """On a malformed chunk aiohttp closes the connection without waking the reader, who must look again."""
    try:
        async with asyncio.timeout(_LOOK_AGAIN):
            return await response.content.readany()
    except TimeoutError:
        return b""
    except RuntimeError:  # which is how it says that the connection has closed
        raise aiohttp.ClientPayloadError("its body is not valid HTTP") from None
