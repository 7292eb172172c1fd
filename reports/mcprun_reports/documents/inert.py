"""Outside text for a Markdown file, made so that a viewer loads and runs nothing for it."""

import re

# Code is treated like the rest: what one viewer takes for code, another may not.
_LIVE = (
    (re.compile(r"<(?![\s\d=])"), "&lt;"),
    (re.compile(r"!(?=\[)"), "&#33;"),  # an image becomes a link
    (re.compile(r"\A\["), " ["),  # the template may have put a "!" just before
    (re.compile(r"\]\((?!https?://|mailto:)", re.IGNORECASE), r"]\\("),
    (re.compile(r"\]:"), r"]\\:"),  # a definition could give one of the template's images another address
)


def defused(text: str) -> str:
    """Markdown with its emphasis, lists, tables and web links, but no HTML, image or other link."""
    for pattern, replacement in _LIVE:
        text = pattern.sub(replacement, text)
    return text


def in_one_cell(markdown: str) -> str:
    """Markdown that ends neither a table's cell nor its row."""
    return "<br>".join(re.sub(r"(?<!\\)\|", r"\\|", markdown).splitlines())


def literal(text: str) -> str:
    """One line that shows as it is written."""
    line = re.sub(r"[\\`*_\[\]|~]", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"&(?=#?\w+;)", "&amp;", line).replace("<", "&lt;")
