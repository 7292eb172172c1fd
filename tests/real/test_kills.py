"""Whatever ends a process, no stored work is lost and no write happens twice.

The full test, which takes about ten minutes and prints its figures:

    KILLS=200 KILL_SEED=1 pytest -s tests/real/test_kills.py -k loses_no_work
"""

import os
import sqlite3
from collections import Counter
from contextlib import closing
from random import Random

import pytest

from support.audit import DuplicateWriteError, calls_in, is_probe, order_of, payments_in, step_of
from support.crash_harness import CrashHarness, payment_model
from support.endpoint import DROP, Http

KILLS = int(os.environ.get("KILLS", "10"))
SEED = int(os.environ.get("KILL_SEED", "1"))
CUT_SHORT = Http(200, '{"choices": [', {"Content-Length": "500", "Connection": "close"})


@pytest.fixture
def harness(project):
    harness = CrashHarness(project, SEED)
    yield harness
    print(f"\nseed {SEED}: {dict(harness.counts)}; kills landed in: {dict(harness.kill_phases)}")


def test_a_run_killed_at_random_moments_loses_no_work_and_repeats_no_write(harness):
    harness.kill_repeatedly(KILLS)

    assert harness.kill_phases["cases"] >= KILLS / 2
    if KILLS >= 100:  # a few kills may all miss a short phase
        assert set(harness.kill_phases) == {"start-up", "storing", "cases", "end"}
        for count in ("kills of resume", "kills of approve", "happened", "not_happened"):
            assert harness.counts[count]


def test_the_audit_finds_a_repeated_write_once_the_stored_intent_is_taken_out(harness, project):
    no_reply = project.write("no_reply", "")
    harness.kill([harness.job], lambda: payments_in(harness.ledger))
    no_reply.unlink()
    with closing(sqlite3.connect(project.home / "runs.db")) as db, db:
        assert db.execute("DELETE FROM events WHERE type = 'intended'").rowcount  # none has a result

    with pytest.raises(DuplicateWriteError):
        harness.run(["resume", harness.stored.run])


def test_a_server_killed_at_random_moments_gets_no_write_twice(harness, project):
    process, dead = harness.start([harness.job]), set()

    def serving():
        return any(entry["pid"] not in dead for entry in harness.new_entries)

    *passing, final = harness.random_kill_points(6)
    for condition, delay in (*passing, final):
        assert harness.wait_for(process, serving) and harness.wait_for(process, condition, delay)
        if condition is final[0]:
            offline = project.write("offline", "")
        dead.add(harness.kill_server())
    ran = harness.audit(process)

    assert len(dead) == 6
    # Kills that follow each other closely may use up a call's three attempts. Nothing else may fail.
    failed = project.sql("SELECT id, reason FROM cases WHERE status = 'error'")
    for case, reason in failed:
        assert reason.endswith("(3 attempts)")
        assert len(harness.stored.events_of(order_of(case), "retried")) >= 2
    assert ran.code == (1 if failed else 3) and harness.stored.with_status("pending")
    assert "the payment server is offline" in ran.json["reason"]
    offline.unlink()
    harness.finish_round()


def test_an_endpoint_that_drops_connections_costs_no_work_and_repeats_no_write(harness, model):
    attempts = Counter()
    before_its_write, after_its_write = harness.random.sample(range(1, 9), 2)

    def unreliable(request):
        if is_probe(request):  # the provider is up, so a request that always fails is its case's error
            return "Yes."
        step = step_of(request)
        attempts[step] += 1
        luck = Random(f"{SEED} {step} {attempts[step]}")
        if step in ((before_its_write, 1), (after_its_write, 2)) or luck.random() < 0.15:
            return luck.choice([DROP, CUT_SHORT])
        return payment_model(request)

    model.script(unreliable)
    ran = harness.run([harness.job])

    assert ran.code == 1 and harness.stored.with_status("error") >= {before_its_write, after_its_write}
    assert not harness.stored.in_doubt
    paid = payments_in(harness.ledger)
    assert (paid[before_its_write], paid[after_its_write]) == (0, 1)
    model.script(payment_model)
    harness.finish_round()


def test_a_store_that_can_grow_no_more_stops_the_run_before_any_unrecorded_write(harness):
    # In KB: too little for the schema, for the cases' rows, and twice for their steps.
    for least, most in ((20, 200), (100, 250), (600, 800), (400, 600)):
        ran = harness.run(harness.next_command(), file_size=harness.random.randint(least << 10, most << 10))
        assert ran.code == 1 and "cannot use" in ran.err and "runs.db" in ran.err, ran.err

    assert calls_in(harness.ledger) and payments_in(harness.ledger)
    assert harness.stored.with_status("pending")
    harness.finish_round()
