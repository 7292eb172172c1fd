"""`--reuse`, `--redo`, and taking up the cases that a fault left bad."""

import json
import re

import pytest

import mcprun
from support.endpoint import Http, call, prompt_of, results_in
from support.project import server

ALLOW = {"t": server(writes="allow")}
SECTIONS = {"id": "part", "each": "parts.csv", "prompt": "Sales of {{ row.region }}"}
SUMMARY = {
    "id": "sum",
    "needs": "part",
    "prompt": "Sum: {{ tasks.part.cases | map(attribute='answer') | join }}",
}


def analyst(request):
    if prompt_of(request).startswith("Sum"):
        return prompt_of(request)
    return (
        results_in(request)[0] if results_in(request) else call("echo", value=f"{prompt_of(request)}: 4,321.")
    )


def regions(project, *names):
    project.write("parts.csv", "id,region\n" + "".join(f"{n},{name}\n" for n, name in enumerate(names, 1)))


def report(project, *options, part=None, summary=None, **keys):
    tasks = [SECTIONS | (part or {}), SUMMARY | (summary or {})]
    return project.run(None, *options, tasks=tasks, outputs=[{"task": "sum", "path": "sum.csv"}], **keys)


@pytest.fixture
def first(project, model):
    regions(project, "north", "south")
    model.script(analyst)
    run = report(project).json["run"]
    model.requests.clear()
    return run


def test_an_edit_to_the_summary_costs_one_request(project, model, first):
    ran = report(project, "--reuse", first, summary={"prompt": SUMMARY["prompt"] + " Briefly."})
    assert (ran.code, len(model.requests), ran.json["usage"]["input_tokens"]) == (0, 1, 100)
    assert "Briefly." in project.read("sum.csv")


def test_with_no_change_nothing_is_asked_or_spent_and_the_outputs_are_written(project, model, first):
    (project.folder / "sum.csv").unlink()
    ran = report(project, "--reuse", "last")
    assert (ran.code, model.requests, "north" in project.read("sum.csv")) == (0, [], True)
    assert ran.json["usage"] == {"input_tokens": 0, "cached_tokens": 0, "output_tokens": 0, "cost": 0}


def test_of_a_thousand_cases_only_the_changed_row_and_its_dependant_are_run(project, model):
    names = [f"region {number}" for number in range(1000)]
    model.script(lambda request: prompt_of(request)[-40:])
    regions(project, *names)
    report(project, servers={})
    model.requests.clear()
    regions(project, *names[:500], "the moon", *names[501:])
    assert report(project, "--reuse", "last", servers={}).json["counts"] == {"ok": 1001}
    assert [prompt[:17] for prompt in model.prompts] == ["Sales of the moon", "Sum: Sales of reg"]


def test_a_dependant_runs_again_only_if_the_redone_answer_differs(project, model, first):
    assert report(project, "--redo", "part/2").code == 0
    assert model.prompts == ["Sales of south"] * 2
    model.script("Nothing.", on="Sales of south")
    assert report(project, "--redo", "part/2").cases["sum"]["answer"].endswith("Nothing.")


@pytest.mark.parametrize(("globs", "requests"), [(["part"], 4), (["*/1", "sum"], 3)])
def test_redo_takes_tasks_and_globs(project, model, first, globs, requests):
    options = [word for glob in globs for word in ("--redo", glob)]
    assert (report(project, *options).code, len(model.requests)) == (0, requests)


@pytest.mark.parametrize(
    "keys",
    [
        {"system": "Be brief."},
        {"vars": {"unused": 1}},
        {"period": "month"},
        {"servers": {"t": server("other")}},
        {"servers": {"t": server(describe={"echo": "Says it back."})}},
        {"model": {"params": {"temperature": 1}}},
        {"model": {"name": "other"}},
    ],
)
def test_any_change_to_the_fingerprint_runs_a_case_again(project, model, first, keys):
    ran = report(project, "--reuse", "last", **keys | {"model": project.model | keys.get("model", {})})
    assert (ran.code, len(model.requests)) == (0, 5)


def test_a_new_key_price_or_limit_is_no_change(project, model, first):
    settings = {"api_key": "a-brand-new-key-123", "price": {"input": 1, "output": 2}}
    ran = report(project, "--reuse", "last", model=project.model | settings, limits={"time": "1m"})
    assert (ran.code, model.requests) == (0, [])


def test_a_changed_attachment_runs_its_case_again(project, model):
    for name in "12":
        project.write(f"{name}.txt", name)
    task = {"each": [1, 2], "attach": "{{ row }}.txt"}
    project.run(task)
    project.write("2.txt", "new")
    assert (project.run(task, "--reuse", "last").code, len(model.requests)) == (0, 3)
    assert "new" in model.prompts[-1]


def test_expect_is_checked_again(project, model, first):
    ran = report(project, "--reuse", "last", part={"expect": {"contains": "north"}})
    assert (ran.statuses, model.requests) == ({"part/1": "ok", "part/2": "failed", "sum": "skipped"}, [])


def test_adopted_cases_are_marked_and_their_figures_link_to_sources_after_prune(project, model, first):
    report(project, "--redo", "sum")
    assert "Erased 1 " in project.command("prune", "--keep", 1).out
    page = project.command("export").out
    assert page.count(f"adopted from run {first}") == 2
    targets = re.findall(r'href="#(c\d+-\d+)"[^>]*>4,321', page)
    assert len(targets) == 4 and all(f'id="{target}"' in page for target in targets)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--redo", "parts"], 'did you mean "part"?'),
        (["--reuse", "nothing"], 'no run "nothing"'),
        (["--redo", "sum", "--fresh"], "cannot go with"),
        (["--redo", "sum", "--var", "x=2"], "give its --period and --var again"),
    ],
)
def test_a_mistake_in_the_options_runs_nothing(project, model, first, options, message):
    ran = report(project, *options, vars={"x": 1})
    assert (ran.code, message in ran.err, model.requests) == (2, True, [])


def test_last_is_this_jobs_own_last_run(project, model, first):
    project.run(file="other.yaml")
    project.command("test", "job.yaml", "--repeat", 1)
    model.requests.clear()
    assert (report(project, "--reuse", "last").code, model.requests) == (0, [])


def writer(request):
    return "Saved." if results_in(request) else call("save", what=prompt_of(request))


@pytest.mark.parametrize("task", [{}, {"once": True}])
@pytest.mark.parametrize(
    ("answer", "status", "sent"), [("--yes", "ok", 2), ("--happened", "ok", 1), ("--no", "declined", 1)]
)
def test_a_redone_case_repeats_its_write_only_if_a_person_approves(
    project, model, task, answer, status, sent
):
    model.script(writer)
    task = task | {"each": [{"id": "x"}]}
    project.run(task, servers=ALLOW)
    assert (project.run(task, "--redo", "a", servers=ALLOW).code, len(project.called)) == (3, 1)
    ran = project.command("approve", "last", "a/x", answer, "--json")
    assert (ran.code, ran.case["status"], len(project.called)) == (0, status, sent)
    if "once" in task:
        assert project.run(task, servers=ALLOW).case["status"] == "skipped"


def test_redo_looks_past_a_run_of_one_task_for_the_writes_of_the_others(project, model):
    model.script(writer, on="Save")
    keys = {"tasks": [{"id": "a", "prompt": "Save."}, {"id": "b", "prompt": "Read."}], "servers": ALLOW}
    for options in [], ["--task", "b"], ["--redo", "b"]:
        assert project.run(None, *options, **keys).code == 0
    assert project.called == ["save"]


def test_reuse_of_an_old_run_knows_the_writes_of_the_run_that_finished_it(project, model):
    model.script(writer)
    model.script(Http(400), writer, on="2")
    task = {"each": [1, 2], "prompt": "Save {{ row }}"}
    old = project.run(task, servers=ALLOW).json["run"]
    assert [project.run(task, *options, servers=ALLOW).code for options in ([], ["--reuse", old])] == [0, 0]
    assert len(project.called) == 2


def test_a_case_that_only_reads_runs_again_after_a_task_that_it_needs_has_written(project, model):
    model.script(writer, on="Save")
    for rows, options, reads in ([1], [], 1), ([1], ["--reuse", "last"], 1), ([1, 2], ["--reuse", "last"], 2):
        tasks = [
            {"id": "a", "each": rows, "prompt": "Save {{ row }}"},
            {"id": "b", "needs": "a", "prompt": "Count."},
        ]
        project.run(None, *options, tasks=tasks, servers=ALLOW)
        assert model.prompts.count("Count.") == reads


async def test_a_program_can_reuse_and_redo(project, model, first):
    run = await mcprun.run(mcprun.load_job(project.folder / "job.yaml"), reuse=first, redo="sum")
    assert [case.adopted_from for case in run.cases()] == [first, first, None]


RETRIES = pytest.mark.parametrize("command", [["resume", "--errors"], ["job.yaml"]])
FAULTS = {"failed": [call("fail"), "Sorry."], "capped": [call("hang")]}


@RETRIES
@pytest.mark.parametrize("status", FAULTS)
def test_a_case_that_went_bad_after_its_write_goes_on_from_that_write(project, model, command, status):
    model.script([call("save"), call("echo")], *FAULTS[status], on="Go")
    tasks = [{"id": "a", "prompt": "Go."}, {"id": "b", "needs": "a", "prompt": "Next."}]
    assert project.run(tasks=tasks, servers=ALLOW, limits={"time": "3s"}).statuses["a"] == status
    model.script("done", on="Go")
    assert project.command(*command, "--json").statuses == {"a": "ok", "b": "ok"}
    assert (project.called.count("save"), model.requests[-2]) == (1, model.requests[1])


@pytest.mark.parametrize("fault", [FAULTS["failed"], [call("echo")]], ids=FAULTS)
def test_a_case_that_went_bad_with_no_write_starts_again(project, model, fault):
    model.script(*fault)
    project.run(limits={"tool_calls": 2})
    model.script(call("echo"), "done")
    assert project.command("resume", "--errors", "--json").case["answer"] == "done"
    assert model.requests[-2] == model.requests[0]


@RETRIES
def test_a_write_that_failed_is_taken_up_by_asking_a_person(project, model, command):
    reply = {"result": {"content": [{"type": "text", "text": "busy"}], "isError": True}}
    project.write("reply.json", json.dumps(reply))
    model.script(call("save", then="raw", file="reply.json"), "Over.")
    assert project.run(servers=ALLOW).case["status"] == "failed"
    assert (project.command(*command).code, project.called) == (3, ["save"])
    project.write("reply.json", project.read("reply.json").replace("true", "false"))
    assert (project.command("approve", "--yes").code, project.called) == (0, ["save"] * 2)


def test_resume_of_an_ok_run_writes_a_deleted_output_or_says_that_there_is_nothing_to_do(
    project, model, first
):
    assert "nothing to do" in project.command("resume").err
    written = project.read("sum.csv")
    (project.folder / "sum.csv").unlink()
    assert "since deleted" in project.command("show").out
    assert (project.command("resume").code, project.read("sum.csv"), model.requests) == (0, written, [])
