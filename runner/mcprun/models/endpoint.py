"""One HTTP endpoint that takes JSON and gives JSON, whole or as a stream of events.

It speaks through aiohttp itself. The openai package costs four times the CPU for a request and most of a
second to import, and sends keys from the environment to any host.
"""

import ssl
from collections.abc import AsyncIterable, Awaitable, Callable, Mapping
from contextlib import aclosing
from functools import cache
from importlib.metadata import version
from typing import Any
from urllib.parse import SplitResult, urlsplit

import aiohttp
import httpx2
import yarl
from aiohttp.http_exceptions import HttpProcessingError

from mcprun.events import RunError
from mcprun.models import bodies
from mcprun.models.failures import Refusals, Rejected
from mcprun.models.protocol import TryAgain
from mcprun.models.proxies import proxy_for
from mcprun.secrets import Redactor, basic_credentials
from mcprun.web import cannot_set_up

Join = Callable[[AsyncIterable[Any]], Awaitable[dict[str, Any]]]

_TIMEOUT = aiohttp.ClientTimeout(sock_connect=20)  # the case's own limit bounds the rest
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
            proxy = proxy_for(self._url)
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
                if join and response.status < 300 and not response.content_type.endswith(("/json", "+json")):
                    async with aclosing(bodies.events(response)) as events:
                        return await join(events)
                reply = await bodies.whole(response)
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
