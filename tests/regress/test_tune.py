import pytest
import yaml

from support.endpoint import Http, prompt_of
from support.tool_choice import choose_by_description, tool_choice_job

ASKED = "Write a better description"


def job_to_tune(project, **keys):
    return tool_choice_job(project, 4, describe={"add": "Does things."}, **keys)


def tune(project, job, *proposals, options=()):
    left = list(proposals)
    project.endpoint.script(choose_by_description)
    project.endpoint.script(lambda _: left.pop(0), on=ASKED)
    return project.command("tune", job, "--proposals", len(proposals), "--json", *options)


def test_a_description_that_wins_on_rows_it_never_saw_is_printed_and_nothing_is_edited(project, model):
    job = job_to_tune(project)
    before = job.read_bytes()
    ran = tune(project, job, "Does more things.", "Unchanged env.", "Works out sums: 求和.")
    assert job.read_bytes() == before
    tuned = ran.json["tuned"]
    assert (ran.code, [one["outcome"] for one in tuned["attempts"]][-1]) == (0, "kept")
    assert yaml.safe_load(tuned["describe"]) == {
        "servers": {"t": {"describe": {"add": "Works out sums: 求和."}}}
    }
    assert [(arm["passes"], arm["runs"]) for arm in ran.json["variants"]] == [(16, 24), (24, 24)]
    shown = " ".join(prompt for prompt in model.prompts if ASKED in prompt)
    assert [f"{row[2:]} on" in shown for row in tuned["held_out"]] == [False] * 6 and shown.count(
        "on sums"
    ) >= 2
    out = project.command("show").out
    assert "-Does things." in out and "describe:" in out and "by m." in out


def test_a_description_that_fits_only_the_rows_it_saw_is_not_kept(project, model):
    def by_heart(request):
        tools = {tool["function"]["name"]: tool["function"] for tool in request["tools"]}
        if prompt_of(request).split()[0] in tools["add"]["description"]:
            tools["add"]["description"] += " sums"
        return choose_by_description(request)

    model.script(by_heart)
    model.script(
        lambda request: " ".join(w for w in prompt_of(request).split() if w.startswith("add")), on=ASKED
    )
    ran = project.command(
        "tune", tool_choice_job(project, 4, describe={"add": "Does things."}), "--proposals", 1
    )
    assert (ran.code, "No improvement found" in ran.out, "no clear gain on the held-out rows" in ran.err) == (
        0,
        True,
        True,
    )


def test_a_description_that_breaks_another_row_is_not_kept(project, model):
    def greedy(request):
        tools = {tool["function"]["name"]: tool["function"] for tool in request["tools"]}
        if prompt_of(request).startswith("find0") and "sums" in tools["add"]["description"]:
            return "No tool."
        return choose_by_description(request)

    model.script(greedy)
    model.script("Works out sums.", on=ASKED)
    job = tool_choice_job(project, 8, describe={"add": "Does things."})
    tuned = project.command("tune", job, "--proposals", 1, "--json").json["tuned"]
    assert (tuned["describe"], tuned["attempts"][0]["outcome"]) == (None, "it breaks a/find0")


def test_a_proposer_that_fails_is_no_honest_result(project, model):
    ran = tune(project, job_to_tune(project), Http(400, "too long"))
    assert (ran.code, "too long" in ran.json["reason"]) == (3, True)


def test_another_model_may_propose_and_the_budget_holds(project, model):
    job = job_to_tune(project, budget={"tokens": 107 * 100}, concurrency=1)
    ran = tune(project, job, "Works out sums.", options=["--proposer", "big"])
    assert (ran.code, len(model.requests), ran.json["tuned"]["describe"]) == (3, 100, None)
    assert [request["model"] for request in model.requests if "tools" not in request] == ["big"]


@pytest.mark.parametrize(("each", "code", "words"), [(1, 3, "add more"), (4, 0, "No improvement found in 0")])
def test_with_too_few_rows_or_no_failure_nothing_is_proposed(project, model, each, code, words):
    model.script(choose_by_description)
    ran = project.command("tune", tool_choice_job(project, each))
    assert (ran.code, words in ran.out) == (code, True)
