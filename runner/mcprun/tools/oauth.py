"""Signing in with OAuth: a service's own credentials, or the tokens that `mcp-run login` has stored."""

import time
import uuid
from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial
from pathlib import Path

import httpx2
from mcp.client import oauth

from mcprun.job.plan import Server
from mcprun.job.server_spec import Auth
from mcprun.tools import statuses
from mcprun.tools.http import NO_PROXY
from mcprun.tools.results import NoResult, NotSent, Refused
from mcprun.tools.session import StartError
from mcprun.tools.tokens import Browser, TokenRedactor


class SignIn(httpx2.Auth):
    """The SDK's flow, with each token made known to the redactor, and each failure given its fix."""

    def __init__(
        self, server: Server, folder: Path, redactor: TokenRedactor, browser: Browser | None
    ) -> None:
        self._server, self._redactor = server, redactor
        self._token = ""
        url, spec = str(server.spec.url), server.spec.auth or Auth()
        self._is_person = spec.type == "oauth"
        try:
            app = oauth.OAuthApp(
                "mcp-run",
                store=_token_store(folder) if self._is_person else oauth.InMemoryOAuthStore(),
                authorization_handler=browser and partial(oauth.authorize_in_browser, open_url=browser),
                client_metadata_url=spec.client_metadata_url,
                server_settings={url: _settings(spec)},
                http_client_factory=partial(httpx2.AsyncClient, mounts=NO_PROXY),
            )
        except (ValueError, OSError) as error:
            raise StartError(f'its "auth" cannot be set up: {error}') from None
        self._auth = app.auth(url, user_id="local")

    async def async_auth_flow(
        self, request: httpx2.Request
    ) -> AsyncGenerator[httpx2.Request, httpx2.Response]:
        try:
            async with aclosing(self._auth.async_auth_flow(request)) as flow:
                request = await anext(flow)
                while True:
                    if (token := request.headers.get("Authorization", "")) != self._token:
                        self._redactor.learn(token)
                        self._token = token
                    request = await flow.asend((yield request))
        except StopAsyncIteration:
            return
        except oauth.OAuthError as error:
            raise self._failure(error) from None

    def _failure(self, error: oauth.OAuthError) -> NoResult:
        """The SDK raises before it sends a request, or after a 401 or 403, so no tool has run."""
        said, login = str(error), statuses.how_to_sign_in(self._server)
        if error.response is not None and "HTTP" not in said:
            said += f" (HTTP {error.response.status_code})"
        if isinstance(error, oauth.OAuthUnavailableError):
            return NotSent(f"{said}; try again later", passing=True, wait=error.retry_after)
        if isinstance(error, oauth.PreRegistrationRequiredError):
            fix = 'register one there, and give its "client_id", "issuer" and "redirect_uri" under "auth"'
            return NotSent(f"{error.issuer} does not let clients register themselves; {fix}")
        if error.reason == "insecure_server_url":
            return NotSent("OAuth tokens are sent only over https, or to this machine; use an https URL")
        if error.reason in ("insufficient_scope", "scope_not_granted"):
            challenge = getattr(error, "challenge", None)
            scopes = " ".join(challenge.scopes) if challenge and challenge.scopes else "them"
            return Refused(
                f'{said}; add {scopes} to "auth.scopes"' + (f", and {login}" if self._is_person else "")
            )
        if isinstance(error, oauth.AuthorizationRequiredError) and self._is_person:
            return NotSent(f"{said}; {login}")
        if isinstance(error, oauth.AuthorizationFailedError):
            return NotSent(f"{said}; try again")
        return NotSent(f'{said}; check "url" and "auth"')


def _token_store(folder: Path) -> oauth.FileOAuthStore:
    for each in folder.parent.parent, folder.parent:  # the store guards only the last folder that it makes
        each.mkdir(mode=0o700, parents=True, exist_ok=True)
    return oauth.FileOAuthStore(folder, encryption_key=None)


def _settings(spec: Auth) -> oauth.ServerSettings:
    client = None
    if spec.client_id:
        client = oauth.RegisteredClient(
            issuer=str(spec.issuer),
            client_id=spec.client_id,
            client_secret=spec.client_secret,
            assertion_provider=_signer(spec) if spec.private_key else None,
        )
    scopes = spec.scopes and " ".join(spec.scopes).split()
    if spec.type == "client_credentials":
        return oauth.ServerSettings(
            client=client, issuer=spec.issuer, grant=oauth.client_credentials, scopes=scopes or []
        )
    return oauth.ServerSettings(
        client=client,
        issuer=spec.issuer,
        scopes=scopes,
        redirect_uri=spec.redirect_uri,
        # These are registered once, by the user, and so cannot differ from one issuer to the next.
        allow_fixed_redirect_uri=bool(spec.redirect_uri or spec.client_metadata_url),
    )


def _signer(spec: Auth) -> oauth.AssertionProvider:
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
        raise ValueError(
            f'"private_key" is not a PEM key for {spec.algorithm}; check it and "algorithm"'
        ) from None
    return sign
