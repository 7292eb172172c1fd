"""Who may ask the server for what. Every request passes through `guard`."""

import hashlib
import ipaddress
import time
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler
from yarl import URL

from mcprun.store.serve_settings import ServeSettings, read_settings
from mcprun.web.pages import LINK_ROUTE, root

HOME = web.AppKey("home", Path)
HOST = web.AppKey("host", str)  # what the server listens on
SESSION_SECONDS = 7 * 86_400

_NO_SESSION = (
    "You are not signed in, or your session has ended. Ask whoever runs this server for its address "
    "with the token, which mcp-run serve prints. To decide a write, the link in its message is enough."
)
_OTHER_ORIGIN = "This form did not come from this server, so nothing was changed. Open the page again."
_OTHER_HOST = "This server goes by another name. Ask whoever runs it to check its --public-url."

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


@web.middleware
async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Check the host, the origin and the session."""
    settings = read_settings(request.app[HOME]) or ServeSettings()  # so a new token counts at once
    base = _base_url(request, settings)
    if request.method not in ("GET", "HEAD") and request.headers.get("Origin") != str(base.origin()):
        raise web.HTTPForbidden(text=_OTHER_ORIGIN)
    if request.match_info.route.name != LINK_ROUTE:
        if request.method == "GET" and settings.is_token(request.query.get("token", "")):
            return _start_session(request, settings, base)
        if not _has_session(request, settings):
            raise web.HTTPForbidden(text=_NO_SESSION)
    return await handler(request)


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
        raise web.HTTPMisdirectedRequest(text=_OTHER_HOST) from None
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
