"""Each wire format against llama.cpp's server, an implementation that is not ours."""

from contextlib import aclosing

import pytest

from mcprun.errors import FilesRefusedError
from mcprun.events import Prompt, StoredFile, ToolCall, ToolResult
from mcprun.job.spec.model import ModelSpec
from mcprun.models.client import ModelRegistry
from mcprun.secrets import Redactor
from support.project import server
from support.provider import APIS

pytestmark = [pytest.mark.usefixtures("gguf"), pytest.mark.parametrize("api", APIS)]


@pytest.mark.parametrize("stream", [False, True])
def test_a_job_calls_a_tool_and_answers_from_its_result(project, api, stream):
    task = {
        "prompt": "Use the add tool to add 4817 and 3926.",
        "expect": {"calls": [{"tool": "add", "args": {"a": 4817, "b": 3926}}], "matches": "8,?743"},
    }
    model = {"name": "local", "api": api, "stream": stream}
    ran = project.run(task, model=model, servers={"t": server(tools=["add"])})
    assert (ran.code, project.called, project.events("retried")) == (0, ["add"], []), ran.case
    usage = ran.json["usage"]
    assert usage["input_tokens"] > usage["cached_tokens"] > 0 and usage["output_tokens"] > 0
    assert usage["cost"] == 0


def test_a_reply_that_is_cut_off_is_no_answer(project, api):
    params = {"max_output_tokens" if api == "responses" else "max_tokens": 2}
    model = {"name": "local", "api": api, "params": params}
    case = project.run({"prompt": "Count to twenty."}, model=model, servers={}).case
    assert (case["status"], "cut off" in case["reason"]) == ("error", True)


async def test_a_streamed_conversation_goes_on_without_the_image_that_the_model_refuses(tmp_path, api):
    image = tmp_path / "a.png"
    image.write_bytes(b"PNG")
    turns = [
        Prompt("Hello."),
        ToolResult(
            ToolCall("1", "camera"),
            "ok",
            "A picture.",
            files=(StoredFile(str(image), "image/png", "a.png", 3),),
        ),
        Prompt("Hello. Ask me anything.", role="assistant"),
        Prompt("What is the capital of France? Answer in one word."),
    ]
    shown = []

    async with aclosing(ModelRegistry(show_progress=False)) as sources:
        model = (await sources.start(ModelSpec(name="local", api=api), Redactor()))({})
        with pytest.raises(FilesRefusedError):
            await model.reply("", turns, last=False, on_text=shown.append)
        first = await model.reply("", turns, last=False, on_text=shown.append)
        again = Prompt("What is the capital of Italy? Answer in one word.")
        second = await model.reply("", [*turns, first, again], last=False)

    assert "Paris" in first.text == "".join(shown)
    assert "Rome" in second.text


def test_a_reply_without_end_is_cut_off_at_the_default_cap(project, api, monkeypatch):
    monkeypatch.setattr("mcprun.models.client.MAX_OUTPUT_TOKENS", 5)
    task = {"prompt": "Count to twenty."}
    ran = project.run(task, model={"name": "local", "api": api}, servers={})
    assert (ran.case["status"], "cut off" in ran.case["reason"]) == ("error", True)
    params = {"max_output_tokens" if api == "responses" else "max_tokens": 500}
    assert project.run(task, model={"name": "local", "api": api, "params": params}, servers={}).code == 0
