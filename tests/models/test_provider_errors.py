"""What each provider's errors do to a run, and what a run says of its fallback."""

import json

import pytest

from support.endpoint import Http

ROWS = {"each": [{"id": "x"}, {"id": "y"}], "prompt": "Row {{ row.id }}."}


def error(status, message, **fields):
    return Http(status, {"error": {"message": message, **fields}})


def minimax(code, message):
    return Http(200, {"choices": None, "base_resp": {"status_code": code, "status_msg": message}})


def openrouter(status, raw):
    metadata = {"raw": raw if isinstance(raw, str) else json.dumps(raw), "provider_name": "Acme"}
    return error(status, "Provider returned error", code=status, metadata=metadata)


def streamed(reply):
    return Http(200, f"data: {json.dumps(reply.body)}\n\n", {"Content-Type": "text/event-stream"})


def run_rows(project, **model):
    return project.run(ROWS, model=project.model | model, servers={}, concurrency=1)


def spare(project):
    return project.model | {"name": "spare"}


@pytest.mark.parametrize(
    "reply",
    [
        error(400, "Failed.", code="tool_use_failed", failed_generation="insufficient_quota, unknown model"),
        error(400, "Parsing failed.", code="output_parse_failed"),
        error(400, "Failed to generate JSON.", code="json_validate_failed"),
        openrouter(400, {"error": {"message": "Failed.", "code": "tool_use_failed"}}),
        Http(424, {"message": "Model produced invalid sequence as part of ToolUse."}),
        error(400, "网络错误", code="1234"),
        minimax(1001, "request timeout"),
    ],
)
def test_a_passing_failure_is_retried(project, model, reply):
    model.script(reply, "done")
    assert project.run(servers={}).case["status"] == "ok"


@pytest.mark.parametrize(
    "reply",
    [
        minimax(1002, "rate limit"),
        error(500, "rate growth limit (2045)", type="api_error"),
        error(429, "并发数过高", code="1302"),
        error(429, "Rate limit exceeded", code="1300", type="rate_limited"),  # Mistral's code, not GLM's
        error(429, "The engine is currently overloaded", type="engine_overloaded_error"),
        error(429, "Too many tokens, please wait before trying again."),
    ],
)
def test_throttling_gets_more_attempts_than_a_failure(project, model, reply):
    model.script(*[reply] * 5, "done")
    assert project.run(servers={}).case["status"] == "ok"


@pytest.mark.parametrize(
    "reply",
    [
        error(429, "您的账户已欠费", code="1113"),
        error(429, "已达到 5 小时的使用上限", code="1308"),
        error(429, "您的账户已被锁定", code="1112"),
        error(429, "Your account is suspended", type="exceeded_current_quota_error"),
        error(429, "Your account reached organization TPD rate limit", type="rate_limit_reached_error"),
        error(429, "Too many tokens per day, please wait before trying again."),
        error(500, "insufficient balance (1008)", type="api_error"),
        error(429, "5-hour usage limit reached (2056)", type="rate_limit_error"),
        minimax(1008, "余额不足"),
        minimax(2049, "invalid api key"),
    ],
)
def test_an_account_that_cannot_be_used_stops_the_run_at_once(project, model, reply):
    model.script(reply)
    assert run_rows(project).statuses == {"a/x": "error", "a/y": "pending"}
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (error(400, "Prompt 超长", code="1261"), "shorten the prompt"),
        (error(400, "Your request exceeded model token limit: 262144"), "shorten the prompt"),
        (error(400, "Input is too long for requested model."), "shorten the prompt"),
        (minimax(2013, "invalid params, context window exceeds limit"), "shorten the prompt"),
        (error(400, "可能包含不安全或敏感内容", code="1301"), "敏感内容"),
        (error(500, "output new_sensitive (1027)", type="api_error"), "new_sensitive"),
        (minimax(1026, "input new_sensitive"), "HTTP 400: input new_sensitive"),
        (openrouter(400, {"error": {"message": "Bad schema."}}), "returned error (Acme: Bad schema.)"),
        (openrouter(400, "plain text"), "(Acme: plain text)"),
        (openrouter(400, {"message": "Half a pair: \ud800"}), "Half a pair"),
        (openrouter(502, {"error": {"code": "1261", "message": "Prompt 超长"}}), "shorten the prompt"),
        (error(400, "This model does not support temperature", param="model"), "temperature"),
    ],
)
def test_a_refused_request_fails_only_its_case_and_is_not_repeated(project, model, reply, reason):
    model.script(reply, on="Row x")
    ran = run_rows(project)
    assert ran.statuses == {"a/x": "error", "a/y": "ok"}
    assert reason in ran.cases["a/x"]["reason"]
    assert len(model.requests) == 2


def test_minimax_s_error_is_read_within_a_stream(project, model):
    model.script(streamed(minimax(1008, "insufficient balance")))
    assert run_rows(project, stream=True).statuses == {"a/x": "error", "a/y": "pending"}


def test_minimax_s_status_of_zero_is_a_success(project, model):
    choice = {"message": {"role": "assistant", "content": "done"}, "finish_reason": "stop"}
    model.script(Http(200, {"choices": [choice], "base_resp": {"status_code": 0, "status_msg": ""}}))
    assert project.run(servers={}).case["status"] == "ok"


@pytest.mark.parametrize(
    "reply",
    [
        error(400, "The requested model 'm' does not exist.", code="model_not_found"),
        error(404, "model: m", type="not_found_error"),
        error(404, "The API deployment for this resource does not exist.", code="DeploymentNotFound"),
        error(404, "models/m is not found for API version v1beta", code=404),
        error(404, "Not found the model m or Permission denied", type="resource_not_found_error"),
        error(400, "m is not a valid model ID", code=400),
        error(400, "Model Not Exist", type="invalid_request_error"),
        error(400, "Invalid model: m", type="invalid_model"),
        error(400, "模型不存在", code="1211"),
        minimax(2013, "invalid params, unknown model 'm'"),
        Http(400, {"message": "The provided model identifier is invalid."}),
    ],
)
def test_a_mistyped_model_stops_the_run_despite_a_fallback(project, model, reply):
    model.script(lambda request: reply if request["model"] == "m" else "done")
    ran = run_rows(project, fallback=spare(project))
    assert ran.statuses == {"a/x": "error", "a/y": "pending"}
    assert "check the model's name" in ran.json["reason"]


@pytest.mark.parametrize(
    "reply", [error(400, "Invalid model output."), error(401, "Wrong key."), Http(404, "Not Found")]
)
def test_a_run_says_how_many_cases_its_fallback_served(project, model, reply):
    model.script(lambda request: reply if request["model"] == "m" else "done", on="Row x")
    ran = run_rows(project, fallback=spare(project))
    note = "the fallback model spare served 1 case"
    assert ran.code == 0
    assert note in ran.err
    assert note in ran.report
    assert note in ran.json["notes"][-1]


def test_a_fallback_that_failed_too_has_served_nothing(project, model):
    model.script(error(400, "Refused."), on="Row x")
    assert run_rows(project, fallback=spare(project)).json["notes"] == []


def test_a_resumed_run_has_one_count_for_its_fallback(project, model):
    model.script(lambda request: error(400, "Refused.") if request["model"] == "m" else "done")
    model.script(error(401, "Wrong key."), on="Row y")
    run_rows(project, fallback=spare(project))
    model.script(lambda request: error(400, "Refused.") if request["model"] == "m" else "done", on="Row y")
    (note,) = project.command("resume", "--errors", "--json").json["notes"]
    assert "served 2 cases" in note


@pytest.mark.parametrize(
    "name",
    [
        "glm:glm-5.3-flash",
        "glm-cn:glm-5.3-flash",
        "kimi:kimi-k2.6",
        "minimax:MiniMax-M3",
        "bedrock:openai.gpt-oss-120b-1:0",
    ],
)
def test_a_preset_s_model_has_a_listed_price(project, name):
    ran = project.run(model=project.model | {"name": name, "api_key": ""}, servers={})
    assert ran.json["usage"]["cost"] > 0
