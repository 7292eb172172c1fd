import pytest

from mcprun.errors import JobError
from mcprun.job.load import load_job
from mcprun.job.plan import Overrides

OWN = {"name": "m", "base_url": "https://own.example/v1", "api_key": "own-secret", "params": {"seed": 1}}


def merged(project, variant, **keys):
    return load_job(project.job(variants={"v": variant}, **keys), Overrides(variant="v"))


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("other", ("other", "https://own.example/v1", "own-secret", {"seed": 1})),
        ({"params": {"seed": None, "top_p": 1}}, ("m", "https://own.example/v1", "own-secret", {"top_p": 1})),
        ({"base_url": "https://else.example/v1"}, ("m", "https://else.example/v1", None, {"seed": 1})),
        ("local", ("local", None, None, {})),
    ],
)
def test_a_model_is_merged_and_its_key_stays_with_its_host(project, change, expected):
    model = merged(project, {"model": change}, model=OWN).tasks["a"].model
    assert (model.name, model.url, model.api_key, model.params) == expected


def test_a_server_from_a_file_is_merged_and_may_be_reached_another_way(project):
    project.write(
        "servers.yaml",
        "t: {command: old, args: [x], read_only: a}\nweb: {url: 'https://a.example', headers: {K: v}}",
    )
    job = merged(
        project,
        {"servers": {"t": {"module": "new"}, "web": {"url": "https://b.example"}}},
        servers="servers.yaml",
    )
    tool, web = (server.spec for server in job.servers.values())
    assert (tool.command, tool.module, tool.args, web.headers) == (None, "new", [], {})
    assert tool.read_only == {"a": "true"}


def test_tasks_are_matched_by_id(project):
    tasks = [{"id": "a", "prompt": "A."}, {"id": "b", "prompt": "B.", "limits": {"tool_calls": 3}}]
    job = merged(project, {"tasks": [{"id": "b", "prompt": "New."}]}, tasks=tasks)
    assert [(task.spec.prompt[0].text, task.limits.tool_calls) for task in job.tasks.values()] == [
        ("A.", 25),
        ("New.", 3),
    ]
    with pytest.raises(JobError, match='"id" of the task to change'):
        merged(project, {"tasks": [{"id": "c"}]})


@pytest.mark.parametrize("command", ["test", "check"])
def test_an_error_within_a_variant_has_its_own_line(project, command):
    text = "servers:\n  t: {command: x}\ntasks: [{id: a, prompt: Go.}]\n"
    text += "variants:\n  v:\n    servers:\n      t:\n        descibe: {}\n"
    ran = project.command(command, project.typed_job(text))
    assert (ran.code, 'job.yaml:9: unknown key "descibe"' in ran.err) == (2, True)
