"""`tasks`, as templates see it."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from mcprun.agent.state import State
from mcprun.checks import grounding
from mcprun.checks.facts import calls_of
from mcprun.job.plan import Task
from mcprun.job.scalars import from_json
from mcprun.store.reader import ALL, Reader
from mcprun.store.rows import StoredCase


def results(
    reader: Reader,
    run: str,
    tasks: Mapping[str, Task],
    *,
    partial: bool,
    sourced_only: bool = False,
    within: range = ALL,
) -> dict[str, Any]:
    """With `partial`, a task's `cases` are those that ended `ok`, in this run or under `once` in another.

    With `sourced_only`, each figure that a model wrote with no source is replaced by a harmless one.
    """
    positions = reader.tasks(run, within)
    found: dict[str, Any] = {}
    for name, task in tasks.items():
        stored = reader.cases(run, positions.get(name, range(0)))
        cases = [_Case(reader, run, case, sourced_only) for case in stored if _has_results(case, task)]
        ok = [case for case in cases if case.usable]
        found[name] = {"cases": ok if partial else cases} if task.spec.each else cases[0]
    return found


def _has_results(case: StoredCase, task: Task) -> bool:
    """Not the case that stands for no rows, nor a `once` key that a person has declared done."""
    declared = case.status == "skipped" and case.answer == ""
    return (case.key is not None or not task.spec.each) and not declared


class _Case(dict[str, Any]):
    """Nothing is passed on from a case that did not end `ok`. `calls` and `files` are read on demand."""

    def __init__(self, reader: Reader, run: str, stored: StoredCase, sourced_only: bool) -> None:
        self._reader, self._run, self._id, self._sourced_only = reader, run, stored.id, sourced_only
        self.usable = stored.usable
        answer = self._passed_on(stored.answer or "") if self.usable else ""
        self.update({"key": stored.key, "row": stored.case.row} if stored.key else {})
        output = self._passed_on(from_json(stored.output)) if stored.output and self.usable else None
        self.update(status=stored.status, answer=answer, output=output)

    def __missing__(self, name: str) -> Any:
        if name == "files":
            results = self._state().results if self["status"] == "ok" else []
            return [asdict(file) for result in results for file in result.files]
        if name != "calls":
            raise KeyError(name)
        calls = calls_of(self._state()) if self["status"] == "ok" else []
        return [call | {"args": self._passed_on(call["args"])} for call in calls]

    def _passed_on(self, written: Any) -> Any:
        """What the model wrote: its answer or output, or a call's arguments."""
        if not self._sourced_only or not grounding.figures(text := str(written)):
            return written
        if isinstance(written, dict):
            return {name: self._passed_on(value) for name, value in written.items()}
        if isinstance(written, list):
            return [self._passed_on(item) for item in written]
        state = self._state()
        if state.carried:
            kept = grounding.without(text, state.carried.unsourced)
        else:
            system = self._reader.text(state.started.system) if state.started else ""
            kept = grounding.without(text, grounding.unsourced(text, state, system))
        return kept if isinstance(written, str) else from_json(kept)

    def _state(self) -> State:
        return State.of(self._reader.events(self._run, self._id))
