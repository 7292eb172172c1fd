"""What one run writes to the store."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import astuple, fields, replace
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import Any

from mcprun.agent.state import CaseState
from mcprun.events import CaseStatus, Event, JudgeReply, ModelReply, ToolResult, Usage
from mcprun.job.plan import Case, Job
from mcprun.store.database import connect, now
from mcprun.store.records import (
    WAITING_FOR_BATCH,
    KeyEvent,
    StoredBatch,
    StoredEvent,
    StoredRun,
    StoredServer,
    Trial,
    case_position,
    encode_event,
)
from mcprun.store.writer import Writer

MAX_RESULT_AS_ANSWER = 2_000  # characters

_OUTCOME = ("status", "reason", "answer", "output", "adopted_from", "tool_calls", "model_calls")
_SPENT = ("input_tokens", "cached_tokens", "output_tokens", "cost", "seconds", "model_seconds", "calls")
# An UPDATE, written as an upsert so that one statement can take many rows.
_FINISH_CASE = f"""
    INSERT INTO cases (run_id, position, id, task, {", ".join(_OUTCOME + _SPENT)}) VALUES {{}}
    ON CONFLICT (run_id, position)
    DO UPDATE SET {", ".join(f"{column} = excluded.{column}" for column in _OUTCOME + _SPENT)}
"""
_ADD_CASE = (
    "INSERT INTO cases (run_id, position, id, task, key, row, variant, repeat, decimal_marks) VALUES {}"
)
_ADD_EVENT = "INSERT INTO events VALUES {}"
_REOPEN = "UPDATE cases SET status = 'pending', reason = NULL"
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
_ADD_COST = """
    INSERT INTO costs VALUES {} ON CONFLICT (run_id, month, model) DO UPDATE
    SET tokens = tokens + excluded.tokens, cost = cost + excluded.cost,
        unpriced = unpriced OR excluded.unpriced
"""
# A placeholder beside its task's cases means that those were being stored when the run was killed.
_DROP_PART_STORED = """
    DELETE FROM cases WHERE run_id = ?1 AND key IS NOT NULL
    AND task IN (SELECT task FROM cases WHERE run_id = ?1 AND key IS NULL)
"""


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


class RunRecorder:
    """Stores one run's rows and events through the writer. Only the async methods wait for the disk."""

    def __init__(self, writer: Writer, run: StoredRun) -> None:
        self.writer, self.run, self.id = writer, run, run.id
        self.sync, self.wait_for_room = writer.sync, writer.wait_for_room
        self._hashes: dict[str, str] = {}

    async def store_run(self, run: StoredRun) -> None:
        """Store the run's own row, in one transaction with whatever has been added just before."""
        self.run = run
        values = (getattr(run, column) for column in _RUN)
        row = [json.dumps(one, ensure_ascii=False) if isinstance(one, dict | list) else one for one in values]
        self.writer.add(_STORE_RUN, row)
        if run.tick:
            self.writer.add(_SEE_TICK, (run.job, run.tick))
        await self.sync()

    async def store_job(
        self, job: Job, sources: Sequence[str] = (), redo: Sequence[str] = (), abandoned: Iterable[str] = ()
    ) -> None:
        """Store the cases and then the frozen job, so that a run which lacks some cases cannot be resumed.

        In that same transaction it takes the place of its `sources`, and of the runs that --fresh abandons.
        """
        await self.add_cases(job.cases, list(job.tasks), Trial())
        columns = ", ".join(field.name for field in fields(job.frozen))
        values = (self.id, json.dumps(list(redo)), *astuple(job.frozen))
        self.writer.add(f"INSERT INTO plans (run_id, redo, {columns}) VALUES {{}}", values)
        for rank, source in enumerate(sources):
            self.writer.add("INSERT INTO sources VALUES {}", (self.id, rank, source))
        for run in (*sources, *abandoned):
            self.writer.add("UPDATE plans SET abandoned = 1 WHERE run_id = ?", (run,))
        await self.sync()  # a run that has begun its work can always be resumed

    async def mark_resumed(self, site: str) -> None:
        self.writer.add("UPDATE plans SET abandoned = 0, site = ? WHERE run_id = ?", (site, self.id))
        ending: dict[str, Any] = dict.fromkeys(("reason", "stopped_by", "exit_code", "ended_at"))
        await self.store_run(replace(self.run, status="running", **ending))
        self.writer.add(_DROP_PART_STORED, (self.id,))
        await self.sync()

    def reopen(self, case: str) -> None:
        self.writer.add(f"{_REOPEN}, answer = NULL WHERE run_id = ? AND id = ?", (self.id, case))

    def drop_kept_decision(self, write: str) -> None:
        query = """
            DELETE FROM decisions WHERE write_id = ?2
            AND run_id IN (SELECT ?1 UNION SELECT source FROM sources WHERE run_id = ?1)
        """
        self.writer.add(query, (self.id, write))

    def reopen_all(self, task: str, status: CaseStatus) -> None:
        self.writer.add(f"{_REOPEN} WHERE run_id = ? AND task = ? AND status = ?", (self.id, task, status))

    async def add_cases(
        self, cases: Iterable[Case], tasks: list[str], trial: Trial, first_row: int = 0
    ) -> None:
        """Store cases as `pending`, with their rows. `tasks` are all the job's, in order."""
        for task, some in groupby(cases, lambda case: case.task):
            for position, case in enumerate(some, case_position(trial.number, tasks.index(task), first_row)):
                self._add_case(
                    position,
                    replace(case, variant=trial.variant, repeat=trial.repeat) if trial.variant else case,
                )
                await self.wait_for_room()
        await self.sync()

    def add_placeholder(self, task: str, tasks: list[str]) -> None:
        """Store the case that stands for a task's rows until they are known."""
        self._add_case(case_position(0, tasks.index(task)), Case(task))

    def _add_case(self, position: int, case: Case) -> None:
        values = (self.id, position, case.id, case.task, case.key, case.row_json, case.variant, case.repeat)
        self.writer.add(_ADD_CASE, (*values, case.decimal_marks))

    async def drop_case(self, case: str) -> None:
        self.writer.add("DELETE FROM cases WHERE run_id = ? AND id = ?", (self.id, case))
        await self.sync()

    def add_event(self, case: Case, seq: int, clock: float, event: Event) -> None:
        values = (self.id, case.id, seq, now(), round(clock, 3), event.type, encode_event(event))
        self.writer.add(_ADD_EVENT, values)

    def copy_event(self, case: Case, seq: int, event: StoredEvent) -> None:
        self.writer.add(_ADD_EVENT, (self.id, case.id, seq, *event))

    def store_text(self, text: str) -> str:
        if text not in self._hashes:
            if len(self._hashes) > 100:  # a system prompt may differ for every row
                self._hashes.clear()
            self._hashes[text] = text_hash(text)
            self.writer.add("INSERT OR IGNORE INTO texts VALUES {}", (self._hashes[text], text))
        return self._hashes[text]

    def finish_case(
        self, position: int, case: Case, state: CaseState, output: str | None, seconds: float
    ) -> None:
        """Store the case's row. What it has adopted counts as no call, time or cost of this run."""
        ended, usage, own = state.ended or WAITING_FOR_BATCH, state.usage, state.own_events
        results = [one for one in own if isinstance(one, ToolResult)]
        counted = sum(one.outcome not in ("over_limit", "unsent", "lost") for one in results)
        replies = sum(isinstance(one, ModelReply) for one in own)
        adopted = state.adopted.run if state.adopted and not state.redone else None
        outcome = (ended.status, ended.reason, _stored_answer(state), output, adopted, counted, replies)
        spent = (usage.input_tokens, usage.cached_tokens, usage.output_tokens, usage.cost, round(seconds, 3))
        model_seconds = sum(one.seconds for one in own if isinstance(one, ModelReply | JudgeReply))
        calls = [
            (one.call.label, one.seconds if one.sent and not one.faked else None, not one.failed)
            for one in results
        ]
        timing = (round(model_seconds, 3), json.dumps(calls, ensure_ascii=False))
        self.writer.add(_FINISH_CASE, (self.id, position, case.id, case.task, *outcome, *spent, *timing))

    def add_log_line(self, path: str, position: int, cells: str, problem: str | None) -> None:
        values = (self.run.job, path, self.run.started_at, position, cells, problem, None)
        self.writer.add("INSERT INTO log_lines VALUES {}", values)

    def add_server(self, server: StoredServer) -> None:
        self.writer.add("INSERT OR REPLACE INTO servers VALUES {}", (self.id, *astuple(server)))

    def add_job_file(self, file: str, original: str) -> None:
        """Note that a file is an optimized copy of another, so that the two share one history."""
        first = "coalesce((SELECT original FROM job_files WHERE file = ?2), ?2)"
        self.writer.add(
            f"INSERT OR IGNORE INTO job_files VALUES (?2, {first}), (?1, {first})", (file, original)
        )

    async def store_batch(self, batch: StoredBatch) -> None:
        self.writer.add("INSERT OR REPLACE INTO batches VALUES {}", astuple(batch))
        await self.sync()

    def add_findings(self, data: dict[str, Any]) -> None:
        self.writer.add("INSERT INTO findings VALUES {}", (self.id, json.dumps(data, ensure_ascii=False)))

    def add_spending(self, month: str, model: str, usage: Usage, seconds: float) -> None:
        """Count a reply for budgets, and under its model for `cost`."""
        spent = (self.run.job, usage.tokens, usage.cost or 0.0)
        self.writer.add(_SPEND, (self.id, month, *spent, seconds))
        self.writer.add(_ADD_COST, (self.id, month, model, *spent, usage.cost is None))

    def set_once_key(self, case: Case, event: KeyEvent) -> None:
        """Say what other runs are to make of a `once` key. None frees it."""
        values = (self.run.job, case.id, self.id, event and encode_event(event), self.run.period or "")
        self.writer.add("INSERT OR REPLACE INTO once VALUES {}", values)


def _stored_answer(state: CaseState) -> str | None:
    """A task with no prompt has its last result for an answer. That may be huge, and is among its events."""
    answer = state.answer
    if answer and not (state.prompts or state.reused) and len(answer) > MAX_RESULT_AS_ANSWER:
        return f"{answer[:MAX_RESULT_AS_ANSWER]}… [{len(answer):,} characters in all]"
    return answer


def notices_sent(home: Path, job: str, status: str) -> dict[str, datetime]:
    with connect(home) as db:
        rows = db.execute("SELECT notice, sent_at FROM notices WHERE job = ? AND status = ?", (job, status))
        return {notice: datetime.fromisoformat(sent_at) for notice, sent_at in rows}


def record_notice(home: Path, job: str, notice: str, status: str) -> None:
    """Note that a notice was sent. A recovery ends the cooldown of failures, and the other way round."""
    with connect(home) as db, db:
        db.execute("BEGIN IMMEDIATE")
        query = "DELETE FROM notices WHERE job = ? AND notice = ? AND (status = 'ok') != (? = 'ok')"
        db.execute(query, (job, notice, status))
        query = "INSERT OR REPLACE INTO notices (job, notice, status, sent_at) VALUES (?, ?, ?, ?)"
        db.execute(query, (job, notice, status, now()))
