"""What a notice says of a run, which files go with it, and whether it is sent at all."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from mcprun.errors import JobError, StoreError
from mcprun.job.notices import CASE_STATUSES, RUN_ATTRIBUTES
from mcprun.job.plan import Notice, NoticeAttachments, Task
from mcprun.parsing.files import path_text, resolve_path
from mcprun.secrets import Redactor
from mcprun.store.reader import open_reader
from mcprun.store.records import StoredRun
from mcprun.templating.template import Condition, Scope, Template
from mcprun.views import summary
from mcprun.views.summary import local_time
from mcprun.views.task_results import task_results

MAX_BYTES = 10_000_000  # for one notice. Mail servers commonly refuse twice that, and base64 adds a third

T = TypeVar("T")

MAX_PROBLEMS = 5
MAX_SUBJECT_LENGTH = 200
MAX_REASON_LENGTH = 500


class _LeftOut(Exception):
    """Why a file is not sent."""


@dataclass
class AttachedFiles:
    contents: dict[Path, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # for the reader of the notice
    problems: list[str] = field(default_factory=list)  # for the reader, and they fail the command


def _report_only(run: StoredRun, redactor: Redactor) -> AttachedFiles:
    """What mail and webhooks get unasked, so that doing without it is no failure."""
    files = AttachedFiles()
    if run.report:
        _add(files, Path(run.report), redactor)
    return AttachedFiles(files.contents, notes=files.problems)


def _collect_files(
    attach: NoticeAttachments, run: StoredRun, scope: Scope, redactor: Redactor
) -> AttachedFiles:
    files = AttachedFiles()
    made = [*(run.outputs if attach.outputs else ()), *([run.report] if attach.report and run.report else ())]
    for path in [*map(Path, made), *_named(attach, run, scope, files)]:
        _add(files, path, redactor)
    return files


def _named(attach: NoticeAttachments, run: StoredRun, scope: Scope, files: AttachedFiles) -> Iterator[Path]:
    for template in attach.paths:
        try:
            path = resolve_path(attach.folder, template.text(scope)).resolve()
            outputs = {
                resolve_path(attach.folder, each.text(scope)).resolve() for each in attach.output_paths
            }
        except JobError as error:
            files.problems.append(f"a file is not attached: {error}")
            continue
        if path_text(path) in run.outputs:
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


def _add(files: AttachedFiles, path: Path, redactor: Redactor) -> None:
    if path in files.contents:
        return
    try:
        room = MAX_BYTES - sum(map(len, files.contents.values()))
        files.contents[path] = _redacted(_read_file(path, room), redactor)
    except _LeftOut as reason:
        files.problems.append(f"{path_text(path)} is not attached: {reason}")


def _read_file(path: Path, room: int) -> bytes:
    try:
        if not path.is_file():  # a pipe would never end
            raise _LeftOut("there is no such file")
        if path.stat().st_size > room:
            raise _LeftOut(f"a notice takes {MAX_BYTES // 1_000_000} MB of files at most")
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


@dataclass(frozen=True)
class NoticeContent:
    subject: str
    message: str
    files: AttachedFiles
    problems: list[str]  # with the notice's own templates


@dataclass(frozen=True)
class NoticeComposer:
    run: StoredRun
    home: Path
    redactor: Redactor
    scope: Scope
    tasks: Mapping[str, Task]

    def letter(self, notice: Notice) -> NoticeContent | None:
        """None where the notice does not apply. A template that fails gives way to the default."""
        problems: list[str] = []
        subject = message = None
        if not isinstance(when := notice.when, Condition):
            applies: bool | None = self.run.status in when
        else:
            applies = self._tried(when, when.is_true, problems)
        if applies is False:
            return None
        if applies:  # else the user's words might claim what the condition was to make sure of
            subject, message = (
                self._tried(template, template.text, problems) if template else None
                for template in (notice.subject, notice.message)
            )
        return NoticeContent(
            self._line(subject or "", MAX_SUBJECT_LENGTH) or self._line(self._subject, MAX_SUBJECT_LENGTH),
            self.redactor.text(message or "").strip() or self._summary,
            self._files(notice),
            problems if self.scope else [],  # a job that did not load has no names to give
        )

    def _files(self, notice: Notice) -> AttachedFiles:
        """A report holds every trace, and a message in the user's own words may be for outsiders."""
        if notice.attach:
            return _collect_files(notice.attach, self.run, self._scope, self.redactor)
        return AttachedFiles() if notice.message else _report_only(self.run, self.redactor)

    def _tried(self, template: Template, render: Callable[[Scope], T], problems: list[str]) -> T | None:
        try:
            if not template.uses("tasks"):
                return render(self._scope)
            with open_reader(self.home) as reader:
                named = {name[1:2] for name in template.mentions if name[0] == "tasks"}
                stored = reader.counts(self.run.id)
                read = {id: task for id, task in self.tasks.items() if id in stored and named & {(id,), ()}}
                return render(
                    {**self._scope, "tasks": task_results(reader, self.run.id, read, partial=False)}
                )
        except (JobError, StoreError) as error:
            problem = str(error) if isinstance(error, JobError) else f"{template.place}: {error}"
            problems.append(f"the default notice stands in, since {self._line(problem, MAX_REASON_LENGTH)}")
            return None

    @cached_property
    def _scope(self) -> Scope:
        facts = asdict(self.run) | {
            "counts": dict.fromkeys(CASE_STATUSES, 0) | self.run.counts,
            "problems": self._problems,
            "summary": self._summary,
        }
        return {**self.scope, "run": {name: facts[name] for name in RUN_ATTRIBUTES}}

    @property
    def _subject(self) -> str:
        run = self.run
        period = f" ({run.period})" if run.period else ""
        return f"{self._line(run.name, MAX_SUBJECT_LENGTH // 2)}{period}: {run.status}"

    @cached_property
    def _problems(self) -> list[dict[str, Any]]:
        found = []
        if self._troubled:
            with suppress(StoreError), open_reader(self.home) as reader:
                cases = (case for case in reader.cases(self.run.id) if case.status in summary.NEEDS_ATTENTION)
                found = list(islice(cases, min(self._troubled, MAX_PROBLEMS)))
        return [{"id": case.id, "status": case.status, "reason": case.reason} for case in found]

    @property
    def _troubled(self) -> int:
        return sum(self.run.counts.get(status, 0) for status in summary.NEEDS_ATTENTION)

    @cached_property
    def _summary(self) -> str:
        """The command comes before the cases, since a service that is short of room cuts the end."""
        run = self.run
        verdict = [f"Run {run.id} {run.status}: {summary.format_counts(run.counts)}"]
        verdict += [self._line(run.reason, 2 * MAX_REASON_LENGTH)] if run.reason else []
        steps = [f"{label}: {command}" for label, command in summary.next_steps(run)]
        cases = [
            self._line(f"{case['id']} {case['status']}: {case['reason'] or ''}", MAX_REASON_LENGTH)
            for case in self._problems
        ]
        if 0 < len(cases) < self._troubled:
            cases.append(f"and {self._troubled - len(cases):,} more: mcp-run show {run.id}")
        paths = [f"job: {run.job}", *(f"output: {path}" for path in run.outputs)]
        paths += [f"report: {run.report}"] if run.report else []
        parts = ("\n".join(part) for part in (verdict, steps, cases, paths) if part)
        return self.redactor.text("\n\n".join(parts))

    def _line(self, text: str, longest: int) -> str:
        line = " ".join(self.redactor.text(text).split())
        return line if len(line) <= longest else line[: longest - 1] + "…"
