"""Sending a run's notices through apprise, as plain text, to all receivers at once and with a deadline."""

import asyncio
import mimetypes
import re
import smtplib
import socket
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Self, TypeVar

from mcprun.errors import AttachmentsRejectedError, DeliveryError, StoreError
from mcprun.job.notices import AppriseProblem, capture_problems, open_service
from mcprun.job.plan import Job, Notice, Receiver, Task
from mcprun.notices.compose import AttachedFiles, NoticeComposer, NoticeContent
from mcprun.parsing.files import path_text
from mcprun.parsing.patterns import CONTROL_CHARACTERS
from mcprun.secrets import Redactor
from mcprun.store.deliveries import RunEnding, forget_future_cooldowns
from mcprun.store.recorder import notices_sent, record_notice
from mcprun.store.records import StoredRun
from mcprun.templating.template import Scope

# Chats act on @all, <!channel>, <at user_id="all"> and [words](address) even in plain text.
_MARKUP = re.compile(
    r"(?<![A-Za-z0-9])@(?=\S)|@(?=(?i:all|channel|everyone|here|room)\b(?![.-]\w))|<(?=\S)|\](?=\()"
)
_NOTIFY_TYPES = {"ok": "success", "failed": "failure"}
_CONNECTION_ERRORS = (ConnectionRefusedError, socket.gaierror, smtplib.SMTPAuthenticationError)

T = TypeVar("T")

DEADLINE = 60.0  # seconds for one receiver


def deliver(
    receiver: Receiver, status: str, subject: str, message: str, files: list[tuple[str, bytes]]
) -> None:
    """Sends one message. It blocks for as long as the receiver keeps the connection alive."""
    import apprise
    from apprise.attachment.memory import AttachMemory

    with capture_problems() as problems:
        service = open_service(receiver.url)
        service.optional = False  # which would pass a failure off as a delivery
        attachments = apprise.AppriseAttachment()
        # From memory, so that what was redacted is what is sent, and no path is read as a URL.
        for written, content in files if service.attachment_support else ():
            name = " ".join(CONTROL_CHARACTERS.sub("", written).split())
            attachments.add(AttachMemory(content=content, name=name, mimetype=mimetypes.guess_type(name)[0]))
        if receiver.is_chat and service.overflow_mode == apprise.OverflowMode.UPSTREAM:
            # The service would refuse a long message whole. Truncating also drops all files but the first.
            several = len(attachments) > 1
            service.overflow_mode = apprise.OverflowMode.SPLIT if several else apprise.OverflowMode.TRUNCATE
        sent = apprise.Apprise(service, asset=service.asset).notify(
            title=_as_text(subject, receiver),
            body=_as_text(message, receiver),
            notify_type=_NOTIFY_TYPES.get(status, "warning"),
            body_format="text",
            attach=attachments if len(attachments) else None,
        )
    if not sent:
        raise _delivery_error(problems, had_files=len(attachments) > 0)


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


@dataclass(frozen=True, slots=True)
class Notifier:
    """Sends a job's notices. For a job that does not load, their templates have no `scope` or `tasks`."""

    notices: Sequence[Notice]
    redactor: Redactor
    scope: Scope = field(default_factory=dict)
    tasks: Mapping[str, Task] = field(default_factory=dict)

    @classmethod
    def of(cls, job: Job) -> Self:
        return cls(job.notify, job.redactor, job.scope, job.tasks)

    async def send(self, run: StoredRun, home: Path) -> list[str]:
        """Send those that apply. Returns a line for each thing that did not go as the job asked."""
        composer = NoticeComposer(run, home, self.redactor, self.scope, self.tasks)
        ending = None
        with suppress(StoreError):  # a repeat is better than silence
            ending = await _in_thread(lambda: RunEnding.read(home, run))
            await _in_thread(lambda: forget_future_cooldowns(home))
        problems, unsent = await _send_all(composer, self.notices, ending)
        if problems and run.status not in ("failed", "skipped"):
            # These fail the run, so the notices for a failed run now apply.
            failed = replace(run, status="failed", reason="; ".join(filter(None, (run.reason, *problems))))
            problems += (await _send_all(replace(composer, run=failed), unsent, ending))[0]
        return list(dict.fromkeys(problems))


async def _send_all(
    composer: NoticeComposer, notices: Sequence[Notice], ending: RunEnding | None
) -> tuple[list[str], list[Notice]]:
    """Returns the problems, and the notices that did not apply."""
    outcomes = await asyncio.gather(*(_send(composer, notice, ending) for notice in notices))
    lines = (composer.redactor.text(line) for outcome in outcomes for line in outcome or ())
    unsent = [notice for notice, outcome in zip(notices, outcomes, strict=True) if outcome is None]
    return list(dict.fromkeys(" ".join(line.split()) for line in lines)), unsent


async def _send(composer: NoticeComposer, notice: Notice, ending: RunEnding | None) -> list[str] | None:
    """Returns the problems, or None if the notice does not apply."""
    try:
        content = await _in_thread(lambda: composer.compose(notice))
        if content is None:
            return None
        receivers = await _in_thread(lambda: _receivers_to_tell(notice, content, composer, ending))
    except Exception as error:  # the other notices must still go
        return [f"{notice.receivers[0].place}: the notice could not be made: {error}"]
    outcomes = await asyncio.gather(
        *(_send_to(each, composer, notice, content, ending) for each in receivers)
    )
    return [*content.all_problems, *filter(None, outcomes)]


def _receivers_to_tell(
    notice: Notice, content: NoticeContent, composer: NoticeComposer, ending: RunEnding | None
) -> list[Receiver]:
    """Those that have not had this notice of this ending, and are past their cooldown."""
    told: set[str] = set()
    with suppress(StoreError):
        if ending:
            told |= ending.delivered(content.all_problems)
        if notice.cooldown is not None:
            sent, now = notices_sent(composer.home, composer.run.job, composer.run.status), datetime.now(UTC)
            told |= {key for key, at in sent.items() if 0 <= (now - at).total_seconds() < notice.cooldown}
    return [receiver for receiver in notice.receivers if notice.key(receiver) not in told]


async def _send_to(
    receiver: Receiver,
    composer: NoticeComposer,
    notice: Notice,
    content: NoticeContent,
    ending: RunEnding | None,
) -> str | None:
    """Sends to one receiver, and again without the files if it rejects them. Returns any problem."""
    run, redact = composer.run, composer.redactor.text
    what, problem = f"{receiver.place}: the {receiver.service} notice", None
    # A report holds every trace, and a chat has many readers.
    files = AttachedFiles() if receiver.is_chat and not notice.attach else content.files

    async def send(attached: Mapping[Path, bytes], notes: list[str]) -> None:
        message = "\n".join([content.message, "", *map(redact, [*content.problems, *notes])]).strip()
        named = [(redact(path_text(Path(path.name))), data) for path, data in attached.items()]
        await _in_thread(lambda: deliver(receiver, run.status, content.subject, message, named))

    try:
        async with asyncio.timeout(DEADLINE):
            try:
                await send(files.contents, files.problems + files.notes)
            except AttachmentsRejectedError as refusal:
                problem = f"{what} went without its files: {refusal}" if notice.attach else None
                note = "no file is attached: this notice was not accepted with them"
                await send({}, [*files.problems, note])
    except Exception as error:
        reason = f"no answer in {DEADLINE:g}s" if isinstance(error, TimeoutError) else error
        return f"{what} was not delivered: {reason}; check the address, and that the service is up"
    key = notice.key(receiver)
    with suppress(StoreError):
        if ending and not problem:  # files that were refused are tried again when the run is resumed
            await _in_thread(lambda: ending.record_delivery(key, content.all_problems))
        if notice.cooldown is not None:
            await _in_thread(lambda: record_notice(composer.home, run.job, key, run.status))
    return problem


async def _in_thread(work: Callable[[], T]) -> T:
    """Like `asyncio.to_thread`, but the process can exit while the work hangs."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)
