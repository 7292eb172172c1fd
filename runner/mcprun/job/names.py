"""Checking, before anything runs, that each name in a job refers to something."""

import graphlib
from collections.abc import Collection

from mcprun.errors import JobError, Locator, SourceLocation, suggestion
from mcprun.job import periods
from mcprun.job.spec.job import JobSpec
from mcprun.templating.template import DottedName, Scope, Template

CASE_ATTRIBUTES = ("answer", "output", "data", "calls", "files", "status")
ROW_CASE_ATTRIBUTES = (*CASE_ATTRIBUTES, "row", "key")
ON_DEMAND_ATTRIBUTES = ("answer", "data", "calls", "files")  # these can be large, so are read when asked for
EXPECT_NAMES = ("answer", "calls", "tool_calls", "model_calls")  # what `expect.that` sees besides

_MISSING = {
    "calls": "only a later call's arguments see the calls before it",
    "row": 'this task has no rows; add "each"',
    "period": 'the job has no period; add one, such as "period: month"',
}


def require_known(kind: str, name: str, known: Collection[str], place: SourceLocation) -> None:
    if name not in known:
        raise JobError(place, f'there is no {kind} "{name}"; {suggestion(name, known)}')


def with_implied_needs(spec: JobSpec, place: Locator) -> JobSpec:
    """The job, in which each task also needs those that it takes its rows from."""
    tasks, ids = list(spec.tasks), {task.id for task in spec.tasks}
    for number, task in enumerate(spec.tasks):
        if task.each and task.each.source:
            rows = Template.of_expression(task.each.source, place("tasks", number, "each", "from"))
            read = {name[1] for name in rows.mentions if name[0] == "tasks" and name[1:]}
            implied = (read & ids) - _listed_needs(spec, task.needs)
            tasks[number] = task.model_copy(update={"needs": [*task.needs, *sorted(implied)]})
    return spec.model_copy(update={"tasks": tasks})


def _listed_needs(spec: JobSpec, needs: Collection[str]) -> set[str]:
    """These tasks and all that they list. One that is needed only through a `partial` task must stay so."""
    listed, found, left = {task.id: task.needs for task in spec.tasks}, set[str](), set(needs)
    while left:
        found |= left
        left = {need for name in left for need in listed.get(name, ())} - found
    return found


def task_dependencies(spec: JobSpec, place: Locator) -> dict[str, set[str]]:
    """For each task, all that it needs, directly or through others."""
    numbers: dict[str, int] = {}
    for number, task in enumerate(spec.tasks):
        if numbers.setdefault(task.id, number) != number:
            raise JobError(place("tasks", number, "id"), f'two tasks have the id "{task.id}"; rename one')
    for number, task in enumerate(spec.tasks):
        for n, name in enumerate(task.needs):
            require_known("task", name, numbers, place("tasks", number, "needs", n))
        for n, name in enumerate(task.servers or ()):
            require_known("server", name, spec.servers, place("tasks", number, "servers", n))
    needs = {task.id: task.needs for task in spec.tasks}
    try:
        order = list(graphlib.TopologicalSorter(needs).static_order())
    except graphlib.CycleError as error:
        cycle = error.args[1][::-1]
        problem = f'"needs" forms a cycle: {" → ".join(cycle)}; remove one of these needs'
        raise JobError(place("tasks", numbers[cycle[0]], "needs"), problem) from None
    upstream: dict[str, set[str]] = {}
    for name in order:
        upstream[name] = set(needs[name]).union(*(upstream[need] for need in needs[name]))
    return upstream


class NameChecker:
    """Checks the names that a job's templates use. A row's columns are checked as the rows are read."""

    def __init__(self, spec: JobSpec, scope: Scope, *, any_vars: bool = False) -> None:
        self._scope, self._any_vars = scope, any_vars
        self._tasks = {task.id: task for task in spec.tasks}
        self.vars_read: set[str] = set()

    def check(self, template: Template, tasks: Collection[str], also: Collection[str] = ()) -> None:
        self.vars_read |= {name[1] for name in template.mentions if name[0] == "vars" and name[1:]}
        for name, place in reversed(template.requires.items()):
            if problem := self._problem(name, tasks, {*self._scope, "tasks", *also}):
                raise JobError(place, f'"{".".join(name[:4])}" is undefined; {problem}')

    def _problem(self, name: DottedName, tasks: Collection[str], roots: Collection[str]) -> str | None:
        match name:
            case (root, *_) if root not in roots:
                if root in self._scope["vars"]:
                    return f'did you mean "vars.{root}"?'
                return _MISSING.get(root) or suggestion(root, sorted(roots))
            case ("vars", var, *_) if var not in self._scope["vars"] and not self._any_vars:
                fix = f'set it under "vars" or with --var {var}=…'
                return f"{fix}; {suggestion(var, self._scope['vars'])}" if self._scope["vars"] else fix
            case ("period", attribute, *_) if attribute not in periods.ATTRIBUTES:
                return suggestion(attribute, periods.ATTRIBUTES)
            case ("now", attribute, *_) if not hasattr(self._scope["now"], attribute):
                return suggestion(attribute, ("year", "month", "day", "hour", "minute"))
            case ("tasks", task, *_) if task not in self._tasks:
                for other in self._tasks:
                    if other.startswith(f"{task}-"):  # Jinja reads the "-" as a minus
                        return f'write tasks["{other}"]'
                return suggestion(task, self._tasks)
            case ("tasks", task, *_) if task not in tasks:
                return f'add "{task}" to this task\'s "needs"'
            case ("tasks", task, attribute, *rest):
                known: Collection[str] = ("cases", "case") if self._tasks[task].each else CASE_ATTRIBUTES
                if attribute == "case" and attribute in known and "row" not in roots:
                    return 'there is no row here whose case that would be; use "cases"'
                if attribute in ("cases", "case") and attribute in known and rest:
                    attribute, known = rest[0], ROW_CASE_ATTRIBUTES
                if attribute not in known:
                    return suggestion(attribute, known)
                if attribute == "data" and not self._tasks[task].call:
                    return f'"{task}" has no "call"; use its answer, or its calls'
                if attribute == "output" and self._tasks[task].output is None:
                    return f'give "{task}" an "output" schema, or use its answer'
        return None
