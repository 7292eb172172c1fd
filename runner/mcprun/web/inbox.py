"""The inbox of waiting writes, the page of an approval link, and the form that both of them post."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import cast, get_args
from urllib.parse import quote, unquote

from aiohttp import web

from mcprun.events import ApprovalAnswer
from mcprun.store.approval_links import LINK_DAYS, approval_link, linked_writes, sign_writes
from mcprun.store.database import now
from mcprun.store.decisions import keep_decision
from mcprun.store.pending_writes import WriteRef, pending_writes, waiting_cases
from mcprun.store.reader import open_reader
from mcprun.store.records import KeptDecision
from mcprun.store.serve_settings import read_settings
from mcprun.web.access import HOME
from mcprun.web.pages import LINK_ROUTE, html_response, page_number, root
from mcprun.web.resumer import RESUMER
from mcprun.web.reviews import reviews
from mcprun_reports import scriptless_page

WRITES_A_PAGE = 50
MAX_NAME, MAX_NOTE = 100, 2_000

_ANSWERS = get_args(ApprovalAnswer)

routes = web.RouteTableDef()


@dataclass(frozen=True, slots=True)
class Form:
    """What a person has posted."""

    action: str  # an answer, or `tick` to tick the whole page, or `link` for a new approval link
    refs: list[WriteRef]
    name: str
    note: str

    @property
    def problem(self) -> str | None:
        if self.action != "tick" and not self.refs:
            return "Nothing was done. Tick the writes that you mean."
        if self.action not in _ANSWERS:
            return None
        if not self.name:
            return "Nothing was decided. Give your name, which is recorded with the decision."
        if len(self.name) > MAX_NAME or len(self.note) > MAX_NOTE:
            return f"Nothing was decided. A name may have {MAX_NAME} characters, and a note {MAX_NOTE:,}."
        return None

    @property
    def decides(self) -> bool:
        return self.action in _ANSWERS and not self.problem


@routes.get("/inbox")
@routes.post("/inbox")
async def inbox(request: web.Request) -> web.Response:
    """Every write that waits. A decision leads to a page of just the decided ones, for their outcome."""
    home = request.app[HOME]
    form = await _read_form(request) if request.method == "POST" else None
    if form and form.decides:
        query = await _decide(request, form, "inbox")
        code = await asyncio.to_thread(sign_writes, home, form.refs, "inbox")
        raise web.HTTPSeeOther(f"inbox/{code}{query}")
    return await asyncio.to_thread(_inbox_page, request, form)


@routes.get("/inbox/{code}")
@routes.post("/inbox/{code}")
async def chosen(request: web.Request) -> web.Response:
    return await _listed_writes(request, "inbox", "chosen")


@routes.get("/approve/{code}", name=LINK_ROUTE)
@routes.post("/approve/{code}", name=LINK_ROUTE)
async def link(request: web.Request) -> web.Response:
    """The writes of a signed link. It needs no session, so nothing else may be shown or decided here."""
    return await _listed_writes(request, "link", "link")


async def _listed_writes(request: web.Request, via: str, kind: str) -> web.Response:
    code = request.match_info["code"]
    refs = await asyncio.to_thread(linked_writes, request.app[HOME], code, via)
    form = await _read_form(request, refs) if request.method == "POST" else None
    if form and not set(form.refs) <= set(refs):
        raise web.HTTPForbidden(text="This link is not for that write, so nothing was changed.")
    if form and form.decides:
        raise web.HTTPSeeOther(code + await _decide(request, form, via, page_number(request)))
    shown = refs[_on_page(request, len(refs))[1]]
    return await asyncio.to_thread(_page, request, shown, len(refs), form, kind)


async def _decide(request: web.Request, form: Form, via: str, page: int = 1) -> str:
    """Keep the decision, and return the query of the page that follows."""
    decision = KeptDecision(
        cast(ApprovalAnswer, form.action), f"{form.name} ({via})", now(), form.note or None
    )
    kept = await asyncio.to_thread(keep_decision, request.app[HOME], form.refs, decision)
    request.app[RESUMER].wake()
    return f"?page={page}&saved={kept}&unchanged={len(form.refs) - kept}"


def _inbox_page(request: web.Request, form: Form | None) -> web.Response:
    with open_reader(request.app[HOME]) as reader:
        cases = [(run.id, case) for run, some in waiting_cases(reader) for case in some]
        shown = cases[_on_page(request, len(cases))[1]]
        refs = [write.ref(run) for run, case in shown for write in pending_writes(reader, run, [case])]
    return _page(request, refs, len(cases), form, "inbox")


async def _read_form(request: web.Request, listed: Sequence[WriteRef] = ()) -> Form:
    """A write's own button names it after the answer. The other buttons are for the ticked writes."""
    try:
        posted = await request.post()
        texts = {name: [one for one in posted.getall(name) if isinstance(one, str)] for name in set(posted)}
        (pressed,) = texts["answer"]
        answer, _, own = pressed.partition(" ")
        refs = [_parse_ref(text) for text in ([own] if own else texts.get("write", ()))]
        name, note = ("".join(texts.get(key, ())).replace("\r\n", "\n").strip() for key in ("by", "note"))
        "".join([name, note, own, *texts.get("write", ())]).encode()  # raises for half a character
        if answer not in (*_ANSWERS, "tick", "link"):
            raise ValueError(answer)
    except (LookupError, ValueError):
        raise web.HTTPBadRequest(
            text="This form cannot be read, so nothing was changed. Open the page again."
        ) from None
    if "all" in texts and not own:
        refs += listed
    return Form(answer, list(dict.fromkeys(refs)), " ".join(name.split()), note)


def _ref_text(ref: WriteRef) -> str:
    return f"{ref.run}:{ref.write}:{quote(ref.case)}"  # a browser would change a line break in a case's id


def _parse_ref(text: str) -> WriteRef:
    run, write, case = text.split(":")
    return WriteRef(run, unquote(case), write)


def _number(request: web.Request, name: str) -> int:
    text = request.query.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 10 else 0


def _on_page(request: web.Request, total: int) -> tuple[int, slice]:
    """The number of the page to show, and which of so many writes are on it."""
    page = min(page_number(request), _page_count(total))
    return page, slice((page - 1) * WRITES_A_PAGE, page * WRITES_A_PAGE)


def _page_count(total: int) -> int:
    return max(1, ceil(total / WRITES_A_PAGE))


def _page(
    request: web.Request, shown: Sequence[WriteRef], total: int, form: Form | None, kind: str
) -> web.Response:
    """It reads the store, so call it in a thread."""
    home = request.app[HOME]
    may_link = kind == "inbox" and bool((settings := read_settings(home)) and settings.public_url)
    wants_link = form and form.action == "link" and may_link and not form.problem
    with open_reader(home) as reader:
        writes = reviews(reader, shown, request.app[RESUMER].setbacks)
    pieces = scriptless_page(
        "inbox",
        kind=kind,
        root=root(request),
        writes=writes,
        total=total,
        page=_on_page(request, total)[0],
        pages=_page_count(total),
        form=form,
        ref_text=_ref_text,
        may_link=may_link,
        new_link=approval_link(home, form.refs) if form and wants_link else None,
        link_days=LINK_DAYS,
        saved=_number(request, "saved"),
        unchanged=_number(request, "unchanged"),
        max_name=MAX_NAME,
        max_note=MAX_NOTE,
    )
    return html_response(pieces, 400 if form and form.problem else 200)
