"""A column's decimal mark, wherever its rows come back from the database."""

from support.endpoint import Http, prompt_of

ROWS = "id;amount\na;1.250 €\nb;1.234,56 €\nc;40 €\n"
SERVER = """
from mcp.server import MCPServer

server = MCPServer()

@server.tool(annotations={"readOnlyHint": True})
def quote(amount: float, memo: str) -> str:
    return f"{amount} for {memo}"

server.run()
"""


def test_a_resumed_run_reads_a_column_as_it_began_to(project, model):
    project.write("r.csv", ROWS)
    model.script(Http(400), "done")
    project.run({"each": "r.csv", "when": "row.id == 'a'", "prompt": "Pay {{ row.amount | to_number }}"})
    project.write("r.csv", "id;amount\n")
    assert project.command("resume", "--errors").code == 0
    assert list(map(prompt_of, model.requests)) == ["Pay 1250"] * 2


def test_conditions_calls_later_tasks_and_outputs_all_read_it_so(project):
    project.write("r.csv", ROWS.replace(" €", ""))
    project.write("server.py", SERVER)
    project.write(
        "out.j2",
        "{{ tasks.b.cases | join('; ', 'answer') }}\n"
        "{{ table(tasks.a.cases, ['row.amount'], formats={'amount': 'money'}) }}",
    )

    def quote(cell):
        return {"tool": "quote", "args": {"amount": cell, "memo": cell}}

    first = {"id": "a", "each": "r.csv", "when": "row.amount > 50", "call": quote("{{ row.amount }}")}
    second = {"id": "b", "each": {"from": "tasks.a.cases"}, "call": quote("{{ row.row.amount }}")}
    outputs = [{"template": "out.j2", "path": "out.txt"}]
    assert (
        project.run(tasks=[first, second], servers={"t": {"script": "server.py"}}, outputs=outputs).code == 0
    )
    assert project.read("out.txt").startswith("1250.0 for 1.250; 1234.56 for 1.234,56\n")
    assert "| $1,250 |" in project.read("out.txt")


def test_reuse_asks_again_where_a_new_row_changes_the_reading_of_an_old_one(project, model):
    task = {"each": "r.csv", "when": "row.id == 'a'", "prompt": "Pay {{ row.amount | to_number }}"}
    for other, options in ("1.5", []), ("2.5", ["--reuse", "last"]), ("2,5", ["--reuse", "last"]):
        project.write("r.csv", f"id;amount\na;1.250\nb;{other}\n")
        assert project.run(task, *options).code == 0
    assert list(map(prompt_of, model.requests)) == ["Pay 1.25", "Pay 1250"]
