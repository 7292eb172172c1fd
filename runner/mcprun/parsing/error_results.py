"""Recognising a result that is plainly only an error, from a server that does not set `isError`."""

import re
from typing import Any

_ERROR_START = re.compile(
    r"""[\s*#❌⚠️🚫]{0,8} (
        Traceback\ \(most\ recent\ call\ last\):
      | \[error\]\ (?![\[\d])
      | (an?\ )? ((api|database|fatal|http|internal|mcp|query|server|sql|tool|unexpected|validation)\ ){0,2}
        (error|exception)
        (\ occurred\b | (\ (code\ )?[(\[]?-?\d+[)\]]?)? \**[:：] (?!\**\s*(0|none|null|false)\s*$))
      | error\ (?!handling|logging|reporting|tracking) (\w+ing|while|during|in)\b [^\n]{0,200}?:
      | (failed|unable)\ to\ [^\n]{1,200}?:\s
      | ((failed|unable)\ to\ [^\n]{1,200}
         | (permission|access)\ denied\.? | (40[13]\ )?(forbidden|unauthorized)) $
      | \{'(success|ok)':\ False\b
      | (?-i:[\w.]{0,80}[A-Z]\w{0,80}(Error|Exception)):\s
      | (?-i:[一-鿿]{0,6}(错误|錯誤|失败|失敗|出错了?))\**[:：] (?!\s*(\d+\s*[个条次]?|无)\s*$)
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_LOG_ENTRY = re.compile(
    r"^\[?(\d{4}[-/]\d\d[-/]\d\d|\d\d:\d\d:\d\d|[A-Z][a-z]{2} +\d+ \d\d:"
    r"|(INFO|DEBUG|WARN|WARNING|ERROR|Info)\b)",
    re.MULTILINE,
)
# A line that goes on with the error: indented, in a list or a body, labelled like "HINT:", or advice.
_DETAIL = re.compile(
    r"""$|[\s\-*•{}\[\]<"`]|[\w. ]{1,60}[:：]|Please|Try|Check|For more|Traceback|During|请"""
)
_ERROR_FIELDS = {
    *("error", "errors", "success", "ok", "iserror", "status", "statuscode", "code", "errorcode", "errcode"),
    *("message", "msg", "errormessage", "errmsg", "reason", "detail", "details", "hint", "suggestion"),
    *("suggestions", "type", "errortype", "traceback", "stack", "requestid", "timestamp", "meta", "metadata"),
}
_NO_ERROR = {"", "0", "ok", "none", "null", "false", "success"}
_MAX_ECHOED_FIELDS = 3  # an error often repeats a few of the call's arguments


def is_error_text(text: str, *, write: bool) -> bool:
    """Whether the text is one error message. A log that begins with one goes on with other entries."""
    text = text.strip()
    if not _ERROR_START.match(text):
        return False
    rest = text.partition("\n")[2]
    unrelated = sum(not _DETAIL.match(line) for line in rest.splitlines())
    return (write or unrelated <= 1) and not _LOG_ENTRY.search(rest)


def is_error_data(data: Any, *, write: bool) -> bool:
    """Whether a JSON value reports that the call failed, and is not a record of something else that did."""
    if isinstance(data, str):
        return is_error_text(data, write=write)
    if write and isinstance(data, list):
        return any(isinstance(item, dict) and is_error_data(item, write=True) for item in data)
    if not isinstance(data, dict):
        return False
    if data.keys() == {"result"}:  # as the Python SDK wraps a value
        return is_error_data(data["result"], write=write)
    fields = {key.lower().replace("_", ""): value for key, value in data.items()}
    flag = fields.get("success", fields.get("ok"))
    if flag is True:
        return False
    others = [value for key, value in fields.items() if key not in _ERROR_FIELDS and value]
    if flag is False or fields.get("iserror") is True:
        return write or not fields.get("id")
    failed = str(fields.get("status")).lower() in ("error", "fail", "failed", "failure")
    if write:  # a record with an id may have been given that status by the write
        codes = (fields.get("statuscode"), fields.get("status"))
        failed |= any(isinstance(code, int) and 400 <= code < 600 for code in codes)
        has_errors = isinstance(fields.get("errors"), list) and bool(fields["errors"])
        return _names_an_error(fields) or has_errors or (failed and not fields.get("id"))
    if _names_an_error(fields):
        has_data = any(isinstance(value, dict | list) for value in others)
        return not (has_data or fields.get("id") or len(others) > _MAX_ECHOED_FIELDS)
    return failed and not others


def _names_an_error(fields: dict[str, Any]) -> bool:
    error = fields.get("error")
    if isinstance(error, str):
        return error.strip().lower() not in _NO_ERROR
    if isinstance(error, dict):
        return any(error.values()) and error.get("code") != 0
    # A number under "error" is a count or a measurement. With `data`, "errors" is GraphQL's.
    return error is True or bool(fields.get("errcode")) or (bool(fields.get("errors")) and "data" in fields)
