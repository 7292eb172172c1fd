"""Handing one message to apprise, in the form and size that its service takes."""

import mimetypes
import re
import smtplib
import socket
from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from functools import cache
from typing import Any

from mcprun.errors import AttachmentsRejectedError, DeliveryError
from mcprun.job.notices import AppriseProblem, capture_problems, open_service
from mcprun.job.plan import Receiver
from mcprun.notices.compose import NoticeContent
from mcprun.parsing.patterns import CONTROL_CHARACTERS

# Chats act on @all, <!channel>, <at user_id="all"> and [words](address) even in plain text.
_MARKUP = re.compile(
    r"(?<![A-Za-z0-9])@(?=\S)|@(?=(?i:all|channel|everyone|here|room)\b(?![.-]\w))|<(?=\S)|\](?=\()"
)
_NOTIFY_TYPES = {"ok": "success", "failed": "failure"}
_CONNECTION_ERRORS = (ConnectionRefusedError, socket.gaierror, smtplib.SMTPAuthenticationError)
_CUT = "… (the rest is cut)"
_TEXT_PART: ContextVar[str | None] = ContextVar("text_part", default=None)


def deliver(
    receiver: Receiver,
    status: str,
    content: NoticeContent,
    notes: Sequence[str],
    files: list[tuple[str, bytes]],
) -> None:
    """Sends one message. It blocks for as long as the receiver keeps the connection alive."""
    import apprise
    from apprise.attachment.memory import AttachMemory

    with capture_problems() as problems:
        service = open_service(receiver.url)
        service.optional = False  # which would pass a failure off as a delivery
        attachments = apprise.AppriseAttachment()
        # From memory, so that what was redacted is what is sent, and no path is read as a URL.
        for written, data in files if service.attachment_support else ():
            name = " ".join(CONTROL_CHARACTERS.sub("", written).split())
            attachments.add(AttachMemory(content=data, name=name, mimetype=mimetypes.guess_type(name)[0]))
        title, form = _as_text(content.subject, receiver), "text"
        texts = (_as_text(text, receiver) for text in content.texts(notes))
        if receiver.is_chat and service.overflow_mode == apprise.OverflowMode.UPSTREAM:
            body = _fitted(texts, title, content.default.link, service)  # it would refuse a long one whole
            # Escaping may yet make it too long. Truncating also drops all files but the first.
            several = len(attachments) > 1
            service.overflow_mode = apprise.OverflowMode.SPLIT if several else apprise.OverflowMode.TRUNCATE
        else:
            body = next(texts)
        if receiver.is_mail and service.resolve_format("html") == "html":  # not with ?format=text
            _keep_text_parts()
            is_page_alone = content.page is not None and content.is_routine and not content.message
            _TEXT_PART.set(None if is_page_alone else body)  # each delivery has a thread of its own
            body, form = CONTROL_CHARACTERS.sub("", content.html(notes)), "html"
        sent = apprise.Apprise(service, asset=service.asset).notify(
            title=title,
            body=body,
            notify_type=_NOTIFY_TYPES.get(status, "warning"),
            body_format=form,
            attach=attachments if len(attachments) else None,
        )
    if not sent:
        raise _delivery_error(problems, had_files=len(attachments) > 0)


@cache
def _keep_text_parts() -> None:
    """Apprise derives a mail's text from its HTML, which loses links and tables, and has no option for it."""
    from apprise.plugins.email import base

    module: Any = base
    convert = getattr(module, "convert_between", None)
    if convert:
        module.convert_between = lambda *args, **options: _TEXT_PART.get() or convert(*args, **options)


def _fitted(texts: Iterable[str], title: str, link: str | None, service: Any) -> str:
    """The first text that the service has room for, or else the last one cut. A link is never cut in two."""

    def size(text: str) -> int:
        return len(text.encode()) if service.maxlen_in_bytes else len(text)

    shares_room = service.title_maxlen <= 0 or service.overflow_amalgamate_title
    room, text = service.body_maxlen - (size(f"{title}\r\n") if shares_room else 0), ""
    for text in texts:
        if size(text) <= room or service.body_maxlen <= 0:
            return text
    end = _CUT
    if link and link in text:
        text = text.replace(link, "")
        end += f"\n{link}" if size(f"{_CUT}\n{link}") <= room else ""
    room = max(0, room - size(end))
    return (text.encode()[:room].decode(errors="ignore") if service.maxlen_in_bytes else text[:room]) + end


def _as_text(text: str, receiver: Receiver) -> str:
    text = CONTROL_CHARACTERS.sub("", text)
    return _MARKUP.sub("\\g<0>\u200b", text) if receiver.is_chat else text


def _delivery_error(problems: list[AppriseProblem], *, had_files: bool) -> DeliveryError:
    error: BaseException | None = next((each for each in problems if isinstance(each, OSError)), None)
    if error is None:
        reason = str(problems[0]).rstrip(".") if problems else "the service did not take it"
        return AttachmentsRejectedError(reason) if had_files else DeliveryError(reason)
    # The first cause says what happened, and those that wrap it quote the URL.
    while cause := error.__cause__ or error.__context__:
        error = cause
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return DeliveryError(", ".join(f"{who}: {_smtp(*reply)}" for who, reply in error.recipients.items()))
    reason = getattr(error, "strerror", None) or str(error) or type(error).__name__
    if isinstance(error, smtplib.SMTPResponseException):
        reason = _smtp(error.smtp_code, error.smtp_error)
    maybe_the_files = had_files and not isinstance(error, _CONNECTION_ERRORS)
    return AttachmentsRejectedError(reason) if maybe_the_files else DeliveryError(reason)


def _smtp(code: int, text: bytes | str) -> str:
    return f"{code} {text.decode(errors='replace') if isinstance(text, bytes) else text}"
