"""The job file's schema. The descriptions are what an editor and the manual show."""

import re
from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, WrapValidator, model_validator

from mcprun.errors import InvalidKeyError
from mcprun.job.periods import CatchUp, Unit
from mcprun.job.spec.expect import ON_THE_CALLS, Expect
from mcprun.job.spec.fields import Duration, OneOrMany, Section, Text, Values
from mcprun.job.spec.model import ModelSpec
from mcprun.job.spec.server import ServerSpec
from mcprun.parsing.values import infer_types
from mcprun.rows import WORKBOOK_SUFFIXES

Dollars = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class NoticeSpec(Section):
    """Who is told of a run, when, and what."""

    shorthand_key = "to"
    to: OneOrMany[str] = Field(
        min_length=1,
        description="An Apprise URL, or a list. `notify: URL` is short for a notice with only this key.",
    )
    when: OneOrMany[str] | None = Field(
        None,
        min_length=1,
        description="`always`; one or a list of `ok`, `failed`, `waiting`, `interrupted` and `skipped`; "
        "or a condition, such as `run.counts.error > 3`. By default, every run that is not "
        "`ok`.",
    )
    subject: str | None = Field(
        None, description="A template; by default, the job's name, the period and the status."
    )
    message: str | None = Field(
        None,
        description="A template; by default, the verdict, the writes that wait, the first five other cases "
        "that need attention, the report's path and the command to go on. Mail renders it as Markdown.",
    )
    html: str | None = Field(
        None, description="The path of [a page of your own](#a-page-of-your-own), to be a mail's body."
    )
    attach: OneOrMany[str] | None = Field(
        None,
        description="Any of `report`, `outputs` and paths. By default, the report for mail, "
        "unless the notice has its own `message` or `html`.",
    )
    cooldown: Duration | None = Field(None, description="How long a repeat for the same status is held back.")


class ScheduleSpec(Section):
    """When a job runs."""

    shorthand_key = "cron"
    cron: str = Field(description='Minute, hour, day of month, month and day of week, as in "0 6 1 * *".')
    catch_up: CatchUp = Field("none", description="Which missed ticks are made up.")


def check_name(name: str) -> str:
    if not re.fullmatch(r"[\w-]+", name):
        raise ValueError(f'"{name}" cannot be an id; use letters, digits, "_" and "-"')
    return name


class Limits(Section):
    """The limits of one case."""

    tool_calls: int = Field(
        25,
        ge=0,
        description="Further calls are refused, and the model gets one last turn. Its answer is kept and "
        "the case is `capped`. Invalid calls count.",
    )
    time: Duration = Field(
        300.0,
        description="The case is `capped`. Waiting for a worker, a rate limit, the database or a person "
        "does not count. It adds up over resumes.",
    )
    tool_time: Duration = Field(
        60.0,
        description="For one call, without its wait behind other calls. A read is then a failed call, and "
        "the case goes on. A write's outcome is unknown.",
    )
    outage: Duration = Field(
        900.0,
        description="How long a run waits for a provider or server that is [down](outages.md). Then it "
        "stops, with its cases `pending`.",
    )
    result_chars: int = Field(
        50_000,
        ge=1,
        description="The model gets only the start of a longer result, and [`read_result`](large-results.md) "
        "for the rest.",
    )
    context: int | None = Field(
        None,
        ge=1,
        description="Tokens past which the oldest results become [stubs](large-results.md#long-cases). "
        "Unset, that happens when the provider reports an overflow.",
    )
    tokens: int | None = Field(
        None,
        ge=1,
        description="Input and output tokens. Nothing more is sent, and the case is `capped`; an answer "
        "that was under way counts.",
    )
    cost: Dollars | None = Field(
        None,
        description="The same, in US dollars. It is refused for a model with no known "
        "[price](models.md#cost).",
    )

    def over(self, base: Self) -> Self:
        return base.model_copy(update=self.model_dump(exclude_unset=True))


class BudgetSpec(Section):
    """The limits of a whole run."""

    cost: Dollars | None = Field(None, description="US dollars that a run may cost.")
    tokens: int | None = Field(None, ge=1, description="Input and output tokens that a run may use.")
    time: Duration | None = Field(
        None, description="How long a run may be under way. At the limit it stops as on a signal."
    )
    monthly_cost: Dollars | None = Field(
        None,
        description="US dollars over this job's runs, tests and chats in the calendar month, in its "
        "`timezone`.",
    )


class EachSpec(Section):
    """Where a task's rows come from."""

    file: str | None = Field(
        None,
        description="A CSV, TSV, JSON, JSONL, YAML or xlsx file. Its name may be a [template](daily.md).",
    )
    rows: Annotated[list[Any] | None, BeforeValidator(infer_types)] = Field(
        None, description="The rows themselves."
    )
    source: str | None = Field(None, alias="from", description="A list, such as tasks.find.output.orders.")
    sheet: str | None = Field(None, description="The sheet of a workbook.")
    encoding: str | None = Field(None, description="The file's encoding, in place of the one detected.")
    hidden_rows: Literal["read", "skip"] | None = Field(
        None, description="What to do with a workbook's hidden and filtered rows."
    )
    allow_empty: bool = Field(False, description="Accept a file with no rows.")

    @classmethod
    def expand_shorthand(cls, value: Any) -> Any:
        if isinstance(value, dict):
            return value
        return {"rows": value} if isinstance(value, list) else {"file": value}

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if [self.file, self.rows, self.source].count(None) != 2:
            raise ValueError('name a file of rows, list the rows here, or take them "from" another task')
        is_workbook = (self.file or "").lower().endswith(WORKBOOK_SUFFIXES)
        for key in "sheet", "hidden_rows":
            if getattr(self, key) is not None and not (is_workbook or (self.file or "").endswith("}}")):
                raise InvalidKeyError(key, f'"{key}" is for an .xlsx file; remove it')
        if self.encoding is not None and (is_workbook or not self.file):
            raise InvalidKeyError("encoding", '"encoding" is for a text file; remove it')
        return self


class PromptSpec(Section):
    """One turn of a task's prompt."""

    text: str | None = Field(None, description="A template.")
    source: str | None = Field(None, alias="from", description="An MCP prompt, as server.prompt.")
    args: dict[str, str] = Field({}, description="The MCP prompt's arguments, as templates.")

    @classmethod
    def expand_shorthand(cls, value: Any) -> Any:
        if isinstance(value, dict) and value and not value.keys() & {"text", "from", "args"}:
            raise ValueError('put text that holds ": " in quotes, or write {from: server.prompt}')
        return value if isinstance(value, dict) else {"text": value}

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if bool(self.text) == bool(self.source) or (self.args and self.text):
            raise ValueError("write the prompt's text, or {from: server.prompt, args: {…}}")
        return self


class AttachmentSpec(Section):
    """A file or an MCP resource to put before the prompt."""

    file: str | None = Field(None, description="A text file, an image or a PDF.")
    uri: str | None = Field(None, description="An MCP resource.")
    server: str | None = Field(None, description="The resource's server, where the task has more than one.")

    @classmethod
    def expand_shorthand(cls, value: Any) -> Any:
        if isinstance(value, str):
            return {"uri" if re.match(r"[A-Za-z][\w+.-]+://", value) else "file": value}
        return value

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if bool(self.file) == bool(self.uri) or (self.server and self.file):
            raise ValueError("write a file's path, a resource's URI, or {server: …, uri: …}")
        return self


def _check_once(value: object, validate: Callable[[object], object]) -> object:
    try:
        return validate(value)
    except ValidationError:
        raise ValueError("write true, false, per_period or forever") from None


class CallSpec(Section):
    """A tool call that the job makes itself."""

    shorthand_key = "tool"
    tool: str = Field(min_length=1, description="A tool of the task's servers, as `tool` or `server.tool`.")
    args: Values = Field({}, description="Its arguments. Templates in them also see the earlier `calls`.")


class TaskSpec(Section):
    """A prompt, tool calls or both, to run once or for each row."""

    id: Annotated[str, AfterValidator(check_name)] = Field(
        description="Letters of any script, digits, `_` and `-`."
    )
    call: OneOrMany[CallSpec] = Field(
        [],
        min_length=1,
        description="A [`{tool, args}`](calls.md) or a list, made in order before any prompt. "
        "With no `prompt`, no model is used.",
    )
    prompt: OneOrMany[PromptSpec] = Field(
        [],
        min_length=1,
        description="A template, `{file: PATH}`, or a [list of them](prompts.md): one for each turn.",
    )
    attach: OneOrMany[AttachmentSpec] = Field(
        [], description="[Files and MCP resources](prompts.md) to put before the prompt."
    )
    output: Values | None = Field(None, description="A [JSON Schema](prompts.md) that the answer must fit.")
    each: EachSpec | None = Field(None, description="The task's [rows](#rows). It has one case for each.")
    key: str | None = Field(
        None,
        description="A template that ends each case's id, as in `category/toys`. Without it, the row's "
        "`id` column, or else its number from 1. Keys must differ.",
    )
    once: Annotated[bool | Literal["per_period", "forever"], WrapValidator(_check_once)] = Field(
        False,
        description="`true` or `forever` [never does a key again](once.md) that an earlier run has done. "
        "`per_period` does it once in each period.",
    )
    needs: OneOrMany[str] = Field(
        [],
        description="Tasks that must be complete first: each of their cases is `ok`, `declined`, or skipped "
        "by `when` or `once`.",
    )
    when: str | None = Field(
        None, description="A condition, for each row. Where it is false, the case is `skipped`."
    )
    partial: bool = Field(
        False, description="`true` goes on even if those tasks are not complete, with their `ok` cases only."
    )
    expect: Expect | None = Field(
        None, description="[What must hold](expectations.md) for a case to be `ok`."
    )
    choice_only: bool = Field(
        False,
        description="`true` [checks the first reply's calls](expectations.md#checking-only-the-choice) "
        "against `expect`, sends none of them, and stops.",
    )
    allow_empty: bool = Field(False, description="`true` accepts a blank answer.")
    allow_tool_errors: bool = Field(False, description="`true` accepts an answer given after failed calls.")
    allow_truncated: bool = Field(
        False, description="`true` accepts an answer given from a [truncated result](large-results.md)."
    )
    give_up: bool = Field(
        True,
        description="A model that is offered tools also gets `give_up(reason)`, which ends the case "
        "`failed`. `false` withholds it.",
    )
    servers: OneOrMany[str] | None = Field(
        None, description="The job's servers that it uses: all by default, `[]` for none."
    )
    tools: OneOrMany[str] | None = Field(
        None,
        description="Globs of `tool` or `server.tool` that it is offered: all by default. With a template, "
        "[each row has its own](expectations.md#tools-from-rows).",
    )
    model: ModelSpec | None = Field(None, description="In place of the job's model.")
    system: str | None = Field(None, description="In place of the job's system prompt.")
    limits: Limits | None = Field(None, description="Each one given replaces the job's.")

    @model_validator(mode="after")
    def _has_work(self) -> Self:
        if not (self.prompt or self.call):
            raise InvalidKeyError("prompt", '"prompt" is missing; add it, or a "call"')
        for key in () if self.prompt else ("attach", "output", "model", "system"):
            if getattr(self, key):
                raise InvalidKeyError(key, f'"{key}" is for a model, and this task has no "prompt"')
        if not self.prompt and self.expect and self.expect.judge:
            raise InvalidKeyError("expect", '"judge" needs a model, and this task has no "prompt"')
        return self

    @model_validator(mode="after")
    def _has_only_a_choice(self) -> Self:
        """Refuse whatever would take a choice for an answer, or for work done."""
        if not self.choice_only:
            return self
        if len(self.prompt) != 1:
            raise InvalidKeyError("choice_only", '"choice_only" checks the reply to one prompt; give it one')
        expected = self.expect.model_fields_set if self.expect else set()
        unusable = [key for key in ("once", "output") if getattr(self, key)]
        for key in unusable + sorted(expected - ON_THE_CALLS):
            problem = f'"{key}" needs the task to be done, and "choice_only" stops at the choice of a tool'
            raise InvalidKeyError(key if key in unusable else "expect", f"{problem}; remove one of the two")
        if not expected:
            raise InvalidKeyError(
                "choice_only", '"choice_only" has nothing to check; add "expect" with "calls"'
            )
        return self

    @model_validator(mode="after")
    def _key_has_rows(self) -> Self:
        if self.key is not None and self.each is None:
            raise InvalidKeyError("key", '"key" names rows, and this task has none; add "each" or remove it')
        if self.once and self.each is None:
            raise InvalidKeyError("once", '"once" remembers rows by key, and this task has none; add "each"')
        return self


class OutputSpec(Section):
    """A file to write from the results."""

    path: str = Field(description="The file to write, as a template.")
    template: str | None = Field(None, description="A Jinja file to render.")
    task: str | None = Field(None, description="A task whose rows and answers are written as CSV or JSONL.")
    partial: bool = Field(False, description="Write it from whichever cases ended ok.")
    columns: list[Text] | dict[Text, Text] | None = Field(
        None,
        min_length=1,
        description="A table's [columns](daily.md#columns): names, or heading → expression.",
    )
    each: str | None = Field(None, description="A task, for [one file a case](daily.md#one-file-a-case).")
    append: bool = Field(False, description="[Add each case](daily.md#a-log) to the table once.")

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.each is not None and self.template is None:
            raise InvalidKeyError("each", '"each" renders a file for each case; give it a "template"')
        for key in "columns", "append":
            if getattr(self, key) and self.task is None:
                raise InvalidKeyError(key, f'"{key}" is for a table; give "task" in place of "template"')
        if self.columns and len(set(self.columns)) < len(self.columns):
            raise InvalidKeyError("columns", "a column is listed twice; keep one")
        if (self.template is None) == (self.task is None):
            raise ValueError('give either "template" or "task"')
        return self


class JobSpec(Section):
    """A job file."""

    id: Annotated[str, AfterValidator(check_name)] | None = Field(
        None,
        description="The job's [identity](once.md#a-jobs-id) within one state folder, in place of its path. "
        "Letters, digits, `_` and `-`.",
    )
    extends: OneOrMany[str] = Field(
        [], description="A file or a list of files that this job is [merged over](sharing.md)."
    )
    name: str | None = Field(None, description="Shown in reports; by default, the file's name.")
    model: ModelSpec | None = Field(
        None,
        description="A [model](models.md): `provider:name`, `local`, `local:FILE.gguf`, or a mapping. Tasks "
        "with a `prompt` need one.",
    )
    servers: dict[str, ServerSpec] = Field(
        {}, description="[MCP servers](servers.md) by name, or files that hold them."
    )
    concurrency: int = Field(8, ge=1, description="Cases at once.")
    limits: Limits = Field(default_factory=Limits, description="[Limits](#limits) for each case.")
    budget: BudgetSpec = Field(
        default_factory=BudgetSpec, description="A [budget](unattended.md#budgets) for the whole run."
    )
    system: str = Field(
        "",
        description="The system prompt: a template, or `{file: PATH}`. Any instructions that the servers "
        "give follow it.",
    )
    vars: Values = Field({}, description="Values for templates. `--var NAME=VALUE` overrides one.")
    period: Unit | None = Field(
        None,
        description="`hour`, `day`, `week`, `month`, `quarter` or `year`. Templates see the last complete "
        "one.",
    )
    timezone: str | None = Field(
        None,
        description="For `period`, `now` and `schedule`, such as `Asia/Shanghai`; by default, the machine's.",
    )
    schedule: ScheduleSpec | None = Field(None, description="When [cron](cron.md) runs it.")
    notify: OneOrMany[NoticeSpec] = Field([], description="[Who is told](notify.md) how a run went.")
    ping: str | None = Field(
        None, description="A URL that is [told of each run's start, success and failure](notify.md#ping)."
    )
    variants: dict[str, dict[str, Any]] = Field(
        {}, description="Partial jobs that [`test`](testing.md#variants) merges over this one."
    )
    secrets: OneOrMany[str] = Field([], description="More names whose values are [secret](secrets.md).")
    outputs: list[OutputSpec] = Field(
        [], description="[Files made from the run](documents.md): HTML, Markdown, CSV or PDF."
    )
    tasks: list[TaskSpec] = Field(min_length=1, description="The [tasks](#a-tasks-keys) to run.")

    @model_validator(mode="after")
    def _has_model(self) -> Self:
        if self.model is None and any(task.prompt and task.model is None for task in self.tasks):
            raise InvalidKeyError("model", '"model" is missing; add it')
        return self
