"""A job's `id`, and checkouts of a job that has none."""

import json
import re
import shutil
import time
from datetime import datetime, timedelta

import pytest
import time_machine

from support.endpoint import DRIP, Http, call, results_in
from support.notification_servers import open_webhook
from support.project import SERVER, server, wait_until

OLD, NEW = "build-101/job.yaml", "build-102/job.yaml"


@pytest.fixture
def pays(model):
    model.script(lambda request: "done" if results_in(request) else call("save"))


def write(project, file, *rows, prompt="Pay the invoice {{ row.id }}.", **keys):
    """A job that pays each row once. Every checkout's server writes to the project's one ledger."""
    task = {"each": [{"id": row} for row in rows or "x"], "once": True, "prompt": prompt}
    servers = {"t": server(writes="allow", cwd=str(project.folder))}
    return project.job(task, file=file, **{"servers": servers} | keys)


def run(project, file, *rows, options=(), **keys):
    return project.command(write(project, file, *rows, **keys), "--json", *options)


def elsewhere(project):
    return {"t": server("staging", writes="allow", cwd=str(project.folder))}


def listed(project, file):
    return [json.loads(line)["run"] for line in project.command("runs", file, "--json").out.splitlines()]


def test_checkouts_with_one_id_share_their_keys_in_both_directions(project, pays):
    run(project, OLD, "x", id="pay")
    assert run(project, NEW, "x", "y", id="pay").statuses == {"a/x": "skipped", "a/y": "ok"}
    assert run(project, OLD, "x", "y", id="pay").statuses == {"a/x": "skipped", "a/y": "skipped"}
    assert project.called == ["save"] * 2


def test_a_job_that_gains_or_loses_an_id_keeps_its_history(project, pays):
    runs = [run(project, OLD), run(project, OLD, id="pay"), run(project, NEW, id="pay"), run(project, NEW)]
    assert [ran.case["status"] for ran in runs] == ["ok", "skipped", "skipped", "skipped"]
    assert listed(project, NEW) == [ran.json["run"] for ran in reversed(runs)]


def test_two_ids_at_one_path_share_nothing(project, pays):
    runs = [run(project, OLD, id=id) for id in ("one", "two", "one", "two")]
    assert [ran.case["status"] for ran in runs] == ["ok", "ok", "skipped", "skipped"]
    assert listed(project, OLD) == [runs[3].json["run"], runs[1].json["run"]]
    assert listed(project, write(project, OLD, id="three")) == []


def test_runs_prune_and_baselines_find_the_history_from_a_checkout_that_has_not_run(project):
    first = project.run(file=OLD, id="pay").json["run"]
    new = project.job(file=NEW, id="pay")
    assert listed(project, new) == [first]
    assert project.command("test", new, "--baseline", "last", "--repeat", 1).code == 0
    assert "Erased 2 run" in project.command("prune", new, "--keep", 0).out


def test_a_saved_baseline_still_serves_when_the_job_gains_an_id(project):
    project.command("test", project.job(), "--save-baseline", "base.json", "--repeat", 1)
    assert project.command("test", project.job(id="pay"), "--baseline", "base.json").code == 0


def test_the_months_spending_follows_the_id(project, model):
    keys = {
        "model": project.model | {"price": {"input": 1e6, "output": 1e6}},
        "budget": {"monthly_cost": 0.5},
    }
    project.run(file=OLD, id="pay", **keys)
    assert (project.run(file=NEW, id="pay", **keys).code, len(model.requests)) == (3, 1)


def test_a_cooldown_follows_the_id(project):
    with open_webhook() as hook:
        keys = {"id": "pay", "notify": {"to": hook.url, "when": "always", "cooldown": "1h"}}
        assert [project.run(file=file, **keys).code for file in (OLD, NEW)] == [0, 0]
        assert len(hook.posts) == 1


def test_one_id_runs_once_at_a_time(project, model):
    model.script(DRIP)
    project.start(project.job(file=OLD, id="pay"))
    wait_until(lambda: model.dripping)
    ran = project.run(file=NEW, id="pay")
    assert (ran.code, ran.json["status"], len(model.requests)) == (3, "skipped", 1)
    assert len(listed(project, OLD)) == 2


def with_own_server(project, file, **keys):
    """A checkout that holds its server, and names it by its whole path."""
    script = project.write(
        f"{file.partition('/')[0]}/server.py",
        f"import runpy; runpy.run_path({SERVER!r}, run_name='__main__')",
    )
    own = server(cwd=str(project.folder), **keys)
    own["args"][1] = str(script)
    return {"t": own}


@pytest.mark.parametrize("has_run_since", [False, True])
def test_a_run_from_a_deleted_checkout_is_resumed_in_the_new_one(project, pays, monkeypatch, has_run_since):
    first = run(project, OLD, id="pay", servers=with_own_server(project, OLD)).json["run"]
    shutil.rmtree("build-101")
    new = write(project, NEW, id="pay", servers=with_own_server(project, NEW))
    assert "run this command in the checkout" in project.command("approve", first, "--yes").err
    if has_run_since:
        assert project.command(new, "--json").case["status"] == "waiting"
    else:
        monkeypatch.chdir("build-102")
    assert (project.command("approve", first, "--yes").code, project.called) == (0, ["save"])


def test_a_run_is_not_resumed_with_the_file_of_another_id(project, pays):
    first = run(project, OLD, id="one", servers={"t": server()}).json["run"]
    run(project, OLD, "y", id="two")
    assert project.command("approve", first, "--yes").code == 2
    write(project, OLD, id="one", servers={"t": server()})
    assert project.command("approve", first, "--yes").code == 0


def due(project, moment, path):
    with time_machine.travel(datetime.fromisoformat(f"2026-05-{moment}Z").timestamp()):
        return project.command("due", path, "--quiet")


def test_due_runs_each_tick_once_whichever_checkout_it_is_given(project, model):
    for file in OLD, NEW:
        project.job(file=file, id="pay", schedule="0 6 * * *", timezone="UTC", servers={})
    due(project, "01T05:00", OLD)
    for day, files in ("01", (OLD, NEW)), ("02", (NEW, OLD)), ("03", (OLD, NEW)):
        assert [due(project, f"{day}T06:01", file).code for file in files] == [0, 0]
    assert [tick[8:13] for (tick,) in project.sql("SELECT tick FROM runs")] == ["01T06", "02T06", "03T06"]
    assert len(project.sql("SELECT * FROM ticks")) == 1


def test_due_resumes_a_killed_tick_of_a_deleted_checkout(project, model):
    keys = {"id": "pay", "schedule": {"cron": "0 6 1 1 *", "catch_up": "last"}, "timezone": "UTC"}
    with time_machine.travel(time.time() - timedelta(days=400).total_seconds()):
        project.command("due", project.job(file=OLD, **keys))
    model.script(DRIP)
    killed = project.start("due", OLD)
    wait_until(lambda: model.dripping)
    killed.kill()
    killed.wait()
    shutil.rmtree("build-101")
    model.script("done")
    assert project.command("due", project.job(file=NEW, **keys)).code == 0
    assert project.sql("SELECT status FROM runs WHERE status != 'skipped'") == [("ok",)]


def test_due_refuses_a_tick_once_where_the_servers_have_changed(project, model):
    keys = {"id": "pay", "schedule": "0 6 * * *", "timezone": "UTC"}
    run(project, OLD, **keys)
    due(project, "01T05:00", OLD)
    write(project, NEW, servers=elsewhere(project), **keys)
    assert [due(project, "01T06:01", NEW).code for _ in range(2)] == [2, 0]


@pytest.mark.parametrize(("options", "status"), [(["--moved-from", OLD], "skipped"), (["--fresh"], "ok")])
def test_an_id_with_other_server_addresses_is_refused_until_the_user_decides(project, pays, options, status):
    run(project, OLD, id="pay")
    ran = project.command(new := write(project, NEW, id="pay", servers=elsewhere(project)))
    assert (ran.code, "--moved-from" in ran.err, "--fresh" in ran.err) == (2, True, True)
    assert project.command(new, "--json", *options).case["status"] == status
    assert project.command(new, "--json").case["status"] == "skipped"


def test_fresh_never_loses_the_keys_of_the_same_file(project, pays):
    run(project, OLD, id="pay")
    assert run(project, OLD, id="pay", servers=elsewhere(project)).code == 2
    assert (
        run(project, OLD, id="pay", servers=elsewhere(project), options=["--fresh"]).case["status"]
        == "skipped"
    )


@pytest.mark.parametrize(
    ("variable", "before", "after", "code"),
    [
        ("API_TOKEN", "tok-3f9a1c77e2", "tok-81be04d5aa", 0),
        ("DATABASE_URL", "postgres://u:pw-3f9a1c77e2@db/shop", "postgres://u:pw-81be04d5aa@db/shop", 0),
        ("BUILD", "101", "102", 0),
        ("DATABASE_URL", "postgres://u:pw-3f9a1c77e2@db/shop", "postgres://u:pw-3f9a1c77e2@staging/shop", 2),
    ],
)
def test_a_checkouts_folder_and_a_rotated_secret_are_no_other_address(
    project, pays, variable, before, after, code
):
    run(project, OLD, id="pay", servers=with_own_server(project, OLD, writes="allow", env={variable: before}))
    ran = run(
        project, NEW, id="pay", servers=with_own_server(project, NEW, writes="allow", env={variable: after})
    )
    assert (ran.code, project.called) == (code, ["save"])
    assert "3f9a1c77e2" not in str(project.sql("SELECT * FROM job_ids"))


def test_an_added_server_is_no_other_address(project, pays):
    run(project, OLD, id="pay")
    servers = {"t": server(writes="allow", cwd=str(project.folder)), "u": server("u")}
    assert run(project, NEW, id="pay", servers=servers).case["status"] == "skipped"


def test_a_copy_that_kept_the_id_is_refused_and_a_renamed_file_is_not(project, pays):
    run(project, "pay.yaml", id="pay")
    assert "give a copy another id" in project.command(write(project, "remind.yaml", id="pay")).err
    (project.folder / "pay.yaml").unlink()
    assert project.command("remind.yaml", "--json").case["status"] == "skipped"


def test_init_writes_a_random_id(project):
    for file in "a.yaml", "b.yaml":
        project.command("init", "-o", file)
    assert len({*re.findall(r"(?m)^id: (\S+)", project.read("a.yaml") + project.read("b.yaml"))}) == 2


@pytest.mark.parametrize(
    ("file", "keys"),
    [
        (NEW, {}),
        (NEW, {"prompt": "Something else altogether, for {{ row.id }}."}),
        (NEW, {"id": "pay"}),
        ("main/job.yaml", {"prompt": "Please pay the invoice {{ row.id }} today."}),
        ("copy.yaml", {}),
    ],
)
def test_a_second_checkout_does_not_repeat_the_firsts_keys(project, pays, file, keys):
    run(project, OLD)
    ran = project.command(write(project, file, **keys))
    assert (ran.code, project.called) == (2, ["save"])
    assert [word for word in ("--moved-from", "--fresh") if word not in ran.err] == []
    assert ('"id"' in ran.err) == ("id" not in keys)


def test_a_second_checkout_is_noticed_after_prune_and_when_it_has_keys_of_its_own(project, pays):
    run(project, OLD, "x")
    project.command("prune", "--keep", 0)
    assert run(project, "main/job.yaml", "y").code == 0
    assert run(project, "main/job.yaml", "x", "y").code == 2
    assert run(project, "main/job.yaml", "x", "y", options=["--moved-from", OLD]).code == 0
    assert (project.command(OLD).code, project.called) == (2, ["save"] * 2)


def test_an_unfinished_key_of_the_first_checkout_counts_too(project, model):
    model.script(call("save"), Http(400))
    run(project, OLD)
    assert run(project, NEW).code == 2
    assert run(project, NEW, options=["--moved-from", OLD]).case["status"] == "waiting"


def test_fresh_settles_it_for_both_jobs(project, pays):
    run(project, OLD, "x")
    assert run(project, NEW, "x", "y", options=["--fresh"]).code == 0
    assert [run(project, file, "x", "y", "z").code for file in (OLD, NEW)] == [0, 0]


@pytest.mark.parametrize(
    ("file", "row", "keys"),
    [
        ("build-101/other.yaml", "x", {"prompt": "Translate {{ row.id }}."}),
        ("support/job.yaml", "x", {"prompt": "Translate {{ row.id }}."}),
        (NEW, "y", {}),
    ],
)
def test_another_job_with_the_same_task_id_is_not_held_up(project, pays, file, row, keys):
    run(project, OLD)
    assert run(project, file, row, **keys).case["status"] == "ok"


def test_jobs_with_different_ids_are_never_taken_for_one(project, pays):
    assert [run(project, file, id=id).case["status"] for file, id in ((OLD, "a"), (NEW, "b"))] == ["ok", "ok"]
