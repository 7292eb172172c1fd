"""A column's decimal mark, wherever its rows come back from the database."""

import pytest

from support.endpoint import Http, call, prompt_of

ROWS = "id;amount\na;1.250 €\nb;1.234,56 €\nc;40 €\n"
SERVER = """
from mcp.server import MCPServer

server = MCPServer()

@server.tool(annotations={"readOnlyHint": True})
def quote(amount: float, memo: str) -> str:
    return f"{amount} for {memo}"

@server.tool()
def pay(amount: float) -> str:
    return f"paid {amount}"

server.run()
"""


def test_a_resumed_run_reads_a_column_as_it_began_to(project, model):
    project.write("r.csv", ROWS)
    model.script(Http(400), "done")
    project.run({"each": "r.csv", "when": "row.id == 'a'", "prompt": "Pay {{ row.amount | to_number }}"})
    project.write("r.csv", "id;amount\n")
    assert project.command("resume", "--errors").code == 0
    assert list(map(prompt_of, model.requests)) == ["Pay 1250"] * 2


@pytest.mark.usefixtures("forked_python")
def test_conditions_calls_later_tasks_and_outputs_all_read_it_so(project):
    project.write("r.csv", ROWS.replace(" €", ""))
    project.write("server.py", SERVER)
    project.write(
        "out.j2",
        "{{ tasks.b.cases | join('; ', 'answer') }}\n"
        "{{ table(tasks.a.cases, ['row.amount'], formats={'amount': 'money'}) }}",
    )
    project.write(
        "chart.j2",
        "{{ chart(tasks.a.cases, 'key', 'row.amount') }}",
    )

    def quote(cell):
        return {"tool": "quote", "args": {"amount": cell, "memo": cell}}

    first = {"id": "a", "each": "r.csv", "when": "row.amount > 50", "call": quote("{{ row.amount }}")}
    second = {"id": "b", "each": {"from": "tasks.a.cases"}, "call": quote("{{ row.row.amount }}")}
    outputs = [{"template": "out.j2", "path": "out.txt"}, {"template": "chart.j2", "path": "chart.svg"}]
    assert (
        project.run(tasks=[first, second], servers={"t": {"script": "server.py"}}, outputs=outputs).code == 0
    )
    assert project.read("out.txt").startswith("1250.0 for 1.250; 1234.56 for 1.234,56\n")
    assert "| $1,250 |" in project.read("out.txt")
    assert ">1,250<" in project.read("chart.svg")


@pytest.mark.usefixtures("forked_python")
def test_an_approved_write_has_the_number_that_its_column_means(project):
    project.write("r.csv", "id;amount\na;1.250\nb;12,5\n")
    project.write("server.py", SERVER)
    task = {"each": "r.csv", "call": {"tool": "pay", "args": {"amount": "{{ row.amount }}"}}}
    first = project.run(task, servers={"t": {"script": "server.py", "writes": {"pay": "row.amount <= 50"}}})
    assert first.statuses == {"a/a": "waiting", "a/b": "ok"}
    assert project.command("approve", "--yes").code == 0
    assert "paid 1250.0" in project.command("show", "last", "a/a").out


@pytest.mark.usefixtures("forked_python")
def test_an_expected_argument_is_the_number_that_its_column_means(project, model):
    project.write("r.csv", "id;amount\na;1.250\nb;2.500\nc;12,5\n")
    project.write("server.py", SERVER)
    model.script([call("quote", amount=amount, memo="") for amount in (1250, 2.5, 12.5)], "done")
    expect = {"calls": [{"tool": "quote", "args": {"amount": "{{ row.amount }}"}}]}
    task = {"each": "r.csv", "prompt": "Quote {{ row.id }}.", "expect": expect}
    run = project.run(task, servers={"t": {"script": "server.py"}})
    assert run.statuses == {"a/a": "ok", "a/b": "failed", "a/c": "ok"}


def test_reuse_asks_again_where_a_new_row_changes_the_reading_of_an_old_one(project, model):
    task = {"each": "r.csv", "when": "row.id == 'a'", "prompt": "Pay {{ row.amount | to_number }}"}
    for other, options in ("1.5", []), ("2.5", ["--reuse", "last"]), ("2,5", ["--reuse", "last"]):
        project.write("r.csv", f"id;amount\na;1.250\nb;{other}\n")
        assert project.run(task, *options).code == 0
    assert list(map(prompt_of, model.requests)) == ["Pay 1.25", "Pay 1250"]
