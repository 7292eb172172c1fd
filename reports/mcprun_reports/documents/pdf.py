"""Printing HTML as a PDF, with nothing from the network and nothing left out in silence."""

import io
import logging
import mimetypes
import re
import threading
import unicodedata
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from html import unescape
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any
from urllib.parse import urljoin, urlsplit
from urllib.request import url2pathname

from mcprun_reports.documents.fitting import cut_off, fitted_layout

_ASSETS = {".css", ".svg", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".ttf", ".otf", ".woff", ".woff2"}
_IMAGE = re.compile(r"""<img\b[^<>]*?\ssrc=["']([^"'\0]+)["']""")
_NO_GLYPH = re.compile(r"\.notdef glyph .*\(U\+([0-9A-F]+)\)", re.DOTALL)
_PRINT_LOCK = threading.Lock()  # WeasyPrint tells of trouble only through one log for all threads


class PrintError(Exception):
    """Why there is no PDF, and what to do."""


def load_printer() -> Any:
    """Raises `ImportError` where WeasyPrint is not installed."""
    try:
        # Without Pango it prints a banner, and stdout is for results.
        with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            import weasyprint  # type: ignore[import-untyped]
    except OSError:
        fix = "apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0, or brew install pango"
        raise PrintError(f"writing PDF needs the Pango library; run: {fix}") from None
    return weasyprint


def pdf(html: str, folder: Path, redact: Callable[[str], str]) -> bytes:
    """The page may use the images, styles and fonts in `folder`."""
    html = redact(html)
    content, missing = _print(html, folder.resolve(), redact)
    if missing and not any(map(str.isalnum, missing)):
        # A model's emoji is not worth the whole document.
        names = {ord(one): f"[{unicodedata.name(one, f'U+{ord(one):04X}').lower()}]" for one in missing}
        content, missing = _print(html.translate(names), folder.resolve(), redact)
    if missing:
        sample = "".join(filter(str.isalnum, missing))[:8] or missing[:8]
        fonts = "fonts-noto-cjk" if unicodedata.east_asian_width(sample[0]) in "WF" else "fonts-noto-core"
        raise PrintError(f'no font on this machine has "{sample}"; install one, as with: apt install {fonts}')
    return content


def check_page(markup: str, folder: Path, has_own_fonts: bool) -> None:
    """Raises `PrintError` if this part of a page, which is known before the run, could never be printed.

    A missing file is no fault yet, since the run may write it.
    """
    markup = re.sub(r"<!--.*?-->", "", markup, flags=re.DOTALL)
    for address in _IMAGE.findall(markup):
        if not address.startswith("data:"):
            _asset_path(urljoin(f"{folder.resolve().as_uri()}/", unescape(address)), folder.resolve())
    if not has_own_fonts:
        words = re.sub(r"<(style|script)\b.*?</\1>|<[^>]*>|/\*.*?\*/", "", markup, flags=re.DOTALL)
        if letters := "".join(one for one in dict.fromkeys(words) if one.isalnum() and ord(one) > 0xFF):
            pdf(f'<p style="overflow-wrap:anywhere">{letters}', folder, str)


def _print(html: str, folder: Path, redact: Callable[[str], str]) -> tuple[bytes, str]:
    """The PDF, and the characters that it shows as boxes."""
    weasyprint, refused = load_printer(), list[str]()
    fetcher = _fetcher(weasyprint, folder, redact, refused)
    with _PRINT_LOCK, _captured_log() as records:
        try:
            document = fitted_layout(
                weasyprint.HTML(string=html, base_url=f"{folder.as_uri()}/", url_fetcher=fetcher)
            )
            lost = cut_off(document)
            links = (link[0] for page in document.pages for link in page.links)
            attaches = document.metadata.attachments or "attachment" in links
            content = b"" if attaches else document.write_pdf()
        except Exception as error:  # its layout has assertions that some pages trip
            problem = f"{type(error).__name__}: {error}"
            raise PrintError(f"WeasyPrint cannot lay the page out ({problem}); simplify its CSS") from None
    if attaches:
        raise PrintError('a PDF takes no attachments; remove rel="attachment"')
    if refused:
        raise PrintError(refused[0])
    if lost:
        fix = "let it wrap, make it smaller, or use a larger page, as with @page { size: A4 landscape }"
        raise PrintError(f"{lost} runs off the paper; {fix}")
    for record in records:
        if record.levelno >= logging.ERROR:
            raise PrintError(f"{record.getMessage()[:300]}; mend or remove it")
    missing = (
        chr(int(found[1], 16)) for record in records if (found := _NO_GLYPH.match(record.getMessage()))
    )
    return content, "".join(dict.fromkeys(missing))


def _fetcher(weasyprint: Any, folder: Path, redact: Callable[[str], str], refused: list[str]) -> Any:
    class Fetcher(weasyprint.URLFetcher):  # type: ignore[misc]
        def fetch(self, url: str, headers: object = None) -> Any:
            if url.startswith("data:"):
                return super().fetch(url)
            try:
                body, kind = _asset(url, folder, redact)
            except PrintError as error:
                refused.append(str(error))  # WeasyPrint would carry on without it
                raise
            return weasyprint.urls.URLFetcherResponse(url, body, {"Content-Type": kind})

    return Fetcher(allowed_protocols={"data"})


def _asset_path(url: str, folder: Path) -> Path:
    parts = urlsplit(url)
    if parts.scheme != "file" or parts.netloc:
        raise PrintError(
            f"a PDF loads nothing from the network; put a copy of {url[:200]} beside the template"
        )
    path = Path(url2pathname(parts.path)).resolve()
    if not path.is_relative_to(folder) or path.suffix.lower() not in _ASSETS:
        raise PrintError(f"a PDF may not load {path}; use an image, style or font in the template's folder")
    return path


def _asset(url: str, folder: Path, redact: Callable[[str], str]) -> tuple[bytes, str]:
    path = _asset_path(url, folder)
    if not path.is_file():
        raise PrintError(f"there is no file {path}; check the name")
    body = path.read_bytes()
    if path.suffix.lower() in (".css", ".svg"):
        body = redact(body.decode(errors="replace")).encode()
    return body, mimetypes.guess_type(path)[0] or "application/octet-stream"


@contextmanager
def _captured_log() -> Iterator[list[logging.LogRecord]]:
    """Collect WeasyPrint's log, which also keeps its warnings about CSS for screens off the terminal."""
    log, handler = logging.getLogger("weasyprint"), BufferingHandler(capacity=2**62)
    level, propagate = log.level, log.propagate
    log.setLevel(logging.WARNING)
    log.propagate = False
    log.addHandler(handler)
    try:
        yield handler.buffer
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
        log.propagate = propagate
