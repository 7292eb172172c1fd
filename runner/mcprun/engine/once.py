"""`once`: what other runs have stored on a case's key, and what the case stores there for them."""

from mcprun.agent.state import CaseState
from mcprun.checks import grounding
from mcprun.engine.context import RunContext
from mcprun.engine.executor import CaseResult
from mcprun.events import CaseEnded, ResultReused, WriteBlocked
from mcprun.job.plan import Case
from mcprun.store.records import KeyEvent


class OnceKey:
    """The key of one case of a task with `once`."""

    def __init__(self, context: RunContext, case: Case, state: CaseState) -> None:
        self._reader, self._recorder, self._run = context.reader, context.recorder, context.recorder.run
        self._case, self._state = case, state
        self._is_owned = False

    def may_adopt(self, source: str, *, redo: bool) -> bool:
        """Whether the case may go on from that run's. Only --redo takes up a key that is done."""
        stored = self._stored(source)
        return stored is None or (redo and not isinstance(stored, WriteBlocked))

    def take(self) -> KeyEvent:
        """Take the key if it is free. Returns what keeps the case from running, if anything does."""
        state = self._state
        stored = self._stored(state.adopted.run if state.adopted else None)
        self._is_owned = stored is None
        return None if state.redone and not isinstance(stored, WriteBlocked) else stored

    def store_progress(self) -> None:
        """Block the key for other runs if the case waits or has written, and else free it."""
        if self._is_owned:
            self._recorder.set_once_key(self._case, self._unfinished())

    def store_end(self, status: str, result: CaseResult) -> None:
        """Store the case's end on its key. One that was done before a --redo stays so, however that ends."""
        if status == "ok" and (self._is_owned or self._state.redone):
            self._recorder.set_once_key(self._case, self._completed(result))
        elif status == "declined" and self._is_owned:  # so that nobody is asked again
            ending = CaseEnded("skipped", f"its write was declined in run {self._run.id}")
            self._recorder.set_once_key(self._case, ending)
        else:
            self.store_progress()

    def _stored(self, source: str | None) -> KeyEvent:
        return self._reader.once_key(self._run.job, self._case.id, self._run.id, source)

    def _completed(self, result: CaseResult) -> ResultReused:
        state, answer = self._state, self._state.answer or ""
        if not state.prompts:  # its answer is a tool's result
            last = state.last_scripted_result
            return ResultReused(self._run.id, answer, last.data if last else None)
        if grounding.passed_grounded(state):
            return ResultReused(self._run.id, answer, result.output)
        unsourced = grounding.unsourced(f"{answer}\n{result.output or ''}", state, result.system)
        return ResultReused(self._run.id, answer, result.output, tuple(unsourced))

    def _unfinished(self) -> WriteBlocked | None:
        state, run = self._state, self._run.id
        if state.blocked:
            reason = f"this key waits in run {run}; see: mcp-run approve {run}"
            return WriteBlocked(state.blocked.call, "earlier", reason)
        if writes := state.sent_writes or [intent.call for intent in state.writes]:
            sent = f"run {run} sent {writes[-1].label} for this key and did not end ok"
            return WriteBlocked(writes[-1], "earlier", f"{sent}; check whether it is done")
        return None
