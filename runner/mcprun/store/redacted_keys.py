"""Matching rows to `once` keys that earlier versions stored redacted, such as `ann@[redacted]`."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator

from mcprun.events import ToolCall, WriteBlocked
from mcprun.job.frozen import were_secrets
from mcprun.secrets import REDACTED, hidden_parts
from mcprun.store.records import KeyEvent


class _KeyIndex:
    """Finds the redacted keys that a key fits, by their text before the first mark and after the last."""

    def __init__(self, owners: dict[str, str]) -> None:
        self.owners = owners  # each key → the run that stored it
        self._keys: dict[str, dict[str, list[str]]] = {}
        end_lengths = set()
        for key in owners:
            marked = key.replace(REDACTED.upper(), REDACTED)
            start, end = marked.partition(REDACTED)[0], marked.rpartition(REDACTED)[2]
            self._keys.setdefault(start, {}).setdefault(end, []).append(key)
            end_lengths.add(len(end))
        self._start_lengths, self._end_lengths = sorted(set(map(len, self._keys))), sorted(end_lengths)

    def fitted_by(self, case: str) -> Iterator[str]:
        starts = {case[:length] for length in self._start_lengths}
        for by_end in filter(None, map(self._keys.get, starts)):
            for end in {case[len(case) - length :] for length in self._end_lengths}:
                yield from (key for key in by_end.get(end, ()) if hidden_parts(key, case))


class RedactedKeys:
    """Finds what is stored for a case under a redacted form of its key.

    The run that stored a key also stored a short hash of each of its secrets, which tells the right row from
    another that merely fits. Where that leaves a doubt, the case waits for a person.
    """

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._indexes: dict[str, _KeyIndex] = {}
        self._rows: dict[tuple[str, str], dict[str, list[str]]] = {}
        self._seals: dict[str, tuple[str, str] | None] = {}

    def lookup(self, job: str, case: str, run: str, read: Callable[[str], KeyEvent]) -> KeyEvent:
        """The event for a case whose own key has none. `read` gives the event that one key has."""
        if REDACTED in case:
            return next(filter(None, map(read, self._whole_keys(job, case, run))), None)
        doubt = None
        for key in sorted(self._index(job).fitted_by(case)):
            if not (event := read(key)) or self._is_superseded(job, key, case, run):
                continue
            if verdict := self._is_key_of(job, key, case, run):
                return event
            if verdict is None:
                owner = self._index(job).owners[key]
                reason = f"the key {key} of run {owner} may be this row's; check whether it is done"
                doubt = WriteBlocked(ToolCall("", key), "earlier", reason)
        return doubt

    def _is_key_of(self, job: str, key: str, case: str, run: str) -> bool | None:
        """Whether a redacted key was stored for this case. Returns None if that cannot be told."""
        owner, (task, _, name) = self._index(job).owners[key], key.partition("/")
        rows = {case, *self._rows_that_fit(job, run, task).get(key, ())}
        if key in rows:  # a row's own text has the mark
            return False
        if confirmed := [row for row in rows if self._confirms(owner, key, row)]:
            return case in confirmed and (len(confirmed) == 1 or None)
        fits_any_row = name.lower() == REDACTED
        if self._seals_of(owner):
            # The hashes speak against it, but the key's template may have altered the hidden part.
            return False if fits_any_row else None
        return None if len(rows) > 1 or fits_any_row else True

    def _whole_keys(self, job: str, case: str, run: str) -> Iterator[str]:
        """For a resumed case whose own key is redacted, the whole key that a later run has stored."""
        if not self._seals_of(run):
            return iter(())
        start = case.partition(REDACTED)[0]
        query = "SELECT case_id FROM once WHERE job = ? AND case_id > ? AND case_id < ? AND event NOTNULL"
        keys = self._db.execute(query, (job, start, f"{start}\U0010ffff")).fetchall()
        return (key for (key,) in keys if self._confirms(run, case, key))

    def _confirms(self, run: str, redacted: str, whole: str) -> bool:
        seals, parts = self._seals_of(run), hidden_parts(redacted, whole)
        return bool(seals and parts and were_secrets(parts, *seals))

    def _seals_of(self, run: str) -> tuple[str, str] | None:
        """A run's job and its hashes of secrets. It has none once it has been pruned."""
        if run not in self._seals:
            query = "SELECT job, seals FROM plans WHERE run_id = ? AND seals != ''"
            self._seals[run] = self._db.execute(query, (run,)).fetchone()
        return self._seals[run]

    def _is_superseded(self, job: str, key: str, case: str, run: str) -> bool:
        """Whether the case's own key has since been freed, as by `approve`, or taken by this run."""
        query = """
            SELECT 1 FROM once WHERE job = ?1 AND case_id = ?2 AND (event IS NULL OR run_id = ?3)
            AND rowid > (SELECT max(rowid) FROM once WHERE job = ?1 AND case_id = ?4)
        """
        return bool(self._db.execute(query, (job, case, run, key)).fetchone())

    def _index(self, job: str) -> _KeyIndex:
        if job not in self._indexes:
            query = "SELECT case_id, run_id FROM once WHERE job = ? AND case_id LIKE ? AND event NOTNULL"
            self._indexes[job] = _KeyIndex(dict(self._db.execute(query, (job, f"%{REDACTED}%"))))
        return self._indexes[job]

    def _rows_that_fit(self, job: str, run: str, task: str) -> dict[str, list[str]]:
        """The cases of one task in a run, by the redacted keys that they fit."""
        if (run, task) not in self._rows:
            rows = self._rows[run, task] = defaultdict(list)
            query = "SELECT id FROM cases WHERE run_id = ? AND task = ?"
            for (case,) in self._db.execute(query, (run, task)).fetchall():
                for key in self._index(job).fitted_by(case):
                    rows[key].append(case)
        return self._rows[run, task]
