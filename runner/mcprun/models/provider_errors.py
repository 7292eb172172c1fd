"""What a provider's error means: try again, fail this case, or stop the run."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from mcprun.errors import CaseError, FilesRefusedError, RetryableModelError, RunError
from mcprun.job.plan import Task
from mcprun.job.spec.presets import NO_PRESET, Preset, split_name
from mcprun.network import retry_after

FEWER_TOOLS = 'narrow them with "tools" or "servers" in the task'

# These are searched for in the whole error body, since each provider has its own place for a code.
_DASHSCOPE = re.compile(r"allocated quota exceeded|alibabacloud|aliyun", re.IGNORECASE)
_OUT_OF_CREDIT = re.compile(
    r"insufficient_quota|credit_balance_exhausted|spend_limit_(exceeded|reached)|usage_limit_exceeded"
    r"|credit balance is too low|reached your specified .*usage limits|Arrearage"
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
    r"|no user query found|request too large|exceeds the context length",
    re.IGNORECASE,
)
_TOO_MANY_TOOLS = re.compile(r"'(tools|functions)'(: array| is) too long")
_ABOUT_FILES = re.compile(r"image|multi-?modal|\bvision|\bpdf|file input", re.IGNORECASE)
# An error within a stream or under HTTP 200 has only its name to stand for a status.
_STATUSES = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    **dict.fromkeys(("rate_limit_error", "rate_limit_exceeded", "slow_down", "insufficient_quota"), 429),
}


def classify_error(
    status: int, body: Any, headers: Mapping[str, str], preset: Preset = NO_PRESET, *, files: bool = False
) -> Exception:
    """The exception for an error, by the first rule that fits. `files`: the request had images or PDFs."""
    whole = body if isinstance(body, str) else json.dumps(body, ensure_ascii=False)
    status, message = _status_and_message(status, body, whole)
    reason = f"the model answered HTTP {status}: {message[:500] or 'with no text'}"
    wait = _requested_wait(headers, whole)

    refills = (preset.quota_refills and "insufficient_quota" in whole) or _DASHSCOPE.search(whole)
    if (status == 402 and wait is not None) or (status == 429 and refills):
        return RetryableModelError(reason, wait=wait, throttled=True)
    if status == 402 or _OUT_OF_CREDIT.search(whole):
        return RunError(reason)
    if _FILTERED.search(whole) or (status == 403 and _MODERATED.search(whole)):
        return CaseError(reason)
    if status == 413 or _TOO_LONG.search(whole):
        larger = "raise `num_ctx` in the model's params, " if preset.api == "ollama" else ""
        return CaseError(f"{reason}; {larger}lower `limits.result_chars`, or shorten the prompt")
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
        return RunError(f"{reason}; check the model's api_key{variable}")
    if status in (404, 405) or 300 <= status < 400:
        return RunError(f"{reason}; check the model's name and base_url")
    retryable = status in (408, 409, 429) or status >= 500 or status < 300
    if retryable and headers.get("x-should-retry") != "false":
        return RetryableModelError(reason, wait=wait, throttled=status == 429)
    return CaseError(reason)


def _status_and_message(status: int, body: Any, whole: str) -> tuple[int, str]:
    error = body[0] if isinstance(body, list) and body else body  # Gemini wraps it in a list
    error = error.get("error") or error if isinstance(error, dict) else error
    fields = error if isinstance(error, dict) else {}
    if status < 300:
        code, kind = str(fields.get("code")), str(fields.get("type"))
        named = int(code) if re.fullmatch(r"[45][0-9][0-9]", code) else None  # as OpenRouter does
        status = named or _STATUSES.get(code) or _STATUSES.get(kind, status)
    message = fields.get("message") or (error if isinstance(error, str) else whole)
    return status, " ".join(str(message).split())


def _requested_wait(headers: Mapping[str, str], body: str) -> float | None:
    if (wait := retry_after(headers)) is not None:
        return wait
    found = re.search(r'"retryDelay": "(\d+(?:\.\d+)?)s"', body)
    return float(found[1]) if found else None


def provider_warnings(task: Task, tools: int) -> Iterator[str]:
    """Warnings about a task's providers. None stops a run, since a provider may have changed."""
    for model in task.model.chain:
        provider, most = split_name(model.name)[0], model.preset.most_tools
        if most and tools > most:
            offer = f'task "{task.id}" offers {tools} tools'
            yield f"{offer}, and {provider} may refuse more than {most}; {FEWER_TOOLS}"
        if provider == "ollama" and model.wire != "ollama":
            fix = "set `api: ollama` for the model, and a full context is an error"
            yield f"under /v1, Ollama silently drops old messages when its context is full; {fix}"
