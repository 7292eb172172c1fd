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
from mcprun.notices.compose import NoticeComposer, NoticeContent
from mcprun.parsing.files import path_text
from mcprun.secrets import Redactor
from mcprun.store.recorder import notices_sent, record_notice
from mcprun.store.records import StoredRun
from mcprun.templating.template import Scope

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# Chats act on @all, <!channel>, <at user_id="all"> and [words](address) even in plain text.
_MARKUP = re.compile(
    r"(?<![A-Za-z0-9])@(?=\S)|@(?=(?i:all|channel|everyone|here|room)\b(?![.-]\w))|<(?=\S)|\](?=\()"
)
_KINDS = {"ok": "success", "failed": "failure"}
_NO_WAY_IN = (ConnectionRefusedError, socket.gaierror, smtplib.SMTPAuthenticationError)

T = TypeVar("T")

DEADLINE = 60.0  # seconds for one receiver


def deliver(
    receiver: Receiver, status: str, subject: str, message: str, files: list[tuple[str, bytes]]
) -> None:
    """Blocks for as long as the receiver keeps the connection alive."""
    import apprise
    from apprise.attachment.memory import AttachMemory

    with capture_problems() as problems:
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
        raise _undelivered(problems, had_files=len(attachments) > 0)


def _as_text(text: str, receiver: Receiver) -> str:
    text = _CONTROLS.sub("", text)
    return _MARKUP.sub("\\g<0>\u200b", text) if receiver.is_chat else text


def _undelivered(problems: list[AppriseProblem], *, had_files: bool) -> DeliveryError:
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
    return (
        AttachmentsRejectedError(reason)
        if had_files and not isinstance(error, _NO_WAY_IN)
        else DeliveryError(reason)
    )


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
        problems = await (sender := _Sender(composer)).send_all(self.notices)
        if problems and run.status not in ("failed", "skipped"):
            # These fail the run, which is news for those who hear only of failures.
            failed = replace(run, status="failed", reason="; ".join(filter(None, (run.reason, *problems))))
            problems += await _Sender(replace(composer, run=failed)).send_all(sender.unconcerned)
        return list(dict.fromkeys(problems))


class _Sender:
    def __init__(self, composer: NoticeComposer) -> None:
        self._composer, self._run, self._home = composer, composer.run, composer.home
        self.unconcerned: list[Notice] = []  # those that did not apply

    async def send_all(self, notices: Sequence[Notice]) -> list[str]:
        outcomes = await asyncio.gather(*map(self._send, notices))
        lines = (self._composer.redactor.text(line) for outcome in outcomes for line in outcome)
        return list(dict.fromkeys(" ".join(line.split()) for line in lines))

    async def _send(self, notice: Notice) -> list[str]:
        try:
            letter = await _in_thread(lambda: self._composer.letter(notice))
            if letter is None:
                self.unconcerned.append(notice)
                return []
            receivers = await _in_thread(lambda: self._not_held_back(notice))
        except Exception as error:  # the other notices must still go
            return [f"{notice.receivers[0].place}: the notice could not be made: {error}"]
        outcomes = await asyncio.gather(*(self._send_to(each, notice, letter) for each in receivers))
        return [*letter.problems, *letter.files.problems, *(line for outcome in outcomes for line in outcome)]

    def _not_held_back(self, notice: Notice) -> list[Receiver]:
        if notice.cooldown is None:
            return list(notice.receivers)
        sent: dict[str, datetime] = {}
        with suppress(StoreError):  # a repeat is better than silence
            sent = notices_sent(self._home, self._run.job, self._run.status)
        now = datetime.now(UTC)
        cooling = {key for key, at in sent.items() if 0 <= (now - at).total_seconds() < notice.cooldown}
        return [receiver for receiver in notice.receivers if notice.key(receiver) not in cooling]

    async def _send_to(self, receiver: Receiver, notice: Notice, letter: NoticeContent) -> list[str]:
        what = f"{receiver.place}: the {receiver.service} notice"
        try:
            async with asyncio.timeout(DEADLINE):
                refusal = await _in_thread(lambda: self._hand_over(receiver, notice, letter))
        except Exception as error:
            reason = f"no answer in {DEADLINE:g}s" if isinstance(error, TimeoutError) else error
            return [f"{what} was not delivered: {reason}; check the address, and that the service is up"]
        if notice.cooldown is not None:
            with suppress(StoreError):
                run, key = self._run, notice.key(receiver)
                await _in_thread(lambda: record_notice(self._home, run.job, key, run.status))
        return [f"{what} went without its files: {refusal}"] if refusal and notice.attach else []

    def _hand_over(
        self, receiver: Receiver, notice: Notice, letter: NoticeContent
    ) -> AttachmentsRejectedError | None:
        """Where the receiver takes the text only without the files, returns its refusal of those."""

        def send(files: Mapping[Path, bytes], notes: list[str]) -> None:
            redacted = self._composer.redactor.text
            message = "\n".join([letter.message, "", *map(redacted, [*letter.problems, *notes])]).strip()
            named = [(redacted(path_text(Path(path.name))), content) for path, content in files.items()]
            deliver(receiver, self._run.status, letter.subject, message, named)

        files = letter.files
        if receiver.is_chat and not notice.attach:  # a report holds every trace, and a chat has many readers
            send({}, [])
            return None
        try:
            send(files.contents, files.problems + files.notes)
        except AttachmentsRejectedError as refusal:
            send({}, [*files.problems, "no file is attached: this notice was not accepted with them"])
            return refusal
        return None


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
