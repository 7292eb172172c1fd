"""`optimize` from a run to a proved change."""

import asyncio
from functools import partial

import pytest
import yaml

import mcprun
from mcprun.job.schedule import job_files
from mcprun.store.job_history import history_name
from support.endpoint import Http, call

WRITES = ["set_label", "execute_sql"]
CHAIN = [
    {"tool": "get_ticket", "args": {"id": "{{ row.id }}"}},
    {"tool": "get_customer", "args": {"id": "{{ calls[0].data.customer.id }}"}},
    {"tool": "get_plan", "args": {"name": "{{ calls[1].data.plans[0] }}"}},
]


def labelling(n, _scripted):
    ticket = yield call("get_ticket", id=n)
    yield call("set_label", id=n, label=ticket["customer"]["id"])
    yield call("read_note", id=n)
    return "Labelled."


def test_a_chain_of_three_calls_is_learnt_and_four_requests_become_one(agent, project, model):
    agent.follows(agent.chain)
    first = agent.run(model=project.model | {"price": {"input": 1, "output": 2}})
    found = agent.optimize("-o", "fast.yaml")

    assert found.code == 0
    assert "get_plan is scripted: all 6 cases" in found.out
    assert "It has no `expect`, so answers were compared" in found.out
    assert "wins back the tokens after" in found.out
    before, after = (
        line.split() for line in found.out.splitlines() if line.startswith(("  before", "  after"))
    )
    assert (before[1:3], after[1:3]) == (["6", "24"], ["6", "6"])
    assert float(after[5][1:]) < float(before[5][1:]) / 4
    (task,) = yaml.safe_load(project.read("fast.yaml"))["tasks"]
    assert (task["call"], task["tools"]) == (CHAIN, WRITES)

    model.requests.clear()
    cheaper = project.command("fast.yaml", "--json")
    assert len(model.requests) == 12
    assert [case["answer"] for case in cheaper.json["cases"]] == [
        case["answer"] for case in first.json["cases"]
    ]
    assert "optimize" not in cheaper.err


def test_the_python_api_returns_the_proved_change_and_writes_the_job(agent, project):
    agent.follows(agent.chain)
    agent.run()
    run = asyncio.run(mcprun.optimize(project.folder / "job.yaml", output=project.folder / "fast.yaml"))
    assert (run.status, run.tasks["a"].change) == ("ok", {"call": CHAIN, "tools": WRITES})
    assert run.written == str(project.folder / "fast.yaml")


def test_tools_that_come_from_rows_are_left_alone(agent):
    found = agent.study(agent.chain, task={"tools": "{{ '*' if row.id }}"})
    assert found["change"] == {"call": CHAIN}


def test_a_run_mentions_optimize_only_where_its_traces_show_a_saving(agent):
    agent.follows(agent.chain)
    assert agent.run().err.count("mcp-run optimize") == 1
    assert "optimize" not in agent.run("--limit", 5).err


def test_a_task_whose_calls_depend_on_judgement_is_left_alone(agent, project, model):
    def searching(n, _):
        yield call("search", query=["refunds", "late parcels", "invoices"][n % 3])
        return "Found."

    agent.follows(searching)
    assert "optimize" not in agent.run().err
    model.requests.clear()
    found = agent.optimize("-o", "fast.yaml")

    assert found.code == 0
    assert "its `query` does not follow from the row" in found.out
    assert not (project.folder / "fast.yaml").exists()
    assert not model.requests


@pytest.mark.parametrize("options", [(), ("--limit", 9)], ids=["seen", "only in the proof"])
def test_the_tool_that_one_row_in_ten_needs_is_kept(agent, options):
    def disputes(n, _):
        if (yield call("get_ticket", id=n))["disputed"]:
            yield call("get_invoice", ticket=n)
        return "Done."

    found = agent.study(disputes, *options, rows=30)
    assert found["change"] == {"call": CHAIN[:1], "tools": ["get_invoice", *WRITES]}
    assert "crm.get_invoice stays with the model" in found["text"]


def test_a_call_that_one_late_case_does_not_make_is_not_scripted(agent):
    def mostly(n, _):
        yield call("get_ticket", id=n)
        yield call("read_note", id=n if n != 59 else 1)
        return "Done."

    assert agent.study(mostly, rows=60)["change"] == {"call": CHAIN[:1], "tools": ["read_note", *WRITES]}


def test_no_write_is_sent_scripted_or_removed_and_no_read_moves_before_one(agent, project):
    found = agent.study(labelling, server={"writes": "allow"})
    assert found["change"] == {"call": CHAIN[:1], "tools": ["read_note", *WRITES]}
    assert project.called.count("set_label") == 12


def test_the_proof_uses_rows_that_the_run_did_not_have(agent, project):
    found = agent.study(agent.chain, "--limit", 5, rows=40)
    proved = project.sql("SELECT DISTINCT CAST(key AS INT) FROM cases WHERE variant = 'after'")
    assert sorted(key for (key,) in proved) == list(range(6, 26))
    assert "all 5 cases" in found["text"]


@pytest.mark.parametrize(
    ("task", "usual", "worse"),
    [
        ({"expect": {"contains": "ticket {{ row.id }}"}}, "It is ticket {n}.", "No idea."),
        ({"expect": {"calls": "get_ticket"}}, "billing", "shipping"),
        ({}, "That customer has been with us for 1{n}5 days.", "That customer has been with us for long."),
        ({"output": {"type": "object"}}, '{{"risky": true}}', '{{"risky": false}}'),
    ],
)
def test_a_script_that_makes_one_row_worse_is_not_kept(agent, task, usual, worse):
    def distracted(n, scripted):
        yield call("get_ticket", id=n)
        return (worse if scripted and n == 4 else usual).format(n=n)

    found = agent.study(distracted, task=task)
    assert found["change"] == {"tools": ["get_ticket", *WRITES]}
    assert (
        "Not kept: scripting get_ticket, since 5 of 6 other rows pass, where 6 did; see a/4@" in found["text"]
    )


def test_a_script_after_which_the_model_writes_something_else_is_not_kept(agent):
    def distracted(n, scripted):
        yield call("get_ticket", id=n)
        yield call("set_label", id=n, label="spam" if scripted else "billing")
        return "Done."

    found = agent.study(distracted, task={"expect": {"contains": "Done"}}, server={"writes": "allow"})
    assert "call" not in found["change"]


def test_other_wording_and_one_slip_do_not_count_against_a_change(agent):
    slips = [4]

    def wordy(n, scripted):
        yield call("get_ticket", id=n)
        if scripted and n in slips:
            return f"I lost my place at {slips.pop()}."
        return f"It costs $1,{n:03}." if scripted else f"For ticket {n}, the price is {1000 + n} dollars."

    assert "call" in agent.study(wordy)["change"]


def test_too_few_cases_change_nothing(agent):
    found = agent.study(agent.chain, rows=7)
    assert found["change"] is None
    assert "too few cases" in found["text"]


def test_a_task_that_has_changed_since_its_run_is_not_judged_by_it(agent):
    agent.follows(agent.chain)
    agent.run()
    agent.job({"prompt": "Close ticket #{{ row.id }}."})
    assert "did not run it as it is now" in agent.optimize().out


def test_a_job_that_has_never_run_is_told_to(agent):
    agent.job()
    found = agent.optimize()
    assert found.code == 2
    assert "no run to learn from" in found.err


def test_rows_from_another_task_are_proved_without_running_that_task_again(agent, project):
    tasks = [
        {"id": "list", "call": {"tool": "lookup", "args": {"give": [{"id": n} for n in range(1, 11)]}}},
        {"id": "note", "each": {"from": "tasks.list.data"}, "call": {"tool": "search"}},
        {
            "id": "price",
            "needs": "note",
            "each": {"from": "tasks.list.data"},
            "call": CHAIN[0],
            "prompt": "Ticket #{{ row.id }}: {{ tasks.note.case.data }}",
        },
    ]
    assert agent.study(agent.chain, tasks=tasks)["change"]["call"] == CHAIN
    assert (project.called.count("lookup"), project.called.count("search")) == (1, 10)


def test_a_proof_that_is_cut_short_writes_no_file(agent, project, model):
    agent.follows(agent.chain)
    agent.run()
    model.script(Http(401, {"error": {"message": "bad key"}}))
    assert agent.optimize("-o", "fast.yaml").code == 1
    assert not (project.folder / "fast.yaml").exists()


@pytest.mark.parametrize("keys", [{}, {"id": "triage"}])
def test_the_changed_job_and_its_original_share_their_once_keys(agent, project, keys):
    agent.study(labelling, "--limit", 8, task={"once": True}, server={"writes": "allow"}, **keys)
    agent.optimize("-o", "fast.yaml")

    assert project.command("fast.yaml", "--json").json["counts"] == {"skipped": 8, "ok": 4}
    assert project.command("job.yaml", "--json").json["counts"] == {"skipped": 12}
    assert project.called.count("set_label") == 12


def test_the_report_has_the_change_and_its_figures(agent):
    agent.follows(agent.chain)
    agent.run()
    report = agent.optimize("--json").report
    assert "1 task can be made cheaper." in report
    assert "calls[0].data.customer.id" in report


@pytest.mark.parametrize(
    ("file", "problem"), [("sub/fast.yaml", "from its folder"), ("rows.csv", "overwrite")]
)
def test_a_destination_that_would_break_the_job_is_refused(agent, file, problem):
    agent.follows(agent.chain)
    agent.run()
    found = agent.optimize("-o", file)
    assert found.code == 2
    assert problem in found.err


@pytest.mark.parametrize("made_by", ["a run", "optimize"])
def test_another_job_s_file_is_no_destination(agent, project, made_by):
    agent.follows(agent.chain)
    agent.run(rows=8)
    project.write("other.yaml", project.read("job.yaml"))
    project.command("other.yaml")
    taken = "other.yaml" if made_by == "a run" else "fast.yaml"
    assert project.command("optimize", "other.yaml", "-o", taken).code == 0

    found = agent.optimize("-o", taken)
    assert found.code == 2
    assert "another job's file" in found.err


def test_due_goes_on_with_the_file_that_ran_last(agent, project):
    def due_files():
        return [
            file.path.name for file in job_files([project.folder], (), partial(history_name, project.home))
        ]

    agent.follows(agent.chain)
    agent.run(rows=8)
    agent.optimize("-o", "fast.yaml")
    assert due_files() == ["job.yaml"]
    project.command("fast.yaml")
    assert due_files() == ["fast.yaml"]


def test_a_model_that_has_given_up_on_a_row_still_can(agent, project):
    def honest(n, _):
        yield call("get_ticket", id=n)
        if n == 3:
            yield call("give_up", reason="The ticket is empty.")
        return "Done."

    agent.follows(honest)
    agent.run(task={"tools": ["get_*"]})
    assert "1 case gave up" in agent.optimize("-o", "job.yaml").out
    assert project.command("job.yaml", "--json").json["counts"] == {"ok": 11, "failed": 1}


def test_few_cases_are_all_learnt_from_where_other_rows_can_prove_the_change(agent):
    assert agent.study(agent.chain, "--limit", 5, rows=10)["change"]["call"] == CHAIN


def test_a_run_does_not_wait_long_for_its_note(agent, monkeypatch):
    monkeypatch.setattr("mcprun.engine.run.SAVINGS_SECONDS", -1)
    agent.follows(agent.chain)
    result = agent.run(rows=8)
    assert (result.code, "optimize" in result.err) == (0, False)


def test_a_proof_that_is_stopped_at_once_says_so_under_the_tasks_id(agent, project):
    agent.follows(agent.chain)
    agent.run()
    project.write(
        "job.yaml", yaml.safe_dump(yaml.safe_load(project.read("job.yaml")) | {"budget": {"tokens": 1}})
    )
    found = agent.optimize()
    assert (found.code, "a\n  No change, since the proof was stopped" in found.out) == (3, True)
