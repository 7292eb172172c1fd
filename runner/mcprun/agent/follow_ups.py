"""What the loop says to a model whose answer it cannot take yet, and how it reads the reply."""

import re
from collections.abc import Sequence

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
    r"\W*(yes|done|是|对|已完成|已经完成|(the )?task (was|is) (done|complete)|任务已(经)?完成)", re.IGNORECASE
)
_NO = re.compile(
    r"^\W*no\b|\b(cannot|unable|sorry|unfortunately|(can|could|did|was)(n['’]?t|['’]t| not))\b"
    r"|^\W*[否不]|无法|未能|没能|不能|抱歉|未完成|没有完成",
    re.IGNORECASE,
)


def about_failed_reads(failed: Sequence[ToolResult], give_up: str | None) -> FollowUp:
    problems = "; ".join(map(describe, failed))
    otherwise = f"call {give_up}" if give_up else "reply NO, and say what is missing"
    text = (
        f"Earlier, {problems}\n\nDid you complete the whole task without that? "
        f"If you did, reply with the one word YES. If you did not, {otherwise}."
    )
    return FollowUp("failed_reads", text, tuple(result.call.id for result in failed))


def confirms(reply: str, answer: str) -> bool:
    """Whether the reply to that question says yes, or else gives the answer again and admits no failure."""
    return bool(_YES.match(reply) or (answer and answer in reply and not _NO.search(reply)))
