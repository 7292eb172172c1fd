import pytest

from support.endpoint import DRIP, Http, call

ROWS = {"each": [1, 2, 3, 4], "prompt": "Row {{ row }}."}


@pytest.fixture
def priced(project):
    """Each reply takes 107 tokens and costs a dollar."""
    return {"model": project.model | {"price": {"input": 10_000, "output": 0}}, "concurrency": 1}


@pytest.mark.parametrize(("key", "each"), [("tokens", 107), ("cost", 1), ("monthly_cost", 1)])
def test_a_budget_stops_the_run_and_adds_up_over_resumes(project, model, priced, key, each):
    model.script(call("echo"), "done")
    ran = project.run(ROWS, budget={key: 3 * each}, **priced)
    assert (ran.code, ran.json["status"], ran.json["stopped_by"]) == (3, "interrupted", "budget")
    assert list(ran.statuses.values()) == ["ok", "pending", "pending", "pending"]
    assert f"budget.{key}" in ran.err and "mcp-run resume" in ran.err
    assert (project.command("resume").code, len(model.requests), len(project.pids)) == (3, 3, 1)
    project.job(ROWS, budget={key: 8 * each}, **priced)
    ran = project.command("resume", "--json")
    assert (ran.code, ran.json["reason"], ran.json["usage"]["cost"], len(project.called)) == (0, None, 8, 4)


def test_a_request_that_waits_for_its_turn_is_not_sent_past_the_budget(project, model):
    project.run(ROWS, model=project.model | {"rate": "3/s"}, budget={"tokens": 1})
    assert len(model.requests) == 1


def test_the_month_counts_every_run_of_the_job_even_after_prune(project, model, priced, time_machine):
    keys = {"budget": {"monthly_cost": 2}, "timezone": "Asia/Shanghai", **priced}
    time_machine.move_to("2026-03-31T15:00Z")
    assert [project.run(**keys).code for _ in range(2)] == [0, 0]
    assert "Erased 2 " in project.command("prune", "--keep", 0).out
    assert (project.run(**keys).code, project.run(file="other.yaml", **keys).code) == (3, 0)
    time_machine.move_to("2026-03-31T16:00Z")
    assert (project.run(**keys).code, len(model.requests)) == (0, 4)


def test_time_stops_a_run_whatever_hangs(project, model):
    model.script(DRIP)
    ran = project.run(ROWS, budget={"time": "1s"}, concurrency=1)
    assert (ran.code, set(ran.statuses.values()), "budget.time" in ran.json["reason"]) == (
        3,
        {"pending"},
        True,
    )
    assert (project.command("resume").code, len(model.requests)) == (3, 1)


@pytest.mark.parametrize("key", ["cost", "monthly_cost"])
def test_a_budget_on_cost_needs_a_price(project, model, key):
    ran = project.run(budget={key: 1})
    assert (ran.code, "no price is known" in ran.err, model.requests) == (2, True, [])


@pytest.mark.parametrize("key", ["tokens", "cost"])
def test_a_reply_that_is_not_counted_stops_a_run_with_a_budget(project, model, priced, key):
    model.script(Http(200, {"choices": [{"message": {"content": "done"}, "finish_reason": "stop"}]}))
    for task in ROWS, {}:
        ran = project.run(task, budget={key: 1000}, **priced)
        assert (ran.code, ran.json["reason"].count("cannot be kept")) == (1, 1)
    assert len(model.requests) == 2
