"""How a reply is read: its ending, the reasoning in its text, the quirks of gateways, and what goes back."""

import json
from dataclasses import replace

import pytest

from support.endpoint import Http, call, completion
from support.provider import (
    APIS,
    answer,
    answer_events,
    chunk,
    error,
    message,
    output_text,
    response,
    stream,
)

HALF = "The total is"
HARMONY = "<|channel|>analysis<|message|>Perhaps approved?<|end|><|start|>assistant"


@pytest.fixture
def run(project, provider):
    """Runs one case against these replies, and returns it."""

    def play(*replies, **model):
        provider.play(*replies)
        return project.run(model=provider.spec(**model), servers={}).case

    return play


def ollama(text, reason="stop"):
    return {"message": {"content": text}, "done": True, "done_reason": reason}


def whole(api, text):
    return Http(200, ollama(text)) if api == "ollama" else answer(api, text)


def in_pieces(api, text):
    if api != "ollama":
        return stream(*answer_events(api, *text))
    lines = [*({"message": {"content": letter}} for letter in text), ollama("")]
    return Http(200, "\n".join(map(json.dumps, lines)), {"Content-Type": "application/x-ndjson"})


@pytest.mark.parametrize(
    ("api", "broken"),
    [
        ("chat", completion("network_error", content=HALF)),
        ("chat", completion("MALFORMED_FUNCTION_CALL", content=HALF)),
        ("chat", completion("a_new_reason", content=HALF)),
        ("chat", completion("function_call", content=HALF)),
        ("chat", stream(chunk("network_error", content=HALF), chunk("stop"), "[DONE]")),
        ("anthropic", Http(200, message({"type": "text", "text": HALF}, stop="server_timeout"))),
        ("ollama", Http(200, ollama(HALF, "unload"))),
    ],
)
def test_a_reply_that_did_not_end_normally_is_tried_again(run, api, broken):
    assert run(broken, whole(api, "done"), api=api, stream=True)["answer"] == "done"


def test_a_reply_that_never_ends_normally_is_an_error_that_names_the_reason(run):
    case = run(completion("network_error", content=HALF))
    assert case["status"] == "error"
    assert "network_error" in case["reason"]


@pytest.mark.parametrize(
    "reason", ["eos", "eos_token", "end_turn", "stop_sequence", "STOP", "COMPLETE", "", None]
)
def test_each_spelling_of_a_normal_ending_is_accepted(run, reason):
    assert run(completion(reason, content="done"))["status"] == "ok"


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (completion("sensitive", content=HALF), "content filter"),
        (completion("guardrail_intervened", content="Sorry."), "content filter"),
        (Http(200, completion(content=HALF).body | {"output_sensitive": True}), "content filter"),
        (stream(chunk("stop", content=HALF) | {"output_sensitive": True}), "content filter"),
        (completion("model_context_window_exceeded", content=HALF), "cut off"),
        (completion(content="<think>Perhaps approved"), "middle of the model's reasoning"),
        (completion(content="<|channel|>analysis<|message|>Perhaps"), "middle of the model's reasoning"),
    ],
)
def test_a_filtered_or_unfinished_reply_is_an_error_at_once(run, provider, reply, words):
    case = run(reply, stream=True)
    assert (case["status"], len(provider.requests)) == ("error", 1)
    assert words in case["reason"]


@pytest.mark.parametrize(
    ("reason", "cap", "status"), [(None, 7, "error"), (None, 8, "ok"), ("stop", 7, "ok")]
)
def test_a_reply_with_no_finish_reason_is_cut_off_if_it_used_up_its_tokens(run, reason, cap, status):
    assert run(completion(reason, content=HALF), params={"max_tokens": cap})["status"] == status


@pytest.mark.parametrize(
    "text",
    [
        "<think>Perhaps approved?</think> rejected",
        "\n<thinking>\nPerhaps approved?\n</thinking>\n\nrejected",
        "<reasoning>Perhaps</reasoning><reasoning> approved?</reasoning>rejected",
        "<thought>Perhaps approved?</thought>rejected",
        "[THINK]Perhaps approved?[/THINK]rejected",
        "◁think▷Perhaps approved?◁/think▷rejected",
        "<|channel>thought\nPerhaps approved?<channel|>rejected",
        "Perhaps approved?\n</think>\n\nrejected",
        "Perhaps approved?</think>rejected",
        f"{HARMONY}<|channel|>final<|message|>rejected<|return|>",
        "analysisPerhaps approved?assistantfinalrejected",
    ],
)
def test_reasoning_in_the_text_is_no_part_of_the_answer(run, project, text):
    assert run(answer("chat", text))["answer"] == "rejected"
    assert project.events("replied")[0]["reasoning"] == "Perhaps approved?"


@pytest.mark.parametrize("api", [*APIS, "ollama"])
def test_checks_see_only_the_answer_on_every_wire(project, provider, api):
    provider.play(in_pieces(api, '<think>Perhaps approved?</think> {"verdict": "rejected"}'))
    task = {"output": {"type": "object"}, "expect": {"contains": "approved"}}
    case = project.run(task, model=provider.spec(api=api, stream=True), servers={}).case
    assert (case["status"], len(provider.requests)) == ("failed", 1)
    assert "approved" in case["reason"]


@pytest.mark.parametrize(
    "text",
    [
        "Models write <think>their reasoning</think> first.",
        "The reasoning ends at </think>, and the answer follows.",
        "Strip `</think>` from it.",
        "Like this:\n```\n</think>\n```",
        '{"log": "so.</think>Yes"}',
        "<verdict>no</verdict>\n<reasoning>It is late.</reasoning>",
        "<thinker>Kant</thinker>",
        "analysis of the data is done",
    ],
)
def test_an_answer_that_only_mentions_a_tag_stays_whole(run, text):
    assert run(answer("chat", text))["answer"] == text


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("<think>Perhaps.</think>\n\nNo", ["N", "o"]),
        (f"{HARMONY}<|channel|>final<|message|>No<|return|>", ["No"]),
        ("<b>", ["<b", ">"]),
        ("<th", ["<th"]),
    ],
)
async def test_a_stream_shows_only_the_answer(provider, text, pieces):
    provider.play(in_pieces("chat", text))
    shown = []
    await provider.ask(on_text=shown.append)
    assert shown == pieces


@pytest.mark.parametrize(
    ("content", "sent_back"),
    [("<think>I will look.</think>",) * 2, ("<think>I will look.",) * 2, (HARMONY, "")],
)
def test_reasoning_before_a_call_goes_back_as_the_provider_needs_it(project, model, content, sent_back):
    model.script(completion("tool_calls", content=content, tool_calls=[call("echo") | {"id": "1"}]), "done")
    assert project.run().code == 0
    assert model.requests[1]["messages"][1]["content"] == sent_back


@pytest.mark.parametrize("streamed", [False, True])
def test_thinking_parts_are_shown_as_reasoning_and_sent_back(project, provider, streamed):
    def thinking(text):
        return [{"type": "thinking", "thinking": [{"type": "text", "text": text}]}]

    calls = [call("echo") | {"id": "1"}]
    events = [
        chunk(content=thinking("I will")),
        chunk(content=thinking(" look.")),
        chunk("stop", tool_calls=calls),
    ]
    first = stream(*events) if streamed else completion(content=thinking("I will look."), tool_calls=calls)
    provider.play(first, answer("chat"))
    project.run(model=provider.spec(stream=streamed))
    assert project.events("replied")[0]["reasoning"] == "I will look."
    assert provider.requests[1]["messages"][1]["content"] == thinking("I will look.")


def test_a_stream_that_reaches_done_needs_no_finish_reason(run, provider):
    case = run(stream(chunk(content="done"), "[DONE]"), stream=True)
    assert (case["answer"], len(provider.requests)) == ("done", 1)


@pytest.mark.parametrize("api", [*APIS, "ollama"])
def test_a_stream_that_was_not_asked_for_is_read(run, provider, api):
    assert (run(in_pieces(api, "done"), api=api)["answer"], len(provider.requests)) == ("done", 1)


def test_a_stream_that_is_labelled_as_json_is_read(run):
    assert run(replace(in_pieces("chat", "done"), headers={}), stream=True)["answer"] == "done"


def test_items_that_a_streams_last_event_leaves_out_are_kept(run):
    item = {"type": "response.output_item.done", "item": output_text("done")}
    reply = stream(item, {"type": "response.completed", "response": response()})
    assert run(reply, api="responses", stream=True)["answer"] == "done"


@pytest.mark.parametrize("place", ["x_groq", "choice"])
def test_usage_is_found_where_groq_and_kimi_stream_it(run, project, place):
    last, usage = chunk("stop", content="done"), {"usage": completion().body["usage"]}
    (last["choices"][0] if place == "choice" else last.setdefault(place, {})).update(usage)
    run(stream(last), stream=True)
    assert project.events("replied")[0]["usage"]["input_tokens"] == 100


def test_the_tokens_of_a_compaction_are_counted(run, project):
    last = {"input_tokens": 100, "output_tokens": 7}
    usage = last | {"iterations": [{"type": "compaction", "input_tokens": 5000, "output_tokens": 80}, last]}
    run(Http(200, message({"type": "text", "text": "done"}, usage=usage)), api="anthropic")
    assert project.events("replied")[0]["usage"]["input_tokens"] == 5100


def test_background_requests_are_refused_before_any_is_sent(project, provider):
    provider.play(Http(200, response(status="queued")))
    ran = project.run(model=provider.spec(api="responses", params={"background": True}))
    assert (ran.code, provider.requests) == (2, [])
    assert "remove it from params" in ran.err


def test_a_background_request_that_is_streamed_is_collected(run):
    case = run(in_pieces("responses", "done"), api="responses", stream=True, params={"background": True})
    assert case["answer"] == "done"


def test_a_request_that_the_provider_queues_is_not_sent_again(run, provider):
    case = run(Http(200, response(status="queued")), api="responses")
    assert (case["status"], len(provider.requests)) == ("error", 1)


LIMIT = error("Slow down.", type="too_many_requests", code="rate_limit_exceeded")
WAIT = {"Retry-After-Ms": "50"}


@pytest.mark.parametrize(
    ("event", "headers"),
    [
        ({"type": "error", **LIMIT}, WAIT),
        ({"type": "response.failed", "response": response(status="failed", **LIMIT)}, WAIT),
        ({"type": "error", "error": LIMIT["error"] | {"headers": WAIT}}, {}),
    ],
)
def test_a_rate_limit_within_a_stream_keeps_its_wait(run, project, event, headers):
    limited = stream(event)
    limited.headers |= headers
    run(limited, answer("responses"), api="responses", stream=True)
    assert 0 < project.events("retried")[0]["wait"] < 0.1


def test_only_what_a_request_takes_is_sent_back(project, model):
    signed = {"extra_content": {"google": {"thought_signature": "c2ln"}}}
    needed = {"content": None, "reasoning_content": "", "reasoning_details": [{"type": "t", "id": None}]}
    unused = {"refusal": None, "annotations": [], "audio": {"id": ""}, "reasoning": None, "channel": "final"}
    asked = {"id": "1", "index": 0, "function": {"name": "echo", "arguments": "{}", "description": None}}
    model.script(
        completion("tool_calls", tool_calls=[asked | signed], **needed, **unused),
        completion(content="no JSON", tool_calls=[]),
        "{}",
    )
    assert project.run({"output": {"type": "object"}}).code == 0
    assert [each for each in model.requests[2]["messages"] if each["role"] == "assistant"] == [
        {"role": "assistant", **needed, "tool_calls": [call("echo") | {"id": "1"} | signed]},
        {"role": "assistant", "content": "no JSON"},
    ]


def test_items_go_back_without_nulls_or_the_status_of_reasoning(project, provider):
    thought = {"type": "reasoning", "summary": [], "encrypted_content": "b3BhcXVl"}
    asked = {"type": "function_call", "call_id": "c1", "name": "echo", "arguments": "{}"}
    reply = response(thought | {"status": "completed", "content": None}, asked | {"status": None})
    provider.play(Http(200, reply), answer("responses"))
    project.run(model=provider.spec(api="responses"))
    assert provider.requests[1]["input"][1:3] == [thought, asked]


def test_blocks_go_back_without_nulls(project, provider):
    text, use = (
        {"type": "text", "text": "Looking."},
        {"type": "tool_use", "id": "1", "name": "echo", "input": {}},
    )
    provider.play(Http(200, message(text | {"citations": None}, use | {"caller": None})), answer("anthropic"))
    project.run(model=provider.spec(api="anthropic"))
    assert provider.requests[1]["messages"][1]["content"] == [text, use]
