"""What the loop says to a model whose answer it cannot take yet, and how it reads the reply."""

import re
from collections.abc import Mapping, Sequence

from mcprun.agent.failures import describe
from mcprun.events import FollowUp, ToolResult

TEXT_CALL = FollowUp(
    "text_call",
    "You wrote a tool call as text, so nothing was called. Make a real tool call, or else give your answer.",
)
NEW_TOOLS = FollowUp(
    "new_tools", "Your list of tools has changed. Use the new ones if the task needs them, and answer again."
)

_YES = re.compile(
    r"\W*((yes|done|(the )?task (was|is) (done|completed?))\b|[是对]的?\b|(任务)?已经?完成)", re.IGNORECASE
)
_DOUBT = re.compile(
    r"\b(no|not|cannot|unable|sorry|unfortunately|fail\w*|errors?|missing|unavailable|but|except|only|part\w*)\b"
    r"|n['’]t\b|[不没未无否但]|抱歉|失败|错误|部分|缺",
    re.IGNORECASE,
)


def about_failed_reads(failed: Sequence[ToolResult], give_up: str | None) -> FollowUp:
    problems = "; ".join(map(describe, failed))
    otherwise = f"call {give_up}" if give_up else "reply NO, and say what is missing"
    text = (
        f"Earlier, {problems}\n\nDid you complete the whole task without that? "
        f"If you did, reply with the one word YES. If you did not, {otherwise}."
    )
    return FollowUp("failed_reads", text)


def about_truncated(unread: Mapping[int, ToolResult], read_result: str | None) -> FollowUp:
    (number, first), more = next(iter(unread.items())), len(unread) - 1
    others = f", and of {more} more" if more else ""
    text = (
        f"You have not seen all of result {number} ({first.call.name}){others}, so your answer may be wrong. "
        f"Call {read_result} to search or read the rest, or call the tool again for less. Then answer again."
    )
    return FollowUp("truncated", text + (' A search with no "result" covers them all.' if more else ""))


def confirms(reply: str, answer: str) -> bool:
    """Whether the reply to that question says yes, or repeats the answer, with no word of a failure."""
    return bool(_YES.match(reply) or (reply and reply == answer)) and not _DOUBT.search(reply)
