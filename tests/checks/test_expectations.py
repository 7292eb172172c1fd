import pytest

from support.endpoint import call

FIND = {"tool": "find", "args": {"id": 4}}


@pytest.fixture(autouse=True)
def conversation(model):
    find = call("find", id=4, code="007", exact=True, tags=["a", 1])
    model.script(find, call("nothing"), call("add", a=20.25, b=22), "The sum is 42.3.")


@pytest.mark.parametrize(
    ("holds", "fails"),
    [
        ({"calls": ["add", "t.find"]}, {"calls": ["echo"]}),
        ({"calls": [FIND]}, {"calls": [{"tool": "find", "args": {"id": 5}}]}),
        ({"calls": ["f*", "*"]}, {"calls": [FIND, FIND]}),
        ({"calls": ["*", "find"]}, {"calls": ["*", "*", "*"]}),
        (
            {
                "calls": [
                    {
                        "tool": "find",
                        "args": {"id": "4.0", "code": "007", "exact": "TRUE", "tags": '["a", 1]'},
                    }
                ]
            },
            {"calls": [{"tool": "find", "args": {"code": 7}}]},
        ),
        ({"calls": ["find", "add"], "in_order": True}, {"calls": ["add", "find"], "in_order": True}),
        ({"never": ["save"]}, {"never": ["nothing"]}),
        ({"max_calls": 3}, {"max_calls": 2}),
        ({"contains": ["sum", 42.3]}, {"contains": "Sum"}),
        ({"not_contains": "sorry"}, {"not_contains": ["sum"]}),
        ({"matches": r"\d+\.\d"}, {"matches": "^sum"}),
        ({"equals": "The sum is 42.3.\n"}, {"equals": "42.3"}),
        ({"that": "calls[1].data.sum > 42 and tool_calls == 3"}, {"that": ["true", "'x' in answer"]}),
        ({"that": "{{ model_calls == 5 }}"}, {"that": "calls[9].ok"}),
        ({"that": "calls | selectattr('ok')"}, {"that": "calls | selectattr('tool', 'eq', 'save')"}),
        ({"that": "not answer.isdigit()"}, {"that": "answer.isdigit"}),
        ({"contains": "{{ ['SUM'] | map('lower') }}"}, {"not_contains": "{{ ['SUM'] | map('lower') }}"}),
        ({"grounded": "yes"}, {"calls": []}),
    ],
)
def test_each_expectation_can_hold_and_can_fail(project, holds, fails):
    tasks = [
        {"id": "holds", "prompt": "One.", "expect": holds},
        {"id": "fails", "prompt": "Two.", "expect": fails},
    ]
    ran = project.run(tasks=tasks)
    assert (ran.code, ran.statuses) == (1, {"holds": "ok", "fails": "failed"})
    assert ran.cases["fails"]["reason"].startswith(list(fails)[-1] + ": ")


def test_expectations_come_from_rows(project, model):
    model.script("No tool needed.", on="chat")
    project.write(
        "r.csv", 'q,tool,args,most\nq1,find,"{""id"": 4}",3\nq2,find,"{""id"": 5}",3\nq3,,{},3\nchat,,,\n'
    )
    calls = [{"tool": "{{ row.tool }}", "args": "{{ row.args | from_json }}"}]
    ran = project.run(
        {"each": "r.csv", "prompt": "{{ row.q }}", "expect": {"calls": calls, "max_calls": "{{ row.most }}"}}
    )
    assert list(ran.statuses.values()) == ["ok", "failed", "failed", "ok"]


def test_no_expectation_passes_on_a_case_that_did_not_finish(project):
    assert project.run({"expect": {"never": "save"}}, limits={"tool_calls": 1}).case["status"] == "capped"
    assert not project.events("checked")
