"""The index of runs, and each run's pages. Each request reads the database anew, in a thread."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from aiohttp import web

from mcprun.store.reader import Reader, open_reader
from mcprun.store.records import StoredRun
from mcprun.views import live
from mcprun.views.index import live_index_html
from mcprun.views.summary import WORST_FIRST
from mcprun.web.access import HOME
from mcprun.web.pages import html_response, page_number

MAX_SEARCH_LENGTH = 200
MAX_SEARCH_WORDS = 10

routes = web.RouteTableDef()

_RUN = "/runs/{run:[0-9a-f]+}"
# Pages that read a whole run take turns here, and leave the other threads and a core to the rest.
_SLOW_PAGES = ThreadPoolExecutor(1, "slow-pages")


@routes.get("/")
async def index(request: web.Request) -> web.Response:
    return await _page(
        request, partial(live_index_html, job=request.query.get("job", ""), page=page_number(request))
    )


@routes.get(_RUN)
async def cases(request: web.Request) -> web.Response:
    query = _case_query(request)
    return await _run_page(request, partial(live.cases_html, query=query), is_slow=query.is_slow)


@routes.get(_RUN + "/summary")
async def summary(request: web.Request) -> web.Response:
    return await _run_page(request, live.summary_html, is_slow=True)


@routes.get(_RUN + "/progress")
async def progress(request: web.Request) -> web.Response:
    return await _run_page(request, live.progress_html)


@routes.get(_RUN + "/cases/{position:[0-9]{1,18}}")
async def case(request: web.Request) -> web.Response:
    return await _run_page(request, partial(live.case_html, position=int(request.match_info["position"])))


async def _run_page(
    request: web.Request, render: Callable[[Reader, StoredRun], Iterator[str]], *, is_slow: bool = False
) -> web.Response:
    name = request.match_info["run"]
    return await _page(request, lambda reader: render(reader, reader.run(name)), is_slow=is_slow)


async def _page(
    request: web.Request, render: Callable[[Reader], Iterator[str]], *, is_slow: bool = False
) -> web.Response:
    def respond() -> web.Response:
        if request.transport is None:  # its reader has left while it waited for its turn
            return web.Response()
        with open_reader(request.app[HOME]) as reader:
            return html_response(render(reader))

    return await asyncio.get_running_loop().run_in_executor(_SLOW_PAGES if is_slow else None, respond)


def _case_query(request: web.Request) -> live.CaseQuery:
    given = {name: request.query.get(name, "") for name in ("words", "status", "task", "tool", "cause")}
    words = given["words"] = given["words"].strip()
    if given["status"] not in ("", *WORST_FIRST):
        raise web.HTTPBadRequest(text=f'"status" must be one of {", ".join(WORST_FIRST)}.')
    if len(words) > MAX_SEARCH_LENGTH or len(words.split()) > MAX_SEARCH_WORDS or "\0" in words:
        limits = f"{MAX_SEARCH_WORDS} words and {MAX_SEARCH_LENGTH} characters"
        raise web.HTTPBadRequest(text=f"A search takes plain text of at most {limits}.")
    return live.CaseQuery(**given, marked="marked" in request.query, page=page_number(request))
