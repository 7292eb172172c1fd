"""Sending a run's notices: each to each of its receivers, side by side, and none for longer than a minute."""

import asyncio
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

from mcprun.job.notify.plan import Notice
from mcprun.job.notify.receivers import Receiver
from mcprun.job.paths import readable
from mcprun.job.plan import Task
from mcprun.job.templating.templates import Scope
from mcprun.notices.delivery import MaybeTheFiles, deliver
from mcprun.notices.text import Composer, Letter
from mcprun.secrets import Redactor
from mcprun.store.database import StoreError
from mcprun.store.notices import last_sent, record_sent
from mcprun.store.rows import StoredRun

T = TypeVar("T")

DEADLINE = 60.0  # seconds for one receiver


async def notify(
    notices: Sequence[Notice],
    run: StoredRun,
    home: Path,
    redactor: Redactor,
    scope: Scope,
    tasks: Mapping[str, Task],
) -> list[str]:
    """Send those that apply. Returns a line for each thing that did not go as the job asked."""
    post = _Post(Composer(run, home, redactor, scope, tasks))
    problems = await post.send_all(notices)
    if problems and run.status not in ("failed", "skipped"):
        # These fail the run, which is news for those who hear only of failures.
        failed = replace(run, status="failed", reason="; ".join(filter(None, (run.reason, *problems))))
        problems += await _Post(Composer(failed, home, redactor, scope, tasks)).send_all(post.unconcerned)
    return list(dict.fromkeys(problems))


class _Post:
    def __init__(self, composer: Composer) -> None:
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
            sent = last_sent(self._home, self._run.job, self._run.status)
        now = datetime.now(UTC)
        cooling = {key for key, at in sent.items() if 0 <= (now - at).total_seconds() < notice.cooldown}
        return [receiver for receiver in notice.receivers if notice.key(receiver) not in cooling]

    async def _send_to(self, receiver: Receiver, notice: Notice, letter: Letter) -> list[str]:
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
                await _in_thread(lambda: record_sent(self._home, run.job, key, run.status))
        return [f"{what} went without its files: {refusal}"] if refusal and notice.attach else []

    def _hand_over(self, receiver: Receiver, notice: Notice, letter: Letter) -> MaybeTheFiles | None:
        """Where the receiver takes the text only without the files, returns its refusal of those."""

        def send(files: Mapping[Path, bytes], notes: list[str]) -> None:
            redacted = self._composer.redactor.text
            message = "\n".join([letter.message, "", *map(redacted, [*letter.problems, *notes])]).strip()
            named = [(redacted(readable(Path(path.name))), content) for path, content in files.items()]
            deliver(receiver, self._run.status, letter.subject, message, named)

        files = letter.files
        if receiver.is_chat and not notice.attach:  # a report holds every trace, and a chat has many readers
            send({}, [])
            return None
        try:
            send(files.contents, files.problems + files.notes)
        except MaybeTheFiles as refusal:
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
