import json
from dataclasses import replace

import pytest

from mcprun.errors import CaseError, RetryableModelError
from mcprun.events import Prompt, StoredFile, ToolCall, ToolResult
from support.endpoint import Http, call, completion
from support.provider import APIS, answer, error, message, response

PNG_URL, PDF_URL = "data:image/png;base64,UE5H", "data:application/pdf;base64,UERG"
PARTS = {
    "chat": [
        {"type": "image_url", "image_url": {"url": PNG_URL}},
        {"type": "file", "file": {"filename": "b.pdf", "file_data": PDF_URL}},
    ],
    "responses": [
        {"type": "input_image", "image_url": PNG_URL, "detail": "auto"},
        {"type": "input_file", "filename": "b.pdf", "file_data": PDF_URL},
    ],
    "anthropic": [
        {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "UE5H"}},
        {"type": "document", "source": {"type": "base64", "media_type": "application/pdf", "data": "UERG"}},
    ],
}
TWO_CALLS = {
    "chat": completion("tool_calls", tool_calls=[call("f") | {"id": n} for n in "12"]),
    "responses": Http(200, response(*({"type": "function_call", "call_id": n, "name": "f"} for n in "12"))),
    "anthropic": Http(200, message(*({"type": "tool_use", "id": n, "name": "f"} for n in "12"))),
}


@pytest.fixture
def files(tmp_path):
    kinds = {"a.png": "image/png", "b.pdf": "application/pdf", "c.wav": "audio/wav"}
    for name in kinds:
        (tmp_path / name).write_text(name[2:].upper())
    return tuple(StoredFile(str(tmp_path / name), kind, name, 3) for name, kind in kinds.items())


def history(request):
    return request.get("messages") or request["input"]


async def insist(model, *turns):
    """Ask as the loop does, again after a failure that may pass."""
    for _ in range(2):
        try:
            return await model.reply("", turns, last=False)
        except RetryableModelError:
            await model.wait_for_rate_limit()
    return await model.reply("", turns, last=False)


@pytest.mark.parametrize("api", APIS)
async def test_a_prompts_images_and_pdfs_are_shown_and_other_files_are_said_to_be_unseen(
    provider, files, api
):
    provider.play(answer(api))
    await provider.ask(Prompt("Look.", files=files), api=api)
    *parts, text = history(provider.requests[0])[0]["content"]
    assert (parts, text["text"]) == (PARTS[api], "Look.\n[You cannot be shown: c.wav]")


@pytest.mark.parametrize("api", APIS)
async def test_a_results_files_are_shown_where_the_format_has_room_for_them(provider, files, api):
    provider.play(TWO_CALLS[api])
    asked = await provider.ask(Prompt("Go."), api=api)
    results = (
        ToolResult(ToolCall("1", "f"), "ok", "Here.", files=files[:2]),
        ToolResult(ToolCall("2", "f"), "ok", " "),
    )
    await provider.ask(Prompt("Go."), asked, *results, api=api)
    sent = history(provider.requests[1])
    if api == "chat":
        assert [each["role"] for each in sent] == ["user", "assistant", "tool", "tool", "user"]
        parts = sent[-1]["content"]
    else:
        parts = sent[-2]["output"] if api == "responses" else sent[-1]["content"][0]["content"]
    assert parts[:2] == PARTS[api]
    assert "(no output)" in json.dumps(sent)


@pytest.mark.parametrize(
    "refusal",
    [
        Http(400, error("content must be a string")),
        Http(404, error("No endpoints found that support image input")),
        Http(500, error("image input is not supported")),
    ],
)
async def test_a_model_that_refuses_an_image_goes_on_without_it_in_that_case_alone(provider, files, refusal):
    provider.play(refusal, answer("chat"))
    result = ToolResult(ToolCall("1", "f"), "ok", "Look.", files=files[:1])

    async with provider.model() as model:
        await insist(model, result, await insist(model, result), Prompt("And?"))
        await insist(model, replace(result))
    assert [PNG_URL in json.dumps(request) for request in provider.requests] == [True, False, False, True]
    assert history(provider.requests[1])[0]["content"] == "Look.\n[You cannot be shown: a.png]"


async def test_a_model_that_refuses_only_pdfs_still_sees_the_image(provider, files):
    provider.play(lambda request: Http(400, "no") if PDF_URL in json.dumps(request) else answer("chat"))

    async with provider.model() as model:
        await insist(model, ToolResult(ToolCall("1", "f"), "ok", "Look.", files=files))
    assert PNG_URL in json.dumps(provider.requests[-1]) and len(provider.requests) == 2


async def test_a_filtered_image_fails_its_case(provider, files):
    provider.play(Http(400, error("The image is not allowed", code="content_filter")))
    with pytest.raises(CaseError):
        await provider.ask(Prompt("Look.", files=files))


async def test_a_file_that_is_gone_fails_its_case(provider, tmp_path):
    with pytest.raises(CaseError, match=r"cannot read .*gone"):
        await provider.ask(Prompt("Look.", files=(StoredFile(str(tmp_path / "gone"), "image/png", "", 1),)))


@pytest.mark.parametrize("api", APIS)
async def test_a_conversation_holds_several_prompts_and_assistant_messages(provider, api):
    provider.play(answer(api, "Four"))
    turns = Prompt("One"), Prompt("Two", role="assistant"), Prompt("Three")
    await provider.ask(*turns, await provider.ask(*turns, api=api), Prompt("Five"), api=api)
    sent = history(provider.requests[1])
    assert [each["role"] for each in sent] == ["user", "assistant", "user", "assistant", "user"]
    texts = [
        each["content"] if isinstance(each["content"], str) else each["content"][0]["text"] for each in sent
    ]
    assert texts == ["One", "Two", "Three", "Four", "Five"]


async def test_calls_that_never_ran_get_a_result_before_the_next_prompt(provider):
    provider.play(TWO_CALLS["anthropic"])
    asked = await provider.ask(Prompt("Go."), api="anthropic")
    await provider.ask(Prompt("Go."), asked, Prompt("Never mind."), api="anthropic")
    blocks = history(provider.requests[1])[-1]["content"]
    assert [block.get("tool_use_id") or block["text"] for block in blocks] == ["1", "2", "Never mind."]
