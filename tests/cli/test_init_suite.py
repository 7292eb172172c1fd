import csv
import io
import sys

import pytest
import yaml

from mcprun.regress import drafting
from support.endpoint import Http, call, prompt_of
from support.project import server

DESCRIBE = {
    "echo": "Repeats a customer's text.",
    "find": "Finds a customer's record.",
    "env": "Reads settings.",
}


def target(project, **keys):
    return project.job(servers={"t": server(**{"tools": list(DESCRIBE), "describe": DESCRIBE} | keys)})


def draft(request):
    """Writes questions that end with the tool that they need."""
    ask = prompt_of(request).rpartition("\n")[2]
    tool = next((word for word in ask.split() if word in DESCRIBE), "nothing")
    kind = "Tricky" if "cannot" in ask else "Plain"
    return "Here they are:\n" + "\n".join(f'{n}. "{kind} number {n} wants {tool}"' for n in range(1, 9))


def rows(project):
    return list(csv.DictReader(io.StringIO(project.read("suite_questions.csv"))))


def test_a_drafted_suite_has_each_kind_of_question_and_test_runs_it_at_once(project, model):
    def choose(request):
        tool = prompt_of(request).split()[-1]
        return "Hello." if tool == "nothing" else call(tool, **({"name": "X"} if tool == "env" else {}))

    model.script(lambda request: (choose if "tools" in request else draft)(request))
    ran = project.command("init", "--suite", target(project))
    assert (ran.code, "with 20 model-labelled questions" in ran.out) == (0, True)
    assert {(row["tool"], row["kind"]) for row in rows(project)} == {
        *((tool, "direct") for tool in DESCRIBE),
        ("echo", "near miss of find"),
        ("find", "near miss of echo"),
        ("", "no tool"),
    }
    assert {row["source"] for row in rows(project)} == {"model-labelled by m"}
    tested = project.command("test", "suite.yaml", "--repeat", 1, "--json")
    assert (tested.code, tested.json["variants"][0]["passes"]) == (0, 20)
    assert (len(model.requests), project.ledger) == (6 + 20, [])


def test_the_models_text_stays_text_and_what_is_no_question_is_dropped(project, model):
    kept = ["Say {{ 7 * 7 }} and ${HOME}: {% raw %}", 'He said "a, b"; 对吗？']
    dropped = ["```", "=cmd()|x", "- @SUM(A1)", "x" * 400, "a\x1b[31mb", "Messages:", "...", "For every tool"]
    model.script("For every tool")
    model.script("\n".join([*dropped, *kept, kept[0]]), on="that need echo")
    ran = project.command("init", "--suite", target(project))
    assert [row["question"] for row in rows(project)] == kept
    assert "No usable question came for: find, env, needing no tool." in ran.out
    project.command("test", "suite.yaml", "--repeat", 1)
    assert sorted(model.prompts[-2:]) == sorted(kept)


def test_a_failed_request_is_reported_and_a_list_in_json_is_read(project, model):
    model.script(Http(400, "too long"))
    model.script('```json\n["One?", 2, "Two?"]\n```', on="that need echo")
    ran = project.command("init", "--suite", target(project))
    assert [row["question"] for row in rows(project)] == ["One?", "Two?"]
    assert "5 of 6 requests failed" in ran.out


@pytest.mark.parametrize(
    ("reply", "words"), [("{}", "no usable question"), (Http(401, "bad key"), "bad key")]
)
def test_with_no_question_nothing_is_written(project, model, reply, words):
    model.script(reply)
    ran = project.command("init", "--suite", target(project))
    assert (ran.code != 0, words in ran.err, list(project.folder.glob("suite*"))) == (True, True, [])


@pytest.mark.parametrize("name", ["suite.yaml", "suite_questions.csv"])
def test_an_existing_file_is_refused_before_any_request(project, model, name):
    project.write(name, "mine")
    ran = project.command("init", "--suite", target(project))
    assert (ran.code, project.read(name), model.requests) == (2, "mine", [])


def test_only_so_many_tools_get_questions(project, model, monkeypatch):
    monkeypatch.setattr(drafting, "MAX_TOOLS", 1)
    model.script(draft)
    ran = project.command("init", "--suite", target(project))
    assert "Only the first 1 of 3 tools" in ran.out
    assert len({row["tool"] for row in rows(project)} - {""}) == 1


def test_init_takes_the_command_that_starts_a_server(project, model):
    args = server()["args"]
    assert project.command("init", "-o", "new/job.yaml", "--", sys.executable, *args).code == 0
    job = yaml.safe_load(project.read("new/job.yaml"))
    assert job["servers"] == {"server": {"command": sys.executable, "args": args, "cwd": ".."}}
    assert project.command("call", "new/job.yaml", "add", "a=1", "b=2").json == {"sum": 3}
    project.command("init", "--", "one-word")
    assert yaml.safe_load(project.read("job.yaml"))["servers"]["server"]["command"] == "one-word"


@pytest.mark.parametrize(
    "args", [["--"], ["--suite"], ["a.py", "--", "b"], ["--suite", "--example", "sales_zh"]]
)
def test_init_refuses_a_missing_or_doubled_server(project, args):
    assert (project.command("init", *args).code, list(project.folder.glob("*.yaml"))) == (2, [])
