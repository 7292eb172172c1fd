"""What a notice says of a run, which files go with it, and whether it is sent at all."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from mcprun.errors import JobError, StoreError
from mcprun.job.notices import CASE_STATUSES, RUN_ATTRIBUTES
from mcprun.job.outputs import CASE_NAMES
from mcprun.job.plan import Notice, NoticeAttachments, Task
from mcprun.notices.default_message import (
    MAX_REASON_LENGTH,
    MAX_WRITES,
    DefaultMessage,
    ShownWrite,
    write_data,
)
from mcprun.parsing.files import path_text, resolve_path
from mcprun.secrets import REDACTED, Redactor
from mcprun.store.approval_links import approval_link
from mcprun.store.pending_writes import PendingWrite, pending_writes
from mcprun.store.reader import open_reader
from mcprun.store.records import FAILED_STATUSES, StoredRun
from mcprun.templating.template import Condition, Scope, Template
from mcprun.views import summary
from mcprun.views.task_results import task_results
from mcprun_reports.prose import without_literal_marks

MAX_BYTES = 10_000_000  # for one notice. Mail servers commonly refuse twice that, and base64 adds a third
MAX_PROBLEMS = 5
MAX_SUBJECT_LENGTH = 200

T = TypeVar("T")


@dataclass
class AttachedFiles:
    """The files that go with a notice, and what it says of those that are old or missing."""

    contents: dict[Path, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # for the reader of the notice
    problems: list[str] = field(default_factory=list)  # for the reader, and they fail the command
    verb: str = "attached"

    def add(self, path: Path, redactor: Redactor) -> None:
        if path in self.contents:
            return
        try:
            room = MAX_BYTES - sum(map(len, self.contents.values()))
            self.contents[path] = _read_redacted(path, room, redactor)
        except (OSError, ValueError) as error:
            self.problems.append(f"{path_text(path)} is not {self.verb}: {getattr(error, 'strerror', error)}")

    def named_paths(self, attach: NoticeAttachments, run: StoredRun, scope: Scope) -> Iterator[Path]:
        """The files that a notice names by path. One that a tool writes may be left from an earlier run."""

        def resolve(template: Template) -> Path:
            return resolve_path(attach.folder, template.text(scope)).resolve()

        of_whole_run = [path for path in attach.output_paths if not any(map(path.uses, CASE_NAMES))]
        for template in attach.paths:
            try:
                path, outputs = resolve(template), set(map(resolve, of_whole_run))
            except JobError as error:
                self.problems.append(f"a file is not {self.verb}: {error}")
                continue
            if path_text(path) in run.outputs:
                yield path
            elif path in outputs:
                self.notes.append(f"{path.name} is not {self.verb}: this run did not write it")
            else:
                self._note_if_old(path, run)
                yield path

    def _note_if_old(self, path: Path, run: StoredRun) -> None:
        with suppress(OSError):
            changed = datetime.fromtimestamp(path.stat().st_mtime, UTC)
            if changed < datetime.fromisoformat(run.started_at):
                when = summary.local_time(changed.isoformat())
                self.notes.append(f"{path.name} is older than this run: it was last changed at {when}")


def _read_redacted(path: Path, room: int, redactor: Redactor) -> bytes:
    """A file's content without secrets. Raises `ValueError` or `OSError` if it cannot be sent."""
    if not path.is_file():  # a pipe would never end
        raise ValueError("there is no such file")
    if path.stat().st_size > room:
        raise ValueError(f"a notice takes {MAX_BYTES // 1_000_000} MB of files at most")
    content, encodings = path.read_bytes(), ["utf-16-le", "utf-16-be"]
    try:
        content = redactor.text(content.decode()).encode()
    except UnicodeDecodeError:
        encodings.append("utf-8")
    if any(secret.encode(each, "replace") in content for secret in redactor.spellings for each in encodings):
        raise ValueError("it holds a secret, which can be taken out only of UTF-8 text")
    return content


@dataclass(frozen=True)
class NoticeContent:
    """A notice that is ready to send."""

    subject: str
    message: str | None  # the notice's own, with the marks of `as_literal`
    default: DefaultMessage
    page: str | None  # the user's own HTML
    is_routine: bool  # the run needs nobody's attention
    files: AttachedFiles
    page_files: AttachedFiles  # why there is no `page`, where one was asked for
    problems: list[str]  # with the notice's own templates

    @property
    def all_problems(self) -> list[str]:
        return [*self.problems, *self.files.problems, *self.page_files.problems]

    def texts(self, notes: Sequence[str]) -> Iterator[str]:
        """The plain text, and then ever shorter forms of it."""
        own = without_literal_marks(self.message or "").strip()
        forms = [own] if own else chain([self.default.text], self.default.shorter_texts())
        return ("\n".join([form, "", *notes]).strip() for form in forms)

    def html(self, notes: Sequence[str]) -> str:
        """A mail's HTML. A user's page does not hide that the run has failed or waits."""
        from mcprun_reports.mail import mail_page

        parts: list[str | DefaultMessage] = []
        if self.page is None or not self.is_routine:
            # `run.summary` is no Markdown, in which an argument's * or _ would be lost.
            for text in (self.message or self.default.text).split(self.default.text):
                parts += [self.default, text]
        return mail_page([part for part in parts[1:] if part], notes, self.default.link, self.page)


@dataclass(frozen=True)
class NoticeComposer:
    """Writes the content of each notice about one run."""

    run: StoredRun
    home: Path
    redactor: Redactor
    scope: Scope
    tasks: Mapping[str, Task]
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def compose(self, notice: Notice) -> NoticeContent | None:
        """The notice's content, or None if it does not apply. The default replaces a failing template."""
        with self._lock:  # so that the run's notices share one link
            return self._compose(notice)

    def _compose(self, notice: Notice) -> NoticeContent | None:
        problems: list[str] = []
        subject = message = None
        if not isinstance(when := notice.when, Condition):
            needs_attention = self.run.status == "ok" and bool(self.run.exit_code)
            applies: bool | None = self.run.status in when or needs_attention
        else:
            applies = self._try_render(when, when.is_true, problems)
        if applies is False:
            return None
        if applies:  # else the user's text might claim what the condition was to make sure of
            subject, message = (
                self._try_render(template, template.text, problems) if template else None
                for template in (notice.subject, notice.message)
            )
        period = f" ({self.run.period})" if self.run.period else ""
        default = f"{self._line(self.run.name, MAX_SUBJECT_LENGTH // 2)}{period}: {self.run.status}"
        page_files = AttachedFiles()
        return NoticeContent(
            self._line(subject or "", MAX_SUBJECT_LENGTH) or self._line(default, MAX_SUBJECT_LENGTH),
            self._redact_around_link(message or "").strip() or None,
            self._default,
            self._page(notice.html, page_files) if notice.html and applies else None,
            self.run.status == "ok" and not self.run.exit_code,
            self._files(notice),
            page_files,
            problems if self.scope else [],  # a job that did not load has no names to give
        )

    def redact(self, text: str) -> str:
        """Text that may be stored or printed. Whoever has the approval link can approve, so that goes too."""
        link = vars(self).get("_link")  # one that has not been made is in no text
        return self.redactor.text(text.replace(link, REDACTED) if link else text)

    def _redact_around_link(self, text: str) -> str:
        link = self._link
        return link.join(map(self.redactor.text, text.split(link))) if link else self.redactor.text(text)

    def _page(self, html: NoticeAttachments, files: AttachedFiles) -> str | None:
        """The user's page, if it is of this run. If not, `files` says why."""
        files.verb = "used as this mail's body"
        for path in files.named_paths(html, self.run, self._scope):
            if files.notes:  # an attachment may go with a warning, but a body would pass for today's
                files.problems.append(f"{files.notes.pop()}, so it is not {files.verb}")
                return None
            files.add(path, self.redactor)
            try:
                return files.contents[path].decode("utf-8-sig") if files.contents else None
            except UnicodeDecodeError:
                files.problems.append(f"{path_text(path)} is not {files.verb}: it is not UTF-8 text")
        return None

    def _files(self, notice: Notice) -> AttachedFiles:
        files, run, attach = AttachedFiles(), self.run, notice.attach
        report = [run.report] if run.report else []
        if attach:
            made = [*(run.outputs if attach.outputs else ()), *(report if attach.report else ())]
            for path in [*map(Path, made), *files.named_paths(attach, run, self._scope)]:
                if path.is_dir() and path_text(path) in run.outputs:
                    files.notes.append(
                        f"the cases' own files are not attached: they are in {path_text(path)}"
                    )
                else:
                    files.add(path, self.redactor)
        elif run.report and not (notice.message or notice.html):  # which may be for outsiders, unlike traces
            files.add(Path(run.report), self.redactor)
            files.notes, files.problems = files.problems, []  # nobody asked for it, so that is no failure
        return files

    def _try_render(self, template: Template, render: Callable[[Scope], T], problems: list[str]) -> T | None:
        try:
            if not template.uses("tasks"):
                return render(self._scope)
            with open_reader(self.home) as reader:
                named = {name[1:2] for name in template.mentions if name[0] == "tasks"}
                stored = reader.counts(self.run.id)
                read = {id: task for id, task in self.tasks.items() if id in stored and named & {(id,), ()}}
                results = task_results(reader, self.run.id, read, partial=False)
                return render({**self._scope, "tasks": results})
        except (JobError, StoreError) as error:
            problem = str(error) if isinstance(error, JobError) else f"{template.place}: {error}"
            problems.append(f"the default notice is used, since {self._line(problem, MAX_REASON_LENGTH)}")
            return None

    @cached_property
    def _scope(self) -> Scope:
        facts = asdict(self.run) | {
            "counts": dict.fromkeys(CASE_STATUSES, 0) | self.run.counts,
            "problems": self._problems,
            "summary": self._default.text,
            "waiting": list(map(write_data, self._waiting)),
            "approval_link": self._link or "",
        }
        return {**self.scope, "run": {name: facts[name] for name in RUN_ATTRIBUTES}}

    @cached_property
    def _waiting(self) -> list[PendingWrite]:
        if self.run.counts.get("waiting") or self.run.counts.get("pending"):
            with suppress(StoreError), open_reader(self.home) as reader:
                return list(pending_writes(reader, self.run.id))
        return []

    @cached_property
    def _link(self) -> str | None:
        with suppress(StoreError):  # the notice still has the command
            return approval_link(self.home, [write.ref(self.run.id) for write in self._waiting])
        return None

    @cached_property
    def _problems(self) -> list[dict[str, Any]]:
        return self._first_cases(summary.NEEDS_ATTENTION)

    def _first_cases(self, statuses: Sequence[str]) -> list[dict[str, Any]]:
        found = []
        if count := self._count(statuses):
            with suppress(StoreError), open_reader(self.home) as reader:
                cases = (case for case in reader.cases(self.run.id) if case.status in statuses)
                found = list(islice(cases, min(count, MAX_PROBLEMS)))
        return [{"id": case.id, "status": case.status, "reason": case.reason} for case in found]

    def _count(self, statuses: Sequence[str]) -> int:
        return sum(self.run.counts.get(status, 0) for status in statuses)

    @cached_property
    def _default(self) -> DefaultMessage:
        run, waiting = self.run, self._waiting
        verdict = [f"Run {run.id} {run.status}: {summary.format_counts(run.counts)}"]
        verdict += [self._line(run.reason, 2 * MAX_REASON_LENGTH)] if run.reason else []
        statuses = FAILED_STATUSES if waiting else summary.NEEDS_ATTENTION  # the waiting are shown as writes
        first = self._first_cases(statuses) if waiting else self._problems
        lines = (f"{case['id']} {case['status']}: {case['reason'] or ''}" for case in first)
        cases = [self._line(line, MAX_REASON_LENGTH) for line in lines]
        if cases and (more := self._count(statuses) - len(cases)):
            cases.append(f"and {more:,} more: mcp-run show {run.id}")
        paths = [f"job: {run.job}", *(f"output: {path}" for path in run.outputs)]
        paths += [f"report: {run.report}"] if run.report else []
        return DefaultMessage(
            verdict=verdict,
            writes=[ShownWrite.of(write, self.redactor) for write in waiting[:MAX_WRITES]],
            write_count=len(waiting),
            link=self._link,
            steps=summary.next_steps(run),
            cases=cases,
            paths=list(map(self.redactor.text, paths)),
        )

    def _line(self, text: str, longest: int) -> str:
        line = " ".join(self.redact(text).split())
        return line if len(line) <= longest else line[: longest - 1] + "…"
