"""Takes one guard against repeated writes out of the product, in the process that calls `take_out`."""

from mcprun.agent import consent, failures
from mcprun.engine import adoption, reruns, runner
from mcprun.engine.case import CaseRun
from mcprun.job import matching
from mcprun.store import lineage, prune

_same_write, _case_redone = consent._same_write, adoption.CaseRedone


async def _no_sync(_case):
    pass


def _same_write_in_earlier_reply(call, state):
    same = _same_write(call, state)
    return None if same and same.call.id in state.round_results else same


def _same_write_in_this_reply(call, state):
    same = _same_write(call, state)
    return same if same and same.call.id in state.round_results else None


# Each guard's owner and name, and what is put in its place.
GUARDS = {
    "intent_sync": (CaseRun, "sync", _no_sync),
    "duplicate_in_one_reply": (consent, "_same_write", _same_write_in_earlier_reply),
    "repeat_in_later_reply": (consent, "_same_write", _same_write_in_this_reply),
    "approval_after_failed_write": (failures, "failed_write_before", lambda *_: None),
    "going_on_from_last_run": (reruns, "open_runs", lambda *_: []),
    "redone_or_edited_case": (adoption, "CaseRedone", lambda why, *_, **__: _case_redone(why, (), False)),
    "match_of_edited_rows": (matching, "_edited_rows", lambda *_: {}),
    "refusal_to_resume_replaced_run": (runner, "refuse_if_redone", lambda *_, **__: None),
    "keeping_uncovered_sources": (lineage, "with_sources", lambda _reader, run, **_: [run]),
    "prune_sparing_the_run": (prune, "guards_writes", lambda *_: False),
}


def take_out(guard):
    owner, name, replacement = GUARDS[guard]
    assert hasattr(owner, name), f"the guard {guard} has moved"
    setattr(owner, name, replacement)
