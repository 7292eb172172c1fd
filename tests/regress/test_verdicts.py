"""The verdicts of `mcp-run test` on ordinary changes: other rows, writes, instructions, models and gains."""

import json
from xml.etree import ElementTree

import pytest

from support.endpoint import Http, call, prompt_of, results_in
from support.project import server
from support.tool_choice import choose_by_description, tool_choice_job, with_descriptions

SAVE, AGAINST = ("--save-baseline", "base.json"), ("--baseline", "base.json")
ROWS = {"each": list(range(4)), "prompt": "Row {{ row }}", "expect": {"contains": "good"}}


def not_passed_in_junit(project):
    junit = ElementTree.fromstring(project.command("export", "--format", "junit").out)
    return {case.get("name"): case[0].tag for case in junit.iter("testcase") if len(case)}


def calling(*calls):
    """A model that makes these calls, one a reply, and then answers with the last result."""
    return lambda request: (*calls, *results_in(request)[-1:])[len(results_in(request))]


def as_first_format(project):
    saved = json.loads(project.read("base.json"))
    old = {key: saved[key] for key in ("model", "seed", "repeats", "tools", "rows")}
    project.write("base.json", json.dumps(old | {"format": 1}))


@pytest.mark.parametrize(
    ("last", "why"), [([{"id": "x", "q": "bad."}], "changed"), ([{"id": "y", "q": "bad"}], "new")]
)
def test_a_failing_row_that_cannot_be_compared_is_named_and_not_green(project, model, last, why):
    model.script(prompt_of)
    same = [{"id": name, "q": "good"} for name in "abc"]
    task = {"prompt": "{{ row.q }}", "expect": {"contains": "good"}}
    project.command("test", project.job(task | {"each": [*same, {"id": "x", "q": "good"}]}), *SAVE)
    ran = project.command("test", project.job(task | {"each": same + last}), *AGAINST)
    row = f"a/{last[0]['id']}"
    assert ran.code == 3
    assert f"{row}: {why}, and passes 0/6" in ran.out
    assert not_passed_in_junit(project).items() >= {(row, "failure"), ("all rows", "failure")}
    assert row in project.command("export", "--format", "markdown").out


def test_a_tool_that_is_renamed_and_spoiled_with_its_rows_relabelled_is_not_green(project, model):
    model.script(lambda r: "done" if results_in(r) else call(prompt_of(r)))

    def job(name):
        rows = [{"id": q, "tool": name if q == "old" else q} for q in ("one", "two", "old")]
        task = {"each": rows, "prompt": "{{ row.id }}", "expect": {"calls": "{{ row.tool }}"}}
        return project.job(task, servers={"t": server(faults={"tools": ["one", "two", name]})})

    project.command("test", job("old"), *SAVE)
    ran = project.command("test", job("new"), *AGAINST, "--json")
    assert (ran.code, "a/old" in ran.json["reason"]) == (3, True)


def test_a_new_row_that_passes_and_a_row_that_is_gone_are_named_and_green(project, model):
    model.script("good")
    task = ROWS | {"each": [{"id": name} for name in "abc"]}
    project.command("test", project.job(task), *SAVE)
    ran = project.command("test", project.job(task | {"each": [{"id": name} for name in "abd"]}), *AGAINST)
    assert ran.code == 0
    assert "a/d: new, and passes 6/6" in ran.out
    assert "lacks 1 row of the baseline: a/c" in ran.out


@pytest.mark.parametrize(
    ("rows", "options", "code"), [("a", (), 3), ("ab", (), 0), ("abcd", ("--limit", 1), 0)]
)
def test_deleting_most_of_a_baselines_rows_is_not_green(project, model, rows, options, code):
    def job(names):
        return project.job(ROWS | {"each": [{"id": name} for name in names]})

    model.script("good")
    project.command("test", job("abcd"), *SAVE, "--repeat", 1)
    assert project.command("test", job(rows), *AGAINST, "--repeat", 1, *options).code == code


EDIT, READ_BACK = call("save", then="fail"), call("fail")


@pytest.mark.parametrize(
    ("calls", "expect"),
    [
        ([EDIT], None),
        ([EDIT], {"calls": "save", "not_contains": "error"}),
        ([call("save")], {"contains": "did save"}),
        ([call("save"), READ_BACK], {"calls": ["save", "fail"]}),
        ([call("save"), call("find", id=0)], {"calls": ["save", {"tool": "find", "args": {"id": 7}}]}),
        ([EDIT], {"calls": {"tool": "save", "ok": False}}),
    ],
)
def test_a_verdict_that_rests_on_a_faked_result_is_cannot_tell(project, model, calls, expect):
    model.script(calling(*calls))
    ran = project.command("test", project.job({"expect": expect} if expect else {}), *SAVE, "--repeat", 1)
    assert (ran.code, "rests on a faked result" in ran.out, project.read("base.json")) == (3, True, "")
    assert set(not_passed_in_junit(project).values()) == {"error"}


@pytest.mark.parametrize(
    ("calls", "expect", "code"),
    [
        ([call("save")], {"calls": "save"}, 0),
        ([call("refund")], {"calls": "save"}, 1),
        ([call("refund")], {"calls": "echo", "contains": "x"}, 1),
        ([call("refund", amount=1)], {"calls": {"tool": "refund", "args": {"amount": 2}}}, 1),
        ([call("save")], {"calls": ["echo", "save"]}, 1),
        ([call("save"), call("echo")], {"calls": ["echo", "save"], "in_order": True}, 1),
        ([call("save"), READ_BACK], {"never": "save"}, 1),
        ([call("save")], {"calls": []}, 1),
        ([call("save")], {"max_calls": 0}, 1),
    ],
)
def test_the_choice_of_a_write_gets_a_verdict(project, model, calls, expect, code):
    model.script(calling(*calls))
    assert project.command("test", project.job({"expect": expect}), "--repeat", 1).code == code


@pytest.mark.parametrize(("result", "code"), [("saved", 0), ("lost", 1)])
def test_a_write_with_a_stand_in_gets_a_verdict(project, model, result, code):
    model.script(calling(call("save")))
    job = project.job({"expect": {"contains": "saved"}}, servers={"t": server(stand_in={"save": result})})
    assert project.command("test", job, "--repeat", 1).code == code


def test_a_row_that_follows_another_tasks_faked_write_is_cannot_tell(project, model):
    model.script(calling(call("save")), on="Write")
    model.script("nothing there", on="Read")
    tasks = [
        {"id": "a", "prompt": "Write.", "expect": {"calls": "save"}},
        {"id": "b", "needs": "a", "prompt": "Read.", "expect": {"contains": "text"}},
    ]
    ran = project.command(
        "test", project.job(tasks=tasks, variants={"new": {}}), "--baseline", "job", "--json"
    )
    assert (ran.code, ran.json["variants"][1]["cannot_tell"]) == (3, ["b"])
    assert not_passed_in_junit(project)["b"] == "error"


def orders(name="t", *, hint=False, **keys):
    marks = {"annotations": {"readOnlyHint": hint}}
    return {name: server(faults={"tools": ["cancel_order", "escalate"], "marks": marks}, **keys)}


@pytest.mark.parametrize(
    "now",
    [
        orders(hint=True),
        orders("renamed", hint=True),
        orders(read_only="*"),
        orders(read_only={"*": "1 < 2"}),
    ],
    ids=["by the server", "by a renamed server", "by the job", "by a condition"],
)
def test_a_write_of_the_baseline_stays_faked_when_it_is_marked_read_only(project, model, now):
    model.script(calling(call("escalate")))
    task = {"expect": {"calls": "escalate"}}
    project.command("test", project.job(task, servers=orders()), *SAVE, "--repeat", 1)
    for _ in range(2):  # saving the result does not accept the change
        ran = project.command("test", project.job(task, servers=now), *AGAINST, *SAVE, "--repeat", 1)
        assert project.called == []
        assert (ran.code, "knew as a write, so it stays faked" in ran.out) == (0, True)


def renamed_orders(name="t", tools=("cancel_order", "raise_ticket")):
    return {name: server(faults={"tools": list(tools), "marks": {"annotations": {"readOnlyHint": True}}})}


@pytest.mark.parametrize("name", ["t", "renamed"])
def test_a_write_that_is_renamed_and_marked_read_only_stays_faked(project, model, name):
    model.script("none")
    project.command("test", project.job(servers=orders()), *SAVE, "--repeat", 1)
    model.script(calling(call("raise_ticket")))
    ran = project.command(
        "test", project.job(servers=renamed_orders(name)), *AGAINST, "--repeat", 1, "--json"
    )
    assert (project.called, f"{name}.raise_ticket" in ran.json["still_faked"]) == ([], True)


def test_a_new_read_is_sent_where_no_write_has_gone(project, model):
    model.script("none")
    project.command("test", project.job(servers=orders()), *SAVE, "--repeat", 1)
    now = renamed_orders(tools=["cancel_order", "escalate", "find"])
    ran = project.command("test", project.job(servers=now), *AGAINST, "--repeat", 1, "--json")
    assert ran.json["still_faked"] == ["t.cancel_order", "t.escalate"]


def test_a_write_on_a_sandbox_is_not_said_to_stay_faked(project, model):
    project.write("fixture/a.txt", "a")
    sandbox = {"sandbox": "fixture", "cwd": "${CASE_DIR}"}
    job = project.job(servers=orders(**sandbox), variants={"new": {"servers": orders(hint=True, **sandbox)}})
    ran = project.command("test", job, "--baseline", "job", "--repeat", 1, "--json")
    assert (ran.code, ran.json["still_faked"], "stays faked" in ran.out) == (0, [], False)


@pytest.mark.parametrize("baseline", ["job", "last"])
def test_a_write_of_a_variant_or_a_run_stays_faked(project, model, baseline):
    model.script("none")
    project.run(servers=orders(), variants={"new": {"servers": orders(hint=True)}})
    model.script(calling(call("escalate")))
    project.command("test", "job.yaml", "--baseline", baseline, "--repeat", 1)
    assert project.called == []


@pytest.mark.parametrize(("tool", "file"), [("escalate", "job.yaml"), ("cancel_order", "elsewhere.yaml")])
def test_the_first_formats_writes_are_known_from_its_test_or_else_by_name(project, model, tool, file):
    model.script(calling(call(tool)))
    task = {"expect": {"calls": tool}}
    project.command("test", project.job(task, servers=orders()), *SAVE, "--repeat", 1)
    as_first_format(project)
    ran = project.command(
        "test", project.job(task, servers=orders(hint=True), file=file), *AGAINST, "--repeat", 1
    )
    assert (ran.code, project.called) == (0, [])


def test_a_baseline_in_the_first_format_still_blames_a_description(project, model):
    model.script(choose_by_description)
    project.command("test", tool_choice_job(project, file="elsewhere.yaml"), *SAVE)
    as_first_format(project)
    ran = project.command("test", tool_choice_job(project, describe={"add": "?"}), *AGAINST, "--json")
    assert (ran.code, ran.json["blamed"], ran.json["still_faked"]) == (1, ["add"], [])


def setup_with(project, part, text):
    return {
        "t (instructions)": {"servers": {"t": server(faults={"instructions": text})}},
        "system prompt": {"system": text},
        "model": {"model": project.model | {"name": text}},
        "add": {"servers": {"t": server(describe={"add": {"params": {"a": text}}})}},
    }[part]


@pytest.mark.parametrize(
    ("part", "baseline", "sentence"),
    [
        ("t (instructions)", "base.json", "With t (instructions) as they were"),
        ("t (instructions)", "last", "With t (instructions) as they were"),
        ("system prompt", "base.json", "With the system prompt as it was"),
        ("model", "job", "With the model as it was"),
        ("model", "base.json", "the model, which was fine and is SPOILT"),
        ("add", "job", "With the parameters of add as they were"),
    ],
)
def test_whatever_the_model_is_given_is_blamed_like_a_description(project, model, part, baseline, sentence):
    model.script(lambda request: "bad" if "SPOILT" in str(request) else "good")
    spoilt = setup_with(project, part, "SPOILT")
    spoilt.setdefault("servers", {"t": {}})["t"].setdefault("describe", {})["echo"] = "Harmless."
    job = project.job(ROWS, **setup_with(project, part, "fine"), variants={"new": spoilt})
    if baseline != "job":
        project.command(*(["test", job, *SAVE] if baseline == "base.json" else [job]))
    ran = project.command("test", job, "--baseline", baseline, "--json")
    assert (ran.code, ran.json["blamed"]) == (1, [part])
    (change,) = (one for one in ran.json["comparisons"][0]["changes"] if one["blamed"])
    assert "SPOILT" in change["diff"]
    assert sentence in ran.report


def test_a_harmless_change_is_named_and_a_changed_prompt_is_pointed_to(project, model):
    model.script(lambda request: "bad" if "?" in prompt_of(request) else "good")
    project.command("test", project.job(ROWS), *SAVE)
    other = setup_with(project, "model", "other")
    assert 'Changed in "job": model.' in project.command("test", project.job(ROWS, **other), *AGAINST).out
    ran = project.command("test", project.job(ROWS | {"prompt": "{{ row }}?"}, **other), *AGAINST, "--json")
    assert (ran.json["blamed"], "tasks.a.prompt" in ran.report) == ([], True)


def graded(project, model):
    """A job whose variants' models pass 5, 8, 8 and 2 of its 8 rows."""
    model.script(lambda request: "good" if prompt_of(request) < request["model"][1] else "bad")
    names = {"a": "m5", "b": "m8", "c": "m8", "d": "m2"}
    variants = {key: {"model": project.model | {"name": name}} for key, name in names.items()}
    return project.job(ROWS | {"each": list(range(8)), "prompt": "{{ row }}"}, servers={}, variants=variants)


def test_a_candidate_that_gains_is_called_better_with_its_interval_and_cost(project, model):
    ran = project.command("test", graded(project, model), "--baseline", "a", "--variant", "b")
    claim = (
        '"b" is better than "a": +37.5 points over 8 rows (95% interval +28.8 to +46.2, p < 0.0001), at 107'
    )
    assert (ran.code, claim in ran.out, "p = 1" in ran.out) == (0, True, False)


def test_with_no_baseline_the_variants_are_ranked_with_their_models(project, model):
    ran = project.command("test", graded(project, model), "--json")
    assert ran.json["ranking"] == ["b", "c", "a", "d"]
    assert [arm["model"] for arm in ran.json["variants"]] == ["m5", "m8", "m8", "m2"]
    better = {one["variant"] + one["other"] for one in ran.json["differences"] if one["better"]}
    assert better == {"ba", "ca", "ad", "bd", "cd"}
    assert 'cannot tell whether "c" is better than "b"' in project.command("show").out


def test_a_regressed_row_has_its_question_a_case_and_both_of_its_counts(project, model):
    model.script(choose_by_description)
    job = tool_choice_job(project, variants={"new": with_descriptions(add="?")})
    ran = project.command("test", job, "--baseline", "job", "--json")
    case, shown = ran.json["comparisons"][0]["rows"][0]["case"], project.command("show").out
    assert "(the screening's 4/4 to 0/4, and more samples to confirm it)\n    add0 on sums\n" in shown
    assert f"mcp-run show {ran.json['run']} '{case['id']}'" in shown
    assert ran.statuses[case["id"]] == "failed"
    assert f'href="#c{case["position"]}">See' in ran.report and f'id="c{case["position"]}"' in ran.report


def test_a_variant_whose_key_is_refused_is_named(project, model):
    model.script(lambda request: Http(401) if request["model"] == "locked" else "good")
    variants = {"open": {}, "shut": setup_with(project, "model", "locked")}
    out = project.command("test", project.job(ROWS, variants=variants)).out
    assert 'in "shut", ' in out
    assert ["shut", "locked", "no", "result"] in [line.split() for line in out.splitlines()]


def test_the_tools_that_no_row_covers_are_listed(project, model):
    model.script(choose_by_description)
    job = tool_choice_job(project)
    assert "No row covers 1 tool: t.env." in project.command("test", job, "--repeat", 1).out
    assert project.command("test", job, "--repeat", 1, "--limit", 1, "--json").json["uncovered"] == []
