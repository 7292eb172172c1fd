import threading

import pytest

from support.endpoint import Http, call
from support.project import is_running, server


def task(name, **keys):
    return {"id": name, "prompt": name, **keys}


@pytest.mark.parametrize("allowed", [3, 20])
def test_as_many_cases_run_at_once_as_the_job_allows(project, model, allowed):
    together, running, most = threading.Barrier(allowed), [], []

    def answer(_):
        running.append(1)
        most.append(len(running))
        together.wait(20)
        running.pop()
        return "done"

    model.script(answer)
    assert project.run({"each": list(range(4 * allowed))}, "--concurrency", allowed).code == 0
    assert max(most) == allowed


def test_a_task_starts_as_soon_as_what_it_needs_is_complete(project, model):
    started = threading.Event()
    model.script(lambda _: "done" if started.wait(20) else "", on="slow")
    model.script(lambda _: started.set() or "done", on="after")
    ran = project.run(
        tasks=[task("after", needs="quick"), task("slow"), task("quick")], limits={"time": "15s"}
    )
    assert ran.statuses == {"after": "ok", "slow": "ok", "quick": "ok"}


def test_later_tasks_see_answers_calls_and_cases(project, model):
    model.script(call("add", a=1, b=2), "Three.", on="one")
    prompt = (
        "{{ tasks.one.answer }} {{ tasks.one.calls[0].data.sum }} {{ tasks.one.calls[0].args }}"
        "{% for case in tasks.many.cases %}"
        " {{ case.key }}:{{ case.row.n }}:{{ case.status }}:{{ case.answer }}{% endfor %}"
    )
    many = task("many", needs="one", each=[{"n": 5}, {"n": 6}], when="row.n > 5")
    assert project.run(tasks=[task("one"), many, {"id": "last", "needs": "many", "prompt": prompt}]).code == 0
    assert model.prompts[-1] == 'Three. 3 {"a": 1, "b": 2} 1:5:skipped: 2:6:ok:done'


def test_a_condition_can_depend_on_an_answer(project, model):
    tasks = [task("a"), task("b", needs="a", when="'alarm' in tasks.a.answer"), task("c", needs="b")]
    ran = project.run(tasks=tasks)
    assert (ran.code, ran.statuses) == (0, {"a": "ok", "b": "skipped", "c": "ok"})


def test_what_needs_a_failure_is_skipped_unless_partial(project, model):
    model.script(Http(400, "no"), on="bad")
    tasks = [
        {"id": "rows", "each": ["good", "bad"], "prompt": "{{ row }}"},
        task("next", needs="rows"),
        task("last", needs="next"),
        {
            "id": "some",
            "needs": "rows",
            "partial": True,
            "prompt": "Of {{ tasks.rows.cases | map(attribute='row') | list }}",
        },
    ]
    ran = project.run(tasks=tasks)
    assert (ran.code, list(ran.statuses.values())) == (1, ["ok", "error", "skipped", "skipped", "ok"])
    assert model.prompts[-1] == 'Of ["good"]'


def test_what_needs_a_waiting_task_stays_pending(project, model):
    model.script(call("save"))
    ran = project.run(tasks=[task("a"), task("b", needs="a"), task("c", needs="b")])
    assert (ran.code, ran.statuses) == (3, {"a": "waiting", "b": "pending", "c": "pending"})


def test_a_template_that_fails_on_a_result_is_that_cases_error(project):
    ran = project.run(tasks=[task("a"), {"id": "b", "needs": "a", "prompt": "{{ tasks.a.calls[0].result }}"}])
    assert (ran.code, ran.statuses) == (1, {"a": "ok", "b": "error"})
    assert "job.yaml:" in ran.cases["b"]["reason"]


def test_task_and_limit_run_a_part_of_the_job(project):
    tasks = [task("a", each=[1, 2, 3]), task("b", needs="a"), task("c")]
    assert list(project.run(None, "--task", "b", "--limit", 2, tasks=tasks).cases) == ["a/1", "a/2", "b"]


def test_more_rows_than_a_page_each_run_once(project, model):
    project.write("r.csv", "n\n" + "\n".join(map(str, range(1100))))
    ran = project.run({"each": "r.csv", "prompt": "{{ row.n }}"}, "--quiet", servers={}, concurrency=32)
    assert ran.code == 0
    assert sorted(map(int, model.prompts)) == list(range(1100))


def test_each_case_can_have_its_own_server(project, model):
    model.script(call("echo"), "done")
    ran = project.run({"each": [1, 2, 3], "prompt": "{{ row }}"}, servers={"t": server(instances="per_case")})
    assert (ran.code, len(project.ledger)) == (0, 3)
    assert len(set(project.pids)) >= 3 and not any(map(is_running, project.pids))
