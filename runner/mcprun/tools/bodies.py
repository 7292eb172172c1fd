"""A server's HTTP body, passed on only a whole message at a time, and only within the limits on one.

The SDK would read JSON for as long as it came, and limits an event of a stream by its bytes alone.
"""

from collections.abc import AsyncIterator

import httpx2

from mcprun.tools import sizes
from mcprun.tools.results import NoResult
from mcprun.tools.statuses import content_type


def limited(response: httpx2.Response) -> httpx2.Response:
    headers = [(name, value) for name, value in response.headers.raw if name.lower() != b"content-encoding"]
    return httpx2.Response(
        response.status_code, headers=headers, stream=_Messages(response), request=response.request
    )


class _Messages(httpx2.AsyncByteStream):
    def __init__(self, response: httpx2.Response) -> None:
        self._response, self._events = response, content_type(response) == "text/event-stream"

    async def __aiter__(self) -> AsyncIterator[bytes]:
        held = bytearray()
        async for chunk in self._response.aiter_bytes():
            if self._events and (end := max(chunk.rfind(b"\n"), chunk.rfind(b"\r")) + 1):
                held += chunk[:end]
                yield self._checked(held)
                held, chunk = bytearray(), chunk[end:]
            held += chunk
            if len(held) > sizes.LONGEST_MESSAGE:
                break
        yield self._checked(held)

    async def aclose(self) -> None:
        await self._response.aclose()

    def _checked(self, message: bytearray) -> bytes:
        if excess := sizes.excess(message):
            # After any other error in a stream, the SDK would ask for the same event again.
            kind = httpx2.SSEError if self._events else NoResult
            raise kind(f"it sent a message of {excess}; ask it for less")
        return bytes(message)
