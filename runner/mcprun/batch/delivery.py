"""Handing one message to one receiver through apprise, as plain text."""

import mimetypes
import re
from collections.abc import Mapping
from pathlib import Path

from mcprun.job.paths import readable
from mcprun.job.receivers import Complaint, Receiver, complaints, open_service

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# Chats act on @all, <!channel>, <at user_id="all"> and [words](address) even in plain text.
_MARKUP = re.compile(
    r"(?<![A-Za-z0-9])@(?=\S)|@(?=(?i:all|channel|everyone|here|room)\b(?![.-]\w))|<(?=\S)|\](?=\()"
)
_KINDS = {"ok": "success", "failed": "failure"}


class Undelivered(Exception):
    """Why a receiver did not take a message. It is not yet redacted."""


def deliver(receiver: Receiver, status: str, subject: str, message: str, files: Mapping[Path, bytes]) -> None:
    """Blocks for as long as the receiver keeps the connection alive."""
    import apprise
    from apprise.attachment.memory import AttachMemory

    with complaints() as heard:
        service = open_service(receiver.url)
        attachments = apprise.AppriseAttachment()
        # From memory, so that what was redacted is what is sent, and no path is read as a URL.
        for path, content in files.items() if service.attachment_support else ():
            name = " ".join(_CONTROLS.sub("", readable(Path(path.name))).split())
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
        raise Undelivered(_reason(heard))


def _as_text(text: str, receiver: Receiver) -> str:
    text = _CONTROLS.sub("", text)
    return _MARKUP.sub("\\g<0>\u200b", text) if receiver.is_chat else text


def _reason(heard: list[Complaint]) -> str:
    if not heard:
        return "the service did not take it"
    error = next((complaint.error for complaint in heard if complaint.error), None)
    if error is None:
        return heard[0].text.rstrip(".")
    # The first cause says what happened, and those that wrap it quote the URL.
    while cause := error.__cause__ or error.__context__:
        error = cause
    return getattr(error, "strerror", None) or str(error) or type(error).__name__
