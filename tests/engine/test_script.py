"""Attachments and MCP prompts."""

import base64
import json
from pathlib import Path

import pytest

from support import sdk_server
from support.endpoint import Http, call

SDK_SERVER = {"lib": {"script": sdk_server.__file__}}


def test_files_go_before_the_prompt_and_are_sources(project, model):
    project.write("notes/a.txt", "今年的销售额是 812 万元，比去年有所增长。{{ 1 + 1 }}\r\n".encode("gbk"))
    model.script("812")
    task = {"each": ["a"], "attach": "notes/{{ row }}.txt", "expect": {"grounded": True}}
    assert project.run(task).code == 0
    assert model.prompts == [
        '<attachment name="notes/a.txt">\n今年的销售额是 812 万元，比去年有所增长。'
        "{{ 1 + 1 }}\n\n</attachment>\n\nGo."
    ]


def test_an_attachment_whose_encoding_is_in_doubt_is_refused_and_not_misread(project, model):
    project.write("a.txt", "name\nZoë\n".encode("cp1252"))
    case = project.run({"attach": "a.txt"}).case
    assert (case["status"], model.requests) == ("error", [])
    assert "save it as UTF-8" in case["reason"]


def test_an_attachment_is_redacted(project, model):
    project.write(".env", "SHOP_TOKEN=made-up-12345\n")
    project.run({"attach": ".env"})
    assert "SHOP_TOKEN=[redacted]" in model.prompts[0]


def test_a_missing_or_huge_attachment_is_refused_before_anything_runs(project, model):
    project.write("a.txt", "")
    assert "there is no file" in project.run({"each": ["a", "b"], "attach": "{{ row }}.txt"}).err
    with (project.folder / "a.txt").open("wb") as file:
        file.truncate(21 << 20)
    assert "is over 20 MB" in project.run({"attach": "a.txt"}).err
    assert not model.requests


@pytest.mark.parametrize(
    ("name", "status"), [("a.txt", "ok"), ("../outside.txt", "error"), (".env", "error")]
)
def test_a_model_can_name_only_files_in_the_jobs_folder(project, model, name, status):
    project.write(name, "")
    model.script(name)
    tasks = [
        {"id": "a", "prompt": "Which?"},
        {"id": "b", "needs": "a", "prompt": "Go.", "attach": "{{ tasks.a.answer }}"},
    ]
    assert project.run(tasks=tasks).statuses["b"] == status


@pytest.mark.usefixtures("forked_python")
def test_prompts_resources_and_images_come_from_a_real_server(project, model):
    model.script(call("cover"), "Seen.", on="Look")
    tasks = [
        {
            "id": "prompt",
            "servers": [],
            "prompt": {"from": "lib.review", "args": {"title": "{{ vars.title }}"}},
        },
        {
            "id": "resource",
            "prompt": "Go.",
            "attach": ["library://rules", {"server": "lib", "uri": "library://books/Emma"}],
        },
        {"id": "image", "prompt": "Look."},
        {"id": "again", "needs": "image", "prompt": "Again.", "attach": "{{ tasks.image.files[0].path }}"},
        {"id": "missing", "prompt": {"from": "lib.reveiw"}},
    ]
    ran = project.run(servers=SDK_SERVER, tasks=tasks, vars={"title": "Dune"}, concurrency=1)
    assert list(ran.statuses.values()) == ["ok", "ok", "ok", "ok", "error"]
    assert [(message["role"], message["content"]) for message in model.requests[0]["messages"]] == [
        ("user", "You review books."),
        ("assistant", "Gladly."),
        ("user", "Review Dune."),
    ]
    assert "Loans last 21 days." in model.prompts[1] and "All about Emma." in model.prompts[1]
    assert Path(project.events("returned", "image")[0]["files"][0]["path"]).read_bytes() == sdk_server.PICTURE
    assert base64.b64encode(sdk_server.PICTURE).decode() in json.dumps(model.requests[-1])


def test_a_case_whose_attachment_the_model_cannot_see_is_an_error(project, model):
    project.write("invoice.png", sdk_server.PICTURE)
    model.script(Http(400, "this model does not support image input"), "I cannot see it.")
    assert project.run({"attach": "invoice.png"}).case["status"] == "error"
