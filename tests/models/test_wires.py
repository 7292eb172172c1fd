import json

import pytest

from mcprun.events import Prompt
from mcprun.models.wires import WIRES
from support.endpoint import Http, completion, raw_call
from support.provider import (
    APIS,
    answer,
    answer_events,
    chunk,
    message,
    message_events,
    output_text,
    response,
    stream,
)

GO = Prompt("Go.")
SECRET = "sk-hunter2 hunter2-sk"
THINKING = {"type": "thinking", "thinking": "I should add.", "signature": "c2ln"}
HIDDEN = {"type": "redacted_thinking", "data": "b3BhcXVl"}
ADD = {"type": "tool_use", "id": "t1", "name": "add", "input": {"a": 1, "b": 2}}
FAIL = {"type": "tool_use", "id": "t2", "name": "nothing", "input": {}}


def function_call(call_id, name, arguments):
    return {"type": "function_call", "id": "fc_1", "call_id": call_id, "name": name, "arguments": arguments}


def pieces(*calls):
    return [chunk(tool_calls=[call]) for call in calls]


@pytest.mark.parametrize("streamed", [False, True])
def test_responses_replays_every_item_and_stores_nothing(project, provider, streamed):
    thought = {"type": "reasoning", "summary": [{"text": "I should add."}], "encrypted_content": "b3BhcXVl"}
    items = [thought, function_call("c1", "add", '{"a": 1, "b": 2}')]
    replies = [response(*items), response(output_text("Nearly.", phase="commentary"), output_text("3"))]
    provider.play(
        *(
            stream({"type": "response.completed", "response": r}) if streamed else Http(200, r)
            for r in replies
        )
    )
    ran = project.run(model=provider.spec(api="responses", stream=streamed), system="Be brief.")
    request = provider.requests[1]
    assert request["input"] == [
        {"type": "message", "role": "user", "content": "Go."},
        *items,
        {"type": "function_call_output", "call_id": "c1", "output": '{"sum": 3}'},
    ]
    assert (request["instructions"], request["store"], request["tools"][0]["strict"]) == (
        "Be brief.",
        False,
        False,
    )
    assert (ran.case["answer"], request.get("stream", False)) == ("3", streamed)
    assert [reply["reasoning"] for reply in project.events("replied")] == ["I should add.", "Nearly."]


@pytest.mark.parametrize("streamed", [False, True])
def test_anthropic_replays_signed_thinking_and_puts_the_results_in_one_message(project, provider, streamed):
    blank = {"type": "text", "text": ""}
    events = message_events(
        [{"type": "thinking"}, {"thinking": "I should"}, {"thinking": " add."}, {"signature": "c2ln"}],
        [HIDDEN],
        [blank],
        [ADD | {"input": {}}, {"partial_json": '{"a": 1,'}, {"partial_json": ' "b": 2}'}],
        [FAIL, {"partial_json": ""}],
        stop="tool_use",
    )
    whole = Http(200, message(THINKING, HIDDEN, blank, ADD, FAIL, stop="tool_use"))
    provider.play(stream(*events) if streamed else whole, answer("anthropic"))
    project.run(model=provider.spec(api="anthropic", stream=streamed), system="Be brief.")
    first, second = provider.requests
    _, replayed, results = second["messages"]
    assert replayed == {"role": "assistant", "content": [THINKING, HIDDEN, ADD, FAIL]}
    assert [(block["tool_use_id"], block["is_error"]) for block in results["content"]] == [
        ("t1", False),
        ("t2", True),
    ]
    assert results["content"][0]["content"] == [{"type": "text", "text": '{"sum": 3}'}]
    assert first | {"messages": second["messages"]} == second
    assert (first["system"], first["max_tokens"]) == ("Be brief.", 32_000)


def test_the_last_turn_keeps_the_tools_that_thinking_is_signed_over(project, provider):
    provider.play(Http(200, message(ADD, stop="tool_use")), answer("anthropic"))
    ran = project.run(model=provider.spec(api="anthropic"), limits={"tool_calls": 0})
    first, last = provider.requests
    assert (ran.case["status"], last["tool_choice"], last["tools"]) == (
        "capped",
        {"type": "none"},
        first["tools"],
    )


def test_a_streamed_chat_reply_is_replayed_as_a_whole_one_would_be(project, provider):
    detail = {"type": "reasoning.text", "index": 0, "format": "v1"}
    signed = {"google": {"thought_signature": "c2ln"}}
    events = [
        chunk(role="assistant", reasoning_content="I should", reasoning_details=[detail | {"text": "I"}]),
        chunk(role="assistant", reasoning_content=" add.", reasoning_details=[detail | {"text": " add"}]),
        chunk(content=None, reasoning_details=[detail | {"signature": "c2ln"}]),
        *pieces(
            raw_call("add", '{"a": 1,', index=0, id="c1"),
            {"index": 0, "id": "", "function": {"name": "", "arguments": ' "b": 2}'}},
            {"extra_content": signed},
        ),
        chunk("stop"),
    ]
    provider.play(stream(*events), answer("chat"))
    assert project.run(model=provider.spec(stream=True)).code == 0
    assert provider.requests[0]["stream_options"] == {"include_usage": True}
    assert provider.requests[1]["messages"][1] == {
        "role": "assistant",
        "content": None,
        "reasoning_content": "I should add.",
        "reasoning_details": [detail | {"text": "I add", "signature": "c2ln"}],
        "tool_calls": [raw_call("add", '{"a": 1, "b": 2}', id="c1", extra_content=signed)],
    }


@pytest.mark.parametrize(
    "calls",
    [
        [raw_call("f", '{"n": 1}', id="a"), raw_call("f", '{"n": 2}', id="b")],
        [raw_call("f", '{"n": 1}', id="", index=0), raw_call("f", '{"n": 2}', id="", index=0)],
        [
            raw_call("f", '{"n":', id="a", index=0),
            raw_call("f", '{"n":', id="a", index=1),
            {"index": 0, "function": {"arguments": " 1}"}},
            raw_call("f", " 2}", index=1),
        ],
    ],
    ids=["no index", "one index and no id", "interleaved"],
)
async def test_streamed_calls_are_told_apart(provider, calls):
    provider.play(stream(*pieces(*calls), chunk("tool_calls")))
    one, two = (await provider.ask(GO, stream=True)).asks
    assert (one.name, one.arguments, two.name, two.arguments) == ("f", '{"n": 1}', "f", '{"n": 2}')
    assert one.id and two.id not in ("", one.id)


@pytest.mark.parametrize(
    ("api", "reply", "mended"),
    [
        ("responses", Http(200, response(function_call("", "add", '{"a": 1'))), '"arguments": "{}"'),
        ("anthropic", stream(*message_events([ADD, {"partial_json": '{"a": 1'}])), '"input": {}'),
    ],
)
async def test_broken_arguments_are_kept_for_the_trace_and_out_of_the_history(provider, api, reply, mended):
    provider.play(reply)
    replied = await provider.ask(GO, api=api, stream=True)
    assert replied.asks[0].arguments == '{"a": 1'
    assert mended in json.dumps(replied.message) and replied.asks[0].id in json.dumps(replied.message)


@pytest.mark.parametrize(
    ("api", "body", "words"),
    [
        ("chat", completion("content_filter", content="Well").body, "content filter"),
        ("responses", response(function_call("c", "echo", "{}"), status="incomplete"), "cut off"),
        (
            "responses",
            response(status="incomplete", incomplete_details={"reason": "content_filter"}),
            "content filter",
        ),
        (
            "responses",
            response({"type": "message", "content": [{"type": "refusal", "refusal": "No."}]}),
            "refused: No.",
        ),
        ("anthropic", message(ADD, stop="max_tokens"), "cut off"),
        ("anthropic", message(ADD, stop="model_context_window_exceeded"), "cut off"),
        ("anthropic", message(stop="refusal", stop_details={"explanation": "No."}), "refused: No."),
        ("anthropic", message(ADD, stop="schema_enforcement_failed"), "schema"),
        ("anthropic", message({"type": "text", "text": "Searching"}, stop="pause_turn"), "paused"),
    ],
)
async def test_an_unfinished_or_refused_reply_is_marked_as_unusable(provider, api, body, words):
    provider.play(Http(200, body))
    assert words in (await provider.ask(GO, api=api)).fault


async def test_a_reply_that_used_up_its_tokens_is_cut_off_whatever_its_status_says(provider):
    provider.play(answer("responses"))
    faults = [
        (await provider.ask(GO, api="responses", params={"max_output_tokens": cap})).fault for cap in (7, 8)
    ]
    assert "cut off" in faults[0] and faults[1] is None


@pytest.mark.parametrize("api", APIS)
async def test_streamed_or_not_the_answer_is_shown_and_its_tokens_are_counted(provider, api):
    provider.play(stream(*answer_events(api, "Hel", "lo")), answer(api, "Hello"))
    shown = []
    replies = [await provider.ask(GO, api=api, on_text=shown.append) for _ in range(2)]
    assert shown == ["Hel", "lo", "Hello"]
    assert [request["stream"] for request in provider.requests] == [True, True]
    for reply in replies:
        usage = reply.usage
        assert (reply.text, usage.input_tokens, usage.cached_tokens, usage.output_tokens) == (
            "Hello",
            100,
            40,
            7,
        )


@pytest.mark.parametrize("size", [1, 7])
@pytest.mark.parametrize("api", APIS)
async def test_a_secret_split_between_chunks_is_redacted(provider, api, size):
    text = f"It is {SECRET}, not sk-hun"
    provider.play(stream(*answer_events(api, *(text[n : n + size] for n in range(0, len(text), size)))))
    shown = []
    reply = await provider.ask(GO, api=api, on_text=shown.append, secrets=[SECRET, SECRET[:10]])
    assert "".join(shown) == reply.text == "It is [redacted], not sk-hun"
    assert "hunter2" not in repr(reply)


async def test_a_secret_in_a_calls_input_is_redacted_whatever_field_holds_it(provider):
    provider.play(Http(200, message(ADD | {"input": {"type": SECRET, SECRET: 1}})))
    reply = await provider.ask(GO, api="anthropic", secrets=[SECRET])
    assert json.loads(reply.asks[0].arguments) == {"type": "[redacted]", "[redacted]": 1}
    assert "hunter2" not in repr(reply)


async def test_a_streamed_call_that_is_sent_twice_is_one_call():
    async def chunks():
        for finish in None, "tool_calls":
            whole = {"index": 0, "id": "c1", "function": {"name": "refund", "arguments": '{"amount": 5}'}}
            yield {"choices": [{"delta": {"tool_calls": [whole]}, "finish_reason": finish}]}

    reply = await WIRES["chat"].join(chunks(), show=print)
    assert len(reply["choices"][0]["message"]["tool_calls"]) == 1
