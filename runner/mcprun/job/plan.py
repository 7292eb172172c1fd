"""A job that has been loaded and checked: everything that a run needs, with its templates compiled."""

import hashlib
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from mcprun.errors import JobError, SourceLocation
from mcprun.job.calls import CallTemplate
from mcprun.job.listings import Listing, ToolSetTemplate
from mcprun.job.output_schema import OutputSchema
from mcprun.job.outputs import Output
from mcprun.job.periods import Period
from mcprun.job.prompts import Attachment, ServerPrompt, TextPrompt
from mcprun.job.spec.expect import ExpectTemplate
from mcprun.job.spec.job import BudgetSpec, Limits, TaskSpec
from mcprun.job.spec.model import ModelSpec
from mcprun.job.spec.server import ServerSpec
from mcprun.parsing.values import from_json
from mcprun.rows import as_row
from mcprun.rows.decimals import with_marks
from mcprun.secrets import Redactor
from mcprun.templating.template import Condition, Scope, Template

BASE_VARIANT = "job"  # the name of the job with no variant over it
_MAIL_OR_WEBHOOK = re.compile(r"(mailto|json|form|xml)s?://", re.IGNORECASE)


@dataclass(frozen=True)
class Overrides:
    """What a caller changes for one run. The first six are the command-line options of those names."""

    model: str | None = None
    vars: Mapping[str, object] = field(default_factory=dict)
    period: str | None = None
    tasks: tuple[str, ...] = ()
    limit: int | None = None
    concurrency: int | None = None
    variant: str = BASE_VARIANT
    tick: datetime | None = None  # the time in its schedule that the run is for
    now: datetime | None = None  # that of the run whose cases it adopts
    began: datetime | None = None  # the `now` of a run that is resumed, whose rows are in the store
    temporal: str | None = None  # the server through which its cases run, so that no secret need be set here
    keyless: bool = False  # no model is to be asked, so their keys and headers are left out
    serving: bool = False  # it is loaded for others' runs, which have the rows, `vars`, outputs and notices


@dataclass(frozen=True)
class Receiver:
    """One address that a notice is sent to."""

    url: str = field(repr=False)
    place: SourceLocation
    service: str
    masked: str = field(repr=False)  # with no password, so that a hash of it gives none away

    @property
    def is_mail(self) -> bool:
        return self.url.lower().startswith("mailto")

    @property
    def is_chat(self) -> bool:
        """Whether it may be short of room, or act on markup. Renamed fields fit a webhook to a chat."""
        return not _MAIL_OR_WEBHOOK.match(self.url) or bool(re.search(r"[?&]:message=", self.url))


@dataclass(frozen=True)
class NoticeAttachments:
    """The files that go with a notice."""

    report: bool
    outputs: bool
    paths: tuple[Template, ...]
    folder: Path
    output_paths: tuple[Template, ...]  # the job's, to know a file that an earlier run left


@dataclass(frozen=True)
class Notice:
    """One entry of a job's `notify`, compiled."""

    receivers: tuple[Receiver, ...]
    when: frozenset[str] | Condition
    subject: Template | None
    message: Template | None
    attach: NoticeAttachments | None  # None leaves it to the kind of receiver
    html: NoticeAttachments | None  # its one path is a mail's body
    cooldown: float | None
    identity: str  # what distinguishes it from the job's other notices

    def templates(self) -> Iterator[Template]:
        paths = (path for files in (self.attach, self.html) if files for path in files.paths)
        parts = (self.when, self.subject, self.message, *paths)
        return (part for part in parts if isinstance(part, Template))

    def key(self, receiver: Receiver) -> str:
        """What a cooldown is stored under."""
        text = f"{self.identity} {self.receivers.index(receiver)} {receiver.masked}"
        return hashlib.sha256(text.encode(errors="replace")).hexdigest()


@dataclass(frozen=True, slots=True)
class Case:
    """A task on one row. A task without rows has one case, with no key."""

    task: str
    key: str | None = None
    row_json: str | None = None
    variant: str | None = None  # these two are for `test` and `tune`
    repeat: int | None = None
    decimal_marks: str | None = None  # see rows/decimals.py

    @property
    def row_id(self) -> str:
        return self.task if self.key is None else f"{self.task}/{self.key}"

    @property
    def id(self) -> str:
        return self.row_id if self.variant is None else f"{self.row_id}@{self.variant}#{self.repeat}"

    @property
    def row(self) -> object:
        if self.row_json is None:
            return None
        return as_row(with_marks(from_json(self.row_json), self.decimal_marks))


@dataclass(frozen=True)
class Server:
    """One of a job's servers, with its paths resolved and its write rules compiled."""

    name: str
    spec: ServerSpec
    cwd: Path
    conditions: dict[str, Condition]  # a glob of tools → when such a write is allowed
    error_if: Condition | None = None
    read_conditions: dict[str, Condition] = field(default_factory=dict)  # a glob → when such a call is a read
    sandbox: Path | None = None  # the folder that each case gets a copy of
    listing: Listing | None = None  # its tools, where it is not run


@dataclass(frozen=True)
class Task:
    """One of a job's tasks, with its templates compiled and the job's defaults applied."""

    spec: TaskSpec
    place: SourceLocation
    upstream: frozenset[str]  # the tasks that it needs, directly or through others
    model: ModelSpec | None  # None where it has no prompt
    servers: tuple[str, ...]  # those whose tools it is offered
    limits: Limits
    calls: tuple[CallTemplate, ...]
    prompts: tuple[TextPrompt | ServerPrompt, ...]
    attachments: tuple[Attachment, ...]
    system: Template
    rows_from: Template | None
    key: Template | None
    when: Condition | None
    output_schema: OutputSchema | None
    expect: ExpectTemplate | None
    row_tools: ToolSetTemplate | None = None  # in place of `spec.tools`, where that holds templates

    @property
    def id(self) -> str:
        return self.spec.id

    @property
    def models(self) -> list[ModelSpec]:
        """Its model and the fallbacks."""
        return list(self.model.chain) if self.model else []

    @cached_property
    def sources(self) -> tuple[str, ...]:
        """The servers that it takes prompts and resources from."""
        named = (getattr(part, "server", None) for part in (*self.prompts, *self.attachments))
        return tuple(dict.fromkeys(filter(None, named)))

    def check_once(self, place: SourceLocation, *, has_period: bool) -> None:
        """Raises `JobError` unless it is clear for which periods a key counts."""
        if self.spec.once == "per_period" and not has_period:
            raise JobError(place, '"once: per_period" needs a period; add one, such as "period: month"')
        depends_on_period = has_period and any(template.uses("period") for template in self._sent())
        if self.spec.once is True and depends_on_period and not (self.key and self.key.uses("period")):
            raise JobError(
                place,
                'this task uses "period" and its key does not, so a later period would get an earlier one\'s '
                'answer; write "once: per_period" to do each row in every period, or "once: forever"',
            )

    def prompt_templates(self) -> list[Template]:
        """The templates whose text goes to the model."""
        return [self.system, *(template for prompt in self.prompts for template in prompt.templates())]

    def call_templates(self) -> list[Template]:
        return [template for call in self.calls for template in call.templates]

    def _sent(self) -> list[Template]:
        names = [attachment.name for attachment in self.attachments]
        return [*self.call_templates(), *self.prompt_templates(), *names]

    def templates(self) -> Iterator[Template]:
        yield from filter(None, (self.rows_from, self.key, self.when))
        yield from self.execution_templates()

    def execution_templates(self) -> Iterator[Template]:
        """The templates that are rendered where the case executes, which may be on a worker."""
        yield from self._sent()
        if self.row_tools:
            yield from self.row_tools.templates
        if self.expect:
            yield from (*self.expect.templates, *self.expect.conditions)


@dataclass(frozen=True, slots=True)
class FrozenJob:
    """What a run stores of its job, to be resumed from. The `plans` table describes each field."""

    job: str
    command: str
    row_limit: int | None
    now: str
    fingerprint: str
    seals: str
    spec: str
    site: str


@dataclass(frozen=True)
class Job:
    """A job that is loaded, checked and ready to run."""

    path: Path
    id: str | None
    name: str
    concurrency: int
    budget: BudgetSpec
    notify: tuple[Notice, ...]
    ping: str | None = field(repr=False)
    servers: dict[str, Server]
    tasks: dict[str, Task]
    cases: Iterable[Case]  # a task whose rows come from another has one, with no key, until they are known
    overrides: Overrides  # its `vars` are not redacted
    narrowed: bool  # by --task or --limit
    inputs: frozenset[Path]  # the files that it is made from, which nothing may overwrite
    outputs: tuple[Output, ...]  # only the logs, where --task or --limit leaves part of the job out
    period: Period | None
    scope: Scope  # vars, period and now
    redactor: Redactor
    frozen: FrozenJob
    stored: str  # like `frozen.spec`, but with what `resume` has read again
    variants: tuple[str, ...]
    variables: Mapping[str, str | None]  # each ${VAR} that it looked up, and what was found
    environment_vars: frozenset[str]  # the `vars` that hold a ${VAR}
    var_names: frozenset[str]  # those that the job declares or reads
    notes: tuple[str, ...]

    def silenced(self) -> "Job":
        """The same job, with no notices and no ping."""
        return replace(self, notify=(), ping=None)

    def protect(self, path: Path, option: str) -> None:
        """Raises `JobError` where writing there would destroy one of the job's own files."""
        if path.name == ".env" or path.resolve() in {*self.inputs, *(output.path for output in self.outputs)}:
            raise JobError(option, f"it would overwrite {path}, which the job uses")

    def scope_for(self, case: Case, results: Scope) -> dict[str, Any]:
        self.redactor.keep(case.row_json or "")  # a resumed run and a worker have not read the rows
        return {**self.scope, "tasks": results, "row": case.row}

    def read_by(self, templates: Iterable[Template], among: Collection[str]) -> dict[str, Task]:
        """The tasks whose results these templates may read."""
        names = {name[1:2] for template in templates for name in template.mentions if name[0] == "tasks"}
        return {id: task for id, task in self.tasks.items() if id in among and names & {(id,), ()}}
