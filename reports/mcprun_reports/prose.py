"""A model's Markdown as HTML. Markup in it stays text, and an image is only a link, so nothing is loaded."""

import re
import secrets
from collections.abc import Callable, Sequence
from functools import cache
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

from markupsafe import Markup

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

MAX_LENGTH = 200_000  # characters; a longer text is shown as it is

_PLAIN = re.compile(r"(?!\d+[.)] )\w[^\n\r*_`\[<&\\~|\0]*")  # one line that Markdown would leave as it is
_ANCHOR = re.compile(r"(<a [^>]*>)(.*?)</a>", re.DOTALL)
_LINK = re.compile(r"https?://|mailto:", re.IGNORECASE)
# A mark goes through the parser as a word that no text can foresee.
_PLACEHOLDER = f"\ue000{secrets.token_hex(4)}x{{}}\ue001"
_PLACEHOLDERS = re.compile(_PLACEHOLDER.format(r"(\d+)"))


class Mark(NamedTuple):
    """A span of a text, and the tags to put around it."""

    start: int
    end: int
    before: str
    after: str


def marked(text: str, marks: Sequence[Mark] = ()) -> Markup:
    """Plain text, for between tags. The marks are in order and do not overlap."""
    parts, done = [], 0
    for mark in marks:
        parts += [escape(text[done : mark.start], False), _wrapped(text, mark)]
        done = mark.end
    # A browser would drop these two, and a figure's place in the text is counted in characters.
    html = "".join([*parts, escape(text[done:], False)])
    return Markup(html.replace("\r", "&#13;").replace("\0", "\ufffd"))


def markdown(text: str, marks: Sequence[Mark] = ()) -> Markup:
    if _PLAIN.fullmatch(text):
        return Markup("<p>{}</p>\n").format(marked(text, marks))
    if len(text) > MAX_LENGTH:
        return _preformatted(text, marks)
    parts, done = [], 0
    for number, mark in enumerate(marks):
        parts += [text[done : mark.start], _PLACEHOLDER.format(number)]
        done = mark.end

    def restored(html: str, how: Callable[[Mark], str]) -> str:
        return _PLACEHOLDERS.sub(lambda found: how(marks[int(found[1])]), html)

    def bare(mark: Mark) -> str:
        return escape(text[mark.start : mark.end])

    html = _parser().render("".join([*parts, text[done:]]))
    # A link around a figure would hide its mark or pass for its source, so it goes after its text.
    html = _ANCHOR.sub(
        lambda link: f"{link[2]} {link[1]}↗</a>" if _PLACEHOLDERS.search(link[2]) else link[0], html
    )
    shown = set(_PLACEHOLDERS.findall(re.sub(r"<[^>]*>", "", html)))
    # Markdown drops a row's surplus cells and a link's title, and can repeat one address without end.
    if len(shown) < len(marks) or len(html) > 1000 + 20 * len(text):
        return _preformatted(text, marks)
    html = re.sub(r"<[^>]*>", lambda tag: restored(tag[0], bare), html) if marks else html
    return Markup(restored(html, lambda mark: _wrapped(text, mark)))


def _preformatted(text: str, marks: Sequence[Mark]) -> Markup:
    return Markup("<pre>{}</pre>\n").format(marked(text, marks))


def _wrapped(text: str, mark: Mark) -> str:
    return mark.before + escape(text[mark.start : mark.end], False) + mark.after


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    class Parser(MarkdownIt):
        def validateLink(self, url: str) -> bool:
            return bool(_LINK.match(url)) and "%EE%80%80" not in url  # one with a mark in it stays text

    def image(_: Any, tokens: Any, at: int, *__: Any) -> str:
        address, label = escape(tokens[at].attrs["src"]), escape(tokens[at].content or "image")
        return f'<a href="{address}" rel="noreferrer">[{label}]</a>'

    def link(_: Any, tokens: Any, at: int, *__: Any) -> str:
        return f'<a href="{escape(tokens[at].attrs["href"])}" rel="noreferrer">'

    parser = Parser("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"])
    parser.add_render_rule("image", image)
    parser.add_render_rule("link_open", link)
    return parser
