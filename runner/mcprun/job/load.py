"""From a job file to a `Job`. Whatever can be found wrong without a model or a server is found here."""

import os
import zoneinfo
from collections.abc import Iterable, Iterator
from datetime import datetime, tzinfo
from functools import partial
from pathlib import Path

import tzlocal

from mcprun.job.cases import Spool, columns_of, only_case, row_cases
from mcprun.job.errors import JobError, Place, suggestion
from mcprun.job.expectations import ExpectTemplate
from mcprun.job.fields import UNRENDERED
from mcprun.job.models import compile_model
from mcprun.job.names import ABOUT_THE_CASE, Names, upstream_of
from mcprun.job.outputs import output_template
from mcprun.job.paths import readable, within
from mcprun.job.periods import Period
from mcprun.job.plan import Case, Job, Output, Task
from mcprun.job.rows import read_rows
from mcprun.job.servers import compile_server
from mcprun.job.source import Overrides, Source, read_source
from mcprun.job.spec import Each, JobSpec, TaskSpec
from mcprun.job.templates import Condition, Template
from mcprun.job.validation import validate


def load_job(path: Path, overrides: Overrides | None = None) -> Job:
    overrides = overrides or Overrides()
    source = read_source(path, overrides)
    try:
        return _Loader(path, source, overrides).job()
    except JobError as error:
        raise JobError(error.where, source.redactor.text(error.problem)) from None


class _Loader:
    def __init__(self, path: Path, source: Source, overrides: Overrides) -> None:
        self._path, self._source, self._overrides = path, source, overrides
        self._place = source.document.place
        self._spec = validate(JobSpec, source.document.value, self._place, UNRENDERED)
        self._upstream = upstream_of(self._spec, self._place)
        self._notices = list(source.notices)
        row_files = [task.each.file for task in self._spec.tasks if task.each and task.each.file]
        files = {place.file for place in source.document.places.values()}
        files |= {
            within(path.parent, file) for file in (*row_files, *(o.template for o in self._spec.outputs))
        }
        self._inputs = {file.resolve() for file in files}
        now = datetime.now(self._zone()).replace(microsecond=0)
        self._period = self._find_period(now)
        self._scope = {"vars": source.redactor.data(self._spec.vars), "now": now}
        self._scope |= {"period": self._period} if self._period else {}
        self._names = Names(self._spec, self._scope)

    def job(self) -> Job:
        spec, overrides = self._spec, self._overrides
        every_task = [self._task(number, task) for number, task in enumerate(spec.tasks)]
        servers = {
            name: compile_server(
                name, server, self._path.parent, partial(self._place, "servers", name), self._names
            )
            for name, server in spec.servers.items()
        }
        outputs = tuple(self._outputs())
        chosen = self._chosen()
        tasks = {task.id: task for task in every_task if task.id in chosen}
        cases = Spool()
        for number, task in enumerate(every_task):
            if task.id in chosen:
                cases.extend(self._cases(number, task))
        if outputs and (overrides.tasks or overrides.limit):
            self._notices.append("outputs are not written under --task or --limit")
            outputs = ()
        return Job(
            path=self._path.resolve(),
            name=self._source.redactor.text(spec.name or readable(Path(self._path.stem))),
            concurrency=overrides.concurrency or spec.concurrency,
            servers={name: servers[name] for task in tasks.values() for name in task.servers},
            tasks=tasks,
            cases=cases,
            inputs=frozenset(self._inputs),
            outputs=outputs,
            period=self._period,
            scope=self._scope,
            redactor=self._source.redactor,
            stored=self._source.stored,
            var_names=frozenset(self._names.vars_read | self._source.declared_vars),
            notices=tuple(self._notices),
        )

    def _zone(self) -> tzinfo:
        name = self._spec.timezone
        try:
            return zoneinfo.ZoneInfo(name) if name else tzlocal.get_localzone()
        except (KeyError, ValueError, OSError):
            wrong = name or os.environ.get("TZ", "")
            # No nearest name is offered: the one nearest to UTC+8 is UTC.
            problem = f'"{wrong}" is not a time zone; set "timezone" to a name such as Asia/Shanghai'
            raise JobError(self._place("timezone"), problem) from None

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
        job, place = self._spec, partial(self._place, "tasks", number)
        written = self._source.document.value["tasks"][number]
        own_system = spec.system is not None
        task = Task(
            spec=spec,
            upstream=frozenset(self._upstream[spec.id]),
            model=compile_model(
                spec.model or job.model,
                self._path.parent,
                place("model") if spec.model else self._place("model"),
            ),
            servers=tuple(dict.fromkeys(job.servers if spec.servers is None else spec.servers)),
            limits=spec.limits.over(job.limits) if spec.limits else job.limits,
            prompt=Template(spec.prompt, place("prompt", "text")),
            system=Template(
                spec.system or "" if own_system else job.system,
                (place if own_system else self._place)("system", "text"),
            ),
            key=None if spec.key is None else Template(spec.key, place("key", "text")),
            when=None if spec.when is None else Condition(spec.when, place("when", "text")),
            expect=ExpectTemplate(written["expect"], spec.expect.that, partial(place, "expect"))
            if spec.expect
            else None,
        )
        if task.key and task.key.uses("tasks"):
            raise JobError(place("key"), 'keys are made before any task runs; build this one from "row"')
        for template in task.templates():
            also = ["row"] if spec.each else []
            also += ABOUT_THE_CASE if task.expect and template in task.expect.conditions else ()
            self._names.check(template, task.upstream, also)
        return task

    def _outputs(self) -> Iterator[Output]:
        taken: set[Path] = set()
        for number, spec in enumerate(self._spec.outputs):
            place = partial(self._place, "outputs", number)
            path = Template(spec.path, place("path"))
            if path.uses("tasks"):
                raise JobError(path.place, 'a model cannot choose a path; build it from "vars" or "period"')
            self._names.check(path, ())
            target = within(self._path.parent, path.text(self._scope)).resolve()
            if target in taken | self._inputs or target.is_dir():
                raise JobError(path.place, f"{target} is a folder or is in use by this job; choose another")
            taken.add(target)
            template = output_template(within(self._path.parent, spec.template), target, place)
            self._names.check(template, self._upstream)
            self._inputs |= {file.resolve() for file in template.files}
            yield Output(template, target, spec.partial)

    def _cases(self, number: int, task: Task) -> Iterator[Case]:
        each, place = task.spec.each, self._place("tasks", number, "each")
        if each is None:
            yield only_case(task, self._scope)
            return
        case = None
        rows = self._rows(number, task, each)
        for case in row_cases(task, rows, self._scope, self._source.redactor, self._overrides.limit):
            yield case
        if case is None and not each.allow_empty:
            fix = "add some, or write each: {file: …, allow_empty: true}" if each.file else "add some"
            raise JobError(place, f"{each.file or 'the list'} has no rows; {fix}")

    def _rows(self, number: int, task: Task, each: Each) -> Iterable[tuple[Place, object]]:
        place = partial(self._place, "tasks", number, "each")
        if each.file is None:
            return ((place(n), row) for n, row in enumerate(each.rows or ()))
        file = within(self._path.parent, each.file)
        return read_rows(file, each.encoding, columns_of(task), place(), self._notices.append)
