"""Adoption: finding a case's counterpart in an earlier run, and deciding what the new run makes of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from mcprun.agent.state import CaseState
from mcprun.engine.executor import Fingerprint
from mcprun.engine.prompts import scripted_call, sent_turns, turn_hashes
from mcprun.errors import JobError
from mcprun.events import CaseAdopted, CaseRedone, CaseRetried, Event
from mcprun.job.matching import row_content
from mcprun.job.plan import Case, Job, Task
from mcprun.job.settings import JobSettings
from mcprun.store.lineage import matching_cases
from mcprun.store.reader import Reader
from mcprun.store.records import StoredCase, StoredEvent, decode_event
from mcprun.templating.template import Scope

# A case that wrote is adopted despite these. Any other change means that its write may no longer be right.
_SETUP = {"model", "tools", "vars", "period", "servers"}


def is_named(globs: Sequence[str], case: Case) -> bool:
    """Whether --redo names this case or its task."""
    return any(name == glob or fnmatchcase(name, glob) for glob in globs for name in (case.id, case.task))


def may_retry(state: CaseState) -> bool:
    """Whether a case that was `failed` or `capped` can be tried again. A person's refusal stands."""
    return bool(state.ended and state.ended.status in ("failed", "capped") and not state.declined)


@dataclass(frozen=True)
class EarlierCase:
    """A case of an earlier run, and what has changed since."""

    job: Job  # as it is now
    run: str
    stored: StoredCase
    events: list[tuple[StoredEvent, Event]]
    state: CaseState
    system: str
    changed_settings: list[str]
    redo: bool
    is_stale: bool  # a task that it needs has written since

    def adoption(self, case: Case, fingerprint: Fingerprint, scope: Scope) -> list[Event]:
        """The events that follow the adopted ones. There are none where the case is to run as a new one."""
        state, changed = self.state, tuple(self._changes(case, fingerprint, scope))
        adopted, inputs = (
            CaseAdopted(self.run, self.stored.id, changed),
            [one for one in changed if one not in _SETUP],
        )
        if state.sent_writes or state.writes:
            must_run = self.redo or bool(inputs)
        else:
            must_run = self.redo or bool(set(changed) - {"row"}) or self.is_stale or may_retry(state)
        if not must_run:
            return [adopted, CaseRetried()] if may_retry(state) else [adopted]
        if state.sent_writes or (self.redo and self.job.tasks[case.task].spec.once):
            return [adopted, self._redone(inputs)]
        return []

    def _redone(self, changed: list[str]) -> CaseRedone:
        reason, pending, writes = "--redo names it", self.state.pending_write, self.state.sent_writes
        if changed:
            reason = (
                f"its {' and '.join(changed)} changed after run {self.run}; if this is new work, use --fresh"
            )
        if pending and pending.why == "unknown":
            reason += f"; {pending.reason}"
        return CaseRedone(reason, writes, in_doubt=bool(writes and (changed or self.stored.status != "ok")))

    def _changes(self, case: Case, now: Fingerprint, scope: Scope) -> Iterator[str]:
        state = self.state
        if row_content(case) != row_content(self.stored.case):
            yield "row"
        if not self._has_same_script(self.job.tasks[case.task], scope):
            yield "call"
        if state.started:
            sent = turn_hashes(sent_turns(state.events))
            if sent != (now.prompts if self.stored.status == "ok" else now.prompts[: len(sent)]):
                yield "prompt"
            if now.own_system and not f"{self.system}\n\n".startswith(f"{now.own_system}\n\n"):
                yield "system prompt"
            elif self.system != now.system or state.started.tools != now.tools:
                yield "tools"
        yield from self.changed_settings

    def _has_same_script(self, task: Task, scope: Scope) -> bool:
        made, results = list(self.state.scripted.values()), self.state.results
        is_complete = self.state.prompts or self.stored.status == "ok"
        calls = enumerate(task.calls if is_complete else task.calls[: len(made)])
        try:
            return made == [scripted_call(call, scope, self.job.redactor, results[:n]) for n, call in calls]
        except JobError:
            return False


class EarlierRuns:
    """The runs whose cases one run may adopt."""

    def __init__(self, job: Job, reader: Reader, run: str) -> None:
        self._job, self._reader, self._run = job, reader, run
        self._redo, self._settings = reader.redo(run), JobSettings(job.stored)
        self._sources = [
            _Source(reader, run, source.id, JobSettings(frozen.spec))
            for source in reader.sources(run)
            if (frozen := reader.frozen_job(source.id))
        ]
        self._last_upstream_write: dict[str, int] = {}

    def find(self, case: Case) -> EarlierCase | None:
        """The case in the newest run where it wrote, or else in the first source where it began."""
        task = self._job.tasks[case.task]
        matches = [(source, id) for source in self._sources if (id := source.matches(task).get(case.id))]
        writers = [(source, id) for source, id in matches if id in source.written]
        for source, id in sorted(writers, key=lambda match: -match[0].number) or matches:
            events = [(one, decode_event(one.data)) for one in self._reader.stored_events(source.id, id)]
            if (state := CaseState.of(event for _, event in events)).begun:
                return EarlierCase(
                    job=self._job,
                    run=source.id,
                    stored=self._reader.case(source.id, id),
                    events=events,
                    state=state,
                    system=self._reader.text(state.started.system) if state.started else "",
                    changed_settings=self._changed_settings(source, task, state),
                    redo=is_named(self._redo, case),
                    is_stale=self._upstream_wrote_in(task) > source.number,
                )
        return None

    def _changed_settings(self, source: "_Source", task: Task, state: CaseState) -> list[str]:
        now, then = self._settings, source.settings
        written_to = {call.server for call in state.sent_writes}
        used = {*task.servers, *task.sources}
        moved = {name for name in used if now.addresses.get(name) != then.addresses.get(name)}
        differs = {
            "model": bool(task.model) and now.model(task.id) != then.model(task.id),
            "period": source.period != (self._job.period and str(self._job.period)),
            "choice_only": now.is_choice_only(task.id) != then.is_choice_only(task.id),
            "vars": now.vars != then.vars,
            "servers": bool(moved - written_to),
            "server's address or arguments": bool(moved & written_to),
        }
        return [name for name, is_changed in differs.items() if is_changed]

    def _upstream_wrote_in(self, task: Task) -> int:
        """The number of the latest run in which a task that this one needs has written. Those have ended."""
        if task.id not in self._last_upstream_write:
            runs = [self._run, *(source.id for source in self._sources)] if task.upstream else []
            wrote = (run for run in runs if self._reader.writing_tasks(run) & task.upstream)
            self._last_upstream_write[task.id] = max(map(self._reader.number, wrote), default=0)
        return self._last_upstream_write[task.id]


class _Source:
    """One earlier run. A task's cases are matched when the first is asked for, since rows may come late."""

    def __init__(self, reader: Reader, run: str, id: str, settings: JobSettings) -> None:
        self._reader, self._run, self.id, self.settings = reader, run, id, settings
        self.number, self.written = reader.number(id), reader.written_cases(id)
        self.period = reader.run(id).period
        self._matches: dict[str, dict[str, str]] = {}

    def matches(self, task: Task) -> dict[str, str]:
        if task.id not in self._matches:
            self._matches[task.id] = matching_cases(self._reader, task.id, self._run, self.id, self.written)
        return self._matches[task.id]
