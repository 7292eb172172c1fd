"""Where notices go: reading an apprise URL, and finding the credentials in it."""

import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from mcprun.extras import how_to_install
from mcprun.job.errors import JobError, Place

Complaint = str | OSError

_BETWEEN_URLS = re.compile(r"[\s,]+(?=[A-Za-z]\w*://)")
_MAIL_OR_WEBHOOK = re.compile(r"(mailto|json|form|xml)s?://", re.IGNORECASE)
_TOKEN_IN_PATH = re.compile(r"(?<=[^/]/)[\w%=.~-]{16,}(?=[/?]|$)")
_FORMS = (
    "write it like mailtos://USER:PASSWORD@HOST?to=ADDRESS, slack://A/B/C, dingtalk://TOKEN, feishu://TOKEN"
    " or, for a webhook, jsons://HOST/PATH, and percent-encode any / ? # @ or % in a password"
)
_HEARD: ContextVar[list[Complaint] | None] = ContextVar("heard", default=None)


@dataclass(frozen=True)
class Receiver:
    url: str = field(repr=False)
    place: Place
    service: str
    masked: str = field(repr=False)  # with no password, so that a hash of it gives none away

    @property
    def is_chat(self) -> bool:
        """Whether it may be short of room, or act on markup. Renamed fields fit a webhook to a chat."""
        return not _MAIL_OR_WEBHOOK.match(self.url) or bool(re.search(r"[?&]:message=", self.url))


def read_receivers(written: str, place: Place, secrets: set[str]) -> Iterator[Receiver]:
    """Adds each address, and the credentials within it, to `secrets`."""
    for url in _BETWEEN_URLS.split(written.strip()):
        secrets.add(url)
        try:
            with complaints() as heard:
                service = open_service(url)
        except ImportError:
            fix = how_to_install("notify")
            raise JobError(place, f"sending notices is not installed; {fix}") from None
        # Apprise's own words are left out, since they quote the address.
        if service is None:
            what = "cannot be read as an apprise URL" if url else "is empty"
            raise JobError(place, f"this address {what}; {_FORMS}")
        # Apprise drops a wrong Cc or option and goes on. Only its log tells of that, among harmless warnings.
        if any("invalid" in str(complaint).lower() for complaint in heard):
            raise JobError(place, f"a recipient or an option of this {service.service_name} address is wrong")
        secrets.update(_credentials(url, service))
        yield Receiver(url, place, str(service.service_name), service.url(privacy=True))


def open_service(url: str) -> Any:
    """Apprise's plugin for a URL, or None. With no paths, it loads no user's plugin and keeps no files."""
    import apprise

    asset = apprise.AppriseAsset(
        app_id="mcp-run",
        app_desc="mcp-run",
        # Either of these would move the sending to a pool of threads that the process waits for as it exits.
        async_mode=False,
        service_timeout=0,
        http_redirects=False,  # a redirected POST becomes a GET, whose 200 would pass for a delivery
    )
    return apprise.Apprise.instantiate(url, asset=asset)


def _credentials(url: str, service: Any) -> Iterator[str]:
    for name, part in (*service.template_tokens.items(), *service.template_args.items()):
        value = getattr(service, part.get("map_to", name), None) if part.get("private") else None
        yield from (each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str))
    for token in _TOKEN_IN_PATH.findall(url.partition("?")[0]):  # all that guards many a webhook
        yield from (token, unquote(token))


@contextmanager
def complaints() -> Iterator[list[Complaint]]:
    """What apprise finds wrong in this thread. Its log quotes addresses, so no handler gets to see it."""
    log, heard = logging.getLogger("apprise"), list[Complaint]()
    log.addFilter(_overhear)
    log.setLevel(logging.DEBUG)  # the only level at which it mentions a mail server's refusal
    for name in "urllib3.connectionpool", "urllib3.connection":
        logging.getLogger(name).addFilter(_is_not_ours)
    listening = _HEARD.set(heard)
    try:
        yield heard
    finally:
        _HEARD.reset(listening)


def _is_not_ours(record: logging.LogRecord) -> bool:
    return _HEARD.get() is None


def _overhear(record: logging.LogRecord) -> bool:
    if (heard := _HEARD.get()) is None:  # a program that uses both mcp-run and apprise
        return record.levelno >= logging.getLogger().level
    # Apprise logs while it handles an error, and seldom says which.
    error = sys.exception()
    if isinstance(error, OSError):
        heard.append(error)
    elif record.levelno >= logging.WARNING:
        heard.append(record.getMessage())
    return False
