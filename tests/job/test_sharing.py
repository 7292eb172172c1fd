"""`extends`, `{file: PATH}` prompts and includes."""

import json
import sys

import jsonschema
import pytest
import yaml

from mcprun.job.load import load_job
from mcprun.job.plan import Overrides
from mcprun.job.source import read_notify_settings
from mcprun.job.targets import load_target
from support.endpoint import Http, call
from support.project import server

BASE = "../shared/base.yaml"


def write(project, name, **keys):
    return project.write(name, yaml.safe_dump(keys, allow_unicode=True, sort_keys=False))


def extending(project, base=None, /, **keys):
    """A job in one folder over a base in another. The base has a model and the task "a"."""
    usual = {"model": project.model, "tasks": [{"id": "a", "prompt": "Go."}]}
    write(project, "shared/base.yaml", **usual | (base or {}))
    return write(project, "jobs/job.yaml", extends=BASE, **keys)


def refusal(project, job):
    result = project.command(job)
    assert result.code == 2, result.out
    return result.err


def test_mappings_are_merged_tasks_are_matched_or_added_and_null_removes(project, model):
    base = {"id": "base", "vars": {"x": 1, "y": 2}, "system": "Old.", "limits": {"tool_calls": 3}}
    tasks = [{"id": "b", "prompt": "{{ vars.x }} {{ vars.y }}"}, {"id": "a", "limits": {"time": 9}}]
    path = extending(project, base, vars={"y": 5}, system=None, tasks=tasks)
    assert project.command(path, "--json").statuses == {"a": "ok", "b": "ok"}
    assert sorted(model.prompts) == ["1 5", "Go."]
    job = load_job(path)
    first = job.tasks["a"]
    assert (job.id, first.system.source, first.limits.tool_calls, first.limits.time) == (None, "", 3, 9)


def test_a_base_that_two_others_share_does_not_undo_the_first_one(project):
    project.job(file="root.yaml", vars={"x": "root", "y": "root", "z": "root"}, secrets="A")
    write(project, "one.yaml", extends="root.yaml", vars={"x": "one", "y": "one"})
    write(project, "two.yaml", extends="root.yaml", vars={"y": "two"})
    job = load_job(write(project, "job.yaml", extends=["one.yaml", "two.yaml"], secrets=["B"]))
    assert job.scope["vars"] == {"x": "one", "y": "two", "z": "root"}
    assert json.loads(job.stored)["secrets"] == ["A", "B"]


def test_an_inherited_key_does_not_go_to_another_host(project):
    base = {"model": {"name": "m", "base_url": "https://own.example/v1", "api_key": "own-secret"}}
    job = load_job(extending(project, base, model={"base_url": "https://else.example/v1"}))
    assert job.tasks["a"].model.api_key is None


def test_moving_keys_to_a_base_in_the_same_folder_changes_nothing(project):
    before = load_job(project.job()).frozen.fingerprint
    project.job(file="base.yaml")
    assert load_job(write(project, "job.yaml", extends="base.yaml")).frozen.fingerprint == before


@pytest.mark.parametrize(
    ("base", "expected"),
    [
        (
            "extends: ../jobs/job.yaml",
            'base.yaml:1: "extends" forms a cycle: job.yaml → base.yaml → job.yaml',
        ),
        ("\nextends: gone.yaml", "base.yaml:2: cannot read"),
        ("extends: {a: b}", 'base.yaml:1: "extends" is a file or a list'),
        ("- a", "base.yaml cannot be extended"),
        ("model: local\ntasks: [{id: a, prompt: x}]\nlimts: {}", 'base.yaml:3: unknown key "limts"'),
        ("model: local\ntasks:\n- id: a\n  prompt: |\n    x\n    {{ vars.no }}", 'base.yaml:6: "vars.no"'),
    ],
)
def test_a_mistake_in_a_base_is_reported_there(project, base, expected):
    job = extending(project)
    project.write("shared/base.yaml", base)
    assert expected in refusal(project, job)


def test_a_mistake_in_what_overrides_a_block_is_reported_in_the_job(project):
    job = extending(project, tasks=[{"id": "a", "prompt": "{{ vars.no }}"}])
    project.write("shared/base.yaml", "model: local\ntasks:\n- id: a\n  prompt: |\n    Go.")
    assert 'job.yaml:4: "vars.no"' in refusal(project, job)


def test_an_inherited_task_cannot_be_given_twice(project):
    job = extending(project, tasks=[{"id": "a"}, {"id": "a", "prompt": "Again."}])
    assert "two tasks have the id" in refusal(project, job)


def test_a_bases_rows_attachments_prompts_and_outputs_are_beside_it(project, model):
    files = {"rows.csv": "id\nr1", "note.txt": "NOTE", "r1.txt": "OWN", "ask.md": '{% include "end.md" %}'}
    for name, text in (files | {"end.md": "Do {{ row.id }}.", "page.j2": "PAGE", "tone.md": "Calm."}).items():
        project.write(f"shared/{name}", text)
    attach = ["note.txt", {"file": "{{ row.id }}.txt"}]
    base = {
        "system": '{% include "tone.md" %}',
        "vars": {"far": str(project.folder / "far")},
        "tasks": [{"id": "a", "each": "rows.csv", "attach": attach, "prompt": {"file": "ask.md"}}],
        "outputs": [{"template": "page.j2", "path": to} for to in ("out.txt", "{{ vars.far }}/out.txt")],
    }
    result = project.command(extending(project, base, tasks=[{"id": "a", "allow_empty": True}]))
    assert result.code == 0, result.err
    assert [word for word in ("NOTE", "OWN", "Do r1.") if word not in model.prompts[0]] == []
    assert model.requests[0]["messages"][0]["content"] == "Calm."
    assert (project.read("shared/out.txt"), project.read("far/out.txt")) == ("PAGE", "PAGE")


def test_a_bases_servers_models_and_notices_take_their_paths_from_it(project):
    shared = project.folder.resolve() / "shared"
    for name in "shared/s.py", "shared/m.gguf", "shared/work/x", "jobs/own.py", "far.py":
        project.write(name, "")
    project.write("jobs/.env", f"FAR={project.folder / 'far.py'}\nMODEL=local:m.gguf")
    write(project, "shared/servers.yaml", filed={"script": "s.py"})
    inline = {
        "far": {"script": "${FAR}"},
        "moved": {"script": "s.py"},
        "kept": {"script": "s.py", "cwd": "work"},
    }
    base = {
        "servers": ["servers.yaml", inline],
        "model": project.model | {"api_key": {"command": [sys.executable]}, "fallback": "${MODEL}"},
        "notify": {"to": f"json://127.0.0.1:{project.endpoint.server_port}", "attach": ["report", "a.txt"]},
    }
    own = {name: {"script": "own.py"} for name in ("moved", "kept")}
    job = load_job(extending(project, base, servers=own))
    folders = {name: one.cwd.name for name, one in job.servers.items()}
    assert folders == {"filed": "shared", "far": "shared", "moved": "jobs", "kept": "work"}
    model, attach = job.tasks["a"].model, job.notify[0].attach
    assert (model.api_key.cwd, model.fallback.gguf) == (str(shared), shared / "m.gguf")
    assert (attach.report, (attach.folder / attach.paths[0].source).resolve()) == (True, shared / "a.txt")


def test_a_bases_variant_takes_its_files_from_the_base(project):
    project.write("shared/new.md", "New.")
    project.write("shared/s.py", "")
    variant = {"tasks": [{"id": "a", "prompt": {"file": "new.md"}}], "servers": {"s": {"script": "s.py"}}}
    job = load_job(extending(project, {"variants": {"v": variant}}), Overrides(variant="v"))
    assert (job.tasks["a"].prompts[0].text({}), job.servers["s"].cwd.name) == ("New.", "shared")


def test_a_job_that_does_not_load_has_the_notices_and_secrets_of_its_readable_bases(project):
    project.write(".env", "PIN=k7Qz-91xx-Lm20")
    url = f"json://127.0.0.1:{project.endpoint.server_port}"
    write(project, "base.yaml", notify=url, secrets="PIN", servers="gone.json")
    _, notices, redactor, _ = read_notify_settings(
        write(project, "job.yaml", extends=["gone.yaml", "base.yaml"])
    )
    assert (notices[0].receivers[0].url, redactor.text("k7Qz-91xx-Lm20")) == (url, "[redacted]")


def test_a_target_has_its_inherited_servers_and_no_system_prompt_about_a_row(project):
    project.write("shared/system.md", '{% include "row.md" %}')
    project.write("shared/row.md", "{{ row.name }}")
    path = extending(project, {"servers": {"t": server()}, "system": {"file": "system.md"}})
    job = load_target(str(path))
    assert (list(job.servers), job.tasks["chat"].system.source) == (["t"], "")
    assert project.command("init", "--output", "jobs/new.yaml", path).code == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_prompts_file_may_have_any_encoding_and_line_ending(project, encoding, newline):
    text = "请用中文回答下面的问题，并且保持简短。\n这个月哪个地区的销售额最高？"
    project.write("ask.md", f"{text}\n".replace("\n", newline).encode(encoding))
    job = load_job(project.job({"prompt": [{"file": "ask.md"}, '{% include "ask.md" %}']}))
    assert [prompt.text({}) for prompt in job.tasks["a"].prompts] == [text, text]


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        ("\n{{ vars.no }}", 'part.md:2: "vars.no" is undefined'),
        ("\n\n{{ row.no }}", "part.md:3: row 1"),
        ("\n{{ 1 / row.n }}", "part.md:2: row 1"),
        ("\n{% if %}", "part.md:2: bad template"),
        ('\n{% include "gone.md" %}', 'part.md:2: there is no template "gone.md"'),
        ('\n{% include "../job.yaml" %}', 'part.md:2: "../job.yaml" is outside'),
        ("\n{% include row.n %}", "part.md:2: a prompt includes files by fixed names"),
        ('{% include "part.md" %}', "part.md:1: row 1"),
    ],
)
@pytest.mark.parametrize("file", ["part.md", "ask.md"])
def test_a_mistake_in_a_prompts_file_or_include_is_reported_there(project, file, part, expected):
    project.write("p/ask.md", 'One.\nTwo.\nThree.\n{% include "part.md" %}')
    project.write("p/part.md", part)
    assert expected in refusal(project, project.job({"prompt": {"file": f"p/{file}"}, "each": [{"n": 0}]}))


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ({"file": "gone.md"}, "cannot read"),
        ({"file": "empty.md"}, "empty.md is empty"),
        ({"file": "{{ vars.x }}.md"}, "has a fixed name"),
        ({"file": "empty.md", "text": "x"}, "no other key"),
        ("empty.md", "write prompt: {file: empty.md}"),
    ],
)
def test_a_prompt_that_names_its_file_wrongly_is_refused(project, prompt, expected):
    project.write("empty.md", "\n")
    assert expected in refusal(project, project.job({"prompt": prompt}))


def test_an_include_may_be_optional_or_the_first_of_a_list_and_sees_loop_variables(project, model):
    project.write("b.md", "<{{ n }}>")
    prompt = (
        '{% include "a.md" ignore missing %}{% for n in [1, 2] %}{% include ["a.md", "b.md"] %}{% endfor %}'
    )
    assert project.run({"prompt": prompt}, servers={}).code == 0
    assert model.prompts == ["<1><2>"]


@pytest.fixture
def composed(project):
    """A job with a base, a prompt's file, and an include in that."""
    project.write("shared/ask.md", 'Ask {% include "part.md" %}')
    project.write("shared/part.md", "old")
    return extending(project, {"system": "old", "tasks": [{"id": "a", "prompt": {"file": "ask.md"}}]})


def edit(project, file):
    project.write(
        f"shared/{file}", project.read(f"shared/{file}").replace("old", "new").replace("Ask", "Say")
    )


FILES = ["base.yaml", "ask.md", "part.md"]


@pytest.mark.parametrize("file", FILES)
def test_the_fingerprint_sees_a_change(project, composed, file):
    before = load_job(composed)
    edit(project, file)
    assert load_job(composed).frozen.fingerprint != before.frozen.fingerprint


@pytest.mark.parametrize("file", FILES)
def test_a_case_is_reused_only_until_a_file_changes(project, model, composed, file):
    project.command(composed)
    project.command(composed, "--reuse", "last")
    assert len(model.requests) == 1
    edit(project, file)
    project.command(composed, "--reuse", "last")
    assert len(model.requests) == 2


@pytest.mark.parametrize("file", FILES)
def test_an_output_may_not_overwrite_any_of_the_files(project, composed, file):
    project.write("jobs/page.j2", "x")
    write(
        project, "jobs/job.yaml", extends=BASE, outputs=[{"template": "page.j2", "path": f"../shared/{file}"}]
    )
    assert "is in use by this job" in refusal(project, composed)


def test_a_resumed_run_keeps_its_texts_though_the_files_have_changed_or_gone(project, model, composed):
    model.script(Http(401, {"error": {"message": "bad key"}}))
    assert project.command(composed).code != 0
    edit(project, "base.yaml")
    for name in "ask.md", "part.md":
        (project.folder / "shared" / name).unlink()
    model.script("done")
    resumed = project.command("resume", "last", "--errors")
    assert resumed.code == 0, resumed.err
    assert [message["content"] for message in model.requests[-1]["messages"]] == ["old", "Ask old"]


def test_resume_reads_a_bases_rules_on_writes_again(project, model):
    model.script(call("save"), "done")
    job = extending(project, {"servers": {"t": server()}})
    assert project.command(job, "--json").statuses == {"a": "waiting"}
    extending(project, {"servers": {"t": server(writes="allow")}})
    assert project.command("resume", "last", "--json").statuses == {"a": "ok"}


def test_a_secret_in_an_include_is_not_stored(project):
    project.write(".env", "MODEL_KEY=k7Qz-91xx-Lm20-aa7")
    project.write("part.md", "Use k7Qz-91xx-Lm20-aa7.")
    keyed = project.model | {"api_key": "${MODEL_KEY}"}
    job = load_job(project.job({"prompt": '{% include "part.md" %}'}, model=keyed))
    assert json.loads(job.stored)["includes"] == {"tasks.a.prompt": {"part.md": "Use [redacted]."}}


def test_cron_is_told_of_a_variable_that_names_a_bases_file_of_servers(project, monkeypatch):
    monkeypatch.setenv("SERVERS", "servers.yaml")
    write(project, "shared/servers.yaml", t=server())
    assert load_job(extending(project, {"servers": "${SERVERS}"})).variables == {"SERVERS": "servers.yaml"}


def test_the_schema_takes_the_new_forms(project):
    valid = jsonschema.Draft202012Validator(project.command("schema").json)
    task = {"id": "a", "prompt": ["x", {"file": "a.md"}], "system": {"file": "b.md"}}
    valid.validate({"extends": "a.yaml", "system": {"file": "s.md"}, "tasks": [task]})
    valid.validate({"extends": ["a.yaml"], "model": {"stream": True}, "servers": {"t": None}, "notify": None})
    assert not valid.is_valid({"extends": {"a": "b"}})
    assert not valid.is_valid({"system": {"fiel": "s.md"}})


@pytest.mark.parametrize("base", [{"vars": {"x": "${SHARED_X}"}}, {"model": "deepseek:deepseek-flash"}])
def test_an_unset_variable_points_to_a_bases_dotenv_that_the_job_does_not_read(project, monkeypatch, base):
    monkeypatch.delenv("DEEPSEEK_API_KEY", raising=False)
    job = extending(project, base)
    assert "does not read" not in refusal(project, job)
    project.write("shared/.env", "SHARED_X=1\nDEEPSEEK_API_KEY=k7Qz-91xx-Lm20")
    assert "shared/.env, so if it is set there, link or copy that file into" in refusal(project, job)
    (project.folder / "jobs/.env").symlink_to("../shared/.env")
    assert list(load_job(job).tasks) == ["a"]
