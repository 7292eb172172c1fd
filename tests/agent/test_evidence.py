"""A case is `ok` only if no failed call is left unaccounted for."""

import json

import pytest

from support.endpoint import call, raw_call
from support.project import server

WRITING = {"t": server(writes="allow")}
SORRY = "I could not get the figures."


def pay(to, ok=True):
    return call("save", to=to) if ok else call("save", to=to, then="fail", value="declined")


def offered(request):
    return [tool["function"]["name"] for tool in request.get("tools", [])]


def paid(project):
    return [entry["args"]["to"] for entry in project.ledger if entry["tool"] == "save"]


@pytest.mark.parametrize(
    "rounds",
    [
        [call("echo"), call("fail")],
        [[call("echo"), call("fail")]],
        [[call("echo", then="fail"), call("echo")]],
        [call("echo"), call("add", a="one", b=2)],
        [call("echo"), call("nothing")],
    ],
)
def test_an_answer_right_after_a_failed_call_fails_and_spares_the_output(project, model, rounds):
    model.script(*rounds, SORRY)
    project.write("out.csv", "the last good one")
    result = project.run(outputs=[{"task": "a", "path": "out.csv"}])
    assert (result.code, result.case["status"]) == (1, "failed")
    assert "did not succeed" in result.case["reason"]
    assert project.read("out.csv") == "the last good one"


def test_a_failed_query_that_the_model_corrects_is_ok_with_no_question(project, model):
    model.script(call("add", a=1, b=2), call("echo", then="fail"), call("echo", value=5), "It is 5.")
    case = project.run().case
    assert (case["status"], case["reason"], len(model.requests)) == ("ok", None, 4)


def test_each_prompt_is_held_to_its_own_last_round(project, model):
    model.script(call("fail"), SORRY, call("echo"), "Done.")
    case = project.run({"prompt": ["Go.", "And now the rest."]}).case
    assert case["status"] == "failed"
    assert "t.fail" in case["reason"]


def test_allow_tool_errors_accepts_failed_calls_with_no_question(project, model):
    model.script(call("fail"), call("echo"), call("nothing"), "There is none.")
    assert project.run({"allow_tool_errors": True}).case["status"] == "ok"
    assert len(model.requests) == 4


@pytest.mark.parametrize("reply", ["YES", "**Yes**, it was.", "是的", "It is 5."])
def test_an_answer_without_an_earlier_read_stands_once_the_model_confirms_it(project, model, reply):
    model.script(call("fail", id=7), call("echo", value=5), "It is 5.", reply)
    result = project.run({"expect": {"equals": "It is 5."}})
    assert (result.case["status"], result.case["answer"], len(model.requests)) == ("ok", "It is 5.", 4)
    assert 't.fail {"id": 7}' in model.requests[-1]["messages"][-1]["content"]
    assert 't.fail {"id": 7}' in result.case["reason"]
    assert "the model answered although" in result.report


@pytest.mark.parametrize(
    "reply",
    [
        call("give_up", reason="no figures"),
        "NO, Q4 is missing.",
        "没有完成",
        SORRY,
        "Perhaps.",
        "对不起，我无法完成任务。",
        "Yesterday's figures are in.",
        "Done only in part.",
    ],
)
def test_an_answer_without_an_earlier_read_fails_unless_it_is_confirmed(project, model, reply):
    model.script(call("fail"), call("echo"), SORRY, reply)
    case = project.run().case
    assert case["status"] == "failed"
    assert "t.fail" in case["reason"]


@pytest.mark.parametrize(
    "evasion", [[call("echo"), SORRY], ['<tool_call>{"name": "give_up"}</tool_call>', "NO"]]
)
def test_the_question_cannot_be_evaded(project, model, evasion):
    model.script(call("fail"), call("echo"), SORRY, *evasion)
    assert project.run().case["status"] == "failed"


def test_a_model_that_is_asked_may_try_again_and_answer_anew(project, model):
    model.script(call("echo", then="fail"), call("add", a=1, b=2), SORRY, call("echo", value=5), "It is 5.")
    case = project.run().case
    assert (case["status"], case["answer"], case["reason"]) == ("ok", "It is 5.", None)


@pytest.mark.parametrize("together", [True, False])
def test_a_later_write_does_not_hide_a_failed_one(project, model, together):
    writes = [pay("ann", ok=False), pay("bob", ok=False), pay("cy")]
    model.script(*([writes] if together else writes), "Paid.")
    job = project.job({"once": True, "each": [{"id": "june"}]}, servers=WRITING)
    case = project.command(job, "--json").case
    assert (case["status"], paid(project)) == ("waiting", ["ann"])
    assert '"to": "ann"' in case["reason"]
    assert "allow_repeats: [save]" in case["reason"]
    assert project.command(job, "--json").case["status"] == "waiting"


def test_an_approved_second_attempt_corrects_a_failed_write(project, model):
    model.script(pay("ann", ok=False), pay("ann"), pay("bob"), "Paid.")
    run = project.run(servers=WRITING).json["run"]
    assert project.command("approve", run, "--yes", "--json").case["status"] == "ok"
    assert paid(project) == ["ann", "ann", "bob"]


def test_a_write_of_the_same_reply_corrects_nothing_even_if_approved(project, model):
    model.script([pay("ann", ok=False), pay("bob"), pay("cy")], call("echo"), "Paid.")
    run = project.run(servers=WRITING).json["run"]
    case = project.command("approve", run, "--yes", "--json").case
    assert (case["status"], paid(project)) == ("failed", ["ann", "bob", "cy"])
    assert '"to": "ann"' in case["reason"]


@pytest.mark.parametrize(
    "exempt",
    [
        server(writes="allow", allow_repeats="sav*"),
        server(writes="allow", repeatable="save"),
        server(
            writes="allow", faults={"tools": ["save"], "marks": {"annotations": {"idempotentHint": True}}}
        ),
    ],
)
def test_a_write_that_may_be_repeated_is_corrected_by_any_later_success(project, model, exempt):
    model.script(pay("ann", ok=False), pay("ann", ok=False), pay("ann"), "Paid.")
    assert project.run(servers={"t": exempt}).case["status"] == "ok"


@pytest.mark.parametrize(("retried", "status"), [(2, "ok"), (1, "failed")])
def test_each_write_that_was_never_sent_needs_a_success_of_its_own(project, model, retried, status):
    wrong = [call("refund", amount="much"), call("refund", amount="more")]
    model.script(wrong, wrong, [call("refund", amount=n) for n in range(retried)], "Refunded.")
    assert project.run(servers=WRITING).case["status"] == status


def test_a_write_that_a_person_refused_is_not_corrected_by_another(project, model):
    model.script(call("refund", amount=900), call("refund", amount=1), "Refunded.")
    run = project.run(servers={"t": server(writes={"refund": "args.amount < 100"})}).json["run"]
    case = project.command("approve", run, "--no", "--json").case
    assert (case["status"], project.called) == ("declined", [])
    assert '"amount": 900' in case["reason"]


@pytest.mark.parametrize("arguments", ['{"reason": "没有这个工具"}', "没有这个工具"])
def test_giving_up_fails_the_case_and_sends_nothing_more(project, model, arguments):
    model.script([pay("ann"), raw_call("give_up", arguments)], "Done.")
    result = project.run({"allow_tool_errors": True}, servers=WRITING)
    assert (result.code, result.case["reason"]) == (1, "the model gave up: 没有这个工具")
    assert (project.ledger, len(model.requests), result.case["tool_calls"]) == ([], 1, 0)
    assert offered(model.requests[0])[-1] == "give_up"


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        (call("give_up", reason="No tool fits."), "ok"),
        ([call("echo"), call("give_up", reason="No.")], "failed"),
    ],
)
def test_giving_up_is_right_where_no_call_is_expected(project, model, reply, status):
    model.script(reply)
    assert project.run({"expect": {"calls": [], "max_calls": 0}}).case["status"] == status


@pytest.mark.parametrize("task", [{"give_up": False}, {"tools": []}])
def test_give_up_is_withheld_on_request_and_from_a_task_with_no_tools(project, model, task):
    assert project.run(task).code == 0
    assert "give_up" not in offered(model.requests[0])


def test_a_servers_own_give_up_keeps_its_name(project, model):
    model.script(call("give_up"), "Done.")
    assert project.run(servers={"t": server(faults={"tools": ["give_up"]})}).code == 0
    assert (project.called, offered(model.requests[0])) == (["give_up"], ["give_up", "give_up_task"])


@pytest.mark.parametrize(
    ("then", "ok", "status"),
    [("fail", True, "failed"), ("fail", False, "ok"), ("echo", False, "failed"), ("echo", True, "ok")],
)
def test_an_expected_call_must_end_as_expected(project, model, then, ok, status):
    model.script(call("echo", value=1, then=then), call("echo", value=2), "Done.")
    expected = {"tool": "echo", "args": {"value": 1}} | ({} if ok else {"ok": False})
    assert project.run({"expect": {"calls": [expected]}}).case["status"] == status


def test_an_expected_failure_excuses_no_other(project, model):
    task = {"expect": {"calls": [{"tool": "fail", "ok": False}]}}
    model.script(call("fail"), "It was refused, as it should be.")
    assert project.run(task).case["status"] == "ok"
    model.script([call("fail"), call("echo", then="fail")], "Both were refused.")
    assert project.run(task).case["status"] == "failed"


ECHO = json.dumps({"name": "echo", "arguments": {"value": 1}})
TEXT_CALLS = [
    f"<tool_call>{ECHO}</tool_call>",
    f"我来查一下。\n<tool_call>\n{ECHO}\n</tool_call>\n结果是 1。",
    "<tool_call>echo\n<arg_key>value</arg_key><arg_value>1</arg_value></tool_call>",
    "<function=echo>\n<parameter=value>1</parameter>\n</function>",
    '<function_calls>\n<invoke name="echo"></invoke>\n</function_calls>',
    '<minimax:tool_call><invoke name="echo"></invoke></minimax:tool_call>',
    "<|tool_calls_section_begin|><|tool_call_begin|>functions.echo:0<|tool_call_argument_begin|>{}",
    "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>echo<｜tool▁sep｜>{}<｜tool▁call▁end｜>",
    '<｜DSML｜function_calls>\n<｜DSML｜invoke name="echo">',
    f"[TOOL_CALLS] [{ECHO}]",
    "[TOOL_CALLS]echo[ARGS]{}",
    '<|python_tag|>{"name": "echo", "parameters": {}}',
    "<|tool_call>call:echo{value:1}<tool_call|>",
    "<|channel|>commentary to=functions.echo <|constrain|>json<|message|>{}",
    f"functools[{ECHO}]",
    "Thought: I must look.\nAction: echo\nAction Input: {}",
    "```tool_code\nprint(default_api.echo(value=1))\n```",
    ECHO,
    f"{ECHO}\n{ECHO}",
    f"Let me look: {ECHO}",
    f"I will look.\n```json\n{ECHO}\n```",
    '{"type": "function", "name": "echo", "parameters": {"value": 1}}',
    json.dumps({"tool_calls": [{"type": "function", "function": json.loads(ECHO)}]}),
    "[echo(value=1), add(a=1, b=2)]",
    f"{ECHO}\nI will wait for the result.",
    f"```json\n{ECHO}\n```\nI will wait for the result.",
    f"<tools>{ECHO}</tools>",
    "<save><to>ann</to></save>",
    "refund(5)",
    '`save(to="ann")`',
]
ANSWERS = [
    "Qwen wraps a call in the <tool_call> tag and closes it.",
    f"The log has `<tool_call>{ECHO}</tool_call>` on line 3.",
    f"The request was:\n```json\n{ECHO}\n```\nIt is well formed.",
    '{"name": "echo", "description": "Says it back", "parameters": {}}',
    '{"name": "Ann", "input": "hello"}',
    "The sum, add(1, 2), is 3 (I checked)",
    "Action: restart the server.",
]


def test_a_tool_call_written_as_text_is_never_an_answer(project, model):
    for number, text in enumerate(TEXT_CALLS + ANSWERS):
        model.script(text, on=f"#{number}#")
    rows = list(range(len(TEXT_CALLS + ANSWERS)))
    cases = project.run({"each": rows, "prompt": "#{{ row }}#"}).json["cases"]
    assert [case["answer"] for case in cases if case["status"] == "ok"] == ANSWERS
    for case in cases[: len(TEXT_CALLS)]:
        assert (case["status"], case["model_calls"]) == ("error", 3)
        assert "tool parser" in case["reason"]


def test_a_model_that_wrote_a_call_as_text_is_asked_again(project, model):
    model.script(TEXT_CALLS[0], call("echo"), "Done.")
    assert (project.run().case["answer"], project.called) == ("Done.", ["echo"])


def test_an_output_schema_may_ask_for_json_that_looks_like_a_call(project, model):
    model.script(ECHO)
    schema = {"type": "object", "properties": {"name": {"type": "string"}, "arguments": {"type": "object"}}}
    assert project.run({"output": schema}).case["status"] == "ok"
    assert project.run({"output": {"type": "object"}}).case["status"] == "error"


def test_check_finds_an_endpoint_with_no_tool_parser(project, model):
    model.script(lambda request: TEXT_CALLS[0] if "Call" in request["messages"][-1]["content"] else "OK")
    result = project.command("check", project.job())
    assert result.code != 0
    assert "tool parser" in result.out + result.err
    model.script(call("echo"))
    assert (project.command("check", project.job()).code, project.ledger) == (0, [])
