"""A task whose rows are another task's output."""

import pytest

from support.endpoint import Http, call

FIND = {"id": "find", "prompt": "Find.", "output": {"type": "object"}}
EACH = {
    "id": "each",
    "needs": "find",
    "each": {"from": "tasks.find.output.orders"},
    "prompt": "Do {{ row.id }}.",
}
LAST = {"id": "last", "needs": "each", "prompt": "After {{ tasks.each.cases | length }}."}


def test_each_item_becomes_a_case_in_its_tasks_place(project, model):
    model.script('{"orders": [{"id": "A"}, {"id": "B"}, {"id": "C"}]}', on="Find")
    ran = project.run(None, "--limit", 2, tasks=[FIND, EACH, LAST])
    assert ran.statuses == {"find": "ok", "each/A": "ok", "each/B": "ok", "last": "ok"}
    assert list(ran.statuses) == ["find", "each/A", "each/B", "last"]
    assert (ran.json["counts"], model.prompts[-1]) == ({"ok": 4}, "After 2.")
    assert "[4/4] ok last" in ran.err


@pytest.mark.parametrize(
    ("found", "statuses", "code"),
    [
        ('{"orders": []}', ["ok", "skipped", "ok"], 0),
        ('{"orders": "A"}', ["ok", "error", "skipped"], 1),
        ("{}", ["ok", "error", "skipped"], 1),
        ('{"orders": [{"id": 1}, {"id": 1}]}', ["ok", "error", "skipped"], 1),
        (Http(400), ["error", "skipped", "skipped"], 1),
    ],
)
def test_without_usable_rows_the_task_shows_as_one_case(project, model, found, statuses, code):
    model.script(found, on="Find")
    ran = project.run(tasks=[FIND, EACH, LAST])
    assert (ran.statuses, ran.code) == (dict(zip(["find", "each", "last"], statuses, strict=True)), code)


def test_an_invented_figure_in_a_row_stays_unsourced(project, model):
    model.script(
        call("echo", value="41"), '{"orders": [{"id": "a", "n": 41}, {"id": "b", "n": 77}]}', on="Find"
    )
    model.script(lambda request: request["messages"][0]["content"], on="Say")
    ran = project.run(tasks=[FIND, EACH | {"prompt": "Say {{ row.n }}", "expect": {"grounded": True}}])
    assert ran.statuses == {"find": "ok", "each/a": "ok", "each/b": "failed"}


@pytest.mark.parametrize("middle", [{"prompt": "Do."}, {"call": {"tool": "echo", "args": {"value": "x"}}}])
def test_an_invented_figure_stays_unsourced_when_a_later_task_reads_the_row(project, model, middle):
    model.script(
        call("echo", value="41"), '{"orders": [{"id": "a", "n": 41}, {"id": "b", "n": 77}]}', on="Find"
    )
    model.script(lambda request: request["messages"][0]["content"], on="Say")
    readers = {
        "given": {"prompt": "Say {{ tasks.each.cases[0].row.n }}"},
        "invented": {"prompt": "Say {{ tasks.each.cases[1].row.n }}"},
        "own": {"each": [{"id": "a"}, {"id": "b"}], "prompt": "Say {{ tasks.each.case.row.n }}"},
        "rows": {"each": {"from": "tasks.each.cases"}, "prompt": "Say {{ row.row.n }}"},
    }
    later = [{"id": id, "needs": "each", "expect": {"grounded": True}} | one for id, one in readers.items()]
    ran = project.run(tasks=[FIND, {"id": "each", "each": EACH["each"]} | middle, *later])
    not_ok = {id: status for id, status in ran.statuses.items() if status != "ok"}
    assert not_ok == dict.fromkeys(["invented", "own/b", "rows/2"], "failed")


@pytest.mark.parametrize(
    "copier",
    [
        {"each": EACH["each"], "call": {"tool": "echo", "args": {"value": "{{ row.n }}"}}},
        {
            "each": [0, 1],
            "call": {"tool": "echo", "args": {"value": "{{ tasks.find.output.orders[row].n }}"}},
        },
    ],
)
def test_an_invented_figure_stays_unsourced_in_a_scripted_calls_arguments(project, model, copier):
    model.script(call("echo", value="41"), '{"orders": [{"n": 41}, {"n": 77}]}', on="Find")
    model.script(lambda request: request["messages"][0]["content"], on="Say")
    say = {"id": "say", "needs": "copy", "each": [0, 1], "expect": {"grounded": True}}
    say["prompt"] = "Say {{ tasks.copy.cases[row].calls[0].args.value }}"
    ran = project.run(tasks=[FIND, {"id": "copy", "needs": "find"} | copier, say])
    assert list(ran.statuses.values()) == ["ok", "ok", "ok", "ok", "failed"]


def test_no_rows_make_an_empty_table(project, model):
    model.script('{"orders": []}')
    assert project.run(tasks=[FIND, EACH], outputs=[{"task": "each", "path": "out.jsonl"}]).code == 0
    assert (project.folder / "out.jsonl").read_text() == ""


def test_rows_from_a_skipped_task_are_skipped(project):
    ran = project.run(tasks=[FIND | {"when": "1 > 2"}, EACH])
    assert (ran.code, ran.statuses) == (0, {"find": "skipped", "each": "skipped"})
