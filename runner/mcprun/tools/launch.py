"""What a stdio server is started with: its command line and its environment."""

import os
import re
import shutil
import sys
from pathlib import Path, PureWindowsPath

from mcp.client.stdio import get_default_environment

from mcprun.job.plan import Server
from mcprun.job.spec.server import local_path
from mcprun.tools.results import StartError

WINDOWS = sys.platform == "win32"
VENV_PYTHON = Path(".venv/Scripts/python.exe" if WINDOWS else ".venv/bin/python")

_VERSION_1 = re.compile(
    r"^((ModuleNotFound|Import)Error: .*(mcp\.server\.fastmcp|'FastMCP' from 'mcp)"
    r"|(?P<decorator>AttributeError: 'Server' object has no attribute '(list|call|read|get)_))",
    re.MULTILINE,
)


def environment(server: Server) -> dict[str, str]:
    # On Windows, Path and PATH are one variable.
    given = {name.upper() if WINDOWS else name: value for name, value in server.spec.env.items()}
    return get_default_environment() | given


def command_line(server: Server, env: dict[str, str]) -> list[str]:
    spec = server.spec
    if spec.module:
        return [sys.executable, "-m", spec.module, *spec.args]
    if spec.script and spec.script.lower().endswith(".py"):
        return [_python_for(Path(spec.script)), spec.script, *spec.args]
    command, *args = ["node", spec.script, *spec.args] if spec.script else [str(spec.command), *spec.args]
    if not WINDOWS and command.lower() in ("cmd", "cmd.exe") and args[1:] and args[0].lower() == "/c":
        _, command, *args = args  # desktop clients on Windows need this before npx
    return [_find(command, server.cwd, env.get("PATH", os.defpath)), *args]


def advice(server: Server, stderr: str) -> str | None:
    """The cause and the fix, where a server's last words show that it was written for the SDK's version 1."""
    if not (found := _VERSION_1.search(stderr)):
        return None
    what = "uses the Server class's decorators" if found["decorator"] else "imports mcp.server.fastmcp"
    cause = f"it {what}, which only version 1 of the mcp package has"
    if not server.spec.script:
        return f'{cause}; run it on a Python that has "mcp<2"'
    folder = Path(server.spec.script).parent
    create = "" if (folder / VENV_PYTHON).exists() else f"`{Path(sys.executable).name} -m venv .venv` and "
    install = f'`{VENV_PYTHON} -m pip install "mcp<2"`'
    return f"{cause}; in {folder}, run {create}{install}, and the script will run from that .venv"


def _python_for(script: Path) -> str:
    venv, python = script.parent / ".venv", script.parent / VENV_PYTHON
    if python.exists():
        return str(python)
    if venv.is_dir():
        raise StartError(f"there is no {python}; make that .venv again on this machine, or remove it")
    return sys.executable


def _find(command: str, cwd: Path, path: str) -> str:
    is_path = "/" in command or "\\" in command
    wanted = str(local_path(cwd, command)) if is_path else command
    # Windows adds an ending to a program's name, and a file from there may have one written out.
    others = [wanted + ".exe", wanted + ".cmd"] if WINDOWS else [re.sub(r"(?i)\.(exe|cmd|bat)$", "", wanted)]
    for name in [*others, wanted] if WINDOWS and is_path else [wanted, *others]:
        if found := shutil.which(name, path=path):
            return found
    if not WINDOWS and PureWindowsPath(command).drive:
        raise StartError(f'the command "{command}" is a Windows path; give its name or path on this machine')
    where = "is not an executable file" if is_path else f"is not on PATH ({path})"
    fix = 'put its arguments under "args"' if " " in command else "install it, or give its full path"
    raise StartError(f'the command "{command}" {where}; {fix}')
