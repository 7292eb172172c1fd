"""The chat's screen: lines in, streamed answers and each call out."""

import asyncio
import sys
from collections.abc import Callable, Coroutine

import click

from mcprun.batch.chat import Conversation
from mcprun.batch.host import Host, Stop, ends_before
from mcprun.batch.pool import Pool
from mcprun.batch.run import Run
from mcprun.cli.options import reading, store_errors
from mcprun.cli.output import coloured, one_line, plain, say
from mcprun.cli.progress import Display
from mcprun.cli.question import at_terminal, read_line
from mcprun.cli.session import run_watched
from mcprun.events import Ended, Event, FellBack, Replied, Retried, Returned
from mcprun.job.plan import Case, Job
from mcprun.store.database import default_home
from mcprun.views.trace import steps

HELP = "/reset forgets the conversation; /quit leaves."


def run_chat(job: Job, *, verbose: bool) -> int:
    screen, stop = _Screen(verbose=verbose), Stop()
    host = Host(default_home(), screen, stop, show_downloads=True, on_text=screen.write)

    async def talk(pool: Pool) -> None:
        await pool.run()  # it has no cases yet, and so only meets any fault of the start
        conversation = Conversation(job, pool)
        read = _editor() if at_terminal() and sys.stdout.isatty() else read_line
        while not pool.stopping and (line := await _next_line(read, stop)) not in (None, "/quit", "/exit"):
            if line == "/reset":
                conversation.reset()
                screen.line("The conversation is forgotten.")
            elif line and line[1:].isalpha() and line[0] == "/":
                screen.line(HELP)
            elif line:
                await conversation.say(line)

    with store_errors():
        id = run_watched(
            lambda runner: runner.aside(job, "chat", lambda context: Run(context, talk).run()), host, screen
        )
    with reading() as reader:
        run = reader.run(id)
    screen.line(plain(f"Problem: {run.reason}" if run.reason else f"Report: {run.report}"))
    return run.exit_code or 0


async def _next_line(read: Callable[[], Coroutine[None, None, str]], stop: Stop) -> str | None:
    reading = asyncio.create_task(read())
    line = reading.result() if await ends_before(reading, stop.asked) else ""
    reading.cancel()
    return line.strip() if line else None


def _editor() -> Callable[[], Coroutine[None, None, str]]:
    """Reads a line, with editing and history. Ctrl-C and Ctrl-D end the input."""
    from prompt_toolkit import PromptSession

    session = PromptSession[str]("> ", interrupt_exception=EOFError)

    async def read() -> str:
        try:
            return await session.prompt_async(handle_sigint=False) + "\n"
        except EOFError:
            return ""

    return read


class _Screen(Display):
    def __init__(self, *, verbose: bool) -> None:
        super().__init__(verbose=verbose, live=False)
        self._streamed = False

    def write(self, text: str) -> None:
        self._streamed |= bool(text)
        say(plain(text), end="")

    def began(self, job: Job, run: str, cases: int) -> None:
        self.line(one_line(f"{job.name}, on {next(iter(job.tasks.values())).model.name}. {HELP}"))

    def happened(self, job: Job, case: Case, event: Event) -> None:
        if self._streamed:
            self._streamed = False
            say()
        elif isinstance(event, Replied) and event.text.strip():  # the endpoint did not stream
            say(plain(event.text))
        if isinstance(event, Returned | Retried | FellBack):
            for step in steps([event]):
                text = one_line(f"{step.title}: {step.note[:300]} → {step.body[:200]}")
                self.line("  " + click.style(text, fg="red" if step.bad else "bright_black"))

    def ended(self, job: Job, case: Case, ending: Ended, seconds: float) -> None:
        problem = (
            "" if ending.status == "ok" else f" {coloured(ending.status)}: {one_line(ending.reason or '')}"
        )
        self.line(click.style(f"({seconds:.1f}s)", fg="bright_black") + problem)
