"""`resume`, and the same command again."""

import json
import signal
import sqlite3
from contextlib import closing

import pytest

from mcprun import batching
from support.endpoint import DRIP, Http, call, completion, results_in
from support.project import is_running, server, wait_until

ALLOW = {"t": server(writes="allow")}
ROWS = {"each": [1, 2, 3], "prompt": "Row {{ row }}."}


def stopped(project, model, job, *options, how=signal.SIGKILL, when=None):
    """Start a job, and stop it once the model hangs and all before that is stored."""
    runner = project.start(job, *options)
    wait_until(lambda: model.dripping)
    wait_until(
        when or (lambda: project.sql("SELECT count(*) FROM tool_results")[0][0] == len(project.ledger))
    )
    runner.send_signal(how)
    if how != signal.SIGKILL:
        runner.send_signal(signal.SIGINT)
    ran = project.finish(runner)
    wait_until(lambda: not any(map(is_running, project.pids)))
    return ran


def rewound(project, events):
    """The store as a kill would have left it after so many events of its only case."""
    with closing(sqlite3.connect(project.home / "runs.db")) as db, db:
        db.execute("DELETE FROM events WHERE seq >= ?", (events,))
        db.execute("UPDATE cases SET status = 'pending'")
        db.execute("UPDATE runs SET status = 'running', ended_at = NULL")


def test_a_killed_run_shows_as_interrupted_and_goes_on_without_asking_again(project, model):
    model.script([call("echo", value="seen"), call("save")], DRIP, "done")
    stopped(project, model, project.job(servers=ALLOW))
    listed = project.command("runs", "--json").json
    assert (listed["status"], listed["stopped_by"]) == ("interrupted", "kill")
    assert f"Go on: mcp-run resume {listed['run']}" in project.command("show").out
    ran = project.command("resume", "--json")
    assert (ran.code, ran.json["run"], ran.case["answer"]) == (0, listed["run"], "done")
    assert (project.called, len(model.requests)) == (["echo", "save"], 3)
    assert model.requests[2] == model.requests[1]
    assert ran.json["usage"]["input_tokens"] == 200


def test_every_prefix_of_a_trace_resumes_to_the_same_end(project, model):
    def reply(request):
        said = [message["content"] for message in request["messages"] if message["role"] == "user"]
        if "Rubric" in said[0]:
            return '{"reason": "fine", "meets_rubric": true}'
        if not results_in(request):
            calls = [call("echo"), call("nothing"), call("add", a=1, b=2), call("save")]
            return [one | {"id": f"call_{n}"} for n, one in enumerate(calls)]
        return {1: "first", 2: "not JSON"}.get(len(said), '{"sum": 3}')

    model.script(reply)
    task = {"prompt": ["One.", "Two."], "output": {"type": "object"}, "expect": {"judge": "Is right."}}
    task["allow_tool_errors"] = True
    whole = project.run(task, servers={"t": server(writes="allow", repeatable="save")})
    trace, last = project.events(), model.requests[-2]
    before = (project.home / "runs.db").read_bytes()
    assert (whole.code, len(trace)) == (0, 16)
    for kept in range(len(trace)):
        (project.home / "runs.db").write_bytes(before)
        rewound(project, kept)
        model.requests.clear()
        project.write("ledger.jsonl", "")
        ran = project.command("resume", "--json")
        assert ran.case | {"seconds": 0} == whole.case | {"seconds": 0}, kept
        lost = trace[kept:]
        assert len(model.requests) == sum(event["type"] in ("replied", "judged") for event in lost), kept
        assert len(project.ledger) == sum(event.get("outcome") == "ok" for event in lost), kept
        assert len(model.requests) < 2 or model.requests[-2] == last


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_the_same_command_resumes_a_run_that_has_written(project, model, how):
    model.script(call("save"), "done")
    model.script(call("save"), DRIP, "done", on="Row 2")
    job = project.job(ROWS, servers=ALLOW, concurrency=1)
    first = stopped(project, model, job, how=how)
    if how == signal.SIGTERM:
        assert (first.code, "Go on: mcp-run resume" in first.out, "Report: " in first.out) == (3, True, True)
    ran = project.command(job, "--json")
    assert (ran.code, project.called, project.sql("SELECT count(*) FROM runs")) == (0, ["save"] * 3, [(1,)])
    assert f"resuming run {ran.json['run']}" in ran.err


def test_a_run_that_has_only_read_is_not_resumed_unasked(project, model):
    model.script(call("echo"), DRIP, "done")
    stopped(project, model, project.job())
    assert (project.run().code, project.sql("SELECT count(*) FROM runs")) == (0, [(2,)])


def test_a_run_killed_after_its_last_case_writes_its_outputs_and_nothing_else(project, model):
    model.script(call("save"), "done")
    keys = {"servers": ALLOW, "outputs": [{"task": "a", "path": "out.csv"}]}
    project.run(**keys)
    (project.folder / "out.csv").unlink()
    with closing(sqlite3.connect(project.home / "runs.db")) as db, db:
        db.execute("UPDATE runs SET status = 'running'")
    assert (project.run(**keys).code, project.called, len(project.pids)) == (0, ["save"], 1)
    assert "done" in project.read("out.csv")


@pytest.mark.parametrize(
    "options", [("--var", "x=2"), ("--period", "2020-01"), ("--task", "a"), ("--fresh",)]
)
def test_another_command_is_another_run(project, model, options):
    model.script(call("save"), DRIP, "done")
    job = project.job(servers=ALLOW, period="month", vars={"x": 1})
    stopped(project, model, job)
    assert project.command(job, *options).code == 0
    assert project.sql("SELECT count(*) FROM runs") == [(2,)]


@pytest.mark.parametrize(("file", "old", "new"), [("job.yaml", "Row", "Line"), ("rows.csv", "2", "7")])
def test_resume_takes_a_changed_job_as_it_was(project, model, file, old, new):
    model.script(call("save"), "done")
    model.script(call("save"), DRIP, "done", on="Row 1")
    project.write("rows.csv", "n\n1\n2\n")
    job = project.job({"each": "rows.csv", "prompt": "Row {{ row.n }}."}, servers=ALLOW, concurrency=1)
    stopped(project, model, job)
    project.write(file, project.read(file).replace(old, new))
    assert project.command("resume", "last").code == 0
    assert (set(model.prompts), len(project.called)) == ({"Row 1.", "Row 2."}, 2)


def test_a_run_that_fresh_has_replaced_is_not_resumed_unasked_even_after_prune(project, model):
    model.script(call("save"), DRIP, "done")
    stopped(project, model, job := project.job(servers=ALLOW))
    project.command(job, "--fresh")
    assert "Erased 1 " in project.command("prune", "--keep", 0).out
    assert "resuming" not in project.command(job).err


def test_values_options_now_and_period_are_as_when_the_run_began(project, model, monkeypatch, time_machine):
    monkeypatch.setenv("REGION", "${north}")
    project.typed_job(
        "period: day\ntimezone: Asia/Shanghai\nbudget: {tokens: 1}\nconcurrency: 1\n"
        'vars: {region: "${REGION}", flag: False, rate: .50, n: 1.10, code: 007, given: 1}\n'
        "tasks:\n  - id: a\n    each: [1, 2, 3]\n"
        '    prompt: "{{ vars }} {{ vars.rate }} {{ vars.flag is false }} '
        "{{ period }} {{ now.strftime('%c %Z') }}\"\n"
        "  - {id: b, prompt: Never.}\n"
    )
    time_machine.move_to("2026-03-05T10:00Z")
    assert project.command("job.yaml", "--var", "given=${x}", "--task", "a", "--limit", 2).code == 3
    monkeypatch.delenv("REGION")
    time_machine.move_to("2026-05-05T10:00Z")
    project.write("job.yaml", project.read("job.yaml").replace("{tokens: 1}", "{}").replace("1.10", "2"))
    assert project.command("resume", "--json").statuses == {"a/1": "ok", "a/2": "ok"}
    assert model.prompts[1:] == model.prompts[:1]
    assert '"${north}"' in model.prompts[0] and ".50 True 2026-03-04 " in model.prompts[0]


@pytest.mark.parametrize("written", ["${SHOP_KEY}", "{key}"])
def test_secrets_are_read_again(project, model, monkeypatch, written):
    def job(key, **keys):
        monkeypatch.setenv("SHOP_KEY", key)
        given = written.replace("{key}", key)
        keys |= {
            "model": project.model | {"api_key": given},
            "servers": {"t": server(env={"A_TOKEN": given})},
        }
        return project.job(**keys)

    model.script(call("env", name="A_TOKEN"), "done")
    assert project.command(job("the-old-secret", budget={"tokens": 1})).code == 3
    job("the-new-secret")
    assert project.command("resume").code == 0
    assert model.headers[-1]["Authorization"] == "Bearer the-new-secret"
    assert results_in(model.requests[-1]) == ["[redacted]"]


def test_a_key_for_a_new_host_is_not_sent_to_the_old_one(project, model):
    model.script(call("echo"), "done")
    project.run(model=project.model | {"api_key": "for-the-old-host"}, budget={"tokens": 1})
    project.job(model={"name": "m", "base_url": model.url + "/new", "api_key": "for-the-new-host"})
    ran = project.command("resume")
    assert (ran.code, len(model.requests)) == (2, 1)
    assert "model has changed" in ran.err and "--fresh" in ran.err


def test_time_adds_up_over_resumes(project, model):
    model.script(call("echo", delay=1), DRIP, call("echo", delay=1.2), "done")
    stopped(project, model, project.job(limits={"time": "2s"}))
    assert project.command("resume", "--json").case["status"] == "capped"


@pytest.mark.parametrize("fault", [[Http(400)], [completion("length", content="cut")], ["", "", ""]])
def test_errors_are_tried_again_only_when_asked_and_so_is_what_needs_them(project, model, fault):
    model.script(call("save"), *fault, "done", on="Go")
    tasks = [{"id": "a", "prompt": "Go."}, {"id": "b", "needs": "a", "prompt": "{{ tasks.a.answer }}"}]
    first = project.run(tasks=tasks, servers=ALLOW)
    assert f"mcp-run resume {first.json['run']} --errors" in first.err
    assert project.command("resume", "--json").statuses == {"a": "error", "b": "skipped"}
    assert project.command("resume", "--errors", "--json").statuses == {"a": "ok", "b": "ok"}
    assert (project.called, model.prompts[-1]) == (["save"], "done")
    assert model.requests[-2] == model.requests[1]


def test_a_read_that_its_server_died_of_is_made_again(project, model):
    model.script(call("die_once"), lambda request: results_in(request)[0])
    servers = {"t": server(faults={"only_once": True})}
    assert project.run(servers=servers, limits={"outage": "100ms"}).case["status"] == "pending"
    (project.folder / "ledger.jsonl").unlink()
    assert project.command("resume", "--errors", "--json").case["answer"] == "t did die_once"


def test_a_case_stays_on_its_fallback(project, model):
    def reply(request):
        return Http(400) if request["model"] == "m" else "done" if results_in(request) else call("echo")

    model.script(reply)
    keys = {"model": project.model | {"fallback": project.model | {"name": "spare"}}}
    project.run(budget={"tokens": 1}, **keys)
    project.job(**keys)
    assert project.command("resume").code == 0
    assert [request["model"] for request in model.requests] == ["m", "spare", "spare"]


def test_rows_from_another_task_that_were_half_stored_are_stored_again(project, model):
    model.script('{"ids": [7, 8]}', on="Find")
    tasks = [
        {"id": "find", "prompt": "Find.", "output": {"type": "object"}},
        {"id": "b", "needs": "find", "each": {"from": "tasks.find.output.ids"}, "prompt": "Do {{ row }}."},
    ]
    run = project.run(tasks=tasks, budget={"tokens": 1}).json["run"]
    with closing(sqlite3.connect(project.home / "runs.db")) as db, db:
        row = (run, 10**8 + 1, "b/1", "b", "1", "7")
        db.execute("INSERT INTO cases (run_id, position, id, task, key, row) VALUES (?, ?, ?, ?, ?, ?)", row)
    project.job(tasks=tasks, budget={"tokens": 200}, concurrency=1)
    assert project.command("resume", "--json").statuses == {"find": "ok", "b/1": "ok", "b/2": "pending"}
    project.job(tasks=tasks)
    assert project.command("resume").code == 0
    assert model.prompts[1:] == ["Do 7.", "Do 8."]


def test_a_run_that_lacks_some_of_its_cases_is_not_resumed(project):
    run = project.run(ROWS, budget={"tokens": 1}).json["run"]
    with closing(sqlite3.connect(project.home / "runs.db")) as db, db:
        db.execute("DELETE FROM plans")
    ran = project.command("resume", run)
    assert (ran.code, "never began" in ran.err) == (2, True)


def test_a_run_can_be_resumed_before_its_first_request_is_made(project, model, monkeypatch):
    monkeypatch.setattr(batching, "GATHER_SECONDS", 60)  # so that nothing reaches the disk by chance
    plans = []

    def reply(_):
        with closing(sqlite3.connect(project.home / "runs.db")) as db:
            plans.extend(db.execute("SELECT run_id FROM plans"))
        return "done"

    model.script(reply)
    assert [(project.run({"servers": []}).json["run"],)] == plans


def test_only_one_copy_of_a_job_does_the_work_and_a_kill_leaves_no_lock(project, model):
    model.script(DRIP, "done")
    first = project.start(job := project.job())
    wait_until(lambda: model.dripping)
    (project.folder / "elsewhere").mkdir()
    (project.folder / "elsewhere/link.yaml").symlink_to(job)
    second = project.command("elsewhere/link.yaml")
    assert (second.code, "running already" in second.err, project.command("resume").code) == (3, True, 3)

    def statuses():
        return [json.loads(line)["status"] for line in project.command("runs", "--json").out.splitlines()]

    assert statuses() == ["skipped", "running"]
    first.kill()
    first.wait()
    assert project.command("elsewhere/link.yaml").code == 0
    assert (statuses(), len(project.pids)) == (["ok", "skipped", "interrupted"], 2)


@pytest.mark.parametrize(("key", "code"), [("the-old-secret", 0), ("the-new-secret", 2)])
@pytest.mark.parametrize("part", ["model", "args"])
def test_only_a_secret_that_is_unchanged_goes_to_a_host_that_the_job_has_left(
    project, model, part, key, code
):
    model.script(call("echo"), "done")
    tool = server()

    def job(url, name, key, **keys):
        project.write(".env", f"URL={url}\nNAME={name}\nSHOP_KEY={key}\n")
        keys["model"] = {"name": "m", "base_url": "${URL}", "api_key": "${SHOP_KEY}"}
        return project.job(servers={"t": tool | {"args": [*tool["args"], "${NAME}", "--token", key]}}, **keys)

    project.command(job(model.url, "old", "the-old-secret", budget={"tokens": 1}))
    job(*((model.url + "/new", "old") if part == "model" else (model.url, "new")), key)
    assert project.command("resume").code == code
    assert {headers["Authorization"] for headers in model.headers} == {"Bearer the-old-secret"}


def test_a_var_that_is_named_like_a_secret_keeps_its_value_and_stays_secret(project, model):
    task = {"prompt": ["Go.", "Page {{ vars.page_token }}."]}
    options = ("--var", "page_token=p42", "--var", "password=hunter2hunter2")
    model.script(call("save"), "It is hunter2hunter2.")
    project.run(task, *options, vars={"page_token": "p1", "password": "none"})
    assert "add --var password=" in project.command("approve", "--yes").err
    assert project.command("approve", "--yes", *options[2:], "--json").case["answer"] == "It is [redacted]."
    assert model.requests[-1]["messages"][-1]["content"] == "Page p42."


def test_the_same_command_finds_an_unfinished_run_behind_a_later_one(project, model):
    model.script(lambda request: "done" if results_in(request) else call("save"))
    older, _ = (project.run(ROWS, concurrency=1).json["run"] for _ in range(2))
    project.job(ROWS, servers=ALLOW, concurrency=1, budget={"tokens": 4 * 107})
    assert (project.command("resume", older).code, len(project.called)) == (3, 1)
    ran = project.run(ROWS, servers=ALLOW)
    assert (ran.code, ran.json["run"], len(project.called)) == (0, older, 3)


def test_a_run_whose_work_a_later_one_has_done_is_not_resumed(project, model):
    model.script(lambda request: "done" if results_in(request) else call("save"))
    older = project.run(servers=ALLOW, budget={"tokens": 1}).json["run"]
    later = project.run(servers=ALLOW).json["run"]
    ran = project.command("resume", older)
    assert (ran.code, later in ran.err, project.called) == (2, True, ["save"])
    assert "Erased 2 " in project.command("prune", "--keep", 0).out


@pytest.mark.parametrize(
    ("first", "command"), [(Http(400), ["resume", "--errors"]), (call("save"), ["approve", "--yes"])]
)
def test_what_went_on_with_partial_results_is_done_anew(project, model, first, command):
    model.script(first, "done", on="Row 2")
    model.script(lambda request: request["messages"][-1]["content"], on="Sum")
    each = {"from": "tasks.a.cases | map(attribute='key') | list"}
    tasks = [
        {"id": "a", **ROWS},
        {"id": "b", "needs": "a", "partial": True, "prompt": "Sum {{ tasks.a.cases | length }}"},
        {"id": "c", "needs": "b", "prompt": "Sum of {{ tasks.b.answer }}"},
        {"id": "d", "needs": "a", "partial": True, "each": each, "prompt": "Sum row {{ row }}"},
    ]
    assert project.run(tasks=tasks).cases["c"]["answer"] == "Sum of Sum 2"
    ran = project.command(*command, "--json")
    answers = [case["answer"] for case in ran.json["cases"][3:]]
    assert (ran.code, answers) == (0, ["Sum 3", "Sum of Sum 3", "Sum row 1", "Sum row 2", "Sum row 3"])
    assert ran.json["usage"]["input_tokens"] == 100 * (len(model.requests) - isinstance(first, Http))


def test_an_old_run_updates_its_own_report_and_no_later_runs_files(project, model):
    model.script(Http(400), Http(400), "new", "old", "old")
    keys = {"outputs": [{"task": "a", "path": "out.csv"}]}
    own, shared, _ = (
        project.run(None, "--report", f"{name}.html", **keys).json for name in ("own", "x", "x")
    )
    latest = project.read("x.html")
    assert [project.command("resume", run["run"], "--errors").code for run in (own, shared)] == [0, 0]
    assert "succeeded" in project.read("own.html") and project.read("x.html") == latest
    assert "new" in project.read("out.csv")


@pytest.mark.parametrize(("first", "options"), [(Http(401), ["--errors"]), (call("save"), [])])
def test_a_run_that_failed_or_waited_is_not_resumed_once_a_rerun_has_written(project, model, first, options):
    model.script(first)
    older = project.run().json["run"]
    model.script(lambda request: "done" if results_in(request) else call("save"))
    later = project.run(servers=ALLOW).json["run"]
    ran = project.command("resume", older, *options)
    assert (ran.code, later in ran.err, project.called) == (2, True, ["save"])
    assert (f"Run {later} has since sent writes" in project.command("approve").out) == (not options)


def test_resume_refuses_a_variable_that_it_would_ignore(project):
    project.run(
        None,
        "--var",
        "who=old",
        budget={"tokens": 1},
        tasks=[{"id": "a", "prompt": "{{ vars.who }}"}, {"id": "b", "needs": "a", "prompt": "Go."}],
    )
    ran = project.command("resume", "--var", "who=new")
    assert ran.code == 2 and "a run keeps its variables" in ran.err
