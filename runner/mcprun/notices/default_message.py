"""The message of a notice that has none of its own. It is written for a reader who may have no shell."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from mcprun.parsing.values import from_json, to_json
from mcprun.secrets import Redactor
from mcprun.store.approval_links import LINK_DAYS
from mcprun.store.pending_writes import PendingWrite
from mcprun.wording import plural, spell_out_hidden

MAX_WRITES = 20
MAX_FIELDS = 20  # of a call's arguments, or of a row
MAX_VALUE_LENGTH = 500
MAX_ROW_LENGTH = 300
MAX_REASON_LENGTH = 500


@dataclass(frozen=True, slots=True)
class ShownWrite:
    """A waiting write as bounded, redacted text."""

    case: str
    tool: str
    args: list[tuple[str, str]]
    row: str
    reason: str

    @classmethod
    def of(cls, write: PendingWrite, redactor: Redactor) -> Self:
        def shown(value: object, longest: int = MAX_VALUE_LENGTH) -> str:
            return _cut(_one_line(redactor.data(value)), longest)

        call, row_json = write.blocked.call, write.case.case.row_json
        given = list(redactor.data(call.args or {}).items())
        args = [(shown(name), shown(value)) for name, value in given[:MAX_FIELDS]]
        if len(given) > MAX_FIELDS:
            more = plural(len(given) - MAX_FIELDS, "more argument is", "more arguments are")
            args.append(("…", f"{more} not shown"))
        row = redactor.data(from_json(row_json)) if row_json else {}
        cells = (
            [f"{name}: {_one_line(cell)}" for name, cell in row.items()] if isinstance(row, dict) else None
        )
        row_text = "" if cells == [] else shown(", ".join(cells) if cells else row, MAX_ROW_LENGTH)
        reason = shown(" ".join(write.plain_reason.split()), MAX_REASON_LENGTH)
        return cls(shown(write.case.id), shown(call.label), args, row_text, reason)

    def lines(self) -> Iterator[str]:
        yield f"{self.case}: {self.tool}"
        yield from (f"    {name} = {value}" for name, value in self.args)
        yield from [f"  row: {self.row}"] if self.row else ()


def _one_line(value: object) -> str:
    """A value on one line. Nothing in it can pass for the notice's own lines, or hide or reorder text."""
    is_plain = isinstance(value, str) and value and value == value.strip() == _escaped(value)
    return str(value) if is_plain else _escaped(to_json(value))


def _escaped(text: str) -> str:
    return spell_out_hidden(text, lambda one: json.dumps(one)[1:-1])


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[:longest]}… ({len(text) - longest:,} more characters)"


@dataclass(frozen=True, slots=True)
class DefaultMessage:
    """The parts of the message, which a mail's HTML and the plain text lay out alike."""

    verdict: list[str]
    writes: Sequence[ShownWrite]
    write_count: int
    link: str | None
    steps: list[tuple[str, str]]
    cases: list[str]
    paths: list[str]

    @property
    def writes_by_reason(self) -> Mapping[str, list[ShownWrite]]:
        groups: dict[str, list[ShownWrite]] = {}
        for write in self.writes:
            groups.setdefault(write.reason, []).append(write)
        return groups

    @property
    def left_out(self) -> str:
        if not (count := self.write_count - len(self.writes)):
            return ""
        write = "more waiting write" if self.writes else "waiting write"
        return f"{plural(count, f'{write} is', f'{write}s are')} not shown here."

    @property
    def link_terms(self) -> str:
        return f"Anyone who has this link can decide these writes, for {LINK_DAYS} days."

    @property
    def text(self) -> str:
        steps = [f"{label}: {command}" for label, command in self.steps]
        parts = [self.verdict]
        for reason, writes in self.writes_by_reason.items():
            parts += [[f"Waiting: {reason}"], *(list(write.lines()) for write in writes)]
        if self.write_count:
            link = ["Review and decide:", self.link, self.link_terms] if self.link else []
            parts += [[self.left_out], link, self.cases, self.paths, steps]
        else:
            parts += [steps, self.cases, self.paths]
        return "\n\n".join(filter(None, map("\n".join, parts)))

    def shorter_texts(self) -> Iterator[str]:
        """For a chat with little room: the paths go first, and then one write after another."""
        for count in range(len(self.writes), -1, -1):
            yield replace(self, writes=self.writes[:count], paths=[]).text
        if self.write_count:
            yield replace(self, verdict=self.verdict[:1], writes=[], cases=[], paths=[]).text


def write_data(write: PendingWrite) -> dict[str, Any]:
    """An item of a template's `run.waiting`."""
    return write.as_data() | {"row": write.case.case.row}
