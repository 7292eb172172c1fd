"""The results of earlier tasks, as templates see them in `tasks`."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from mcprun.agent.state import CaseState
from mcprun.checks.calls import calls_for_templates, read_data
from mcprun.errors import NotFound
from mcprun.job.cases import EMPTY_LIST_REASON, used_columns
from mcprun.job.matching import has_key
from mcprun.job.names import CASE_ATTRIBUTES, ON_DEMAND_ATTRIBUTES
from mcprun.job.plan import Case, Task
from mcprun.parsing.values import from_json
from mcprun.store.reader import Reader
from mcprun.store.recorder import MAX_RESULT_AS_ANSWER
from mcprun.store.records import StoredCase, Trial
from mcprun.templating.lookups import SharedList, shared
from mcprun.templating.missing import MissingResult
from mcprun.templating.template import Template

Rewrite = Callable[[StoredCase, str, Any], Any]  # is given a case, a result's name, and what its model wrote


def task_results(
    reader: Reader,
    run: str,
    tasks: Mapping[str, Task],
    partial: bool = False,
    trial: Trial | None = None,
    rewrite: Rewrite | None = None,
) -> dict[str, Any]:
    """The results of these tasks. With `partial`, only the cases that ended `ok`, now or under `once`."""
    found: dict[str, Any] = {}
    for name, task in tasks.items():
        cases = []
        for case in reader.cases(run, trial=trial, task=name):
            if _has_results(case, task):
                cases.append(_CaseView(case, task, state_loader(reader, run, case), rewrite))
            elif case.key is None and case.reason != EMPTY_LIST_REASON and not partial:
                found[name] = {"cases": _missing(case, "cases")}  # its rows never became known
        listed = SharedList(case for case in cases if case.usable or not partial)
        found.setdefault(name, {"cases": listed} if task.spec.each else cases[0])
    return found


def own_case(
    reader: Reader, run: str, task: Task, case: Case, keyed: bool, rewrite: Rewrite | None = None
) -> Any:
    """The case of `task` for the same row as this one. `keyed` says that this one's task has a `key`."""
    with suppress(NotFound):
        stored = reader.case(run, replace(case, task=task.id).id)
        has_keys = has_key(case, keyed) and has_key(stored.case, bool(task.key))
        # Two rows that merely have the same number are not the same.
        if (has_keys or stored.row == case.row_json) and _has_results(stored, task):
            return _CaseView(stored, task, state_loader(reader, run, stored), rewrite)
    fix = 'give both tasks the same rows and "key", or add | default(…)'
    return MissingResult(f'"{task.id}" has no case for the row of {case.id}; {fix}')


def case_as_row(value: object, task: Task) -> object:
    """A row of `task`. Where it is another task's case, it gets the large results that `task` reads.

    For `once`, it also gets that case's key as its `id`, if that is more than a row's number.
    """
    if not isinstance(value, _CaseView):
        return value
    results = {name: value[name] for name in CASE_ATTRIBUTES if name in used_columns(task)}
    row = {**value, **{name: one for name, one in results.items() if not isinstance(one, MissingResult)}}
    needs_id = task.spec.once and not task.key and value.has_stable_key
    return {"id": value["key"], **row} if needs_id else row


def case_scope(
    case: StoredCase, task: Task, state: Callable[[], CaseState], templates: Iterable[Template]
) -> dict[str, Any]:
    """The names by which these templates of an output see one case."""
    view, read = _CaseView(case, task, state, None), {name[0] for one in templates for name in one.mentions}
    on_demand = {name: view[name] for name in read.intersection(CASE_ATTRIBUTES)}
    return {**view, **on_demand, "case": case.id, "reason": case.reason}


def state_loader(reader: Reader, run: str, case: StoredCase) -> Callable[[], CaseState]:
    return lambda: CaseState.of(reader.events(run, case.id))


def _has_results(case: StoredCase, task: Task) -> bool:
    """Whether templates see a case: not a placeholder, nor a `once` key that was declared done."""
    declared = case.status == "skipped" and case.answer == ""
    return (case.key is not None or not task.spec.each) and not declared


def _missing(case: StoredCase, name: str) -> MissingResult:
    why = '"once" carries over only its answer and output' if case.usable else f"its status is {case.status}"
    if case.key is None:
        test = f'test for it first with "if" or "when", as in tasks["{case.task}"].{name} is defined'
    else:
        test = f'leave such cases out with | selectattr("{name}", "defined")'
    return MissingResult(f'"{case.id}" has no {name}, since {why}; add | default(…), or {test}')


class _CaseView(dict[str, Any]):
    """One case for templates. Only an `ok` one has results, and what may be large is read on demand."""

    def __init__(
        self, stored: StoredCase, task: Task, state: Callable[[], CaseState], rewrite: Rewrite | None
    ) -> None:
        self._stored, self._task, self._state = stored, task, state
        self._rewrite = rewrite
        self.usable = stored.usable
        self._read: dict[str, Any] = {}
        if stored.key:  # another task's model may have written the row
            self.update(key=stored.key, row=self._rewritten("row", stored.case.row))
        self["status"] = stored.status
        if not self.usable:
            self.update(answer=_missing(stored, "answer"), output=_missing(stored, "output"))
            return
        if task.prompts or len(stored.answer or "") <= MAX_RESULT_AS_ANSWER:
            self["answer"] = self._rewritten("answer", stored.answer or "")
        output = from_json(stored.output) if stored.output and task.prompts else None
        self["output"] = shared(self._rewritten("output", output))

    @property
    def has_stable_key(self) -> bool:
        return has_key(self._stored.case, bool(self._task.key))

    def __missing__(self, name: str) -> Any:
        if name not in ON_DEMAND_ATTRIBUTES:
            raise KeyError(name)
        if name in self._read:
            return self._read[name]
        value = self._on_demand(name)
        if name == "data" or self._stored.key is None:  # to keep each row's calls would keep the whole run
            self._read[name] = value
        return value

    def _on_demand(self, name: str) -> Any:
        if name == "answer":
            return self._state().answer
        if name == "data" and (self["status"] == "ok" or (self.usable and not self._task.prompts)):
            return self._data()
        if self["status"] != "ok":
            return _missing(self._stored, name)
        if name == "files":
            return [asdict(file) for result in self._state().results for file in result.files]
        calls = calls_for_templates(self._state().results)
        return shared([call | {"args": self._rewritten("calls", call["args"])} for call in calls])

    def _data(self) -> Any:
        """The last scripted call's JSON, or else its text."""
        state = self._state()
        if state.reused:
            text = state.reused.output or state.reused.answer
        elif (last := state.last_scripted_result) and not last.failed:
            text = last.data or last.text
        else:
            return MissingResult(f'"{self._stored.id}" has no data, since its last call did not succeed')
        with suppress(ValueError, RecursionError):
            return shared(read_data(text))
        return text

    def _rewritten(self, name: str, value: Any) -> Any:
        return self._rewrite(self._stored, name, value) if self._rewrite else value
