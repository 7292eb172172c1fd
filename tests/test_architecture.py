"""docs/architecture.md against the code that it describes."""

import asyncio
import contextvars
import re
import sys
from pathlib import Path

import mcprun
from mcprun.agent.tool_executor import ToolExecutor
from support.endpoint import call
from support.project import ROOT

PACKAGE = Path(mcprun.__file__).parent
PAGE = (ROOT / "docs/architecture.md").read_text("utf-8")
CALLERS = contextvars.ContextVar("callers", default=None)


def call_stack():
    """Our own functions on the way to the caller, through the tasks that created one another."""
    frame, found = sys._getframe(), []
    while frame:
        if frame.f_code is asyncio.Handle._run.__code__ and CALLERS.get() is not None:
            return CALLERS.get() + found
        if (file := Path(frame.f_code.co_filename)).is_relative_to(PACKAGE):
            found.insert(0, (frame.f_code.co_qualname, file.relative_to(PACKAGE).as_posix()))
        frame = frame.f_back
    return found


def test_the_loop_is_reached_as_the_page_says_in_at_most_12_calls(project, model, monkeypatch):
    create_task, run_next, stacks = asyncio.BaseEventLoop.create_task, ToolExecutor.run_next, []

    def create_remembering(loop, coroutine, *, context=None, **options):
        context = context or contextvars.copy_context()
        context.run(CALLERS.set, call_stack())
        return create_task(loop, coroutine, context=context, **options)

    monkeypatch.setattr(asyncio.BaseEventLoop, "create_task", create_remembering)
    monkeypatch.setattr(ToolExecutor, "run_next", lambda self: stacks.append(call_stack()) or run_next(self))
    model.script(call("echo"), "done")
    assert project.run().code == 0

    (stack,) = stacks
    stack = stack[stack.index(("run", "cli/run.py")) :]
    assert stack == re.findall(r"(?m)^\| `([\w.]+)` \| `([\w/]+\.py)` \|", PAGE.partition("## One case")[2])
    assert len(stack) - 1 <= 12


def test_every_module_that_the_page_names_exists():
    named = set(re.findall(r"`(\w+/[\w/]*(?:\.py)?)`", PAGE))
    assert len(named) > 20
    assert [name for name in named if not any((top / name).exists() for top in (PACKAGE, ROOT))] == []
