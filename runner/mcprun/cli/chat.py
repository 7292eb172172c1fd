"""`mcp-run chat`: reads lines, and prints the streamed answers and each tool call."""

import asyncio
import sys
from collections.abc import Callable, Coroutine
from functools import partial

import click

from mcprun import events
from mcprun.agent.state import CaseState
from mcprun.cli.foreground import stoppable_loop
from mcprun.cli.options import default_reader
from mcprun.cli.progress import ProgressDisplay, at_terminal, read_line
from mcprun.cli.terminal import coloured, echo, escape_controls, one_line
from mcprun.engine.context import RunContext, RunOptions, StopSignal, finishes_before
from mcprun.engine.pool import WorkerPool
from mcprun.engine.run import run_job
from mcprun.engine.runner import executor_for, run_all
from mcprun.errors import JobError
from mcprun.job.plan import Case, Job
from mcprun.job.targets import CHAT_TASK
from mcprun.parsing.values import to_json
from mcprun.store.database import default_home
from mcprun.views.trace import trace_steps

HELP = "/reset forgets the conversation; /quit leaves."


class Conversation:
    """Runs each line of a chat as a case, which begins with all that has been said."""

    def __init__(self, job: Job, pool: WorkerPool) -> None:
        self._job, self._pool = job, pool
        self._history: list[events.Turn] = []
        self._fallbacks = 0

    async def send(self, text: str) -> None:
        case = Case(CHAT_TASK, str(self._pool.counts.total() + 1), to_json(self._job.redactor.text(text)))
        state = await self._pool.run_one(case, CaseState(history=self._history, fallbacks=self._fallbacks))
        if state.model_calls:
            # A model that forgot a write which was under way would ask for it again.
            unfinished = state.reply.asks if state.open_calls and state.reply else ()
            self._history = [
                *state.history,
                *state.turns,
                *(_tool_result(call, state) for call in unfinished),
            ]
            self._fallbacks = state.fallbacks


def _tool_result(call: events.RawToolCall, state: CaseState) -> events.ToolResult:
    if call.id not in state.open_calls:
        return state.round_results[call.id]
    unknown = state.blocked and state.blocked.why == "unknown" and state.blocked.call.id == call.id
    warning = "It was sent, and may have happened. Do not repeat it unless the user has checked."
    text = warning if unknown else "This call did not finish."
    return events.ToolResult(events.ToolCall(call.id, call.name), "error", text)


def run_chat(job: Job, *, verbose: bool) -> int:
    for server in (server for server in job.servers.values() if server.sandbox):
        problem = f'"{server.name}" has a sandbox, so each line of a chat would undo the writes before it'
        raise JobError(
            str(job.path), f'{problem}; chat with a job that has no "sandbox", or use `mcp-run call`'
        )
    display = _ChatDisplay(verbose=verbose)
    options = RunOptions(default_home(), display, show_downloads=True, on_text=display.write)

    async def chat(context: RunContext) -> None:
        await run_job(context, executor_for(context), partial(_chat_loop, context, display))

    with stoppable_loop(options.stop, display) as loop:
        (id,) = loop.run(run_all(options, lambda runner: [runner.run_adhoc(job, "chat", chat)]))
    with default_reader() as reader:
        run = reader.run(id)
    display.line(escape_controls(f"Problem: {run.reason}" if run.reason else f"Report: {run.report}"))
    return run.exit_code or 0


async def _chat_loop(context: RunContext, display: ProgressDisplay, pool: WorkerPool) -> None:
    await pool.run()  # it has no cases yet, and so only reports any error of the start-up
    conversation = Conversation(context.job, pool)
    read = _line_editor() if at_terminal() and sys.stdout.isatty() else read_line
    while not context.stop_cause:
        line = await _next_line(read, context.stop)
        if line in (None, "/quit", "/exit"):
            break
        if line == "/reset":
            conversation = Conversation(context.job, pool)
            display.line("The conversation is forgotten.")
        elif line and line[1:].isalpha() and line[0] == "/":
            display.line(HELP)
        elif line:
            await conversation.send(line)


async def _next_line(read: Callable[[], Coroutine[None, None, str]], stop: StopSignal) -> str | None:
    reading = asyncio.create_task(read())
    line = reading.result() if await finishes_before(reading, stop.requested) else ""
    reading.cancel()
    return line.strip() if line else None


def _line_editor() -> Callable[[], Coroutine[None, None, str]]:
    """Reads a line, with editing and history. Ctrl-C and Ctrl-D end the input."""
    from prompt_toolkit import PromptSession

    session = PromptSession[str]("> ", interrupt_exception=EOFError)

    async def read() -> str:
        try:
            return await session.prompt_async(handle_sigint=False) + "\n"
        except EOFError:
            return ""

    return read


class _ChatDisplay(ProgressDisplay):
    def __init__(self, *, verbose: bool) -> None:
        super().__init__(verbose=verbose, live=False)
        self._streamed = False

    def write(self, text: str) -> None:
        self._streamed |= bool(text)
        echo(text, end="")

    def run_started(self, job: Job, run: str, cases: int) -> None:
        self.line(one_line(f"{job.name}, on {next(iter(job.tasks.values())).models[0].name}. {HELP}"))

    def event_recorded(self, job: Job, case: Case, event: events.Event) -> None:
        if self._streamed:
            self._streamed = False
            echo()
        elif isinstance(event, events.ModelReply) and event.text.strip():  # the endpoint did not stream
            echo(event.text)
        if isinstance(
            event,
            events.ToolResult | events.ResultRead | events.ResultsStubbed | events.Retry | events.Fallback,
        ):
            for step in trace_steps([event]):
                text = one_line(f"{step.title}: {step.note[:300]} → {step.body[:200]}")
                self.line("  " + click.style(text, fg="red" if step.bad else "bright_black"))

    def case_ended(self, job: Job, case: Case, ending: events.CaseEnded, seconds: float) -> None:
        problem = f" {coloured(ending.status)}: {one_line(ending.reason or '')}"
        took = click.style(f"({seconds:.1f}s)", fg="bright_black")
        self.line(took + ("" if ending.status == "ok" else problem))
