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
from mcprun.job.outputs import CASE_NAMES
from mcprun.job.plan import Notice, NoticeAttachments, Task
from mcprun.parsing.files import path_text, resolve_path
from mcprun.secrets import Redactor
from mcprun.store.reader import open_reader
from mcprun.store.records import StoredRun
from mcprun.templating.template import Condition, Scope, Template
from mcprun.views import summary
from mcprun.views.task_results import task_results

MAX_BYTES = 10_000_000  # for one notice. Mail servers commonly refuse twice that, and base64 adds a third
MAX_PROBLEMS = 5
MAX_SUBJECT_LENGTH = 200
MAX_REASON_LENGTH = 500

T = TypeVar("T")


@dataclass
class AttachedFiles:
    """The files that go with a notice, and what it says of those that are old or missing."""

    contents: dict[Path, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # for the reader of the notice
    problems: list[str] = field(default_factory=list)  # for the reader, and they fail the command

    def add(self, path: Path, redactor: Redactor) -> None:
        if path in self.contents:
            return
        try:
            room = MAX_BYTES - sum(map(len, self.contents.values()))
            self.contents[path] = _read_redacted(path, room, redactor)
        except (OSError, ValueError) as error:
            self.problems.append(f"{path_text(path)} is not attached: {getattr(error, 'strerror', error)}")

    def named_paths(self, attach: NoticeAttachments, run: StoredRun, scope: Scope) -> Iterator[Path]:
        """The files that a notice names by path. One that a tool writes may be left from an earlier run."""

        def resolve(template: Template) -> Path:
            return resolve_path(attach.folder, template.text(scope)).resolve()

        of_whole_run = [path for path in attach.output_paths if not any(map(path.uses, CASE_NAMES))]
        for template in attach.paths:
            try:
                path, outputs = resolve(template), set(map(resolve, of_whole_run))
            except JobError as error:
                self.problems.append(f"a file is not attached: {error}")
                continue
            if path_text(path) in run.outputs:
                yield path
            elif path in outputs:
                self.notes.append(f"{path.name} is not attached: this run did not write it")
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
    message: str
    files: AttachedFiles
    problems: list[str]  # with the notice's own templates

    @property
    def all_problems(self) -> list[str]:
        return [*self.problems, *self.files.problems]


@dataclass(frozen=True)
class NoticeComposer:
    """Writes the content of each notice about one run."""

    run: StoredRun
    home: Path
    redactor: Redactor
    scope: Scope
    tasks: Mapping[str, Task]

    def compose(self, notice: Notice) -> NoticeContent | None:
        """The notice's content, or None if it does not apply. The default replaces a failing template."""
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
        return NoticeContent(
            self._line(subject or "", MAX_SUBJECT_LENGTH) or self._line(default, MAX_SUBJECT_LENGTH),
            self.redactor.text(message or "").strip() or self._summary,
            self._files(notice),
            problems if self.scope else [],  # a job that did not load has no names to give
        )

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
        elif run.report and not notice.message:  # a custom message may be for outsiders, unlike the traces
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
            "summary": self._summary,
        }
        return {**self.scope, "run": {name: facts[name] for name in RUN_ATTRIBUTES}}

    @cached_property
    def _problems(self) -> list[dict[str, Any]]:
        found = []
        if self._problem_count:
            with suppress(StoreError), open_reader(self.home) as reader:
                cases = (case for case in reader.cases(self.run.id) if case.status in summary.NEEDS_ATTENTION)
                found = list(islice(cases, min(self._problem_count, MAX_PROBLEMS)))
        return [{"id": case.id, "status": case.status, "reason": case.reason} for case in found]

    @property
    def _problem_count(self) -> int:
        return sum(self.run.counts.get(status, 0) for status in summary.NEEDS_ATTENTION)

    @cached_property
    def _summary(self) -> str:
        """The default message. The commands come before the cases, since a service may truncate it."""
        run = self.run
        verdict = [f"Run {run.id} {run.status}: {summary.format_counts(run.counts)}"]
        verdict += [self._line(run.reason, 2 * MAX_REASON_LENGTH)] if run.reason else []
        steps = [f"{label}: {command}" for label, command in summary.next_steps(run)]
        lines = (f"{case['id']} {case['status']}: {case['reason'] or ''}" for case in self._problems)
        cases = [self._line(line, MAX_REASON_LENGTH) for line in lines]
        if 0 < len(cases) < self._problem_count:
            cases.append(f"and {self._problem_count - len(cases):,} more: mcp-run show {run.id}")
        paths = [f"job: {run.job}", *(f"output: {path}" for path in run.outputs)]
        paths += [f"report: {run.report}"] if run.report else []
        parts = ("\n".join(part) for part in (verdict, steps, cases, paths) if part)
        return self.redactor.text("\n\n".join(parts))

    def _line(self, text: str, longest: int) -> str:
        line = " ".join(self.redactor.text(text).split())
        return line if len(line) <= longest else line[: longest - 1] + "…"
