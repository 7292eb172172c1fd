"""Moving what lives on one machine to the other: files, and the results of the tasks that a case needs."""

import base64
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from mcprun.cluster.channel import Channel
from mcprun.cluster.messages import FileMessage
from mcprun.errors import CaseError
from mcprun.events import Blob, Event, Prompt, ToolResult
from mcprun.job.names import ON_DEMAND_ATTRIBUTES
from mcprun.job.plan import Job, Task
from mcprun.parsing.values import from_json, to_json
from mcprun.rows import as_row
from mcprun.rows.decimals import marks_of, with_marks
from mcprun.store.files import store_blob
from mcprun.templating.missing import MissingResult
from mcprun.templating.template import Scope


class FileTransfer:
    """Sends and receives files. A path from the other side means nothing here unless its file has come."""

    def __init__(self, channel: Channel, home: Path) -> None:
        self._channel, self._home = channel, home
        self._sent: set[str] = set()
        self._own: dict[str, str] = {}

    def send(self, path: str, mime_type: str) -> None:
        if path in self._sent:
            return
        try:
            data = Path(path).read_bytes()
        except OSError as error:
            raise CaseError(f"cannot read {path}: {error.strerror}") from None
        self._channel.post(FileMessage(path, mime_type, base64.b64encode(data).decode()))
        self._sent.add(path)

    def send_files_of(self, event: Event) -> None:
        for file in event.files if isinstance(event, Prompt | ToolResult) else ():
            self.send(file.path, file.mime_type)

    def receive(self, file: FileMessage) -> None:
        self._own[file.path] = store_blob(
            self._home, Blob(base64.b64decode(file.base64), file.mime_type)
        ).path

    def path(self, theirs: str) -> str:
        if theirs not in self._own:
            raise CaseError(f"the file {theirs} was named and not sent")
        return self._own[theirs]

    def with_local_paths(self, event: Event) -> Event:
        if not isinstance(event, Prompt | ToolResult) or not event.files:
            return event
        return replace(event, files=tuple(replace(file, path=self.path(file.path)) for file in event.files))


@dataclass(frozen=True, slots=True)
class PackedResults:
    """Other tasks' results as JSON, and the files that they name."""

    json: str
    files: dict[str, str]  # path → type


def pack_results(results: Scope, job: Job, reader: Task) -> PackedResults:
    """What is read on demand can be large, so it goes along only where the templates have the word."""
    sources = "\n".join(source for template in reader.execution_templates() for source in template.sources)
    results = {task: results[task] for task in job.read_by(reader.execution_templates(), results)}
    wanted = [name for name in ON_DEMAND_ATTRIBUTES if re.search(rf"\b{name}\b", sources)]
    files = {}

    def one(case: dict[str, Any]) -> dict[str, Any]:
        more = {name: case[name] for name in wanted if name not in case}
        files.update({file["path"]: file["mime_type"] for file in more.get("files") or ()})
        return {"shown": _packed(case), "more": _packed(more), "marks": marks_of(case.get("row"))}

    packed = {task: _packed(found) for task, found in _each_case(results, one).items()}
    return PackedResults(to_json(packed), files)


def unpack_results(json: str, files: FileTransfer) -> Scope:
    def one(packed: dict[str, Any]) -> _Case:
        case, more = _unpacked(packed["shown"]), _unpacked(packed["more"])
        for file in more.get("files") or ():
            file["path"] = files.path(file["path"])
        if "row" in case:
            case["row"] = as_row(with_marks(case["row"], packed.get("marks")))
        return _Case(case, more)

    return _each_case({task: _unpacked(found) for task, found in from_json(json).items()}, one)


def _packed(values: dict[str, Any]) -> dict[str, Any]:
    """JSON has no form for a missing result, so each goes along as its error message."""
    missing = {name: value.problem for name, value in values.items() if isinstance(value, MissingResult)}
    return {"values": values | dict.fromkeys(missing), "missing": missing}


def _unpacked(packed: dict[str, Any]) -> dict[str, Any]:
    return {**packed["values"], **{name: MissingResult(why) for name, why in packed["missing"].items()}}


def _each_case(results: Scope, change: Callable[[Any], Any]) -> dict[str, Any]:
    changed = dict(results)
    for task, found in results.items():
        if not found.keys() & {"cases", "case"}:
            changed[task] = change(found)
            continue
        changed[task] = dict(found)
        if found.get("cases"):  # they may be missing
            changed[task]["cases"] = list(map(change, found["cases"]))
        if found.get("case"):
            changed[task]["case"] = change(found["case"])
    return changed


class _Case(dict[str, Any]):
    """As on one machine, what is read on demand can be asked for and is not among its keys."""

    def __init__(self, shown: dict[str, Any], more: dict[str, Any]) -> None:
        super().__init__(shown)
        self._more = more

    def __missing__(self, name: str) -> Any:
        return self._more[name]
