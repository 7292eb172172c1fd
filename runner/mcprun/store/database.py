"""Where the database lives, and bringing its schema up to date."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from mcprun.errors import StoreError

MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))


def default_home() -> Path:
    import platformdirs  # slow to import, and `--help` has no use for it

    home = os.environ.get("MCP_RUN_HOME") or platformdirs.user_data_dir("mcp-run", appauthor=False)
    return Path(home).expanduser().absolute()


def reports_folder(home: Path) -> Path:
    return home / "reports"


def lock_wait() -> float:
    """How many seconds to wait for another process's lock."""
    seconds = os.environ.get("MCP_RUN_LOCK_WAIT", "")
    return float(seconds) if seconds.isdecimal() else 60.0


def now() -> str:
    return timestamp(datetime.now(UTC))


def timestamp(moment: datetime) -> str:
    """A time as it is stored. These sort as text."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def prepare_database(home: Path) -> Path:
    """The database's path, once it exists and has the current schema."""
    path = home / "runs.db"
    try:
        if not path.exists() or _version(path) != len(MIGRATIONS):
            from filelock import FileLock

            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Switching to WAL does not wait for other connections as a write does, so runners take turns.
            with FileLock(home / "migrate.lock", mode=0o600):
                if not path.exists():
                    path.touch(mode=0o600)  # SQLite gives its side files the same mode
                _migrate(path)
    except (OSError, sqlite3.Error) as error:
        raise StoreError(home, error) from None
    return path


@contextmanager
def connect(home: Path) -> Iterator[sqlite3.Connection]:
    """Open the database in autocommit mode. Raises `StoreError`, also for a statement that fails."""
    try:
        with closing(
            sqlite3.connect(prepare_database(home), timeout=lock_wait(), isolation_level=None)
        ) as db:
            yield db
    except sqlite3.Error as error:
        raise StoreError(home, error) from None


def _version(path: Path) -> int:
    with closing(sqlite3.connect(path, timeout=lock_wait())) as db:
        return int(db.execute("PRAGMA user_version").fetchone()[0])


def _migrate(path: Path) -> None:
    version = _version(path)
    if version > len(MIGRATIONS):
        raise StoreError(path.parent, "a newer mcp-run wrote it; upgrade this one")
    with closing(sqlite3.connect(path, timeout=lock_wait(), isolation_level=None)) as db:
        db.execute("PRAGMA page_size = 16384")  # results of a few KB would leave small pages half empty
        db.execute("PRAGMA auto_vacuum = INCREMENTAL")  # `prune` then needs no room for a copy
        db.execute("PRAGMA journal_mode = WAL")
        for number, script in enumerate(MIGRATIONS[version:], version + 1):
            db.executescript(
                f"BEGIN IMMEDIATE; {script.read_text('utf-8')} PRAGMA user_version = {number}; COMMIT"
            )
