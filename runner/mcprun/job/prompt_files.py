"""Reading the files that `prompt` and `system` name or include, so that their text is part of the job."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mcprun.errors import JobError, SourceLocation
from mcprun.job.spec.server import local_path
from mcprun.parsing.documents import Document, KeyPath
from mcprun.parsing.files import read_text
from mcprun.templating.includes import IncludeLoader, read_includes
from mcprun.templating.sandbox import Sandbox
from mcprun.templating.template import Template

INCLUDES = "includes"  # the key under which a stored job has the included texts
Includes = dict[str, dict[str, str]]  # such as tasks.a.prompt.0 → each name that it includes → the text


@dataclass(frozen=True)
class _Slot:
    """Where one prompt or system prompt stands in the job."""

    holder: Any
    address: KeyPath
    label: str

    @property
    def value(self) -> Any:
        return self.holder[self.address[-1]]

    @property
    def key(self) -> str:
        return "system" if self.address[-1] == "system" else "prompt"


class PromptFiles:
    """Puts each `{file: PATH}`'s text in its place, and keeps the texts that the prompts include.

    A run that is resumed gives the `stored` texts, and then no file is read.
    """

    def __init__(self, document: Document, stored: Includes | None = None) -> None:
        self.includes: Includes = {}
        self.included: list[tuple[str, str, SourceLocation]] = []  # the key, the text and its file
        self._sandboxes: dict[tuple[str, SourceLocation], Sandbox] = {}
        for slot in _slots(document.value):
            if isinstance(slot.value, dict) and "file" in slot.value:
                slot.holder[slot.address[-1]] = _read_prompt(document, slot)
            text = slot.value.get("text") if isinstance(slot.value, dict) else slot.value
            if not isinstance(text, str):
                continue
            place = document.place(*slot.address, "text")
            texts = read_includes(text, place) if stored is None else stored.get(slot.label)
            if texts is None:
                continue
            self.includes[slot.label] = texts
            loader = IncludeLoader(place.file.parent, texts)
            self._sandboxes[text, place] = Sandbox(loader=loader)
            for name, included in texts.items():
                file = document.places[INCLUDES, slot.label, name] = SourceLocation(loader.path(name))
                self.included.append((slot.key, included, file))

    def template(self, text: str, place: SourceLocation) -> Template:
        sandbox = self._sandboxes.get((text, place))
        return Template(text, place, sandbox) if sandbox else Template(text, place)


def locate_prompt_files(document: Document) -> None:
    """Note where each `{file: PATH}` leads without reading it, so that errors still point there."""
    for slot in _slots(document.value):
        if isinstance(slot.value, dict) and isinstance(slot.value.get("file"), str):
            _locate(document, slot)


def _locate(document: Document, slot: _Slot) -> Path:
    file = local_path(document.place(*slot.address).file.parent, slot.value["file"])
    document.places[*slot.address, "text"] = SourceLocation(file, 1)
    return file


def _read_prompt(document: Document, slot: _Slot) -> str:
    place, name = document.place(*slot.address), slot.value["file"]
    if len(slot.value) > 1 or not isinstance(name, str) or not name.strip():
        raise JobError(place, f'write "{slot.key}" as {{file: PATH}}, with a path and no other key')
    if any(mark in name for mark in ("{{", "{%", "${")):
        fix = 'to choose among files, write {% if … %}{% include "a.md" %}{% endif %}'
        raise JobError(place, f"a prompt's file has a fixed name; {fix}")
    text = read_text(file := _locate(document, slot), place)
    if slot.key == "prompt" and not text.strip():
        raise JobError(place, f"{file} is empty; write the prompt in it")
    return text


def _slots(job: dict[str, Any]) -> Iterator[_Slot]:
    if "system" in job:
        yield _Slot(job, ("system",), "system")
    for number, task in enumerate(job["tasks"] if isinstance(job.get("tasks"), list) else ()):
        for key in ("system", "prompt") if isinstance(task, dict) else ():
            address, label = ("tasks", number, key), f"tasks.{task.get('id')}.{key}"
            if key == "prompt" and isinstance(task.get(key), list):
                turns = task[key] = list(task[key])  # an alias may share it with another task
                yield from (_Slot(turns, (*address, n), f"{label}.{n}") for n in range(len(turns)))
            elif key in task:
                yield _Slot(task, address, label)
