"""One HTTP endpoint that takes JSON and gives JSON, whole or as a stream of events.

It speaks through aiohttp itself. The openai package costs four times the CPU for a request and most of a
second to import, and sends keys from the environment to any host.
"""

import json
import ssl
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
from httpx2._utils import URLPattern, get_environment_proxies

from mcprun.events import RunError
from mcprun.job.spec.fields import is_url
from mcprun.models.failures import Refusals, Rejected
from mcprun.models.protocol import TryAgain
from mcprun.secrets import Redactor, basic_credentials
from mcprun.web import cannot_set_up, is_loopback

Join = Callable[[AsyncIterable[Any]], Awaitable[dict[str, Any]]]

_TIMEOUT = aiohttp.ClientTimeout(sock_connect=20)  # the case's own limit bounds the rest
_LONGEST_EVENT = 64 << 20  # the Responses format ends with the whole reply in one
_LONGEST_HEADER = 64 << 10
_USUAL_HEADERS = {
    "accept": "application/json",
    "content-type": "application/json",
    "user-agent": f"mcp-run/{version('mcp-run-jobs')}",
}


class Endpoint:
    def __init__(
        self, base_url: str, api_key: str | None, headers: Mapping[str, str], redactor: Redactor
    ) -> None:
        url = urlsplit(base_url)
        self._where = url.netloc.rpartition("@")[2]
        self._url, self._redactor = url._replace(netloc=self._where), redactor
        self.refusals = Refusals()
        key = (api_key or "").strip()
        sent = _USUAL_HEADERS | ({"authorization": f"Bearer {key}"} if key else {})
        sent |= {name.lower(): value.strip() for name, value in headers.items()}
        if url.username:
            sent["authorization"] = f"Basic {basic_credentials(base_url)}"
        self._headers = sent  # not the session's, which aiohttp would send to a proxy too
        try:
            proxy = _proxy_for(self._url)
            trust = httpx2.create_ssl_context() if url.scheme == "https" or proxy else True
        except (ValueError, OSError, httpx2.InvalidURL) as error:
            raise RunError(cannot_set_up(error)) from None
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, ssl=trust),
            proxy=proxy,
            timeout=_TIMEOUT,
            max_line_size=_LONGEST_HEADER,
            max_field_size=_LONGEST_HEADER,
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    async def post(self, path: str, body: bytes, join: Join | None = None) -> dict[str, Any]:
        """With `join`, a stream is expected. The reply is not yet redacted. Raises `Rejected`."""
        url = _address(self._url, path)
        # llama.cpp drops the connection after a stream without saying so, and the next request would
        # fail on it. Without TLS, a new one costs next to nothing.
        headers = self._headers | ({"connection": "close"} if join and self._url.scheme == "http" else {})
        try:
            # The job's headers are for this host alone, so no redirect is followed.
            async with self._session.post(url, data=body, headers=headers, allow_redirects=False) as response:
                if join and response.status < 300 and "json" not in response.content_type:
                    async with aclosing(_events(response)) as events:
                        return await join(events)
                reply = _json_or_text(await response.read())
        except (aiohttp.ClientError, httpx2.HTTPError, OSError) as error:
            raise self._connection_failure(error) from None
        if response.status >= 300 or not isinstance(reply, dict) or reply.get("error"):
            raise Rejected(response.status, reply, response.headers)
        return reply

    async def close(self) -> None:
        await self._session.close()

    def _connection_failure(self, error: BaseException) -> Exception:
        if isinstance(error, aiohttp.ClientHttpProxyError):  # its own text has the proxy's password
            return TryAgain(f"the proxy answered HTTP {error.status} for {self._where}", unreachable=True)
        cause = error.__cause__ or error
        words = cause.message if isinstance(cause, HttpProcessingError) else str(cause)
        detail = " ".join(self._redactor.text(words or type(cause).__name__).split())
        if isinstance(cause, ssl.SSLCertVerificationError):
            return RunError(f"the certificate of {self._where} is not trusted: {detail}")
        if isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError):
            return TryAgain(f"cannot reach the model at {self._where}: {detail}", unreachable=True)
        return TryAgain(f"the connection to the model at {self._where} failed: {detail}")


@cache
def _address(base: SplitResult, path: str) -> yarl.URL:
    """Left to itself, aiohttp would undo some of a query's escapes, which breaks a signed one."""
    url = httpx2.URL(base._replace(path=base.path.rstrip("/") + path).geturl())
    return yarl.URL(str(url), encoded=True)


def _proxy_for(url: SplitResult) -> str | None:
    """By the rules that MCP servers are reached by. aiohttp's own know fewer forms of NO_PROXY."""
    if is_loopback(url.hostname or ""):
        return None
    rules = {URLPattern(pattern): proxy for pattern, proxy in get_environment_proxies().items()}
    proxy = next((rules[rule] for rule in sorted(rules) if rule.matches(httpx2.URL(url.geturl()))), None)
    if proxy and not is_url(proxy):
        raise ValueError("only an HTTP proxy can be used")
    return proxy


def _json_or_text(body: bytes) -> Any:
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return body.decode("utf-8", "replace")


async def _events(response: aiohttp.ClientResponse) -> AsyncGenerator[Any, None]:
    stream = httpx2.Response(
        200,
        headers={"content-type": "text/event-stream"},
        content=response.content.iter_any(),
        request=httpx2.Request("POST", "/"),
    )
    async for event in httpx2.EventSource(stream, _LONGEST_EVENT):
        if event.data.startswith("[DONE]"):
            return
        if event.data:
            data = json.loads(event.data)
            if isinstance(data, dict) and data.get("error"):
                raise Rejected(200, data["error"])
            yield data
