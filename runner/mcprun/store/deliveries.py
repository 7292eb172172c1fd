"""Which receivers have had the notice of a run's ending, so that none of them gets it twice."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from mcprun.store.database import connect, now
from mcprun.store.records import StoredRun

# A resumed run looks at its waiting cases again, and it is no progress if they still wait.
_STEPS = """
    SELECT count(*) FROM events WHERE run_id = ?
    AND (type IN ('replied', 'returned') OR type = 'ended' AND json_extract(data, '$.status') != 'waiting')
"""


@dataclass(frozen=True, slots=True)
class RunEnding:
    """One ending of a run. A resumed run ends anew if its cases got further or its verdict differs."""

    home: Path
    run: StoredRun
    progress: str

    @classmethod
    def read(cls, home: Path, run: StoredRun) -> Self:
        with connect(home) as db:
            (steps,) = db.execute(_STEPS, (run.id,)).fetchone()
        return cls(home, run, json.dumps([steps, run.counts], sort_keys=True))

    def delivered(self, problems: list[str]) -> set[str]:
        """The keys of the notices that have told of it. One whose `problems` have changed is a new notice."""
        query = "SELECT notice FROM deliveries WHERE run_id = ?1 AND (ending = ?2 OR ?3 AND progress = ?4)"
        # A run that is closed as killed, with no progress since a notice, had ended as that notice said.
        values = (self.run.id, self._digest(problems), self.run.stopped_by == "kill", self.progress)
        with connect(self.home) as db:
            return {notice for (notice,) in db.execute(query, values)}

    def record_delivery(self, notice: str, problems: list[str]) -> None:
        query = "INSERT OR REPLACE INTO deliveries VALUES (?, ?, ?, ?)"
        with connect(self.home) as db:
            db.execute(query, (self.run.id, notice, self.progress, self._digest(problems)))

    def _digest(self, problems: list[str]) -> str:
        run = self.run
        # `due` resumes a run again and again during an outage, and all those stops count as one.
        details = "outage" if run.stopped_by == "outage" else [run.reason, self.progress]
        return hashlib.sha256(json.dumps([run.status, details, problems]).encode()).hexdigest()


def forget_future_cooldowns(home: Path) -> None:
    """Drop those that began while the clock was ahead. They would hold notices back when that time comes."""
    with connect(home) as db:
        if db.execute("SELECT 1 FROM notices WHERE sent_at > ?", (now(),)).fetchall():
            db.execute("DELETE FROM notices WHERE sent_at > ?", (now(),))
