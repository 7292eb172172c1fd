"""Signing in with OAuth: a service's own credentials, or the tokens that `mcp-run login` has stored."""

import re
import time
import uuid
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, aclosing, suppress
from functools import partial
from pathlib import Path

import httpx2
from mcp.client import oauth

from mcprun.errors import RunError, ServerStartError
from mcprun.job.plan import Server
from mcprun.job.spec.server import AuthSpec
from mcprun.secrets import Redactor
from mcprun.tools.http_client import new_client, token_folder
from mcprun.tools.http_status import how_to_sign_in
from mcprun.tools.results import CallRefusedError, NoResultError, NotSentError


async def log_in(
    server: Server, home: Path, browser: Callable[[str], Awaitable[object]], scopes: Sequence[str] = ()
) -> None:
    """Have a person sign in at the URL that `browser` is given. `scopes` add to those granted before."""
    params = {"error": "insufficient_scope", "scope": " ".join(scopes)}
    more = oauth.Challenge(server_url=str(server.spec.url), params=params) if scopes else None
    try:
        await oauth.authorize_in_browser(_user_auth(server, home), more, open_url=browser)
    except (oauth.OAuthError, ServerStartError, ValueError) as error:
        reason = _sign_in_error(server, error) if isinstance(error, oauth.OAuthError) else error
        raise RunError(f'cannot sign in to server "{server.name}": {reason}') from None


class OAuthFlow(httpx2.Auth):
    """The SDK's flow, with each token made known to the redactor. It never waits for a person."""

    def __init__(self, server: Server, home: Path, redactor: Redactor) -> None:
        self._server, self._redactor, self._auth = server, redactor, _user_auth(server, home)
        self._token = ""

    async def async_auth_flow(
        self, request: httpx2.Request
    ) -> AsyncGenerator[httpx2.Request, httpx2.Response]:
        try:
            async with aclosing(self._auth.async_auth_flow(request)) as flow:
                request = await anext(flow)
                while True:
                    if (token := request.headers.get("Authorization", "")) != self._token:
                        self._redactor.add(token)
                        self._token = token
                    request = await flow.asend((yield request))
        except StopAsyncIteration:
            return
        except oauth.OAuthError as error:
            raise _sign_in_error(self._server, error) from None


class _PerHostTransport(httpx2.AsyncBaseTransport):
    """Chooses the proxy for each request, since the server names the hosts of a sign-in."""

    def __init__(self) -> None:
        self._clients = AsyncExitStack()

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        try:
            client = await self._clients.enter_async_context(new_client(str(request.url)))
        except ServerStartError as error:
            raise oauth.OAuthError(str(error)) from None
        return await client.send(request, stream=True)

    async def aclose(self) -> None:
        await self._clients.aclose()


def _sign_in_error(server: Server, error: oauth.OAuthError) -> NoResultError:
    """The error and its fix. The SDK raises before sending, or after a 401 or 403, so no tool has run."""
    # The SDK's advice is for programmers.
    problem = re.sub(r"\. [^.]*(ServerSettings|Check its URL).*", "", str(error))
    if error.response is not None and "HTTP " not in problem:
        problem += f" (HTTP {error.response.status_code})"
    if isinstance(error, oauth.OAuthUnavailableError):
        fix = "check that it is up, and try again"
        return NotSentError(f"{problem}; {fix}", retryable=True, wait=error.retry_after)
    if isinstance(error, oauth.PreRegistrationRequiredError):
        fix = 'register one there, and give its "client_id", "issuer" and "redirect_uri" under "auth"'
        return NotSentError(f"{error.issuer} does not let clients register themselves; {fix}")
    if error.reason == "insecure_server_url":
        return NotSentError(f"{problem}; use an https URL")
    if error.reason == "scope_not_granted":
        return CallRefusedError(f'{problem}; check "scopes" under "auth"')
    if isinstance(error, oauth.AuthorizationRequiredError):
        if error.reason == "insufficient_scope" and error.challenge:
            return CallRefusedError(f"{problem}; {how_to_sign_in(server, error.challenge.scopes)}")
        return NotSentError(f"{problem}; {how_to_sign_in(server)}")
    fix = "try again" if isinstance(error, oauth.AuthorizationFailedError) else 'check "url" and "auth"'
    return NotSentError(f"{problem}; {fix}")


def _user_auth(server: Server, home: Path) -> oauth.UserAuth:
    url, spec = str(server.spec.url), server.spec.auth or AuthSpec()
    try:
        app = oauth.OAuthApp(
            "mcp-run",
            store=_token_store(home, url) if spec.type == "oauth" else oauth.InMemoryOAuthStore(),
            client_metadata_url=spec.client_metadata_url,
            server_settings={url: _settings(spec)},
            http_client_factory=lambda: httpx2.AsyncClient(transport=_PerHostTransport()),
        )
    except (ValueError, OSError) as error:
        raise ServerStartError(f'its "auth" cannot be set up: {error}') from None
    return app.auth(url, user_id="local")


def _token_store(home: Path, url: str) -> oauth.FileOAuthStore:
    folder = token_folder(home, url)
    for above in home, folder.parent:  # the store guards only the last folder that it makes
        above.mkdir(mode=0o700, parents=True, exist_ok=True)
    return oauth.FileOAuthStore(folder, encryption_key=None)


def _settings(spec: AuthSpec) -> oauth.ServerSettings:
    client = None
    if spec.client_id:
        client = oauth.RegisteredClient(
            issuer=str(spec.issuer),
            client_id=spec.client_id,
            client_secret=spec.client_secret,
            assertion_provider=_signer(spec) if spec.private_key else None,
        )
    scopes = spec.scopes and " ".join(spec.scopes).split()
    if spec.type != "oauth":
        exchange = partial(_exchange_id_token, spec)
        grant = oauth.jwt_bearer(exchange) if spec.id_token else oauth.client_credentials
        return oauth.ServerSettings(client=client, issuer=spec.issuer, grant=grant, scopes=scopes or [])
    return oauth.ServerSettings(
        client=client,
        issuer=spec.issuer,
        scopes=scopes,
        redirect_uri=spec.redirect_uri,
        # These are registered once, by the user, and so cannot differ from one issuer to the next.
        allow_fixed_redirect_uri=bool(spec.redirect_uri or spec.client_metadata_url),
    )


async def _exchange_id_token(spec: AuthSpec, request: oauth.GrantContext) -> str:
    """Ask the identity provider for a grant that the server's issuer accepts (RFC 8693)."""
    form = {
        "grant_type": "urn:ietf:params:oauth:grant-type:token-exchange",
        "requested_token_type": "urn:ietf:params:oauth:token-type:id-jag",
        "subject_token_type": "urn:ietf:params:oauth:token-type:id_token",
        "subject_token": spec.id_token,
        "audience": request.issuer,
        "resource": request.resource,
        "scope": " ".join(request.scopes),
        "client_id": spec.idp_client_id,
        "client_secret": spec.idp_client_secret,
    }
    try:
        async with new_client(str(spec.idp_token_url)) as client:
            response = await client.post(str(spec.idp_token_url), data={k: v for k, v in form.items() if v})
    except httpx2.RequestError as error:
        raise oauth.OAuthUnavailableError(f"Cannot reach idp_token_url ({type(error).__name__})") from None
    with suppress(ValueError, LookupError, TypeError):
        if response.is_success:
            return str(response.json()["access_token"])
    status = response.status_code
    raise oauth.OAuthError(f"The identity provider gave no grant for the ID token (HTTP {status})")


def _signer(spec: AuthSpec) -> oauth.AssertionProvider:
    import jwt

    def signed(audience: str) -> str:
        now = int(time.time())
        claims = {"iss": spec.client_id, "sub": spec.client_id, "aud": audience, "iat": now, "exp": now + 300}
        return jwt.encode(claims | {"jti": uuid.uuid4().hex}, str(spec.private_key), spec.algorithm)

    async def sign(audience: str) -> str:
        return signed(audience)

    try:
        signed("")
    except Exception:  # each kind of key fails in its own way
        problem = f'"private_key" is not a PEM key for {spec.algorithm}'
        raise ValueError(f'{problem}; check it and "algorithm"') from None
    return sign
