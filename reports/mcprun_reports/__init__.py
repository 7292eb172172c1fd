"""The HTML report and the index of runs. Every value is escaped, and a page loads nothing from anywhere."""

import base64
import hashlib
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup, escape

from mcprun_reports.prose import Mark, diff_lines, markdown, marked, readable, verbatim

MAX_ANSWER_LENGTH = 100_000

PageOf = Callable[[Any], str]  # gives the address of the page that holds a figure's origin

_ONE_PARAGRAPH = re.compile(r"<p>((?:[^<]++|<(?!/p>))*+)</p>\n")
_TO_SOURCE = 'href="{1}#c{0.position}-{0.seq}" data-span="{0.span[0]} {0.span[1]}" title="{0.about}"'
_TAGS = {
    "result": f'<a class="figure" {_TO_SOURCE}>',
    "prompt": f'<a class="figure told" {_TO_SOURCE}>',
    "given": '<span class="figure told" title="{0.about}">',
    "computed": '<span class="figure computed" tabindex="0" title="{0.about}">',
    "none": '<mark class="unsourced" tabindex="0" title="{0.about}">',
}


def run_page(**data: Any) -> Iterator[str]:
    return _page("run.html.j2", data)


def live_page(name: str, **data: Any) -> Iterator[str]:
    """A page of `serve`. It extends a static one, and adds a style and a script of its own."""
    return _page(f"{name}.html.j2", data | _assets("report", "live"))


def index_page(**data: Any) -> Iterator[str]:
    return _page("index.html.j2", data)


def render(template: str, **data: Any) -> str:
    return "".join(_page(template, data))


def scriptless_page(name: str, **data: Any) -> Iterator[str]:
    """The inbox or an error of `serve`. Its policy allows its one style by its hash."""
    style = _source("css", "report", "inbox")
    return _page(f"{name}.html.j2", data | {"inbox_style": Markup(style), "style_hash": _policy_hash(style)})


def shown_answer(case: Any) -> str:
    """As much of a case's answer as its card shows."""
    return str(case.answer or "")[:MAX_ANSWER_LENGTH]


def _same_page(_: Any) -> str:
    return ""


def case_card(
    case: Any, filters: str, spent: str, figures: Iterable[Any], page_of: PageOf = _same_page, **details: Any
) -> Markup:
    """One case's HTML, with its figures marked. `details` are the optional parts of the `card` macro."""
    text, marks = shown_answer(case), [_mark(start, end, origin, page_of) for start, end, origin in figures]
    if case.output is not None:
        html = f"<pre>{marked(text, marks)}</pre>"
    else:
        html = str(markdown(text, marks)) if text else ""
    if case.output is not None or not case.model_calls:  # in a model's prose, an escape may be the subject
        html = readable(html)
    answer, shortened = html and _answer_element(html), len(text) < len(case.answer or "")
    return Markup(_card()(case, filters, spent, answer, shortened, **details))


def _answer_element(html: str) -> Markup:
    """An answer of one paragraph needs no element around it."""
    if paragraph := _ONE_PARAGRAPH.fullmatch(html):
        return Markup(f"<p class=answer>{paragraph[1]}</p>")
    return Markup(f'<div class="answer">{html}</div>')


def _mark(start: int, end: int, origin: Any, page_of: PageOf) -> Mark:
    opening, closing = _tags(origin, page_of(origin))
    if origin.formula:
        operands = (escape(text).join(map(Markup, _tags(its, page_of(its)))) for text, its in origin.operands)
        closing = f'<span class="formula"> = {escape(origin.formula).format(*operands)}</span>{closing}'
    return Mark(start, end, opening, closing)


@lru_cache(256)  # a large run has the same mark many times
def _tags(origin: Any, page: str) -> tuple[str, str]:
    if not origin.about:
        return "<mark>", "</mark>"
    tag = _TAGS[origin.kind]
    return readable(str(Markup(tag).format(origin, page))), f"</{tag[1:].split()[0]}>"


def _page(name: str, data: dict[str, Any]) -> Iterator[str]:
    pieces = _pages().get_template(name).stream(data)
    pieces.enable_buffering(200)
    return pieces


@cache
def _card() -> Any:
    return vars(_pages().get_template("case.html.j2").module)["card"]


class _TemplateCache(jinja2.FileSystemBytecodeCache):
    """Caches the compiled templates, since compiling is much of a short run. It may be unwritable."""

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


@cache
def _pages() -> jinja2.Environment:
    here = Path(__file__)
    # By itself, the cache notices only a change of a template.
    version = f"{jinja2.__version__}.{here.stat().st_mtime_ns}"
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__),
        bytecode_cache=_TemplateCache(str(here.with_name("__pycache__")), f"%s.{version}.j2c"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    pages.policies["json.dumps_kwargs"] = {"ensure_ascii": False}
    pages.filters |= {"thousands": "{:,}".format, "text": verbatim, "diff_lines": diff_lines}
    pages.globals |= _assets("report")
    return pages


@cache
def _source(kind: str, *names: str) -> str:
    """These stylesheets or scripts, joined."""
    return "".join((files(__name__) / "templates" / f"{name}.{kind}").read_text("utf-8") for name in names)


@cache
def _assets(*names: str) -> dict[str, Any]:
    style, script = _source("css", *names), _source("js", *names)
    return {"style": Markup(style), "script": Markup(script), "script_hash": _policy_hash(script)}


def _policy_hash(source: str) -> str:
    """The hash by which a page's Content-Security-Policy allows one inline script or style."""
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
