"""What the server's pages share: their address, their number, and the page that stands in for an error."""

import re
from collections.abc import Iterable

from aiohttp import web
from aiohttp.typedefs import Handler

from mcprun.errors import NotFound, StoreError
from mcprun_reports import scriptless_page

LINK_ROUTE = "link"  # the name of the one route that takes a signed link in place of a session

_TITLES = {400: "This cannot be done", 403: "No access", 404: "Nothing to show", 421: "Wrong address"}
_NO_PAGE = "There is no page at this address. Check that it is complete."
_NO_STORE = "The runs cannot be read just now. Try again soon, or ask whoever runs the server to see its log."


def root(request: web.Request) -> str:
    """The way from this page to the index, such as `../`. Links are relative, as a proxy may add a prefix."""
    return "../" * (request.rel_url.raw_path.count("/") - 1) or "./"


def page_number(request: web.Request) -> int:
    if not re.fullmatch("[1-9][0-9]{0,8}", page := request.query.get("page", "1")):
        raise web.HTTPBadRequest(text='"page" must be a whole number, from 1.')
    return int(page)


def html_response(pieces: Iterable[str], status: int = 200) -> web.Response:
    body = "".join(pieces).encode(errors="replace")
    return web.Response(body=body, status=status, content_type="text/html", charset="utf-8")


@web.middleware
async def explain_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Answer a refusal, `NotFound` or `StoreError` with a page that says what to do."""
    try:
        return await handler(request)
    except NotFound as error:
        status, text = 404, error.problem
    except StoreError as error:
        request.app.logger.error("%s", error)
        status, text = 503, _NO_STORE
    except web.HTTPMethodNotAllowed:  # no browser asks so, and the answer has a header of its own
        raise
    except web.HTTPError as error:
        status, text = error.status, _NO_PAGE if error.status == 404 else error.text or ""
    is_signed_in = status in (400, 404) and request.match_info.route.name != LINK_ROUTE
    page = scriptless_page(
        "error",
        title=_TITLES.get(status, "Something went wrong"),
        text=f"{text[:1].upper()}{text[1:].removesuffix('.')}.",
        root=root(request) if is_signed_in else None,
    )
    return html_response(page, status)
