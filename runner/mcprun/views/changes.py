"""How a run differs from its job's last one: in the statuses of its cases, its models and its tools."""

from collections import defaultdict
from dataclasses import dataclass

from mcprun.job.matching import match_cases
from mcprun.job.plan import Case
from mcprun.store.lineage import keyed_tasks
from mcprun.store.reader import Reader
from mcprun.store.records import CaseOutline, StoredRun
from mcprun.views.summary import WORST_FIRST
from mcprun.views.tool_diff import changed_tools, definition_diff, stored_definitions

StatusChange = tuple[str | None, str]  # a case's status in the last run, if it was there, and in this one


@dataclass(frozen=True, slots=True)
class RunChanges:
    """What has changed since the `last` run."""

    last: StoredRun
    moves: list[tuple[StatusChange, list[CaseOutline]]]  # the worst first
    gone: list[str]  # the ids of the cases that only the last run had
    models: list[tuple[str, str]]
    tools: list[dict[str, str | bool]]
    uncompared: list[str]  # the tasks that were given a model and tools in only one of the runs
    compared: bool  # some task was given them in both


def changes_since_last_run(reader: Reader, run: StoredRun) -> RunChanges | None:
    if run.kind != "run" or run.narrowed or not run.counts or not (last := reader.previous_run(run)):
        return None
    moves, gone = _status_changes(reader, last, run)
    was, now = reader.setups(last.id), reader.setups(run.id)
    pairs = [(was[task], setup) for task, setup in now.items() if task in was]
    before = stored_definitions(reader, (old.tools for old, _ in pairs))
    after = stored_definitions(reader, (new.tools for _, new in pairs))
    return RunChanges(
        last,
        moves=sorted(moves.items(), key=lambda move: WORST_FIRST.index(move[0][1])),
        gone=gone,
        models=sorted({(old.model, new.model) for old, new in pairs if old.model != new.model}),
        tools=[
            {"tool": label, "diff": definition_diff(before.get(label), after.get(label))}
            | {"is_new": label not in before, "is_gone": label not in after}
            for label in changed_tools(before, after)
        ],
        uncompared=sorted(was.keys() ^ now.keys()),
        compared=bool(pairs),
    )


def _status_changes(
    reader: Reader, last: StoredRun, run: StoredRun
) -> tuple[dict[StatusChange, list[CaseOutline]], list[str]]:
    """The cases whose status has changed, and the ids of those that are gone."""
    moves = defaultdict[StatusChange, list[CaseOutline]](list)
    earlier, keyed, was_keyed = (
        reader.outlines(last.id),
        keyed_tasks(reader, run.id),
        keyed_tasks(reader, last.id),
    )
    left = {case.id: case.status for cases in earlier.values() for case in cases}
    for task, cases in reader.outlines(run.id).items():
        matches = _matches(task, cases, earlier.get(task, []), (task in keyed, task in was_keyed))
        for case in cases:
            if (old := left.pop(matches.get(case.id, ""), None)) != case.status:
                moves[old, case.status].append(case)
    return moves, list(left)


def _matches(
    task: str, new: list[CaseOutline], old: list[CaseOutline], keyed: tuple[bool, bool]
) -> dict[str, str]:
    """Each case's id in the last run. A row with no key is known by its content, since its number shifts."""
    if [(one.id, one.row) for one in new] == [(one.id, one.row) for one in old]:  # spares parsing the rows
        return {one.id: one.id for one in new}
    ours, theirs = ([Case(task, one.key, one.row) for one in cases] for cases in (new, old))
    return match_cases(ours, theirs, (), keyed=keyed)
