"""A server at a URL, over Streamable HTTP or the older SSE.

The SDK's transports hide a failure's status, and do not tell a request that never left from one whose reply
was lost. So each request passes through `HttpTransport._exchange`, which does both.
"""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, closing, suppress
from functools import partial
from pathlib import Path
from typing import Any, Self

import anyio
import httpx2
import mcp
from mcp.client.sse import sse_client
from mcp.client.streamable_http import MCP_SESSION_ID, streamable_http_client
from mcp.shared.message import SessionMessage

from mcprun import network
from mcprun.job.plan import Server
from mcprun.secrets import Redactor
from mcprun.tools import http_status
from mcprun.tools.http_client import checked_response, new_client, token_folder
from mcprun.tools.results import NoResultError, NotSentError
from mcprun.tools.session import Inbox, Transport

_NOTIFICATION_TIMEOUT = httpx2.Timeout(5)  # no request is sent until the one before it is accepted
_CLOSE_SECONDS = 1


class HttpTransport(Transport):
    """One session with a server."""

    def __init__(self, home: Path, redactor: Redactor) -> None:
        self._home, self._redactor = home, redactor

    @asynccontextmanager
    async def connect(self, server: Server) -> AsyncIterator[tuple[Any, Self]]:
        self._server, url = server, str(server.spec.url)
        ends_in_sse = httpx2.URL(url).path.rstrip("/").endswith("/sse")
        self._sse = server.spec.transport == "sse" or (server.spec.transport is None and ends_in_sse)
        inbox = Inbox()
        async with self._streams(url) as (incoming, self._outgoing), anyio.create_task_group() as self._tasks:

            async def relay() -> None:
                with closing(inbox), suppress(anyio.BrokenResourceError, anyio.ClosedResourceError):
                    async for message in incoming:
                        inbox.put(message)
                self.alive = False  # known before the next write, which then finds a new session

            self.alive = True
            self._tasks.start_soon(relay)
            yield inbox, self
            self._tasks.cancel_scope.cancel()

    async def on_disconnect(self) -> None:
        """Each request has a connection of its own, so the session may well live on."""
        if self._sse:
            await asyncio.sleep(0.05)  # why its one stream ended is known only once that has closed

    @asynccontextmanager
    async def _streams(self, url: str) -> AsyncIterator[tuple[Any, Any]]:
        client, limit = self._client(url), network.MAX_MESSAGE_BYTES
        if self._sse:
            sse = sse_client(url, httpx_client_factory=lambda *_, **__: client, max_sse_event_size=limit)
            try:
                async with sse as streams:
                    yield streams
            except* httpx2.SSEError as errors:
                self._fault = f"was cut off ({errors.exceptions[0]})"
                raise
        else:
            streamable = streamable_http_client(
                url, http_client=client, max_sse_event_size=limit, keep_open_on_network_error=True
            )
            async with client, streamable as streams:
                yield streams

    def _client(self, url: str) -> httpx2.AsyncClient:
        spec, auth = self._server.spec, None
        headers = {name: value.strip() for name, value in spec.headers.items()}
        if spec.auth and spec.auth.token:
            headers["Authorization"] = f"Bearer {spec.auth.token.strip().removeprefix('Bearer ')}"
        elif spec.auth or (spec.takes_login and token_folder(self._home, url).exists()):
            from mcprun.tools.oauth import OAuthFlow

            auth = OAuthFlow(self._server, self._home, self._redactor)
        return new_client(url, partial(_Client, self._exchange, headers=headers, auth=auth))

    async def _exchange(
        self, request: httpx2.Request, send: Callable[[], Awaitable[httpx2.Response]]
    ) -> httpx2.Response:
        if request.method == "DELETE":
            return await asyncio.wait_for(send(), _CLOSE_SECONDS)
        if request.method == "GET" and not self._sse:  # the SDK opens and resumes these streams by itself
            return await send()
        message = json.loads(await request.aread() or "{}")
        is_notification = request.method == "POST" and not {"id", "method"} <= message.keys()
        if is_notification:
            request.extensions["timeout"] = _NOTIFICATION_TIMEOUT.as_dict()
        try:
            response = await send()
        except mcp.SessionNotFoundError:  # as the SDK's OAuth flow reports a 404
            raise self._session_ended(404) from None
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
            self.alive = False
            raise http_status.unreachable_error(request.url, error) from None
        except httpx2.RequestError as error:
            reason = f"the connection to {http_status.safe_url(request.url)} broke ({type(error).__name__})"
            raise NoResultError(f"{reason}; check the url, and the server's log", server_died=True) from None
        # An older server may answer the probe in any way at all, and the SDK then tries the handshake.
        if message.get("method") == "server/discover" and not self._sse:
            return response
        needs_body = request.method == "GET" or not (self._sse or is_notification)
        if http_status.is_usable(response, needs_body=needs_body):
            return response
        return await self._handle_failure(response)

    async def _handle_failure(self, response: httpx2.Response) -> httpx2.Response:
        body, request, status = await http_status.read_body(response), response.request, response.status_code
        in_session = request.method == "POST" if self._sse else MCP_SESSION_ID in request.headers
        if in_session and http_status.says_no_session(status, body):
            raise self._session_ended(status)
        if status in (400, 404) and not self._sse and http_status.is_rpc_error(body):
            return httpx2.Response(status, json=json.loads(body), request=request)
        raise http_status.error_for_response(response, self._redactor.text(body), self._server, sse=self._sse)

    def _session_ended(self, status: int) -> NotSentError:
        self.alive = False
        return NotSentError(f"the server no longer knows the session (HTTP {status})", retryable=True, wait=0)

    # Called by the SDK.

    async def send(self, item: SessionMessage, /) -> None:
        if getattr(item.message, "method", None) == "notifications/cancelled":
            self._tasks.start_soon(self._send_quietly, item)  # so that a stuck server cannot delay a deadline
        else:
            await self._outgoing.send(item)

    async def _send_quietly(self, item: SessionMessage) -> None:
        with suppress(anyio.BrokenResourceError, anyio.ClosedResourceError):
            await self._outgoing.send(item)


class _Client(httpx2.AsyncClient):
    """Hands each request to `exchange`. An event hook would see no network error."""

    def __init__(self, exchange: Callable[..., Awaitable[httpx2.Response]], **options: Any) -> None:
        super().__init__(**options)
        self._exchange = exchange

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        response = await self._exchange(request, partial(super().send, request, **options))
        return response if response.is_closed or response.next_request else checked_response(response)
