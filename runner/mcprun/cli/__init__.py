"""The `mcp-run` command. It parses and prints, and heavy imports wait until a command needs them."""

import atexit
import gc
import os
import sys
from contextlib import suppress

import click

from mcprun.cli import authoring, cron, explore, history, options, regress, run, serve
from mcprun.cli.terminal import fail, prepare_streams
from mcprun.errors import Busy, CrontabError, JobError, NotFound, RunError


class _Commands(click.Group):
    """Gives each error its exit code, and takes `mcp-run JOB` for `mcp-run run JOB`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args[:1] == ["help"] and not os.path.exists("help"):  # noqa: PTH110
            args = [*args[1:], "--help"]
        own = {*self.commands, "--help", "-h", "--version"}
        # A bare word that names no file is more likely a misspelt command, and click has a hint for that.
        word = bool(args) and args[0].isalpha() and not os.path.exists(args[0])  # noqa: PTH110
        return super().parse_args(ctx, args if not args or word or args[0] in own else ["run", *args])

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command:  # any other error in the arguments is left for the command to report
            options.refuse_repeats(click.Context(command, ctx, name, resilient_parsing=True), rest)
        return name, command, rest

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except KeyboardInterrupt:  # before a run has begun, or after it is stored
            ctx.exit(3)
        except RunError as error:
            fail(error, 1)
        except (JobError, NotFound, CrontabError) as error:
            fail(error, 2)
        except Busy as error:
            fail(error, 3)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mcp-run-jobs", prog_name="mcp-run")
def commands() -> None:
    """Run scripted natural-language tasks against MCP servers.

    `mcp-run JOB.yaml` runs a job, stores every step, and writes an HTML report.
    """


for command in (
    *(run.run, run.resume, run.approve, run.cancel),
    *(regress.optimize, regress.test, regress.tune),
    *(cron.due, cron.schedule, run.worker, serve.serve),
    *(authoring.init, authoring.check, authoring.schema),
    *(explore.tools, explore.call, explore.chat, explore.login),
    *(history.runs, history.show, history.export, history.cost, history.prune),
):
    commands.add_command(command)


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # Python could then not name a Chinese file, or pass such text to a server. Its UTF-8 mode can.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    prepare_streams()
    gc.set_threshold(500_000, 20, 100)  # imports make many objects and few cycles
    ended: list[int] = []
    atexit.register(_exit_at_once, ended)  # first, so that the libraries' own handlers run before it
    try:
        _run_on_large_stack()
    except SystemExit as ending:
        if isinstance(ending.code, int):
            ended.append(ending.code)
        raise


def _run_on_large_stack() -> None:
    commands(prog_name="mcp-run")


# CPython keeps frames in blocks of 16 KB, and maps or unmaps one whenever a call crosses the end of another.
# That takes a twelfth of the imports' time. A frame of 256 KB gets a block with as much again to spare.
_run_on_large_stack.__code__ = _run_on_large_stack.__code__.replace(co_stacksize=1 << 15)


def _exit_at_once(code: list[int]) -> None:
    """Spare Python the freeing of every module, which takes a fourteenth of a short run."""
    with suppress(OSError, ValueError):
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        if code:
            os._exit(*code)
