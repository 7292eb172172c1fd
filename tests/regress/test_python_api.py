"""`test` and `tune` from Python. That this module imports `test` and `TestRun` must add no test to it."""

import pytest
import yaml

from mcprun import JobError, TestRun, test, tune
from support.tool_choice import TOPICS, choose_by_description, tool_choice_job, with_descriptions


def test_pytest_collects_neither_of_the_imported_names(request):
    assert not {"test", "TestRun"} & {name for item in request.session.items for name in item.listnames()}


async def test_a_regression_is_returned_with_its_rows_and_the_change_at_fault(project, model):
    model.script(choose_by_description)
    job = tool_choice_job(project, variants={"vague": with_descriptions(add="Does things.")})
    run = await test(job, baseline="job", variants="vague")
    found = run.comparisons["vague"]
    assert isinstance(run, TestRun)
    assert (run.status, found.regressed, found.rows, found.blamed) == ("failed", True, ["a/add0"], ["t.add"])
    assert (run.variants["job"].passes, run.variants["vague"].rows["a/add0"].passes) == (12, 0)


async def test_a_saved_baseline_spares_the_model_while_nothing_changes(project, model, tmp_path):
    model.script(choose_by_description)
    job, options = tool_choice_job(project), {"repeat": 1, "home": tmp_path / "mine"}
    saved = await test(job, save_baseline=tmp_path / "base.json", **options)
    model.requests.clear()
    again = await test(job, baseline=tmp_path / "base.json", if_changed=True, **options)
    assert (saved.unchanged, again.status, again.unchanged, model.requests) == (False, "ok", True, [])


async def test_tuning_returns_the_descriptions_that_held_out_rows_confirm(project, model):
    def propose(request):
        return f"All about {TOPICS.get(request['messages'][-1]['content'].split()[-1].rstrip('.'))}."

    model.script(choose_by_description)
    model.script(propose, on="Write a better description")
    run = await tune(tool_choice_job(project, 4, dict.fromkeys(TOPICS, "Does things.")))
    assert (run.status, run.p_value < 0.05, len(run.held_out)) == ("ok", True, 6)
    assert "sums" in yaml.safe_load(run.describe)["servers"]["t"]["describe"]["add"]


@pytest.mark.parametrize(
    ("options", "error", "problem"),
    [
        ({"repeat": 0}, JobError, "from 1 to 1000"),
        ({"if_changed": True}, JobError, "stored baseline"),
        ({"variant": "a"}, TypeError, "'variant'"),
    ],
)
async def test_a_wrong_option_is_raised_before_anything_runs(project, options, error, problem):
    with pytest.raises(error, match=problem):
        await test(tool_choice_job(project), **options)
