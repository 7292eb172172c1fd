"""One HTTP endpoint that takes JSON and gives JSON."""

import ipaddress
import json
import os
import ssl
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import aiohttp
import httpx2
import openai

from mcprun.events import CaseError, RunError
from mcprun.models.failures import failure
from mcprun.models.protocol import TryAgain
from mcprun.secrets import Redactor, basic_credentials

ALIKE_REFUSALS = 20  # with no reply before them, they are taken for a fault in the job's `params` or tools

_KEYWORDS = ("role", "type", "finish_reason")


class Endpoint:
    def __init__(
        self, base_url: str, api_key: str | None, headers: Mapping[str, str], redactor: Redactor
    ) -> None:
        url = urlsplit(base_url)
        self._where = url.netloc.rpartition("@")[2]
        self._url, self._redactor = url._replace(netloc=self._where), redactor
        self._refusals: Counter[str] | None = Counter()  # until the first reply
        key = (api_key or "").strip()
        own = {name: value.strip() for name, value in headers.items()}
        if url.username and not key:
            own["Authorization"] = f"Basic {basic_credentials(base_url)}"
        # The SDK insists on a key; where the job names none, its stand-in must not be sent.
        keyless = not key and "authorization" not in map(str.lower, own)
        self._options: openai.RequestOptions = {"headers": {"Authorization": openai.omit}} if keyless else {}
        with _without_openai_variables():
            self._client = openai.AsyncOpenAI(
                base_url=self._url.geturl(),
                api_key=key or "unused",
                default_headers=own,
                max_retries=0,
                timeout=httpx2.Timeout(None, connect=20),  # the case's own limit bounds the rest
                http_client=_http_client(direct=_is_loopback(url.hostname or "")),
            )

    async def post(self, path: str, body: bytes) -> dict[str, Any]:
        """Send bytes, which skips the SDK's costly walk over typed parameters. The reply is redacted."""
        # A whole URL keeps base_url's query, and spares the SDK joining the two on every request.
        url = self._url._replace(path=self._url.path.rstrip("/") + path).geturl()
        try:
            response = await self._client.post(
                url, cast_to=httpx2.Response, content=body, options=self._options
            )
        except openai.APIStatusError as error:
            response = error.response
        except (openai.APIError, aiohttp.ClientError, httpx2.HTTPError, OSError) as error:
            raise self._connection_failure(error) from None
        try:
            reply = self._redactor.data(json.loads(response.content), _KEYWORDS)
        except (ValueError, RecursionError):
            reply = self._redactor.text(response.text)
        if response.is_success and isinstance(reply, dict) and not reply.get("error"):
            self._refusals = None
            return reply
        fault = failure(response.status_code, reply, response.headers)
        if type(fault) is CaseError and self._refusals is not None:
            self._refusals[str(fault)] += 1
            if self._refusals[str(fault)] >= ALIKE_REFUSALS:
                raise RunError(f"{fault} (as it did to the requests before)")
        raise fault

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
