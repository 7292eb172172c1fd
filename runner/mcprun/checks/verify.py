"""`expect.verify`: running a command on what a case has left in its sandbox."""

import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from mcp.client.stdio import get_default_environment

from mcprun.errors import CaseError
from mcprun.events import CheckResult
from mcprun.processes import run_process
from mcprun.secrets import Redactor
from mcprun.tools.case_folders import with_path, without_path
from mcprun.tools.stdio import OutputTail

MAX_OUTPUT = 1000  # characters, from its end
MAX_COMMAND = 200


async def verify(
    command: Sequence[str], folder: Path, job_folder: Path, limit: float, redactor: Redactor
) -> CheckResult:
    """Whether the command exits with 0 in this copy. Raises `CaseError` if it cannot be run."""
    program, *args = with_path(list(command), folder)
    shown = shlex.join(map(redactor.text, command))
    shown = shown if len(shown) <= MAX_COMMAND else f"{shown[:MAX_COMMAND]}…"
    places = [program] if Path(program).name == program else [folder / program, job_folder / program]
    if not (found := next(filter(None, (shutil.which(str(place)) for place in places)), None)):
        fix = "install it, or give its path; there is no shell, so each argument is an item of the list"
        raise CaseError(f'verify: there is no program "{command[0]}"; {fix}')
    printed, env = OutputTail(), get_default_environment() | {"CASE_DIR": str(folder)}
    try:
        code = await run_process([found, *args], folder, limit, printed.add, env=env)
    except (OSError, ValueError) as error:
        raise CaseError(f"verify: {shown} could not be started: {error}") from None
    if code is None:
        outcome = f"did not end within its tool_time of {limit:g}s"
    else:
        outcome = f"exited with code {code}" if code >= 0 else f"was killed by signal {-code}"
    output = without_path(printed.text(redactor))
    output = output if len(output) <= MAX_OUTPUT else f"…{output[-MAX_OUTPUT:]}"
    return CheckResult("verify", code == 0, f"{shown} {outcome}" + (f": {output}" if output else ""))
