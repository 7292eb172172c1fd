"""Who may ask the server for what. Every request passes through `guard`."""

import hashlib
import ipaddress
import time
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler
from yarl import URL

from mcprun.errors import NotFound, StoreError
from mcprun.store.serve_settings import ServeSettings, read_settings

HOME = web.AppKey("home", Path)
HOST = web.AppKey("host", str)  # what the server listens on
LINK_ROUTE = "link"  # the name of the one route that takes a signed link in place of a session
SESSION_SECONDS = 7 * 86_400

_HEADERS = {
    # Each page has a policy of its own too, which cannot forbid framing.
    "Content-Security-Policy": "frame-ancestors 'none'; base-uri 'none'; form-action 'self'",
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "strict-origin",  # under `no-referrer`, our own forms would send `Origin: null`
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
    "X-Robots-Tag": "noindex",
    "Server": "mcp-run",
}


def root(request: web.Request) -> str:
    """The way from this page to the index, such as `../`. Links are relative, as a proxy may add a prefix."""
    return "../" * (request.rel_url.raw_path.count("/") - 1) or "./"


@web.middleware
async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Check the host, the origin and the session. A handler may raise `NotFound` or `StoreError`."""
    try:
        settings = read_settings(request.app[HOME]) or ServeSettings()  # so a new token counts at once
        base = _base_url(request, settings)
        if request.method not in ("GET", "HEAD") and request.headers.get("Origin") != str(base.origin()):
            raise web.HTTPForbidden(text="This form did not come from this server, so nothing was changed.")
        if request.match_info.route.name != LINK_ROUTE:
            if request.method == "GET" and settings.is_token(request.query.get("token", "")):
                return _start_session(request, settings, base)
            if not _has_session(request, settings):
                raise web.HTTPForbidden(text="Open the URL that `mcp-run serve` printed, with its token.")
        return await handler(request)
    except NotFound as error:
        raise web.HTTPNotFound(text=str(error)) from None
    except StoreError as error:
        request.app.logger.error("%s", error)
        raise web.HTTPServiceUnavailable(text="The store cannot be used; see the server's log.") from None


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    for name, value in _HEADERS.items():
        if name == "Server" or name not in response.headers:
            response.headers[name] = value


def _base_url(request: web.Request, settings: ServeSettings) -> URL:
    """The index's URL as the browser has it. An unknown name is refused, as DNS can point any name here."""
    host = request.headers.get("Host", "").lower()
    public = URL(settings.public_url or "")
    try:
        if settings.public_url and URL(f"{public.scheme}://{host}/") == public.with_path("/"):
            return public
        direct = URL(f"http://{host}/")
        if direct.host not in ("localhost", request.app[HOST].lower()):
            ipaddress.ip_address(direct.host or "")
    except ValueError:
        raise web.HTTPMisdirectedRequest(text="This server has another name; see its --public-url.") from None
    return direct


def _start_session(request: web.Request, settings: ServeSettings, base: URL) -> web.Response:
    """Trade the token for a cookie, and take it out of the address bar."""
    page = request.rel_url.without_query_params("token")
    response = web.Response(status=303, headers={"Location": root(request) + str(page).lstrip("/")})
    expiry = str(int(time.time()) + SESSION_SECONDS)
    response.set_cookie(
        _cookie_name(request),
        f"{expiry}.{_signature(settings, expiry)}",
        path=base.raw_path,
        secure=base.scheme == "https",
        httponly=True,
        samesite="Lax",
    )
    return response


def _signature(settings: ServeSettings, expiry: str) -> str:
    return settings.sign(f"session {settings.token}", expiry)


def _has_session(request: web.Request, settings: ServeSettings) -> bool:
    expiry, _, signature = request.cookies.get(_cookie_name(request), "").partition(".")
    return settings.has_signed(f"session {settings.token}", expiry, signature) and int(expiry) > time.time()


def _cookie_name(request: web.Request) -> str:
    """One for each state folder, since the ports of a host share their cookies."""
    return f"mcp-run-{hashlib.sha256(bytes(request.app[HOME])).hexdigest()[:8]}"
