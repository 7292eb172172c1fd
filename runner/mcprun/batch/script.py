"""A case's side of the conversation: its prompts rendered or fetched, with its attachments before them."""

import asyncio
import mimetypes
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import cast

from mcprun.events import Blob, CaseError, Event, File, Prompted
from mcprun.job.errors import JobError
from mcprun.job.plan import Task
from mcprun.job.prompts import Attachment, OwnPrompt, ServerPrompt
from mcprun.job.templating.templates import Scope
from mcprun.job.textfile import decode
from mcprun.models.conversation import VISIBLE
from mcprun.secrets import Redactor
from mcprun.store import blobs
from mcprun.tools.connection import Connection
from mcprun.tools.results import Result


class ScriptWriter:
    def __init__(
        self,
        task: Task,
        redactor: Redactor,
        connection: Callable[[str], Connection],
        home: Path,
        *,
        foreign: bool = False,
    ) -> None:
        """With `foreign`, the row and `vars` are trusted no more than a model's words."""
        self._foreign = foreign
        self._task, self._redactor, self._connection, self._home = task, redactor, connection, home

    async def script(self, scope: Scope, events: Iterable[Event] = ()) -> list[list[Prompted]]:
        """The turns that are among a resumed case's `events` are not made again."""
        runs = groupby(events, lambda event: isinstance(event, Prompted) and not event.correction)
        said = [cast(list[Prompted], list(messages)) for scripted, messages in runs if scripted]
        turns = [await self._turn(prompt, scope) for prompt in self._task.prompts[len(said) :]]
        attached = [] if said else [await self._attachment(one, scope) for one in self._task.attachments]
        if attached:
            first = next(n for n, message in enumerate(turns[0]) if message.role == "user")
            parts = [*attached, turns[0][first]]
            files = tuple(file for part in parts for file in part.files)
            turns[0][first] = Prompted("\n\n".join(part.text for part in parts), files=files)
        if self._task.shape and turns:
            turns[-1][-1] = replace(turns[-1][-1], text=f"{turns[-1][-1].text}\n\n{self._task.shape.request}")
        return said + [
            [replace(message, text=self._redactor.text(message.text)) for message in turn] for turn in turns
        ]

    async def _turn(self, prompt: OwnPrompt | ServerPrompt, scope: Scope) -> list[Prompted]:
        if isinstance(prompt, OwnPrompt):
            return [Prompted(prompt.text(scope))]
        connection, timeout = self._connection(prompt.server), self._task.limits.tool_time
        messages = await connection.get_prompt(prompt.name, prompt.arguments(scope), timeout)
        if not messages or messages[-1][0] != "user" or not messages[-1][1].text.strip():
            raise CaseError(f"the prompt {prompt.server}.{prompt.name} does not end with something to answer")
        return [Prompted(result.text, files=self._files(result), role=role) for role, result in messages]

    async def _attachment(self, attachment: Attachment, scope: Scope) -> Prompted:
        name = attachment.name.text(scope)
        if attachment.server:
            result = await self._connection(attachment.server).read_resource(
                name, self._task.limits.tool_time
            )
        else:
            result = await asyncio.to_thread(self._read, attachment, attachment.path(scope))
        return Prompted(
            f'<attachment name="{name}">\n{result.text}\n</attachment>', files=self._files(result)
        )

    def _read(self, attachment: Attachment, path: Path) -> Result:
        place, uses = attachment.name.place, attachment.name.uses
        if self._foreign:
            chooser = "the run" if uses("tasks") or uses("row") or uses("vars") else None
        else:
            chooser = "another task" if uses("tasks") or (self._task.rows_from and uses("row")) else None
        if (
            chooser
            and not attachment.is_within_reach(path, also_as_written=self._foreign)
            and path.resolve().parent != blobs.folder(self._home).resolve()
        ):
            raise JobError(place, f"{chooser} named {path}, which is hidden or outside the job's folder")
        try:
            data = path.read_bytes()
        except OSError as error:
            raise JobError(place, f"cannot read {path}: {error.strerror}") from None
        if (kind := mimetypes.guess_type(path)[0]) in VISIBLE:
            return Result(f"[{kind}]", blobs=(Blob(data, str(kind), self._redactor.text(path.name)),))
        try:
            return Result(decode(data, path))
        except JobError:
            raise JobError(
                place, f"{path} cannot be attached; give text, a PNG, JPEG, GIF, WebP or PDF"
            ) from None

    def _files(self, result: Result) -> tuple[File, ...]:
        for blob in result.blobs:
            if blob.mime_type not in VISIBLE:
                raise CaseError(
                    f"{blob.name or 'a part of the prompt'} is {blob.mime_type}, which no model is shown"
                )
        return tuple(blobs.keep(self._home, blob) for blob in result.blobs)
