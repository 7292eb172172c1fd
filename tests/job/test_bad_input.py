"""A mistake gives exit 2 and one message with its file, line and fix, before anything runs."""

import pytest

TASK = "tasks:\n  - id: a\n    prompt: Go.\n"  # lines 2 to 4
BOMB = "vars:\n  a0: &a0 [x, x]\n" + "".join(f"  a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))

MISTAKES = {
    "broken YAML": (TASK + "   each: [a\n", 5, "not valid YAML"),
    "a tab": ("tasks:\n\t- id: a\n", 3, "indent with spaces"),
    "a colon in bare text": ("tasks:\n  - id: a\n    prompt: Sum up: all\n", 4, "put the value in quotes"),
    "a bare template": ("tasks:\n  - id: a\n    prompt: {{ now }}\n", 4, "put the value in quotes"),
    "a bare template and more": ("tasks:\n  - id: a\n    prompt: {{ now }} it is\n", 4, "in quotes"),
    "a full-width colon": ("tasks:\n  - id: a\n    prompt：你好\n    system: x\n", 4, "full-width"),
    "full-width colons alone": ("tasks:\n  - id：a\n", 3, "full-width"),
    "a full-width indent": ("tasks:\n\u3000- id: a\n", 3, "full-width or no-break space"),
    "a hash in bare text": ("tasks:\n  - id: a\n    prompt: Refund order #12\n", 4, "in quotes"),
    "secrets as a mapping": ("secrets: {A: b}\n" + TASK, 2, "list of bare names"),
    "secrets as references": ("secrets: ['${A}']\n" + TASK, 2, "list of bare names"),
    "a variable without braces": (TASK + "    model: {name: local, api_key: $KEY}\n", 5, "${KEY}"),
    "a function that is not called": (TASK + "    system: On {{ now.date }}\n", 5, "add ()"),
    "a hyphen in a task's name": (
        "tasks:\n  - {id: a-b, prompt: x}\n  - {id: c, needs: a-b, prompt: '{{ tasks.a-b.answer }}'}\n",
        4,
        'tasks["a-b"]',
    ),
    "a wrong part of a case": (
        TASK + "    each: [1]\n  - {id: b, needs: a, prompt: "
        "'{% for c in tasks.a.cases %}{{ c.anser }}{% endfor %}'}\n",
        6,
        '"answer"?',
    ),
    "text that looks false within a condition": (
        TASK + "    each: [{d: 'FALSE'}]\n    when: not row.d\n",
        6,
        "compare",
    ),
    "an order with no calls": (TASK + "    expect: {in_order: true}\n", 5, 'about "calls"'),
    "a home that does not exist": (TASK + "    each: ~nobody-here/r.csv\n", 5, "cannot read"),
    "a schema that is none": (TASK + "    output: {type: text}\n", 5, "not a JSON Schema"),
    "a schema that anything fits": (TASK + "    output: {total: number}\n", 5, 'under "properties"'),
    "a misspelt keyword": (TASK + "    output: {items: {requird: [a]}}\n", 5, '"required"?'),
    "an output with no schema": (
        TASK + "  - {id: b, needs: a, prompt: 'a {{ tasks.a.output }}'}\n",
        5,
        '"output" schema',
    ),
    "a result of a task not needed": (
        TASK + "  - {id: b, prompt: '{{ tasks.a.answer }}'}\n",
        5,
        '"needs"',
    ),
    "a prompt from no server": ("tasks:\n  - id: a\n    prompt: {from: s.p}\n", 4, "server.prompt"),
    "a colon in a listed prompt": (
        "tasks:\n  - id: a\n    prompt:\n      - One\n      - Two: x\n",
        6,
        "in quotes",
    ),
    "a table of no task": (TASK + "outputs: [{task: b, path: b.csv}]\n", 5, 'no task "b"'),
    "a table in another format": (TASK + "outputs: [{task: a, path: a.xlsx}]\n", 5, ".csv or .jsonl"),
    "a Windows path": ('system: "C:\\Users"\n' + TASK, 2, "use single quotes"),
    "a variable in a flow mapping": ("vars: {a: ${A}}\n" + TASK, 2, 'in quotes: "${NAME}"'),
    "a control character": ("name: 名字\nsystem: a\x01\n" + TASK, 3, "control character"),
    "an unknown key": (TASK + "limts: {time: 1s}\n", 5, 'unknown key "limts"; did you mean "limits"?'),
    "an unknown nested key": (TASK + "    expect:\n      contain: x\n", 6, 'did you mean "contains"?'),
    "a variant's key": (TASK + "variants:\n  b: {sytem: Hi}\n", 6, 'did you mean "system"?'),
    "a repeated key": (TASK + "    prompt: Stop.\n", 5, '"prompt" is already set on line 4'),
    "a repeated server": (
        "servers:\n  s: {command: a}\n  s: {command: b}\n" + TASK,
        4,
        "already set on line 3",
    ),
    "a repeated task": (TASK + "  - {id: a, prompt: x}\n", 5, 'two tasks have the id "a"'),
    "no prompt": ("tasks:\n  - id: a\n", 3, '"prompt" is missing'),
    "no tasks": ("tasks: []\n", 2, '"tasks" is empty'),
    "a wrong type": ("concurrency: many\n" + TASK, 2, "must be a whole number"),
    "no workers": ("concurrency: 0\n" + TASK, 2, "greater than or equal to 1"),
    "a wrong duration": (TASK + "limits:\n  time: 5 minutes\n", 6, "like 500ms, 30s"),
    "a wrong choice": ("period: monthly\n" + TASK, 2, 'did you mean "month"?'),
    "a wrong zone": ("timezone: Asia/Shangai\n" + TASK, 2, "Asia/Shanghai"),
    "a wrong pattern": (TASK + "    expect: {matches: '('}\n", 5, "not a regular expression"),
    "writes: yes": ("servers:\n  s: {command: a, writes: yes}\n" + TASK, 3, "ask, allow, deny"),
    "a null in env": ("servers:\n  s: {command: a, env: {A: null}}\n" + TASK, 3, '"A" has no value'),
    "a cycle": (TASK + "    needs: b\n  - {id: b, prompt: x, needs: a}\n", 5, "cycle: a → b → a"),
    "an unknown need": (TASK + "    needs: [aa]\n", 5, 'there is no task "aa"; did you mean "a"?'),
    "an unknown server": (TASK + "    servers: [s]\n", 5, 'there is no server "s"'),
    "an undefined name": (TASK + "    system: |\n      One.\n      {{ nwo }}\n", 7, 'did you mean "now"?'),
    "a variable without vars": ("vars: {city: Rome}\nsystem: In {{ city }}\n" + TASK, 3, '"vars.city"?'),
    "an undefined variable": ("system: In {{ vars.city }}\n" + TASK, 2, "--var city="),
    "no period": ("system: In {{ period }}\n" + TASK, 2, "period: month"),
    "no rows": ("system: Of {{ row.name }}\n" + TASK, 2, 'add "each"'),
    "an undefined column": (TASK + "    each: [{name: x}]\n    system: Of {{ row.nmae }}\n", 6, '"name"?'),
    "an undefined column after a need": (
        TASK + "  - {id: b, needs: a, each: [{name: x}], prompt: '{{ tasks.a.answer }} {{ row.nmae }}'}\n",
        5,
        'did you mean "name"?',
    ),
    "a task that is not needed": (TASK + "  - {id: b, prompt: '{{ tasks.a.answer }}'}\n", 5, 'add "a" to'),
    "a wrong part of a task": (
        TASK + "  - {id: b, needs: a, prompt: '{{ tasks.a.anser }}'}\n",
        5,
        '"answer"?',
    ),
    "an undefined name in that": (TASK + "    expect: {that: anser == 1}\n", 5, '"answer"?'),
    "an undefined name in writes": (
        "servers:\n  s: {command: a, writes: {x: arg.n < 1}}\n" + TASK,
        3,
        '"args"?',
    ),
    "a broken template": (TASK + "    system: a {{ 1 + }}\n", 5, "bad template"),
    "an unknown filter": (TASK + "    system: a {{ 1 | nice }}\n", 5, "nice"),
    "a way out of the sandbox": (TASK + "    system: a {{ ''.__class__ }}\n", 5, "unsafe"),
    "text compared with a number": (TASK + "    each: [{n: x}]\n    when: row.n > 3\n", 6, "| float"),
    "text that is no number": (TASK + "    each: [{n: '1,200'}]\n    when: row.n | float > 3\n", 6, "1,200"),
    "text that looks false": (TASK + "    each: [{on: 'no'}]\n    when: row.on\n", 6, "compare it"),
    "a missing row file": (TASK + "    each: rows.csv\n", 5, "cannot read rows.csv"),
    "an empty list of rows": (TASK + "    each: []\n", 5, "has no rows"),
    "equal keys": (TASK + "    each:\n      - {id: 1}\n      - {id: 1}\n", 7, 'has the key "1" too'),
    "a missing variable": ("vars:\n  a: ${NOT_SET_ANYWHERE}\n" + TASK, 3, "put it in .env"),
    "a missing server file": ("servers: all.yaml\n" + TASK, 2, "cannot read all.yaml"),
    "a missing template": (TASK + "outputs: [{template: t.j2, path: o}]\n", 5, "cannot read t.j2"),
    "an output over the job": (TASK + "outputs: [{template: t, path: job.yaml}]\n", 5, "in use by this job"),
    "a missing model file": (TASK + "    model: local:x.gguf\n", 5, "there is no file"),
    "a model with no address": (TASK + "    model: gpt\n", 5, "has no base_url"),
    "a second document": (TASK + "---\nname: x\n", 6, "second document"),
    "aliases that multiply": (BOMB + TASK, 21, "make it smaller"),
    "deep nesting": ("vars: " + "[" * 60 + "]" * 60, 2, "make it smaller"),
    "endless nesting": ("vars: " + "[" * 100_000, 2, "nesting depth"),
}


@pytest.mark.parametrize(("text", "line", "fix"), MISTAKES.values(), ids=MISTAKES)
def test_an_error_is_named_with_its_line_and_fix(project, model, text, line, fix):
    project.typed_job(text)
    ran = project.command("job.yaml")
    assert (ran.code, ran.out) == (2, "")
    assert ran.err.startswith(f"job.yaml:{line}: ")
    assert fix in ran.err
    assert ran.err.count("\n") == 1
    assert not model.requests
    assert not project.home.exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "job.yaml:1: this is not a job"),
        (b"- a\n", "job.yaml:1: this is not a job"),
        ("model: local\nname: 月报\n".encode("gbk"), "job.yaml:2: this is not UTF-8"),
        ("model: local\r\n".encode("utf-16"), "job.yaml:1: this is UTF-16"),
        ("model: local\r\n".encode("utf-16-le"), "job.yaml:1: this is UTF-16"),
    ],
)
def test_a_file_that_is_no_job_is_refused(project, content, message):
    project.write("job.yaml", content)
    ran = project.command("job.yaml")
    assert ran.code == 2
    assert ran.err.startswith(message)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["missing.yaml"], "missing.yaml: cannot read this file"),
        (["--task", "aa"], 'did you mean "a"?'),
        (["--period", "2026-13"], "like 2026-12"),
        (["--var", "ctiy=Rome"], 'did you mean "city"?'),
        (["--var", "city"], "NAME=VALUE"),
        (["--report", "job.yaml"], "would overwrite"),
        (["--temporal", "http://there"], "give a host and a port"),
        (["--remote"], "No such option"),
    ],
)
def test_a_wrong_command_line_runs_nothing(project, model, options, message):
    ran = project.run(None, *options, period="month", vars={"city": "Oslo"})
    assert ran.code == 2
    assert message in ran.err
    assert not model.requests


def test_an_error_in_another_file_is_placed_in_that_file(project):
    project.write("servers.yaml", "one: {command: a}\ntwo:\n  comand: b\n")
    assert 'servers.yaml:3: unknown key "comand"' in project.run(servers="servers.yaml").err
    project.write("page.j2", "One\n{{ tasks.b.answer }}\n")
    assert "page.j2:2: " in project.run(outputs=[{"template": "page.j2", "path": "page.md"}]).err
    project.write("outer.j2", '{% include "page.j2" %}')
    assert "page.j2:2: " in project.run(outputs=[{"template": "outer.j2", "path": "page.md"}]).err
    project.write(".env", "A=1\n\nB: 2\n")
    assert ".env:3: cannot read this line" in project.run().err


def test_the_installed_command_prints_no_traceback(project):
    project.typed_job(TASK + "limts: 1\n")
    ran = project.finish(project.start("job.yaml"))
    assert (ran.code, ran.err) == (2, 'job.yaml:5: unknown key "limts"; did you mean "limits"?\n')
