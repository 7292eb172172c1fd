"""The files that go with a notice: this run's, small enough to send, and with no secret in them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from mcprun.job.errors import JobError
from mcprun.job.notify.plan import Attachments
from mcprun.job.paths import readable, within
from mcprun.job.templating.templates import Scope
from mcprun.secrets import Redactor
from mcprun.store.rows import StoredRun
from mcprun.views.summary import local_time

MOST_BYTES = 10_000_000  # for one notice. Mail servers commonly refuse twice that, and base64 adds a third


class _LeftOut(Exception):
    """Why a file is not sent."""


@dataclass
class Files:
    contents: dict[Path, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # for the reader of the notice
    problems: list[str] = field(default_factory=list)  # for the reader, and they fail the command


def report_alone(run: StoredRun, redactor: Redactor) -> Files:
    """What mail and webhooks get unasked, so that doing without it is no failure."""
    files = Files()
    if run.report:
        _add(files, Path(run.report), redactor)
    return Files(files.contents, notes=files.problems)


def gather(attach: Attachments, run: StoredRun, scope: Scope, redactor: Redactor) -> Files:
    files = Files()
    made = [*(run.outputs if attach.outputs else ()), *([run.report] if attach.report and run.report else ())]
    for path in [*map(Path, made), *_named(attach, run, scope, files)]:
        _add(files, path, redactor)
    return files


def _named(attach: Attachments, run: StoredRun, scope: Scope, files: Files) -> Iterator[Path]:
    for template in attach.paths:
        try:
            path = within(attach.folder, template.text(scope)).resolve()
            outputs = {within(attach.folder, each.text(scope)).resolve() for each in attach.output_paths}
        except JobError as error:
            files.problems.append(f"a file is not attached: {error}")
            continue
        if readable(path) in run.outputs:
            yield path
        elif path in outputs:
            files.notes.append(f"{path.name} is not attached: this run did not write it")
        else:
            files.notes += _age(path, run)
            yield path


def _age(path: Path, run: StoredRun) -> Iterator[str]:
    """A file that a tool writes may be left from an earlier run."""
    try:
        changed = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    except OSError:
        return
    if changed < datetime.fromisoformat(run.started_at):
        yield f"{path.name} is older than this run: it was last changed at {local_time(changed.isoformat())}"


def _add(files: Files, path: Path, redactor: Redactor) -> None:
    if path in files.contents:
        return
    try:
        room = MOST_BYTES - sum(map(len, files.contents.values()))
        files.contents[path] = _redacted(_read(path, room), redactor)
    except _LeftOut as reason:
        files.problems.append(f"{readable(path)} is not attached: {reason}")


def _read(path: Path, room: int) -> bytes:
    try:
        if not path.is_file():  # a pipe would never end
            raise _LeftOut("there is no such file")
        if path.stat().st_size > room:
            raise _LeftOut(f"a notice takes {MOST_BYTES // 1_000_000} MB of files at most")
        return path.read_bytes()
    except OSError as error:
        raise _LeftOut(error.strerror) from None


def _redacted(content: bytes, redactor: Redactor) -> bytes:
    encodings = ["utf-16-le", "utf-16-be"]
    try:
        content = redactor.text(content.decode()).encode()
    except UnicodeDecodeError:
        encodings.append("utf-8")
    if any(secret.encode(each, "replace") in content for secret in redactor.spellings for each in encodings):
        raise _LeftOut("it holds a secret, which can be taken out only of UTF-8 text")
    return content
