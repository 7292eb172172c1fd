"""What a notice says of a run, and whether it is sent at all."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from mcprun.job.errors import JobError
from mcprun.job.notify.plan import Notice
from mcprun.job.notify.reading import ABOUT_THE_RUN, CASE_STATUSES
from mcprun.job.plan import Task
from mcprun.job.templating.templates import Condition, Scope, Template
from mcprun.notices.files import Files, gather, report_alone
from mcprun.secrets import Redactor
from mcprun.store.database import StoreError
from mcprun.store.reader import open_reader
from mcprun.store.rows import StoredRun
from mcprun.views import summary
from mcprun.views.results import results

T = TypeVar("T")

MOST_PROBLEMS = 5
LONGEST_SUBJECT = 200
LONGEST_REASON = 500


@dataclass(frozen=True)
class Letter:
    subject: str
    message: str
    files: Files
    problems: list[str]  # with the notice's own templates


@dataclass(frozen=True)
class Composer:
    run: StoredRun
    home: Path
    redactor: Redactor
    scope: Scope
    tasks: Mapping[str, Task]

    def letter(self, notice: Notice) -> Letter | None:
        """None where the notice does not apply. A template that fails gives way to the default."""
        problems: list[str] = []
        subject = message = None
        if not isinstance(when := notice.when, Condition):
            applies: bool | None = self.run.status in when
        else:
            applies = self._tried(when, when.holds, problems)
        if applies is False:
            return None
        if applies:  # else the user's words might claim what the condition was to make sure of
            subject, message = (
                self._tried(template, template.text, problems) if template else None
                for template in (notice.subject, notice.message)
            )
        return Letter(
            self._line(subject or "", LONGEST_SUBJECT) or self._line(self._subject, LONGEST_SUBJECT),
            self.redactor.text(message or "").strip() or self._summary,
            self._files(notice),
            problems if self.scope else [],  # a job that did not load has no names to give
        )

    def _files(self, notice: Notice) -> Files:
        """A report holds every trace, and a message in the user's own words may be for outsiders."""
        if notice.attach:
            return gather(notice.attach, self.run, self._scope, self.redactor)
        return Files() if notice.message else report_alone(self.run, self.redactor)

    def _tried(self, template: Template, render: Callable[[Scope], T], problems: list[str]) -> T | None:
        try:
            if not template.uses("tasks"):
                return render(self._scope)
            with open_reader(self.home) as reader:
                named = {name[1:2] for name in template.mentions if name[0] == "tasks"}
                stored = reader.tasks(self.run.id)
                read = {id: task for id, task in self.tasks.items() if id in stored and named & {(id,), ()}}
                return render({**self._scope, "tasks": results(reader, self.run.id, read, partial=False)})
        except (JobError, StoreError) as error:
            problem = str(error) if isinstance(error, JobError) else f"{template.place}: {error}"
            problems.append(f"the default notice stands in, since {self._line(problem, LONGEST_REASON)}")
            return None

    @cached_property
    def _scope(self) -> Scope:
        facts = asdict(self.run) | {
            "counts": dict.fromkeys(CASE_STATUSES, 0) | self.run.counts,
            "problems": self._problems,
            "summary": self._summary,
        }
        return {**self.scope, "run": {name: facts[name] for name in ABOUT_THE_RUN}}

    @property
    def _subject(self) -> str:
        run = self.run
        period = f" ({run.period})" if run.period else ""
        return f"{self._line(run.name, LONGEST_SUBJECT // 2)}{period}: {run.status}"

    @cached_property
    def _problems(self) -> list[dict[str, Any]]:
        found = []
        if self._troubled:
            with suppress(StoreError), open_reader(self.home) as reader:
                cases = (case for case in reader.cases(self.run.id) if case.status in summary.NEEDS_ATTENTION)
                found = list(islice(cases, min(self._troubled, MOST_PROBLEMS)))
        return [{"id": case.id, "status": case.status, "reason": case.reason} for case in found]

    @property
    def _troubled(self) -> int:
        return sum(self.run.counts.get(status, 0) for status in summary.NEEDS_ATTENTION)

    @cached_property
    def _summary(self) -> str:
        """The command comes before the cases, since a service that is short of room cuts the end."""
        run = self.run
        verdict = [f"Run {run.id} {run.status}: {summary.tally(run.counts)}"]
        verdict += [self._line(run.reason, 2 * LONGEST_REASON)] if run.reason else []
        steps = [f"{label}: {command}" for label, command in summary.next_steps(run)]
        cases = [
            self._line(f"{case['id']} {case['status']}: {case['reason'] or ''}", LONGEST_REASON)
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
