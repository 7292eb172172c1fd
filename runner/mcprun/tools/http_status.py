"""What each HTTP failure of a server means for the call that met it, and how to fix it."""

import asyncio
import json
import re
import shlex
import ssl
from collections.abc import Iterable
from contextlib import aclosing, suppress

import httpx2

from mcprun.job.plan import Server
from mcprun.network import retry_after
from mcprun.tools.results import CallRefusedError, NoResultError, NotSentError

# The whole of what a transport says. A tool that has run may use the same text within an error of its own.
_NO_SESSION = re.compile(
    r"(?i)((bad request|not found): )?"
    r"((no valid|invalid( or (missing|expired))?|unknown) session( id)?( provided)?"
    r"|session (not found|expired|has been terminated)|server not initialized)\.?"
)

_MAX_BODY_BYTES = 64 << 10


def safe_url(url: httpx2.URL) -> str:
    """A URL without the parts that usually hold credentials."""
    return str(url.copy_with(userinfo=b"", query=None, fragment=None))


def how_to_sign_in(server: Server, scopes: Iterable[str] = ()) -> str:
    options = [f"--scope {shlex.quote(scope)}" for scope in scopes]
    return f"sign in with `{' '.join(['mcp-run login JOB', shlex.quote(server.name), *options])}`"


def is_usable(response: httpx2.Response, *, needs_body: bool) -> bool:
    """Whether the SDK can take it from here. It follows a redirect on the same origin."""
    if redirect := response.next_request:
        here, there = response.request.url, redirect.url
        same_origin = here.netloc == there.netloc and there.scheme in (here.scheme, "https")
        return same_origin and redirect.method == response.request.method
    kind = content_type(response)
    is_json_reply = kind == "application/json" and response.request.method == "POST"
    has_body = response.status_code != 202 and (is_json_reply or kind == "text/event-stream")
    return response.is_success and (has_body or not needs_body)


async def read_body(response: httpx2.Response) -> str:
    """As much of a failure's body as comes at once. The response is then closed."""
    body = b""
    with suppress(httpx2.HTTPError, TimeoutError):
        async with aclosing(response), asyncio.timeout(1):
            async for chunk in response.aiter_bytes():
                if len(body := body + chunk) > _MAX_BODY_BYTES:
                    break
    return body.decode("utf-8", "replace")


def is_rpc_error(body: str) -> bool:
    with suppress(ValueError, TypeError, KeyError):
        reply = json.loads(body)
        return "jsonrpc" in reply and isinstance(reply["error"]["code"], int)
    return False


def says_no_session(status: int, body: str) -> bool:
    """Whether the session has ended: a 404, or a 400 from servers like the TypeScript SDK's examples."""
    is_rpc = is_rpc_error(body)
    message = str(json.loads(body)["error"].get("message")) if is_rpc else body.strip()
    return (status == 404 and not is_rpc) or (status in (400, 404) and bool(_NO_SESSION.fullmatch(message)))


def unreachable_error(url: httpx2.URL, error: httpx2.RequestError) -> NotSentError:
    cause: BaseException = error
    while deeper := cause.__cause__ or cause.__context__:
        if isinstance(cause, ssl.SSLError):
            break
        cause = deeper
    reason = f"cannot reach {safe_url(url)} ({str(cause) or type(error).__name__})"
    if isinstance(cause, ssl.SSLCertVerificationError):
        return NotSentError(f"{reason}; if a private authority signed it, name that in SSL_CERT_FILE")
    if isinstance(error, httpx2.ProxyError):
        return NotSentError(f"{reason}; the proxy refused, so check HTTPS_PROXY and NO_PROXY", retryable=True)
    return NotSentError(f'{reason}; check that the server is running, and its "url"', retryable=True)


def error_for_response(response: httpx2.Response, body: str, server: Server, *, sse: bool) -> NoResultError:
    """The error for a failed response, with its fix. `body` has been redacted."""
    status, kind = response.status_code, content_type(response)
    excerpt = "" if kind == "text/html" else " ".join(body.split())[:200]
    problem = (
        f"{safe_url(response.request.url)} answered HTTP {status} {httpx2.codes.get_reason_phrase(status)}"
    )
    problem = problem.strip() + (f" ({excerpt})" if excerpt else "")
    other_transport = f"check the url's path, or try `transport: {'http' if sse else 'sse'}`"
    if status == 401:
        login = f", or {how_to_sign_in(server)}" if server.spec.takes_login else ""
        return NotSentError(f'{problem}; put valid credentials under "auth" or "headers"{login}')
    if status == 429:
        fix = 'lower "concurrency", or set "max_parallel"'
        return CallRefusedError(f"{problem}; {fix}", retryable=True, wait=retry_after(response.headers))
    if status >= 500 or status == 408:  # a gateway says so too when the tool is still running behind it
        fix = "try again later, or look in the server's log"
        return NoResultError(f"{problem}; {fix}", retryable=True, wait=retry_after(response.headers))
    if status >= 400:
        fixes = {403: "check what these credentials may do", 407: "check HTTP_PROXY", 413: "send less"}
        return CallRefusedError(f"{problem}; {fixes.get(status, other_transport)}")
    if redirect := response.next_request:
        return NoResultError(f'{problem}; if {safe_url(redirect.url)} is the server, make that its "url"')
    return NoResultError(
        f"{problem} with {kind or 'no content'}, which is not an MCP reply; {other_transport}"
    )


def content_type(response: httpx2.Response) -> str:
    return str(response.headers.get("content-type", "")).partition(";")[0].strip().lower()
