"""When each notice was last delivered, for `cooldown`."""

from datetime import datetime
from pathlib import Path

from mcprun.store.database import connected, now


def last_sent(home: Path, job: str, status: str) -> dict[str, datetime]:
    with connected(home) as db:
        rows = db.execute("SELECT notice, sent_at FROM notices WHERE job = ? AND status = ?", (job, status))
        return {notice: datetime.fromisoformat(sent_at) for notice, sent_at in rows}


def record_sent(home: Path, job: str, notice: str, status: str) -> None:
    """Once told of a recovery, the reader must hear of the next failure, and the other way round."""
    with connected(home) as db, db:
        db.execute("BEGIN IMMEDIATE")
        query = "DELETE FROM notices WHERE job = ? AND notice = ? AND (status = 'ok') != (? = 'ok')"
        db.execute(query, (job, notice, status))
        query = "INSERT OR REPLACE INTO notices (job, notice, status, sent_at) VALUES (?, ?, ?, ?)"
        db.execute(query, (job, notice, status, now()))
