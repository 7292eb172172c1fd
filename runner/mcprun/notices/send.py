"""Sending a run's notices through apprise to all receivers at once and with a deadline."""

import asyncio
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Self, TypeVar

from mcprun.errors import AttachmentsRejectedError, StoreError
from mcprun.job.plan import Job, Notice, Receiver, Task
from mcprun.notices.compose import AttachedFiles, NoticeComposer, NoticeContent
from mcprun.notices.deliver import deliver
from mcprun.parsing.files import path_text
from mcprun.secrets import Redactor
from mcprun.store.deliveries import RunEnding, forget_future_cooldowns
from mcprun.store.recorder import notices_sent, record_notice
from mcprun.store.records import StoredRun
from mcprun.templating.template import Scope

T = TypeVar("T")

DEADLINE = 60.0  # seconds for one receiver


@dataclass(frozen=True, slots=True)
class Notifier:
    """Sends a job's notices. For a job that does not load, their templates have no `scope` or `tasks`."""

    notices: Sequence[Notice]
    redactor: Redactor
    ping: str | None = field(default=None, repr=False)
    scope: Scope = field(default_factory=dict)
    tasks: Mapping[str, Task] = field(default_factory=dict)

    @classmethod
    def of(cls, job: Job) -> Self:
        return cls(job.notify, job.redactor, job.ping, job.scope, job.tasks)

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
    lines = (composer.redact(line) for outcome in outcomes for line in outcome or ())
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
    # A report holds every trace, which neither a chat's many readers nor a webhook get unasked.
    files = content.files if receiver.is_mail or notice.attach else AttachedFiles()
    page = content.page_files if receiver.is_mail else AttachedFiles()

    async def send(attached: Mapping[Path, bytes], notes: list[str]) -> None:
        lines = list(map(redact, [*content.problems, *page.problems, *page.notes, *notes]))
        named = [(redact(path_text(Path(path.name))), data) for path, data in attached.items()]
        await _in_thread(lambda: deliver(receiver, run.status, content, lines, named))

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
