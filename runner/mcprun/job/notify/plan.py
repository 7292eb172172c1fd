"""A notice that has been read and checked, with its templates compiled."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from mcprun.job.notify.receivers import Receiver
from mcprun.job.templating.templates import Condition, Template


@dataclass(frozen=True)
class Attachments:
    report: bool
    outputs: bool
    paths: tuple[Template, ...]
    folder: Path
    output_paths: tuple[Template, ...]  # the job's, to know a file that an earlier run left


@dataclass(frozen=True)
class Notice:
    receivers: tuple[Receiver, ...]
    when: frozenset[str] | Condition
    subject: Template | None
    message: Template | None
    attach: Attachments | None  # None leaves it to the kind of receiver
    cooldown: float | None
    wording: str  # what tells it from the job's other notices

    def templates(self) -> Iterator[Template]:
        parts = (self.when, self.subject, self.message, *(self.attach.paths if self.attach else ()))
        return (part for part in parts if isinstance(part, Template))

    def key(self, receiver: Receiver) -> str:
        """What a cooldown is stored under."""
        text = f"{self.wording} {self.receivers.index(receiver)} {receiver.masked}"
        return hashlib.sha256(text.encode(errors="replace")).hexdigest()
