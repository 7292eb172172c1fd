"""A missing result, an unfilled variable, a file's name as a prompt and a repeated option are errors."""

import pytest

from support.endpoint import Http

SKIPPED = {"id": "a", "prompt": "Go.", "when": "false", "output": {"type": "object"}}
ROWS = {"id": "a", "prompt": "Go.", "each": [1, 2], "when": "row == 1"}


def write_output(project, template, *tasks, **keys):
    project.write("out.txt", "the last good one")
    project.write("out.j2", template)
    outputs = [{"path": "out.txt", "template": "out.j2", **keys}]
    return project.run(tasks=list(tasks), servers={}, outputs=outputs)


@pytest.mark.parametrize(
    "use",
    [
        "tasks.a.answer",
        "tasks.a.answer | markdown",
        "tasks.a.answer.strip()",
        "tasks.a.answer | from_json",
        "tasks.a.answer | to_number",
        "tasks.a.answer == 'yes'",
        "'yes' in tasks.a.answer",
        "tasks.a.output",
        "tasks.a.output | money",
        "tasks.a.output | tojson",
        "1 if tasks.a.output.urgent else 0",
        "tasks.a.calls | length",
        "tasks.a.calls | map(attribute='data') | sum",
        "tasks.a.files | join",
        "table(tasks.a.calls)",
    ],
)
def test_an_output_that_uses_a_skipped_task_keeps_the_last_file(project, use):
    result = write_output(project, "{{ " + use + " }}", SKIPPED)
    assert result.code == 1
    assert '"a" has no' in result.json["reason"]
    assert project.read("out.txt") == "the last good one"


@pytest.mark.parametrize(
    "use",
    [
        "tasks.a.cases | map(attribute='answer') | join",
        "tasks.a.cases | map(attribute='answer') | string",
        "tasks.a.cases | map(attribute='answer') | tojson",
        "tasks.a.cases | join(attribute='answer')",
        "tasks.a.cases | sum(attribute='calls', start=[])",
        "tasks.a.cases | tojson",
        "tasks.a.cases",
        "table(tasks.a.cases, ['key', 'answer'])",
        "table(tasks.a.cases)",
        "chart(tasks.a.cases, 'key', 'answer')",
    ],
)
def test_a_skipped_row_is_named(project, model, use):
    model.script("5")
    result = write_output(project, "{{ " + use + " }}", ROWS)
    assert '"a/2" has no' in result.json["reason"]
    assert project.read("out.txt") == "the last good one"


@pytest.mark.parametrize(
    ("task", "use"),
    [
        (SKIPPED, "tasks.a.answer | default('done')"),
        (SKIPPED, "tasks.a.answer or 'done'"),
        (SKIPPED, "tasks.a.output.total | default('done')"),
        (SKIPPED, "tasks.a.calls[0].data | default('done')"),
        (SKIPPED, "'done' if tasks.a.answer | int(7) == 7"),
        (SKIPPED, "tasks.a.answer if tasks.a.answer else 'done'"),
        (SKIPPED, "tasks.a.answer if tasks.a.answer is defined else 'done'"),
        (SKIPPED, "tasks.a.answer if tasks.a.answer != '' else 'done'"),
        (SKIPPED, "tasks.a.output if tasks.a.output is not none else 'done'"),
        (SKIPPED, "tasks.a.answer if tasks.a.status == 'ok' else 'done'"),
        (ROWS, "tasks.a.cases | selectattr('answer', 'defined') | join(attribute='answer')"),
        (ROWS, "tasks.a.cases | map(attribute='answer') | select | join"),
        (ROWS, "tasks.a.cases | map(attribute='answer', default='') | join"),
    ],
)
def test_a_default_or_a_test_accepts_a_missing_result(project, task, use):
    assert write_output(project, "{{ " + use + " }}", task).code == 0
    assert project.read("out.txt") == "done"


@pytest.mark.parametrize(
    "use", [{"prompt": "Sum up {{ tasks.a.answer }}"}, {"when": "tasks.a.answer != 'no'"}]
)
def test_a_later_task_that_uses_a_skipped_one_is_an_error(project, model, use):
    result = project.run(tasks=[SKIPPED, {"id": "b", "needs": "a", "prompt": "Go.", **use}], servers={})
    assert result.statuses == {"a": "skipped", "b": "error"}
    assert '"a" has no answer, since its status is skipped; add | default' in result.cases["b"]["reason"]
    assert model.requests == []


def test_a_partial_output_does_not_take_a_failed_task_for_an_empty_answer(project, model):
    model.script(Http(400), on="Fail")
    tasks = {"id": "a", "prompt": "Fail."}, {"id": "b", "prompt": "Go."}
    write_output(project, "{{ tasks.a.answer }} {{ tasks.b.answer }}", *tasks, partial=True)
    assert project.read("out.txt") == "the last good one"


@pytest.mark.parametrize(("when", "written"), [("false", "the last good one"), ("true", "0")])
def test_rows_from_a_skipped_task_are_not_an_empty_list(project, model, when, written):
    model.script('{"rows": []}')
    later = {"id": "b", "needs": "a", "each": {"from": "tasks.a.output.rows"}, "prompt": "Go."}
    write_output(project, "{{ tasks.b.cases | length }}", SKIPPED | {"when": when}, later)
    assert project.read("out.txt") == written


@pytest.mark.parametrize(
    ("task", "keys", "fix"),
    [
        ({}, {"outputs": [{"task": "a", "path": "${DIR}/a.csv"}]}, "{{ vars.dir }}"),
        ({}, {"outputs": [{"task": "a", "path": "$DIR/a.csv"}]}, "{{ vars.dir }}"),
        ({}, {"outputs": [{"template": "${DIR}/a.j2", "path": "a.md"}]}, "the value itself"),
        ({}, {"system": "You export data for ${DIR:-us}."}, "{{ vars.dir }}"),
        ({}, {"name": "${DIR}"}, "the value itself"),
        ({}, {"timezone": "${DIR}"}, "the value itself"),
        ({}, {"concurrency": "${DIR}"}, "the value itself"),
        ({"each": "${DIR}/rows.csv"}, {}, "{{ vars.dir }}"),
        ({"attach": "${DIR}/a.md"}, {}, "{{ vars.dir }}"),
        ({"when": "'${DIR}' == 'a'"}, {}, "write vars.dir"),
        ({"expect": {"not_contains": "${DIR}"}}, {}, "{{ vars.dir }}"),
    ],
)
def test_a_variable_that_would_stay_text_is_refused(project, task, keys, fix):
    result = project.run(task, **keys)
    assert result.code == 2
    assert "${DIR} is not filled in" in result.err
    assert fix in result.err


def test_a_variable_reaches_a_path_through_vars(project, monkeypatch):
    monkeypatch.setenv("DIR", "out")
    project.run(servers={}, vars={"dir": "${DIR}"}, outputs=[{"task": "a", "path": "{{ vars.dir }}/a.csv"}])
    assert "done" in project.read("out/a.csv")


@pytest.mark.parametrize(
    "text",
    [
        "Prefer `${HOME}` to a tilde.",
        "Start so:\n```sh\nx=${HOME}\n```",
        'Run echo "${HOME}" first.',
        "for f in *; do wc ${f}; done",
        "tar -czf a.tgz ${HOME}",
        "Explain README.md",
        "请总结README.md",
        "https://example.com/a.md",
        "Node.js",
    ],
)
def test_snippets_and_sentences_stay_text(project, model, text):
    result = project.run({"prompt": text}, system=text, servers={})
    assert [message["content"] for message in model.requests[0]["messages"]] == [text, text]
    assert "not filled in" not in result.err


def test_raw_and_a_dollar_amount_stay_text(project, model):
    project.run(system="{% raw %}${HOME}{% endraw %} costs ${{ 5 }}", servers={})
    assert model.requests[0]["messages"][0]["content"] == "${HOME} costs $5"


def test_a_variable_in_a_prompt_stays_text_with_a_note(project, model):
    result = project.run({"prompt": "Report on ${REGION}."}, servers={})
    assert model.prompts == ["Report on ${REGION}."]
    assert "${REGION} is not filled in" in result.err


@pytest.mark.parametrize("key", ["prompt", "system"])
@pytest.mark.parametrize("text", ["style.md", "./prompts/ask.txt\n", "风格 指南.html", "file: ask.txt"])
def test_a_file_name_in_place_of_text_is_refused(project, key, text):
    project.write("风格 指南.html", "Be brief.")
    result = project.run({key: text})
    assert result.code == 2
    assert f"write {key}: {{file: " in result.err


@pytest.mark.parametrize(
    "args",
    [
        "job.yaml --period 2026-01 --period=2026-02",
        "--model a job.yaml --model b",
        "runs --limit 1 --limit 2",
        "export -o a.csv --output b.csv",
    ],
)
def test_an_option_with_one_value_is_refused_twice(project, args):
    project.job(period="month")
    result = project.command(*args.split())
    assert result.code == 2
    assert "is given more than once" in result.err


@pytest.mark.parametrize(("second", "code"), [("n=2", 2), ("n=1", 0)])
def test_a_variable_may_be_repeated_only_with_the_same_value(project, second, code):
    options = "--var", "n=1", "--var", second, "-q", "-q", "--task", "a", "--task", "a"
    assert project.run({}, *options, vars={"n": 0}, servers={}).code == code
