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

from support.audit import RepeatedWrite, calls_in, payments_in, step_of
from support.endpoint import DROP, Http
from support.ordeal import Ordeal, clerk

KILLS = int(os.environ.get("KILLS", "10"))
SEED = int(os.environ.get("KILL_SEED", "1"))
CUT_SHORT = Http(200, '{"choices": [', {"Content-Length": "500", "Connection": "close"})


@pytest.fixture
def ordeal(project):
    ordeal = Ordeal(project, SEED)
    yield ordeal
    print(f"\nseed {SEED}: {dict(ordeal.figures)}; kills landed in: {dict(ordeal.landings)}")


def test_a_run_killed_at_random_moments_loses_no_work_and_repeats_no_write(ordeal):
    ordeal.kill_often(KILLS)

    assert ordeal.landings["cases"] >= KILLS / 2
    if KILLS >= 100:  # a few kills may all miss a short stretch
        assert set(ordeal.landings) == {"start-up", "storing", "cases", "end"}
        for figure in ("kills of resume", "kills of approve", "happened", "not_happened"):
            assert ordeal.figures[figure]


def test_the_audit_finds_a_repeated_write_once_the_stored_intent_is_taken_out(ordeal, project):
    mute = project.write("mute", "")
    ordeal.kill([ordeal.job], lambda: payments_in(ordeal.ledger))
    mute.unlink()
    with closing(sqlite3.connect(project.home / "runs.db")) as db, db:
        assert db.execute("DELETE FROM events WHERE type = 'intended'").rowcount  # none has a result

    with pytest.raises(RepeatedWrite):
        ordeal.run(["resume", ordeal.stored.run])


def test_a_server_killed_at_random_moments_gets_no_write_twice(ordeal, project):
    process, dead = ordeal.start([ordeal.job]), set()

    def serving():
        return any(entry["pid"] not in dead for entry in ordeal.news)

    *passing, final = ordeal.random_calls(6)
    for moment, delay in (*passing, final):
        assert ordeal.reach(process, serving) and ordeal.reach(process, moment, delay)
        if moment is final[0]:
            shut = project.write("shut", "")
        dead.add(ordeal.kill_server())
    ran = ordeal.audit(process)

    assert len(dead) == 6
    assert ran.code == 1 and ordeal.stored.having("error")
    assert "the till is shut" in ran.json["reason"]
    shut.unlink()
    ordeal.finish()


def test_an_endpoint_that_drops_connections_costs_no_work_and_repeats_no_write(ordeal, model):
    attempts = Counter()
    before_its_write, after_its_write = ordeal.random.sample(range(1, 9), 2)

    def unreliable(request):
        step = step_of(request)
        attempts[step] += 1
        luck = Random(f"{SEED} {step} {attempts[step]}")
        if step in ((before_its_write, 1), (after_its_write, 2)) or luck.random() < 0.15:
            return luck.choice([DROP, CUT_SHORT])
        return clerk(request)

    model.script(unreliable)
    ran = ordeal.run([ordeal.job])

    assert ran.code == 1 and ordeal.stored.having("error") >= {before_its_write, after_its_write}
    assert not ordeal.stored.in_doubt
    paid = payments_in(ordeal.ledger)
    assert (paid[before_its_write], paid[after_its_write]) == (0, 1)
    model.script(clerk)
    ordeal.finish()


def test_a_store_that_can_grow_no_more_stops_the_run_before_any_unrecorded_write(ordeal):
    # In KB: too little for the schema, for the cases' rows, and twice for their steps.
    for least, most in ((20, 200), (100, 250), (600, 800), (400, 600)):
        ran = ordeal.run(ordeal.going_on(), file_size=ordeal.random.randint(least << 10, most << 10))
        assert ran.code == 1 and "cannot use" in ran.err and "runs.db" in ran.err, ran.err

    assert calls_in(ordeal.ledger) and payments_in(ordeal.ledger)
    assert ordeal.stored.having("pending")
    ordeal.finish()
