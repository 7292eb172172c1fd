"""Several turns, answers with a schema, and limits on spending."""

import pytest

from support.endpoint import Http, call, completion

TOTAL = {"properties": {"total": {"type": "number"}}, "required": ["total"]}


def said(request):
    return [(message["role"], message["content"]) for message in request["messages"]]


def test_a_list_of_prompts_is_one_conversation(project, model):
    model.script(call("echo", value="x"), "One.", "Two.")
    ran = project.run(
        {"prompt": ["First.", "Second, {{ vars.n }}."], "expect": {"calls": "echo", "equals": "Two."}},
        vars={"n": 2},
    )
    assert (ran.code, ran.case["model_calls"]) == (0, 3)
    assert said(model.requests[-1])[-3:] == [("tool", "x"), ("assistant", "One."), ("user", "Second, 2.")]


def test_a_conversation_shares_its_limits_and_stops_at_a_bad_turn(project, model):
    model.script(call("echo"), "One.", call("echo"), "Two.")
    assert project.run({"prompt": ["1", "2", "3"]}, limits={"tool_calls": 1}).case["status"] == "capped"
    assert [event["text"] for event in project.events("prompted")] == ["1", "2"]


@pytest.mark.parametrize(
    "wrong",
    [
        "It is 9.",
        '{"total": "nine"}',
        '{"total": NaN}',
        '"None found"',
        '{"total": 1e999}',
        'Like:\n```\n{"total": 0}\n```',
    ],
)
def test_an_answer_that_does_not_fit_its_schema_is_asked_for_again(project, model, wrong):
    model.script(wrong, '```json\n{"total": 9.50}\n```', on="Count")
    tasks = [
        {"id": "a", "prompt": "Count.", "output": TOTAL, "expect": {"that": "output.total > 9"}},
        {"id": "b", "needs": "a", "prompt": "It was {{ tasks.a.output.total }}."},
    ]
    ran = project.run(tasks=tasks)
    assert (ran.code, ran.cases["a"]["output"], model.prompts[-1]) == (0, {"total": 9.5}, "It was 9.50.")
    assert '"required": ["total"]' in model.prompts[0] and "response_format" not in model.requests[0]
    assert said(model.requests[1])[-1][1].startswith("That answer cannot be used: ")


def test_an_answer_that_never_fits_is_failed(project, model):
    case = project.run({"output": TOTAL}).case
    assert (case["status"], case["model_calls"], "output" in case) == ("failed", 3, False)


def test_a_correction_is_no_source_for_the_figure_that_it_quotes(project, model):
    model.script('{"total": "77"}', '{"total": 77}')
    assert (
        project.run({"output": TOTAL, "expect": {"grounded": True}}).case["reason"]
        == "grounded: no source for 77"
    )


@pytest.mark.parametrize("limits", [{"tokens": 200}, {"cost": 0.2}])
def test_nothing_more_is_sent_once_tokens_or_cost_are_spent(project, model, limits):
    model.script(call("echo"))
    priced = project.model | {"price": {"input": 1000, "cached_input": 1000, "output": 1000}}
    ran = project.run(model=priced, limits=limits)
    assert (ran.case["status"], len(model.requests), len(project.ledger)) == ("capped", 2, 1)
    assert ran.json["usage"]["cost"] == ran.case["cost"] == pytest.approx(0.214)
    assert "$0.2140" in ran.report and "$0.2140" in project.command("show").out


def test_a_limit_that_cannot_be_kept_is_not_ignored(project, model):
    ran = project.run(limits={"cost": 1})
    assert (ran.code, model.requests) == (2, [])
    assert 'no price is known for "m"' in ran.err
    silent = completion(content=None, tool_calls=[call("echo") | {"id": "1"}])
    del silent.body["usage"]
    model.script(call("echo"), silent, "done")
    assert "cannot be kept" in project.run(limits={"tokens": 1000}).case["reason"]


def test_the_fallback_takes_over_only_before_the_first_reply(project, model):
    def fails_on_the_first(request):
        return Http(401, "no") if request["model"] == "m" else "From the spare."

    spare = project.model | {"fallback": project.model | {"name": "spare"}}
    model.script(fails_on_the_first)
    assert project.run(model=spare).case["answer"] == "From the spare."
    assert project.events("fell_back")[0]["model"] == "spare"
    model.script(call("echo"), fails_on_the_first)
    assert project.run(model=spare).case["status"] == "error"
