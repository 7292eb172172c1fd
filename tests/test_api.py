import asyncio

import pytest

import mcprun
from support.endpoint import call
from support.project import is_running


async def test_a_job_is_loaded_run_and_read_back(project, model, tmp_path):
    model.script(call("echo"), "Fine.")
    path = project.job({"each": [1, 2, 3], "prompt": "{{ row }} {{ vars.cities[1] }}"})
    job = mcprun.load_job(path, vars={"cities": ["Oslo", "${上海}"]}, limit=2)
    run = await mcprun.run(job, home=tmp_path / "mine")
    assert (run.status, run.counts, run.usage.input_tokens) == ("ok", {"ok": 2}, 400)
    assert [(case.id, case.answer) for case in run.cases()] == [("a/1", "Fine."), ("a/2", "Fine.")]
    assert run.events("a/2")[1].text == "2 ${上海}"
    again = await mcprun.run(job, home=tmp_path / "mine")
    assert mcprun.list_runs(home=tmp_path / "mine") == [again, run]
    assert mcprun.get_run(run.id[:6], home=tmp_path / "mine").case("a/1").status == "ok"
    with pytest.raises(mcprun.NotFound):
        mcprun.get_run()


async def test_one_job_runs_once_at_a_time_and_can_then_run_again(project):
    job = mcprun.load_job(project.job({"each": list(range(6000)), "when": "row < 2"}, servers={}))

    together = await asyncio.gather(mcprun.run(job), mcprun.run(job))
    runs = [*sorted(together, key=lambda run: run.status), await mcprun.run(job)]
    assert [run.status for run in runs] == ["ok", "skipped", "ok"]
    assert runs[0].counts == runs[2].counts == {"ok": 2, "skipped": 5998}


def test_a_mistake_is_a_job_error(project):
    with pytest.raises(mcprun.JobError, match='unknown key "limts"'):
        mcprun.load_job(project.job(limts=1))


@pytest.mark.parametrize("adopting", [{"reuse": "last"}, {"redo": "a"}])
async def test_fresh_is_refused_beside_reuse_or_redo_as_by_the_command(project, adopting):
    job = mcprun.load_job(project.job())
    with pytest.raises(mcprun.JobError, match="--fresh: it adopts nothing"):
        await mcprun.run(job, fresh=True, **adopting)


async def test_a_cancelled_run_is_stored_and_its_servers_stop(project, model):
    model.script(call("hang"))

    running = asyncio.create_task(mcprun.run(mcprun.load_job(project.job())))
    while not project.called:
        await asyncio.sleep(0.02)
    running.cancel()

    with pytest.raises(asyncio.CancelledError):
        await running
    assert mcprun.get_run().status == "interrupted"
    assert not any(map(is_running, project.pids))
