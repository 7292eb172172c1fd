"""Plain data in, HTML out. Every value is escaped, and a page loads nothing from anywhere."""

from collections.abc import Iterator
from typing import Any

import jinja2

_PAGES = jinja2.Environment(
    loader=jinja2.PackageLoader(__name__),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_PAGES.policies["json.dumps_kwargs"] = {"ensure_ascii": False}
_PAGES.filters["thousands"] = "{:,}".format


def run_page(**data: Any) -> Iterator[str]:
    """A run's report, piece by piece. Each iterable in the data is read once, in the page's order."""
    pieces = _PAGES.get_template("run.html.j2").stream(data)
    pieces.enable_buffering(50)
    return pieces
