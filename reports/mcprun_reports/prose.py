"""A model's Markdown as HTML. Markup in it stays text, and an image is only a link, so nothing is loaded."""

import re
import secrets
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache
from html import escape
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

from markupsafe import Markup

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

MAX_LENGTH = 200_000  # characters; a longer text is shown as it is

_PLAIN = re.compile(r"(?!\d+[.)] )\w[^\n\r*_`\[<&\\~|\0]*")  # one line that Markdown would leave as it is
_ANCHOR = re.compile(r"(<a [^>]*>)(.*?)</a>", re.DOTALL)
_LINK = re.compile(r"https?://|mailto:", re.IGNORECASE)
_CJK = re.compile("[\u2e80-\ud7af\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef\U00020000-\U0003ffff]")
_ESCAPES = re.compile(r"\\\\|(?:\\u(?!00[0-7])[0-9a-fA-F]{4})+")  # a doubled backslash begins none
_WORDS = re.compile(r"[A-Za-z0-9_]+|.", re.DOTALL)
MAX_COMPARED_WORDS = 3000  # of a changed passage, since comparing takes quadratic time
# A mark goes through the parser as a word that no text can foresee.
_PLACEHOLDER = f"\ue000{secrets.token_hex(4)}x{{}}\ue001"
_PLACEHOLDERS = re.compile(_PLACEHOLDER.format(r"(\d+)"))
_LITERAL = re.compile("\ufdd0([^\ufdd0\ufdd1]*)\ufdd1|[\ufdd0\ufdd1]")  # Unicode sets these two aside
_MARKDOWN = re.compile(r"[*`\[\]<|~\\\n]|&#?\w+;|\b_|_\b|^\s*([#>]|[-+=]+(\s|$)|\d+[.)](\s|$))")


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


def readable(text: str, form: str = "{}") -> str:
    """A text or its HTML, with the characters that JSON's escapes stand for. ASCII's are left alone."""

    def decoded(found: re.Match[str]) -> str:
        if found[0] == "\\\\":
            return found[0]
        characters = bytes.fromhex(found[0].replace("\\u", "")).decode("utf-16-be", "surrogatepass")
        visible = all(one.isprintable() or unicodedata.category(one) == "Zs" for one in characters)
        return form.format(characters) if visible else found[0]

    return _ESCAPES.sub(decoded, text) if "\\u" in text else text


def verbatim(text: str) -> Markup:
    """Text from a trace. What was escaped is in a `<u>`, so that the script can count the stored text."""
    return Markup(readable(str(marked(text)), "<u>{}</u>"))


def diff_lines(diff: str) -> Iterator[tuple[str, Markup]]:
    """Each line of a unified diff with its sign, and with the words marked in which it differs."""
    for changed, group in groupby(diff.splitlines(), lambda line: line[:1] in ("-", "+")):
        lines = list(group)
        if not changed:
            yield from (("", marked(line)) for line in lines)
            continue
        old, new = (_WORDS.findall("\n".join(one[1:] for one in lines if one[0] == sign)) for sign in "-+")
        comparable = old and new and len(old) + len(new) <= MAX_COMPARED_WORDS
        edits = SequenceMatcher(None, old, new, autojunk=False).get_opcodes() if comparable else []
        for sign, words, spans in (
            ("-", old, [edit[1:3] for edit in edits if edit[0] != "equal"]),
            ("+", new, [edit[3:5] for edit in edits if edit[0] != "equal"]),
        ):
            html = [escape(word, False) for word in words]
            for start, end in spans:
                html[start:end] = [
                    word if word == "\n" else f"<mark>{word}</mark>" for word in html[start:end]
                ]
            if any(line[0] == sign for line in lines):
                yield from (
                    (sign, Markup(sign + line))
                    for line in "".join(html).replace("</mark><mark>", "").split("\n")
                )


def as_literal(value: str) -> str:
    """Set a value apart within Markdown, where it would otherwise be taken for markup."""
    value = without_literal_marks(value)
    return f"\ufdd0{value}\ufdd1" if _MARKDOWN.search(value) else value


def without_literal_marks(text: str) -> str:
    return _LITERAL.sub(r"\1", text)


def markdown_with_literals(text: str) -> Markup:
    """Markdown in which what `as_literal` has set apart stays text."""
    marks, removed = [], 0
    for found in _LITERAL.finditer(text):
        start, length = found.start() - removed, len(found[1] or "")
        if length:
            marks.append(Mark(start, start + length, '<span style="white-space:pre-wrap">', "</span>"))
        removed += len(found[0]) - length
    return markdown(without_literal_marks(text), marks)


def markdown(text: str, marks: Sequence[Mark] = ()) -> Markup:
    if _PLAIN.fullmatch(text):
        return Markup(f"<p>{marked(text, marks)}</p>\n")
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


def _without_spaces(rule: Callable[[Any, bool], bool]) -> Callable[[Any, bool], bool]:
    """Let `**` open and close beside Chinese. CommonMark wants a space between it and punctuation."""

    def relaxed(state: Any, silent: bool) -> bool:
        start, known = state.pos, len(state.delimiters)
        if not rule(state, silent):
            return False
        before, after = state.src[max(0, start - 2) : start], state.src[state.pos : state.pos + 2]
        if state.src[start] != "_" and _CJK.search(before + after):
            for delimiter in state.delimiters[known:]:
                delimiter.open, delimiter.close = bool(after[:1].strip()), bool(before[-1:].strip())
        return True

    return relaxed


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import emphasis, strikethrough

    class Parser(MarkdownIt):
        def validateLink(self, url: str) -> bool:
            return bool(_LINK.match(url)) and "%EE%80%80" not in url  # one with a mark in it stays text

    def image(_: Any, tokens: Any, at: int, *__: Any) -> str:
        address, label = escape(tokens[at].attrs["src"]), escape(tokens[at].content or "image")
        return f'<a href="{address}" rel="noreferrer">[{label}]</a>'

    def link(_: Any, tokens: Any, at: int, *__: Any) -> str:
        return f'<a href="{escape(tokens[at].attrs["href"])}" rel="noreferrer">'

    parser = Parser("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"])
    parser.inline.ruler.at("emphasis", _without_spaces(emphasis.tokenize))
    parser.inline.ruler.at("strikethrough", _without_spaces(strikethrough.tokenize))
    parser.add_render_rule("image", image)
    parser.add_render_rule("link_open", link)
    return parser
