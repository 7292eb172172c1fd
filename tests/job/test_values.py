"""What is written in a job file arrives as written."""

import json

import pytest

from mcprun.parsing.values import load_json
from support.endpoint import call, results_in
from support.project import server


@pytest.mark.parametrize("word", ["1", "NO", "off", "0123", "1.10", "12:30", "2026-03-05", "1e3", "True"])
def test_bare_yaml_words_stay_as_written(project, model, word):
    argv = json.dumps([server()["command"], *server()["args"]])[1:-1]
    task_id = word if word.replace("-", "").isalnum() else "a"
    project.typed_job(f"""
servers:
  t:
    command: sh
    args: [-c, 'GIVEN="$0" exec "$@"', {word}, {argv}]
    env: {{WORD: {word}}}
vars: {{word: {word}}}
tasks:
  - id: {task_id}
    each: [{{id: {word}}}]
    prompt: "{{{{ vars.word }}}} {{{{ row.id }}}}"
    expect: {{calls: [{{tool: find, args: {{code: {word}}}}}], contains: {word}}}
""")
    model.script([call("env", name="WORD"), call("env", name="GIVEN"), call("find", code=word)], word)
    ran = project.command("job.yaml", "--json")
    assert model.prompts[0] == f"{word} {word}"
    assert results_in(model.requests[1])[:2] == [word, word]
    assert ran.statuses == {f"{task_id}/{word}": "ok"}


@pytest.mark.parametrize("word", ["1.10", "12:30"])
def test_a_word_that_cannot_be_a_task_id_is_refused_as_written(project, word):
    ran = project.command(project.typed_job(f"tasks:\n  - id: {word}\n    prompt: Go.\n"))
    assert (ran.code, f'job.yaml:3: "id": "{word}" cannot be an id; use' in ran.err) == (2, True)


def test_numbers_and_booleans_are_typed_where_no_text_is_expected(project, model):
    project.write(
        "job.yaml",
        f"""
model:
  name: m
  base_url: {model.url}
  params: {{temperature: 0.70, top_p: .5, seed: 1, think: False, stop: ["1"], user: 2026-03-05}}
vars: {{most: 1.50}}
tasks: [{{id: a, prompt: "{{{{ vars.most * 2 }}}}", when: vars.most > 1}}]
""",
    )
    assert project.command("job.yaml").code == 0
    params = {
        "temperature": 0.7,
        "top_p": 0.5,
        "seed": 1,
        "think": False,
        "stop": ["1"],
        "user": "2026-03-05",
    }
    assert model.requests == [{"model": "m", "messages": [{"role": "user", "content": "3.0"}], **params}]


def test_a_job_saved_by_notepad_loads(project, model):
    text = project.job({"prompt": "One\n二\n"}).read_text("utf-8")
    project.write("job.yaml", b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    assert project.command("job.yaml").code == 0
    assert model.prompts == ["One\n二"]


def test_anchors_and_merges_work(project, model):
    project.typed_job("tasks:\n  - &base {id: a, prompt: Go., system: Be brief.}\n  - {<<: *base, id: b}\n")
    assert project.command("job.yaml", "--json").statuses == {"a": "ok", "b": "ok"}
    assert [request["messages"][0]["content"] for request in model.requests] == ["Be brief."] * 2


def test_variables_come_from_the_option_the_environment_dotenv_and_defaults(project, model, monkeypatch):
    project.write(".env", "\ufeffexport B=dotenv\r\nC='甲 $x'\r\n")
    monkeypatch.setenv("B", "environment")
    monkeypatch.setenv("D", "")
    values = {"a": "${UNSET_A}", "b": "${B}", "c": "${C}", "d": "${D:-default}", "e": "$${B}"}
    project.run({"prompt": "{{ vars.values() | join('|') }} ${B}"}, "--var", "a=x=${B}", vars=values)
    assert model.prompts == ["x=${B}|environment|甲 $x|default|${B} ${B}"]


def test_dotenv_is_looked_for_upwards_only_within_a_repository(project, model):
    project.write(".env", "WHO=above\n")
    job = project.job({"prompt": "{{ vars.who }}"}, file="jobs/job.yaml", vars={"who": "${WHO:-nobody}"})
    project.command(job)
    (project.folder / ".git").mkdir()
    project.command(job)
    assert model.prompts == ["nobody", "above"]


def test_data_is_rendered_once(project, model):
    model.script("{{ 8 * 8 }}")
    first = {
        "id": "a",
        "each": [{"items": "{{ 7 * 7 }}", "values": None}],
        "prompt": "{{ row.items }}{{ row.values }}",
    }
    project.run(tasks=[first, {"id": "b", "needs": "a", "prompt": "{{ tasks.a.cases[0].answer }}"}])
    assert model.prompts == ["{{ 7 * 7 }}", "{{ 8 * 8 }}"]


def test_an_optional_column_can_have_a_default(project, model):
    prompt = "{{ row.a }}{{ row.b | default('-') }}{% if row.c is defined %}{{ row.c }}{% endif %}"
    project.run({"each": [{"a": [1, "二"]}], "prompt": prompt})
    assert model.prompts == ['[1, "二"]-']


def test_servers_come_inline_and_from_shared_files(project, model):
    project.write("shared/set.yaml", json.dumps({"far": server("far", faults={"tools": ["there"]})}))
    near = {"near": server("near", faults={"tools": ["here"]})}
    assert project.run(servers=["shared/set.yaml", near]).code == 0
    assert [tool["function"]["name"] for tool in model.requests[0]["tools"]] == ["there", "here", "give_up"]
    twice = project.run(servers=["shared/set.yaml", {"far": {}}])
    assert 'shared/set.yaml:1; rename one, or add keys such as "writes" to the server there' in twice.err


def test_a_lone_variable_in_quotes_gets_its_type(project, model):
    params = {"temperature": "${UNSET_T:-0.2}"}
    task = {"prompt": "{{ 'dry' if vars.dry else 'real' }}"}
    project.run(task, model=project.model | {"params": params}, vars={"dry": "${UNSET_D:-false}"})
    assert (model.requests[0]["temperature"], model.prompts) == (0.2, ["real"])


@pytest.mark.parametrize(
    "text",
    [
        '{"a": 1, "a": [1.10, -0.0, 1e400, NaN, 123456789012345678901234567890, "\\u540d字"]}',
        '"\\ud800"',
        '"\ud800"',
        '\ufeff{"a": 1}'.encode(),
        '{"a": 1}'.encode("utf-16"),
        "[" * 250 + "]" * 250,
    ],
    ids=["numbers", "escaped surrogate", "surrogate", "byte order mark", "UTF-16", "deep"],
)
def test_the_quick_reader_of_json_gives_what_the_standard_one_does(text):
    assert repr(load_json(text)) == repr(json.loads(text))
