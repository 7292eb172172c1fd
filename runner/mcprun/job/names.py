"""Checking, before anything runs, that each name in a job refers to something."""

import graphlib
from collections.abc import Callable, Collection, Mapping

from mcprun.errors import JobError, SourceLocation, suggestion
from mcprun.job import periods
from mcprun.job.spec.job import JobSpec
from mcprun.templating.template import DottedName, Scope, Template

CASE_ATTRIBUTES = ("answer", "output", "calls", "files", "status")
ROW_CASE_ATTRIBUTES = (*CASE_ATTRIBUTES, "row", "key")
EXPECT_NAMES = ("answer", "calls", "tool_calls", "model_calls")  # what `expect.that` sees besides

_MISSING = {
    "row": 'this task has no rows; add "each"',
    "period": 'the job has no period; add one, such as "period: month"',
}


def task_dependencies(spec: JobSpec, place: Callable[..., SourceLocation]) -> dict[str, set[str]]:
    """For each task, all that it needs, directly or through others."""
    numbers: dict[str, int] = {}
    for number, task in enumerate(spec.tasks):
        if numbers.setdefault(task.id, number) != number:
            raise JobError(place("tasks", number, "id"), f'two tasks have the id "{task.id}"; rename one')
    for number, task in enumerate(spec.tasks):
        for key, names, known in ("needs", task.needs, numbers), ("servers", task.servers, spec.servers):
            for n, name in enumerate(names or ()):
                if name not in known:
                    what = "task" if key == "needs" else "server"
                    problem = f'there is no {what} "{name}"; {suggestion(name, known)}'
                    raise JobError(place("tasks", number, key, n), problem)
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
    """What a job's templates can see. A row's columns are checked as the rows are read."""

    def __init__(self, spec: JobSpec, scope: Scope, *, any_vars: bool = False) -> None:
        self._scope, self._any_vars = scope, any_vars
        self._shapeless = {task.id for task in spec.tasks if task.output is None}
        self.vars_read: set[str] = set()
        self._attributes: Mapping[str, Collection[str]] = {
            task.id: ("cases",) if task.each else CASE_ATTRIBUTES for task in spec.tasks
        }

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
            case ("tasks", task, *_) if task not in self._attributes:
                for other in self._attributes:
                    if other.startswith(f"{task}-"):  # Jinja reads the "-" as a minus
                        return f'write tasks["{other}"]'
                return suggestion(task, self._attributes)
            case ("tasks", task, *_) if task not in tasks:
                return f'add "{task}" to this task\'s "needs"'
            case ("tasks", task, attribute, *_) if attribute not in self._attributes[task]:
                return suggestion(attribute, self._attributes[task])
            case ("tasks", _, "cases", attribute, *_) if attribute not in ROW_CASE_ATTRIBUTES:
                return suggestion(attribute, ROW_CASE_ATTRIBUTES)
            case ("tasks", task, "output", *_) | ("tasks", task, "cases", "output", *_) if (
                task in self._shapeless
            ):
                return f'give "{task}" an "output" schema, or use its answer'
        return None
