"""An HTTP MCP server built on the official SDK, on loopback, behind a gateway that injects faults."""

import asyncio
import json
import secrets
import socket
import threading
from base64 import b64encode
from dataclasses import dataclass, field
from typing import Annotated
from urllib.parse import parse_qsl

import uvicorn
from mcp.server import MCPServer
from mcp.server.auth import provider
from mcp.server.auth.settings import AuthSettings, ClientRegistrationOptions
from mcp.server.mcpserver import Context
from mcp.shared.auth import OAuthToken
from mcp.types import ToolAnnotations
from pydantic import Field, create_model
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

CLIENT_CREDENTIALS = {"client_id": "batch", "client_secret": "made-up-secret-71c2"}
HANG_UP = 0  # in place of a status
HeaderParameter = Annotated[str, Field(json_schema_extra={"x-mcp-header": "Region"})]


@dataclass
class Fault:
    """A reply that the gateway gives in place of the server's.

    With `forwarded`, the server still gets the request, and its reply is dropped.
    """

    status: int
    body: str = ""
    headers: dict = field(default_factory=lambda: {"Retry-After": "0"})
    forwarded: bool = False


class OAuthProvider:
    """Issues and stores tokens for the SDK's authorization server. The user always consents."""

    def __init__(self):
        self.clients, self.codes, self.access, self.refresh = {}, {}, {}, {}
        self.issued, self.logins = [], 0

    def issue(self, client_id, scopes):
        access, refresh = secrets.token_hex(16), secrets.token_hex(16)
        self.access[access] = provider.AccessToken(token=access, client_id=client_id, scopes=scopes)
        self.refresh[refresh] = provider.RefreshToken(token=refresh, client_id=client_id, scopes=scopes)
        self.issued += [access, refresh]
        return OAuthToken(access_token=access, refresh_token=refresh, expires_in=3600, scope=" ".join(scopes))

    async def get_client(self, client_id):
        return self.clients.get(client_id)

    async def register_client(self, client):
        self.clients[client.client_id] = client.model_copy(update={"scope": "read write"})

    async def authorize(self, client, params):
        self.logins += 1
        code = secrets.token_hex(16)
        facts = params.model_dump(exclude={"state"}) | {"scopes": params.scopes or []}
        self.codes[code] = provider.AuthorizationCode(
            code=code, client_id=client.client_id, expires_at=2**40, **facts
        )
        return provider.construct_redirect_uri(str(params.redirect_uri), code=code, state=params.state)

    async def load_authorization_code(self, client, code):
        return self.codes.pop(code, None)

    async def exchange_authorization_code(self, client, code):
        return self.issue(client.client_id, code.scopes)

    async def load_refresh_token(self, client, token):
        return self.refresh.pop(token, None)  # each works once

    async def exchange_refresh_token(self, client, token, scopes):
        return self.issue(client.client_id, scopes)

    async def load_access_token(self, token):
        return self.access.get(token)

    def client_credentials(self, form, authorization):
        """Serves the client credentials grant, which the SDK's token endpoint lacks."""
        basic = "Basic " + b64encode(":".join(CLIENT_CREDENTIALS.values()).encode()).decode()
        if authorization != basic and not CLIENT_CREDENTIALS.items() <= form.items():
            return JSONResponse({"error": "invalid_client"}, 401)
        return JSONResponse(self.issue("batch", ["read"]).model_dump(exclude={"refresh_token"}))


class HttpMcpServer:
    """Serves MCP over HTTP or SSE in a thread, and records the calls that it gets.

    `faults` maps a JSON-RPC method to the faults that its next requests meet. Those in `outage` come
    first, and meet requests of any method. `turned_away` has the method of each request that met a fault.
    """

    def __init__(self, transport="http", *, oauth=False):
        self.transport, self.issuer = transport, OAuthProvider() if oauth else None
        self.called, self.headers, self.faults = [], [], {}
        self.outage, self.turned_away = [], []
        self.frozen, self.port = False, 0
        self.substitute = None  # a pair of byte strings, to replace in each reply
        self.start()

    def start(self):
        listener = socket.create_server(("127.0.0.1", self.port))
        self.port = listener.getsockname()[1]
        self.origin = f"http://127.0.0.1:{self.port}"
        self.url = self.origin + ("/sse" if self.transport == "sse" else "/mcp")
        server = self.server = self._mcp_server()
        self._app = server.sse_app() if self.transport == "sse" else server.streamable_http_app()
        self._uvicorn = uvicorn.Server(
            uvicorn.Config(self._gateway, interface="asgi3", log_config=None, ws="none")
        )
        up = threading.Event()
        self._thread = threading.Thread(target=asyncio.run, args=[self._serve(listener, up)], daemon=True)
        self._thread.start()
        assert up.wait(30)

    def stop(self):
        """Stops abruptly, as if the server were killed."""
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._stopping.set)
            self._thread.join()

    def restart(self):
        self.stop()
        self.start()

    async def _serve(self, listener, up):
        self._loop, self._stopping = asyncio.get_running_loop(), asyncio.Event()
        serving = asyncio.create_task(self._uvicorn.serve([listener]))
        while not self._uvicorn.started and not serving.done():
            await asyncio.sleep(0.005)
        up.set()
        await self._stopping.wait()
        self._uvicorn.servers[0].close()
        self._hang_up()

    def _hang_up(self):
        for connection in list(self._uvicorn.server_state.connections):
            connection.transport.abort()

    def _mcp_server(self):
        settings = self.issuer and AuthSettings(
            issuer_url=self.origin,
            resource_server_url=self.url,
            validate_token_resource=False,
            required_scopes=["read"],
            client_registration_options=ClientRegistrationOptions(enabled=True),
        )
        server = MCPServer(auth=settings, auth_server_provider=self.issuer, log_level=None)
        read = server.tool(annotations=ToolAnnotations(read_only_hint=True))

        @read
        def echo(value: str = "hello", times: int = 1) -> str:
            self.called.append("echo")
            return value * times

        @read
        def header(name: str) -> str:
            return self.headers[-1][name]

        @read
        async def form(has_default: bool, context: Context) -> str:
            answer = await context.elicit(
                "Which size?", create_model("Form", size=(int, 3 if has_default else ...))
            )
            return (
                f"accept {answer.data.model_dump(exclude_unset=True)}"
                if answer.action == "accept"
                else answer.action
            )

        @server.prompt()
        def greet() -> str:
            return "Say hello."

        @server.resource("notes://today")
        def notes() -> str:
            return "It rained."

        @server.tool()
        async def save(then: str = "", region: HeaderParameter = "") -> str:
            self.called.append("save")
            if then == "hang up":
                self._hang_up()
            if then:
                await asyncio.Event().wait()
            return "saved"

        return server

    async def _gateway(self, scope, receive, send):
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request = Request(scope, receive)
        body = await request.body()
        method = json.loads(body).get("method") if body.startswith(b"{") else None
        unread = [{"type": "http.request", "body": body}]

        async def replay():
            return unread.pop() if unread else await receive()

        async def drop(message):
            pass

        async def send_substituted(message):
            await send(message | {"body": message.get("body", b"").replace(*self.substitute)})

        if self.frozen:
            await asyncio.Event().wait()
        if method == "tools/call":
            self.headers.append(request.headers)
        if b"grant_type=client_credentials" in body:
            form = dict(parse_qsl(body.decode()))
            reply = self.issuer.client_credentials(form, request.headers.get("authorization"))
        elif faults := (method and self.outage) or self.faults.get(method):
            fault = faults.pop(0)
            self.turned_away.append(method)
            if fault.forwarded:
                await self._app(scope, replay, drop)
            if fault.status == HANG_UP:
                self._hang_up()
                return
            reply = Response(fault.body, fault.status, fault.headers)
        else:
            reply = self._app
        await reply(scope, replay, send_substituted if self.substitute else send)
