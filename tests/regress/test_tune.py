import csv
import json

import pytest
import yaml

import tuning_simulation
from mcprun.regress.search import HeldOutVerdict
from mcprun.regress.statistics import PassCount
from support.endpoint import Http, call, prompt_of
from support.project import ROOT, server
from support.tool_choice import TOPICS, choose_by_description, tool_choice_job

ASKED = "Write a better description"
USELESS = dict.fromkeys(TOPICS, "Serves various everyday purposes.")


def by_first_sentence(request):
    """Chooses by description, and learns nothing from example questions."""
    for tool in request["tools"]:
        tool["function"]["description"] = tool["function"]["description"].partition(" Use it")[0]
    return choose_by_description(request)


def asked_about(request):
    return prompt_of(request).rpartition(f"{ASKED} of ")[2].rstrip(".")


def good_description(request):
    return f"All about {TOPICS.get(asked_about(request), 'the rest')}: 好."


def tune(project, job, *options):
    return project.command("tune", job, "--repeat", 1, "--json", *options)


def job_to_tune(project, each=4, **keys):
    return tool_choice_job(project, each, describe=USELESS, **keys)


def test_descriptions_that_win_on_rows_they_never_saw_are_printed_and_nothing_is_edited(project, model):
    model.script(by_first_sentence)
    model.script(good_description, on=ASKED)
    job = job_to_tune(project)
    before = job.read_bytes()
    ran = project.command("tune", job, "--json")
    tuned = ran.json["tuned"]
    assert (ran.code, job.read_bytes()) == (0, before)
    described = {tool: f"All about {topic}: 好." for tool, topic in TOPICS.items()}
    assert yaml.safe_load(tuned["describe"]) == {"servers": {"t": {"describe": described}}}
    old, new = ran.json["variants"]
    assert [(arm["passes"], arm["runs"]) for arm in (old, new)] == [(0, 24), (24, 24)]
    assert old["tokens"] == new["tokens"]
    shown = " ".join(prompt for prompt in model.prompts if ASKED in prompt)
    assert [f"{row[2:]} on" in shown for row in tuned["held_out"]] == [False] * 6
    assert 'called env {"name": "X"}, which returned' in shown
    assert "It failed: " in shown
    assert "3 better descriptions were found." in ran.report
    out = project.command("show").out
    assert "-Serves various" in out
    assert "6 got better and 0 worse, a net gain of 6.0 rows (p = 0.016)" in out


@pytest.mark.parametrize("needs_all", [False, True])
@pytest.mark.usefixtures("forked_python")
def test_the_shops_real_descriptions_proposed_one_by_one_are_kept_together(project, model, needs_all):
    """Each mends too few rows to be confirmed alone, or with `needs_all`, none at all."""
    with (ROOT / "jobs/sample/shop_questions.csv").open(encoding="utf-8") as file:
        every = list(csv.DictReader(file))
    shop = {"module": "mcprun_servers.shop", "env": {"HOME": str(project.folder)}}
    listed = project.command("tools", project.job(servers={"shop": shop}), "--json").json["tools"]
    real = {tool["name"]: tool["description"] for tool in listed}
    rows = [row for name in real for row in [row for row in every if row["tool"] == name][:4]]

    def choose(request):
        name = next(row["tool"] for row in rows if row["question"] == prompt_of(request))
        offered = {tool["function"]["name"]: tool["function"]["description"] for tool in request["tools"]}
        if any(offered[one] != real[one] for one in (real if needs_all else [name])):
            return "No idea."
        return call(name, month="2026-11", **({"category": "Toys"} if name == "category_sales" else {}))

    model.script(choose)
    model.script(lambda request: real[asked_about(request)], on=ASKED)
    vague = yaml.safe_load((ROOT / "jobs/tool_descriptions.yaml").read_bytes())["variants"]["vague"]
    task = {"each": rows, "prompt": "{{ row.question }}", "expect": {"calls": "{{ row.tool }}"}}
    job = project.job(task | {"choice_only": True}, servers={"shop": shop}, variants={"vague": vague})
    tuned = tune(project, job, "--variant", "vague", "--proposals", 4).json["tuned"]
    assert yaml.safe_load(tuned["describe"]) == {"servers": {"shop": {"describe": real}}}


def test_example_questions_need_no_proposer_and_stay_text_in_the_job(project, model):
    model.script(choose_by_description)
    rows = [{"tool": tool, "q": f"${{N{n}}} on {topic}"} for tool, topic in TOPICS.items() for n in range(4)]
    task = {"each": project.write("rows.json", json.dumps(rows)).name, "prompt": "{{ row.q }}"}
    task["expect"] = {"calls": "{{ row.tool }}"}
    job = project.job(task, servers={"t": server(tools=[*TOPICS, "env"], describe=USELESS)})
    tuned = tune(project, job, "--proposals", 0).json["tuned"]
    assert all("tools" in request for request in model.requests)
    assert tuned["describe"].count(" on sums") == 2
    describe = yaml.safe_load(tuned["describe"])["servers"]["t"]["describe"]
    merged = project.job(task, servers={"t": server(tools=[*TOPICS, "env"], describe=describe)})
    assert project.command(merged).code == 0


def test_a_tools_name_replaces_a_vague_description(project, model):
    def by_name(request):
        name = prompt_of(request).split()[0][:-1]
        described = any(tool["function"]["description"] == f"{name.title()}." for tool in request["tools"])
        return choose_by_description(described_as(request, name) if described else request)

    model.script(by_name)
    job = tool_choice_job(project, 4, describe=dict.fromkeys(TOPICS, "Gets data."))
    tuned = tune(project, job, "--proposals", 0).json["tuned"]
    assert yaml.safe_load(tuned["describe"])["servers"]["t"]["describe"]["add"] == "Add."


def described_as(request, name):
    """The request in which this tool has a description that works."""
    for tool in request["tools"]:
        if tool["function"]["name"] == name:
            tool["function"]["description"] = TOPICS[name]
    return request


def by_heart(request):
    """Knows a tool only for the rows that its description names."""
    row = prompt_of(request).split()[0]
    known = any(row in tool["function"]["description"] for tool in request["tools"])
    return choose_by_description(described_as(request, row[:-1])) if known else "No idea."


def test_example_questions_gain_nothing_from_the_rows_that_they_quote(project, model):
    model.script(by_heart)
    ran = tune(project, job_to_tune(project), "--proposals", 0)
    assert (ran.code, ran.json["tuned"]["summary"]) == (0, ["No improvement found in 1 candidate."])
    assert "No improvement was found." in ran.report
    assert "succeeded" not in ran.report


def test_descriptions_that_fit_only_the_rows_they_saw_are_not_called_better(project, model):
    model.script(by_heart)
    model.script(lambda request: " ".join(w for w in prompt_of(request).split() if w[-1].isdigit()), on=ASKED)
    ran = tune(project, job_to_tune(project))
    tuned = ran.json["tuned"]
    assert (ran.code, tuned["describe"], tuned["changes"]) == (0, None, [])
    assert "describe:" in tuned["unconfirmed"]
    assert "describe:" in ran.report.partition("Not confirmed on the held-out rows")[2]
    assert "<td>the proposer</td>" in ran.report
    assert "not clearly on the held-out ones" in tuned["summary"][0]


def test_a_description_that_breaks_as_many_rows_as_it_mends_is_not_kept(project, model):
    def greedy(request):
        if prompt_of(request).startswith("find") and "All about sums" in str(request["tools"]):
            return "No tool."
        return by_first_sentence(request)

    model.script(greedy)
    model.script("All about sums.", on=ASKED)
    job = tool_choice_job(project, 12, describe={"add": USELESS["add"]})
    tuned = tune(project, job, "--proposals", 1).json["tuned"]
    assert (tuned["describe"], tuned["attempts"][0]["outcome"]) == (None, "no gain on the training rows")


def test_the_proposer_sees_wrong_arguments_and_may_describe_a_parameter(project, model):
    def choose(request):
        return call("add", a=100 if "In cents" in str(request["tools"]) else 1, b=2)

    model.script(choose)
    model.script("Adds.\nParameter `a`: In cents.\nParameter z: There is none.", on=ASKED)
    task = {"each": list(range(12)), "prompt": "Add {{ row }}", "choice_only": True}
    task["expect"] = {"calls": [{"tool": "add", "args": {"a": 100}}]}
    own = server(tools=["add"], describe={"add": {"params": {"b": "The other."}}})
    tuned = tune(project, project.job(task, servers={"t": own})).json["tuned"]
    assert 'called add {"a": 1, "b": 2}' in next(prompt for prompt in model.prompts if ASKED in prompt)
    assert yaml.safe_load(tuned["describe"])["servers"]["t"]["describe"] == {
        "add": {"description": "Adds.", "params": {"b": "The other.", "a": "In cents."}}
    }


def test_repeats_of_a_row_are_no_further_evidence_about_other_rows():
    def verdict(rows, repeats):
        before, after = ({f"r{n}": PassCount(k, repeats) for n in range(rows)} for k in (0, repeats))
        return HeldOutVerdict.of(before, after)

    assert (verdict(5, 100).p_value, verdict(5, 100).better, verdict(6, 1).better) == (1 / 32, False, True)


@pytest.mark.parametrize("scenario", tuning_simulation.NO_GAIN.values(), ids=tuning_simulation.NO_GAIN)
async def test_a_gain_is_seldom_claimed_where_there_is_none(scenario):
    assert (await tuning_simulation.claim_rates(scenario, rows=20, trials=200))[0] <= 0.05


async def test_a_large_gain_is_mostly_found():
    scenario = tuning_simulation.GAIN["each run from 55% to 90%"]
    assert (await tuning_simulation.claim_rates(scenario, rows=48, trials=50))[0] >= 0.9


def test_a_proposer_that_fails_is_no_honest_result(project, model):
    model.script(by_first_sentence)
    model.script(Http(400, "too long"), on=ASKED)
    ran = tune(project, job_to_tune(project), "--proposals", 1)
    assert (ran.code, "too long" in ran.json["reason"]) == (3, True)


def test_another_model_may_propose_and_the_budget_holds(project, model):
    model.script(by_first_sentence)
    model.script(good_description, on=ASKED)
    job = job_to_tune(project, budget={"tokens": 107 * 70}, concurrency=1)
    ran = tune(project, job, "--proposer", "big")
    assert (ran.code, len(model.requests), ran.json["tuned"]["describe"]) == (3, 70, None)
    assert "All about" in ran.json["tuned"]["unconfirmed"]
    assert {request["model"] for request in model.requests if "tools" not in request} == {"big"}


def test_a_suite_of_too_few_rows_is_refused_before_any_request(project, model):
    ran = project.command("tune", job_to_tune(project, 3))
    assert (ran.code, "it takes 12 rows" in ran.err, model.requests) == (2, True, [])


def test_a_suite_with_too_few_failures_is_told_how_many_rows_it_needs(project, model):
    model.script(choose_by_description)
    ran = tune(project, tool_choice_job(project, 4, describe={"add": USELESS["add"]}))
    assert (ran.code, "it takes about 36 such rows" in ran.json["reason"]) == (3, True)
    assert ran.json["tuned"]["attempts"] == []


def test_a_question_that_is_there_many_times_counts_once(project, model):
    model.script("No idea.")
    ran = tune(project, project.job({"each": list(range(12)), "expect": {"calls": "add"}}))
    assert (ran.code, ran.json["reason"].startswith("1 different row is too few")) == (3, True)


def test_with_no_failure_nothing_is_proposed(project, model):
    model.script(choose_by_description)
    ran = project.command("tune", tool_choice_job(project, 4), "--repeat", 1)
    assert (ran.code, "No improvement found in 0" in ran.out) == (0, True)
