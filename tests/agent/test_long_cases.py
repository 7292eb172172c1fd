"""A case that outgrows its model's context goes on, with stubs in place of its oldest results."""

import base64
import json
from itertools import pairwise

import pytest

from mcprun.errors import ContextOverflowError
from mcprun.models.provider_errors import classify_error
from support.endpoint import Http, call, completion, results_in
from support.long_case import FACT, OVERFLOWS, SmallContext, write_files, write_result
from support.project import server
from support.provider import error

OVERFLOW = Http(400, OVERFLOWS["chat"])


@pytest.fixture
def small(project):
    with SmallContext().serving() as endpoint:
        project.model = endpoint.spec()
        yield endpoint


def stubs_in(request):
    return [text.startswith("[Hidden") for text in results_in(request)]


@pytest.mark.parametrize("api", OVERFLOWS)
def test_a_case_reads_60_files_in_32000_tokens_and_answers_from_the_first(project, small, api):
    small.api, small.calls = api, [call("raw", **args) for args in write_files(project)]
    ran = project.run({"tools": ["raw"]}, model=small.spec(api=api), limits={"tool_calls": 60})
    assert (ran.case["status"], ran.case["answer"], ran.case["tool_calls"]) == ("ok", FACT, 60)
    assert len(project.events("read")) == 1
    assert small.refused <= 20
    assert all(len(result["text"]) > 19_000 for result in project.events("returned"))


def test_limits_context_stubs_before_any_refusal_and_in_large_steps(project, small):
    small.calls = [call("raw", **args) for args in write_files(project, 40, 4_000)]
    ran = project.run({"tools": ["raw"]}, limits={"tool_calls": 40, "context": 20_000})
    assert (ran.case["answer"], small.refused) == (FACT, 0)
    histories = [request["messages"] for request in small.accepted]
    changes = sum(later[: len(earlier)] != earlier for earlier, later in pairwise(histories))
    assert 1 <= changes <= 3
    assert stubs_in(small.accepted[-1]) == sorted(stubs_in(small.accepted[-1]), reverse=True)


def test_limits_context_goes_by_the_providers_count(project, model):
    asks = completion(tool_calls=[{"id": "c", **call("big", size=1000)}])
    asks.body["usage"]["prompt_tokens"] = 9_900
    model.script(call("big", size=1000), asks, "Done.")
    assert project.run(limits={"context": 10_000}).code == 0
    assert stubs_in(model.requests[-1]) == [True, False]


def test_a_prompt_past_limits_context_leaves_the_newest_result_whole(project, model):
    model.script(call("big", size=1000), "Done.")
    assert project.run({"prompt": "word " * 2000}, limits={"context": 1000}).code == 0
    assert results_in(model.requests[-1]) == ["x" * 1000]


def test_one_result_that_overflows_is_truncated_and_its_pages_fit(project, small):
    small.most_tokens = 5_000
    args = write_result(project, "a.txt", f"{'x' * 15_000}{FACT}{'x' * 30_000}")
    small.calls = [call("raw", **args), call("read_result", result=1)]
    assert project.run({"tools": ["raw"]}).case["answer"] == FACT
    assert len(project.events("read")) == 1


def test_scripted_results_that_were_stubbed_unseen_count_as_truncated(project, model):
    model.script(lambda request: "A guess." if "[Hidden" in json.dumps(request) else OVERFLOW)
    case = project.run({"call": [{"tool": "big", "args": {"size": 900}}] * 2, "tools": []}).case
    assert case["status"] == "failed"
    assert "it saw 0% (0 of 900 characters)" in case["reason"]


def test_a_result_that_was_seen_before_it_became_a_stub_needs_no_reading(project, model):
    model.script(call("echo", value="Total: 4217. " * 40), call("big", size=300), OVERFLOW, "It is 4217.")
    assert project.run({"expect": {"grounded": True}}).code == 0
    assert (len(model.requests), stubs_in(model.requests[-1])) == (4, [True, False])


@pytest.mark.parametrize(
    ("script", "most_requests"), [({}, 1), ({"call": {"tool": "big", "args": {"size": 50_000}}}, 9)]
)
def test_a_prompt_that_overflows_alone_is_a_clear_error(project, small, script, most_requests):
    case = project.run({"prompt": "word " * 30_000} | script).case
    assert case["status"] == "error"
    assert "shorten the prompt" in case["reason"]
    assert small.refused <= most_requests


def test_a_reply_that_a_full_context_cut_off_is_asked_for_again(project, model):
    cut_off = completion("model_context_window_exceeded", content="It is")
    model.script(call("big", size=900), call("big", size=900), cut_off, "Done.")
    assert project.run().case["answer"] == "Done."
    assert (stubs_in(model.requests[-1]), model.requests[-1]["messages"][-1]["role"]) == (
        [True, False],
        "tool",
    )


def test_a_reply_that_its_own_limit_cut_off_stubs_nothing(project, model):
    model.script(call("big", size=900), call("big", size=900), completion("length", content="It is"))
    assert (project.run().case["status"], project.events("stubbed")) == ("error", [])


def test_a_stub_has_no_image_until_it_is_opened(project, model):
    image = {"type": "image", "mimeType": "image/png", "data": base64.b64encode(b"picture").decode()}
    picture = call("raw", reply={"result": {"content": [image]}})
    model.script(picture, call("echo"), OVERFLOW, call("read_result", result=1), "Done.")
    assert project.run().code == 0
    assert ["image_url" in json.dumps(request) for request in model.requests[2:]] == [True, False, True]


def test_a_case_goes_on_with_its_stubs_after_an_approval_and_is_then_adopted(project, model):
    big = call("big", size=900)
    model.script(big, big, OVERFLOW, call("refund"), call("read_result", result=1), "Done.")
    run = project.run().json["run"]
    assert project.command("approve", run, "--yes", "--json").case["status"] == "ok"
    before, after = model.requests[3:5]
    assert (after["tools"], after["messages"][:-2]) == (before["tools"], before["messages"])
    assert results_in(model.requests[-1])[-1].startswith("x" * 900)
    assert project.run(None, "--reuse", run).code == 0
    assert (len(model.requests), project.events("adopted")[0]["changed"]) == (6, [])


def test_a_failed_case_is_tried_again_from_its_write_with_the_stubs_that_it_had(project, model):
    big = call("big", size=900)
    model.script(
        big, big, OVERFLOW, call("save"), call("give_up", reason="No."), call("read_result"), "Done."
    )
    run = project.run(servers={"t": server(writes="allow")}).json["run"]
    assert project.command("resume", run, "--errors", "--json").case["status"] == "ok"
    assert (model.requests[5], project.called.count("save")) == (model.requests[4], 1)


@pytest.mark.parametrize(
    "wording",
    [
        "This model's maximum prompt length is 131072 but the request contains 537812 tokens",
        "Please reduce the length of the messages or completion",
        "The number of tokens to keep from the initial prompt is greater than the context length",
        "the input length exceeds the context length",
        "input length and `max_tokens` exceed context limit: 190000 + 32000 > 200000",
        "The input (9000 tokens) is longer than the model's context length (8192 tokens).",
    ],
)
def test_each_providers_wording_of_an_overflow_is_known(wording):
    assert isinstance(classify_error(400, error(wording), {}), ContextOverflowError)
