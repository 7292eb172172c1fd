"""One HTTP endpoint that takes JSON and gives JSON, whole or as a stream of events."""

import ipaddress
import json
import os
import ssl
from collections.abc import AsyncIterable, Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import aiohttp
import httpx2
import openai

from mcprun.events import RunError
from mcprun.models.failures import Refusals, Rejected
from mcprun.models.protocol import TryAgain
from mcprun.secrets import Redactor, basic_credentials

Join = Callable[[AsyncIterable[Any]], Awaitable[dict[str, Any]]]


class Endpoint:
    def __init__(
        self, base_url: str, api_key: str | None, headers: Mapping[str, str], redactor: Redactor
    ) -> None:
        url = urlsplit(base_url)
        self._where = url.netloc.rpartition("@")[2]
        self._url, self._redactor = url._replace(netloc=self._where), redactor
        self.refusals = Refusals()
        key = (api_key or "").strip()
        own = {name: value.strip() for name, value in headers.items()}
        if url.username:
            own["authorization"] = f"Basic {basic_credentials(base_url)}"
        # The SDK insists on a key; where the job names none, its stand-in must not be sent.
        keyless = not key and "authorization" not in map(str.lower, own)
        self._headers: dict[str, str | openai.Omit] = {"Authorization": openai.omit} if keyless else {}
        with _without_openai_variables():
            self._client = openai.AsyncOpenAI(
                base_url=self._url.geturl(),
                api_key=key or "unused",
                default_headers=own,
                max_retries=0,
                timeout=httpx2.Timeout(None, connect=20),  # the case's own limit bounds the rest
                http_client=_http_client(direct=_is_loopback(url.hostname or "")),
            )

    async def post(self, path: str, body: bytes, join: Join | None = None) -> dict[str, Any]:
        """Send bytes, which skips the SDK's costly walk over typed parameters.

        With `join`, a stream is expected and given to it. The reply is not yet redacted. Raises `Rejected`.
        """
        # A whole URL keeps base_url's query, and spares the SDK joining the two on every request.
        url = self._url._replace(path=self._url.path.rstrip("/") + path).geturl()
        try:
            if join:
                return await self._stream(url, body, join)
            options: openai.RequestOptions = {"headers": self._headers}
            return _reply(
                await self._client.post(url, cast_to=httpx2.Response, content=body, options=options)
            )
        except openai.APIStatusError as error:
            raise Rejected(error.status_code, _body(error.response), error.response.headers) from None
        except (openai.APIConnectionError, aiohttp.ClientError, httpx2.HTTPError, OSError) as error:
            raise self._connection_failure(error) from None
        except openai.APIError as error:  # an event of the stream
            raise Rejected(200, error.body) from None

    async def _stream(self, url: str, body: bytes, join: Join) -> dict[str, Any]:
        # llama.cpp drops the connection after a stream without saying so, and the next request would
        # fail on it. Without TLS, a new one costs next to nothing.
        headers = self._headers | ({"Connection": "close"} if self._url.scheme == "http" else {})
        async with await self._client.post(
            url,
            cast_to=object,
            content=body,
            options={"headers": headers},
            stream=True,
            stream_cls=openai.AsyncStream[object],
        ) as events:
            if "json" not in events.response.headers.get("content-type", ""):
                return await join(events)
            await events.response.aread()  # it is an error, or the endpoint does not stream
            return _reply(events.response)

    async def close(self) -> None:
        await self._client.close()

    def _connection_failure(self, error: BaseException) -> Exception:
        # Over aiohttp the SDK calls most of these a timeout, so the truth is in the causes.
        causes = [error]
        while causes[-1].__cause__ and len(causes) < 10:
            causes.append(causes[-1].__cause__)
        detail = self._redactor.text(str(causes[-1]) or type(causes[-1]).__name__)
        if any(isinstance(cause, ssl.SSLCertVerificationError) for cause in causes):
            return RunError(f"the certificate of {self._where} is not trusted: {detail}")
        if any(
            isinstance(cause, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError)
            for cause in causes
        ):
            return TryAgain(f"cannot reach the model at {self._where}: {detail}", unreachable=True)
        return TryAgain(f"the connection to the model at {self._where} failed: {detail}")


def _body(response: httpx2.Response) -> Any:
    try:
        return json.loads(response.content)
    except (ValueError, RecursionError):
        return response.text


def _reply(response: httpx2.Response) -> dict[str, Any]:
    reply = _body(response)
    if not isinstance(reply, dict) or reply.get("error"):
        raise Rejected(response.status_code, reply, response.headers)
    return reply


def _http_client(*, direct: bool) -> httpx2.AsyncClient:
    try:
        return openai.DefaultAioHttpClient(
            trust_env=not direct,
            follow_redirects=False,  # the job's headers are for this host alone
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None),
        )
    except (ValueError, OSError, ImportError, httpx2.InvalidURL) as error:
        settings = "HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and SSL_CERT_FILE"
        raise RunError(f"cannot set up HTTP ({type(error).__name__}); check {settings}") from None


@contextmanager
def _without_openai_variables() -> Iterator[None]:
    """The SDK would send OpenAI's keys, ids and headers from the environment to any host."""
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("OPENAI_")}
    try:
        yield
    finally:
        os.environ.update(hidden)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
