"""What one run writes to the store."""

import hashlib
import json
import secrets
from collections.abc import Iterable
from dataclasses import astuple, fields, replace
from datetime import datetime
from typing import Any

from mcprun.agent.state import State
from mcprun.events import Carried, Event, Held, Judged, Replied, Returned, Status
from mcprun.job.plan import Case, Frozen
from mcprun.store.codec import encode
from mcprun.store.database import now, stamp
from mcprun.store.rows import StoredRun, StoredServer
from mcprun.store.writer import Writer

_OUTCOME = ("status", "reason", "answer", "output", "tool_calls", "model_calls")
_SPENT = ("input_tokens", "cached_tokens", "output_tokens", "cost", "seconds", "model_seconds", "calls")
# An UPDATE, written as an upsert so that one statement can take many rows.
_FINISH_CASE = f"""
    INSERT INTO cases (run_id, position, id, task, {", ".join(_OUTCOME + _SPENT)}) VALUES {{}}
    ON CONFLICT (run_id, position)
    DO UPDATE SET {", ".join(f"{column} = excluded.{column}" for column in _OUTCOME + _SPENT)}
"""
_RUN = [field.name for field in fields(StoredRun)]
_STORE_RUN = f"""
    INSERT INTO runs ({", ".join(_RUN)}) VALUES {{}}
    ON CONFLICT (id) DO UPDATE SET {", ".join(f"{column} = excluded.{column}" for column in _RUN[1:])}
"""
_SEE_TICK = """
    INSERT INTO ticks (job, seen_through) VALUES {}
    ON CONFLICT (job) DO UPDATE SET seen_through = max(seen_through, excluded.seen_through)
"""
_SPEND = """
    INSERT INTO spending VALUES {} ON CONFLICT (run_id, month)
    DO UPDATE SET tokens = tokens + excluded.tokens, cost = cost + excluded.cost, seconds = excluded.seconds
"""
# A case with no key among those with one stands for rows that were being stored when the run was killed.
_DROP_PART_STORED = """
    DELETE FROM cases WHERE run_id = ?1 AND key IS NOT NULL
    AND task IN (SELECT task FROM cases WHERE run_id = ?1 AND key IS NULL)
"""


def new_run(job: str, name: str, period: str | None = None, tick: datetime | None = None) -> StoredRun:
    id, at = secrets.token_hex(5), stamp(tick) if tick else None
    return StoredRun(
        id,
        job,
        name,
        "run",
        False,
        period,
        at,
        "running",
        None,
        None,
        None,
        now(),
        None,
        0.0,
        None,
        {},
        [],
        [],
    )


def name_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


class Recording:
    def __init__(self, writer: Writer, run: StoredRun) -> None:
        self.writer, self.run, self.id = writer, run, run.id
        self._hashes: dict[str, str] = {}

    async def store(self, run: StoredRun) -> None:
        """Store the run's own row, in one transaction with whatever has been added just before."""
        self.run = run
        values = (getattr(run, column) for column in _RUN)
        row = [json.dumps(one, ensure_ascii=False) if isinstance(one, dict | list) else one for one in values]
        self.writer.add(_STORE_RUN, row)
        if run.tick:
            self.writer.add(_SEE_TICK, (run.job, run.tick))
        await self.writer.sync()

    async def begin(self, cases: Iterable[tuple[int, Case]], plan: Frozen) -> None:
        """The plan goes in last, so that a run which lacks some of its cases cannot be resumed."""
        await self.add_cases(cases)
        columns = ", ".join(field.name for field in fields(plan))
        self.writer.add(f"INSERT INTO plans (run_id, {columns}) VALUES {{}}", (self.id, *astuple(plan)))

    def abandon(self, run: str) -> None:
        self.writer.add("UPDATE plans SET abandoned = 1 WHERE run_id = ?", (run,))

    async def go_on(self, site: str) -> None:
        self.writer.add("UPDATE plans SET abandoned = 0, site = ? WHERE run_id = ?", (site, self.id))
        ending: dict[str, Any] = dict.fromkeys(("reason", "stopped_by", "exit_code", "ended_at"))
        await self.store(replace(self.run, status="running", **ending))
        self.writer.add(_DROP_PART_STORED, (self.id,))
        await self.writer.sync()

    def reopen(self, case: str) -> None:
        query = (
            "UPDATE cases SET status = 'pending', reason = NULL, answer = NULL WHERE run_id = ? AND id = ?"
        )
        self.writer.add(query, (self.id, case))

    def reopen_all(self, task: str, status: Status) -> None:
        query = (
            "UPDATE cases SET status = 'pending', reason = NULL WHERE run_id = ? AND task = ? AND status = ?"
        )
        self.writer.add(query, (self.id, task, status))

    async def add_cases(self, cases: Iterable[tuple[int, Case]]) -> None:
        """Store cases as `pending`, each at its position and with its row."""
        for position, case in cases:
            self.add_case(position, case)
            await self.writer.room()
        await self.writer.sync()

    def add_case(self, position: int, case: Case) -> None:
        values = (self.id, position, case.id, case.task, case.key, case.row_json, case.variant, case.repeat)
        self.writer.add(
            "INSERT INTO cases (run_id, position, id, task, key, row, variant, repeat) VALUES {}", values
        )

    async def drop_case(self, position: int) -> None:
        self.writer.add("DELETE FROM cases WHERE run_id = ? AND position = ?", (self.id, position))
        await self.writer.sync()

    def event(self, case: Case, seq: int, clock: float, event: Event) -> None:
        self.writer.add(
            "INSERT INTO events VALUES {}",
            (self.id, case.id, seq, now(), round(clock, 3), event.type, encode(event)),
        )

    def name(self, text: str) -> str:
        if text not in self._hashes:
            if len(self._hashes) > 100:  # a system prompt may differ for every row
                self._hashes.clear()
            self._hashes[text] = name_of(text)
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
        asking = sum(event.seconds for event in state.events if isinstance(event, Replied | Judged))
        calls = [
            (one.call.label, one.seconds if one.sent and not one.faked else None, one.outcome == "ok")
            for one in state.events
            if isinstance(one, Returned)
        ]
        where = (round(asking, 3), json.dumps(calls, ensure_ascii=False))
        self.writer.add(_FINISH_CASE, (self.id, position, case.id, case.task, *outcome, *spent, *where))

    def server(self, server: StoredServer) -> None:
        self.writer.add("INSERT OR REPLACE INTO servers VALUES {}", (self.id, *astuple(server)))

    def findings(self, data: dict[str, Any]) -> None:
        self.writer.add("INSERT INTO findings VALUES {}", (self.id, json.dumps(data, ensure_ascii=False)))

    def spend(self, month: str, tokens: int, cost: float, seconds: float) -> None:
        self.writer.add(_SPEND, (self.id, month, self.run.job, tokens, cost, seconds))

    def inherit(self, job: str) -> None:
        """Take over the `once` keys and the spending of the path that this job used to have."""
        for table in "once", "spending":
            self.writer.add(f"UPDATE OR IGNORE {table} SET job = ? WHERE job = ?", (self.run.job, job))

    def claim(self, case: Case, event: Carried | Held | None) -> None:
        """Say what other runs are to make of a `once` key. None frees it."""
        values = (self.run.job, case.id, self.id, event and encode(event))
        self.writer.add("INSERT OR REPLACE INTO once VALUES {}", values)
