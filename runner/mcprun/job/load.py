"""From a job file to a `Job`. Whatever can be found wrong without a model or a server is found here."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from mcprun.errors import JobError, SourceLocation, suggestion
from mcprun.job.calls import CallTemplate
from mcprun.job.cases import CaseBuffer, LocatedRow, check_rendering, row_cases, used_columns
from mcprun.job.composition import read_job
from mcprun.job.frozen import freeze, restore
from mcprun.job.listings import ToolSetTemplate, read_listing
from mcprun.job.literal_text import check_literal_text
from mcprun.job.names import EXPECT_NAMES, NameChecker, task_dependencies, with_implied_needs
from mcprun.job.output_schema import OutputSchema
from mcprun.job.outputs import OutputCompiler, Table, is_log
from mcprun.job.periods import Period
from mcprun.job.plan import Case, FrozenJob, Job, Overrides, Server, Task
from mcprun.job.prices import has_price
from mcprun.job.prompts import compile_attachment, compile_prompt
from mcprun.job.sandbox import check_sandbox, check_sandbox_use
from mcprun.job.schedule import parse_schedule, zone_of
from mcprun.job.source import JobSource
from mcprun.job.spec.expect import ExpectTemplate
from mcprun.job.spec.fields import UNRENDERED, validate
from mcprun.job.spec.job import JobSpec, TaskSpec
from mcprun.job.spec.model import KeyCommand, ModelSpec
from mcprun.job.spec.server import CASE_DIR, SCRIPT_SUFFIXES, local_path
from mcprun.parsing.documents import Document
from mcprun.parsing.files import follow_link, path_text, real_path, resolve_path
from mcprun.rows.decimals import mark_decimals
from mcprun.rows.files import read_rows
from mcprun.templating.template import Condition, ResultCondition, Template

_ADD_PRICE = "give the model, and any fallback, a price: {input: …, output: …} in dollars a million tokens"


def load_job(path: Path, overrides: Overrides | None = None) -> Job:
    path = follow_link(path)
    return load_document(read_job(path), path, overrides or Overrides())


def load_frozen(frozen: FrozenJob, given: Overrides, *, with_rows: bool = False) -> Job:
    """The job of a run that is resumed. Its cases are in the store, so it has none without `with_rows`."""
    document, overrides, notes = restore(frozen, given)
    job = load_document(document, Path(frozen.job), overrides, with_rows=with_rows)
    return replace(job, frozen=replace(frozen, site=job.frozen.site), notes=(*job.notes, *notes))


def load_document(document: Document, path: Path, overrides: Overrides, *, with_rows: bool = False) -> Job:
    source = JobSource(document, path, overrides)
    with_rows = with_rows or not (overrides.began or overrides.serving)
    try:
        return _JobLoader(path, source, overrides).job(with_rows=with_rows)
    except JobError as error:
        raise JobError(error.where, source.redactor.text(error.problem)) from None


def check_var_names(names: Iterable[str], jobs: Iterable[Job]) -> None:
    """Refuse a --var that no job has, since a misspelt one would leave the job on its default."""
    known = {name for job in jobs for name in job.var_names}
    for name in sorted(set(names) - known):
        raise JobError("--var", f'no job has a variable "{name}"; {suggestion(name, known)}')


class _JobLoader:
    def __init__(self, path: Path, source: JobSource, overrides: Overrides) -> None:
        self._path, self._source, self._overrides = path, source, overrides
        self._folder, self._place = path.parent, source.document.place
        if not overrides.began:  # a run that is resumed cannot change its job
            source.notes += check_literal_text(source.document, source.prompt_files.included)
        spec = validate(JobSpec, source.document.value, self._place, UNRENDERED)
        self._spec = with_implied_needs(spec, self._place)
        if self._spec.schedule:
            parse_schedule(source.document)
        self._upstream = task_dependencies(self._spec, self._place)
        named = [attachment.file for task in self._spec.tasks for attachment in task.attach]
        named += [output.template for output in self._spec.outputs]
        named += [server.listing for server in self._spec.servers.values()]
        files = {place.file for place in source.document.places.values()}
        files |= {resolve_path(path.parent, name) for name in named if name}
        self._inputs = set(map(real_path, files))
        now = self._find_now()
        self._period = self._find_period(overrides.tick.astimezone(now.tzinfo) if overrides.tick else now)
        self._scope = {"vars": source.redactor.data(self._spec.vars), "now": now}
        secret_vars = {
            name: one for name, one in self._spec.vars.items() if self._scope["vars"].get(name) != one
        }
        self._secret_vars, self._condition = secret_vars, partial(Condition, secret_vars=secret_vars)
        self._scope |= {"period": self._period} if self._period else {}
        self._names = NameChecker(self._spec, self._scope, any_vars=overrides.serving)
        self._row_file = {} if overrides.serving else dict(self._row_files())
        self._inputs |= set(map(real_path, self._row_file.values()))

    def job(self, *, with_rows: bool) -> Job:
        spec, overrides = self._spec, self._overrides
        every_task = [self._task(number, task) for number, task in enumerate(spec.tasks)]
        servers = {name: self._server(name) for name in spec.servers}
        for number, task in enumerate(every_task):
            check_sandbox_use(task, servers, partial(self._place, "tasks", number))
        compiler = OutputCompiler(spec, self._folder, self._scope, self._names, self._inputs)
        outputs = () if overrides.serving else tuple(compiler.outputs(self._place))
        for notice in self._source.notify:
            for template in notice.templates():
                self._names.check(template, self._upstream, also=["run"])
        chosen = self._chosen()
        tasks = {task.id: task for task in every_task if task.id in chosen}
        for task in tasks.values():
            is_cost_limited = task.limits.cost or spec.budget.cost or spec.budget.monthly_cost
            if is_cost_limited and task.model and not has_price(task.model):
                problem = f'cost is limited here, and no price is known for "{task.model.name}"'
                raise JobError(task.place, f"{problem}; {_ADD_PRICE}")
            if task.model and task.model.batch:
                self._check_batch(task, servers)
        cases = CaseBuffer()
        for number, task in enumerate(every_task):
            if task.id in chosen and with_rows:
                cases.extend(self._cases(number, task))
        narrowed = bool(overrides.tasks or overrides.limit)
        if narrowed:
            if not all(map(is_log, outputs)):
                self._source.notes.append(
                    "outputs are not written under --task or --limit, unless they append"
                )
            outputs = tuple(
                one for one in outputs if isinstance(one, Table) and one.append and one.task in chosen
            )
        return Job(
            path=self._path.resolve(),
            id=spec.id,
            name=self._source.redactor.own.text(spec.name or path_text(Path(self._path.stem))),
            concurrency=overrides.concurrency or spec.concurrency,
            budget=spec.budget,
            notify=self._source.notify,
            ping=None if narrowed else self._source.ping,  # a part of the job says nothing of the whole
            servers={name: servers[name] for task in tasks.values() for name in task.servers + task.sources},
            tasks=tasks,
            cases=cases,
            overrides=overrides,
            narrowed=narrowed,
            inputs=frozenset(self._inputs),
            outputs=outputs,
            period=self._period,
            scope=self._scope,
            redactor=self._source.redactor,
            frozen=freeze(self._path, self._source, cases.hash.hexdigest(), overrides, self._scope),
            stored=self._source.stored,
            variants=tuple(self._source.variants),
            variables=self._source.variables.looked_up,
            environment_vars=frozenset(self._source.environment_vars),
            var_names=frozenset(self._names.vars_read | self._source.declared_vars),
            notes=tuple(self._source.notes),
        )

    def _find_now(self) -> datetime:
        zone, began = zone_of(self._source.document), self._overrides.began or self._overrides.now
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

    def _check_batch(self, task: Task, servers: dict[str, Server]) -> None:
        if self._overrides.temporal:
            problem = '"batch" does not work on Temporal, whose workers would only wait'
            raise JobError(task.place, f"{problem}; remove it from the model, or run without --temporal")
        for name in task.servers if task.spec.tools != [] else ():
            if servers[name].spec.instances == "per_case":
                problem = f'a case cannot keep its own instance of "{name}" while it waits for a batch'
                fix = 'remove "batch", share the server, or make the calls with "call" and set "tools: []"'
                raise JobError(task.place, f"{problem}; {fix}")

    def _chosen(self) -> set[str]:
        """The tasks that --task names, with all that they need."""
        names = self._overrides.tasks or tuple(self._upstream)
        for name in names:
            if name not in self._upstream:
                fix = suggestion(name, self._upstream)
                raise JobError("--task", f'{self._path} has no task "{name}"; {fix}')
        return set(names).union(*(self._upstream[name] for name in names))

    def _task(self, number: int, spec: TaskSpec) -> Task:
        job, written = self._spec, self._source.document.value["tasks"][number]
        place = partial(self._place, "tasks", number)
        servers = tuple(dict.fromkeys(job.servers if spec.servers is None else spec.servers))
        prompt_template = self._source.prompt_files.template
        rows_from = spec.each and spec.each.source
        system, system_place = (job.system, self._place) if spec.system is None else (spec.system, place)
        model, model_place = (job.model, self._place) if spec.model is None else (spec.model, place)
        prompt_places = [partial(place, "prompt", n) for n in range(len(spec.prompt))]
        if not isinstance(
            written.get("prompt"), list
        ):  # a prompt that stands alone has no number in the file
            prompt_places = [partial(place, "prompt")]
        is_list = isinstance(written.get("call"), list)
        call_places = [partial(place, "call", *([n] if is_list else [])) for n in range(len(spec.call))]
        task = Task(
            spec=spec,
            place=place(),
            upstream=frozenset(self._upstream[spec.id]),
            model=self._model(model, model_place("model")) if model and spec.prompt else None,
            servers=servers,
            limits=spec.limits.over(job.limits) if spec.limits else job.limits,
            calls=tuple(map(CallTemplate, spec.call, call_places)),
            prompts=tuple(
                map(partial(compile_prompt, job.servers, prompt_template), spec.prompt, prompt_places)
            ),
            attachments=tuple(
                compile_attachment(attachment, servers, job.servers, self._folder, place("attach", n))
                for n, attachment in enumerate(spec.attach)
            ),
            system=prompt_template(system if spec.prompt else "", system_place("system", "text")),
            rows_from=Template.of_expression(rows_from, place("each", "from")) if rows_from else None,
            key=None if spec.key is None else Template(spec.key, place("key", "text")),
            when=None if spec.when is None else self._condition(spec.when, place("when", "text")),
            output_schema=None if spec.output is None else OutputSchema(spec.output, place("output")),
            expect=ExpectTemplate(written["expect"], spec.expect, place) if spec.expect else None,
            row_tools=ToolSetTemplate.of(spec.tools or (), place("tools"), may_define=spec.choice_only),
        )
        if not (self._overrides.began or self._overrides.serving):  # a run that has begun keeps its job
            task.check_once(place("once"), has_period=bool(job.period))
        if task.key and task.key.uses("tasks"):
            raise JobError(task.key.place, 'a key names a row, so build it from "row"')
        self._check_calls(task, place("call"))
        self._check_choice_only(task, place("needs"))
        later_calls = [template for call in task.calls[1:] for template in call.templates]
        for template in task.templates():
            also = ["row"] if spec.each and template is not task.rows_from else []
            if task.expect and template in task.expect.conditions:
                also += [*EXPECT_NAMES, *(["output"] if task.output_schema else [])]
            self._names.check(template, task.upstream, [*also, "calls"] if template in later_calls else also)
        return task

    def _check_calls(self, task: Task, place: SourceLocation) -> None:
        if len(task.calls) > task.limits.tool_calls:
            problem = f"it has {len(task.calls)} calls, and limits.tool_calls is {task.limits.tool_calls}"
            raise JobError(place, f"{problem}; raise that")
        for template in task.call_templates():
            for name in (name for name in self._secret_vars if ("vars", name) in template.mentions):
                problem = f"vars.{name} is a secret, and a call's arguments are stored"
                raise JobError(template.place, f'{problem}; give it to the server in its "env" or "headers"')

    def _check_choice_only(self, task: Task, needs: SourceLocation) -> None:
        for other in self._spec.tasks:
            if other.choice_only and other.id in task.spec.needs:
                problem = f'"{other.id}" is choice_only, so its work is never done'
                raise JobError(needs, f'{problem}; remove that key, or the need for "{other.id}"')
        is_sending = task.prompts and not task.spec.choice_only and task.spec.tools != []
        for name in (*(task.servers if is_sending else ()), *task.sources):
            if self._spec.servers[name].listing:
                problem = f'server "{name}" is only a listing, so this task can send it nothing'
                raise JobError(task.place, f'{problem}; set "choice_only: true", or give it a "command"')
        for condition in task.expect.conditions if task.expect and task.spec.choice_only else ():
            if condition.uses("answer"):
                raise JobError(condition.place, 'a choice_only task stops before its answer; check "calls"')

    def _model(self, spec: ModelSpec, place: SourceLocation) -> ModelSpec:
        if spec.fallback:
            spec = spec.model_copy(update={"fallback": self._model(spec.fallback, place)})
        if isinstance(key := spec.api_key, KeyCommand):
            cwd = real_path(local_path(self._folder, key.cwd))
            spec = spec.model_copy(update={"api_key": key.model_copy(update={"cwd": str(cwd)})})
        if spec.gguf is None:
            return spec
        file = resolve_path(self._folder, spec.gguf)
        if not os.path.isfile(file):  # noqa: PTH113 (Path raises where a name is too long)
            raise JobError(place, f"there is no file {file}; give the path of a GGUF model")
        return spec.model_copy(update={"name": f"local:{file.resolve()}"})

    def _server(self, name: str) -> Server:
        spec, place = self._spec.servers[name], partial(self._place, "servers", name)
        sandbox = real_path(local_path(self._folder, spec.sandbox)) if spec.sandbox else None
        if sandbox:
            check_sandbox(sandbox, partial(place, "sandbox"))
        cwd = real_path(local_path(self._folder, spec.cwd.replace(CASE_DIR, str(sandbox or CASE_DIR))))
        if not os.path.isdir(cwd):  # noqa: PTH112 (Path raises where a name is too long)
            raise JobError(place("cwd"), f"there is no folder {cwd}; paths are relative to the job file")
        rules = spec.writes if isinstance(spec.writes, dict) else {}
        conditions = {
            glob: self._condition(rule, place("writes", glob, "text")) for glob, rule in rules.items()
        }
        for condition in conditions.values():
            self._names.check(condition, (), ["args", "row", "calls"])
        read_conditions = {
            glob: Condition(rule, place("read_only", glob, "text"))
            for glob, rule in spec.read_only.items()
            if rule != "true"
        }
        for condition in read_conditions.values():
            if condition.uses("row") or condition.uses("calls"):
                raise JobError(condition.place, 'whether a call reads follows from "args"; use only those')
            self._names.check(condition, (), ["args"])
        if spec.script:
            script = local_path(self._folder, spec.script).absolute()
            if script.suffix.lower() not in SCRIPT_SUFFIXES:
                fix = 'start anything else with "command" and "args"'
                raise JobError(place("script"), f"a script is a .py or .js file; {fix}")
            if not os.path.isfile(script):  # noqa: PTH113 (Path raises where a name is too long)
                fix = f"check the path, which starts from {self._folder.absolute()}"
                raise JobError(place("script"), f"there is no file {script}; {fix}")
            spec = spec.model_copy(update={"script": str(script)})
        error_if = (
            None if spec.error_if is None else ResultCondition(spec.error_if, place("error_if", "text"))
        )
        listing = None
        if spec.listing:
            listing = read_listing(local_path(self._folder, spec.listing), name, place("listing"))
        return Server(name, spec, cwd, conditions, error_if, read_conditions, sandbox, listing)

    def _row_files(self) -> Iterator[tuple[str, Path]]:
        """Each task's file of rows, whose name is a template."""
        for number, task in enumerate(self._spec.tasks):
            if task.each and task.each.file is not None:
                name = Template(task.each.file, self._place("tasks", number, "each", "file"))
                if name.uses("tasks"):
                    raise JobError(name.place, "to take rows from a task, write each: {from: tasks.…}")
                self._names.check(name, ())
                yield task.id, resolve_path(self._folder, name.text(self._scope))

    def _cases(self, number: int, task: Task) -> Iterator[Case]:
        each, place = task.spec.each, partial(self._place, "tasks", number, "each")
        if each is None:
            check_rendering(task, self._scope)
        if each is None or task.rows_from:
            yield Case(task.id)
            return
        rows: Iterable[LocatedRow] = ((place(n), row) for n, row in enumerate(mark_decimals(each.rows or [])))
        if each.file is not None:
            file = self._row_file[task.id]
            options = each.model_dump(include={"sheet", "encoding", "hidden_rows"})
            rows = read_rows(file, used_columns(task), place(), self._source.notes.append, **options)
        case = None
        for case in row_cases(task, rows, self._scope, self._source.redactor, self._overrides.limit):
            yield case
        if case is None and not each.allow_empty:
            fix = "add some, or write each: {file: …, allow_empty: true}" if each.file else "add some"
            raise JobError(place(), f"{file.name if each.file else 'the list'} has no rows; {fix}")
