"""The results of earlier tasks, as templates see them in `tasks`."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any

from mcprun.agent.state import CaseState
from mcprun.checks.calls import calls_for_templates
from mcprun.job.plan import Task
from mcprun.parsing.values import from_json
from mcprun.store.reader import Reader
from mcprun.store.records import StoredCase, Trial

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
        stored = reader.cases(run, trial=trial, task=name)
        cases = [_CaseView(reader, run, case, rewrite) for case in stored if _has_results(case, task)]
        ok = [case for case in cases if case.usable]
        found[name] = {"cases": ok if partial else cases} if task.spec.each else cases[0]
    return found


def _has_results(case: StoredCase, task: Task) -> bool:
    """A placeholder for rows has none, and nor has a `once` key that a person has declared done."""
    declared = case.status == "skipped" and case.answer == ""
    return (case.key is not None or not task.spec.each) and not declared


class _CaseView(dict[str, Any]):
    """One case for templates. Only an `ok` one has results, and `calls` and `files` are read on demand."""

    def __init__(self, reader: Reader, run: str, stored: StoredCase, rewrite: Rewrite | None) -> None:
        self._reader, self._run, self._id, self._rewrite = reader, run, stored.id, rewrite
        self.usable = stored.usable
        answer = self._rewritten(stored.answer or "") if self.usable else ""
        self.update({"key": stored.key, "row": stored.case.row} if stored.key else {})
        output = self._rewritten(from_json(stored.output)) if stored.output and self.usable else None
        self.update(status=stored.status, answer=answer, output=output)

    def __missing__(self, name: str) -> Any:
        if name == "files":
            results = self._state().results if self["status"] == "ok" else []
            return [asdict(file) for result in results for file in result.files]
        if name != "calls":
            raise KeyError(name)
        calls = calls_for_templates(self._state()) if self["status"] == "ok" else []
        return [call | {"args": self._rewritten(call["args"])} for call in calls]

    def _rewritten(self, value: Any) -> Any:
        return self._rewrite(self._id, value) if self._rewrite else value

    def _state(self) -> CaseState:
        return CaseState.of(self._reader.events(self._run, self._id))
