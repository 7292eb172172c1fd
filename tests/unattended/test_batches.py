"""`batch: true`, against a stand-in for the Batch API."""

import os
import signal
import threading
import time
from dataclasses import replace
from datetime import UTC, datetime

import pytest
import time_machine

from mcprun.job.spec.presets import NO_PRESET, BatchRules
from support.batch_api import EXPIRED, MISSING, die_while_collecting, hurry, open_batch_endpoint
from support.endpoint import DROP, Http, call, prompt_of, results_in
from support.forked_command import ForkedCommand
from support.project import server, wait_until

ROWS = ["一", "two", "three", "four"]
TASK = {"each": [{"id": row} for row in ROWS], "prompt": "{{ row.id }}"}
PRICE = {"input": 1000, "output": 10_000}
FULL_PRICE = 0.17  # of one reply, with its 100 tokens in and 7 out
ALL_OK = {f"a/{row}": "ok" for row in ROWS}


def refusal(status, message, code=None):
    return Http(status, {"error": {"message": message, "code": code}})


@pytest.fixture
def model(monkeypatch):
    hurry(monkeypatch.setattr)
    with open_batch_endpoint() as endpoint:
        endpoint.script(lambda request: f"about {prompt_of(request)}")
        yield endpoint


@pytest.fixture(autouse=True)
def batched(project):
    project.model |= {"batch": True, "price": PRICE}


@pytest.fixture
def start(tmp_path):
    started = []
    yield lambda *args, prepare=hurry: started.append(ForkedCommand(args, tmp_path, prepare)) or started[-1]
    for each in started:
        each.kill()
        each.wait()


def run(project, task=None, *options, **keys):
    return project.run(TASK | (task or {}), *options, **{"servers": {}} | keys)


def spent(project):
    """By the cases' rows, and by what budgets count."""
    return project.sql("SELECT (SELECT total(cost) FROM cases), (SELECT total(cost) FROM spending)")[0]


def stop_while_waiting(project, model, start):
    project.job(TASK, servers={})
    model.holding = True
    command = start("job.yaml", "--json")
    wait_until(lambda: any(batch["status"] == "in_progress" for batch in model.batches.values()))
    return command.finish(signal.SIGTERM)


def test_all_cases_go_in_one_batch_and_each_gets_its_own_reply_at_half_the_price(project, model):
    result = run(project, concurrency=1)
    assert [case["answer"] for case in result.cases.values()] == [f"about {row}" for row in ROWS]
    assert (model.batched_prompts, model.requests) == ([ROWS], [])
    assert spent(project) == pytest.approx((4 * FULL_PRICE / 2,) * 2)
    assert '"a" is waiting for batch batch_2: in progress, 0 of 4 done' in result.err
    assert "[4/4] ok" in result.err
    assert model.files == {}
    kinds = [event["type"] for event in project.events(case="a/two")]
    assert kinds == ["started", "prompted", "batched", "replied", "ended"]


def test_a_tool_call_takes_a_second_round_and_a_scripted_one_does_not(project, model):
    model.script(call("echo", value="asked"), lambda request: results_in(request)[0], on="two")
    result = project.run(TASK | {"call": {"tool": "echo", "args": {"value": "scripted"}}})
    assert result.statuses == ALL_OK
    assert "asked" in result.cases["a/two"]["answer"]
    assert [len(lines) for lines in model.submitted] == [4, 1]
    assert project.called == ["echo"] * 5


def test_a_write_is_sent_once_over_the_rounds_and_may_wait_for_approval(project, model):
    model.script(call("save"), "done")
    assert project.run().case["status"] == "waiting"
    assert project.command("approve", "--yes", "--json").case["status"] == "ok"
    assert (project.called, len(model.submitted)) == (["save"], 2)


def test_a_task_waits_for_the_batches_of_one_that_it_needs(project, model):
    tasks = [{"id": "a", "prompt": "x"}, {"id": "b", "needs": "a", "prompt": "{{ tasks.a.answer }}"}]
    assert project.run(tasks=tasks, servers={}).cases["b"]["answer"] == "about about x"


@pytest.mark.parametrize(
    ("moment", "command"),
    [
        ("before upload", "resume"),
        ("after upload", "job.yaml"),
        ("before create", "resume"),
        ("after create", "resume"),
        ("after create", "job.yaml"),
        ("after poll", "job.yaml"),
        ("collecting", "resume"),
        ("collecting", "job.yaml"),
        ("after delete", "job.yaml"),
    ],
)
def test_a_run_that_is_killed_at_any_stage_submits_each_request_once(project, model, start, moment, command):
    job, is_started = project.job(TASK, servers={}), threading.Event()

    def kill():
        is_started.wait()
        os.kill(killed.pid, signal.SIGKILL)
        return DROP

    model.once[moment] = kill
    killed = start(job.name, prepare=die_while_collecting if moment == "collecting" else hurry)
    is_started.set()
    assert killed.finish().code == -signal.SIGKILL

    assert project.command(command, "--json").statuses == ALL_OK
    assert (model.batched_prompts, model.requests) == ([ROWS], [])
    assert spent(project) == pytest.approx((4 * FULL_PRICE / 2,) * 2)
    assert model.files == {}


@pytest.mark.parametrize(
    ("moment", "failure"),
    [
        ("after upload", DROP),
        ("before create", Http(500)),
        *(("after create", failure) for failure in (DROP, Http(500), Http(200, "<html>"))),
        ("after download", Http(200, "<html>")),
    ],
)
def test_an_answer_that_is_lost_makes_no_second_batch(project, model, monkeypatch, moment, failure):
    monkeypatch.setattr("mcprun.engine.remote_batches.backoff", lambda *_: 0)
    model.once[moment] = failure
    assert run(project).statuses == ALL_OK
    assert (model.batched_prompts, model.files) == ([ROWS], {})


def test_a_batch_that_is_listed_late_and_on_a_later_page_is_still_found(project, model, monkeypatch):
    monkeypatch.setattr("mcprun.engine.remote_batches.LISTING_DELAY", 1.0)

    def lose_it():
        (batch,) = model.batches.values()
        model.batches |= {f"other_{n}": batch | {"id": f"other_{n}", "input_file_id": "x"} for n in range(3)}
        model.once["before list"] = Http(200, {"object": "list", "data": [], "has_more": False})
        return DROP

    model.once["after create"] = lose_it
    assert (run(project).statuses, model.batched_prompts) == (ALL_OK, [ROWS])


def test_waiting_counts_against_no_case_s_time(project, model):
    model.once["before poll"] = lambda: time.sleep(1.1)
    assert run(project, limits={"time": "1s"}).statuses == ALL_OK


def test_a_signal_leaves_the_batch_running_and_a_changed_job_may_not_pay_for_it_again(project, model, start):
    stopped = stop_while_waiting(project, model, start)
    assert (stopped.code, model.batches["batch_2"]["status"]) == (3, "in_progress")
    assert "1 batch goes on at the provider" in stopped.json["reason"]
    model.holding = False
    changed = run(project, {"prompt": "new {{ row.id }}"})
    assert (changed.code, len(model.submitted)) == (2, 1)
    assert f"mcp-run cancel {stopped.json['run']}" in changed.json["reason"]
    fresh = run(project, {"prompt": "new {{ row.id }}"}, "--fresh")
    assert fresh.statuses == ALL_OK
    assert "goes on, and is billed" in fresh.err


def test_a_batch_that_was_left_behind_is_reserved_for_in_its_own_month_alone(project, model):
    def run_in(month):
        with time_machine.travel(datetime(2026, month, 10, tzinfo=UTC)):
            return run(
                project, {"each": [{"id": "one"}], "system": "-"}, "--fresh", budget={"monthly_cost": 1.5}
            )

    project.model["params"] = {"max_tokens": 200}  # which may cost $1
    model.once["after create"] = lambda: os.kill(os.getpid(), signal.SIGTERM)
    model.holding = True
    assert run_in(5).code == 3
    model.holding = False
    assert run_in(5).json["stopped_by"] == "budget"
    assert run_in(6).code == 0


def test_due_collects_a_stopped_tick_s_batch_however_late(project, model):
    def due(hour):
        with time_machine.travel(datetime(2026, 5, 1, hour, tzinfo=UTC)):
            return project.command("due", "job.yaml")

    project.job(TASK, servers={}, schedule="0 6 * * *", timezone="UTC")
    due(5)
    model.once["after create"] = lambda: os.kill(os.getpid(), signal.SIGTERM)
    model.holding = True
    assert due(6).code == 3
    model.holding = False
    assert due(20).code == 0
    assert (project.sql("SELECT status FROM runs"), model.batched_prompts) == ([("ok",)], [ROWS])


def test_cancel_keeps_the_finished_replies_and_resume_submits_only_the_rest(project, model, start):
    stop_while_waiting(project, model, start)
    cancelled = project.command("cancel", "--json")
    assert (cancelled.code, cancelled.json["stopped_by"], model.files) == (3, "cancel", {})
    assert spent(project) == pytest.approx((FULL_PRICE / 2,) * 2)
    assert "no batch to cancel" in project.command("cancel").err
    model.holding = False
    assert project.command("resume", "--json").statuses == ALL_OK
    assert model.batched_prompts == [ROWS, ROWS[1:]]


def test_a_run_whose_batch_is_cancelled_from_elsewhere_stops_and_submits_no_more(project, model, start):
    model.holding = True
    command = start(project.job(TASK, servers={}).name, "--json")
    wait_until(lambda: model.batches and project.sql("SELECT remote_id FROM batches") != [(None,)])
    project.command("cancel")
    result = command.finish()
    assert (result.code, result.json["stopped_by"], len(model.submitted)) == (3, "cancel", 1)


@pytest.mark.parametrize("failure", [EXPIRED, MISSING, refusal(500, "Oops."), refusal(429, "Slow down.")])
def test_a_request_with_no_reply_goes_into_the_next_batch_up_to_three_times(project, model, failure):
    model.script(failure, "at last", on="two")
    model.script(failure, on="four")
    result = run(project)
    assert result.statuses == ALL_OK | {"a/four": "error"}
    assert result.cases["a/four"]["reason"].endswith("(3 attempts)")
    assert model.batched_prompts == [ROWS, ["two", "four"], ["four"]]
    model.script("at last", on="four")
    assert project.command("resume", "--errors", "--json").statuses == ALL_OK


def test_a_refused_request_fails_its_case_alone_or_goes_to_the_fallback(project, model):
    model.script(refusal(400, "Not that."), on="two")
    assert "Not that." in run(project).cases["a/two"]["reason"]
    model.script(refusal(400, "Not that."), "ordinary", on="two")
    project.model["fallback"] = {"name": "other", "base_url": model.url}
    assert run(project).cases["a/two"]["answer"] == "ordinary"
    assert (model.batched_prompts, model.prompts) == ([ROWS, ROWS], ["two"])


def test_a_request_that_overflows_the_context_is_shortened_for_the_next_batch(project, model):
    model.script(call("echo", value="x" * 9000), refusal(400, "No.", "context_length_exceeded"), "done")
    project.run()
    assert len(project.events("stubbed")) == 1
    _, whole, shortened, *_ = (results_in(lines[0]["body"]) for lines in model.submitted)
    assert len(shortened[0]) < len(whole[0])


def test_a_batch_that_fails_stops_the_run_with_its_reason_and_loses_no_case(project, model):
    model.failure = {"code": "model_not_found", "message": "Not for batches."}
    result = run(project)
    assert (result.code, set(result.statuses.values()), model.files) == (1, {"pending"}, {})
    assert "failed: Not for batches. (model_not_found)" in result.json["reason"]
    assert project.command("resume", "--json").statuses == ALL_OK


def test_running_out_of_credit_stops_the_run_and_keeps_the_other_replies(project, model):
    model.script(refusal(429, "No credit.", "insufficient_quota"), "paid", on="four")
    assert "No credit." in run(project).json["reason"]
    assert project.command("resume", "--json").statuses == ALL_OK
    assert model.batched_prompts == [ROWS, ["four"]]


@pytest.mark.parametrize(
    ("moment", "answer", "reason"),
    [
        ("before upload", Http(404, "Not found"), 'check the model\'s base_url, or remove "batch"'),
        ("before upload", refusal(401, "Bad key."), "check the model's api_key"),
        (
            "before create",
            refusal(400, "No such endpoint."),
            "POST /v1/batches with HTTP 400: No such endpoint.",
        ),
        ("before download", refusal(404, "Gone."), "`resume` submits those requests again"),
    ],
)
def test_a_refusal_of_the_api_stops_the_run_and_leaves_no_file(project, model, moment, answer, reason):
    model.once[moment] = answer
    assert reason in run(project).json["reason"]
    assert model.files == {}
    assert project.command("resume", "--json").statuses == ALL_OK


def test_an_outage_of_the_api_stops_the_run_and_keeps_its_batch(project, model):
    def down():
        model.once["before poll"] = down
        return Http(503)

    down()
    assert run(project, limits={"outage": "50ms"}).json["stopped_by"] == "outage"
    model.once.clear()
    assert (project.command("resume", "--json").statuses, model.batched_prompts) == (ALL_OK, [ROWS])


def test_a_file_that_cannot_be_deleted_is_named(project, model):
    model.once["before delete"] = refusal(403, "Not yours to delete.")
    result = run(project)
    assert result.statuses == ALL_OK
    assert "file file-1 is still at the provider" in result.err


@pytest.mark.parametrize("limits", [{"most_requests": 2}, {"most_bytes": 450}])
def test_a_round_is_split_to_fit_the_limits_of_a_file(project, model, monkeypatch, limits):
    monkeypatch.setattr("mcprun.job.spec.presets.NO_PRESET", replace(NO_PRESET, batch=BatchRules(**limits)))
    assert run(project, {"system": "-"}).statuses == ALL_OK
    assert sorted(model.batched_prompts) == sorted([ROWS[:2], ROWS[2:]])


def test_a_request_that_no_file_could_take_fails_its_case_alone(project, monkeypatch):
    rules = BatchRules(most_request_bytes=2000)
    monkeypatch.setattr("mcprun.job.spec.presets.NO_PRESET", replace(NO_PRESET, batch=rules))
    result = run(project, {"prompt": "{{ row.id * (1000 if row.id == 'two' else 1) }}"})
    assert result.statuses == ALL_OK | {"a/two": "error"}
    assert "a batch takes 2,000" in result.cases["a/two"]["reason"]


@pytest.mark.parametrize("name", ["m", "azure:m"])
def test_a_round_that_is_too_large_for_the_provider_s_queue_goes_in_parts(project, model, name):
    project.model |= {"name": name, "api": "chat", "api_key": ""}
    model.queue_size = 2
    assert run(project).statuses == ALL_OK
    assert (model.batched_prompts, model.files) == ([ROWS[:2], ROWS[2:]], {})
    model.queue_size = 0
    assert "no room for even one request" in run(project).json["reason"]


def test_a_budget_admits_only_the_requests_whose_worst_case_fits(project, model):
    project.model["params"] = {"max_tokens": 200}  # which may cost $1, and the prompt a little more
    assert run(project, {"system": "-"}, budget={"cost": 2.6}).statuses == ALL_OK
    assert model.batched_prompts == [ROWS[:2], ROWS[2:]]


def test_tasks_share_one_budget_s_room(project, model):
    project.model["params"] = {"max_tokens": 200}
    model.once["after poll"] = lambda: in_flight.append(len(model.batches))
    in_flight, tasks = [], [{"id": id, "prompt": id, "system": "-"} for id in "ab"]
    assert project.run(tasks=tasks, servers={}, budget={"cost": 1.5}).statuses == {"a": "ok", "b": "ok"}
    assert in_flight == [1]


@pytest.mark.parametrize("budget", [{"cost": 100}, {"monthly_cost": 100}, {"tokens": 100_000}])
def test_nothing_is_submitted_where_one_request_could_pass_the_budget(project, model, budget):
    result = run(project, budget=budget)
    assert (result.code, result.json["stopped_by"], model.paths) == (3, "budget", [])
    assert f"more than is left of budget.{next(iter(budget))}; raise it, or cap" in result.json["reason"]


@pytest.mark.parametrize("name", ["openai:gpt-4.1", "azure:gpt-4.1"])
def test_the_responses_format_is_batched_at_the_listed_batch_price(project, model, name):
    project.model = {"name": name, "base_url": model.url, "api_key": "", "batch": True, "stream": True}
    assert "three" in run(project).cases["a/three"]["answer"]
    assert spent(project)[0] == pytest.approx(4 * (100 * 2 + 7 * 8) / 1e6 / 2)


@pytest.mark.parametrize("key", ["", "own-key-123456"])
def test_the_api_gets_the_job_s_credentials_and_none_from_the_environment(project, model, monkeypatch, key):
    for name in "API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID":
        monkeypatch.setenv(f"OPENAI_{name}", "ambient-value")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Other: ambient-value")
    project.model |= {"api_key": key, "headers": {"X-Team": "blue"}, "base_url": f"{model.url}?api-version=1"}
    assert run(project).code == 0
    assert not any("ambient" in str(headers) for headers in model.headers)
    sent = {(headers["Authorization"], headers["X-Team"]) for headers in model.headers}
    assert sent == {(f"Bearer {key}" if key else None, "blue")}
    assert all("api-version=1" in path for path in model.paths)


def test_the_judge_makes_an_ordinary_request(project, model):
    model.script('{"reason": "so", "meets_rubric": true}', on="Rubric")
    assert project.run({"expect": {"judge": "It is kind."}}, servers={}).code == 0
    assert (model.batched_prompts, len(model.requests)) == ([["Go."]], 1)


def test_a_test_makes_ordinary_requests(project, model):
    project.command("test", project.job({"expect": {"contains": "about"}}))
    assert (set(model.prompts), model.batches) == ({"Go."}, {})


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        ({"name": "anthropic:x", "api_key": ""}, '"anthropic:x" is not known to have it'),
        ({"name": "local", "base_url": None}, '"local" is not known to have it'),
        ({"name": "qwen:x", "api_key": "", "api": "responses"}, 'set "api" to chat'),
        (
            {"fallback": {"name": "x", "base_url": "http://127.0.0.1:1", "batch": True}},
            "a fallback makes",
        ),
    ],
)
def test_batch_is_refused_where_it_cannot_work(project, keys, problem):
    project.model = {key: value for key, value in (project.model | keys).items() if value is not None}
    result = run(project)
    assert result.code == 2
    assert problem in result.err


def test_batch_is_refused_where_a_case_would_lose_its_own_server(project):
    assert 'own instance of "t"' in project.run(servers={"t": server(instances="per_case")}).err
