"""What a server offers besides text from tools: files, resources, prompts and forms; and `describe`."""

import asyncio
from base64 import b64encode
from pathlib import Path

import pytest

from mcprun.errors import CaseError
from mcprun.events import Blob
from mcprun.job.load import load_job
from mcprun.tools.connection import ServerConnection
from mcprun.tools.content import get_prompt, list_prompts, list_resources, read_resource
from mcprun.tools.results import ServerResult
from support.endpoint import call, results_in
from support.project import server

KEY = "made-up-key-5d20e7aa"
PICTURE = b"\x89PNG\xff\x00"


def encoded(data):
    return b64encode(data).decode()


async def ask(project, spec, question):
    job = load_job(project.job(servers={"t": spec}))

    connection = ServerConnection(job.servers["t"], job.redactor, project.home, needs_tools=False)
    try:
        await connection.ready()
        return await question(connection)
    finally:
        await connection.close()


def replying(replies):
    results = {method: {"result": result} for method, result in replies.items()}
    return server(faults={"tools": [], "replies": results}, env={"API_KEY": KEY})


def test_files_in_a_result_are_kept_without_secrets_and_each_has_a_line(project, model):
    content = [
        {"type": "text", "text": "Two files:"},
        {"type": "image", "data": encoded(PICTURE), "mimeType": "image/png"},
        {"type": "resource", "resource": {"uri": "file:///a.bin", "blob": encoded(b"\xff" + KEY.encode())}},
        {"type": "audio", "data": "not base64!", "mimeType": "audio/wav"},
    ]
    model.script(call("raw", reply={"result": {"content": content}}), "done")
    assert project.run(servers={"t": server(env={"API_KEY": KEY})}).code == 0
    [returned] = project.events("returned")
    assert [Path(file["path"]).read_bytes() for file in returned["files"]] == [PICTURE, b"\xff[redacted]"]
    assert returned["text"].splitlines() == [
        "Two files:",
        "[file: image/png, 6 bytes]",
        "[file: file:///a.bin, application/octet-stream, 11 bytes]",
        "[a file that is not valid base64]",
    ]


async def test_resources_and_prompts_are_listed_through_every_page_and_redacted(project):
    spec = replying(
        {
            "resources/list": {"resources": [{"uri": "a://1", "name": "one"}], "nextCursor": "2"},
            "resources/list 2": {"resources": [{"uri": "a://2", "name": "two", "description": KEY}]},
            "resources/templates/list": {"resourceTemplates": [{"uriTemplate": "a://{n}", "name": "any"}]},
            "prompts/list": {"prompts": [], "nextCursor": "2"},
            "prompts/list 2": {
                "prompts": [{"name": "greet", "description": KEY, "arguments": [{"name": "who"}]}]
            },
        }
    )
    assert await ask(project, spec, lambda t: asyncio.gather(list_resources(t), list_prompts(t))) == [
        [
            {"uri": "a://1", "name": "one", "description": ""},
            {"uri": "a://2", "name": "two", "description": "[redacted]"},
            {"uri": "a://{n}", "name": "any", "description": ""},
        ],
        [{"name": "greet", "description": "[redacted]", "arguments": ["who"]}],
    ]


@pytest.mark.parametrize("spec", [server(), replying({})], ids=["undeclared", "declared and not served"])
async def test_a_server_without_resources_or_prompts_has_none(project, spec):
    assert await ask(project, spec, lambda t: asyncio.gather(list_resources(t), list_prompts(t))) == [[], []]


async def test_a_resource_and_a_prompt_come_as_redacted_results(project):
    picture = {"uri": "a://1", "blob": encoded(PICTURE), "mimeType": "image/png"}
    spec = replying(
        {
            "resources/read": {"contents": [{"uri": "a://1", "text": KEY}, picture]},
            "prompts/get": {"messages": [{"role": "assistant", "content": {"type": "text", "text": KEY}}]},
        }
    )
    assert await ask(
        project,
        spec,
        lambda t: asyncio.gather(read_resource(t, "a://1", 30), get_prompt(t, "p", {"n": 1}, 30)),
    ) == [
        ServerResult(
            "[redacted]\n[file: a://1, image/png, 6 bytes]", blobs=(Blob(PICTURE, "image/png", "a://1"),)
        ),
        [("assistant", ServerResult("[redacted]"))],
    ]


@pytest.mark.parametrize(
    ("replies", "question", "reason"),
    [
        ({}, lambda t: read_resource(t, "a://9", 30), 'the resource a://9 from server "t": Error -32601'),
        ({"prompts/get": {"messages": 5}}, lambda t: get_prompt(t, "p", {}, 30), "could not be read"),
        (
            {f"prompts/list{cursor}": {"prompts": [], "nextCursor": "2"} for cursor in ("", " 2")},
            list_prompts,
            "past 1000 pages",
        ),
    ],
)
async def test_a_failure_to_get_one_says_what_and_why(project, replies, question, reason):
    with pytest.raises(CaseError, match=reason):
        await ask(project, replying(replies), question)


def test_describe_replaces_what_the_model_is_told(project, model):
    describe = {"echo": "Says it back.", "add": {"params": {"a": "The first term."}}}
    project.run(servers={"t": server(describe=describe)})
    echo, add = (tool["function"] for tool in model.requests[0]["tools"][:2])
    assert (echo["description"], add["description"]) == ("Says it back.", "The add tool.")
    assert add["parameters"]["properties"] == {
        "a": {"type": "number", "description": "The first term."},
        "b": {"type": "number"},
    }


async def test_a_name_in_describe_that_the_server_lacks_is_pointed_out(project):
    spec = server(describe={"ecko": "x", "find": {"params": {"cod": "x"}}})
    notes = await ask(project, spec, lambda t: asyncio.sleep(0, t.notes))
    assert [notice.partition("; ")[2] for notice in notes] == [
        'did you mean "echo"?',
        'did you mean "code"?',
    ]


@pytest.mark.parametrize(
    ("keys", "told"),
    [({}, ["Error", "Error"]), ({"elicitation": "defaults"}, ["accept {'size': 3}", "decline"])],
)
def test_a_form_is_filled_in_only_with_defaults_and_only_on_request(project, model, serve, keys, told):
    model.script(call("form", has_default=True), call("form", has_default=False), "done")
    project.run(servers={"t": {"url": serve().url, "mode": "legacy", **keys}})
    assert [
        text[: len(start)] for text, start in zip(results_in(model.requests[-1]), told, strict=True)
    ] == told
