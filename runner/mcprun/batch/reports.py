"""Writing a run's report, and the index of all runs."""

from contextlib import suppress
from pathlib import Path

from mcprun.batch.files import write_whole
from mcprun.store.database import StoreError, reports_folder
from mcprun.store.locks import Busy, index_lock
from mcprun.store.reader import open_reader
from mcprun.store.rows import StoredRun
from mcprun.views.history import index_html
from mcprun.views.report import report_html


def write_report(home: Path, run: StoredRun, path: Path) -> None:
    reports_folder(home).mkdir(mode=0o700, exist_ok=True)
    with open_reader(home) as reader:
        write_whole(path, report_html(reader, run, beside_index=path.parent == reports_folder(home)))


def write_index(home: Path) -> None:
    """Nothing fails for want of it. Writers take turns, so that the last page is also the newest."""
    with suppress(OSError, Busy, StoreError), index_lock(home), open_reader(home) as reader:
        reports_folder(home).mkdir(mode=0o700, exist_ok=True)
        write_whole(reports_folder(home) / "index.html", index_html(reader, reports_folder(home)))
