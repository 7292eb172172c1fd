"""The model gets the start of a long result and `read_result`, and may not answer from the start alone."""

import re

import pytest

from support.endpoint import call, results_in
from support.long_case import write_result
from support.project import server

LIMITS = {"result_chars": 1000}
LEDGER = "".join(f"invoice {1000 + n}: {'overdue, 73519' if n == 180 else 'paid'}\n" for n in range(200))


@pytest.fixture
def ledger(project):
    return write_result(project, "ledger.json", LEDGER)


def offered(request):
    return [tool["function"]["name"] for tool in request.get("tools", [])]


def read_on(request):
    note = re.search(r"read_result\(result=(\d+), offset=(\d+)\)", results_in(request)[-1])
    return call("read_result", result=int(note[1]), offset=int(note[2])) if note else "Done."


def test_the_pages_make_up_the_whole_result_and_count_as_no_calls(project, model, ledger):
    model.script(call("raw", **ledger), read_on)
    task = {"expect": {"max_calls": 1, "that": "calls | length == 1"}}
    ran = project.run(task, limits=LIMITS | {"tool_calls": 1})
    assert (ran.case["status"], ran.case["tool_calls"]) == ("ok", 1)
    assert "".join(page.rpartition("\n[")[0] for page in results_in(model.requests[-1])) == LEDGER
    assert offered(model.requests[1]) == [*offered(model.requests[0]), "read_result"]
    assert "The model saw" not in ran.report


def test_a_search_gives_the_lines_that_match(project, model, ledger):
    model.script(call("raw", **ledger), call("read_result", search="OVERDUE"), "Done.")
    assert project.run(limits=LIMITS).code == 0
    found = f"[Result 1, offset {LEDGER.index('invoice 1180')}]\ninvoice 1180: overdue, 73519\n[1 match.]"
    assert results_in(model.requests[-1])[-1] == found


def test_a_search_with_many_matches_counts_them_and_says_where_to_go_on(project, model, ledger):
    model.script(call("raw", **ledger), call("read_result", result=1, search="paid"), "Done.")
    project.run(limits=LIMITS)
    found = results_in(model.requests[-1])[-1]
    assert len(found) < 1200
    assert "[199 matches, not all shown. Search with result=1 and offset=" in found


def test_a_search_that_finds_nothing_in_one_result_goes_on_in_the_others(project, model, ledger):
    search = call("read_result", result=2, search="overdue")
    model.script([call("raw", **ledger), call("big", size=4000)], search, "Done.")
    assert project.run(limits=LIMITS).code == 0
    assert results_in(model.requests[-1])[-1].startswith("[Result 1, offset")


def test_an_answer_from_the_start_alone_fails_after_one_reminder(project, model):
    model.script(call("big", size=4000), "Done.")
    ran = project.run(limits=LIMITS)
    assert (ran.case["status"], len(model.requests)) == ("failed", 3)
    assert "it saw 25% (1,000 of 4,000 characters)" in ran.case["reason"]
    assert "The model saw 25% (1,000 of 4,000 characters) of t.big" in ran.report


@pytest.mark.parametrize(
    ("after_reminder", "status"),
    [
        (call("read_result"), "ok"),
        (call("big", size=10), "ok"),
        (call("echo"), "failed"),
        (call("big", size=4001), "failed"),
        (call("read_result", result=7), "failed"),
        (call("read_result", offset=4000), "failed"),
        (call("read_result", offset=-1), "failed"),
    ],
)
def test_only_reading_on_or_asking_again_answers_the_reminder(project, model, after_reminder, status):
    model.script(call("big", size=4000), "Early.", after_reminder, "Done.")
    case = project.run(limits=LIMITS).case
    assert (case["status"], case["answer"]) == (status, "Done.")


def test_a_call_in_the_same_round_is_not_asking_again(project, model):
    model.script([call("big", size=4000), call("big", size=10)], "Done.")
    assert project.run(limits=LIMITS).case["status"] == "failed"


@pytest.mark.parametrize(
    ("first", "task"),
    [
        (call("big", size=4000), {"allow_truncated": True}),
        (call("big", size=1000), {}),
        (call("save", then="big", size=4000), {}),
    ],
)
def test_no_reminder_is_given_where_nothing_has_to_be_read(project, model, first, task):
    model.script(first, "Done.")
    ran = project.run(task, limits=LIMITS, servers={"t": server(writes="allow")})
    assert (ran.code, len(model.requests)) == (0, 2)


def test_a_scripted_result_brings_the_tool_even_where_none_is_offered(project, model, ledger):
    model.script("Early.", call("read_result", search="overdue"), "Done.")
    assert project.run({"call": {"tool": "raw", "args": ledger}, "tools": []}, limits=LIMITS).code == 0
    assert [offered(request) for request in model.requests] == [["read_result"]] * 3


def test_reading_makes_no_round_that_would_hide_a_failed_call(project, model):
    model.script(call("big", size=4000), call("fail"), call("read_result", result=1), "Done.")
    case = project.run(limits=LIMITS).case
    assert (case["status"], len(model.requests)) == ("failed", 4)
    assert "the call t.fail did not succeed" in case["reason"]


def test_reading_without_end_is_capped(project, model):
    model.script(call("big", size=40), [call("read_result")] * 20)
    case = project.run(limits={"result_chars": 10}).case
    assert (case["status"], case["reason"]) == ("capped", "the model called read_result more than 100 times")


def test_a_servers_own_read_result_keeps_its_name(project, model):
    model.script(call("read_result", value="x" * 4000), call("read_result_task"), "Done.")
    assert project.run(limits=LIMITS, servers={"t": server(faults={"tools": ["read_result"]})}).code == 0
    assert "read_result_task(result=1, offset=1000)" in results_in(model.requests[1])[0]


@pytest.mark.parametrize(
    ("reads", "figure", "status"),
    [
        ([], "73519", "failed"),
        ([call("read_result", search="overdue")], "73519", "ok"),
        ([call("read_result", search="overdue")], "1179", "failed"),
        ([call("read_result", search="73520")], "73520", "failed"),
        ([call("read_result", search="overdue")], str(LEDGER.index("invoice 1180")), "failed"),
    ],
)
def test_a_figure_has_a_source_only_if_the_model_saw_it(project, model, ledger, reads, figure, status):
    model.script(call("raw", **ledger), *reads, f"It is {figure}.")
    ran = project.run({"allow_truncated": True, "expect": {"grounded": True}}, limits=LIMITS)
    assert ran.case["status"] == status


@pytest.mark.parametrize(("reads", "figure", "code"), [([], 987, 1), ([call("read_result")], 987654, 0)])
def test_a_number_that_is_cut_in_two_is_a_source_only_as_a_whole(project, model, reads, figure, code):
    model.script(call("echo", value="Total: 987654"), *reads, f"It is {figure}.")
    task = {"allow_truncated": True, "expect": {"grounded": True}}
    assert project.run(task, limits={"result_chars": 10}).code == code


def test_the_report_and_show_stay_small_and_link_a_figure_to_the_read_that_found_it(project, model):
    args = write_result(project, "huge.json", "17, 18\n" * 300_000 + "overdue: 73519\n")
    model.script(call("raw", **args), call("read_result", search="overdue"), "It is 73519.")
    ran = project.run(limits=LIMITS)
    assert len(ran.report) < 100_000
    assert len(project.command("show", ran.json["run"], "a").out) < 5000
    step, start, end = re.search(r'href="#c\d+-(\d+)" data-span="(\d+) (\d+)"', ran.report).groups()
    assert project.events()[int(step)]["text"][int(start) : int(end)] == "73519"


def test_a_figure_that_a_template_took_from_the_unseen_part_is_traced_to_it(project, model, ledger):
    model.script("It is 73519.")
    prompt = "{{ tasks.fetch.calls[0].result[-400:] }}"
    tasks = [
        {"id": "fetch", "call": {"tool": "raw", "args": ledger}},
        {"id": "a", "needs": "fetch", "prompt": prompt},
    ]
    ran = project.run(tasks=tasks, limits=LIMITS)
    assert re.search(r'title="From t.raw in fetch: [^"]*">73519<', ran.report)
