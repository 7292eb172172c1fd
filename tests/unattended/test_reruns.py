"""The same command again, after a run that sent writes and did not end ok."""

import signal
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from support.endpoint import DRIP, Http, call, prompt_of, results_in
from support.notification_servers import open_webhook
from support.project import is_running, server, wait_until

PEOPLE = ["ann", "bob", "cy", "dee", "eve"]
ALLOW = {"t": server(writes="allow")}
PAY = {"each": "people.csv", "prompt": "Pay {{ row.name }} {{ row.amount }}"}


def has_result(request):
    return results_in(request) or "has been made" in prompt_of(request)


def payer(request):
    _, name, amount = prompt_of(request).split()[:3]
    return "Paid." if has_result(request) else call("refund", to=name, amount=int(amount))


def people(project, names=PEOPLE, *, ids=True, **amounts):
    head, line = ("id,name,amount", "{0},{0},{1}") if ids else ("name,amount", "{0},{1}")
    project.write("people.csv", "\n".join([head, *(line.format(one, amounts.get(one, 10)) for one in names)]))


def paid(project):
    return sorted(entry["args"]["to"] for entry in project.ledger if entry["tool"] == "refund")


def bad_night(project, model, task=PAY, *options, ids=True, **keys):
    """Everybody is paid but cy, whose request is refused."""
    people(project, ids=ids)
    model.script(payer)
    model.script(Http(400), payer, on="cy")
    first = project.run(task, *options, **{"servers": ALLOW} | keys)
    assert (first.code, paid(project)) == (1, ["ann", "bob", "dee", "eve"])
    model.script(payer, on="cy")
    model.requests.clear()
    return first.json["run"]


def again(project, *options):
    return project.command("job.yaml", "--json", *options)


def test_only_the_case_that_failed_is_done_and_the_others_are_adopted(project, model):
    first = bad_night(project, model, outputs=[{"task": "a", "path": "paid.csv"}])
    ran = again(project)
    assert (ran.code, paid(project), set(model.prompts)) == (0, PEOPLE, {"Pay cy 10"})
    assert (ran.cases["a/ann"]["adopted_from"], ran.cases["a/ann"]["input_tokens"]) == (first, 0)
    assert project.read("paid.csv").count("Paid.") == 5
    assert [word for word in (first, "--fresh", '"period"') if word not in ran.err] == []


def test_after_an_ok_run_the_same_command_is_new_work(project, model):
    bad_night(project, model)
    assert [again(project).code, again(project).code] == [0, 0]
    assert paid(project) == sorted(PEOPLE * 2)


@pytest.mark.parametrize("options", [("--fresh",), ("--var", "batch=2"), ("--period", "2020-01")])
def test_another_period_other_vars_or_fresh_is_new_work(project, model, options):
    bad_night(project, model, period="month", vars={"batch": 1})
    assert (again(project, *options).code, len(paid(project))) == (0, 9)


def test_a_var_from_the_environment_is_new_work_and_the_old_work_is_still_guarded(
    project, model, monkeypatch
):
    monkeypatch.setenv("REGION", "north")
    bad_night(project, model, vars={"region": "${REGION}"})
    monkeypatch.setenv("REGION", "south")
    assert (again(project).code, len(paid(project))) == (0, 9)
    monkeypatch.setenv("REGION", "north")
    assert (again(project).code, len(paid(project))) == (0, 10)


@pytest.mark.parametrize(("keys", "options"), [({"vars": {"to": "b"}}, ()), ({}, ("--var", "to=a"))])
def test_a_var_edited_in_the_file_or_given_its_own_value_is_the_same_work(project, model, keys, options):
    bad_night(project, model, vars={"to": "a"})
    ran = project.run(PAY, *options, **{"servers": ALLOW, "vars": {"to": "a"}} | keys)
    assert (ran.code, paid(project)) == (0, PEOPLE)


def test_a_write_of_unknown_outcome_still_waits_and_is_listed_once(project, model):
    model.script(call("save", then="die_once"), "done")
    first, second = (project.run(servers=ALLOW) for _ in range(2))
    assert (second.code, second.case["status"], project.called) == (3, "waiting", ["save"])
    assert project.command("approve").out.count("Decide:") == 1
    old = project.command("approve", first.json["run"], "--not-happened")
    assert (old.code, second.json["run"] in old.err) == (2, True)
    assert (project.command("approve", "--happened").code, project.called) == (0, ["save"])


def test_a_run_whose_notice_failed_sends_only_the_notice_again(project, model):
    people(project)
    model.script(payer)
    with open_webhook() as hook:
        keys = {"servers": ALLOW, "notify": {"to": hook.url, "when": "always"}}
        hook.status = 400
        assert project.run(PAY, **keys).code == 1
        hook.status = 200
        assert (project.run(PAY, **keys).code, paid(project)) == (0, PEOPLE)


@pytest.mark.parametrize("options", [("--limit", 2), ("--task", "b")])
def test_a_part_of_the_job_that_ends_ok_does_not_settle_the_rest(project, model, options):
    model.script("Hello.", on="Hi")
    bad_night(project, model, tasks=[{"id": "a", **PAY}, {"id": "b", "prompt": "Hi."}])
    assert again(project, *options).code == 0
    assert "Erased 0" in project.command("prune", "--keep", 0).out
    assert (again(project).code, paid(project)) == (0, PEOPLE)


def test_the_same_part_of_a_job_is_new_work_once_it_has_ended_ok(project, model):
    bad_night(project, model, PAY, "--limit", 5)
    assert [again(project, "--limit", 5).code for _ in range(2)] == [0, 0]
    assert paid(project) == sorted(PEOPLE * 2)


def test_a_row_that_is_taken_out_and_put_back_is_not_paid_again(project, model):
    bad_night(project, model)
    model.script(Http(400), on="cy")
    people(project, PEOPLE[1:])
    assert again(project).code == 1
    project.command("prune", "--keep", 0)
    model.script(payer, on="cy")
    people(project)
    assert (again(project).code, paid(project)) == (0, PEOPLE)


def test_prune_spares_the_last_run_alone_once_it_has_every_write(project, model):
    bad_night(project, model)
    model.script(Http(400), on="cy")
    again(project)
    assert "Erased 1 " in project.command("prune", "--keep", 0).out
    model.script(payer, on="cy")
    assert (again(project).code, paid(project)) == (0, PEOPLE)
    assert "Erased 2 " in project.command("prune", "--keep", 0).out


def test_skipped_runs_and_tests_are_passed_over(project, model):
    bad_night(project, model)
    project.command("test", "job.yaml", "--repeat", 1)
    assert again(project, "--redo", "nobody").json["status"] == "skipped"
    assert (again(project).code, paid(project)) == (0, PEOPLE)


@pytest.mark.parametrize("ids", [True, False])
def test_rows_that_are_moved_added_or_removed_are_told_apart(project, model, ids):
    bad_night(project, model, ids=ids)
    people(project, ["eve", "cy", "bob", "zed", "ann"], ids=ids)
    assert (again(project).code, paid(project)) == (0, [*PEOPLE, "zed"])


def test_equal_rows_are_matched_by_their_occurrence(project, model):
    bad_night(project, model, ids=False)
    people(project, ["ann", *PEOPLE], ids=False)
    assert (again(project).code, paid(project)) == (0, ["ann", *PEOPLE])


@pytest.mark.parametrize("ids", [True, False])
@pytest.mark.parametrize(("answer", "status", "payments"), [("--yes", "ok", 2), ("--no", "declined", 1)])
def test_a_paid_row_that_is_edited_waits_for_a_person(project, model, ids, answer, status, payments):
    bad_night(project, model, ids=ids)
    people(project, PEOPLE[::-1], ids=ids, bob=25, cy=30)
    for ran in again(project), again(project):
        (waiting,) = (case for case in ran.cases.values() if case["status"] != "ok")
        assert (ran.code, paid(project)) == (3, PEOPLE)
        assert 'already sent t.refund {"to": "bob", "amount": 10}' in waiting["reason"]
    decided = project.command("approve", answer, "--json")
    assert (decided.code, decided.statuses[waiting["id"]], paid(project).count("bob")) == (
        0,
        status,
        payments,
    )


@pytest.mark.parametrize(
    ("task", "keys", "cause"),
    [
        ({"prompt": PAY["prompt"] + " now"}, {}, "prompt"),
        ({}, {"system": "Pay in euros."}, "system prompt"),
        ({}, {"servers": {"t": server("production", writes="allow")}}, "address"),
    ],
)
def test_a_paid_row_waits_after_a_change_to_what_it_asks_or_where_it_pays(project, model, task, keys, cause):
    bad_night(project, model)
    ran = project.run(PAY | task, **{"servers": ALLOW} | keys)
    assert (ran.json["counts"], paid(project)) == ({"ok": 1, "waiting": 4}, PEOPLE)
    assert cause in ran.cases["a/ann"]["reason"]


@pytest.mark.parametrize(
    ("rows", "edit"),
    [
        (["给张三退款10元", "给李四退款10元"], "给张三退款10元整"),
        (["acme 10", "acme 20"], "acme 15"),
        (["ann 10", "bob 10"], "anne 10"),
    ],
)
def test_an_edit_to_a_paid_row_with_no_key_is_not_taken_for_a_new_row(project, model, rows, edit):
    model.script(lambda request: "Paid." if results_in(request) else call("refund", to=prompt_of(request)))
    model.script(Http(400), on="bad")
    for first in rows[0], edit:
        ran = project.run({"each": [first, rows[1], "bad"], "prompt": "{{ row }}"}, servers=ALLOW)
    assert (ran.statuses["a/1"], paid(project)) == ("waiting", sorted(rows))


@pytest.mark.parametrize(("answer", "status"), [("--happened", "ok"), ("--not-happened", "failed")])
def test_an_edited_row_waits_even_if_the_model_now_makes_no_write(project, model, answer, status):
    bad_night(project, model)
    people(project, bob=25)
    model.script("Bob has a refund already.", on="bob")
    assert [again(project).statuses["a/bob"] for _ in range(2)] == ["waiting"] * 2
    assert project.command("approve", answer, "--json").statuses["a/bob"] == status


@pytest.mark.parametrize(("task", "options"), [({"prompt": "Go now."}, ()), ({}, ("--redo", "a"))])
def test_a_write_of_unknown_outcome_is_not_forgotten_when_its_case_is_redone(project, model, task, options):
    model.script(call("save", then="die_once"))
    project.run(servers=ALLOW)
    model.script("Nothing to do.")
    case = project.run(task, *options, servers=ALLOW).case
    assert (case["status"], "is unknown" in case["reason"]) == ("waiting", True)


@pytest.mark.parametrize("keys", [{"period": "month"}, {"vars": {"boss": "${HOME}"}}])
def test_a_period_or_a_var_that_is_added_after_the_bad_night_is_no_new_work(project, model, keys):
    bad_night(project, model)
    assert (project.run(PAY, servers=ALLOW, **keys).code, paid(project)) == (0, PEOPLE)


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_of_two_runs_that_failed_before_any_write_only_one_can_be_resumed(project, model, order):
    model.script(Http(400))
    runs = []
    for names in PEOPLE, PEOPLE[::-1]:
        people(project, names, ids=False)
        runs.append(project.run(PAY, servers=ALLOW).json["run"])
    model.script(payer)
    assert [project.command("resume", runs[one], "--errors").code for one in order] == [0, 2]
    assert paid(project) == PEOPLE


def test_a_waiting_write_that_a_part_of_the_job_leaves_out_is_still_named(project, model):
    people(project, cy=99)
    model.script(payer)
    project.run(PAY, servers={"t": server(writes={"refund": "args.amount < 50"})})
    again(project, "--limit", 1)
    assert "still has 1 write waiting" in project.command("approve").out
    assert project.command("approve", "last", "--json").json["waiting"] == []
    assert [again(project).code, project.command("approve", "--yes").code, paid(project)] == [3, 0, PEOPLE]


def test_redo_looks_past_a_run_that_failed_before_any_write(project, model):
    people(project)
    model.script(payer)
    project.run(PAY, servers=ALLOW)
    model.script(Http(401))
    again(project)
    model.script(payer)
    assert (again(project, "--redo", "a/ann").json["counts"], paid(project)) == (
        {"ok": 4, "waiting": 1},
        PEOPLE,
    )


def test_reuse_remembers_the_writes_of_rows_that_an_ok_run_went_without(project, model):
    bad_night(project, model)
    assert project.run(PAY | {"when": "row.name == 'cy'"}, servers=ALLOW).code == 0
    assert (project.run(PAY, "--reuse", "last", servers=ALLOW).code, paid(project)) == (0, PEOPLE)


def test_redo_of_a_key_that_an_older_run_did_names_that_run(project, model):
    people(project, ["ann"])
    model.script(payer)
    first, _ = (project.run(PAY | {"once": True}, servers=ALLOW).json["run"] for _ in range(2))
    ran = again(project, "--redo", "a/ann")
    assert (ran.code, first in ran.err) == (2, True)
    assert again(project, "--redo", "a/ann", "--reuse", first).case["status"] == "waiting"


def test_a_paid_row_is_adopted_despite_another_model_and_other_tools(project, model):
    bad_night(project, model)
    servers = {"t": server(writes="allow", exclude="echo", describe={"refund": "Pays."})}
    ran = project.run(PAY, model=project.model | {"name": "better"}, servers=servers)
    assert (ran.code, paid(project), set(model.prompts)) == (0, PEOPLE, {"Pay cy 10"})


def test_another_model_is_told_in_words_of_the_write_that_a_case_has_sent(project, model):
    people(project, ["ann"])
    model.script(payer, Http(400), payer)
    assert project.run(PAY, servers=ALLOW).code == 1
    ran = project.run(PAY, model=project.model | {"name": "better"}, servers=ALLOW)
    assert (ran.code, paid(project)) == (0, ["ann"])
    (message,) = model.requests[-1]["messages"]
    assert 'refund({"to": "ann", "amount": 10}) has been made' in message["content"]


def test_a_renamed_task_is_refused(project, model):
    bad_night(project, model)
    ran = project.run(PAY | {"id": "pay"}, servers=ALLOW)
    assert (ran.code, "put its id back" in ran.err, len(paid(project))) == (2, True, 4)


def test_rows_that_the_released_version_stored_redacted_are_not_paid_again(project, model):
    bad_night(project, model)
    with closing(sqlite3.connect(project.home / "runs.db")) as db, db:
        db.execute("UPDATE events SET case_id = replace(case_id, 'ann', '[redacted]')")
        hidden = (f"{column} = replace({column}, 'ann', '[redacted]')" for column in ("id", "key", "row"))
        db.execute(f"UPDATE cases SET {', '.join(hidden)}")
    assert (again(project).statuses["a/ann"], paid(project)) == ("waiting", PEOPLE)


def test_now_is_the_earlier_runs(project, model, time_machine):
    task = PAY | {"key": "{{ row.id }}-{{ now.minute }}", "prompt": PAY["prompt"] + " at {{ now }}"}
    bad_night(project, model, task)
    time_machine.move_to(datetime.now(UTC) + timedelta(minutes=5))
    assert (again(project).code, paid(project)) == (0, PEOPLE)


def test_a_killed_rerun_loses_nothing_of_the_run_before_it(project, model):
    bad_night(project, model, concurrency=1)
    model.script(DRIP, on="cy")
    runner = project.start("job.yaml")
    wait_until(lambda: model.dripping)
    runner.send_signal(signal.SIGKILL)
    project.finish(runner)
    wait_until(lambda: not any(map(is_running, project.pids)))
    model.script(payer, on="cy")
    people(project, [*PEOPLE, "zed"])
    assert (again(project).code, paid(project)) == (0, [*PEOPLE, "zed"])


@pytest.mark.parametrize(
    ("task", "servers"), [({"once": True}, ALLOW), ({}, {"t": server(writes="allow", repeatable="refund")})]
)
def test_writes_that_guard_themselves_do_not_hold_a_job_to_its_last_run(project, model, task, servers):
    bad_night(project, model, PAY | task, servers=servers)
    ran = again(project)
    assert (ran.code, "going on" in ran.err, len(paid(project))) == (0, False, 5 if task else 9)


def test_a_daily_triage_with_a_held_approval_and_a_summary_sees_new_tickets(project, model):
    model.script('["ann", "bob"]', '["ann", "bob", "cy"]', on="List")
    model.script(lambda request: "ok" if results_in(request) else call("refund", to=prompt_of(request)))
    each = {"each": {"from": "tasks.list.output"}, "key": "{{ row }}", "once": True, "prompt": "{{ row }}"}
    tasks = [
        {"id": "list", "prompt": "List.", "output": {"type": "array"}},
        {"id": "a", "needs": "list", **each},
        {"id": "sum", "needs": "a", "prompt": "Sum up.", "servers": []},
    ]
    for _ in range(2):
        project.run(tasks=tasks, servers={"t": server(writes={"refund": "args.to != 'bob'"})})
    assert paid(project) == ["ann", "cy"]


def test_a_key_that_waits_goes_along_with_the_run_that_takes_over(project, model):
    people(project, ["ann"])
    model.script(payer)
    model.script(lambda request: "Saved." if results_in(request) else call("save"), on="Save")
    tasks = [{"id": "a", **PAY, "once": True}, {"id": "b", "prompt": "Save."}]
    for _ in range(2):
        assert project.run(tasks=tasks, servers={"t": server(writes=["save"])}).code == 3
    assert (project.command("approve", "--yes").code, sorted(project.called)) == (0, ["refund", "save"])
    assert again(project).statuses["a/ann"] == "skipped"


def test_a_crontab_line_that_finishes_yesterdays_work_says_so(project, model, time_machine):
    with open_webhook() as hook:
        first = bad_night(project, model, notify=hook.url)
        time_machine.move_to(datetime.now(UTC) + timedelta(days=1))
        ran = project.command("job.yaml", "--quiet")
        notice = hook.received[-1].text
        assert (ran.code, paid(project), len(hook.received)) == (3, PEOPLE, 2)
        for text in ran.err, notice:
            assert [word for word in (first, "--fresh", "period") if word not in text] == []
        assert (project.command("job.yaml", "--quiet").code, len(paid(project))) == (0, 10)


def test_an_old_run_of_the_same_period_is_finished_without_alarm(project, model, time_machine):
    bad_night(project, model, PAY, "--period", "2020-01", period="month")
    time_machine.move_to(datetime.now(UTC) + timedelta(days=1))
    assert (again(project, "--period", "2020-01").code, paid(project)) == (0, PEOPLE)


def test_a_new_tick_is_new_work_and_a_failed_one_that_is_run_by_hand_is_not(project, model, time_machine):
    people(project)
    model.script(payer)
    model.script(Http(400), on="cy")
    job = project.job(PAY, servers=ALLOW, schedule="0 6 * * *", timezone="UTC")
    for moment in "2026-03-01T05:00Z", "2026-03-01T06:00Z", "2026-03-02T06:00Z":
        time_machine.move_to(moment)
        project.command("due", job)
    assert len(paid(project)) == 8
    model.script(payer, on="cy")
    assert (again(project).code, len(paid(project))) == (0, 9)
