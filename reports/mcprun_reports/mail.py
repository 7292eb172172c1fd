"""The HTML part of a mail. Styles are inline, since mail clients drop the others, and nothing is loaded."""

import re
from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from mcprun_reports import render
from mcprun_reports.prose import markdown_with_literals

# Without keep-all, a narrow column of Chinese is one character wide.
_CELL = "border:1px solid #d0d7de;padding:6px 10px;vertical-align:top;word-break:keep-all;"
_STYLES = {
    "table": "border-collapse:collapse;margin:12px 0;font-size:14px;",
    "th": f"{_CELL}background:#f3f5f7;text-align:left;",
    "td": _CELL,
    "pre": "white-space:pre-wrap;background:#f3f5f7;padding:10px;",
    "blockquote": "margin:12px 0;padding-left:12px;border-left:3px solid #d0d7de;",
    "h1": "font-size:22px;",
    "h2": "font-size:18px;",
}
_TAG = re.compile(rf'<({"|".join(_STYLES)})(?: style="([^"]*)")?>')
_ANCHOR = re.compile(r'<a href="([^"]*)"[^>]*>(.*?)</a>', re.DOTALL)
_BODY = re.compile(r"<body\b[^>]*>|<!doctype[^>]*>(?!.*<body\b)", re.IGNORECASE | re.DOTALL)


def mail_page(parts: Sequence[Any], notes: Sequence[str], link: str | None, own_page: str | None) -> str:
    """A mail's HTML. Each part is Markdown or a default message, and they go above a user's own page."""
    shown = [_prose(part, link) if isinstance(part, str) else part for part in parts]
    html = render("mail.html.j2", parts=shown, notes=notes, is_whole=own_page is None)
    if own_page is None:
        return html
    start = found.end() if (found := _BODY.search(own_page)) else 0
    return own_page[:start] + html + own_page[start:] if parts or notes else own_page


def _prose(text: str, link: str | None) -> Markup:
    def with_address(anchor: re.Match[str]) -> str:
        """A row or a model may have written the link, so its words must not hide where it leads."""
        address, words = anchor.groups()
        is_plain = address in (link, words, f"mailto:{words}")
        return anchor[0] if is_plain else f'{words} (<a href="{address}" rel="noreferrer">{address}</a>)'

    if link:  # in angle brackets, no character of it is read as Markdown
        text = text.replace(f"<{link}>", link).replace(link, f"<{link}>")
    html = _ANCHOR.sub(with_address, str(markdown_with_literals(text)))
    html = _TAG.sub(lambda tag: f'<{tag[1]} style="{_STYLES[tag[1]]}{tag[2] or ""}">', html)
    html = html.replace("<table ", '<div style="overflow-x:auto"><table ')
    return Markup(html.replace("</table>", "</table></div>"))
