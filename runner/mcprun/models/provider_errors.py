"""What a provider's error means: try again, fail this case, or stop the run."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from mcprun.errors import (
    CaseError,
    ContextOverflowError,
    FilesRefusedError,
    KeyRefusedError,
    ModelConfigError,
    RetryableModelError,
    RunError,
)
from mcprun.job.plan import Task
from mcprun.job.spec.presets import NO_PRESET, Preset, split_name
from mcprun.network import retry_after
from mcprun.parsing.values import is_nested_deeper

FEWER_TOOLS = 'narrow them with "tools" or "servers" in the task'

# These are searched for in the whole error body, since each provider has its own place for a code.
_DASHSCOPE = re.compile(r"allocated quota exceeded|alibabacloud|aliyun", re.IGNORECASE)
_OUT_OF_CREDIT = re.compile(
    r"insufficient_quota|credit_balance_exhausted|spend_limit_(exceeded|reached)|usage_limit_exceeded"
    r"|credit balance is too low|reached your specified .*usage limits|Arrearage"
    r"|exceeded_current_quota_error|(?i:insufficient.balance)|TPD rate limit|Too many tokens per day"
    r'|"quotaId": "\w*PerDay'
)
_FILTERED = re.compile(
    r"content_filter|content_policy|invalid_prompt|bio_policy|misalignment_policy|data_?inspection_?failed",
    re.IGNORECASE,
)
_MODERATED = re.compile(r"moderation|guardrail", re.IGNORECASE)
_TOO_LONG = re.compile(
    r"context_length_exceeded|exceeds the context window|maximum context length|prompt is too long"
    r"|input token count .*exceeds|range of input length|exceeds the available context size"
    r"|no user query found|request too large|exceeds the context length|context window exceeds limit"
    r"|exceeded model token limit|input token length too long|input is too long"
    r"|maximum prompt length|reduce the length of the messages|greater than the context length"
    r"|context length exceeded|exceeds? (the )?(model.s )?(maximum )?context (limit|size|length)"
    r"|longer than the (model.s context|maximum model) length|exceed_context_size_error",
    re.IGNORECASE,
)
# These are searched for in an error's code and the start of its message, since the rest may quote a prompt.
_BAD_GENERATION = re.compile(
    r"tool_use_failed|output_parse_failed|json_validate_failed|tool call validation failed"
    r"|failed to call a function|error parsing tool call|invalid sequence as part of ToolUse",
    re.IGNORECASE,
)
_UNKNOWN_MODEL = re.compile(
    r"model.not.(found|exist)|unknown.model\b|invalid_model\b|invalid model(:| name| id)"
    r"|DeploymentNotFound|not a valid model"
    r"|model \S+ does not exist|model identifier is invalid|supported API model names|modelCode.不存在"
    r"|isn.t supported on this route|on-demand throughput isn.t supported|unexpected model name format",
    re.IGNORECASE,
)
_TOO_MANY_TOOLS = re.compile(r"'(tools|functions)'(: array| is) too long")
_ABOUT_FILES = re.compile(r"image|multi-?modal|\bvision|\bpdf|file input", re.IGNORECASE)
# An error within a stream or under HTTP 200 has only its name to stand for a status.
_STATUSES = {
    **dict.fromkeys(("invalid_request_error", "content_filter", "context_length_exceeded"), 400),
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    **dict.fromkeys(("not_found_error", "model_not_found"), 404),
    **dict.fromkeys(("rate_limit_error", "rate_limit_exceeded", "slow_down", "insufficient_quota"), 429),
    "too_many_requests": 429,
    **dict.fromkeys(("server_error", "api_error"), 500),
    "overloaded_error": 529,
}
# These providers number their errors, and the HTTP status says little: no credit may be 429 or 500.
_GLM_CODES = {
    "authentication_error": (1000, 1001, 1002, 1003, 1004),
    "permission_error": (1110, 1111, 1112, 1121, 1220, 1311),
    "usage_limit_exceeded": (1113, 1304, 1308, 1309, 1310, 1313),
    "server_error": (1120, 1234),
    "model_not_found": (1211,),
    "context_length_exceeded": (1261,),
    "content_filter": (1300, 1301),
    "rate_limit_error": (1302, 1303, 1305, 1312),
}
_MINIMAX_CODES = {
    "authentication_error": (1004, 2049),
    "usage_limit_exceeded": (1008, 2056),
    "content_filter": (1026, 1027),
    "rate_limit_error": (1002, 1039, 1041, 2045),
    "invalid_request_error": (1042, 2013),
}


def is_error(reply: dict[str, Any]) -> bool:
    """Whether a reply or an event under HTTP 200 is an error. MiniMax says so in `base_resp`."""
    status = reply.get("base_resp")
    return bool(reply.get("error") or (isinstance(status, dict) and status.get("status_code")))


def parse_upstream_error(body: Any) -> Any:
    """Parse, in place, the provider's error that OpenRouter passes on as text. Redact only after this."""
    with suppress(LookupError, TypeError, ValueError, RecursionError):
        metadata = _error_fields(body)["metadata"]
        if not is_nested_deeper(20, upstream := json.loads(metadata["raw"])):
            metadata["raw"] = upstream
    return body


def classify_error(
    status: int, body: Any, headers: Mapping[str, str], preset: Preset = NO_PRESET, *, files: bool = False
) -> Exception:
    """The exception for an error, by the first rule that fits. `files`: the request had images or PDFs."""
    status, code, message = _read_error(status, body)
    whole, summary = f"{code} {_as_text(body)}", f"{code} {message[:200]}"
    reason = f"the model answered HTTP {status}: {message[:500] or 'with no text'}"
    wait = _requested_wait(headers, whole)
    wrong_name = f"{reason}; check the model's name and base_url"

    if _BAD_GENERATION.search(summary):  # the request was sound, and the next sample may be too
        return RetryableModelError(reason)
    if status in (200, 400, 404) and _UNKNOWN_MODEL.search(summary):
        return ModelConfigError(wrong_name)
    refills = (preset.quota_refills and "insufficient_quota" in whole) or _DASHSCOPE.search(whole)
    if (status == 402 and wait is not None) or (status == 429 and refills):
        return RetryableModelError(reason, wait=wait, throttled=True)
    if status == 402 or _OUT_OF_CREDIT.search(whole):
        return RunError(reason)
    if _FILTERED.search(whole) or (status == 403 and _MODERATED.search(whole)):
        return CaseError(reason)
    if status == 413 or _TOO_LONG.search(whole):
        larger = "raise `num_ctx` in the model's params, " if preset.api == "ollama" else ""
        fix = f"{larger}shorten the prompt, offer fewer tools, or use a model with a larger context"
        return ContextOverflowError(
            reason, f"the request does not fit even with no long result in it, so {fix}"
        )
    if _TOO_MANY_TOOLS.search(message):
        return CaseError(f"{reason}; it takes fewer tools, so {FEWER_TOOLS}")
    bad_key = status in (401, 403) or "valid API key" in message
    # A model that cannot see says so in many wordings, and under 404 (OpenRouter) or 500 (llama.cpp) too.
    about_files = status in (400, 415, 422) or (status != 429 and _ABOUT_FILES.search(message))
    if files and about_files and not bad_key:
        return FilesRefusedError(
            f"{reason}; it is asked again without the files that it may not take", wait=0
        )
    if bad_key:
        variable = f" or {preset.key_variable}" if preset.key_variable else ""
        return KeyRefusedError(f"{reason}; check the model's api_key{variable}")
    if status == 404 and re.search(r"\bmodel", summary, re.IGNORECASE):
        return ModelConfigError(wrong_name)
    if status in (404, 405) or 300 <= status < 400:
        return RunError(wrong_name)
    retryable = status in (408, 409, 429) or status >= 500 or status < 300
    if retryable and headers.get("x-should-retry") != "false":
        return RetryableModelError(reason, wait=wait, throttled=status == 429, unavailable=status >= 500)
    return CaseError(reason)


def _read_error(status: int, body: Any) -> tuple[int, str, str]:
    """The status that an error stands for, its code, and its message."""
    fields = _error_fields(body)
    code, kind = str(fields.get("code")), str(fields.get("type"))
    message = fields.get("message") or fields.get("status_msg") or _as_text(body)
    message = " ".join(str(message).split())
    if status < 300:
        named = int(code) if re.fullmatch(r"[45][0-9][0-9]", code) else None  # as OpenRouter does
        status = named or _STATUSES.get(code) or _STATUSES.get(kind, status)
    if name := _business_code_name(fields, message):
        return _STATUSES.get(name, status), name, message
    metadata = fields.get("metadata")
    if isinstance(metadata, dict) and metadata.get("raw"):  # OpenRouter's own message gives no reason
        status, code, upstream = _read_error(status, metadata["raw"])
        message = f"{message} ({metadata.get('provider_name') or 'upstream'}: {upstream})"
    return status, code, message


def _error_fields(body: Any) -> dict[str, Any]:
    error = body[0] if isinstance(body, list) and body else body  # Gemini wraps it in a list
    if isinstance(error, dict):
        error = error.get("error") or error.get("base_resp") or error
    if isinstance(error, str):
        return {"message": error}
    return error if isinstance(error, dict) else {}


def _business_code_name(fields: dict[str, Any], message: str) -> str | None:
    """The usual name for a numeric code of GLM or MiniMax. The error's shape tells whose code it is."""
    if fields.keys() == {"code", "message"}:
        codes, number = _GLM_CODES, str(fields["code"])
    elif suffix := re.search(r"\((\d{4})\)$", message):
        codes, number = _MINIMAX_CODES, suffix[1]
    else:
        codes, number = _MINIMAX_CODES, str(fields.get("status_code"))
    return next((name for name, numbers in codes.items() if number in map(str, numbers)), None)


def _as_text(body: Any) -> str:
    return body if isinstance(body, str) else json.dumps(body, ensure_ascii=False)


def _requested_wait(headers: Mapping[str, str], body: str) -> float | None:
    if (wait := retry_after(headers)) is not None:
        return wait
    found = re.search(r'"retryDelay": "(\d+(?:\.\d+)?)s"', body)
    return float(found[1]) if found else None


def provider_warnings(task: Task, tools: int) -> Iterator[str]:
    """Warnings about a task's providers. None stops a run, since a provider may have changed."""
    for model in task.models:
        provider, most = split_name(model.name)[0], model.preset.most_tools
        if most and tools > most:
            offer = f'task "{task.id}" offers {tools} tools'
            yield f"{offer}, and {provider} may refuse more than {most}; {FEWER_TOOLS}"
        if provider == "ollama" and model.wire != "ollama":
            fix = "set `api: ollama` for the model, and a full context is an error"
            yield f"under /v1, Ollama silently drops old messages when its context is full; {fix}"
