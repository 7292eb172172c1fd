"""What is different in a run from its job's last one: statuses, models and tool descriptions."""

from typing import Any

from mcprun.store.reader import Reader
from mcprun.store.rows import StoredRun
from mcprun.views import summary
from mcprun.views.wordings import changed, diff, stored_wordings

MOST_NAMED = 12


def changes(reader: Reader, run: StoredRun) -> dict[str, Any] | None:
    if run.kind != "run" or run.narrowed or not run.counts or not (last := reader.before(run)):
        return None
    moves: dict[tuple[str | None, str], list[str]] = {}
    for case, old, new in reader.other_statuses(run.id, last.id):
        moves.setdefault((old, new), []).append(case)
    added = sum(len(cases) for (old, _), cases in moves.items() if old is None)
    was, now = reader.setups(last.id), reader.setups(run.id)
    # A task that did not reach the model in one of the runs says nothing of what it would have been given.
    pairs = [(was[task], setup) for task, setup in now.items() if task in was]
    before = stored_wordings(reader, (old.tools for old, _ in pairs))
    after = stored_wordings(reader, (new.tools for _, new in pairs))
    return {
        "run": last.id,
        "status": last.status,
        "started": summary.local_time(last.started_at),
        "moves": [
            {"old": old, "new": new, "count": len(cases), "cases": cases[:MOST_NAMED]}
            for (old, new), cases in sorted(
                moves.items(), key=lambda move: summary.WORST_FIRST.index(move[0][1])
            )
        ],
        "gone": sum(last.counts.values()) - (sum(run.counts.values()) - added),
        "models": sorted({(old.model, new.model) for old, new in pairs if old.model != new.model}),
        "tools": [
            {"tool": label, "diff": diff(before.get(label), after.get(label))}
            for label in changed(before, after)
        ],
    }
