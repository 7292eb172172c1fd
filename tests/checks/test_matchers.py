import json

import pytest

from mcprun.parsing.matchers import check_matchers, differences
from support.endpoint import call

TASK = {"prompt": "{{ row.q }}", "choice_only": True}


@pytest.mark.parametrize(
    ("wanted", "good", "bad", "reason"),
    [
        ({"$any_of": [1, 2]}, 2.0, 3, '"x" was 3, not one of [1, 2]'),
        ({"$matches": "(?i)^rome"}, "Rome, Italy", "Oslo", '"x" was "Oslo", which does not match (?i)^rome'),
        ({"$matches": "."}, 12, None, '"x" was null, which does not match .'),
        ({"$optional": True}, True, False, '"x" was false, not true'),
        (
            {"a": [{"$any_of": ["p", "q"]}]},
            {"a": ["q"]},
            {"a": ["r"]},
            '"x.a[0]" was "r", not one of ["p", "q"]',
        ),
        ({"a": {"$optional": 1}}, {}, {"b": 1}, '"x.b" was not expected'),
        ({"a": {"$any_of": [1, {"$optional": 2}]}, "b": 1}, {"b": 1}, {"a": 1}, '"x.b" is missing'),
        ([1, {"$optional": 2}], [1], [], '"x[0]" is missing'),
        ([1], [1], [1, 2], '"x" was [1, 2], not [1]'),
        ({"$gt": 5}, {"$gt": 5}, 6, '"x" was 6, not {"$gt": 5}'),
    ],
)
def test_each_matcher_can_hold_and_says_what_differed(wanted, good, bad, reason):
    args = check_matchers({"x": wanted})
    assert list(differences(args, {"x": good}, exact=True)) == []
    assert list(differences(args, {"x": bad}, exact=True)) == [reason]


@pytest.mark.parametrize(
    ("value", "problem"),
    [
        ({"$anyOf": [1]}, 'did you mean "$any_of"?'),
        ([{"a": {"$match": "x"}}], 'did you mean "$matches"?'),
        ({"$any_of": [{"$optinal": 1}]}, 'did you mean "$optional"?'),
        ({"$any_of": []}, "takes a list"),
        ({"$matches": "("}, "not a regular expression"),
        ({"$optional": 1, "$matches": "a"}, "must be alone"),
    ],
)
def test_a_malformed_matcher_is_refused(project, value, problem):
    ran = project.run({"expect": {"calls": [{"tool": "echo", "args": {"value": value}}]}})
    assert ran.code == 2
    assert problem in ran.err


def test_a_mongodb_query_is_data():
    args = {"pipeline": [{"$match": {"name": {"$regex": "a", "$options": "i"}}}]}
    assert check_matchers(args) == args


@pytest.mark.parametrize("file", ["rows.jsonl", "rows.csv"])
def test_matchers_and_alternatives_come_from_rows(project, model, file):
    model.script(call("find", id=4, code="007"))
    expected = [
        {"tool": ["echo", "find"], "args": {"id": {"$any_of": [3, 4]}, "tags": {"$optional": []}}},
        {"tool": "find", "args": {"id": {"$any_of": [5]}}},
        {"tool": "find", "args": {"id": 4}, "exact": True},
    ]
    project.write("rows.jsonl", "\n".join(json.dumps({"q": "Go.", "calls": [one]}) for one in expected))
    project.write("rows.csv", "q,calls\n" + "".join(f"Go.,{cell([one])}\n" for one in expected))
    cases = project.run(TASK | {"each": file, "expect": {"calls": "{{ row.calls }}"}}).cases.values()
    assert [(case["reason"] or "ok").partition(";")[0] for case in cases] == [
        "ok",
        'calls: "id" was 4, not one of [5]',
        'calls: "code" was not expected',
    ]


def test_a_cell_may_hold_the_tools_one_argument_or_a_matchers_values(project, model):
    model.script(call("find", id=4, code='{"a": 1}', exact=True))
    cells = [["add", "find"], {"$matches": "^4$"}, {"a": 1}, [True]]
    project.write("rows.csv", f"q,tool,n,code,exact\nGo.,{','.join(map(cell, cells))}\n")
    args = {"id": "{{ row.n }}", "code": "{{ row.code }}", "exact": {"$any_of": "{{ row.exact }}"}}
    expect = {"calls": [{"tool": "{{ row.tool }}", "args": args}]}
    assert project.run(TASK | {"each": "rows.csv", "expect": expect}).case["status"] == "ok"


def test_a_misspelt_matcher_in_a_row_is_refused_with_its_line(project):
    project.write("rows.csv", f"q,args\nGo.,{{}}\nGo.,{cell({'id': {'$anyof': [1]}})}\n")
    expect = {"calls": [{"tool": "find", "args": "{{ row.args }}"}]}
    ran = project.run(TASK | {"each": "rows.csv", "expect": expect})
    assert ran.code == 2
    assert "rows.csv:3" in ran.err


def cell(value):
    return '"' + json.dumps(value).replace('"', '""') + '"'
