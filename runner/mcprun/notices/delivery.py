"""Handing one message to one receiver through apprise, as plain text."""

import mimetypes
import re
import smtplib
import socket

from mcprun.job.notify.receivers import Complaint, Receiver, complaints, open_service

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# Chats act on @all, <!channel>, <at user_id="all"> and [words](address) even in plain text.
_MARKUP = re.compile(
    r"(?<![A-Za-z0-9])@(?=\S)|@(?=(?i:all|channel|everyone|here|room)\b(?![.-]\w))|<(?=\S)|\](?=\()"
)
_KINDS = {"ok": "success", "failed": "failure"}
_NO_WAY_IN = (ConnectionRefusedError, socket.gaierror, smtplib.SMTPAuthenticationError)


class Undelivered(Exception):
    """Why a receiver did not take a message. It is not yet redacted."""


class MaybeTheFiles(Undelivered):
    """The text alone might get through."""


def deliver(
    receiver: Receiver, status: str, subject: str, message: str, files: list[tuple[str, bytes]]
) -> None:
    """Blocks for as long as the receiver keeps the connection alive."""
    import apprise
    from apprise.attachment.memory import AttachMemory

    with complaints() as heard:
        service = open_service(receiver.url)
        service.optional = False  # which would pass a failure off as a delivery
        attachments = apprise.AppriseAttachment()
        # From memory, so that what was redacted is what is sent, and no path is read as a URL.
        for written, content in files if service.attachment_support else ():
            name = " ".join(_CONTROLS.sub("", written).split())
            attachments.add(AttachMemory(content=content, name=name, mimetype=mimetypes.guess_type(name)[0]))
        if receiver.is_chat and service.overflow_mode == apprise.OverflowMode.UPSTREAM:
            # The service would refuse a long message whole. Truncating also drops all files but the first.
            several = len(attachments) > 1
            service.overflow_mode = apprise.OverflowMode.SPLIT if several else apprise.OverflowMode.TRUNCATE
        sent = apprise.Apprise(service, asset=service.asset).notify(
            title=_as_text(subject, receiver),
            body=_as_text(message, receiver),
            notify_type=_KINDS.get(status, "warning"),
            body_format="text",
            attach=attachments if len(attachments) else None,
        )
    if not sent:
        raise _undelivered(heard, had_files=len(attachments) > 0)


def _as_text(text: str, receiver: Receiver) -> str:
    text = _CONTROLS.sub("", text)
    return _MARKUP.sub("\\g<0>\u200b", text) if receiver.is_chat else text


def _undelivered(heard: list[Complaint], *, had_files: bool) -> Undelivered:
    error: BaseException | None = next((each for each in heard if isinstance(each, OSError)), None)
    if error is None:
        reason = str(heard[0]).rstrip(".") if heard else "the service did not take it"
        return MaybeTheFiles(reason) if had_files else Undelivered(reason)
    # The first cause says what happened, and those that wrap it quote the URL.
    while cause := error.__cause__ or error.__context__:
        error = cause
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return Undelivered(", ".join(f"{who}: {_smtp(*reply)}" for who, reply in error.recipients.items()))
    reason = getattr(error, "strerror", None) or str(error) or type(error).__name__
    if isinstance(error, smtplib.SMTPResponseException):
        reason = _smtp(error.smtp_code, error.smtp_error)
    return MaybeTheFiles(reason) if had_files and not isinstance(error, _NO_WAY_IN) else Undelivered(reason)


def _smtp(code: int, text: bytes | str) -> str:
    return f"{code} {text.decode(errors='replace') if isinstance(text, bytes) else text}"
