"""Moving what lives on one machine to the other: files, and the results of the tasks that a case needs."""

import base64
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from mcprun.cluster.line import Line
from mcprun.cluster.messages import Enclosed
from mcprun.events import Blob, CaseError, Event, Prompted, Returned
from mcprun.job.plan import Job, Task
from mcprun.job.rows.row import as_row
from mcprun.job.scalars import from_json, to_json
from mcprun.job.templating.templates import Scope
from mcprun.store.blobs import keep

_ON_DEMAND = ("calls", "files")


class Files:
    """A path from the other side means nothing here, unless its file has come too."""

    def __init__(self, line: Line, home: Path) -> None:
        self._line, self._home = line, home
        self._sent: set[str] = set()
        self._own: dict[str, str] = {}

    def enclose(self, path: str, mime_type: str) -> None:
        if path in self._sent:
            return
        try:
            data = Path(path).read_bytes()
        except OSError as error:
            raise CaseError(f"cannot read {path}: {error.strerror}") from None
        self._line.post(Enclosed(path, mime_type, base64.b64encode(data).decode()))
        self._sent.add(path)

    def enclose_all(self, event: Event) -> None:
        for file in event.files if isinstance(event, Prompted | Returned) else ():
            self.enclose(file.path, file.mime_type)

    def receive(self, file: Enclosed) -> None:
        self._own[file.path] = keep(self._home, Blob(base64.b64decode(file.base64), file.mime_type)).path

    def path(self, theirs: str) -> str:
        if theirs not in self._own:
            raise CaseError(f"the file {theirs} was named and not sent")
        return self._own[theirs]

    def adopt(self, event: Event) -> Event:
        if not isinstance(event, Prompted | Returned) or not event.files:
            return event
        return replace(event, files=tuple(replace(file, path=self.path(file.path)) for file in event.files))


@dataclass(frozen=True, slots=True)
class Packed:
    json: str
    files: dict[str, str]  # path → type


def pack(results: Scope, job: Job, reader: Task) -> Packed:
    """`calls` and `files` can be large, so they go along only where the reader's templates have the word."""
    sources = "\n".join(template.source for template in reader.attempted())
    results = {task: results[task] for task in job.read_by(reader.attempted(), results)}
    wanted = [name for name in _ON_DEMAND if re.search(rf"\b{name}\b", sources)]
    files = {}

    def one(case: dict[str, Any]) -> list[Any]:
        more = {name: case[name] for name in wanted}
        files.update({file["path"]: file["mime_type"] for file in more.get("files", ())})
        return [case, more]

    return Packed(to_json(_each_case(results, one)), files)


def unpack(json: str, files: Files) -> Scope:
    def one(packed: list[Any]) -> _Case:
        case, more = packed
        for file in more.get("files", ()):
            file["path"] = files.path(file["path"])
        return _Case(case | ({"row": as_row(case["row"])} if "row" in case else {}), more)

    return _each_case(from_json(json), one)


def _each_case(results: Scope, change: Callable[[Any], Any]) -> dict[str, Any]:
    return {
        task: {"cases": list(map(change, found["cases"]))} if "cases" in found else change(found)
        for task, found in results.items()
    }


class _Case(dict[str, Any]):
    """As on one machine, `calls` and `files` can be asked for and are not among its keys."""

    def __init__(self, shown: dict[str, Any], more: dict[str, Any]) -> None:
        super().__init__(shown)
        self._more = more

    def __missing__(self, name: str) -> Any:
        return self._more[name]
