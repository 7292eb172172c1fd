"""`once: per_period`, `once: forever`, and where plain `true` is refused."""

import sqlite3
from contextlib import closing

import pytest

from support.endpoint import Http, call
from support.project import ROOT, server

NOVEMBER, DECEMBER = "2026-11", "2026-12"


def run(project, once, period, *options, **task):
    task = {"each": [{"id": "x"}], "once": once, "prompt": "Bill {{ row.id }} for {{ period }}.", **task}
    job = project.job(task, period="month", servers={"t": server(writes="allow")})
    return project.command(job, "--json", "--period", period, *options)


@pytest.mark.parametrize(
    "task",
    [
        {},
        {"prompt": "Go.", "system": "It is {{ period.start }}."},
        {"prompt": "Go.", "attach": "{{ period }}.txt"},
    ],
)
def test_plain_true_is_refused_where_the_model_sees_the_period_and_the_key_does_not(project, task):
    project.write(f"{NOVEMBER}.txt", "sales")
    ran = run(project, True, NOVEMBER, **task)
    assert (ran.code, "once: per_period" in ran.err, "once: forever" in ran.err) == (2, True, True)


@pytest.mark.parametrize(
    ("task", "status"),
    [({"key": "{{ row.id }}-{{ period }}"}, "ok"), ({"prompt": "Go.", "when": "period > '2026'"}, "skipped")],
)
def test_plain_true_stays_where_it_is_clear(project, task, status):
    assert [run(project, True, period, **task).case["status"] for period in (NOVEMBER, DECEMBER)] == [
        "ok",
        status,
    ]


@pytest.mark.parametrize(
    ("once", "fix"), [("per_period", "needs a period"), ("monthly", "per_period or forever")]
)
def test_a_wrong_once_says_what_to_write(project, once, fix):
    ran = project.run({"each": [{"id": "x"}], "once": once})
    assert (ran.code, fix in ran.err) == (2, True)


def test_per_period_keeps_each_periods_answer_even_after_prune(project, model):
    model.script("November", on=NOVEMBER)
    model.script("December", on=DECEMBER)
    first = [run(project, "per_period", period).case for period in (NOVEMBER, DECEMBER)]
    project.command("prune", "--keep", 0)
    again = [run(project, "per_period", period).case for period in (NOVEMBER, DECEMBER)]
    assert [case["answer"] for case in first + again] == ["November", "December"] * 2
    assert len(model.requests) == 2


def test_a_key_counts_for_its_runs_period_when_the_kind_of_once_changes(project):
    runs = [("forever", NOVEMBER), ("forever", DECEMBER), ("per_period", NOVEMBER), ("per_period", DECEMBER)]
    statuses = [run(project, *one).case["status"] for one in [*runs, ("forever", "2027-01")]]
    assert statuses == ["ok", "skipped", "skipped", "ok", "skipped"]


def test_an_unfinished_key_blocks_only_its_own_period(project, model):
    model.script(call("save"), Http(400), on=NOVEMBER)
    run(project, "per_period", NOVEMBER)
    assert run(project, "per_period", DECEMBER).case["status"] == "ok"
    assert run(project, "per_period", NOVEMBER, "--fresh").case["status"] == "waiting"


@pytest.mark.parametrize(("answer", "status"), [("--happened", "skipped"), ("--not-happened", "ok")])
def test_an_unfinished_key_of_forever_is_decided_in_a_later_period(project, model, answer, status):
    model.script(call("save"), Http(400), on=NOVEMBER)
    run(project, "forever", NOVEMBER)
    assert run(project, "forever", DECEMBER).case["status"] == "waiting"
    assert project.command("approve", answer, "--json").case["status"] == status


def to_released_schema(project):
    """Copy the store into one that has only the first migration."""
    path = project.home / "runs.db"
    with closing(sqlite3.connect(path)) as new, closing(sqlite3.connect(":memory:")) as old:
        old.executescript((ROOT / "runner/mcprun/store/migrations/0001_runs.sql").read_text())
        for (table,) in old.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            columns = [column[1] for column in old.execute(f"PRAGMA table_info({table})")]
            rows = new.execute(f"SELECT {', '.join(columns)} FROM {table}").fetchall()
            old.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})", rows)
        old.execute("PRAGMA user_version = 1")
        old.commit()
        for file in project.home.glob("runs.db*"):
            file.unlink()
        old.execute("VACUUM INTO ?", (str(path),))


def test_a_key_from_before_the_upgrade_counts_for_its_runs_period(project):
    run(project, True, NOVEMBER, prompt="Go.")
    to_released_schema(project)
    statuses = [run(project, "per_period", period).case["status"] for period in (NOVEMBER, DECEMBER)]
    assert statuses == ["skipped", "ok"]


@pytest.mark.parametrize(
    ("options", "status"), [(["--moved-from", "job.yaml"], "skipped"), (["--fresh"], "ok")]
)
def test_the_user_is_asked_for_the_period_of_a_key_whose_run_was_pruned_before(project, options, status):
    run(project, True, NOVEMBER, prompt="Go.")
    project.command("prune", "--keep", 0)
    to_released_schema(project)
    assert run(project, "forever", DECEMBER).case["status"] == "skipped"
    assert run(project, "per_period", NOVEMBER).code == 2
    assert run(project, "per_period", NOVEMBER, *options).case["status"] == status
    assert run(project, "per_period", DECEMBER).case["status"] == "ok"


def test_a_run_that_was_frozen_with_plain_true_still_resumes(project, model):
    model.script(Http(400), "done")
    run(project, "forever", NOVEMBER)
    with closing(sqlite3.connect(project.home / "runs.db")) as db, db:
        db.execute("UPDATE plans SET spec = json_set(spec, '$.tasks[0].once', json('true'))")
    assert run(project, True, NOVEMBER).code == 2
    assert project.command("resume", "--errors", "--json").case["status"] == "ok"
