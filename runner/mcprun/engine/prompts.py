"""Building what a case sends first: its scripted calls, and its prompts with their attachments."""

import asyncio
import json
import mimetypes
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import cast

from mcprun.checks.calls import calls_for_script
from mcprun.checks.grounding import MIN_INSERT
from mcprun.errors import CaseError, JobError
from mcprun.events import Blob, Event, Prompt, RawToolCall, StoredFile, ToolResult
from mcprun.job.calls import CallTemplate
from mcprun.job.plan import Task
from mcprun.job.prompts import Attachment, ServerPrompt, TextPrompt
from mcprun.models.conversation import SUPPORTED_MEDIA
from mcprun.parsing.files import decode_text
from mcprun.parsing.values import to_json
from mcprun.rows.decimals import marks_of
from mcprun.secrets import Redactor
from mcprun.store.files import blob_folder, store_blob
from mcprun.store.recorder import text_hash
from mcprun.templating.template import Scope
from mcprun.tools.connection import ServerConnection
from mcprun.tools.content import get_prompt, read_resource
from mcprun.tools.results import ServerResult
from mcprun.tools.waiter import Waiter


def scripted_call(
    call: CallTemplate, scope: Scope, redactor: Redactor, earlier: Sequence[ToolResult]
) -> RawToolCall:
    """A task's next scripted call, given the results of those before it. Raises `JobError`."""
    if call.uses("calls"):
        scope = {**scope, "calls": calls_for_script(earlier)}
    args = call.values(scope)
    return RawToolCall(f"script_{len(earlier)}", call.tool, redactor.own.text(to_json(args)), marks_of(args))


def sent_turns(events: Iterable[Event]) -> list[list[Prompt]]:
    """The task's messages that a case has sent, turn by turn."""
    runs = groupby(events, lambda event: isinstance(event, Prompt) and not event.correction)
    return [cast(list[Prompt], list(messages)) for scripted, messages in runs if scripted]


def turn_hashes(turns: Iterable[Sequence[Prompt]]) -> tuple[str, ...]:
    """What the messages of each turn say and attach. A stored file is named after its content."""
    contents = (
        [(one.role, one.text, [Path(file.path).name for file in one.files]) for one in turn] for turn in turns
    )
    return tuple(text_hash(json.dumps(content)) for content in contents)


@dataclass(frozen=True)
class PromptBuilder:
    """Builds the messages that one case sends to the model."""

    task: Task
    redactor: Redactor
    connections: Mapping[str, ServerConnection]
    home: Path
    untrusted: bool = False  # the row and `vars` are trusted no more than a model's words
    waiter: Waiter | None = None

    async def build(self, scope: Scope, events: Iterable[Event] = ()) -> list[list[Prompt]]:
        """The messages, turn by turn. Those among a resumed case's `events` are not built again."""
        sent = sent_turns(events)
        inserts: list[str] = []
        turns = [await self._turn(prompt, scope, inserts) for prompt in self.task.prompts[len(sent) :]]
        attached = [] if sent else [await self._attachment(one, scope) for one in self.task.attachments]
        if attached:
            first = next(n for n, message in enumerate(turns[0]) if message.role == "user")
            parts = [*attached, turns[0][first]]
            files = tuple(file for part in parts for file in part.files)
            turns[0][first] = Prompt("\n\n".join(part.text for part in parts), files=files)
        if self.task.output_schema and turns:
            turns[-1][-1] = replace(
                turns[-1][-1], text=f"{turns[-1][-1].text}\n\n{self.task.output_schema.request}"
            )
        return sent + [[self._finished(message, inserts) for message in turn] for turn in turns]

    def _finished(self, message: Prompt, inserts: Iterable[str]) -> Prompt:
        """The message without secrets, and with the places of the large results in it."""
        redact, spans, end = self.redactor.own.text, [], 0
        text = redact(message.text)
        for insert in map(redact, inserts):
            if (start := text.find(insert, end)) >= 0:
                spans.append((start, end := start + len(insert)))
        return replace(message, text=text, inserts=tuple(spans) or None)

    async def _turn(
        self, prompt: TextPrompt | ServerPrompt, scope: Scope, inserts: list[str]
    ) -> list[Prompt]:
        """One prompt's messages. The large results of other tasks that it prints are added to `inserts`."""
        if isinstance(prompt, TextPrompt):
            parts = prompt.parts(scope)
            large = [part for part in parts if len(part) >= MIN_INSERT]
            inserts += large if large and prompt.template.uses("tasks") else ()
            return [Prompt("".join(parts))]
        connection, timeout = self.connections[prompt.server], self.task.limits.tool_time
        messages = await get_prompt(connection, prompt.name, prompt.arguments(scope), timeout, self.waiter)
        if not messages or messages[-1][0] != "user" or not messages[-1][1].text.strip():
            raise CaseError(f"the prompt {prompt.server}.{prompt.name} does not end with something to answer")
        return [Prompt(result.text, files=self._files(result), role=role) for role, result in messages]

    async def _attachment(self, attachment: Attachment, scope: Scope) -> Prompt:
        name = attachment.name.text(scope)
        if attachment.server:
            connection, timeout = self.connections[attachment.server], self.task.limits.tool_time
            result = await read_resource(connection, name, timeout, self.waiter)
        else:
            result = await asyncio.to_thread(self._read, attachment, attachment.path(scope))
        return Prompt(f'<attachment name="{name}">\n{result.text}\n</attachment>', files=self._files(result))

    def _read(self, attachment: Attachment, path: Path) -> ServerResult:
        place, uses = attachment.name.place, attachment.name.uses
        if self.untrusted:
            chooser = "the run" if uses("tasks") or uses("row") or uses("vars") else None
        else:
            chooser = "another task" if uses("tasks") or (self.task.rows_from and uses("row")) else None
        if (
            chooser
            and not attachment.is_within_reach(path, also_as_written=self.untrusted)
            and path.resolve().parent != blob_folder(self.home).resolve()
        ):
            raise JobError(place, f"{chooser} named {path}, which is hidden or outside the job's folder")
        try:
            data = path.read_bytes()
        except OSError as error:
            raise JobError(place, f"cannot read {path}: {error.strerror}") from None
        if (kind := mimetypes.guess_type(path)[0]) in SUPPORTED_MEDIA:
            return ServerResult(f"[{kind}]", blobs=(Blob(data, str(kind), self.redactor.text(path.name)),))
        try:
            return ServerResult(self.redactor.text(decode_text(data, path)))
        except JobError as error:
            problem = f"{path} cannot be attached: {error.problem}, or give a PNG, JPEG, GIF, WebP or PDF"
            raise JobError(place, problem) from None

    def _files(self, result: ServerResult) -> tuple[StoredFile, ...]:
        for blob in result.blobs:
            if blob.mime_type not in SUPPORTED_MEDIA:
                raise CaseError(
                    f"{blob.name or 'a part of the prompt'} is {blob.mime_type}, which no model is shown"
                )
        return tuple(store_blob(self.home, blob) for blob in result.blobs)
