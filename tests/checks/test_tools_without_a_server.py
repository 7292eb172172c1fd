import pytest

from support.endpoint import call
from support.project import server

CHOICE = {"choice_only": True, "expect": {"calls": ["add"]}}
LISTED = {"t": {"listing": "tools.json"}}


def offered(request):
    return sorted(tool["function"]["name"] for tool in request.get("tools", ()))


@pytest.fixture
def live(project):
    servers = {"t": server(faults={"instructions": "Add with care."})}
    project.write("tools.json", project.command("tools", project.job(servers=servers), "--json").out)
    return servers


def test_a_listing_gives_the_model_the_same_request_as_its_server(project, model, live):
    model.script(call("add", a=1, b=2))
    project.run(CHOICE, servers=live)
    started = project.pids
    assert project.run(CHOICE, servers=LISTED).case["status"] == "ok"
    assert model.requests[0] == model.requests[1]
    assert "Add with care." in str(model.requests[1])
    assert project.pids == started


@pytest.mark.parametrize("task", [{}, CHOICE | {"call": "add"}, {"tools": [], "attach": "file://a"}])
def test_a_listing_is_sent_nothing(project, model, live, task):
    ran = project.command(project.job(task, servers=LISTED))
    assert "is only a listing" in ran.out + ran.err
    assert model.requests == []


@pytest.mark.parametrize(
    "text", ["", "[1]", "t: 3 tools", '{"server": "t", "error": "no"}', '{"tools": [{}]}']
)
def test_a_file_that_is_no_listing_is_refused(project, text):
    project.write("tools.json", text)
    ran = project.run(CHOICE, servers=LISTED)
    assert ran.code == 2
    assert "mcp-run tools TARGET --json" in ran.err


def test_each_row_chooses_its_own_tools(project, model):
    project.write("rows.csv", 'q,tools\na,"add, echo"\nb,"[""t.find""]"\nc,\n')
    task = {"each": "rows.csv", "prompt": "{{ row.q }}", "tools": "{{ row.tools }}", "give_up": False}
    assert project.run(task, concurrency=1).code == 0
    assert list(map(offered, model.requests)) == [["add", "echo"], ["find"], []]


def test_a_misspelt_name_among_a_rows_tools_is_refused(project, model):
    ran = project.command(project.job({"each": ["add", "add, ehco"], "tools": "{{ row }}"}))
    assert 'did you mean "echo"?' in ran.out + ran.err
    assert model.requests == []


def test_rows_may_define_tools_of_one_name_in_their_own_ways(project, model):
    model.script(call("add", a="x"))
    rows = [
        {"name": "add", "parameters": {"properties": {"a": {"type": kind}}}} for kind in ("string", "integer")
    ]
    job = project.job(CHOICE | {"each": rows, "tools": "{{ [row] }}"}, servers={})
    assert list(project.command(job, "--json").statuses.values()) == ["ok", "failed"]
    assert "50%" in project.command("test", job).out


def test_a_row_may_define_tools_only_for_a_choice(project):
    ran = project.run({"each": [{"name": "add", "schema": {}}], "tools": "{{ [row] }}"})
    assert "no server could run a tool that a row defines" in ran.err
