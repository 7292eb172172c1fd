"""No test here runs a preset without a base_url. Those that need its own address only load the job."""

import json

import pytest

import mcprun
from mcprun.errors import JobError
from mcprun.job.load import load_job
from mcprun.job.plan import Overrides
from mcprun.job.spec.presets import PRESETS
from support.provider import answer

PATHS = {"chat": "/v1/chat/completions", "responses": "/v1/responses", "anthropic": "/v1/messages"}
EXPECTED = {
    "openai": ("OPENAI_API_KEY", "responses"),
    "anthropic": ("ANTHROPIC_API_KEY", "anthropic"),
    "openrouter": ("OPENROUTER_API_KEY", "chat"),
    "gemini": ("GEMINI_API_KEY", "chat"),
    "deepseek": ("DEEPSEEK_API_KEY", "chat"),
    "qwen": ("DASHSCOPE_API_KEY", "chat"),
    "azure": ("AZURE_OPENAI_API_KEY", "responses"),
    "glm": ("ZAI_API_KEY", "chat"),
    "glm-cn": ("ZHIPUAI_API_KEY", "chat"),
    "kimi": ("MOONSHOT_API_KEY", "chat"),
    "kimi-cn": ("MOONSHOT_API_KEY", "chat"),
    "minimax": ("MINIMAX_API_KEY", "chat"),
    "minimax-cn": ("MINIMAX_API_KEY", "chat"),
    "bedrock": ("AWS_BEARER_TOKEN_BEDROCK", "chat"),
    "ollama": (None, "chat"),
    "llamacpp": (None, "chat"),
    "vllm": (None, "chat"),
}


@pytest.fixture
def keys(provider, monkeypatch):
    for variable, _ in EXPECTED.values():
        if variable:
            monkeypatch.setenv(variable, f"value-of-{variable}")


def loaded(project, model, option=None):
    return load_job(project.job(model=model), Overrides(model=option)).tasks["a"].model


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_speaks_its_format_with_its_own_key_and_keeps_it_secret(project, provider, keys, name):
    variable, api = EXPECTED[name]
    provider.play(lambda _: answer(api, f"I got {provider.headers[0]['Authorization']}"))
    ran = project.run(model=provider.spec(f"{name}:some/model:7b"), servers={})
    (headers,) = provider.headers
    assert (provider.paths, provider.requests[0]["model"]) == ([PATHS[api]], "some/model:7b")
    assert headers.get_all("Authorization") == (variable and [f"Bearer value-of-{variable}"])
    assert str(headers).count("value-of-") == bool(variable)
    assert ran.case["answer"] == ("I got Bearer [redacted]" if variable else "I got None")
    assert not any(b"value-of-" in file.read_bytes() for file in project.home.rglob("*") if file.is_file())


def test_a_model_with_no_provider_gets_no_key_from_the_environment(project, provider, keys):
    provider.play(answer("anthropic"))
    assert project.run(model=provider.spec("gpt-oss:20b", api="anthropic"), servers={}).code == 0
    assert "value-of-" not in str(provider.headers[0])
    assert provider.requests[0]["model"] == "gpt-oss:20b"


def test_a_job_may_send_no_key_or_its_own_authorization(project, provider, keys):
    provider.play(answer("chat"))
    project.run(model=provider.spec("deepseek:m", api_key=""), servers={})
    project.run(model=provider.spec("deepseek:m", headers={"Authorization": "Custom 1"}), servers={})
    assert [headers.get_all("Authorization") for headers in provider.headers] == [None, ["Custom 1"]]


def test_openrouter_is_told_not_to_shorten_a_conversation(project, provider, keys):
    provider.play(answer("chat"))
    project.run(model=provider.spec("openrouter:m"), servers={})
    assert provider.requests[0]["plugins"] == [{"id": "context-compression", "enabled": False}]


def test_a_presets_own_fields_go_only_with_its_own_format(project, provider, keys):
    provider.play(answer("anthropic"), answer("chat"))
    project.run(model=provider.spec("anthropic:m", params={"max_tokens": 9}), servers={})
    project.run(model=provider.spec("anthropic:m", api="chat"), servers={})
    native, chat = provider.requests
    assert (native["cache_control"], native["max_tokens"]) == ({"type": "ephemeral"}, 9)
    assert chat.keys() == {"model", "messages"}
    assert [headers["anthropic-version"] for headers in provider.headers] == ["2026-10-21", None]


def test_the_key_comes_from_the_job_else_the_environment_else_dotenv(project, provider, monkeypatch):
    project.write(".env", "DEEPSEEK_API_KEY=in-the-file\n")
    assert loaded(project, "deepseek:m").api_key == "in-the-file"
    monkeypatch.setenv("DEEPSEEK_API_KEY", "exported")
    assert loaded(project, "deepseek:m").api_key == "exported"
    assert loaded(project, {"name": "deepseek:m", "api_key": "written"}).api_key == "written"


def test_a_fallback_has_its_own_providers_key_and_that_is_a_secret_too(project, keys):
    job = load_job(project.job(model={"name": "openai:a", "api_key": "ours", "fallback": "gemini:b"}))
    fallback = job.tasks["a"].model.fallback
    assert (fallback.name, fallback.api_key) == ("gemini:b", "value-of-GEMINI_API_KEY")
    assert job.redactor.text(fallback.api_key) == "[redacted]"
    assert json.loads(job.frozen.spec)["model"]["fallback"] == "gemini:b"


@pytest.mark.parametrize(
    ("option", "expected"),
    [
        ("openai:b", ("openai:b", "https://api.openai.com/v1", "value-of-OPENAI_API_KEY", {})),
        ("azure:b", ("azure:b", "https://example.com/v1", "ours", {"X-Team": "7"})),
        ("b", ("azure:b", "https://example.com/v1", "ours", {"X-Team": "7"})),
    ],
)
def test_the_option_keeps_the_jobs_key_only_for_the_same_provider(project, keys, option, expected):
    own = {"name": "azure:a", "base_url": "https://example.com/v1", "api_key": "ours"}
    spec = loaded(project, own | {"headers": {"X-Team": "7"}, "price": {"input": 1, "output": 1}}, option)
    assert (spec.name, spec.url, spec.api_key, spec.headers) == expected
    assert spec.price is None  # it was another model's


def test_a_key_that_the_option_lacks_is_blamed_on_the_option(project, provider):
    with pytest.raises(JobError, match=r'^--model: "gemini:m" needs a key; export GEMINI_API_KEY'):
        loaded(project, provider.spec(), "gemini:m")


@pytest.mark.parametrize(
    ("written", "line", "words"),
    [
        ("openai:m", 2, "export OPENAI_API_KEY, put it in .env"),
        ("\n  name: local\n  fallback:\n    name: qwen:m", 5, "export DASHSCOPE_API_KEY"),
        ("\n  name: local\n  fallback: local:x.gguf", 2, "there is no file"),
        ("opnai:m", 2, 'did you mean "openai"?'),
        ("{name: 'azure:m', api_key: k}", 2, "each azure account has its own"),
        ("'ollama:'", 2, "names no model"),
        ("\n  name: local\n  rate: fast", 4, "write it like 5/s"),
        ("\n  name: local\n  rate: 0/min", 4, "above zero"),
        ("\n  name: local\n  api: antropic", 4, 'did you mean "anthropic"?'),
        ("\n  name: local\n  price: {input: 1}", 4, '"output" is missing'),
        ("\n  name: local\n  price: {input: -1, output: 1}", 4, "greater than or equal to 0"),
        ("\n  name: local\n  params: {stream: true}", 4, "remove it from params"),
        ("\n  name: local\n  fallback: [local]", 4, "must be a mapping"),
    ],
)
def test_an_error_in_the_model_is_named_with_its_line_and_fix(project, provider, written, line, words):
    with pytest.raises(JobError) as raised:
        load_job(project.write("job.yaml", f"tasks: [{{id: a, prompt: Go.}}]\nmodel: {written}\n"))
    assert (raised.value.where.line, words in raised.value.problem) == (line, True), raised.value


def test_the_option_keeps_a_gateway_whose_model_is_named_by_a_variable(project, model, keys):
    job = project.job(model={"name": "${UNSET_MODEL:-openai:a}", "base_url": model.url})
    assert mcprun.load_job(job, model="openai:b").tasks["a"].model.base_url == model.url
