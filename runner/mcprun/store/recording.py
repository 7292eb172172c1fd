"""What one run writes to the store."""

import hashlib
import json
import secrets
from collections.abc import Iterable, Mapping

from mcprun.agent.state import State
from mcprun.events import Event
from mcprun.job.plan import Case
from mcprun.store.codec import encode
from mcprun.store.database import now
from mcprun.store.writer import Writer

_OUTCOME = ("status", "reason", "answer", "output", "tool_calls", "model_calls")
_SPENT = ("input_tokens", "cached_tokens", "output_tokens", "cost", "seconds")
# An UPDATE, written as an upsert so that one statement can take many rows.
_FINISH_CASE = f"""
    INSERT INTO cases (run_id, position, id, task, {", ".join(_OUTCOME + _SPENT)}) VALUES {{}}
    ON CONFLICT (run_id, position)
    DO UPDATE SET {", ".join(f"{column} = excluded.{column}" for column in _OUTCOME + _SPENT)}
"""
_FINISH_RUN = """
    UPDATE runs SET (status, reason, ended_at, counts, report, outputs) = (?, ?, ?, ?, ?, ?) WHERE id = ?
"""


class Recording:
    def __init__(self, writer: Writer) -> None:
        self.id = secrets.token_hex(5)
        self.writer = writer
        self._hashes: dict[str, str] = {}

    async def begin(
        self, job: str, name: str, period: str | None, spec: str, cases: Iterable[tuple[int, Case]]
    ) -> None:
        run = (self.id, job, name, period, spec, "running", now())
        self.writer.add("INSERT INTO runs (id, job, name, period, spec, status, started_at) VALUES {}", run)
        await self.add_cases(cases)

    async def add_cases(self, cases: Iterable[tuple[int, Case]]) -> None:
        """Store cases as `pending`, each at its position and with its row."""
        for position, case in cases:
            values = (self.id, position, case.id, case.task, case.key, case.row_json)
            self.writer.add("INSERT INTO cases (run_id, position, id, task, key, row) VALUES {}", values)
            await self.writer.room()
        await self.writer.sync()

    async def drop_case(self, position: int) -> None:
        self.writer.add("DELETE FROM cases WHERE run_id = ? AND position = ?", (self.id, position))
        await self.writer.sync()

    def event(self, case: Case, seq: int, event: Event) -> None:
        self.writer.add(
            "INSERT INTO events VALUES {}", (self.id, case.id, seq, now(), event.type, encode(event))
        )

    def name(self, text: str) -> str:
        if text not in self._hashes:
            if len(self._hashes) > 100:  # a system prompt may differ for every row
                self._hashes.clear()
            self._hashes[text] = hashlib.sha256(text.encode()).hexdigest()[:32]
            self.writer.add("INSERT OR IGNORE INTO texts VALUES {}", (self._hashes[text], text))
        return self._hashes[text]

    def finish_case(
        self, position: int, case: Case, state: State, output: str | None, seconds: float
    ) -> None:
        assert state.ended
        usage = state.usage
        outcome = (
            state.ended.status,
            state.ended.reason,
            state.answer,
            output,
            state.tool_calls,
            state.model_calls,
        )
        spent = (usage.input_tokens, usage.cached_tokens, usage.output_tokens, usage.cost, round(seconds, 3))
        self.writer.add(_FINISH_CASE, (self.id, position, case.id, case.task, *outcome, *spent))

    def server(self, name: str, protocol: str | None, output: str) -> None:
        self.writer.add("INSERT INTO servers VALUES {}", (self.id, name, protocol, output))

    async def finish(
        self,
        status: str,
        reason: str | None,
        counts: Mapping[str, int],
        report: str | None,
        outputs: list[str],
    ) -> None:
        files = (report, json.dumps(outputs, ensure_ascii=False))
        self.writer.add(_FINISH_RUN, (status, reason, now(), json.dumps(counts), *files, self.id))
        await self.writer.sync()
