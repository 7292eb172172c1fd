"""From a job file to a `Job`. Whatever can be found wrong without a model or a server is found here."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from mcprun.errors import JobError, SourceLocation, suggestion
from mcprun.job.cases import CaseBuffer, row_cases, single_case, used_columns
from mcprun.job.frozen import freeze, restore
from mcprun.job.names import EXPECT_NAMES, NameChecker, task_dependencies
from mcprun.job.output_schema import OutputSchema
from mcprun.job.periods import Period
from mcprun.job.plan import Case, FrozenJob, Job, Output, Task
from mcprun.job.prices import has_price
from mcprun.job.prompts import compile_attachment, compile_prompt
from mcprun.job.schedule import timetable_of, zone_of
from mcprun.job.servers import compile_server
from mcprun.job.source import JobSource, Overrides, compile_model, read_job, read_source
from mcprun.job.spec.expect import ExpectTemplate
from mcprun.job.spec.fields import UNRENDERED, validate
from mcprun.job.spec.job import BudgetSpec, EachSpec, JobSpec, OutputSpec, TaskSpec
from mcprun.parsing.documents import Document
from mcprun.parsing.files import follow_link, path_text, real_path, resolve_path
from mcprun.rows.files import read_rows
from mcprun.templating.outputs import output_template
from mcprun.templating.template import Condition, Template


def load_job(path: Path, overrides: Overrides | None = None) -> Job:
    path = follow_link(path)
    return load_document(read_job(path), path, overrides or Overrides())


def load_frozen(frozen: FrozenJob, given: Overrides) -> Job:
    """The job of a run that is resumed. It has no cases, since those are in the store."""
    document, overrides, notes = restore(frozen, given)
    job = load_document(document, Path(frozen.job), overrides)
    return replace(job, frozen=replace(frozen, site=job.frozen.site), notes=(*job.notes, *notes))


def load_document(document: Document, path: Path, overrides: Overrides) -> Job:
    source = read_source(document, path, overrides)
    try:
        return _JobLoader(path, source, overrides).job()
    except JobError as error:
        raise JobError(error.where, source.redactor.text(error.problem)) from None


def check_var_names(names: Iterable[str], jobs: Iterable[Job]) -> None:
    """A misspelt variable would leave the job running on its default."""
    known = {name for job in jobs for name in job.var_names}
    for name in sorted(set(names) - known):
        raise JobError("--var", f'no job has a variable "{name}"; {suggestion(name, known)}')


class _JobLoader:
    def __init__(self, path: Path, source: JobSource, overrides: Overrides) -> None:
        self._path, self._source, self._overrides = path, source, overrides
        self._place = source.document.place
        self._spec = validate(JobSpec, source.document.value, self._place, UNRENDERED)
        if self._spec.schedule:
            timetable_of(source.document)
        self._upstream = task_dependencies(self._spec, self._place)
        self._notes = list(source.notes)
        named = [task.each.file for task in self._spec.tasks if task.each]
        named += [attachment.file for task in self._spec.tasks for attachment in task.attach]
        named += [output.template for output in self._spec.outputs]
        files = {place.file for place in source.document.places.values()}
        files |= {resolve_path(path.parent, name) for name in named if name}
        self._inputs = set(map(real_path, files))
        now = self._find_now()
        self._period = self._find_period(overrides.tick.astimezone(now.tzinfo) if overrides.tick else now)
        self._scope = {"vars": source.redactor.data(self._spec.vars), "now": now}
        self._scope |= {"period": self._period} if self._period else {}
        self._names = NameChecker(self._spec, self._scope, any_vars=overrides.serving)

    def job(self) -> Job:
        spec, overrides = self._spec, self._overrides
        every_task = [self._task(number, task) for number, task in enumerate(spec.tasks)]
        servers = {
            name: compile_server(
                name, server, self._path.parent, partial(self._place, "servers", name), self._names
            )
            for name, server in spec.servers.items()
        }
        outputs = () if overrides.serving else tuple(self._outputs())
        for notice in self._source.notify:
            for template in notice.templates():
                self._names.check(template, self._upstream, also=["run"])
        chosen = self._chosen()
        tasks = {task.id: task for task in every_task if task.id in chosen}
        for task in tasks.values():
            _check_price(task, spec.budget)
        cases = CaseBuffer()
        for number, task in enumerate(every_task):
            if task.id in chosen and not (overrides.began or overrides.serving):
                cases.extend(self._cases(number, task))
        if outputs and (overrides.tasks or overrides.limit):
            self._notes.append("outputs are not written under --task or --limit")
            outputs = ()
        return Job(
            path=self._path.resolve(),
            name=self._source.redactor.text(spec.name or path_text(Path(self._path.stem))),
            concurrency=overrides.concurrency or spec.concurrency,
            budget=spec.budget,
            tick=overrides.tick,
            notify=self._source.notify,
            servers={
                name: servers[name] for task in tasks.values() for name in (*task.servers, *task.sources)
            },
            tasks=tasks,
            cases=cases,
            row_limit=overrides.limit,
            narrowed=bool(overrides.tasks or overrides.limit),
            inputs=frozenset(self._inputs),
            outputs=outputs,
            period=self._period,
            scope=self._scope,
            redactor=self._source.redactor,
            frozen=freeze(self._path, self._source, cases.hash.hexdigest(), overrides, self._scope),
            stored=self._source.stored,
            given_temporal=overrides.temporal,
            variants=self._source.variants,
            given_vars=overrides.vars,
            variables=self._source.variables,
            var_names=frozenset(self._names.vars_read | self._source.declared_vars),
            notes=tuple(self._notes),
        )

    def _find_now(self) -> datetime:
        zone, began = zone_of(self._source.document), self._overrides.began
        if began is None:
            return datetime.now(zone).replace(microsecond=0)
        # Where the job names no zone, the one that resumes it may have another.
        return began.astimezone(zone) if began.astimezone(zone).utcoffset() == began.utcoffset() else began

    def _find_period(self, now: datetime) -> Period | None:
        unit, label = self._spec.period, self._overrides.period
        if label is None:
            return Period.around(unit, now).previous if unit else None
        if unit is None:
            raise JobError("--period", f'{self._path} has no period; add one, such as "period: month"')
        try:
            return Period.parse(unit, label, now.tzinfo)
        except ValueError as error:
            raise JobError("--period", str(error)) from None

    def _chosen(self) -> set[str]:
        """The tasks that --task names, with all that they need."""
        names = self._overrides.tasks or tuple(self._upstream)
        for name in names:
            if name not in self._upstream:
                raise JobError(
                    "--task", f'{self._path} has no task "{name}"; {suggestion(name, self._upstream)}'
                )
        return set(names).union(*(self._upstream[name] for name in names))

    def _task(self, number: int, spec: TaskSpec) -> Task:
        task = compile_task(
            self._spec, number, self._upstream[spec.id], self._source.document, self._path.parent
        )
        check_names(task, self._names)
        return task

    def _outputs(self) -> Iterator[Output]:
        taken: set[Path] = set()
        for number, spec in enumerate(self._spec.outputs):
            place = partial(self._place, "outputs", number)
            path = Template(spec.path, place("path"))
            if path.uses("tasks"):
                raise JobError(path.place, 'a model cannot choose a path; build it from "vars" or "period"')
            self._names.check(path, ())
            target = real_path(resolve_path(self._path.parent, path.text(self._scope)))
            if target in taken | self._inputs or os.path.isdir(target):  # noqa: PTH112 (Path may raise)
                raise JobError(path.place, f"{target} is a folder or is in use by this job; choose another")
            taken.add(target)
            yield Output(self._output_source(spec, target, place), target, spec.partial)

    def _output_source(
        self, spec: OutputSpec, target: Path, place: Callable[..., SourceLocation]
    ) -> Template | str:
        if spec.template is not None:
            template = output_template(resolve_path(self._path.parent, spec.template), target, place)
            self._names.check(template, self._upstream)
            self._inputs |= {file.resolve() for file in template.files}
            return template
        if (task := spec.task or "") not in self._upstream:
            raise JobError(place("task"), f'there is no task "{task}"; {suggestion(task, self._upstream)}')
        if target.suffix.lower() not in (".csv", ".jsonl"):
            raise JobError(place("path"), "a task is written as a table; end the path with .csv or .jsonl")
        return task

    def _cases(self, number: int, task: Task) -> Iterator[Case]:
        each, place = task.spec.each, self._place("tasks", number, "each")
        if each is None or task.rows_from:
            yield single_case(task, self._scope)
            return
        case = None
        rows = self._rows(number, task, each)
        for case in row_cases(task, rows, self._scope, self._source.redactor, self._overrides.limit):
            yield case
        if case is None and not each.allow_empty:
            fix = "add some, or write each: {file: …, allow_empty: true}" if each.file else "add some"
            raise JobError(place, f"{each.file or 'the list'} has no rows; {fix}")

    def _rows(self, number: int, task: Task, each: EachSpec) -> Iterable[tuple[SourceLocation, object]]:
        place = partial(self._place, "tasks", number, "each")
        if each.file is None:
            return ((place(n), row) for n, row in enumerate(each.rows or ()))
        file = resolve_path(self._path.parent, each.file)
        return read_rows(
            file,
            used_columns(task),
            place(),
            self._notes.append,
            sheet=each.sheet,
            encoding=each.encoding,
            hidden_rows=each.hidden_rows,
        )


def compile_task(job: JobSpec, number: int, upstream: set[str], document: Document, folder: Path) -> Task:
    spec, written = job.tasks[number], document.value["tasks"][number]
    place = partial(document.place, "tasks", number)
    servers = tuple(dict.fromkeys(job.servers if spec.servers is None else spec.servers))
    rows_from = spec.each and spec.each.source
    system = (job.system, document.place) if spec.system is None else (spec.system, place)
    return Task(
        spec=spec,
        place=place(),
        upstream=frozenset(upstream),
        model=compile_model(
            spec.model or job.model, folder, (place if spec.model else document.place)("model")
        ),
        servers=servers,
        limits=spec.limits.over(job.limits) if spec.limits else job.limits,
        prompts=tuple(
            compile_prompt(prompt, job.servers, _item(place, written, "prompt", n))
            for n, prompt in enumerate(spec.prompt)
        ),
        attachments=tuple(
            compile_attachment(attachment, servers, job.servers, folder, place("attach", n))
            for n, attachment in enumerate(spec.attach)
        ),
        system=Template(system[0], system[1]("system", "text")),
        rows_from=Template.of_expression(rows_from, place("each", "from")) if rows_from else None,
        key=None if spec.key is None else Template(spec.key, place("key", "text")),
        when=None if spec.when is None else Condition(spec.when, place("when", "text")),
        output_schema=None if spec.output is None else OutputSchema(spec.output, place("output")),
        expect=ExpectTemplate(written["expect"], spec.expect.that, partial(place, "expect"))
        if spec.expect
        else None,
    )


def check_names(task: Task, names: NameChecker) -> None:
    if task.key and task.key.uses("tasks"):
        raise JobError(task.key.place, 'a key names a row, so build it from "row"')
    for template in task.templates():
        also = ["row"] if task.spec.each and template is not task.rows_from else []
        if task.expect and template in task.expect.conditions:
            also += [*EXPECT_NAMES, *(["output"] if task.output_schema else [])]
        names.check(template, task.upstream, also)


def _item(
    place: Callable[..., SourceLocation], written: dict[str, Any], key: str, number: int
) -> Callable[..., SourceLocation]:
    """The place of an item in a list, which may have been written as that item alone."""
    return partial(place, key, number) if isinstance(written[key], list) else partial(place, key)


def _check_price(task: Task, budget: BudgetSpec) -> None:
    """Refuse a limit on cost that could not be kept."""
    if (task.limits.cost or budget.cost or budget.monthly_cost) and not has_price(task.model):
        fix = "give the model, and any fallback, a price: {input: …, output: …} in dollars a million tokens"
        raise JobError(
            task.place, f'cost is limited here, and no price is known for "{task.model.name}"; {fix}'
        )
