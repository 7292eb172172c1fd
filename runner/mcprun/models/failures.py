"""What a provider's error means: try again, fail this case, or stop the run."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

from mcprun.events import CaseError, RunError
from mcprun.models.protocol import TryAgain

# These are searched for in the whole error body, since each provider has its own place for a code.
_THROTTLED_QUOTA = re.compile(r"allocated quota exceeded|alibabacloud|aliyun", re.IGNORECASE)  # DashScope
_OUT_OF_MONEY = re.compile(
    r"insufficient_quota|credit_balance_exhausted|spend_limit_(exceeded|reached)|usage_limit_exceeded"
    r"|credit balance is too low|reached your specified .*usage limits|Arrearage"
    r'|"quotaId": "\w*PerDay'
)
_THIS_PROMPT = re.compile(
    r"content_filter|invalid_prompt|bio_policy|misalignment_policy|data_?inspection_?failed|moderation|guardrail"
    r"|context_length_exceeded|exceeds the context window|maximum context length|prompt is too long"
    r"|input token count .*exceeds|range of input length|exceeds the available context size"
    r"|no user query found|request too large",
    re.IGNORECASE,
)


def failure(status: int, body: Any, headers: Mapping[str, str]) -> Exception:
    error = body[0] if isinstance(body, list) and body else body  # Gemini wraps it in a list
    error = error.get("error") or error if isinstance(error, dict) else error
    fields = error if isinstance(error, dict) else {}
    if status < 300 and isinstance(fields.get("code"), int):  # OpenRouter answers 200 and names the status
        status = fields["code"]
    whole = body if isinstance(body, str) else json.dumps(body, ensure_ascii=False)
    message = " ".join(str(fields.get("message") or (error if isinstance(error, str) else whole)).split())
    reason = f"the model answered HTTP {status}: {message[:500] or 'with no text'}"
    wait = _wait(headers, whole)

    if (status == 402 and wait is not None) or (status == 429 and _THROTTLED_QUOTA.search(whole)):
        return TryAgain(reason, wait=wait, throttled=True)
    if status == 402 or _OUT_OF_MONEY.search(whole):
        return RunError(reason)
    if _THIS_PROMPT.search(whole):
        return CaseError(reason)
    if status in (401, 403) or "valid API key" in message:
        return RunError(f"{reason}; check the model's api_key")
    if status in (404, 405) or 300 <= status < 400:
        return RunError(f"{reason}; check the model's name and base_url")
    passing = status in (408, 409, 429) or status >= 500 or status < 300
    if passing and headers.get("x-should-retry") != "false":
        return TryAgain(reason, wait=wait, throttled=status == 429)
    return CaseError(reason)


def _wait(headers: Mapping[str, str], body: str) -> float | None:
    after = headers.get("retry-after", "")
    with suppress(ValueError):
        return float(headers.get("retry-after-ms", "")) / 1000
    with suppress(ValueError):
        return float(after)
    with suppress(ValueError):
        return parsedate_to_datetime(after).timestamp() - time.time()
    found = re.search(r'"retryDelay": "(\d+(?:\.\d+)?)s"', body)
    return float(found[1]) if found else None
