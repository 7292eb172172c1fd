"""The results of earlier tasks, as templates see them in `tasks`."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any

from mcprun.agent.state import CaseState
from mcprun.checks.calls import calls_for_templates
from mcprun.job.cases import EMPTY_LIST_REASON
from mcprun.job.plan import Task
from mcprun.parsing.values import from_json
from mcprun.store.reader import Reader
from mcprun.store.records import StoredCase, Trial
from mcprun.templating.sandbox import MissingResult

Rewrite = Callable[[str, Any], Any]  # is given a case's id, and a value that its model wrote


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
                cases.append(_CaseView(reader, run, case, rewrite))
            elif case.key is None and case.reason != EMPTY_LIST_REASON and not partial:
                found[name] = {"cases": _missing(case, "cases")}  # its rows never became known
        ok = [case for case in cases if case.usable]
        found.setdefault(name, {"cases": ok if partial else cases} if task.spec.each else cases[0])
    return found


def _has_results(case: StoredCase, task: Task) -> bool:
    """A placeholder for rows has none, and nor has a `once` key that a person has declared done."""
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
    """One case for templates. Only an `ok` one has results, and `calls` and `files` are read on demand."""

    def __init__(self, reader: Reader, run: str, stored: StoredCase, rewrite: Rewrite | None) -> None:
        self._reader, self._run, self._stored, self._rewrite = reader, run, stored, rewrite
        self.usable = stored.usable
        self.update({"key": stored.key, "row": stored.case.row} if stored.key else {})
        self["status"] = stored.status
        if self.usable:
            self["answer"] = self._rewritten(stored.answer or "")
            self["output"] = self._rewritten(from_json(stored.output)) if stored.output else None
        else:
            self.update(answer=_missing(stored, "answer"), output=_missing(stored, "output"))

    def __missing__(self, name: str) -> Any:
        if name not in ("calls", "files"):
            raise KeyError(name)
        if self["status"] != "ok":
            return _missing(self._stored, name)
        if name == "files":
            return [asdict(file) for result in self._state().results for file in result.files]
        calls = calls_for_templates(self._state())
        return [call | {"args": self._rewritten(call["args"])} for call in calls]

    def _rewritten(self, value: Any) -> Any:
        return self._rewrite(self._stored.id, value) if self._rewrite else value

    def _state(self) -> CaseState:
        return CaseState.of(self._reader.events(self._run, self._stored.id))
