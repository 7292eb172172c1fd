"""`mcp-run test`, through the command."""

import json
import re
from itertools import count
from xml.etree import ElementTree

import pytest

from support.endpoint import Http, call, prompt_of, results_in
from support.examples import copy_example
from support.project import server
from support.tool_choice import choose_by_description, tool_choice_job, with_descriptions

SPOILED = {"add": "Does things.", "echo": "Everything on mirrors."}


@pytest.fixture(autouse=True)
def choosing(model):
    model.script(choose_by_description)


def test_a_regression_is_confirmed_and_blamed_on_the_one_harmful_change(project):
    job = tool_choice_job(project, 2, variants={"old": {}, "new": with_descriptions(**SPOILED)})
    ran = project.command("test", job, "--baseline", "old", "--json")
    assert (ran.code, ran.json["regressed"], ran.json["blamed"]) == (1, ["a/add0", "a/add1"], ["add"])
    assert [(arm["passes"], arm["runs"], arm["tokens"]) for arm in ran.json["variants"]] == [
        (24, 24, 214),
        (16, 24, 214),
    ]
    assert ["add", "env", 8] in ran.json["variants"][1]["choices"]
    shown = project.command("show").out
    for text in (
        "a/add0: from 16/16 to 0/16; it took env instead",
        "-All about sums.",
        "+Does things.",
        "from 0/40 to 40/40",
    ):
        assert text in shown and text in re.sub("</?mark>", "", ran.report).replace("</b>", ":")
    assert "Everything on mirrors" not in shown
    junit = ElementTree.fromstring(project.command("export", "--format", "junit").out)
    assert [case.get("name") for case in junit.iter("testcase") if len(case)] == [
        "all rows",
        "a/add0",
        "a/add1",
    ]
    assert project.command("resume", ran.json["run"]).code == 2


def test_rows_that_fail_in_both_arms_are_no_regression_and_cost_no_more_samples(project):
    job = tool_choice_job(project, describe=SPOILED, variants={"same": {}})
    ran = project.command("test", job, "--baseline", "job", "--json")
    assert (ran.code, ran.json["regressed"], len(ran.cases)) == (0, [], 3 * 4 * 2)
    junit = ElementTree.fromstring(project.command("export", "--format", "junit").out)
    assert (junit.get("tests"), junit.get("failures")) == ("4", "0")
    plain = project.command("test", job, "--repeat", 2)
    assert (plain.code, "a/add0: same 0/2" in plain.out) == (1, True)


def test_every_row_that_regressed_is_named_however_many(project):
    job = tool_choice_job(project, 6, variants={"new": with_descriptions(add="?")})
    assert len(project.command("test", job, "--baseline", "job", "--json").json["regressed"]) == 6


@pytest.mark.parametrize(("repeat", "code"), [(2, 0), (5, 1)])
def test_with_a_fixed_number_of_repeats_thin_data_is_called_thin(project, repeat, code):
    job = tool_choice_job(project, variants={"new": with_descriptions(add="?")})
    ran = project.command("test", job, "--baseline", "job", "--repeat", repeat)
    assert (ran.code, "too thin" in ran.out) == (code, not code)


def test_the_tools_come_in_a_new_order_each_repeat_the_same_in_both_arms_and_by_the_seed(project, model):
    job = tool_choice_job(project, system="old", variants={"new": {"system": "new"}}, concurrency=1)

    def orders(*options):
        model.requests.clear()
        project.command("test", job, "--baseline", "job", "--limit", 1, "--repeat", 6, *options)
        first = [request for request in model.requests if not results_in(request)]
        return [
            sorted(
                tuple(t["function"]["name"] for t in one["tools"])
                for one in first
                if one["messages"][0]["content"] == arm
            )
            for arm in ("old", "new")
        ]

    old, new = orders()
    assert old == new == orders()[0] != orders("--seed", 1)[0]
    assert len(set(old)) > 3


def test_a_saved_baseline_blames_a_description_and_is_not_overwritten_by_a_regression(project):
    assert project.command("test", tool_choice_job(project), "--save-baseline", "base.json").code == 0
    saved = project.read("base.json")
    assert "All about sums." in saved and '"inputSchema"' not in saved and '"properties"' in saved
    both = ("--baseline", "base.json", "--save-baseline", "base.json", "--json")
    assert (project.command("test", "job.yaml", *both).code, project.read("base.json")) == (0, saved)
    ran = project.command("test", tool_choice_job(project, describe=SPOILED), *both)
    assert (ran.code, ran.json["regressed"], ran.json["blamed"]) == (1, ["a/add0"], ["add"])
    assert project.read("base.json") == saved


@pytest.mark.parametrize("describe", [{}, {"echo": "Everything on mirrors."}])
def test_drift_in_the_model_is_told_from_a_descriptions_fault(project, model, describe):
    project.command("test", tool_choice_job(project), "--save-baseline", "base.json")
    model.script("I need no tool.", on="sums")
    ran = project.command(
        "test", tool_choice_job(project, describe=describe), "--baseline", "base.json", "--json"
    )
    assert (ran.code, ran.json["regressed"], ran.json["blamed"]) == (1, ["a/add0"], [])
    assert "drift in the model" in ran.report


@pytest.mark.parametrize("first", [[], ["test"]])
def test_a_stored_run_is_a_baseline(project, first):
    project.command(*first, tool_choice_job(project))
    ran = project.command("test", tool_choice_job(project, describe=SPOILED), "--baseline", "last", "--json")
    assert (ran.code, ran.json["regressed"], ran.json["blamed"]) == (1, ["a/add0"], ["add"])


def test_a_row_whose_data_has_changed_is_not_compared(project):
    project.command("test", job := tool_choice_job(project), "--save-baseline", "base.json")
    project.write("job.yaml", project.read("job.yaml").replace("topic: sums", "topic: other"))
    ran = project.command("test", job, "--baseline", "base.json")
    assert (ran.code, "1 row is not compared" in ran.out) == (3, True)  # the changed row fails
    project.write("job.yaml", project.read("job.yaml").replace("topic: ", "topic: x"))
    assert project.command("test", job, "--baseline", "base.json").code == 3


def test_a_tool_that_another_server_version_adds_or_drops_is_blamed(project, model):
    def reply(request):
        names = [tool["function"]["name"] for tool in request["tools"]]
        return (
            "done"
            if results_in(request)
            else call("lure" if "lure" in names else names[0] if len(names) == 1 else "want")
        )

    model.script(reply)
    offering = {
        name: {"servers": {"t": server(faults={"tools": tools})}}
        for name, tools in {
            "old": ["want", "other"],
            "more": ["want", "other", "lure"],
            "less": ["other"],
        }.items()
    }
    job = project.job({"expect": {"calls": "want"}}, variants=offering)
    assert project.command("test", job, "--baseline", "old", "--json").json["blamed"] == ["lure", "want"]


@pytest.mark.parametrize("writes", ["allow", "ask", "deny"])
def test_no_write_is_sent_and_nothing_else_is_left_behind(project, model, writes):
    model.script(lambda request: "done" if results_in(request) else call("save"))
    task = {"each": [{"id": 1}], "once": True, "expect": {"calls": "save"}}
    keys = {
        "outputs": [{"task": "a", "path": "a.csv"}],
        "notify": {"to": f"json://127.0.0.1:{model.server_port}", "when": "always"},
    }
    ran = project.command("test", project.job(task, servers={"t": server(writes=writes)}, **keys))
    assert (ran.code, "fake result: t.save" in ran.out, project.called, project.read("a.csv")) == (
        0,
        True,
        [],
        "",
    )
    assert (project.sql("SELECT * FROM once"), set(model.paths)) == ([], {"/v1/chat/completions"})


def test_where_fakes_leave_the_baseline_no_pass_it_cannot_tell(project, model):
    model.script(lambda request: results_in(request)[0] if results_in(request) else call("save"))
    job = project.job({"expect": {"contains": "did save"}}, variants={"new": {}})
    ran = project.command("test", job, "--baseline", "job")
    assert (ran.code, "read_only: [save]" in ran.out) == (3, True)


@pytest.mark.parametrize(
    ("reply", "code"),
    [(Http(503), 3), (Http(401), 3), (Http(400), 1), ("", 1), (call("fail"), 1), (call("echo"), 1)],
)
def test_only_an_outage_is_neither_a_pass_nor_a_fail(project, model, reply, code):
    model.script(lambda request: reply if request["messages"][0]["content"] == "new" else "done")
    tasks = [{"id": "a", "prompt": "Go."}, {"id": "b", "needs": "a", "prompt": "Then."}]
    keys = {"system": "old", "variants": {"new": {"system": "new"}}, "limits": {"tool_calls": 1}}
    ran = project.command(
        "test", project.job(tasks=tasks, **keys), "--baseline", "job", "--repeat", 5, "--json"
    )
    assert (ran.code, ran.json["regressed"]) == (code, ["a", "b"] if code == 1 else [])


def test_a_sample_that_the_provider_keeps_failing_is_left_out_of_the_count(project, model):
    calls = count()
    model.script("done")  # to the probes
    model.script(lambda _: Http(503, headers={"Retry-After": "0"}) if next(calls) < 5 else "done", on="Go.")
    job = project.job(servers={}, variants={"new": {}}, concurrency=1)
    ran = project.command("test", job, "--baseline", "job", "--json")
    assert (ran.code, [(arm["runs"], arm["outages"]) for arm in ran.json["variants"]]) == (
        0,
        [(3, 1), (4, 0)],
    )


def test_each_trial_has_its_own_results_of_the_tasks_that_it_needs(project, model):
    model.script(lambda request: json.dumps({"ids": [request["messages"][0]["content"]]}), on="Find")
    model.script(prompt_of, on="Do")
    tasks = [
        {"id": "find", "prompt": "Find.", "output": {"type": "object"}},
        {
            "id": "do",
            "needs": "find",
            "each": {"from": "tasks.find.output.ids"},
            "prompt": "Do {{ row }}",
            "expect": {"contains": "old"},
        },
        {"id": "never", "when": "false", "prompt": "No."},
    ]
    job = project.job(tasks=tasks, servers={}, system="old", variants={"new": {"system": "new"}})
    ran = project.command("test", job, "--baseline", "job", "--json")
    assert (ran.json["regressed"], list(ran.json["variants"][0]["rows"])) == (["do/1"], ["find", "do/1"])
    assert (ran.cases["do/1@job#3"]["answer"], ran.cases["do/1@new#3"]["answer"]) == ("Do old", "Do new")


def test_the_budget_stops_a_test_and_saves_no_baseline(project, model):
    job = tool_choice_job(project, variants={"new": {}}, budget={"tokens": 500}, concurrency=1)
    ran = project.command("test", job, "--baseline", "job", "--save-baseline", "base.json")
    assert (ran.code, len(model.requests), project.read("base.json"), "budget.tokens" in ran.out) == (
        3,
        5,
        "",
        True,
    )


def test_a_variant_that_cannot_start_is_no_pass(project):
    job = tool_choice_job(project, variants={"new": {"servers": {"t": {"command": "no-such-program"}}}})
    assert [project.command("test", job, *more).code for more in (["--baseline", "job"], [])] == [3, 1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--baseline", "olf"], 'did you mean "old"?'),
        (["--variant", "mew"], 'did you mean "new"?'),
        (["--baseline", "job.yaml"], "this is not JSON"),
        (["--baseline", "other.json"], "this is not a baseline"),
        (["--save-baseline", "job.yaml"], "name another file"),
        (["--save-baseline", "b.json", "--baseline", "job"], "--variant"),
        (["--baseline", "old", "--variant", "old"], "with itself"),
        (["--var", "typo=1"], 'no job has a variable "typo"'),
    ],
)
def test_a_wrong_option_runs_nothing(project, model, options, message):
    project.write("other.json", '{"format": 1}')
    ran = project.command("test", tool_choice_job(project, variants={"old": {}, "new": {}}), *options)
    assert (ran.code, message in ran.err, model.requests) == (2, True, [])


@pytest.mark.parametrize(
    "first", [["job.yaml"], ["test", "job.yaml", "--seed", 3], ["test", "job.yaml", "--repeat", 3]]
)
def test_a_model_that_goes_by_the_tools_order_raises_no_alarm_against_a_stored_baseline(
    project, model, first
):
    model.script(
        lambda request: "done" if results_in(request) else call(request["tools"][0]["function"]["name"])
    )
    task = {"each": list(range(10)), "prompt": "{{ row }}", "expect": {"calls": "x"}}
    project.job(task, servers={"t": server(faults={"tools": ["x", "y"]})})
    project.command(*first)
    old, new = (found := project.command("test", "job.yaml", "--baseline", "last", "--json")).json["variants"]
    assert (found.code, old["passes"] / old["runs"]) == (0, new["passes"] / new["runs"])


def test_last_is_the_jobs_own_and_never_a_test_that_found_a_regression(project):
    project.command(tool_choice_job(project))
    assert project.command("test", project.job(file="other.yaml"), "--baseline", "last").code == 2
    job = tool_choice_job(project, describe=SPOILED)
    assert [project.command("test", job, "--baseline", "last").code for _ in range(2)] == [1, 1]


@pytest.mark.parametrize("options", [["--repeat", 1, "--baseline", "base.json"], ["--limit", 1]])
def test_a_baseline_is_not_overwritten_by_suspect_or_fewer_rows(project, options):
    project.command("test", tool_choice_job(project), "--save-baseline", "base.json", "--repeat", 1)
    saved = project.read("base.json")
    project.command(
        "test", tool_choice_job(project, describe=SPOILED), "--save-baseline", "base.json", *options
    )
    assert project.read("base.json") == saved


@pytest.mark.parametrize(
    ("variant", "code", "message"),
    [
        (with_descriptions(ad="?"), 3, 'did you mean "add"?'),
        ({"system": "New."}, 2, "changes nothing"),
        ({"vars": {"tome": 1}}, 2, 'did you mean "tone"?'),
    ],
)
def test_a_variant_that_would_not_apply_is_no_pass(project, model, variant, code, message):
    job = project.job({"system": "Own."}, vars={"tone": 0}, variants={"new": variant})
    ran = project.command("test", job, "--baseline", "job", "--quiet")
    assert (ran.code, message in ran.err, model.requests) == (code, True, [])


def test_a_row_that_the_candidate_turns_off_is_no_pass(project, model):
    model.script(prompt_of)
    tasks = [
        {"id": "a", "prompt": "{{ vars.say }}"},
        {"id": "b", "needs": "a", "when": "tasks.a.answer == 'go'", "prompt": "Go."},
    ]
    job = project.job(tasks=tasks, servers={}, vars={"say": 0}, variants={"new": {"vars": {"say": "stop"}}})
    ran = project.command("test", job, "--baseline", "job", "--var", "say=go")
    assert (ran.code, "ran on the baseline alone" in ran.out) == (3, True)


def test_a_job_with_no_variant_is_not_its_own_baseline(project):
    assert project.command("test", tool_choice_job(project), "--baseline", "job").code == 2


def test_a_plain_run_exports_as_junit_with_any_text(project, model):
    model.script("]]><b>\x1b", on="1")
    model.script(Http(400), on="2")
    project.run({"each": [1, 2, 3], "prompt": "{{ row }}", "when": "row < 3", "expect": {"contains": '"<'}})
    project.command("export", "-o", "junit.xml")
    cases = list(ElementTree.parse("junit.xml").iter("testcase"))
    assert [case[0].tag for case in cases] == ["failure", "error", "skipped"]
    assert cases[0][0].text == f"{cases[0][0].get('message')}\n\n]]><b>\ufffd"


@pytest.mark.usefixtures("forked_python")
def test_the_example_has_its_questions_and_its_variants_reach_the_model(project, model):
    job = copy_example(project, "tool_descriptions.yaml", scripted=["question"])
    model.script("No tool is needed.")
    ran = project.command("test", job, "--baseline", "job", "--repeat", 1, "--json")
    assert (ran.code, [(arm["passes"], arm["runs"]) for arm in ran.json["variants"]]) == (0, [(5, 48)] * 3)
    assert {one["candidate"]: len(one["changes"]) for one in ran.json["comparisons"]} == {
        "vague": 4,
        "spoiled": 1,
    }
    assert sum(not prompt.isascii() for prompt in set(model.prompts)) == 12


ROWS = {"each": list(range(4)), "prompt": "Row {{ row }}", "expect": {"contains": "good"}}


@pytest.mark.parametrize("since", [["run", "--limit", 1], ["test", "--variant", "worse"]])
def test_last_is_neither_a_part_of_the_job_nor_a_variant(project, model, since):
    model.script(lambda request: "bad" if "BAD" in str(request) else "good")
    project.run(ROWS | {"each": list(range(12))}, variants={"worse": {"system": "BAD"}})
    project.command(since[0], "job.yaml", *since[1:])
    model.script("bad")
    model.script("good", on="Row 0")
    assert project.command("test", "job.yaml", "--variant", "job", "--baseline", "last").code == 1


def test_another_jobs_run_is_a_baseline_only_by_its_whole_id(project, model):
    model.script("good")
    other = project.run(ROWS, file="other.yaml").json["run"]
    codes = [
        project.command("test", project.job(ROWS), "--baseline", name).code for name in (other[:2], other)
    ]
    assert codes == [2, 0]


def test_it_cannot_tell_where_most_rows_have_changed(project, model):
    model.script("good")
    project.command("test", project.job(ROWS), "--save-baseline", "b.json")
    ran = project.command(
        "test", project.job(ROWS | {"each": [0, 7, 8, 9]}), "--baseline", "b.json", "--json"
    )
    assert ran.code == 3 and "most rows have changed" in ran.json["reason"]


def test_a_variant_may_be_called_baseline(project, model):
    model.script(lambda request: "bad" if "SPOILT" in str(request) else "good")
    project.job(ROWS, variants={"baseline": {"servers": {"t": {"describe": {"echo": "SPOILT"}}}}})
    project.command("test", "job.yaml", "--save-baseline", "b.json")
    assert project.command("test", "job.yaml", "--baseline", "b.json", "--json").json["blamed"] == ["echo"]
