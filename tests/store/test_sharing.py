"""Several processes and one database."""

import resource
import signal
import sqlite3
import stat
import threading
from contextlib import closing

from support.endpoint import call
from support.project import server, wait_until


def lock(project):
    db = sqlite3.connect(project.home / "runs.db", check_same_thread=False, isolation_level=None)
    db.execute("BEGIN IMMEDIATE")
    return db


def test_eight_runners_share_a_new_database_while_a_report_is_built(project, model):
    model.script(call("echo"), "done")
    jobs = [
        project.job({"each": [1, 2, 3], "prompt": f"{n} {{{{ row }}}}"}, file=f"{n}.yaml") for n in range(8)
    ]
    runners = [project.start(job, "--quiet") for job in jobs]
    exports = set()
    while any(runner.poll() is None for runner in runners):
        exports.add(project.finish(project.start("export")).code)
    assert [(ran.code, ran.err) for ran in map(project.finish, runners)] == [(0, "")] * 8
    assert exports <= {0, 2}  # 2 before the first run is there
    assert project.sql("SELECT status, count(*) FROM cases GROUP BY 1") == [("ok", 24)]
    assert project.sql("SELECT count(*) FROM tool_results") == [(24,)]
    assert (len(model.requests), len(project.ledger)) == (48, 24)


def test_a_passing_lock_delays_a_write_and_fails_nothing(project, model):
    sent_under_lock = []

    def lock_then_write(_):
        db = lock(project)
        threading.Timer(10, lambda: (sent_under_lock.extend(project.called), db.close())).start()
        return call("save")

    model.script(lock_then_write, "done")
    ran = project.run(servers={"t": server(writes="allow")}, limits={"time": "5s"})
    assert (ran.code, project.called, sent_under_lock) == (0, ["save"], [])
    assert len(project.events("returned")) == 1


def test_a_lock_that_never_clears_is_a_clear_error_and_nothing_is_sent(project, model, monkeypatch):
    monkeypatch.setenv("MCP_RUN_LOCK_WAIT", "1")
    held = []
    model.script(lambda _: held.append(lock(project)) or call("save"))
    ran = project.run({"each": [1, 2]}, servers={"t": server(writes="allow")}, concurrency=1)
    held[0].close()
    assert (ran.code, project.called, len(model.requests)) == (1, [], 1)
    assert "runs.db: database is locked; close the program" in ran.err


def test_a_store_that_cannot_grow_stops_the_run(project, model):
    model.script([call("big", size=40_000), call("save")], "done")
    job = project.job({"each": list(range(50)), "prompt": "{{ row }}"}, servers={"t": server(writes="allow")})
    cap = (1 << 20, 1 << 20)
    ran = project.finish(
        project.spawn(job, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, cap))
    )
    assert ran.code == 1
    assert "cannot use" in ran.err and "mcp-run resume" in ran.err and "Traceback" not in ran.err
    [(intents,)] = project.sql("SELECT count(*) FROM events WHERE type = 'intended'")
    assert project.called.count("save") <= intents < 50


def test_the_store_is_private_and_keeps_shared_texts_once(project):
    project.run({"each": [1, 2, 3]}, system="Be brief.")
    assert project.sql("PRAGMA journal_mode") == [("wal",)]
    assert project.sql("SELECT count(*) FROM texts") == [(2,)]
    for path in project.home, project.home / "runs.db", project.home / "reports":
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0


def test_a_newer_or_damaged_database_is_left_alone(project, model):
    project.run()
    with closing(sqlite3.connect(project.home / "runs.db")) as db:
        db.execute("PRAGMA user_version = 99")
    assert "a newer mcp-run wrote it" in project.run().err
    (project.home / "runs.db").write_text("not a database, and long enough to tell")
    for ran in project.run(), project.command("runs"):
        assert (ran.code, "file is not a database" in ran.err) == (1, True)
    assert len(model.requests) == 1


def test_a_second_signal_ends_the_wait_for_a_lock(project, model):
    held = []
    model.script(lambda _: held.append(lock(project)) or call("save"))
    runner = project.start(project.job(servers={"t": server(writes="allow")}))
    wait_until(lambda: held)
    runner.send_signal(signal.SIGINT)
    runner.send_signal(signal.SIGTERM)
    ran = project.finish(runner, 30)
    held[0].close()
    assert (ran.code, project.called) == (1, [])
