"""A job means on workers what it means on one machine."""

import base64
import itertools
import json
import os
import pty
import re
import threading
import time

import mcprun
from support.endpoint import call, prompt_of, results_in
from support.project import server, wait_until
from support.shop import copy_monthly_report


def analyst(request):
    """Calls the one tool that it is offered, and repeats the result."""
    prompt = prompt_of(request)
    if results := results_in(request):
        return results[0]
    if "tools" not in request:
        return prompt
    args = {"month": re.search(r"\d{4}-\d\d", prompt)[0]}
    args |= {"category": found[1]} if (found := re.search(r"the (\w+) category", prompt)) else {}
    return call(request["tools"][0]["function"]["name"], **args)


def test_the_monthly_report_is_the_same_here_and_on_two_workers(project, model, cluster):
    model.script(analyst)
    job = copy_monthly_report(project, model=project.model).name
    workers = cluster.workers(2, job, "--concurrency", 2, apart=True)
    here = project.command(job, "--json", "--period", "2026-06")
    page = project.read("out/monthly_report_2026-06.html")
    (project.folder / "out/monthly_report_2026-06.html").unlink()

    there = cluster.run(job, "--period", "2026-06")

    def gist(ran):
        keys = ("status", "answer", "tool_calls", "model_calls")
        return (
            ran.code,
            ran.json["usage"],
            {id: [case[key] for key in keys] for id, case in ran.cases.items()},
        )

    assert gist(there) == gist(here)
    assert here.code == 0 and len(here.cases) > 5
    assert all(": ok" in worker.said() for worker in workers)
    assert f"[{len(here.cases)}/{len(here.cases)}] ok" in there.err
    assert project.read("out/monthly_report_2026-06.html") == page != ""
    assert there.report.count('class="figure') == here.report.count('class="figure') > 0


def test_rows_vars_time_and_earlier_results_reach_the_worker_as_they_are(project, model, cluster):
    model.script('{"n": [1.10, 7]}', on="List")
    model.script(prompt_of)
    project.write("rows.csv", "Order ID,词\n007,你好\n")
    tasks = [
        {"id": "list", "prompt": "List", "output": {"type": "object"}},
        {"id": "row", "each": "rows.csv", "prompt": "{{ row.order_id }} {{ row.词 }} {{ vars.price }}"},
        {"id": "each", "needs": "list", "each": {"from": "tasks.list.output.n"}, "prompt": "n={{ row }}"},
        {"id": "time", "prompt": "{{ period }} {{ period.start }} {{ period.end }} {{ now.tzname() }}"},
        {"id": "all", "needs": ["row"], "prompt": "{{ tasks.row.cases[0].row.order_id }} {{ tasks.row }}"},
    ]
    project.job(tasks=tasks, period="hour", timezone="Europe/Berlin")
    options = ("job.yaml", "--var", "price=2.50", "--period", "2026-03-29T01")
    here = project.command(*options, "--json")
    (project.folder / "rows.csv").rename("aside.csv")
    cluster.worker(apart=True)
    (project.folder / "aside.csv").rename("rows.csv")
    answers = [
        {id: case["answer"] for id, case in ran.cases.items()} for ran in (here, cluster.run(*options))
    ]
    assert answers[0] == answers[1]
    assert (answers[1]["row/1"], answers[1]["each/1"]) == ("007 你好 2.50", "n=1.10")


def test_a_missing_result_is_missing_on_a_worker_too(project, model, cluster):
    model.script(prompt_of)
    uses = {
        "answer": "{{ tasks.a.answer }}",
        "files": "{{ tasks.a.files }}",
        "cases": "{{ tasks.rows.cases }}",
        "default": "{{ tasks.a.answer or 'no' }} {{ tasks.a.calls | default('calls') }}",
    }
    tasks = [
        {"id": "a", "prompt": "Go.", "when": "false", "output": {"type": "array"}},
        {"id": "rows", "needs": "a", "each": {"from": "tasks.a.output"}, "prompt": "Go."},
        *({"id": id, "needs": "rows", "prompt": prompt} for id, prompt in uses.items()),
    ]
    project.job(tasks=tasks)
    cluster.worker()
    cases = cluster.run("job.yaml").cases
    assert cases["default"]["answer"] == "no calls"
    for name in "answer", "files", "cases":
        assert f"has no {name}, since its status is skipped" in cases[name]["reason"]


def test_a_five_megabyte_result_goes_to_the_submitter_and_on_to_the_next_task(project, model, cluster):
    picture = os.urandom(300_000)
    content = [{"type": "image", "mimeType": "image/png", "data": base64.b64encode(picture).decode()}]
    project.write("picture.json", json.dumps({"result": {"content": content}}))
    model.script(call("big", size=5_000_000), "seen", on="Text")
    model.script(call("raw", file="picture.json"), "seen", on="Picture")
    model.largest = 20_000_000
    tasks = [
        {"id": "text", "prompt": "Text", "limits": {"result_chars": 6_000_000}},
        {"id": "picture", "prompt": "Picture"},
        {
            "id": "next",
            "needs": ["text", "picture"],
            "attach": "{{ tasks.picture.files[0].path }}",
            "prompt": "Size {{ tasks.text.calls[0].result | length }}",
        },
    ]
    project.job(tasks=tasks)
    cluster.worker(apart=True)
    ran = cluster.run()
    assert ran.statuses == dict.fromkeys(("text", "picture", "next"), "ok"), ran.cases
    assert project.events("returned", "text")[0]["text"] == "x" * 5_000_000
    (kept,) = (project.home / "files").iterdir()
    assert kept.read_bytes() == picture
    assert project.events("prompted", "next")[0]["files"][0]["path"] == str(kept)
    assert model.prompts[-1].endswith("Size 5000000")
    assert content[0]["data"] in json.dumps(model.requests[-1])


def test_a_case_too_large_for_a_history_is_an_error_and_does_not_hang(project, model, cluster):
    model.script(call("big", size=41_000_000), "seen")
    project.job(limits={"result_chars": 50_000_000})
    cluster.worker()
    case = cluster.run().case
    assert case["status"] == "error" and "more than 40 MB" in case["reason"]


def test_a_case_of_200_writes_under_a_budget_completes(project, model, cluster):
    model.script(*(call("save", n=n) for n in range(200)), "done")
    project.job(servers={"t": server(writes="allow")}, limits={"tool_calls": 200}, budget={"tokens": 10**6})
    cluster.worker()
    assert cluster.run().case["status"] == "ok"
    assert [entry["args"]["n"] for entry in project.ledger] == list(range(200))


def test_concurrency_and_rate_are_for_the_whole_run(project, model, cluster):
    times, pairs = [], threading.Barrier(2)
    under_way, most = itertools.count(), []
    active = set()

    def reply(request):
        times.append(time.monotonic())
        active.add(mine := next(under_way))
        most.append(len(active))
        pairs.wait(30)
        active.remove(mine)
        return "done"

    model.script(reply)
    project.job(
        {"each": list(range(12)), "prompt": "{{ row }}"}, concurrency=2, model=project.model | {"rate": "3/s"}
    )
    workers = cluster.workers(3, "job.yaml", "--concurrency", 1)
    assert cluster.run().code == 0
    assert max(most) == 2 and sum(": ok" in worker.said() for worker in workers) > 1
    assert times[-1] - times[0] > 10 / 3  # three workers that each kept the rate would need a third of this


def test_the_budget_is_for_the_whole_run_and_resume_goes_on_through_temporal(project, model, cluster):
    model.script(call("echo"), call("echo"), call("echo"), "done")
    task = {"each": list(range(4)), "prompt": "{{ row }}"}
    project.job(task, concurrency=2, budget={"tokens": 300})
    workers = cluster.workers(2, "job.yaml", "--concurrency", 1, apart=True)
    ran = cluster.run()
    assert (ran.code, set(ran.statuses.values())) == (3, {"pending"})
    assert 3 <= len(model.requests) <= 4  # at 107 tokens each, with one more under way
    project.job(task, concurrency=2)
    assert project.finish(project.start("resume", "--json")).code == 0
    assert len(model.requests) == 16 and not project.ledger
    assert sum(len((worker.folder / "ledger.jsonl").read_text().splitlines()) for worker in workers) == 12


def test_a_write_waits_and_is_approved_or_allowed_by_a_new_line_in_the_job(project, model, cluster):
    model.script(call("save"), "done")
    task = {"each": [1, 2], "prompt": "{{ row }}"}
    project.job(task)
    cluster.worker()
    ran = cluster.run()
    assert (ran.code, set(ran.statuses.values()), project.called) == (3, {"waiting"}, [])
    assert "may need approval: t.save" in ran.err and "writes: [save]" in ran.cases["a/1"]["reason"]
    ran = project.finish(project.start("approve", "last", "a/1", "--yes", "--json"))
    assert (ran.statuses, project.called) == ({"a/1": "ok", "a/2": "waiting"}, ["save"])
    assert len(project.pids) == 1  # the server has stayed up between the runs
    project.job(task, servers={"t": server(writes=["save"])})
    assert (cluster.run("resume").code, project.called) == (0, ["save", "save"])
    assert len(model.requests) == 4


def test_the_submitters_terminal_is_asked_and_may_take_its_time(project, model, cluster, monkeypatch):
    monkeypatch.setenv("MCP_RUN_WORKER_SILENCE", "2s")
    model.script(call("save"), "done")
    project.job()
    cluster.worker()
    ours, theirs = pty.openpty()
    runner, screen = project.spawn("job.yaml", "--json", *cluster.option, stdin=theirs, stderr=theirs), b""
    while b"Allow it?" not in screen:
        screen += os.read(ours, 4096)
    (stretch,) = (event["to"] for event in project.events("handed"))

    def times_told():
        return cluster.temporal.history(stretch).count(b"hold_on")

    wait_until(lambda: times_told() > 3)
    os.write(ours, b"y\n")
    assert (project.finish(runner).code, project.called) == (0, ["save"])
    assert len(project.events("handed")) == 1 and project.events("decided")[0]["answer"] == "yes"


def test_once_holds_across_runs_wherever_they_are(project, model, cluster):
    model.script(call("save"), "done")
    project.job({"each": [{"id": "x"}], "once": True}, servers={"t": server(writes="allow")})
    cluster.worker()
    assert cluster.run().case["status"] == "ok"
    for ran in cluster.run(), project.command("job.yaml", "--json"):
        assert (ran.case["status"], ran.case["answer"], project.called) == ("skipped", "done", ["save"])


def test_a_cached_result_outlasts_neither_its_run_nor_a_write_on_another_worker(project, model, cluster):
    model.script(lambda request: "done" if results_in(request) else call(prompt_of(request)))
    tasks = [
        {"id": "before", "each": [1, 2, 3, 4], "prompt": "echo"},
        {"id": "write", "needs": "before", "prompt": "save"},
        {"id": "after", "needs": "write", "each": [1, 2, 3, 4], "prompt": "echo"},
    ]
    project.job(tasks=tasks, servers={"t": server(cache="1h", writes="allow")}, concurrency=1)
    cluster.workers(2)
    assert cluster.run().code == 0
    assert project.called == ["echo", "echo", "save", "echo", "echo"]  # once on each worker
    assert cluster.run("job.yaml", "--task", "before").code == 0
    assert project.called[5:] == ["echo", "echo"]


def test_failures_and_limits_end_a_case_as_they_do_here(project, model, cluster):
    model.script(call("hang"), on="Slow")
    model.script(lambda request: "fine" if results_in(request) else call("fail"), on="Fail")
    model.script("It is 4,711.", on="Invent")
    model.script('{"reason": "rude", "meets_rubric": false}', on="Rubric")
    tasks = [
        {"id": "slow", "prompt": "Slow", "limits": {"time": "1s"}},
        {"id": "fail", "prompt": "Fail"},
        {"id": "invent", "prompt": "Invent"},
        {
            "id": "repeat",
            "needs": "invent",
            "prompt": "{{ tasks.invent.answer }} Invent",
            "expect": {"grounded": True},
        },
        {"id": "judged", "prompt": "Go", "expect": {"judge": "It is polite."}},
        {"id": "after", "needs": "fail", "prompt": "Go"},
    ]
    project.job(tasks=tasks, budget={"tokens": 10**6})
    cluster.worker()
    here, there = project.command("job.yaml", "--json"), cluster.run()
    assert list(there.statuses.values()) == ["capped", "failed", "ok", "failed", "failed", "skipped"]
    assert [case["reason"] for case in there.cases.values()] == [
        case["reason"] for case in here.cases.values()
    ]
    assert there.code == 1


async def test_the_python_api_submits_too(project, cluster):

    project.job()
    worker = cluster.worker(apart=True)
    run = await mcprun.run(mcprun.load_job("job.yaml", temporal=cluster.temporal.address))
    assert (run.status, run.case("a").answer, "a: ok" in worker.said()) == ("ok", "done", True)


def test_a_worker_offers_each_row_its_own_tools_and_refuses_a_misspelt_one(project, model, cluster):
    model.script(lambda request: call(request["tools"][0]["function"]["name"]))
    task = {"each": "rows.csv", "tools": "{{ row.offer }}", "choice_only": True}
    job = project.job(task | {"expect": {"calls": "{{ row.want }}"}}).name
    project.write("rows.csv", "offer,want\nsave,save\nfind,find\nadd,find\n")
    cluster.workers(1, job)
    assert list(cluster.run(job).statuses.values()) == ["ok", "ok", "failed"]
    assert project.called == []

    project.write("rows.csv", "offer,want\nfind,fnid\n")
    assert 'did you mean "find"?' in cluster.run(job).json["reason"]
    assert len(model.requests) == 3
